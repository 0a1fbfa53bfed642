/* The promises of trigex.h about engines, bare names, programs and VMs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/command.h"
#include "support/plugin.h"

static void null_is_harmless_where_it_is_allowed(void **state)
{
    plugin *host = *state;
    tx_engine_free(NULL);
    tx_program_free(NULL);
    tx_vm_free(NULL);
    tx_state_free(NULL);
    tx_regex_free(NULL);
    assert_string_equal(tx_version(), TX_VERSION);

    plugin_set(host, TX_SCALARS, "a", "5");
    assert_int_equal(tx_vm_set_state(host->vm, NULL), TX_OK);
    assert_template(host, "[${v:a}$1${env:a}${l:a[1]}${d:a[b]}${t:a[1][1]}${_me.Name}]", "[]");
    assert_template(host, "${ev:a} ${l:a.size} ${_entity[X > 1].x} ${_party[1].x}", "0 0 0 0");
    assert_template(host, "${a}", "!unknown-name");
    assert_int_equal(tx_vm_set_state(host->vm, host->state), TX_OK);
    assert_template(host, "${v:a}", "5");
}

static void text_is_copied_and_ends_at_its_length(void **state)
{
    plugin *host = *state;
    char name[] = "x", source[] = "x + ${v:a}23456";
    plugin_bind(host, name, 1);
    tx_program *program = tx_compile(host->engine, TX_FORMULA, source, 11, NULL);
    memset(source, '#', sizeof source);
    name[0] = 'y';
    plugin_set(host, TX_SCALARS, "a", "3*");
    assert_string_equal(plugin_run(host, program), "7");
    tx_program_free(program);

    tx_result result;
    program = tx_compile(host->engine, TX_TEMPLATE, "a\0${v:a}\r\n⏎", 13, NULL);
    assert_int_equal(tx_run(host->vm, program, &result, NULL), TX_OK);
    assert_int_equal(result.type, TX_TEXT);
    assert_int_equal(result.length, 6);
    assert_memory_equal(result.text, "a\0003*\n\n", 7);
    tx_program_free(program);
}

static void a_result_lasts_until_the_next_run(void **state)
{
    plugin *host = *state;
    static const char *const sources[] = {"${v:a}", "first", "${s:first}"};
    for (size_t i = 0; i < COUNT(sources); i++) {
        tx_result result;
        plugin_set(host, TX_SCALARS, "a", "first");
        const tx_program *program = plugin_compile(host, TX_TEMPLATE, sources[i]);
        assert_int_equal(tx_run(host->vm, program, &result, NULL), TX_OK);
        plugin_compile(host, TX_TEMPLATE, "another");
        plugin_set(host, TX_SCALARS, "a", "other");
        assert_int_equal(tx_state_clear(host->state), TX_OK);
        assert_string_equal(result.text, "first");
    }
}

static void a_split_character_still_gives_valid_text(void **state)
{
    assert_template(*state, "${f:substring(0, 1):😀}", "\uFFFD");
    assert_template(*state, "${f:toupper:a${f:substring(1):😀}}", "A\uFFFD");
    assert_template(*state, "${f:substring(0, 1):😀}${f:substring(1):😀}", "😀");
}

static void a_long_text_is_found_like_a_short_one(void **state)
{
    char *needle = repeated("", "ab", 50, "c"), *text = repeated("", "ab", 80, "c");
    plugin_set(*state, TX_SCALARS, "needle", needle);
    plugin_set(*state, TX_SCALARS, "text", text);
    assert_template(*state, "${f:indexof(${v:needle}):${v:needle}${v:text}}", "0");
    assert_template(*state, "${f:indexof(${v:needle}):${v:text}}", "60");
    assert_template(*state, "${f:indexof(${v:needle}c):${v:text}${v:text}}", "-1");
    free(needle), free(text);
}

static void run_number_gives_only_numbers(void **state)
{
    plugin *host = *state;
    double number = 7;
    plugin_bind(host, "x", 0);
    plugin_compile(host, TX_FORMULA, "vec(x, 2)");
    assert_int_equal(tx_run_number(host->vm, host->program, &number, NULL), TX_ERROR_TYPE);
    plugin_compile(host, TX_TEMPLATE, "1");
    assert_int_equal(tx_run_number(host->vm, host->program, &number, NULL), TX_ERROR_TYPE);
    plugin_compile(host, TX_FORMULA, "1/x");
    assert_int_equal(tx_run_number(host->vm, host->program, &number, NULL), TX_ERROR_MATH);
    plugin_compile(host, TX_FORMULA, "-x");
    assert_int_equal(tx_run_number(host->vm, host->program, &number, NULL), TX_OK);
    assert_true(number == 0 && !signbit(number));
}

static void wrong_calls_are_refused(void **state)
{
    plugin *host = *state, *other = plugin_open(NULL);
    const tx_program *foreign = plugin_compile(other, TX_FORMULA, "1");
    tx_result result;
    double number;
    for (int pastes = 0; pastes < 2; pastes++) {
        tx_vm_set_option(host->vm, TX_OPTION_ALWAYS_PASTE, pastes);
        assert_int_equal(tx_run(host->vm, foreign, &result, &host->error), TX_ERROR_USAGE);
        assert_contains(host->error.message, "engine");
        assert_int_equal(tx_run_number(host->vm, foreign, &number, NULL), TX_ERROR_USAGE);
        assert_int_equal(tx_run_number(host->vm, NULL, &number, NULL), TX_ERROR_USAGE);
        assert_int_equal(tx_run_columns(host->vm, foreign, NULL, 0, 1, &number, NULL, NULL, NULL),
                         TX_ERROR_USAGE);
    }
    assert_null(tx_compile(host->engine, (tx_mode)2, "1", 1, &host->error));
    assert_int_equal(host->error.code, TX_ERROR_USAGE);
    assert_int_equal(tx_vm_set_option(host->vm, (tx_option)99, true), TX_ERROR_USAGE);
    assert_int_equal(tx_vm_set_simd(host->vm, (tx_simd)99), TX_ERROR_UNSUPPORTED);
    assert_int_equal(tx_vm_set_simd(host->vm, TX_SIMD_PORTABLE), TX_OK);
    assert_int_equal(tx_vm_simd(host->vm), TX_SIMD_PORTABLE);
    assert_formula(host, "1 + 1", "2");
    plugin_close(other);
}

static void a_bare_name_is_its_whole_value(void **state)
{
    plugin *host = *state;
    plugin_bind(host, "x", -3);
    plugin_bind(host, "θ", 0.5);
    plugin_bind(host, "e", 10);
    plugin_bind(host, "目标", 4);
    plugin_bind_vector(host, "boss", 3, 4);
    plugin_set(host, TX_CAPTURES, "name", "x");
    assert_formula(host, "x^2", "9");
    assert_formula(host, "x %% 4", "1");
    assert_formula(host, "2x + x(2) + 目标", "-8");
    assert_formula(host, "θ + θ(0, 0, 0, 1)", "0.5");
    assert_formula(host, "e + 1e1", "20");
    assert_formula(host, "x == -3 && (x ?? 1) = -3", "1");
    assert_formula(host, "X", "!unknown-name");
    assert_formula(host, "${name}^2", "9");
    assert_formula(host, "len(x) + hex2dec(e)", "15");
    assert_formula(host, "boss * 2", "6, 8");
    assert_formula(host, "boss.x + boss.y + boss.r + d(boss, 0, 0)", "17");
    assert_template(host, "x ${n: x} ${?l: a, b, c [x]}", "x -3 a");
}

static void a_binding_holds_for_programs_compiled_later(void **state)
{
    plugin *host = *state;
    plugin_set(host, TX_CAPTURES, "1", "pi > 3");
    tx_program *plain = tx_compile(host->engine, TX_FORMULA, "pi > 3", TX_STRLEN, NULL);
    tx_program *pasted = tx_compile(host->engine, TX_FORMULA, "$1", TX_STRLEN, NULL);
    assert_string_equal(plugin_run(host, pasted), "1");
    plugin_bind(host, "pi", 0);
    assert_formula(host, "$1", "0");
    assert_string_equal(plugin_run(host, plain), "1");
    assert_string_equal(plugin_run(host, pasted), "1");
    tx_program_free(plain);
    tx_program_free(pasted);
}

static void names_get_lasting_slots(void **state)
{
    plugin *host = *state;
    double *inputs = tx_vm_inputs(host->vm);
    for (int slot = 0; slot < TX_INPUT_SLOTS; slot++)
        assert_true(inputs[slot] == 0);
    assert_int_equal(plugin_bind(host, "a", 1), 0);
    assert_int_equal(plugin_bind_vector(host, "v", 2, 3), 1);
    assert_int_equal(tx_bind_number(host->engine, "a", NULL), 0);
    assert_int_equal(tx_bind_vector(host->engine, "v", NULL), 1);
    assert_int_equal(plugin_bind(host, "v", 4), 3);
    for (int slot = 4; slot < TX_INPUT_SLOTS - 1; slot++) {
        char name[16];
        snprintf(name, sizeof name, "n%d", slot);
        assert_int_equal(plugin_bind(host, name, slot), slot);
    }
    assert_int_equal(tx_bind_vector(host->engine, "last", &host->error), -1);
    assert_int_equal(host->error.code, TX_ERROR_LIMIT);
    assert_int_equal(plugin_bind(host, "last", 0.5), TX_INPUT_SLOTS - 1);
    assert_int_equal(tx_bind_number(host->engine, "more", NULL), -1);
    assert_formula(host, "a + v + n1022 + last", "1027.5");
    assert_ptr_equal(tx_vm_inputs(host->vm), inputs);
}

static void a_formula_with_many_registers_still_reads_the_inputs(void **state)
{
    plugin *host = *state;
    enum { TERMS = 3000 };
    char *source = repeated("", "x*0000+", TERMS, "0");
    for (size_t i = 0; i < TERMS; i++) {
        snprintf(source + 7 * i, 7, "x*%04zu", i);
        source[7 * i + 6] = '+';
    }
    plugin_bind(host, "x", 2);
    assert_formula(host, source, "8997000");
    double number;
    plugin_compile(host, TX_FORMULA, source);
    tx_vm_inputs(host->vm)[0] = 4;
    assert_int_equal(tx_run_number(host->vm, host->program, &number, NULL), TX_OK);
    assert_near(number, 17994000, 0);
    free(source);
}

static void a_name_must_be_one_word(void **state)
{
    plugin *host = *state;
    static const char *const names[] = {"",    "a b",  "a+b", "2x", ".5", "a(",
                                        "a,b", "${a}", "√a",  "a°", "a.x"};
    for (size_t i = 0; i < COUNT(names); i++) {
        assert_int_equal(tx_bind_number(host->engine, names[i], &host->error), -1);
        assert_int_equal(host->error.code, TX_ERROR_NAME);
        assert_int_equal(tx_bind_vector(host->engine, names[i], NULL), -1);
    }
    assert_int_equal(tx_bind_number(host->engine, "\xFF", &host->error), -1);
    assert_int_equal(host->error.code, TX_ERROR_ENCODING);
}

static void an_input_that_is_not_finite_fails_the_run_that_reads_it(void **state)
{
    static const char *const sources[] = {"x",
                                          "0 * x",
                                          "1 / x",
                                          "x > 0",
                                          "x ? 1 : 1",
                                          "x^0",
                                          "1^x",
                                          "min(x, 0)",
                                          "max(x, 0)",
                                          "arctan(x)",
                                          "tanh(x)",
                                          "sign(x)",
                                          "exp(-abs(x))",
                                          "x == 1",
                                          "x == a",
                                          "x ?? 1",
                                          "!x",
                                          "x & 0",
                                          "1 % x",
                                          "atan2(1, x)",
                                          "in(1, 1, x)",
                                          "x || 1",
                                          "vec(1, x).x",

                                          "roundvec(x, 1, 8)",
                                          "between(1, 2, x)"};
    const double values[] = {NAN, INFINITY, -INFINITY};
    for (size_t v = 0; v < COUNT(values); v++) {
        plugin_bind(*state, "x", values[v]);
        for (size_t i = 0; i < COUNT(sources); i++)
            assert_formula(*state, sources[i], "!math");
        assert_formula(*state, "(1 ? 2 : x) + (0 && x) + (1 || x)", "3");
    }
}

static const char *draw(plugin *host, uint64_t seed)
{
    tx_vm_seed(host->vm, seed);
    return plugin_evaluate(host, TX_TEMPLATE,
                           "${n: random(0, 1e9)} ${?l: a, b, c, d, e, f, g, h.randjoin}");
}

static void a_seed_makes_random_repeatable(void **state)
{
    plugin *host = *state, *other = plugin_open(NULL);
    const char *unseeded = "random(0, 2e9) + random(0, 2e9) / 1e4";
    assert_string_not_equal(plugin_evaluate(host, TX_FORMULA, unseeded),
                            plugin_evaluate(other, TX_FORMULA, unseeded));
    assert_string_equal(draw(host, 1), draw(other, 1));
    assert_string_not_equal(draw(host, 1), draw(other, 2));
    tx_vm_set_option(other->vm, TX_OPTION_ALWAYS_PASTE, true);
    assert_string_equal(draw(host, 0), draw(other, 0));
    plugin_close(other);
}

static void random_is_drawn_anew_at_every_call(void **state)
{
    plugin *host = *state;
    int seen[5] = {0};
    tx_vm_seed(host->vm, 1);
    plugin_compile(host, TX_FORMULA, "random(-0.4, 3.4) - random(0, 3) + 2");
    for (int run = 0; run < 9000; run++) {
        double number;
        assert_int_equal(tx_run_number(host->vm, host->program, &number, NULL), TX_OK);
        assert_true(number == floor(number) && number >= 0 && number <= 4);
        seen[(int)number]++;
    }
    for (int i = 0; i < 5; i++)
        assert_near(seen[i], 1000 * (3 - abs(i - 2)), 200);
    assert_formula(host, "random(5, 5.2)", "5");
    assert_formula(host, "random(2, 1)", "!math");
}

static void names_can_be_unbound_without_end(void **state)
{
    plugin *host = *state;
    int kept = plugin_bind(host, "kept", 2);
    tx_program *early = tx_compile(host->engine, TX_FORMULA, "kept ${v:rest}", TX_STRLEN, NULL);
    assert_true(tx_program_is_current(early));
    for (int round = 0; round < 2 * TX_INPUT_SLOTS; round++) {
        plugin_bind(host, "e", 5);
        plugin_set(host, TX_SCALARS, "rest", "* floor(e)");
        assert_formula(host, "kept ${v:rest}", "10");
        assert_string_equal(plugin_run(host, early), "4");
        plugin_bind_vector(host, "e", 3, 4);
        tx_type type;
        assert_int_equal(tx_find_name(host->engine, "e", &type), kept + 2);
        assert_int_equal(type, TX_VECTOR);
        assert_string_equal(tx_name_at(host->engine, 1), "e");
        assert_null(tx_name_at(host->engine, 2));
        tx_unbind(host->engine, tx_name_at(host->engine, 1));
        assert_int_equal(tx_find_name(host->engine, "e", NULL), -1);
        assert_formula(host, "kept ${v:rest}", "4");
    }
    assert_false(tx_program_is_current(early));
    tx_program_free(early);

    tx_program *for_game = tx_compile_for_game(host->engine, TX_FORMULA, "e", TX_STRLEN, NULL);
    assert_true(tx_program_is_current(for_game));
    tx_program_free(for_game);
}

static void data_is_read_without_a_program(void **state)
{
    plugin *host = *state;
    tx_entity *me = tx_entity_add(host->state, 0x10FF0001, NULL);
    tx_entity_set_text(me, tx_property("Name"), "${v:x}", TX_STRLEN, NULL);
    tx_entity_set_number(me, tx_property("X"), 96.5, NULL);
    tx_set_party_order(host->state, (uint32_t[]){7, tx_entity_id(me)}, 2);
    const tx_entity *party[TX_PARTY_SIZE];
    assert_int_equal(tx_party(host->state, party), 2);
    assert_true(!party[0] && party[1] == me);

    tx_result result;
    assert_int_equal(tx_look_up(host->vm, "_party[2].X", &result, NULL), TX_OK);
    assert_true(result.type == TX_NUMBER && result.x == 96.5);
    assert_string_equal(result.text, "96.5");
    assert_int_equal(tx_look_up(host->vm, "_party[2].Name", &result, NULL), TX_OK);
    assert_string_equal(result.text, "${v:x}");
    assert_int_equal(tx_look_up(host->vm, "v:unset", &result, NULL), TX_OK);
    assert_true(result.type == TX_TEXT && result.length == 0);
    assert_int_equal(tx_look_up(host->vm, "_me.Nothing", &result, NULL), TX_ERROR_NAME);
    assert_string_equal(tx_describe_store(TX_PERSISTENT_LISTS)->prefix, "pl:");
    assert_null(tx_describe_store((tx_store)(TX_PERSISTENT_TABLES + 1)));
}

static void a_comparison_says_which_side_failed(void **state)
{
    plugin *host = *state;
    tx_program *good = tx_compile(host->engine, TX_FORMULA, "1", TX_STRLEN, NULL);
    const tx_program *bad = plugin_compile(host, TX_FORMULA, "${none}");
    const char *const names[] = {"NumericLess", "StringEqualCase"};
    for (size_t i = 0; i < COUNT(names); i++) {
        bool holds;
        tx_compare(host->vm, tx_comparison(names[i]), bad, good, &holds, &host->error);
        assert_int_equal(host->error.side, 1);
        tx_compare(host->vm, tx_comparison(names[i]), good, bad, &holds, &host->error);
        assert_int_equal(host->error.side, 2);
    }
    plugin_run(host, bad);
    assert_int_equal(host->error.side, 0);
    tx_program_free(good);
}

static void game_text_stays_text_unless_the_option_is_on(void **state)
{
    plugin *host = *state;
    static const char *const sources[] = {"${chat}",    "${_event}",    "${_me.Name}",
                                          "${v:relay}", "${s:${chat}}", "${f:trim:${chat}}"};
    tx_entity *me = tx_entity_add(host->state, 1, NULL);
    tx_set_player(host->state, 1);
    tx_entity_set_text(me, tx_property("Name"), "${v:secret} $1", TX_STRLEN, NULL);
    plugin_set(host, TX_CAPTURES, "chat", "${v:secret} $1");
    plugin_set(host, TX_SPECIALS, "_event", "${v:secret} $1");
    plugin_set(host, TX_CAPTURES, "1", "one");
    plugin_set(host, TX_CAPTURES, "open", "${v:secret");
    plugin_set(host, TX_CAPTURES, "sign", "¤{a} $");
    plugin_set(host, TX_CAPTURES, "loop", "${loop}");
    plugin_set(host, TX_SCALARS, "secret", "42");
    plugin_set(host, TX_SCALARS, "relay", "${chat}");
    for (size_t i = 0; i < COUNT(sources); i++)
        assert_template(host, sources[i], "${v:secret} $1");
    assert_template(host, "${open}} ${sign}1 ${loop}", "${v:secret} ¤{a} $1 ${loop}");

    assert_int_equal(tx_vm_set_option(host->vm, TX_OPTION_EXPAND_GAME_TEXT, true), TX_OK);
    for (size_t i = 0; i < COUNT(sources); i++)
        assert_template(host, sources[i], "42 one");
    assert_template(host, "${open}} ${sign}1", "42 ${a} one");
    assert_template(host, "${loop}", "!limit");
    assert_int_equal(tx_vm_set_option(host->vm, TX_OPTION_EXPAND_GAME_TEXT, false), TX_OK);
    assert_template(host, "${chat}", "${v:secret} $1");
}

static void a_state_may_outlive_its_engine_and_serve_another(void **state)
{
    plugin *host = *state;
    heap memory = {0};
    tx_engine *first = heap_engine(&memory, NULL);
    tx_state *kept = tx_state_new(first);
    tx_engine_free(first);
    assert_int_equal(tx_dict_set(kept, TX_DICTS, "d", "Key", "5", 1, NULL), TX_OK);
    tx_vm_set_state(host->vm, kept);
    assert_formula(host, "${d:d[key]} + 1", "6");
    tx_vm_set_state(host->vm, NULL);
    tx_state_free(kept);
    assert_int_equal(memory.in_use, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        plugin_test(null_is_harmless_where_it_is_allowed),
        plugin_test(text_is_copied_and_ends_at_its_length),
        plugin_test(a_result_lasts_until_the_next_run),
        plugin_test(a_split_character_still_gives_valid_text),
        plugin_test(a_long_text_is_found_like_a_short_one),
        plugin_test(run_number_gives_only_numbers),
        plugin_test(wrong_calls_are_refused),
        plugin_test(a_bare_name_is_its_whole_value),
        plugin_test(a_binding_holds_for_programs_compiled_later),
        plugin_test(names_get_lasting_slots),
        plugin_test(a_formula_with_many_registers_still_reads_the_inputs),
        plugin_test(a_name_must_be_one_word),
        plugin_test(an_input_that_is_not_finite_fails_the_run_that_reads_it),
        plugin_test(a_seed_makes_random_repeatable),
        plugin_test(random_is_drawn_anew_at_every_call),
        plugin_test(names_can_be_unbound_without_end),
        plugin_test(data_is_read_without_a_program),
        plugin_test(a_comparison_says_which_side_failed),
        plugin_test(game_text_stays_text_unless_the_option_is_on),
        plugin_test(a_state_may_outlive_its_engine_and_serve_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
