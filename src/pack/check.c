/* tx_check(): walks the packs, and looks at each attribute in the way that it is used. */
#include <stdio.h>

#include "base/utf8.h"
#include "formula/engine.h"
#include "pack/patterns.h"
#include "pack/survey.h"
#include "syntax/access.h"
#include "syntax/arguments.h"
#include "syntax/template.h"

enum { LONGEST_SUBJECT = 1000 };

typedef struct pack_checker {
    tx_survey survey;
    tx_pack *const *packs;
    size_t pack_count;
    bool lacks_a_pack; /* one could not be read, so not all that is defined is known */
    tx_pack_finding_fn *report;
    void *user;

    /* Where the walk is. */
    size_t pack;
    tx_map seen[TX_STORE_COUNT];         /* the variables that this trigger has read so far */
    tx_map meant_names[TX_PART_UNKNOWN]; /* for check_name(), by the kind of part */
    bool has_met_typed_action;
    const tx_trigger *trigger; /* NULL in a folder's own attributes */
    tx_regex *regex;           /* NULL if the trigger's is blank or did not compile */
    const tx_part *part;
    const tx_pack_field *field;
    tx_with_env source; /* what is being linted: the value, or one sort key in it */
    uint32_t offset;    /* where that starts in the value */
    tx_str written;     /* the same without the env values */
    tx_mode mode;
    bool has_extras;        /* it has had its trigex-only warning */
    const char *conversion; /* if set, the hint of the finding that is being reported */
} pack_checker;

/* ---- Reporting ---- */

/* The message's span is in the attribute's value. Findings with one code and subject have one
 * cause. */
static void report_finding(pack_checker *c, tx_finding_kind kind, const char *code, tx_str subject,
                           const tx_error *message)
{
    if (c->survey.out_of_memory)
        return;
    char folder[TX_LONGEST_FOLDER_PATH], cause[LONGEST_SUBJECT + 32];
    tx_folder_path((const tx_folder *)tx_part_around(c->part, TX_PART_FOLDER), folder,
                   sizeof folder);
    int shown = (int)tx_utf8_cut(subject, LONGEST_SUBJECT).length;
    snprintf(cause, sizeof cause, "%s %.*s", code, shown, subject.data);
    tx_finding finding = {kind,
                          code,
                          message->message,
                          c->conversion ? c->conversion : message->hint,
                          message->start,
                          message->end};
    c->report(c->user, &(tx_pack_finding){
                           .finding = &finding,
                           .pack = c->pack,
                           .part = c->part,
                           .attribute = c->field ? &c->field->attribute : NULL,
                           .line = c->field ? c->field->attribute.line : c->part->line,
                           .folder = folder,
                           .trigger = c->trigger ? c->trigger->element.part.name : "",
                           .cause = cause,
                       });
}

/* A message with a status is an error, and has that for its code. */
static void report_about(pack_checker *c, const char *code, tx_str subject, tx_error *message,
                         tx_span span)
{
    tx_at(message, span);
    if (message->code == TX_OK)
        report_finding(c, TX_FINDING_WARNING, code, subject, message);
    else
        report_finding(c, TX_FINDING_ERROR, tx_status_name(message->code), subject, message);
}

