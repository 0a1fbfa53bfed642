/* The manual is true: its examples run, its links work, and what is generated is up to date. */
#include <ctype.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "cli/repl/repl.h"
#include "cli/topics.h"
#include "cli/workspace.h"
#include "support/check.h"
#include "support/command.h"

#define SAMPLE_STATE "examples/state.json"

static bool example_holds(workspace *space, tx_mode mode, const tx_topic *topic)
{
    tx_result result;
    tx_error error;
    char printed[1024] = "";
    FILE *stream = fmemopen(printed, sizeof printed, "w");
    if (workspace_evaluate(space, mode, topic->example, TX_STRLEN, &result, &error))
        print_result(stream, &result);
    else
        fprintf(stream, "error: %s", error.message);
    fclose(stream);

    bool holds = *topic->example && strcmp(printed, topic->result) == 0;
    if (!holds)
        print_error("%s: %s gave \"%s\", not \"%s\"\n", topic->names, topic->example, printed,
                    topic->result);
    return holds;
}

static void every_builtin_has_a_true_example(void **state)
{
    (void)state;
    size_t failures = 0;
    for (int always_paste = 0; always_paste <= 1; always_paste++) {
        workspace space;
        problem why;
        workspace_init(&space, always_paste);
        assert_true(state_file_load(&space, SAMPLE_STATE, &why));
        for (int kind = 0; kind < TOPIC_KIND_COUNT; kind++) {
            assert_non_null(tx_topic_at(kind, 0));
            for (size_t i = 0; tx_topic_at(kind, i); i++)
                failures +=
                    !example_holds(&space, kind <= TX_TOPIC_CONSTANT ? TX_FORMULA : TX_TEMPLATE,
                                   tx_topic_at(kind, i));
        }
        workspace_free(&space);
    }
    assert_int_equal(failures, 0);
}

static void the_reference_is_up_to_date(void **state)
{
    (void)state;
    const command_result *run =
        run_shell("trigex help --markdown --state " SAMPLE_STATE " | diff docs/reference.md -");
    if (run->status != 0)
        fail_msg("run `make reference`:\n%s%s", run->err, run->out);
}

/* ---- ```console blocks: "$ " starts a command, and the lines after it are its output ---- */

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *next_line(const char *text)
{
    const char *line_feed = strchr(text, '\n');
    return line_feed ? line_feed + 1 : text + strlen(text);
}

/* A command goes on after a backslash, and to the end of a here-document marked EOF. */
static const char *end_of_command(const char *line)
{
    const char *end = next_line(line);
    while (*end && end[-2] == '\\')
        end = next_line(end);
    const char *marker = strstr(line, "<<'EOF'");
    const char *closing = marker && marker < end ? strstr(marker, "\nEOF\n") : NULL;
    return closing ? next_line(closing + 1) : end;
}

/* Moves past the command and its output. */
static bool command_holds(const char *path, const char **cursor)
{
    const char *start = *cursor + strlen("$ ");
    const char *expected = end_of_command(start);
    const char *end = expected;
    while (*end && !starts_with(end, "$ ") && !starts_with(end, "```"))
        end = next_line(end);
    *cursor = end;

    const command_result *run = run_shell("exec 2>&1\n%.*s", (int)(expected - start), start);
    size_t length = (size_t)(end - expected);
    bool holds = run->out_length == length && memcmp(run->out, expected, length) == 0;
    if (!holds)
        print_error("%s:\n$ %.*s--- but it prints:\n%s\n", path, (int)(end - start), start,
                    run->out);
    return holds;
}

static void every_console_block_is_true(void **state)
{
    (void)state;
    glob_t pages;
    assert_int_equal(glob("docs/*.md", 0, NULL, &pages), 0);
    glob("README.md", GLOB_APPEND, NULL, &pages);
    size_t commands = 0;
    size_t failures = 0;
    for (size_t i = 0; i < pages.gl_pathc; i++) {
        char *page = read_whole_file(pages.gl_pathv[i], NULL);
        for (const char *at = page; (at = strstr(at, "```console\n"));) {
            at = next_line(at);
            if (!starts_with(at, "$ "))
                fail_msg("%s: a console block must start with a command", pages.gl_pathv[i]);
            for (; starts_with(at, "$ "); commands++)
                failures += !command_holds(pages.gl_pathv[i], &at);
        }
        free(page);
    }
    globfree(&pages);
    assert_true(commands > 0);
    assert_int_equal(failures, 0);
}

/* ---- Links ---- */

