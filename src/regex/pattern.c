#include "regex/pattern.h"

#include "base/number.h"
#include "base/utf8.h"

enum { IGNORE_SPACE = 1, EXPLICIT_CAPTURE = 2 };

static bool is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c) != NULL;
}

static size_t skip_set(tx_str text, size_t at, const char *set)
{
    while (at < text.length && is_one_of(text.data[at], set))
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
        int option = letter == 'x' ? IGNORE_SPACE : letter == 'n' ? EXPLICIT_CAPTURE : 0;
        on = letter == '+' || (on && letter != '-');
        options = (uint8_t)(on ? options | option : options & ~option);
    }
    return options;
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
        bool captures = !(scanner->options[scanner->depth] & EXPLICIT_CAPTURE);
        tx_pattern_token_kind kind = captures ? TX_PATTERN_CAPTURE : TX_PATTERN_GROUP;
        return open_group(scanner, scanner->after_condition ? TX_PATTERN_TEST : kind, 1);
    }
    char mark = char_at(rest, 2);
    if (is_one_of(mark, "=!>"))
        return open_group(scanner, TX_PATTERN_GROUP, 3);
    if (mark == '<' && is_one_of(char_at(rest, 3), "=!"))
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
    if (ignore_space && char_at(text, 0) == '#') {
        size_t end = tx_str_find_char(text, '\n');
        return end == TX_NOWHERE ? text.length : end;
    }
    return ignore_space ? skip_set(text, 0, " \t\n\f\r") : 0;
}

tx_pattern_token tx_next_pattern_token(tx_pattern_scanner *scanner)
{
    bool ignore_space = scanner->options[scanner->depth] & IGNORE_SPACE;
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
    size_t capacity = 0;
    int unnamed = 0;
    for (;;) {
        tx_pattern_token token = tx_next_pattern_token(&scanner);
        if (token.kind == TX_PATTERN_END || token.kind == TX_PATTERN_FAULT)
            break;
        if (token.kind != TX_PATTERN_CAPTURE)
            continue;
        int32_t number = token.name.length == 0 ? ++unnamed : 0;
        bool is_numbered = tx_is_digit(char_at(token.name, 0));
        if ((is_numbered && !tx_read_strict_int(token.name, &number)) || number > TX_MOST_GROUPS ||
            groups->count == TX_MOST_GROUPS)
            return fail_too_many(error);
        groups->parentheses = tx_arena_grow(arena, groups->parentheses, &capacity,
                                            groups->count + 1, sizeof(tx_parenthesis));
        if (!groups->parentheses)
            return tx_fail_memory(error);
        groups->parentheses[groups->count++] =
            (tx_parenthesis){is_numbered ? TX_STR("") : token.name, number};
    }
    number_the_names(groups);
    return true;
}
