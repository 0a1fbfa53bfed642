#include "cli/words.h"

#include <stdlib.h>
#include <string.h>

#include "base/typing.h"
#include "cli/system/system.h"

const char *after_blanks(const char *text)
{
    return text + strspn(text, BLANKS);
}

char *trim(char *text)
{
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length > 0 && strchr(BLANKS, text[length - 1]))
        length--;
    text[length] = '\0';
    return text;
}

char *unquote(char *text)
{
    size_t length = strlen(text);
    if (tx_unquoted((tx_str){text, length}).length == length)
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool mentions(const char *text, const char *part)
{
    return tx_str_has_nocase(tx_str_of(text), tx_str_of(part));
}

char *expand_home(const char *path)
{
    char *home = starts_with(path, "~/") ? home_folder() : NULL;
    char *whole = format_text("%s%s", home ? home : "", home ? path + 1 : path);
    free(home);
    return whole;
}

const char *after_word(const char *text, const char *word)
{
    if (!starts_with(text, word) || !strchr(BLANKS, text[strlen(word)]))
        return NULL;
    return after_blanks(text + strlen(word));
}

char *take_word(char **text)
{
    tx_str rest = tx_str_of(*text), word;
    if (!tx_take_word(&rest, &word))
        return NULL;
    char *start = *text + (word.data - *text);
    *text += rest.data - *text + (rest.length > 0);
    start[word.length] = '\0';
    return start;
}

bool is_comment_or_blank(const char *line)
{
    line = after_blanks(line);
    return !*line || *line == '#' || starts_with(line, "//");
}

/* What follows the placeholder at the start of the text; NULL if it never closes. */
static const char *after_placeholder(const char *text)
{
    size_t depth = 0;
    for (; *text; text++) {
        if (starts_with(text, "${"))
            depth++;
        else if (*text == '}' && --depth == 0)
            return text + 1;
    }
    return NULL;
}

bool is_log_line(const char *text)
{
    size_t digits = strspn(text + (*text == '['), "0123456789");
    if (*text == '[')
        return digits == 2 && text[3] == ':' &&
               strspn(text + 1, "0123456789:.") >= strlen("20:15:07");
    return digits >= 2 && text[digits] == '|' &&
           strspn(text + digits + 1, "0123456789-") == strlen("2025-03-01") &&
           text[digits + strlen("|2025-03-01")] == 'T';
}

bool is_template(const char *text)
{
    if (text[0] == '$' && text[1] >= '0' && text[1] <= '9')
        return !*after_blanks(text + 2);
    const char *rest = starts_with(text, "${") ? after_placeholder(text) : NULL;
    return text[0] == '"' || (rest && !*after_blanks(rest));
}

/* The part of an entry that is an expression, or NULL. */
static const char *expression_in(const char *entry)
{
    static const char *const leads[] = {":explain", ":bytecode", ":plot", ":convert", ":sweep"};
    for (size_t i = 0; i < TX_COUNT(leads); i++)
        if (after_word(entry, leads[i]))
            return after_word(entry, leads[i]);
    return *entry == ':' || is_comment_or_blank(entry) || is_log_line(entry) ? NULL : entry;
}

/* Whether the user seems to have finished, with a closing quote or a full-width brace. An open
 * placeholder is then a mistake to report at once, and no reason to wait for another line. */
static bool looks_closed(const char *expression)
{
    const char *quote = *expression == '"' ? strrchr(expression + 1, '"') : NULL;
    return (quote && !*after_blanks(quote + 1)) || strstr(expression, "｝");
}

bool is_unfinished(const char *entry)
{
    const char *text = expression_in(after_blanks(entry));
    if (!text || looks_closed(text))
        return false;
    bool parentheses_count = *text != '"';
    long depth = 0;
    while (text && *text && depth >= 0) {
        if (parentheses_count && (*text == '(' || starts_with(text, "（")))
            depth++;
        else if (parentheses_count && (*text == ')' || starts_with(text, "）")))
            depth--;
        text = starts_with(text, "${") ? after_placeholder(text) : text + 1;
    }
    return !text || depth > 0;
}
