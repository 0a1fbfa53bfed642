/* Captures and variables, through the public API. */
#include <stdio.h>
#include <string.h>

#include "support/text_fixture.h"

enum { MANY = 100000 };

static void describe_item(void *user, const tx_item *item)
{
    char *text = user;
    size_t used = strlen(text);
    snprintf(text + used, 4096 - used, "%s/%s/%zu/%zu=%s ", item->name, item->key ? item->key : "",
             item->column, item->row, item->text ? item->text : "(empty)");
}

static const char *describe(const tx_state *state)
{
    static char text[4096];
    text[0] = '\0';
    for (int store = TX_CAPTURES; store <= TX_PERSISTENT_TABLES; store++)
        tx_state_visit(state, store, describe_item, text);
    return text;
}

static void set(text_fixture *f, tx_store store, const char *name, const char *text)
{
    assert_ok(tx_set(f->state, store, name, text, TX_STRLEN, NULL));
}

static const char *numbered(const char *prefix, size_t number)
{
    static char text[64];
    snprintf(text, sizeof text, "%s%zu", prefix, number);
    return text;
}

static void stores_are_separate(void **unused)
{
    (void)unused;
    text_fixture *f = fixture_open(NULL);
    set(f, TX_CAPTURES, "a", "capture");
    set(f, TX_SCALARS, "a", "scalar");
    set(f, TX_PERSISTENT_SCALARS, "a", "kept");
    set(f, TX_ENV, "Größe", "1");
    set(f, TX_ENV, "GRößE", "2");
    assert_ok(tx_list_push(f->state, TX_PERSISTENT_LISTS, "a", "item", 4, NULL));
    assert_texts(f, {"${a} ${v:a} ${pv:a} ${pl:a[1]} ${env:größe}", "capture scalar kept item 2"},
                 {"[${v:A}${l:a[1]}${env:a}]", "[]"});
    assert_ok(tx_unset(f->state, TX_ENV, "größe"));
    assert_ok(tx_unset(f->state, TX_SCALARS, "absent"));
    assert_ok(tx_unset_all(f->state, TX_PERSISTENT_LISTS));
    assert_string_equal(describe(f->state), "a//0/0=capture a//0/0=scalar a//0/0=kept ");
    fixture_close(f);
}

static void visits_keep_order(void **unused)
{
    (void)unused;
    text_fixture *f = fixture_open(NULL);
    set(f, TX_SCALARS, "z", "1");
    set(f, TX_SCALARS, "m", "2");
    set(f, TX_SCALARS, "a", "3");
    set(f, TX_SCALARS, "z", "");
    assert_ok(tx_unset(f->state, TX_SCALARS, "m"));
    set(f, TX_SCALARS, "m", "5");
    assert_ok(tx_set_empty(f->state, TX_LISTS, "none", NULL));
    assert_ok(tx_list_push(f->state, TX_LISTS, "l", "x", 1, NULL));
    assert_ok(tx_dict_set(f->state, TX_DICTS, "d", "Key", "1", 1, NULL));
    assert_ok(tx_dict_set(f->state, TX_DICTS, "d", "", "2", 1, NULL));
    assert_ok(tx_dict_set(f->state, TX_DICTS, "d", "KEY", "3", 1, NULL));
    assert_ok(tx_table_set(f->state, TX_TABLES, "t", 1, 2, "c", 1, NULL));
    assert_ok(tx_table_set(f->state, TX_TABLES, "t", 2, 1, "b", 1, NULL));
    assert_string_equal(describe(f->state),
                        "z//0/0= a//0/0=3 m//0/0=5 none//0/0=(empty) l//0/1=x d/Key/0/0=3 d//0/0=2 "
                        "t//1/1= t//2/1=b t//1/2=c t//2/2= ");
    fixture_close(f);
}

