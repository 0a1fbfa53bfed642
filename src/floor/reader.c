/* What the callbacks' texts have in common: lines, keys, formulas and points. */
#include "floor/reader.h"

#include "base/number.h"
#include "formula/engine.h"
#include "state/letter_case.h"
#include "syntax/template.h"
#include "trigex/facing.h"

/* ---- Lines, and their places in the pack ---- */

bool tx_next_line(tx_str *rest, tx_str *line)
{
    if (!rest->data)
        return false;
    for (size_t at = 0; at < rest->length; at++) {
        tx_str tail = tx_str_from(*rest, at);
        size_t skip = tx_str_starts(tail, TX_STR("\r\n"))            ? 2
                      : tail.data[0] == '\n' || tail.data[0] == '\r' ? 1
                      : tx_str_starts(tail, TX_STR(TX_LINE_BREAK))   ? strlen(TX_LINE_BREAK)
                                                                     : 0;
        if (skip > 0) {
            *line = tx_str_slice(*rest, 0, at);
            *rest = tx_str_from(tail, skip);
            return true;
        }
    }
    *line = *rest;
    *rest = (tx_str){NULL, 0};
    return true;
}

static size_t count_lines(tx_str text)
{
    size_t count = 0;
    for (tx_str line; tx_next_line(&text, &line);)
        count++;
    return count;
}

/* Gives the line of the text that has this byte, and the line or else the whole value that was
 * written for it. Each search goes on from the last, since most come in order. */
static tx_str line_at(tx_reader *r, const char *at, tx_str *written)
{
    if (at < r->text_rest.data) {
        r->text_rest = r->text;
        r->written_rest = r->written;
    }
    for (;;) {
        tx_str text_rest = r->text_rest, written_rest = r->written_rest, line = r->text;
        *written = r->written;
        tx_next_line(&text_rest, &line);
        if (r->has_same_lines)
            tx_next_line(&written_rest, written);
        if (!text_rest.data || at < text_rest.data)
            return line;
        r->text_rest = text_rest;
        r->written_rest = written_rest;
    }
}

tx_span tx_span_as_written(tx_reader *r, tx_str part)
{
    tx_str first, last;
    line_at(r, part.data, &first);
    line_at(r, part.data + part.length, &last);
    return (tx_span){tx_span_of(first, r->written).start, tx_span_of(last, r->written).end};
}

bool tx_fault_at(tx_reader *r, tx_str part)
{
    return tx_at(&r->error, tx_span_of(part, r->text));
}

/* A fault in a line that had a placeholder is shown in the pasted line. */
void tx_pass_fault_on(tx_reader *r)
{
    if (r->floor) {
        tx_str written, line = line_at(r, r->text.data + r->error.start, &written);
        size_t line_start = (size_t)(line.data - r->text.data);
        tx_span in_line = {(uint32_t)tx_smaller(r->error.start - line_start, line.length),
                           (uint32_t)tx_smaller(r->error.end - line_start, line.length)};
        bool is_same = tx_str_equal(line, written);
        if (!is_same)
            tx_show_pasted(&r->error, line, in_line);
        tx_at(&r->error, tx_span_of(is_same ? tx_str_in(written, in_line) : written, r->written));
    }
    r->complain(r->user, &r->error);
}

/* ---- Placeholders ---- */

bool tx_mask_placeholders(const tx_engine *engine, tx_arena *arena, tx_str *text, tx_error *error)
{
    tx_template tree;
    if (!tx_parse_template(*text, engine->limits[TX_LIMIT_NESTING], arena, &tree, error))
        return false;
    char *copy = tx_arena_string(arena, *text);
    if (!copy)
        return tx_fail_memory(error);
    /* Children come before their parent, so the outermost are found from the end. */
    for (size_t end = tree.count - 1; end > 0; end = tree.placeholders[end - 1].first) {
        const tx_placeholder *outermost = &tree.placeholders[end - 1];
        if (copy[outermost->span.end - 1] == '}')
            memset(copy + outermost->body.start, 'x', outermost->body.end - outermost->body.start);
    }
    text->data = copy;
    return true;
}

