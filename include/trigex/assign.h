/* Setting up a state from what people type: the REPL's `:set` and `:entity`, the command's
 * NAME=VALUE, and the lists of values of a sweep. docs/repl.md has the syntax.
 *
 *     tx_assign_line(vm, "l:order = MT, ST", &error);
 *     tx_assign_line(vm, "_me.XY = 100, 95", &error);
 *
 * Calls that take a VM change its state, which it must have, and run it to compute the formulas
 * among the values. A call that refuses its text changes nothing. Errors have no span. */
#ifndef TRIGEX_ASSIGN_H
#define TRIGEX_ASSIGN_H

#include "trigex.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- A variable as one line of text ---- */

/* Replaces a list with "a, b", a dict with "a=1, b=2" or a table with "a, b | c, d". Quotes protect
 * blanks and separators. The separators may be full-width, as in "左，右", but a text that has both
 * kinds of one outside quotes is TX_ERROR_SYNTAX. In any other store, the text is set as it is. */
TX_API tx_status tx_set_typed(tx_state *state, tx_store store, const char *name, const char *text,
                              size_t length, tx_error *error);

/* The reverse: calls `write` once, with the text that tx_set_typed() reads as the present value. A
 * missing variable is "", and game text has its TX_GAME_MARKs. Quotes have no escape, so an item
 * that holds a separator and both kinds of quote does not read back. Fails only for want of memory.
 */
TX_API tx_status tx_get_typed(const tx_state *state, tx_store store, const char *name,
                              tx_text_fn *write, void *user, tx_error *error);

/* ---- Assignments ----
 *
 * A value is named as its placeholder names it, with or without the braces: x, v:phase, pl:order,
 * env:X0, _since, _me.X, _entity[Boss].Heading. `_me` alone chooses the player. A name that no
 * placeholder would read is TX_ERROR_NAME. */

/* What such a name stands for. */
typedef struct tx_target {
    bool is_entity; /* the name is that of an entity's property, so the store has no meaning */
    tx_store store;
    size_t start, end; /* the bytes that are the name within the store: the "phase" of v:phase */
} tx_target;

TX_API tx_status tx_find_target(const tx_engine *engine, const char *name, tx_target *target,
                                tx_error *error);

/* Sets a store's value as tx_set_typed() does, or a property as tx_edit_entity() does. */
TX_API tx_status tx_assign(tx_vm *vm, const char *name, const char *value, tx_error *error);

/* Runs a line such as `v:side = in`, as `:set` does. The "=" is optional, blanks around both parts
 * are dropped, and so are quotes around the name or around a single value. */
TX_API tx_status tx_assign_line(tx_vm *vm, const char *line, tx_error *error);

/* Applies a command line's NAME=VALUE, whose value is taken exactly as it is. If NAME is a capture
 * or a special and VALUE is a formula, the bare name is bound to its result too; if VALUE is no
 * formula, the bare name is unbound. The engine must be the VM's. */
TX_API tx_status tx_assign_argument(tx_engine *engine, tx_vm *vm, const char *argument,
                                    tx_error *error);

/* ---- Entities ---- */

/* A key is an entity's name, or its ID as eight hex digits. NULL if there is no such entity. */
TX_API tx_entity *tx_entity_by_key(const tx_state *state, const char *key);

/* Applies words such as `X=25 Heading=(π / 2) Job=PLD` to the entity with that key, which is made
 * if it is missing. With is_player it becomes the player, and then a NULL key means the present
 * one. Returns the entity, or NULL on failure. */
TX_API tx_entity *tx_edit_entity(tx_vm *vm, const char *key, bool is_player, const char *words,
                                 tx_error *error);

/* Adds the entities of one state to another, and takes over its player and party order. */
TX_API tx_status tx_import_entities(tx_state *to, const tx_state *from, tx_error *error);

/* ---- Sweeps ---- */

/* The value that one name has in a row of a sweep. */
typedef struct tx_sweep_value {
    const char *name;  /* as it was typed, without braces */
    const char *value; /* as tx_assign() takes it */
    const char *label; /* for people: "NE" for a heading, a member's name for an ID */
    bool varies;       /* false if just one value was typed */
} tx_sweep_value;

/* Gets a value for each assignment; they last for the call. Returning false ends the sweep with
 * TX_ERROR_HOST. */
typedef bool tx_row_fn(void *user, const tx_sweep_value *values, size_t count);

#define TX_SWEEP_NAMES 64

/* Visits each combination of the values of at most TX_SWEEP_NAMES assignments, such as "n=0..7",
 * "t=0..10:2.5", "side=in,out", "h=directions" or "_me=party". The first varies slowest, and a
 * value may use the names before it. A row past `most_rows` is TX_ERROR_LIMIT.
 *
 * During a visit the values are set as by tx_assign_argument(), in states that are laid over the
 * VM's own, and `visit` may compile and run. Afterwards the state and the names are as before. */
TX_API tx_status tx_sweep(tx_engine *engine, tx_vm *vm, const char *const *assignments,
                          size_t count, size_t most_rows, tx_row_fn *visit, void *user,
                          tx_error *error);

#ifdef __cplusplus
}
#endif

#endif