static void emptying_forgets_old_items(void **unused)
{
    (void)unused;
    text_fixture *f = fixture_open_sample(NULL);
    assert_ok(tx_set_empty(f->state, TX_TABLES, "spots", NULL));
    assert_ok(tx_set_empty(f->state, TX_DICTS, "side", NULL));
    assert_ok(tx_table_set(f->state, TX_TABLES, "spots", 2, 2, "x", 1, NULL));
    assert_ok(tx_dict_set(f->state, TX_DICTS, "side", "7cd4", "new", 3, NULL));
    assert_texts(f, {"${t:spots.hjoin(\",\", /)} ${d:side.joinall} ${d:side.ekey(7CD2)}",
                     ",/,x 7cd4=new 0"});
    fixture_close(f);
}

static void slots_outlast_their_captures(void **unused)
{
    (void)unused;
    text_fixture *f = fixture_open(NULL);
    int slot = tx_capture_slot(f->state, "x", NULL);
    assert_int_equal(tx_capture_slot(f->state, "x", NULL), slot);
    assert_texts(f, {"${x}", "!unknown-name"});
    for (size_t i = 0; i < 5000; i++) {
        set(f, TX_CAPTURES, numbered("other", i), "1");
        assert_ok(tx_state_clear(f->state));
    }
    assert_ok(tx_set_capture(f->state, slot, "${v:a}", TX_STRLEN, NULL));
    set(f, TX_CAPTURES, "v:odd", "hides");
    assert_texts(f, {"${x} ${v:odd}", "${v:a} hides"});
    assert_ok(tx_unset(f->state, TX_CAPTURES, "v:odd"));
    assert_texts(f, {"[${v:odd}]", "[]"});
    fixture_close(f);
}

static void steady_changes_do_not_allocate(void **unused)
{
    (void)unused;
    text_fixture *f = fixture_open(NULL);
    int slot = tx_capture_slot(f->state, "x", NULL);
    size_t warm = 0;
    for (size_t i = 0; i < 100; i++) {
        warm = i == 1 ? f->allocations : warm;
        assert_ok(tx_unset_all(f->state, TX_CAPTURES));
        assert_ok(tx_set_capture(f->state, slot, numbered("", i), TX_STRLEN, NULL));
        set(f, TX_CAPTURES, "name", i % 2 ? "" : "a name that is longer than the smallest buffer");
        set(f, TX_SCALARS, "n", numbered("", i));
        assert_ok(tx_set_empty(f->state, TX_DICTS, "d", NULL));
        assert_ok(tx_dict_set(f->state, TX_DICTS, "d", numbered("k", i), "v", 1, NULL));
    }
    assert_int_equal(f->allocations, warm);
    fixture_close(f);
}

static void churn_keeps_memory_bounded(void **unused)
{
    (void)unused;
    text_fixture *f = fixture_open(NULL);
    size_t before = f->bytes;
    for (size_t i = 0; i < MANY; i++) {
        for (tx_store store = TX_CAPTURES; store <= TX_SCALARS; store++) {
            set(f, store, numbered("n", i), "value");
            assert_ok(tx_unset(f->state, store, numbered("n", i)));
        }
        assert_non_null(tx_entity_add(f->state, i + 1, NULL));
        assert_ok(tx_entity_remove(f->state, i + 1));
    }
    assert_in_range(f->peak_bytes - before, 0, 256 << 10);
    fixture_close(f);
}

