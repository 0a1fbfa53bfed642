#include "pack/survey.h"

#include "base/utf8.h"
#include "formula/engine.h"
#include "state/letter_case.h"
#include "syntax/access.h"
#include "syntax/template.h"

enum {
    LONGEST_KEY = 256,
    LONGEST_AFFIX = 48, /* as much of a computed name's start and end as is compared */

    /* A hint compares a name with every known one, so a huge pack gets only the first few. */
    MOST_COMPARISONS = 200000
};

bool tx_consider_in_budget(tx_survey *survey, tx_suggestion *nearest, tx_str name)
{
    if (survey->comparisons == MOST_COMPARISONS)
        return false;
    survey->comparisons++;
    tx_consider(nearest, name);
    return true;
}

static void *put_in(tx_survey *survey, tx_map *map, tx_str key)
{
    void *value = tx_map_put(map, key);
    survey->out_of_memory |= !value;
    return value;
}

/* A name that belongs to a folder or a trigger. */
typedef struct owned_name {
    const tx_part *owner;
    char name[LONGEST_KEY + TX_UTF8_MAX];
} owned_name;

/* ---- Groups ---- */

static tx_str fill_group_key(owned_name *key, const tx_trigger *trigger, tx_str name)
{
    size_t length = tx_smaller(name.length, LONGEST_KEY);
    key->owner = &trigger->element.part;
    memcpy(key->name, name.data, length);
    return (tx_str){(const char *)key, offsetof(owned_name, name) + length};
}

static void survey_groups(tx_survey *survey, const tx_trigger *trigger)
{
    owned_name key;
    for (const char *at = trigger->pattern.data; (at = strstr(at, "(?")); at += 2) {
        if (at[2] != '<' && at[2] != '\'')
            continue;
        tx_str name = {at + 3, strcspn(at + 3, ">'()")};
        put_in(survey, &survey->groups, fill_group_key(&key, trigger, name));
    }
}

bool tx_names_group(const tx_survey *survey, const tx_trigger *trigger, tx_str name)
{
    owned_name key;
    return tx_map_get(&survey->groups, fill_group_key(&key, trigger, name));
}

/* ---- Env values ---- */

/* Names ignore case. The result is the bytes of the key that are in use. */
static tx_str fill_env_key(const tx_survey *survey, owned_name *key, tx_str name)
{
    size_t length = 0;
    for (size_t at = 0; at < name.length && length < LONGEST_KEY;) {
        uint32_t upper =
            tx_map_case(&survey->engine->services, tx_utf8_next(name, &at), TX_TO_UPPER);
        length += tx_utf8_encode(upper, key->name + length);
    }
    return (tx_str){(const char *)key, offsetof(owned_name, name) + length};
}

static void survey_env(tx_survey *survey, const tx_folder *folder)
{
    owned_name key = {.owner = &folder->element.part};
    for (size_t i = 0; i < folder->env_count; i++) {
        const tx_env_value **value =
            put_in(survey, &survey->env, fill_env_key(survey, &key, folder->env[i].name));
        if (value)
            *value = &folder->env[i];
    }
}

const tx_env_value *tx_find_env(tx_survey *survey, const tx_part *part, tx_str name)
{
    owned_name key;
    tx_str bytes = fill_env_key(survey, &key, name);
    for (key.owner = tx_part_around(part, TX_PART_FOLDER); key.owner;
         key.owner = key.owner->parent) {
        const tx_env_value **value = tx_map_get(&survey->env, bytes);
        if (value)
            return *value;
    }
    return NULL;
}

void tx_hint_env(tx_survey *survey, const tx_part *part, tx_str name, tx_error *message)
{
    tx_suggestion nearest = tx_suggestion_for(name);
    for (const tx_folder *folder = (const tx_folder *)tx_part_around(part, TX_PART_FOLDER); folder;
         folder = folder->parent)
        for (size_t i = 0; i < folder->env_count; i++)
            if (!tx_consider_in_budget(survey, &nearest, folder->env[i].name))
                return;
    tx_suggest(message, &nearest);
}

/* ---- Messages ---- */

static tx_str first_word(tx_str text)
{
    size_t length = 0;
    while (length < text.length && tx_is_word_byte(text.data[length]))
        length++;
    return tx_str_slice(text, 0, length);
}

