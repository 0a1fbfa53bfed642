/* Copying entities into variables: GetEntity for a dict, GetAllEntities for a table. */
#include "base/sort.h"
#include "builtins/call.h"
#include "simulation/variables.h"
#include "syntax/arguments.h"
#include "vm/vm.h"

typedef struct members {
    tx_str *names; /* each ends in a NUL */
    size_t count, capacity;
} members;

static const char first_columns[] = "id name x y z h bnpcid";
static const char never_by_default[] =
    "Exist PluginSource XY XYZ CastPos WorldID WorldName Order StatusIDs Marker MarkerID";

static bool add_member(tx_simulator *sim, members *list, tx_str name)
{
    list->names =
        tx_arena_grow(&sim->scratch, list->names, &list->capacity, list->count + 1, sizeof name);
    if (!list->names)
        return tx_sim_no_memory(sim);
    list->names[list->count] = name;
    return tx_sim_keep(sim, &list->names[list->count++]);
}

static int alphabetically(void *unused, const void *left, const void *right)
{
    (void)unused;
    const char *a = ((const tx_str *)left)->data, *b = ((const tx_str *)right)->data;
    for (; *a && tx_ascii_lower(*a) == tx_ascii_lower(*b); a++)
        b++;
    return tx_ascii_lower(*a) - tx_ascii_lower(*b);
}

/* A table's header is in lower case, but for the job properties. */
static bool add_defaults(tx_simulator *sim, members *list, const tx_method_table *table,
                         bool for_table)
{
    for (size_t i = 0; i < table->count; i++) {
        tx_str name = tx_first_name(table->rows[i].topic.names);
        if (tx_is_among(never_by_default, name) || (for_table && tx_is_among(first_columns, name)))
            continue;
        if (!add_member(sim, list, name))
            return false;
        char *letter = (char *)list->names[list->count - 1].data;
        for (; for_table && table != &tx_job_properties && *letter; letter++)
            *letter = tx_ascii_lower(*letter);
    }
    return true;
}

static bool default_members(tx_simulator *sim, members *list, bool for_table)
{
    tx_str name;
    for (tx_str rest = tx_str_of(first_columns); for_table && tx_next_name(&rest, &name);)
        if (!add_member(sim, list, name))
            return false;
    size_t fixed = list->count;
    if (!add_defaults(sim, list, &tx_stored_properties, for_table) ||
        !add_defaults(sim, list, &tx_derived_properties, for_table) ||
        !add_defaults(sim, list, &tx_job_properties, for_table))
        return false;
    tx_sort(list->names + fixed, list->count - fixed, sizeof name, alphabetically, NULL);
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
    if (!tx_unescape(&c->sim->scratch, &text))
        return tx_sim_no_memory(c->sim);
    tx_splitter names = tx_split(text, TX_STR(","));
    for (tx_field name; tx_next_field(&names, &name);)
        if (!add_member(c->sim, list, name.text))
            return false;
    return true;
}

static bool read_member(tx_simulator *sim, const tx_entity *entity, tx_str name, tx_str *value)
{
    return tx_sim_charge(sim, TX_WORK_OF_ITEM) &&
           tx_sim_ok(sim, tx_read_member(sim->vm, entity, name, value, &sim->error));
}

bool tx_copy_entity(tx_change *c)
{
    tx_simulator *sim = c->sim;
    const tx_entity *entity = NULL;
    members list;
    tx_str key, value;
    size_t count;
    bool ok = read_members(c, TX_ROLE_KEY, &list) && tx_text_operand(c, TX_ROLE_VALUE, &key) &&
              tx_sim_ok(sim, tx_select_entities(sim->vm, key, &entity, 1, &count, &sim->error));
    for (size_t i = 0; ok && i < list.count; i++)
        ok = read_member(sim, count ? entity : NULL, list.names[i], &value) &&
             tx_mark_all(c, &value) &&
             TX_EDIT(c, tx_dict_set, c->result, list.names[i].data, value.data, value.length);
    return ok && tx_copy_variable(c, c->source, c->result);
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
               tx_sim_ok(sim, tx_select_entities(sim->vm, key, found, total, count, &sim->error)));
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
            tx_str value = list.names[i];
            ok = (row == 0 || read_member(c->sim, found[row - 1], list.names[i], &value)) &&
                 tx_mark_all(c, &value) && tx_put_cell(c, c->result, i + 1, row + 1, value);
        }
    }
    return ok && tx_copy_variable(c, c->source, c->result);
}
