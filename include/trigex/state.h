/* The state: what placeholders read. A program that was compiled once sees every later change.
 *
 * Several VMs, on any threads, may read one state while no one changes it. A change from inside a
 * callback of a VM that is reading the state is refused with TX_ERROR_BUSY. A change that fails
 * leaves the state as it was. Names are NUL-terminated; invalid UTF-8 is TX_ERROR_ENCODING. */
#ifndef TRIGEX_STATE_H
#define TRIGEX_STATE_H

#include "trigex.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The state takes the engine's allocator and services. It may serve the VMs of other engines, and
 * may outlive this one. Returns NULL when out of memory. */
TX_API tx_state *tx_state_new(const tx_engine *engine);
TX_API void tx_state_free(tx_state *state);

/* Forgets all values, entities, times and the cursor. Its base, its limits and its capture slots
 * stay. */
TX_API tx_status tx_state_clear(tx_state *state);

/* Lays a state over another, which must outlive that use; NULL takes it off again. A placeholder
 * reads the base for any name, time or cursor that the state lacks, and for the entities if the
 * state has none. The functions below never do: each works on just the state that it is given.
 *
 * This keeps a firing apart from the variables. Give each firing a state for its captures and
 * `_event`, over one for its folder's env, over the one with the variables and entities. Any number
 * of states may share a base, and tx_vm_set_state() switches between them at no cost. */
TX_API tx_status tx_state_set_base(tx_state *state, tx_state *base);
TX_API tx_state *tx_state_base(const tx_state *state);

/* Bounds the items of each list, dict or table (at first, and at most, 2^24) and the bytes that all
 * variables hold together (at first SIZE_MAX). A change past either is TX_ERROR_LIMIT. */
TX_API tx_status tx_state_set_limits(tx_state *state, size_t items, size_t bytes);

typedef enum tx_time {
    TX_TIME_NOW = 0,  /* gives _systemtime, _ET and their kin, and is the clock of nextETms() */
    TX_TIME_FIRED = 1 /* gives _timestamp and, with the time now, _since */
} tx_time;

/* In milliseconds since 1970. NaN, as at first, leaves those names to the host. */
TX_API tx_status tx_set_time(tx_state *state, tx_time which, double milliseconds);

/* ---- Named values ---- */

/* Each store has names of its own. */
typedef enum tx_store {
    TX_CAPTURES = 0, /* ${x}; a numbered group is named "1" */
    TX_ENV = 1,      /* ${env:x}; names ignore case */
    TX_SPECIALS = 2, /* a host's standing answers: "_i", "_const[Port]"; any spelling finds them */
    TX_SCALARS = 3,  /* ${v:x} */
    TX_LISTS = 4,    /* ${l:x[1]} */
    TX_DICTS = 5,    /* ${d:x[key]}; keys ignore case */
    TX_TABLES = 6,   /* ${t:x[column][row]} */
    TX_PERSISTENT_SCALARS = 7, /* ${pv:x} */
    TX_PERSISTENT_LISTS = 8,
    TX_PERSISTENT_DICTS = 9,
    TX_PERSISTENT_TABLES = 10
} tx_store;

typedef enum tx_store_kind {
    TX_LIST = 0,
    TX_DICT = 1,
    TX_TABLE = 2,
    TX_SINGLE_VALUE = 3
} tx_store_kind;

typedef struct tx_store_info {
    const char *noun;   /* for messages: "persistent list" */
    const char *prefix; /* what stands before a name in a placeholder: "pl:" */
    const char *key;    /* in a state file: "lists" */
    bool is_persistent; /* if so, that key is inside "persistent" */
    tx_store_kind kind;
} tx_store_info;

/* What a store holds and what it is called; NULL past the last. It lasts for the process. */
TX_API const tx_store_info *tx_describe_store(tx_store store);

/* A `${...}` in a variable is expanded when the variable is read, unless it is game text. In the
 * text or key given to a variable, this mark (U+FDD0) before a `$`, a brace or a `¤` says that the
 * character is game text. The mark is not part of the value. tx_run_to_store() writes the marks,
 * and tx_copy() and state files keep them. */
#define TX_GAME_MARK "\xEF\xB7\x90"

/* Sets a capture, an env value, a special or a scalar. */
TX_API tx_status tx_set(tx_state *state, tx_store store, const char *name, const char *text,
                        size_t length, tx_error *error);

