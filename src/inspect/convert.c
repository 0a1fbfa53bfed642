/* tx_convert(): has the compiler find each formula of a source, and rewrites them from the
 * innermost placeholder out.
 *
 * Take `go ${n: 2π * ${h}}`. Compiling it reports one formula, `2π * ${h}`. The innermost
 * placeholder, ${h}, holds no formula, so its text is kept, and it is overwritten with marker bytes
 * in a copy of the source, the *mask*. The formula now parses with a single word in its place.
 * rewrite.c gives `2 * π * ${n:${h}}` for it, with the kept text put back. Then the outer
 * placeholder is masked in turn, and so on out to the whole source. */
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
    bool is_filter;       /* that formula picks entities */
    bool has_warning;     /* that Triggernometry lacks what starts here */
} spot;

typedef struct converter {
    tx_masked_source conversion;
    tx_arena *arena;
    spot *spots;
    size_t limit;
    bool is_spelling; /* the source is what a bare name stands for */
} converter;

/* Bounds the stack, and ends a spelling that uses its own name. */
enum { MOST_NESTED_SPELLINGS = 16 };

/* The host's list of names and formulas. Each formula is converted when it is first needed. */
struct tx_spellings {
    const char *const *list;
    tx_converted_formula *converted; /* for each pair of the list */
    const converter *whole;          /* of the source that the host gave */
    int depth;
    tx_error failure; /* TX_OK until a spelling fails */
};

