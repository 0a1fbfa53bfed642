/* What the operations on variables share, and those that are for scalars or for any kind. */
#include "simulation/variables.h"

#include <math.h>

#include "base/number.h"
#include "base/utf8.h"
#include "state/game_text.h"
#include "state/stores.h"
#include "vm/vm.h"

/* ---- Attributes ---- */

bool tx_text_operand(tx_change *change, tx_field_role role, tx_str *text)
{
    const tx_pack_field *field = tx_operand_field(change, role);
    *text = TX_STR("0");
    return (!field && change->action->numbers >> role & 1) || tx_sim_text(change->sim, field, text);
}

bool tx_marked_operand(tx_change *change, tx_field_role role, tx_str *text)
{
    const tx_pack_field *field = tx_operand_field(change, role);
    change->sim->vm->marks_game_text = field && field->attribute.use != TX_USE_FORMULA;
    bool ok = tx_text_operand(change, role, text);
    change->sim->vm->marks_game_text = false;
    return ok;
}

bool tx_drop_marks(tx_change *change, tx_str *text)
{
    tx_builder plain = tx_sim_start_text(change->sim);
    tx_add_remarked(&plain, *text, TX_STR(""));
    return tx_sim_finish_text(change->sim, &plain, text);
}

bool tx_mark_all(tx_change *change, tx_str *text)
{
    tx_builder marked = tx_sim_start_text(change->sim);
    tx_add_marked(&marked, *text, TX_STR(TX_GAME_MARK));
    return tx_sim_finish_text(change->sim, &marked, text);
}

static bool check_name(tx_change *change, tx_str name)
{
    return !tx_str_has(name, '\0') ||
           tx_fail(&change->sim->error, TX_ERROR_VALUE, "a name cannot hold the character 0");
}

bool tx_name_operand(tx_change *change, tx_field_role role, tx_str *name)
{
    return tx_text_operand(change, role, name) && check_name(change, *name);
}

bool tx_marked_key_operand(tx_change *change, tx_field_role role, tx_str *key)
{
    return tx_marked_operand(change, role, key) && check_name(change, *key);
}

bool tx_test_operand(tx_change *change, tx_field_role role, bool *passes)
{
    double number;
    bool ok = tx_sim_number(change->sim, tx_operand_field(change, role), &number);
    *passes = ok && fabs(number) >= 1e-9;
    return ok;
}

bool tx_avoids(tx_change *change, tx_field_role role, const char *barred)
{
    tx_str source = tx_field_text(tx_operand_field(change, role)), name;
    for (size_t at = 0; at + 2 < source.length; at++) {
        if (!tx_str_starts(tx_str_from(source, at), TX_STR("${_")))
            continue;
        for (tx_str names = tx_str_of(barred); tx_next_name(&names, &name);) {
            if (!tx_str_starts(tx_str_from(source, at + 2), name))
                continue;
            change->sim->field_at_fault = tx_operand_field(change, role);
            tx_span span = {(uint32_t)at, (uint32_t)(at + 2 + name.length)};
            name.length -= tx_str_ends(name, TX_STR("}"));
            tx_set_error(&change->sim->error, TX_ERROR_NAME, "%.*s has no meaning in this %s",
                         TX_QUOTE(name), change->action->word);
            return tx_at(&change->sim->error, span);
        }
    }
    return true;
}

bool tx_point_at(tx_change *change, size_t column, size_t row)
{
    tx_variable cursor = change->source;
    cursor.state = change->sim->firing->context;
    return tx_sim_charge(change->sim, TX_WORK_OF_ITEM) &&
           TX_EDIT(change, tx_set_cursor, cursor, column, row);
}

bool tx_override(tx_change *change, const char *name, int32_t number)
{
    change->has_overrides = true;
    return tx_sim_set_special(change->sim, name, number);
}

static void stop_pointing(const tx_change *change)
{
    static const char *const names[] = {"_idx", "_col", "_row"};
    tx_state *context = change->sim->firing->context;
    tx_set_cursor(context, TX_LISTS, NULL, 0, 0, NULL);
    for (size_t i = 0; change->has_overrides && i < TX_COUNT(names); i++)
        tx_unset(context, TX_SPECIALS, names[i]);
}

/* ---- Cells ---- */

tx_str tx_cell_text(tx_variable variable, size_t column, size_t row)
{
    tx_item item;
    tx_get(variable.state, variable.store, variable.name, column, row, &item);
    return (tx_str){item.text, item.length};
}

tx_str tx_marked_cell(tx_variable variable, size_t column, size_t row)
{
    tx_item item;
    tx_get(variable.state, variable.store, variable.name, column, row, &item);
    return (tx_str){item.marked_text, item.marked_length};
}

bool tx_put_cell(tx_change *change, tx_variable variable, size_t column, size_t row, tx_str text)
{
    if (!tx_sim_charge(change->sim, TX_WORK_OF_ITEM / 4 + text.length))
        return false;
    switch (tx_stores[variable.store].kind) {
    case TX_TABLE:
        return TX_EDIT(change, tx_table_set, variable, column, row, text.data, text.length);
    case TX_LIST:
        return TX_EDIT(change, tx_list_set, variable, row, text.data, text.length);
    default:
        return TX_EDIT(change, tx_set, variable, text.data, text.length);
    }
}

