/* A host's functions and callbacks: when they are called, and what they may do. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/command.h"
#include "support/plugin.h"

/* ---- Functions ---- */

typedef struct journal {
    char text[OUTCOME_SIZE];
} journal;

/* Notes its first argument and returns it, or fails if that is negative. */
static double note(void *user, const double *args, size_t count)
{
    journal *calls = user;
    size_t used = strlen(calls->text);
    snprintf(calls->text + used, sizeof calls->text - used, used ? " %g" : "%g", args[0]);
    for (size_t i = 0; i < count; i++)
        assert_true(isfinite(args[i]));
    return args[0] < 0 ? NAN : args[0];
}

static const struct call_case {
    const char *source, *outcome, *calls;
} call_cases[] = {
    {"f(1) + f(1) + F(2)", "4", "1 1 2"},
    {"f(f(1) + 1, f(3))", "2", "1 3 2"},
    {"0 * f(1) + vec(1, f(2)).x", "1", "1 2"},
    {"yes ? f(1) : f(2)", "1", "1"},
    {"if(no, f(1), f(2))", "2", "2"},
    {"0 ? f(1) : f(2)", "2", "2"},
    {"no ? (yes ? f(1) : f(2)) : (no ? f(3) : f(4))", "4", "4"},
    {"(no && f(1)) + (yes && f(2)) + (no || f(3)) + (yes || f(4))", "3", "2 3"},
    {"and(f(1), f(0), f(2)) + or(f(0), f(3), f(4))", "1", "1 0 0 3"},
    {"f(1) ^^ f(2)", "0", "1 2"},
    {"f(1) == 1", "1", "1"},
    {"(f(1) ? vec(f(2), f(3)) : vec(f(4), 0)) * f(5)", "10, 15", "1 2 3 5"},
    {"f(3)^2 + f(7) %% 4", "12", "3 7"},
    {"f($1) + f(${sum})", "4", "1 3"},
    {"${n: f(1)} + f(2)", "3", "1 2"},
    {"${n: f(1)} + ${sum} + f(2)", "6", "1 2"},
    {"${n: f(1)} + ${v:indirect} + f(2)", "4", "1 2"},
    {"${l:nosuch[f(1)]}0 + ${if: f(2) ? 1 : 0}", "1", "1 2"},

    /* Finding the cause of a failure must not call them again. */
    {"f(1) / no", "!math", "1"},
    {"f(1) + f(2) / f(0)", "!math", "1 2 0"},
    {"f(1) + f(-1)", "!host", "1 -1"},
    {"no ? f(1) : f(2) / no", "!math", "2"},
    {"f($1) / no", "!math", "1"},
    {"f(${sum}) / no", "!math", "3"},
    {"${n: f(1)} / no", "!math", "1"},
    {"${n: f(1) / no}", "!math", "1"},

    /* Neither a failed argument nor a failed condition reaches a call. */
    {"f(1 / no)", "!math", ""},
    {"f(1, 1 / no)", "!math", ""},
    {"1 / no ? f(1) : f(2)", "!math", ""},
};

static void a_function_is_called_once_for_each_call_that_is_reached(void **state)
{
    plugin *host = *state;
    journal calls;
    plugin_bind(host, "yes", 1);
    plugin_bind(host, "no", 0);
    plugin_set(host, TX_CAPTURES, "1", "1");
    plugin_set(host, TX_CAPTURES, "sum", "1 + 2");
    plugin_set(host, TX_SCALARS, "indirect", "$1");
    assert_int_equal(tx_bind_function(host->engine, "f", 1, 2, note, &calls, NULL), TX_OK);
    for (const struct call_case *c = call_cases; c < call_cases + COUNT(call_cases); c++) {
        static const char *const ways[] = {"cold", "warm", "pasted", "explained"};
        for (size_t way = 0; way < COUNT(ways); way++) {
            tx_result result;
            calls.text[0] = '\0';
            tx_vm_set_option(host->vm, TX_OPTION_ALWAYS_PASTE, way == 2);
            const tx_program *program = plugin_compile(host, TX_FORMULA, c->source);
            tx_status status =
                way == 3 ? tx_explain(host->vm, program, ignore_finding, NULL, &result, NULL)
                         : tx_run(host->vm, program, &result, NULL);
            print_outcome(status, &result, host->outcome);
            if (strcmp(host->outcome, c->outcome) != 0 || strcmp(calls.text, c->calls) != 0)
                fail_msg("%s, %s: got %s after \"%s\"", c->source, ways[way], host->outcome,
                         calls.text);
        }
    }
}

