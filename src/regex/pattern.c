#include "regex/pattern.h"
#include "base/number.h"
#include "base/utf8.h"

/* In the order of tx_pattern_option. */
#define OPTION_LETTERS "imsnx"

static size_t skip_set(tx_str text, size_t at, const char *set)
{
    while (at < text.length && tx_is_one_of(text.data[at], set))
        at++;
    return at;
}

static char char_at(tx_str text, size_t at)
{
    return (char)(at < text.length ? text.data[at] : '\0');
}

static bool is_word_byte(char c)
{
    char lower = tx_ascii_lower(c);
    return (lower >= 'a' && lower <= 'z') || tx_is_digit(c) || c == '_' || (unsigned char)c >= 0x80;
}

tx_str tx_leading_group_name(tx_str text)
{
    size_t end = skip_set(text, 0, "0123456789");
    if (end == 0)
        while (is_word_byte(char_at(text, end)))
            end++;
    return tx_str_slice(text, 0, end);
}

/* ---- Tokens ---- */

static tx_str rest_of(const tx_pattern_scanner *scanner)
{
    return tx_str_from(scanner->pattern, scanner->at);
}

static tx_pattern_token take(tx_pattern_scanner *scanner, tx_pattern_token_kind kind, size_t length)
{
    tx_pattern_token token = {kind, tx_str_slice(rest_of(scanner), 0, length), TX_STR("")};
    scanner->at += length;
    return token;
}

static tx_pattern_token take_character(tx_pattern_scanner *scanner)
{
    tx_str rest = rest_of(scanner);
    bool is_escape = rest.data[0] == '\\';
    size_t end = is_escape;
    if (end < rest.length)
        tx_utf8_next(rest, &end);
    if (tx_str_starts(rest, TX_STR("\\c")) && end < rest.length) /* as in \c[ */
        tx_utf8_next(rest, &end);
    return take(scanner, is_escape ? TX_PATTERN_ESCAPE : TX_PATTERN_CHARACTER, end);
}

static tx_pattern_token open_class(tx_pattern_scanner *scanner)
{
    scanner->class_depth++;
    scanner->at_class_start = true;
    scanner->after_subtraction = false;
    return take(scanner, TX_PATTERN_CLASS_OPEN, char_at(rest_of(scanner), 1) == '^' ? 2 : 1);
}

static tx_pattern_token next_in_class(tx_pattern_scanner *scanner)
{
    if (scanner->after_subtraction)
        return open_class(scanner);
    tx_str rest = rest_of(scanner);
    bool is_first = scanner->at_class_start;
    scanner->at_class_start = false;
    if (!is_first && rest.data[0] == ']') {
        scanner->class_depth--;
        return take(scanner, TX_PATTERN_CLASS_CLOSE, 1);
    }
    if (!is_first && tx_str_starts(rest, TX_STR("-["))) {
        scanner->after_subtraction = true;
        return take(scanner, TX_PATTERN_SUBTRACTION, 1);
    }
    tx_pattern_token token = take_character(scanner);
    if (tx_str_starts(rest, TX_STR("[:"))) { /* .NET reads [:alpha:] as its bracket alone */
        size_t end = 2 + tx_leading_group_name(tx_str_from(rest, 2)).length;
        if (tx_str_starts(tx_str_from(rest, end), TX_STR(":]")))
            scanner->at += end + 1;
    }
    return token;
}

static tx_pattern_token open_group(tx_pattern_scanner *scanner, tx_pattern_token_kind kind,
                                   size_t length)
{
    if (scanner->depth == TX_DEEPEST_GROUP)
        return take(scanner, TX_PATTERN_TOO_DEEP, length);
    scanner->depth++;
    scanner->options[scanner->depth] = scanner->options[scanner->depth - 1];
    scanner->after_condition = kind == TX_PATTERN_CONDITION;
    return take(scanner, kind, length);
}

static tx_pattern_token open_named_group(tx_pattern_scanner *scanner, char closer)
{
    tx_str rest = rest_of(scanner), name = tx_leading_group_name(tx_str_from(rest, 3));
    char after = char_at(rest, 3 + name.length);
    if (after == '-')
        return open_group(scanner, TX_PATTERN_BALANCE, 4 + name.length);
    if (after != closer || name.length == 0 || name.data[0] == '0')
        return take(scanner, TX_PATTERN_FAULT, 3 + name.length);
    tx_pattern_token token = open_group(scanner, TX_PATTERN_CAPTURE, 4 + name.length);
    token.name = name;
    return token;
}

