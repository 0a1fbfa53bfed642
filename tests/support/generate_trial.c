#include "support/generate_trial.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/sample_state.h"
#include "syntax/lookalikes.h"
#include "vm/vm.h"

enum { ROWS = 19 };

static double twice(void *user, const double *args, size_t count)
{
    (void)count;
    ((trial *)user)->host_calls++;
    return 2 * args[0];
}

static double fixed_time(void *user)
{
    (void)user;
    return 1.7e12;
}

void trial_open(trial *t)
{
    tx_services services = {.size = sizeof services, .now = fixed_time};
    *t = (trial){.engine = tx_engine_new(&(tx_config){sizeof(tx_config), .services = &services})};
    tx_engine_set_limit(t->engine, TX_LIMIT_SOURCE, 1 << 15);
    tx_engine_set_limit(t->engine, TX_LIMIT_TEXT, 1 << 17);
    tx_engine_set_limit(t->engine, TX_LIMIT_PASSES, 40);
    tx_engine_set_limit(t->engine, TX_LIMIT_REGEX_STEPS, 20000);
    tx_bind_number(t->engine, "x", NULL);
    tx_bind_number(t->engine, "y", NULL);
    tx_bind_vector(t->engine, "p", NULL);
    tx_bind_function(t->engine, "twice", 1, 1, twice, t, NULL);

    t->state = tx_state_new(t->engine);
    read_sample_state(t->state);
}

void trial_close(trial *t)
{
    tx_state_free(t->state);
    tx_engine_free(t->engine);
}

static void set_value(tx_state *state, size_t index, const char *text, size_t length)
{
    const char name[] = {(char)('a' + index), '\0'};
    if (tx_set(state, TX_CAPTURES, name, text, length, NULL) != TX_OK) /* it is not UTF-8 */
        tx_set(state, TX_CAPTURES, name, text, length = 0, NULL);
    tx_set(state, TX_SCALARS, name, text, length, NULL);
    tx_set(state, TX_PERSISTENT_SCALARS, name, text, length, NULL);
    tx_set(state, TX_ENV, name, text, length, NULL);
    tx_list_push(state, TX_LISTS, "mine", text, length, NULL);
    tx_dict_set(state, TX_DICTS, "mine", name, text, length, NULL);
    tx_table_set(state, TX_TABLES, "mine", index % 3 + 1, index / 3 + 1, text, length, NULL);
    if (index > 0)
        return;
    tx_set(state, TX_CAPTURES, "2", text, length, NULL);
    tx_set(state, TX_SPECIALS, "_event", text, length, NULL);
    tx_entity_set_text(tx_entity_find(state, 0x10FF0002), tx_property("Name"), text, length, NULL);
}

static size_t field_length(const char *bytes, size_t length)
{
    const char *separator = memchr(bytes, SAMPLE_SEPARATOR, length);
    return separator ? (size_t)(separator - bytes) : length;
}

size_t trial_set_values(trial *t, const char *bytes, size_t length, size_t shift)
{
    tx_set_empty(t->state, TX_LISTS, "mine", NULL);
    tx_set_empty(t->state, TX_DICTS, "mine", NULL);
    size_t source_length = field_length(bytes, length), at = source_length;
    for (size_t i = 0; i < SAMPLE_VALUES; i++) {
        at += at < length;
        size_t value_length = field_length(bytes + at, length - at);
        set_value(t->state, (i + shift) % SAMPLE_VALUES, bytes + at, value_length);
        at += value_length;
    }
    return source_length;
}

tx_vm *trial_vm(const trial *t)
{
    static const double inputs[TRIAL_SLOTS] = {-3, 0.75, 4, -2};
    tx_vm *vm = tx_vm_new(t->engine, t->state);
    memcpy(tx_vm_inputs(vm), inputs, sizeof inputs);
    tx_vm_seed(vm, 1);
    return vm;
}

bool same_bits(double a, double b)
{
    return (a == b && !signbit(a) == !signbit(b)) || (isnan(a) && isnan(b));
}

/* ---- Compiled against pasted ---- */

typedef struct answer {
    const char *way;
    tx_status status;
    tx_result result;
    tx_error error;
    size_t host_calls;
    bool may_differ_in_cause; /* from another way's, if both fail */
} answer;

