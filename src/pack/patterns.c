/* A regex is judged by its outlines. An outline is one way through its alternatives, as literal
 * text in which marks stand for all that is not literal: ^.{2}\S+ 1[56]: has the outlines
 * "^???* 15:" and "^???* 16:". It is in trouble only if every outline is. */
#include "pack/patterns.h"

#include <stdlib.h>

#include "base/builder.h"
#include "fight/line.h"
#include "regex/pattern.h"
#include "trigex/pack.h"

/* The marks are bytes that UTF-8 never has. */
#define MARK_START "\xFC"
#define MARK_ONE "\xFD" /* any character */
#define MARK_RUN "\xFE" /* any text, or none */

enum {
    LONGEST_OUTLINE = 255,
    MOST_OUTLINES = 24,
    DEEPEST_OUTLINED = 16, /* groups within groups */
    LONGEST_JUDGED = 4000, /* bytes in a pattern */
    TIME_WIDTH = 15        /* of "[20:15:07.123] " */
};

/* ---- The pieces of a regex ---- */

/* The next token. If that opens a group or a class, the scanner goes on past its end, and `inside`
 * is what it held. */
static tx_pattern_token next_item(tx_pattern_scanner *scanner, tx_str *inside)
{
    size_t depth = scanner->depth;
    tx_pattern_token token = tx_next_pattern_token(scanner);
    size_t start = scanner->at, end = start;
    while (scanner->depth > depth || scanner->class_depth > 0) {
        end = scanner->at;
        if (tx_next_pattern_token(scanner).kind == TX_PATTERN_END)
            break;
    }
    *inside = tx_str_slice(scanner->pattern, start, end);
    return token;
}

/* Takes the text before the next | that is outside every group. False if there is no such bar. */
static bool take_alternative(tx_str *pattern, tx_str *alternative)
{
    tx_pattern_scanner scanner = {.pattern = *pattern};
    tx_pattern_token token;
    tx_str inside;
    do
        token = next_item(&scanner, &inside);
    while (token.kind != TX_PATTERN_END && token.text.data[0] != '|');
    *alternative = tx_str_slice(*pattern, 0, scanner.at - token.text.length);
    *pattern = tx_str_from(*pattern, scanner.at);
    return token.kind != TX_PATTERN_END;
}

static size_t count_alternatives(tx_str pattern)
{
    size_t count = 1;
    if (!tx_str_has(pattern, '|'))
        return count;
    for (tx_str alternative; take_alternative(&pattern, &alternative);)
        count++;
    return count;
}

