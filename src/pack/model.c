/* What the attributes of folders, triggers and conditions mean, and looking things up in a pack. */
#include "pack/model.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/utf8.h"
#include "state/stores.h"
#include "syntax/arguments.h"

/* ---- Attributes ---- */

tx_pack_field *tx_field_named(const tx_element *element, const char *name)
{
    for (size_t i = 0; name && i < element->field_count; i++)
        if (strcmp(element->fields[i].attribute.name, name) == 0)
            return &element->fields[i];
    return NULL;
}

tx_str tx_text_named(const tx_element *element, const char *name)
{
    return tx_field_text(tx_field_named(element, name));
}

const tx_pack_field *tx_field_for(const tx_element *element, tx_field_role role)
{
    for (size_t i = 0; i < element->field_count; i++)
        if (element->fields[i].role == role)
            return &element->fields[i];
    return NULL;
}

void tx_give_role(tx_element *element, const char *name, tx_field_role role, tx_use use)
{
    tx_pack_field *field = tx_field_named(element, name);
    if (field) {
        field->role = (uint8_t)role;
        field->attribute.use = use;
    }
}

bool tx_flag(const tx_element *element, const char *name, bool by_default)
{
    tx_pack_field *field = tx_field_named(element, name);
    tx_str text = tx_trim(tx_field_text(field));
    bool truth;
    if (tx_read_truth(text, &truth))
        return truth;
    if (tx_str_is(text, "0") || tx_str_is(text, "1"))
        return text.data[0] == '1';
    if (field)
        field->is_unknown = true;
    return by_default;
}

int tx_position_in(const char *names, tx_str name)
{
    tx_str rest = tx_str_of(names), each;
    for (int position = 0; tx_next_name(&rest, &each); position++)
        if (tx_str_equal(each, name))
            return position;
    return -1;
}

int tx_choice(tx_element *element, const char *name, const char *choices)
{
    tx_pack_field *field = tx_field_named(element, name);
    int position = field ? tx_position_in(choices, tx_field_text(field)) : 0;
    if (position < 0)
        field->is_unknown = true;
    return position < 0 ? 0 : position;
}

/* Whichever of an attribute's two spellings the element uses. */
static const char *either(const tx_element *element, const char *usual, const char *other)
{
    return tx_field_named(element, usual) ? usual : other;
}

/* ---- Folders ---- */

static bool keep_unescaped(tx_arena *arena, tx_str *text)
{
    return tx_unescape(arena, text) && (text->data = tx_arena_string(arena, *text));
}

/* Both the lines and the sides of the = are split as arguments are, so quotes protect either. */
static bool read_env(tx_arena *arena, tx_folder *folder, tx_str definitions)
{
    tx_builder marked = tx_builder_in(arena, SIZE_MAX / 4);
    tx_add_marking_line_breaks(&marked, definitions);
    tx_splitter lines = tx_split(tx_builder_finish(&marked), TX_STR(TX_LINE_BREAK));
    tx_env_value *env = NULL;
    size_t capacity = 0;
    for (tx_field line, name, value; tx_next_field(&lines, &line);) {
        tx_splitter sides = tx_split(line.text, TX_STR("="));
        if (tx_str_starts(line.text, TX_STR("//")) || !tx_next_field(&sides, &name) ||
            !tx_next_field(&sides, &value))
            continue;
        if (!keep_unescaped(arena, &name.text) || !keep_unescaped(arena, &value.text) ||
            !TX_PUSH(arena, env, folder->env_count, capacity,
                     (tx_env_value){name.text, value.text}))
            return false;
    }
    folder->env = env;
    return marked.status == TX_OK;
}

static bool read_filter(tx_element *folder, const char *flag, const char *regex, tx_field_role role)
{
    bool is_on = tx_flag(folder, flag, false);
    if (is_on)
        tx_give_role(folder, regex, role, TX_USE_REGEX);
    return is_on;
}

bool tx_resolve_folder(tx_arena *arena, tx_folder *folder)
{
    tx_element *element = &folder->element;
    folder->filters_zone = read_filter(element, "ZoneFilterEnabled", "ZoneFilterRegularExpression",
                                       TX_ROLE_ZONE_FILTER);
    folder->filters_zone_id =
        read_filter(element, "FFXIVZoneFilterEnabled", "FfxivZoneFilterRegularExpression",
                    TX_ROLE_ZONE_ID_FILTER);
    folder->filters_event = read_filter(element, "EventFilterEnabled",
                                        "EventFilterRegularExpression", TX_ROLE_EVENT_FILTER);
    folder->filters_job = tx_flag(element, "FFXIVJobFilterEnabled", false);
    folder->jobs = strtoull(tx_text_named(element, "FFXIVJobFilter").data, NULL, 10);
    const tx_pack_field *env = tx_field_named(element, "RawEnvironmentVariables");
    return !env || read_env(arena, folder, tx_field_text(env));
}

