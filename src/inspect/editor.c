/* What an editor asks about unfinished text: colours, completions and the call at the cursor.
 *
 * The parser stops at the first fault, and text that is being typed nearly always has one. So this
 * file runs the two lexers alone, and keeps a stack of what is open. */
#include "base/number.h"
#include "base/utf8.h"
#include "builtins/call.h"
#include "formula/formula.h"
#include "state/entity.h"
#include "syntax/access.h"
#include "syntax/arguments.h"
#include "syntax/lookalikes.h"
#include "syntax/template.h"

/* What the text at some place is expected to be. */
typedef enum expectation {
    TEXT,
    FORMULA,
    BODY,       /* the start of a placeholder */
    VARIABLE,   /* a name that fills the rest of the placeholder */
    COLLECTION, /* a name that an index or a method follows */
    MEMBER,     /* a method, a property or a string function, or the brackets around one */
    ENTITY      /* what stands in the brackets of _entity[...] */
} expectation;

/* The whole source, or a placeholder or bracket that is open. */
typedef struct level {
    expectation expects;
    char closer;
    size_t placeholder; /* the depth of the innermost placeholder; 0 outside any */

    const tx_prefix *prefix;
    const tx_method *special;
    tx_topic_kind members; /* TX_TOPIC_FUNCTION if there are none */

    tx_signature call; /* of these brackets; its topic is NULL if they are not a builtin's */
    size_t numbers;    /* in the arguments before the present one, where a vector is two */
    bool has_vector;   /* the present argument seems to be one */
} level;

typedef struct scanner {
    tx_scope scope;
    tx_str source;
    size_t at;
    size_t name_start;  /* of the name that ends at `at`, which may be empty */
    tx_signature named; /* the builtin that was just read, which a '(' would call */

    tx_arena arena;
    level *levels, *top;
    size_t capacity;
    bool is_out_of_memory;

    tx_segment_fn *visit; /* may be NULL */
    void *user;
} scanner;

/* ---- Scanning ---- */

static size_t depth_of(const scanner *s)
{
    return (size_t)(s->top - s->levels);
}

static void take(scanner *s, size_t length, tx_syntax syntax)
{
    tx_segment segment = {syntax, s->at, s->at + length, depth_of(s)};
    if (s->visit && length > 0)
        s->visit(s->user, &segment);
    s->name_start = s->at += length;
    s->named.topic = NULL;
}

static void take_name(scanner *s, size_t length, tx_syntax syntax)
{
    take(s, length, syntax);
    s->name_start -= length;
}

static void take_builtin(scanner *s, size_t length, tx_syntax syntax, tx_topic_kind kind,
                         const tx_topic *topic)
{
    take_name(s, length, syntax);
    s->named = (tx_signature){.topic = topic, .kind = kind, .start = s->name_start, .end = s->at};
}

static void skip_blanks(scanner *s, size_t length)
{
    s->name_start = s->at += length;
}

static void open_level(scanner *s, size_t length, expectation expects, char closer)
{
    size_t depth = depth_of(s) + 1;
    level opened = {expects, closer, closer == '}' ? depth : s->top->placeholder,
                    .call = closer == ')' ? s->named : (tx_signature){0}};
    take(s, length, closer == '}' ? TX_SYNTAX_BRACE : TX_SYNTAX_BRACKET);
    if (TX_RESERVE(&s->arena, s->levels, s->capacity, depth + 1))
        *(s->top = s->levels + depth) = opened;
    else
        s->is_out_of_memory = true;
}

static bool gives_vector(const tx_signature *call)
{
    const tx_function *function = (const tx_function *)call->topic;
    return call->kind == TX_TOPIC_FUNCTION &&
           (function->callee.vector || function->means == TX_MEANS_VECTOR);
}

static void close_bracket(scanner *s, size_t length, char closer)
{
    if (s->top->closer == closer) {
        const level *closed = s->top--;
        s->top->has_vector |= closed->call.topic ? gives_vector(&closed->call) : closed->has_vector;
    }
    take(s, length, TX_SYNTAX_BRACKET);
}

