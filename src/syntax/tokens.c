#include "syntax/tokens.h"

#include "base/number.h"
#include "syntax/template.h"

typedef struct lexer {
    tx_str source;
    const char *limit;
    const tx_lexer_settings *settings;
    tx_arena *arena;
    tx_error *error;
    bool has_holes;

    /* The lexeme that is next, which is never a space. */
    tx_token_kind next;
    const char *start, *end;
    const char *taken; /* where the one before it ended */

    tx_tokens *tokens;
    size_t capacity, depth;
    tx_token_kind last; /* of the latest token; TX_T_END before the first */
} lexer;

bool tx_opens_group(tx_token_kind kind)
{
    return kind == TX_T_END || kind == TX_T_OPEN || kind == TX_T_COMMA;
}

bool tx_closes_group(tx_token_kind kind)
{
    return kind == TX_T_END || kind == TX_T_CLOSE || kind == TX_T_COMMA;
}

static bool ends_operand(tx_token_kind kind)
{
    return kind == TX_T_WORD || kind == TX_T_HOLE || kind == TX_T_CLOSE || kind == TX_T_MEMBER;
}

static bool is_plus_or_minus(tx_token_kind kind)
{
    return kind == TX_T_PLUS || kind == TX_T_MINUS;
}

bool tx_is_one_word(tx_str text, bool *has_spaces)
{
    *has_spaces = false;
    for (const char *at = text.data, *limit = at + text.length; at < limit;) {
        tx_lexeme found = tx_scan_lexeme(at, limit);
        if (found.kind != TX_T_WORD && found.kind != TX_T_SPACE)
            return false;
        *has_spaces |= found.kind == TX_T_SPACE;
        at = found.end;
    }
    return true;
}

size_t tx_drop_spaces(tx_str text, char *copy)
{
    size_t length = 0;
    for (size_t at = 0; at < text.length; at++) {
        char c = text.data[at];
        if (c == TX_LINE_BREAK[0] && tx_str_starts(tx_str_from(text, at), TX_STR(TX_LINE_BREAK)))
            at += sizeof TX_LINE_BREAK - 2;
        else if (c != ' ' && c != '\r' && c != '\n')
            copy[length++] = c;
    }
    return length;
}

static inline void advance(lexer *lex)
{
    lex->taken = lex->end;
    tx_lexeme found = {TX_T_SPACE, lex->end};
    while (found.kind == TX_T_SPACE) {
        const char *at = found.end;
        while (at < lex->limit && *at == ' ')
            at++;
        lex->start = at;
        found = tx_scan_lexeme(at, lex->limit);
    }
    lex->next = found.kind;
    lex->end = found.end;
}

static tx_span span_between(const lexer *lex, const char *start, const char *end)
{
    return tx_span_of((tx_str){start, (size_t)(end - start)}, lex->source);
}

/* The first guess is enough for nearly any formula, so a long one is not copied again and again. */
static TX_NOINLINE bool make_room(lexer *lex)
{
    tx_tokens *tokens = lex->tokens;
    size_t limit = lex->settings->token_limit;
    if (tokens->count >= limit) {
        tx_set_error(lex->error, TX_ERROR_LIMIT,
                     "the formula is too long: the source limit allows %lu tokens",
                     (unsigned long)limit);
        return tx_at(lex->error, span_between(lex, lex->start, lex->end));
    }
    size_t guess = 2 * tokens->count + (size_t)(lex->limit - lex->start) / 2 + 16;
    lex->capacity = tx_smaller(guess, limit);
    tx_token *grown = tx_arena_resize(lex->arena, tokens->at, tokens->count * sizeof *grown,
                                      lex->capacity * sizeof *grown);
    tokens->at = grown ? grown : tokens->at;
    return grown || tx_fail_memory(lex->error);
}

/* Adds a token that reaches from `start` to the end of the last lexeme taken. */
static inline tx_token *add(lexer *lex, tx_token_kind kind, const char *start)
{
    tx_tokens *tokens = lex->tokens;
    if (tokens->count == lex->capacity && !make_room(lex))
        return NULL;
    tx_token *token = &tokens->at[tokens->count++];
    const char *end = start < lex->taken ? lex->taken : start;
    *token = (tx_token){.kind = kind, .span = span_between(lex, start, end), .text = TX_STR("")};
    lex->last = kind;
    return token;
}

static bool add_implied(lexer *lex, tx_token_kind kind)
{
    return add(lex, kind, lex->start) != NULL;
}