static void columns_call_a_function_only_for_the_rows_that_reach_it(void **state)
{
    plugin *host = *state;
    journal calls = {""};
    const double column[] = {1, 0, -3, 4}, *inputs[] = {column};
    double results[COUNT(column)];
    size_t failed;
    plugin_bind(host, "x", 0);
    tx_bind_function(host->engine, "f", 1, 1, note, &calls, NULL);
    plugin_compile(host, TX_FORMULA, "x ? f(x) : 9");
    assert_int_equal(
        tx_run_columns(host->vm, host->program, inputs, 1, 4, results, NULL, &failed, NULL), TX_OK);
    assert_string_equal(calls.text, "1 -3 4");
    assert_int_equal(failed, 1);
    assert_true(results[0] == 1 && results[1] == 9 && isnan(results[2]) && results[3] == 4);
}

static double count_arguments(void *user, const double *args, size_t count)
{
    (void)args;
    return user ? INFINITY : (double)count;
}

static void a_function_has_its_name_and_its_arity(void **state)
{
    plugin *host = *state;
    tx_engine *engine = host->engine;
    const tx_program *earlier = plugin_compile(host, TX_FORMULA, "sin(0)");
    assert_int_equal(tx_bind_function(engine, "Count", 0, SIZE_MAX, count_arguments, 0, 0), TX_OK);
    assert_int_equal(tx_bind_function(engine, "SIN", 1, 2, count_arguments, NULL, NULL), TX_OK);
    assert_int_equal(tx_bind_function(engine, "huge", 0, 0, count_arguments, host, NULL), TX_OK);
    assert_formula(host, "count() + COUNT(1, vec(2, 3))", "3");
    assert_formula(host, "sin(0)", "1");
    assert_string_equal(plugin_run(host, earlier), "0");
    assert_formula(host, "sin(1, 2, 3)", "!argument-count");
    assert_formula(host, "1 / huge()", "!host");
    char *many = repeated("count(0", ", 1", 4999, ")");
    assert_formula(host, many, "5000");
    free(many);

    assert_int_equal(tx_bind_function(engine, "g", 2, 1, count_arguments, 0, 0), TX_ERROR_USAGE);
    assert_int_equal(tx_bind_function(engine, "g", 0, 1, NULL, NULL, NULL), TX_ERROR_USAGE);
    assert_int_equal(tx_bind_function(engine, "a-b", 0, 1, count_arguments, 0, 0), TX_ERROR_NAME);
}

/* ---- Answers ---- */

static tx_answer answer(void *user, const char *body, size_t length, tx_reply *reply)
{
    (void)user;
    assert_int_equal(strlen(body), length);
    if (strstr(body, "missing"))
        return TX_NOT_FOUND;
    if (strstr(body, "broken"))
        tx_reply_error(reply, "the game is closed");
    if (strstr(body, "broken") || strstr(body, "silent"))
        return TX_FAILED;
    tx_reply_text(reply, strstr(body, "garbled") ? "\xFF" : "asked ", TX_STRLEN);
    tx_reply_text(reply, body, length);
    return TX_FOUND;
}

