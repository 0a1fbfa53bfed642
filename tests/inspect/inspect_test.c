/* inspect.h: reads, misses, meanings, lint, explain and the bytecode. */
#include <stdio.h>
#include <string.h>

#include "support/command.h"
#include "support/plugin.h"

/* What the callbacks were told, an entry a line. */
typedef struct notes {
    const char *source;
    char text[4096];
} notes;

#define add_note(to, ...) \
    snprintf((to)->text + strlen((to)->text), sizeof(to)->text - strlen((to)->text), __VA_ARGS__)

static void note_read(void *user, const tx_read *read)
{
    static const char *const stores[] = {"capture", "env", "special", "v",  "l", "d",
                                         "t",       "pv",  "pl",      "pd", "pt"};
    notes *to = user;
    if (read->kind == TX_READ_INPUT)
        add_note(to, "slot %d", read->store);
    else
        add_note(to, "%s", read->kind == TX_READ_ENTITY ? "entity" : stores[read->store]);
    add_note(to, " %s at %.*s\n", read->name ? read->name : "?", (int)(read->end - read->start),
             to->source + read->start);
}

static void note_verdict(void *user, const tx_finding *finding)
{
    static const char *const kinds[] = {"error", "warning", "note"};
    notes *to = user;
    assert_true(finding->kind <= TX_FINDING_NOTE);
    assert_true(strlen(finding->text) > 0);
    add_note(to, "%s %s at %.*s\n", kinds[finding->kind], finding->code,
             (int)(finding->end - finding->start), to->source + finding->start);
}

static void note_finding(void *user, const tx_finding *finding)
{
    notes *to = user;
    assert_true(finding->start <= finding->end && finding->end <= strlen(to->source));
    assert_int_equal(finding->code[0] == '\0', finding->kind >= TX_FINDING_PASTED);
    if (finding->kind == TX_FINDING_STEP)
        add_note(to, "%s -> %s\n", finding->text, finding->detail);
    else if (finding->kind >= TX_FINDING_PASTED)
        add_note(to, "%s %s\n", finding->kind == TX_FINDING_PASTED ? "pasted" : "read as",
                 finding->text);
    else
        add_note(to, "warning %s: %s\n", finding->code, finding->text);
}

/* Runs of spaces become one, since the layout may change. */
static void note_line(void *user, const char *line)
{
    assert_null(strchr(line, '\n'));
    for (const char *c = line + strspn(line, " "); *c; c++)
        if (c[0] != ' ' || c[1] != ' ')
            add_note((notes *)user, "%c", *c);
    add_note((notes *)user, "\n");
}

static double first_argument(void *user, const double *args, size_t count)
{
    (void)user, (void)count;
    return args[0];
}

static int set_up(void **state)
{
    plugin *host = *state = plugin_open(NULL);
    plugin_bind(host, "x", 2);
    plugin_bind(host, "y", 0);
    plugin_bind_vector(host, "v", 3, 4);
    plugin_set(host, TX_CAPTURES, "neg", "-3");
    plugin_set(host, TX_CAPTURES, "pos", "3");
    plugin_set(host, TX_SCALARS, "relay", "${v:lost}");
    tx_list_push(host->state, TX_LISTS, "order", "MT", 2, NULL);
    return tx_bind_function(host->engine, "mine", 1, 1, first_argument, NULL, NULL);
}

static void check_reads(plugin *host, tx_mode mode, const char *source, const char *expected)
{
    notes of_program = {source, ""}, of_lint = {source, ""};
    assert_int_equal(tx_program_reads(plugin_compile(host, mode, source), note_read, &of_program),
                     TX_OK);
    assert_string_equal(of_program.text, expected);
    assert_int_equal(tx_lint(host->engine, mode, source, TX_STRLEN, NULL, note_read, &of_lint),
                     TX_OK);
    assert_string_equal(of_lint.text, expected);
}

static void a_program_tells_what_it_reads(void **state)
{
    check_reads(*state, TX_FORMULA, "1 + pi + len(x)", "");
    check_reads(*state, TX_FORMULA, "y + v.r * 2x",
                "slot 1 y at y\nslot 2 v at v.r\nslot 0 x at 2x\n");
    check_reads(*state, TX_TEMPLATE, "x $1 ${v:a${i}} ${v:relay} ${n: y}",
                "capture 1 at $1\ncapture i at ${i}\nv ? at ${v:a${i}}\n"
                "v relay at ${v:relay}\nslot 1 y at y\n");
    check_reads(*state, TX_TEMPLATE, "${env:X} ${!pd:a[b]} ${el:q} ${tdl:g[a][b]} ${?l: a [1]}",
                "env X at ${env:X}\npd a at ${!pd:a[b]}\nl q at ${el:q}\nt g at ${tdl:g[a][b]}\n");
    check_reads(*state, TX_TEMPLATE, "${_me.x} ${_tgt.x} ${_entity[Ifrit].x} ${_const[Port]}",
                "entity _me at ${_me.x}\nentity _tgt at ${_tgt.x}\n"
                "entity Ifrit at ${_entity[Ifrit].x}\nspecial _const[Port] at ${_const[Port]}\n");
}

