/* What a VM does besides running a program: comparisons, running for a variable, single
 * look-ups, and finding entities for actions. */
#include "vm/vm.h"

/* ---- Comparisons ---- */

typedef enum family { NUMBERS, TRUTH, TEXT, TEXT_IGNORING_CASE, REGEX, LIST } family;

typedef struct comparison_row {
    const char *name;
    family family;
    bool negates;
    tx_op op; /* for numbers */
    bool swaps;
} comparison_row;

static const comparison_row comparisons[] = {
    {"NumericEqual", NUMBERS, .op = TX_OP_EQUAL},
    {"NumericNotEqual", NUMBERS, .op = TX_OP_UNEQUAL},
    {"NumericGreater", NUMBERS, .op = TX_OP_ABOVE},
    {"NumericGreaterEqual", NUMBERS, .op = TX_OP_NOT_ABOVE, .swaps = true},
    {"NumericLess", NUMBERS, .op = TX_OP_ABOVE, .swaps = true},
    {"NumericLessEqual", NUMBERS, .op = TX_OP_NOT_ABOVE},
    {"NumericApproxEqual", NUMBERS, .op = TX_OP_NEAR},
    {"NumericApproxNotEqual", NUMBERS, .op = TX_OP_NEAR, .negates = true},
    {"NumericTrue", TRUTH, .op = TX_OP_UNEQUAL},
    {"NumericFalse", TRUTH, .op = TX_OP_EQUAL},
    {"StringEqualCase", TEXT, .negates = false},
    {"StringNotEqualCase", TEXT, .negates = true},
    {"StringEqualNocase", TEXT_IGNORING_CASE, .negates = false},
    {"StringNotEqualNocase", TEXT_IGNORING_CASE, .negates = true},
    {"RegexMatch", REGEX, .negates = false},
    {"RegexNotMatch", REGEX, .negates = true},
    {"ListContains", LIST, .negates = false},
    {"ListDoesNotContain", LIST, .negates = true},
};

int tx_comparison(const char *name)
{
    for (size_t i = 0; name && i < TX_COUNT(comparisons); i++)
        if (strcmp(comparisons[i].name, name) == 0)
            return (int)i;
    return -1;
}

static const comparison_row *row_of(int comparison)
{
    return (size_t)comparison < TX_COUNT(comparisons) ? &comparisons[comparison] : NULL;
}

bool tx_comparison_is_numeric(int comparison)
{
    return row_of(comparison) && row_of(comparison)->family <= TRUTH;
}

static bool side_as_number(tx_vm *vm, const tx_program *side, double *number)
{
    tx_outcome outcome;
    tx_enter_program(vm, side);
    if (!tx_exec_formula(vm, side, &outcome) || !tx_require_number(vm, &outcome))
        return false;
    *number = outcome.value.x;
    return true;
}

static bool side_as_text(tx_vm *vm, const tx_program *side, tx_str *text)
{
    tx_enter_program(vm, side);
    if (side->mode == TX_TEMPLATE)
        return tx_exec_text(vm, side, text);
    tx_outcome outcome;
    tx_value value;
    if (!tx_exec_formula(vm, side, &outcome) || !tx_value_of_outcome(vm, &outcome, &value) ||
        !tx_print(vm, &value))
        return false;
    *text = tx_value_text(&value);
    return true;
}

static bool list_contains(const tx_vm *vm, tx_str name, tx_str item)
{
    const tx_collection *list =
        tx_state_collection(vm->state, TX_LISTS, name, tx_name_hash(TX_LISTS, name));
    for (size_t i = 0; list && i < list->count; i++)
        if (tx_str_equal(tx_value_text(&list->items[i]), item))
            return true;
    return false;
}

static bool compare_texts(tx_vm *vm, family kind, tx_str left, tx_str right, bool *holds)
{
    if (kind == REGEX) {
        void *regex = vm->call.hooks->regex(&vm->call, right);
        return regex && tx_test_regex(&vm->call, regex, left, holds);
    }
    *holds = kind == LIST   ? list_contains(vm, left, right)
             : kind == TEXT ? tx_str_equal(left, right)
                            : tx_equal_ignoring_case(&vm->engine->services, left, right);
    return true;
}

enum { LEFT = 1, RIGHT = 2 };

/* Passes on whether a side has a value. If it has none, the error is marked as that side's. */
static bool on_side(const tx_vm *vm, int side, bool has_value)
{
    if (!has_value)
        vm->call.error->side = side;
    return has_value;
}

