/* tx_convert(): has the compiler find each formula of a source, and rewrites them from the
 * innermost placeholder out. */
#include "builtins/call.h"
#include "inspect/rewrite.h"
#include "syntax/access.h"
#include "syntax/lookalikes.h"
#include "syntax/template.h"
#include "template/program.h"

/* What the compiler found at a byte of the source. */
typedef struct spot {
    uint32_t formula_end; /* 0 unless a formula starts here */
    bool is_argument;     /* that formula is a method's, so a comma would end it */
    bool has_warning;
} spot;

typedef struct converter {
    tx_masked_source conversion;
    tx_arena *arena;
    spot *spots;
    size_t limit;
} converter;

static void note_formula(void *user, tx_span span, bool is_argument)
{
    spot *start = &((converter *)user)->spots[span.start];
    if (span.end > span.start)
        *start = (spot){span.end, is_argument, start->has_warning};
}

static bool is_about_addition(const tx_finding *finding)
{
    return strcmp(finding->code, "trigex-only") == 0;
}

static void note_finding(void *user, const tx_finding *finding)
{
    ((converter *)user)->spots[finding->start].has_warning |= is_about_addition(finding);
}

static tx_str masked_text(const converter *c, tx_span span)
{
    return (tx_str){c->conversion.masked + span.start, span.end - span.start};
}

static bool finish(const converter *c, tx_builder *out, tx_str *text)
{
    tx_error *error = c->conversion.error;
    *text = tx_builder_finish(out);
    if (out->status == TX_ERROR_LIMIT)
        return tx_fail(error, TX_ERROR_LIMIT,
                       "in Triggernometry's language this would take more than %lu bytes",
                       (unsigned long)c->limit) ||
               tx_hint(error, "keep the inner results in variables, and convert each step");
    return out->status == TX_OK || tx_fail_memory(error);
}

/* ---- Formulas ---- */

/* The compiler warns of the first look-alike in a formula if it reads them all as ASCII. */
static void replace_lookalikes(const converter *c, tx_span formula)
{
    tx_str text = masked_text(c, (tx_span){0, formula.end});
    tx_span found = tx_find_lookalike(text, formula.start);
    if (!c->spots[found.start].has_warning)
        return;
    for (; found.end > 0; found = tx_find_lookalike(text, found.end))
        tx_replace_lookalike(c->conversion.masked, found);
}

static bool write_phrase(const converter *c, tx_writer *w, tx_phrase *phrase, tx_str *text)
{
    tx_builder out = tx_builder_in(c->arena, c->limit);
    if (tx_add_phrase(&out, w, phrase))
        return finish(c, &out, text);
    return tx_fail(
               c->conversion.error, TX_ERROR_UNSUPPORTED,
               "this has no form in Triggernometry, where a random value would be drawn twice") ||
           tx_hint(c->conversion.error, "keep the random value in a variable first");
}

/* Gives its text, and for a vector a second one. The first has no data if nothing changed. */
static bool convert_formula(const converter *c, tx_span span, tx_str texts[2])
{
    tx_error *error = c->conversion.error;
    tx_arena_reset(c->conversion.scratch);
    tx_writer w = tx_writer_in(c->conversion.scratch);
    tx_rewritten result;
    replace_lookalikes(c, span);
    bool converted = tx_rewrite_formula(&c->conversion, &w, span, &result);
    if (converted && result.x && c->spots[span.start].is_argument)
        result.x = tx_phrase_between(&w, "${n:", result.x, "}");
    if (converted && ((result.x && !write_phrase(c, &w, result.x, &texts[0])) ||
                      (result.y && !write_phrase(c, &w, result.y, &texts[1]))))
        converted = tx_at(error, span);
    return w.is_out_of_memory ? tx_fail_memory(error) : converted;
}

/* ---- Placeholders ---- */

static bool join(const converter *c, tx_str first, tx_str second, tx_str third, tx_str *text)
{
    tx_builder out = tx_builder_in(c->arena, c->limit);
    tx_add(&out, first);
    tx_add(&out, second);
    tx_add(&out, third);
    return finish(c, &out, text);
}

/* Its parts are before + x + "}" and before + y + "}". */
static bool give_parts(const converter *c, tx_converted_hole *hole, tx_str before,
                       const tx_str ends[2])
{
    hole->parts = tx_arena_array(c->arena, 2, sizeof *hole->parts);
    if (!hole->parts)
        return tx_fail_memory(c->conversion.error);
    for (int i = 0; i < 2; i++) {
        hole->parts[i] =
            (tx_converted_hole){.pastes = TX_PASTES_NUMBER, .is_random = hole->is_random};
        if (!join(c, before, ends[i], TX_STR("}"), &hole->parts[i].text))
            return false;
    }
    return true;
}

