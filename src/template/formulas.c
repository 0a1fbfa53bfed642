/* Running a formula's code, and text that has to be compiled first. */
#include "template/vm.h"

static TX_NOINLINE double *large_frame(tx_vm *vm, const tx_code *code)
{
    double *frame = tx_grow(&vm->engine->allocator, vm->large_frame, &vm->large_frame_capacity,
                            code->register_count, sizeof *frame);
    if (!frame)
        return tx_fail_memory(vm->call.error), NULL;
    vm->large_frame = frame;
    return memcpy(frame, vm->machine.frame, TX_INPUT_SLOTS * sizeof *frame);
}

static TX_NOINLINE bool open_log(tx_vm *vm, const tx_code *code)
{
    vm->effects.log = tx_arena_array(vm->call.arena, tx_most_calls(code), sizeof *vm->effects.log);
    vm->effects.count = vm->effects.replayed = 0;
    return vm->effects.log || tx_fail_memory(vm->call.error);
}

double *tx_open_frame(tx_vm *vm, const tx_code *code)
{
    double *frame =
        code->register_count <= TX_QUICK_REGISTERS ? vm->machine.frame : large_frame(vm, code);
    if (!frame || (code->has_effects && !open_log(vm, code)))
        return NULL;
    tx_load_constants(code, frame);
    return frame;
}

bool tx_exec_code(tx_vm *vm, const tx_code *code, double *frame, tx_outcome *outcome)
{
    double x = NAN;
    const uint32_t *entry = tx_instructions(code);
    if (code->is_quick) {
        tx_run_quick(&vm->machine, entry, NULL, &x, NULL);
    } else {
        vm->effects.count = 0;
        x = tx_execute(entry, frame, &vm->effects);
    }
    outcome->is_vector = code->y != TX_NO_REGISTER;
    /* Adding 0 clears a negative zero. */
    outcome->value = tx_vec2_make(x + 0.0, outcome->is_vector ? frame[code->y] + 0.0 : 0);
    return isfinite(x);
}

bool tx_require_number(tx_vm *vm, const tx_outcome *outcome)
{
    return !outcome->is_vector ||
           tx_fail(vm->call.error, TX_ERROR_TYPE, "expected a number, but the result is a vector");
}

tx_attempt tx_try_formula(tx_vm *vm, const tx_formula *formula, const tx_value *holes,
                          tx_outcome *outcome)
{
    double *frame = tx_open_frame(vm, formula->code);
    if (!frame)
        return TX_ATTEMPT_FAILED;
    if (formula->load_count > 0 &&
        !tx_load_holes(&vm->scope, formula, holes, frame + tx_first_pasted(formula->code)))
        return TX_ATTEMPT_MISFIT;
    return tx_exec_code(vm, formula->code, frame, outcome) ? TX_ATTEMPT_SUCCEEDED
                                                           : TX_ATTEMPT_NOT_FINITE;
}

/* ---- Pasted text ----
 *
 * Its values are taken out again as holes, so that the cache is keyed by shape. */

static bool is_text_operator(tx_token_kind kind)
{
    return kind == TX_T_SAME_TEXT || kind == TX_T_OR_ELSE;
}

static bool is_worth_a_hole(const tx_scope *scope, const tx_token *word, tx_token_kind before,
                            bool compares_text, tx_value *value)
{
    *value = tx_value_of(word->text);
    if (word->flags & TX_TOKEN_RAW)
        return true;
    if (compares_text && tx_is_sign(before))
        return false; /* the sign is part of its text */
    if (value->traits & TX_IS_NUMBER)
        return true;
    bool is_named = tx_is_named_number(scope, word->text);
    if (before == TX_T_SAME_TEXT || is_text_operator(word[1].kind))
        return !is_named;
    return is_named && !compares_text && tx_is_digit(word->text.data[0]);
}