/* For a message that tells its own cause. */
static void report_at(pack_checker *c, const char *code, tx_error *message, tx_span span)
{
    report_about(c, code, tx_str_of(message->message), message, span);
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
static bool has_group(const pack_checker *c, tx_str name)
{
    if (tx_names_group(&c->survey, c->trigger, name))
        return true;
    double number;
    if (!is_group_number(name.data) || !tx_parse_number(name.data, name.length, &number))
        return false;
    return c->regex ? number >= 0 && number < (double)tx_regex_group_count(c->regex)
                    : c->trigger->pattern.length > 0;
}

static void hint_capture(pack_checker *c, tx_str name, tx_error *message)
{
    size_t groups = c->regex ? tx_regex_group_count(c->regex) : 0;
    if (is_group_number(name.data)) {
        if (groups == 2)
            tx_set_hint(message, "it has 1 group");
        else if (groups > 0)
            tx_set_hint(message, "it has %zu groups", groups - 1);
        return;
    }
    tx_suggestion nearest = tx_suggestion_for(name);
    for (size_t group = 1; group < groups; group++)
        if (!tx_consider_in_budget(&c->survey, &nearest,
                                   tx_str_of(tx_regex_group_name(c->regex, group))))
            return;
    const tx_topic *topic;
    for (size_t i = 0; (topic = tx_topic_at(TX_TOPIC_SPECIAL_NAME, i)); i++)
        tx_consider_names(&nearest, topic->names);
    tx_suggest(message, &nearest);
}

static void check_capture(pack_checker *c, tx_str name, tx_span span)
{
    if (has_group(c, name))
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
    hint_capture(c, name, &message);
    /* Each regex needs its own mending, but a misspelt special name is the same slip anywhere. */
    char subject[sizeof message.message + 32];
    snprintf(subject, sizeof subject, "%zu %s", message.code == TX_OK ? c->trigger->index : 0,
             message.message);
    report_about(c, "missing-capture", tx_str_of(subject), &message, span);
}

/* In ${env:R}${env:L}, each folder defines the one that it wants. Those are pasted by now, so a
 * missing one has only other missing ones between it and a pasted value. */
static bool is_either_or(const pack_checker *c, tx_span span)
{
    enum { MOST_ALTERNATIVES = 8 };
    tx_str text = c->source.text;
    for (int i = 0; i < MOST_ALTERNATIVES; i++) {
        if (tx_adjoins_env(&c->source, span))
            return true;
        tx_str before = tx_str_slice(text, 0, span.start), after = tx_str_from(text, span.end);
        size_t open = tx_str_find_last_char(before, '$'), close = tx_str_find_char(after, '}');
        if (tx_str_ends(before, TX_STR("}")) && open != TX_NOWHERE &&
            tx_str_starts(tx_str_from(before, open), TX_STR("${env:")))
            span.start = (uint32_t)open;
        else if (tx_str_starts(after, TX_STR("${env:")) && close != TX_NOWHERE)
            span.end += (uint32_t)close + 1;
        else
            break;
    }
    return false;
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
    if (store == TX_SCALARS && tx_names_group(&c->survey, c->trigger, name))
        tx_set_hint(&message, "the regex has a group of that name, which ${%.*s} reads",
                    TX_QUOTE(name));
    else
        tx_hint_variable(&c->survey, store, name, &message);
    /* It may well be set outside these packs, unless they have one like it. */
    bool lacks_support = c->survey.awaits_support && !c->survey.has_support;
    const char *code = "unset-variable";
    if (!message.hint[0] && (tx_stores[store].is_persistent || lacks_support))
        code = tx_stores[store].is_persistent ? "unset-persistent" : "unset-shared";
    report_about(c, code, tx_parse_access(name).name, &message, span);
}

static void on_read(void *user, const tx_read *read)
{
    pack_checker *c = user;
    if (read->kind != TX_READ_STORE || !read->name)
        return;
    tx_span span = span_in_value(c, read->start, read->end);
    if (read->store == TX_CAPTURES)
        check_capture(c, tx_str_of(read->name), span);
    else if (read->store == TX_ENV &&
             !is_either_or(c, (tx_span){(uint32_t)read->start, (uint32_t)read->end}))
        check_env(c, tx_str_of(read->name), span);
    else if (read->store >= TX_SCALARS)
        check_variable(c, (tx_store)read->store, tx_str_of(read->name), span);
}

/* ---- Slips that are valid syntax ---- */

/* `first` is the number of the first item. */
static void check_choices(pack_checker *c, tx_span span, tx_str index, tx_str items,
                          tx_str separator, int first)
{
    tx_range range = tx_range_of(&c->survey, c->part, index);
    if (!range.is_sectors || range.low < 0)
        return;
    size_t count = 0;
    tx_splitter fields = tx_split(items, separator);
    for (tx_field field; tx_next_field(&fields, &field);)
        count++;
    tx_error message;
    if (range.low < first) {
        tx_set_error(&message, TX_OK, "a list starts at 1, but the sectors start at 0");
        tx_set_hint(&message,
                    "add 1 to the index, or sector 0 gives a blank and the others the item before");
    } else if (count > 0 && !tx_has_placeholder(items) && range.high - first >= (double)count &&
               range.high < INT32_MAX) {
        tx_set_error(&message, TX_OK, "the index goes up to %d, but the last item is number %d",
                     (int)range.high, (int)count - 1 + first);
        tx_set_hint(&message, "the sectors beyond it give a blank");
    } else {
        return;
    }
    report_about(c, "sector-index", tx_str_in(c->source.text, span), &message,
                 span_in_value(c, span.start, span.end));
}

/* `call` is what follows "f:". */
static void check_pick(pack_checker *c, tx_span span, tx_str call)
{
    size_t open = tx_find_outside(call, "(:"), colon = tx_find_outside(call, ":");
    if (open == colon || colon == call.length || !tx_is_among("pick", tx_str_slice(call, 0, open)))
        return;
    tx_str arguments = tx_str_slice(call, open + 1, colon);
    arguments.length = tx_find_outside(arguments, ")");
    size_t comma = tx_find_outside(arguments, ",");
    tx_str separator =
        comma < arguments.length ? tx_unquote(tx_str_from(arguments, comma + 1)).text : TX_STR(",");
    if (separator.length > 0 && !tx_has_placeholder(separator) && !tx_may_hold_escapes(separator))
        check_choices(c, span, tx_str_slice(arguments, 0, comma), tx_str_from(call, colon + 1),
                      separator, 0);
}

static void check_sector_index(pack_checker *c, const tx_placeholder *placeholder)
{
    tx_str body = tx_str_in(c->source.text, placeholder->body);
    size_t colon = tx_find_outside(body, ":");
    if (colon == body.length || placeholder->child_count == 0)
        return;
    tx_str prefix = tx_str_slice(body, 0, colon), rest = tx_trim_end(tx_str_from(body, colon + 1));
    size_t open = tx_find_outside(rest, "[");
    bool is_temporary = tx_is_among("?l ?lvar", prefix);
    if (tx_is_among("f func", prefix))
        check_pick(c, placeholder->span, rest);
    else if ((is_temporary || tx_is_among("l lvar pl plvar", prefix)) && open < rest.length &&
             tx_str_ends(rest, TX_STR("]")))
        check_choices(c, placeholder->span, tx_str_slice(rest, open + 1, rest.length - 1),
                      tx_str_slice(rest, 0, is_temporary ? open : 0), TX_STR(","), 1);
}

/* The lint cannot judge a special name until its index is pasted, but in ${_party[${id}],name} the
 * comma is wrong whatever the index is. */
static void check_after_index(pack_checker *c, const tx_placeholder *placeholder)
{
    tx_str body = tx_trim(tx_str_in(c->source.text, placeholder->body));
    size_t open = tx_find_outside(body, "[");
    if (placeholder->child_count == 0 || open == body.length ||
        !tx_is_among("_entity _ffxiventity _party _ffxivparty _job", tx_str_slice(body, 0, open)))
        return;
    size_t close = open + tx_find_outside(tx_str_from(body, open), "]");
    tx_str rest = tx_trim(tx_str_from(body, close + (close < body.length)));
    if (rest.length == 0 || tx_str_has(rest, '.') || tx_has_placeholder(rest))
        return;
    tx_error message;
    tx_set_error(&message, TX_ERROR_SYNTAX, "expected a '.' before the entity's property");
    tx_hint_full_width(&message, rest);
    tx_span span = tx_span_of(rest, c->source.text);
    report_at(c, NULL, &message, span_in_value(c, span.start, span.end));
}

static void check_indexes(pack_checker *c)
{
    tx_template tree;
    tx_error error;
    if (!tx_parse_template(c->source.text, c->survey.engine->limits[TX_LIMIT_NESTING],
                           &c->survey.scratch, &tree, &error)) {
        c->survey.out_of_memory |= error.code == TX_ERROR_MEMORY;
        return;
    }
    for (size_t i = 0; i + 1 < tree.count; i++) {
        check_sector_index(c, &tree.placeholders[i]);
        check_after_index(c, &tree.placeholders[i]);
    }
}

/* Braces are common in JSON and in formats such as {0}, so only these bodies are suspect. */
static bool reads_something(const pack_checker *c, tx_str body)
{
    size_t colon = tx_str_find_char(body, ':');
    if (colon != TX_NOWHERE)
        return tx_is_among("v var pv pvar l lvar pl plvar dvar pd tvar pt env func numeric",
                           tx_str_slice(body, 0, colon));
    return tx_names_group(&c->survey, c->trigger, body) ||
           tx_is_among("_me _ffxivplayer _idx _this _i", tx_parse_access(body).name);
}

static void check_dollars(pack_checker *c)
{
    tx_str text = c->source.text;
    if (c->part->kind == TX_PART_ACTION && ((const tx_action *)c->part)->op == TX_DO_SCRIPT)
        return; /* C# has $"{x}" */
    for (size_t open = 0; open < text.length; open++) {
        tx_str before = tx_str_slice(text, 0, open);
        if (text.data[open] != '{' || tx_str_ends(before, TX_STR("$")) ||
            tx_str_ends(before, TX_STR("＄")))
            continue;
        size_t close = open + 1 + strcspn(text.data + open + 1, "{}");
        tx_str body = tx_str_slice(text, open + 1, close);
        if (text.data[close] != '}' || !reads_something(c, body))
            continue;
        tx_error message;
        tx_set_error(&message, TX_OK, "{%.*s} has no $ before it, so it stays as it is",
                     TX_QUOTE(body));
        tx_set_hint(&message, "write ${%.*s}", TX_QUOTE(body));
        report_at(c, "missing-dollar", &message, span_in_value(c, open, close + 1));
    }
}

/* ---- Expressions ---- */

/* The text starts with the placeholder in question. */
static bool may_be_negative(pack_checker *c, tx_str text)
{
    if (!tx_str_starts(text, TX_STR("$")) || text.length < 2)
        return true;
    size_t end = text.data[1] == '{' ? 3 + tx_find_outside(tx_str_from(text, 2), "}") : 2;
    return end > text.length ||
           tx_range_of(&c->survey, c->part, tx_str_slice(text, 0, end)).low < 0;
}

/* This hint is too long for a tx_error. */
static void keep_conversion(void *user, const char *text, size_t length)
{
    static const char format[] = N_("in Triggernometry, write: %.*s");
    pack_checker *c = user;
    char *hint = tx_arena_alloc(&c->survey.scratch, sizeof format + length);
    c->survey.out_of_memory |= !hint;
    if (hint)
        snprintf(hint, sizeof format + length, format, (int)length, text);
    c->conversion = hint;
}

/* One rewrite mends all that Triggernometry lacks in an expression, so it is reported once. */
static void report_extra(pack_checker *c, tx_error *message, tx_span span)
{
    if (c->has_extras)
        return;
    c->has_extras = true;
    tx_str source = tx_touches_env(&c->source, span) ? c->source.text : c->written;
    tx_error error;
    if (tx_convert(c->survey.engine, NULL, c->mode, source.data, source.length, keep_conversion, c,
                   &error) != TX_OK) {
        c->survey.out_of_memory |= error.code == TX_ERROR_MEMORY;
        tx_set_hint(message, "%s", error.message);
    }
    report_finding(c, TX_FINDING_WARNING, "trigex-only", source, message);
    c->conversion = NULL;
}

static void on_lint_finding(void *user, const tx_finding *finding)
{
    enum { MARGIN = 20 };
    pack_checker *c = user;
    tx_span span = {(uint32_t)finding->start, (uint32_t)finding->end};
    tx_str at_fault = tx_str_in(c->source.text, span);
    if (strcmp(finding->code, "pasted-sign") == 0 && !may_be_negative(c, at_fault))
        return;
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
    /* A few bytes, such as a bracket, may be at fault for quite different reasons. */
    tx_str subject = at_fault.length > 2 ? at_fault : c->source.text;
    if (strcmp(finding->code, "trigex-only") == 0)
        report_extra(c, &message, span);
    else
        report_finding(c, finding->kind, finding->code, subject, &message);
}

/* `source` lies within the value. */
static void check_expression(pack_checker *c, tx_mode mode, tx_str source)
{
    c->offset = tx_span_of(source, tx_field_text(c->field)).start;
    c->written = source;
    c->mode = mode;
    c->has_extras = false;
    c->source = tx_paste_env(&c->survey, c->part, source);
    tx_str text = c->source.text;
    if (mode == TX_TEMPLATE && !strpbrk(text.data, "${") && !strstr(text.data, "＄"))
        return; /* plain text */
    if (tx_lint(c->survey.engine, mode, text.data, text.length, on_lint_finding, on_read, c) !=
        TX_OK)
        c->survey.out_of_memory = true;
    if (strpbrk(text.data, "(["))
        check_indexes(c);
    check_dollars(c);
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
                   tx_status_name(error.code), pattern, &error);
    return NULL;
}

