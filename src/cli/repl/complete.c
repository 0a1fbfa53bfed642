#include "cli/repl/complete.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/repl/repl.h"
#include "cli/repl/words.h"
#include "cli/stores.h"
#include "cli/terminal.h"
#include "cli/topics.h"

enum { MAX_NESTING = 64 };

typedef struct search {
    const workspace *space;
    const char *typed; /* the end of the line, which a choice must start with */
    const char *lead;  /* what offer_item() puts before a name */
    completion found;
} search;

static void add_choice(search *s, char *choice)
{
    completion *found = &s->found;
    found->choices = must_have(realloc(found->choices, (found->count + 1) * sizeof(char *)));
    found->choices[found->count++] = choice;
}

/* A name with control characters is left out: it would be echoed as it is. */
static void offer(search *s, const char *lead, const char *name, const char *tail)
{
    char *choice = format_text("%s%s%s", lead, name, tail);
    bool fits = strncasecmp(choice, s->typed, strlen(s->typed)) == 0;
    for (const char *at = choice; fits && *at;) {
        character c = character_at(at, strlen(at));
        fits = !c.is_escaped;
        at += c.length;
    }
    if (fits)
        add_choice(s, choice);
    else
        free(choice);
}

static void offer_topics(search *s, tx_topic_kind kind, const char *tail)
{
    const tx_topic *topic = NULL;
    for (size_t i = 0; (topic = tx_topic_at(kind, i)); i++) {
        char name[TOPIC_NAME_SIZE];
        for (const char *names = topic->names; next_topic_name(&names, name);)
            offer(s, "", name, tail);
    }
}

/* The items of one list or table come in a row, and count once. */
static void offer_item(void *user, const tx_item *item)
{
    search *s = user;
    const completion *found = &s->found;
    if (found->count == 0 ||
        strncmp(found->choices[found->count - 1], s->lead, strlen(s->lead)) != 0 ||
        strcmp(found->choices[found->count - 1] + strlen(s->lead), item->name) != 0)
        offer(s, s->lead, item->name, "");
}

static void offer_store(search *s, tx_store store, const char *lead)
{
    s->lead = lead;
    tx_state_visit(s->space->state, store, offer_item, s);
}

static void offer_bare_names(search *s)
{
    for (size_t i = 0; i < s->space->names.count; i++)
        offer(s, "", s->space->names.items[i].name, "");
}

static void offer_entities(search *s)
{
    for (const tx_entity *each = NULL; (each = tx_entity_next(s->space->state, each));)
        if (*tx_entity_text(each, tx_property("Name")))
            offer(s, "", tx_entity_text(each, tx_property("Name")), "");
}

/* What follows the last of those bytes, or all of the text. */
static const char *after_last(const char *text, const char *bytes)
{
    const char *start = text + strlen(text);
    while (start > text && !strchr(bytes, start[-1]))
        start--;
    return start;
}

/* ---- Formulas ---- */

/* The name that the text ends with. Digits before it are a number, as in 90deg. */
static const char *last_name(const char *text)
{
    static const char *const operators[] = {"√", "°", "≥", "≤", "≠",  "≈",
                                            "⊕", "×", "÷", "−", "（", "，"};
    const char *name = after_last(text, BLANKS "+-*/%^&|~!?:<>=,.()[]{}\"");
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        for (const char *found = NULL; (found = strstr(name, operators[i]));)
            name = found + strlen(operators[i]);
    return name + strspn(name, "0123456789");
}

/* A whole spelling becomes its symbol; so does the start of one, if nothing else fits. */
static bool offer_symbol(search *s, bool may_be_partial)
{
    static const struct {
        const char *spelling, *symbol;
    } symbols[] = {{"theta", "θ"},   {"reltheta", "relθ("}, {"istheta", "isθbetween("},
                   {"pi", "π"},      {"deg", "°"},          {"degree", "°"},
                   {"degrees", "°"}, {"sqrt", "√"}};
    size_t length = strlen(s->typed);
    for (size_t i = 0; i < COUNT_OF(symbols) && length > 0; i++) {
        if (strncmp(symbols[i].spelling, s->typed, length + !may_be_partial) == 0) {
            add_choice(s, must_have(strdup(symbols[i].symbol)));
            return true;
        }
    }
    return false;
}

