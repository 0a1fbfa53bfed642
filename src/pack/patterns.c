/* A regex is judged by its outlines. An outline is one way through its alternatives, as literal
 * text in which marks stand for all that is not literal: ^.{2}\S+ 1[56]: has the outlines
 * "^???* 15:" and "^???* 16:". It is in trouble only if every outline is. */
#include "pack/patterns.h"

#include <stdlib.h>

#include "base/builder.h"
#include "fight/line.h"

/* The marks are bytes that UTF-8 never has. */
#define MARK_START "\xFC"
#define MARK_ONE "\xFD" /* any character */
#define MARK_RUN "\xFE" /* any text, or none */

enum {
    LONGEST_OUTLINE = 255,
    MOST_OUTLINES = 24,
    DEEPEST_GROUP = 16,
    LONGEST_JUDGED = 4000, /* bytes in a pattern */
    TIME_WIDTH = 15        /* of "[20:15:07.123] " */
};

bool tx_restore_controls(tx_arena *arena, tx_str *pattern)
{
    const tx_str lead = TX_STR("\xE2\x90"); /* how U+2400 to U+243F start in UTF-8 */
    if (tx_str_find(*pattern, lead) == TX_NOWHERE)
        return true;
    tx_builder plain = tx_builder_in(arena, pattern->length);
    for (size_t at = 0; at < pattern->length; at++) {
        bool is_picture = at + 2 < pattern->length &&
                          tx_str_starts(tx_str_from(*pattern, at), lead) &&
                          (pattern->data[at + 2] & 0xE0) == 0x80;
        at += is_picture ? 2 : 0;
        tx_add_char(&plain, (char)(is_picture ? pattern->data[at] & 0x1F : pattern->data[at]));
    }
    *pattern = tx_builder_finish(&plain);
    return plain.status == TX_OK;
}

/* ---- The pieces of a regex ---- */

/* Where the escape, class or other character at `at` ends. */
static size_t token_end(tx_str pattern, size_t at)
{
    if (pattern.data[at] == '\\')
        return at + 1 < pattern.length ? at + 2 : at + 1;
    if (pattern.data[at] != '[')
        return at + 1;
    at += tx_str_starts(tx_str_from(pattern, at), TX_STR("[^")) ? 2 : 1;
    for (size_t first = at; at < pattern.length; at += pattern.data[at] == '\\' ? 2 : 1)
        if (pattern.data[at] == ']' && at > first)
            return at + 1;
    return pattern.length;
}

/* The next of the characters that is outside every group and class, or else the length. */
static size_t find_at_top(tx_str pattern, size_t at, char wanted)
{
    for (size_t depth = 0; at < pattern.length; at = token_end(pattern, at)) {
        if (depth == 0 && pattern.data[at] == wanted)
            break;
        depth += pattern.data[at] == '(';
        depth -= pattern.data[at] == ')' && depth > 0;
    }
    return at;
}

/* Of the text after a group's "(": its name, which is empty if it has none. */
static tx_str group_name(tx_str group)
{
    if (group.length < 4 || group.data[0] != '?' || !strchr("<'", group.data[1]) ||
        strchr("=!", group.data[2]))
        return TX_STR("");
    tx_str name = tx_str_from(group, 2);
    size_t end = tx_str_find_char(name, group.data[1] == '<' ? '>' : '\'');
    return tx_str_slice(name, 0, end == TX_NOWHERE ? 0 : end);
}

bool tx_find_group(tx_str pattern, tx_str name, tx_str *inside)
{
    double wanted = 0, unnamed = 0;
    tx_parse_number(name.data, name.length, &wanted);
    size_t found = 0;
    for (size_t at = 0; at < pattern.length && found < 2; at = token_end(pattern, at)) {
        if (pattern.data[at] != '(')
            continue;
        tx_str group = tx_str_from(pattern, at + 1), own = group_name(group);
        if (tx_str_starts(group, TX_STR("?")) ? own.length == 0 || !tx_str_equal(own, name)
                                              : ++unnamed != wanted)
            continue;
        group = tx_str_from(group, own.length > 0 ? own.length + 3 : 0);
        *inside = tx_str_slice(group, 0, find_at_top(group, 0, ')'));
        found++;
    }
    return found == 1;
}