static void the_host_answers_what_the_state_lacks(void **state)
{
    plugin *host = *state;
    tx_vm_set_host(host->vm, &(tx_host){.special = answer});
    plugin_set(host, TX_SPECIALS, "_zone", "stored");
    assert_template(host, "${_zone}, ${_since}", "stored, asked _since");
    assert_template(host, "${_wm[A].x}, ${sfunc:f(1, 2)}", "asked _wm[A].x, asked sfunc:f(1, 2)");
    assert_template(host, "[${reg:missing}] ${ereg:missing}", "[] 0");
    assert_template(host, "${_const[garbled]}", "!encoding");
    assert_template(host, "${_const[silent]}", "!host");
    assert_template(host, "${_const[broken]}", "!host");
    assert_contains(host->error.message, "the game is closed");
    tx_engine_set_limit(host->engine, TX_LIMIT_TEXT, 10);
    assert_template(host, "${_since}", "!limit");
    tx_engine_set_limit(host->engine, TX_LIMIT_TEXT, 1000);
    assert_int_equal(tx_vm_set_host(host->vm, NULL), TX_OK);
    assert_template(host, "${_const[a]}", "!host");
}

/* ---- Calling back in ---- */

typedef struct meddler {
    plugin *host;
    tx_entity *entity;
    int visits;
} meddler;

static void assert_vm_is_busy(tx_vm *vm, const tx_program *program)
{
    tx_result result;
    tx_error error;
    double number;
    bool holds;
    assert_int_equal(tx_run(vm, program, &result, &error), TX_ERROR_BUSY);
    assert_contains(error.message, "callback");
    assert_int_equal(tx_run_number(vm, program, &number, NULL), TX_ERROR_BUSY);
    assert_int_equal(tx_run_columns(vm, program, NULL, 0, 1, &number, 0, 0, 0), TX_ERROR_BUSY);
    assert_int_equal(tx_explain(vm, program, ignore_finding, NULL, &result, NULL), TX_ERROR_BUSY);
    assert_int_equal(tx_compare(vm, 0, program, program, &holds, NULL), TX_ERROR_BUSY);
    assert_int_equal(tx_vm_set_state(vm, NULL), TX_ERROR_BUSY);
    assert_int_equal(tx_vm_set_host(vm, NULL), TX_ERROR_BUSY);
    assert_int_equal(tx_vm_set_option(vm, TX_OPTION_ALWAYS_PASTE, true), TX_ERROR_BUSY);
}

static void assert_state_is_busy(tx_state *state, tx_entity *entity)
{
    const tx_status statuses[] = {
        tx_set(state, TX_SCALARS, "a", "changed", TX_STRLEN, NULL),
        tx_set_capture(state, 0, "changed", TX_STRLEN, NULL),
        tx_set_empty(state, TX_LISTS, "l", NULL),
        tx_list_push(state, TX_LISTS, "l", "a", 1, NULL),
        tx_dict_set(state, TX_DICTS, "d", "k", "a", 1, NULL),
        tx_table_set(state, TX_TABLES, "t", 1, 1, "a", 1, NULL),
        tx_unset(state, TX_SCALARS, "a"),
        tx_unset_all(state, TX_SCALARS),
        tx_state_clear(state),
        tx_entity_remove(state, 1),
        tx_entity_remove_all(state),
        tx_set_player(state, 2),
        tx_set_party_order(state, NULL, 0),
        tx_entity_set_number(entity, tx_property("X"), 1, NULL),
        tx_entity_set_text(entity, tx_property("Name"), "a", 1, NULL),
        tx_entity_set_effects(entity, NULL, 0, NULL),
    };
    for (size_t i = 0; i < COUNT(statuses); i++)
        assert_int_equal(statuses[i], TX_ERROR_BUSY);
    assert_null(tx_entity_add(state, 2, NULL));
    assert_int_equal(tx_capture_slot(state, "new", NULL), -1);
}