/* Every kind of row starts with its topic, so a call's topic leads back to the row. */
static expectation argument_of(const tx_signature *call)
{
    if (call->kind == TX_TOPIC_FUNCTION) {
        const tx_function *function = (const tx_function *)call->topic;
        bool is_raw =
            function && function->read && (call->argument == 0 || function->takes[0] == 'T');
        return is_raw ? TEXT : FORMULA;
    }
    const tx_method *method = (const tx_method *)call->topic;
    size_t bit = call->argument < 31 ? call->argument : 31;
    return method && method->formula_args & TX_ARG(bit) ? FORMULA : TEXT;
}

static void take_comma(scanner *s, size_t length)
{
    take(s, length, TX_SYNTAX_OPERATOR);
    if (s->top->closer == ')') {
        s->top->call.argument++;
        s->top->numbers += s->top->has_vector ? 2 : 1;
        s->top->has_vector = false;
        s->top->expects = argument_of(&s->top->call);
    }
}

static void open_arguments(scanner *s, size_t length, tx_topic_kind kind)
{
    s->named.kind = kind;
    open_level(s, length, argument_of(&s->named), ')');
}

/* ---- Scanning formulas ---- */

/* The next operator or blank, or one character of a word. A look-alike such as （ is read as its
 * ASCII form. */
static tx_lexeme next_lexeme(tx_str text)
{
    size_t length = 0;
    tx_utf8_next(text, &length);
    char character[TX_UTF8_MAX];
    memcpy(character, text.data, length);
    bool is_lookalike = tx_has_lookalike((tx_str){character, length});
    if (is_lookalike)
        tx_replace_lookalike(character, (tx_span){0, (uint32_t)length});
    tx_token_kind kind = tx_scan_lexeme(character, character + length).kind;
    return is_lookalike || kind == TX_T_WORD ? (tx_lexeme){kind, text.data + length}
                                             : tx_scan_lexeme(text.data, text.data + text.length);
}

static size_t word_length(tx_str text, char closer)
{
    size_t length = 0;
    while (length < text.length && (closer != ']' || text.data[length] != ']')) {
        tx_lexeme next = next_lexeme(tx_str_from(text, length));
        if (next.kind != TX_T_WORD)
            break;
        length = (size_t)(next.end - text.data);
    }
    return length;
}

static bool is_number(tx_str word)
{
    double number;
    bool is_mantissa = tx_ascii_lower(word.data[word.length - 1]) == 'e'; /* the 1e of 1e-3 */
    return tx_read_integer_word(word, &number) ||
           tx_read_decimal(tx_str_slice(word, 0, word.length - is_mantissa), &number);
}

static void scan_name(scanner *s, tx_str name, tx_str after)
{
    after = tx_trim_start(after);
    bool is_called = after.length > 0 && next_lexeme(after).kind == TX_T_OPEN;
    const tx_function *function = is_called ? tx_scope_function(&s->scope, name) : NULL;
    const tx_binding *binding = function ? NULL : tx_scope_name(&s->scope, name);
    bool is_part = s->at > 0 && s->source.data[s->at - 1] == '.';
    s->top->has_vector = !is_part && (s->top->has_vector || (binding && binding->is_vector));
    if (is_part)
        take_name(s, name.length, TX_SYNTAX_MEMBER);
    else if (function)
        take_builtin(s, name.length, TX_SYNTAX_FUNCTION, TX_TOPIC_FUNCTION,
                     function->callee.host ? NULL : &function->topic);
    else if (binding)
        take_name(s, name.length, TX_SYNTAX_INPUT);
    else
        take_name(s, name.length,
                  tx_find_constant(name, name.length > 1) ? TX_SYNTAX_CONSTANT : TX_SYNTAX_TEXT);
}

/* To the lexer, 2π and boss.x are one word each. An editor wants their parts. */
static void scan_word(scanner *s, tx_str text)
{
    tx_str word = tx_str_slice(text, 0, word_length(text, s->top->closer));
    while (word.length > 0) {
        size_t start = s->at, digits = tx_factor_length(word);
        size_t dot = tx_length_before(word, ".");
        if (is_number(word))
            take(s, word.length, TX_SYNTAX_NUMBER);
        else if (dot == 0)
            take(s, 1, TX_SYNTAX_OPERATOR);
        else if (digits > 0)
            take(s, digits, TX_SYNTAX_NUMBER);
        else
            scan_name(s, tx_str_slice(word, 0, dot), tx_str_from(text, dot));
        word = tx_str_from(word, s->at - start);
        text = tx_str_from(text, s->at - start);
    }
}

