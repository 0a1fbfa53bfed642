/* Every combination of lists of values.
 *
 * Each assignment is one level of a recursion. For `n=1,2 i=1..n`, level 0 sets n to 1 and goes
 * down; level 1 only then reads its range, sets i to each value in turn, and reaches a row. A value
 * is set in a state of its own, laid over that of the level above, so no row sees another's. */
#include <math.h>

#include "assign/assigner.h"
#include "base/number.h"
#include "formula/engine.h"
#include "state/entity.h"
#include "trigex/heading.h"

typedef struct axis {
    tx_destination where;
    const char *bare_name; /* what the assignment may bind */
    tx_str values;         /* as they were typed */
} axis;

typedef struct sweeper {
    tx_assigner job;
    tx_engine *engine;
    axis axes[TX_SWEEP_NAMES];
    tx_sweep_value choices[TX_SWEEP_NAMES];
    size_t count, rows, most_rows;
    tx_row_fn *visit;
    void *user;
} sweeper;

static bool sweep_from(sweeper *s, size_t level);

/* ---- Taking one value ---- */

static bool refuse_size(sweeper *s)
{
    return tx_fail(&s->job.error, TX_ERROR_LIMIT, "past the limit of %zu rows in a sweep",
                   s->most_rows);
}

static bool visit_row(sweeper *s)
{
    if (s->rows++ == s->most_rows)
        return refuse_size(s);
    return s->visit(s->user, s->choices, s->count) ||
           tx_fail(&s->job.error, TX_ERROR_HOST, "interrupted");
}

/* The value that tx_bind_result() takes to make the bare name as it is now. */
static tx_result present_binding(const sweeper *s, const char *name)
{
    tx_result value = {.type = TX_TEXT};
    int slot = tx_find_name(s->engine, name, &value.type);
    if (slot < 0)
        return (tx_result){.type = TX_TEXT};
    value.x = tx_vm_inputs(s->job.vm)[slot];
    value.y = value.type == TX_VECTOR ? tx_vm_inputs(s->job.vm)[slot + 1] : 0;
    return value;
}

/* A state that has any entities hides all those of its base, so a layer that changes one needs a
 * copy of them all. */
static bool inherit_entities(tx_state *layer, const tx_state *below, tx_error *error)
{
    const tx_state *entities = tx_state_with_entities(below), *player = tx_state_with_player(below);
    if (entities && tx_import_entities(layer, entities, error) != TX_OK)
        return false;
    tx_set_player(layer, player ? tx_player(player) : 0);
    tx_set_party_order(layer, NULL, 0);
    return true;
}

/* Sets the value in the VM's state and sweeps the levels below. The texts that this makes are freed
 * with each value, so that memory does not grow with the rows. */
static bool assign_and_descend(sweeper *s, size_t level, tx_str value, tx_str label)
{
    tx_destination where = s->axes[level].where;
    tx_sweep_value *choice = &s->choices[level];
    tx_result before = present_binding(s, s->axes[level].bare_name);
    tx_assigner *job = &s->job;
    tx_arena outer = job->arena;
    tx_arena_init(&job->arena, &s->engine->allocator, NULL, 0);

    bool ok = (choice->value = tx_wrapped(job, "", value, "")) &&
              (choice->label = tx_wrapped(job, "", label, ""));
    if (ok && !tx_assign_and_bind(job, s->engine, where, value)) {
        const char *subject = tx_wrapped(job, choice->name, TX_STR("="), choice->value);
        ok = subject && tx_prefix_error(job, tx_str_of(subject));
    }
    ok = ok && sweep_from(s, level + 1);
    tx_error cause = job->error;
    bool is_restored = tx_bind_result(job, s->engine, s->axes[level].bare_name, before);
    if (!ok)
        job->error = cause;

    tx_arena_free(&job->arena);
    job->arena = outer;
    return ok && is_restored;
}

static bool take_value(sweeper *s, size_t level, tx_str value, tx_str label)
{
    tx_state *below = tx_vm_state(s->job.vm), *layer = tx_state_new(s->engine);
    if (!layer)
        return tx_fail_memory(&s->job.error);
    tx_state_set_base(layer, below);
    tx_vm_set_state(s->job.vm, layer);
    bool ok = (!s->axes[level].where.is_entity || inherit_entities(layer, below, &s->job.error)) &&
              assign_and_descend(s, level, value, label);
    tx_vm_set_state(s->job.vm, below);
    tx_state_free(layer);
    return ok;
}

/* ---- The ways to give values ---- */

/* `first` and `step` count eighths of a turn, clockwise from the north. */
static bool sweep_headings(sweeper *s, size_t level, int first, int step)
{
    static const char *const points[] = {"N", "NE", "E", "SE", "S", "SW", "W", "NW"};
    bool ok = true;
    for (int eighth = first; ok && eighth < 8; eighth += step) {
        char value[TX_NUMBER_SIZE];
        tx_format_shortest(TX_PI * (4 - eighth) / 4, value);
        ok = take_value(s, level, tx_str_of(value), tx_str_of(points[eighth]));
    }
    return ok;
}

static bool sweep_party(sweeper *s, size_t level)
{
    const tx_entity *members[TX_PARTY_SIZE];
    size_t count = tx_party(tx_vm_state(s->job.vm), members);
    for (size_t i = 0; i < count; i++) {
        if (!members[i])
            continue;
        char id[TX_NUMBER_SIZE];
        tx_format_hex(tx_entity_id(members[i]), 8, id);
        const char *name = tx_entity_text(members[i], TX_P_NAME);
        if (!take_value(s, level, tx_str_of(id), tx_str_of(*name ? name : id)))
            return false;
    }
    return count > 0 || tx_fail(&s->job.error, TX_ERROR_VALUE,
                                "there is no party; load a state file that has one, or use :party");
}

