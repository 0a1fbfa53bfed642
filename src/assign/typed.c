/* A list, dict or table as one line of text, in both directions. */
#include "base/builder.h"
#include "base/typing.h"
#include "state/state.h"
#include "trigex/assign.h"

static bool check_store(tx_store store, tx_error *error)
{
    return (unsigned)store < TX_STORE_COUNT || tx_fail(error, TX_ERROR_USAGE, "no such store");
}

/* ---- Reading ---- */

/* A variable is built in a state of its own, so that a fault in its last item changes nothing. */
typedef struct draft {
    tx_state *state;
    tx_store store;
    tx_arena keys;
    tx_error *error;
} draft;

#define DRAFT_NAME "draft"

static tx_status add_pair(draft *made, tx_str pair)
{
    tx_fields sides = tx_fields_of(pair, "= ＝", false);
    tx_str typed_key;
    tx_take_field(&sides, &typed_key);
    if (!tx_check_separators(&(tx_fields){.rest = typed_key, .separator = sides.separator},
                             made->error))
        return TX_ERROR_SYNTAX;
    tx_arena_reset(&made->keys);
    const char *string = tx_arena_string(&made->keys, tx_unquoted(typed_key));
    if (!string)
        return tx_memory_status(made->error);
    tx_str value = tx_unquoted(tx_trim(sides.rest));
    return tx_dict_set(made->state, made->store, DRAFT_NAME, string, value.data, value.length,
                       made->error);
}

/* Short rows are padded, so a short text could otherwise ask for a vast table. */
static tx_status add_cell(draft *made, size_t column, size_t row, tx_str cell)
{
    size_t columns = 0;
    tx_size(made->state, made->store, DRAFT_NAME, &columns, NULL);
    if (row > TX_MOST_CELLS / tx_larger(columns, column))
        return tx_fail_status(made->error, TX_ERROR_LIMIT, "past the limit of %d cells in a table",
                              TX_MOST_CELLS);
    return tx_table_set(made->state, made->store, DRAFT_NAME, column, row, cell.data, cell.length,
                        made->error);
}

/* Adds the items of a list, the pairs of a dict or the cells of one row of a table. */
static tx_status add_items(draft *made, tx_fields items, size_t row)
{
    tx_store_kind kind = tx_stores[made->store].kind;
    tx_status status = TX_OK;
    tx_str item;
    for (size_t column = 1; status == TX_OK && tx_take_field(&items, &item); column++) {
        tx_str text = tx_unquoted(item);
        status = kind == TX_DICT    ? add_pair(made, item)
                 : kind == TX_TABLE ? add_cell(made, column, row, text)
                                    : tx_list_push(made->state, made->store, DRAFT_NAME, text.data,
                                                   text.length, made->error);
    }
    return status;
}

static tx_status add_all(draft *made, tx_str text)
{
    tx_fields items = tx_fields_of(text, ", ，", false);
    if (!tx_check_separators(&items, made->error))
        return TX_ERROR_SYNTAX;
    if (tx_stores[made->store].kind != TX_TABLE)
        return add_items(made, items, 1);
    tx_fields rows = tx_fields_of(text, "| ｜", false);
    tx_status status = tx_check_separators(&rows, made->error) ? TX_OK : TX_ERROR_SYNTAX;
    for (size_t row = 1; status == TX_OK && tx_take_field(&rows, &items.rest); row++)
        status = add_items(made, items, row);
    return status;
}

tx_status tx_set_typed(tx_state *state, tx_store store, const char *name, const char *text,
                       size_t length, tx_error *error)
{
    if (!check_store(store, error))
        return TX_ERROR_USAGE;
    if (!tx_holds_collections(store))
        return tx_set(state, store, name, text, length, error);
    tx_str typed = tx_trim(tx_str_given(text, length));
    if (typed.length == 0)
        return tx_set_empty(state, store, name, error);

    draft made = {tx_state_make(&state->allocator, &state->services), store, .error = error};
    if (!made.state)
        return tx_memory_status(error);
    tx_state_set_limits(made.state, state->most_items, state->most_bytes);
    tx_arena_init(&made.keys, &state->allocator, NULL, 0);
    tx_status status = add_all(&made, typed);
    if (status == TX_OK)
        status = tx_copy(state, store, name, made.state, store, DRAFT_NAME, error);
    tx_arena_free(&made.keys);
    tx_state_free(made.state);
    return status;
}

/* ---- Writing ---- */

/* Adds an item, in quotes if it would otherwise be trimmed, lost or cut at one of the separators.
 */
static void add_quoted(tx_builder *line, tx_str text, const char *separators)
{
    bool is_plain =
        text.length > 0 && tx_trim(text).length == text.length && !tx_may_open_quote(text);
    for (tx_str rest = tx_str_of(separators), each; tx_next_name(&rest, &each);)
        is_plain = is_plain && !tx_str_contains(text, each);
    tx_str quote = tx_str_of(is_plain ? "" : tx_str_has(text, '"') ? "'" : "\"");
    tx_add(line, quote);
    tx_add(line, text);
    tx_add(line, quote);
}

static void add_item(tx_builder *line, tx_store_kind kind, const tx_item *item)
{
    tx_str text = {item->marked_text, item->marked_length};
    if (item->key) {
        add_quoted(line, tx_str_of(item->marked_key), ", ， = ＝");
        tx_add_char(line, '=');
    }
    if (kind == TX_SINGLE_VALUE)
        tx_add(line, text);
    else
        add_quoted(line, text, kind == TX_TABLE ? ", ， | ｜" : ", ，");
}

tx_status tx_get_typed(const tx_state *state, tx_store store, const char *name, tx_text_fn *write,
                       void *user, tx_error *error)
{
    if (!check_store(store, error))
        return TX_ERROR_USAGE;
    tx_store_kind kind = tx_stores[store].kind;
    tx_arena arena;
    tx_arena_init(&arena, &state->allocator, NULL, 0);
    tx_builder line = tx_builder_in(&arena, SIZE_MAX / 4);
    size_t columns = 0, rows = 0;
    tx_size(state, store, name, &columns, &rows);
    for (size_t i = 0; i < columns * rows; i++) {
        tx_item item;
        tx_get(state, store, name, i % columns + 1, i / columns + 1, &item);
        if (i > 0)
            tx_add(&line, kind == TX_TABLE && i % columns == 0 ? TX_STR(" | ") : TX_STR(", "));
        add_item(&line, kind, &item);
    }
    tx_str text = tx_builder_finish(&line);
    if (line.status == TX_OK)
        write(user, text.data, text.length);
    tx_arena_free(&arena);
    return line.status == TX_OK ? TX_OK : tx_memory_status(error);
}