static uint8_t apply_options(uint8_t options, tx_str letters)
{
    bool on = true;
    for (size_t i = 0; i < letters.length; i++) {
        char letter = tx_ascii_lower(letters.data[i]);
        size_t place = tx_str_find_char(TX_STR(OPTION_LETTERS), letter);
        int option = place == TX_NOWHERE ? 0 : 1 << place;
        on = letter == '+' || (on && letter != '-');
        options = (uint8_t)(on ? options | option : options & ~option);
    }
    return options;
}

bool tx_has_option(const tx_pattern_scanner *scanner, tx_pattern_option option)
{
    return scanner->options[scanner->depth] >> option & 1;
}

static void add_option_letters(tx_builder *out, const tx_pattern_scanner *scanner, bool are_on)
{
    for (tx_pattern_option option = 0; option <= TX_PATTERN_SINGLE_LINE; option++)
        if (tx_has_option(scanner, option) == are_on)
            tx_add_char(out, OPTION_LETTERS[option]);
}

void tx_add_options(tx_builder *out, const tx_pattern_scanner *scanner, char closer)
{
    tx_add(out, TX_STR("(?"));
    add_option_letters(out, scanner, true);
    tx_add_char(out, '-');
    add_option_letters(out, scanner, false);
    tx_add_char(out, closer);
}

static tx_pattern_token take_options(tx_pattern_scanner *scanner)
{
    tx_str rest = rest_of(scanner);
    size_t end = skip_set(rest, 2, "imnsxIMNSX+-");
    char closer = char_at(rest, end);
    if (closer != ':' && (closer != ')' || end == 2))
        return take(scanner, TX_PATTERN_FAULT, end);
    tx_pattern_token token = closer == ':' ? open_group(scanner, TX_PATTERN_GROUP, end + 1)
                                           : take(scanner, TX_PATTERN_OPTIONS, end + 1);
    token.name = tx_str_slice(rest, 2, end);
    scanner->options[scanner->depth] = apply_options(scanner->options[scanner->depth], token.name);
    return token;
}

static tx_pattern_token take_parenthesis(tx_pattern_scanner *scanner)
{
    tx_str rest = rest_of(scanner);
    if (char_at(rest, 1) != '?') {
        bool captures = !tx_has_option(scanner, TX_PATTERN_EXPLICIT_CAPTURE);
        tx_pattern_token_kind kind = captures ? TX_PATTERN_CAPTURE : TX_PATTERN_GROUP;
        return open_group(scanner, scanner->after_condition ? TX_PATTERN_TEST : kind, 1);
    }
    char mark = char_at(rest, 2);
    if (tx_is_one_of(mark, "=!>"))
        return open_group(scanner, TX_PATTERN_GROUP, 3);
    if (mark == '<' && tx_is_one_of(char_at(rest, 3), "=!"))
        return open_group(scanner, TX_PATTERN_GROUP, 4);
    if (mark == '<' || mark == '\'')
        return open_named_group(scanner, mark == '<' ? '>' : '\'');
    return mark == '(' ? open_group(scanner, TX_PATTERN_CONDITION, 2) : take_options(scanner);
}

/* The length of {2}, {2,} or {2,3}; 0 for a brace that is only a character. */
static size_t counted_quantifier_length(tx_str text)
{
    size_t end = skip_set(text, 1, "0123456789");
    if (end == 1)
        return 0;
    if (char_at(text, end) == ',')
        end = skip_set(text, end + 1, "0123456789");
    return char_at(text, end) == '}' ? end + 1 : 0;
}

/* The length of the comment or white space that the text starts with. */
static size_t ignored_length(tx_str text, bool ignore_space)
{
    if (tx_str_starts(text, TX_STR("(?#"))) {
        size_t end = tx_str_find_char(text, ')');
        return end == TX_NOWHERE ? 0 : end + 1;
    }
    if (ignore_space && char_at(text, 0) == '#')
        return tx_length_before(text, "\n");
    return ignore_space ? skip_set(text, 0, " \t\n\f\r") : 0;
}

