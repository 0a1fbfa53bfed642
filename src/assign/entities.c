/* Making and changing entities from words such as X=25 and Job=PLD. */
#include "assign/assigner.h"
#include "base/number.h"
#include "state/copy.h"
#include "state/entity.h"

/* ---- Keys ---- */

/* The game's ranges. A look-up takes hex digits below LOWEST_ID for a name. */
enum { FIRST_PLAYER_ID = 0x10000001, FIRST_OTHER_ID = 0x40000001, LOWEST_ID = 0x10000000 };

/* The ID that a key spells, or 0 if the key is a name. */
static uint32_t id_in_key(tx_str key)
{
    uint64_t id = 0;
    return key.length == 8 && tx_read_bits(key, 4, &id) && id >= LOWEST_ID ? (uint32_t)id : 0;
}

static tx_entity *find_by_key(const tx_state *state, tx_str key)
{
    if (id_in_key(key))
        return tx_entity_find(state, id_in_key(key));
    tx_entity *each = tx_entity_next(state, NULL);
    while (each && !tx_str_equal(tx_str_of(tx_entity_text(each, TX_P_NAME)), key))
        each = tx_entity_next(state, each);
    return each;
}

tx_entity *tx_entity_by_key(const tx_state *state, const char *key)
{
    return find_by_key(state, tx_str_given(key, TX_STRLEN));
}

/* ---- Copying ---- */

static bool copy_property(tx_entity *to, const tx_entity *from, int property, tx_error *error)
{
    if (tx_property_type_of(property) == TX_PROPERTY_TEXT)
        return tx_entity_set_text(to, property, tx_entity_text(from, property), TX_STRLEN, error) ==
               TX_OK;
    to->numbers[property] = from->numbers[property];
    if (property == TX_P_ADDRESS)
        to->address = from->address;
    return true;
}

tx_status tx_import_entities(tx_state *to, const tx_state *from, tx_error *error)
{
    tx_error unwanted;
    error = error ? error : &unwanted;
    tx_status status = tx_check_changeable(to, error);
    if (status != TX_OK || to == from)
        return status;
    for (const tx_entity *each = NULL; (each = tx_entity_next(from, each));)
        if (!tx_add_entity_copy(to, each, error))
            return error->code;
    tx_set_party_order(to, from->party, from->party_count);
    return tx_set_player(to, from->player);
}

/* ---- Reading the new values ---- */

/* New values go onto a blank entity first, so that a fault in the last one changes nothing, and so
 * that formulas see the state as it was. */
typedef struct edit {
    tx_assigner *job;
    tx_entity *values;
    bool is_given[TX_P_COUNT];
    bool has_effects;
} edit;

static bool start_edit(edit *change, tx_assigner *job)
{
    *change = (edit){.job = job, .values = tx_blank_entity(&job->arena)};
    return change->values || tx_fail_memory(&job->error);
}

static bool set_number(edit *change, int property, double number)
{
    change->is_given[property] = true;
    return tx_entity_set_number(change->values, property, number, &change->job->error) == TX_OK;
}

static bool set_text(edit *change, int property, tx_str text)
{
    change->is_given[property] = true;
    return tx_entity_set_text(change->values, property, text.data, text.length,
                              &change->job->error) == TX_OK;
}

static bool set_position(edit *change, tx_str text)
{
    tx_assigner *job = change->job;
    tx_result point;
    if (!tx_evaluate_wrapped(job, "vec(", text, ")", &point) || point.type != TX_VECTOR)
        return !tx_assigner_is_starved(job) &&
               tx_fail(&job->error, TX_ERROR_VALUE, "expected two numbers or a vector");
    return set_number(change, TX_P_POS_X, point.x) && set_number(change, TX_P_POS_Y, point.y);
}

static bool set_job(edit *change, tx_str name)
{
    return set_text(change, TX_P_JOB_ID, name) ||
           tx_fail(&change->job->error, TX_ERROR_VALUE, "unknown job '%.*s'", TX_QUOTE(name));
}

