/* A change of the state that runs out of memory, at whichever allocation, changes nothing. */
#include <stdio.h>
#include <stdlib.h>

#include "support/samples.h"

static const char long_text[] = "a text that is too long to be kept without memory of its own, "
                                "and longer than any that it replaces";

enum { CHANGE_COUNT = 12 };

static tx_status set_entity(tx_state *state, bool effects)
{
    static const tx_effect many[40] = {{50, 1, 9.5F}};
    tx_entity *me = tx_entity_find(state, 0x10FF0001);
    return effects ? tx_entity_set_effects(me, many, COUNT(many), NULL)
                   : tx_entity_set_text(me, tx_property("Name"), long_text, TX_STRLEN, NULL);
}

/* Each round uses new names, so that the tables have to grow at some point. */
static tx_status change(tx_state *state, int kind, unsigned round)
{
    tx_error error;
    char name[32];
    snprintf(name, sizeof name, "name%u", round);
    switch (kind) {
    case 0:
        return tx_set(state, TX_SCALARS, round ? name : "sum", long_text, TX_STRLEN, NULL);
    case 1:
        return tx_set(state, TX_CAPTURES, round ? name : "word", long_text, TX_STRLEN, NULL);
    case 2:
        return tx_list_push(state, TX_LISTS, "order", long_text, TX_STRLEN, NULL);
    case 3:
        return tx_list_push(state, TX_LISTS, name, long_text, TX_STRLEN, NULL);
    case 4:
        return tx_dict_set(state, TX_DICTS, "side", round ? name : "LIMIT", long_text, 90, NULL);
    case 5:
        return tx_dict_set(state, TX_DICTS, name, long_text, long_text, TX_STRLEN, NULL);
    case 6:
        return tx_table_set(state, TX_TABLES, "grid", 1 + round, 1 + round % 7, long_text, 90,
                            NULL);
    case 7:
        return tx_table_set(state, TX_TABLES, name, 2, 3, long_text, TX_STRLEN, NULL);
    case 8:
        return tx_set_empty(state, TX_LISTS, round ? name : "order", NULL);
    case 9:
        return tx_entity_add(state, round + 1, &error) ? TX_OK : error.code;
    default:
        return set_entity(state, kind == 10);
    }
}

static void mix(uint64_t *hash, const char *text, size_t number)
{
    for (; text && *text; text++)
        *hash = *hash * 31 + (unsigned char)*text;
    *hash = *hash * 1000003 + number;
}

static void mix_item(void *user, const tx_item *item)
{
    mix(user, item->name, item->column);
    mix(user, item->key, item->row);
    mix(user, item->text, item->length);
}

static uint64_t fingerprint(const tx_state *state)
{
    uint64_t hash = 0;
    for (tx_store store = TX_CAPTURES; store <= TX_PERSISTENT_TABLES; store++)
        tx_state_visit(state, store, mix_item, &hash);
    for (tx_entity *e = tx_entity_next(state, NULL); e; e = tx_entity_next(state, e)) {
        size_t effects;
        tx_entity_effects(e, &effects);
        mix(&hash, tx_entity_text(e, tx_property("Name")), effects);
    }
    return hash;
}

static void change_despite_failures(plugin *host, int kind, unsigned round)
{
    uint64_t before = fingerprint(host->state);
    for (size_t number = 1;; number++) {
        size_t refusals = host->memory.refusals;
        host->memory.fail_at = host->memory.requests + number;
        tx_status status = change(host->state, kind, round);
        assert_int_equal(status, host->memory.refusals > refusals ? TX_ERROR_MEMORY : TX_OK);
        if (status == TX_OK)
            return;
        assert_int_equal(fingerprint(host->state), before);
    }
}

static void a_failed_change_leaves_the_state_as_it_was(void **state)
{
    (void)state;
    for (int kind = 0; kind < CHANGE_COUNT; kind++) {
        plugin *starved = open_with_samples(NULL), *fed = open_with_samples(NULL);
        for (unsigned round = 0; round < 40; round++) {
            change_despite_failures(starved, kind, round);
            assert_int_equal(change(fed->state, kind, round), TX_OK);
            assert_int_equal(fingerprint(starved->state), fingerprint(fed->state));
        }
        assert_true(starved->memory.refusals > 0);
        plugin_close(starved);
        plugin_close(fed);
    }
}

#if TX_HAVE_PCRE2
static tx_status match_line(plugin *host, const char *line)
{
    bool matched;
    tx_regex *regex =
        tx_regex_new(host->engine, "^(?<word>\\w+) (\\d+) (?<rest>.*)$", TX_STRLEN, &host->error);
    tx_status status = regex ? tx_regex_match(regex, line, TX_STRLEN, host->state, &matched, NULL)
                             : host->error.code;
    tx_regex_free(regex);
    return status;
}

static void a_failed_match_leaves_the_captures_as_they_were(void **state)
{
    (void)state;
    char *line = repeated("out 12 ", long_text, 1, "");
    size_t number = 0;
    for (size_t refusals = 1; refusals > 0;) {
        plugin *host = open_with_samples(NULL);
        uint64_t before = fingerprint(host->state);
        host->memory.fail_at = host->memory.requests + ++number;
        tx_status status = match_line(host, line);
        refusals = host->memory.refusals;
        host->memory.fail_at = 0;
        if (status != TX_OK) {
            assert_int_equal(status, TX_ERROR_MEMORY);
            assert_int_equal(fingerprint(host->state), before);
            assert_int_equal(match_line(host, line), TX_OK);
        }
        assert_template(host, "${word} $1", "out 12");
        plugin_close(host);
    }
    assert_true(number > 4);
    free(line);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_change_leaves_the_state_as_it_was),
#if TX_HAVE_PCRE2
        cmocka_unit_test(a_failed_match_leaves_the_captures_as_they_were),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
