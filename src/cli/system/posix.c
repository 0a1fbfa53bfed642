/* Linux and its like. Lines are edited with libedit, except in the static build. */
#include <errno.h>
#include <glob.h>
#include <iconv.h>
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "cli/system/system.h"

#ifndef TX_HAVE_LIBEDIT
#define TX_HAVE_LIBEDIT 1
#endif
#if TX_HAVE_LIBEDIT
#include <histedit.h>
#endif

/* ---- The process ---- */

static volatile sig_atomic_t interrupted;
static bool stdout_is_terminal, stderr_is_terminal;

int system_main(int argc, char **argv, int (*run)(int argc, char **argv))
{
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    stdout_is_terminal = isatty(STDOUT_FILENO);
    stderr_is_terminal = isatty(STDERR_FILENO);
    return run(argc, argv);
}

const tx_config *system_config(void)
{
    return NULL;
}

size_t system_code_page(void *user, const char *name, const char *bytes, size_t length, char *utf8)
{
    (void)user;
    iconv_t converter = iconv_open("UTF-8", name);
    if ((intptr_t)converter == -1)
        return SIZE_MAX;
    char *from = (char *)bytes, *to = utf8;
    size_t room = 3 * length;
    while (iconv(converter, &from, &length, &to, &room) == (size_t)-1 && room > 0) {
        *to++ = '\xFF';
        room--;
        from++;
        length--;
    }
    iconv_close(converter);
    return (size_t)(to - utf8);
}

/* As in gettext, LANGUAGE overrules any locale but "C", which scripts set to get English. */
const char *system_language(void)
{
    static const char *const names[] = {"LC_ALL", "LC_MESSAGES", "LANG"};
    const char *locale = NULL, *wish = getenv("LANGUAGE");
    for (size_t i = 0; i < TX_COUNT(names) && !(locale && *locale); i++)
        locale = getenv(names[i]);
    locale = locale ? locale : "";
    return wish && *wish && strcmp(locale, "C") != 0 ? wish : locale;
}

static double seconds_of(struct timespec time)
{
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

double monotonic_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return seconds_of(now);
}

static void note_interrupt(int number)
{
    (void)number;
    interrupted = true;
}

void catch_interrupts(void)
{
    sigaction(SIGINT, &(struct sigaction){.sa_handler = note_interrupt, .sa_flags = SA_RESTART},
              NULL);
}

bool was_interrupted(void)
{
    return interrupted;
}

void outlive_closed_pipes(void)
{
    signal(SIGPIPE, SIG_IGN);
}

/* ---- Files ---- */

FILE *open_file(const char *path)
{
    return fopen(path, "rb");
}

ptrdiff_t read_some(FILE *stream, void *bytes, size_t size)
{
    ssize_t count = 0;
    while ((count = read(fileno(stream), bytes, size)) < 0 && errno == EINTR)
        continue;
    return count;
}

bool stays_quiet(FILE *stream, int milliseconds)
{
    return poll(&(struct pollfd){.fd = fileno(stream), .events = POLLIN}, 1, milliseconds) == 0;
}

static bool take_facts(int result, const struct stat *about, file_facts *facts)
{
    if (result != 0)
        return false;
    *facts = (file_facts){
        .is_regular = S_ISREG(about->st_mode),
        .is_folder = S_ISDIR(about->st_mode),
        .size = (uint64_t)about->st_size,
        .modified = seconds_of(about->st_mtim),
        .device = about->st_dev,
        .serial = about->st_ino,
    };
    return true;
}

bool facts_of_path(const char *path, file_facts *facts)
{
    struct stat about;
    return take_facts(stat(path, &about), &about, facts);
}

bool facts_of_stream(FILE *stream, file_facts *facts)
{
    struct stat about;
    return take_facts(fstat(fileno(stream), &about), &about, facts);
}

