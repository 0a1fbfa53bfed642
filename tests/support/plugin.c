#include "support/plugin.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

plugin *plugin_open(const tx_services *services)
{
    plugin *host = calloc(1, sizeof *host);
    if (!host)
        abort();
    assert_non_null(host->engine = heap_engine(&host->memory, services));
    assert_non_null(host->state = tx_state_new(host->engine));
    assert_non_null(host->vm = tx_vm_new(host->engine, host->state));
    return host;
}

void plugin_close(plugin *host)
{
    tx_program_free(host->program);
    tx_vm_free(host->vm);
    tx_state_free(host->state);
    tx_engine_free(host->engine);
    heap memory = host->memory;
    free(host);
    assert_int_equal(memory.in_use, 0);
    assert_int_equal(memory.misuses, 0);
}

int plugin_set_up(void **state)
{
    *state = plugin_open(NULL);
    return 0;
}

int plugin_tear_down(void **state)
{
    plugin_close(*state);
    return 0;
}

void plugin_set(plugin *host, tx_store store, const char *name, const char *text)
{
    assert_int_equal(tx_set(host->state, store, name, text, TX_STRLEN, &host->error), TX_OK);
}

int plugin_bind(plugin *host, const char *name, double value)
{
    int slot = tx_bind_number(host->engine, name, &host->error);
    assert_in_range(slot, 0, TX_INPUT_SLOTS - 1);
    tx_vm_inputs(host->vm)[slot] = value;
    return slot;
}

int plugin_bind_vector(plugin *host, const char *name, double x, double y)
{
    int slot = tx_bind_vector(host->engine, name, &host->error);
    assert_in_range(slot, 0, TX_INPUT_SLOTS - 2);
    tx_vm_inputs(host->vm)[slot] = x;
    tx_vm_inputs(host->vm)[slot + 1] = y;
    return slot;
}

const tx_program *plugin_compile(plugin *host, tx_mode mode, const char *source)
{
    tx_program_free(host->program);
    host->program = tx_compile(host->engine, mode, source, TX_STRLEN, &host->error);
    if (!host->program)
        fail_msg("%.200s: %s", source, host->error.message);
    return host->program;
}

void print_outcome(tx_status status, const tx_result *result, char outcome[OUTCOME_SIZE])
{
    if (status != TX_OK) {
        snprintf(outcome, OUTCOME_SIZE, "!%s", tx_status_name(status));
    } else if (result->type == TX_TEXT) {
        snprintf(outcome, OUTCOME_SIZE, "%.*s", OUTCOME_SIZE - 1, result->text);
    } else {
        char x[TX_NUMBER_SIZE], y[TX_NUMBER_SIZE];
        tx_format_number(result->x, x);
        tx_format_number(result->y, y);
        snprintf(outcome, OUTCOME_SIZE, result->type == TX_VECTOR ? "%s, %s" : "%s", x, y);
    }
}

const char *plugin_run(plugin *host, const tx_program *program)
{
    tx_result result = {0};
    print_outcome(tx_run(host->vm, program, &result, &host->error), &result, host->outcome);
    host->length = result.length;
    return host->outcome;
}

const char *plugin_evaluate(plugin *host, tx_mode mode, const char *source)
{
    tx_program *program = tx_compile(host->engine, mode, source, TX_STRLEN, &host->error);
    if (program)
        plugin_run(host, program);
    else
        snprintf(host->outcome, OUTCOME_SIZE, "!%s", tx_status_name(host->error.code));
    tx_program_free(program);
    return host->outcome;
}

void check_outcome(plugin *host, tx_mode mode, const char *source, const char *outcome,
                   const char *file, int line)
{
    for (int pastes = 1; pastes >= 0; pastes--) {
        tx_vm_set_option(host->vm, TX_OPTION_ALWAYS_PASTE, pastes);
        if (strcmp(plugin_evaluate(host, mode, source), outcome) == 0)
            continue;
        print_error("%.200s, %s: got \"%s\", expected \"%s\". %s\n", source,
                    pastes ? "pasted" : "compiled", host->outcome, outcome,
                    host->outcome[0] == '!' ? host->error.message : "");
        _fail(file, line);
    }
}

void ignore_finding(void *user, const tx_finding *finding)
{
    (void)user, (void)finding;
}

char *repeated(const char *before, const char *piece, size_t count, const char *after)
{
    char *text = malloc(strlen(before) + strlen(piece) * count + strlen(after) + 1);
    if (!text)
        abort();
    char *end = stpcpy(text, before);
    while (count-- > 0)
        end = stpcpy(end, piece);
    stpcpy(end, after);
    return text;
}
