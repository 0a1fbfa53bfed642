/* A script is cut into tokens, and then searched for the few shapes of code that matter. Each
 * opening bracket knows its partner, so that nested calls are gone through only once. */
#include "pack/script.h"

#include "base/builder.h"
#include "base/map.h"
#include "base/number.h"

enum { MOST_CHOICES = 256, MOST_ARGUMENTS = 4 };

typedef struct token {
    tx_str text;  /* a word, a number, a string with its quotes, or a sign; empty at the end */
    size_t after; /* the index of the next token, or for an opening bracket of that after its
                     partner */
} token;

/* Tokens from `first` to before `end`. An argument that is left out has none. */
typedef struct argument {
    size_t first, end;
} argument;

/* The keys of a BijectDictionary. Copies share the array, and each marks what it has removed. */
typedef struct choices {
    const char **keys;
    size_t count; /* 0 if they are unknown */
    uint8_t removed[MOST_CHOICES / 8];
} choices;

typedef struct reader {
    tx_arena *arena;
    tx_script *script;
    token *tokens;
    size_t count, option_capacity, callback_capacity;
    tx_map variables; /* of choices, by name */
    bool out_of_memory;
} reader;

/* Takes the outcome of a call that needs memory, and passes it on. */
static bool got_memory(reader *r, bool has_succeeded)
{
    r->out_of_memory |= !has_succeeded;
    return has_succeeded;
}

/* ---- Tokens ---- */

/* The length up to and with the first `ending` from `start` on, or else of all the text. */
static size_t length_through(tx_str text, size_t start, tx_str ending)
{
    size_t at = tx_str_find(tx_str_from(text, start), ending);
    return at == TX_NOWHERE ? text.length : start + at + ending.length;
}

/* Passes over blanks, comments, and lines such as #region, whose text may hold a stray quote. */
static tx_str skip_to_token(tx_str text)
{
    for (;;) {
        text = tx_trim_start(text);
        if (tx_str_starts(text, TX_STR("//")) || tx_str_starts(text, TX_STR("#"))) {
            text = tx_str_from(text, tx_length_before(text, "\r\n"));
        } else if (tx_str_starts(text, TX_STR("/*"))) {
            text = tx_str_from(text, length_through(text, 2, TX_STR("*/")));
        } else {
            return text;
        }
    }
}

/* Of a string or a character. Unless it is verbatim, one that is not closed ends with its line. */
static size_t quoted_length(tx_str text, size_t quote_at)
{
    bool is_verbatim = quote_at > 0;
    char quote = text.data[quote_at];
    for (size_t at = quote_at + 1; at < text.length; at++) {
        char c = text.data[at];
        if (is_verbatim ? tx_str_starts(tx_str_from(text, at), TX_STR("\"\"")) : c == '\\')
            at++;
        else if (c == quote || (c == '\n' && !is_verbatim))
            return at + 1;
    }
    return text.length;
}

static size_t token_length(tx_str text)
{
    size_t length = 0;
    if (tx_str_starts(text, TX_STR("@\"")) || tx_str_starts(text, TX_STR("@$\"")))
        return quoted_length(text, text.data[1] == '$' ? 2 : 1);
    if (text.data[0] == '"' || text.data[0] == '\'')
        return quoted_length(text, 0);
    if (tx_str_starts(text, TX_STR("==")) || tx_str_starts(text, TX_STR("=>")))
        return 2;
    while (length < text.length && tx_is_word_byte(text.data[length]))
        length++;
    return length > 0 ? length : 1;
}

/* While a bracket is open, its `after` leads to the open bracket around it. One that is never
 * closed reaches to the end. */
static bool tokenize(reader *r, tx_str text)
{
    size_t capacity = 0, open = TX_NOWHERE;
    while ((text = skip_to_token(text)).length > 0) {
        size_t at = r->count, length = token_length(text);
        if (!TX_PUSH(r->arena, r->tokens, r->count, capacity, (token){{text.data, length}, at + 1}))
            return false;
        if (tx_str_has(TX_STR("([{"), text.data[0])) {
            r->tokens[at].after = open;
            open = at;
        } else if (tx_str_has(TX_STR(")]}"), text.data[0]) && open != TX_NOWHERE) {
            size_t outer = r->tokens[open].after;
            r->tokens[open].after = at + 1;
            open = outer;
        }
        text = tx_str_from(text, length);
    }
    for (size_t outer; open != TX_NOWHERE; open = outer) {
        outer = r->tokens[open].after;
        r->tokens[open].after = r->count + 1;
    }
    return true;
}

static tx_str text_at(const reader *r, size_t at)
{
    return at < r->count ? r->tokens[at].text : TX_STR("");
}

