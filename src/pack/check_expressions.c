/* The part of tx_check() that looks at a formula or a template. It pastes in what is known, hands
 * the text to tx_lint(), and adds what only the whole pack can tell: whether the captures,
 * variables and env values that it reads exist, and which values a placeholder can have. */
#include <stdio.h>

#include "base/utf8.h"
#include "formula/engine.h"
#include "inspect/for_game.h"
#include "pack/checker.h"
#include "syntax/access.h"
#include "syntax/arguments.h"
#include "syntax/template.h"

/* ---- What an expression reads ---- */

static bool is_group_number(const char *name)
{
    return *name && name[strspn(name, "+-0123456789")] == '\0';
}

/* .NET allows only word characters in a group's name; any beyond ASCII may be one. */
static bool could_name_group(const char *name)
{
    for (const char *c = name; *c; c++)
        if (!tx_is_word_byte(*c))
            return is_group_number(name);
    return true;
}

/* Of a pattern that did not compile, the text is all there is to go by. */
static bool has_group(const tx_checker *c, tx_str name)
{
    if (tx_names_group(&c->survey, c->trigger, name))
        return true;
    double number;
    if (!is_group_number(name.data) || !tx_parse_number(name.data, name.length, &number))
        return false;
    return c->regex ? number >= 0 && number < (double)tx_regex_group_count(c->regex)
                    : c->trigger->pattern.length > 0;
}

static void hint_capture(tx_checker *c, tx_str name, tx_error *message)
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

static void check_capture(tx_checker *c, tx_str name, tx_span span)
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
    /* Each regex needs its own mending, but a misspelt special name is the same mistake anywhere.
     */
    char subject[sizeof message.message + 32];
    snprintf(subject, sizeof subject, "%zu %s", message.code == TX_OK ? c->trigger->index : 0,
             message.message);
    tx_report_about(c, "missing-capture", tx_str_of(subject), &message, span);
}

/* Defined values have been pasted by now, all but those that go round in a circle. */
static void check_env(tx_checker *c, tx_str name, tx_span span)
{
    if (tx_find_env(&c->survey, c->part, name))
        return;
    tx_error message;
    tx_set_error(&message, TX_OK, "no folder around the trigger defines '%.*s'", TX_QUOTE(name));
    tx_hint_env(&c->survey, c->part, name, &message);
    tx_report_at(c, "missing-env", &message, span);
}

void tx_check_variable(tx_checker *c, tx_store store, tx_str name, tx_span span)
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
    tx_report_about(c, code, tx_parse_access(name).name, &message, span);
}

static void on_read(void *user, const tx_read *read)
{
    tx_checker *c = user;
    if (read->kind != TX_READ_STORE || !read->name)
        return;
    tx_span span = tx_span_in_value(c, read->start, read->end);
    if (read->store == TX_CAPTURES)
        check_capture(c, tx_str_of(read->name), span);
    else if (read->store == TX_ENV)
        check_env(c, tx_str_of(read->name), span);
    else if (read->store >= TX_SCALARS)
        tx_check_variable(c, (tx_store)read->store, tx_str_of(read->name), span);
}

/* ---- Mistakes that are valid syntax ---- */

/* Warns if an index that numbers sectors can fall outside the items. `first` is the number of the
 * first item: 0 in a pick, and 1 in a list. */
static void check_choices(tx_checker *c, tx_span span, tx_str index, tx_str items, tx_str separator,
                          int first)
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
    tx_report_about(c, "sector-index", tx_str_in(c->source.text, span), &message,
                    tx_span_in_value(c, span.start, span.end));
}

/* `call` is what follows "f:". */
static void check_pick(tx_checker *c, tx_span span, tx_str call)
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

static void check_sector_index(tx_checker *c, const tx_placeholder *placeholder)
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
static void check_after_index(tx_checker *c, const tx_placeholder *placeholder)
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
    tx_report_at(c, NULL, &message, tx_span_in_value(c, span.start, span.end));
}

static void check_indexes(tx_checker *c)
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
static bool reads_something(const tx_checker *c, tx_str body)
{
    tx_str prefix, rest;
    if (tx_str_cut(body, TX_STR(":"), &prefix, &rest))
        return tx_is_among("v var pv pvar l lvar pl plvar dvar pd tvar pt env func numeric",
                           prefix);
    return tx_names_group(&c->survey, c->trigger, body) ||
           tx_is_among("_me _ffxivplayer _idx _this _i", tx_parse_access(body).name);
}

