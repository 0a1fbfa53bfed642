/* From the name in an assignment to the place that it sets. */
#include "assign/assigner.h"
#include "base/suggest.h"
#include "builtins/call.h"
#include "formula/engine.h"

/* ---- Names ---- */

tx_str tx_without_braces(tx_str name)
{
    name = tx_trim(name);
    return tx_str_starts(name, TX_STR("${")) && tx_str_ends(name, TX_STR("}"))
               ? tx_str_slice(name, strlen("${"), name.length - 1)
               : name;
}

size_t tx_property_dot(tx_str name)
{
    size_t bracket = tx_str_find_last_char(name, ']');
    size_t from = bracket == TX_NOWHERE ? 0 : bracket;
    size_t dot = tx_str_find_char(tx_str_from(name, from), '.');
    return dot == TX_NOWHERE ? name.length : from + dot;
}

/* Finds the store that a name such as "pl:order" or "_since" is in. */
static bool find_store(tx_str name, tx_destination *found)
{
    bool is_required = false;
    size_t colon = tx_str_find_char(name, ':');
    const tx_prefix *prefix =
        colon == TX_NOWHERE ? NULL
                            : tx_find_prefix(tx_trim(tx_str_slice(name, 0, colon)), &is_required);
    if (prefix && (prefix->form == TX_PREFIX_VALUE || prefix->form == TX_PREFIX_COLLECTION)) {
        *found = (tx_destination){false, prefix->store, tx_trim(tx_str_from(name, colon + 1))};
        return true;
    }
    bool is_for_host = prefix ? prefix->form == TX_PREFIX_HOST : tx_str_starts(name, TX_STR("_"));
    *found = (tx_destination){false, is_for_host ? TX_SPECIALS : TX_CAPTURES, name};
    return is_for_host || colon == TX_NOWHERE;
}

static void keep_read(void *last, const tx_read *read)
{
    *(tx_read *)last = *read;
}

/* Finds what the placeholder made of "${", `body` and `ending` reads. If it reads nothing, the
 * span of `read` is empty. Its name is no longer valid. */
static bool find_read(tx_assigner *job, tx_str body, const char *ending, tx_read *read)
{
    const char *source = tx_wrapped(job, "${", body, ending);
    tx_program *program =
        source ? tx_compile(job->engine, TX_TEMPLATE, source, TX_STRLEN, &job->error) : NULL;
    *read = (tx_read){0};
    bool is_known = program && (tx_program_reads(program, keep_read, read) == TX_OK ||
                                tx_fail_memory(&job->error));
    tx_program_free(program);
    return is_known;
}

/* A name with an underscore may be a host's answer, an entity's property or a plain capture. The
 * compiler is asked, so that a value is never put where no placeholder would find it. */
static bool classify_special(tx_assigner *job, tx_destination *found)
{
    tx_read read;
    tx_str name = found->name;
    size_t dot = tx_property_dot(name);
    found->is_entity =
        find_read(job, tx_str_slice(name, 0, dot), dot < name.length ? ".ID}" : "}", &read) &&
        read.kind == TX_READ_ENTITY;
    if (found->is_entity)
        return true;
    if (tx_assigner_is_starved(job) || !find_read(job, name, "}", &read))
        return false;
    found->store = (tx_store)read.store;
    return read.end > 0 || tx_fail(&job->error, TX_ERROR_NAME,
                                   "'%.*s' is built in, and cannot be set", TX_QUOTE(name));
}

bool tx_find_destination(tx_assigner *job, tx_str name, tx_destination *found)
{
    tx_error *error = &job->error, slip = {0};
    name = tx_without_braces(name);
    if (!tx_check_utf8(name, "the name", error))
        return false;
    if (!find_store(name, found))
        return tx_fail(
            error, TX_ERROR_NAME,
            "'%.*s' has none of the prefixes v: l: d: t: pv: pl: pd: pt: and env:", TX_QUOTE(name));
    if (found->store == TX_CAPTURES &&
        tx_hint_full_width(&slip, tx_str_in(name, tx_find_full_width(name, ":$"))))
        return tx_fail(error, TX_ERROR_NAME, "%s", slip.hint);
    if (found->name.length == 0)
        return tx_fail(error, TX_ERROR_NAME, "expected a name after '%.*s'", TX_QUOTE(name));
    if (tx_holds_collections(found->store) && tx_str_has(found->name, '['))
        return tx_fail(error, TX_ERROR_NAME, "set the whole %s, not one item",
                       tx_stores[found->store].noun);
    return name.data[0] != '_' || classify_special(job, found);
}

