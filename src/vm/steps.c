/* Running a template. Each placeholder was compiled to a step, inner ones first, and each step
 * leaves its value in a register for the outer ones.
 *
 * In `${f:toupper:${v:side}}`, step 0 looks up the variable and step 1 calls toupper on register 0.
 * Had the variable held something that changes how the outer placeholder parses, such as a comma
 * in an argument, step 1 would paste the text and compile that body afresh (run_pasted). A value
 * with a `${` of its own is marked TX_IS_ACTIVE, and what contains it is left to expand.c. */
#include "base/utf8.h"
#include "state/game_text.h"
#include "syntax/template.h"
#include "vm/vm.h"

static TX_NOINLINE void note_miss(tx_vm *vm, tx_miss_cause cause, tx_read_kind kind, tx_store store,
                                  tx_str name)
{
    if (vm->miss_count++ >= TX_MISSES_KEPT)
        return;
    tx_miss *miss = &vm->misses[vm->miss_count - 1];
    miss->cause = cause;
    miss->kind = kind;
    miss->store = store;
    miss->span = vm->place;
    miss->length = tx_copy_cut(miss->name, sizeof miss->name, name);
}

static TX_COLD bool fail_missing(tx_vm *vm, tx_store store, tx_str name)
{
    tx_error *error = vm->call.error;
    bool looks_special = tx_str_starts(name, TX_STR("_"));
    if (store != TX_CAPTURES)
        tx_set_error(error, TX_ERROR_VALUE, "there is no %s '%.*s'", tx_stores[store].noun,
                     TX_QUOTE(name));
    else if (looks_special)
        tx_set_error(error, TX_ERROR_NAME, "unknown special name '%.*s'", TX_QUOTE(name));
    else
        tx_set_error(error, TX_ERROR_NAME, "unknown capture '%.*s'", TX_QUOTE(name));
    if (!tx_hint_missing_name(vm, store, name, error) && store == TX_CAPTURES && !looks_special)
        tx_set_hint(error,
                    "a capture is a group of the trigger's regex; a variable is written ${v:%.*s}",
                    TX_QUOTE(name));
    return false;
}

static inline bool fetch_text(tx_vm *vm, const tx_context *context, const tx_operand *operand,
                              tx_value *value)
{
    if (operand->kind != TX_OPERAND_CONSTANT)
        return tx_fetch(vm, context, operand, value) && tx_print(vm, value);
    *value = operand->constant;
    return true;
}

typedef struct hashed_name {
    tx_str text;
    uint32_t hash;
} hashed_name;

static inline bool fetch_name(tx_vm *vm, const tx_context *context, const tx_step *step,
                              hashed_name *name)
{
    if (step->subject.kind == TX_OPERAND_CONSTANT) {
        *name = (hashed_name){tx_value_text(&step->subject.constant), step->hash};
        return true;
    }
    tx_value value;
    if (!fetch_text(vm, context, &step->subject, &value))
        return false;
    *name = (hashed_name){tx_value_text(&value), tx_name_hash(step->store, tx_value_text(&value))};
    return true;
}

static bool run_value(tx_vm *vm, const tx_context *context, const tx_step *step, tx_value *result)
{
    hashed_name name;
    if (!fetch_name(vm, context, step, &name))
        return false;
    const tx_value *found = tx_state_value(vm->state, step->store, name.text, name.hash);
    if (found) {
        *result = *found;
        return true;
    }
    if (step->is_required)
        return fail_missing(vm, step->store, name.text);
    note_miss(vm, TX_MISSED_NAME, TX_READ_STORE, step->store, name.text);
    *result = TX_EMPTY_VALUE;
    return true;
}

static bool run_exists(tx_vm *vm, const tx_context *context, const tx_step *step, tx_value *result)
{
    hashed_name name;
    if (!fetch_name(vm, context, step, &name))
        return false;
    bool exists = tx_state_entry(vm->state, step->store, name.text, name.hash) != NULL;
    *result = (tx_value){exists ? "1" : "0", 1, TX_IS_NUMBER, exists};
    return true;
}

