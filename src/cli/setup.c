#include "cli/setup.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/number.h"
#include "base/suggest.h"
#include "builtins/call.h"
#include "cli/diagnostic.h"
#include "cli/words.h"
#include "cli/workspace.h"
#include "state/state_file.h"
#include "state/stores.h"

/* ---- Slips of an input method ---- */

bool lacks_full_width(const char *text, const char *forms, problem *why)
{
    tx_error error = {0};
    tx_str whole = tx_str_of(text);
    return !tx_hint_full_width(&error, tx_str_in(whole, tx_find_full_width(whole, forms))) ||
           fail_with(why, "%s", error.hint);
}

/* The comma may be meant, as part of a call-out, so this is no error. */
void note_full_width_comma(const char *place, const char *items)
{
    problem why;
    if (!strpbrk(items, ",\"'") && !lacks_full_width(items, ",", &why))
        diagnostic_print(stderr, &(diagnostic){.level = SEVERITY_NOTE,
                                               .place = place,
                                               .message = N_("this is taken as one item"),
                                               .hint = why.message});
}

/* ---- Entities ---- */

/* The game's ranges. A look-up takes hex digits below LOWEST_ID for a name. */
enum { FIRST_PLAYER_ID = 0x10000001, FIRST_OTHER_ID = 0x40000001, LOWEST_ID = 0x10000000 };

uint32_t entity_id(const tx_entity *entity)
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
    uint64_t id = 0;
    return strlen(key) == 8 && tx_read_bits(tx_str_of(key), 4, &id) && id >= LOWEST_ID
               ? (uint32_t)id
               : 0;
}

tx_entity *find_entity(const tx_state *state, const char *key)
{
    if (id_in_key(key))
        return tx_entity_find(state, id_in_key(key));
    tx_entity *each = tx_entity_next(state, NULL);
    while (each && strcmp(tx_entity_text(each, tx_property("Name")), key) != 0)
        each = tx_entity_next(state, each);
    return each;
}

/* New values go onto a blank entity first, so that a fault in the last one changes nothing, and
 * so that formulas see the state as it was. */
typedef struct entity_edit {
    workspace *space;
    problem *why;
    tx_entity *values;
    int *properties; /* those that were given */
    size_t count;
    bool has_effects;
} entity_edit;

static bool compute(entity_edit *change, const char *label, const char *formula, double *number)
{
    tx_result value;
    tx_error error = {.message = N_("expected a number")};
    if (!*formula ||
        !workspace_evaluate(change->space, TX_FORMULA, formula, TX_STRLEN, &value, &error) ||
        value.type != TX_NUMBER)
        return fail_with(change->why, "%s: %s", label, error.message);
    *number = value.x;
    return true;
}

static bool note_set(entity_edit *change, int property, tx_status status, const tx_error *error)
{
    if (status != TX_OK)
        return fail_with(change->why, "%s: %s", tx_property_name(property), error->message);
    change->properties = must_have(realloc(change->properties, (change->count + 1) * sizeof(int)));
    change->properties[change->count++] = property;
    return true;
}

static bool set_number(entity_edit *change, int property, double number)
{
    tx_error error;
    return note_set(change, property,
                    tx_entity_set_number(change->values, property, number, &error), &error);
}

static bool set_position(entity_edit *change, char *text)
{
    tx_result point;
    if (!workspace_evaluate_point(change->space, text, &point))
        return fail_with(change->why, "XY: expected two numbers or a vector");
    return set_number(change, tx_property("X"), point.x) &&
           set_number(change, tx_property("Y"), point.y);
}

static bool set_job(entity_edit *change, char *job)
{
    char *formula = format_text("${_job[%s].JobID}", job);
    double id = 0;
    bool is_set =
        compute(change, "Job", formula, &id) && set_number(change, tx_property("JobID"), id);
    free(formula);
    return is_set;
}

/* ID, ID:TIMER or ID:TIMER:STACK */
static bool read_effect(entity_edit *change, char *text, tx_effect *effect)
{
    double parts[3] = {0};
    for (size_t i = 0; text && i < TX_COUNT(parts); i++)
        if (!compute(change, "Statuses", take_field(&text, ':'), &parts[i]))
            return false;
    for (size_t i = 0; i < TX_COUNT(parts); i++)
        if (text || parts[i] < 0 || parts[i] > UINT16_MAX)
            return fail_with(change->why, "Statuses: expected ID:TIMER:STACK, each from 0 to %d",
                             UINT16_MAX);
    *effect = (tx_effect){(uint16_t)parts[0], (uint16_t)parts[2], (float)parts[1]};
    return true;
}

static bool set_effects(entity_edit *change, char *text)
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