/* Another VM may read the same state, and that run's end must not unlock it. */
static void meddle(meddler *self)
{
    plugin *host = self->host;
    tx_program *constant = tx_compile(host->engine, TX_FORMULA, "1", 1, NULL);
    tx_program *reader = tx_compile(host->engine, TX_FORMULA, "${v:a} * 2", TX_STRLEN, NULL);
    tx_vm *second = tx_vm_new(host->engine, host->state);
    double number;
    assert_int_equal(tx_run_number(second, reader, &number, NULL), TX_OK);
    assert_near(number, 42, 0);
    assert_vm_is_busy(host->vm, constant);
    assert_vm_is_busy(host->vm, reader);
    assert_state_is_busy(host->state, self->entity);
    tx_vm_free(second);
    tx_program_free(reader);
    tx_program_free(constant);
    self->visits++;
}

static double meddle_in_function(void *user, const double *args, size_t count)
{
    (void)args, (void)count;
    meddle(user);
    return 1;
}

static tx_answer meddle_in_special(void *user, const char *body, size_t length, tx_reply *reply)
{
    (void)body, (void)length;
    tx_reply_text(reply, "1", 1);
    meddle(user);
    return TX_FOUND;
}

static tx_answer meddle_by_id(void *user, uint32_t id, tx_entity *entity)
{
    (void)id, (void)entity;
    meddle(user);
    return TX_NOT_FOUND;
}

static tx_answer meddle_by_index(void *user, size_t index, tx_entity *entity)
{
    return meddle_by_id(user, (uint32_t)index, entity);
}

static void meddle_in_report(void *user, const tx_finding *finding)
{
    (void)finding;
    meddle(user);
}

static meddler new_meddler(plugin *host)
{
    plugin_set(host, TX_SCALARS, "a", "21");
    assert_int_equal(tx_capture_slot(host->state, "1", NULL), 0);
    return (meddler){host, tx_entity_add(host->state, 1, NULL), 0};
}

static void a_callback_may_use_another_vm_but_not_its_own_nor_change_the_state(void **state)
{
    plugin *host = *state;
    meddler self = new_meddler(host);
    tx_vm_set_host(host->vm, &(tx_host){sizeof(tx_host), &self, meddle_in_special, meddle_by_id,
                                        meddle_by_index, NULL});
    assert_template(host, "${v:a} ${_since} ${_entity[40000001].x} ${_entity[Bob].x}", "21 1 0 0");
    assert_int_equal(self.visits, 6);
    plugin_set(host, TX_SCALARS, "a", "free again");
}

static void a_function_may_do_no_more_than_a_callback(void **state)
{
    plugin *host = *state;
    meddler self = new_meddler(host);
    double number;
    tx_bind_function(host->engine, "meddle", 0, 0, meddle_in_function, &self, NULL);
    assert_formula(host, "${v:a} + meddle()", "22");
    plugin_compile(host, TX_FORMULA, "2 + meddle()");
    assert_int_equal(tx_run_number(host->vm, host->program, &number, NULL), TX_OK);
    assert_near(number, 3, 0);
    assert_int_equal(tx_run_columns(host->vm, host->program, NULL, 0, 1, &number, 0, 0, 0), TX_OK);
    assert_int_equal(self.visits, 4);
    plugin_set(host, TX_SCALARS, "a", "free again");
}

static void a_report_may_do_no_more_than_a_callback(void **state)
{
    plugin *host = *state;
    meddler self = new_meddler(host);
    tx_result result;
    plugin_compile(host, TX_FORMULA, "${v:a} + 1");
    assert_int_equal(tx_explain(host->vm, host->program, meddle_in_report, &self, &result, NULL),
                     TX_OK);
    assert_near(result.x, 22, 0);
    assert_true(self.visits > 2);
    plugin_set(host, TX_SCALARS, "a", "free again");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        plugin_test(a_function_is_called_once_for_each_call_that_is_reached),
        plugin_test(columns_call_a_function_only_for_the_rows_that_reach_it),
        plugin_test(a_function_has_its_name_and_its_arity),
        plugin_test(the_host_answers_what_the_state_lacks),
        plugin_test(a_callback_may_use_another_vm_but_not_its_own_nor_change_the_state),
        plugin_test(a_function_may_do_no_more_than_a_callback),
        plugin_test(a_report_may_do_no_more_than_a_callback),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