static TX_COLD tx_miss_cause why_no_item(const tx_call *call)
{
    bool is_cell = call->method == &tx_table_index;
    bool has_index_0 =
        (is_cell || call->method == &tx_list_index) &&
        (fabs(call->args[0].number) < 1 || (is_cell && fabs(call->args[1].number) < 1));
    return has_index_0 ? TX_MISSED_INDEX_0 : TX_MISSED_ITEM;
}

/* Invokes the step's one method. If that finds nothing, the name is noted as a miss. */
static TX_INLINE bool invoke_noting(tx_vm *vm, const tx_context *context, const tx_step *step,
                                    tx_str name, bool is_missing, tx_value *result)
{
    vm->call.missed = is_missing;
    if (!tx_invoke(vm, context, step->invocations))
        return false;
    if (vm->call.missed)
        note_miss(vm, is_missing ? TX_MISSED_NAME : why_no_item(&vm->call), TX_READ_STORE,
                  step->store, name);
    *result = vm->call.result;
    return true;
}

/* Whether a method, such as join, may have made this text out of game text. An item or key that it
 * only passed on has its own marks. */
static TX_COLD bool is_made_from_game_text(const tx_collection *collection, const tx_value *text)
{
    uint32_t traits = 0;
    for (size_t i = 0; i < collection->count; i++) {
        const tx_value *item = tx_cell(collection, i % collection->width, i / collection->width);
        const tx_value *key = collection->keys ? &collection->keys[i] : item;
        if (item->data == text->data || key->data == text->data)
            return false;
        traits |= item->traits | key->traits;
    }
    return traits & TX_HAS_MARKED_FORM;
}

static bool run_collection(tx_vm *vm, const tx_context *context, const tx_step *step,
                           tx_value *result)
{
    static const tx_collection empty = {0};
    hashed_name name;
    if (!fetch_name(vm, context, step, &name))
        return false;
    const tx_collection *found = tx_state_collection(vm->state, step->store, name.text, name.hash);
    if (!found && step->is_required)
        return fail_missing(vm, step->store, name.text);
    vm->call.collection = found ? found : &empty;
    const tx_method *method = step->invocations->method;
    bool is_index =
        method == &tx_list_index || method == &tx_dict_index || method == &tx_table_index;
    if (!is_index &&
        !tx_charge_scan(&vm->call, (uint64_t)vm->call.collection->count * TX_SCAN_PER_ITEM))
        return false;
    if (!invoke_noting(vm, context, step, name.text, !found, result))
        return false;
    if (result->traits & TX_HAS_TEMPLATE_MARK && found && !is_index &&
        is_made_from_game_text(found, result))
        result->traits |= TX_IS_GAME_TEXT;
    return true;
}

static bool run_on_text(tx_vm *vm, const tx_context *context, const tx_step *step, tx_value *result)
{
    tx_call *call = &vm->call;
    if (!fetch_text(vm, context, &step->subject, &call->subject))
        return false;
    tx_str subject = tx_value_text(&call->subject);
    if (step->op == TX_STEP_TEMPORARY && !step->invocations->is_prepared &&
        !tx_parse_collection(call, tx_stores[step->store].kind, subject))
        return false;
    return invoke_noting(vm, context, step, subject, false, result);
}

static bool run_special(tx_vm *vm, const tx_context *context, const tx_step *step, tx_value *result)
{
    hashed_name body;
    if (!fetch_name(vm, context, step, &body))
        return false;
    const tx_value *stored = tx_state_value(vm->state, TX_SPECIALS, body.text, body.hash);
    if (stored) {
        *result = *stored;
        return true;
    }
    vm->call.subject = (tx_value){.data = body.text.data, .length = (uint32_t)body.text.length};
    return invoke_noting(vm, context, step, body.text, false, result);
}

