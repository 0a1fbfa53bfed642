/* Setting up a state from typed text. The command's tests cover the syntax further. */
#include <stdio.h>
#include <string.h>

#include "support/check.h"
#include "support/heap.h"
#include "trigex/assign.h"

typedef struct bench {
    heap memory;
    tx_engine *engine;
    tx_state *state;
    tx_vm *vm;
} bench;

static void open_bench(bench *b)
{
    *b = (bench){0};
    b->engine = heap_engine(&b->memory, NULL);
    b->state = tx_state_new(b->engine);
    b->vm = tx_vm_new(b->engine, b->state);
}

static void close_bench(bench *b)
{
    tx_vm_free(b->vm);
    tx_state_free(b->state);
    tx_engine_free(b->engine);
    assert_int_equal(b->memory.in_use, 0);
}

static const char *expand(bench *b, const char *template)
{
    tx_result result;
    tx_program *program = tx_compile(b->engine, TX_TEMPLATE, template, TX_STRLEN, NULL);
    assert_int_equal(tx_run(b->vm, program, &result, NULL), TX_OK);
    tx_program_free(program);
    return result.text;
}

static void a_line_sets_what_its_placeholder_reads(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"l:a = MT, \"S, T\", Y'shtola", "${l:a.join(/)}", "MT/S, T/Y'shtola"},
        {"l:a = 左，右", "${l:a.join(/)}", "左/右"},
        {"l:a = \"左，再右\"，'上，下'", "${l:a.join(/)}", "左，再右/上，下"},
        {"l:a = \"左，再右\", 右", "${l:a.join(/)}", "左，再右/右"},
        {"l:a =", "${l:a.size}", "0"},
        {"pd:a ＝ MT＝PLD，H1＝WHM", "${pd:a[H1]}", "WHM"},
        {"d:a = k=a＝b", "${d:a[k]}", "a＝b"},
        {"d:a = k=a=b, \"x=y\"=2", "${d:a[k]} ${d:a.size}", "a=b 2"},
        {"t:a = a，b｜c，d", "${t:a[2][2]}", "d"},
        {"v:a＝\" x \"", "[${v:a}]", "[ x ]"},
        {"v:a 左，右", "${v:a}", "左，右"},
        {"\"v:two words\" = 1", "${v:two words}", "1"},
        {"${x} = 1+2", "${x}", "1+2"},
        {"_entity[Big Boss].XY = 100, 95", "${_entity[Big Boss].XY}", "100, 95"},
        {"_entity[X = 100].Job = WHM", "${_entity[Big Boss].Job}", "WHM"},
        {"_me = Big Boss", "${_me.Y}", "95"},
    };
    bench b;
    open_bench(&b);
    for (size_t i = 0; i < COUNT(cases); i++) {
        tx_error error;
        if (tx_assign_line(b.vm, cases[i][0], &error) != TX_OK)
            fail_msg("%s: %s", cases[i][0], error.message);
        assert_string_equal(expand(&b, cases[i][1]), cases[i][2]);
    }
    close_bench(&b);
}

static void keep_text(void *copy, const char *text, size_t length)
{
    snprintf(copy, 200, "%.*s", (int)length, text);
}

static void a_variable_reads_back_from_its_typed_form(void **state)
{
    (void)state;
    static const struct {
        tx_store store;
        const char *text;
    } cases[] = {
        {TX_LISTS, "a, \"b,c\", \"\", \" d\", '\"e\"', Y'shtola, f|g"},
        {TX_LISTS, "\"左，右\""},
        {TX_LISTS, "\"a='b\", c'"},
        {TX_LISTS, ""},
        {TX_DICTS, "\"a=b\"=c=d, e=\"\""},
        {TX_PERSISTENT_TABLES, "a, \"b|c\" | d, \"\""},
        {TX_SCALARS, " \"a\", b"},
    };
    bench b;
    open_bench(&b);
    for (size_t i = 0; i < COUNT(cases); i++) {
        char text[200];
        assert_int_equal(tx_set_typed(b.state, cases[i].store, "a", cases[i].text, TX_STRLEN, NULL),
                         TX_OK);
        assert_int_equal(tx_get_typed(b.state, cases[i].store, "a", keep_text, text, NULL), TX_OK);
        assert_string_equal(text, cases[i].text);
    }
    close_bench(&b);
}

static bool go_on(void *user, const tx_sweep_value *values, size_t count)
{
    (void)user, (void)values, (void)count;
    return true;
}

static void separators_of_both_widths_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"l:a=左，右, 中", "both ',' and '，'"}, {"d:a=k=1，m=2, n=3", "both ',' and '，'"},
        {"d:a=k＝a=b", "both '=' and '＝'"},     {"t:a=a，b | c, d", "both ',' and '，'"},
        {"t:a=a｜b | c", "both '|' and '｜'"},   {"_me.Statuses=1，2,3", "both ',' and '，'"},
    };
    bench b;
    open_bench(&b);
    tx_error error;
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_equal(tx_assign_line(b.vm, cases[i][0], &error), TX_ERROR_SYNTAX);
        assert_non_null(strstr(error.message, cases[i][1]));
    }
    const char *sweeps[] = {"n=1，2,3", "n=1；2;3"};
    for (size_t i = 0; i < COUNT(sweeps); i++)
        assert_int_equal(tx_sweep(b.engine, b.vm, sweeps + i, 1, 9, go_on, NULL, NULL),
                         TX_ERROR_SYNTAX);
    close_bench(&b);
}