static void scan_formula(scanner *s, tx_str text)
{
    tx_lexeme next = next_lexeme(text);
    size_t length = (size_t)(next.end - text.data);
    if (next.kind == TX_T_SPACE) {
        skip_blanks(s, length);
    } else if (next.kind == TX_T_WORD) {
        scan_word(s, text);
    } else if (next.kind == TX_T_OPEN) {
        open_arguments(s, length, TX_TOPIC_FUNCTION);
    } else if (next.kind == TX_T_CLOSE) {
        close_bracket(s, length, ')');
    } else if (next.kind == TX_T_COMMA) {
        take_comma(s, length);
    } else {
        take(s, length, TX_SYNTAX_OPERATOR);
        if (next.kind == TX_T_QUESTION && s->top->prefix &&
            s->top->prefix->form == TX_PREFIX_CHOICE)
            s->top->expects = TEXT;
    }
}

/* ---- Scanning placeholders ---- */

static const tx_topic_kind methods_of[] = {[TX_LIST] = TX_TOPIC_LIST_METHOD,
                                           [TX_DICT] = TX_TOPIC_DICT_METHOD,
                                           [TX_TABLE] = TX_TOPIC_TABLE_METHOD};

static void expect_after_prefix(level *body, const tx_prefix *prefix)
{
    static const expectation after[] = {[TX_PREFIX_VALUE] = VARIABLE,
                                        [TX_PREFIX_EXISTS] = VARIABLE,
                                        [TX_PREFIX_COLLECTION] = COLLECTION,
                                        [TX_PREFIX_TEMPORARY] = COLLECTION,
                                        [TX_PREFIX_NUMBER] = FORMULA,
                                        [TX_PREFIX_CHOICE] = FORMULA,
                                        [TX_PREFIX_FUNCTION] = MEMBER,
                                        [TX_PREFIX_TEXT] = TEXT,
                                        [TX_PREFIX_HOST] = TEXT};
    body->prefix = prefix;
    body->expects = after[prefix->form];
    if (body->expects == COLLECTION)
        body->members = methods_of[tx_stores[prefix->store].kind];
    if (body->expects == MEMBER)
        body->members = TX_TOPIC_STRING_FUNCTION;
}

static void scan_body(scanner *s, tx_str text)
{
    size_t colon = tx_length_before(text, ":"), end = tx_length_before(text, "[.");
    bool is_required;
    const tx_prefix *prefix = tx_find_prefix(tx_trim(tx_str_slice(text, 0, colon)), &is_required);
    const tx_method *special = tx_find_method(TX_TOPIC_SPECIAL_NAME, tx_str_slice(text, 0, end));
    if (prefix && colon < text.length) {
        take(s, colon, TX_SYNTAX_PREFIX);
        take(s, 1, TX_SYNTAX_OPERATOR);
        expect_after_prefix(s->top, prefix);
    } else if (special && end < text.length) {
        take(s, end, TX_SYNTAX_SPECIAL);
        s->top->expects = MEMBER;
        s->top->special = special;
        if (special->variant <= TX_SPECIAL_JOB)
            s->top->members = TX_TOPIC_ENTITY_MEMBER;
    } else {
        take_name(s, text.length, special ? TX_SYNTAX_SPECIAL : TX_SYNTAX_VARIABLE);
    }
}

static void scan_collection(scanner *s, tx_str text)
{
    size_t length = tx_length_before(text, "[");
    tx_access access = tx_parse_access(tx_str_slice(text, 0, length));
    bool is_temporary = s->top->prefix->form == TX_PREFIX_TEMPORARY;
    if (access.has_member && (access.member.length == 0 || !tx_is_digit(access.member.data[0])))
        length = (size_t)(access.member.data - text.data) - 1;
    take_name(s, length, is_temporary ? TX_SYNTAX_TEXT : TX_SYNTAX_VARIABLE);
    if (length < text.length)
        s->top->expects = MEMBER;
}

static expectation index_of(const level *body)
{
    if (body->special) {
        int form = body->special->variant;
        return form == TX_SPECIAL_ENTITY || form == TX_SPECIAL_PARTY ? ENTITY : TEXT;
    }
    bool is_key = body->members == TX_TOPIC_DICT_METHOD || body->prefix->method;
    return is_key ? TEXT : FORMULA;
}