static bool edit_property(entity_edit *change, char *word)
{
    static const struct {
        const char *name;
        bool (*set)(entity_edit *change, char *text);
    } shorthands[] = {{"XY", set_position}, {"Job", set_job}, {"Statuses", set_effects}};

    char *equals = strchr(word, '=');
    if (!equals)
        return fail_with(change->why, "expected PROPERTY=VALUE, not '%.60s'", word);
    *equals = '\0';
    char *text = unquote(equals + 1);
    for (size_t i = 0; i < TX_COUNT(shorthands); i++)
        if (strcasecmp(word, shorthands[i].name) == 0)
            return shorthands[i].set(change, text);

    int property = tx_property(word);
    if (property < 0)
        return fail_with(change->why, "'%.60s' is not a property that can be set", word);
    if (property == tx_property("ID"))
        return fail_with(change->why, "the ID comes first, as in :entity 40001234 X=100");

    tx_property_type type = tx_property_type_of(property);
    tx_error error;
    double number = 0;
    if (type == TX_PROPERTY_TEXT || type == TX_PROPERTY_ID) {
        const tx_entity *named =
            type == TX_PROPERTY_ID && *text ? find_entity(change->space->state, text) : NULL;
        if (named)
            return set_number(change, property, entity_id(named));
        tx_status status = tx_entity_set_text(change->values, property, text, TX_STRLEN, &error);
        return note_set(change, property, status, &error);
    }
    return compute(change, word, text, &number) && set_number(change, property, number);
}

static void copy_property(tx_entity *to, const tx_entity *from, int property)
{
    if (tx_property_type_of(property) == TX_PROPERTY_TEXT)
        tx_entity_set_text(to, property, tx_entity_text(from, property), TX_STRLEN, NULL);
    else
        tx_entity_set_number(to, property, tx_entity_number(from, property), NULL);
}

static void copy_effects(tx_entity *to, const tx_entity *from)
{
    size_t count = 0;
    const tx_effect *effects = tx_entity_effects(from, &count);
    tx_entity_set_effects(to, effects, count, NULL);
}

void copy_entities(tx_state *to, const tx_state *from)
{
    for (const tx_entity *each = NULL; (each = tx_entity_next(from, each));) {
        tx_entity *copy = must_have(tx_entity_add(to, entity_id(each), NULL));
        for (int property = 0; tx_property_name(property); property++)
            copy_property(copy, each, property);
        copy_effects(copy, each);
    }
}

void copy_player_and_party(tx_state *to, const tx_state *from)
{
    uint32_t ids[TX_PARTY_SIZE];
    tx_set_party_order(to, ids, tx_party_order(from, ids));
    tx_set_player(to, tx_player(from));
}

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

static tx_entity *apply(const entity_edit *change, const char *key, bool is_player)
{
    tx_state *state = change->space->state;
    tx_entity *entity = key ? find_entity(state, key) : tx_entity_find(state, tx_player(state));
    entity = entity ? entity : add_entity(state, key, is_player);
    for (size_t i = 0; i < change->count; i++)
        copy_property(entity, change->values, change->properties[i]);
    if (change->has_effects)
        copy_effects(entity, change->values);
    if (is_player)
        tx_set_player(state, entity_id(entity));
    return entity;
}

tx_entity *edit_entity(workspace *space, const char *key, bool is_player, word_list assignments,
                       problem *why)
{
    tx_state *scratch = must_have(tx_state_new(space->engine));
    entity_edit change = {
        .space = space, .why = why, .values = must_have(tx_entity_add(scratch, 0, NULL))};
    bool ok = true;
    for (size_t i = 0; ok && i < assignments.count; i++)
        ok = edit_property(&change, assignments.words[i]);
    tx_entity *entity = ok ? apply(&change, key, is_player) : NULL;
    free(change.properties);
    tx_state_free(scratch);
    return entity;
}

/* The dot before the property in "_entity[St. Mark].X", or the end if there is none. */
static const char *property_dot(const char *body)
{
    const char *bracket = strrchr(body, ']');
    const char *rest = bracket ? bracket : body;
    return rest + strcspn(rest, ".");
}

/* The key of the entity that "_tgt" or "_entity[Boss]" finds, or that the latter would make. */
static char *key_of_lookup(workspace *space, const char *lookup)
{
    tx_result id;
    char *placeholder = format_text("${%s.ID}", lookup);
    bool exists = workspace_evaluate(space, TX_TEMPLATE, placeholder, TX_STRLEN, &id, NULL) &&
                  id_in_key(id.text) && find_entity(space->state, id.text);
    free(placeholder);
    if (exists)
        return must_have(strdup(id.text));
    const char *key = starts_with(lookup, "_entity[") ? lookup + strlen("_entity[") : NULL;
    return key && !strpbrk(key, "=<>&|($") ? must_have(strndup(key, strlen(key) - 1)) : NULL;
}