/* Makes holes of the words that are values, and spells out what is left as the key. */
static bool abstract_values(tx_vm *vm, tx_tokens *tokens, tx_value *holes, tx_str *key)
{
    bool compares_text = false;
    for (size_t i = 0; i < tokens->count; i++)
        compares_text |= tokens->at[i].kind == TX_T_SAME_TEXT;

    tx_builder shape = tx_builder_in(&vm->formula_arena, SIZE_MAX / 8);
    tx_add(&shape, (tx_str){(const char *)&vm->scope.binding_count, sizeof(size_t)});
    tx_token_kind before = TX_T_END;
    for (tx_token *token = tokens->at; token->kind != TX_T_END; before = token++->kind) {
        if (token->kind == TX_T_WORD &&
            is_worth_a_hole(&vm->scope, token, before, compares_text, &holes[tokens->hole_count])) {
            token->kind = TX_T_HOLE;
            token->hole = (uint32_t)tokens->hole_count++;
        }
        /* No word holds a space, so one can end each token. An implied * has no text at all. */
        bool is_implied = token->span.start == token->span.end && token->kind == TX_T_TIMES;
        const char head[] = {' ', (char)token->kind, (char)(token->flags | is_implied << 6)};
        tx_add(&shape, (tx_str){head, sizeof head});
        if (token->kind != TX_T_HOLE && token->text.length > 0)
            tx_add(&shape, token->text);
    }
    *key = tx_builder_finish(&shape);
    return shape.status == TX_OK;
}

static void restore_values(tx_tokens *tokens)
{
    for (size_t i = 0; i < tokens->count; i++)
        if (tokens->at[i].kind == TX_T_HOLE)
            tokens->at[i].kind = TX_T_WORD;
    tokens->hole_count = 0;
}

/* A shape that does not compile is kept too, as one with no code. */
static bool compile_shape(tx_vm *vm, tx_str text, const tx_tokens *tokens, tx_str key,
                          tx_formula *formula)
{
    tx_error error;
    tx_draft draft = {.scope = &vm->scope, .arena = &vm->formula_arena, .error = &error};
    if (!tx_draft_formula(&draft, text, tokens) || !tx_finish_formula(&draft, formula)) {
        *formula = (tx_formula){0};
        if (error.code == TX_ERROR_MEMORY)
            return false;
    }
    return tx_keep_formula(&vm->formulas, &vm->engine->allocator, key, formula);
}

static tx_attempt try_by_shape(tx_vm *vm, tx_str text, tx_tokens *tokens, tx_outcome *outcome)
{
    tx_value *holes = tx_arena_array(&vm->formula_arena, tokens->count, sizeof *holes);
    tx_str key;
    if (!holes || !abstract_values(vm, tokens, holes, &key))
        return tx_fail_memory(vm->call.error), TX_ATTEMPT_FAILED;
    tx_formula compiled;
    const tx_formula *formula = tx_find_formula(&vm->formulas, key);
    if (!formula && !compile_shape(vm, text, tokens, key, &compiled))
        return tx_fail_memory(vm->call.error), TX_ATTEMPT_FAILED;
    formula = formula ? formula : &compiled;
    return formula->code ? tx_try_formula(vm, formula, holes, outcome) : TX_ATTEMPT_MISFIT;
}

bool tx_evaluate_tokens(tx_vm *vm, tx_str text, tx_tokens *tokens, tx_outcome *outcome)
{
    if (!tx_charge_work(vm, tokens->count))
        return false;
    tx_attempt result = try_by_shape(vm, text, tokens, outcome);
    restore_values(tokens);
    if (result == TX_ATTEMPT_SUCCEEDED || result == TX_ATTEMPT_FAILED)
        return result == TX_ATTEMPT_SUCCEEDED;
    return tx_trace_tokens(vm, text, tokens, result == TX_ATTEMPT_NOT_FINITE, outcome);
}

bool tx_tokenize_text(tx_vm *vm, tx_str text, tx_tokens *tokens)
{
    size_t limit = vm->engine->limits[TX_LIMIT_SOURCE];
    if (text.length > limit)
        return tx_fail_limit(vm->call.error, TX_LIMIT_SOURCE, limit);
    tx_arena_reset(&vm->formula_arena);
    tx_lexer_settings settings = tx_lexer_settings_for(&vm->scope);
    return tx_tokenize(text, (tx_span){0, (uint32_t)text.length}, &settings, &vm->formula_arena,
                       tokens, vm->call.error);
}

bool tx_evaluate_text(tx_vm *vm, tx_str text, tx_outcome *outcome)
{
    *outcome = (tx_outcome){0};
    if (vm->reporter)
        return tx_trace_text(vm, text, false, outcome);
    vm->paste_count++;
    if (tx_read_decimal(text, &outcome->value.x)) {
        outcome->value.x += 0.0;
        return true;
    }
    tx_tokens tokens;
    return tx_tokenize_text(vm, text, &tokens) && tx_evaluate_tokens(vm, text, &tokens, outcome);
}
