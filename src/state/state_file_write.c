/* From a state to JSON that people read and edit. What is empty or at its default is left out.
 *
 * Jansson's writer does not serve: it has one precision for a whole document, at which either 0.8
 * is 0.80000000000000004 or π is cut short, and it would copy the state past the host's allocator.
 */
#include "base/json.h"
#include "base/number.h"
#include "state/entity.h"
#include "state/state.h"
#include "trigex/state_file.h"

/* ---- Layout ---- */

/* The deepest is a row of a persistent table, or an entity's status. */
enum { MOST_DEPTH = 5 };

typedef struct writer {
    tx_write_fn *write;
    void *user;
    bool has_failed;
    struct level {
        char closer;
        bool is_on_one_line, has_items;
    } levels[MOST_DEPTH];
    int depth;

    tx_store store;       /* that is being written */
    int store_depth;      /* within its object; 0 until it has had a variable */
    const char *variable; /* the name of the open list, dict or table */
} writer;

static void put(void *user, tx_str text)
{
    writer *out = user;
    out->has_failed = out->has_failed || !out->write(out->user, text.data, text.length);
}

static void put_string(writer *out, tx_str text)
{
    tx_write_json_string(text, put, out);
}

static void put_number(writer *out, double number, bool is_float)
{
    char text[TX_NUMBER_SIZE];
    put(out, (tx_str){text, is_float ? tx_format_shortest_float(number, text)
                                     : tx_format_shortest(number, text)});
}

static void put_id(writer *out, uint32_t id)
{
    char text[TX_NUMBER_SIZE];
    put_string(out, (tx_str){text, tx_format_hex(id, 1, text)});
}

static void new_line(writer *out)
{
    put(out, (tx_str){"\n          ", 1 + 2 * (size_t)out->depth});
}

/* Starts a member of the open object or, without a key, an element of the open array. */
static void start_item(writer *out, const char *key)
{
    struct level *level = &out->levels[out->depth - 1];
    if (level->has_items)
        put(out, level->is_on_one_line ? TX_STR(", ") : TX_STR(","));
    if (!level->is_on_one_line)
        new_line(out);
    level->has_items = true;
    if (key) {
        put_string(out, tx_str_of(key));
        put(out, TX_STR(": "));
    }
}

typedef enum container { OBJECT, ARRAY, FLAT_ARRAY } container;

static void open_item(writer *out, const char *key, container kind)
{
    if (out->depth > 0)
        start_item(out, key);
    put(out, kind == OBJECT ? TX_STR("{") : TX_STR("["));
    out->levels[out->depth++] =
        (struct level){kind == OBJECT ? '}' : ']', kind == FLAT_ARRAY, false};
}

static void close_to(writer *out, int depth)
{
    while (out->depth > depth) {
        const struct level *level = &out->levels[--out->depth];
        if (level->has_items && !level->is_on_one_line)
            new_line(out);
        put(out, (tx_str){&level->closer, 1});
    }
}

/* ---- Contents ---- */

static void write_names(writer *out, const tx_bare_name *names, size_t count)
{
    if (count > 0)
        open_item(out, "names", OBJECT);
    for (size_t i = 0; i < count; i++) {
        bool is_vector = names[i].type == TX_VECTOR;
        start_item(out, names[i].name);
        put(out, is_vector ? TX_STR("[") : TX_STR(""));
        put_number(out, names[i].x, false);
        if (is_vector) {
            put(out, TX_STR(", "));
            put_number(out, names[i].y, false);
            put(out, TX_STR("]"));
        }
    }
    close_to(out, 1);
}

static void open_store(writer *out)
{
    const tx_store_info *store = &tx_stores[out->store];
    if (store->is_persistent && out->depth == 1)
        open_item(out, "persistent", OBJECT);
    open_item(out, store->key, OBJECT);
    out->store_depth = out->depth;
}

