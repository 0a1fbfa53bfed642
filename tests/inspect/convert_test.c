/* tx_convert() and `trigex convert`. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "builtins/function.h"
#include "support/command.h"
#include "support/plugin.h"
#include "support/random.h"

enum { TEXT_SIZE = 1 << 16 };

static char converted[TEXT_SIZE];

/* For the names that a test binds. */
static const char *const spellings[] = {
    "k",    "-1.5",           "boss",  "vec(2, -1)",   "r",    "8",         "x",      "${_me.X}",
    "me",   "vec(${_me.XY})", "reach", "2r + ${a}",    "gap",  "me - boss", "stored", "${v:s}",
    "loop", "loop + 1",       "dice",  "random(1, 7)", "flat", "1",         NULL};

static void keep_text(void *user, const char *text, size_t length)
{
    (void)user;
    assert_int_equal(strlen(text), length);
    snprintf(converted, sizeof converted, "%s", length < sizeof converted ? text : "");
}

/* The text, or '!' and the status. It is empty if it is very long. */
static const char *convert(plugin *host, tx_mode mode, const char *source)
{
    tx_status status =
        tx_convert(host->engine, spellings, mode, source, TX_STRLEN, keep_text, NULL, &host->error);
    if (status != TX_OK)
        snprintf(converted, sizeof converted, "!%s", tx_status_name(status));
    return converted;
}

typedef const char *const pair[2];

