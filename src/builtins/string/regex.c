/* The string functions whose text is a regex, and the calls to the regex service beneath them. */
#include <math.h>

#include "base/utf8.h"
#include "builtins/call.h"
#include "state/reply.h"

/* ---- The service ---- */

static void hint_if_copied_from_xml(tx_str pattern, tx_error *error)
{
    if (tx_str_contains(pattern, TX_STR("&lt;")) || tx_str_contains(pattern, TX_STR("&gt;")))
        tx_set_hint(error,
                    "this was copied from XML: write < for &lt;, > for &gt; and & for &amp;");
}

void *tx_compile_regex(const tx_services *services, const tx_allocator *allocator, tx_str pattern,
                       tx_error *error)
{
    if (!tx_check_utf8(pattern, "the regex", error))
        return NULL;
    tx_reply reply = {.allocator = allocator, .fault = {0, (uint32_t)pattern.length}};
    void *regex = services->regex_compile(services->user, pattern.data, pattern.length, &reply);
    if (regex)
        return regex;
    if (reply.status == TX_ERROR_MEMORY)
        return tx_fail_memory(error), NULL;
    bool is_valid = reply.status == TX_ERROR_UNSUPPORTED;
    tx_set_error(error, is_valid ? TX_ERROR_UNSUPPORTED : TX_ERROR_REGEX,
                 is_valid ? N_("cannot run the regex '%.*s': %s") : N_("invalid regex '%.*s': %s"),
                 TX_QUOTE(pattern),
                 reply.message[0] ? reply.message : N_("the regex service refused it"));
    tx_at(error, reply.fault);
    hint_if_copied_from_xml(pattern, error);
    return NULL;
}

/* A host's engine may count in UTF-16 units, and so end a group inside a character. */
static tx_group within(tx_str subject, tx_group group)
{
    if (group.start > group.end || group.end > subject.length)
        return (tx_group){SIZE_MAX, SIZE_MAX};
    return (tx_group){tx_utf8_floor(subject, group.start), tx_utf8_floor(subject, group.end)};
}

bool tx_search_regex(const tx_services *services, void *regex, tx_str subject, size_t steps,
                     size_t first, tx_group *groups, size_t count, bool *matches, tx_error *error)
{
    for (size_t i = 0; i < count; i++)
        groups[i] = (tx_group){SIZE_MAX, SIZE_MAX};
    tx_answer answer = services->regex_match(services->user, regex, subject.data, subject.length,
                                             steps, first, groups, count);
    *matches = answer == TX_FOUND;
    for (size_t i = 0; *matches && i < count; i++)
        groups[i] = within(subject, groups[i]);
    if (answer == TX_FOUND || answer == TX_NOT_FOUND)
        return true;
    return answer == TX_OUT_OF_MEMORY ? tx_fail_memory(error)
                                      : tx_fail_limit(error, TX_LIMIT_REGEX_STEPS, steps);
}

/* Each search has the step limit, and all of a run's together a few times that. A service does not
 * say how many steps it took, so they are timed. The first few, which is all that real triggers
 * make, never look at the clock. */
static bool search_in_run(tx_call *call, void *regex, tx_str subject, size_t first,
                          tx_group *groups, size_t count, bool *matches)
{
    enum { UNTIMED_SEARCHES = 3, MOST_MS = 400, STEPS_PER_MS = 25000 };
    const tx_services *services = call->services;
    bool is_timed = call->regex_searches++ >= UNTIMED_SEARCHES;
    double start = is_timed ? services->now(services->user) : 0;
    if (!tx_search_regex(services, regex, subject, call->regex_steps, first, groups, count, matches,
                         call->error))
        return false;
    call->regex_ms += is_timed ? services->now(services->user) - start : 0;
    return call->regex_ms <= fmax(MOST_MS, (double)call->regex_steps / STEPS_PER_MS) ||
           tx_fail_limit(call->error, TX_LIMIT_REGEX_STEPS, call->regex_steps);
}

/* ---- The functions ---- */

static bool compile_subject(tx_call *call)
{
    tx_str pattern = tx_subject(call);
    if (!tx_unescape_text(call, &pattern) || !tx_mend_for_host(call, &pattern))
        return false;
    call->regex = call->hooks->regex(call, pattern);
    return call->regex != NULL;
}

bool tx_test_regex(tx_call *call, void *regex, tx_str subject, bool *matches)
{
    tx_group unused;
    return tx_mend_for_host(call, &subject) &&
           search_in_run(call, regex, subject, 0, &unused, 0, matches);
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
        !search_in_run(call, call->regex, subject, number < 0 ? 0 : (size_t)number, &group,
                       number >= 0, &matches))
        return false;
    return matches && group.start != SIZE_MAX
               ? tx_give_text(call, tx_str_slice(subject, group.start, group.end))
               : tx_give_nothing(call);
}

#define WITH_REGEX(function, args) TX_RUN(function, args, args), .prepare = compile_subject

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
