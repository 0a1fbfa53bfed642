/* The order of a list's items or a table's lines. Every sort is one by keys, and is stable. */
#include "base/number.h"
#include "base/sort.h"
#include "builtins/collection/walk.h"
#include "formula/engine.h"
#include "simulation/variables.h"
#include "state/party.h"
#include "syntax/arguments.h"

/* The number is compared first. A key that has no use for one of the two leaves it zero. */
typedef struct key_value {
    double number;
    tx_str text;
} key_value;

typedef struct sorting {
    tx_simulator *sim;
    size_t count, key_count;
    key_value *values; /* item by item */
    bool *descending;  /* for each key */
} sorting;

static bool start_sorting(sorting *s, tx_simulator *sim, size_t count, size_t key_count)
{
    if (!tx_sim_charge(sim, (uint64_t)count * key_count * TX_WORK_OF_ITEM))
        return false;
    *s = (sorting){sim, count, key_count,
                   tx_arena_zeroed(&sim->scratch, count * key_count + 1, sizeof *s->values),
                   tx_arena_zeroed(&sim->scratch, key_count, sizeof *s->descending)};
    return (s->values && s->descending) || tx_sim_no_memory(sim);
}

static int compare_items(void *user, const void *left, const void *right)
{
    const sorting *s = user;
    size_t a = *(const size_t *)left - 1, b = *(const size_t *)right - 1;
    for (size_t key = 0; key < s->key_count; key++) {
        const key_value *x = &s->values[a * s->key_count + key];
        const key_value *y = &s->values[b * s->key_count + key];
        int order = (x->number > y->number) - (x->number < y->number);
        if (order == 0 && x->text.data)
            order = tx_alphabetical_order(&s->sim->engine->services, x->text, y->text, false);
        if (order != 0)
            return s->descending[key] ? -order : order;
    }
    return (a > b) - (a < b);
}

static const size_t *finish_sorting(sorting *s)
{
    size_t *order = tx_arena_array(&s->sim->scratch, s->count + 1, sizeof *order);
    if (!order) {
        tx_sim_no_memory(s->sim);
        return NULL;
    }
    for (size_t i = 0; i < s->count; i++)
        order[i] = i + 1;
    tx_sort(order, s->count, sizeof *order, compare_items, s);
    return order;
}

/* ---- The fixed orders of a list ---- */

/* The player, then the party by job, then everyone else. Under the other settings, Legacy too,
 * the player goes by job as well. */
static double party_rank(const tx_state *state, const tx_party_rule *rule, tx_str name)
{
    int name_property = tx_property("Name"), in_party = tx_property("InParty");
    for (const tx_entity *entity = NULL; (entity = tx_entity_next(state, entity));) {
        if (strcmp(tx_entity_text(entity, name_property), name.data) != 0)
            continue;
        bool is_player = entity == tx_entity_find(state, tx_player(state));
        if (is_player && rule->puts_player_first && rule->sorts)
            return -1;
        if (is_player || tx_entity_number(entity, in_party) != 0)
            return (double)tx_job_rank(rule, tx_entity_number(entity, tx_property("JobID")));
    }
    return (double)rule->job_count + 1;
}

static bool value_of_item(tx_change *c, const tx_party_rule *rule, tx_str item, key_value *value)
{
    tx_action_op op = c->action->op;
    if (op == TX_DO_LIST_SORT_NUMBERS || op == TX_DO_LIST_SORT_NUMBERS_DOWN)
        return (!strpbrk(item.data, "eE") && tx_read_float_text(item, &value->number)) ||
               tx_fail(&c->sim->error, TX_ERROR_VALUE, "cannot sort '%.*s' as a number",
                       TX_QUOTE(item));
    value->text = item;
    if (op == TX_DO_LIST_SORT_PARTY || op == TX_DO_LIST_SORT_PARTY_DOWN)
        value->number = party_rank(c->sim->state, rule, item);
    return true;
}

const size_t *tx_order_of_list(tx_change *c)
{
    sorting s;
    if (!start_sorting(&s, c->sim, c->height, 1))
        return NULL;
    tx_action_op op = c->action->op;
    s.descending[0] = op == TX_DO_LIST_SORT_TEXT_DOWN || op == TX_DO_LIST_SORT_NUMBERS_DOWN ||
                      op == TX_DO_LIST_SORT_PARTY_DOWN;
    tx_party_rule rule;
    tx_find_party_rule(c->sim->state, &rule);
    for (size_t i = 0; i < c->height; i++)
        if (!value_of_item(c, &rule, tx_cell_text(c->source, 1, i + 1), &s.values[i]))
            return NULL;
    return finish_sorting(&s);
}

/* ---- Keys that the author wrote ---- */

static bool evaluate_key(tx_change *c, sorting *s, size_t at, tx_str written, tx_axis axis)
{
    tx_simulator *sim = c->sim;
    tx_sort_key key;
    if (!tx_unescape(&sim->scratch, &written))
        return tx_sim_no_memory(sim);
    if (!tx_read_sort_key(written, &key, &sim->error))
        return false;
    if (s->count == 0)
        return true; /* Triggernometry never looks at the expression */
    tx_compiled *compiled = tx_map_put(&sim->shared->sort_keys, written);
    if (!compiled)
        return tx_sim_no_memory(sim);
    const tx_program *program = tx_sim_compile_once(sim, compiled, key.mode, key.source);
    if (!program)
        return false;
    s->descending[at] = key.descending;
    for (size_t i = 0; i < s->count; i++) {
        key_value *value = &s->values[i * s->key_count + at];
        tx_result result;
        if (!tx_point_at(c, axis == TX_COLUMNS ? i + 1 : 0, axis == TX_COLUMNS ? 0 : i + 1) ||
            !tx_sim_ok(sim, key.mode == TX_FORMULA
                                ? tx_run_number(sim->vm, program, &result.x, &sim->error)
                                : tx_run(sim->vm, program, &result, &sim->error)))
            return false;
        *value = key.mode == TX_FORMULA ? (key_value){.number = tx_as_printed(result.x)}
                                        : (key_value){.text = {result.text, result.length}};
        if (value->text.data && !tx_sim_keep(sim, &value->text))
            return false;
    }
    return true;
}

const size_t *tx_order_by_keys(tx_change *c, tx_field_role role, tx_axis axis)
{
    const tx_pack_field *field = tx_operand_field(c, role);
    tx_splitter keys = tx_split(tx_field_text(field), TX_STR(",")), counter = keys;
    tx_field key = {tx_field_text(field), false}; /* a blank attribute is one malformed key */
    size_t key_count = 0;
    for (tx_field counted; tx_next_field(&counter, &counted);)
        key_count++;
    sorting s;
    if (!start_sorting(&s, c->sim, axis == TX_COLUMNS ? c->width : c->height,
                       key_count ? key_count : 1))
        return NULL;
    for (size_t at = 0; at < s.key_count; at++) {
        tx_next_field(&keys, &key);
        if (!evaluate_key(c, &s, at, key.text, axis)) {
            c->sim->field_at_fault = field;
            tx_at(&c->sim->error,
                  field ? tx_span_of(key.text, tx_field_text(field)) : (tx_span){0});
            return NULL;
        }
    }
    return finish_sorting(&s);
}