tx_pattern_token tx_next_pattern_token(tx_pattern_scanner *scanner)
{
    bool ignore_space = tx_has_option(scanner, TX_PATTERN_IGNORE_SPACE);
    for (size_t ignored = 1; scanner->class_depth == 0 && ignored > 0; scanner->at += ignored)
        ignored = ignored_length(rest_of(scanner), ignore_space);
    tx_str rest = rest_of(scanner);
    if (rest.length == 0)
        return take(scanner, TX_PATTERN_END, 0);
    if (scanner->class_depth > 0)
        return next_in_class(scanner);

    switch (rest.data[0]) {
    case '[':
        return open_class(scanner);
    case '(':
        return take_parenthesis(scanner);
    case ')':
        scanner->depth -= scanner->depth > 0;
        return take(scanner, TX_PATTERN_CLOSE, 1);
    case '*':
    case '+':
    case '?':
        return take(scanner, TX_PATTERN_QUANTIFIER, 1);
    default: {
        size_t length = rest.data[0] == '{' ? counted_quantifier_length(rest) : 0;
        return length > 0 ? take(scanner, TX_PATTERN_QUANTIFIER, length) : take_character(scanner);
    }
    }
}

bool tx_ends_branch(const tx_pattern_token *token)
{
    return token->kind == TX_PATTERN_END || token->kind == TX_PATTERN_CLOSE ||
           (token->kind == TX_PATTERN_CHARACTER && token->text.data[0] == '|');
}

bool tx_opens_look_behind(const tx_pattern_token *token)
{
    return token->kind == TX_PATTERN_GROUP && tx_str_starts(token->text, TX_STR("(?<"));
}

/* ---- Groups ---- */

int tx_group_number(const tx_pattern_groups *groups, tx_str name)
{
    int32_t number = -1;
    bool is_number = tx_is_digit(char_at(name, 0)) && tx_read_strict_int(name, &number);
    for (size_t i = 0; i < groups->count && name.length > 0; i++) {
        const tx_parenthesis *parenthesis = &groups->parentheses[i];
        if (is_number ? parenthesis->number == number : tx_str_equal(parenthesis->name, name))
            return parenthesis->number;
    }
    return is_number && number == 0 ? 0 : -1;
}

bool tx_group_lies_in(const tx_pattern_groups *groups, int number, size_t look_behind)
{
    for (size_t i = 0; i < groups->count; i++)
        if (groups->parentheses[i].number == number &&
            groups->parentheses[i].look_behind != look_behind)
            return false;
    return true;
}

static bool fail_too_many(tx_error *error)
{
    return tx_fail(error, TX_ERROR_UNSUPPORTED, "a regex may have no more than %d groups",
                   TX_MOST_GROUPS);
}

/* Each new name gets the lowest number that no other group has. */
static void number_the_names(tx_pattern_groups *groups)
{
    bool taken[2 * TX_MOST_GROUPS + 1] = {true};
    for (size_t i = 0; i < groups->count; i++)
        taken[groups->parentheses[i].number] = true;
    int next = 1;
    for (size_t i = 0; i < groups->count; i++) {
        tx_parenthesis *parenthesis = &groups->parentheses[i];
        if (parenthesis->number == 0)
            parenthesis->number = tx_group_number(groups, parenthesis->name);
        for (; parenthesis->number == 0; next++)
            parenthesis->number = taken[next] ? 0 : next;
        if (parenthesis->number > groups->highest_number)
            groups->highest_number = parenthesis->number;
    }
}

bool tx_find_groups(tx_arena *arena, tx_str pattern, tx_pattern_groups *groups, tx_error *error)
{
    *groups = (tx_pattern_groups){0};
    tx_pattern_scanner scanner = {.pattern = pattern};
    size_t capacity = 0, look_behinds = 0;
    size_t look_behind_depth = SIZE_MAX; /* of the outermost one that is open */
    int unnamed = 0;
    for (;;) {
        tx_pattern_token token = tx_next_pattern_token(&scanner);
        if (token.kind == TX_PATTERN_END || token.kind == TX_PATTERN_FAULT)
            break;
        if (scanner.depth < look_behind_depth) {
            bool opens = tx_opens_look_behind(&token);
            look_behind_depth = opens ? scanner.depth : SIZE_MAX;
            look_behinds += opens;
        }
        if (token.kind != TX_PATTERN_CAPTURE)
            continue;
        int32_t number = token.name.length == 0 ? ++unnamed : 0;
        bool is_numbered = tx_is_digit(char_at(token.name, 0));
        if ((is_numbered && !tx_read_strict_int(token.name, &number)) || number > TX_MOST_GROUPS ||
            groups->count == TX_MOST_GROUPS)
            return fail_too_many(error);
        tx_parenthesis added = {is_numbered ? TX_STR("") : token.name, number,
                                look_behind_depth == SIZE_MAX ? 0 : look_behinds};
        if (!TX_PUSH(arena, groups->parentheses, groups->count, capacity, added))
            return tx_fail_memory(error);
    }
    number_the_names(groups);
    return true;
}

