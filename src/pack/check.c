/* tx_check(): walks the packs, and looks at each attribute in the way that it is used. */
#include "base/utf8.h"
#include "formula/engine.h"
#include "pack/survey.h"
#include "syntax/arguments.h"

enum { LONGEST_FOLDER_PATH = 1000 };

typedef struct pack_checker {
    tx_survey survey;
    tx_pack *const *packs;
    size_t pack_count;
    bool lacks_a_pack; /* one could not be read, so not all that is defined is known */
    tx_pack_finding_fn *report;
    void *user;

    /* Where the walk is. */
    size_t pack;
    tx_map seen[TX_STORE_COUNT]; /* the variables that this pack has read so far */
    const tx_trigger *trigger;   /* NULL in a folder's own attributes */
    tx_regex *regex;             /* NULL if the trigger's is blank or did not compile */
    const tx_part *part;
    const tx_pack_field *field;
    tx_with_env source; /* what is being linted: the value, or one sort key in it */
    uint32_t offset;    /* where that starts in the value */
} pack_checker;

/* ---- Reporting ---- */

/* The message's span is in the attribute's value. */
static void report_finding(pack_checker *c, tx_finding_kind kind, const char *code,
                           const tx_error *message)
{
    if (c->survey.out_of_memory)
        return;
    char folder[LONGEST_FOLDER_PATH];
    tx_folder_path((const tx_folder *)tx_part_around(c->part, TX_PART_FOLDER), folder,
                   sizeof folder);
    tx_finding finding = {kind,          code,           message->message,
                          message->hint, message->start, message->end};
    c->report(c->user, &(tx_pack_finding){
                           .finding = &finding,
                           .pack = c->pack,
                           .part = c->part,
                           .attribute = c->field ? &c->field->attribute : NULL,
                           .line = c->field ? c->field->attribute.line : c->part->line,
                           .folder = folder,
                           .trigger = c->trigger ? c->trigger->element.part.name : "",
                       });
}

/* A message with a status is an error, and has that for its code. */
static void report_at(pack_checker *c, const char *code, tx_error *message, tx_span span)
{
    tx_at(message, span);
    if (message->code == TX_OK)
        report_finding(c, TX_FINDING_WARNING, code, message);
    else
        report_finding(c, TX_FINDING_ERROR, tx_status_name(message->code), message);
}

static tx_span whole_value(const pack_checker *c)
{
    return (tx_span){0, (uint32_t)tx_field_text(c->field).length};
}

/* From a span of the source that is being linted. */
static tx_span span_in_value(const pack_checker *c, size_t start, size_t end)
{
    tx_span span = tx_span_before_env(&c->source, (tx_span){(uint32_t)start, (uint32_t)end});
    return (tx_span){c->offset + span.start, c->offset + span.end};
}

/* ---- What an expression reads ---- */

static bool is_group_number(const char *name)
{
    return *name && name[strspn(name, "+-0123456789")] == '\0';
}

/* .NET allows only word characters in a group's name; any beyond ASCII may be one. */
static bool could_name_group(const char *name)
{
    for (const char *c = name; *c; c++) {
        bool is_letter = tx_ascii_lower(*c) >= 'a' && tx_ascii_lower(*c) <= 'z';
        if ((unsigned char)*c < 0x80 && !is_letter && !tx_is_digit(*c) && *c != '_')
            return is_group_number(name);
    }
    return true;
}

/* Of a pattern that did not compile, the text is all there is to go by. */
static bool has_group(const pack_checker *c, const char *name)
{
    tx_str pattern = c->trigger->pattern;
    if (!is_group_number(name))
        return tx_names_group(pattern, tx_str_of(name));
    double number;
    return c->regex ? tx_parse_number(name, TX_STRLEN, &number) && number >= 0 &&
                          (number < (double)tx_regex_group_count(c->regex) ||
                           tx_names_group(pattern, tx_str_of(name)))
                    : pattern.length > 0;
}