bool tx_push_item(tx_change *change, tx_variable list, tx_str text)
{
    size_t count;
    tx_size(list.state, list.store, list.name, NULL, &count);
    return tx_put_cell(change, list, 1, count + 1, text);
}

bool tx_create(tx_change *change, tx_variable variable)
{
    return tx_size(variable.state, variable.store, variable.name, NULL, NULL) ||
           tx_sim_ok(change->sim, tx_set_empty(variable.state, variable.store, variable.name,
                                               &change->sim->error));
}

bool tx_copy_variable(tx_change *change, tx_variable to, tx_variable from)
{
    return TX_EDIT(change, tx_copy, to, from.state, from.store, from.name);
}

/* ---- Splitting ---- */

/* How many bytes at the start of a marked text spell the separator; 0 if they do not. */
static size_t separator_length(tx_str text, tx_str separator)
{
    size_t at = 0;
    for (size_t i = 0; i < separator.length; i++, at++) {
        at += tx_game_mark_length(tx_str_from(text, at));
        if (at == text.length || text.data[at] != separator.data[i])
            return 0;
    }
    return at;
}

/* Gives the first separator's start, or TX_NOWHERE, and its length with any marks in it. */
static size_t find_separator(tx_str text, tx_str separator, size_t *length)
{
    *length = separator.length;
    if (!(tx_traits_of(separator) & TX_HAS_TEMPLATE_MARK))
        return separator.length ? tx_str_find(text, separator) : TX_NOWHERE;
    for (size_t at = 0; at < text.length; at++)
        if ((*length = separator_length(tx_str_from(text, at), separator)) > 0)
            return at;
    return TX_NOWHERE;
}

bool tx_next_piece(tx_pieces *pieces, tx_str *piece)
{
    if (pieces->done)
        return false;
    size_t length, end = find_separator(pieces->rest, pieces->separator, &length);
    pieces->done = end == TX_NOWHERE;
    *piece = pieces->done ? pieces->rest : tx_str_slice(pieces->rest, 0, end);
    if (!pieces->done)
        pieces->rest = tx_str_from(pieces->rest, end + length);
    return true;
}

tx_str tx_take_separator(tx_str *text)
{
    *text = tx_str_from(*text, tx_game_mark_length(*text));
    size_t end = 0;
    if (text->length > 0)
        tx_utf8_next(*text, &end);
    tx_str separator = tx_str_slice(*text, 0, end);
    *text = tx_str_from(*text, end);
    return separator;
}

tx_pieces tx_pieces_of(tx_str text)
{
    tx_str separator = tx_take_separator(&text);
    return (tx_pieces){text, separator, separator.length == 0};
}

/* ---- Unsetting ---- */

static bool unset(tx_change *change)
{
    return tx_sim_ok(change->sim,
                     tx_unset(change->source.state, change->source.store, change->source.name));
}

typedef struct name_list {
    tx_builder names; /* each with its NUL */
    const char *last;
} name_list;

static void collect_name(void *user, const tx_item *item)
{
    name_list *list = user;
    if (item->name != list->last)
        tx_add(&list->names, (tx_str){item->name, strlen(item->name) + 1});
    list->last = item->name;
}

/* A NULL regex finds every name. */
static bool unset_matching(tx_simulator *sim, tx_store store, const tx_regex *regex)
{
    name_list list = {tx_sim_start_text(sim), NULL};
    tx_str names;
    tx_state_visit(sim->state, store, collect_name, &list);
    if (!tx_sim_finish_text(sim, &list.names, &names))
        return false;
    for (const char *name = names.data; name < names.data + names.length;
         name += strlen(name) + 1) {
        bool found = true;
        if (!tx_sim_charge(sim, TX_WORK_OF_ITEM) ||
            (regex &&
             !tx_sim_ok(sim, tx_regex_match(regex, name, TX_STRLEN, NULL, &found, &sim->error))))
            return false;
        if (found) {
            tx_unset(sim->state, store, name);
            tx_sim_trace_change(sim, store, name);
        }
    }
    return true;
}

static bool unset_many(tx_simulator *sim, const tx_action *action)
{
    const tx_pack_field *field = tx_field_for(&action->element, TX_ROLE_NAME);
    tx_regex *regex = NULL;
    if (action->op != TX_DO_UNSET_ALL && !(regex = tx_sim_expand_regex(sim, field)))
        return false;
    const tx_store_info *own = &tx_stores[action->name_store];
    bool ok = true;
    for (tx_store_kind kind = TX_LIST; ok && kind <= TX_SINGLE_VALUE; kind++)
        if (kind == own->kind || action->op == TX_DO_UNSET_REGEX_UNIVERSAL)
            ok = unset_matching(sim, tx_variable_store(kind, own->is_persistent), regex);
    tx_regex_free(regex);
    return ok || tx_sim_blame(sim, field);
}