tx_str tx_awaited_word(tx_str pattern)
{
    tx_str rest = tx_str_from(pattern, tx_str_starts(pattern, TX_STR("^")));
    tx_str word = first_word(rest);
    bool is_repeated = word.length < rest.length && strchr("?*+{", rest.data[word.length]);
    return tx_str_slice(word, 0, is_repeated ? 0 : word.length);
}

/* A word may go on with a placeholder or a group, so one that starts the other fits it. */
bool tx_hint_message(tx_survey *survey, tx_str word, tx_error *message)
{
    enum { SHORTEST_WORD = 4 };
    if (word.length < SHORTEST_WORD || tx_map_get(&survey->sent_words, word))
        return false;
    tx_suggestion nearest = tx_suggestion_for(word);
    nearest.distance = tx_smaller(nearest.distance, 2);
    for (const void *each = NULL; (each = tx_map_next(&survey->sent_words, each));) {
        tx_str sent = tx_map_key(&survey->sent_words, each);
        if (sent.length >= SHORTEST_WORD &&
            (tx_str_starts(sent, word) || tx_str_starts(word, sent)))
            return false;
        if (!tx_consider_in_budget(survey, &nearest, sent))
            return false;
    }
    if (nearest.best.length == 0 || tx_map_get(&survey->awaited_words, nearest.best))
        return false;
    tx_suggest(message, &nearest);
    return true;
}

/* ---- Variables ----
 *
 * A computed name such as `mark${i}_x` stands for every name that starts and ends as it does. It is
 * kept under two keys, "mark" and "mark$_x", so that a look-up tries the starts of a name, and its
 * ends only for a start that is there, however many computed names there are. */

typedef struct affix_key {
    char bytes[2 * LONGEST_AFFIX + 2];
} affix_key;

/* Without an end, the key is that of the start alone. */
static tx_str fill_affix_key(affix_key *key, tx_store store, tx_str start, const tx_str *end)
{
    key->bytes[0] = (char)store;
    memcpy(key->bytes + 1, start.data, start.length);
    if (!end)
        return (tx_str){key->bytes, 1 + start.length};
    key->bytes[1 + start.length] = '$';
    memcpy(key->bytes + 2 + start.length, end->data, end->length);
    return (tx_str){key->bytes, 2 + start.length + end->length};
}

static size_t affix_length(size_t length)
{
    return tx_smaller(length, LONGEST_AFFIX);
}

static void survey_computed_name(tx_survey *survey, tx_store store, tx_str name)
{
    size_t after = name.length;
    while (name.data[after - 1] != '}' && name.data[after - 1] != '$')
        after--;
    if (name.data[after - 1] == '$' && after < name.length)
        after++; /* the digit of $1 */
    tx_str start = {name.data, affix_length(tx_str_find_char(name, '$'))};
    tx_str end = tx_str_from(name, name.length - affix_length(name.length - after));
    affix_key key;
    put_in(survey, &survey->computed_names, fill_affix_key(&key, store, start, NULL));
    put_in(survey, &survey->computed_names, fill_affix_key(&key, store, start, &end));
}

static bool fits_computed_name(const tx_survey *survey, tx_store store, tx_str name)
{
    affix_key key;
    for (tx_str start = {name.data, 0}; start.length <= affix_length(name.length); start.length++) {
        if (!tx_map_get(&survey->computed_names, fill_affix_key(&key, store, start, NULL)))
            continue;
        for (size_t length = 0; length <= affix_length(name.length - start.length); length++) {
            tx_str end = tx_str_from(name, name.length - length);
            if (tx_map_get(&survey->computed_names, fill_affix_key(&key, store, start, &end)))
                return true;
        }
    }
    return false;
}

/* What lies between two strings is taken too, so that a stray quote cannot put this out of step. */
static void survey_quoted(tx_survey *survey, tx_str code)
{
    tx_take_until(&code, '"');
    for (tx_str quoted; tx_str_cut(code, TX_STR("\""), &quoted, &code);)
        if (quoted.length <= LONGEST_KEY)
            put_in(survey, &survey->named_in_code, quoted);
}

