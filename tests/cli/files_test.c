/* Saving without loss, and the rest of what the command asks of the system. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/input.h"
#include "cli/save.h"
#include "support/check.h"
#include "support/command.h"

#define SVG "<?xml version=\"1.0\"?>\n<svg" SVG_MARK "x</title></svg>"

static void assert_holds(const char *path, const char *expected)
{
    char *held = read_whole_file(path, NULL);
    assert_string_equal(held, expected);
    free(held);
}

static void only_a_file_of_the_same_kind_is_replaced(void **state)
{
    (void)state;
    static const struct {
        const char *old;
        bool is_replaced;
    } files[] = {
        {"", true},
        {SVG, true},
        {"\xEF\xBB\xBF\r\n" SVG, true},
        {"<?xml version=\"1.0\"?>\n<svg><title>Drawn by hand</title></svg>", false},
        {"<?xml version=\"1.0\"?>\n<TriggernometryExport><svg/>", false},
        {"00|2024-01-01|<svg", false},
        {"\n", false},
    };
    for (size_t i = 0; i < COUNT(files); i++) {
        const char *path = scratch_file("old.svg", files[i].old, SIZE_MAX);
        problem why;
        assert_int_equal(save_bytes(path, &svg_file, "new", 3, &why), files[i].is_replaced);
        assert_holds(path, files[i].is_replaced ? "new" : files[i].old);
        if (!files[i].is_replaced)
            assert_contains(why.message, "not a picture that trigex drew");
    }
    problem why;
    assert_false(
        may_save(scratch_file("a.png", "\x89PNG\r\n", SIZE_MAX), &png_file, NULL, 0, &why));
    assert_false(may_save(scratch_file("b.png", SVG, SIZE_MAX), &png_file, NULL, 0, &why));
}

static void an_input_is_not_replaced_under_any_name(void **state)
{
    (void)state;
    const char *path = scratch_file("input", "", 0), *other_name = scratch_path("link");
    assert_int_equal(symlink(path, other_name), 0);
    char *inputs[] = {"missing", (char *)other_name};
    problem why;
    assert_true(may_save(path, &svg_file, inputs, 1, &why));
    assert_false(may_save(path, &svg_file, inputs, 2, &why));
    assert_contains(why.message, "being read");

    assert_non_null(freopen(path, "r", stdin));
    assert_false(save_bytes(other_name, &svg_file, "new", 3, &why));
    assert_holds(path, "");
}

static void a_place_that_cannot_be_written_is_known_before_the_work(void **state)
{
    (void)state;
    problem why;
    assert_false(may_save(scratch_path("no/such.svg"), &svg_file, NULL, 0, &why));
    assert_contains(why.message, strerror(ENOENT));
    assert_false(may_save(scratch_path("."), &svg_file, NULL, 0, &why));
    assert_contains(why.message, strerror(EISDIR));
    assert_true(may_save("/dev/null", &svg_file, NULL, 0, &why));
}

static int status_of_child(int (*run)(const char *), const char *path)
{
    int status = 0;
    fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        _exit(run(path));
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

/* A limit on the size of files is a signal that is sure to come in the middle of the write. */
static int save_past_a_limit(const char *path)
{
    problem why;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){2, 2});
    signal(SIGXFSZ, SIG_DFL);
    return save_bytes(path, &svg_file, "<svg/>", 6, &why);
}

static void a_signal_leaves_the_old_file_and_no_other(void **state)
{
    (void)state;
    const char *path = scratch_file("signalled.svg", SVG, SIZE_MAX);
    int status = status_of_child(save_past_a_limit, path);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ);
    assert_holds(path, SVG);
    text_list found = {0};
    add_paths_starting(&found, path);
    assert_int_equal(found.count, 1);
    text_list_free(&found);
}

static int write_to_a_closed_pipe(const char *path)
{
    int ends[2];
    problem why;
    signal(SIGPIPE, SIG_DFL);
    bool is_ready = pipe(ends) == 0 && close(ends[0]) == 0;
    return !(is_ready && may_save(path, &svg_file, NULL, 0, &why) && write(ends[1], "x", 1) < 0);
}

static void a_closed_pipe_does_not_end_a_command_that_is_to_save(void **state)
{
    (void)state;
    assert_int_equal(status_of_child(write_to_a_closed_pipe, scratch_path("later.svg")), 0);
}

static void the_newest_log_is_the_last_written(void **state)
{
    (void)state;
    const char *folder = scratch_path("[logs]");
    setenv("TRIGEX_LOG_FOLDER", folder, 1);
    assert_fails(run_trigex("simulate", "newest", "--pulls"), 2, folder);

    assert_prints(run_shell("mkdir '%s' && cd \"$TRIGEX_LOG_FOLDER\" && "
                            "touch -d 2020-01-01 Network_1.log Network_3.log && "
                            "touch -d 2021-01-01 Network_2.log && touch Network_4.zip Other.log",
                            folder),
                  "");
    assert_fails(run_trigex("simulate", "newest", "--pulls"), 0,
                 scratch_path("[logs]/Network_2.log"));

    unsetenv("TRIGEX_LOG_FOLDER");
    setenv("WINEPREFIX", folder, 1);
    setenv("USER", "player", 1);
    assert_fails(run_trigex("simulate", "newest", "--pulls"), 2,
                 "users/player/AppData/Roaming/Advanced Combat Tracker/FFXIVLogs");
}

static void code_pages_are_the_systems(void **state)
{
    (void)state;
    char text[16] = "";
    assert_int_equal(system_code_page(NULL, "GB2312", "\xC4\xE3\xFF!", 4, text), 5);
    assert_string_equal(text, "你\xFF!");
    assert_int_equal(system_code_page(NULL, "no-such-page", "a", 1, text), SIZE_MAX);
}

static void an_interrupt_is_remembered(void **state)
{
    (void)state;
    catch_interrupts();
    assert_false(was_interrupted());
    raise(SIGINT);
    assert_true(was_interrupted());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_file_of_the_same_kind_is_replaced),
        cmocka_unit_test(an_input_is_not_replaced_under_any_name),
        cmocka_unit_test(a_place_that_cannot_be_written_is_known_before_the_work),
        cmocka_unit_test(a_signal_leaves_the_old_file_and_no_other),
        cmocka_unit_test(a_closed_pipe_does_not_end_a_command_that_is_to_save),
        cmocka_unit_test(the_newest_log_is_the_last_written),
        cmocka_unit_test(code_pages_are_the_systems),
        cmocka_unit_test(an_interrupt_is_remembered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
