/* Builds the model of a pack from its XML, with Expat. */
#include "base/builder.h"
#include "base/decode.h"
#include "base/sort.h"
#include "base/utf8.h"
#include "formula/engine.h"
#include "pack/model.h"
#include "state/party.h"
#include "state/stores.h"

#if TX_HAVE_EXPAT

#include <expat.h>

enum { DEEPEST_ELEMENT = 1000 };

/* What an open element is. The first six are parts, and equal their tx_part_kind. */
typedef enum xml_place {
    IN_FOLDER,
    IN_TRIGGER,
    IN_ACTION,
    IN_GROUP,
    IN_COMPARISON,
    IN_UNKNOWN,
    IN_DOCUMENT,
    IN_EXPORT,
    IN_CONFIGURATION,
    IN_FOLDERS,
    IN_TRIGGERS,
    IN_ACTIONS,
    IN_OLD_CONDITIONS,
    IN_SAVED,
    IN_SETUP,
    IN_IGNORED
} xml_place;

/* Which elements may stand where. NULL fits any name. An element that fits no row is unknown. */
static const struct {
    xml_place outer, inner;
    const char *names;
} layout[] = {
    {IN_ACTIONS, IN_ACTION, "Action"},
    {IN_ACTION, IN_GROUP, "Condition LoopCondition"},
    {IN_ACTION, IN_ACTIONS, "LoopActions"},
    {IN_ACTION, IN_OLD_CONDITIONS, "Conditions"},
    {IN_OLD_CONDITIONS, IN_COMPARISON, "Condition"},
    {IN_GROUP, IN_COMPARISON, "ConditionSingle"},
    {IN_GROUP, IN_GROUP, "ConditionGroup"},
    {IN_GROUP, IN_IGNORED, "ConditionComment"},
    {IN_TRIGGERS, IN_TRIGGER, "Trigger"},
    {IN_TRIGGER, IN_GROUP, "Condition"},
    {IN_TRIGGER, IN_ACTIONS, "Actions"},
    {IN_TRIGGER, IN_OLD_CONDITIONS, "Conditions"},
    {IN_FOLDERS, IN_FOLDER, "Folder"},
    {IN_FOLDER, IN_FOLDERS, "Folders"},
    {IN_FOLDER, IN_TRIGGERS, "Triggers"},
    {IN_DOCUMENT, IN_EXPORT, "TriggernometryExport"},
    {IN_DOCUMENT, IN_CONFIGURATION, "Configuration"},
    {IN_EXPORT, IN_FOLDER, "ExportedFolder"},
    {IN_EXPORT, IN_TRIGGER, "ExportedTrigger"},
    {IN_CONFIGURATION, IN_FOLDER, "Root"},
    {IN_CONFIGURATION, IN_SAVED, "PersistentVariables Constants"},
    {IN_SAVED, IN_SAVED, NULL},
    {IN_CONFIGURATION, IN_SETUP, "RepositoryRoot Substitutions"},
    {IN_SETUP, IN_SETUP, NULL},
    {IN_CONFIGURATION, IN_IGNORED, NULL},
    {IN_UNKNOWN, IN_IGNORED, NULL},
    {IN_IGNORED, IN_IGNORED, NULL},
};

/* Within a configuration file's <PersistentVariables> or <Constants>. Unlike the rest of a pack,
 * their values are the text of elements. */
typedef struct saved_reader {
    tx_pack *pack;
    size_t capacity;
    tx_saved_item item; /* as far as the open elements have told it */
    tx_builder text;
    bool is_leaf, is_in_collection;
} saved_reader;

typedef struct pack_reader {
    XML_Parser parser;
    tx_pack *pack;
    tx_error *error;
    bool failed;
    size_t skipped;       /* the blanks before the XML, which Expat would refuse */
    size_t counted, line; /* the line that the byte at `counted` is on */
    char line_end;

    tx_part *parent;      /* the innermost open part */
    const tx_part **link; /* where the next part is to be hung */
    size_t depth;
    unsigned char places[DEEPEST_ELEMENT + 1];
    saved_reader saved;
} pack_reader;