static bool join_members(tx_vm *vm, const tx_context *context, const tx_step *step,
                         tx_value *result)
{
    tx_builder text = tx_start_text(&vm->call);
    for (size_t i = 0; i < step->invocation_count; i++) {
        if (!tx_charge_scan(&vm->call, 1) || !tx_invoke(vm, context, &step->invocations[i]))
            return false;
        tx_add(&text, i > 0 ? TX_STR(", ") : TX_STR(""));
        tx_add_value(&text, &vm->call.result);
    }
    tx_str joined;
    if (!tx_finish_text(&vm->call, &text, &joined))
        return false;
    *result = tx_value_of(joined);
    return true;
}

static bool run_entity(tx_vm *vm, const tx_context *context, const tx_step *step, tx_value *result)
{
    tx_call *call = &vm->call;
    tx_value key;
    const tx_entity *entity;
    if (!fetch_text(vm, context, &step->subject, &key) ||
        !tx_find_entity(call, step->source, tx_value_text(&key), &entity))
        return false;
    if (!entity)
        note_miss(vm, TX_MISSED_ITEM, TX_READ_ENTITY, TX_CAPTURES,
                  step->source < TX_ENTITY_ANY ? tx_own_entity_name(step->source)
                                               : tx_value_text(&key));
    call->entity = entity;
    if (!tx_charge_scan(call, TX_SCAN_PER_ENTITY))
        return false;
    if (step->invocation_count > 1 ? !join_members(vm, context, step, &call->result)
                                   : !tx_invoke(vm, context, step->invocations))
        return false;
    *result = call->result;
    result->traits |= TX_IS_GAME_TEXT;
    return true;
}

static bool run_job(tx_vm *vm, const tx_context *context, const tx_step *step, tx_value *result)
{
    tx_value key;
    vm->call.method = step->invocations->method;
    vm->call.count = 0;
    if (!fetch_text(vm, context, &step->subject, &key) ||
        !tx_read_job(&vm->call, tx_value_text(&key)))
        return false;
    *result = vm->call.result;
    return true;
}

bool tx_value_of_outcome(tx_vm *vm, const tx_outcome *outcome, tx_value *value)
{
    if (fabs(outcome->value.x) >= TX_PRINTABLE_BELOW ||
        fabs(outcome->value.y) >= TX_PRINTABLE_BELOW)
        return tx_fail(vm->call.error, TX_ERROR_MATH,
                       "the result is too large to print: 2^96 or more");
    if (!outcome->is_vector) {
        *value = tx_value_of_number(tx_as_printed(outcome->value.x));
        return true;
    }
    char *text = tx_arena_alloc(vm->call.arena, TX_OUTCOME_SIZE);
    if (!text)
        return tx_fail_memory(vm->call.error);
    *value = tx_value_of(tx_format_outcome(outcome, text));
    return true;
}

static bool fetch_number(tx_vm *vm, const tx_context *context, const tx_site *site, double *number)
{
    tx_outcome outcome;
    if (!tx_exec_site(vm, context, site, &outcome))
        return false;
    *number = outcome.value.x;
    return tx_require_number(vm, &outcome) || tx_at(vm->call.error, site->span);
}

static bool run_number(tx_vm *vm, const tx_context *context, const tx_step *step, tx_value *result)
{
    tx_outcome outcome;
    return tx_exec_site(vm, context, step->subject.site, &outcome) &&
           tx_value_of_outcome(vm, &outcome, result);
}

static bool run_choice(tx_vm *vm, const tx_context *context, const tx_step *step, tx_value *result)
{
    double condition;
    return fetch_number(vm, context, step->subject.site, &condition) &&
           tx_fetch(vm, context, &step->invocations->args[fabs(condition) < TX_TOLERANCE], result);
}

static bool run_text(tx_vm *vm, const tx_context *context, const tx_step *step, tx_value *result)
{
    return tx_fetch(vm, context, &step->subject, result);
}