/* ---- Outlines ---- */

typedef struct outline {
    char text[LONGEST_OUTLINE + 1];
    size_t length;
    bool has_choices, has_assertions, ignores_case;
} outline;

static void extend_outline(outline *out, char c)
{
    bool repeats_run = c == *MARK_RUN && out->length > 0 && out->text[out->length - 1] == c;
    if (out->length < LONGEST_OUTLINE && !repeats_run)
        out->text[out->length++] = c;
}

static void outline_choice(outline *out, tx_str pattern, size_t variant, int depth);

static void outline_group(outline *out, tx_str group, size_t variant, int depth)
{
    size_t name = group_name(group).length, colon = tx_str_find_char(group, ':');
    size_t options = group.length > 1 ? 1 + strspn(group.data + 1, "imnsx-") : 0;
    if (depth == DEEPEST_GROUP) {
        out->has_assertions = true;
        extend_outline(out, *MARK_RUN);
    } else if (name > 0 || !tx_str_starts(group, TX_STR("?"))) {
        outline_choice(out, tx_str_from(group, name > 0 ? name + 3 : 0), variant, depth + 1);
    } else if (tx_str_starts(group, TX_STR("?>"))) {
        outline_choice(out, tx_str_from(group, 2), variant, depth + 1);
    } else if (options == colon || options == group.length) {
        out->ignores_case |= options > 1;
        outline_choice(out, tx_str_from(group, options + (options == colon)), variant, depth + 1);
    } else {
        out->has_assertions = true;
    }
}

static bool is_letter_or_digit(char c)
{
    return tx_is_digit(c) || (tx_ascii_lower(c) >= 'a' && tx_ascii_lower(c) <= 'z');
}

/* A short list such as [56] is a choice, and any other class stands for any character. */
static char outline_class(outline *out, tx_str members, size_t variant)
{
    for (size_t i = 0; i < members.length; i++)
        if (members.length > 4 || !(is_letter_or_digit(members.data[i]) || members.data[i] == '|'))
            return *MARK_ONE;
    if (members.length == 0)
        return *MARK_ONE;
    out->has_choices |= members.length > 1;
    return members.data[variant % members.length];
}

static void outline_atom(outline *out, tx_str atom, size_t variant, int depth)
{
    char first = atom.data[0], last = atom.data[atom.length - 1];
    tx_str inside = tx_str_slice(atom, atom.length > 1, atom.length - 1);
    if (first == '(')
        outline_group(out, inside, variant, depth);
    else if (first == '[')
        extend_outline(out, outline_class(out, inside, variant));
    else if (first == '^' || (first == '\\' && last == 'A'))
        extend_outline(out, *MARK_START);
    else if (first == '$' || (first == '\\' && strchr("bBGzZ", last)))
        out->has_assertions = true;
    else if (first == '\\' && last == 's')
        extend_outline(out, ' ');
    else if (first == '.' || (first == '\\' && is_letter_or_digit(last)))
        extend_outline(out, *MARK_ONE);
    else
        extend_outline(out, last);
}

/* Takes the quantifier at *at, if there is one. Returns the least count, and whether it may vary.
 */
static size_t take_quantifier(tx_str pattern, size_t *at, bool *varies)
{
    tx_str rest = tx_str_from(pattern, *at);
    size_t least = 1, length = 0;
    if (rest.length > 0 && strchr("*+?", rest.data[0])) {
        least = rest.data[0] == '+';
        length = 1;
    } else if (rest.length > 2 && rest.data[0] == '{' && tx_is_digit(rest.data[1]) &&
               tx_str_has(rest, '}')) {
        least = strtoul(rest.data + 1, NULL, 10);
        length = tx_str_find_char(rest, '}') + 1;
    }
    *varies = length == 1 || tx_str_has(tx_str_slice(rest, 0, length), ',');
    *at += length + (length > 0 && length < rest.length && rest.data[length] == '?');
    return least;
}