/* ---- Escapes ---- */

/* Those of .NET's named blocks that the game's languages and symbols lie in. */
static const struct {
    const char *name;
    uint32_t first, last;
} blocks[] = {
    {"IsBasicLatin", 0x0000, 0x007F},
    {"IsLatin-1Supplement", 0x0080, 0x00FF},
    {"IsLatinExtended-A", 0x0100, 0x017F},
    {"IsLatinExtended-B", 0x0180, 0x024F},
    {"IsGreek", 0x0370, 0x03FF},
    {"IsGreekandCoptic", 0x0370, 0x03FF},
    {"IsCyrillic", 0x0400, 0x04FF},
    {"IsHangulJamo", 0x1100, 0x11FF},
    {"IsGeneralPunctuation", 0x2000, 0x206F},
    {"IsArrows", 0x2190, 0x21FF},
    {"IsEnclosedAlphanumerics", 0x2460, 0x24FF},
    {"IsGeometricShapes", 0x25A0, 0x25FF},
    {"IsMiscellaneousSymbols", 0x2600, 0x26FF},
    {"IsCJKSymbolsandPunctuation", 0x3000, 0x303F},
    {"IsHiragana", 0x3040, 0x309F},
    {"IsKatakana", 0x30A0, 0x30FF},
    {"IsBopomofo", 0x3100, 0x312F},
    {"IsHangulCompatibilityJamo", 0x3130, 0x318F},
    {"IsCJKUnifiedIdeographsExtensionA", 0x3400, 0x4DBF},
    {"IsCJKUnifiedIdeographs", 0x4E00, 0x9FFF},
    {"IsHangulSyllables", 0xAC00, 0xD7AF},
    {"IsPrivateUse", 0xE000, 0xF8FF},
    {"IsPrivateUseArea", 0xE000, 0xF8FF},
    {"IsCJKCompatibilityIdeographs", 0xF900, 0xFAFF},
    {"IsHalfwidthandFullwidthForms", 0xFF00, 0xFFEF},
};

static tx_escape escape(tx_escape_kind kind, size_t length)
{
    return (tx_escape){.kind = kind, .length = length};
}

static tx_escape character(uint32_t code_point, size_t length)
{
    return (tx_escape){.kind = TX_ESCAPE_CHARACTER, .length = length, .first = code_point};
}

static tx_escape read_hex(tx_str text, size_t digits)
{
    uint64_t bits;
    if (text.length < 2 + digits || !tx_read_bits(tx_str_slice(text, 2, 2 + digits), 4, &bits))
        return escape(TX_ESCAPE_INVALID, 2);
    return character((uint32_t)bits, 2 + digits);
}

/* Two escapes that spell a surrogate pair are one character. */
static tx_escape read_unit(tx_str text, bool in_class)
{
    tx_escape high = read_hex(text, 4);
    tx_str rest = tx_str_from(text, high.length);
    if (in_class || !tx_str_starts(rest, TX_STR("\\u")))
        return high;
    uint32_t paired = tx_join_surrogates(high.first, read_hex(rest, 4).first);
    return paired ? character(paired, 12) : high;
}

static tx_escape read_octal(tx_str text)
{
    uint32_t value = 0;
    size_t end = 1;
    for (; end < text.length && end < 4 && text.data[end] >= '0' && text.data[end] <= '7'; end++)
        value = value * 8 + (uint32_t)(text.data[end] - '0');
    return end == 1 ? escape(TX_ESCAPE_INVALID, 2) : character(value & 0xFF, end);
}

static tx_escape read_control(tx_str text)
{
    unsigned char letter = text.length > 2 ? (unsigned char)tx_ascii_lower(text.data[2]) : 0;
    bool is_valid = (letter >= '@' && letter <= '_') || (letter >= 'a' && letter <= 'z');
    return is_valid ? character(letter & 0x1FU, 3) : escape(TX_ESCAPE_INVALID, 2);
}

