/* The string functions whose text is a regex. */
#include "builtins/call.h"
#include "builtins/host.h"
#include "syntax/arguments.h"

static bool compile_subject(tx_call *call)
{
    tx_str pattern = tx_subject(call);
    if (!tx_unescape(call->arena, &pattern))
        return tx_fail_memory(call->error);
    call->regex = tx_mend_for_host(call, &pattern) ? call->hooks->regex(call, pattern) : NULL;
    return call->regex != NULL;
}

bool tx_test_regex(tx_call *call, void *regex, tx_str subject, bool *matches)
{
    tx_group unused;
    return tx_mend_for_host(call, &subject) &&
           tx_search_in_run(call, regex, subject, 0, &unused, 0, matches);
}

static bool match(tx_call *call)
{
    bool matches;
    return tx_test_regex(call, call->regex, tx_arg(call, 0), &matches) &&
           tx_give_test(call, matches);
}

/* The number is negative if the regex has no such name. */
static bool read_group(tx_call *call, int32_t *number)
{
    tx_str name = tx_arg(call, 1);
    if (tx_read_int(name, number))
        return true;
    if (!tx_mend_for_host(call, &name) || !tx_end_with_nul(call, &name))
        return false;
    *number = call->services->regex_group(call->services->user, call->regex, name.data);
    return true;
}

static bool capture(tx_call *call)
{
    tx_str subject = tx_arg(call, 0);
    tx_group group = {SIZE_MAX, SIZE_MAX};
    int32_t number;
    bool matches;
    if (!read_group(call, &number) || !tx_mend_for_host(call, &subject) ||
        !tx_search_in_run(call, call->regex, subject, number < 0 ? 0 : (size_t)number, &group,
                          number >= 0, &matches))
        return false;
    return matches && group.start != SIZE_MAX
               ? tx_give_text(call, tx_str_slice(subject, group.start, group.end))
               : tx_give_nothing(call);
}

#define WITH_REGEX(function, args) \
    .run = (function), .min_args = (args), .max_args = (args), .prepare = compile_subject

static const tx_method rows[] = {
    {{"match", "subject", "Whether the text, as a .NET regex, matches anywhere in the subject.",
      "${f:match(7CD2):^7CD[23]}", "1"},
     WITH_REGEX(match, 1)},
    {{"ifmatch", "subject, yes, no",
      "yes if the text, as a .NET regex, matches anywhere in the subject, else no.",
      "${f:ifmatch(40000001, player, NPC):^10}", "NPC"},
     WITH_REGEX(match, 3)},
    {{"capture", "subject, group",
      "A group, by number or name, of the text's first match in the subject; nothing if there is none.",
      "${f:capture(tower 3, n):(?<n>\\d+)}", "3"},
     WITH_REGEX(capture, 2)},
};

const tx_method_table tx_regex_functions = {rows, TX_COUNT(rows)};