/* A callback's parameter has no fixed syntax, so any word outside a placeholder may be a name. */
static void survey_words(tx_survey *survey, tx_str parameter)
{
    for (size_t at = 0, start = 0, depth = 0; at <= parameter.length; at++) {
        char c = parameter.data[at]; /* the text ends in a NUL */
        if (!strchr(" \t\r\n,;:=|'\"()[]{}$", c))
            continue;
        if (depth == 0 && at > start && at - start <= LONGEST_KEY)
            put_in(survey, &survey->named_in_code, tx_str_slice(parameter, start, at));
        depth += c == '{' && at > 0 && parameter.data[at - 1] == '$';
        depth -= c == '}' && depth > 0;
        start = at + 1;
    }
}

static void add_setter(tx_survey *survey, tx_store store, tx_str name, const tx_action *action)
{
    const tx_setter **first = put_in(survey, &survey->variables[store], name);
    if (!first)
        return;
    const tx_setter *added =
        tx_arena_copy(&survey->lasting, &(tx_setter){action, *first}, sizeof *added);
    survey->out_of_memory |= !added;
    *first = added;
}

static void survey_action(tx_survey *survey, const tx_action *action)
{
    const tx_part *part = &action->element.part;
    const tx_pack_field *value = tx_field_for(&action->element, TX_ROLE_VALUE);
    if (action->op == TX_DO_SCRIPT || action->op == TX_DO_CALLBACK)
        survey_quoted(survey, tx_known_text(survey, part, value));
    if (action->op == TX_DO_CALLBACK)
        survey_words(survey, tx_known_text(survey, part, value));
    if (action->is_message)
        put_in(survey, &survey->sent_words, first_word(tx_known_text(survey, part, value)));
    if (!action->sets)
        return;
    tx_store store = action->sets->role == TX_ROLE_NAME ? action->name_store : action->target_store;
    tx_str name = tx_trim(tx_known_text(survey, part, action->sets));
    if (tx_str_has(name, '$'))
        survey_computed_name(survey, store, name);
    else
        add_setter(survey, store, name, action);
}

bool tx_may_be_set(tx_survey *survey, tx_store store, tx_str name)
{
    return tx_map_get(&survey->variables[store], name) || tx_map_get(&survey->probed, name) ||
           tx_map_get(&survey->named_in_code, name) || fits_computed_name(survey, store, name);
}

const tx_setter *tx_setters_of(tx_survey *survey, tx_str name)
{
    const tx_setter **first = tx_map_get(&survey->variables[TX_SCALARS], name);
    bool has_others =
        tx_map_get(&survey->named_in_code, name) || fits_computed_name(survey, TX_SCALARS, name);
    return first && !has_others ? *first : NULL;
}

void tx_hint_variable(tx_survey *survey, tx_store store, tx_str name, tx_error *message)
{
    /* ${v:a.size} reads a scalar that is named "a.size". */
    tx_str stem = tx_parse_access(name).name;
    for (tx_store other = TX_SCALARS; other <= TX_PERSISTENT_TABLES; other++) {
        if (tx_map_get(&survey->variables[other], name) ||
            (tx_holds_collections(other) && tx_map_get(&survey->variables[other], stem))) {
            tx_set_hint(message, "a %s of that name is set, which ${%s%.*s} reads",
                        tx_stores[other].noun, tx_stores[other].prefix, TX_QUOTE(name));
            return;
        }
    }
    const tx_map *names = &survey->variables[store];
    tx_suggestion nearest = tx_suggestion_for(name);
    /* Variables come in families such as tmp_x and tmp_row, so only one letter may differ. */
    nearest.distance = tx_smaller(nearest.distance, 2);
    for (const void *each = NULL; (each = tx_map_next(names, each));)
        if (!tx_consider_in_budget(survey, &nearest, tx_map_key(names, each)))
            return;
    tx_suggest(message, &nearest);
}

/* ---- What expressions read ---- */