static void complete_formula(search *s, const char *text)
{
    static const char *const members[] = {"x", "y", "r", "θ", "heading"};
    s->typed = last_name(text);
    if (offer_symbol(s, false))
        return;
    if (s->typed > text && s->typed[-1] == '.') {
        for (size_t i = 0; i < COUNT_OF(members); i++)
            offer(s, "", members[i], "");
        return;
    }
    offer_bare_names(s);
    offer_topics(s, TX_TOPIC_FUNCTION, "(");
    offer_topics(s, TX_TOPIC_CONSTANT, "");
    if (s->found.count == 0)
        offer_symbol(s, true);
}

/* ---- Placeholders ---- */

/* The body of the innermost placeholder that is still open, or NULL. */
static const char *open_placeholder(const char *line)
{
    const char *bodies[MAX_NESTING];
    size_t depth = 0;
    for (; *line; line++) {
        if (line[0] == '$' && line[1] == '{' && depth < MAX_NESTING)
            bodies[depth++] = line + 2;
        else if (*line == '}' && depth > 0)
            depth--;
    }
    return depth > 0 ? bodies[depth - 1] : NULL;
}

static bool is_inside(const char *text, const char *brackets)
{
    const char *last = after_last(text, brackets);
    return last > text && last[-1] == brackets[0];
}

static bool has_prefix(const char *body, const char *short_form, const char *long_form)
{
    return strncasecmp(body, short_form, strlen(short_form)) == 0 ||
           strncasecmp(body, long_form, strlen(long_form)) == 0;
}

static void complete_special(search *s, const char *body)
{
    if (is_inside(body, "[]")) {
        s->typed = after_last(body, "[");
        offer_entities(s);
        if (s->found.count > 0)
            return;
    }
    s->typed = last_name(body);
    offer_topics(s, TX_TOPIC_ENTITY_MEMBER, "");
}

static void complete_variable(search *s, const char *body)
{
    static const tx_topic_kind methods[] = {[SHAPE_LIST] = TX_TOPIC_LIST_METHOD,
                                            [SHAPE_DICT] = TX_TOPIC_DICT_METHOD,
                                            [SHAPE_TABLE] = TX_TOPIC_TABLE_METHOD};
    tx_store store = TX_CAPTURES;
    const char *name = NULL;
    body += strspn(body, "!?");
    if (!store_of_body(body, &store, &name) && !store_of_body(body + (*body == 'e'), &store, &name))
        return;
    if (stores[store].shape != SHAPE_TEXT && strchr(name, '.')) {
        s->typed = after_last(name, ".");
        offer_topics(s, methods[stores[store].shape], "");
    } else {
        s->typed = after_blanks(name);
        offer_store(s, store, "");
    }
}

static void complete_placeholder(search *s, const char *body)
{
    const char *colon = strchr(body, ':');
    s->typed = body;
    if (has_prefix(body, "n:", "numeric:") || has_prefix(body, "if:", "if:") ||
        is_inside(body, "()")) {
        complete_formula(s, body);
    } else if (*body == '_' && strpbrk(body, ".[")) {
        complete_special(s, body);
    } else if (!colon && strcmp(body, "theta") == 0) {
        offer_symbol(s, false);
    } else if (!colon) {
        offer_store(s, TX_CAPTURES, "");
        offer_store(s, TX_SPECIALS, "");
        offer_topics(s, TX_TOPIC_PREFIX, ":");
        offer_topics(s, TX_TOPIC_SPECIAL_NAME, "");
    } else if (has_prefix(body, "f:", "func:")) {
        s->typed = after_blanks(colon + 1);
        offer_topics(s, TX_TOPIC_STRING_FUNCTION, "");
    } else {
        complete_variable(s, body);
    }
}

/* ---- Commands ---- */