static inline bool add_lexeme(lexer *lex)
{
    const char *start = lex->start;
    tx_token_kind kind = lex->next;
    advance(lex);
    return add(lex, kind, start) != NULL;
}

static bool add_word(lexer *lex, const char *start, tx_str text, uint8_t flags)
{
    bool is_hole = lex->has_holes && tx_str_has(text, TX_HOLE_MARK);
    tx_token *token = add(lex, is_hole ? TX_T_HOLE : TX_T_WORD, start);
    if (!token)
        return false;
    token->text = text;
    token->flags = flags;
    token->hole = is_hole ? (uint32_t)lex->tokens->hole_count++ : 0;
    return true;
}

/* The text from `start` to the last lexeme taken, after a prefix and without its spaces. */
static TX_NOINLINE bool copy_taken(lexer *lex, tx_str prefix, const char *start, tx_str *text)
{
    tx_str taken = {start, start < lex->taken ? (size_t)(lex->taken - start) : 0};
    char *copy = tx_arena_alloc(lex->arena, prefix.length + taken.length);
    if (!copy)
        return tx_fail_memory(lex->error);
    memcpy(copy, prefix.data, prefix.length);
    *text = (tx_str){copy, prefix.length + tx_drop_spaces(taken, copy + prefix.length)};
    return true;
}

static bool take_pieces(lexer *lex, const char *start, tx_str *text)
{
    bool has_spaces = start != lex->start;
    while (advance(lex), lex->next == TX_T_WORD)
        has_spaces |= lex->start != lex->taken;
    *text = (tx_str){start, (size_t)(lex->taken - start)};
    return !has_spaces || copy_taken(lex, TX_STR(""), start, text);
}

/* In 1e-3 the minus belongs to the word. */
static bool take_exponent(lexer *lex, const char *start, tx_str *text)
{
    double mantissa;
    if (!is_plus_or_minus(lex->next) || tx_ascii_lower(text->data[text->length - 1]) != 'e' ||
        !tx_read_decimal(tx_str_slice(*text, 0, text->length - 1), &mantissa))
        return true;
    lexer ahead = *lex;
    advance(&ahead);
    if (ahead.next == TX_T_WORD && tx_is_digit(*ahead.start)) {
        *lex = ahead;
        return take_pieces(lex, start, text);
    }
    lex->tokens->may_join_tokens |= ahead.next == TX_T_WORD && *ahead.start == TX_HOLE_MARK;
    return true;
}

static bool open_bracket(lexer *lex)
{
    if (++lex->depth <= lex->settings->nesting_limit)
        return add_lexeme(lex);
    tx_fail_limit(lex->error, TX_LIMIT_NESTING, lex->settings->nesting_limit);
    return tx_at(lex->error, span_between(lex, lex->start, lex->end));
}

/* A run of signs is one sign even in raw text. */
static size_t collapse_signs(char *text, size_t length)
{
    size_t kept = 0;
    for (size_t at = 0; at < length; at++) {
        bool is_sign = text[at] == '+' || text[at] == '-';
        if (is_sign && kept > 0 && (text[kept - 1] == '+' || text[kept - 1] == '-'))
            text[kept - 1] = text[kept - 1] == text[at] ? '+' : '-';
        else
            text[kept++] = text[at];
    }
    return kept;
}

static TX_NOINLINE bool read_raw_argument(lexer *lex, tx_call_style style)
{
    const char *start = lex->start;
    for (size_t depth = 0; lex->next != TX_T_END; advance(lex)) {
        bool is_separator = lex->next == TX_T_COMMA && style == TX_CALL_WITH_TEXT_FIRST;
        if (depth == 0 && (lex->next == TX_T_CLOSE || is_separator))
            break;
        depth += lex->next == TX_T_OPEN;
        depth -= lex->next == TX_T_CLOSE;
    }
    tx_str text;
    if (!copy_taken(lex, TX_STR(""), start, &text))
        return false;
    text.length = collapse_signs((char *)text.data, text.length);
    return add_word(lex, start, text, TX_TOKEN_RAW);
}

static bool read_call(lexer *lex, const char *start, tx_str name, tx_call_style style,
                      const void *function)
{
    tx_token *token = add(lex, TX_T_FUNCTION, start);
    if (!token)
        return false;
    token->text = name;
    token->function = function;
    return open_bracket(lex) && (style == TX_CALL_WITH_FORMULAS || read_raw_argument(lex, style));
}

