/* An engine whose allocations are counted and can be made to fail, a state and a VM. */
#ifndef TRIGEX_TESTS_TEXT_FIXTURE_H
#define TRIGEX_TESTS_TEXT_FIXTURE_H

#include "support/check.h"
#include "trigex/trigex.h"

typedef struct text_fixture {
    tx_engine *engine;
    tx_state *state;
    tx_vm *vm;
    tx_error error;
    size_t allocations; /* attempts so far */
    size_t fail_from;   /* the first attempt that fails, or SIZE_MAX */
    size_t bytes, peak_bytes;
} text_fixture;

/* The state starts empty. Closing fails the test if anything has leaked. */
text_fixture *fixture_open(const tx_services *services);
void fixture_close(text_fixture *f);

/* The same with the state that the reference's examples run against. */
text_fixture *fixture_open_sample(const tx_services *services);

/* What a template gives: its text, or "!status: message". It lasts until the next call. */
const char *fixture_run(text_fixture *f, const char *source);

/* An expected text that starts with '!' need only be the start of the error. */
typedef struct text_case {
    const char *source, *expected;
} text_case;

/* Runs each compiled and pasted, and reports every mismatch. */
void check_text_cases(text_fixture *f, const text_case *cases, size_t count);

/* Runs each with every allocation failing in turn: the answer is right, or out of memory. */
void check_text_cases_without_memory(const text_case *cases, size_t count);

#define assert_texts(f, ...) \
    do { \
        const text_case listed_cases[] = {__VA_ARGS__}; \
        check_text_cases(f, listed_cases, sizeof listed_cases / sizeof *listed_cases); \
    } while (0)

#define assert_ok(status) assert_int_equal(status, TX_OK)

#endif