/* Whether the tokens from there on are those of a list such as ". RemoveKey (". */
static bool are_at(const reader *r, size_t at, const char *wanted)
{
    for (tx_str rest = tx_str_of(wanted), each; tx_next_name(&rest, &each);)
        if (!tx_str_equal(text_at(r, at++), each))
            return false;
    return true;
}

/* ---- Arguments ---- */

/* Takes the next argument that has no name off the tokens between a call's brackets. */
static argument next_argument(const reader *r, argument *rest)
{
    while (rest->first < rest->end) {
        argument taken = {rest->first, rest->first};
        while (taken.end < rest->end && !are_at(r, taken.end, ","))
            taken.end = tx_smaller(r->tokens[taken.end].after, rest->end);
        rest->first = taken.end + 1;
        if (!are_at(r, taken.first + 1, ":"))
            return taken;
    }
    return (argument){0};
}

static argument inside(const reader *r, size_t bracket)
{
    return (argument){bracket + 1, r->tokens[bracket].after - 1};
}

static void split_arguments(const reader *r, size_t bracket, argument arguments[MOST_ARGUMENTS])
{
    argument rest = inside(r, bracket);
    for (size_t i = 0; i < MOST_ARGUMENTS; i++)
        arguments[i] = next_argument(r, &rest);
}

static bool is_absent(argument given)
{
    return given.first == given.end;
}

/* The argument's text if it is one token, and otherwise "". */
static tx_str only_token(const reader *r, argument given)
{
    return given.end == given.first + 1 ? text_at(r, given.first) : TX_STR("");
}

static bool is_word(const reader *r, argument given, const char *word)
{
    return tx_str_is(only_token(r, given), word);
}

/* NULL unless the argument is one string, whose only escapes are for quotes and backslashes. */
static const char *literal(reader *r, argument given)
{
    tx_str text = only_token(r, given);
    bool is_verbatim = tx_str_starts(text, TX_STR("@"));
    text = tx_str_from(text, is_verbatim);
    if (text.length < 2 || text.data[0] != '"' || text.data[text.length - 1] != '"')
        return NULL;
    tx_builder value = tx_builder_in(r->arena, text.length);
    for (size_t at = 1; at + 1 < text.length; at++) {
        if (text.data[at] == (is_verbatim ? '"' : '\\') &&
            !tx_str_has(TX_STR("\"\\"), text.data[++at]))
            return NULL;
        tx_add_char(&value, text.data[at]);
    }
    const char *result = tx_builder_finish(&value).data;
    r->out_of_memory |= value.status != TX_OK;
    return result;
}

/* The index of the type's own name after a `new`, past any namespaces. */
static size_t type_after_new(const reader *r, size_t at)
{
    for (at++; are_at(r, at + 1, ".") && !are_at(r, at, "new");)
        at += 2;
    return at;
}

/* ---- Choices ---- */

static bool is_removed(const choices *all, size_t index)
{
    return all->removed[index / 8] >> index % 8 & 1;
}

static choices choices_of(const reader *r, tx_str variable)
{
    const choices *known = tx_map_get(&r->variables, variable);
    return known ? *known : (choices){0};
}

/* Reads (("a", ...), ("b", ...)). */
static choices read_pairs(reader *r, size_t bracket)
{
    choices read = {0};
    size_t capacity = 0;
    for (argument rest = inside(r, bracket), pair; !is_absent(pair = next_argument(r, &rest));) {
        if (!are_at(r, pair.first, "(") || read.count == MOST_CHOICES)
            return (choices){0};
        argument members = inside(r, pair.first);
        const char *key = literal(r, next_argument(r, &members));
        if (!key || !got_memory(r, TX_PUSH(r->arena, read.keys, read.count, capacity, key)))
            return (choices){0};
    }
    return read;
}

/* The choices that the code after an = gives. */
static choices read_choices(reader *r, size_t at)
{
    enum { LONGEST_TYPE = 32 }; /* in tokens */
    if (are_at(r, at + 1, ". ShallowCopy ( )") && !are_at(r, at + 5, "."))
        return choices_of(r, text_at(r, at));
    size_t type = are_at(r, at, "new") ? type_after_new(r, at) : r->count;
    for (at = type; at < type + LONGEST_TYPE && are_at(r, type, "BijectDictionary <"); at++)
        if (are_at(r, at, "> ("))
            return are_at(r, r->tokens[at + 1].after, ".") ? (choices){0} : read_pairs(r, at + 1);
    return (choices){0};
}

static void assign(reader *r, tx_str variable, choices value)
{
    choices *stored = tx_map_get(&r->variables, variable);
    if (stored ||
        (value.count > 0 && got_memory(r, (stored = tx_map_put(&r->variables, variable)) != NULL)))
        *stored = value;
}