/* For captures that are set on every log line: look the name up once, then set it by slot. A slot
 * lasts as long as the state, and does not by itself make the capture exist. -1 on failure. */
TX_API int tx_capture_slot(tx_state *state, const char *name, tx_error *error);
TX_API tx_status tx_set_capture(tx_state *state, int slot, const char *text, size_t length,
                                tx_error *error);

/* Makes an empty list, dict or table, in place of any that has the name. */
TX_API tx_status tx_set_empty(tx_state *state, tx_store store, const char *name, tx_error *error);

/* These three make the list, dict or table if it is missing. Columns and rows count from 1; a
 * table grows to hold the cell, and its other new cells are empty. */
TX_API tx_status tx_list_push(tx_state *state, tx_store store, const char *name, const char *text,
                              size_t length, tx_error *error);
TX_API tx_status tx_dict_set(tx_state *state, tx_store store, const char *name, const char *key,
                             const char *text, size_t length, tx_error *error);
TX_API tx_status tx_table_set(tx_state *state, tx_store store, const char *name, size_t column,
                              size_t row, const char *text, size_t length, tx_error *error);

/* The next four take a table, or a list, which is a table of one column. Each makes it if it is
 * missing. New cells are empty, and a table with no columns or no rows has neither. */
typedef enum tx_axis { TX_ROWS = 0, TX_COLUMNS = 1 } tx_axis;
TX_API tx_status tx_list_set(tx_state *state, tx_store store, const char *name, size_t row,
                             const char *text, size_t length, tx_error *error);
TX_API tx_status tx_resize(tx_state *state, tx_store store, const char *name, size_t columns,
                           size_t rows, tx_error *error);

/* Puts `count` empty rows or columns at place `at`, from 1, and moves the later ones along. A place
 * past the end is reached by padding. An empty table gets one cell in each. */
TX_API tx_status tx_insert(tx_state *state, tx_store store, const char *name, tx_axis axis,
                           size_t at, size_t count, tx_error *error);

/* Removes the row or column at that place, if there is one. */
TX_API tx_status tx_remove(tx_state *state, tx_store store, const char *name, tx_axis axis,
                           size_t at, tx_error *error);

/* Makes the dict if it is missing. As in .NET, a new key takes the place of the most recently
 * removed one whose place is still vacant, and otherwise goes last. */
TX_API tx_status tx_dict_remove(tx_state *state, tx_store store, const char *name, const char *key,
                                tx_error *error);

/* Replaces a variable with a copy of one of the same kind, from this state or another. A missing
 * one copies as an empty one. */
TX_API tx_status tx_copy(tx_state *state, tx_store store, const char *name, const tx_state *from,
                         tx_store from_store, const char *from_name, tx_error *error);

/* Removes one name, which need not exist, or all the names of a store. */
TX_API tx_status tx_unset(tx_state *state, tx_store store, const char *name);
TX_API tx_status tx_unset_all(tx_state *state, tx_store store);

/* One piece of text in a store. The texts are NUL-terminated and last until that name changes. */
typedef struct tx_item {
    const char *name;
    const char *key;    /* in a dict; otherwise NULL */
    size_t column, row; /* from 1, in a table; a list counts in row; otherwise 0 */
    const char *text;   /* NULL stands for a list, dict or table that is empty */
    size_t length;

    /* The same with any TX_GAME_MARKs. Use these to save the item or to store it elsewhere. */
    const char *marked_key, *marked_text;
    size_t marked_length;
} tx_item;

/* Visits a store: names in the order in which they were first set, a table row by row. */
typedef void tx_item_fn(void *user, const tx_item *item);
TX_API void tx_state_visit(const tx_state *state, tx_store store, tx_item_fn *visit, void *user);

/* Whether the name is set. If not, the size is 0 by 0. A list or dict has one column, and a row for
 * each item; a single value is 1 by 1. Either pointer may be NULL. */
TX_API bool tx_size(const tx_state *state, tx_store store, const char *name, size_t *columns,
                    size_t *rows);

/* Reads one cell of that size, counting from 1. If there is none, the result is false and the
 * item's text is "". */
TX_API bool tx_get(const tx_state *state, tx_store store, const char *name, size_t column,
                   size_t row, tx_item *item);

/* The row of a dict's key, or 0. */
TX_API size_t tx_dict_find(const tx_state *state, tx_store store, const char *name,
                           const char *key);

