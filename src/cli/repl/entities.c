/* :entity, :me, :party and :remove. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/repl/repl.h"
#include "cli/repl/words.h"
#include "cli/state_file.h"
#include "cli/terminal.h"

/* The game's ranges. A look-up takes hex digits below LOWEST_ID for a name. */
enum { FIRST_PLAYER_ID = 0x10000001, FIRST_OTHER_ID = 0x40000001, LOWEST_ID = 0x10000000 };

static uint32_t id_of(const tx_entity *entity)
{
    return (uint32_t)tx_entity_number(entity, tx_property("ID"));
}

static uint32_t free_id(const tx_state *state, uint32_t from)
{
    while (tx_entity_find(state, from))
        from++;
    return from;
}

/* 0 if the key is a name. */
static uint32_t id_in_key(const char *key)
{
    uint32_t id = 0;
    return parse_entity_id(key, strlen(key), &id) && id >= LOWEST_ID ? id : 0;
}

static tx_entity *find_entity(const tx_state *state, const char *key)
{
    if (id_in_key(key))
        return tx_entity_find(state, id_in_key(key));
    tx_entity *each = tx_entity_next(state, NULL);
    while (each && strcmp(tx_entity_text(each, tx_property("Name")), key) != 0)
        each = tx_entity_next(state, each);
    return each;
}

/* ---- PROPERTY=VALUE ---- */

/* The values go onto a blank entity first, so that a fault in the last one changes nothing, and
 * so that formulas see the state as it was. */
typedef struct draft {
    repl *shell;
    tx_state *scratch;
    tx_entity *values;
    int *properties; /* those that were given */
    size_t count;
    bool has_effects;
} draft;

static bool compute(draft *change, const char *label, const char *formula, double *number)
{
    tx_result value;
    tx_error error = {.message = "expected a number"};
    if (!*formula ||
        !workspace_evaluate(&change->shell->space, TX_FORMULA, formula, TX_STRLEN, &value,
                            &error) ||
        value.type != TX_NUMBER)
        return repl_fail(change->shell, "%s: %s", label, error.message);
    *number = value.x;
    return true;
}

static bool note_set(draft *change, int property, tx_status status, const tx_error *error)
{
    if (status != TX_OK)
        return repl_fail(change->shell, "%s: %s", tx_property_name(property), error->message);
    change->properties = must_have(realloc(change->properties, (change->count + 1) * sizeof(int)));
    change->properties[change->count++] = property;
    return true;
}

static bool set_number(draft *change, int property, double number)
{
    tx_error error;
    return note_set(change, property,
                    tx_entity_set_number(change->values, property, number, &error), &error);
}

static bool set_position(draft *change, char *text)
{
    tx_result point;
    if (!workspace_evaluate_point(&change->shell->space, text, &point))
        return repl_fail(change->shell, "XY: expected two numbers or a vector");
    return set_number(change, tx_property("X"), point.x) &&
           set_number(change, tx_property("Y"), point.y);
}

static bool set_job(draft *change, char *job)
{
    char *formula = format_text("${_job[%s].JobID}", job);
    double id = 0;
    bool is_set =
        compute(change, "Job", formula, &id) && set_number(change, tx_property("JobID"), id);
    free(formula);
    return is_set;
}

/* ID, ID:TIMER or ID:TIMER:STACK */
static bool read_effect(draft *change, char *text, tx_effect *effect)
{
    double parts[3] = {0};
    for (size_t i = 0; text && i < COUNT_OF(parts); i++)
        if (!compute(change, "Statuses", take_field(&text, ':'), &parts[i]))
            return false;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (text || parts[i] < 0 || parts[i] > UINT16_MAX)
            return repl_fail(change->shell, "Statuses: expected ID:TIMER:STACK, each from 0 to %d",
                             UINT16_MAX);
    *effect = (tx_effect){(uint16_t)parts[0], (uint16_t)parts[2], (float)parts[1]};
    return true;
}

static bool set_effects(draft *change, char *text)
{
    tx_effect *effects = must_have(calloc(strlen(text) / 2 + 1, sizeof *effects));
    size_t count = 0;
    bool ok = true;
    text = *text ? text : NULL;
    while (ok && text)
        ok = read_effect(change, take_field(&text, ','), &effects[count++]);
    change->has_effects =
        ok && tx_entity_set_effects(change->values, effects, count, NULL) == TX_OK;
    free(effects);
    return ok;
}

static bool draft_property(draft *change, char *word)
{
    static const struct {
        const char *name;
        bool (*set)(draft *change, char *text);
    } shorthands[] = {{"XY", set_position}, {"Job", set_job}, {"Statuses", set_effects}};

    char *equals = strchr(word, '=');
    if (!equals)
        return repl_fail(change->shell, "expected PROPERTY=VALUE, not '%.60s'", word);
    *equals = '\0';
    char *text = unquote(equals + 1);
    for (size_t i = 0; i < COUNT_OF(shorthands); i++)
        if (strcasecmp(word, shorthands[i].name) == 0)
            return shorthands[i].set(change, text);

    int property = tx_property(word);
    if (property < 0)
        return repl_fail(change->shell, "'%.60s' is not a property that can be set", word);
    if (property == tx_property("ID"))
        return repl_fail(change->shell, "the ID comes first, as in :entity 40001234 X=100");

    tx_property_type type = tx_property_type_of(property);
    tx_error error;
    double number = 0;
    if (type == TX_PROPERTY_TEXT || type == TX_PROPERTY_ID) {
        const tx_entity *named =
            type == TX_PROPERTY_ID && *text ? find_entity(change->shell->space.state, text) : NULL;
        if (named)
            return set_number(change, property, id_of(named));
        tx_status status = tx_entity_set_text(change->values, property, text, TX_STRLEN, &error);
        return note_set(change, property, status, &error);
    }
    return compute(change, word, text, &number) && set_number(change, property, number);
}