static void scan_member(scanner *s, tx_str text)
{
    tx_topic_kind kind = s->top->members;
    tx_str name = tx_trim_end(tx_str_slice(text, 0, tx_length_before(text, "[(.,:")));
    if (name.length > 0) {
        take_builtin(s, name.length,
                     kind == TX_TOPIC_STRING_FUNCTION ? TX_SYNTAX_FUNCTION : TX_SYNTAX_MEMBER, kind,
                     (const tx_topic *)tx_find_method(kind, name));
    } else if (text.data[0] == '[') {
        open_level(s, 1, index_of(s->top), ']');
    } else if (text.data[0] == '(') {
        open_arguments(s, 1, kind);
    } else {
        take(s, 1, TX_SYNTAX_OPERATOR);
        s->top->expects = text.data[0] == ':' ? TEXT : MEMBER;
    }
}

static void scan_text(scanner *s, tx_str text)
{
    char closer = s->top->closer;
    size_t length = tx_length_before(text, closer == ')' ? ",)" : closer == ']' ? "]" : "");
    if (length > 0)
        take_name(s, length, s->top->expects == TEXT ? TX_SYNTAX_TEXT : TX_SYNTAX_VARIABLE);
    else if (text.data[0] == ',')
        take_comma(s, 1);
    else
        close_bracket(s, 1, closer);
}

/* Takes at least one byte off text that has no placeholder in it, or changes what is expected. */
static void scan_some(scanner *s, tx_str text)
{
    expectation expects = s->top->expects;
    size_t blanks = text.length - tx_trim_start(text).length;
    if (blanks > 0 && expects != TEXT)
        skip_blanks(s, blanks);
    else if (text.data[0] == ']' && s->top->closer == ']')
        close_bracket(s, 1, ']');
    else if (expects == FORMULA)
        scan_formula(s, text);
    else if (expects == BODY)
        scan_body(s, text);
    else if (expects == COLLECTION)
        scan_collection(s, text);
    else if (expects == MEMBER)
        scan_member(s, text);
    else
        scan_text(s, text);
}

static void scan_lexeme(scanner *s)
{
    const char *cursor = s->source.data + s->at;
    tx_template_lexeme lexeme = tx_scan_template(&cursor, s->source.data + s->source.length);
    size_t end = (size_t)(cursor - s->source.data);
    if (lexeme == TX_TEMPLATE_OPEN) {
        open_level(s, 2, BODY, '}');
    } else if (lexeme == TX_TEMPLATE_NUMBERED) {
        take(s, 2, TX_SYNTAX_VARIABLE);
    } else if (lexeme == TX_TEMPLATE_CLOSE && s->top->placeholder > 0) {
        s->top = s->levels + s->top->placeholder - 1;
        s->top->has_vector |= s->named.topic && strncmp(s->named.topic->names, "XY ", 3) == 0;
        take(s, 1, TX_SYNTAX_BRACE);
    }
    while (s->at < end && !s->is_out_of_memory)
        scan_some(s, tx_str_slice(s->source, s->at, end));
}

/* Leaves the scanner as it stands at the end of the source. The caller frees its arena. */
static bool scan(scanner *s, const tx_engine *engine, tx_mode mode, tx_str source)
{
    s->scope = tx_current_scope(engine);
    s->source = source;
    tx_arena_init(&s->arena, &engine->allocator, NULL, 0);
    if (!TX_RESERVE(&s->arena, s->levels, s->capacity, 1))
        return false;
    s->top = s->levels;
    *s->top = (level){.expects = mode == TX_FORMULA ? FORMULA : TEXT};
    while (s->at < source.length && !s->is_out_of_memory)
        scan_lexeme(s);
    return !s->is_out_of_memory;
}

static tx_status finish(scanner *s, bool succeeded)
{
    tx_arena_free(&s->arena);
    return succeeded ? TX_OK : TX_ERROR_MEMORY;
}

/* ---- Completion ---- */

typedef struct completer {
    const scanner *scan;
    const tx_state *state;
    tx_str typed;
    size_t count;
    tx_completion_fn *offer;
    void *user;
} completer;

static void offer(completer *c, const char *text, tx_syntax syntax, const tx_topic *topic)
{
    c->count++;
    c->offer(c->user, &(tx_completion){text, c->scan->name_start, syntax, topic});
}