static void check_pairs(plugin *host, tx_mode mode, const pair *cases, size_t count)
{
    int wrong = 0;
    for (size_t i = 0; i < count; i++) {
        const char *expected = cases[i][1] ? cases[i][1] : cases[i][0];
        if (strcmp(convert(host, mode, cases[i][0]), expected) != 0) {
            print_error("%s\n  gave %s\n  not  %s\n", cases[i][0], converted, expected);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

/* Without a second text, the source must stay as it is. */
#define assert_converts(host, mode, ...) \
    do { \
        static const pair listed[] = {__VA_ARGS__}; \
        check_pairs(host, mode, listed, COUNT(listed)); \
    } while (0)

static void a_plain_expression_stays_as_typed(void **state)
{
    assert_converts(*state, TX_FORMULA, {""}, {" sin( ${h} )^2  +1\n"}, {"d(${_me.XY}, 1, 2)"},
                    {"-4.79E-05"}, {"2e ?? 5"}, {"2π == ${a}"}, {"0x1E-5"}, {"len(2π)"},
                    {"${a} == （b）"}, {"Lerp(${a}, 2, 0.5)"}, {"(1 ${rest}, 2)"});
    assert_converts(*state, TX_TEMPLATE, {"vec(1, 2) × 2π, $1 ${s:ceil(1)} ${ }x"}, {"go ${v:a"},
                    {"${_entity[HasStatus(1) && d(X, Y, 1, 2) < 3].Name}"});
}

static void spellings_become_triggernometrys(void **state)
{
    assert_converts(*state, TX_FORMULA, {"2π", "2 * π"}, {"1/2π", "1/(2 * π)"},
                    {"2π^2", "(2 * π)^2"}, {"√2π", "√2(π)"}, {"PI + 0XFF", "pi + 0xFF"},
                    {"(CEIL( 1.5 ))+rad2deg(1)", "(ceiling( 1.5 ))+radtodeg(1)"},
                    {"2*1e-3", "2*0.001"}, {"2/1.5e-40", "2/(1.5 * 10^-40)"},
                    {"max（1，2）×\t3 − 4÷2", "max(1,2)* 3 - 4/2"}, {"(2)dot(1,1,PI,0)", "(2)*pi"},
                    {"90°(PI)", "90*(0.017453292519943295)(pi)"}, {"abc ?? 2π", "abc ?? (2 * π)"},
                    {"vec(1.0, 2).x == 1", "(1.0) == 1"});
}

static void shapes_and_vectors_use_triggernometrys_functions(void **state)
{
    assert_converts(
        *state, TX_FORMULA,
        {"IsPointInCircle(100, 100, 5, ${_me.XY})", "d(100, 100, ${_me.X}, ${_me.Y}) <= 5"},
        {"!IsPointInCircle(${_wm[A].xy}, 5, 0, 0)", "!(d(${_wm[A].x}, ${_wm[A].y}, 0, 0) <= 5)"},
        {"(vec(${_me.XY}) - vec(100, 95)).θ", "θ(100, 95, ${_me.X}, ${_me.Y})"},
        {"roundvec(vec(${_me.PosXY}) - vec(100, 0), 8)", "roundvec(${_me.X} - 100, ${_me.Y}, 8)"},
        {"ToLocal(${_me.XY}, 100, 100, 1).y", "-projd(100, 100, 1, ${_me.X}, ${_me.Y})"},
        {"rotate(${_me.XY}, 90°).y", "-${_me.X}"},
        {"vec(${_me.XY}) != vec(1, 2)", "${_me.X} != 1 || ${_me.Y} != 2"},
        {"d(Lerp(${_me.XY}, 1, 2, 0.5), 0, 0)",
         "d(Lerp(${_me.X}, 1, 0.5), Lerp(${_me.Y}, 2, 0.5), 0, 0)"},
        {"(vec(${_me.XY})°).x", "${_me.X} * (1°)"});
}

static void placeholders_are_guarded_where_they_need_it(void **state)
{
    assert_converts(
        *state, TX_FORMULA, {"rad2deg(${h})", "radtodeg(${n:${h}})"},
        {"vec(${_me.XY}).x^2", "(${_me.X})^2"}, {"${_me.X}^2 + PI", "${_me.X}^2 + pi"},
        {"JumpSpeed(${v:g}, ${v:a} + 1)",
         "sqrt(2 * ${n:${v:g}} * (${f:replace(E-,*10^-):${v:a}} + 1))"},
        {"PI + (${a} == b) + hex2dec(${id}) + 0x${id}",
         "pi + (${a} == b) + hex2dec(${id}) + 0x${id}"},
        {"PI * d(${p}, ${q})", "pi * d(${f:replace(E-,*10^-):${p}}, ${f:replace(E-,*10^-):${q}})"},
        {"d(${p}, vec(1, 2))", "d(${f:replace(E-,*10^-):${p}}, 1, 2)"},
        {"vec(${v:p}).y", "${n:${f:pick(1):${v:p}}}"});
}

static void every_formula_of_a_template_is_converted(void **state)
{
    assert_converts(
        *state, TX_TEMPLATE, {"2π ${n: 2π }!", "2π ${n: 2 * π }!"},
        {"${if: vec(${_me.XY}).r > 1 ? PI : e}", "${if: d(0, 0, ${_me.X}, ${_me.Y}) > 1 ? PI : e}"},
        {"${l:a[ceil(${n:PI})]}", "${l:a[ceiling(${n:pi})]}"},
        {"${_me.DistanceTo(2π, 3)}", "${_me.DistanceTo(${n:2 * π}, 3)}"},
        {"at ${n: -vec(1, 2)}.", "at ${n:-1}, ${n:-2}."},
        {"${n: dot(${n: vec(1, 2)}, 1, 0)}", "${n: ${n:1}}"},
        {"${_entity[IsPointInCircle(1, 2, 3, X, Y)].Name}", "${_entity[d(1, 2, X, Y) <= 3].Name}"});
}

static void a_bare_name_becomes_its_spelling_or_a_capture(void **state)
{
    plugin_bind(*state, "k", 0);
    plugin_bind(*state, "θ", 0);
    plugin_bind_vector(*state, "boss", 0, 0);
    plugin_bind_vector(*state, "p", 0, 0);
    assert_converts(*state, TX_FORMULA, {"k^2 + 2k", "(-1.5)^2 + -3"}, {"θ^2", "(${n:${θ}})^2"},
                    {"d(boss, 0, boss.y)", "d(2, -1, 0, -1)"}, {"p.x", "${n:${f:pick(0):${p}}}"});
}

static void spellings_replace_whole_values(void **state)
{
    const char *const numbers[] = {"r", "x", "reach", "stored", "loop", "dice"};
    for (size_t i = 0; i < COUNT(numbers); i++)
        plugin_bind(*state, numbers[i], 0);
    const char *const vectors[] = {"me", "boss", "gap", "flat"};
    for (size_t i = 0; i < COUNT(vectors); i++)
        plugin_bind_vector(*state, vectors[i], 0, 0);
    assert_converts(*state, TX_FORMULA, {"2r", "16"}, {"x^2", "(${_me.X})^2"},
                    {"3 * reach", "3 * (16 + ${n:${a}})"}, {"2 * gap.y", "2 * (${_me.Y} + 1)"},
                    {"stored / 2", "${n:${v:s}} / 2"}, {"${v:axis} == y"}, {"loop", "!unsupported"},
                    {"dice", "!unsupported"}, {"flat.x", "!unsupported"});
    assert_converts(
        *state, TX_TEMPLATE,
        {"${_entity[d(X, Y, me) < 2r].Name}", "${_entity[d(X, Y, ${_me.X}, ${_me.Y}) < 16].Name}"},
        {"${_party[x > r].x}", "${_party[x > 8].x}"},
        {"${_entity[DistanceTo(me.x, r) < r && Role == Tank].h}",
         "${_entity[DistanceTo(${_me.X}, 8) < 8 && Role == Tank].h}"},
        {"${_entity[x > 100 && Name == ${who}].x}"}, {"${_entity[r].x} r"});
}

static double twice(void *user, const double *args, size_t count)
{
    (void)user, (void)count;
    return 2 * args[0];
}

static void assert_refused(plugin *host, const char *source, const char *outcome,
                           const char *reason)
{
    assert_string_equal(convert(host, TX_FORMULA, source), outcome);
    assert_contains(host->error.message, reason);
    assert_true(host->error.start < host->error.end && host->error.end <= strlen(source));
}

static void what_has_no_plain_form_is_refused(void **state)
{
    plugin *host = *state;
    tx_bind_function(host->engine, "twice", 1, 1, twice, NULL, NULL);
    assert_refused(host, "distanse(1, 2)", "!unknown-name", "distanse");
    assert_refused(host, "vec(1, 2)", "!unsupported", "is a vector");
    assert_refused(host, "twice(1)", "!unsupported", "host's function");
    assert_refused(host, "polar(5, random(0, 4)).r", "!unsupported", "drawn twice");
    assert_refused(host, "polar(5, ${n:random(0, 4)}).r", "!unsupported", "drawn twice");
    assert_refused(host, "knockback(${a}, ${b}, ${c}, 5).x", "!unsupported", "cannot tell which");
    assert_refused(host, "knockback((${p}), (1, 2), 5).x", "!syntax", "found ','");
    assert_refused(host, "(${a} ?? vec(1, 2)).x", "!unsupported", "use of a vector");
    plugin_bind(host, "k", 1);
    assert_refused(host, "k * k + k.y - ${a}", "!unsupported", "no form that works");
    assert_refused(host, "1e-3 == ${a}", "!unsupported", "no form that works");

    char *opened = repeated("", "normalize(", 60, "${a}, 1"),
         *deep = repeated(opened, ")", 60, ".x");
    assert_refused(host, deep, "!limit", "more than 4194304 bytes");
    char *long_sum = repeated("PI", "+1", 40000, "");
    assert_refused(host, long_sum, "!limit", "at most 65536 bytes");
    long_sum[60000] = '\0';
    assert_int_equal(strlen(convert(host, TX_FORMULA, long_sum)), 60000);
    free(opened), free(deep), free(long_sum);
}

static void running_out_of_memory_is_an_error(void **state)
{
    plugin *host = *state;
    char *source =
        repeated("${n: vec(${_me.XY})}",
                 "${if: IsPointInPolygon(1, 2, ${a}, 4, 0XF, 1e-3, ${_me.XY}) ? a : b}", 6, "");
    char *expected = strdup(convert(host, TX_TEMPLATE, source));
    assert_contains(expected, "relθ(");
    for (size_t spared = 1;; spared++) {
        host->memory.fail_at = host->memory.requests + spared;
        convert(host, TX_TEMPLATE, source);
        if (strcmp(converted, "!memory") != 0)
            assert_string_equal(converted, expected);
        if (host->memory.requests < host->memory.fail_at)
            break;
    }
    host->memory.fail_at = 0;
    free(source), free(expected);
}

/* ---- Random formulas ---- */

typedef struct generator {
    uint64_t seed;
    size_t length;
    char text[TEXT_SIZE];
} generator;

static void put(generator *g, const char *text)
{
    g->length += (size_t)snprintf(g->text + g->length, sizeof g->text - g->length, "%s", text);
}

#define PUT_ONE_OF(g, ...) \
    put(g, (const char *[]){ \
               __VA_ARGS__}[random_below(&(g)->seed, COUNT(((const char *[]){__VA_ARGS__})))])

/* The examples of vec and slerp go on to a number. */
static bool gives_vector(const tx_function *function)
{
    return strchr(function->topic.result, ',') || strcmp(function->topic.names, "vec") == 0 ||
           strcmp(function->topic.names, "slerp") == 0;
}

static void put_number(generator *g, int depth);
static void put_vector(generator *g, int depth);

static void put_call(generator *g, const tx_function *function, int depth)
{
    put(g, function->added[0] == '*' ? function->topic.names : function->added);
    const char *before = "(";
    for (const char *letter = function->takes; *letter; letter++, before = ", ") {
        if (*letter == '|' && random_below(&g->seed, 2))
            break;
        letter += *letter == '|';
        if (*letter == '*' && random_below(&g->seed, 2))
            break;
        put(g, before);
        if (*letter == 'n') {
            put_number(g, depth);
        } else if (random_below(&g->seed, 3)) {
            put_vector(g, depth);
        } else {
            put_number(g, depth);
            put(g, ", ");
            put_number(g, depth);
        }
    }
    put(g, ")");
}

static void put_any_call(generator *g, bool is_vector, int depth)
{
    size_t count = 0;
    while (tx_function_at(count))
        count++;
    const tx_function *function;
    do
        function = tx_function_at(random_below(&g->seed, count));
    while (!function->added || gives_vector(function) != is_vector);
    put_call(g, function, depth);
}

/* In a pattern, N is a number and V a vector; F and G are calls that give those. */
static void put_pattern(generator *g, const char *const *patterns, size_t count, int depth)
{
    for (const char *at = patterns[random_below(&g->seed, count)]; *at; at++) {
        if (*at == 'N')
            put_number(g, depth);
        else if (*at == 'V')
            put_vector(g, depth);
        else if (*at == 'F' || *at == 'G')
            put_any_call(g, *at == 'G', depth);
        else
            put(g, (char[]){*at, '\0'});
    }
}

static void put_vector(generator *g, int depth)
{
    static const char *const patterns[] = {
        "G",          "G",    "G",           "vec(N, N)",    "V + V",
        "V - V",      "-V",   "(V) * (N)",   "${a}^2 * (V)", "${b} %% 4 * (V)",
        "(V) / ${c}", "2(V)", "(N ? V : V)", "if(N, V, V)",  "((V)°)"};
    if (depth > 0)
        put_pattern(g, patterns, COUNT(patterns), depth - 1);
    else
        PUT_ONE_OF(g, "vec(${a}, ${b})", "vec(${c}, ${h})", "vec(${_me.XY})", "vec(${pair})",
                   "vec(3, -4)", "vec(0, 1)", "vec(${d}, 0)", "boss");
}

/* Operators are written without brackets, so that their odd precedence is put to the test. */
static void put_number(generator *g, int depth)
{
    static const char *const patterns[] = {
        "F",          "F",         "F",           "(V).x",  "(V).y",     "(V).r",
        "(V).θ",      "d(V, V)",   "((V) = (V))", "(N)",    "-N",        "N + N",
        "N - N",      "N * N",     "N / N",       "N^2",    "N % 2.71",  "N %% 2.71",
        "N // 0.317", "7.13 // N", "N°",          "2(N)",   "(2)F",      "√abs(N)",
        "(!N)",       "N < N",     "N && N",      "N || N", "N ? N : N", "max(N, N)"};
    if (depth > 0)
        put_pattern(g, patterns, COUNT(patterns), depth - 1);
    else
        PUT_ONE_OF(g, "${a}", "${b}", "${c}", "${d}", "${h}", "${_me.X}", "${n:${a}}", "0", "1",
                   "3", "0.3", "2π", "PI", "45°", "2e-1", "k");
}

/* Small whole numbers put points on edges and corners; h is a heading as the log writes it. */
static void set_random_captures(plugin *host, uint64_t *seed)
{
    char text[64];
    bool is_on_grid = random_below(seed, 3) == 0;
    for (const char *name = "abcd"; *name; name++) {
        snprintf(text, sizeof text, "%.*f", is_on_grid ? 0 : 3, random_between(seed, -6, 6));
        plugin_set(host, TX_CAPTURES, (char[]){*name, '\0'}, strcmp(text, "-0") == 0 ? "0" : text);
    }
    snprintf(text, sizeof text, "%.2E", random_between(seed, -0.09, 0.09));
    plugin_set(host, TX_CAPTURES, "h", text);
    snprintf(text, sizeof text, "%.2f, %.2E", random_between(seed, -6, 6),
             random_between(seed, -1, 1));
    plugin_set(host, TX_CAPTURES, "pair", text);
}

static bool run(plugin *host, tx_mode mode, const char *source, tx_result *result)
{
    tx_program *program = tx_compile(host->engine, mode, source, TX_STRLEN, &host->error);
    bool succeeded = program && tx_run(host->vm, program, result, &host->error) == TX_OK;
    tx_program_free(program);
    return succeeded;
}

/* Runs the last conversion under the game's rules, which refuse any addition, pasted ones too. */
static bool run_in_game(plugin *host, tx_result *result)
{
    tx_program *program =
        tx_compile_for_game(host->engine, TX_FORMULA, converted, TX_STRLEN, &host->error);
    bool succeeded = program && tx_run(host->vm, program, result, &host->error) == TX_OK;
    tx_program_free(program);
    return succeeded;
}

/* Returns how many sets of captures gave a value to compare. */
static int compare_values(plugin *host, generator *g, int *differences)
{
    int compared = 0;
    if (*convert(host, TX_FORMULA, g->text) == '\0' || strlen(converted) > 4000)
        return 0;
    for (int i = 0; i < 4; i++) {
        tx_result expected, actual = {.x = NAN};
        set_random_captures(host, &g->seed);
        if (!run(host, TX_FORMULA, g->text, &expected))
            continue;
        compared++;
        if (run_in_game(host, &actual) &&
            fabs(actual.x - expected.x) <= 1e-7 * fmax(1, fabs(expected.x)))
            continue;
        tx_result pasted = {.text = ""};
        run(host, TX_TEMPLATE, g->text, &pasted);
        print_error("%s\n  is %s = %.15g\n  but %s = %.15g\n", g->text, pasted.text, expected.x,
                    converted, actual.x);
        ++*differences;
    }
    return compared;
}

static plugin *with_names(void **state)
{
    plugin *host = *state;
    plugin_bind(host, "k", -1.5);
    plugin_bind_vector(host, "boss", 2, -1);
    tx_entity *me = tx_entity_add(host->state, 1, NULL);
    tx_entity_set_number(me, tx_property("X"), -2.5, NULL);
    tx_entity_set_number(me, tx_property("Y"), 1, NULL);
    tx_set_player(host->state, 1);
    return host;
}

static void a_pasted_value_is_kept_wherever_it_stands(void **state)
{
    static const char *const formulas[] = {"${h} ?? 2π",
                                           "${h} == 0.00 ? 2π : 1",
                                           "max（${h}，1）",
                                           "2 * (-${h} ?? PI)",
                                           "${h} == ${h} ? PI : 0",
                                           "${h} ?? ${h} ?? PI",
                                           "1 − ${h}",
                                           "${h} < 0 ? k : √${h}",
                                           "${h} > 0 ? (${h})^0.5 + (${h})^-1 : k",
                                           "${h} = 0 ? k : ${h}^-1",
                                           "${h} = 0 ? k : ${h}^${h}",
                                           "PI * d(${h}, ${h})",
                                           "${v:h} * 2π",
                                           "k - ${v:h}",
                                           "k + sin(${v:h})",
                                           "k / -${v:h}",
                                           "${v:h} / 2 % k",
                                           "${v:h}^2 + k",
                                           "k * 2^${v:h}",
                                           "k * √${v:h}",
                                           "${v:h} ?? k",
                                           "k ? ${v:h} : ${v:h}°",
                                           "${v:h} = 0 ? k : ${v:h}^-1",
                                           "PI * d(${v:h}, ${v:h})"};
    static const char *const values[] = {
        "-4.79E-05", "4.79E-05", "0.00", "-2.5", "north", "", "1 + 2", "0 ? 1 : 2", "3, -4.79E-05"};
    enum { CAPTURED_VALUES = 6 }; /* only a variable is taken to hold the rest */
    plugin *host = *state;
    plugin_bind(host, "k", -1.5);
    for (size_t i = 0; i < COUNT(formulas) * COUNT(values); i++) {
        const char *formula = formulas[i / COUNT(values)], *value = values[i % COUNT(values)];
        if (i % COUNT(values) >= CAPTURED_VALUES && strstr(formula, "${h}"))
            continue;
        tx_result expected, actual = {.x = NAN};
        plugin_set(host, TX_CAPTURES, "h", value);
        plugin_set(host, TX_SCALARS, "h", value);
        convert(host, TX_FORMULA, formula);
        if (run(host, TX_FORMULA, formula, &expected) &&
            !(run_in_game(host, &actual) &&
              fabs(actual.x - expected.x) < 1e-12 * fmax(1, fabs(expected.x))))
            fail_msg("%s with %s is %g, but %s is %g", formula, value, expected.x, converted,
                     actual.x);
    }
}

static void every_added_function_keeps_its_value(void **state)
{
    plugin *host = with_names(state);
    static generator g = {.seed = 1};
    int differences = 0, functions = 0;
    const tx_function *function;
    for (size_t i = 0; (function = tx_function_at(i)) != NULL; i++) {
        if (!tx_topic_extras(TX_TOPIC_FUNCTION, i))
            continue;
        int compared = 0;
        for (int trial = 0; trial < 60; trial++) {
            g.length = 0;
            put_call(&g, function, 0);
            if (gives_vector(function))
                put(&g, trial % 2 ? ".x" : ".y");
            compared += compare_values(host, &g, &differences);
        }
        if (compared < 50)
            fail_msg("%s had only %d values", function->topic.names, compared);
        functions++;
    }
    assert_true(functions > 30);
    assert_int_equal(differences, 0);
}

static void additions_keep_their_value_among_any_operators(void **state)
{
    plugin *host = with_names(state);
    static generator g = {.seed = 2};
    int differences = 0, compared = 0;
    for (int trial = 0; trial < 2000; trial++) {
        g.length = 0;
        put(&g, "0 * PI + ");
        put_number(&g, 2 + trial % 2);
        compared += compare_values(host, &g, &differences);
    }
    assert_true(compared > 4000);
    assert_int_equal(differences, 0);
}

/* Triggernometry computes both sides of a choice, and fails if either does. */
static void a_branch_that_is_not_taken_does_not_divide_by_zero(void **state)
{
    assert_converts(
        *state, TX_FORMULA,
        {"${_me.X} ? normalize(${_me.X}, 0).x : 0",
         "${_me.X} ? ${_me.X} / if(d(0, 0, ${_me.X}, 0), d(0, 0, ${_me.X}, 0), 1) : 0"},
        {"${_me.X} && PI/${_me.X} > 2/3", "${_me.X} && pi/if(${_me.X}, ${_me.X}, 1) > 2/3"},
        {"PI/${_me.X} && 1", "pi/${_me.X} && 1"});
}

static void the_command_prints_the_result_alone(void **state)
{
    (void)state;
    assert_prints(run_trigex("convert", "-2π"), "-(2 * π)\n");
    assert_prints(run_trigex("convert", "--template", "PI is ${n:PI}"), "PI is ${n:pi}\n");
    assert_prints(run_trigex("convert", "roundir(θ, 4)", "θ=0.8"), "roundir(${n:${θ}}, 4)\n");
    assert_fails(run_trigex("convert", "${x}＞${y}"), 0, "full-width");
    assert_fails(run_trigex("convert", "vec(1, 2)"), 1, "its .x and its .y");

    const command_result *fixed = run_trigex("convert", "boss.x + boss.y", "boss=vec(1, 2)");
    assert_string_equal(fixed->out, "1 + 2\n");
    assert_contains(fixed->err, "'boss' was replaced by its present value");
    assert_lacks(strstr(fixed->err, "'boss'") + 1, "'boss'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        plugin_test(a_plain_expression_stays_as_typed),
        plugin_test(spellings_become_triggernometrys),
        plugin_test(shapes_and_vectors_use_triggernometrys_functions),
        plugin_test(placeholders_are_guarded_where_they_need_it),
        plugin_test(every_formula_of_a_template_is_converted),
        plugin_test(a_bare_name_becomes_its_spelling_or_a_capture),
        plugin_test(spellings_replace_whole_values),
        plugin_test(a_pasted_value_is_kept_wherever_it_stands),
        plugin_test(what_has_no_plain_form_is_refused),
        plugin_test(running_out_of_memory_is_an_error),
        plugin_test(every_added_function_keeps_its_value),
        plugin_test(additions_keep_their_value_among_any_operators),
        plugin_test(a_branch_that_is_not_taken_does_not_divide_by_zero),
        cmocka_unit_test(the_command_prints_the_result_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
