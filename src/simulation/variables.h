/* What the operations on variables share. Columns and rows count from 1, and a list is a table of
 * one column. Text on its way from an attribute or a cell into a variable is in the marked form of
 * state/game_text.h, so that a stranger's `${...}` stays text wherever it is moved. */
#ifndef TX_SIMULATION_VARIABLES_H
#define TX_SIMULATION_VARIABLES_H

#include "simulation/simulator.h"

typedef struct tx_variable {
    tx_state *state;
    tx_store store;
    const char *name;
} tx_variable;

/* One operation under way. One that goes through items builds `result`, and stores that only at
 * the end: so each item sees the old contents, and a failure changes nothing. */
typedef struct tx_change {
    tx_simulator *sim;
    const tx_action *action;
    tx_variable source, target, result;
    size_t width, height; /* of the source, beforehand */
    bool has_overrides;
} tx_change;

typedef bool tx_change_fn(tx_change *change);

/* By tx_action_op. Each has the operations of its own kind, and NULL for the others. */
extern tx_change_fn *const tx_list_operations[TX_DO_SPEAK];
extern tx_change_fn *const tx_dict_operations[TX_DO_SPEAK];
extern tx_change_fn *const tx_table_operations[TX_DO_SPEAK];

/* Calls a function of state.h on a variable. */
#define TX_EDIT(change, function, variable, ...) \
    tx_sim_ok((change)->sim, function((variable).state, (variable).store, (variable).name, \
                                      __VA_ARGS__, &(change)->sim->error))

/* ---- Attributes ---- */

static inline const tx_pack_field *tx_operand_field(const tx_change *change, tx_field_role role)
{
    return tx_field_for(&change->action->element, role);
}

bool tx_text_operand(tx_change *change, tx_field_role role, tx_str *text);

/* The same in its marked form, to be stored. */
bool tx_marked_operand(tx_change *change, tx_field_role role, tx_str *text);

/* Each replaces the text with a copy: without its marks, or marked as game text throughout. */
bool tx_drop_marks(tx_change *change, tx_str *text);
bool tx_mark_all(tx_change *change, tx_str *text);

static inline bool tx_whole_operand(tx_change *change, tx_field_role role, int32_t *whole)
{
    return tx_sim_whole(change->sim, tx_operand_field(change, role), whole);
}

/* A name or key, which cannot hold a NUL. */
bool tx_name_operand(tx_change *change, tx_field_role role, tx_str *name);
bool tx_marked_key_operand(tx_change *change, tx_field_role role, tx_str *key);
bool tx_test_operand(tx_change *change, tx_field_role role, bool *passes);

/* Counts a negative position from the end. 0 is before the start. */
static inline size_t tx_position(int32_t whole, size_t size)
{
    int64_t position = whole < 0 ? (int64_t)size + whole + 1 : whole;
    return position > 0 ? (size_t)position : 0;
}

/* Fails if the attribute uses a name that means nothing in this operation, as Triggernometry does.
 * `barred` is a list such as "_row _key}". */
bool tx_avoids(tx_change *change, tx_field_role role, const char *barred);

/* Points _this and its kin at an item of the source. */
bool tx_point_at(tx_change *change, size_t column, size_t row);

/* Makes _idx, _col or _row give this number, and not the item's, until the operation ends. */
bool tx_override(tx_change *change, const char *name, int32_t number);

/* ---- Cells ---- */

/* A cell as plain text, and in its marked form. "" if there is none. It lasts until the variable
 * changes. */
tx_str tx_cell_text(tx_variable variable, size_t column, size_t row);
tx_str tx_marked_cell(tx_variable variable, size_t column, size_t row);

/* Sets a scalar, an item or a cell, growing the variable to hold it. */
bool tx_put_cell(tx_change *change, tx_variable variable, size_t column, size_t row, tx_str text);
bool tx_push_item(tx_change *change, tx_variable list, tx_str text);
bool tx_create(tx_change *change, tx_variable variable);
bool tx_copy_variable(tx_change *change, tx_variable to, tx_variable from);

/* ---- Plain splitting: no trimming, quotes or escapes ---- */

typedef struct tx_pieces {
    tx_str rest,
        separator; /* `rest` is marked and `separator` plain; an empty one splits nothing */
    bool done;
} tx_pieces;

bool tx_next_piece(tx_pieces *pieces, tx_str *piece);

/* Takes the first character off the text; empty if there is none. */
tx_str tx_take_separator(tx_str *text);

/* The pieces of a text that starts with its separator. An empty text has none. */
tx_pieces tx_pieces_of(tx_str text);

/* ---- sorting.c ---- */

/* Each gives the source's rows (or columns), from 1, in their new order. NULL on failure. The first
 * sorts by the keys in an attribute, the second a list as its operation says. */
const size_t *tx_order_by_keys(tx_change *change, tx_field_role role, tx_axis axis);
const size_t *tx_order_of_list(tx_change *change);

/* ---- entities.c ---- */

bool tx_copy_entity(tx_change *change);
bool tx_copy_entities(tx_change *change);

/* ---- json_path.c ---- */

bool tx_query_json(tx_change *change);

#endif