static void outline_sequence(outline *out, tx_str pattern, size_t variant, int depth)
{
    for (size_t at = 0; at < pattern.length && out->length < LONGEST_OUTLINE;) {
        size_t end = pattern.data[at] == '(' ? find_at_top(pattern, at + 1, ')') + 1
                                             : token_end(pattern, at);
        tx_str atom = tx_str_slice(pattern, at, end < pattern.length ? end : pattern.length);
        at += atom.length;
        bool varies;
        size_t count = take_quantifier(pattern, &at, &varies), start = out->length;
        if (count > 0)
            outline_atom(out, atom, variant, depth);
        size_t width = out->length - start;
        for (size_t i = 0; count > 1 && i < LONGEST_OUTLINE && i / (count - 1) < width; i++)
            extend_outline(out, out->text[start + i % width]);
        if (varies)
            extend_outline(out, *MARK_RUN);
    }
}

/* The variant picks an alternative here, and what is left of it picks those further in. */
static void outline_choice(outline *out, tx_str pattern, size_t variant, int depth)
{
    size_t count = 1, start = 0;
    for (size_t at = 0; (at = find_at_top(pattern, at, '|')) < pattern.length; at++)
        count++;
    for (size_t i = 0; i < variant % count; i++)
        start = find_at_top(pattern, start, '|') + 1;
    out->has_choices |= count > 1;
    outline_sequence(out, tx_str_slice(pattern, start, find_at_top(pattern, start, '|')),
                     variant / count, depth);
}

/* ---- Judging an outline ---- */

typedef enum pattern_trouble {
    NO_TROUBLE,
    NETWORK_FORM,
    PARSED_FORM,
    NO_TYPE_NAME,
    OLD_PROSE,
    OLD_CAST,
    OLD_CHAT,
    DROPPED_TYPE,
    LAST_COLON,
    DECIMAL_TYPE,
    WIDE_COLON
} pattern_trouble;

/* In a shape, # is a digit, h a hex digit, x a hex digit or any character, and c any literal but a
 * colon. Returns what follows it in the outline, or NULL if that does not start with the shape. */
static const char *after_shape(const char *text, const char *shape)
{
    for (; *shape; shape++, text++) {
        bool is_hex = tx_is_digit(*text) || (*text >= 'A' && *text <= 'F');
        bool fits = *shape == '#'   ? tx_is_digit(*text)
                    : *shape == 'h' ? is_hex
                    : *shape == 'x' ? is_hex || *text == *MARK_ONE
                    : *shape == 'c' ? !strchr(":" MARK_ONE MARK_RUN, *text)
                                    : *text == *shape;
        if (!fits)
            return NULL;
    }
    return text;
}

/* The shapes stand in one string, with a space between them. */
static bool has_shape(const char *text, const char *shapes)
{
    for (tx_str rest = tx_str_of(shapes), each; tx_next_name(&rest, &each);) {
        char shape[16] = "";
        memcpy(shape, each.data, each.length);
        if (after_shape(text, shape))
            return true;
    }
    return false;
}

static bool has_old_prose(const char *text)
{
    static const char *const phrases[] = {
        "starts using",        "Changed Zone to",    "Changed primary player",
        "Added new combatant", "Removing combatant", "Player Stats:",
        "oT Tick on",          "was defeated by",    "24:Limit Break: "};
    for (size_t i = 0; i < TX_COUNT(phrases); i++)
        if (strstr(text, phrases[i]))
            return true;
    /* Battle chat still says this, though not with a type, a source or a duration. */
    return (strstr(text, "gains the effect of") || strstr(text, "loses the effect of")) &&
           (strstr(text, "1A:") || strstr(text, "1E:") || strstr(text, " from ") ||
            strstr(text, " Seconds"));
}

/* Battle chat has no speaker, so two colons now stand between its code and its text. */
static bool has_old_battle_chat(const char *text)
{
    const char *colon = strrchr(text, ':');
    return colon && colon - text >= 2 && strspn(colon - 2, "0123456789abcdefABCDEF") == 2 &&
           after_shape(colon, ":c") &&
           (strstr(colon, " readies ") || strstr(colon, " begins casting ") ||
            strstr(colon, " uses "));
}