/* "_me" alone chooses the player, as :me KEY does. */
static bool set_property(workspace *space, const char *body, char *text, problem *why)
{
    const char *dot = property_dot(body);
    if (!*dot)
        return *text ? edit_entity(space, text, true, (word_list){0}, why) != NULL
                     : fail_with(why, "expected the player's name or ID");
    char *lookup = must_have(strndup(body, (size_t)(dot - body)));
    char *assignment = format_text("%s=%s", dot + 1, text);
    bool is_player = strcasecmp(lookup, "_me") == 0;
    char *key = is_player ? NULL : key_of_lookup(space, lookup);
    bool is_set = is_player || key
                      ? edit_entity(space, key, is_player, (word_list){&assignment, 1}, why) != NULL
                      : fail_with(why, "'%.60s' finds no entity to change", lookup);
    free(key);
    free(assignment);
    free(lookup);
    return is_set;
}

/* ---- Captures and variables ---- */

/* Finds the store that a body such as "pl:order" or "_since" reads. */
static bool find_store(char *body, target *out)
{
    bool is_required = false;
    char *colon = strchr(body, ':');
    const tx_prefix *prefix =
        colon ? tx_find_prefix(tx_trim((tx_str){body, (size_t)(colon - body)}), &is_required)
              : NULL;
    if (prefix && (prefix->form == TX_PREFIX_VALUE || prefix->form == TX_PREFIX_COLLECTION)) {
        *out = (target){.store = prefix->store, .name = trim(colon + 1)};
        return true;
    }
    bool is_for_host = prefix ? prefix->form == TX_PREFIX_HOST : *body == '_';
    *out = (target){.store = is_for_host ? TX_SPECIALS : TX_CAPTURES, .name = body};
    return is_for_host || !colon;
}

static void note_read(void *last, const tx_read *read)
{
    *(tx_read *)last = *read;
}

/* What ${body} reads. The name in the result is not to be used. */
static bool find_read(const tx_engine *engine, const char *body, tx_read *read, tx_error *error)
{
    char *placeholder = format_text("${%s}", body);
    tx_program *program = tx_compile(engine, TX_TEMPLATE, placeholder, TX_STRLEN, error);
    *read = (tx_read){0};
    if (program)
        tx_program_reads(program, note_read, read);
    tx_program_free(program);
    free(placeholder);
    return read->end > 0;
}

/* A name with an underscore may be a host's answer, an entity's property or a plain capture. The
 * compiler is asked, so that a value is never put where no placeholder would find it. */
static bool classify_special(const tx_engine *engine, target *out, problem *why)
{
    tx_read read;
    tx_error error = {0};
    const char *dot = property_dot(out->name);
    char *entity = format_text("%.*s.ID", (int)(dot - out->name), out->name);
    out->is_entity =
        find_read(engine, *dot ? entity : out->name, &read, NULL) && read.kind == TX_READ_ENTITY;
    free(entity);
    if (out->is_entity)
        return true;
    if (!find_read(engine, out->name, &read, &error))
        return error.code ? fail_with(why, "%s", error.message)
                          : fail_with(why, "'%.60s' is built in, and cannot be set", out->name);
    out->store = (tx_store)read.store;
    return true;
}

bool read_target(const workspace *space, char *body, target *out, problem *why)
{
    size_t length = strlen(body);
    if (starts_with(body, "${") && body[length - 1] == '}') {
        body[length - 1] = '\0';
        body += 2;
    }
    if (!find_store(body, out))
        return fail_with(
            why, "'%.60s' has none of the prefixes v: l: d: t: pv: pl: pd: pt: and env:", body);
    if (out->store == TX_CAPTURES && !lacks_full_width(body, ":=$", why))
        return false;
    if (!*out->name)
        return fail_with(why, "expected a name after '%s'", body);
    if (tx_stores[out->store].kind != TX_SINGLE_VALUE && strchr(out->name, '['))
        return fail_with(why, "set the whole %s, not one item", tx_stores[out->store].noun);
    return *body != '_' || classify_special(space->engine, out, why);
}

/* Short rows are padded, so a short line could otherwise ask for a vast table. */
static bool fits_in_table(const char *text)
{
    size_t rows = 1, columns = 1, widest = 1;
    for (; *text; text++) {
        rows += *text == '|';
        columns = *text == '|' ? 1 : columns + (*text == ',');
        widest = columns > widest ? columns : widest;
    }
    return rows <= TX_MOST_CELLS / widest;
}