/* ---- Triggers ---- */

bool tx_resolve_trigger(tx_arena *arena, tx_trigger *trigger)
{
    tx_element *element = &trigger->element;
    tx_give_role(element, "RegularExpression", TX_ROLE_REGEX, TX_USE_REGEX);
    tx_give_role(element, either(element, "RefirePeriodExpression", "RefireDelayExpression"),
                 TX_ROLE_PERIOD, TX_USE_FORMULA);
    tx_give_role(element, "MutexToCapture", TX_ROLE_MUTEX, TX_USE_TEMPLATE);
    tx_give_role(element, "Tag", TX_ROLE_TAG, TX_USE_TEMPLATE);
    trigger->source = (tx_source)tx_choice(element, "Source", "Log FFXIVNetwork ACT Endpoint None");
    trigger->scheduling =
        (tx_scheduling)tx_choice(element, "Scheduling", "FromFire FromLastAction FromRefirePeriod");
    trigger->sequential = tx_flag(element, "Sequential", false);
    trigger->denies_in_period = tx_choice(element, "PeriodRefire", "Allow Deny") ||
                                tx_flag(element, "RefireDelayed", false);
    trigger->interrupts_previous = tx_choice(element, "PrevActions", "Keep Interrupt");
    trigger->denies_while_queued = tx_choice(element, "PrevActionsRefire", "Allow Deny") ||
                                   !tx_flag(element, "AllowRefire", true);
    const tx_pack_field *regex = tx_field_for(element, TX_ROLE_REGEX);
    trigger->pattern = tx_field_is_blank(regex) ? TX_STR("") : tx_field_text(regex);
    return tx_restore_controls(arena, &trigger->pattern);
}

/* ---- Conditions ---- */

static tx_use use_of_side(tx_condition *condition, const char *type)
{
    bool is_numeric =
        tx_choice(&condition->element, type, "String Numeric") ||
        (condition->comparison >= 0 && tx_comparison_is_numeric(condition->comparison));
    return is_numeric ? TX_USE_FORMULA : TX_USE_TEMPLATE;
}

/* The short names are those of the typed form, whose conditions differ in nothing else. */
void tx_resolve_condition(tx_condition *condition)
{
    tx_element *element = &condition->element;
    if (element->part.kind == TX_PART_GROUP) {
        condition->grouping = (tx_grouping)tx_choice(element, "Grouping", "Or And Xor Not");
        return;
    }
    tx_pack_field *type = tx_field_named(element, either(element, "ConditionType", "Op"));
    element->part.name = type ? type->attribute.value : "NumericEqual";
    condition->comparison = tx_comparison(element->part.name);
    if (type)
        type->is_unknown = condition->comparison < 0;

    tx_str name = tx_str_of(element->part.name);
    tx_use left = use_of_side(condition, either(element, "ExpressionTypeL", "TypeL"));
    tx_use right = use_of_side(condition, either(element, "ExpressionTypeR", "TypeR"));
    if (right == TX_USE_TEMPLATE && tx_position_in("RegexMatch RegexNotMatch", name) >= 0)
        right = TX_USE_REGEX_TEMPLATE;
    tx_give_role(element, either(element, "ExpressionL", "L"), TX_ROLE_LEFT, left);
    if (tx_position_in("NumericTrue NumericFalse", name) < 0)
        tx_give_role(element, either(element, "ExpressionR", "R"), TX_ROLE_RIGHT, right);
}

bool tx_read_sort_key(tx_str text, tx_sort_key *key, tx_error *error)
{
    tx_str prefix = tx_trim(tx_take_until(&text, ':'));
    if (prefix.length > 0 && text.length > 0) {
        char type = tx_ascii_lower(prefix.data[0]);
        tx_str order = tx_trim(tx_str_from(prefix, 1));
        *key = (tx_sort_key){type == 'n' ? TX_FORMULA : TX_TEMPLATE,
                             tx_str_equal(order, TX_STR("-")), text};
        if ((type == 'n' || type == 's') &&
            (order.length == 0 || key->descending || tx_str_equal(order, TX_STR("+"))))
            return true;
    }
    tx_set_error(error, TX_ERROR_SYNTAX, "a sort key must start with n+:, n-:, s+: or s-:");
    return tx_hint(error, "put a key that holds a comma in quotes");
}

/* ---- Persistent variables and constants ---- */

static tx_status seed_item(tx_state *state, const tx_saved_item *item, tx_error *error)
{
    if (!item->text)
        return tx_set_empty(state, item->store, item->name, error);
    switch (tx_stores[item->store].kind) {
    case TX_LIST:
        return tx_list_push(state, item->store, item->name, item->text, TX_STRLEN, error);
    case TX_DICT:
        return tx_dict_set(state, item->store, item->name, item->key ? item->key : "", item->text,
                           TX_STRLEN, error);
    case TX_TABLE:
        return tx_table_set(state, item->store, item->name, item->column, item->row, item->text,
                            TX_STRLEN, error);
    default:
        return tx_set(state, item->store, item->name, item->text, TX_STRLEN, error);
    }
}