/* ---- Places in the text ---- */

static size_t parser_offset(const pack_reader *r)
{
    XML_Index index = XML_GetCurrentByteIndex(r->parser);
    return index < 0 ? r->counted : r->skipped + (size_t)index;
}

static size_t count_of(tx_str text, char c)
{
    size_t count = 0;
    for (size_t at; (at = tx_str_find_char(text, c)) != TX_NOWHERE; count++)
        text = tx_str_from(text, at + 1);
    return count;
}

/* The number of the line that a byte is on. This counts on from the last call, so the offsets must
 * never fall. A line ends in LF or CR LF or, in a file that has no LF, in CR. */
static size_t line_at(pack_reader *r, size_t offset)
{
    if (offset > r->counted) {
        r->line += count_of(tx_str_slice(r->pack->text, r->counted, offset), r->line_end);
        r->counted = offset;
    }
    return r->line;
}

/* Ends the parse after a failure whose error has been filled, and gives that error its line. */
static void stop_reading(pack_reader *r)
{
    r->failed = true;
    if (r->error->code == TX_ERROR_SYNTAX)
        r->error->start = r->error->end = line_at(r, parser_offset(r));
    XML_StopParser(r->parser, XML_FALSE);
}

/* ---- Parts ---- */

static const char *keep_string(pack_reader *r, const char *string)
{
    return tx_arena_string(&r->pack->arena, tx_str_of(string));
}

/* Expat tells only where the tag starts, so the values are found again by their quotes. */
static bool read_fields(pack_reader *r, tx_element *element, const char **attributes)
{
    size_t count = (size_t)XML_GetSpecifiedAttributeCount(r->parser) / 2, at = parser_offset(r);
    element->fields = tx_arena_array(&r->pack->arena, count, sizeof *element->fields);
    if (!element->fields)
        return false;
    const char *text = r->pack->text.data;
    for (size_t i = 0; i < count; i++) {
        size_t start = at + strcspn(text + at, "\"'") + 1;
        size_t end = (size_t)(strchr(text + start, text[start - 1]) - text);
        const char *name = keep_string(r, attributes[2 * i]);
        const char *value = keep_string(r, attributes[2 * i + 1]);
        if (!name || !value)
            return false;
        element->fields[element->field_count++] = (tx_pack_field){
            .attribute = {name, value, strlen(value), line_at(r, start), start, end, TX_USE_NONE},
            .role = TX_ROLE_OTHER};
        at = end + 1;
    }
    return true;
}

static void attach_group(tx_part *owner, const tx_condition *group)
{
    if (owner->kind == TX_PART_TRIGGER)
        ((tx_trigger *)owner)->condition = group;
    else if (strcmp(group->element.part.element, "LoopCondition") == 0)
        ((tx_action *)owner)->loop_condition = group;
    else if (owner->kind == TX_PART_ACTION)
        ((tx_action *)owner)->condition = group;
}

static bool resolve_part(pack_reader *r, tx_element *element)
{
    tx_pack *pack = r->pack;
    tx_part *part = &element->part;
    if (part->kind <= TX_PART_TRIGGER) {
        part->name = tx_text_named(element, "Name").data;
        part->id = tx_text_named(element, "Id").data;
    }
    switch (part->kind) {
    case TX_PART_FOLDER:
        ((tx_folder *)part)->parent = (const tx_folder *)r->parent;
        ((tx_folder *)part)->index = pack->folder_count++;
        return tx_resolve_folder(&pack->arena, (tx_folder *)part);
    case TX_PART_TRIGGER:
        pack->trigger_count++;
        ((tx_trigger *)part)->folder = (const tx_folder *)r->parent;
        return tx_resolve_trigger(&pack->arena, (tx_trigger *)part);
    case TX_PART_ACTION:
        ((tx_action *)part)->index = pack->action_count++;
        tx_resolve_action((tx_action *)part);
        return true;
    case TX_PART_GROUP:
        attach_group(r->parent, (tx_condition *)part);
        /* fall through */
    case TX_PART_COMPARISON:
        tx_resolve_condition((tx_condition *)part);
        return true;
    default:
        if (!pack->typed && tx_is_typed_action(part))
            pack->typed = part;
        return true;
    }
}