/* Sets the items of a list, the pairs of a dict or the cells of one row of a table. */
static tx_status set_items(tx_state *state, target where, size_t row, char *text, tx_error *error)
{
    tx_store_kind kind = tx_stores[where.store].kind;
    tx_status status = TX_OK;
    size_t column = 0;
    for (char *item = NULL; status == TX_OK && (item = take_field(&text, ','));) {
        const char *key = kind == TX_DICT ? unquote(take_field(&item, '=')) : NULL;
        const char *value = item ? unquote(trim(item)) : "";
        if (kind == TX_LIST)
            status = tx_list_push(state, where.store, where.name, value, TX_STRLEN, error);
        else if (kind == TX_DICT)
            status = tx_dict_set(state, where.store, where.name, key, value, TX_STRLEN, error);
        else
            status = tx_table_set(state, where.store, where.name, ++column, row, value, TX_STRLEN,
                                  error);
    }
    return status;
}

bool set_value(workspace *space, target where, char *text, problem *why)
{
    if (where.is_entity)
        return set_property(space, where.name, text, why);
    tx_state *state = space->state;
    tx_store_kind kind = tx_stores[where.store].kind;
    if (kind == TX_TABLE && !fits_in_table(text))
        return fail_with(why, "past the limit of %d cells in a table", TX_MOST_CELLS);
    tx_error error;
    tx_status status = kind == TX_SINGLE_VALUE
                           ? tx_set(state, where.store, where.name, text, TX_STRLEN, &error)
                           : tx_set_empty(state, where.store, where.name, &error);
    text = kind != TX_SINGLE_VALUE && *text ? text : NULL;
    for (size_t row = 1; status == TX_OK && text; row++)
        status =
            set_items(state, where, row, take_field(&text, kind == TX_TABLE ? '|' : '\0'), &error);
    return status == TX_OK || fail_with(why, "%s", error.message);
}

/* ---- The command line ---- */

/* Blank text is 0 as a formula, but `x=` means that x has no value. */
static bool evaluate_value(workspace *space, const char *text, tx_result *value, tx_error *error)
{
    if (text[strspn(text, " \t")] == '\0') {
        *error = (tx_error){.code = TX_ERROR_VALUE, .message = N_("it is blank")};
        return false;
    }
    return workspace_evaluate(space, TX_FORMULA, text, TX_STRLEN, value, error);
}

/* A value that is no formula also unbinds the name, so that the last word on it holds. */
static void bind_if_numeric(workspace *space, const char *name, const char *text)
{
    tx_error ignored;
    tx_result value;
    if (evaluate_value(space, text, &value, &ignored))
        workspace_bind(space, name, value, &ignored); /* not every capture's name is a word */
    else
        workspace_unbind(space, name);
}

char *take_assigned_name(char **word)
{
    char *name = *word;
    char *bracket = *name == '_' && name[strcspn(name, "[=")] == '[' ? strchr(name, ']') : NULL;
    char *equals = strchr(bracket ? bracket : name, '=');
    if (!equals || equals == name)
        return NULL;
    *equals = '\0';
    *word = equals + 1;
    return name;
}

bool assign(workspace *space, target where, char *text, problem *why)
{
    if (where.store == TX_CAPTURES || (where.store == TX_SPECIALS && !where.is_entity))
        bind_if_numeric(space, where.name, text);
    return set_value(space, where, text, why);
}

static int assign_operand(workspace *space, const invocation *call, const char *word)
{
    char *copy = must_have(strdup(word)), *value = copy;
    char *name = take_assigned_name(&value);
    target where;
    problem why;
    int status = STATUS_OK;
    if (!name && lacks_full_width(word, "=", &why))
        status = usage_error(call, "expected NAME=VALUE, not '%s'; quote an expression with spaces",
                             word);
    else if (!name || !read_target(space, name, &where, &why) || !assign(space, where, value, &why))
        status = complain("%s: %s", word, why.message);
    else if (tx_holds_collections(where.store))
        note_full_width_comma(NULL, word);
    free(copy);
    return status;
}

int open_workspace(workspace *space, const invocation *call, size_t first_assignment)
{
    workspace_init(space, option_given(call, &paste_option));

    problem why;
    for (const given_option *each = call->options; each < call->options + call->option_count;
         each++)
        if (each->which == &state_option && !state_file_add(space, each->value, &why))
            return complain("%s: %s", each->value, why.message);

    int status = STATUS_OK;
    for (size_t i = first_assignment; i < call->operand_count && status == STATUS_OK; i++)
        status = assign_operand(space, call, call->operands[i]);
    return status;
}

void hint_at_unbound_name(workspace *space, const invocation *call, const char *source,
                          tx_error *error)
{
    size_t length = error->end - error->start;
    for (size_t i = 1; i < call->operand_count && length > 0; i++) {
        const char *word = call->operands[i];
        if (strcspn(word, "=") != length || strncmp(word, source + error->start, length) != 0)
            continue;
        tx_result value;
        tx_error cause;
        if (!evaluate_value(space, word + length + 1, &value, &cause))
            tx_set_hint(error, "%.60s set only the capture, as its value is no formula: %s", word,
                        cause.message);
    }
}
