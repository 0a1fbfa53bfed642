/* What a plugin holds: an engine on a checked heap, a state and a VM. */
#ifndef TRIGEX_TESTS_PLUGIN_H
#define TRIGEX_TESTS_PLUGIN_H

#include "support/check.h"
#include "support/heap.h"

enum { OUTCOME_SIZE = 512 };

typedef struct plugin {
    heap memory;
    tx_engine *engine;
    tx_state *state;
    tx_vm *vm;
    tx_error error;             /* of the last failure */
    size_t length;              /* of the last text, in full */
    char outcome[OUTCOME_SIZE]; /* what plugin_run() last returned */
    tx_program *program;        /* what plugin_compile() last returned */
} plugin;

/* Closing fails the test if memory was leaked or misused. services may be NULL. */
plugin *plugin_open(const tx_services *services);
void plugin_close(plugin *host);

/* A test whose state is a plugin. */
#define plugin_test(test) cmocka_unit_test_setup_teardown(test, plugin_set_up, plugin_tear_down)
int plugin_set_up(void **state);
int plugin_tear_down(void **state);

/* These fail the test if the library refuses. A program lasts until the next is compiled. */
void plugin_set(plugin *host, tx_store store, const char *name, const char *text);
int plugin_bind(plugin *host, const char *name, double value);
int plugin_bind_vector(plugin *host, const char *name, double x, double y);
const tx_program *plugin_compile(plugin *host, tx_mode mode, const char *source);

/* An outcome is the printed result, cut to fit, or '!' and the name of the status: "!math".
 * These three assert nothing, so any thread may call them. */
void print_outcome(tx_status status, const tx_result *result, char outcome[OUTCOME_SIZE]);
const char *plugin_run(plugin *host, const tx_program *program);
const char *plugin_evaluate(plugin *host, tx_mode mode, const char *source);

/* The source has this outcome, both as compiled and with TX_OPTION_ALWAYS_PASTE. */
#define assert_formula(host, source, outcome) \
    check_outcome(host, TX_FORMULA, source, outcome, __FILE__, __LINE__)
#define assert_template(host, source, outcome) \
    check_outcome(host, TX_TEMPLATE, source, outcome, __FILE__, __LINE__)
void check_outcome(plugin *host, tx_mode mode, const char *source, const char *outcome,
                   const char *file, int line);

/* A tx_finding_fn for when only the run matters. */
void ignore_finding(void *user, const tx_finding *finding);

/* before, `count` times the piece, then after. The caller frees it. */
char *repeated(const char *before, const char *piece, size_t count, const char *after);

#endif