static bool open_part(pack_reader *r, tx_part_kind kind, const char *name, const char **attributes)
{
    static const size_t sizes[] = {sizeof(tx_folder),    sizeof(tx_trigger),   sizeof(tx_action),
                                   sizeof(tx_condition), sizeof(tx_condition), sizeof(tx_element)};
    tx_element *element = tx_arena_zeroed(&r->pack->arena, 1, sizes[kind]);
    if (!element)
        return false;
    tx_part *part = &element->part;
    *part = (tx_part){kind, true, line_at(r, parser_offset(r)), keep_string(r, name),
                      "",   "",   .parent = r->parent};
    if (!part->element || !read_fields(r, element, attributes) || !resolve_part(r, element))
        return false;
    part->enabled = tx_flag(element, "Enabled", kind != TX_PART_TRIGGER);
    for (size_t i = 0; i < element->field_count; i++)
        if (element->fields[i].attribute.use != TX_USE_NONE)
            element->fields[i].index = (uint32_t)r->pack->field_count++;
    *r->link = part;
    r->link = &part->first_child;
    r->parent = part;
    return true;
}

static int compare_order(void *unused, const void *first, const void *second)
{
    (void)unused;
    const tx_action *a = *(const tx_action *const *)first, *b = *(const tx_action *const *)second;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    return a->index < b->index ? -1 : a->index > b->index;
}

static bool list_actions(tx_arena *arena, const tx_part *owner, tx_actions *list)
{
    size_t capacity = 0;
    for (const tx_part *part = owner->first_child; part; part = part->next)
        if (part->kind == TX_PART_ACTION && part->enabled &&
            !TX_PUSH(arena, list->items, list->count, capacity, (const tx_action *)part))
            return false;
    tx_sort(list->items, list->count, sizeof(void *), compare_order, NULL);
    return true;
}

/* The condition of a trigger or an action. If it has none, it gets an empty And group. */
static tx_part *condition_of(tx_arena *arena, tx_part *owner, size_t line)
{
    const tx_condition *present = owner->kind == TX_PART_TRIGGER ? ((tx_trigger *)owner)->condition
                                                                 : ((tx_action *)owner)->condition;
    if (present)
        return (tx_part *)present;
    tx_condition *group = tx_arena_zeroed(arena, 1, sizeof *group);
    if (!group)
        return NULL;
    group->element.part =
        (tx_part){TX_PART_GROUP, true, line, "Conditions", "", "", .parent = owner};
    group->element.part.next = owner->first_child;
    group->grouping = TX_GROUP_AND;
    owner->first_child = &group->element.part;
    attach_group(owner, group);
    return &group->element.part;
}

/* The members of an old file's <Conditions> were read as children of the trigger or action itself.
 * Triggernometry adds them to the end of its condition, and so does this. */
static bool adopt_old_conditions(tx_arena *arena, tx_part *owner)
{
    const tx_part *first = NULL, **last = &first;
    for (const tx_part **link = &owner->first_child; *link;) {
        tx_part *part = (tx_part *)*link;
        if (part->kind != TX_PART_COMPARISON) {
            link = &part->next;
            continue;
        }
        *link = part->next;
        part->next = NULL;
        *last = part;
        last = &part->next;
    }
    tx_part *group = first ? condition_of(arena, owner, first->line) : NULL;
    if (!group)
        return !first;
    for (const tx_part *part = first; part; part = part->next)
        ((tx_part *)part)->parent = group;
    for (last = &group->first_child; *last;)
        last = &((tx_part *)*last)->next;
    *last = first;
    return true;
}