typedef struct range {
    double first, last, step;
} range;

/* Reads FIRST..LAST or FIRST..LAST:STEP, which `ends` cuts at the dots. */
static bool read_range(tx_assigner *job, tx_fields ends, range *read)
{
    tx_str first, last;
    tx_take_field(&ends, &first);
    tx_fields tail = tx_fields_of(ends.rest, ": ：", true);
    tx_take_field(&tail, &last);
    read->step = 1;
    return tx_evaluate_typed_number(job, first, &read->first) &&
           tx_evaluate_typed_number(job, last, &read->last) &&
           (tail.is_done || tx_evaluate_typed_number(job, tail.rest, &read->step)) &&
           read->step != 0;
}

static bool sweep_range(sweeper *s, size_t level, tx_fields ends)
{
    range r;
    if (!read_range(&s->job, ends, &r))
        return !tx_assigner_is_starved(&s->job) &&
               tx_fail(&s->job.error, TX_ERROR_VALUE,
                       "'%.*s' is not a range such as 1..8 or 0..10:2.5", TX_QUOTE(ends.rest));
    double steps = floor(fabs((r.last - r.first) / r.step) + TX_TOLERANCE);
    if (steps >= (double)s->most_rows)
        return refuse_size(s);

    /* Values are rounded as typed ones would be: -0.3 + 3 × 0.1 is 0, and not 5e-17. */
    double scale = pow(10, 13 - floor(log10(fmax(fmax(fabs(r.first), fabs(r.last)), 1e-9))));
    bool ok = true;
    for (size_t i = 0; ok && i <= (size_t)steps; i++) {
        double number = r.first + (double)i * copysign(r.step, r.last - r.first);
        char value[TX_NUMBER_SIZE];
        tx_format_number(round(number * scale) / scale, value);
        ok = take_value(s, level, tx_str_of(value), tx_str_of(value));
    }
    return ok;
}

/* A separator at the very end adds no value. */
static bool sweep_list(sweeper *s, size_t level, tx_fields list)
{
    for (tx_str value; tx_take_field(&list, &value); list.is_done = list.rest.length == 0)
        if (!take_value(s, level, tx_unquoted(value), tx_unquoted(value)))
            return false;
    return true;
}

/* A list variable or a position has commas of its own, so only semicolons separate its values. */
static bool takes_commas(tx_destination where)
{
    if (!where.is_entity)
        return tx_holds_collections(where.store);
    tx_str property = tx_str_from(where.name, tx_property_dot(where.name));
    return tx_str_equal_nocase(property, TX_STR(".XY")) ||
           tx_str_equal_nocase(property, TX_STR(".Statuses"));
}

static bool sweep_from(sweeper *s, size_t level)
{
    static const struct {
        const char *word;
        int first, step;
    } compasses[] = {{"directions", 0, 1}, {"cardinals", 0, 2}, {"intercardinals", 1, 2}};

    if (level == s->count)
        return visit_row(s);
    tx_str values = s->axes[level].values;
    s->choices[level].varies = true;
    for (size_t i = 0; i < TX_COUNT(compasses); i++)
        if (tx_str_equal(values, tx_str_of(compasses[i].word)))
            return sweep_headings(s, level, compasses[i].first, compasses[i].step);
    if (tx_str_equal(values, TX_STR("party")))
        return sweep_party(s, level);

    const char *separators = takes_commas(s->axes[level].where) ? "; ；" : "; ； , ，";
    tx_fields list = tx_fields_of(values, separators, true);
    tx_fields ends = tx_fields_of(values, "..", true);
    bool is_list = tx_find_separator(&list) != TX_NOWHERE;
    if (!is_list && tx_find_separator(&ends) != TX_NOWHERE)
        return sweep_range(s, level, ends);
    s->choices[level].varies = is_list;
    return tx_check_separators(&list, &s->job.error) && sweep_list(s, level, list);
}

/* ---- The whole sweep ---- */

static bool read_axes(sweeper *s, const char *const *assignments)
{
    tx_assigner *job = &s->job;
    if (s->count > TX_SWEEP_NAMES)
        return tx_fail(&job->error, TX_ERROR_LIMIT, "past the limit of %d names in a sweep",
                       TX_SWEEP_NAMES);
    for (size_t i = 0; i < s->count; i++) {
        tx_str whole = tx_str_given(assignments[i], TX_STRLEN), name, values;
        if (!tx_split_assignment(whole, &name, &values))
            return tx_fail(&job->error, TX_ERROR_SYNTAX, "expected NAME=VALUES, not '%.*s'",
                           TX_QUOTE(whole));
        s->axes[i].values = tx_trim(values);
        s->choices[i].name = tx_wrapped(job, "", tx_without_braces(name), "");
        if (!s->choices[i].name || !tx_find_destination(job, name, &s->axes[i].where))
            return false;
        if (!(s->axes[i].bare_name = tx_wrapped(job, "", s->axes[i].where.name, "")))
            return false;
    }
    return true;
}

tx_status tx_sweep(tx_engine *engine, tx_vm *vm, const char *const *assignments, size_t count,
                   size_t most_rows, tx_row_fn *visit, void *user, tx_error *error)
{
    sweeper s = {
        .engine = engine, .count = count, .most_rows = most_rows, .visit = visit, .user = user};
    bool is_swept =
        tx_start_assigning(&s.job, vm) && read_axes(&s, assignments) && sweep_from(&s, 0);
    return tx_end_assigning(&s.job, is_swept, error);
}
