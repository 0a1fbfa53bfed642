/* Translating a message that is already written out.
 *
 * The message is matched against the English formats of the catalogue, which recovers the arguments
 * as text, and those fill the Chinese format. So the code that reports a fault needs no language,
 * and nothing that it computes can depend on one. */
#include "trigex/language.h"

#include "base/utf8.h"
#include "messages/catalogue.h"

enum { MOST_ARGUMENTS = 12, DEEPEST_PHRASE = 8 };

tx_language tx_language_of(const char *tag)
{
    tx_str code = {tag ? tag : "", tag ? strcspn(tag, "-_.@:") : 0};
    return tx_str_equal_nocase(code, TX_STR("zh")) ? TX_CHINESE : TX_ENGLISH;
}

/* ---- Formats ---- */

/* A directive of printf() with the plain text after it. A format's first piece has no directive. */
typedef struct piece {
    tx_str directive, text;
    size_t argument; /* from 1, as printf() counts: "%.*s" takes two, and this is the second */
    const char *rest;
} piece;

static piece first_piece(const char *format)
{
    size_t length = strcspn(format, "%");
    return (piece){TX_STR(""), {format, length}, 0, format + length};
}

/* A percent sign that starts no directive is plain text, as in a help text about that operator. */
static piece next_piece(piece last)
{
    const char *start = last.rest, *letter = start + 1 + strspn(start + 1, "0123456789$.*-lz");
    if (!*letter || !strchr("scduXfg", *letter)) {
        piece plain = first_piece(start + 1 + (start[1] == '%'));
        plain.text = (tx_str){plain.text.data - 1, plain.text.length + 1};
        plain.argument = last.argument;
        return plain;
    }
    piece next = first_piece(letter + 1);
    next.directive = (tx_str){start, (size_t)(letter + 1 - start)};
    next.argument = tx_is_digit(start[1]) && start[2] == '$'
                        ? (size_t)(start[1] - '0')
                        : last.argument + 1 + tx_str_has(next.directive, '*');
    return next;
}

/* ---- Matching ---- */

typedef struct match {
    const char *translation;
    size_t plain_length; /* how much of the message the format's own text accounts for */
    tx_str arguments[MOST_ARGUMENTS + 1];
    bool is_phrase[MOST_ARGUMENTS + 1];
} match;

static bool could_print(tx_str directive, tx_str value)
{
    if (directive.length == 0)
        return value.length == 0;
    if (!tx_str_ends(directive, TX_STR("d")) && !tx_str_ends(directive, TX_STR("u")))
        return true;
    for (size_t i = 0; i < value.length; i++)
        if (!tx_is_digit(value.data[i]) && value.data[i] != '-')
            return false;
    return value.length > 0;
}

/* Where the piece's plain text starts. The last piece must end the message. */
static size_t find_piece(tx_str message, piece wanted)
{
    if (*wanted.rest)
        return wanted.text.length ? tx_str_find(message, wanted.text) : 0;
    return tx_str_ends(message, wanted.text) ? message.length - wanted.text.length : TX_NOWHERE;
}

/* The length of a subject such as the "raids.xml: " before a message, or 0. */
static size_t subject_length(tx_str message)
{
    size_t at = tx_str_find(message, TX_STR(": "));
    return at == TX_NOWHERE ? 0 : at + strlen(": ");
}

/* Each argument is as short as it can be, so there is no backtracking. A "%s" that starts a word
 * stands for a phrase of the catalogue; users' text is in quotes or in a "%.*s". */
static bool match_format(const char *format, tx_str message, match *found)
{
    piece now = first_piece(format);
    if (!tx_str_starts(message, now.text))
        return false;
    found->plain_length = now.text.length;
    message = tx_str_from(message, now.text.length);
    while (*now.rest) {
        bool is_first = now.rest == format, starts_word = is_first || now.rest[-1] == ' ';
        now = next_piece(now);
        size_t at = find_piece(message, now);
        if (at == TX_NOWHERE || now.argument > MOST_ARGUMENTS)
            return false;
        tx_str value = tx_str_slice(message, 0, at);
        if (!could_print(now.directive, value) || (is_first && subject_length(value) > 0))
            return false;
        if (now.directive.length > 0) {
            found->arguments[now.argument] = value;
            found->is_phrase[now.argument] =
                starts_word && tx_str_equal(now.directive, TX_STR("%s"));
        }
        found->plain_length += now.text.length;
        message = tx_str_from(message, at + now.text.length);
    }
    return message.length == 0;
}

/* Of the formats that could have printed the message, the one with the most text of its own. */
static match best_match(const tx_translation *const *tables, tx_str message)
{
    match best = {0}, found = {0};
    for (; *tables; tables++) {
        for (const tx_translation *row = *tables; row->english; row++) {
            bool may_match =
                *row->english == '%' || (message.length > 0 && *row->english == *message.data);
            if (may_match && match_format(row->english, message, &found) &&
                found.plain_length > best.plain_length) {
                best = found;
                best.translation = row->translation;
            }
        }
    }
    return best;
}

/* ---- Writing ---- */

typedef struct output {
    const tx_translation *const *tables;
    char *text;
    size_t size, length; /* the length goes on counting when the text is full */
} output;

static void put(output *out, tx_str text)
{
    if (out->length < out->size)
        tx_copy_cut(out->text + out->length, out->size - out->length, text);
    out->length += text.length;
}

static void put_translation(output *out, tx_str message, int depth)
{
    match found = depth < DEEPEST_PHRASE ? best_match(out->tables, message) : (match){0};
    if (!found.translation) {
        size_t subject = depth < DEEPEST_PHRASE ? subject_length(message) : 0;
        put(out, subject ? tx_str_slice(message, 0, subject) : message);
        if (subject)
            put_translation(out, tx_str_from(message, subject), depth + 1);
        return;
    }
    piece now = first_piece(found.translation);
    put(out, now.text);
    while (*now.rest) {
        now = next_piece(now);
        tx_str value = now.directive.length > 0 ? found.arguments[now.argument] : TX_STR("");
        if (value.length > 0 && found.is_phrase[now.argument])
            put_translation(out, value, depth + 1);
        else if (value.length > 0)
            put(out, value);
        put(out, now.text);
    }
}

size_t tx_translate_with(const tx_translation *const *tables, const char *message, char *text,
                         size_t size)
{
    output out = {tables, text, size, 0};
    put_translation(&out, tx_str_given(message, TX_STRLEN), 0);
    return out.length;
}

const tx_translation *tx_catalogue(tx_language language)
{
    return language == TX_CHINESE ? tx_library_catalogue : NULL;
}

size_t tx_translate(tx_language language, const char *message, char *text, size_t size)
{
    const tx_translation *tables[] = {tx_catalogue(language), NULL};
    return tx_translate_with(tables, message, text, size);
}

void tx_translate_error(tx_language language, tx_error *error)
{
    if (!error)
        return;
    tx_error english = *error;
    tx_translate(language, english.message, error->message, sizeof error->message);
    tx_translate(language, english.hint, error->hint, sizeof error->hint);
}