static bool close_part(pack_reader *r)
{
    tx_part *part = r->parent;
    r->link = &part->next;
    r->parent = (tx_part *)part->parent;
    if (part->kind != TX_PART_TRIGGER && part->kind != TX_PART_ACTION)
        return true;
    tx_actions *actions = part->kind == TX_PART_TRIGGER ? &((tx_trigger *)part)->actions
                                                        : &((tx_action *)part)->loop_actions;
    return adopt_old_conditions(&r->pack->arena, part) &&
           list_actions(&r->pack->arena, part, actions);
}

/* ---- Registering folders and triggers ---- */

static bool remember_id(tx_map *by_id, const tx_part *part)
{
    if (!part->id[0])
        return true;
    tx_id_key key = tx_key_of_id(tx_str_of(part->id));
    const tx_part **first = tx_map_put(by_id, TX_KEY(key));
    if (first && !*first)
        *first = part;
    return first != NULL;
}

/* Triggernometry registers all that is inside a folder's subfolders before its own triggers. */
static bool register_parts(tx_pack *pack, const tx_part *first, size_t *registered)
{
    for (const tx_part *part = first; part; part = part->next) {
        if (part->kind != TX_PART_FOLDER)
            continue;
        tx_folder *folder = (tx_folder *)part;
        pack->folders[folder->index] = folder;
        folder->first_trigger = *registered;
        if (!remember_id(&pack->folders_by_id, part) ||
            !register_parts(pack, part->first_child, registered))
            return false;
        folder->end_trigger = *registered;
    }
    for (const tx_part *part = first; part; part = part->next) {
        if (part->kind != TX_PART_TRIGGER)
            continue;
        ((tx_trigger *)part)->index = *registered;
        pack->triggers[(*registered)++] = (const tx_trigger *)part;
        if (!remember_id(&pack->triggers_by_id, part))
            return false;
    }
    return true;
}

static bool register_all(tx_pack *pack)
{
    size_t registered = 0;
    pack->folders = tx_arena_array(&pack->arena, pack->folder_count + 1, sizeof(void *));
    pack->triggers = tx_arena_array(&pack->arena, pack->trigger_count + 1, sizeof(void *));
    return pack->folders && pack->triggers && register_parts(pack, pack->root, &registered);
}

/* ---- Persistent variables and constants ---- */

static const char collections[] = "VariableList VariableDictionary VariableTable";

static bool add_saved_item(saved_reader *reader, const char *text)
{
    tx_pack *pack = reader->pack;
    reader->item.text = text;
    return !reader->item.name ||
           TX_PUSH(&pack->arena, pack->saved, pack->saved_count, reader->capacity, reader->item);
}

/* This and close_saved() are called for those two elements and all inside them. False when out of
 * memory. */
static bool open_saved(saved_reader *reader, tx_str element)
{
    reader->text = tx_builder_in(&reader->pack->arena, SIZE_MAX / 4);
    reader->is_leaf = true;
    int kind = tx_position_in("List Dict Table Scalar", element);
    if (kind >= 0)
        reader->item = (tx_saved_item){.store = tx_variable_store((tx_store_kind)kind, true)};
    if (tx_str_equal(element, TX_STR("Constants")))
        reader->item = (tx_saved_item){.store = TX_SPECIALS};
    if (tx_str_equal(element, TX_STR("VariableTableRow"))) {
        reader->item.row++;
        reader->item.column = 0;
    }
    if (tx_position_in(collections, element) < 0)
        return true;
    reader->is_in_collection = true;
    reader->item.row = 0;
    reader->item.key = "";
    return add_saved_item(reader, NULL);
}

/* A constant is what ${_const[name]} reads. */
static bool name_constant(saved_reader *reader, tx_str name)
{
    tx_builder body = tx_builder_in(&reader->pack->arena, SIZE_MAX / 4);
    tx_add(&body, TX_STR("_const["));
    tx_add(&body, name);
    tx_add_char(&body, ']');
    bool is_saved = tx_position_in(TX_VERSION_CONSTANTS, name) < 0;
    reader->item.name = is_saved ? tx_builder_finish(&body).data : NULL;
    return body.status == TX_OK;
}