static bool (*const runners[])(tx_vm *, const tx_context *, const tx_step *, tx_value *) = {
    [TX_STEP_VALUE] = run_value,
    [TX_STEP_EXISTS] = run_exists,
    [TX_STEP_COLLECTION] = run_collection,
    [TX_STEP_TEMPORARY] = run_on_text,
    [TX_STEP_FUNCTION] = run_on_text,
    [TX_STEP_SPECIAL] = run_special,
    [TX_STEP_ENTITY] = run_entity,
    [TX_STEP_JOB] = run_job,
    [TX_STEP_NUMBER] = run_number,
    [TX_STEP_CHOICE] = run_choice,
    [TX_STEP_TEXT] = run_text,
};

/* For a variable that holds both game text and a pack's own placeholders: it will be scanned again,
 * so the game's characters get TX_LITERAL_MARK. */
static bool protect_game_text(tx_vm *vm, tx_value *value)
{
    tx_builder protected = tx_start_text(&vm->call);
    tx_add_remarked(&protected, tx_marked_form(value), (tx_str){&(char){TX_LITERAL_MARK}, 1});
    tx_str text;
    if (!tx_finish_text(&vm->call, &protected, &text))
        return false;
    *value = tx_value_of(text);
    return true;
}

/* Writes a result's line breaks as TX_LINE_BREAK, and decides whether a `${` in it is expanded. It
 * is not in game text, nor in what was computed from game text that has such marks. */
static TX_NOINLINE bool mark_result(tx_vm *vm, bool is_from_game_text, tx_value *result)
{
    bool is_text =
        !vm->expands_game_text && (is_from_game_text || result->traits & TX_IS_GAME_TEXT);
    bool is_mixed = !is_text && !vm->expands_game_text && result->traits & TX_HAS_MARKED_FORM;
    if (is_mixed && !protect_game_text(vm, result))
        return false;
    if (result->traits & TX_HAS_RAW_LINE_BREAK) {
        tx_builder marked = tx_start_text(&vm->call);
        tx_add_marking_line_breaks(&marked, tx_value_text(result));
        tx_str text;
        if (!tx_finish_text(&vm->call, &marked, &text))
            return false;
        *result = tx_value_of(text);
    }
    if (result->traits & TX_HAS_TEMPLATE_MARK && !is_text)
        result->traits |= TX_IS_ACTIVE;
    result->traits &= ~(uint32_t)TX_HAS_MARKED_FORM; /* a copy of the text would not have it */
    return true;
}

static inline bool run_and_mark(tx_vm *vm, const tx_context *context, const tx_step *step,
                                bool has_game_text, tx_value *result)
{
    if (!runners[step->op](vm, context, step, result))
        return false;
    return !(result->traits & (TX_HAS_RAW_LINE_BREAK | TX_HAS_TEMPLATE_MARK)) ||
           mark_result(vm, has_game_text && !step->gives_stored, result);
}

static bool charge_parsing(tx_vm *vm, const tx_step *step)
{
    uint64_t amount = 0;
    for (size_t i = 0; i < step->invocation_count; i++)
        amount += TX_SCAN_PER_PARSED_MEMBER +
                  (uint64_t)step->invocations[i].count * TX_SCAN_PER_PARSED_ARGUMENT;
    return tx_charge_scan(&vm->call, amount);
}

static bool plan_and_run(tx_vm *vm, tx_str body, bool has_game_text, tx_value *result)
{
    tx_span whole = {0, (uint32_t)body.length};
    tx_step step = {.span = whole, .body = whole};
    tx_planner planner = tx_planner_in_run(vm, body, &step);
    bool is_shadowed =
        tx_has_shadowing_captures(vm->state) &&
        tx_state_value(vm->state, TX_CAPTURES, body, tx_name_hash(TX_CAPTURES, body));
    return (is_shadowed ? tx_plan_capture(&planner, body, true) : tx_plan_body(&planner)) &&
           charge_parsing(vm, &step) &&
           run_and_mark(vm, &(tx_context){body, NULL}, &step, has_game_text, result);
}

