/* A trigger's regex, and the captures that its match leaves in a state. */
#include "builtins/call.h"
#include "formula/engine.h"
#include "regex/pattern.h"
#include "state/state.h"

enum { GROUPS_ON_STACK = 64 };

struct tx_regex {
    const tx_engine *engine;
    tx_arena arena;
    void *compiled;
    size_t number_count; /* the highest group number plus 1; (?<7>x) can leave gaps */
    const char **group_names;
    size_t group_count;
    tx_capture_name *captures; /* each group under its number, and then under any name */
    size_t capture_count;
};

static bool add_capture(tx_regex *regex, tx_str name, size_t group)
{
    char *copy = tx_arena_string(&regex->arena, name);
    if (!copy)
        return false;
    regex->captures[regex->capture_count++] =
        (tx_capture_name){{copy, name.length}, tx_name_hash(TX_CAPTURES, name), group};
    regex->group_names[regex->group_count] = copy;
    return true;
}

static bool add_group(tx_regex *regex, size_t number, tx_str name)
{
    char digits[TX_NUMBER_SIZE];
    if (!add_capture(regex, (tx_str){digits, tx_format_integer((int64_t)number, digits)}, number) ||
        (name.length > 0 && !add_capture(regex, name, number)))
        return false;
    regex->group_count++;
    return true;
}

/* The pattern is read here, and not by the service, so that any service will do. */
static bool name_groups(tx_regex *regex, tx_str pattern, tx_error *error)
{
    tx_pattern_groups groups;
    if (!tx_find_groups(&regex->arena, pattern, &groups, error))
        return false;
    size_t count = regex->number_count = (size_t)groups.highest_number + 1;
    tx_str *names = tx_arena_zeroed(&regex->arena, count, sizeof *names);
    regex->group_names = tx_arena_array(&regex->arena, count, sizeof *regex->group_names);
    regex->captures = tx_arena_array(&regex->arena, 2 * count, sizeof *regex->captures);
    if (!names || !regex->group_names || !regex->captures)
        return tx_fail_memory(error);

    names[0] = TX_STR("");
    for (size_t i = 0; i < groups.count; i++)
        names[groups.parentheses[i].number] = groups.parentheses[i].name;
    for (size_t number = 0; number < count; number++)
        if (names[number].data && !add_group(regex, number, names[number]))
            return tx_fail_memory(error);
    return true;
}

static bool check_pattern(const tx_engine *engine, tx_str pattern, tx_error *error)
{
    if (!engine)
        return tx_fail(error, TX_ERROR_USAGE, "a regex needs an engine");
    if (pattern.length > engine->limits[TX_LIMIT_SOURCE])
        return tx_fail_limit(error, TX_LIMIT_SOURCE, engine->limits[TX_LIMIT_SOURCE]);
    return tx_check_utf8(pattern, "the regex", error);
}

tx_regex *tx_regex_new(const tx_engine *engine, const char *pattern, size_t length, tx_error *error)
{
    tx_str text = tx_str_given(pattern, length);
    if (!check_pattern(engine, text, error))
        return NULL;
    tx_regex *regex = tx_alloc_zeroed(&engine->allocator, sizeof *regex);
    if (!regex)
        return tx_fail_memory(error), NULL;
    regex->engine = engine;
    tx_arena_init(&regex->arena, &engine->allocator, NULL, 0);
    regex->compiled = tx_compile_regex(&engine->services, &engine->allocator, text, error);
    if (regex->compiled && name_groups(regex, text, error))
        return regex;
    tx_regex_free(regex);
    return NULL;
}

void tx_regex_free(tx_regex *regex)
{
    if (!regex)
        return;
    const tx_engine *engine = regex->engine;
    if (regex->compiled)
        engine->services.regex_free(engine->services.user, regex->compiled);
    tx_arena_free(&regex->arena);
    tx_free(&engine->allocator, regex, sizeof *regex);
}

size_t tx_regex_group_count(const tx_regex *regex)
{
    return regex ? regex->group_count : 0;
}

const char *tx_regex_group_name(const tx_regex *regex, size_t group)
{
    return group < tx_regex_group_count(regex) ? regex->group_names[group] : NULL;
}

static bool match(const tx_regex *regex, tx_str subject, tx_state *state, bool *matched,
                  tx_error *error)
{
    if (!regex)
        return tx_fail(error, TX_ERROR_USAGE, "there is no regex to match");
    if (!tx_check_utf8(subject, "the subject", error))
        return false;
    const tx_engine *engine = regex->engine;
    size_t count = state ? regex->number_count : 0;
    tx_group few[GROUPS_ON_STACK];
    tx_group *groups =
        count <= GROUPS_ON_STACK ? few : tx_alloc(&engine->allocator, count * sizeof *groups);
    if (!groups)
        return tx_fail_memory(error);
    bool ok =
        tx_search_regex(&engine->services, regex->compiled, subject,
                        engine->limits[TX_LIMIT_REGEX_STEPS], 0, groups, count, matched, error);
    if (ok && *matched && state)
        ok = tx_replace_captures(state, regex->captures, regex->capture_count, subject, groups,
                                 error);
    if (groups != few)
        tx_free(&engine->allocator, groups, count * sizeof *groups);
    return ok;
}

tx_status tx_regex_match(const tx_regex *regex, const char *subject, size_t length, tx_state *state,
                         bool *matched, tx_error *error)
{
    tx_error own_error;
    error = error ? error : &own_error;
    bool found = false, ok = match(regex, tx_str_given(subject, length), state, &found, error);
    if (matched)
        *matched = ok && found;
    return ok ? TX_OK : error->code;
}