static void hint_capture(const tx_regex *regex, const char *name, tx_error *message)
{
    size_t groups = regex ? tx_regex_group_count(regex) : 0;
    if (is_group_number(name)) {
        if (groups == 2)
            tx_set_hint(message, "it has 1 group");
        else if (groups > 0)
            tx_set_hint(message, "it has %zu groups", groups - 1);
        return;
    }
    tx_suggestion nearest = tx_suggestion_for(tx_str_of(name));
    for (size_t group = 1; group < groups; group++)
        tx_consider(&nearest, tx_str_of(tx_regex_group_name(regex, group)));
    const tx_topic *topic;
    for (size_t i = 0; (topic = tx_topic_at(TX_TOPIC_SPECIAL_NAME, i)); i++)
        tx_consider_names(&nearest, topic->names);
    tx_suggest(message, &nearest);
}

static void check_capture(pack_checker *c, tx_str name, tx_span span)
{
    if (has_group(c, name.data))
        return;
    tx_error message;
    if (name.data[0] == '_')
        tx_set_error(&message, TX_ERROR_NAME, "unknown special name '%.*s'", TX_QUOTE(name));
    else if (!could_name_group(name.data))
        tx_set_error(&message, TX_ERROR_NAME, "unknown placeholder '%.*s'", TX_QUOTE(name));
    else if (c->trigger->pattern.length > 0)
        tx_set_error(&message, TX_OK, "the trigger's regex has no group '%.*s'", TX_QUOTE(name));
    else
        tx_set_error(&message, TX_OK, "the trigger has no regex to capture '%.*s'", TX_QUOTE(name));
    hint_capture(c->regex, name.data, &message);
    report_at(c, "missing-capture", &message, span);
}

/* Defined values have been pasted by now, all but those that go round in a circle. */
static void check_env(pack_checker *c, tx_str name, tx_span span)
{
    if (tx_find_env(&c->survey, c->part, name))
        return;
    tx_error message;
    tx_set_error(&message, TX_OK, "no folder around the trigger defines '%.*s'", TX_QUOTE(name));
    tx_hint_env(&c->survey, c->part, name, &message);
    report_at(c, "missing-env", &message, span);
}

static void check_variable(pack_checker *c, tx_store store, tx_str name, tx_span span)
{
    if (c->lacks_a_pack || tx_map_get(&c->seen[store], name))
        return;
    c->survey.out_of_memory |= !tx_map_put(&c->seen[store], name);
    if (tx_may_be_set(&c->survey, store, name))
        return;
    tx_error message;
    tx_set_error(&message, TX_OK, "the %s '%.*s' is read but never set", tx_stores[store].noun,
                 TX_QUOTE(name));
    tx_hint_variable(&c->survey, store, name, &message);
    /* A persistent variable may well be set elsewhere, unless the packs have one like it. */
    bool may_be_setting = tx_stores[store].is_persistent && !message.hint[0];
    report_at(c, may_be_setting ? "unset-persistent" : "unset-variable", &message, span);
}

static void on_read(void *user, const tx_read *read)
{
    pack_checker *c = user;
    if (read->kind != TX_READ_STORE || !read->name)
        return;
    tx_span span = span_in_value(c, read->start, read->end);
    if (read->store == TX_CAPTURES)
        check_capture(c, tx_str_of(read->name), span);
    else if (read->store == TX_ENV)
        check_env(c, tx_str_of(read->name), span);
    else if (read->store != TX_SPECIALS)
        check_variable(c, (tx_store)read->store, tx_str_of(read->name), span);
}

/* ---- Expressions ---- */

