/* The public calls that set, edit, read and visit the names of a store. */
#include "state/game_text.h"
#include "state/state.h"

/* The kinds of store that a call takes, a bit for each. */
enum {
    SINGLE_VALUES = 1 << TX_SINGLE_VALUE,
    LISTS = 1 << TX_LIST,
    DICTS = 1 << TX_DICT,
    TABLES = 1 << TX_TABLE,
    COLLECTIONS = LISTS | DICTS | TABLES
};

static bool is_store(tx_store store)
{
    return (unsigned)store < TX_STORE_COUNT;
}

static bool check_name(int kinds, tx_store store, const char *name, tx_error *error)
{
    if (!is_store(store) || !(kinds & 1 << tx_stores[store].kind))
        return tx_fail(error, TX_ERROR_USAGE, "store %d is not of the kind that this call needs",
                       (int)store);
    return name || tx_fail(error, TX_ERROR_USAGE, "the name is NULL");
}

/* The name's entry if it is set in this state itself, whatever its bases have; otherwise NULL. */
static tx_store_entry *own_entry(const tx_state *state, tx_store store, const char *name)
{
    if (!state || !name || !is_store(store))
        return NULL;
    tx_str text = tx_str_of(name);
    tx_store_entry *entry = tx_find_entry(state, store, text, tx_name_hash(store, text));
    return entry && entry->is_set ? entry : NULL;
}

/* ---- Changing ---- */

/* One change to one name. It is all or nothing: a name that was new is gone again if it fails. */
typedef struct change {
    tx_state *state;
    tx_store store;
    tx_store_entry *entry;
    tx_edit edit; /* its error is never NULL, so that the status can be read from it */
    tx_value value;
    bool has_scratch;
    tx_arena scratch; /* set up only for a value or key with game text, which is rare */
    tx_error own_error;
} change;

static bool begin(change *c, tx_state *state, int kinds, tx_store store, const char *name,
                  tx_error *error)
{
    c->state = state;
    c->store = store;
    c->entry = NULL;
    c->has_scratch = false;
    c->edit.error = error = error ? error : &c->own_error;
    if (tx_check_changeable(state, error) != TX_OK || !check_name(kinds, store, name, error))
        return false;
    tx_str text = tx_str_of(name);
    state->refused_bytes = false;
    c->entry = tx_open_entry(state, store, text, tx_name_hash(store, text), error);
    if (c->entry)
        c->edit = (tx_edit){&c->entry->collection, tx_allocator_of(state, store), state->most_items,
                            error};
    return c->entry != NULL;
}

static tx_status end(change *c, bool succeeded)
{
    if (c->has_scratch)
        tx_arena_free(&c->scratch);
    if (succeeded) {
        tx_mark_set(c->state, c->store, c->entry);
        return TX_OK;
    }
    if (c->edit.error->code == TX_ERROR_MEMORY && c->state->refused_bytes)
        tx_set_error(c->edit.error, TX_ERROR_LIMIT,
                     "the variables are limited to %llu bytes in all",
                     (unsigned long long)c->state->most_bytes);
    if (c->entry && !c->entry->is_set) {
        tx_unset_entry(c->state, c->store, c->entry);
        tx_sweep_captures(c->state);
    }
    return c->edit.error->code;
}

static tx_arena *scratch_of(change *c)
{
    if (!c->has_scratch)
        tx_arena_init(&c->scratch, &c->state->allocator, NULL, 0);
    c->has_scratch = true;
    return &c->scratch;
}

/* Only variables know of marks: a capture is game text as a whole, and the rest is the host's. */
static TX_INLINE bool read_marks(change *c, tx_value *value)
{
    return !(value->traits & TX_HAS_TEMPLATE_MARK) || c->store < TX_SCALARS ||
           tx_separate_marks(scratch_of(c), value) || tx_fail_memory(c->edit.error);
}

static TX_INLINE bool take_text(change *c, const char *text, size_t length)
{
    return tx_accept_text(text, length, &c->value, c->edit.error) && read_marks(c, &c->value);
}

static bool take_key(change *c, const char *key, tx_value *value)
{
    if (!key)
        return tx_fail(c->edit.error, TX_ERROR_USAGE, "the key is NULL");
    return tx_check_utf8(tx_str_of(key), "the key", c->edit.error) &&
           tx_accept_text(key, TX_STRLEN, value, c->edit.error) && read_marks(c, value);
}

static bool set_value(change *c)
{
    if (c->store == TX_CAPTURES ||
        (c->store == TX_SPECIALS && tx_is_game_special(tx_trim(tx_str_of(c->entry->name)))))
        c->value.traits |= TX_IS_GAME_TEXT;
    return tx_store_both_forms(c->edit.allocator, &c->entry->value, &c->value, c->edit.error);
}

