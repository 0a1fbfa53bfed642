#include "cli/commands/replay_progress.h"

#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "cli/terminal.h"

#define FIRST_DRAW_SECONDS 0.2
#define REDRAW_SECONDS 0.1
enum { BAR_CELLS = 20, LINE_CELLS = 40 };

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

progress_bar progress_for(FILE *input)
{
    struct stat about;
    if (!is_terminal(stderr) || terminal_size_of(stderr).columns <= LINE_CELLS ||
        fstat(fileno(input), &about) != 0 || !S_ISREG(about.st_mode))
        return (progress_bar){0};
    return (progress_bar){.total = (uint64_t)about.st_size,
                          .next_draw = seconds_now() + FIRST_DRAW_SECONDS};
}

void progress_update(progress_bar *bar, uint64_t position)
{
    if (bar->total == 0 || seconds_now() < bar->next_draw)
        return;
    if (position > bar->total)
        bar->total = position; /* ACT may still be writing */
    char cells[BAR_CELLS + 1] = "";
    memset(cells, '#', (size_t)(position * BAR_CELLS / bar->total));
    fprintf(stderr, "\r[%-*s] %3u%% of %.0f MB", BAR_CELLS, cells,
            (unsigned)(position * 100 / bar->total), (double)bar->total / 1e6);
    fflush(stderr);
    bar->is_shown = true;
    bar->next_draw = seconds_now() + REDRAW_SECONDS;
}

void progress_hide(progress_bar *bar)
{
    if (!bar->is_shown)
        return;
    fprintf(stderr, "\r%*s\r", LINE_CELLS, "");
    fflush(stderr);
    bar->is_shown = false;
}