static void a_refusal_changes_nothing(void **state)
{
    (void)state;
    bench b;
    open_bench(&b);
    tx_state_set_limits(b.state, 2, SIZE_MAX);
    assert_int_equal(tx_assign(b.vm, "l:a", "1, 2", NULL), TX_OK);
    assert_int_equal(tx_assign(b.vm, "l:a", "3, 4, 5", NULL), TX_ERROR_LIMIT);
    assert_int_equal(tx_assign(b.vm, "l:a", "3, \xFF", NULL), TX_ERROR_ENCODING);
    assert_int_equal(tx_assign(b.vm, "q:a", "3", NULL), TX_ERROR_NAME);
    assert_int_equal(tx_assign(b.vm, "_tgt.X", "1", NULL), TX_ERROR_NAME);
    assert_int_equal(tx_assign_line(b.vm, "l:a", NULL), TX_ERROR_SYNTAX);
    assert_int_equal(tx_set_typed(b.state, (tx_store)99, "a", "", 0, NULL), TX_ERROR_USAGE);
    assert_null(tx_edit_entity(b.vm, "Boss", false, "X=1 Y=far", NULL));
    assert_null(tx_edit_entity(b.vm, NULL, false, "X=1", NULL));
    assert_null(tx_entity_next(b.state, NULL));
    assert_string_equal(expand(&b, "${l:a.join(/)}"), "1/2");
    tx_vm_set_state(b.vm, NULL);
    assert_int_equal(tx_assign(b.vm, "x", "1", NULL), TX_ERROR_USAGE);
    close_bench(&b);
}

typedef struct rows {
    bench *b;
    char text[200];
} rows;

static bool add_row(void *user, const tx_sweep_value *choices, size_t count)
{
    rows *seen = user;
    size_t length = strlen(seen->text);
    snprintf(seen->text + length, sizeof seen->text - length, "%s/%s:%s ", choices[0].label,
             choices[count - 1].value, expand(seen->b, "${n:x}"));
    return true;
}

static bool count_row(void *count, const tx_sweep_value *choices, size_t names)
{
    (void)choices, (void)names;
    return ++*(size_t *)count < 100;
}

static void a_sweep_leaves_the_state_and_the_names_as_they_were(void **state)
{
    (void)state;
    bench b;
    open_bench(&b);
    rows seen = {&b, ""};
    assert_int_equal(tx_assign_argument(b.engine, b.vm, "x=vec(3, 4)", NULL), TX_OK);
    const char *const assignments[] = {"_me = A, B", "n = 1..2", "x = x.r * n"};
    assert_int_equal(tx_sweep(b.engine, b.vm, assignments, 3, 4, add_row, &seen, NULL), TX_OK);
    assert_string_equal(seen.text, "A/x.r * n:5 A/x.r * n:10 B/x.r * n:5 B/x.r * n:10 ");

    size_t count = 0;
    assert_int_equal(tx_sweep(b.engine, b.vm, assignments, 3, 3, count_row, &count, NULL),
                     TX_ERROR_LIMIT);
    count = 99;
    assert_int_equal(tx_sweep(b.engine, b.vm, assignments, 3, 4, count_row, &count, NULL),
                     TX_ERROR_HOST);
    assert_string_equal(expand(&b, "${n:x.y} ${x}"), "4 vec(3, 4)");
    assert_int_equal(tx_find_name(b.engine, "n", NULL), -1);
    assert_null(tx_entity_next(b.state, NULL));
    close_bench(&b);
}

static void a_sweep_survives_running_out_of_memory(void **state)
{
    (void)state;
    const char *const assignments[] = {"_me=A,B", "n=1..2", "_me.X=n"};
    for (size_t request = 1, refusals = 1; refusals > 0; request++) {
        bench b;
        open_bench(&b);
        size_t count = 0;
        b.memory.fail_at = b.memory.requests + request;
        tx_status status = tx_sweep(b.engine, b.vm, assignments, 3, 9, count_row, &count, NULL);
        refusals = b.memory.refusals;
        assert_true(status == TX_OK ? count == 4 : status == TX_ERROR_MEMORY);
        assert_ptr_equal(tx_vm_state(b.vm), b.state);
        close_bench(&b);
    }
}

/* Whichever request fails, the call says so or does its whole job, and nothing leaks. */
static void running_out_of_memory_is_reported(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"d:a = k=1, j=2", "${d:a[j]}", "2"},
        {"_entity[Boss].XY = 1, 2", "${_entity[Boss].XY}", "1, 2"},
        {"_me.Statuses = 50:9.5:2, 51", "${_me.HasStatus(51)}", "1"},
        {"_since = 3", "${_since}", "3"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        for (size_t request = 1, refusals = 1; refusals > 0; request++) {
            bench b;
            open_bench(&b);
            b.memory.fail_at = b.memory.requests + request;
            tx_status status = tx_assign_line(b.vm, cases[i][0], NULL);
            refusals = b.memory.refusals;
            b.memory.fail_at = 0;
            if (status == TX_OK)
                assert_string_equal(expand(&b, cases[i][1]), cases[i][2]);
            else
                assert_int_equal(status, TX_ERROR_MEMORY);
            close_bench(&b);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_sets_what_its_placeholder_reads),
        cmocka_unit_test(a_variable_reads_back_from_its_typed_form),
        cmocka_unit_test(separators_of_both_widths_are_refused),
        cmocka_unit_test(a_refusal_changes_nothing),
        cmocka_unit_test(a_sweep_leaves_the_state_and_the_names_as_they_were),
        cmocka_unit_test(a_sweep_survives_running_out_of_memory),
        cmocka_unit_test(running_out_of_memory_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