tx_status tx_set(tx_state *state, tx_store store, const char *name, const char *text, size_t length,
                 tx_error *error)
{
    change c;
    return end(&c, begin(&c, state, SINGLE_VALUES, store, name, error) &&
                       take_text(&c, text, length) && set_value(&c));
}

tx_status tx_set_empty(tx_state *state, tx_store store, const char *name, tx_error *error)
{
    change c;
    return end(&c,
               begin(&c, state, COLLECTIONS, store, name, error) && tx_edit_size(&c.edit, 0, 0));
}

tx_status tx_list_push(tx_state *state, tx_store store, const char *name, const char *text,
                       size_t length, tx_error *error)
{
    change c;
    return end(&c, begin(&c, state, LISTS, store, name, error) && take_text(&c, text, length) &&
                       tx_edit_cell(&c.edit, 1, c.entry->collection.view.count + 1, &c.value));
}

tx_status tx_list_set(tx_state *state, tx_store store, const char *name, size_t row,
                      const char *text, size_t length, tx_error *error)
{
    change c;
    return end(&c, begin(&c, state, LISTS, store, name, error) && take_text(&c, text, length) &&
                       tx_edit_cell(&c.edit, 1, row, &c.value));
}

tx_status tx_table_set(tx_state *state, tx_store store, const char *name, size_t column, size_t row,
                       const char *text, size_t length, tx_error *error)
{
    change c;
    return end(&c, begin(&c, state, TABLES, store, name, error) && take_text(&c, text, length) &&
                       tx_edit_cell(&c.edit, column, row, &c.value));
}

tx_status tx_resize(tx_state *state, tx_store store, const char *name, size_t columns, size_t rows,
                    tx_error *error)
{
    change c;
    return end(&c, begin(&c, state, columns > 1 ? TABLES : TABLES | LISTS, store, name, error) &&
                       tx_edit_size(&c.edit, columns, rows));
}

static int kinds_with(tx_axis axis)
{
    return axis == TX_ROWS ? TABLES | LISTS : TABLES;
}

tx_status tx_insert(tx_state *state, tx_store store, const char *name, tx_axis axis, size_t at,
                    size_t count, tx_error *error)
{
    change c;
    return end(&c, begin(&c, state, kinds_with(axis), store, name, error) &&
                       tx_edit_insert(&c.edit, axis, at, count));
}

tx_status tx_remove(tx_state *state, tx_store store, const char *name, tx_axis axis, size_t at,
                    tx_error *error)
{
    change c;
    return end(&c, begin(&c, state, kinds_with(axis), store, name, error) &&
                       tx_edit_remove(&c.edit, axis, at));
}

tx_status tx_dict_set(tx_state *state, tx_store store, const char *name, const char *key,
                      const char *text, size_t length, tx_error *error)
{
    change c;
    tx_value key_value;
    return end(&c, begin(&c, state, DICTS, store, name, error) && take_key(&c, key, &key_value) &&
                       take_text(&c, text, length) && tx_edit_pair(&c.edit, &key_value, &c.value));
}

tx_status tx_dict_remove(tx_state *state, tx_store store, const char *name, const char *key,
                         tx_error *error)
{
    change c;
    return end(&c, begin(&c, state, DICTS, store, name, error) && take_key(&c, key, &c.value) &&
                       tx_edit_remove_key(&c.edit, tx_value_text(&c.value)));
}

static bool copy_entry(change *c, const tx_store_entry *from)
{
    if (tx_holds_collections(c->store))
        return tx_edit_copy(&c->edit, from ? &from->collection.view : &(tx_collection){0});
    c->value = from ? from->value : TX_EMPTY_VALUE;
    if (!(c->value.traits & TX_IS_GAME_TEXT) || c->value.traits & TX_HAS_MARKED_FORM ||
        c->store < TX_SCALARS)
        return set_value(c);
    /* A capture needs marks to stay game text in a variable. */
    tx_builder marked = tx_builder_in(scratch_of(c), SIZE_MAX / 4);
    tx_add_marked(&marked, tx_value_text(&c->value), TX_STR(TX_GAME_MARK));
    tx_str text = tx_builder_finish(&marked);
    return marked.status == TX_OK ? take_text(c, text.data, text.length) && set_value(c)
                                  : tx_fail_memory(c->edit.error);
}

tx_status tx_copy(tx_state *state, tx_store store, const char *name, const tx_state *from,
                  tx_store from_store, const char *from_name, tx_error *error)
{
    change c;
    return end(&c,
               begin(&c, state, SINGLE_VALUES | COLLECTIONS, store, name, error) &&
                   check_name(1 << tx_stores[store].kind, from_store, from_name, c.edit.error) &&
                   copy_entry(&c, own_entry(from, from_store, from_name)));
}

