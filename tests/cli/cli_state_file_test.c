#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/json_text.h"
#include "cli/workspace.h"
#include "support/check.h"
#include "support/command.h"

#define FIXTURE "tests/cases/state-v1.json"

static workspace loaded_fixture(void)
{
    workspace space;
    problem why = {""};
    workspace_init(&space, false);
    state_file_load(&space, FIXTURE, &why);
    assert_string_equal(why.message, "");
    return space;
}

static const char *expanded(workspace *space, const char *template)
{
    static tx_error error;
    tx_result result;
    bool ok = workspace_evaluate(space, TX_TEMPLATE, template, TX_STRLEN, &result, &error);
    return ok ? result.text : error.message;
}

static bool load_text(workspace *space, const char *text, problem *why)
{
    return state_file_load(space, scratch_file("loaded.json", text, SIZE_MAX), why);
}

static json_t *saved_json(const workspace *space)
{
    problem why;
    assert_true(state_file_save(space, scratch_path("saved.json"), &why));
    return json_load_file(scratch_path("saved.json"), 0, NULL);
}

static void version_one_loads_with_every_key(void **state)
{
    (void)state;
    workspace space = loaded_fixture();
    assert_string_equal(expanded(&space, "${n:θ + boss.y} $1 ${名前} ${env:x0} ${_const[Port]}"),
                        "95.8 7CD2 アルファ 100 2019");
    assert_string_equal(
        expanded(&space, "${v:phase} ${l:order[2]} ${d:side[7CD3]} ${t:grid[3][1]}"), "2 ST out c");
    assert_string_equal(
        expanded(&space, "${pv:phase} ${pl:order[1]} ${pd:side[7CD2]} ${pt:grid[1][2]}"),
        "9 H1 left q");
    assert_string_equal(expanded(&space, "${el:none}${ed:none}${et:none}${ev:blank}"), "1111");
    assert_string_equal(expanded(&space, "${_me.XY, Job, StatusStack(79)}, ${_tgt.Name}"),
                        "103.5, 91.25, PLD, 2, Boss");
    assert_string_equal(expanded(&space, "${_party[1].Name}"), "Beta Healer");
    workspace_free(&space);
}

static void the_fixture_has_every_property(void **state)
{
    (void)state;
    json_t *root = json_load_file(FIXTURE, 0, NULL);
    json_t *entity = json_array_get(json_object_get(root, "entities"), 0);
    for (int property = 0; tx_property_name(property); property++)
        if (!json_object_get(entity, tx_property_name(property)))
            fail_msg("the fixture lacks %s", tx_property_name(property));
    json_decref(root);
}

static void saving_loses_nothing(void **state)
{
    (void)state;
    workspace space = loaded_fixture();
    const char *path = scratch_path("saved.json");
    problem why;
    assert_true(state_file_save(&space, path, &why));
    json_t *original = json_load_file(FIXTURE, 0, NULL);
    json_t *saved = json_load_file(path, 0, NULL);
    assert_true(json_equal(original, saved));
    json_decref(original);
    json_decref(saved);

    assert_true(state_file_load(&space, path, &why));
    assert_string_equal(expanded(&space, "${d:side.joinkeys} ${_party[2].Name}"),
                        "7CD2,7CD3 Alpha Tank");
    workspace_free(&space);
}

static void lenient_forms_are_read(void **state)
{
    (void)state;
    static const char text[] =
        "\xEF\xBB\xBF{\"lists\": {\"n\": [2, 2.0, 0.1, -4.79e-5, 9007199254740993]},\r\n"
        "\"tables\": {\"t\": [[1], [2, 3]]}, \"me\": \"10ff0001\",\r\n"
        "\"entities\": [{\"posx\": 5, \"id\": \"10ff0001\", \"InParty\": true, \"Name\": 7}]}\r\n";
    workspace space = loaded_fixture();
    problem why;
    assert_true(load_text(&space, text, &why));
    assert_string_equal(expanded(&space, "${l:n.join}"), "2,2,0.1,-0.0000479,9007199254740993");
    assert_string_equal(expanded(&space, "${t:t.hjoin(/, ;)} ${_party[1].X, Name}"), "1/;2/3 5, 7");
    assert_string_equal(expanded(&space, "${ev:phase}"), "0");
    assert_null(tx_name_at(space.engine, 0));
    workspace_free(&space);

    assert_prints(
        run_shell("iconv -f UTF-8 -t UTF-16 " FIXTURE " | trigex text '${名前}' --state -"),
        "アルファ\n");
}