static bool close_saved(saved_reader *reader, tx_str element)
{
    reader->is_in_collection &= tx_position_in(collections, element) < 0;
    if (!reader->is_leaf)
        return true;
    reader->is_leaf = false;
    tx_str text = tx_builder_finish(&reader->text);
    if (reader->text.status != TX_OK)
        return false;
    if (tx_str_equal(element, TX_STR("Value"))) {
        reader->item.column++;
        return add_saved_item(reader, text.data);
    }
    if (tx_position_in("Key string", element) < 0)
        return true;
    if (reader->item.store == TX_SPECIALS)
        return name_constant(reader, text);
    *(reader->is_in_collection ? &reader->item.key : &reader->item.name) = text.data;
    return true;
}

/* Two of the configuration's attributes make up what ${_ffxivpartyorder} reads. */
static bool save_party_setting(saved_reader *reader, const char **attributes)
{
    const char *mode = NULL, *jobs = NULL;
    for (; *attributes; attributes += 2) {
        mode = strcmp(attributes[0], "FfxivPartyOrdering") == 0 ? attributes[1] : mode;
        jobs = strcmp(attributes[0], "FfxivCustomPartyOrder") == 0 ? attributes[1] : jobs;
    }
    if (!mode && !jobs)
        return true;
    tx_builder setting = tx_builder_in(&reader->pack->arena, SIZE_MAX / 4);
    tx_add_string(&setting, mode ? mode : "CustomSelfFirst");
    tx_add_char(&setting, ' ');
    tx_add_string(&setting, jobs ? jobs : "");
    const char *text = tx_builder_finish(&setting).data;
    reader->item = (tx_saved_item){.store = TX_SPECIALS, .name = TX_PARTY_SETTING};
    bool is_saved = setting.status == TX_OK && add_saved_item(reader, text);
    reader->item.name = NULL;
    return is_saved;
}

/* ---- Parsing ---- */

/* These elements have attributes as parts do, but are not in the tree. */
static bool open_setup(pack_reader *r, const char *name, const char **attributes)
{
    tx_element *element = tx_arena_zeroed(&r->pack->arena, 1, sizeof *element);
    if (!element)
        return false;
    element->part.line = line_at(r, parser_offset(r));
    element->part.element = keep_string(r, name);
    return element->part.element && read_fields(r, element, attributes) &&
           tx_configure(r->pack, element);
}

static xml_place place_of(const pack_reader *r, tx_str name)
{
    xml_place outer = r->places[r->depth];
    /* An action that is no longer a loop may still have the body that it had as one. */
    if (outer == IN_ACTION && ((const tx_action *)r->parent)->op != TX_DO_LOOP &&
        tx_position_in("LoopCondition LoopActions", name) >= 0)
        return IN_IGNORED;
    for (size_t i = 0; i < TX_COUNT(layout); i++)
        if (layout[i].outer == outer &&
            (!layout[i].names || tx_position_in(layout[i].names, name) >= 0))
            return layout[i].inner;
    return IN_UNKNOWN;
}

static bool open_element(pack_reader *r, tx_str name, const char **attributes)
{
    xml_place place = place_of(r, name);
    if (r->depth == 0 && place == IN_UNKNOWN)
        return tx_fail(r->error, TX_ERROR_SYNTAX,
                       "not a Triggernometry export: the outermost element is %.*s",
                       TX_QUOTE(name));
    if (r->depth == DEEPEST_ELEMENT)
        return tx_fail(r->error, TX_ERROR_SYNTAX, "elements are nested more than %d deep",
                       DEEPEST_ELEMENT);
    r->places[++r->depth] = (unsigned char)place;
    if (place == IN_CONFIGURATION && !save_party_setting(&r->saved, attributes))
        return tx_fail_memory(r->error);
    if (place == IN_CONFIGURATION || place == IN_SETUP)
        return open_setup(r, name.data, attributes) || tx_fail_memory(r->error);
    bool ok = place == IN_SAVED
                  ? open_saved(&r->saved, name)
                  : place > IN_UNKNOWN || open_part(r, (tx_part_kind)place, name.data, attributes);
    return ok || tx_fail_memory(r->error);
}