static tx_escape read_property(tx_str text)
{
    size_t close = tx_str_find_char(text, '}');
    if (close == TX_NOWHERE || close < 4 || text.data[2] != '{')
        return escape(TX_ESCAPE_INVALID, 2);
    tx_str name = tx_str_slice(text, 3, close);
    for (size_t i = 0; i < TX_COUNT(blocks); i++)
        if (tx_str_is(name, blocks[i].name))
            return (tx_escape){TX_ESCAPE_BLOCK, close + 1,           blocks[i].first,
                               blocks[i].last,  text.data[1] == 'P', 0};
    if (tx_str_starts(name, TX_STR("Is")))
        return escape(TX_ESCAPE_UNKNOWN_BLOCK, close + 1);
    /* A general category, which PCRE2 checks further. Its scripts are not .NET's. */
    bool is_category = name.length <= 2 && tx_str_has(TX_STR("LMNPSZC"), name.data[0]);
    return escape(is_category ? TX_ESCAPE_SET : TX_ESCAPE_INVALID, close + 1);
}

static tx_escape reference(int group, size_t length)
{
    return (tx_escape){.kind = TX_ESCAPE_REFERENCE, .length = length, .group = group};
}

/* Reads <name> or 'name' from that offset. */
static tx_escape read_named_reference(tx_str text, size_t open, const tx_pattern_groups *groups)
{
    if (!tx_is_one_of(char_at(text, open), "<'"))
        return escape(TX_ESCAPE_INVALID, 2);
    tx_str name = tx_leading_group_name(tx_str_from(text, open + 1));
    size_t close = open + 1 + name.length;
    if (name.length == 0 || char_at(text, close) != (text.data[open] == '<' ? '>' : '\''))
        return escape(TX_ESCAPE_INVALID, close);
    return reference(tx_group_number(groups, name), close + 1);
}

/* Several digits that name no group are octal. */
static tx_escape read_digits(tx_str text, bool in_class, const tx_pattern_groups *groups)
{
    if (in_class || text.data[1] == '0')
        return read_octal(text);
    tx_str digits = tx_leading_group_name(tx_str_from(text, 1));
    int group = tx_group_number(groups, digits);
    return group >= 0 || digits.length == 1 ? reference(group, 1 + digits.length)
                                            : read_octal(text);
}

static tx_escape read_escape(tx_str text, bool in_class, const tx_pattern_groups *groups)
{
    if (text.length < 2)
        return escape(TX_ESCAPE_INVALID, 1);
    char letter = text.data[1];
    if (!in_class && tx_str_has(TX_STR("bBAZzG"), letter))
        return escape(TX_ESCAPE_ANCHOR, 2);
    if (tx_str_has(TX_STR("dDwWsS"), letter))
        return escape(TX_ESCAPE_SET, 2);
    size_t control = tx_str_find_char(TX_STR("abtnvfre"), letter);
    if (control != TX_NOWHERE)
        return character((uint32_t) "\a\b\t\n\v\f\r\x1B"[control], 2);
    if (tx_is_digit(letter))
        return read_digits(text, in_class, groups);

    switch (letter) {
    case 'x':
        return read_hex(text, 2);
    case 'u':
        return read_unit(text, in_class);
    case 'c':
        return read_control(text);
    case 'p':
    case 'P':
        return read_property(text);
    case 'k':
        return in_class ? escape(TX_ESCAPE_INVALID, 2) : read_named_reference(text, 2, groups);
    case '<':
    case '\'': { /* the k may be left out */
        tx_escape named = read_named_reference(text, 1, groups);
        return in_class || named.kind == TX_ESCAPE_INVALID ? character((uint32_t)letter, 2) : named;
    }
    default: {
        size_t end = 1;
        uint32_t code_point = tx_utf8_next(text, &end);
        bool is_word = code_point < 0x80 && tx_leading_group_name(tx_str_slice(text, 1, 2)).length;
        return is_word ? escape(TX_ESCAPE_INVALID, end) : character(code_point, end);
    }
    }
}

tx_escape tx_finish_escape(tx_pattern_scanner *scanner, tx_str *token,
                           const tx_pattern_groups *groups)
{
    scanner->at -= token->length;
    tx_escape whole = read_escape(rest_of(scanner), scanner->class_depth > 0, groups);
    *token = take(scanner, TX_PATTERN_ESCAPE, whole.length).text;
    return whole;
}
