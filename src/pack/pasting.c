/* Puts into an expression what is known before it runs, so that the checker judges the text that
 * the game will: the folders' env values, and a configuration file's substitutions. With the value
 * "2" for `n`, and "30" in place of "REACH", the formula REACH * ${env:n} + ${x} is 30 * 2 + ${x}.
 *
 * Each paste is recorded, so that a fault can be shown at its place in the source. */
#include "pack/survey.h"

/* Env values may refer to each other, even in a circle. Past these limits, text stays as it is. */
enum { DEEPEST_ENV_VALUE = 8, MOST_PASTED = 1 << 16, MOST_ALTERNATIVES = 8 };

typedef struct paster {
    tx_survey *survey;
    const tx_part *part;
    tx_substitution_scope scope;
    tx_builder text;
    tx_prepared result;
    size_t budget;
    int depth;   /* of env values within env values */
    size_t open; /* how many placeholders the end of the text is in */
} paster;

/* Notes that the text from `start` on has come of that span of the source. */
static void record_paste(paster *p, tx_span source, size_t start)
{
    tx_prepared *result = &p->result;
    struct tx_paste paste = {source, {(uint32_t)start, (uint32_t)p->text.length}};
    if (p->depth == 0 &&
        !TX_PUSH(&p->survey->scratch, result->pastes, result->count, result->capacity, paste))
        p->survey->out_of_memory = true;
}

/* ---- Substitutions ---- */

static void add_substituted(paster *p, tx_str literal, tx_str source)
{
    tx_survey *survey = p->survey;
    tx_builder room = tx_builder_in(&survey->scratch, p->budget);
    tx_str text = literal;
    for (size_t i = 0; i < survey->pack_count; i++)
        if (survey->packs[i])
            text = tx_make_substitutions(survey->packs[i], p->scope, text, &room);
    survey->out_of_memory |= room.status == TX_ERROR_MEMORY;
    p->budget = room.status == TX_OK ? room.limit : 0;
    if (room.status != TX_OK || tx_str_equal(text, literal)) {
        tx_add(&p->text, literal);
        return;
    }
    tx_add(&p->text, text);
    record_paste(p, tx_span_of(literal, source), p->text.length - text.length);
    p->result.is_substituted = true;
}

/* Adds a piece of the source. Substitutions are made after placeholders have been replaced, so they
 * leave the insides of those alone. */
static void add_piece(paster *p, tx_str piece, tx_str source)
{
    const char *at = piece.data, *end = at + piece.length, *literal = at;
    while (p->survey->has_substitutions && literal < end) {
        const char *start = at;
        tx_template_lexeme lexeme = tx_scan_template(&at, end);
        if (p->open == 0 && (lexeme == TX_TEMPLATE_TEXT || lexeme == TX_TEMPLATE_CLOSE))
            continue;
        if (lexeme == TX_TEMPLATE_END)
            at = start = end;
        add_substituted(p, (tx_str){literal, (size_t)(start - literal)}, source);
        tx_add(&p->text, (tx_str){start, (size_t)(at - start)});
        p->open += lexeme == TX_TEMPLATE_OPEN;
        p->open -= lexeme == TX_TEMPLATE_CLOSE;
        literal = at;
    }
    tx_add(&p->text, (tx_str){literal, (size_t)(end - literal)});
}

/* ---- Env values ---- */

/* Whether the body is that of an ${env:name}. If so, gives its value, or NULL if there is none. */
static bool reads_env(const paster *p, tx_str body, const tx_env_value **value)
{
    tx_str prefix, name;
    if (!tx_str_cut(body, TX_STR(":"), &prefix, &name) || !tx_is_among("env", prefix))
        return false;
    *value = tx_find_env(p->survey, p->part, tx_trim(name));
    return true;
}

/* Whether the text starts with env placeholders, and one of those has a value. */
static bool starts_with_value(const paster *p, tx_str text)
{
    const tx_env_value *value = NULL;
    tx_span span, body;
    for (int i = 0; i < MOST_ALTERNATIVES && !value; i++, text = tx_str_from(text, span.end))
        if (!tx_find_innermost(text, 0, &span, &body) || span.start > 0 ||
            !reads_env(p, tx_str_in(text, body), &value))
            return false;
    return value != NULL;
}

/* A name without a value stays a placeholder, which gets a warning. But in ${env:R}${env:L}, each
 * folder defines the one that it wants, so next to a value it is pasted as the blank that it is. */
static void paste_env_values(paster *p, tx_str source)
{
    size_t copied = 0;
    for (tx_span span = {0}, body; tx_find_innermost(source, span.end, &span, &body);) {
        const tx_env_value *env;
        if (p->depth == DEEPEST_ENV_VALUE || !reads_env(p, tx_str_in(source, body), &env))
            continue;
        tx_str value = env ? env->value : TX_STR("");
        bool follows_value = copied > 0 && copied == span.start;
        if (value.length >= p->budget ||
            !(env || follows_value || starts_with_value(p, tx_str_from(source, span.end))))
            continue;
        p->budget -= value.length + 1;
        add_piece(p, tx_str_slice(source, copied, span.start), source);
        size_t start = p->text.length;
        p->depth++;
        paste_env_values(p, value);
        p->depth--;
        record_paste(p, span, start);
        copied = span.end;
    }
    add_piece(p, tx_str_from(source, copied), source);
}

tx_prepared tx_paste_known(tx_survey *survey, const tx_part *part, tx_mode mode, tx_str source)
{
    paster p = {survey, part, tx_scope_of_mode(mode), tx_builder_in(&survey->scratch, SIZE_MAX / 4),
                .budget = MOST_PASTED};
    paste_env_values(&p, source);
    p.result.text = tx_builder_finish(&p.text);
    survey->out_of_memory |= p.text.status != TX_OK;
    return p.result;
}

tx_str tx_known_text(tx_survey *survey, const tx_part *part, const tx_pack_field *field)
{
    tx_mode mode = field && field->attribute.use == TX_USE_FORMULA ? TX_FORMULA : TX_TEMPLATE;
    return tx_paste_known(survey, part, mode, tx_field_text(field)).text;
}

/* ---- The way back to the source ---- */

/* The last paste that starts before the offset, or NULL. */
static const struct tx_paste *paste_before(const tx_prepared *pasted, uint32_t offset)
{
    size_t low = 0, high = pasted->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (pasted->pastes[middle].pasted.start < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? &pasted->pastes[low - 1] : NULL;
}

/* An offset inside a paste moves out to that edge of what it replaced. */
static uint32_t offset_in_source(const tx_prepared *pasted, uint32_t offset, bool is_end)
{
    const struct tx_paste *last = paste_before(pasted, offset + !is_end);
    if (!last)
        return offset;
    if (offset < last->pasted.end)
        return is_end ? last->source.end : last->source.start;
    return last->source.end + (offset - last->pasted.end);
}

tx_span tx_span_before_pasting(const tx_prepared *pasted, tx_span span)
{
    uint32_t start = offset_in_source(pasted, span.start, false);
    uint32_t end = offset_in_source(pasted, span.end, true);
    return (tx_span){start, end > start ? end : start};
}

bool tx_touches_paste(const tx_prepared *pasted, tx_span span)
{
    const struct tx_paste *last = paste_before(pasted, span.end + 1);
    return last && span.start <= last->pasted.end;
}