/* Reads ID, ID:TIMER or ID:TIMER:STACK. */
static bool read_effect(tx_assigner *job, tx_str text, tx_effect *effect)
{
    double parts[3] = {0};
    tx_fields fields = tx_fields_of(text, ": ：", true);
    tx_str field;
    for (size_t i = 0; i < TX_COUNT(parts) && tx_take_field(&fields, &field); i++)
        if (!tx_evaluate_typed_number(job, field, &parts[i]))
            return false;
    for (size_t i = 0; i < TX_COUNT(parts); i++)
        if (!fields.is_done || parts[i] < 0 || parts[i] > UINT16_MAX)
            return tx_fail(&job->error, TX_ERROR_VALUE,
                           "expected ID:TIMER:STACK, each from 0 to %d", UINT16_MAX);
    *effect = (tx_effect){(uint16_t)parts[0], (uint16_t)parts[2], (float)parts[1]};
    return true;
}

static bool set_effects(edit *change, tx_str text)
{
    tx_assigner *job = change->job;
    tx_effect *effects = tx_arena_array(&job->arena, text.length / 2 + 1, sizeof *effects);
    if (!effects)
        return tx_fail_memory(&job->error);
    size_t count = 0;
    tx_fields fields = tx_fields_of(text, ", ，", true);
    if (!tx_check_separators(&fields, &job->error))
        return false;
    for (tx_str field; text.length > 0 && tx_take_field(&fields, &field); count++)
        if (!read_effect(job, field, &effects[count]))
            return false;
    change->has_effects = true;
    return tx_entity_set_effects(change->values, effects, count, &job->error) == TX_OK;
}

/* A number is a formula, and an ID may be given as the name of its entity. */
static bool set_stored(edit *change, int property, tx_str text)
{
    tx_property_type type = tx_property_type_of(property);
    const tx_entity *named = type == TX_PROPERTY_ID && text.length > 0
                                 ? find_by_key(tx_vm_state(change->job->vm), text)
                                 : NULL;
    if (named)
        return set_number(change, property, tx_entity_id(named));
    if (type == TX_PROPERTY_TEXT || type == TX_PROPERTY_ID)
        return set_text(change, property, text);
    double number = 0;
    return tx_evaluate_typed_number(change->job, text, &number) &&
           set_number(change, property, number);
}

static bool edit_property(edit *change, tx_str name, tx_str text)
{
    static const struct {
        const char *name;
        bool (*set)(edit *change, tx_str text);
    } shorthands[] = {{"XY", set_position}, {"Job", set_job}, {"Statuses", set_effects}};

    tx_assigner *job = change->job;
    text = tx_unquoted(text);
    for (size_t i = 0; i < TX_COUNT(shorthands); i++)
        if (tx_str_equal_nocase(name, tx_str_of(shorthands[i].name)))
            return shorthands[i].set(change, text) || tx_prefix_error(job, name);

    const char *string = tx_wrapped(job, "", name, "");
    if (!string)
        return false;
    int property = tx_property(string);
    if (property < 0)
        return tx_fail(&job->error, TX_ERROR_NAME, "'%.*s' is not a property that can be set",
                       TX_QUOTE(name));
    if (property == TX_P_ID)
        return tx_fail(&job->error, TX_ERROR_NAME,
                       "the ID comes first, as in :entity 40001234 X=100");
    return set_stored(change, property, text) || tx_prefix_error(job, name);
}

static bool edit_properties(edit *change, tx_str words)
{
    for (tx_str word, name, value; tx_take_word(&words, &word);) {
        if (!tx_split_assignment(word, &name, &value))
            return tx_fail(&change->job->error, TX_ERROR_SYNTAX,
                           "expected PROPERTY=VALUE, not '%.*s'", TX_QUOTE(word));
        if (!edit_property(change, name, value))
            return false;
    }
    return true;
}

/* ---- Applying them ---- */