bool tx_exec_body(tx_vm *vm, tx_str body, bool has_game_text, tx_value *result)
{
    vm->paste_count++;
    tx_arena_reset(&vm->body_arena);
    vm->call.arena = &vm->body_arena;
    bool succeeded = plan_and_run(vm, body, has_game_text, result);
    vm->call.arena = &vm->run_arena;
    if (!succeeded && vm->call.error->end == 0)
        tx_at(vm->call.error, (tx_span){0, (uint32_t)body.length});
    return succeeded || tx_blame_pasted(vm, body, vm->place);
}

static TX_NOINLINE bool run_pasted(tx_vm *vm, const tx_context *context, const tx_step *step,
                                   uint32_t traits, tx_value *result)
{
    tx_str text;
    if (step->op == TX_STEP_DEFER || traits & TX_IS_ACTIVE) {
        if (!tx_paste(vm, context, step->span, step->holes, true, &text))
            return false;
        *result =
            (tx_value){text.data, (uint32_t)text.length, TX_HAS_TEMPLATE_MARK | TX_IS_ACTIVE, 0};
        return true;
    }
    if (!tx_paste(vm, context, step->body, step->holes, false, &text) ||
        !tx_exec_body(vm, text, traits & TX_HAS_TEMPLATE_MARK, result))
        return false;
    if (result->length > 0)
        result->data = tx_arena_copy(&vm->run_arena, result->data, result->length);
    return result->data || tx_fail_memory(vm->call.error);
}

/* A summary of the values in a step's holes: all their traits, those traits that the step was not
 * compiled for, and their total length. */
typedef struct filling {
    uint32_t traits, misfits;
    uint64_t length;
} filling;

static inline filling filling_of(const tx_context *context, const tx_step *step)
{
    filling all = {0};
    for (size_t i = 0; i < step->holes.count; i++) {
        const tx_value *value = &context->registers[step->holes.at[i].step];
        all.traits |= value->traits;
        all.misfits |= value->traits & step->holes.at[i].guard;
        all.length += value->length;
    }
    return all;
}

static bool run_step(tx_vm *vm, const tx_context *context, const tx_step *step, tx_value *result)
{
    filling holes = filling_of(context, step);
    vm->place = step->span;
    if (!tx_charge_scan(&vm->call, holes.length * TX_SCAN_PER_BYTE))
        return tx_at(vm->call.error, step->span);
    bool succeeded =
        holes.misfits || step->op >= TX_STEP_PASTE
            ? run_pasted(vm, context, step, holes.traits, result)
            : run_and_mark(vm, context, step, holes.traits & TX_HAS_TEMPLATE_MARK, result);
    return succeeded || (vm->call.error->end == 0 && tx_at(vm->call.error, step->span));
}

static TX_NOINLINE void report_step(tx_vm *vm, const tx_context *context, const tx_step *step,
                                    const tx_value *value)
{
    char digits[TX_NUMBER_SIZE];
    tx_str text = tx_spell(value, digits);
    if (!tx_str_has(text, TX_LITERAL_MARK))
        tx_report_finding(vm->reporter, TX_FINDING_STEP, "", step->span,
                          tx_str_in(context->source, step->span), text);
}

bool tx_run_steps(tx_vm *vm, const tx_program *program, tx_context *context, const tx_step **root)
{
    const tx_plan *plan = program->plan;
    tx_value *registers = tx_arena_alloc(&vm->run_arena, plan->step_count * sizeof *registers);
    if (!registers)
        return tx_fail_memory(vm->call.error);
    *context = (tx_context){program->source, registers};
    const tx_step *step = plan->steps, *last = step + plan->step_count - 1;
    for (; step < last; step++, registers++) {
        if (!run_step(vm, context, step, registers))
            return false;
        if (vm->reporter)
            report_step(vm, context, step, registers);
    }
    filling holes = filling_of(context, last);
    /* Only the pass-by-pass expansion keeps track of which characters are game text. */
    uint32_t needs_passes = vm->marks_game_text ? TX_HAS_TEMPLATE_MARK : TX_IS_ACTIVE;
    *root = last->op == TX_STEP_DEFER || holes.traits & needs_passes ? NULL : last;
    vm->place = last->span;
    for (size_t i = last->holes.count; holes.traits & TX_IS_ACTIVE && i-- > 0;)
        if (context->registers[last->holes.at[i].step].traits & TX_IS_ACTIVE)
            vm->place = last->holes.at[i].span;
    return tx_charge_scan(&vm->call, holes.length) || tx_at(vm->call.error, last->span);
}