/* These types used to have a colon after their last field. */
static bool ends_in_old_colon(const char *type)
{
    static const struct {
        const char *type;
        size_t fields;
    } types[] = {{"17:", 5}, {"1B:", 8}, {"1D:", 6}, {"23:", 10}, {"27:", 12}};
    size_t colons = 0;
    for (const char *c = type; *c; c++)
        colons += *c == ':';
    for (size_t i = 0; i < TX_COUNT(types); i++)
        if (after_shape(type, types[i].type))
            return colons == types[i].fields + 1 && type[strlen(type) - 1] == ':';
    return false;
}

/* Whether a word can be what stands before a line's type: its name, the time, or unknown text. */
static bool can_precede_type(tx_str word)
{
    if (word.length == 0 || strchr("]0123456789" MARK_ONE MARK_RUN, word.data[word.length - 1]))
        return true;
    for (unsigned type = 0; type < 256; type++)
        if (tx_line_type_name(type) && tx_str_ends(word, tx_str_of(tx_line_type_name(type))))
            return true;
    return false;
}

/* Where the line's type stands in an outline of a parsed line, or NULL if it does not show. */
static const char *find_type(const char *text)
{
    const char *word = text + strspn(text, MARK_RUN);
    /* Only the time and the type's name come before it. */
    for (int skipped = 0; !has_shape(word, "#h: #hh: #h： #hh："); skipped++) {
        tx_str before = {word, strcspn(word, " ")};
        if (skipped == 2 || word[before.length] != ' ' || !can_precede_type(before) ||
            (tx_str_has(before, ':') && !tx_str_ends(before, TX_STR("]"))))
            return NULL;
        word += before.length + 1;
    }
    return word;
}

static pattern_trouble judge_type(const outline *out, const char *type)
{
    bool follows_name = type > out->text && type[-1] == ' ';
    if (has_shape(type, "#h： #hh："))
        return WIDE_COLON;
    if (type - out->text >= 2 && type[-2] == ']')
        return NO_TYPE_NAME;
    if (has_shape(type, "14:xxx: 14:xxxx:"))
        return OLD_CAST;
    if (has_shape(type, "00:0038:c 00:0039:c 00:0839:c"))
        return OLD_CHAT;
    const char *code = after_shape(type, "00:");
    if (code && !out->ignores_case && strcspn(code, "abcdef") < 4 && strcspn(code, ":") == 4)
        return OLD_CHAT;
    if (ends_in_old_colon(type))
        return LAST_COLON;
    if (follows_name && has_shape(type, "0D:"))
        return DROPPED_TYPE;
    /* No type is written so in hex, or that type has no such first field. */
    if (follows_name &&
        has_shape(type, "20: 3#: 25#: 26#: 27#: 21:1 21:4xxxxxxx: 26:xxx: 26:xxxx:"))
        return DECIMAL_TYPE;
    return NO_TROUBLE;
}

static pattern_trouble judge_outline(const outline *out, bool is_network)
{
    const char *text = out->text, *body = text + (*text == *MARK_START);
    size_t unknown = strspn(body, MARK_ONE);
    unknown += unknown == TIME_WIDTH - 1 && body[unknown] == ' ';
    bool lacks_name = body > text && unknown == TIME_WIDTH && has_shape(body + TIME_WIDTH, "#h:");
    const char *type = strchr(text, '|') ? NULL : find_type(text);

    if (has_old_prose(text))
        return OLD_PROSE;
    if (is_network)
        return lacks_name || (type && (type > text || has_shape(type, "#h:xxx"))) ? PARSED_FORM
                                                                                  : NO_TROUBLE;
    if (has_shape(body, "#x| #xx|"))
        return NETWORK_FORM;
    if (has_old_battle_chat(text))
        return OLD_CHAT;
    if (lacks_name)
        return NO_TYPE_NAME;
    return type ? judge_type(out, type) : NO_TROUBLE;
}