/* An empty key stands for the player. */
static tx_entity *add_entity(tx_state *state, tx_str key, bool is_player, tx_error *error)
{
    uint32_t id = key.length > 0 ? id_in_key(key) : tx_player(state);
    if (!id)
        for (id = is_player ? FIRST_PLAYER_ID : FIRST_OTHER_ID; tx_entity_find(state, id);)
            id++;
    tx_entity *entity = tx_entity_add(state, id, error);
    tx_str name = key.length > 0 ? key : TX_STR("Me");
    if (entity && !id_in_key(key) &&
        tx_entity_set_text(entity, TX_P_NAME, name.data, name.length, error) != TX_OK) {
        tx_entity_remove(state, id);
        return NULL;
    }
    if (entity && is_player)
        entity->numbers[TX_P_TYPE] = entity->numbers[TX_P_IN_PARTY] = 1;
    return entity;
}

static tx_entity *apply(const edit *change, tx_str key, bool is_player)
{
    tx_state *state = tx_vm_state(change->job->vm);
    tx_error *error = &change->job->error;
    tx_entity *entity =
        key.length > 0 ? find_by_key(state, key) : tx_entity_find(state, tx_player(state));
    entity = entity ? entity : add_entity(state, key, is_player, error);
    if (!entity || (change->has_effects &&
                    tx_entity_set_effects(entity, change->values->effects,
                                          change->values->effect_count, error) != TX_OK))
        return NULL;
    for (int property = 0; property < TX_P_COUNT; property++)
        if (change->is_given[property] && !copy_property(entity, change->values, property, error))
            return NULL;
    if (is_player)
        tx_set_player(state, tx_entity_id(entity));
    return entity;
}

static bool check_key(tx_assigner *job, tx_str key)
{
    return key.length > 0 || tx_fail(&job->error, TX_ERROR_NAME, "expected a name or an ID");
}

tx_entity *tx_edit_entity(tx_vm *vm, const char *key, bool is_player, const char *words,
                          tx_error *error)
{
    tx_assigner job;
    edit change;
    tx_str whom = tx_str_given(key, TX_STRLEN);
    bool is_read = tx_start_assigning(&job, vm) && (is_player || check_key(&job, whom)) &&
                   start_edit(&change, &job) &&
                   edit_properties(&change, tx_str_given(words, TX_STRLEN));
    tx_entity *entity = is_read ? apply(&change, whom, is_player) : NULL;
    tx_end_assigning(&job, entity != NULL, error);
    return entity;
}

/* Finds the key of the entity that "_tgt" or "_entity[Boss]" reads, or that the latter would make.
 * A filter can only find one. */
static bool find_key(tx_assigner *job, tx_str lookup, tx_str *key)
{
    tx_result id;
    const char *body = tx_wrapped(job, "", lookup, ".ID");
    if (body && tx_look_up(job->vm, body, &id, &job->error) == TX_OK &&
        tx_entity_find(tx_vm_state(job->vm), id_in_key(tx_str_of(id.text)))) {
        const char *copy = tx_wrapped(job, "", tx_str_of(id.text), "");
        *key = tx_str_given(copy, TX_STRLEN);
        return copy != NULL;
    }
    if (tx_assigner_is_starved(job))
        return false;
    *key = tx_str_starts(lookup, TX_STR("_entity["))
               ? tx_trim(tx_str_slice(lookup, strlen("_entity["), lookup.length - 1))
               : TX_STR("");
    bool is_plain = key->length > 0 && tx_length_before(*key, "=<>&|($") == key->length;
    return is_plain || tx_fail(&job->error, TX_ERROR_NAME, "'%.*s' finds no entity to change",
                               TX_QUOTE(lookup));
}

bool tx_assign_property(tx_assigner *job, tx_str name, tx_str value)
{
    edit change;
    if (!start_edit(&change, job))
        return false;
    size_t dot = tx_property_dot(name);
    tx_str lookup = tx_str_slice(name, 0, dot), key = TX_STR("");
    bool is_player = tx_str_equal_nocase(lookup, TX_STR("_me"));
    if (dot < name.length)
        return (is_player || find_key(job, lookup, &key)) &&
               edit_property(&change, tx_str_from(name, dot + 1), value) &&
               apply(&change, key, is_player);
    return check_key(job, value) && apply(&change, tx_unquoted(value), true);
}
