#include "cli/topics.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/suggest.h"
#include "cli/terminal.h"
#include "cli/words.h"

const topic_group topic_groups[TOPIC_KIND_COUNT] = {
    [TX_TOPIC_FUNCTION] = {"functions", N_("Functions"), "", "", true},
    [TX_TOPIC_CONSTANT] = {"constants", N_("Constants"), "", "", false},
    [TX_TOPIC_PREFIX] = {"prefixes", N_("Prefixes"), "${", "}", false},
    [TX_TOPIC_STRING_FUNCTION] = {"strings", N_("String functions"), "${f:", ":text}", true},
    [TX_TOPIC_LIST_METHOD] = {"lists", N_("List methods"), "${l:name.", "}", true},
    [TX_TOPIC_DICT_METHOD] = {"dicts", N_("Dict methods"), "${d:name.", "}", true},
    [TX_TOPIC_TABLE_METHOD] = {"tables", N_("Table methods"), "${t:name.", "}", true},
    [TX_TOPIC_ENTITY_MEMBER] = {"entities", N_("Entity members"), "${_me.", "}", true},
    [TX_TOPIC_SPECIAL_NAME] = {"specials", N_("Special names"), "${", "}", false},
};

char *topic_signature(tx_topic_kind kind, const tx_topic *topic)
{
    const topic_group *group = &topic_groups[kind];
    bool has_parentheses = group->is_called && (*topic->params || kind == TX_TOPIC_FUNCTION);
    const char *opening = has_parentheses ? "(" : kind == TX_TOPIC_PREFIX ? ":" : "";
    return format_text("%s%.*s%s%s%s%s", group->before, (int)strcspn(topic->names, " "),
                       topic->names, opening, topic->params, has_parentheses ? ")" : "",
                       group->after);
}

/* ---- Help ---- */

enum { WIDEST_PARAGRAPH = 88, INDENT = 2 };

/* The bytes up to the next place where a line may break: a space, or either side of a Chinese
 * character. Full-width punctuation stays with what is before it. */
static size_t unbroken_length(const char *text)
{
    size_t length = strcspn(text, " "), at = 0;
    for (bool was_wide = false; at < length;) {
        character c = character_at(text + at, length - at);
        if (at > 0 && (was_wide || c.cells == 2) && !tx_ascii_form((uint32_t)c.code_point))
            break;
        was_wide = c.cells == 2;
        at += c.length;
    }
    return at;
}

/* Indents the text and breaks it into lines. */
static void print_paragraph(FILE *stream, const char *text)
{
    size_t room = tx_smaller(terminal_size_of(stream).columns, WIDEST_PARAGRAPH) - 1;
    for (size_t used = 0, gap = 0; *text;) {
        size_t length = unbroken_length(text);
        size_t cells = terminal_cells(text, length);
        if (used > 0 && used + gap + cells > room) {
            fputc('\n', stream);
            used = 0;
        }
        used += (size_t)fprintf(stream, "%*s", used ? (int)gap : INDENT, "") + cells;
        terminal_write(stream, text, length);
        gap = text[length] == ' ';
        text += length + strspn(text + length, " ");
    }
    fputc('\n', stream);
}

static bool is_all(const char *extras)
{
    return extras && strcmp(extras, "*") == 0;
}

static void print_topic(FILE *stream, tx_topic_kind kind, const tx_topic *topic, const char *extras)
{
    char *signature = topic_signature(kind, topic);
    terminal_styled(stream, STYLE_STRONG, signature);
    fputc('\n', stream);
    free(signature);

    print_paragraph(stream, _(topic->help));
    const char *aliases = strchr(topic->names, ' ');
    if (aliases) {
        char *line = format_text(_("Also:%s"), aliases);
        print_paragraph(stream, line);
        free(line);
    }
    if (is_all(extras))
        print_aside(stream, "  Only in trigex; convert rewrites it for Triggernometry.");
    else if (extras)
        print_aside(stream, "  Triggernometry lacks these spellings: %s", extras);
    if (*topic->example) {
        fputs(_("  Example: "), stream);
        terminal_puts(stream, topic->example);
        terminal_styled(stream, STYLE_FAINT, "  → ");
        terminal_styled(stream, STYLE_VALUE, *topic->result ? topic->result : _("(empty)"));
        fputc('\n', stream);
    }
}