static void large_collections_work(void **unused)
{
    (void)unused;
    text_fixture *f = fixture_open(NULL);
    for (size_t i = 1; i <= MANY; i++) {
        assert_ok(tx_list_push(f->state, TX_LISTS, "l", numbered("", i), TX_STRLEN, NULL));
        assert_ok(tx_dict_set(f->state, TX_DICTS, "d", numbered("键k", i), "2", 1, NULL));
        assert_ok(tx_table_set(f->state, TX_TABLES, "t", (i + 1) / 2, 2 - i % 2, numbered("", i),
                               TX_STRLEN, NULL));
        set(f, TX_SCALARS, numbered("v", i), "3");
    }
    assert_texts(f, {"${l:l.sum} ${d:d.sum} ${d:d[键K77777]} ${v:v99999}", "5000050000 200000 2 3"},
                 {"${t:t.w} ${t:t.sum} ${t:t[40000][2]} ${t:t.sum(:, 1)}",
                  "50000 5000050000 80000 2500000000"});
    size_t full = f->bytes;
    assert_ok(tx_set_empty(f->state, TX_LISTS, "l", NULL));
    assert_true(f->bytes < full - MANY);
    fixture_close(f);
}

static void faulty_calls_are_refused(void **unused)
{
    (void)unused;
    text_fixture *f = fixture_open(NULL);
    tx_state *s = f->state;
    int slot = tx_capture_slot(s, "x", NULL);
    size_t huge = ((size_t)1 << 30) + 1;
    assert_int_equal(tx_set(s, TX_SCALARS, "a", "ab\xFF", 3, &f->error), TX_ERROR_ENCODING);
    assert_int_equal(f->error.start, 2);
    assert_int_equal(tx_set(s, TX_SCALARS, "\xC0", "", 0, NULL), TX_ERROR_ENCODING);
    assert_int_equal(tx_dict_set(s, TX_DICTS, "d", "\x80", "", 0, NULL), TX_ERROR_ENCODING);
    assert_int_equal(tx_set_capture(s, slot, "\xED\xA0\x80", 3, NULL), TX_ERROR_ENCODING);
    assert_int_equal(tx_set_capture(s, slot, "", huge, NULL), TX_ERROR_LIMIT);
    assert_int_equal(tx_list_push(s, TX_LISTS, "l", "", huge, NULL), TX_ERROR_LIMIT);
    assert_int_equal(tx_table_set(s, TX_TABLES, "t", SIZE_MAX, SIZE_MAX, "", 0, NULL),
                     TX_ERROR_LIMIT);
    assert_int_equal(tx_table_set(s, TX_TABLES, "t", 5000, 5000, "", 0, NULL), TX_ERROR_LIMIT);
    assert_int_equal(tx_table_set(s, TX_TABLES, "t", 0, 1, "", 0, NULL), TX_ERROR_USAGE);
    assert_int_equal(tx_set(s, TX_LISTS, "a", "", 0, &f->error), TX_ERROR_USAGE);
    assert_string_equal(f->error.message, "store 4 is not of the kind that this call needs");
    assert_int_equal(tx_set(s, 99, "a", "", 0, NULL), TX_ERROR_USAGE);
    assert_int_equal(tx_set(s, TX_SCALARS, NULL, "", 0, NULL), TX_ERROR_USAGE);
    assert_int_equal(tx_set(NULL, TX_SCALARS, "a", "", 0, NULL), TX_ERROR_USAGE);
    assert_int_equal(tx_dict_set(s, TX_DICTS, "d", NULL, "", 0, NULL), TX_ERROR_USAGE);
    assert_int_equal(tx_set_empty(s, TX_SCALARS, "a", NULL), TX_ERROR_USAGE);
    assert_int_equal(tx_set_capture(s, slot + 1, "", 0, NULL), TX_ERROR_USAGE);
    assert_int_equal(tx_set_capture(s, -1, "", 0, NULL), TX_ERROR_USAGE);
    assert_int_equal(tx_unset(s, 99, "a"), TX_ERROR_USAGE);
    assert_int_equal(tx_unset_all(s, 99), TX_ERROR_USAGE);
    assert_int_equal(tx_capture_slot(s, NULL, NULL), -1);
    assert_int_equal(tx_capture_slot(s, "\xFF", NULL), -1);
    tx_state_visit(s, 99, describe_item, NULL);
    assert_string_equal(describe(s), "");
    fixture_close(f);
}