static void on_lint_finding(void *user, const tx_finding *finding)
{
    enum { MARGIN = 20 };
    pack_checker *c = user;
    tx_span span = {(uint32_t)finding->start, (uint32_t)finding->end};
    tx_error message;
    tx_set_error(&message, TX_OK, "%s", finding->text);
    tx_set_hint(&message, "%s", finding->detail);
    /* The attribute shows only the placeholder, so a fault in its value needs the text as well. */
    if (!finding->detail[0] && tx_touches_env(&c->source, span)) {
        size_t from = tx_utf8_floor(c->source.text, span.start > MARGIN ? span.start - MARGIN : 0);
        tx_set_hint(&message, "with the env values in, it reads: %.*s",
                    TX_QUOTE(tx_str_from(c->source.text, from)));
    }
    tx_at(&message, span_in_value(c, span.start, span.end));
    report_finding(c, finding->kind, finding->code, &message);
}

/* `source` lies within the value. */
static void check_expression(pack_checker *c, tx_mode mode, tx_str source)
{
    c->offset = tx_span_of(source, tx_field_text(c->field)).start;
    c->source = tx_paste_env(&c->survey, c->part, source);
    tx_str text = c->source.text;
    if (tx_lint(c->survey.engine, mode, text.data, text.length, on_lint_finding, on_read, c) !=
        TX_OK)
        c->survey.out_of_memory = true;
}

/* Returns NULL, with a finding, for a pattern that does not compile. */
static tx_regex *compile_pattern(pack_checker *c, tx_str pattern)
{
    tx_error error;
    tx_regex *regex = tx_regex_new(c->survey.engine, pattern.data, pattern.length, &error);
    if (regex)
        return regex;
    c->survey.out_of_memory |= error.code == TX_ERROR_MEMORY;
    /* Restoring control characters makes the pattern shorter than what the file has. */
    bool is_shortened = c->source.count == 0 && pattern.length != whole_value(c).end;
    tx_at(&error, is_shortened ? whole_value(c) : span_in_value(c, error.start, error.end));
    report_finding(c, error.code == TX_ERROR_REGEX ? TX_FINDING_ERROR : TX_FINDING_NOTE,
                   tx_status_name(error.code), &error);
    return NULL;
}

/* The keys are split before anything is expanded, so a comma in a placeholder splits too. */
static void check_sort_keys(pack_checker *c, tx_str value)
{
    tx_splitter keys = tx_split(value, TX_STR(","));
    for (tx_field written; tx_next_field(&keys, &written);) {
        tx_sort_key key;
        if (!tx_read_sort_key(written.text, &key)) {
            tx_error message;
            tx_set_error(&message, TX_ERROR_SYNTAX,
                         "a sort key must start with n+:, n-:, s+: or s-:");
            tx_set_hint(&message, "put a key that holds a comma in quotes");
            report_at(c, NULL, &message, tx_span_of(written.text, value));
            return;
        }
        /* Splitting turns escapes such as __LP__ into syntax that the lint would not see. */
        if (!tx_may_hold_escapes(key.source))
            check_expression(c, key.mode, key.source);
    }
}

static void check_value(pack_checker *c, tx_str value)
{
    tx_use use = c->field->attribute.use;
    if (c->field->role == TX_ROLE_REGEX)
        c->regex = compile_pattern(c, c->trigger->pattern);
    else if (use == TX_USE_REGEX)
        tx_regex_free(compile_pattern(c, value));
    else if (use == TX_USE_SORT_KEYS)
        check_sort_keys(c, value);
    else if (tx_is_expanded(use))
        check_expression(c, use == TX_USE_FORMULA ? TX_FORMULA : TX_TEMPLATE, value);

    if (!tx_is_expanded(use) || tx_has_placeholder(c->source.text))
        return;
    if (use == TX_USE_REGEX_TEMPLATE)
        tx_regex_free(compile_pattern(c, c->source.text));
    if (use == TX_USE_TEMPLATE && c->field->role == TX_ROLE_LEFT &&
        tx_str_starts(tx_str_of(c->part->name), TX_STR("List")))
        check_variable(c, TX_LISTS, c->source.text, whole_value(c));
}

