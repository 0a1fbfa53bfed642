/* A warm run neither allocates nor pastes, for each shape that a pasted value can have. */
#include <string.h>

#include "support/plugin.h"
#include "template/program.h"

typedef struct hole_case {
    tx_mode mode;
    const char *source;
    const char *values[4], *outcomes[4]; /* the value is both ${a} and ${v:a} */
} hole_case;

static const hole_case expected_shapes[] = {
    {TX_FORMULA, "${a} * 2 + 1", {"1.5", "-2", "007"}, {"4", "-3", "15"}},
    {TX_FORMULA, "d(${v:a}, 100, 100)", {"97, 96", "100,-0.5"}, {"5", "100.5"}},
    {TX_FORMULA, "0x${a} = 0xB578", {"B578", "b579", "10"}, {"1", "0", "0"}},
    {TX_FORMULA, "hex2dec(${a})", {"FF", "1e1"}, {"255", "481"}},
    {TX_FORMULA, "0${a} ? 1 : -1", {"", "1", "0"}, {"-1", "1", "-1"}},
    {TX_FORMULA, "${a}1", {"-", "", "2"}, {"-1", "1", "21"}},
    {TX_FORMULA, "${a} ?? 100", {"", "5", "-5", "none"}, {"100", "5", "-5", "100"}},
    {TX_FORMULA, "${a} == in", {"out", "in", "", "3"}, {"0", "1", "0", "0"}},
    {TX_FORMULA, "${a} == ${v:ax}", {"out", "7"}, {"0", "1"}},
    {TX_FORMULA, "${a}^2", {"-3", "3"}, {"-9", "9"}},
    {TX_FORMULA, "${a} %% 4", {"-3", "7"}, {"-3", "3"}},
    {TX_FORMULA, "${a} // 2", {"-3", "3"}, {"-1", "1"}},
    {TX_FORMULA, "${v:a${v:a}} + 1", {"x", "y"}, {"8", "-7"}},
    {TX_FORMULA, "${n: ${a} / 3} * 3", {"1", "-6"}, {"0.999999999999999", "-6"}},
    {TX_FORMULA, "${_entity[${a}].x} + 1", {"10FF0001", "10FF0002"}, {"4.5", "1"}},
    {TX_TEMPLATE,
     "go ${f:pick(${n: ${a} + 1}): a, b, c}",
     {"0", "1", "5"},
     {"go b", "go c", "go "}},
    {TX_TEMPLATE, "${if: ${a} > 0 ? in : out}", {"1", "-1"}, {"in", "out"}},
    {TX_TEMPLATE, "${?l: N, W, S [${a}]}", {"1", "-1"}, {"N", "S"}},
    {TX_TEMPLATE, "${?d: A = in, B = out [${a}]}", {"a", "B"}, {"in", "out"}},
    {TX_TEMPLATE, "${f:toupper:${a}}!", {"a, b", "${v:a}"}, {"A, B!", "${V:A}!"}},
};

/* These are pasted, but their programs are kept by shape, so other numbers need no new one. */
static const hole_case other_shapes[] = {
    {TX_FORMULA, "max(${a}, 0)", {"1, 2, 3", "6, 5, 4"}, {"3", "6"}},
    {TX_FORMULA, "2 * ${a}", {"1 + 2", "30 + 4.5"}, {"4", "64.5"}},
    {TX_FORMULA, "6 ${a} 3", {"/", "*"}, {"2", "18"}},
};

static void run_values(plugin *host, const hole_case *c, bool is_warm, bool may_paste)
{
    for (size_t i = 0; i < COUNT(c->values) && c->values[i]; i++) {
        plugin_set(host, TX_CAPTURES, "a", c->values[i]);
        plugin_set(host, TX_SCALARS, "a", c->values[i]);
        size_t requests = host->memory.requests;
        uint64_t pastes = tx_vm_paste_count(host->vm);
        assert_string_equal(plugin_run(host, host->program), c->outcomes[i]);
        if (is_warm && host->memory.requests > requests)
            fail_msg("%s allocated for \"%s\"", c->source, c->values[i]);
        if (!may_paste && tx_vm_paste_count(host->vm) > pastes)
            fail_msg("%s pasted \"%s\"", c->source, c->values[i]);
    }
}

static void check_warm_runs(plugin *host, const hole_case *cases, size_t count, bool may_paste)
{
    plugin_set(host, TX_SCALARS, "ax", "7");
    plugin_set(host, TX_SCALARS, "ay", "-8");
    tx_entity_set_number(tx_entity_add(host->state, 0x10FF0001, NULL), tx_property("X"), 3.5, NULL);
    for (const hole_case *c = cases; c < cases + count; c++) {
        plugin_compile(host, c->mode, c->source);
        run_values(host, c, false, true);
        run_values(host, c, true, may_paste);
    }
}

static void expected_shapes_are_neither_pasted_nor_allocated_for(void **state)
{
    check_warm_runs(*state, expected_shapes, COUNT(expected_shapes), false);
}

static void other_shapes_are_pasted_without_allocating(void **state)
{
    plugin *host = *state;
    check_warm_runs(host, other_shapes, COUNT(other_shapes), true);
    assert_true(tx_vm_paste_count(host->vm) > 0);
}

static void placeholders_in_nested_calls_are_plain_reads(void **state)
{
    plugin *host = *state;
    plugin_set(host, TX_CAPTURES, "a", "10");
    plugin_set(host, TX_CAPTURES, "b", "-3");
    plugin_set(host, TX_SCALARS, "c", "0.5");
    const tx_program *program =
        plugin_compile(host, TX_FORMULA, "lerp(${a}, abs(${b}) * ${v:c}, 2)");
    assert_int_not_equal(program->serial, 0);
    assert_string_equal(plugin_run(host, program), "-7");
}

static void the_option_pastes_at_every_run(void **state)
{
    plugin *host = *state;
    static const char *const sources[] = {"1 + 1", "0${v:a} + 2"};
    double number;
    tx_vm_set_option(host->vm, TX_OPTION_ALWAYS_PASTE, true);
    for (size_t run = 0; run < 4; run++) {
        uint64_t before = tx_vm_paste_count(host->vm);
        plugin_compile(host, TX_FORMULA, sources[run / 2]);
        assert_int_equal(tx_run_number(host->vm, host->program, &number, NULL), TX_OK);
        assert_near(number, 2, 0);
        assert_true(tx_vm_paste_count(host->vm) > before);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        plugin_test(expected_shapes_are_neither_pasted_nor_allocated_for),
        plugin_test(other_shapes_are_pasted_without_allocating),
        plugin_test(placeholders_in_nested_calls_are_plain_reads),
        plugin_test(the_option_pastes_at_every_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