bool tx_is_masked(const tx_reader *r, tx_str part)
{
    return !r->floor && tx_has_placeholder(part);
}

/* ---- Keys ---- */

static bool is_same_word(const tx_reader *r, tx_str a, tx_str b)
{
    return tx_equal_ignoring_case(&r->engine->services, a, b);
}

size_t tx_find_word(const tx_reader *r, const char *const *table, size_t count, tx_str word)
{
    for (size_t i = 0; i < count; i++)
        for (tx_str rest = tx_str_of(table[i]), name; tx_next_name(&rest, &name);)
            if (is_same_word(r, word, name))
                return i;
    return count;
}

/* The game ignores a key that it does not know, so only one that is nearly known is suspect. */
static void doubt_key(tx_reader *r, tx_str name, const char *const *known, size_t count)
{
    tx_suggestion nearest = tx_suggestion_for(name);
    for (size_t i = 0; i < count; i++)
        tx_consider_names(&nearest, known[i]);
    if (nearest.best.length == 0 || tx_find_word(r, known, count, name) < count)
        return;
    tx_set_error(&r->error, TX_OK, "unknown key '%.*s', which has no effect", TX_QUOTE(name));
    tx_suggest(&r->error, &nearest);
    tx_fault_at(r, name);
    tx_pass_fault_on(r);
}

static void doubt_colon(tx_reader *r, tx_str line, const char *const *known, size_t count)
{
    tx_span colon = tx_find_full_width(line, ":");
    if (colon.end == colon.start ||
        tx_find_word(r, known, count, tx_trim(tx_str_slice(line, 0, colon.start))) == count)
        return;
    tx_set_error(&r->error, TX_OK, "this line has no ':', so it has no effect");
    tx_hint_full_width(&r->error, tx_str_in(line, colon));
    tx_fault_at(r, tx_str_in(line, colon));
    tx_pass_fault_on(r);
}

/* A key can only repeat those from number `first` on. */
static bool add_key(tx_reader *r, tx_keys *keys, size_t first, struct tx_key key)
{
    for (size_t i = first; i < keys->count; i++) {
        if (is_same_word(r, keys->items[i].name, key.name)) {
            tx_set_error(&r->error, TX_ERROR_SYNTAX, "the key '%.*s' is given twice",
                         TX_QUOTE(key.name));
            tx_set_hint(&r->error, "a line of --- starts another block");
            return tx_fault_at(r, key.name);
        }
    }
    if (keys->count == TX_MOST_KEYS)
        return tx_fail_at(r, key.name, TX_ERROR_LIMIT, "a block is past the limit of %d keys",
                          TX_MOST_KEYS);
    keys->items[keys->count++] = key;
    return true;
}

bool tx_read_keys(tx_reader *r, tx_str block, const char *const *known, size_t known_count,
                  tx_keys *keys)
{
    keys->block = block;
    keys->is_open = false;
    keys->count = 0;
    size_t first = 0;
    for (tx_str line; tx_next_line(&block, &line);) {
        line = tx_trim(line);
        tx_str name, value;
        bool has_colon = tx_str_cut(line, TX_STR(":"), &name, &value);
        name = tx_trim(name);
        if (tx_str_starts(line, TX_STR("//")))
            continue;
        if (tx_is_masked(r, name)) { /* it may hold any lines, even the end of the block */
            keys->is_open = true;
            first = keys->count;
            continue;
        }
        if (!r->floor)
            (has_colon ? doubt_key : doubt_colon)(r, name, known, known_count);
        if (has_colon && !add_key(r, keys, first, (struct tx_key){name, tx_trim(value)}))
            return false;
    }
    return true;
}

const tx_str *tx_key_value(const tx_reader *r, const tx_keys *keys, const char *names)
{
    for (tx_str rest = tx_str_of(names), name; tx_next_name(&rest, &name);)
        for (size_t i = 0; i < keys->count; i++)
            if (is_same_word(r, keys->items[i].name, name))
                return &keys->items[i].value;
    return NULL;
}

