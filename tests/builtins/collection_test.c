/* Lists, dicts and tables, stored and temporary, and what only a host can answer. */
#include <string.h>

#include "support/text_fixture.h"

static const text_case cases[] = {
    {"${l:order[1.9]} ${l:order[-4.9]} ${l:order[LAST]}", "MT MT H2"},
    {"[${l:order[0.9]}${l:order[5]}${l:order[-5]}${l:order[10^30]}${l:none[1]}]", "[]"},
    {"${l:order.get(1 + 1)} ${l:order.size(a, b)} ${l:none.size}", "ST 4 0"},
    {"${l:order.get(5)}", "!value: get finds no item 5 in a list of 4"},
    {"${l:order.indexof(mt)} ${l:order.lastindexof(x)} ${l:hits.indicesof(3, -, ::-1)}", "0 0 3-1"},
    {"${l:order.join(\"\", \"0, 4, 0:3, :0:-2\")} [${l:none.join(-, x)}]", "H2MTSTH2ST []"},
    {"${l:hits.count(3, \"1, 1, 2\")} ${l:hits.sum(2:)} ${l:order.sum}", "2 15.5 0"},
    {"${l:order.count(a, x)}", "!value: count needs a slice"},
    {"${l:order.contain(a, x)}", "!value"},
    {"${l:order.indicesof(a, -, x)}", "!value"},
    {"${l:order.join(-, x)}", "!value"},
    {"${l:order.randjoin(-, x)}", "!value"},
    {"${l:order.sum(x)}", "!value"},
    {"${l:order.min(s, x)}", "!value"},
    {"${l:order.randjoin(-, \"1, 1\")}", "MT-MT"},
    {"${?l: 0.1, \" 0.2 \", x.sum}", "0.3"},
    {"${?l: 1e308, 1e308.sum}", "!math: the sum is too large to print"},
    {"${?l: 1, 01.max} ${?l: 1, 01.min} ${?l: 7F, FFFFFFFFFFFFFFFF.max(hex)}", "1 01 7F"},
    {"${?l: b, A, a, B.min(s)} ${?l: b, A, a, B.max(s)} ${l:hits.max(\"\")}", "a B 10"},
    {"${l:order.max}", "!value: max needs every item to be a number, not 'MT'"},
    {"${l:order.max(h)}", "!value: max needs every item to be hex digits, not 'MT'"},
    {"${l:hits.max(N)}", "!value: max needs a type of n (number), h (hex) or s (string), not 'N'"},
    {"${l:none.min}", "!value: min has no items to choose from"},

    {"${d:side.get(7cd3)} [${d:side[x]}${d:none[x]}${d:side.keyof(x)}] ${d:side.keyof(x, -)}",
     "out [] -"},
    {"${d:side.get(x)}", "!value: get finds no key 'x' in the dict"},
    {"${d:side.joinvalues} ${d:side.joinvalues(-, x, 7cd2)}", "in,out,in -in"},
    {"${d:side.joinall(:, ;, 7cd3, x, 7CD2)}", "7cd3:out;;7CD2:in"},
    {"${?d: a=1, \"b = 2, 3\", c, A=4=5, .joinall(:, ;)}", "a:4;b:2, 3;c:;:"},

    {"${t:spots[last][-2]} [${t:spots[4][1]}${t:spots[1][0]}${t:none[1][1]}]", "85 []"},
    {"${t:spots.get(2, 2, none)} ${t:spots.hjoin(-)}", "100 role-x-y\nMT-100-85\nST-90-110"},
    {"${t:spots.vjoin(-, /, \"3, 1\", ::-1)} [${t:spots.hjoin(-, /, 9)}]",
     "110-85-y/ST-MT-role [//]"},
    {"${t:spots.hl(90, -1)} ${t:spots.hl(90, 9)} ${t:spots.vl(mt, 1, \"1, 3\")}", "2 0 0"},
    {"${t:spots.hl(a, 1, x)}", "!value"},
    {"${t:spots.sum(x)}", "!value"},
    {"${trl:spots[st][0]} ${trl:spots[st][-0.5]} ${trl:spots[st][last]} ${tcl:spots[X][2]}",
     "ST ST 110 90"},
    {"[${trl:spots[st][3]}${tcl:spots[z][1]}${tdl:spots[x][z]}${tdl:none[x][y]}]", "[]"},
    {"${?t: a | b, c, d | .hjoin(-, /)} ${?t: | .h} ${?t: | .hl(a, 1)}", "a--/b-c-d/-- 2 0"},
    {"${?t: 1, 2 | 01, 02.max} ${?t: 1, 2 | 01, 02.min}", "2 01"},
};

