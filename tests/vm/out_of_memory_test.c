/* Fails each allocation in turn. The call must say so, leak nothing, and work when tried again.
 * Where the memory was only to make a later run faster, it may give its right answer instead. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/plugin.h"
#include "support/samples.h"

/* Does something with the library, and writes an outcome that sums up what it got. */
typedef void action_fn(plugin *host, const sample *subject, char outcome[OUTCOME_SIZE]);

/* Returns false if the action needs fewer allocations than that. */
static bool fail_allocation(size_t number, bool keeps_failing, action_fn *act,
                            const sample *subject, const char *expected)
{
    char starved[OUTCOME_SIZE], retried[OUTCOME_SIZE];
    plugin *host = open_with_samples(NULL);
    host->memory.fail_at = host->memory.requests + number;
    host->memory.keeps_failing = keeps_failing;
    act(host, subject, starved);
    bool was_reached = host->memory.refusals > 0;
    host->memory.fail_at = 0;
    act(host, subject, retried);
    plugin_close(host);
    bool gave_up = was_reached && strcmp(starved, "!memory") == 0;
    if ((!gave_up && strcmp(starved, expected) != 0) || strcmp(retried, expected) != 0)
        fail_msg("%.80s: with allocation %zu failing got \"%s\", and then \"%s\"; expected \"%s\"",
                 subject->source, number, starved, retried, expected);
    return was_reached;
}

static size_t fail_each_allocation(action_fn *act, const sample *subject)
{
    char expected[OUTCOME_SIZE];
    plugin *host = open_with_samples(NULL);
    act(host, subject, expected);
    plugin_close(host);
    size_t number = 1;
    while (fail_allocation(number, false, act, subject, expected))
        fail_allocation(number++, true, act, subject, expected);
    return number - 1;
}

/* The library takes memory in blocks, so padding a source moves the point in the work at which
 * the next block is needed. */
static void fail_padded(action_fn *act, const sample *subject)
{
    bool is_formula = subject->mode == TX_FORMULA;
    for (size_t pieces = 3; pieces < 100; pieces += pieces / 2) {
        char *source = repeated("", is_formula ? "0*x*$1?0:" : "${v:a$1}", pieces, subject->source);
        fail_each_allocation(act, &(sample){subject->mode, source, NULL});
        free(source);
    }
}

static void fail_with_every_sample(action_fn *act)
{
    size_t failures = 0;
    for (size_t i = 0; i < sample_count; i++) {
        failures += fail_each_allocation(act, &samples[i]);
        if (i % 4 == 1)
            fail_padded(act, &samples[i]);
    }
    assert_true(failures >= sample_count);
}

static tx_program *compile(plugin *host, const sample *subject, char outcome[OUTCOME_SIZE])
{
    tx_program *program =
        tx_compile(host->engine, subject->mode, subject->source, TX_STRLEN, &host->error);
    if (!program)
        print_outcome(host->error.code, NULL, outcome);
    return program;
}

static void evaluate(plugin *host, const sample *subject, char outcome[OUTCOME_SIZE])
{
    memcpy(outcome, plugin_evaluate(host, subject->mode, subject->source), OUTCOME_SIZE);
}

static void evaluate_pasted(plugin *host, const sample *subject, char outcome[OUTCOME_SIZE])
{
    tx_vm_set_option(host->vm, TX_OPTION_ALWAYS_PASTE, true);
    evaluate(host, subject, outcome);
}

static void run_columns(plugin *host, const sample *subject, char outcome[OUTCOME_SIZE])
{
    enum { ROWS = 3 };
    const double column[ROWS] = {1, 2.5, 4}, *inputs[] = {column};
    double xs[ROWS] = {0}, ys[ROWS] = {0};
    tx_program *program = compile(host, subject, outcome);
    if (!program)
        return;
    tx_status status = tx_run_columns(host->vm, program, inputs, 1, ROWS, xs, ys, NULL, NULL);
    print_outcome(status, &(tx_result){.type = TX_VECTOR, .x = xs[2], .y = ys[2]}, outcome);
    tx_program_free(program);
}

static void count_finding(void *user, const tx_finding *finding)
{
    ((tx_result *)user)->x += 1 + (double)strlen(finding->text);
}

static void count_read(void *user, const tx_read *read)
{
    ((tx_result *)user)->x += 1 + (double)read->end;
}

static void explain(plugin *host, const sample *subject, char outcome[OUTCOME_SIZE])
{
    tx_result tally = {0}, result;
    tx_program *program = compile(host, subject, outcome);
    if (program)
        print_outcome(tx_explain(host->vm, program, count_finding, &tally, &result, NULL), &tally,
                      outcome);
    tx_program_free(program);
}