static void check_dollars(tx_checker *c)
{
    tx_str text = c->source.text;
    if (c->part->kind == TX_PART_ACTION && ((const tx_action *)c->part)->op == TX_DO_SCRIPT)
        return; /* C# has $"{x}" */
    for (size_t open = 0; open < text.length; open++) {
        tx_str before = tx_str_slice(text, 0, open);
        if (text.data[open] != '{' || tx_str_ends(before, TX_STR("$")) ||
            tx_str_ends(before, TX_STR("＄")) || tx_str_ends(before, TX_STR("¤")))
            continue;
        size_t close = open + 1 + strcspn(text.data + open + 1, "{}");
        tx_str body = tx_str_slice(text, open + 1, close);
        if (text.data[close] != '}' || !reads_something(c, body))
            continue;
        tx_error message;
        tx_set_error(&message, TX_OK, "{%.*s} has no $ before it, so it stays as it is",
                     TX_QUOTE(body));
        tx_set_hint(&message, "write ${%.*s}", TX_QUOTE(body));
        tx_report_at(c, "missing-dollar", &message, tx_span_in_value(c, open, close + 1));
    }
}

/* ---- Expressions ---- */

/* Whether the placeholder that the text starts with can have a negative value. */
static bool may_be_negative(tx_checker *c, tx_str text)
{
    if (!tx_str_starts(text, TX_STR("$")) || text.length < 2)
        return true;
    size_t end = text.data[1] == '{' ? 3 + tx_find_outside(tx_str_from(text, 2), "}") : 2;
    return end > text.length ||
           tx_range_of(&c->survey, c->part, tx_str_slice(text, 0, end)).low < 0;
}

/* One rewrite mends all that Triggernometry lacks in an expression, so it is reported once. */
static void report_extra(tx_checker *c, tx_error *message, tx_span span)
{
    if (c->has_extras)
        return;
    c->has_extras = true;
    tx_str source = tx_touches_paste(&c->source, span) ? c->source.text : c->written;
    tx_error error;
    const char *advice =
        tx_game_advice(c->survey.engine, c->mode, source, &c->survey.scratch, &error);
    c->conversion = advice && advice[0] ? advice : NULL; /* too long for the message's own hint */
    if (!advice) {
        c->survey.out_of_memory |= error.code == TX_ERROR_MEMORY;
        tx_set_hint(message, "%s", error.message);
    }
    tx_report_in_pack(c, TX_FINDING_ERROR, "trigex-only", source, message);
    c->conversion = NULL;
}

static void on_lint_finding(void *user, const tx_finding *finding)
{
    enum { MARGIN = 20 };
    tx_checker *c = user;
    tx_span span = {(uint32_t)finding->start, (uint32_t)finding->end};
    tx_str at_fault = tx_str_in(c->source.text, span);
    if (strcmp(finding->code, "pasted-sign") == 0 && !may_be_negative(c, at_fault))
        return;
    tx_error message;
    tx_set_error(&message, TX_OK, "%s", finding->text);
    tx_set_hint(&message, "%s", finding->detail);
    /* The attribute shows only the placeholder, so a fault in its value needs the text as well. */
    if (!finding->detail[0] && tx_touches_paste(&c->source, span)) {
        size_t from = tx_utf8_floor(c->source.text, span.start > MARGIN ? span.start - MARGIN : 0);
        tx_str excerpt = tx_str_from(c->source.text, from);
        if (c->source.is_substituted)
            tx_set_hint(&message, "with the substitutions made, it reads: %.*s", TX_QUOTE(excerpt));
        else
            tx_set_hint(&message, "with the env values in, it reads: %.*s", TX_QUOTE(excerpt));
    }
    tx_at(&message, tx_span_in_value(c, span.start, span.end));
    /* A few bytes, such as a bracket, may be at fault for quite different reasons. */
    tx_str subject = at_fault.length > 2 ? at_fault : c->source.text;
    if (strcmp(finding->code, "trigex-only") == 0)
        report_extra(c, &message, span);
    else
        tx_report_in_pack(c, finding->kind, finding->code, subject, &message);
}

void tx_check_expression(tx_checker *c, tx_mode mode, tx_str source)
{
    c->offset = tx_span_of(source, tx_field_text(c->field)).start;
    c->written = source;
    c->mode = mode;
    c->has_extras = false;
    c->source = tx_paste_known(&c->survey, c->part, mode, source);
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
