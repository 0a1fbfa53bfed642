/* Runs out of room at every point of a run. Most steps take their memory from a block that is
 * already there, so failing the allocator alone would never make them fail. */
#include <stdlib.h>
#include <string.h>

#include "support/plugin.h"
#include "support/samples.h"

/* Returns whether it is the sample's own outcome. The only other one allowed is `excuse`. */
static bool check_right_or(const char *excuse, const plugin *host, const sample *subject,
                           size_t budget)
{
    bool is_right = strcmp(host->outcome, subject->outcome) == 0;
    if (!is_right && strcmp(host->outcome, excuse) != 0)
        fail_msg("%s, at %zu: got \"%s\". %s", subject->source, budget, host->outcome,
                 host->error.message);
    return is_right;
}

static void check_every_value_of(tx_limit limit)
{
    plugin *host = open_with_samples(NULL);
    size_t refusals = 0;
    for (size_t i = 0; i < 2 * sample_count; i++) {
        const sample *subject = &samples[i / 2];
        tx_vm_set_option(host->vm, TX_OPTION_ALWAYS_PASTE, i % 2);
        for (size_t value = 1;; value += 1 + value / 100, refusals++) {
            assert_int_equal(tx_engine_set_limit(host->engine, limit, value), TX_OK);
            plugin_evaluate(host, subject->mode, subject->source);
            if (check_right_or("!limit", host, subject, value))
                break;
        }
    }
    assert_true(refusals > 0);
    plugin_close(host);
}

static void any_limit_gives_the_right_answer_or_a_limit_error(void **state)
{
    (void)state;
    for (tx_limit limit = TX_LIMIT_SOURCE; limit <= TX_LIMIT_PASSES; limit++)
        check_every_value_of(limit);
}

/* A new VM has room for small runs. This finds how long a text fills it. */
static size_t room_of_a_new_vm(plugin *host)
{
    size_t length = 0;
    for (size_t step = 1 << 16; step >= 8; step /= 2) {
        char *filler = repeated("", "a", length + step, "");
        plugin_set(host, TX_SCALARS, "filler", filler);
        free(filler);
        plugin_compile(host, TX_TEMPLATE, "${v:filler}");
        tx_result result;
        tx_vm *vm = tx_vm_new(host->engine, host->state);
        size_t requests = host->memory.requests;
        assert_int_equal(tx_run(vm, host->program, &result, NULL), TX_OK);
        length += host->memory.requests == requests ? step : 0;
        tx_vm_free(vm);
    }
    return length;
}

static void run_starved_on_a_new_vm(plugin *host)
{
    tx_vm_free(host->vm);
    host->vm = tx_vm_new(host->engine, host->state);
    prepare_sample_vm(host->vm);
    host->memory.cap = host->memory.in_use;
    plugin_run(host, host->program);
    host->memory.cap = 0;
}

static void a_run_may_find_its_block_full_at_any_step(void **state)
{
    (void)state;
    plugin *host = open_with_samples(NULL);
    size_t room = room_of_a_new_vm(host);
    assert_true(room > 2048);
    char *filler = repeated("", "a", room, "");
    for (const sample *subject = samples; subject < samples + sample_count; subject++) {
        /* This copies the filler, and gives no text. */
        char *source = repeated("", "${v:${v:filler}!}", 1, subject->source);
        tx_program_free(host->program);
        host->program = tx_compile(host->engine, subject->mode, source, TX_STRLEN, NULL);
        for (size_t left = 0; host->program && left < 2048; left += 8) {
            tx_set(host->state, TX_SCALARS, "filler", filler, room - left, NULL);
            run_starved_on_a_new_vm(host);
            check_right_or("!memory", host, subject, left);
            if (left == 0)
                assert_string_equal(host->outcome, "!memory");
        }
        free(source);
    }
    free(filler);
    plugin_close(host);
}

/* Each piece gives no text, or adds 0, and moves the end of the compiler's blocks a little. */
static void compile_padded(plugin *host, const sample *subject, size_t pieces)
{
    bool is_formula = subject->mode == TX_FORMULA;
    char *source = repeated("", is_formula ? "0 + " : "${s:}", pieces, subject->source);
    for (size_t number = 1, refusals = SIZE_MAX; refusals != host->memory.refusals; number++) {
        refusals = host->memory.refusals;
        host->memory.fail_at = host->memory.requests + number;
        plugin_evaluate(host, subject->mode, source);
        check_right_or("!memory", host, subject, pieces);
    }
    host->memory.fail_at = 0;
    free(source);
}

static void compiling_may_find_its_block_full_at_any_step(void **state)
{
    (void)state;
    plugin *host = open_with_samples(NULL);
    for (const sample *subject = samples; subject < samples + sample_count; subject++) {
        bool takes_no_zero = subject->mode == TX_FORMULA && strchr(subject->outcome, ',');
        for (size_t pieces = 0; pieces < 64 && !takes_no_zero; pieces++)
            compile_padded(host, subject, pieces);
    }
    assert_true(host->memory.refusals > 1000);
    plugin_close(host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_limit_gives_the_right_answer_or_a_limit_error),
        cmocka_unit_test(a_run_may_find_its_block_full_at_any_step),
        cmocka_unit_test(compiling_may_find_its_block_full_at_any_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