static void note_formula(void *user, tx_span span, bool is_argument)
{
    spot *start = &((converter *)user)->spots[span.start];
    if (span.end > span.start)
        *start = (spot){span.end, is_argument, false, start->has_warning};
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

/* Turns the full-width forms of a formula into ASCII, and returns whether it did. The compiler
 * warns of the first of them only if it reads them all as ASCII. */
static bool replace_lookalikes(const converter *c, tx_span formula)
{
    tx_str text = masked_text(c, (tx_span){0, formula.end});
    tx_span found = tx_find_lookalike(text, formula.start);
    if (found.end == 0 || !c->spots[found.start].has_warning)
        return false;
    for (; found.end > 0; found = tx_find_lookalike(text, found.end))
        tx_replace_lookalike(c->conversion.masked, found);
    return true;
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

static bool convert_formula(const converter *c, tx_span span, tx_converted_formula *formula)
{
    tx_error *error = c->conversion.error;
    const spot *start = &c->spots[span.start];
    bool is_whole_spelling = c->is_spelling && span.end - span.start == c->conversion.source.length;
    tx_formula_place place = {span, start->is_filter,
                              replace_lookalikes(c, span) || is_whole_spelling};
    tx_arena_reset(c->conversion.scratch);
    tx_writer w = tx_writer_in(c->conversion.scratch);
    tx_rewritten result;
    bool converted = tx_rewrite_formula(&c->conversion, &w, place, &result);
    if (c->conversion.spellings->failure.code != TX_OK) {
        *error = c->conversion.spellings->failure;
        return tx_at(error, span);
    }
    if (converted && result.x && start->is_argument)
        result.x = tx_phrase_between(&w, "${n:", result.x, "}");
    tx_phrase *parts[2] = {result.x, result.y};
    for (int i = 0; converted && i < 2 && parts[i]; i++) {
        formula->levels[i] = parts[i]->level;
        formula->values[i] = parts[i]->value;
        converted = write_phrase(c, &w, parts[i], &formula->texts[i]) || tx_at(error, span);
    }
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

/* Gives a placeholder that pastes a pair the two placeholders for its x and its y. Each is
 * `before`, then one of the `ends`, then "}". */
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
    tx_str name, rest;
    bool is_required;
    return tx_str_cut(body, TX_STR(":"), &name, &rest) ? tx_find_prefix(tx_trim(name), &is_required)
                                                       : NULL;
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
    tx_access access = tx_parse_access(body);
    tx_str member = access.has_member ? tx_trim(access.member) : TX_STR("");
    if (!is_special(body) || !tx_is_named("XY PosXY", member, false))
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
    if (!special || access.index_count == 0 || !tx_is_filter(access.indices[0]) ||
        (special->variant != TX_SPECIAL_ENTITY && special->variant != TX_SPECIAL_PARTY))
        return;
    tx_span filter = tx_span_of(access.indices[0], (tx_str){c->conversion.masked, span.end});
    note_formula(c, filter, false);
    c->spots[filter.start].is_filter = true;
}

static bool draws_random(tx_str text)
{
    return tx_str_has_nocase(text, TX_STR("random(")) ||
           tx_str_has_nocase(text, TX_STR(".randjoin"));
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

/* The placeholders within this one are masked by now. The whole source is converted as one too. */
static bool convert_placeholder(converter *c, const tx_placeholder *at, tx_converted_hole *hole)
{
    tx_str typed = tx_str_in(c->conversion.source, at->span);
    *hole = (tx_converted_hole){.pastes = pasting_of(masked_text(c, at->body)),
                                .is_random = draws_random(typed)};
    tx_builder out = tx_builder_in(c->arena, c->limit);
    uint32_t copied = at->span.start;
    for (uint32_t start = at->body.start; start < at->body.end; start++) {
        tx_span formula = {start, c->spots[start].formula_end};
        tx_converted_formula converted = {0};
        const tx_str *texts = converted.texts;
        c->spots[start].formula_end = 0;
        if (formula.end > 0 && !convert_formula(c, formula, &converted))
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

/* Converts and masks every placeholder, inner ones first. */
static bool convert_placeholders(converter *c)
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

static tx_span whole_source(const converter *c)
{
    return tx_span_of(c->conversion.source, c->conversion.source);
}

/* Converts all that lies within placeholders, which leaves the outermost formula or text. */
static bool convert_inside(converter *c, tx_mode mode)
{
    return compiles(c, mode, c->conversion.source, NULL) && find_formulas(c, mode) &&
           convert_placeholders(c);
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

/* Refuses a result that does not compile or still has an addition, since the author will paste it
 * into the game without trying it here. */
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
    return tx_at(error, whole_source(c));
}

/* ---- Bare names ---- */

static bool convert_spelling(converter *c, bool is_vector, tx_converted_formula *formula)
{
    tx_error *error = c->conversion.error;
    if (c->conversion.spellings->depth > MOST_NESTED_SPELLINGS)
        return tx_fail(error, TX_ERROR_UNSUPPORTED,
                       "it is defined by itself, or through more than %d other names",
                       MOST_NESTED_SPELLINGS);
    if (draws_random(c->conversion.source))
        return tx_fail(error, TX_ERROR_UNSUPPORTED, "keep the random value in a variable first");
    if (!convert_inside(c, TX_FORMULA) || !convert_formula(c, whole_source(c), formula))
        return false;
    return (formula->texts[0].data && is_vector == (formula->texts[1].data != NULL)) ||
           tx_fail(error, TX_ERROR_TYPE,
                   is_vector ? N_("its formula must give a vector")
                             : N_("its formula must give a number"));
}

static void refuse_spelling(tx_error *failure, tx_str name, const tx_error *cause)
{
    if (cause->code == TX_ERROR_MEMORY) {
        *failure = *cause;
        return;
    }
    tx_set_error(failure, TX_ERROR_UNSUPPORTED, "'%.*s' has no form in Triggernometry",
                 TX_QUOTE(name));
    tx_set_hint(failure, "%s", cause->message);
}

const tx_converted_formula *tx_spelling_of(tx_spellings *spellings, const tx_binding *binding)
{
    const char *const *pair = spellings->list;
    while (*pair && strcmp(*pair, binding->name.data) != 0)
        pair += 2;
    if (!*pair || spellings->failure.code != TX_OK)
        return NULL;
    tx_converted_formula *kept = &spellings->converted[(pair - spellings->list) / 2], made = {0};
    if (kept->texts[0].data)
        return kept;

    /* The formula that uses the name is being rewritten in its own scratch arena. */
    converter c = *spellings->whole;
    tx_arena scratch;
    tx_error cause;
    tx_arena_init(&scratch, &c.conversion.scope.engine->allocator, NULL, 0);
    c.is_spelling = true;
    c.conversion.source = tx_str_given(pair[1], TX_STRLEN);
    c.conversion.scratch = &scratch;
    c.conversion.error = &cause;
    spellings->depth++;
    if (convert_spelling(&c, binding->is_vector, &made))
        *kept = made;
    else if (spellings->failure.code == TX_OK)
        refuse_spelling(&spellings->failure, binding->name, &cause);
    spellings->depth--;
    tx_arena_free(&scratch);
    return kept->texts[0].data ? kept : NULL;
}

/* ---- The public call ---- */

static bool convert_source(converter *c, tx_mode mode, tx_str *result)
{
    tx_spellings *spellings = c->conversion.spellings;
    size_t count = 0;
    while (spellings->list[2 * count])
        count++;
    spellings->converted = tx_arena_zeroed(c->arena, count + 1, sizeof *spellings->converted);
    if (!spellings->converted)
        return tx_fail_memory(c->conversion.error);
    tx_placeholder all = {.span = whole_source(c), .body = whole_source(c)};
    tx_converted_hole converted;
    if (!convert_inside(c, mode) || !convert_placeholder(c, &all, &converted))
        return false;
    *result = converted.text;
    return check_result(c, mode, *result);
}

tx_status tx_convert(const tx_engine *engine, const char *const *spellings, tx_mode mode,
                     const char *source, size_t length, tx_text_fn *write, void *user,
                     tx_error *error)
{
    static const char *const no_spellings[] = {NULL};
    tx_arena arena, scratch;
    tx_arena_init(&arena, &engine->allocator, NULL, 0);
    tx_arena_init(&scratch, &engine->allocator, NULL, 0);
    tx_error failure;
    tx_spellings names = {.list = spellings ? spellings : no_spellings};
    converter c = {{tx_current_scope(engine), &names, tx_str_given(source, length),
                    .scratch = &scratch, .error = &failure},
                   &arena,
                   .limit = engine->limits[TX_LIMIT_SOURCE]};
    names.whole = &c;
    tx_str result;
    bool converted = convert_source(&c, mode, &result);
    if (converted)
        write(user, result.data, result.length);
    else if (error)
        *error = failure;
    tx_arena_free(&scratch);
    tx_arena_free(&arena);
    return converted ? TX_OK : failure.code;
}