static void offer_if_begun(completer *c, const char *text, tx_syntax syntax, const tx_topic *topic)
{
    tx_str name = tx_str_of(text);
    if (name.length > 0 && name.length >= c->typed.length &&
        tx_str_equal_nocase(tx_str_slice(name, 0, c->typed.length), c->typed))
        offer(c, text, syntax, topic);
}

/* `suffix` is what always follows such a name, or NUL. */
static void offer_topics(completer *c, tx_topic_kind kind, tx_syntax syntax, char suffix)
{
    const tx_topic *topic, *previous = NULL;
    for (size_t i = 0; (topic = tx_topic_at(kind, i)) != NULL; i++, previous = topic) {
        if (previous && strcmp(previous->names, topic->names) == 0)
            continue;
        for (tx_str names = tx_str_of(topic->names), name; tx_next_name(&names, &name);) {
            char text[64] = "";
            memcpy(text, name.data, name.length);
            text[name.length] = suffix;
            offer_if_begun(c, text, syntax, topic);
        }
    }
}

/* A name that several layers of the state have is offered for the one that a placeholder reads. */
static void offer_variables(completer *c, tx_store store)
{
    for (const tx_state *layer = c->state; layer; layer = layer->base) {
        for (const tx_registered *node = layer->stores[store].first; node; node = node->next) {
            const tx_store_entry *entry = (const tx_store_entry *)node;
            tx_str name = {entry->name, entry->name_length};
            if (tx_state_entry(c->state, store, name, node->hash) == entry)
                offer_if_begun(c, entry->name, TX_SYNTAX_VARIABLE, NULL);
        }
    }
}

/* A whole spelling becomes its symbol. So does the start of one, if `may_be_partial`. */
static bool offer_symbol(completer *c, bool may_be_partial)
{
    static const struct {
        const char *spelling, *symbol;
        tx_syntax syntax;
    } symbols[] = {{"theta", "θ", TX_SYNTAX_INPUT},
                   {"reltheta", "relθ(", TX_SYNTAX_FUNCTION},
                   {"istheta", "isθbetween(", TX_SYNTAX_FUNCTION},
                   {"pi", "π", TX_SYNTAX_CONSTANT},
                   {"deg", "°", TX_SYNTAX_OPERATOR},
                   {"degree", "°", TX_SYNTAX_OPERATOR},
                   {"degrees", "°", TX_SYNTAX_OPERATOR},
                   {"sqrt", "√", TX_SYNTAX_OPERATOR}};
    for (size_t i = 0; i < TX_COUNT(symbols) && c->typed.length > 0; i++) {
        tx_str spelling = tx_str_of(symbols[i].spelling);
        if (may_be_partial ? tx_str_starts(spelling, c->typed) : tx_str_equal(spelling, c->typed)) {
            offer(c, symbols[i].symbol, symbols[i].syntax, NULL);
            return true;
        }
    }
    return false;
}

static void complete_formula(completer *c)
{
    static const char *const parts[] = {"x", "y", "r", "θ"};
    const scanner *s = c->scan;
    if (offer_symbol(c, false))
        return;
    if (s->name_start > 0 && s->source.data[s->name_start - 1] == '.') {
        for (size_t i = 0; i < TX_COUNT(parts); i++)
            offer_if_begun(c, parts[i], TX_SYNTAX_MEMBER, NULL);
        return;
    }
    for (size_t i = 0; i < tx_bindings_in(&s->scope); i++) {
        const tx_binding *binding = &s->scope.engine->bindings[i];
        offer_if_begun(c, binding->name.data,
                       binding->function ? TX_SYNTAX_FUNCTION : TX_SYNTAX_INPUT, NULL);
    }
    offer_topics(c, TX_TOPIC_FUNCTION, TX_SYNTAX_FUNCTION, '(');
    offer_topics(c, TX_TOPIC_CONSTANT, TX_SYNTAX_CONSTANT, '\0');
    if (c->count == 0)
        offer_symbol(c, true);
}

static void complete_body(completer *c)
{
    if (tx_str_equal(c->typed, TX_STR("theta")))
        offer_symbol(c, false);
    offer_variables(c, TX_CAPTURES);
    offer_variables(c, TX_SPECIALS);
    offer_topics(c, TX_TOPIC_PREFIX, TX_SYNTAX_PREFIX, ':');
    offer_topics(c, TX_TOPIC_SPECIAL_NAME, TX_SYNTAX_SPECIAL, '\0');
}