static void the_last_runs_misses_are_kept(void **state)
{
    plugin *host = *state;
    notes misses = {"${v:a}${l:order[1]}${l:order[2]}${d:d[k]}${_entity[Bob].x}$5${v:relay}${ev:a}",
                    ""};
    plugin_evaluate(host, TX_TEMPLATE, misses.source);
    assert_int_equal(tx_vm_misses(host->vm, note_read, &misses), 6);
    assert_string_equal(misses.text, "v a at ${v:a}\nl order at ${l:order[2]}\nd d at ${d:d[k]}\n"
                                     "entity Bob at ${_entity[Bob].x}\ncapture 5 at $5\n"
                                     "v lost at ${v:relay}\n");
    double number;
    tx_run_number(host->vm, plugin_compile(host, TX_FORMULA, "x"), &number, NULL);
    assert_int_equal(tx_vm_misses(host->vm, NULL, NULL), 0);

    notes many = {0}, kept = {0};
    for (int i = 0; i < 20; i++)
        add_note(&many, "${v:%d}", i);
    for (int i = 0; i < 16; i++)
        add_note(&kept, "v %d at ${v:%d}\n", i, i);
    misses = (notes){many.text, ""};
    plugin_evaluate(host, TX_TEMPLATE, many.text);
    assert_int_equal(tx_vm_misses(host->vm, note_read, &misses), 20);
    assert_string_equal(misses.text, kept.text);
}

static void the_outermost_step_gives_the_meaning(void **state)
{
    static const char *const formulas[][8] = {
        [TX_MEANS_NUMBER] = {"x", "(x > 1) + 1", "sin(θ(0, 0, v))", "v.r", "${pos}"},
        [TX_MEANS_TRUTH] = {"x > 1", "(${pos} = 3)", "!x", "x && y", "x == 1", "v = v",
                            "IsPointInRay(0, 0, 1, 2, v)"},
        [TX_MEANS_HEADING] = {"θ(0, 0, v)", "dir2rad(x, 8)", "v.θ", "(v * 2).heading"},
        [TX_MEANS_DIRECTION] = {"roundir(x, 4)", "roundvec(v, 8)", "roundvec(${pos}, 1, -4)"},
        [TX_MEANS_VECTOR] = {"v", "-v", "x ? v : polar(1, 2)"},
    };
    for (size_t meaning = 0; meaning < COUNT(formulas); meaning++)
        for (const char *const *source = formulas[meaning]; *source; source++)
            if (tx_program_meaning(plugin_compile(*state, TX_FORMULA, *source)) != meaning)
                fail_msg("%s does not have meaning %zu", *source, meaning);
    assert_int_equal(tx_program_meaning(plugin_compile(*state, TX_TEMPLATE, "${n: x > 1}")),
                     TX_MEANS_TEXT);
}

static void check_lint(plugin *host, tx_mode mode, const char *source, const char *expected)
{
    notes found = {source, ""};
    assert_int_equal(tx_lint(host->engine, mode, source, TX_STRLEN, note_verdict, NULL, &found),
                     TX_OK);
    assert_string_equal(found.text, expected);
}

