/* trigex test */
#include <stdlib.h>
#include <string.h>

#include "cli/input.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "trigex/pack_test.h"

static const option all_option = {"--all", NULL, NULL,
                                  N_("show every failed run, not the first of those alike")};
static const option *const options[] = {&all_option, &github_option, NULL};

enum { LOGGING_SECONDS = 10 };

/* A file that a test has named. A configuration file brings its repositories. */
typedef struct pack_file {
    struct pack_file *next;
    pack_list list;
} pack_file;

typedef struct tester {
    bool shows_all, annotates;
    tx_engine *engine;
    pack_file *pack_files; /* each is read once, for all tests */
    size_t passed, failed, found;
    bool has_trouble;

    /* The test at hand. */
    const char *path;
    text_list pack_paths;
    double next_logged; /* when progress is next written to a file or a pipe */
} tester;

/* ---- Printing ---- */

/* A terminal's line is drawn over. The log of a job gets a new line now and then. */
static void report_progress(tester *t, const tx_test_summary *summary)
{
    bool is_logged = !is_terminal(stderr) && monotonic_seconds() >= t->next_logged;
    if (!is_logged && !is_progress_due())
        return;
    char *text = format_text(_("%zu of %zu runs, %zu failed"), summary->passed + summary->failed,
                             summary->run_count, summary->failed);
    if (is_logged)
        print_aside(stderr, "%s", text);
    else
        show_progress("%s", text);
    t->next_logged = monotonic_seconds() + LOGGING_SECONDS;
    free(text);
}

/* Returns false. */
static bool report_fault(tester *t, const char *path, size_t line, const tx_error *error)
{
    diagnostic shown = diagnostic_of_error(error, NULL, 0);
    shown.source = shown.pasted;
    shown.pasted.text = NULL;
    shown.place = path;
    shown.line = line;
    diagnostic_print(stderr, &shown);
    if (t->annotates)
        print_annotation(&shown, NULL);
    t->has_trouble = true;
    return false;
}

static void print_failure(tester *t, const tx_test_group *group)
{
    const tx_test_failure *failure = &group->failure;
    char *remarks[3] = {NULL};
    size_t count = 0;
    if (group->label[0] || group->seat[0])
        remarks[count++] = format_text(_("with %s%s%s%s"), group->label,
                                       group->label[0] && group->seat[0] ? " " : "",
                                       group->seat[0] ? "_me=" : "", group->seat);
    if (failure->trigger && failure->pack < t->pack_paths.count)
        remarks[count++] = format_text(_("from '%s', %s:%zu"), failure->trigger->name,
                                       t->pack_paths.items[failure->pack], failure->pack_line);
    if (group->count > 1)
        remarks[count++] = group->shared[0]
                               ? format_text(_("%zu runs fail like this, all with %s"),
                                             group->count, group->shared)
                               : format_text(_("%zu runs fail like this"), group->count);
    size_t length = strlen(failure->source);
    diagnostic shown = {.place = t->path,
                        .line = failure->line,
                        .message = failure->message,
                        .hint = failure->hint,
                        .source = {length > 0 ? failure->source : NULL, length, 0, length}};
    diagnostic_print(stdout, &shown);
    text_buffer all = {0};
    for (size_t i = 0; i < count; i++) {
        print_remark(stdout, remarks[i]);
        append(&all, "%s%s", i > 0 ? "\n" : "", remarks[i]);
        free(remarks[i]);
    }
    if (t->annotates)
        print_annotation(&shown, all.data);
    free(all.data);
}

/* ---- One test ---- */

static const pack_list *open_pack(tester *t, const char *path, tx_error *error)
{
    for (const pack_file *file = t->pack_files; file; file = file->next)
        if (file->list.packs[0] && are_same_file(file->list.files.items[0], path))
            return &file->list;
    pack_file *file = must_have(malloc(sizeof *file));
    *file = (pack_file){.next = t->pack_files};
    t->pack_files = file;
    return pack_list_read(&file->list, t->engine, path, error) ? &file->list : NULL;
}

static bool add_wanted_pack(tester *t, tx_test *test, const tx_test_pack *wanted)
{
    bool is_absolute = wanted->path[0] == '/' || (wanted->path[0] && wanted->path[1] == ':');
    int folder = is_absolute ? 0 : (int)folder_length(t->path);
    bool means_stdin = folder == 0 && strcmp(wanted->path, "-") == 0;
    char *path = format_text("%s%.*s%s", means_stdin ? "./" : "", folder, t->path, wanted->path);
    tx_error error, fault;
    const pack_list *file = open_pack(t, path, &error);
    for (size_t i = 0; file && i < file->files.count; i++) {
        must_succeed(tx_test_add_pack(test, file->packs[i], NULL));
        text_list_add(&t->pack_paths, file->files.items[i]);
    }
    if (!file && error.code == TX_ERROR_SYNTAX) {
        report_fault(t, path, error.start, &error);
    } else if (!file) {
        tx_set_error(&fault, error.code, "%s: %s", path, error.message);
        tx_set_hint(&fault, "a pack's path starts from the test's own folder");
        report_fault(t, t->path, wanted->line, &fault);
    }
    free(path);
    return file != NULL;
}