bool tx_find_group(tx_str pattern, tx_str name, tx_str *inside)
{
    double wanted = 0, unnamed = 0;
    tx_parse_number(name.data, name.length, &wanted);
    size_t found = 0;
    for (tx_pattern_scanner scanner = {.pattern = pattern}; found < 2;) {
        tx_pattern_scanner before = scanner;
        tx_pattern_token token = tx_next_pattern_token(&scanner);
        if (token.kind == TX_PATTERN_END)
            break;
        if (token.kind == TX_PATTERN_CAPTURE &&
            (token.name.length > 0 ? tx_str_equal(token.name, name) : ++unnamed == wanted)) {
            next_item(&before, inside);
            found++;
        }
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

static void outline_group(outline *out, tx_pattern_token opening, tx_str inside, size_t variant,
                          int depth)
{
    bool is_capture = opening.kind == TX_PATTERN_CAPTURE;
    bool looks_around = !is_capture && strchr("=!", opening.text.data[opening.text.length - 1]);
    out->ignores_case |= !is_capture && opening.name.length > 0;
    out->has_assertions |= looks_around || depth == DEEPEST_OUTLINED;
    if (depth == DEEPEST_OUTLINED)
        extend_outline(out, *MARK_RUN);
    else if (!looks_around)
        outline_choice(out, inside, variant, depth + 1);
}

/* A short list such as [56] is a choice, and any other class stands for any character. A negated
 * one is given without its members. */
static char outline_class(outline *out, tx_str members, size_t variant)
{
    for (size_t i = 0; i < members.length; i++)
        if (members.length > 4 ||
            !(tx_is_letter_or_digit(members.data[i]) || members.data[i] == '|'))
            return *MARK_ONE;
    if (members.length == 0)
        return *MARK_ONE;
    out->has_choices |= members.length > 1;
    return members.data[variant % members.length];
}

/* A character or an escape. */
static void outline_character(outline *out, tx_str text)
{
    char first = text.data[0], last = text.data[text.length - 1];
    if (first == '^' || (first == '\\' && last == 'A'))
        extend_outline(out, *MARK_START);
    else if (first == '$' || (first == '\\' && strchr("bBGzZ", last)))
        out->has_assertions = true;
    else if (first == '\\' && last == 's')
        extend_outline(out, ' ');
    else if (first == '.' || (first == '\\' && tx_is_letter_or_digit(last)))
        extend_outline(out, *MARK_ONE);
    else
        for (size_t i = first == '\\'; i < text.length; i++)
            extend_outline(out, text.data[i]);
}

/* Repeats the end of the outline, from `start` on, as often as the quantifier demands. */
static void outline_repeat(outline *out, size_t start, tx_str quantifier)
{
    bool is_counted = quantifier.data[0] == '{';
    size_t least = is_counted ? strtoul(quantifier.data + 1, NULL, 10) : quantifier.data[0] == '+';
    size_t width = out->length - start;
    if (least == 0)
        out->length = start;
    for (size_t i = 0; least > 1 && i < LONGEST_OUTLINE && i / (least - 1) < width; i++)
        extend_outline(out, out->text[start + i % width]);
    if (!is_counted || tx_str_has(quantifier, ','))
        extend_outline(out, *MARK_RUN);
}

static void outline_sequence(outline *out, tx_str pattern, size_t variant, int depth)
{
    tx_pattern_scanner scanner = {.pattern = pattern};
    size_t start = out->length; /* of the last item */
    bool was_repeated = false;  /* a ? after a quantifier only makes that lazy */
    tx_str inside;
    for (tx_pattern_token token; (token = next_item(&scanner, &inside)).kind != TX_PATTERN_END;
         was_repeated = token.kind == TX_PATTERN_QUANTIFIER) {
        if (token.kind == TX_PATTERN_QUANTIFIER) {
            if (!was_repeated)
                outline_repeat(out, start, token.text);
            continue;
        }
        start = out->length;
        if (token.kind == TX_PATTERN_CHARACTER || token.kind == TX_PATTERN_ESCAPE)
            outline_character(out, token.text);
        else if (token.kind == TX_PATTERN_CLASS_OPEN)
            extend_outline(
                out, outline_class(out, token.text.length > 1 ? TX_STR("") : inside, variant));
        else if (token.kind == TX_PATTERN_CAPTURE || token.kind == TX_PATTERN_GROUP ||
                 token.kind == TX_PATTERN_OPTIONS)
            outline_group(out, token, inside, variant, depth);
        else
            out->has_assertions = true;
    }
}

/* `variant` numbers the ways through the alternatives: its remainder picks one here, and its
 * quotient those further in. */
static void outline_choice(outline *out, tx_str pattern, size_t variant, int depth)
{
    size_t count = count_alternatives(pattern);
    tx_str chosen = pattern;
    for (size_t i = 0; count > 1 && i <= variant % count; i++)
        take_alternative(&pattern, &chosen);
    out->has_choices |= count > 1;
    outline_sequence(out, chosen, variant / count, depth);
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
    OLD_WIPE,
    DROPPED_TYPE,
    LAST_COLON,
    DECIMAL_TYPE,
    WIDE_COLON
} pattern_trouble;

static const struct {
    const char *code, *message, *hint;
} warnings[] = {
    [NETWORK_FORM] =
        {"wrong-source", N_("this regex is for network lines, but is tried on parsed ones"),
         N_("set the trigger's source to FFXIV network events, or replay with --network")},
    [PARSED_FORM] =
        {"wrong-source", N_("this regex is for parsed lines, but is tried on network ones"),
         N_("set the trigger's source to normal log lines, or replay without --network")},
    [DECIMAL_TYPE] = {"dead-regex", N_("this regex has the line's type in decimal"),
                      N_("parsed lines have it in hex: 20 is 14, 21 is 15, 26 is 1A and 30 is 1E")},
    [WIDE_COLON] = {"full-width", N_("this regex has a full-width '：' after the line's type"),
                    N_("the game's lines have the ASCII ':'")},
    [NO_TYPE_NAME] =
        {"dead-regex", N_("this regex expects the type straight after the time, as until 2021"),
         N_("the type's name now comes between them: start with ^.{15}\\S+ and a space")},
    [OLD_PROSE] = {"dead-regex",
                   N_("this regex expects a sentence that ACT stopped writing in 2021"),
                   N_("lines now have only fields; a cast is ^.{15}\\S+ 14:[^:]*:[^:]*:ABILITY:")},
    [OLD_CAST] = {"dead-regex",
                  N_("this regex expects the ability straight after 14:, as until 2021"),
                  N_("the caster's ID and name now come first: 14:[^:]*:[^:]*:ABILITY:")},
    [OLD_CHAT] = {"dead-regex", N_("this regex expects a chat line as it was until 2021"),
                  N_("the code is now in upper case, and a speaker's field follows even if it "
                     "is empty: 00:0038::text")},
    [OLD_WIPE] = {"dead-regex", N_("this regex expects the code that a wipe had until patch 6.2"),
                  N_("write 4000000F in place of 40000010")},
    [LAST_COLON] = {"dead-regex",
                    N_("this regex expects a colon after the last field, as until 2021"),
                    N_("leave out the last colon")},
    [DROPPED_TYPE] = {"dead-regex",
                      N_("this regex expects a line of type 0D, which ACT no longer writes"),
                      N_("lines of types 25 and 27 have an entity's HP")},
};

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

/* In a line of any other type than Director, these digits could be an entity's ID. */
static bool has_old_wipe(const char *text)
{
    static const char *const types[] = {"21:", "33|", "Director"};
    const char *code = strstr(text, "40000010");
    for (size_t i = 0; code && i < TX_COUNT(types); i++) {
        const char *type = strstr(text, types[i]);
        if (type && type < code)
            return true;
    }
    return false;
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
    /* An entity's ID has eight digits, and starts with 10, 40 or E0. */
    if (has_shape(type, "14:xxx: 14:xxxx:") ||
        (has_shape(type, "14:hhx") && !has_shape(type, "14:10 14:40 14:E0")))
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
    if (has_old_wipe(text))
        return OLD_WIPE;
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

/* An input method spoils the opening of a named group without making the regex invalid. */
static bool has_wide_group(tx_str pattern, tx_error *why)
{
    static const char *const openings[] = {"（?<", "（？<", "(？<", "（？＜", "(？＜"};
    for (size_t i = 0; i < TX_COUNT(openings); i++) {
        if (!tx_str_contains(pattern, tx_str_of(openings[i])))
            continue;
        tx_set_error(why, TX_OK, "'%s' has a full-width character, so it starts no group",
                     openings[i]);
        tx_set_hint(why, "write the ASCII '(?<'");
        return true;
    }
    return false;
}

const char *tx_check_regex(const char *regex, size_t length, bool is_network, tx_error *why)
{
    tx_str pattern = tx_str_given(regex, length);
    if (pattern.length > LONGEST_JUDGED)
        return NULL;
    if (has_wide_group(pattern, why))
        return "full-width";
    bool has_bars = count_alternatives(pattern) > 1, may_work = false;
    pattern_trouble first = NO_TROUBLE;
    for (size_t variant = 0; variant < MOST_OUTLINES; variant++) {
        outline out = {.length = 0};
        outline_choice(&out, pattern, variant, 0);
        out.text[out.length] = '\0';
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
    if (may_work)
        return NULL;
    tx_set_error(why, TX_OK, "%s", warnings[first].message);
    tx_set_hint(why, "%s", warnings[first].hint);
    return warnings[first].code;
}