static bool compare(tx_vm *vm, const comparison_row *row, const tx_program *left,
                    const tx_program *right, bool *holds)
{
    if (!row || (row->family != TRUTH && (!right || right->scope.engine != vm->engine)))
        return tx_fail(vm->call.error, TX_ERROR_USAGE,
                       row ? N_("the right side is not a program of this VM's engine")
                           : N_("unknown comparison"));
    if (row->family > TRUTH) {
        tx_str a, b;
        /* Only a regex can fail in the comparison itself, and that is the right side. */
        return on_side(vm, LEFT, side_as_text(vm, left, &a)) &&
               on_side(vm, RIGHT,
                       side_as_text(vm, right, &b) && compare_texts(vm, row->family, a, b, holds));
    }
    double sides[TX_MOST_OPERANDS] = {0};
    if (!on_side(vm, LEFT, side_as_number(vm, left, &sides[row->swaps])) ||
        (row->family == NUMBERS &&
         !on_side(vm, RIGHT, side_as_number(vm, right, &sides[!row->swaps]))))
        return false;
    *holds = tx_apply(row->op, sides) == 1;
    return true;
}

tx_status tx_compare(tx_vm *vm, int comparison, const tx_program *left, const tx_program *right,
                     bool *holds, tx_error *error)
{
    *holds = false;
    tx_status status = tx_begin_run(vm, left, error);
    if (status != TX_OK)
        return status;
    const comparison_row *row = row_of(comparison);
    bool matches = false, succeeded = compare(vm, row, left, right, &matches);
    *holds = succeeded && matches != row->negates;
    int side = succeeded ? 0 : vm->call.error->side;
    status = tx_end_run(vm, succeeded);
    if (side)
        vm->call.error->side = side; /* ending the run may have reworded the error */
    return status;
}

/* ---- Storing ---- */

tx_status tx_run_to_store(tx_vm *vm, const tx_program *program, tx_result *result, tx_error *error)
{
    if (vm->is_running || !program || program->mode != TX_TEMPLATE)
        return tx_run(vm, program, result, error);
    vm->marks_game_text = true;
    tx_status status = tx_run(vm, program, result, error);
    vm->marks_game_text = false;
    return status;
}

/* ---- Look-ups ---- */

/* A run needs a program, which gives it a scope and the text that errors point into. */
static tx_program query_for(const tx_vm *vm, tx_str text, bool is_for_game)
{
    tx_scope scope = is_for_game ? tx_game_scope(vm->engine) : tx_current_scope(vm->engine);
    return (tx_program){.scope = scope, .typed = text};
}

static bool look_up(tx_vm *vm, tx_str body, tx_result *result)
{
    vm->place = tx_span_of(body, body);
    tx_value value;
    if (!tx_check_length(vm->engine, body, vm->call.error) ||
        !tx_check_utf8(body, "the expression", vm->call.error) ||
        !tx_exec_body(vm, body, true, &value) || !tx_print(vm, &value))
        return false;
    tx_str text = tx_value_text(&value);
    if (!tx_end_with_nul(&vm->call, &text))
        return false;
    bool is_number = value.traits & TX_IS_NUMBER;
    *result = (tx_result){is_number ? TX_NUMBER : TX_TEXT, is_number ? value.number : 0, 0,
                          text.data, tx_finish_expansion((char *)text.data, text.length, false)};
    return true;
}

tx_status tx_look_up(tx_vm *vm, const char *body, tx_result *result, tx_error *error)
{
    tx_str text = tx_str_given(body, TX_STRLEN);
    const tx_program query = query_for(vm, text, false);
    tx_status status = tx_begin_run(vm, &query, error);
    return status != TX_OK ? status : tx_end_run(vm, look_up(vm, text, result));
}

tx_status tx_select_entities(tx_vm *vm, bool is_for_game, tx_str key, const tx_entity **found,
                             size_t room, size_t *count, tx_error *error)
{
    *count = 0;
    const tx_program query = query_for(vm, key, is_for_game);
    tx_status status = tx_begin_run(vm, &query, error);
    if (status != TX_OK)
        return status;
    for (tx_entity_cursor cursor = {0}; *count < room; ++*count) {
        if (!tx_next_match(&vm->call, tx_trim(key), &cursor, &found[*count]))
            return tx_end_run(vm, false);
        if (!found[*count])
            break;
        cursor.blank = NULL; /* or the host would overwrite the one just found */
    }
    return tx_end_run(vm, true);
}

tx_status tx_read_member(tx_vm *vm, bool is_for_game, const tx_entity *entity, tx_str member,
                         const tx_method *row, tx_str *text, tx_error *error)
{
    const tx_program query = query_for(vm, member, is_for_game);
    tx_status status = tx_begin_run(vm, &query, error);
    if (status != TX_OK)
        return status;
    tx_step step = {0};
    tx_planner planner = tx_planner_in_run(vm, member, &step);
    tx_invocation invocation = {.method = row};
    vm->call.entity = entity;
    bool succeeded =
        (row || tx_plan_member(&planner, TX_TOPIC_ENTITY_MEMBER, member, 0, &invocation)) &&
        tx_invoke(vm, &(tx_context){member, NULL}, &invocation) && tx_print(vm, &vm->call.result);
    *text = succeeded ? tx_value_text(&vm->call.result) : TX_STR("");
    return tx_end_run(vm, succeeded);
}