/* What stands between the last token and a word that starts here. */
static bool imply_before_word(lexer *lex)
{
    if (lex->last == TX_T_CLOSE)
        return add_implied(lex, TX_T_TIMES);
    if (*lex->start != TX_HOLE_MARK)
        return true;
    tx_token *sign = add(lex, tx_sign_after(lex->last), lex->start);
    if (sign)
        sign->flags = TX_TOKEN_PASTED_SIGN;
    return sign != NULL;
}

static TX_NOINLINE bool read_member(lexer *lex)
{
    const char *start = lex->start;
    tx_str text;
    tx_token *token = take_pieces(lex, start, &text) ? add(lex, TX_T_MEMBER, start) : NULL;
    if (!token)
        return false;
    token->text = tx_str_from(text, 1);
    lex->tokens->may_join_tokens |= tx_str_has(text, TX_HOLE_MARK);
    return true;
}

static bool starts_member(const lexer *lex)
{
    if (lex->last != TX_T_CLOSE || *lex->start != '.')
        return false;
    tx_str after = tx_trim_start((tx_str){lex->start + 1, (size_t)(lex->limit - lex->start - 1)});
    return after.length > 0 && !tx_is_digit(after.data[0]);
}

size_t tx_factor_length(tx_str word)
{
    size_t length = 0;
    while (length < word.length && (tx_is_digit(word.data[length]) || word.data[length] == '.'))
        length++;
    return length;
}

/* Elsewhere 2π stays one word, since it may be wanted as text. But √2π is (√2)π. */
static TX_NOINLINE bool add_word_after_prefix(lexer *lex, const char *start, tx_str text)
{
    double number;
    size_t length = tx_factor_length(text);
    bool may_be_integer = length == 1 && text.data[0] == '0';
    if (length == 0 || length == text.length || may_be_integer || tx_read_decimal(text, &number) ||
        tx_str_has(text, TX_HOLE_MARK))
        return add_word(lex, start, text, 0);
    return add_word(lex, start, tx_str_slice(text, 0, length), 0) &&
           add(lex, TX_T_TIGHT, lex->taken) && add_word(lex, start, tx_str_from(text, length), 0);
}

static bool read_word(lexer *lex)
{
    if (starts_member(lex))
        return read_member(lex);
    const char *start = lex->start;
    tx_str text;
    if (!imply_before_word(lex) || !take_pieces(lex, start, &text) ||
        !take_exponent(lex, start, &text))
        return false;
    const void *function = NULL;
    tx_call_style style = lex->next == TX_T_OPEN
                              ? lex->settings->find_function(lex->settings->context, text,
                                                             &function, &lex->tokens->has_effects)
                              : TX_NOT_A_CALL;
    if (style != TX_NOT_A_CALL)
        return read_call(lex, start, text, style, function);
    return tx_sign_after(lex->last) == TX_T_SIGN_AFTER_PREFIX
               ? add_word_after_prefix(lex, start, text)
               : add_word(lex, start, text, 0);
}

/* Triggernometry replaces ° by "*" and these digits, so a word after it runs on into them. */
static TX_NOINLINE bool read_degrees(lexer *lex)
{
    const char *sign = lex->start;
    tx_str factor = TX_STR("0.017453292519943295");
    if (!add_lexeme(lex))
        return false;
    if (lex->next == TX_T_WORD) {
        const char *start = lex->start;
        tx_str word;
        if (!take_pieces(lex, start, &word) || !copy_taken(lex, factor, start, &factor))
            return false;
        lex->tokens->may_join_tokens |= tx_str_has(word, TX_HOLE_MARK);
    }
    return add_word(lex, sign, factor, 0);
}

static bool read_signs(lexer *lex)
{
    const char *start = lex->start;
    bool negative = false;
    for (; is_plus_or_minus(lex->next); advance(lex))
        negative ^= lex->next == TX_T_MINUS;
    if (ends_operand(lex->last))
        return add(lex, negative ? TX_T_MINUS : TX_T_PLUS, start) != NULL;
    tx_token *sign = add(lex, tx_sign_after(lex->last), start);
    if (sign)
        sign->flags = negative ? TX_TOKEN_NEGATIVE : 0;
    return sign != NULL;
}

/* Stands in for what is left out at the edge of a group: a side of ==, or a whole argument. */
static bool imply_before_close(lexer *lex)
{
    if (lex->last == TX_T_SAME_TEXT)
        return add_implied(lex, TX_T_WORD);
    bool is_trailing_comma = lex->last == TX_T_COMMA && lex->next != TX_T_COMMA;
    return !tx_opens_group(lex->last) || is_trailing_comma || add_implied(lex, TX_T_NOTHING);
}