/* ---- Scalars ---- */

static bool set_scalar(tx_change *change)
{
    tx_str value;
    return tx_marked_operand(change, TX_ROLE_VALUE, &value) &&
           tx_put_cell(change, change->source, 1, 1, value);
}

/* Triggernometry computes the old value as a formula. One with game text in it counts as no number,
 * since compiling it would run a stranger's placeholders. */
static bool old_number(tx_simulator *sim, tx_variable scalar, double *number)
{
    tx_str old = tx_cell_text(scalar, 1, 1);
    if (tx_read_decimal(old, number))
        return true;
    sim->error.code = TX_ERROR_VALUE;
    tx_program *program = tx_has_game_mark(tx_marked_cell(scalar, 1, 1))
                              ? NULL
                              : tx_sim_compile(sim, TX_FORMULA, old);
    bool ok = tx_sim_ok(sim, program ? tx_run_number(sim->vm, program, number, &sim->error)
                                     : sim->error.code);
    tx_program_free(program);
    if (!ok && sim->error.code != TX_ERROR_MEMORY)
        return tx_fail(&sim->error, TX_ERROR_VALUE, "cannot increment '%.*s', which is no number",
                       TX_QUOTE(old));
    return ok && tx_sim_charge(sim, old.length * TX_WORK_OF_ITEM);
}

static bool increment(tx_change *change)
{
    const tx_pack_field *field = tx_operand_field(change, TX_ROLE_VALUE);
    double old, step = 1;
    tx_str sum;
    return old_number(change->sim, change->source, &old) &&
           (tx_field_is_blank(field) || tx_sim_number(change->sim, field, &step)) &&
           tx_sim_print(change->sim, old + step, &sum) &&
           tx_put_cell(change, change->source, 1, 1, sum);
}

static bool copy_to_clipboard(tx_change *change)
{
    tx_str text = tx_cell_text(change->source, 1, 1);
    if (tx_field_is_blank(tx_operand_field(change, TX_ROLE_NAME)) &&
        !tx_text_operand(change, TX_ROLE_VALUE, &text))
        return false;
    tx_sim_report(change->sim, (tx_report){.kind = change->action->operation->effect,
                                           .text = text.data,
                                           .part = &change->action->element.part});
    return true;
}

static tx_change_fn *const scalar_operations[TX_DO_SPEAK] = {
    [TX_DO_UNSET] = unset,
    [TX_DO_SET_SCALAR] = set_scalar,
    [TX_DO_INCREMENT] = increment,
    [TX_DO_CLIPBOARD] = copy_to_clipboard,
    [TX_DO_QUERY_JSON] = tx_query_json,
    [TX_DO_QUERY_JSON_LIST] = tx_query_json,
};

/* ---- Any operation ---- */

static tx_change_fn *function_of(tx_action_op op)
{
    return op >= TX_DO_TABLE_SET   ? tx_table_operations[op]
           : op >= TX_DO_DICT_SET  ? tx_dict_operations[op]
           : op >= TX_DO_LIST_PUSH ? tx_list_operations[op]
                                   : scalar_operations[op];
}

/* The pops take from their source as well. */
static void trace(const tx_change *change)
{
    const tx_action *action = change->action;
    bool has_target = action->operation->reads[TX_ROLE_TARGET];
    if (has_target ? action->op >= TX_DO_LIST_POP && action->op <= TX_DO_LIST_POP_TO_SET
                   : !action->operation->effect)
        tx_sim_trace_change(change->sim, change->source.store, change->source.name);
    if (has_target)
        tx_sim_trace_change(change->sim, change->target.store, change->target.name);
}

bool tx_change_variables(tx_simulator *sim, const tx_action *action)
{
    if (action->op >= TX_DO_UNSET_ALL && action->op <= TX_DO_UNSET_REGEX_UNIVERSAL)
        return unset_many(sim, action);
    tx_change change = {.sim = sim, .action = action};
    tx_str name, target;
    if (!tx_name_operand(&change, TX_ROLE_NAME, &name) ||
        !tx_name_operand(&change, TX_ROLE_TARGET, &target))
        return false;
    bool has_target = action->operation->reads[TX_ROLE_TARGET];
    change.source = (tx_variable){sim->state, action->name_store, name.data};
    change.target = (tx_variable){sim->state, action->target_store, target.data};
    change.result =
        (tx_variable){sim->workspace, has_target ? action->target_store : action->name_store, ""};
    tx_size(sim->state, action->name_store, name.data, &change.width, &change.height);

    /* Even an operation on one item may have to move or copy all the others. */
    bool ok =
        tx_sim_charge(sim, change.width * change.height / 8) && function_of(action->op)(&change);
    if (tx_size(sim->workspace, change.result.store, "", NULL, NULL))
        tx_set_empty(sim->workspace, change.result.store, "", NULL); /* which keeps its buffers */
    stop_pointing(&change);
    if (ok)
        trace(&change);
    return ok;
}
