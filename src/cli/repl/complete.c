/* What Tab offers. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/utf8.h"
#include "cli/repl/repl.h"
#include "cli/terminal.h"
#include "cli/topics.h"
#include "cli/words.h"

typedef struct search {
    const workspace *space;
    const char *typed; /* the end of the line, which a choice replaces */
    const char *lead;  /* what offer_item() puts before a name */
    const char *expression;
    text_list found;
} search;

/* A choice with control characters is left out, since the editor would echo it as it is. */
static void add_choice(search *s, const char *choice)
{
    for (const char *at = choice; *at;) {
        character c = character_at(at, strlen(at));
        if (c.is_escaped)
            return;
        at += c.length;
    }
    text_list_add(&s->found, choice);
}

static void offer_joined(search *s, const char *lead, tx_str name, const char *tail)
{
    char *choice = format_text("%s%.*s%s", lead, (int)name.length, name.data, tail);
    if (strncasecmp(choice, s->typed, strlen(s->typed)) == 0)
        add_choice(s, choice);
    free(choice);
}

static void offer(search *s, const char *name)
{
    offer_joined(s, "", tx_str_of(name), "");
}

static void offer_item(void *user, const tx_item *item)
{
    search *s = user;
    if (item->column <= 1 && item->row <= 1)
        offer_joined(s, s->lead, tx_str_of(item->name), "");
}

static void offer_entities(search *s)
{
    for (const tx_entity *each = NULL; (each = tx_entity_next(s->space->state, each));)
        if (*tx_entity_text(each, tx_property("Name")))
            offer(s, tx_entity_text(each, tx_property("Name")));
}

/* What follows the last of those bytes, or all of the text. */
static const char *after_last(const char *text, const char *bytes)
{
    const char *start = text + strlen(text);
    while (start > text && !strchr(bytes, start[-1]))
        start--;
    return start;
}

/* ---- Expressions ---- */

static void take_completion(void *user, const tx_completion *offered)
{
    search *s = user;
    s->typed = s->expression + offered->start;
    add_choice(s, offered->text);
}

/* Takes a completion only if it is a symbol, such as the θ for "theta". Those have no topic. */
static void take_symbol(void *user, const tx_completion *offered)
{
    if (!offered->topic)
        take_completion(user, offered);
}

static void complete_expression(search *s, const char *text, tx_completion_fn *take)
{
    s->expression = text;
    tx_complete(s->space->engine, s->space->state, *text == '"' ? TX_TEMPLATE : TX_FORMULA, text,
                TX_STRLEN, take, s);
}

/* ---- Commands ---- */

static void complete_file(search *s)
{
    text_list found = {0};
    add_paths_starting(&found, s->typed);
    for (size_t i = 0; i < found.count; i++)
        offer(s, found.items[i]);
    text_list_free(&found);
}

static void complete_help(search *s)
{
    for (const repl_command_row *row = repl_commands; row->name; row++)
        offer(s, row->name + 1);
    for (tx_topic_kind kind = 0; (int)kind < TOPIC_KIND_COUNT; kind++) {
        offer(s, topic_groups[kind].word);
        const tx_topic *topic = NULL;
        for (size_t i = 0; (topic = tx_topic_at(kind, i)); i++)
            for (tx_str names = tx_str_of(topic->names), name; tx_next_name(&names, &name);)
                offer_joined(s, "", name, "");
    }
    if (s->found.count == 0)
        complete_expression(s, s->typed, take_symbol);
}

static void complete_value_name(search *s)
{
    for (size_t i = 0; tx_name_at(s->space->engine, i); i++)
        offer(s, tx_name_at(s->space->engine, i));
    for (tx_store store = 0; tx_describe_store(store); store++) {
        s->lead = tx_describe_store(store)->prefix;
        tx_state_visit(s->space->state, store, offer_item, s);
    }
    if (s->found.count == 0)
        complete_expression(s, s->typed, take_symbol);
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
        complete_expression(s, s->typed, take_completion);
        return;
    }
    for (int property = 0; tx_property_name(property); property++)
        offer_joined(s, "", tx_str_of(tx_property_name(property)), "=");
}

/* Completes a command's name or its operand. Returns false if the operand is an expression,
 * which the caller then completes. */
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
            offer_joined(s, "", tx_str_of(row->name), *row->operands ? " " : "");
        return true;
    }
    for (size_t i = 0; i < TX_COUNT(completers); i++) {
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

/* Sorts the choices, drops repeats, and returns how many bytes they share. */
static size_t sort_choices(text_list *found)
{
    char **choices = found->items;
    qsort(choices, found->count, sizeof(char *), compare_choices);
    size_t kept = 1, shared = 0;
    for (size_t i = 1; i < found->count; i++) {
        if (strcmp(choices[i], choices[kept - 1]) == 0)
            free(choices[i]);
        else
            choices[kept++] = choices[i];
    }
    found->count = kept;
    const char *first = choices[0], *last = choices[kept - 1];
    while (first[shared] && tx_ascii_lower(first[shared]) == tx_ascii_lower(last[shared]))
        shared++;
    return tx_utf8_floor(tx_str_of(first), shared); /* never half a character */
}

completion complete(const workspace *space, const char *line)
{
    search s = {.space = space, .typed = line + strlen(line)};
    const char *entry = after_blanks(line);
    if (*entry != ':' || strstr(entry, "${") || !complete_command(&s, entry))
        complete_expression(&s, entry, take_completion);
    size_t shared = s.found.count > 0 ? sort_choices(&s.found) : 0;
    return (completion){(size_t)(s.typed - line), s.found, shared};
}