static void check_trigger_regex(pack_checker *c)
{
    const tx_trigger *trigger = c->trigger;
    c->regex = compile_pattern(c, trigger->pattern);
    if (trigger->source != TX_SOURCE_LOG && trigger->source != TX_SOURCE_NETWORK)
        return;
    tx_error why;
    const char *code =
        tx_pattern_trouble(trigger->pattern, trigger->source == TX_SOURCE_NETWORK, &why);
    if (code)
        report_at(c, code, &why, whole_value(c));
}

/* The keys are split before anything is expanded, so a comma in a placeholder splits too. */
static void check_sort_keys(pack_checker *c, tx_str value)
{
    tx_splitter keys = tx_split(value, TX_STR(","));
    for (tx_field written; tx_next_field(&keys, &written);) {
        tx_sort_key key;
        tx_error message;
        if (!tx_read_sort_key(written.text, &key, &message)) {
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
        check_trigger_regex(c);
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

static void report_unknown_value(pack_checker *c, tx_str value)
{
    const char *name = c->field->attribute.name;
    tx_suggestion nearest = tx_suggestion_for(value);
    tx_consider_actions(&nearest, name);
    bool is_operation = c->part->kind == TX_PART_ACTION &&
                        ((const tx_action *)c->part)->op == TX_DO_UNKNOWN &&
                        (strcmp(name, "ActionType") == 0 || strstr(name, "Op") ||
                         strcmp(name, "KeypressType") == 0);
    tx_error message;
    if (is_operation)
        tx_set_error(&message, TX_OK, "unknown %s '%.*s', so the action was not checked", name,
                     TX_QUOTE(value));
    else
        tx_set_error(&message, TX_OK, "unknown %s '%.*s'", name, TX_QUOTE(value));
    tx_suggest(&message, &nearest);
    report_at(c, is_operation ? "unknown-action" : "unknown-setting", &message, whole_value(c));
}

/* Triggernometry skips an attribute that it does not know. Its versions have many that mean nothing
 * to trigex, so only a name that is nearly one with a meaning is suspect. */
static void check_name(pack_checker *c, const char *name)
{
    enum { MOST_SLIPS = 2, MOST_NAMES = 1000 };
    tx_map *meant_names = &c->meant_names[c->part->kind];
    tx_suggestion *nearest = tx_map_get(meant_names, tx_str_of(name));
    if (!nearest) {
        if (tx_map_count(meant_names) == MOST_NAMES)
            return;
        if (!(nearest = tx_map_put(meant_names, tx_str_of(name)))) {
            c->survey.out_of_memory = true;
            return;
        }
        *nearest = tx_suggestion_for(tx_str_of(name));
        if (nearest->distance > MOST_SLIPS + 1)
            nearest->distance = MOST_SLIPS + 1;
        tx_consider_attributes(nearest, c->part->kind);
    }
    if (nearest->best.length == 0 || tx_str_equal(nearest->best, nearest->typed))
        return;
    tx_error message;
    tx_set_error(&message, TX_OK, "unknown attribute '%.*s', which has no effect",
                 TX_QUOTE(nearest->typed));
    tx_suggest(&message, nearest);
    report_at(c, "unknown-attribute", &message, whole_value(c));
}

static void check_field(pack_checker *c, const tx_pack_field *field)
{
    tx_arena_reset(&c->survey.scratch);
    c->field = field;
    c->source = (tx_with_env){.text = tx_field_text(field)};
    c->offset = 0;
    if (field && field->is_unknown)
        report_unknown_value(c, tx_field_text(field));
    else if (field && field->attribute.use == TX_USE_NONE)
        check_name(c, field->attribute.name);
    else if (!tx_field_is_blank(field))
        check_value(c, tx_field_text(field));
}

/* ---- Actions on other triggers ---- */

/* An action's own pack is searched first. */
static const void *find_target(const pack_checker *c, tx_str id, bool is_folder)
{
    const void *found = NULL;
    for (size_t i = 0; i <= c->pack_count && !found; i++) {
        const tx_pack *pack = c->packs[i == 0 ? c->pack : i - 1];
        if (pack)
            found = is_folder ? (const void *)tx_find_folder(pack, id) : tx_find_trigger(pack, id);
    }
    return found;
}

/* A fired trigger has the captures of its own regex, matched against TriggerText. If the action
 * skips that regex, it has none at all. */
static void check_firing(pack_checker *c, const tx_action *action, const tx_trigger *fired)
{
    if (!(action->force & TX_FORCE_REGEX))
        return;
    uintptr_t address = (uintptr_t)fired;
    const tx_captures_read *read = tx_map_get(&c->survey.captures_read, TX_KEY(address));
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
    report_about(c, "skipped-regex", tx_str_of(fired->element.part.id), &message, whole_value(c));
}

static void check_target(pack_checker *c, const tx_action *action)
{
    if (action->op < TX_DO_FIRE_TRIGGER || action->op > TX_DO_CANCEL_FOLDER ||
        action->op == TX_DO_CANCEL_ALL)
        return;
    bool is_folder = action->op >= TX_DO_ENABLE_FOLDER;
    c->field = tx_field_for(&action->element, TX_ROLE_TARGET);
    tx_str id = tx_field_text(c->field);
    const void *target = find_target(c, id, is_folder);
    bool is_unchosen = id.data[strspn(id.data, "0- ")] == '\0';
    if (target && action->op == TX_DO_FIRE_TRIGGER)
        check_firing(c, action, target);
    if (target || (c->lacks_a_pack && !is_unchosen))
        return;
    tx_error message;
    if (is_unchosen)
        tx_set_error(&message, TX_OK, "this action has no trigger or folder chosen to act on");
    else if (is_folder)
        tx_set_error(&message, TX_OK, "no folder in the given files has this ID");
    else
        tx_set_error(&message, TX_OK, "no trigger in the given files has this ID");
    if (!is_unchosen)
        tx_set_hint(
            &message,
            "if it is in another pack, check the two together; otherwise choose it again in the action");
    report_about(c, "missing-target", id, &message, whole_value(c));
}

/* ---- The walk ---- */

static void report_unknown_part(pack_checker *c, const tx_part *part)
{
    tx_error message;
    c->field = NULL;
    if (!tx_is_typed_action(part)) {
        tx_set_error(&message, TX_OK, "the element <%.*s> is unknown here, and was not checked",
                     TX_QUOTE(tx_str_of(part->element)));
        report_at(c, "unknown-element", &message, whole_value(c));
    } else if (!c->has_met_typed_action) {
        c->has_met_typed_action = true;
        tx_set_error(
            &message, TX_OK,
            "actions such as <%.*s> are in a newer form that is unknown to trigex, and were not checked",
            TX_QUOTE(tx_str_of(part->element)));
        tx_set_hint(&message,
                    "export the pack from a released Triggernometry, which writes <Action>");
        report_at(c, "unknown-action", &message, whole_value(c));
    }
}

static void leave_trigger(pack_checker *c)
{
    tx_regex_free(c->regex);
    c->regex = NULL;
    for (size_t store = 0; store < TX_STORE_COUNT; store++)
        tx_map_free(&c->seen[store]);
}

static void check_part(pack_checker *c, const tx_part *part)
{
    const tx_element *element = (const tx_element *)part;
    c->part = part;
    c->trigger = (const tx_trigger *)tx_part_around(part, TX_PART_TRIGGER);
    if (part->kind == TX_PART_UNKNOWN) {
        report_unknown_part(c, part);
        return;
    }
    if (part->kind == TX_PART_TRIGGER) {
        leave_trigger(c);
        /* The other attributes may read its captures, wherever it stands among them. */
        check_field(c, tx_field_for(element, TX_ROLE_REGEX));
    }
    for (size_t i = 0; i < element->field_count; i++)
        if (element->fields[i].role != TX_ROLE_REGEX)
            check_field(c, &element->fields[i]);
    if (part->kind == TX_PART_ACTION)
        check_target(c, (const tx_action *)part);
}

static void report_code_page(pack_checker *c, const tx_pack *pack)
{
    tx_error message;
    tx_set_error(&message, TX_OK,
                 "the file looks like UTF-8, but was read as its XML declaration says");
    tx_set_hint(&message, "if its text is garbled, make the declaration encoding=\"utf-8\"");
    c->part = pack->root;
    c->trigger = NULL;
    c->field = NULL;
    report_at(c, "code-page", &message, whole_value(c));
}

static void check_pack(pack_checker *c, const tx_pack *pack)
{
    c->has_met_typed_action = false;
    if (pack->doubts_code_page && pack->root)
        report_code_page(c, pack);
    for (const tx_part *part = pack->root; part && !c->survey.out_of_memory;
         part = tx_next_part(part, tx_can_take_effect(part)))
        if (tx_can_take_effect(part))
            check_part(c, part);
}

tx_status tx_check(const tx_engine *engine, tx_pack *const *packs, size_t count,
                   tx_pack_finding_fn *report, void *user, tx_error *error)
{
    pack_checker c = {.packs = packs, .pack_count = count, .report = report, .user = user};
    for (size_t i = 0; i < count; i++)
        c.lacks_a_pack |= !packs[i];
    for (size_t store = 0; store < TX_STORE_COUNT; store++)
        c.seen[store] = tx_map_of(&engine->allocator, 0);
    for (size_t kind = 0; kind < TX_COUNT(c.meant_names); kind++)
        c.meant_names[kind] = tx_map_of(&engine->allocator, sizeof(tx_suggestion));
    tx_survey_packs(&c.survey, engine, packs, count);
    for (; c.pack < count; c.pack++)
        if (packs[c.pack])
            check_pack(&c, packs[c.pack]);
    leave_trigger(&c);
    for (size_t kind = 0; kind < TX_COUNT(c.meant_names); kind++)
        tx_map_free(&c.meant_names[kind]);
    tx_survey_free(&c.survey);
    if (!c.survey.out_of_memory)
        return TX_OK;
    tx_fail_memory(error);
    return TX_ERROR_MEMORY;
}
