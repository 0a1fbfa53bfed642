#include "cli/setup.h"

#include <stdlib.h>
#include <string.h>

#include "cli/state_file.h"

/* Blank text is 0 as a formula, but `x=` means that x has no value. */
static bool evaluate_value(workspace *space, const char *text, tx_result *value, tx_error *error)
{
    if (text[strspn(text, " \t")] == '\0') {
        *error = (tx_error){.code = TX_ERROR_VALUE, .message = "it is blank"};
        return false;
    }
    return workspace_evaluate(space, TX_FORMULA, text, TX_STRLEN, value, error);
}

/* A value that is no formula also unbinds the name, so that the last word on it holds. */
static void bind_if_numeric(workspace *space, const char *name, const char *text)
{
    tx_error ignored;
    tx_result value;
    if (evaluate_value(space, text, &value, &ignored))
        workspace_bind(space, name, value, &ignored); /* not every capture's name is a word */
    else
        workspace_unbind(space, name);
}

static int assign(workspace *space, const invocation *call, const char *word)
{
    const char *equals = strchr(word, '=');
    if (!equals || equals == word)
        return usage_error(call, "expected NAME=VALUE, not '%s'; quote an expression with spaces",
                           word);

    char *name = must_have(strndup(word, (size_t)(equals - word)));
    tx_error error;
    int status = STATUS_OK;
    bind_if_numeric(space, name, equals + 1);
    if (tx_set(space->state, TX_CAPTURES, name, equals + 1, TX_STRLEN, &error) != TX_OK)
        status = complain("%s: %s", word, error.message);
    free(name);
    return status;
}

int open_workspace(workspace *space, const invocation *call, size_t first_assignment)
{
    workspace_init(space, option_given(call, &paste_option));

    const char *path = option_value(call, &state_option);
    problem why;
    if (path && !state_file_load(space, path, &why))
        return complain("%s: %s", path, why.message);

    int status = STATUS_OK;
    for (size_t i = first_assignment; i < call->operand_count && status == STATUS_OK; i++)
        status = assign(space, call, call->operands[i]);
    return status;
}

void hint_at_unbound_name(workspace *space, const invocation *call, const char *source,
                          tx_error *error)
{
    size_t length = error->end - error->start;
    for (size_t i = 1; i < call->operand_count && length > 0; i++) {
        const char *word = call->operands[i];
        if (strcspn(word, "=") != length || strncmp(word, source + error->start, length) != 0)
            continue;
        tx_result value;
        tx_error cause;
        if (!evaluate_value(space, word + length + 1, &value, &cause))
            snprintf(error->hint, sizeof error->hint,
                     "%.60s set only the capture, as its value is no formula: %.130s", word,
                     cause.message);
    }
}