static void a_refusal_names_the_key_and_changes_nothing(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "line 1, column 0: invalid JSON"},
        {"{\"me\": \"1\",\n\"me\": \"2\"}", "line 2"},
        {"[]", "expected an object, not an array"},
        {"{\"novelty\": 1, \"version\": 2}", "version: version 2 needs a newer trigex"},
        {"{\"version\": \"1\"}", "version: expected the number 1, not a string"},
        {"{\"scalars\": {\"a\": 1}, \"scalar\": {}}", "scalar: unknown key"},
        {"{\"persistent\": {\"env\": {}}}", "persistent.env: unknown key"},
        {"{\"persistent\": []}", "persistent: expected an object"},
        {"{\"captures\": {\"x\": null}}", "captures.x: expected a string or a number, not null"},
        {"{\"lists\": {\"a\": \"x\"}}", "lists.a: expected an array, not a string"},
        {"{\"lists\": {\"a\": [1, true]}}", "lists.a[1]: "},
        {"{\"dicts\": {\"a\": {\"k\": []}}}", "dicts.a.k: "},
        {"{\"tables\": {\"a\": [[], 5]}}", "tables.a[1]: "},
        {"{\"names\": {\"p\": [1, 2, 3]}}", "names.p: expected a number or [x, y]"},
        {"{\"names\": {\"a+b\": 1}}", "a+b"},
        {"{\"names\": {\"2x\": 1}}", "2x"},
        {"{\"me\": 40000001}", "me: expected an ID as a string"},
        {"{\"party\": [\"123456789\"]}", "party[0]: expected an ID of 1 to 8 hex digits"},
        {"{\"party\": [1, 2, 3, 4, 5, 6, 7, 8, 9]}", "party: a party has at most 8"},
        {"{\"entities\": {}}", "entities: expected an array"},
        {"{\"entities\": [{}, {\"Speed\": 1}]}", "entities[1].Speed: unknown key"},
        {"{\"entities\": [{\"X\": \"1\"}]}", "entities[0].X: expected a number"},
        {"{\"entities\": [{\"X\": 1e300}]}", "entities[0].X: "},
        {"{\"entities\": [{\"Level\": 1.5}]}", "entities[0].Level: "},
        {"{\"entities\": [{\"ID\": \"A\"}, {\"ID\": \"a\"}]}", "entities[1].ID: an earlier entity"},
        {"{\"entities\": [{\"Statuses\": [{\"ID\": 65536}]}]}", "entities[0].Statuses[0].ID: "},
        {"{\"entities\": [{\"Statuses\": [{\"Time\": 1}]}]}", "Statuses[0].Time: unknown key"},
    };
    workspace space = loaded_fixture();
    json_t *before = saved_json(&space);
    for (size_t i = 0; i < COUNT(cases); i++) {
        problem why = {""};
        bool loaded = load_text(&space, cases[i][0], &why);
        assert_contains(why.message, cases[i][1]);
        assert_false(loaded);
    }
    json_t *after = saved_json(&space);
    assert_true(json_equal(before, after));
    assert_string_equal(expanded(&space, "${n:θ}"), "0.8");
    json_decref(before);
    json_decref(after);
    workspace_free(&space);
}

static bool append_up_to_a_size(void *buffer, const char *bytes, size_t length)
{
    if (strlen(buffer) + length >= 256)
        return false;
    strncat(buffer, bytes, length);
    return true;
}

static void the_library_reads_into_a_state_and_writes_through_a_callback(void **state)
{
    (void)state;
    static const char first[] =
        "{\"scalars\": {\"a\": \"\\\"\\\\\\n\\u001b\\u202eア\"}, \"lists\": {\"l\": [1, 2]}}";
    static const char second[] =
        "{\"lists\": {\"l\": [1e30, -1.5e-10, 1200.0]}, \"names\": {\"n\": 1}}";
    workspace space;
    workspace_init(&space, false);
    assert_int_equal(tx_state_read(space.state, first, strlen(first), NULL, NULL, NULL), TX_OK);
    assert_int_equal(tx_state_read(space.state, second, strlen(second), NULL, NULL, NULL), TX_OK);
    assert_int_equal(tx_state_read(space.state, "{", 1, NULL, NULL, NULL), TX_ERROR_SYNTAX);

    char text[256] = "";
    assert_int_equal(tx_state_write(space.state, NULL, 0, append_up_to_a_size, text, NULL), TX_OK);
    assert_string_equal(text, "{\n  \"version\": 1,\n  \"scalars\": {\n"
                              "    \"a\": \"\\\"\\\\\\n\\u001B\\u202Eア\"\n  },\n  \"lists\": {\n"
                              "    \"l\": [\"1e+30\", \"-1.5e-10\", \"1200\"]\n  }\n}\n");
    assert_int_equal(tx_state_write(space.state, NULL, 0, append_up_to_a_size, text, NULL),
                     TX_ERROR_HOST);
    workspace_free(&space);
}

