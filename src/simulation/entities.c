/* Copying entities into variables: GetEntity for a dict, GetAllEntities for a table. */
#include "base/sort.h"
#include "builtins/call.h"
#include "simulation/variables.h"
#include "syntax/arguments.h"
#include "vm/vm.h"

typedef struct member {
    tx_str name;          /* it ends in a NUL */
    const tx_method *row; /* NULL unless it is a plain property */
} member;

typedef struct tx_members {
    member *items;
    size_t count, capacity;
} members;

static const char first_columns[] = "id name x y z h bnpcid";
static const char never_by_default[] =
    "Exist PluginSource XY XYZ CastPos WorldID WorldName Order StatusIDs Marker MarkerID";

static bool add_member(tx_arena *arena, members *list, tx_str name, bool in_lower_case)
{
    const tx_method *row = tx_find_method(TX_TOPIC_ENTITY_MEMBER, name);
    char *copy = tx_arena_string(arena, name);
    for (size_t i = 0; copy && in_lower_case && i < name.length; i++)
        copy[i] = tx_ascii_lower(copy[i]);
    member added = {{copy, name.length}, row && row->max_args == 0 ? row : NULL};
    return copy && TX_PUSH(arena, list->items, list->count, list->capacity, added);
}

static int alphabetically(void *unused, const void *left, const void *right)
{
    (void)unused;
    const char *a = ((const member *)left)->name.data, *b = ((const member *)right)->name.data;
    for (; *a && tx_ascii_lower(*a) == tx_ascii_lower(*b); a++)
        b++;
    return tx_ascii_lower(*a) - tx_ascii_lower(*b);
}

/* A table's header is in lower case, but for the job properties. NULL when out of memory. */
static members *list_defaults(tx_arena *arena, bool for_table)
{
    const tx_method_table *tables[] = {&tx_stored_properties, &tx_derived_properties,
                                       &tx_job_properties};
    members *list = tx_arena_zeroed(arena, 1, sizeof *list);
    tx_str first = tx_str_of(for_table ? first_columns : ""), name;
    while (list && tx_next_name(&first, &name))
        list = add_member(arena, list, name, false) ? list : NULL;
    size_t fixed = list ? list->count : 0;
    for (const tx_method_table **table = tables; table < tables + TX_COUNT(tables); table++) {
        for (size_t i = 0; list && i < (*table)->count; i++) {
            name = tx_first_name((*table)->rows[i].topic.names);
            if (!tx_is_among(never_by_default, name) &&
                !(for_table && tx_is_among(first_columns, name)) &&
                !add_member(arena, list, name, for_table && *table != &tx_job_properties))
                return NULL;
        }
    }
    if (list)
        tx_sort(list->items + fixed, list->count - fixed, sizeof(member), alphabetically, NULL);
    return list;
}

/* Packs copy whole entities at every move, so the list of defaults is made only once. */
static bool default_members(tx_simulator *sim, members *list, bool for_table)
{
    members **kept = &sim->default_members[for_table];
    if (!*kept && !(*kept = list_defaults(&sim->arena, for_table)))
        return tx_sim_no_memory(sim);
    *list = **kept;
    return true;
}

static bool read_members(tx_change *c, tx_field_role role, members *list)
{
    *list = (members){0};
    tx_str text;
    if (tx_field_is_blank(tx_operand_field(c, role)))
        return default_members(c->sim, list, role == TX_ROLE_X);
    if (!tx_name_operand(c, role, &text))
        return false;
    bool ok = tx_unescape(&c->sim->scratch, &text);
    tx_splitter names = tx_split(text, TX_STR(","));
    for (tx_field name; ok && tx_next_field(&names, &name);)
        ok = add_member(&c->sim->scratch, list, name.text, false);
    return ok || tx_sim_no_memory(c->sim);
}

static bool read_member(tx_simulator *sim, const tx_entity *entity, member wanted, tx_str *value)
{
    return tx_sim_charge(sim, TX_WORK_OF_ITEM) &&
           tx_sim_ok(sim, tx_read_member(sim->vm, !sim->allows_additions, entity, wanted.name,
                                         wanted.row, value, &sim->error));
}

/* All members are read before the dict changes, so it need not be built apart and then copied. */
bool tx_copy_entity(tx_change *c)
{
    tx_simulator *sim = c->sim;
    const tx_entity *entity = NULL;
    members list;
    tx_str key;
    size_t count;
    if (!read_members(c, TX_ROLE_KEY, &list) || !tx_text_operand(c, TX_ROLE_VALUE, &key) ||
        !tx_sim_ok(sim, tx_select_entities(sim->vm, !sim->allows_additions, key, &entity, 1, &count,
                                           &sim->error)))
        return false;
    tx_str *values = tx_arena_array(&sim->scratch, list.count + 1, sizeof *values);
    if (!values)
        return tx_sim_no_memory(sim);
    for (size_t i = 0; i < list.count; i++)
        if (!read_member(sim, count ? entity : NULL, list.items[i], &values[i]) ||
            !tx_mark_all(c, &values[i]))
            return false;
    bool ok =
        tx_sim_ok(sim, tx_set_empty(sim->state, c->source.store, c->source.name, &sim->error));
    for (size_t i = 0; ok && i < list.count; i++)
        ok = TX_EDIT(c, tx_dict_set, c->source, list.items[i].name.data, values[i].data,
                     values[i].length);
    return ok;
}

/* A blank key takes all. NULL on failure. */
static const tx_entity **select_entities(tx_change *c, size_t *count)
{
    tx_simulator *sim = c->sim;
    size_t total = 0;
    for (const tx_entity *entity = NULL; (entity = tx_entity_next(sim->state, entity));)
        total++;
    const tx_entity **found = tx_arena_array(&sim->scratch, total + 1, sizeof(tx_entity *));
    if (!found) {
        tx_sim_no_memory(sim);
        return NULL;
    }
    for (*count = 0; *count < total; ++*count)
        found[*count] = tx_entity_next(sim->state, *count ? found[*count - 1] : NULL);
    tx_str key;
    bool ok = tx_field_is_blank(tx_operand_field(c, TX_ROLE_Y)) ||
              (tx_text_operand(c, TX_ROLE_Y, &key) &&
               tx_sim_ok(sim, tx_select_entities(sim->vm, !sim->allows_additions, key, found, total,
                                                 count, &sim->error)));
    return ok ? found : NULL;
}

bool tx_copy_entities(tx_change *c)
{
    members list;
    size_t count;
    const tx_entity **found = read_members(c, TX_ROLE_X, &list) ? select_entities(c, &count) : NULL;
    bool ok = found != NULL;
    for (size_t row = 0; ok && row <= count; row++) {
        for (size_t i = 0; ok && i < list.count; i++) {
            tx_str value = list.items[i].name;
            ok = (row == 0 || read_member(c->sim, found[row - 1], list.items[i], &value)) &&
                 tx_mark_all(c, &value) && tx_put_cell(c, c->result, i + 1, row + 1, value);
        }
    }
    return ok && tx_copy_variable(c, c->source, c->result);
}
