#include "cli/setup.h"

#include <string.h>

#include "base/typing.h"
#include "cli/diagnostic.h"
#include "trigex/assign.h"

static int assign_operand(workspace *space, const invocation *call, const char *word)
{
    tx_str name, value;
    tx_error error;
    if (!tx_split_assignment(tx_str_of(word), &name, &value))
        return usage_error(call, "expected NAME=VALUE, not '%s'; quote an expression with spaces",
                           word);
    return tx_assign_argument(space->engine, space->vm, word, &error) == TX_OK
               ? STATUS_OK
               : complain("%s: %s", word, error.message);
}

int open_workspace(workspace *space, const invocation *call, size_t first_assignment)
{
    workspace_init(space, option_given(call, &paste_option));

    problem why;
    for (const given_option *each = call->options; each < call->options + call->option_count;
         each++)
        if (each->which == &state_option && !state_file_add(space, each->value, &why))
            return complain("%s: %s", each->value, why.message);

    int status = STATUS_OK;
    for (size_t i = first_assignment; i < call->operand_count && status == STATUS_OK; i++)
        status = assign_operand(space, call, call->operands[i]);
    return status;
}

void hint_at_unbound_name(workspace *space, const invocation *call, const char *source,
                          tx_error *error)
{
    tx_str unknown = {source + error->start, error->end - error->start}, name, value;
    for (size_t i = 1; i < call->operand_count; i++) {
        const char *word = call->operands[i];
        if (!tx_split_assignment(tx_str_of(word), &name, &value) || !tx_str_equal(name, unknown))
            continue;
        tx_result result;
        tx_error cause = {.message = N_("it is blank")};
        if (tx_trim(value).length == 0 ||
            !workspace_evaluate(space, TX_FORMULA, value.data, value.length, &result, &cause))
            tx_set_hint(error, "%.60s set only the capture, as its value is no formula: %s", word,
                        cause.message);
    }
}