/* The brackets hold a name or else a filter, which starts with a property. */
static void complete_entity(completer *c)
{
    for (const tx_entity *each = NULL; (each = tx_entity_after(c->state, each));)
        offer_if_begun(c, each->name.data, TX_SYNTAX_VARIABLE, NULL);
    if (c->count == 0)
        offer_topics(c, TX_TOPIC_ENTITY_MEMBER, TX_SYNTAX_MEMBER, '\0');
}

static void complete(completer *c, const level *place)
{
    if (place->expects == FORMULA)
        complete_formula(c);
    else if (place->expects == BODY)
        complete_body(c);
    else if (place->expects == ENTITY)
        complete_entity(c);
    else if (place->expects == MEMBER && place->members == TX_TOPIC_STRING_FUNCTION)
        offer_topics(c, place->members, TX_SYNTAX_FUNCTION, '\0');
    else if (place->expects == MEMBER && place->members != TX_TOPIC_FUNCTION)
        offer_topics(c, place->members, TX_SYNTAX_MEMBER, '\0');
    else if (place->expects == VARIABLE ||
             (place->expects == COLLECTION && place->prefix->form == TX_PREFIX_COLLECTION))
        offer_variables(c, place->prefix->store);
}

tx_status tx_complete(const tx_engine *engine, const tx_state *state, tx_mode mode,
                      const char *source, size_t length, tx_completion_fn *offer_to, void *user)
{
    scanner s = {0};
    bool scanned = scan(&s, engine, mode, tx_str_given(source, length));
    tx_state_lock((tx_state *)state); /* so that `offer_to` cannot change it */
    if (scanned)
        complete(&(completer){&s, state, tx_str_from(s.source, s.name_start), .offer = offer_to,
                              .user = user},
                 s.top);
    tx_state_unlock((tx_state *)state);
    return finish(&s, scanned);
}

/* ---- Colouring ---- */

tx_status tx_highlight(const tx_engine *engine, tx_mode mode, const char *source, size_t length,
                       tx_segment_fn *visit, void *user)
{
    scanner s = {.visit = visit, .user = user};
    return finish(&s, scan(&s, engine, mode, tx_str_given(source, length)));
}

/* ---- Signature help ---- */

/* A function's parameters may be vectors, as in "a, b", or their halves, as in "x, y". */
static size_t parameter_at(const level *brackets, size_t param_count)
{
    if (brackets->call.kind != TX_TOPIC_FUNCTION)
        return brackets->call.argument;
    const char *takes = ((const tx_function *)brackets->call.topic)->takes;
    size_t index = 0, left = brackets->numbers;
    if (param_count > strlen(takes) - (strchr(takes, '|') != NULL))
        return left;
    for (; *takes && left >= (*takes == 'v' ? 2U : 1U); takes++) {
        left -= *takes == '|' ? 0 : *takes == 'v' ? 2 : 1;
        index += *takes != '|';
    }
    return index;
}

/* From a "..." on, there is no telling which parameter an argument is. */
static void find_parameter(level *brackets)
{
    tx_signature *call = &brackets->call;
    tx_str params = tx_str_of(call->topic->params);
    tx_field field;
    size_t count = 0;
    for (tx_splitter fields = tx_split(params, TX_STR(", ")); tx_next_field(&fields, &field);)
        count++;
    size_t wanted = parameter_at(brackets, count);
    for (tx_splitter fields = tx_split(params, TX_STR(", ")); tx_next_field(&fields, &field);) {
        bool repeats = tx_str_ends(field.text, TX_STR("..."));
        if (repeats || wanted-- == 0) {
            call->param_start = tx_span_of(field.text, params).start;
            call->param_end = repeats ? params.length : call->param_start + field.text.length;
            return;
        }
    }
}

tx_status tx_signature_help(const tx_engine *engine, tx_mode mode, const char *source,
                            size_t length, tx_signature_fn *visit, void *user)
{
    scanner s = {0};
    if (!scan(&s, engine, mode, tx_str_given(source, length)))
        return finish(&s, false);
    while (s.top > s.levels && !s.top->call.topic)
        s.top--;
    if (s.top->call.topic) {
        find_parameter(s.top);
        visit(user, &s.top->call);
    }
    return finish(&s, true);
}