static void apply(const draft *change, tx_entity *entity)
{
    for (size_t i = 0; i < change->count; i++) {
        int property = change->properties[i];
        if (tx_property_type_of(property) == TX_PROPERTY_TEXT)
            tx_entity_set_text(entity, property, tx_entity_text(change->values, property),
                               TX_STRLEN, NULL);
        else
            tx_entity_set_number(entity, property, tx_entity_number(change->values, property),
                                 NULL);
    }
    size_t count = 0;
    const tx_effect *effects = tx_entity_effects(change->values, &count);
    if (change->has_effects)
        tx_entity_set_effects(entity, effects, count, NULL);
}

/* ---- Commands ---- */

static tx_entity *add_entity(tx_state *state, const char *key, bool is_player)
{
    uint32_t id = key ? id_in_key(key) : tx_player(state);
    if (!id)
        id = free_id(state, is_player ? FIRST_PLAYER_ID : FIRST_OTHER_ID);
    tx_entity *entity = must_have(tx_entity_add(state, id, NULL));
    if (!key || !id_in_key(key))
        tx_entity_set_text(entity, tx_property("Name"), key ? key : "Me", TX_STRLEN, NULL);
    if (is_player) {
        tx_entity_set_number(entity, tx_property("Type"), 1, NULL);
        tx_entity_set_number(entity, tx_property("InParty"), 1, NULL);
    }
    return entity;
}

/* Without a key, it is the player. */
static bool edit_entity(repl *shell, const char *key, char *assignments, bool is_player)
{
    tx_state *state = shell->space.state;
    draft change = {.shell = shell, .scratch = must_have(tx_state_new(shell->space.engine))};
    change.values = must_have(tx_entity_add(change.scratch, 0, NULL));
    bool ok = true;
    for (char *word = NULL; ok && (word = take_word(&assignments));)
        ok = draft_property(&change, word);

    if (ok) {
        tx_entity *entity = key ? find_entity(state, key) : tx_entity_find(state, tx_player(state));
        entity = entity ? entity : add_entity(state, key, is_player);
        apply(&change, entity);
        if (is_player)
            tx_set_player(state, id_of(entity));
        if (is_terminal(stdout))
            print_entity(shell, entity);
    }
    free(change.properties);
    tx_state_free(change.scratch);
    return ok;
}

/* Cuts off what stands before the first PROPERTY=VALUE, so that a name needs no quotes. */
static char *take_key(char **rest)
{
    char *key = *rest;
    char *end = key;
    for (char *word = key; *word; word = end + strspn(end, BLANKS)) {
        size_t length = word_length(word);
        if (*word != '"' && memchr(word, '=', length))
            break;
        end = word + length;
    }
    if (end == key)
        return NULL;
    *rest = end + (*end ? 1 : 0);
    *end = '\0';
    return unquote(key);
}

static bool no_such_entity(const repl *shell, const char *key)
{
    return repl_fail(shell, "there is no entity '%.60s'", key);
}

bool run_entity(repl *shell, char *rest)
{
    if (!*rest) {
        print_state(shell, "entities");
        return true;
    }
    const char *key = take_key(&rest);
    if (!key)
        return repl_fail(shell, "expected a name or an ID first, as in :entity Boss X=100");
    if (*rest)
        return edit_entity(shell, key, rest, false);

    const tx_entity *entity = find_entity(shell->space.state, key);
    if (entity)
        print_entity(shell, entity);
    return entity || no_such_entity(shell, key);
}

bool run_me(repl *shell, char *rest)
{
    if (*rest) {
        const char *key = take_key(&rest);
        return edit_entity(shell, key, rest, true);
    }
    const tx_entity *player = tx_entity_find(shell->space.state, tx_player(shell->space.state));
    if (player)
        print_entity(shell, player);
    return player || repl_fail(shell, "there is no player yet; try :me X=100 Y=105");
}

bool run_party(repl *shell, char *rest)
{
    tx_state *state = shell->space.state;
    if (!*rest) {
        print_state(shell, "party");
        return true;
    }
    uint32_t ids[TX_PARTY_SIZE];
    size_t count = 0;
    for (char *key = NULL; (key = take_field(&rest, ','));) {
        key = unquote(key);
        const tx_entity *member = find_entity(state, key);
        if (!member || !id_of(member))
            return no_such_entity(shell, key);
        if (count == TX_PARTY_SIZE)
            return repl_fail(shell, "a party has at most %d members", TX_PARTY_SIZE);
        ids[count++] = id_of(member);
    }
    for (size_t i = 0; i < count; i++)
        tx_entity_set_number(tx_entity_find(state, ids[i]), tx_property("InParty"), 1, NULL);
    return tx_set_party_order(state, ids, count) == TX_OK;
}

bool run_remove(repl *shell, char *rest)
{
    const char *key = unquote(rest);
    const tx_entity *entity = *key ? find_entity(shell->space.state, key) : NULL;
    if (!entity)
        return no_such_entity(shell, key);
    if (!id_of(entity))
        return repl_fail(shell, "an entity without an ID cannot be removed");
    return tx_entity_remove(shell->space.state, id_of(entity)) == TX_OK;
}
