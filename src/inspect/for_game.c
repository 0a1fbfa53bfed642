/* Compiling for the game, and advising on what the game refuses. */
#include "inspect/for_game.h"

#include <stdio.h>

#include "base/number.h"
#include "template/program.h"

static bool finish(tx_builder *builder, tx_str *text, tx_error *error)
{
    *text = tx_builder_finish(builder);
    return builder->status == TX_OK || tx_fail_memory(error);
}

static bool convert(const tx_engine *engine, tx_mode mode, tx_str source, tx_arena *arena,
                    tx_str *converted, tx_error *error)
{
    tx_builder out = tx_builder_in(arena, SIZE_MAX / 4);
    return tx_convert(engine, NULL, mode, source.data, source.length, tx_add_written, &out,
                      error) == TX_OK &&
           finish(&out, converted, error);
}

/* ---- 3/4pi, which trigex reads as 3/(4*pi) and Triggernometry 1.1 read as 3/4*pi ---- */

typedef struct product_search {
    tx_str source;
    bool *starts_name; /* for each byte: whether the pi of a 4pi starts there */
} product_search;

static void note_product(void *user, const tx_finding *finding)
{
    const product_search *search = user;
    tx_str word = tx_str_slice(search->source, finding->start, finding->end);
    size_t digits = tx_factor_length(word);
    if (strcmp(finding->code, "trigex-only") == 0 && digits > 0 &&
        tx_find_constant(tx_trim(tx_str_from(word, digits)), true))
        search->starts_name[finding->start + digits] = true;
}

static bool with_times_signs(const tx_engine *engine, tx_mode mode, tx_str source, tx_arena *arena,
                             tx_str *text, tx_error *error)
{
    product_search search = {source, tx_arena_zeroed(arena, source.length + 1, sizeof(bool))};
    if (!search.starts_name ||
        tx_lint(engine, mode, source.data, source.length, note_product, NULL, &search) != TX_OK)
        return tx_fail_memory(error);
    tx_builder out = tx_builder_in(arena, SIZE_MAX / 4);
    for (size_t at = 0; at < source.length; at++) {
        if (search.starts_name[at])
            tx_add_char(&out, '*');
        tx_add_char(&out, source.data[at]);
    }
    return finish(&out, text, error);
}

/* Converting puts a tight product in brackets only where they matter. */
static size_t count_brackets(tx_str text)
{
    size_t count = 0;
    for (size_t at = 0; at < text.length; at++)
        count += text.data[at] == '(';
    return count;
}

const char *tx_game_advice(const tx_engine *engine, tx_mode mode, tx_str source, tx_arena *arena,
                           tx_error *error)
{
    static const char one[] = N_("in Triggernometry, write: %.*s");
    static const char both[] = N_("write %.*s, as Triggernometry 1.1 read it, or else %.*s");
    tx_str tight, spelt, loose;
    if (!convert(engine, mode, source, arena, &tight, error) ||
        !with_times_signs(engine, mode, source, arena, &spelt, error) ||
        !convert(engine, mode, spelt, arena, &loose, error))
        return NULL;
    if (tx_str_equal(tight, source))
        return "";
    size_t size = sizeof both + tight.length + loose.length;
    char *advice = tx_arena_alloc(arena, size);
    if (!advice)
        return tx_fail_memory(error), NULL;
    if (count_brackets(loose) < count_brackets(tight))
        snprintf(advice, size, both, (int)loose.length, loose.data, (int)tight.length, tight.data);
    else
        snprintf(advice, size, one, (int)tight.length, tight.data);
    return advice;
}

/* ---- The hint of TX_ERROR_NOT_IN_GAME ---- */

/* The placeholder that pasted a number such as 4.79E-05, or empty text if the fault is another. */
static tx_str source_of_exponent(tx_str source, const tx_error *error)
{
    double number;
    tx_str fault = tx_str_slice(tx_str_of(error->pasted), error->pasted_start, error->pasted_end);
    tx_str place = tx_str_in(source, tx_error_span(error));
    bool is_one_placeholder = tx_str_starts(place, TX_STR("$")) &&
                              (place.length < source.length || !tx_str_has(place, '('));
    return is_one_placeholder && tx_read_decimal(fault, &number) ? place : TX_STR("");
}

/* ${n:} makes such a number a whole formula, which the game does read, and prints it in full. */
static const char *wrapping_advice(tx_str source, tx_str placeholder, tx_arena *arena)
{
    tx_builder out = tx_builder_in(arena, SIZE_MAX / 4);
    tx_add(&out, TX_STR("in Triggernometry, write: "));
    for (size_t at; (at = tx_str_find(source, placeholder)) != TX_NOWHERE;
         source = tx_str_from(source, at + placeholder.length)) {
        tx_add(&out, tx_str_slice(source, 0, at));
        tx_add(&out, TX_STR("${n:"));
        tx_add(&out, placeholder);
        tx_add_char(&out, '}');
    }
    tx_add(&out, source);
    return out.status == TX_OK ? tx_builder_finish(&out).data : NULL;
}

/* The fault is in the source's own text, or else in a value that was pasted into it. */
static void hint_game_text(const tx_engine *engine, tx_mode mode, tx_str source, tx_error *error)
{
    tx_arena arena;
    tx_arena_init(&arena, &engine->allocator, NULL, 0);
    tx_error ignored;
    const char *advice = tx_game_advice(engine, mode, source, &arena, &ignored);
    if (advice && !advice[0] && error->pasted[0]) {
        tx_str placeholder = source_of_exponent(source, error);
        advice =
            placeholder.length > 0
                ? wrapping_advice(source, placeholder, &arena)
                : tx_game_advice(engine, TX_FORMULA, tx_str_of(error->pasted), &arena, &ignored);
    }
    if (advice && strlen(advice) >= sizeof error->hint)
        tx_set_hint(error, "`trigex convert` gives the text that works there");
    else if (advice && advice[0])
        tx_set_hint(error, "%s", advice);
    tx_arena_free(&arena);
}

tx_program *tx_compile_for_game(const tx_engine *engine, tx_mode mode, const char *source,
                                size_t length, tx_error *error)
{
    if (mode != TX_FORMULA && mode != TX_TEMPLATE)
        return tx_compile(engine, mode, source, length, error);
    tx_str text = tx_str_given(source, length);
    tx_error own;
    tx_scope scope = tx_game_scope(engine);
    tx_program *program = tx_compile_program(&scope, mode, text, NULL, &own);
    if (program) {
        program->hint_game_text = hint_game_text;
    } else if (error) {
        *error = own;
        if (own.code == TX_ERROR_NOT_IN_GAME)
            hint_game_text(engine, mode, text, error);
    }
    return program;
}