static void play_runs(tester *t, tx_test *test)
{
    const tx_test_summary *summary = tx_test_summarize(test);
    tx_error error = {.code = TX_OK};
    for (size_t i = 0; i < summary->run_count; i++) {
        const tx_test_run *run = tx_test_play(test, i, NULL, NULL, &error);
        if (!run)
            break;
        if (run->failure && t->shows_all)
            print_failure(t, &(tx_test_group){*run->failure, i, run->seat, run->label, .count = 1});
        report_progress(t, summary);
    }
    hide_progress(stderr);
    for (size_t i = 0; !t->shows_all && i < summary->group_count; i++)
        print_failure(t, &summary->groups[i]);
    if (error.code != TX_OK)
        report_fault(t, t->path, error.start, &error);
    t->passed += summary->passed;
    t->failed += summary->failed;
}

static void run_file(tester *t, const char *path)
{
    tx_error error;
    size_t length;
    char *bytes = read_file_bytes(path, &length, &error);
    tx_test *test = bytes ? tx_test_read(t->engine, bytes, length, &error) : NULL;
    free(bytes);
    t->path = path;
    t->found++;
    bool is_ready = test || report_fault(t, path, error.start, &error);
    for (size_t i = 0; is_ready && tx_test_wanted_pack(test, i); i++)
        is_ready = add_wanted_pack(t, test, tx_test_wanted_pack(test, i));
    if (is_ready)
        play_runs(t, test);
    tx_test_free(test);
    text_list_free(&t->pack_paths);
}

/* ---- Folders ---- */

/* The folders that a search is inside, so that a link to one of them is not followed. */
typedef struct open_folder {
    const struct open_folder *outer;
    file_facts facts;
} open_folder;

static void run_folder(tester *t, const char *path, const open_folder *outer)
{
    open_folder folder = {outer, {0}};
    facts_of_path(path, &folder.facts);
    for (; outer; outer = outer->outer)
        if (outer->facts.device == folder.facts.device &&
            outer->facts.serial == folder.facts.serial)
            return;
    char *start = format_text("%s%s", path, folder_length(path) == strlen(path) ? "" : "/");
    text_list entries = {0};
    add_paths_starting(&entries, start);
    for (size_t i = 0; i < entries.count; i++) {
        const char *entry = entries.items[i];
        if (folder_length(entry) == strlen(entry))
            run_folder(t, entry, &folder);
        else if (has_ending(entry, ".trigex"))
            run_file(t, entry);
    }
    text_list_free(&entries);
    free(start);
}

/* A folder without tests is trouble, since a job that runs none must not pass. */
static void run_path(tester *t, const char *path)
{
    file_facts facts;
    size_t found = t->found;
    if (facts_of_path(path, &facts) && facts.is_folder)
        run_folder(t, path, NULL);
    else
        run_file(t, path);
    if (t->found == found) {
        complain("%s: there is no *.trigex file in this folder", path);
        t->has_trouble = true;
    }
}

static int run_tests(const invocation *call)
{
    tester t = {option_given(call, &all_option), option_given(call, &github_option),
                must_have(tx_engine_new(system_config())),
                .next_logged = monotonic_seconds() + LOGGING_SECONDS};
    text_list paths = {0};
    for (size_t i = 0; i < call->operand_count; i++)
        add_operand_paths(&paths, call->operands[i]);
    for (size_t i = 0; i < paths.count; i++)
        run_path(&t, paths.items[i]);
    fflush(stderr);
    printf(_("%zu passed, %zu failed\n"), t.passed, t.failed);

    for (pack_file *file; (file = t.pack_files); free(file)) {
        t.pack_files = file->next;
        pack_list_free(&file->list);
    }
    text_list_free(&paths);
    tx_engine_free(t.engine);
    return t.has_trouble ? STATUS_TROUBLE : t.failed > 0 ? STATUS_FAULT : STATUS_OK;
}

const command test_command = {
    .name = "test",
    .operands = "PATH...",
    .summary = N_("prove a pack's call-outs on every layout and seat"),
    .details =
        N_("Runs tests, and the *.trigex files below a folder. A test is a few log lines with\n"
           "placeholders, the values to try, and the call-outs to expect; simulate\n"
           "--save-test makes one from a pull. The status is 1 if a run fails, and 2 if a\n"
           "test cannot be read.\n"),
    .examples = "  trigex test sparks.trigex\n"
                "  trigex test --github tests\n",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options = options,
    .run = run_tests,
};