tx_status tx_unset(tx_state *state, tx_store store, const char *name)
{
    tx_status status = tx_check_changeable(state, NULL);
    if (status != TX_OK || !is_store(store) || !name)
        return status != TX_OK ? status : TX_ERROR_USAGE;
    tx_store_entry *entry = own_entry(state, store, name);
    if (entry)
        tx_unset_entry(state, store, entry);
    tx_sweep_captures(state);
    return TX_OK;
}

tx_status tx_set_cursor(tx_state *state, tx_store store, const char *name, size_t column,
                        size_t row, tx_error *error)
{
    tx_status status = tx_check_changeable(state, error);
    if (status != TX_OK)
        return status;
    if (name && !check_name(COLLECTIONS, store, name, error))
        return TX_ERROR_USAGE;
    tx_value text;
    if (!tx_accept_text(name, TX_STRLEN, &text, error))
        return tx_why_refused(name, TX_STRLEN);
    if (!tx_store_text(&state->allocator, &state->cursor.name, &text, error))
        return TX_ERROR_MEMORY;
    state->cursor = (tx_cursor){name != NULL, store, state->cursor.name, column, row};
    return TX_OK;
}

/* ---- Reading ---- */

/* A single value reads as a table of one cell. */
static tx_collection view_of(const tx_store_entry *entry, tx_store store)
{
    if (!entry)
        return (tx_collection){0};
    return tx_holds_collections(store)
               ? entry->collection.view
               : (tx_collection){
                     .items = (tx_value *)&entry->value, .count = 1, .width = 1, .height = 1};
}

static tx_item item_at(const tx_store_entry *entry, tx_store store, size_t column, size_t row)
{
    tx_store_kind kind = tx_stores[store].kind;
    const tx_collection *view = &entry->collection.view;
    const tx_value *value =
        kind == TX_SINGLE_VALUE ? &entry->value : tx_cell(view, column - 1, row - 1);
    return (tx_item){.name = entry->name,
                     .key = kind == TX_DICT ? view->keys[row - 1].data : NULL,
                     .column = kind == TX_TABLE ? column : 0,
                     .row = kind == TX_TABLE || kind == TX_LIST ? row : 0,
                     .text = value->data,
                     .length = value->length,
                     .marked_key =
                         kind == TX_DICT ? tx_marked_form(&view->keys[row - 1]).data : NULL,
                     .marked_text = tx_marked_form(value).data,
                     .marked_length = tx_marked_form(value).length};
}

bool tx_size(const tx_state *state, tx_store store, const char *name, size_t *columns, size_t *rows)
{
    const tx_store_entry *entry = own_entry(state, store, name);
    if (columns)
        *columns = view_of(entry, store).width;
    if (rows)
        *rows = view_of(entry, store).height;
    return entry != NULL;
}

bool tx_get(const tx_state *state, tx_store store, const char *name, size_t column, size_t row,
            tx_item *item)
{
    const tx_store_entry *entry = own_entry(state, store, name);
    tx_collection view = view_of(entry, store);
    bool exists = entry && column - 1 < view.width && row - 1 < view.height;
    *item = exists ? item_at(entry, store, column, row)
                   : (tx_item){.name = name, .text = "", .marked_text = ""};
    return exists;
}

size_t tx_dict_find(const tx_state *state, tx_store store, const char *name, const char *key)
{
    const tx_store_entry *entry = own_entry(state, store, name);
    if (!entry || !key || tx_stores[store].kind != TX_DICT)
        return 0;
    size_t position = tx_find_key(&entry->collection.view, tx_str_of(key));
    return position == TX_NOWHERE ? 0 : position + 1;
}

static void visit_entry(const tx_store_entry *entry, tx_store store, tx_item_fn *visit, void *user)
{
    tx_collection view = view_of(entry, store);
    if (view.count == 0)
        visit(user, &(tx_item){.name = entry->name});
    for (size_t i = 0; i < view.count; i++) {
        tx_item item = item_at(entry, store, i % view.width + 1, i / view.width + 1);
        visit(user, &item);
    }
}

void tx_state_visit(const tx_state *state, tx_store store, tx_item_fn *visit, void *user)
{
    if (!state || !visit || !is_store(store))
        return;
    tx_state_lock((tx_state *)state);
    for (const tx_registered *node = state->stores[store].first; node; node = node->next)
        visit_entry((const tx_store_entry *)node, store, visit, user);
    tx_state_unlock((tx_state *)state);
}