/* This and the next two return 0 or an errno. */
static int write_and_close(FILE *stream, const void *bytes, size_t length, bool sync)
{
    bool written = fwrite(bytes, 1, length, stream) == length && fflush(stream) == 0 &&
                   (!sync || fsync(fileno(stream)) == 0);
    int cause = written ? 0 : errno;
    return fclose(stream) != 0 && !cause ? errno : cause;
}

/* Writes a temporary file and renames it over the path. Signals are blocked meanwhile, so that
 * none leaves the temporary file behind. */
static int write_beside(const char *path, mode_t mode, const void *bytes, size_t length)
{
    char *temporary = format_text("%s.XXXXXX", path);
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);

    int descriptor = mkstemp(temporary);
    int cause = descriptor < 0 ? errno : 0;
    if (!cause) {
        (void)fchmod(descriptor, mode); /* some file systems have no permissions */
        FILE *stream = fdopen(descriptor, "w");
        cause = stream ? write_and_close(stream, bytes, length, true) : errno;
        if (!cause && rename(temporary, path) != 0)
            cause = errno;
        if (cause)
            unlink(temporary);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    free(temporary);
    return cause;
}

int replace_bytes(const char *path, const void *bytes, size_t length)
{
    struct stat old;
    if (stat(path, &old) != 0) {
        mode_t mask = umask(0);
        umask(mask);
        return write_beside(path, 0666 & ~mask, bytes, length);
    }
    if (!S_ISREG(old.st_mode)) {
        FILE *stream = fopen(path, "w");
        return stream ? write_and_close(stream, bytes, length, false) : errno;
    }

    char *target = access(path, W_OK) == 0 ? realpath(path, NULL) : NULL;
    int cause = target ? write_beside(target, old.st_mode & 0777, bytes, length) : errno;
    free(target);
    return cause;
}

