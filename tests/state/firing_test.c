/* What running a pack needs of a state: layers, a clock, a cursor, and edits in place. */
#include <stdio.h>
#include <string.h>

#include "base/map.h"
#include "base/random.h"
#include "state/copy.h"
#include "support/plugin.h"

#define OK(call) assert_int_equal(call, TX_OK)

static void set(tx_state *state, tx_store store, const char *name, const char *text)
{
    OK(tx_set(state, store, name, text, TX_STRLEN, NULL));
}

static tx_state *layer_over(const plugin *host, tx_state *base)
{
    tx_state *layer = tx_state_new(host->engine);
    OK(tx_state_set_base(layer, base));
    return layer;
}

/* The cell in column c and row r is "cr". */
static void fill_table(tx_state *state, size_t columns, size_t rows)
{
    for (size_t i = 0; i < columns * rows; i++) {
        char text[] = {(char)('1' + i % columns), (char)('1' + i / columns)};
        OK(tx_table_set(state, TX_TABLES, "t", i % columns + 1, i / columns + 1, text, 2, NULL));
    }
}

#define assert_table(host, cells) assert_template(host, "${t:t.hjoin(\",\", \"/\")}", cells)

static void firings_share_their_folder_and_the_variables(void **state)
{
    plugin *host = *state;
    tx_state *folder = layer_over(host, host->state);
    tx_state *first = layer_over(host, folder), *second = layer_over(host, folder);
    tx_regex *regex = tx_regex_new(host->engine, "(?<n>\\d+)", TX_STRLEN, NULL);
    OK(tx_regex_match(regex, "a 12", TX_STRLEN, first, NULL, NULL));
    OK(tx_regex_match(regex, "b 30", TX_STRLEN, second, NULL, NULL));
    set(folder, TX_ENV, "Привет", "hi");
    set(host->state, TX_ENV, "привет", "hidden");
    set(host->state, TX_SCALARS, "k", "2");
    OK(tx_list_push(host->state, TX_LISTS, "l", "x", 1, NULL));
    OK(tx_entity_set_text(tx_entity_add(host->state, 0x10000001, NULL), tx_property("Name"), "Ann",
                          3, NULL));
    OK(tx_set_player(host->state, 0x10000001));

    OK(tx_vm_set_state(host->vm, first));
    assert_template(host, "${n} ${env:ПРИВЕТ} ${l:l[1]} ${_me} ${_entity[Ann].IsSelf}",
                    "12 hi x Ann 1");
    OK(tx_vm_set_state(host->vm, second));
    assert_formula(host, "${n} * ${v:k}", "60");
    assert_false(tx_size(second, TX_SCALARS, "k", NULL, NULL));
    set(folder, TX_CAPTURES, "v:k", "5");
    assert_formula(host, "${n} * ${v:k}", "150");
    assert_int_equal(tx_state_set_base(host->state, second), TX_ERROR_USAGE);
    tx_regex_free(regex);
    tx_state_free(first);
    tx_state_free(second);
    tx_state_free(folder);
}

static void the_host_moves_the_clock(void **state)
{
    plugin *host = *state;
    tx_state *firing = layer_over(host, host->state);
    OK(tx_vm_set_state(host->vm, firing));
    OK(tx_set_time(host->state, TX_TIME_NOW, 4200000 * 400000.0 + 4375));
    assert_template(host, "${_since}", "!host");
    OK(tx_set_time(firing, TX_TIME_FIRED, 4200000 * 400000.0 + 1000));
    assert_template(host, "${_since} ${_sincems} ${_timestamp} ${_timestampms}",
                    "3 3375 1680000001 1680000001000");
    assert_template(host, "${_systemtime} ${_systemtimems} ${_ET} ${n:round(${_ETprecise}, 3)}",
                    "1680000004 1680000004375 1 1.5");
    assert_formula(host, "round(nextETms(3))", "4375");
    set(host->state, TX_SPECIALS, "_since", "9");
    assert_template(host, "${_since}", "9");
    assert_int_equal(tx_set_time(firing, TX_TIME_NOW, INFINITY), TX_ERROR_USAGE);
    OK(tx_state_clear(firing));
    assert_template(host, "${_timestamp}", "!host");
    tx_state_free(firing);
}