static bool close_element(pack_reader *r, tx_str name)
{
    xml_place place = r->places[r->depth--];
    bool ok =
        place == IN_SAVED ? close_saved(&r->saved, name) : place > IN_UNKNOWN || close_part(r);
    return ok || tx_fail_memory(r->error);
}

static void XMLCALL on_start_tag(void *user, const char *name, const char **attributes)
{
    pack_reader *r = user;
    if (!r->failed && !open_element(r, tx_str_of(name), attributes))
        stop_reading(r);
}

static void XMLCALL on_end_tag(void *user, const char *name)
{
    pack_reader *r = user;
    if (!r->failed && !close_element(r, tx_str_of(name)))
        stop_reading(r);
}

static void XMLCALL on_text(void *user, const char *text, int length)
{
    pack_reader *r = user;
    if (r->saved.is_leaf)
        tx_add(&r->saved.text, (tx_str){text, (size_t)length});
}

/* No export has entities, and they can name other files or swell to gigabytes. */
static void XMLCALL on_entity(void *user, const char *name, int is_parameter, const char *value,
                              int length, const char *base, const char *system_id,
                              const char *public_id, const char *notation)
{
    pack_reader *r = user;
    (void)is_parameter, (void)value, (void)length, (void)base;
    (void)system_id, (void)public_id, (void)notation;
    tx_set_error(r->error, TX_ERROR_SYNTAX,
                 "an export may not declare XML entities, as this does: %.*s",
                 TX_QUOTE(tx_str_of(name)));
    stop_reading(r);
}

static bool explain_xml_error(pack_reader *r, const char *code_page)
{
    enum XML_Error cause = XML_GetErrorCode(r->parser);
    size_t at = parser_offset(r);
    bool is_cut = cause == XML_ERROR_NO_ELEMENTS || cause == XML_ERROR_UNCLOSED_TOKEN ||
                  cause == XML_ERROR_PARTIAL_CHAR || cause == XML_ERROR_UNCLOSED_CDATA_SECTION;
    bool is_undecoded = tx_utf8_fault(tx_str_from(r->pack->text, at)) == 0;
    tx_error *error = r->error;
    if (cause == XML_ERROR_NO_MEMORY)
        return tx_fail_memory(error);
    if (r->skipped == r->pack->text.length)
        return tx_fail(error, TX_ERROR_SYNTAX, "the file is empty");
    if (is_cut && r->depth > 0)
        return tx_fail(error, TX_ERROR_SYNTAX,
                       "the file ends before the export does; was all of it copied?");
    if (is_undecoded && code_page[0])
        return tx_fail(error, TX_ERROR_SYNTAX,
                       "the text is not in %s, as its XML declaration says; if it was saved as "
                       "UTF-8, make that encoding=\"utf-8\"",
                       code_page);
    if (is_undecoded)
        return tx_fail(error, TX_ERROR_SYNTAX,
                       "the text is not valid UTF-8 or UTF-16; save the file as UTF-8");
    if (r->depth == 0 && r->places[1])
        return tx_fail(error, TX_ERROR_SYNTAX, "there is more text after the end of the export");
    if (r->pack->text.data[r->skipped] != '<')
        return tx_fail(error, TX_ERROR_SYNTAX,
                       "not a Triggernometry export: it does not start with XML");
    if (cause == XML_ERROR_INVALID_TOKEN)
        return tx_fail(error, TX_ERROR_SYNTAX,
                       "malformed XML: a character is out of place, such as a bare &, < or \"");
    return tx_fail(error, TX_ERROR_SYNTAX, "malformed XML: %s", XML_ErrorString(cause));
}