static const tx_prefix *prefix_of(tx_str body)
{
    size_t colon = tx_str_find_char(body, ':');
    bool is_required;
    return colon == TX_NOWHERE
               ? NULL
               : tx_find_prefix(tx_trim(tx_str_slice(body, 0, colon)), &is_required);
}

static bool is_special(tx_str body)
{
    return tx_find_method(TX_TOPIC_SPECIAL_NAME, tx_parse_access(body).name) != NULL;
}

static tx_pasting pasting_of(tx_str body)
{
    const tx_prefix *prefix = prefix_of(body);
    if (prefix)
        return prefix->form == TX_PREFIX_NUMBER || prefix->form == TX_PREFIX_EXISTS
                   ? TX_PASTES_NUMBER
                   : TX_PASTES_ANYTHING;
    tx_access access = tx_parse_access(body);
    if (!is_special(body))
        return TX_PASTES_LOGGED;
    if (!access.has_member)
        return TX_PASTES_ANYTHING;
    return tx_str_has(access.member, '(') || tx_str_has(access.member, ',') ? TX_PASTES_NUMBERS
                                                                            : TX_PASTES_NUMBER;
}

/* ${_me.XY} and ${_wm[A].xy} are an X and a Y. */
static bool find_parts(const converter *c, tx_converted_hole *hole, tx_str body)
{
    tx_str member =
        tx_trim(tx_parse_access(body).has_member ? tx_parse_access(body).member : TX_STR(""));
    if (!is_special(body) || !(tx_str_equal_nocase(member, TX_STR("XY")) ||
                               tx_str_equal_nocase(member, TX_STR("PosXY"))))
        return true;
    const tx_str ends[] = {{member.data + member.length - 2, 1},
                           {member.data + member.length - 1, 1}};
    return give_parts(
        c, hole, tx_str_slice(hole->text, 0, tx_str_find_last_char(hole->text, '.') + 1), ends);
}

/* The compiler leaves an entity's filter until it runs, but that is a formula as well. */
static void note_filter(converter *c, tx_span span)
{
    tx_access access = tx_parse_access(masked_text(c, span));
    const tx_method *special = tx_find_method(TX_TOPIC_SPECIAL_NAME, access.name);
    if (special &&
        (special->variant == TX_SPECIAL_ENTITY || special->variant == TX_SPECIAL_PARTY) &&
        access.index_count > 0 && tx_str_has(access.indices[0], '('))
        note_formula(c, tx_span_of(access.indices[0], (tx_str){c->conversion.masked, span.end}),
                     false);
}

static bool has_nocase(tx_str text, tx_str part)
{
    for (size_t at = 0; at + part.length <= text.length; at++)
        if (tx_str_equal_nocase(tx_str_slice(text, at, at + part.length), part))
            return true;
    return false;
}

/* ${n:} prints a vector as two numbers. Nothing else takes one. */
static bool convert_vector(const converter *c, const tx_placeholder *at, tx_span formula,
                           const tx_str texts[2], tx_converted_hole *hole)
{
    const tx_prefix *prefix =
        at->span.start < at->body.start ? prefix_of(masked_text(c, at->body)) : NULL;
    if (prefix && prefix->form == TX_PREFIX_NUMBER)
        return give_parts(c, hole, TX_STR("${n:"), texts) &&
               join(c, hole->parts[0].text, TX_STR(", "), hole->parts[1].text, &hole->text);
    tx_set_error(c->conversion.error, TX_ERROR_UNSUPPORTED,
                 "the result is a vector, which has no form in a Triggernometry formula");
    tx_set_hint(c->conversion.error,
                "convert its .x and its .y in turn, or the template ${n: ...} for both as text");
    return tx_at(c->conversion.error, formula);
}

/* The placeholders within it are masked by now. The whole source counts as the last one. */
static bool convert_placeholder(converter *c, const tx_placeholder *at, tx_converted_hole *hole)
{
    tx_str typed = tx_str_in(c->conversion.source, at->span);
    *hole = (tx_converted_hole){.pastes = pasting_of(masked_text(c, at->body)),
                                .is_random = has_nocase(typed, TX_STR("random(")) ||
                                             has_nocase(typed, TX_STR(".randjoin"))};
    tx_builder out = tx_builder_in(c->arena, c->limit);
    uint32_t copied = at->span.start;
    for (uint32_t start = at->body.start; start < at->body.end; start++) {
        tx_span formula = {start, c->spots[start].formula_end};
        tx_str texts[2] = {{NULL, 0}, {NULL, 0}};
        c->spots[start].formula_end = 0;
        if (formula.end > 0 && !convert_formula(c, formula, texts))
            return false;
        if (texts[1].data)
            return convert_vector(c, at, formula, texts, hole);
        if (texts[0].data) {
            tx_add_unmasked(&out, &c->conversion, (tx_span){copied, start});
            tx_add(&out, texts[0]);
            copied = formula.end;
        }
    }
    tx_add_unmasked(&out, &c->conversion, (tx_span){copied, at->span.end});
    return finish(c, &out, &hole->text);
}