static void try_changes(void *state, const tx_item *item)
{
    assert_int_equal(tx_unset(state, TX_CAPTURES, item->name), TX_ERROR_BUSY);
    assert_int_equal(tx_set(state, TX_SCALARS, "a", "", 0, NULL), TX_ERROR_BUSY);
    assert_int_equal(tx_set_capture(state, 0, "", 0, NULL), TX_ERROR_BUSY);
    assert_int_equal(tx_capture_slot(state, "y", NULL), -1);
    assert_int_equal(tx_state_clear(state), TX_ERROR_BUSY);
    assert_null(tx_entity_add(state, 1, NULL));
}

static void a_visit_cannot_change_the_state(void **unused)
{
    (void)unused;
    text_fixture *f = fixture_open(NULL);
    assert_ok(tx_set_capture(f->state, tx_capture_slot(f->state, "x", NULL), "1", 1, NULL));
    tx_state_visit(f->state, TX_CAPTURES, try_changes, f->state);
    assert_ok(tx_state_clear(f->state));
    fixture_close(f);
}

static tx_status make_change(tx_state *state, size_t step)
{
    const char *text = step % 2 && step % 5 ? "short" : "a text that outgrows the first buffer";
    size_t round = step / 5 + 1;
    int slot;
    switch (step % 5) {
    case 0:
        return tx_set(state, TX_ENV, "name", text, round * 4, NULL);
    case 1:
        return tx_list_push(state, TX_LISTS, "l", text, TX_STRLEN, NULL);
    case 2:
        return tx_dict_set(state, TX_DICTS, "d", numbered("k", round % 6), text, TX_STRLEN, NULL);
    case 3:
        return tx_table_set(state, TX_TABLES, "t", round, round % 3 + 1, text, TX_STRLEN, NULL);
    default:
        slot = tx_capture_slot(state, numbered("c", round), NULL);
        return slot < 0 ? TX_ERROR_MEMORY : tx_set_capture(state, slot, text, TX_STRLEN, NULL);
    }
}

static void a_failed_change_changes_nothing(void **unused)
{
    (void)unused;
    text_fixture *f = fixture_open(NULL), *reference = fixture_open(NULL);
    char expected[4096] = "";
    for (size_t step = 0; step < 40; step++) {
        for (size_t allowed = 0;; allowed++) {
            f->fail_from = f->allocations + allowed;
            tx_status status = make_change(f->state, step);
            if (status == TX_OK)
                break;
            assert_int_equal(status, TX_ERROR_MEMORY);
            assert_string_equal(describe(f->state), expected);
        }
        assert_ok(make_change(reference->state, step));
        snprintf(expected, sizeof expected, "%s", describe(reference->state));
        assert_string_equal(describe(f->state), expected);
    }
    fixture_close(f);
    fixture_close(reference);
}

static void a_state_outlives_its_engine(void **unused)
{
    (void)unused;
    tx_engine *engine = tx_engine_new(NULL);
    tx_state *state = tx_state_new(engine);
    tx_engine_free(engine);
    assert_ok(tx_dict_set(state, TX_DICTS, "d", "é", "1", 1, NULL));
    text_fixture *f = fixture_open(NULL);
    assert_ok(tx_vm_set_state(f->vm, state));
    assert_texts(f, {"${d:d[é]}", "1"});
    fixture_close(f);
    tx_state_free(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stores_are_separate),
        cmocka_unit_test(visits_keep_order),
        cmocka_unit_test(emptying_forgets_old_items),
        cmocka_unit_test(slots_outlast_their_captures),
        cmocka_unit_test(steady_changes_do_not_allocate),
        cmocka_unit_test(churn_keeps_memory_bounded),
        cmocka_unit_test(large_collections_work),
        cmocka_unit_test(faulty_calls_are_refused),
        cmocka_unit_test(a_visit_cannot_change_the_state),
        cmocka_unit_test(a_failed_change_changes_nothing),
        cmocka_unit_test(a_state_outlives_its_engine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
