#include "cli/plot/plot.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/commands.h"
#include "cli/diagnostic.h"
#include "cli/files.h"
#include "cli/plot/blocks.h"
#include "cli/plot/canvas.h"
#include "cli/setup.h"

#ifndef TX_HAVE_PNG
#define TX_HAVE_PNG 1
#endif

enum { MIN_PIXELS = 100, MAX_PIXELS = 4000 };

/* Within these, neighbouring pixels still have different coordinates. */
static const double min_radius = 1e-3, max_extent = 1e6;

static const option output_option = {"--output", "-o", "FILE", "write a .svg or .png file"};
static const option centre_option = {"--centre", "--center", "X,Y", "the arena's centre (100,100)"};
static const option radius_option = {"--radius", NULL, "R", "from the centre to the edge (20)"};
static const option round_option = {"--round", NULL, NULL, "a round arena (the default)"};
static const option square_option = {"--square", NULL, NULL, "a square arena"};
static const option pixels_option = {"--pixels", NULL, "N", "the arena's width in a file (600)"};

bool is_plot_option(const option *which)
{
    return which == &output_option || which == &centre_option || which == &radius_option ||
           which == &round_option || which == &square_option || which == &pixels_option;
}

typedef struct file_format {
    const char *ending;
    const file_kind *kind;
    file_writer *write; /* NULL if this build lacks it */
} file_format;

static const file_format *format_of(const char *path)
{
    static const file_format formats[] = {
        {".svg", &svg_file, write_svg},
#if TX_HAVE_PNG
        {".png", &png_file, write_png},
#else
        {".png", &png_file, NULL},
#endif
    };
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < COUNT_OF(formats); i++)
        if (strcasecmp(ending, formats[i].ending) == 0)
            return &formats[i];
    return NULL;
}

static bool check_path(const char *path, problem *why)
{
    const file_format *format = format_of(path);
    if (!format)
        return fail_with(why, "'%s' must end in .svg or .png", path);
    return format->write || fail_with(why, "this build cannot write PNG; name a .svg file, which "
                                           "any browser opens");
}

static bool read_number(workspace *space, given_option given, double low, double high,
                        double *number, problem *why)
{
    tx_result value;
    if (!workspace_evaluate(space, TX_FORMULA, given.value, TX_STRLEN, &value, NULL) ||
        value.type != TX_NUMBER || value.x < low || value.x > high)
        return fail_with(why, "%s needs a number from %g to %.0f, not '%s'", given.which->name, low,
                         high, given.value);
    *number = value.x;
    return true;
}

static bool read_centre(workspace *space, const char *text, tx_vec2 *centre, problem *why)
{
    tx_result value;
    if (!workspace_evaluate_point(space, text, &value) || fabs(value.x) > max_extent ||
        fabs(value.y) > max_extent)
        return fail_with(why, "--centre needs X,Y, each within ±%.0f, not '%s'", max_extent, text);
    *centre = tx_vec2_make(value.x, value.y);
    return true;
}

bool plot_apply_option(plot_request *request, workspace *space, given_option given, problem *why)
{
    if (given.which == &centre_option)
        return read_centre(space, given.value, &request->floor.centre, why);
    if (given.which == &radius_option)
        return read_number(space, given, min_radius, max_extent, &request->floor.radius, why);
    if (given.which == &output_option) {
        request->path = given.value;
        return check_path(given.value, why);
    }
    if (given.which == &pixels_option) {
        double pixels = 0;
        if (!read_number(space, given, MIN_PIXELS, MAX_PIXELS, &pixels, why))
            return false;
        request->pixels = (size_t)pixels;
        return true;
    }
    request->floor.is_square = given.which == &square_option;
    return true;
}

/* A picture in one colour is nearly always a mistake in the formula. */
static void explain_blank_picture(const field *grid, const char *formula, const char *place)
{
    if (grid->failures == grid->inside) {
        diagnostic report = diagnostic_of_error(&grid->failure, formula, strlen(formula));
        char *message = format_text("the formula fails at every point; at %g, %g: %s",
                                    grid->first_failure.x, grid->first_failure.y, report.message);
        report.level = SEVERITY_WARNING;
        report.place = place;
        report.message = message;
        diagnostic_print(stderr, &report);
        free(message);
    } else if (!grid->reads_position) {
        diagnostic_print(stderr, &(diagnostic){
                                     .level = SEVERITY_NOTE,
                                     .place = place,
                                     .message = "the formula has neither x nor y",
                                     .hint = "write the bare names x and y for the point drawn",
                                 });
    }
}

static int draw(const plot_request *request, chart *picture, const char *place)
{
    problem why;
    if (!request->path)
        blocks_print(stdout, picture);
    else if (!save_file(request->path, format_of(request->path)->kind,
                        format_of(request->path)->write, picture, &why))
        return complain("%s%s%s: %s", place ? place : "", place ? ": " : "", request->path,
                        why.message);
    explain_blank_picture(picture->grid, picture->title, place);
    return STATUS_OK;
}

int plot_formula(const plot_request *request, const workspace *space, const char *formula,
                 const char *place)
{
    field grid = {.floor = request->floor, .columns = request->pixels, .rows = request->pixels};
    if (!request->path)
        blocks_fit(stdout, &grid);

    tx_error error;
    int status = STATUS_OK;
    if (field_sample(&grid, space, formula, &error)) {
        chart picture;
        chart_init(&picture, &grid, formula, space->state);
        status = draw(request, &picture, place);
        chart_free(&picture);
    } else {
        status = report_error(place, &error, formula, strlen(formula));
    }
    field_free(&grid);
    return status;
}

static int run_plot(const invocation *call)
{
    workspace space;
    plot_request request = DEFAULT_PLOT;
    int status = open_workspace(&space, call, 1);
    for (size_t i = 0; status == STATUS_OK && i < call->option_count; i++) {
        problem why;
        given_option given = call->options[i];
        if (is_plot_option(given.which) && !plot_apply_option(&request, &space, given, &why))
            status = usage_error(call, "%s", why.message);
    }
    if (status == STATUS_OK)
        status = plot_formula(&request, &space, call->operands[0], NULL);
    workspace_free(&space);
    return status;
}

const command plot_command = {
    .name = "plot",
    .operands = "EXPR [NAME=VALUE...]",
    .summary = "draw a formula of x and y over the arena",
    .details = "Draws a formula of x and y over the arena, north up, with the state's entities.\n"
               "A test shows its hit area, a direction its sectors, anything else a heat map.\n"
               "Without -o, the picture goes to the terminal.\n\n"
               "  trigex plot 'roundvec(x - 100, y - 100, 8)'\n"
               "  trigex plot 'IsPointInRay(90, 95, π/3, 4, x, y)' -o ray.png\n",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options =
        (const option *const[]){&output_option, &centre_option, &radius_option, &round_option,
                                &square_option, &pixels_option, &state_option, NULL},
    .run = run_plot,
};
