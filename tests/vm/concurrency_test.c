/* Eight threads share an engine, programs, a regex and a state. `make test-threads` runs this under
 * ThreadSanitizer. Only the main thread may assert, so the others keep their first mismatch. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/plugin.h"
#include "support/samples.h"

enum { THREADS = 8, ROUNDS = 60, MOST_SAMPLES = 100, ROWS = 300 };

typedef struct shared {
    tx_engine *engine;
    tx_state *state;
    tx_program *programs[MOST_SAMPLES]; /* NULL for those that do not compile */
    tx_program *curve, *captured;
    tx_regex *regex;
    pthread_barrier_t start;
} shared;

typedef struct worker {
    shared *all;
    size_t number, checks;
    char mismatch[2 * OUTCOME_SIZE];
    pthread_t thread;
} worker;

static void compare(worker *self, const char *source, const char *outcome, const char *expected)
{
    self->checks++;
    if (strcmp(outcome, expected) != 0 && !self->mismatch[0])
        snprintf(self->mismatch, sizeof self->mismatch, "%s gave %s", source, outcome);
}

/* The rounds take turns at the shared program, explaining it, and compiling one's own. */
static void run_sample(worker *self, tx_vm *vm, size_t index, size_t round)
{
    const sample *subject = &samples[index];
    const tx_program *program = self->all->programs[index];
    tx_program *own = NULL;
    tx_error error = {0};
    tx_result result;
    char outcome[OUTCOME_SIZE];
    if (!program || round % 5 == 4)
        program = own =
            tx_compile(self->all->engine, subject->mode, subject->source, TX_STRLEN, &error);
    tx_status status = !program         ? error.code
                       : round % 5 == 3 ? tx_explain(vm, program, ignore_finding, 0, &result, 0)
                                        : tx_run(vm, program, &result, &error);
    print_outcome(status, &result, outcome);
    compare(self, subject->source, outcome, subject->outcome);
    tx_program_free(own);
}

static void run_columns(worker *self, tx_vm *vm)
{
    double column[ROWS], results[ROWS] = {0};
    const double *inputs[] = {column};
    for (size_t row = 0; row < ROWS; row++)
        column[row] = (double)(row + self->number);
    bool is_right = !tx_run_columns(vm, self->all->curve, inputs, 1, ROWS, results, 0, 0, 0);
    for (size_t row = 0; row < ROWS; row++)
        is_right &= results[row] == column[row] * column[row] - 3;
    compare(self, "columns", is_right ? "right" : "wrong", "right");
}

/* Into a state of the thread's own. */
static void match_line(worker *self, tx_vm *vm, tx_state *state)
{
    char line[32], outcome[OUTCOME_SIZE];
    bool matched;
    tx_result result;
    snprintf(line, sizeof line, "thread %zu", self->number);
    tx_regex_match(self->all->regex, line, TX_STRLEN, state, &matched, NULL);
    tx_vm_set_state(vm, state);
    print_outcome(tx_run(vm, self->all->captured, &result, NULL), &result, outcome);
    tx_vm_set_state(vm, self->all->state);
    compare(self, "the regex", outcome, line);
}

static void *work(void *user)
{
    worker *self = user;
    pthread_barrier_wait(&self->all->start);
    tx_vm *vm = tx_vm_new(self->all->engine, self->all->state);
    tx_state *own_state = tx_state_new(self->all->engine);
    prepare_sample_vm(vm);
    for (size_t round = self->number; round < self->number + ROUNDS; round++) {
        tx_vm_set_option(vm, TX_OPTION_ALWAYS_PASTE, round % 3 == 2);
        for (size_t i = 0; i < sample_count; i++)
            run_sample(self, vm, i, round);
        run_columns(self, vm);
        if (self->all->regex)
            match_line(self, vm, own_state);
    }
    tx_state_free(own_state);
    tx_vm_free(vm);
    return NULL;
}

static void share(shared *all)
{
    all->engine = tx_engine_new(NULL);
    all->state = tx_state_new(all->engine);
    assert_int_equal(bind_sample_names(all->engine), TX_OK);
    assert_int_equal(fill_sample_state(all->state), TX_OK);
    assert_true(sample_count <= MOST_SAMPLES);
    for (size_t i = 0; i < sample_count; i++)
        all->programs[i] =
            tx_compile(all->engine, samples[i].mode, samples[i].source, TX_STRLEN, NULL);
    all->curve = tx_compile(all->engine, TX_FORMULA, "x^2 + ${neg}", TX_STRLEN, NULL);
    all->captured = tx_compile(all->engine, TX_TEMPLATE, "$1 ${n}", TX_STRLEN, NULL);
    all->regex = tx_regex_new(all->engine, "^(\\w+) (?<n>\\d)$", TX_STRLEN, NULL);
    assert_int_equal(all->regex != NULL, TX_HAVE_PCRE2);
    assert_int_equal(pthread_barrier_init(&all->start, NULL, THREADS), 0);
}

static void release(shared *all)
{
    pthread_barrier_destroy(&all->start);
    tx_regex_free(all->regex);
    tx_program_free(all->captured);
    tx_program_free(all->curve);
    for (size_t i = 0; i < sample_count; i++)
        tx_program_free(all->programs[i]);
    tx_state_free(all->state);
    tx_engine_free(all->engine);
}

static void threads_share_programs_and_a_state(void **state)
{
    (void)state;
    shared all = {0};
    worker workers[THREADS];
    share(&all);
    for (size_t i = 0; i < THREADS; i++) {
        workers[i] = (worker){.all = &all, .number = i};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
    for (size_t i = 0; i < THREADS; i++) {
        assert_string_equal(workers[i].mismatch, "");
        assert_true(workers[i].checks > ROUNDS * sample_count);
    }
    /* No run has left it locked. */
    assert_int_equal(tx_state_clear(all.state), TX_OK);
    release(&all);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_share_programs_and_a_state)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