static void lint_finds_each_trap(void **state)
{
    static const char *const cases[][2] = {
        {"1 + ${a}^2", "warning pasted-sign at ${a}^2\n"},
        {"1 + ${a} %% 4", "warning pasted-sign at ${a} %% 4\n"},
        {"1 + ${a} // 4", "warning pasted-sign at ${a} // 4\n"},
        {"1 + x*7%4", "warning precedence at x*7%4\n"},
        {"1 + x/7%%4", "warning precedence at x/7%%4\n"},
        {"1 + x*-7//4", "warning precedence at x*-7//4\n"},
        {"1 + x%90°", "warning degrees at x%90°\n"},
        {"y || ${a} == 1.0", "warning text-equality at ${a} == 1.0\n"},
        {"(x + 3) * 4)", "warning surplus-bracket at )\n"},
        {"${a} * 4) + 1", "warning surplus-bracket at ) + 1\n"},
        {"Lerp(1, 2, 3, 4, x).x", "warning trigex-only at Lerp\n"},
        {"1 + 2π", "warning trigex-only at 2π\n"},
        {"1 + ceil(x)", "warning trigex-only at ceil\n"},
        {"2 * 1e-3", "warning trigex-only at 1e-3\n"},
        {"2 × 3", "warning trigex-only at ×\n"},
        {"1 + * ${a}", "warning likely-syntax at *\n"},
        {"x + 1/0", "error math at 1/0\n"},
        {"(${a})^2 + ${a} % 4 + x^2 + x*7/4 + x*(7%4) + x%(90°) + 360/8° + (${a} == in)", ""},
        {"-1e-3", ""},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        check_lint(*state, TX_FORMULA, cases[i][0], cases[i][1]);
}

static void lint_goes_on_after_a_fault(void **state)
{
    check_lint(*state, TX_TEMPLATE, "${vv:1} ${f:lenght:a} ${n: 2*x%4} ${n: (}",
               "error unknown-name at vv\nerror unknown-name at lenght\n"
               "warning precedence at 2*x%4\nerror syntax at (\n");
    check_lint(*state, TX_TEMPLATE, "a\xFF", "error encoding at \xFF\n");
}

static const char *explained(plugin *host, tx_mode mode, const char *source)
{
    static notes found;
    tx_result result;
    char outcome[OUTCOME_SIZE];
    found = (notes){source, ""};
    const tx_program *program = plugin_compile(host, mode, source);
    print_outcome(tx_explain(host->vm, program, note_finding, &found, &result, NULL), &result,
                  outcome);
    assert_string_equal(outcome, plugin_run(host, program));
    return found.text;
}

static void explain_shows_each_step(void **state)
{
    assert_string_equal(explained(*state, TX_FORMULA, "1 + ${pos} * 2^2"),
                        "${pos} -> 3\npasted 1 + 3 * 2^2\nread as 1 + (3 * (2 ^ 2))\n"
                        "2^2 -> 4\n3 * 2^2 -> 12\n1 + 3 * 2^2 -> 13\n");
    assert_contains(explained(*state, TX_FORMULA, "-x ? (v).r : max(, √4) * 2(3)"),
                    "read as (-x) ? v.r : (max(0, √4) * (2 * 3))\n");
    assert_contains(explained(*state, TX_FORMULA, "v * 2"), "v * 2 -> 6, 8\n");
    assert_contains(explained(*state, TX_FORMULA, "1 + x/y"), "x/y -> (no value)\n");
    assert_contains(explained(*state, TX_TEMPLATE, "go ${l:order[x - 1]}"),
                    "x - 1 -> 1\n${l:order[x - 1]} -> MT\n");
}

static void explain_reports_a_trap_only_if_it_changed_the_value(void **state)
{
    static const char *const cases[][4] = {
        {"${neg}^2", "warning pasted-sign", "gives -9, not 9", "${pos}^2 + ${neg}^3"},
        {"${neg} %% 4", "warning pasted-sign", "gives -3, not 1", "${neg} %% 3"},
        {"${neg} // 2", "warning pasted-sign", "gives -1, not -2", "-3 // 2"},
        {"x*7%4", "warning precedence", "gives 6, not 2", "x*1%4"},
        {"x%90°", "warning degrees", "gives 0.0349", "y%90°"},
        {"1/30°", "warning degrees", "not 1.9098", "30°"},
        {"x * 4)", "warning surplus-bracket", "has no '('", "(x * 4)"},
        {"2.0 == x", "warning text-equality", "gives 0, not 1", "2.5 == x"},
        {"0${v:a}", "warning not-found", "${v:a}", "${ev:a}"},
        {"${_entity[Bob].x}", "warning not-found", "${_entity[Bob].x}", "${l:order.size}"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *report = explained(*state, TX_FORMULA, cases[i][0]);
        assert_contains(report, cases[i][1]);
        assert_contains(strstr(report, cases[i][1]), cases[i][2]);
        assert_lacks(explained(*state, TX_FORMULA, cases[i][3]), "warning");
    }
}

static void note_warning(void *user, const tx_finding *finding)
{
    if (finding->kind == TX_FINDING_WARNING)
        note_verdict(user, finding);
}

static void explain_points_at_each_trap_in_the_source(void **state)
{
    plugin *host = *state;
    notes found = {"1 + ${neg}^2 + 2*7%4", ""};
    tx_result result;
    plugin_compile(host, TX_FORMULA, found.source);
    assert_int_equal(tx_explain(host->vm, host->program, note_warning, &found, &result, NULL),
                     TX_OK);
    assert_string_equal(found.text,
                        "warning pasted-sign at ${neg}^2\nwarning precedence at 2*7%4\n");
}

static const char *listing(plugin *host, tx_mode mode, const char *source)
{
    static notes lines;
    lines = (notes){source, ""};
    tx_disassemble(plugin_compile(host, mode, source), note_line, &lines);
    return lines.text;
}

static void formulas_are_folded_and_shared(void **state)
{
    static const char *const cases[][2] = {
        {"1 + 2 * max(3, cos(0))", "return MOVE 7\n"},
        {"1 ? x : y", "return MOVE x\n"},
        {"x * (2 * 4)", "return MUL x, 8\n"},
        {"x^2", "return SQUARE x\n"},
        {"x * y + 1", "r0 MUL x, y\nreturn ADD r0, 1\n"},
        {"x > y ? 1 : 2", "return IF_ABOVE x, y, 1, 2\n"},
        {"(x + y) * (x + y) + sin(x + y)",
         "r0 ADD x, y\nr1 MUL r0, r0\nr0 SIN r0\nreturn ADD r0, r1\n"},
        {"x > 2 ? exp(-y / 3) : 1",
         "SKIP_UNLESS_ABOVE x, 2; the next 2\nr0 DIV y, -3\nr0 EXP r0\nreturn IF_ABOVE x, 2, r0, 1\n"},
        {"x ? exp(y) : 1",
         "SKIP_IF_EQUAL x, 0; the next 1\nr0 EXP y\nreturn IF_EQUAL x, 0, 1, r0\n"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(listing(*state, TX_FORMULA, cases[i][0]), cases[i][1]);
    assert_contains(listing(*state, TX_FORMULA, "random(1, 2)"), "CALL random: 1, 2");
    assert_contains(listing(*state, TX_FORMULA, "mine(1)"), "CALL mine: 1");
    assert_contains(listing(*state, TX_FORMULA, "rotate(v, x)"), "rotate: v.x, v.y, x");
    assert_contains(listing(*state, TX_FORMULA, "projd(0, 0, x, v)"), "FACING x");
}

static void registers_are_used_again(void **state)
{
    const char *source = "x * sin(x) - y / 3^x + 2^y + abs(cos(floor(√x)))";
    assert_lacks(listing(*state, TX_FORMULA, source), "r3");
    assert_lacks(listing(*state, TX_FORMULA, "sin(sin(sin(sin(sin(x)))))"), "r1");
}

static void a_listing_shows_holes_and_steps(void **state)
{
    const char *lines =
        listing(*state, TX_FORMULA, "d(${p}, 0, 0) + 0x${id} + (${a} == in) + (${a} == ${b})");
    assert_contains(lines, "LOAD pair t0\n");
    assert_contains(lines, "LOAD number \"0x\" t1\n");
    assert_contains(lines, "LOAD same t2, \"in\"\n");
    assert_contains(listing(*state, TX_FORMULA, "${a}(1"), "pasted at every run");

    lines = listing(*state, TX_TEMPLATE, "go\n${f:pick(${n:x}): a, b} ${l:order[x + 1]}");
    assert_contains(lines, "pick(t0) prepared\n");
    assert_contains(lines, "return ADD x, 1\n");
}

static void a_programs_size_is_what_it_has_from_the_allocator(void **state)
{
    plugin *host = *state;
    static const char *const sources[] = {"", "x + 1", "${a} + ${f:length:${l:order[1]}}"};
    for (size_t i = 0; i < 2 * COUNT(sources); i++) {
        size_t before = host->memory.in_use;
        tx_program *program =
            tx_compile(host->engine, (tx_mode)(i % 2), sources[i / 2], TX_STRLEN, NULL);
        assert_int_equal(tx_program_size(program), host->memory.in_use - before);
        tx_program_free(program);
    }
}

static void every_kind_of_topic_has_whole_rows(void **state)
{
    (void)state;
    for (tx_topic_kind kind = TX_TOPIC_FUNCTION; kind <= TX_TOPIC_SPECIAL_NAME; kind++) {
        const tx_topic *topic;
        assert_non_null(tx_topic_at(kind, 0));
        for (size_t i = 0; (topic = tx_topic_at(kind, i)) != NULL; i++)
            assert_true(*topic->names && topic->params && *topic->help && *topic->example &&
                        topic->result);
        assert_null(tx_topic_at(kind, SIZE_MAX));
    }
    assert_null(tx_topic_at((tx_topic_kind)99, 0));
}

#define inspect_test(test) cmocka_unit_test_setup_teardown(test, set_up, plugin_tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        inspect_test(a_program_tells_what_it_reads),
        inspect_test(the_last_runs_misses_are_kept),
        inspect_test(the_outermost_step_gives_the_meaning),
        inspect_test(lint_finds_each_trap),
        inspect_test(lint_goes_on_after_a_fault),
        inspect_test(explain_shows_each_step),
        inspect_test(explain_reports_a_trap_only_if_it_changed_the_value),
        inspect_test(explain_points_at_each_trap_in_the_source),
        inspect_test(formulas_are_folded_and_shared),
        inspect_test(registers_are_used_again),
        inspect_test(a_listing_shows_holes_and_steps),
        inspect_test(a_programs_size_is_what_it_has_from_the_allocator),
        cmocka_unit_test(every_kind_of_topic_has_whole_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