static void lint(plugin *host, const sample *subject, char outcome[OUTCOME_SIZE])
{
    tx_result tally = {0};
    print_outcome(tx_lint(host->engine, subject->mode, subject->source, TX_STRLEN, count_finding,
                          count_read, &tally),
                  &tally, outcome);
}

static void list_reads(plugin *host, const sample *subject, char outcome[OUTCOME_SIZE])
{
    tx_result tally = {0};
    tx_program *program = compile(host, subject, outcome);
    if (program)
        print_outcome(tx_program_reads(program, count_read, &tally), &tally, outcome);
    tx_program_free(program);
}

static void compare(plugin *host, const sample *subject, char outcome[OUTCOME_SIZE])
{
    bool holds;
    tx_program *side = compile(host, subject, outcome);
    if (!side)
        return;
    tx_status status =
        tx_compare(host->vm, tx_comparison("StringEqualNocase"), side, side, &holds, NULL);
    print_outcome(status, &(tx_result){.x = holds}, outcome);
    tx_program_free(side);
}

static void samples_give_their_outcomes(void **state)
{
    (void)state;
    plugin *host = open_with_samples(NULL);
    for (const sample *s = samples; s < samples + sample_count; s++)
        check_outcome(host, s->mode, s->source, s->outcome, __FILE__, __LINE__);
    plugin_close(host);
}

static void action_survives_with_every_sample(void **state)
{
    fail_with_every_sample(*(action_fn **)*state);
}

static void every_example_of_the_reference_survives(void **state)
{
    (void)state;
    for (tx_topic_kind kind = TX_TOPIC_FUNCTION; kind <= TX_TOPIC_SPECIAL_NAME; kind++) {
        const tx_topic *topic;
        for (size_t i = 0; (topic = tx_topic_at(kind, i)) != NULL; i++) {
            if (strstr(topic->example, "rand") || strstr(topic->names, "time") ||
                strstr(topic->names, "ET"))
                continue; /* no two runs need agree */
            sample example = {kind > TX_TOPIC_CONSTANT ? TX_TEMPLATE : TX_FORMULA, topic->example,
                              NULL};
            assert_true(fail_each_allocation(evaluate, &example) > 0);
        }
    }
}

static tx_status set_everything_up(heap *memory)
{
    tx_engine *engine = heap_engine(memory, NULL);
    tx_status status = engine ? bind_sample_names(engine) : TX_ERROR_MEMORY;
    tx_state *state = status ? NULL : tx_state_new(engine);
    status = status ? status : state ? fill_sample_state(state) : TX_ERROR_MEMORY;
    tx_vm *vm = status ? NULL : tx_vm_new(engine, state);
    status = status ? status : vm ? TX_OK : TX_ERROR_MEMORY;
    tx_vm_free(vm);
    tx_state_free(state);
    tx_engine_free(engine);
    return status;
}

static void setting_up_survives(void **state)
{
    (void)state;
    heap memory = {0};
    assert_int_equal(set_everything_up(&memory), TX_OK);
    assert_true(memory.requests > 10);
    for (size_t number = memory.requests; number > 0; number--) {
        memory = (heap){.fail_at = number};
        assert_int_equal(set_everything_up(&memory), TX_ERROR_MEMORY);
        assert_int_equal(memory.in_use, 0);
        assert_int_equal(memory.misuses, 0);
    }
}

static double give_one(void *user, const double *args, size_t count)
{
    (void)user, (void)args, (void)count;
    return 1;
}

static void bind_many_names(plugin *host, const sample *subject, char outcome[OUTCOME_SIZE])
{
    for (int i = 0; i < 300; i++) {
        char name[64];
        snprintf(name, sizeof name, "a_name_that_takes_up_some_room_%d", i);
        int slot = tx_bind_number(host->engine, name, &host->error);
        if (slot < 0) {
            print_outcome(host->error.code, NULL, outcome);
            return;
        }
        tx_vm_inputs(host->vm)[slot] = slot;
        if (tx_bind_function(host->engine, name, 0, 0, give_one, NULL, &host->error) != TX_OK) {
            print_outcome(host->error.code, NULL, outcome);
            return;
        }
    }
    evaluate(host, subject, outcome);
}

static void binding_survives(void **state)
{
    (void)state;
    const sample last = {TX_FORMULA, "a_name_that_takes_up_some_room_299", NULL};
    assert_true(fail_each_allocation(bind_many_names, &last) > 3);
}

#define action_test(action) \
    { \
        "survives: " #action, action_survives_with_every_sample, NULL, NULL, &(action_fn *) \
        { \
            action \
        } \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_give_their_outcomes),
        action_test(evaluate),
        action_test(evaluate_pasted),
        action_test(run_columns),
        action_test(explain),
        action_test(lint),
        action_test(list_reads),
        action_test(compare),
        cmocka_unit_test(every_example_of_the_reference_survives),
        cmocka_unit_test(setting_up_survives),
        cmocka_unit_test(binding_survives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