static void write_item(void *user, const tx_item *item)
{
    static const container containers[] = {
        [TX_LIST] = FLAT_ARRAY, [TX_DICT] = OBJECT, [TX_TABLE] = ARRAY};
    writer *out = user;
    tx_store_kind kind = tx_stores[out->store].kind;
    if (out->store_depth == 0)
        open_store(out);
    if (kind != TX_SINGLE_VALUE && item->name != out->variable) {
        close_to(out, out->store_depth);
        open_item(out, item->name, containers[kind]);
        out->variable = item->name;
    }
    if (!item->text)
        return;
    if (kind == TX_TABLE && item->column == 1) {
        close_to(out, out->store_depth + 1);
        open_item(out, NULL, FLAT_ARRAY);
    }
    start_item(out, kind == TX_SINGLE_VALUE ? item->name : item->marked_key);
    put_string(out, (tx_str){item->marked_text, item->marked_length});
}

/* The persistent stores are the last, so they share one object. */
static void write_stores(writer *out, const tx_state *state)
{
    for (out->store = 0; (int)out->store < TX_STORE_COUNT; out->store++) {
        out->store_depth = 0;
        tx_state_visit(state, out->store, write_item, out);
        if (out->store_depth > 0)
            close_to(out, out->store_depth - 1);
    }
    close_to(out, 1);
}

static void write_property(writer *out, const tx_entity *entity, int property)
{
    double number = tx_entity_number(entity, property);
    char digits[TX_NUMBER_SIZE];
    start_item(out, tx_property_name(property));
    tx_property_type type = tx_property_type_of(property);
    if (type == TX_PROPERTY_TEXT)
        put_string(out, tx_str_of(tx_entity_text(entity, property)));
    else if (type == TX_PROPERTY_ID)
        put_id(out, (uint32_t)number);
    else if (property == TX_P_ADDRESS) /* which may have more bits than a double */
        put(out, (tx_str){digits, tx_format_integer(entity->address, digits)});
    else
        put_number(out, number, type == TX_PROPERTY_REAL);
}

static void write_entity(writer *out, const tx_entity *entity)
{
    open_item(out, NULL, OBJECT);
    for (int property = 0; property < TX_P_COUNT; property++)
        if (!tx_has_default(entity, property))
            write_property(out, entity, property);
    if (entity->effect_count > 0)
        open_item(out, "Statuses", ARRAY);
    for (size_t i = 0; i < entity->effect_count; i++) {
        open_item(out, NULL, OBJECT);
        start_item(out, "ID");
        put_number(out, entity->effects[i].id, false);
        start_item(out, "Timer");
        put_number(out, entity->effects[i].timer, true);
        start_item(out, "Stack");
        put_number(out, entity->effects[i].stack, false);
        close_to(out, out->depth - 1);
    }
    close_to(out, 2);
}

static void write_entities(writer *out, const tx_state *state)
{
    if (tx_player(state)) {
        start_item(out, "me");
        put_id(out, tx_player(state));
    }
    uint32_t party[TX_PARTY_SIZE];
    size_t party_size = tx_party_order(state, party);
    if (party_size > 0)
        open_item(out, "party", FLAT_ARRAY);
    for (size_t i = 0; i < party_size; i++) {
        start_item(out, NULL);
        put_id(out, party[i]);
    }
    close_to(out, 1);
    if (tx_entity_next(state, NULL))
        open_item(out, "entities", ARRAY);
    for (const tx_entity *each = NULL; (each = tx_entity_next(state, each));)
        write_entity(out, each);
}

tx_status tx_state_write(const tx_state *state, const tx_bare_name *names, size_t name_count,
                         tx_write_fn *write, void *user, tx_error *error)
{
    writer out = {.write = write, .user = user};
    open_item(&out, NULL, OBJECT);
    start_item(&out, "version");
    put_number(&out, TX_STATE_FILE_VERSION, false);
    write_names(&out, names, name_count);
    write_stores(&out, state);
    write_entities(&out, state);
    close_to(&out, 0);
    new_line(&out);
    return out.has_failed ? tx_fail_status(error, TX_ERROR_HOST, "the state could not be written")
                          : TX_OK;
}