static void ignore_finding(void *user, const tx_finding *finding)
{
    (void)user, (void)finding;
}

typedef enum entrance { RUN, RUN_NUMBER, EXPLAIN } entrance;

static answer ask(trial *t, const char *way, tx_vm *vm, const tx_program *program, entrance by)
{
    /* Of two faulty placeholders, steps meet the left one first and passes the inner one. */
    const tx_plan *plan = program->plan;
    answer a = {.way = way,
                .may_differ_in_cause =
                    plan && plan->depth > 1 && plan->step_count > plan->depth + 1};
    tx_vm_seed(vm, 1);
    t->host_calls = 0;
    if (by == RUN)
        a.status = tx_run(vm, program, &a.result, &a.error);
    else if (by == RUN_NUMBER)
        a.status = tx_run_number(vm, program, &a.result.x, &a.error);
    else
        a.status = tx_explain(vm, program, ignore_finding, NULL, &a.result, &a.error);
    a.host_calls = t->host_calls;
    return a;
}

static void describe(trial *t, const answer *a)
{
    size_t used = strlen(t->difference), room = sizeof t->difference - used;
    if (a->status != TX_OK)
        snprintf(t->difference + used, room, "%s: error: %s; ", a->way, a->error.message);
    else if (a->result.type == TX_TEXT)
        snprintf(t->difference + used, room, "%s: \"%.300s\" (%zu host calls); ", a->way,
                 a->result.text, a->host_calls);
    else
        snprintf(t->difference + used, room, "%s: %.17g, %.17g (%zu host calls); ", a->way,
                 a->result.x, a->result.type == TX_VECTOR ? a->result.y : NAN, a->host_calls);
}

static bool same_result(const tx_result *a, const tx_result *b)
{
    if (a->type != b->type)
        return false;
    if (a->type == TX_TEXT)
        return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
    return same_bits(a->x, b->x) && (a->type == TX_NUMBER || same_bits(a->y, b->y));
}

/* An unclosed "${" or a stray bracket is named as the cause only by a way that happens to see it.
 */
static bool has_comparable_cause(const answer *a)
{
    return !a->may_differ_in_cause && !strstr(a->error.message, "is missing its '}'") &&
           !strstr(a->error.message, "is not a bracket");
}

/* A message that quotes a line break may show it as it is, or as TX_LINE_BREAK. */
static char next_in_message(const char **message)
{
    bool is_mark = strncmp(*message, TX_LINE_BREAK, strlen(TX_LINE_BREAK)) == 0;
    char next = (char)(is_mark ? '\n' : **message);
    *message += is_mark ? strlen(TX_LINE_BREAK) : 1;
    return next;
}

static bool same_message(const char *a, const char *b)
{
    while (*a && *b)
        if (next_in_message(&a) != next_in_message(&b))
            return false;
    return *a == *b;
}

static bool same_error(const answer *a, const answer *b)
{
    return !has_comparable_cause(a) || !has_comparable_cause(b) ||
           (a->status == b->status && same_message(a->error.message, b->error.message));
}

static bool answers_agree(trial *t, const answer *a, const answer *b)
{
    /* The limits count work, of which pasting does more. */
    if (a->status == TX_ERROR_LIMIT || b->status == TX_ERROR_LIMIT)
        return true;
    if (a->status != TX_OK && b->status != TX_OK && same_error(a, b))
        return true;
    if (a->status == TX_OK && b->status == TX_OK && same_result(&a->result, &b->result) &&
        a->host_calls == b->host_calls)
        return true;
    t->difference[0] = '\0';
    describe(t, a);
    describe(t, b);
    return false;
}

/* A variable's text is expanded as the source is, but the compiler never sees it. The exception is
 * a source with TX_GAME_MARK, which tells a setter that the `$` after it is not to be expanded. */