bool tx_require(tx_reader *r, const tx_keys *keys, const char *names)
{
    if (tx_is_masked(r, keys->block) || tx_key_value(r, keys, names))
        return true;
    return tx_fail_at(r, keys->block, TX_ERROR_ARGUMENTS, "this block needs the key '%.*s'",
                      TX_QUOTE(tx_first_name(names)));
}

/* ---- Formulas ---- */

static bool evaluate(tx_reader *r, tx_str formula, double *number)
{
    if (tx_read_printed(formula, number)) /* most are a plain number, and need no compiling */
        return true;
    /* Only game text can still hold a placeholder, and that must never be expanded. */
    if (r->floor && tx_has_placeholder(formula)) {
        tx_set_error(&r->error, TX_ERROR_SYNTAX, "'%.*s' is no formula", TX_QUOTE(formula));
        return tx_at(&r->error, tx_span_of(formula, formula));
    }
    tx_program *program = (r->allows_additions ? tx_compile : tx_compile_for_game)(
        r->engine, TX_FORMULA, formula.data, formula.length, &r->error);
    *number = 1;
    bool ok = program && (tx_is_masked(r, formula) ||
                          tx_run_number(r->vm, program, number, &r->error) == TX_OK);
    tx_program_free(program);
    return ok;
}

bool tx_read_formula(tx_reader *r, const tx_str *value, double *number)
{
    if (!value)
        return true;
    *number = 0;
    if (value->length == 0)
        return true;
    if (!evaluate(r, *value, number))
        return tx_fault_at(r, tx_str_in(*value, tx_error_span(&r->error)));
    if (fabs(*number) <= TX_LARGEST_DRAWN)
        return true;
    return tx_fail_at(r, *value, TX_ERROR_MATH, "this number is too large to draw with");
}

/* ---- Lists and points ---- */

static bool is_in_word(char c)
{
    return tx_is_letter_or_digit(c) || c == '_';
}

bool tx_has_word_at(tx_str text, size_t at, tx_str word)
{
    size_t end = at + word.length;
    return end <= text.length && (at == 0 || !is_in_word(text.data[at - 1])) &&
           (end == text.length || !is_in_word(text.data[end])) &&
           tx_str_equal_nocase(tx_str_slice(text, at, end), word);
}

static size_t depth_after(size_t depth, char c)
{
    return depth + (c == '(') - (c == ')' && depth > 0);
}

bool tx_next_in_list(tx_str *rest, tx_str *item)
{
    if (!rest->data)
        return false;
    size_t at = 0;
    for (size_t depth = 0; at < rest->length && (depth > 0 || rest->data[at] != ','); at++)
        depth = depth_after(depth, rest->data[at]);
    *item = tx_trim(tx_str_slice(*rest, 0, at));
    *rest = at < rest->length ? tx_str_from(*rest, at + 1) : (tx_str){NULL, 0};
    return true;
}

static size_t count_items(tx_str list)
{
    size_t count = 0;
    for (tx_str item; tx_next_in_list(&list, &item);)
        count++;
    return count;
}

bool tx_count_items(tx_reader *r, tx_str list, size_t least, size_t most)
{
    size_t count = count_items(list);
    if ((count >= least && count <= most) || tx_is_masked(r, list))
        return true;
    if (count < least)
        tx_set_error(&r->error, TX_ERROR_ARGUMENTS, "this needs at least %zu numbers", least);
    else
        tx_set_error(&r->error, TX_ERROR_ARGUMENTS, "this takes at most %zu numbers", most);
    tx_hint_full_width(&r->error, list);
    return tx_fault_at(r, tx_trim(list));
}

bool tx_read_numbers(tx_reader *r, tx_str list, size_t least, size_t most, double *numbers)
{
    bool ok = tx_count_items(r, list, least, most);
    tx_str item;
    for (size_t i = 0; ok && i < most && tx_next_in_list(&list, &item); i++)
        ok = tx_read_formula(r, &item, &numbers[i]);
    return ok;
}

enum { PLUS, MINUS, POLAR, NO_TERM };
static const char *const term_words[] = {"plus", "minus", "polar"};