static tx_answer echo_parts(void *user, const char *name, const char *index, const char *member,
                            tx_reply *reply)
{
    char text[100];
    assert_int_equal(tx_unset_all(user, TX_SCALARS), TX_ERROR_BUSY);
    snprintf(text, sizeof text, "%s|%s|%s", name, index ? index : "-", member ? member : "-");
    tx_reply_text(reply, text, TX_STRLEN);
    return strcmp(name, "_env") == 0 ? TX_NOT_FOUND : TX_FOUND;
}

static tx_answer echo_body(void *user, const char *body, size_t length, tx_reply *reply)
{
    (void)user;
    tx_reply_text(reply, body, length);
    return TX_FOUND;
}

static void special_names_are_matched_by_their_parts(void **state)
{
    plugin *host = *state;
    tx_state *firing = layer_over(host, host->state);
    OK(tx_vm_set_state(host->vm, firing));
    set(host->state, TX_SPECIALS, "_i", "4");
    set(host->state, TX_SPECIALS, "_const[Port]", "2019");
    set(host->state, TX_SPECIALS, "_waymark[A].X", "7");
    set(host->state, TX_SPECIALS, "reg:a", "b");
    assert_template(host, "${_loopiterator} ${_const[ Port ]} ${_wm[A]. x} ${REG: a}",
                    "4 2019 7 b");

    tx_host callbacks = {sizeof callbacks, host->state, echo_body, .parsed_special = echo_parts};
    OK(tx_vm_set_host(host->vm, &callbacks));
    assert_template(host, "${_waymark[ B ].x} ${_ET} ${EText: t} ${_const[port]} ${_env[ a]}",
                    "_wm|B|x _ffxivtime|-|- etext:|t|- _const|port|- _env[ a]");
    tx_state_free(firing);
}

static void a_cursor_answers_for_the_running_action(void **state)
{
    plugin *host = *state;
    fill_table(host->state, 3, 3);
    OK(tx_list_set(host->state, TX_LISTS, "l", 2, "b", 1, NULL));
    OK(tx_dict_set(host->state, TX_DICTS, "d", "K", "v", 1, NULL));
    OK(tx_set_cursor(host->state, TX_LISTS, "l", 0, 2, NULL));
    assert_template(host, "${_idx} ${_this}", "2 b");
    OK(tx_set_cursor(host->state, TX_DICTS, "d", 0, 1, NULL));
    assert_template(host, "${_idx} ${_key} ${_val}", "1 K v");
    OK(tx_set_cursor(host->state, TX_DICTS, "d", 0, 2, NULL));
    assert_template(host, "${_idx} [${_key}${_val}]", "2 []");
    OK(tx_set_cursor(host->state, TX_TABLES, "t", 2, 3, NULL));
    assert_template(
        host, "${_col} ${_row} ${_this} ${_col[2-1]} ${_row[last]} ${_colrl[12]} ${_rowcl[31]}",
        "2 3 23 21 33 22 33");
    assert_template(host, "${_col[x]}", "!unknown-name");
    assert_int_equal(tx_set_cursor(host->state, TX_SCALARS, "t", 1, 1, NULL), TX_ERROR_USAGE);
    OK(tx_set_cursor(host->state, TX_TABLES, NULL, 0, 0, NULL));
    assert_template(host, "${_this}", "!host");
}

