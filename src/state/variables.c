/* Setting, unsetting and visiting the names of a store. */
#include "state/state.h"

/* The stores that a function works on. */
typedef struct store_kind {
    const char *noun;
    uint32_t stores; /* a bit for each */
} store_kind;

#define STORE(store) (1U << (store))
#define LIST_STORES (STORE(TX_LISTS) | STORE(TX_PERSISTENT_LISTS))
#define DICT_STORES (STORE(TX_DICTS) | STORE(TX_PERSISTENT_DICTS))
#define TABLE_STORES (STORE(TX_TABLES) | STORE(TX_PERSISTENT_TABLES))
#define COLLECTION_STORES (LIST_STORES | DICT_STORES | TABLE_STORES)

static const store_kind of_values = {"single values", ~COLLECTION_STORES};
static const store_kind of_lists = {"lists", LIST_STORES};
static const store_kind of_dicts = {"dicts", DICT_STORES};
static const store_kind of_tables = {"tables", TABLE_STORES};
static const store_kind of_collections = {"lists, dicts or tables", COLLECTION_STORES};

/* One change to one name. It is all or nothing: a name that was new is gone again if it fails. */
typedef struct change {
    tx_state *state;
    tx_store store;
    tx_entry *entry;
    tx_error *error; /* never NULL, so that the status can be read from it */
    tx_error own_error;
} change;

static bool begin(change *c, tx_state *state, const store_kind *kind, tx_store store,
                  const char *name, tx_error *error)
{
    c->state = state;
    c->store = store;
    c->entry = NULL;
    c->error = error ? error : &c->own_error;
    if (tx_check_changeable(state, c->error) != TX_OK)
        return false;
    if ((unsigned)store >= TX_STORE_COUNT || !(kind->stores & STORE(store)))
        return tx_fail(c->error, TX_ERROR_USAGE, "store %d does not hold %s", (int)store,
                       kind->noun);
    if (!name)
        return tx_fail(c->error, TX_ERROR_USAGE, "the name is NULL");
    tx_str text = tx_str_of(name);
    c->entry = tx_open_entry(state, store, text, tx_name_hash(store, text), c->error);
    return c->entry != NULL;
}

static tx_status end(change *c, bool succeeded)
{
    if (succeeded) {
        tx_mark_set(c->state, c->store, c->entry);
        return TX_OK;
    }
    if (c->entry && !c->entry->is_set) {
        tx_unset_entry(c->state, c->store, c->entry);
        tx_sweep_captures(c->state);
    }
    return c->error->code;
}

static bool set_value(change *c, tx_value *value)
{
    if (c->store == TX_CAPTURES || (c->store == TX_SPECIALS && !strcmp(c->entry->name, "_event")))
        value->traits |= TX_IS_GAME_TEXT;
    return tx_store_text(&c->state->allocator, &c->entry->value, value, c->error);
}

tx_status tx_set(tx_state *state, tx_store store, const char *name, const char *text, size_t length,
                 tx_error *error)
{
    change c;
    tx_value value;
    return end(&c, begin(&c, state, &of_values, store, name, error) &&
                       tx_accept_text(text, length, &value, c.error) && set_value(&c, &value));
}

tx_status tx_set_empty(tx_state *state, tx_store store, const char *name, tx_error *error)
{
    change c;
    bool begun = begin(&c, state, &of_collections, store, name, error);
    if (begun)
        tx_empty_collection(&state->allocator, &c.entry->collection);
    return end(&c, begun);
}

tx_status tx_list_push(tx_state *state, tx_store store, const char *name, const char *text,
                       size_t length, tx_error *error)
{
    change c;
    tx_value value;
    return end(&c, begin(&c, state, &of_lists, store, name, error) &&
                       tx_accept_text(text, length, &value, c.error) &&
                       tx_store_item(&state->allocator, &c.entry->collection, &value, c.error));
}

static bool accept_key(const char *key, tx_value *value, tx_error *error)
{
    if (!key)
        return tx_fail(error, TX_ERROR_USAGE, "the key is NULL");
    return tx_check_utf8(tx_str_of(key), "the key", error) &&
           tx_accept_text(key, TX_STRLEN, value, error);
}

tx_status tx_dict_set(tx_state *state, tx_store store, const char *name, const char *key,
                      const char *text, size_t length, tx_error *error)
{
    change c;
    tx_value key_value, value;
    return end(&c, begin(&c, state, &of_dicts, store, name, error) &&
                       accept_key(key, &key_value, c.error) &&
                       tx_accept_text(text, length, &value, c.error) &&
                       tx_store_pair(&state->allocator, &c.entry->collection, &key_value, &value,
                                     c.error));
}

tx_status tx_table_set(tx_state *state, tx_store store, const char *name, size_t column, size_t row,
                       const char *text, size_t length, tx_error *error)
{
    change c;
    tx_value value;
    return end(&c, begin(&c, state, &of_tables, store, name, error) &&
                       tx_accept_text(text, length, &value, c.error) &&
                       tx_store_cell(&state->allocator, &c.entry->collection, column, row, &value,
                                     c.error));
}

tx_status tx_unset(tx_state *state, tx_store store, const char *name)
{
    tx_status status = tx_check_changeable(state, NULL);
    if (status != TX_OK || (unsigned)store >= TX_STORE_COUNT || !name)
        return status != TX_OK ? status : TX_ERROR_USAGE;
    tx_str text = tx_str_of(name);
    tx_entry *entry = tx_find_entry(state, store, text, tx_name_hash(store, text));
    if (entry)
        tx_unset_entry(state, store, entry);
    tx_sweep_captures(state);
    return TX_OK;
}

/* ---- Visiting ---- */

static tx_item item_at(const tx_entry *entry, tx_store store, size_t position)
{
    const tx_collection *collection = &entry->collection.view;
    const tx_value *value = &collection->items[position];
    tx_item item = {.name = entry->name};
    if (STORE(store) & LIST_STORES) {
        item.row = position + 1;
    } else if (STORE(store) & DICT_STORES) {
        item.key = collection->keys[position].data;
    } else {
        item.column = position % collection->width + 1;
        item.row = position / collection->width + 1;
        value = tx_cell(collection, item.column - 1, item.row - 1);
    }
    item.text = value->data;
    item.length = value->length;
    return item;
}

static void visit_entry(const tx_entry *entry, tx_store store, tx_item_fn *visit, void *user)
{
    tx_item item = {.name = entry->name};
    if (!tx_holds_collections(store)) {
        item.text = entry->value.data;
        item.length = entry->value.length;
        visit(user, &item);
        return;
    }
    if (entry->collection.view.count == 0)
        visit(user, &item);
    for (size_t i = 0; i < entry->collection.view.count; i++) {
        item = item_at(entry, store, i);
        visit(user, &item);
    }
}

void tx_state_visit(const tx_state *state, tx_store store, tx_item_fn *visit, void *user)
{
    if (!state || !visit || (unsigned)store >= TX_STORE_COUNT)
        return;
    tx_state_lock((tx_state *)state);
    for (const tx_registered *node = state->stores[store].first; node; node = node->next)
        visit_entry((const tx_entry *)node, store, visit, user);
    tx_state_unlock((tx_state *)state);
}