static void collections_answer(void **unused)
{
    (void)unused;
    text_fixture *f = fixture_open_sample(NULL);
    check_text_cases(f, cases, sizeof cases / sizeof *cases);
    fixture_close(f);
    check_text_cases_without_memory(cases, sizeof cases / sizeof *cases);
}

static void a_shuffle_reaches_every_order(void **unused)
{
    (void)unused;
    text_fixture *f = fixture_open(NULL);
    const char *orders = "abc acb bac bca cab cba";
    int counts[6] = {0};
    tx_vm_seed(f->vm, 1);
    for (int i = 0; i < 600; i++) {
        const char *order = strstr(orders, fixture_run(f, "${?l: a, b, c.randjoin(\"\")}"));
        assert_non_null(order);
        counts[(order - orders) / 4]++;
    }
    for (int i = 0; i < 6; i++)
        assert_in_range(counts[i], 60, 140);
    fixture_close(f);
}

static void repeated_slices_meet_the_text_limit(void **unused)
{
    (void)unused;
    text_fixture *f = fixture_open(NULL);
    assert_ok(tx_set(f->state, TX_SCALARS, "c", "${f:repeat(20000):,}", TX_STRLEN, NULL));
    assert_texts(f, {"${?l:${v:c}.count(a, \"${v:c}\")}", "!limit"},
                 {"${?t:${v:c}.hl(a, 1, \"${v:c}\")}", "!limit"},
                 {"${f:pick(0):${f:repeat(3000000):,}}", "!limit"},
                 {"${?t:${v:c}${f:repeat(20000):|}.w}", "!limit"});
    assert_in_range(f->peak_bytes, 0, 32 << 20);
    fixture_close(f);
}

static void misses_are_reported(void **unused)
{
    (void)unused;
    text_fixture *f = fixture_open_sample(NULL);
    assert_string_equal(fixture_run(f, "${l:order[9]}${d:side[x]}${t:spots[9][9]}${l:order[1]}"),
                        "MT");
    assert_int_equal(tx_vm_misses(f->vm, NULL, NULL), 3);
    fixture_close(f);
}

static tx_answer answer(void *user, const char *body, size_t length, tx_reply *reply)
{
    text_fixture *f = user;
    assert_int_equal(strlen(body), length);
    assert_int_equal(tx_state_clear(f->state), TX_ERROR_BUSY);
    if (strcmp(body, "_zone") == 0) {
        char long_message[400] = "";
        memset(long_message, 'z', sizeof long_message - 1);
        tx_reply_error(reply, long_message);
        return TX_FAILED;
    }
    const char *text = strcmp(body, "_clipboard") == 0 ? "\xFF" : "${v:a}";
    if (!strstr("_event _const[Port] _clipboard", body) || length < 6)
        return TX_NOT_FOUND;
    tx_reply_text(reply, text, TX_STRLEN);
    return TX_FOUND;
}

static void hosts_answer_special_names(void **unused)
{
    (void)unused;
    text_fixture *f = fixture_open(NULL);
    assert_ok(tx_set(f->state, TX_SCALARS, "a", "expanded", TX_STRLEN, NULL));
    assert_ok(tx_set(f->state, TX_SPECIALS, "_since", "3", 1, NULL));
    assert_texts(f, {"${_env[HOME]}", "!host: only a host can answer '_env[HOME]', and none does"},
                 {"${_idx}", "!host"}, {"${_SINCE}", "!unknown-name"});
    assert_ok(tx_vm_set_host(f->vm, &(tx_host){.user = f, .special = answer}));
    assert_texts(f, {"${_since} ${_const[Port]} ${_event}", "3 expanded ${v:a}"},
                 {"[${_env[HOME]}${_key}] ${_idx} ${_col} ${_config[x]}", "[] 0 0 0"},
                 {"${_col[1]}", "!host: the host has no answer for '_col[1]'"},
                 {"${_zone}", "!host: the host failed to answer '_zone': zzz"},
                 {"${_clipboard}", "!encoding"});
    assert_ok(tx_set(f->state, TX_SPECIALS, "_event", "say ${v:a}", TX_STRLEN, NULL));
    assert_texts(f, {"${_event}", "say ${v:a}"});
    assert_int_equal(tx_reply_text(NULL, "", 0), TX_ERROR_USAGE);
    fixture_close(f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(collections_answer),
        cmocka_unit_test(a_shuffle_reaches_every_order),
        cmocka_unit_test(repeated_slices_meet_the_text_limit),
        cmocka_unit_test(misses_are_reported),
        cmocka_unit_test(hosts_answer_special_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