/* GitHub makes an anchor of a heading in lower case, with hyphens for spaces and no punctuation. */
static bool is_anchor_of(const char *anchor, const char *heading)
{
    for (heading += strspn(heading, "# "); *heading && *heading != '\n'; heading++) {
        bool is_dropped = ispunct((unsigned char)*heading) && !strchr("-_", *heading);
        if (!is_dropped && *anchor++ != (*heading == ' ' ? '-' : tx_ascii_lower(*heading)))
            return false;
    }
    return *anchor == '\0';
}

static bool has_anchor(const char *path, const char *anchor)
{
    char *page = read_whole_file(path, NULL);
    const char *line = page;
    while (*line && !(*line == '#' && is_anchor_of(anchor, line)))
        line = next_line(line);
    bool is_found = *line != '\0';
    free(page);
    return is_found;
}

/* `link` is what follows "](". */
static bool link_holds(const char *from, const char *link)
{
    const char *slash = strrchr(from, '/');
    int folder_length = *link == '#' ? (int)strlen(from) : slash ? (int)(slash + 1 - from) : 0;
    int length = (int)strcspn(link, ")");
    char *path = format_text("%.*s%.*s", folder_length, from, length, link), *anchor = path;
    strsep(&anchor, "#");
    file_facts facts;
    bool holds = facts_of_path(path, &facts) && (!anchor || has_anchor(path, anchor));
    if (!holds)
        print_error("%s: the link %.*s leads nowhere\n", from, length, link);
    free(path);
    return holds;
}

static void every_link_leads_somewhere(void **state)
{
    (void)state;
    glob_t pages;
    assert_int_equal(glob("{.,docs,tests/*}/*.md", GLOB_BRACE, NULL, &pages), 0);
    size_t links = 0;
    size_t failures = 0;
    for (size_t i = 0; i < pages.gl_pathc; i++) {
        char *page = read_whole_file(pages.gl_pathv[i], NULL);
        bool is_code = false;
        for (const char *at = page; *at; at++) {
            is_code ^= starts_with(at, "\n```");
            if (is_code || !starts_with(at, "](") || starts_with(at, "](https://"))
                continue;
            links++;
            failures += !link_holds(pages.gl_pathv[i], at + strlen("]("));
        }
        free(page);
    }
    globfree(&pages);
    assert_true(links > 0);
    assert_int_equal(failures, 0);
}

/* ---- The man page and bash completion ---- */

static void the_man_page_has_every_command_and_option(void **state)
{
    (void)state;
    char *page =
        format_text("%s", run_shell("trigex help --man <docs/trigex.1 | tr -d '\\\\'")->out);
    char *words = format_text(
        "%s", run_shell("for name in $(trigex --help | sed -n '/^Commands:/,/^$/s/^  //p' | "
                        "cut -d' ' -f1); do echo \".SS trigex $name\"; trigex $name --help | "
                        "grep -oe '--[a-z-]*' | grep -vxe --help; done")
                  ->out);
    assert_contains(words, ".SS trigex replay\n");
    for (char *rest = words, *word = NULL; (word = strsep(&rest, "\n"));)
        assert_contains(page, word);
    for (const repl_command_row *row = repl_commands; row->name; row++)
        assert_contains(page, row->name);
    free(page);
    free(words);
}

static const command_result *completed(const char *words)
{
    return run_shell("bash -c '. src/cli/trigex.bash; COMP_WORDS=(trigex \"$@\"); COMP_CWORD=$#; "
                     "_trigex trigex \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"; "
                     "echo \"${COMPREPLY[*]}\"' bash %s",
                     words);
}

static void bash_completes_commands_options_builtins_and_files(void **state)
{
    (void)state;
    assert_prints(completed("repl"), "repl replay\n");
    assert_prints(completed("--v"), "--version\n");
    assert_prints(completed("plot x --ra"), "--radius\n");
    assert_prints(completed("replay --save"), "--save-state\n");
    assert_prints(completed("check --j"), "--json\n");
    assert_prints(completed("help roundv"), "roundvec\n");
    assert_prints(completed("eval 1 --state tests/cases/state-v"), "tests/cases/state-v1.json\n");
    assert_prints(completed("check tests/cases/state-v"), "\n");
    assert_prints(completed("plot --radius ''"), "\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_builtin_has_a_true_example),
        cmocka_unit_test(the_reference_is_up_to_date),
        cmocka_unit_test(every_console_block_is_true),
        cmocka_unit_test(every_link_leads_somewhere),
        cmocka_unit_test(the_man_page_has_every_command_and_option),
        cmocka_unit_test(bash_completes_commands_options_builtins_and_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