static bool convert_all(converter *c, tx_str *text)
{
    tx_masked_source *conversion = &c->conversion;
    tx_template tree;
    if (!tx_parse_template(conversion->source, conversion->scope.engine->limits[TX_LIMIT_NESTING],
                           c->arena, &tree, conversion->error))
        return false;
    tx_converted_hole *holes = tx_arena_array(c->arena, tree.count, sizeof *holes);
    if (!holes)
        return tx_fail_memory(conversion->error);
    for (size_t i = 0; i + 1 < tree.count; i++) {
        const tx_placeholder *at = &tree.placeholders[i];
        note_filter(c, at->body);
        if (!convert_placeholder(c, at, &holes[i]) ||
            !find_parts(c, &holes[i], masked_text(c, at->body)))
            return false;
        memset(conversion->masked + at->span.start, TX_HOLE_FILLER, at->span.end - at->span.start);
        conversion->masked[at->span.start] = TX_HOLE_MARK;
        conversion->holes[at->span.start] = &holes[i];
    }
    if (!convert_placeholder(c, &tree.placeholders[tree.count - 1], &holes[tree.count - 1]))
        return false;
    *text = holes[tree.count - 1].text;
    return true;
}

/* ---- The whole source ---- */

static bool compiles(const converter *c, tx_mode mode, tx_str source, tx_reporter *reporter)
{
    tx_program *program =
        tx_compile_program(&c->conversion.scope, mode, source, reporter, c->conversion.error);
    tx_program_free(program);
    return program != NULL;
}

static bool find_formulas(converter *c, tx_mode mode)
{
    tx_masked_source *conversion = &c->conversion;
    size_t length = conversion->source.length;
    c->spots = tx_arena_zeroed(c->arena, length + 1, sizeof *c->spots);
    conversion->holes = tx_arena_zeroed(c->arena, length, sizeof(tx_converted_hole *));
    conversion->masked = tx_arena_copy(c->arena, conversion->source.data, length);
    if (!c->spots || !conversion->holes || !conversion->masked)
        return tx_fail_memory(conversion->error);
    return compiles(c, mode, conversion->source,
                    &(tx_reporter){.report = note_finding,
                                   .formula = note_formula,
                                   .user = c,
                                   .typed = conversion->source});
}

static void note_remainder(void *user, const tx_finding *finding)
{
    if (is_about_addition(finding))
        tx_set_error(user, TX_ERROR_UNSUPPORTED, "%s", finding->text);
}

static void note_bare_name(void *user, const tx_read *read)
{
    if (read->kind == TX_READ_INPUT)
        tx_set_error(user, TX_ERROR_UNSUPPORTED, "unknown name '%.*s'",
                     TX_QUOTE(tx_str_of(read->name)));
}

/* The author will paste the result without trying it here, so it is checked. */
static bool check_result(const converter *c, tx_mode mode, tx_str result)
{
    tx_error *error = c->conversion.error, remainder = {.code = TX_OK};
    if (!compiles(c, mode, result, NULL) || !compiles(c, mode, result,
                                                      &(tx_reporter){.report = note_remainder,
                                                                     .visit = note_bare_name,
                                                                     .user = &remainder,
                                                                     .typed = result}))
        remainder = *error;
    if (remainder.code == TX_OK)
        return true;
    if (remainder.code == TX_ERROR_MEMORY)
        return tx_fail_memory(error);
    tx_set_error(error, TX_ERROR_UNSUPPORTED, "this has no form that works in Triggernometry");
    tx_set_hint(error, "%s", remainder.message);
    return tx_at(error, tx_span_of(c->conversion.source, c->conversion.source));
}

tx_status tx_convert(const tx_engine *engine, const double *inputs, tx_mode mode,
                     const char *source, size_t length, tx_text_fn *write, void *user,
                     tx_error *error)
{
    tx_arena arena, scratch;
    tx_arena_init(&arena, &engine->allocator, NULL, 0);
    tx_arena_init(&scratch, &engine->allocator, NULL, 0);
    tx_error failure;
    converter c = {{tx_current_scope(engine), inputs, tx_str_given(source, length),
                    .scratch = &scratch, .error = &failure},
                   &arena,
                   NULL,
                   engine->limits[TX_LIMIT_SOURCE]};
    tx_str result;
    bool converted = compiles(&c, mode, c.conversion.source, NULL) && find_formulas(&c, mode) &&
                     convert_all(&c, &result) && check_result(&c, mode, result);
    if (converted)
        write(user, result.data, result.length);
    else if (error)
        *error = failure;
    tx_arena_free(&scratch);
    tx_arena_free(&arena);
    return converted ? TX_OK : failure.code;
}