static void remove_key(reader *r, tx_str variable, size_t bracket)
{
    choices all = choices_of(r, variable);
    const char *key = literal(r, inside(r, bracket));
    for (size_t i = 0; key && i < all.count; i++)
        all.removed[i / 8] |= (uint8_t)((strcmp(all.keys[i], key) == 0) << i % 8);
    assign(r, variable, key ? all : (choices){0});
}

/* ---- Options ---- */

/* Any negative number counts as -1, since it names no choice. */
static bool read_integer(const reader *r, argument given, int32_t *integer)
{
    bool is_negative = are_at(r, given.first, "-");
    given.first += is_negative;
    if (!tx_read_strict_int(only_token(r, given), integer))
        return false;
    *integer = is_negative ? -1 : *integer;
    return true;
}

static const char *default_choice(reader *r, argument variable, argument given)
{
    choices all = choices_of(r, only_token(r, variable));
    const char *name = literal(r, given), *first = NULL;
    int32_t wanted = -1, place = 0;
    if (!name && !is_absent(given) && !read_integer(r, given, &wanted))
        return NULL;
    for (size_t i = 0; i < all.count; i++) {
        if (is_removed(&all, i))
            continue;
        if (name ? strcmp(all.keys[i], name) == 0 : place++ == wanted)
            return all.keys[i];
        first = first ? first : all.keys[i];
    }
    return first;
}

static const char *keep(reader *r, tx_str text)
{
    const char *copy = tx_arena_string(r->arena, text);
    return got_memory(r, copy != NULL) ? copy : "";
}

/* `given` are the arguments after the label and the key. */
static const char *default_of(reader *r, tx_str type, const argument *given)
{
    if (tx_str_equal(type, TX_STR("OptionCbx")))
        return default_choice(r, given[0], given[1]);
    if (tx_str_equal(type, TX_STR("OptionChk")))
        return is_word(r, *given, "true")                         ? "1"
               : is_word(r, *given, "false") || is_absent(*given) ? "0"
                                                                  : NULL;
    if (!tx_str_equal(type, TX_STR("OptionTxt")))
        return NULL;
    const char *text = is_absent(*given) ? "" : literal(r, *given);
    return text ? keep(r, tx_trim(tx_str_of(text))) : NULL;
}

static void read_option(reader *r, tx_str type, const argument *arguments)
{
    tx_script *script = r->script;
    if (is_word(r, arguments[1], "null"))
        return;
    const char *key = literal(r, arguments[1]);
    tx_form_option option = {key ? key : keep(r, type),
                             key ? default_of(r, type, arguments + 2) : NULL};
    got_memory(
        r, TX_PUSH(r->arena, script->options, script->option_count, r->option_capacity, option));
}

static void read_new(reader *r, size_t type_at)
{
    tx_script *script = r->script;
    tx_str type = text_at(r, type_at);
    argument arguments[MOST_ARGUMENTS];
    if (!are_at(r, type_at + 1, "("))
        return;
    split_arguments(r, type_at + 1, arguments);
    if (tx_str_starts(type, TX_STR("Option"))) {
        read_option(r, type, arguments);
    } else if (tx_str_equal(type, TX_STR("ConfigInfo")) && !script->is_form) {
        script->is_form = true;
        script->version = is_word(r, arguments[1], "null") ? "" : literal(r, arguments[1]);
        script->name = literal(r, arguments[3]);
    }
}

static void read_callback(reader *r, size_t bracket)
{
    tx_script *script = r->script;
    argument rest = inside(r, bracket);
    const char *name = literal(r, next_argument(r, &rest));
    if (name)
        got_memory(r, TX_PUSH(r->arena, script->callbacks, script->callback_count,
                              r->callback_capacity, name));
}

bool tx_read_script(tx_arena *arena, tx_str text, tx_script *script)
{
    *script = (tx_script){0};
    if (!tx_str_contains(text, TX_STR("ConfigInfo")) &&
        !tx_str_contains(text, TX_STR("RegisterNamedCallback")))
        return true;
    reader r = {arena, script, .variables = tx_map_of(&arena->allocator, sizeof(choices))};
    r.out_of_memory = !tokenize(&r, text);
    for (size_t at = 0; at < r.count && !r.out_of_memory; at++) {
        if (are_at(&r, at, "new"))
            read_new(&r, type_after_new(&r, at));
        else if (are_at(&r, at, "RegisterNamedCallback ("))
            read_callback(&r, at + 1);
        else if (are_at(&r, at + 1, "="))
            assign(&r, text_at(&r, at), read_choices(&r, at + 2));
        else if (are_at(&r, at + 1, ". RemoveKey ("))
            remove_key(&r, text_at(&r, at), at + 3);
    }
    tx_map_free(&r.variables);
    return !r.out_of_memory;
}