static bool has_operator_outside_brackets(const tx_tokens *tokens)
{
    size_t depth = 0;
    for (const tx_token *token = tokens->at; token < tokens->at + tokens->count; token++) {
        depth += token->kind == TX_T_OPEN;
        if (depth == 0 && !ends_operand(token->kind) && token->kind != TX_T_FUNCTION)
            return true;
        depth -= token->kind == TX_T_CLOSE;
    }
    return false;
}

/* Triggernometry applies the operators that it finds, and answers with the first value. A surplus
 * ')' and all after it are thus ignored, unless an operator takes that bracket for a number, as any
 * but a sign would. It does refuse a formula of just one value and a ')'. */
static TX_NOINLINE bool ignore_rest(lexer *lex)
{
    const char *start = lex->start;
    lexer rest = *lex;
    size_t depth = 0, count = 0;
    bool is_harmless = ends_operand(lex->last);
    for (; rest.next != TX_T_END; count++) {
        bool is_surplus = rest.next == TX_T_CLOSE && depth == 0;
        depth += rest.next == TX_T_OPEN;
        depth -= rest.next == TX_T_CLOSE && !is_surplus;
        advance(&rest);
        is_harmless &= !is_surplus || rest.next == TX_T_END || rest.next == TX_T_CLOSE ||
                       is_plus_or_minus(rest.next);
    }
    if (!is_harmless || depth > 0 || !(count > 1 || has_operator_outside_brackets(lex->tokens))) {
        tx_set_error(lex->error, TX_ERROR_SYNTAX, "this ')' has no '(' before it");
        return tx_at(lex->error, span_between(lex, start, lex->end));
    }
    lex->tokens->ignored = span_between(lex, start, rest.taken);
    lex->tokens->may_join_tokens |= lex->has_holes;
    lex->next = TX_T_END;
    return true;
}

static bool close_bracket(lexer *lex)
{
    if (lex->depth == 0)
        return ignore_rest(lex);
    lex->depth--;
    return imply_before_close(lex) && add_lexeme(lex);
}

static bool read_token(lexer *lex)
{
    switch (lex->next) {
    case TX_T_WORD:
        return read_word(lex);
    case TX_T_PLUS:
    case TX_T_MINUS:
        return read_signs(lex);
    case TX_T_DEGREES:
        return read_degrees(lex);
    case TX_T_OPEN:
        return (!ends_operand(lex->last) || add_implied(lex, TX_T_TIGHT)) && open_bracket(lex);
    case TX_T_ROOT:
    case TX_T_NOT:
    case TX_T_BIT_NOT:
        return (!ends_operand(lex->last) || add_implied(lex, TX_T_TIGHT)) && add_lexeme(lex);
    case TX_T_SAME_TEXT:
    case TX_T_OR_ELSE:
        return (!tx_opens_group(lex->last) || add_implied(lex, TX_T_WORD)) && add_lexeme(lex);
    case TX_T_COMMA:
        return imply_before_close(lex) && add_lexeme(lex);
    case TX_T_CLOSE:
        return close_bracket(lex);
    default:
        return add_lexeme(lex);
    }
}

const tx_token *tx_enclosing_bracket(const tx_tokens *tokens, size_t at)
{
    for (size_t closed = 0; at-- > 0;) {
        if (tokens->at[at].kind == TX_T_OPEN && closed-- == 0)
            return &tokens->at[at];
        closed += tokens->at[at].kind == TX_T_CLOSE;
    }
    return NULL;
}

static bool fail_unclosed(const tx_tokens *tokens, tx_error *error)
{
    const tx_token *open = tx_enclosing_bracket(tokens, tokens->count);
    tx_set_error(error, TX_ERROR_SYNTAX, "unclosed '(': expected ')' before the end");
    return open && tx_at(error, open->span);
}

TX_FLATTEN bool tx_tokenize(tx_str source, tx_span span, const tx_lexer_settings *settings,
                            tx_arena *arena, tx_tokens *tokens, tx_error *error)
{
    *tokens = (tx_tokens){0};
    lexer lex = {.source = source,
                 .limit = source.data + span.end,
                 .settings = settings,
                 .arena = arena,
                 .error = error,
                 .has_holes = tx_str_has(tx_str_in(source, span), TX_HOLE_MARK),
                 .end = source.data + span.start,
                 .tokens = tokens};
    for (advance(&lex); lex.next != TX_T_END;)
        if (!read_token(&lex))
            return false;
    if (lex.depth > 0)
        return fail_unclosed(tokens, error);
    return imply_before_close(&lex) && add(&lex, TX_T_END, lex.taken) != NULL;
}