void add_paths_starting(text_list *list, const char *start)
{
    text_buffer pattern = {0};
    for (const char *c = start; *c; c++)
        append(&pattern, "%s%c", strchr("*?[\\", *c) ? "\\" : "", *c);
    append(&pattern, "*");

    glob_t found;
    if (glob(pattern.data, GLOB_MARK, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            text_list_add(list, found.gl_pathv[i]);
    globfree(&found);
    free(pattern.data);
}

void add_operand_paths(text_list *list, const char *operand)
{
    text_list_add(list, operand);
}

char *whole_path(const char *path)
{
    return realpath(path, NULL);
}

char *environment_text(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? must_have(strdup(value)) : NULL;
}

char *home_folder(void)
{
    return environment_text("HOME");
}

/* On Linux ACT runs under Wine, so its folder is in Wine's prefix. */
char *act_log_folder(void)
{
    const char *prefix = getenv("WINEPREFIX"), *home = getenv("HOME"), *user = getenv("USER");
    if (!user || (!prefix && !home))
        return NULL;
    return format_text("%s%s/drive_c/users/%s/AppData/Roaming/Advanced Combat Tracker/FFXIVLogs",
                       prefix ? prefix : home, prefix ? "" : "/.wine", user);
}

/* ---- The terminal ---- */

bool is_terminal(FILE *stream)
{
    return stream == stdout   ? stdout_is_terminal
           : stream == stderr ? stderr_is_terminal
                              : isatty(fileno(stream));
}

terminal_size terminal_size_of(FILE *stream)
{
    struct winsize window = {0};
    if (ioctl(fileno(stream), TIOCGWINSZ, &window) != 0 || !window.ws_col || !window.ws_row)
        return (terminal_size){80, 24};
    return (terminal_size){window.ws_col, window.ws_row};
}

bool has_colour(FILE *stream)
{
    return is_terminal(stream) && !is_colour_refused();
}

bool has_true_colour(void)
{
    const char *depth = getenv("COLORTERM");
    return depth && (strcmp(depth, "truecolor") == 0 || strcmp(depth, "24bit") == 0);
}

#if TX_HAVE_LIBEDIT

/* ---- The history, in $XDG_STATE_HOME/trigex/history ---- */

enum { KEPT_ENTRIES = 1000 };

/* The XDG specification has a relative path ignored. */
static char *history_path(void)
{
    const char *state_home = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    if (state_home && *state_home == '/')
        return format_text("%s/trigex/history", state_home);
    return home && *home ? format_text("%s/.local/state/trigex/history", home) : NULL;
}

static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

static History *load_history(const char *path)
{
    HistEvent event;
    History *entries = must_have(history_init());
    history(entries, &event, H_SETSIZE, KEPT_ENTRIES);
    history(entries, &event, H_SETUNIQUE, 1);
    if (path)
        history(entries, &event, H_LOAD, path);
    return entries;
}

/* The file is read again, for what other prompts have written meanwhile. libedit saves only to a
 * real file, and not atomically, so it is given a scratch one. Returns 0 or an errno. */
static int append_to_history(char *path, const char *entry)
{
    FILE *scratch = tmpfile();
    if (!scratch)
        return errno;
    HistEvent event;
    History *stored = load_history(path);
    history(stored, &event, H_ENTER, entry);
    history(stored, &event, H_SAVE_FP, scratch);
    history_end(stored);

    size_t length = (size_t)ftell(scratch);
    char *bytes = must_have(malloc(length + 1));
    bool is_whole = fseek(scratch, 0, SEEK_SET) == 0 && fread(bytes, 1, length, scratch) == length;
    make_folders(path);
    int cause = is_whole ? replace_bytes(path, bytes, length) : EIO;
    free(bytes);
    fclose(scratch);
    return cause;
}

/* ---- Editing a line ---- */

static struct {
    EditLine *line;
    FILE *screen;
    History *past;
    char *history_path; /* NULL if there is nowhere to keep it */
    const char *prompt;
    tab_handler *on_tab;
    void *user;
    bool was_dropped;
} editor;

static const char *prompt_of(EditLine *line)
{
    (void)line;
    return editor.prompt;
}

static unsigned char on_tab_key(EditLine *line, wint_t key)
{
    (void)key;
    const LineInfo *info = el_line(line);
    size_t length = (size_t)(info->cursor - info->buffer);
    char *typed = must_have(strndup(info->buffer, length));
    tab_answer answer = editor.on_tab(editor.user, typed);

    unsigned char redraw = answer.has_listed ? CC_REDISPLAY : CC_REFRESH_BEEP;
    if (answer.replacement) {
        el_deletestr(line, (int)mbstowcs(NULL, typed + length - answer.replaced, 0));
        el_insertstr(line, answer.replacement);
        redraw = CC_REFRESH;
    }
    free(answer.replacement);
    free(typed);
    return redraw;
}

/* While a line is edited, Ctrl-C is an ordinary key, which no signal can race with. */
static unsigned char on_interrupt_key(EditLine *line, wint_t key)
{
    const LineInfoW *info = el_wline(line);
    if (info->cursor < info->lastchar) { /* first move below a line that wraps */
        el_cursor(line, (int)(info->lastchar - info->cursor));
        el_push(line, (char[]){(char)key, '\0'});
        return CC_CURSOR;
    }
    editor.was_dropped = true;
    return CC_NEWLINE;
}

/* Text is UTF-8 whatever the locale says, and libedit edits whole characters only if it agrees. */
static void use_utf8(void)
{
    static const char *const locales[] = {"", "C.UTF-8", "en_US.UTF-8"};
    for (size_t i = 0; i < TX_COUNT(locales); i++)
        if (setlocale(LC_CTYPE, locales[i]) && strcmp(nl_langinfo(CODESET), "UTF-8") == 0)
            return;
}

static void bind_keys(EditLine *line)
{
    static const char *const keys[][2] = {
        {"^R", "em-inc-search-prev"},      {"^W", "ed-delete-prev-word"},
        {"\\e[1;5C", "em-next-word"},      {"\\e[1;5D", "ed-prev-word"},
        {"\\e[1~", "ed-move-to-beg"},      {"\\e[4~", "ed-move-to-end"},
        {"\\e[3~", "ed-delete-next-char"},
    };
    /* The wide form, since the narrow one never frees its copies of the names. */
    el_wset(line, EL_ADDFN, L"trigex-complete", L"Complete a name", on_tab_key);
    el_wset(line, EL_ADDFN, L"trigex-drop", L"Drop the entry", on_interrupt_key);
    el_set(line, EL_SETTY, "-d", "-intr", NULL);
    el_set(line, EL_PREP_TERM, 1); /* this rebinds the terminal's own keys, so it comes first */
    for (size_t i = 0; i < TX_COUNT(keys); i++)
        el_set(line, EL_BIND, keys[i][0], keys[i][1], NULL);
    el_source(line, NULL);

    /* After ~/.editrc, where choosing vi's keys resets them all. */
    el_set(line, EL_BIND, "^I", "trigex-complete", NULL);
    el_set(line, EL_BIND, "^C", "trigex-drop", NULL);
}

void line_editor_open(FILE *screen, tab_handler *on_tab, void *user)
{
    use_utf8();
    editor.line = must_have(el_init("trigex", stdin, screen, stderr));
    editor.screen = screen;
    editor.history_path = history_path();
    editor.on_tab = on_tab;
    editor.user = user;
    editor.past = load_history(editor.history_path);
    el_set(editor.line, EL_PROMPT, prompt_of);
    el_set(editor.line, EL_EDITOR, "emacs");
    el_set(editor.line, EL_SIGNAL, 1);
    el_set(editor.line, EL_HIST, history, editor.past);
    bind_keys(editor.line);
}

void line_editor_close(void)
{
    el_end(editor.line);
    history_end(editor.past);
    free(editor.history_path);
}

line_outcome line_editor_read(const char *prompt, char **line)
{
    int count = 0;
    editor.prompt = prompt;
    editor.was_dropped = false;
    interrupted = false;
    el_set(editor.line, EL_PREP_TERM, 1); /* keys count from the moment the prompt shows */
    const char *text = el_gets(editor.line, &count);
    if (editor.was_dropped || (count < 0 && errno == EINTR)) {
        fputs("^C\n", editor.screen);
        return LINE_DROPPED;
    }
    if (!text) {
        fputc('\n', editor.screen);
        return LINE_END_OF_INPUT;
    }
    *line = must_have(strndup(text, strcspn(text, "\r\n")));
    return LINE_ENTERED;
}

char *line_editor_remember(const char *entry)
{
    HistEvent event;
    history(editor.past, &event, H_ENTER, entry);
    int cause = editor.history_path ? append_to_history(editor.history_path, entry) : 0;
    if (!cause)
        return NULL;
    char *trouble = format_text("%s: %s", editor.history_path, strerror(cause));
    free(editor.history_path);
    editor.history_path = NULL;
    return trouble;
}

#else

/* ---- A line as the terminal itself edits it, with no history and no completion ---- */

static struct {
    FILE *screen;
} editor;

void line_editor_open(FILE *screen, tab_handler *on_tab, void *user)
{
    (void)on_tab, (void)user;
    editor.screen = screen;
}

void line_editor_close(void)
{
}

/* At Ctrl-C the terminal drops what has been typed, and the read goes on. */
line_outcome line_editor_read(const char *prompt, char **line)
{
    size_t size = 0;
    fputs(prompt, editor.screen);
    fflush(editor.screen);
    *line = NULL;
    bool is_read = getline(line, &size, stdin) >= 0;
    interrupted = false;
    if (is_read)
        (*line)[strcspn(*line, "\r\n")] = '\0';
    else
        fputc('\n', editor.screen);
    return is_read ? LINE_ENTERED : LINE_END_OF_INPUT;
}

char *line_editor_remember(const char *entry)
{
    (void)entry;
    return NULL;
}

#endif