static void complete_file(search *s)
{
    char *pattern = format_text("%s*", s->typed);
    glob_t paths;
    if (glob(pattern, GLOB_MARK, NULL, &paths) == 0)
        for (size_t i = 0; i < paths.gl_pathc; i++)
            offer(s, "", paths.gl_pathv[i], "");
    globfree(&paths);
    free(pattern);
}

static void complete_help(search *s)
{
    for (const repl_command_row *row = repl_commands; row->name; row++)
        offer(s, "", row->name + 1, "");
    for (tx_topic_kind kind = 0; (int)kind < TOPIC_KIND_COUNT; kind++) {
        offer(s, "", topic_groups[kind].word, "");
        offer_topics(s, kind, "");
    }
    if (s->found.count == 0)
        offer_symbol(s, true);
}

static void complete_value_name(search *s)
{
    offer_bare_names(s);
    for (tx_store store = 0; (int)store < STORE_COUNT; store++)
        offer_store(s, store, stores[store].prefix);
    if (s->found.count == 0)
        offer_symbol(s, true);
}

static void complete_entity_name(search *s)
{
    s->typed = after_blanks(after_last(s->typed, ","));
    offer_entities(s);
}

static void complete_entity_edit(search *s)
{
    offer_entities(s);
    if (s->found.count > 0)
        return;
    s->typed = after_last(s->typed, BLANKS);
    if (strchr(s->typed, '=')) {
        complete_formula(s, s->typed);
        return;
    }
    for (int property = 0; tx_property_name(property); property++)
        offer(s, "", tx_property_name(property), "=");
}

/* False if the command takes an expression. */
static bool complete_command(search *s, const char *line)
{
    static const struct {
        const char *name;
        void (*complete)(search *s);
    } completers[] = {
        {":help", complete_help},          {":save", complete_file},
        {":load", complete_file},          {":set", complete_value_name},
        {":unset", complete_value_name},   {":me", complete_entity_edit},
        {":entity", complete_entity_edit}, {":party", complete_entity_name},
        {":remove", complete_entity_name},
    };
    s->typed = line;
    if (!strpbrk(line, BLANKS)) {
        for (const repl_command_row *row = repl_commands; row->name; row++)
            offer(s, "", row->name, *row->operands ? " " : "");
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(completers); i++) {
        if (after_word(line, completers[i].name)) {
            s->typed = after_word(line, completers[i].name);
            completers[i].complete(s);
            return true;
        }
    }
    return false;
}

static int compare_choices(const void *a, const void *b)
{
    return strcasecmp(*(char *const *)a, *(char *const *)b);
}

static void sort_choices(completion *found)
{
    if (found->count == 0)
        return;
    qsort(found->choices, found->count, sizeof(char *), compare_choices);
    size_t kept = 1;
    for (size_t i = 1; i < found->count; i++) {
        if (strcmp(found->choices[i], found->choices[kept - 1]) == 0)
            free(found->choices[i]);
        else
            found->choices[kept++] = found->choices[i];
    }
    found->count = kept;
}

completion complete(const workspace *space, const char *line)
{
    search s = {.space = space, .typed = line + strlen(line)};
    const char *entry = after_blanks(line);
    const char *body = open_placeholder(line);
    if (body)
        complete_placeholder(&s, body);
    else if (*entry != '"' && (*entry != ':' || !complete_command(&s, entry)))
        complete_formula(&s, entry);
    s.found.start = (size_t)(s.typed - line);
    sort_choices(&s.found);
    return s.found;
}

void completion_free(completion *found)
{
    for (size_t i = 0; i < found->count; i++)
        free(found->choices[i]);
    free(found->choices);
    *found = (completion){0};
}

size_t completion_shared(const completion *found)
{
    if (found->count == 0)
        return 0;
    const char *first = found->choices[0];
    const char *last = found->choices[found->count - 1];
    size_t length = 0;
    while (first[length] && strncasecmp(first + length, last + length, 1) == 0)
        length++;
    return first_invalid_byte(first, length); /* never half a character */
}