static bool agrees_as_value(trial *t, tx_mode mode, const answer *direct, bool may_stay_open)
{
    tx_item stored;
    tx_get(t->state, TX_SCALARS, "the source", 1, 1, &stored);
    if (stored.marked_length > stored.length)
        return true;
    tx_program *program = tx_compile(t->engine, mode, "${v:the source}", TX_STRLEN, NULL);
    tx_vm *vm = trial_vm(t);
    answer pasted = ask(t, "as a variable's value", vm, program, RUN);
    bool stayed_open = pasted.status == TX_OK && strstr(pasted.result.text, "${");
    bool agree = (may_stay_open && stayed_open) || answers_agree(t, direct, &pasted);
    tx_vm_free(vm);
    tx_program_free(program);
    return agree;
}

static bool runs_agree(trial *t, const tx_program *program, tx_vm *vm, tx_vm *other)
{
    uint64_t pastes = tx_vm_paste_count(vm);
    answer compiled = ask(t, "compiled", vm, program, RUN);
    t->runs++;
    t->successes += compiled.status == TX_OK;
    t->unpasted_successes += compiled.status == TX_OK && tx_vm_paste_count(vm) == pastes;

    tx_vm_set_option(other, TX_OPTION_ALWAYS_PASTE, true);
    answer pasted = ask(t, "pasted", other, program, RUN);
    if (!answers_agree(t, &compiled, &pasted))
        return false;
    tx_vm_set_option(other, TX_OPTION_ALWAYS_PASTE, false);
    answer explained = ask(t, "explained", other, program, EXPLAIN);
    if (!answers_agree(t, &compiled, &explained))
        return false;
    if (program->mode == TX_TEMPLATE ||
        (compiled.status == TX_OK && compiled.result.type == TX_VECTOR))
        return true;
    answer number = ask(t, "as a number", other, program, RUN_NUMBER);
    return answers_agree(t, &compiled, &number);
}

/* Compiled code must refuse just the values that the game does, as pasting shows them. */
static bool agrees_for_game(trial *t, tx_mode mode, const char *source, size_t length)
{
    tx_program *program = tx_compile_for_game(t->engine, mode, source, length, NULL);
    if (!program)
        return true;
    tx_vm *vm = trial_vm(t), *other = trial_vm(t);
    tx_vm_set_option(other, TX_OPTION_ALWAYS_PASTE, true);
    answer compiled = ask(t, "compiled for the game", vm, program, RUN);
    answer pasted = ask(t, "pasted", other, program, RUN);
    bool agree = answers_agree(t, &compiled, &pasted);
    tx_vm_free(vm);
    tx_vm_free(other);
    tx_program_free(program);
    return agree;
}

bool trial_paths_agree(trial *t, tx_mode mode, const char *bytes, size_t length)
{
    size_t source_length = trial_set_values(t, bytes, length, 0);
    /* It is set for every run, since a fuzzer learns to read it. */
    if (tx_set(t->state, TX_SCALARS, "the source", bytes, source_length, NULL) != TX_OK)
        return true;
    answer refusal = {.way = "compiling", .may_differ_in_cause = true};
    tx_program *program = tx_compile(t->engine, mode, bytes, source_length, &refusal.error);
    refusal.status = refusal.error.code;
    t->refusals += !program;
    /* A faulty placeholder is refused even if a value's "${" would keep it from closing. */
    tx_str values = {bytes + source_length, length - source_length};
    if (!program)
        return tx_has_lookalike((tx_str){bytes, source_length}) ||
               agrees_as_value(t, mode, &refusal, tx_str_find(values, TX_STR("${")) != TX_NOWHERE);
    /* Only compiling reads look-alike symbols as ASCII, so the variable gets the result of that. */
    tx_set(t->state, TX_SCALARS, "the source", program->source.data, source_length, NULL);

    /* Later rounds meet what earlier ones left in the caches. */
    tx_vm *vm = trial_vm(t), *other = trial_vm(t);
    bool agree =
        agrees_for_game(t, mode, bytes, source_length) && runs_agree(t, program, vm, other);
    if (agree) {
        answer direct = ask(t, "compiled", vm, program, RUN);
        agree = agrees_as_value(t, mode, &direct, false);
    }
    for (size_t round = 1; agree && round <= 2; round++) {
        trial_set_values(t, bytes, length, round % 2);
        tx_vm_set_option(vm, TX_OPTION_EXPAND_GAME_TEXT, round == 2);
        tx_vm_set_option(other, TX_OPTION_EXPAND_GAME_TEXT, round == 2);
        agree = runs_agree(t, program, vm, other);
        if (!agree)
            strncat(t->difference, round == 1 ? "with the values shifted" : "expanding game text",
                    sizeof t->difference - strlen(t->difference) - 1);
    }
    tx_vm_free(vm);
    tx_vm_free(other);
    tx_program_free(program);
    return agree;
}