static void lists_and_tables_are_edited_in_place(void **state)
{
    plugin *host = *state;
    tx_state *s = host->state;
    fill_table(s, 3, 2);
    OK(tx_insert(s, TX_TABLES, "t", TX_COLUMNS, 2, 2, NULL));
    assert_table(host, "11,,,21,31/12,,,22,32");
    OK(tx_remove(s, TX_TABLES, "t", TX_COLUMNS, 1, NULL));
    OK(tx_insert(s, TX_TABLES, "t", TX_ROWS, 1, 1, NULL));
    OK(tx_remove(s, TX_TABLES, "t", TX_ROWS, 2, NULL));
    OK(tx_remove(s, TX_TABLES, "t", TX_ROWS, 9, NULL));
    assert_table(host, ",,,/,,22,32");
    fill_table(s, 5, 2);
    OK(tx_resize(s, TX_TABLES, "t", 2, 3, NULL));
    OK(tx_resize(s, TX_TABLES, "t", 3, 3, NULL));
    OK(tx_copy(s, TX_TABLES, "t", s, TX_TABLES, "t", NULL));
    assert_table(host, "11,21,/12,22,/,,");

    tx_item item;
    size_t columns, rows;
    assert_true(tx_get(s, TX_TABLES, "t", 2, 2, &item));
    OK(tx_list_set(s, TX_LISTS, "l", 1, item.text, item.length, NULL));
    OK(tx_insert(s, TX_LISTS, "l", TX_ROWS, 4, 1, NULL));
    assert_template(host, "${l:l.join}", "22,,,");
    assert_true(tx_size(s, TX_LISTS, "l", &columns, &rows) && columns == 1 && rows == 4);
    assert_false(tx_get(s, TX_LISTS, "l", 1, 5, &item) || item.text[0]);
    OK(tx_list_set(s, TX_LISTS, "l", 4, "end", TX_STRLEN, NULL));
    OK(tx_insert(s, TX_LISTS, "l", TX_ROWS, 1, 1, NULL));
    OK(tx_insert(s, TX_LISTS, "l", TX_ROWS, 5, 1, NULL));
    assert_template(host, "${l:l.join}", ",22,,,,end");
    assert_int_equal(tx_insert(s, TX_LISTS, "l", TX_COLUMNS, 1, 1, NULL), TX_ERROR_USAGE);
    assert_int_equal(tx_insert(s, TX_LISTS, "l", TX_ROWS, 0, 1, NULL), TX_ERROR_USAGE);
    assert_int_equal(tx_copy(s, TX_LISTS, "l", s, TX_TABLES, "t", NULL), TX_ERROR_USAGE);
    OK(tx_copy(s, TX_LISTS, "l", s, TX_PERSISTENT_LISTS, "none", NULL));
    set(s, TX_CAPTURES, "c", "5");
    OK(tx_copy(s, TX_SCALARS, "v", s, TX_CAPTURES, "c", NULL));
    assert_template(host, "${el:l} ${l:l.size} ${v:v}", "1 0 5");
}

/* The model is .NET's: an array of slots, and a stack of the free ones. */
static void a_new_key_takes_the_latest_vacancy(void **state)
{
    tx_state *s = ((plugin *)*state)->state;
    char slots[64] = "";
    size_t free_slots[64], free_count = 0, used = 0;
    uint64_t random = 1;
    for (int step = 0; step < 3000; step++) {
        char key[] = {(char)('a' + tx_random_below(&random, 26)), 0};
        char *slot = memchr(slots, key[0], used);
        if (slot) {
            *slot = '\0';
            free_slots[free_count++] = (size_t)(slot - slots);
            OK(tx_dict_remove(s, TX_DICTS, "d", key, NULL));
            assert_int_equal(tx_dict_find(s, TX_DICTS, "d", key), 0);
        } else {
            slots[free_count > 0 ? free_slots[--free_count] : used++] = key[0];
            OK(tx_dict_set(s, TX_DICTS, "d", key, key, 1, NULL));
        }
        tx_item item;
        for (size_t i = 0, row = 0; i < used; i++) {
            if (!slots[i])
                continue;
            assert_true(tx_get(s, TX_DICTS, "d", 1, ++row, &item));
            assert_true(item.key[0] == slots[i] && item.text[0] == slots[i]);
            assert_int_equal(tx_dict_find(s, TX_DICTS, "d", item.key), row);
        }
    }
}