tx_status tx_find_target(const tx_engine *engine, const char *name, tx_target *target,
                         tx_error *error)
{
    tx_assigner job = {.engine = engine};
    tx_arena_init(&job.arena, &engine->allocator, NULL, 0);
    tx_str whole = tx_str_given(name, TX_STRLEN);
    tx_destination found;
    bool is_found = tx_find_destination(&job, whole, &found);
    if (is_found) {
        tx_span span = tx_span_of(found.name, whole);
        *target = (tx_target){found.is_entity, found.store, span.start, span.end};
    }
    return tx_end_assigning(&job, is_found, error);
}

/* ---- Values ---- */

static bool set_value(tx_assigner *job, tx_destination where, tx_str value)
{
    if (where.is_entity)
        return tx_assign_property(job, where.name, value);
    const char *name = tx_wrapped(job, "", where.name, "");
    return name && tx_set_typed(tx_vm_state(job->vm), where.store, name, value.data, value.length,
                                &job->error) == TX_OK;
}

bool tx_bind_result(tx_assigner *job, tx_engine *engine, const char *name, tx_result value)
{
    tx_type present = TX_TEXT;
    if (tx_find_name(engine, name, &present) >= 0 && present != value.type)
        tx_unbind(engine, name);
    /* Captures are often called 1 and 2, which as bare names would change arithmetic. */
    if (value.type == TX_TEXT || tx_is_digit(*name))
        return true;
    int slot = value.type == TX_VECTOR ? tx_bind_vector(engine, name, &job->error)
                                       : tx_bind_number(engine, name, &job->error);
    if (slot < 0)
        return !tx_assigner_is_starved(job);
    tx_vm_inputs(job->vm)[slot] = value.x;
    if (value.type == TX_VECTOR)
        tx_vm_inputs(job->vm)[slot + 1] = value.y;
    return true;
}

bool tx_assign_and_bind(tx_assigner *job, tx_engine *engine, tx_destination where, tx_str value)
{
    if (engine != job->engine)
        return tx_fail(&job->error, TX_ERROR_USAGE, "the VM belongs to another engine");
    if (where.is_entity || (where.store != TX_CAPTURES && where.store != TX_SPECIALS))
        return set_value(job, where, value);

    /* The formula is computed first, since it may read the value that it replaces. Blank text is 0
     * as a formula, but `x=` means that x has no value. */
    tx_result result;
    if (tx_trim(value).length == 0 || !tx_evaluate_wrapped(job, "", value, "", &result))
        result = (tx_result){.type = TX_TEXT};
    const char *name = tx_wrapped(job, "", where.name, "");
    return !tx_assigner_is_starved(job) && set_value(job, where, value) &&
           tx_bind_result(job, engine, name, result);
}

/* ---- The three forms of an assignment ---- */

tx_status tx_assign(tx_vm *vm, const char *name, const char *value, tx_error *error)
{
    tx_assigner job;
    tx_destination where;
    bool is_set = tx_start_assigning(&job, vm) &&
                  tx_find_destination(&job, tx_str_given(name, TX_STRLEN), &where) &&
                  set_value(&job, where, tx_str_given(value, TX_STRLEN));
    return tx_end_assigning(&job, is_set, error);
}

static bool assign_line(tx_assigner *job, tx_str line)
{
    tx_str name, value;
    tx_destination where;
    if (!tx_split_setting(line, &name, &value))
        return tx_fail(&job->error, TX_ERROR_SYNTAX, "expected NAME = VALUE");
    if (!tx_find_destination(job, name, &where))
        return false;
    bool is_single = !where.is_entity && !tx_holds_collections(where.store);
    return set_value(job, where, is_single ? tx_unquoted(value) : value);
}

tx_status tx_assign_line(tx_vm *vm, const char *line, tx_error *error)
{
    tx_assigner job;
    bool is_set = tx_start_assigning(&job, vm) && assign_line(&job, tx_str_given(line, TX_STRLEN));
    return tx_end_assigning(&job, is_set, error);
}

tx_status tx_assign_argument(tx_engine *engine, tx_vm *vm, const char *argument, tx_error *error)
{
    tx_assigner job;
    tx_destination where;
    tx_str name, value;
    bool is_set = tx_start_assigning(&job, vm) &&
                  (tx_split_assignment(tx_str_given(argument, TX_STRLEN), &name, &value) ||
                   tx_fail(&job.error, TX_ERROR_SYNTAX, "expected NAME = VALUE")) &&
                  tx_find_destination(&job, name, &where) &&
                  tx_assign_and_bind(&job, engine, where, value);
    return tx_end_assigning(&job, is_set, error);
}
