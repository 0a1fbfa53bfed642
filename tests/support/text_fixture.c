#include "support/text_fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/sample_state.h"

static void *allocate(void *user, void *block, size_t old_size, size_t new_size)
{
    text_fixture *f = user;
    if (new_size > 0 && f->allocations++ >= f->fail_from)
        return NULL;
    f->bytes += new_size - old_size;
    f->peak_bytes = f->bytes > f->peak_bytes ? f->bytes : f->peak_bytes;
    if (new_size > 0)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

text_fixture *fixture_open(const tx_services *services)
{
    text_fixture *f = test_calloc(1, sizeof *f);
    f->fail_from = SIZE_MAX;
    f->engine = tx_engine_new(&(tx_config){sizeof(tx_config), allocate, f, services});
    f->state = tx_state_new(f->engine);
    f->vm = tx_vm_new(f->engine, f->state);
    assert_non_null(f->vm);
    return f;
}

text_fixture *fixture_open_sample(const tx_services *services)
{
    text_fixture *f = fixture_open(services);
    read_sample_state(f->state);
    return f;
}

void fixture_close(text_fixture *f)
{
    tx_vm_free(f->vm);
    tx_state_free(f->state);
    tx_engine_free(f->engine);
    assert_int_equal(f->bytes, 0);
    test_free(f);
}

const char *fixture_run(text_fixture *f, const char *source)
{
    static char text[1024];
    tx_result result;
    tx_program *program = tx_compile(f->engine, TX_TEMPLATE, source, TX_STRLEN, &f->error);
    if (program && tx_run(f->vm, program, &result, &f->error) == TX_OK)
        snprintf(text, sizeof text, "%s", result.text);
    else
        snprintf(text, sizeof text, "!%s: %s", tx_status_name(f->error.code), f->error.message);
    tx_program_free(program);
    return text;
}

static bool is_expected(const char *actual, const char *expected)
{
    return expected[0] == '!' ? strncmp(actual, expected, strlen(expected)) == 0
                              : strcmp(actual, expected) == 0;
}

static void report(const text_case *c, const char *how, const char *actual)
{
    print_error("%s (%s)\n  expected: %s\n  actual:   %s\n", c->source, how, c->expected, actual);
}

void check_text_cases(text_fixture *f, const text_case *cases, size_t count)
{
    size_t mismatches = 0;
    for (size_t i = 0; i < 2 * count; i++) {
        bool pastes = i % 2 == 0;
        assert_ok(tx_vm_set_option(f->vm, TX_OPTION_ALWAYS_PASTE, pastes));
        const char *actual = fixture_run(f, cases[i / 2].source);
        if (!is_expected(actual, cases[i / 2].expected)) {
            report(&cases[i / 2], pastes ? "pasted" : "compiled", actual);
            mismatches++;
        }
    }
    assert_int_equal(mismatches, 0);
}

void check_text_cases_without_memory(const text_case *cases, size_t count)
{
    text_fixture *f = fixture_open_sample(NULL);
    for (const text_case *c = cases; c < cases + count; c++) {
        for (size_t allowed = 0, has_failed = true; has_failed; allowed++) {
            tx_vm_free(f->vm);
            f->vm = tx_vm_new(f->engine, f->state);
            f->fail_from = f->allocations + allowed;
            const char *actual = fixture_run(f, c->source);
            has_failed = f->allocations > f->fail_from;
            f->fail_from = SIZE_MAX;
            if (!is_expected(actual, c->expected) &&
                !(has_failed && is_expected(actual, "!memory"))) {
                report(c, "short of memory", actual);
                fail();
            }
        }
    }
    fixture_close(f);
}