tx_status tx_pack_seed(const tx_pack *pack, tx_state *state, bool keeps_constants, tx_error *error)
{
    tx_status status = TX_OK;
    for (size_t i = 0; i < pack->saved_count && status == TX_OK; i++) {
        const tx_saved_item *item = &pack->saved[i];
        bool is_constant =
            item->store == TX_SPECIALS && tx_str_starts(tx_str_of(item->name), TX_STR("_const["));
        if (!keeps_constants || !is_constant ||
            !tx_size(state, TX_SPECIALS, item->name, NULL, NULL))
            status = seed_item(state, item, error);
    }
    return status;
}

/* ---- Looking around ---- */

tx_id_key tx_key_of_id(tx_str id)
{
    tx_id_key key = {{0}};
    id = tx_trim(id);
    for (size_t at = 0, length = 0; at < id.length && length < sizeof key.letters; at++)
        if (!strchr("{}-", id.data[at]))
            key.letters[length++] = tx_ascii_lower(id.data[at]);
    return key;
}

static const void *find_by_id(const tx_map *parts, tx_str id)
{
    tx_id_key key = tx_key_of_id(id);
    const void **found = tx_map_get(parts, TX_KEY(key));
    return found ? *found : NULL;
}

const tx_trigger *tx_find_trigger(const tx_pack *pack, tx_str id)
{
    return find_by_id(&pack->triggers_by_id, id);
}

const tx_folder *tx_find_folder(const tx_pack *pack, tx_str id)
{
    return find_by_id(&pack->folders_by_id, id);
}

bool tx_is_typed_action(const tx_part *part)
{
    tx_str name = tx_str_of(part->element);
    return tx_str_starts(name, TX_STR("Action")) && name.data[6] >= 'A' && name.data[6] <= 'Z';
}

bool tx_has_line_type(tx_str text, tx_str type)
{
    for (size_t at; (at = tx_str_find(text, type)) != TX_NOWHERE;) {
        bool follows_space = at > 0 && text.data[at - 1] == ' ';
        text = tx_str_from(text, at + type.length);
        if (follows_space && tx_str_starts(text, TX_STR(":")))
            return true;
    }
    return false;
}

bool tx_sends_support_lines(const tx_pack *pack)
{
    for (const tx_part *part = pack->root; part;) {
        bool can_run = part->enabled && (part->kind != TX_PART_TRIGGER ||
                                         ((const tx_trigger *)part)->pattern.length > 0);
        if (can_run && part->kind == TX_PART_ACTION && ((const tx_action *)part)->is_message) {
            tx_str text = tx_field_text(tx_field_for((const tx_element *)part, TX_ROLE_VALUE));
            if (tx_has_line_type(text, TX_SUPPORT_LINE) && tx_str_has(text, '$'))
                return true;
        }
        part = tx_next_part(part, can_run);
    }
    return false;
}

static size_t extend_path(char *path, size_t length, size_t size, const char *addition)
{
    size_t room = size - 1 - length;
    tx_str text = {addition, 0};
    while (text.length <= room && addition[text.length])
        text.length++;
    return length + tx_copy_cut(path + length, room + 1, text);
}

size_t tx_folder_path(const tx_folder *folder, char *path, size_t size)
{
    size_t length = 0;
    if (folder && folder->parent)
        length = extend_path(path, tx_folder_path(folder->parent, path, size), size, " / ");
    return extend_path(path, length, size, folder ? folder->element.part.name : "");
}

const tx_part *tx_part_around(const tx_part *part, tx_part_kind kind)
{
    while (part && part->kind != kind)
        part = part->parent;
    return part;
}

const tx_part *tx_next_part(const tx_part *part, bool enter)
{
    if (enter && part->first_child)
        return part->first_child;
    while (part && !part->next)
        part = part->parent;
    return part ? part->next : NULL;
}

const tx_part *tx_pack_root(const tx_pack *pack)
{
    return pack->root;
}

const char *tx_pack_text(const tx_pack *pack, size_t *length)
{
    if (length)
        *length = pack->text.length;
    return pack->text.data;
}

const tx_attribute *tx_part_attribute(const tx_part *part, size_t index)
{
    const tx_element *element = (const tx_element *)part;
    return index < element->field_count ? &element->fields[index].attribute : NULL;
}

void tx_pack_free(tx_pack *pack)
{
    if (!pack)
        return;
    tx_allocator allocator = pack->arena.allocator;
    tx_arena_free(&pack->arena);
    tx_free(&allocator, pack, sizeof *pack);
}