static void sizes_past_a_limit_are_refused(void **state)
{
    (void)state;
    assert_fails(run_trigex("eval", "1", "--state", "/dev/zero"), 2, "limit of 256 MiB");
    assert_fails(run_shell("{ echo '{\"tables\":{\"t\":[['; seq -s, 3000; echo ']'; "
                           "yes ',[]' | head -n 3000; echo ']}}'; } | trigex eval 1 --state -"),
                 2, "tables.t: past the limit");
    assert_fails(
        run_shell("table() { echo '[['; seq -s, 1500; echo ']'; yes ',[]' | head -n 1500; }; "
                  "echo '{\"tables\":{\"a\":'$(table)'],\"b\":'$(table)']}}' | "
                  "trigex eval 1 --state -"),
        2, "tables.b: past the limit of 4194304 cells, with the padding of all tables");
    assert_fails(run_shell("{ echo '{\"entities\":['; yes '{},' | head -n 400000; echo '{}]}'; } | "
                           "trigex eval 1 --state -"),
                 2, "too many values");
    assert_fails(
        run_shell("{ echo '{\"lists\":{\"a\":['; yes 1, | head -n 16777216; echo '1]}}'; } | "
                  "trigex eval 1 --state -"),
        2, "a list is past the limit of 16777216 items");
}

/* It has more values than a batch request may have. */
static void a_huge_state_that_was_saved_opens_again(void **state)
{
    (void)state;
    assert_prints(run_shell("{ echo '{\"dicts\": {'; seq -f '    \"%%g\": {},' 300000; "
                            "echo '\"last\": {\"a\": \"b\"}}}'; } | "
                            "trigex text '${d:last[a]}' --state -"),
                  "b\n");
}

static void a_file_is_replaced_whole_or_not_at_all(void **state)
{
    (void)state;
    assert_int_equal(mkdir(scratch_path("atomic"), S_IRWXU), 0);
    const char *path = scratch_file("atomic/file", "{}", SIZE_MAX);
    const char *link = scratch_path("atomic/link");
    assert_int_equal(chmod(path, 0640) | symlink("file", link), 0);

    problem why;
    assert_false(save_bytes(link, &svg_file, "new", 3, &why));
    assert_prints(run_shell("cd '%s' && ls && cat file", scratch_path("atomic")), "file\nlink\n{}");
    assert_true(save_bytes(link, &state_file_kind, "new", 3, &why));
    assert_prints(run_shell("test -L '%s' && stat -c %%a '%s' && cat '%s'", link, path, path),
                  "640\nnew");
}

static void a_save_that_runs_out_of_room_keeps_the_old_file(void **state)
{
    (void)state;
    const char *path = scratch_file("kept.json", "{}", SIZE_MAX);
    /* In a coverage build, the limit would also cut off the counts that all the tests share. */
    assert_fails(
        run_shell(
            "trap '' XFSZ; ulimit -f 1; echo ':save %s' | GCOV_PREFIX='%s' trigex --state '%s' --state " FIXTURE,
            path, scratch_path("counts"), path),
        1, "cannot write");
    assert_prints(run_shell("cat '%s'*", path), "{}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_one_loads_with_every_key),
        cmocka_unit_test(the_fixture_has_every_property),
        cmocka_unit_test(saving_loses_nothing),
        cmocka_unit_test(lenient_forms_are_read),
        cmocka_unit_test(a_refusal_names_the_key_and_changes_nothing),
        cmocka_unit_test(the_library_reads_into_a_state_and_writes_through_a_callback),
        cmocka_unit_test(sizes_past_a_limit_are_refused),
        cmocka_unit_test(a_huge_state_that_was_saved_opens_again),
        cmocka_unit_test(a_file_is_replaced_whole_or_not_at_all),
        cmocka_unit_test(a_save_that_runs_out_of_room_keeps_the_old_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