/* ---- Columns against single runs ---- */

bool uses_vector_library(const tx_program *program)
{
    for (const uint32_t *at = tx_instructions(program->code); at; at = tx_next_instruction(at)) {
        switch (tx_op_at(at)) {
#define AS_CASE(name, arity, value) case TX_OP_##name:
            TX_SLOW_OPCODES(AS_CASE)
        case TX_OP_FACING:
            return true;
        default:
            break;
        }
    }
    return false;
}

/* The text that the placeholders leave, which tells what instructions the columns will run. */
static tx_program *compile_pasted(trial *t, const char *source, size_t length)
{
    tx_program *template = tx_compile(t->engine, TX_TEMPLATE, source, length, NULL), *pasted = NULL;
    tx_vm *vm = trial_vm(t);
    tx_result text;
    if (template && tx_run(vm, template, &text, NULL) == TX_OK)
        pasted = tx_compile(t->engine, TX_FORMULA, text.text, text.length, NULL);
    tx_vm_free(vm);
    tx_program_free(template);
    return pasted;
}

static bool rows_agree(trial *t, tx_vm *vm, const tx_program *program)
{
    double inputs[TRIAL_SLOTS][ROWS], xs[ROWS], ys[ROWS];
    const double *columns[TRIAL_SLOTS];
    uint64_t seed = 1;
    for (size_t slot = 0; slot < TRIAL_SLOTS; slot++) {
        columns[slot] = inputs[slot];
        for (size_t row = 0; row < ROWS; row++)
            inputs[slot][row] = generate_number(&seed);
    }
    answer column = {.way = "column", .may_differ_in_cause = true};
    column.status = tx_run_columns(vm, program, columns, TRIAL_SLOTS, ROWS, xs, ys, NULL, NULL);
    if (column.status != TX_OK) {
        answer single = ask(t, "single", vm, program, RUN);
        return answers_agree(t, &column, &single);
    }
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t slot = 0; slot < TRIAL_SLOTS; slot++)
            tx_vm_inputs(vm)[slot] = inputs[slot][row];
        answer single = ask(t, "single", vm, program, RUN);
        if (single.host_calls > 0 || vm->call.random != 1)
            continue; /* a placeholder's effects happen once for all rows */
        bool is_vector = single.status == TX_OK && single.result.type == TX_VECTOR;
        column.result = (tx_result){is_vector, xs[row], is_vector ? ys[row] : 0, NULL, 0};
        column.status = isnan(xs[row]) ? TX_ERROR_MATH : TX_OK;
        t->column_rows += single.status == TX_OK;
        if (answers_agree(t, &column, &single))
            continue;
        size_t used = strlen(t->difference);
        snprintf(t->difference + used, sizeof t->difference - used,
                 "instruction set %d, x = %.17g, y = %.17g, p = %.17g, %.17g", tx_vm_simd(vm),
                 inputs[0][row], inputs[1][row], inputs[2][row], inputs[3][row]);
        return false;
    }
    return true;
}

bool trial_columns_agree(trial *t, const char *bytes, size_t length)
{
    size_t source_length = trial_set_values(t, bytes, length, 0);
    tx_program *program = tx_compile(t->engine, TX_FORMULA, bytes, source_length, NULL);
    tx_program *pasted = program ? compile_pasted(t, bytes, source_length) : NULL;
    bool agree = true;
    if (pasted && !pasted->plan && !pasted->code->has_effects) {
        tx_simd last = uses_vector_library(pasted) ? TX_SIMD_PORTABLE : TX_SIMD_AVX512;
        for (tx_simd simd = TX_SIMD_PORTABLE; agree && simd <= last; simd++) {
            tx_vm *vm = trial_vm(t);
            agree = tx_vm_set_simd(vm, simd) != TX_OK || rows_agree(t, vm, program);
            tx_vm_free(vm);
        }
    }
    tx_program_free(pasted);
    tx_program_free(program);
    return agree;
}