static const char *explain_trouble(pattern_trouble trouble, tx_error *why)
{
    switch (trouble) {
    case NETWORK_FORM:
        tx_set_error(why, TX_OK, "this regex is for network lines, but is tried on parsed ones");
        tx_set_hint(why,
                    "set the trigger's source to FFXIV network events, or replay with --network");
        return "wrong-source";
    case PARSED_FORM:
        tx_set_error(why, TX_OK, "this regex is for parsed lines, but is tried on network ones");
        tx_set_hint(why,
                    "set the trigger's source to normal log lines, or replay without --network");
        return "wrong-source";
    case DECIMAL_TYPE:
        tx_set_error(why, TX_OK, "this regex has the line's type in decimal");
        tx_set_hint(why, "parsed lines have it in hex: 20 is 14, 21 is 15, 26 is 1A and 30 is 1E");
        return "dead-regex";
    case WIDE_COLON:
        tx_set_error(why, TX_OK, "this regex has a full-width '：' after the line's type");
        tx_set_hint(why, "the game's lines have the ASCII ':'");
        return "full-width";
    case NO_TYPE_NAME:
        tx_set_error(why, TX_OK,
                     "this regex expects the type straight after the time, as until 2021");
        tx_set_hint(why,
                    "the type's name now comes between them: start with ^.{15}\\S+ and a space");
        return "dead-regex";
    case OLD_PROSE:
        tx_set_error(why, TX_OK, "this regex expects a sentence that ACT stopped writing in 2021");
        tx_set_hint(why,
                    "lines now have only fields; a cast is ^.{15}\\S+ 14:[^:]*:[^:]*:ABILITY:");
        return "dead-regex";
    case OLD_CAST:
        tx_set_error(why, TX_OK,
                     "this regex expects the ability straight after 14:, as until 2021");
        tx_set_hint(why, "the caster's ID and name now come first: 14:[^:]*:[^:]*:ABILITY:");
        return "dead-regex";
    case OLD_CHAT:
        tx_set_error(why, TX_OK, "this regex expects a chat line as it was until 2021");
        tx_set_hint(why, "the code is now in upper case, and a speaker's field follows even if it "
                         "is empty: 00:0038::text");
        return "dead-regex";
    case LAST_COLON:
        tx_set_error(why, TX_OK, "this regex expects a colon after the last field, as until 2021");
        tx_set_hint(why, "leave out the last colon");
        return "dead-regex";
    case DROPPED_TYPE:
        tx_set_error(why, TX_OK,
                     "this regex expects a line of type 0D, which ACT no longer writes");
        tx_set_hint(why, "lines of types 25 and 27 have an entity's HP");
        return "dead-regex";
    default:
        return NULL;
    }
}

/* An input method spoils the opening of a named group without making the regex invalid. */
static bool has_wide_group(tx_str pattern, tx_error *why)
{
    static const char *const openings[] = {"（?<", "（？<", "(？<", "（？＜", "(？＜"};
    for (size_t i = 0; i < TX_COUNT(openings); i++) {
        size_t at = tx_str_find(pattern, tx_str_of(openings[i]));
        if (at == TX_NOWHERE)
            continue;
        tx_set_error(why, TX_OK, "'%s' has a full-width character, so it starts no group",
                     openings[i]);
        tx_set_hint(why, "write the ASCII '(?<'");
        return true;
    }
    return false;
}

const char *tx_pattern_trouble(tx_str pattern, bool is_network, tx_error *why)
{
    if (pattern.length > LONGEST_JUDGED)
        return NULL;
    if (has_wide_group(pattern, why))
        return "full-width";
    bool has_bars = find_at_top(pattern, 0, '|') < pattern.length, may_work = false;
    pattern_trouble first = NO_TROUBLE;
    for (size_t variant = 0; variant < MOST_OUTLINES; variant++) {
        outline out = {.length = 0};
        outline_choice(&out, pattern, variant, 0);
        if (has_bars && !out.has_assertions &&
            strspn(out.text, MARK_START MARK_RUN) == out.length) {
            tx_set_error(why, TX_OK,
                         "this regex matches every line, as one side of a | needs nothing");
            tx_set_hint(why, "a bare | means \"or\"; write \\| for the bar between fields");
            return "matches-all";
        }
        pattern_trouble trouble = judge_outline(&out, is_network);
        first = variant == 0 ? trouble : first;
        may_work |= trouble == NO_TROUBLE;
        if (!out.has_choices || (may_work && !has_bars))
            break;
    }
    return may_work ? NULL : explain_trouble(first, why);
}