/* Cuts the text off before the word that starts the next term, and says which word that is. */
static size_t end_term(tx_str *text)
{
    for (size_t at = 0, depth = 0; at < text->length; at++) {
        depth = depth_after(depth, text->data[at]);
        for (size_t word = 0; depth == 0 && word < NO_TERM; word++) {
            if (tx_has_word_at(*text, at, tx_str_of(term_words[word]))) {
                text->length = at;
                return word;
            }
        }
    }
    return NO_TERM;
}

bool tx_looks_like_point(tx_str value)
{
    return count_items(value) > 1 || end_term(&value) != NO_TERM;
}

static bool add_term(tx_reader *r, size_t word, tx_str term, tx_spot *point)
{
    double numbers[3] = {0}, sign = word == MINUS ? -1 : 1;
    if (!tx_read_numbers(r, term, 2, 3, numbers))
        return false;
    tx_vec2 offset = word == POLAR ? tx_heading_polar(numbers[0], numbers[1])
                                   : tx_vec2_make(numbers[0], numbers[1]);
    point->at = tx_vec2_add_scaled(point->at, offset, sign);
    point->height += sign * numbers[2];
    return true;
}

bool tx_read_point(tx_reader *r, const tx_str *value, tx_spot *point)
{
    if (!value)
        return true;
    *point = (tx_spot){0};
    tx_str rest = *value;
    for (size_t word = PLUS;;) {
        tx_str term = rest;
        size_t next = end_term(&term);
        bool starts_with_word = term.data == value->data && term.length == 0 && next != NO_TERM;
        if (!starts_with_word && !add_term(r, word, term, point))
            return false;
        if (next == NO_TERM)
            return true;
        word = next;
        rest = tx_str_from(rest, term.length + strlen(term_words[next]));
    }
}

/* ---- The callbacks ---- */

/* The first line is how many seconds the banner stays, and the rest is its text. */
static bool read_banner(tx_reader *r)
{
    if (tx_trim(r->text).length == 0)
        return tx_fail(&r->error, TX_ERROR_ARGUMENTS,
                       "a banner needs its seconds on the first line, and then its text");
    tx_str rest = r->text, first = r->text;
    tx_next_line(&rest, &first);
    first = tx_trim(first);
    double seconds;
    if (!tx_is_masked(r, first) && !tx_read_formula(r, &first, &seconds)) {
        if (r->error.code != TX_ERROR_NOT_IN_GAME)
            tx_set_hint(&r->error,
                        "a banner needs its seconds on the first line, and then its text");
        return false;
    }
    if (rest.data && tx_trim(rest).length > 0) {
        r->verb = N_("shows");
        tx_add(&r->words, tx_trim(rest));
    }
    return true;
}

static const tx_callback callbacks[] = {
    {"PictoACT", tx_read_pictoact, false}, {"AdvWm", tx_read_advwm, false},
    {"place", tx_read_place, false},       {"mark", tx_read_mark, false},
    {"hint", read_banner, true},           {"warn", read_banner, true}};

const tx_callback *tx_find_callback(tx_str name, tx_suggestion *nearest)
{
    for (size_t i = 0; i < TX_COUNT(callbacks); i++) {
        if (tx_str_equal_nocase(name, tx_str_of(callbacks[i].name)))
            return &callbacks[i];
        if (nearest)
            tx_consider(nearest, tx_str_of(callbacks[i].name));
    }
    return NULL;
}

void tx_read_callback(tx_reader *r, const tx_callback *callback)
{
    const tx_attribute *attribute = r->from.attribute;
    r->words = tx_builder_in(r->scratch, SIZE_MAX / 2);
    r->written = attribute ? (tx_str){attribute->value, attribute->length} : TX_STR("");
    bool ok = tx_mask_placeholders(r->engine, r->scratch, &r->written, &r->error);
    r->text_rest = r->text;
    r->written_rest = r->written;
    r->has_same_lines = count_lines(r->text) == count_lines(r->written);
    tx_at(&r->error, (tx_span){0, 0});
    if (r->text.length > TX_LONGEST_DRAWING)
        ok = tx_fail(&r->error, TX_ERROR_LIMIT, "a drawing's text is past the limit of %d bytes",
                     TX_LONGEST_DRAWING);
    if (!ok || !callback->read(r))
        tx_pass_fault_on(r);
}