static size_t print_named(FILE *stream, const char *name)
{
    size_t count = 0;
    const tx_topic *topic = NULL;
    for (tx_topic_kind kind = 0; (int)kind < TOPIC_KIND_COUNT; kind++) {
        for (size_t i = 0; (topic = tx_topic_at(kind, i)); i++) {
            if (!tx_is_named(topic->names, tx_str_of(name), false))
                continue;
            fputs(count++ ? "\n" : "", stream);
            print_topic(stream, kind, topic, tx_topic_extras(kind, i));
        }
    }
    return count;
}

static bool is_about(const tx_topic *topic, const char *word)
{
    return mentions(topic->names, word) || mentions(topic->help, word) ||
           mentions(in_chinese(topic->help), word);
}

/* Lists the topics of a kind that mention the word; "" lists all. Returns whether there were any.
 * Whoever asks in Chinese learns little from an English name, and so gets its help too. */
static bool print_list(FILE *stream, tx_topic_kind kind, const char *word)
{
    bool shows_help = character_at(word, strlen(word) + 1).cells == 2;
    text_buffer list = {0};
    const tx_topic *topic = NULL;
    for (size_t i = 0; (topic = tx_topic_at(kind, i)); i++) {
        if (!is_about(topic, word))
            continue;
        append(&list, "%.*s%s ", (int)strcspn(topic->names, " "), topic->names,
               is_all(tx_topic_extras(kind, i)) ? "†" : "");
        if (shows_help)
            append(&list, "- %s\n", _(topic->help));
    }
    if (!list.data)
        return false;
    bool has_extras = strstr(list.data, "†") != NULL;

    terminal_styled(stream, STYLE_STRONG, _(topic_groups[kind].title));
    if (*word)
        terminal_printf(stream, STYLE_PLAIN, _(" that mention '%s'"), word);
    fputc('\n', stream);
    for (char *line = strtok(list.data, "\n"); line; line = strtok(NULL, "\n"))
        print_paragraph(stream, line);
    if (has_extras)
        print_aside(stream, "  † Triggernometry lacks it.");
    free(list.data);
    return true;
}

/* Strips a name of the punctuation that people ask with: "${f:pick", "v:", "_me.X", "sin()". */
static char *bare_word(const char *name)
{
    name += strspn(name, "${");
    size_t end = strcspn(name, "(}");
    while (end > 0 && strchr(":.", name[end - 1]))
        end--;
    size_t start = end;
    while (start > 0 && !strchr(":.", name[start - 1]))
        start--;
    return must_have(strndup(name + start, strcspn(name + start, "[(}:.")));
}

/* Fails for a word that names no topic. The word is compiled, to borrow the compiler's spelling
 * hint. */
static bool refuse_unknown(const char *name, const char *word, problem *why)
{
    tx_engine *engine = must_have(tx_engine_new(NULL));
    char *call = format_text("%s(0)", word);
    tx_error error = {0};
    tx_program_free(tx_compile(engine, TX_FORMULA, call, TX_STRLEN, &error));
    tx_engine_free(engine);
    free(call);
    bool has_hint = error.code == TX_ERROR_NAME && *error.hint;
    return has_hint ? fail_with(why, "no help on '%.100s'; %s", name, error.hint)
                    : fail_with(why, "no help on '%.100s'", name);
}

bool print_topic_help(FILE *stream, const char *name, problem *why)
{
    for (tx_topic_kind kind = 0; (int)kind < TOPIC_KIND_COUNT; kind++)
        if (strcasecmp(name, topic_groups[kind].word) == 0 ||
            strcmp(name, in_chinese(topic_groups[kind].title)) == 0)
            return print_list(stream, kind, "");

    char *word = bare_word(name);
    bool found = print_named(stream, word) > 0;
    if (!found && *word)
        for (tx_topic_kind kind = 0; (int)kind < TOPIC_KIND_COUNT; kind++)
            found |= print_list(stream, kind, word);
    if (!found)
        refuse_unknown(name, word, why);
    free(word);
    return found;
}

void print_topic_groups(FILE *stream, const char *lead)
{
    fprintf(stream, "%s\n ", lead);
    for (size_t kind = 0; kind < TOPIC_KIND_COUNT; kind++)
        fprintf(stream, " %s", topic_groups[kind].word);
    fputc('\n', stream);
}