static void a_copied_state_keeps_the_vacancies(void **state)
{
    plugin *host = *state;
    tx_state *original = tx_state_new(host->engine);
    for (const char *key = "a\0b\0c\0d\0"; *key; key += 2)
        OK(tx_dict_set(original, TX_DICTS, "d", key, "", 0, NULL));
    OK(tx_dict_remove(original, TX_DICTS, "d", "c", NULL));
    OK(tx_dict_remove(original, TX_DICTS, "d", "a", NULL));
    assert_true(tx_assign_state(host->state, original, NULL));
    tx_state_free(original);
    for (const char *key = "x\0y\0z\0"; *key; key += 2)
        OK(tx_dict_set(host->state, TX_DICTS, "d", key, "", 0, NULL));
    assert_template(host, "${d:d.joinkeys}", "x,b,y,d,z");
}

static void variables_have_limits(void **state)
{
    plugin *host = *state;
    fill_table(host->state, 2, 2);
    OK(tx_state_set_limits(host->state, 1000, 4000));
    assert_int_equal(tx_resize(host->state, TX_TABLES, "t", 40, 40, NULL), TX_ERROR_LIMIT);
    assert_int_equal(tx_insert(host->state, TX_TABLES, "t", TX_ROWS, 2, SIZE_MAX, NULL),
                     TX_ERROR_LIMIT);
    assert_int_equal(tx_resize(host->state, TX_TABLES, "t", 30, 30, &host->error), TX_ERROR_LIMIT);
    assert_non_null(strstr(host->error.message, "4000 bytes"));
    assert_table(host, "11,21/12,22");
    for (int i = 0; i < 100; i++)
        OK(tx_copy(host->state, TX_TABLES, "u", host->state, TX_TABLES, "t", NULL));
}

static void an_edit_without_memory_changes_nothing(void **state)
{
    plugin *host = *state;
    tx_state *s = host->state;
    fill_table(s, 2, 2);
    OK(tx_dict_set(s, TX_DICTS, "from", "k", "1", 1, NULL));
    OK(tx_dict_set(s, TX_DICTS, "d", "old", "2", 1, NULL));
    for (size_t n = 1; host->memory.fail_at = host->memory.requests + n,
                tx_copy(s, TX_DICTS, "d", s, TX_DICTS, "from", NULL) != TX_OK;
         n++)
        assert_template(host, "${d:d.joinall}", "old=2");
    host->memory.fail_at = host->memory.requests + 1;
    assert_int_equal(tx_dict_remove(s, TX_DICTS, "d", "k", NULL), TX_ERROR_MEMORY);
    host->memory.fail_at = host->memory.requests + 2;
    assert_int_equal(tx_table_set(s, TX_TABLES, "t", 9, 9, "x", 1, NULL), TX_ERROR_MEMORY);
    assert_template(host, "${d:d.joinall}", "k=1");
    assert_table(host, "11,21/12,22");
}

static void a_map_keeps_the_order_of_its_keys(void **state)
{
    heap *memory = &((plugin *)*state)->memory;
    tx_map map = tx_map_of(&(tx_allocator){heap_allocate, memory}, sizeof(int));
    for (int key = 0; key < 1000; key++) {
        for (size_t n = 1; memory->fail_at = memory->requests + n, !tx_map_put(&map, TX_KEY(key));
             n++)
            assert_null(tx_map_get(&map, TX_KEY(key)));
        *(int *)tx_map_put(&map, TX_KEY(key)) = key;
        if (key % 2)
            tx_map_remove(&map, tx_map_get(&map, TX_KEY(key)));
    }
    int expected = 0;
    for (int *value = NULL; (value = tx_map_next(&map, value)) != NULL; expected += 2)
        assert_true(*value == expected && tx_str_equal(tx_map_key(&map, value), TX_KEY(expected)));
    assert_true(expected == 1000 && tx_map_count(&map) == 500);
    tx_map_free(&map);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        plugin_test(firings_share_their_folder_and_the_variables),
        plugin_test(the_host_moves_the_clock),
        plugin_test(special_names_are_matched_by_their_parts),
        plugin_test(a_cursor_answers_for_the_running_action),
        plugin_test(lists_and_tables_are_edited_in_place),
        plugin_test(a_new_key_takes_the_latest_vacancy),
        plugin_test(a_copied_state_keeps_the_vacancies),
        plugin_test(variables_have_limits),
        plugin_test(an_edit_without_memory_changes_nothing),
        plugin_test(a_map_keeps_the_order_of_its_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