static void check_field(pack_checker *c, const tx_pack_field *field)
{
    tx_arena_reset(&c->survey.scratch);
    c->field = field;
    c->source = (tx_with_env){.text = tx_field_text(field)};
    c->offset = 0;
    if (!tx_field_is_blank(field))
        check_value(c, tx_field_text(field));
}

/* ---- Actions on other triggers ---- */

/* An action's own pack is searched first. */
static const tx_trigger *find_target(const pack_checker *c, tx_str id)
{
    const tx_trigger *found = tx_find_trigger(c->packs[c->pack], id);
    for (size_t i = 0; i < c->pack_count && !found; i++)
        found = c->packs[i] ? tx_find_trigger(c->packs[i], id) : NULL;
    return found;
}

/* A fired trigger has the captures of its own regex, matched against TriggerText. If the action
 * skips that regex, it has none at all. */
static void check_firing(pack_checker *c, const tx_action *action)
{
    if (!(action->force & TX_FORCE_REGEX))
        return;
    const tx_trigger *fired =
        find_target(c, tx_field_text(tx_field_for(&action->element, TX_ROLE_TARGET)));
    const tx_captures_read *read = tx_map_get(&c->survey.captures_read, TX_KEY(fired));
    if (!read)
        return;
    tx_str capture = action->force & TX_FORCE_CONDITIONS ? read->in_actions : read->anywhere;
    if (capture.length == 0)
        return;
    tx_error message;
    tx_set_error(&message, TX_OK, "this skips the regex of a trigger that needs it");
    tx_set_hint(&message, "it reads ${%.*s}, and gets no captures from the trigger that fires it",
                TX_QUOTE(capture));
    c->field = tx_field_named(&action->element, "TriggerForce");
    report_at(c, "skipped-regex", &message, whole_value(c));
}

/* ---- The walk ---- */

static void check_part(pack_checker *c, const tx_part *part)
{
    const tx_element *element = (const tx_element *)part;
    c->part = part;
    c->trigger = (const tx_trigger *)tx_part_around(part, TX_PART_TRIGGER);
    if (part->kind == TX_PART_TRIGGER) {
        /* The other attributes may read its captures, wherever it stands among them. */
        tx_regex_free(c->regex);
        c->regex = NULL;
        check_field(c, tx_field_for(element, TX_ROLE_REGEX));
    }
    for (size_t i = 0; i < element->field_count; i++)
        if (element->fields[i].role != TX_ROLE_REGEX)
            check_field(c, &element->fields[i]);
    if (part->kind == TX_PART_ACTION)
        check_firing(c, (const tx_action *)part);
}

static void check_pack(pack_checker *c, const tx_pack *pack)
{
    for (size_t store = 0; store < TX_STORE_COUNT; store++)
        c->seen[store] = tx_map_of(&c->survey.engine->allocator, 0);
    for (const tx_part *part = pack->root; part && !c->survey.out_of_memory;
         part = tx_next_part(part, tx_can_take_effect(part)))
        if (tx_can_take_effect(part))
            check_part(c, part);
    for (size_t store = 0; store < TX_STORE_COUNT; store++)
        tx_map_free(&c->seen[store]);
}

tx_status tx_check(const tx_engine *engine, tx_pack *const *packs, size_t count,
                   tx_pack_finding_fn *report, void *user, tx_error *error)
{
    pack_checker c = {.packs = packs, .pack_count = count, .report = report, .user = user};
    for (size_t i = 0; i < count; i++)
        c.lacks_a_pack |= !packs[i];
    tx_survey_packs(&c.survey, engine, packs, count);
    for (; c.pack < count; c.pack++)
        if (packs[c.pack])
            check_pack(&c, packs[c.pack]);
    tx_regex_free(c.regex);
    tx_survey_free(&c.survey);
    if (!c.survey.out_of_memory)
        return TX_OK;
    tx_fail_memory(error);
    return TX_ERROR_MEMORY;
}