static bool parse_xml(tx_pack *pack, const char *code_page, tx_error *error)
{
    tx_str xml = tx_trim_start(pack->text);
    pack_reader r = {.parser = XML_ParserCreate("UTF-8"),
                     .pack = pack,
                     .error = error,
                     .skipped = pack->text.length - xml.length,
                     .line = 1,
                     .line_end = tx_str_has(pack->text, '\n') ? '\n' : '\r',
                     .link = &pack->root,
                     .places = {IN_DOCUMENT},
                     .saved = {.pack = pack}};
    if (r.parser) {
        XML_SetUserData(r.parser, &r);
        XML_SetElementHandler(r.parser, on_start_tag, on_end_tag);
        XML_SetCharacterDataHandler(r.parser, on_text);
        XML_SetEntityDeclHandler(r.parser, on_entity);
        if (XML_Parse(r.parser, xml.data, (int)xml.length, true) != XML_STATUS_OK && !r.failed) {
            explain_xml_error(&r, code_page);
            stop_reading(&r);
        }
        XML_ParserFree(r.parser);
    }
    return !r.failed && ((r.parser && register_all(pack)) || tx_fail_memory(error));
}

#else

static bool parse_xml(tx_pack *pack, const char *code_page, tx_error *error)
{
    (void)pack, (void)code_page;
    return tx_fail(error, TX_ERROR_UNSUPPORTED, "this build has no XML parser to read packs with");
}

#endif

static bool keep_text(tx_pack *pack, tx_str text, tx_error *error)
{
    const char *copy = tx_arena_string(&pack->arena, text);
    pack->text = (tx_str){copy, text.length};
    return copy || tx_fail_memory(error);
}

static tx_pack *read_pack(const tx_allocator *allocator, const char *bytes, size_t length,
                          tx_code_page_fn *convert, void *user, tx_error *error)
{
    tx_error unwanted;
    error = error ? error : &unwanted;
    tx_pack *pack = tx_alloc_zeroed(allocator, sizeof *pack);
    if (!pack) {
        tx_fail_memory(error);
        return NULL;
    }
    tx_arena_init(&pack->arena, allocator, NULL, 0);
    const tx_allocator in_arena = tx_arena_allocator(&pack->arena);
    pack->folders_by_id = pack->triggers_by_id = tx_map_of(&in_arena, sizeof(void *));

    tx_decoder decoder = tx_decoder_of(allocator);
    tx_str given = tx_str_given(bytes, length), text;
    bool ok = tx_decode_file(&decoder, given, convert, user, &text, error) &&
              keep_text(pack, text, error);
    tx_decoder_free(&decoder); /* before Expat takes a copy of its own */
    ok = ok && parse_xml(pack, decoder.code_page, error);
    pack->doubts_code_page = ok && decoder.code_page[0] && !tx_str_equal(given, pack->text) &&
                             tx_utf8_fault(given) == TX_NOWHERE;
    if (!ok)
        tx_pack_free(pack);
    return ok ? pack : NULL;
}

tx_pack *tx_pack_read(const tx_engine *engine, const char *bytes, size_t length,
                      tx_code_page_fn *convert, void *user, tx_error *error)
{
    return read_pack(&engine->allocator, bytes, length, convert, user, error);
}

tx_pack *tx_pack_read_repository(const tx_repository *repository, const char *bytes, size_t length,
                                 tx_code_page_fn *convert, void *user, tx_error *error)
{
    const tx_subscription *subscription = (const tx_subscription *)repository;
    if (!subscription) {
        tx_set_error(error, TX_ERROR_USAGE, "there is no repository to read");
        return NULL;
    }
    tx_pack *pack = read_pack(&subscription->allocator, bytes, length, convert, user, error);
    if (!pack || tx_apply_subscription(pack, subscription))
        return pack;
    tx_pack_free(pack);
    tx_fail_memory(error);
    return NULL;
}