/* Says which item a running action has reached. In a list, the row gives _idx and _this; in a dict,
 * _idx, _key and _val. In a table, the two give _col, _row, _this and their indexed forms; 0 leaves
 * one of them out. The variable is looked up at each run. A NULL name removes the cursor. */
TX_API tx_status tx_set_cursor(tx_state *state, tx_store store, const char *name, size_t column,
                               size_t row, tx_error *error);

/* ---- Entities ---- */

/* An entity belongs to its state, and lasts until it is removed. */

/* The entity with this ID, added at the end of the list if there is none; ID 0 always adds one.
 * A new entity's properties are those of the missing entity. Returns NULL on failure. */
TX_API tx_entity *tx_entity_add(tx_state *state, uint32_t id, tx_error *error);

/* NULL if there is none. It does not scan. */
TX_API tx_entity *tx_entity_find(const tx_state *state, uint32_t id);
TX_API tx_status tx_entity_remove(tx_state *state, uint32_t id);
TX_API tx_status tx_entity_remove_all(tx_state *state);

/* The entities in order: pass NULL for the first. NULL after the last. */
TX_API tx_entity *tx_entity_next(const tx_state *state, const tx_entity *entity);

/* Who ${_me} is. 0 is no one. */
TX_API tx_status tx_set_player(tx_state *state, uint32_t id);
TX_API uint32_t tx_player(const tx_state *state);

/* The order that ${_party[1]} counts in: at most TX_PARTY_SIZE IDs. With a count of 0, as at first,
 * it is Triggernometry's: the player, then those with InParty by job, unless the special
 * "_ffxivpartyorder" chooses another rule. The getter gives what was set. */
#define TX_PARTY_SIZE 8
TX_API tx_status tx_set_party_order(tx_state *state, const uint32_t *ids, size_t count);
TX_API size_t tx_party_order(const tx_state *state, uint32_t ids[TX_PARTY_SIZE]);

/* Fills in the entities that ${_party[1]} to ${_party[8]} find in the state or its bases, with NULL
 * for an empty place. Returns the last place that is filled, or 0. */
TX_API size_t tx_party(const tx_state *state, const tx_entity *members[TX_PARTY_SIZE]);

/* A stored property is known by a number from 0, which lasts for the process. tx_property() takes
 * a name or an alias in any case ("X", "PosX", "heading") and gives -1 for any other.
 * tx_property_name() gives the first name, and NULL past the last property. */
TX_API int tx_property(const char *name);
TX_API const char *tx_property_name(int property);

typedef enum tx_property_type {
    TX_PROPERTY_TEXT = 0,    /* Name */
    TX_PROPERTY_ID = 1,      /* TargetID: 32 bits, written in hex */
    TX_PROPERTY_REAL = 2,    /* X: kept as a 32-bit float, as in the game */
    TX_PROPERTY_INTEGER = 3, /* CurrentHP */
    TX_PROPERTY_FLAG = 4     /* InParty: 1 or 0 */
} tx_property_type;
TX_API tx_property_type tx_property_type_of(int property);

/* Any property can be set as text (an ID in hex, JobID also as "WHM" or any name of the job), and
 * all but text ones as a number. A value that does not fit is TX_ERROR_VALUE. The ID of an entity
 * in a state cannot be changed. */
TX_API tx_status tx_entity_set_number(tx_entity *entity, int property, double number,
                                      tx_error *error);
TX_API tx_status tx_entity_set_text(tx_entity *entity, int property, const char *text,
                                    size_t length, tx_error *error);

/* What is stored, unrounded. The first gives 0 for a text property, the second "" for any other. */
TX_API double tx_entity_number(const tx_entity *entity, int property);
TX_API const char *tx_entity_text(const tx_entity *entity, int property);
TX_API uint32_t tx_entity_id(const tx_entity *entity);

/* Whether the property is as in a new entity without an ID, so that it need not be shown. */
TX_API bool tx_has_default(const tx_entity *entity, int property);

/* A status effect. The list keeps its order and may hold an ID more than once. */
typedef struct tx_effect {
    uint16_t id;
    uint16_t stack;
    float timer; /* seconds left */
} tx_effect;

/* Replaces the entity's statuses. The getter's array lasts until they are next set. */
TX_API tx_status tx_entity_set_effects(tx_entity *entity, const tx_effect *effects, size_t count,
                                       tx_error *error);
TX_API const tx_effect *tx_entity_effects(const tx_entity *entity, size_t *count);

#ifdef __cplusplus
}
#endif

#endif