/* ---- Fetching operands, and handing them to a method ---- */

bool tx_print(tx_vm *vm, tx_value *value)
{
    if (!(value->traits & TX_IS_UNPRINTED))
        return true;
    char *digits = tx_arena_alloc(vm->call.arena, TX_NUMBER_SIZE);
    if (!digits)
        return tx_fail_memory(vm->call.error);
    value->length = (uint32_t)tx_format_number(value->number, digits);
    value->data = digits;
    value->traits &= ~(uint32_t)TX_IS_UNPRINTED;
    return true;
}

bool tx_join(tx_vm *vm, const tx_context *context, const tx_operand *pieces, size_t count,
             tx_value *joined)
{
    uint64_t length = 0;
    uint32_t traits = 0;
    for (size_t i = 0; i < count; i++) {
        length += tx_piece(context, &pieces[i])->length;
        traits |= tx_piece(context, &pieces[i])->traits;
    }
    if (length > vm->call.text_left)
        return tx_fail_limit(vm->call.error, TX_LIMIT_TEXT, vm->call.text_limit);
    size_t room = (size_t)length + (traits & TX_IS_UNPRINTED ? count * TX_NUMBER_SIZE : 1);
    char *text = tx_arena_alloc(vm->call.arena, room), *end = text;
    if (!text)
        return tx_fail_memory(vm->call.error);
    for (size_t i = 0; i < count; i++) {
        const tx_value *piece = tx_piece(context, &pieces[i]);
        if (piece->traits & TX_IS_UNPRINTED) {
            end += tx_format_number(piece->number, end);
        } else {
            tx_move_bytes(end, piece->data, piece->length);
            end += piece->length;
        }
    }
    *end = '\0';
    *joined = (tx_value){text, (uint32_t)(end - text), traits & (TX_IS_BLANK - 1), 0};
    return tx_charge(&vm->call, joined->length);
}

bool tx_fetch(tx_vm *vm, const tx_context *context, const tx_operand *operand, tx_value *value)
{
    if (operand->kind != TX_OPERAND_JOIN) {
        *value = *tx_piece(context, operand);
        if (!operand->trims || value->traits & TX_IS_NUMBER)
            return true;
    } else if (!tx_join(vm, context, operand->pieces, operand->piece_count, value)) {
        return false;
    }
    tx_str text = operand->trims ? tx_trim(tx_value_text(value)) : tx_value_text(value);
    if (operand->kind == TX_OPERAND_JOIN || text.length != value->length)
        *value = tx_value_of(text);
    return true;
}

static bool fetch_argument(tx_vm *vm, const tx_context *context, const tx_operand *operand,
                           tx_value *value)
{
    if (operand->kind != TX_OPERAND_FORMULA)
        return fetch_text(vm, context, operand, value);
    *value = (tx_value){"", 0, TX_NUMBER_TRAITS, 0};
    return fetch_number(vm, context, operand->site, &value->number);
}

bool tx_invoke(tx_vm *vm, const tx_context *context, const tx_invocation *invocation)
{
    tx_call *call = &vm->call;
    tx_value *args = tx_arena_array(call->arena, invocation->count, sizeof *args);
    if (!args)
        return tx_fail_memory(call->error);
    for (size_t i = 0; i < invocation->count; i++)
        if (!fetch_argument(vm, context, &invocation->args[i], &args[i]))
            return false;

    const tx_method *method = call->method = invocation->method;
    call->args = args;
    call->count = invocation->count;
    if (invocation->is_prepared) {
        call->collection = invocation->collection;
        call->regex = invocation->regex;
    } else if (method->prepare && !method->prepare(call)) {
        return false;
    }
    return method->run(call);
}