static void survey_capture(tx_survey *survey, const tx_part *part, tx_str name)
{
    const tx_trigger *trigger = (const tx_trigger *)tx_part_around(part, TX_PART_TRIGGER);
    uintptr_t address = (uintptr_t)trigger;
    tx_captures_read *read = put_in(survey, &survey->captures_read, TX_KEY(address));
    if (!read || read->in_actions.length > 0 || !tx_names_group(survey, trigger, name))
        return;
    name.data = tx_arena_string(&survey->lasting, name);
    survey->out_of_memory |= !name.data;
    if (name.data && read->anywhere.length == 0)
        read->anywhere = name;
    if (name.data && part->kind != TX_PART_COMPARISON)
        read->in_actions = name;
}

static const char probes[] =
    "ev el ed et epv epl epd ept evar elvar edvar etvar epvar eplvar epdvar eptvar";

static void survey_reads(tx_survey *survey, const tx_part *part, const tx_pack_field *field)
{
    tx_str text = tx_known_text(survey, part, field);
    for (tx_span span = {0}, inside; tx_find_innermost(text, span.end, &span, &inside);) {
        tx_str body = tx_trim(tx_str_in(text, inside)), prefix, name;
        if (!tx_str_cut(body, TX_STR(":"), &prefix, &name))
            survey_capture(survey, part, body);
        else if (tx_is_among(probes, prefix))
            put_in(survey, &survey->probed, tx_trim(name));
    }
}

/* ---- The survey ---- */

static void survey_part(tx_survey *survey, const tx_part *part)
{
    tx_arena_reset(&survey->scratch);
    if (part->kind == TX_PART_FOLDER) {
        survey_env(survey, (const tx_folder *)part);
        return;
    }
    if (part->kind == TX_PART_TRIGGER) {
        survey_groups(survey, (const tx_trigger *)part);
        put_in(survey, &survey->awaited_words,
               tx_awaited_word(((const tx_trigger *)part)->pattern));
        survey->awaits_support |=
            tx_has_line_type(((const tx_trigger *)part)->pattern, TX_SUPPORT_LINE);
    }
    if (part->kind == TX_PART_ACTION)
        survey_action(survey, (const tx_action *)part);
    const tx_element *element = (const tx_element *)part;
    for (size_t i = 0; i < element->field_count; i++)
        if (tx_is_expanded(element->fields[i].attribute.use))
            survey_reads(survey, part, &element->fields[i]);
}

static void survey_pack(tx_survey *survey, const tx_pack *pack)
{
    survey->has_support |= tx_sends_support_lines(pack);
    for (size_t i = 0; i < pack->saved_count; i++)
        put_in(survey, &survey->variables[pack->saved[i].store], tx_str_of(pack->saved[i].name));
    for (const tx_part *part = pack->root; part && !survey->out_of_memory;
         part = tx_next_part(part, tx_can_take_effect(part)))
        if (tx_can_take_effect(part))
            survey_part(survey, part);
}

void tx_survey_packs(tx_survey *survey, const tx_engine *engine, tx_pack *const *packs,
                     size_t count)
{
    const tx_allocator lasting = tx_arena_allocator(&survey->lasting);
    *survey = (tx_survey){.engine = engine,
                          .packs = packs,
                          .pack_count = count,
                          .env = tx_map_of(&lasting, sizeof(void *)),
                          .computed_names = tx_map_of(&lasting, 0),
                          .named_in_code = tx_map_of(&lasting, 0),
                          .groups = tx_map_of(&lasting, 0),
                          .sent_words = tx_map_of(&lasting, 0),
                          .awaited_words = tx_map_of(&lasting, 0),
                          .probed = tx_map_of(&lasting, 0),
                          .captures_read = tx_map_of(&lasting, sizeof(tx_captures_read))};
    tx_arena_init(&survey->scratch, &engine->allocator, NULL, 0);
    tx_arena_init(&survey->lasting, &engine->allocator, NULL, 0);
    for (size_t store = 0; store < TX_STORE_COUNT; store++)
        survey->variables[store] = tx_map_of(&lasting, sizeof(void *));
    for (size_t i = 0; i < count; i++)
        survey->has_substitutions |= packs[i] && packs[i]->configuration.substitution_count > 0;
    for (size_t i = 0; i < count; i++)
        if (packs[i])
            survey_pack(survey, packs[i]);
}

void tx_survey_free(tx_survey *survey)
{
    tx_arena_free(&survey->scratch);
    tx_arena_free(&survey->lasting);
}
