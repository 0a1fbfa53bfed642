/* tx_run_columns() against tx_run(), on each instruction set that this machine has. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/generate_trial.h"
#include "support/random.h"
#include "template/program.h"

enum { SLOTS = 12, MOST_ROWS = 1101, UNTOUCHED = 12345 };

/* The bare names are a to l. */
static tx_engine *engine;
static tx_state *state;
static tx_vm *vm;
static double inputs[SLOTS][MOST_ROWS], xs[MOST_ROWS + 1], ys[MOST_ROWS + 1];
static const double *columns[SLOTS];
static bool opcodes_seen[TX_OP_COUNT];
static size_t host_calls;

static double halve_positive(void *user, const double *args, size_t count)
{
    (void)user, (void)count;
    host_calls++;
    return args[0] > 0 ? args[0] / 2 : NAN;
}

static int set_up(void **unused)
{
    (void)unused;
    uint64_t seed = 5;
    engine = tx_engine_new(NULL);
    for (int slot = 0; slot < SLOTS; slot++) {
        assert_int_equal(tx_bind_number(engine, (char[]){(char)('a' + slot), 0}, NULL), slot);
        columns[slot] = inputs[slot];
        for (size_t row = 0; row < MOST_ROWS; row++)
            inputs[slot][row] = generate_number(&seed);
    }
    tx_bind_function(engine, "halve", 1, 1, halve_positive, NULL, NULL);
    state = tx_state_new(engine);
    vm = tx_vm_new(engine, state);
    return 0;
}

static int tear_down(void **unused)
{
    (void)unused;
    tx_vm_free(vm);
    tx_state_free(state);
    tx_engine_free(engine);
    return 0;
}

static tx_program *compile(const char *source)
{
    tx_error error;
    tx_program *program = tx_compile(engine, TX_FORMULA, source, TX_STRLEN, &error);
    if (!program)
        fail_msg("%s: %s", source, error.message);
    return program;
}

/* A sum may cancel, so the last digits are those of the largest input, not of the result. */
static double trigonometric_slack(size_t row)
{
    double largest = 1;
    for (size_t slot = 0; slot < SLOTS; slot++)
        largest = fmax(largest, isfinite(inputs[slot][row]) ? fabs(inputs[slot][row]) : 0);
    return largest * 1e-14;
}

static bool is_within(double a, double b, double slack)
{
    return same_bits(a, b) || (slack > 0 && fabs(a - b) <= fmax(slack, 1e-14 * fabs(b)));
}

static bool check_row(const char *source, const tx_program *program, size_t row, bool is_exact)
{
    for (size_t slot = 0; slot < SLOTS; slot++)
        if (columns[slot])
            tx_vm_inputs(vm)[slot] = columns[slot][row];
    tx_result single;
    bool succeeded = tx_run(vm, program, &single, NULL) == TX_OK;
    double x = succeeded ? single.x : NAN, y = succeeded ? single.y : NAN;
    double slack = is_exact ? 0 : trigonometric_slack(row);
    bool is_vector = succeeded ? single.type == TX_VECTOR : ys[row] != UNTOUCHED;
    if (!is_within(xs[row], x, slack) || !is_within(ys[row], is_vector ? y : UNTOUCHED, slack))
        fail_msg("%.200s, instruction set %d, row %zu (a = %.17g, b = %.17g, c = %.17g): "
                 "%.17g, %.17g, not %.17g, %.17g",
                 source, tx_vm_simd(vm), row, inputs[0][row], inputs[1][row], inputs[2][row],
                 xs[row], ys[row], x, y);
    return succeeded;
}

/* Returns how many rows succeeded. */
static size_t check_rows(const char *source, size_t rows)
{
    tx_program *program = compile(source);
    const uint32_t *at = program->plan ? NULL : tx_instructions(program->code);
    for (; at; at = tx_next_instruction(at))
        opcodes_seen[tx_op_at(at)] = true;

    size_t successes = 0;
    for (tx_simd simd = TX_SIMD_PORTABLE; simd <= TX_SIMD_AVX512; simd++) {
        if (tx_vm_set_simd(vm, simd) != TX_OK)
            continue;
        for (size_t row = 0; row <= rows; row++)
            xs[row] = ys[row] = UNTOUCHED;
        size_t failed = SIZE_MAX;
        tx_vm_seed(vm, 1);
        assert_int_equal(tx_run_columns(vm, program, columns, SLOTS, rows, xs, ys, &failed, NULL),
                         TX_OK);
        assert_true(xs[rows] == UNTOUCHED && ys[rows] == UNTOUCHED);

        bool is_exact = simd == TX_SIMD_PORTABLE || program->plan || !uses_vector_library(program);
        successes = 0;
        tx_vm_seed(vm, 1);
        for (size_t row = 0; row < rows; row++)
            successes += check_row(source, program, row, is_exact);
        assert_int_equal(failed, rows - successes);
    }
    tx_program_free(program);
    return successes;
}

static void check_formula(const char *source)
{
    if (check_rows(source, MOST_ROWS) == 0)
        fail_msg("%s: no row succeeded", source);
}

/* Returns how many numbers of arguments the function takes. */
static size_t check_each_arity(const char *name, int name_length)
{
    static const char arguments[] = "a,b,c,d,e,f,g,h,i,j,k,l";
    size_t arities = 0;
    for (int count = 1; count <= SLOTS; count++) {
        char source[100];
        snprintf(source, sizeof source, "%.*s(%.*s)", name_length, name, 2 * count - 1, arguments);
        tx_program *program = tx_compile(engine, TX_FORMULA, source, TX_STRLEN, NULL);
        if (program && check_rows(source, MOST_ROWS) > 0)
            arities++;
        tx_program_free(program);
    }
    return arities;
}

static void every_function(void **unused)
{
    (void)unused;
    const tx_topic *topic;
    for (size_t i = 0; (topic = tx_topic_at(TX_TOPIC_FUNCTION, i)); i++) {
        bool reads_raw_text = strncmp(topic->params, "hex", 3) == 0 ||
                              strncmp(topic->params, "text", 4) == 0 ||
                              strncmp(topic->params, "hh:mm", 5) == 0;
        if (!reads_raw_text && !check_each_arity(topic->names, (int)strcspn(topic->names, " ")))
            fail_msg("%s: no row succeeded", topic->names);
        char source[200];
        snprintf(source, sizeof source, "a * (%s)", topic->example);
        check_formula(source);
    }
}

static void every_operator(void **unused)
{
    (void)unused;
    static const char *const operators[] = {
        "^",  "%",  "%%", "/", "//", "*", "-",  "+", "<<", ">>", ">",  "≥",  ">=", "<", "≤",
        "<=", "==", "=",  "≠", "!=", "≈", "!≈", "&", "⊕",  "|",  "&&", "^^", "||", "??"};
    static const char *const forms[] = {"a %s b",          "a %s 2",        "2 %s b",
                                        "a %s a",          "-a %s (b * 2)", "(a %s b) * c",
                                        "c ? (a %s b) : 1"};
    for (size_t i = 0; i < COUNT(operators); i++) {
        for (size_t j = 0; j < COUNT(forms); j++) {
            char source[40];
            snprintf(source, sizeof source, forms[j], operators[i]);
            check_formula(source);
        }
    }
}

static void every_instruction(void **unused)
{
    (void)unused;
    /* clang-format off */
    static const char *const formulas[] = {
        "a", "7", "-a", "!a", "~a", "√a", "a°", "a^2", "a^b", "abs(a)", "floor(a)", "ceiling(a)",
        "round(a)", "min(a, b)", "max(a, b)", "a + b", "a - b", "a * b", "a / b", "a % b", "a %% b",
        "a > b", "a <= b", "a = b", "a != b", "a ≈ b", "a && b", "a || b", "a ^^ b", "a ? b : c",
        "a > b ? c : d", "a = b ? c : d", "a / 3", "a / (1e60)", "a^3", "a^4", "a^5", "sign(a)",
        "roundir(a, 8)", "θ(a, b, c, d)", "roundir(a, b)", "roundvec(a, b, 8)", "dir2rad(a, b)",
        "roundir(θ(a, b, c, d), -4)", "sin(a)", "cos(a)", "tan(a)", "exp(a)", "log(a)", "atan2(a, b)",
        "d(a, b, c, d)", "L1d(a, b, c, d)", "L∞d(a, b, c, d)", "dot(a, b, c, d)", "a > b && c > d",
        "a = b || c = d", "a ? sin(b) : cos(c)", "cross(a, b, c, d)", "vec(a, b).r", "lerp(a, b, c)",
        "relθ(a, b)", "projd(a, b, c, d, e)", "IsPointInRay(a, b, c, d, e, f)", "vec(a, b)",
        "vec(a, 1/b).x", "a > b ? sin(b) : cos(c)", "a && b", "a || b"};
    /* clang-format on */
    memset(opcodes_seen, 0, sizeof opcodes_seen);
    for (size_t i = 0; i < COUNT(formulas); i++)
        check_formula(formulas[i]);

    /* Only holes need these, and over columns a hole is a constant. A formula that is rounded
     * has no inputs at all. */
    opcodes_seen[TX_OP_ROUND_15] = opcodes_seen[TX_OP_ROUND_15_NEAR] = true;
    opcodes_seen[TX_OP_WITH_SIGN] = opcodes_seen[TX_OP_IF_MINUS] = true;
    for (int op = TX_OP_NONE + 1; op <= TX_OP_CALL; op++)
        if (!opcodes_seen[op])
            fail_msg("no formula here compiles to opcode %d", op);
}

static void pairs_of_arithmetic(void **unused)
{
    (void)unused;
    static const char *const forms[] = {"(a %c b) %c c",
                                        "c %c (a %c b)",
                                        "(a %c 3) %c c",
                                        "(3 %c a) %c 7",
                                        "(a %c 3) %c 7",
                                        "7 %c (a %c 3)",
                                        "(a %c b) %c 7",
                                        "(3 %c a) %c c",
                                        "vec((a %c b) %c c, a + b)",
                                        "c > 0 ? sin(a) %c 3 %c b : exp(b) * 2 + 1",
                                        "-a %c 3 + -(7 %c b)"};
    for (size_t i = 0; i < 16 * COUNT(forms); i++) {
        char source[64];
        snprintf(source, sizeof source, forms[i / 16], "+-*/"[i % 4], "+-*/"[i / 4 % 4]);
        assert_true(check_rows(source, 200) > 0);
    }
}

/* Both the series and the C library may be off, hence the third unit. */
static void series_are_good_to_the_last_digits(void **unused)
{
    (void)unused;
    static const char *const sources[] = {"sin(a)", "cos(a)", "exp(a)"};
    double (*const functions[])(double) = {sin, cos, exp};
    static const double edges[] = {0, TX_PI / 2, -TX_PI / 2, TX_PI, -TX_PI, -720, -800, 709.5};
    uint64_t seed = 7;
    for (size_t run = 0; run < 180; run++) {
        size_t step = run / 3;
        double reach = pow(10, run % 3 == 2 ? (double)step / 10 - 3.1 : (double)step / 3 - 4);
        for (size_t row = 0; row < MOST_ROWS; row++)
            inputs[0][row] = row < COUNT(edges) ? edges[row] : random_between(&seed, -reach, reach);
        tx_program *program = compile(sources[run % 3]);
        tx_run_columns(vm, program, columns, 1, MOST_ROWS, xs, NULL, NULL, NULL);
        tx_program_free(program);
        for (size_t row = 0; row < MOST_ROWS; row++) {
            double expected = functions[run % 3](inputs[0][row]), size = fabs(expected);
            double slack =
                size == 1 && row < COUNT(edges) ? 0 : 3 * (nextafter(size, INFINITY) - size);
            if (!(fabs(xs[row] - expected) <= slack))
                fail_msg("%s of %.17g: %.17g, not %.17g", sources[run % 3], inputs[0][row], xs[row],
                         expected);
        }
    }
}

static void headings_on_axes_and_diagonals_are_exact(void **unused)
{
    (void)unused;
    static const double parts[] = {0, -0.0, 3, -3};
    for (size_t row = 0; row < 16; row++) {
        inputs[0][row] = parts[row % 4];
        inputs[1][row] = parts[row / 4];
    }
    tx_program *program = compile("atan2(a, b)");
    for (tx_simd simd = TX_SIMD_PORTABLE; tx_vm_set_simd(vm, simd) == TX_OK; simd++) {
        tx_run_columns(vm, program, columns, 2, 16, xs, NULL, NULL, NULL);
        for (size_t row = 0; row < 16; row++) {
            ys[row] = UNTOUCHED;
            check_row("atan2(a, b)", program, row, true);
        }
    }
    tx_program_free(program);
}

static void vectors_and_choices(void **unused)
{
    (void)unused;
    static const char *const formulas[] = {
        "vec(a, b) + vec(c, d) * e",
        "vec(a, 1/b)",
        "vec(1, √a)",
        "vec(a, a)",
        "vec(1, 2)",
        "-vec(a, b) / c",
        "vec(a, b) = vec(c, d)",
        "vec(a % 0.1, b %% 0.3)",
        "vec(1, roundvec(a, b, 4))",
        "a > 0 ? normalize(b, c) : perp(b, c)",
        "polar(a, b) + rotate(vec(c, d), e)",
        "b ? a / b : 0",
        "a >= 0 && √a > 1",
        "a < 0 || log(a) > 1",
        "if(a > 0, b % 0.1, if(c, roundvec(a, b, -8), 1/0))",
        "a ? b ? c : d : e ? f : g",
    };
    for (size_t i = 0; i < COUNT(formulas); i++)
        check_formula(formulas[i]);
}

static void any_number_of_rows(void **unused)
{
    (void)unused;
    static const size_t counts[] = {0, 1, 2, 7, 31, 32, 33, 127, 128, 129, 160, 255, 257, 1024};
    for (size_t i = 0; i < COUNT(counts); i++) {
        check_rows("a / b + c", counts[i]);
        check_rows("polar(a, b)", counts[i]);
        check_rows("b", counts[i]);
    }
}

static void results_may_start_anywhere_in_a_cache_line(void **unused)
{
    (void)unused;
    enum { ROWS = MOST_ROWS - 8 };
    tx_program *program = compile("vec(a / b, 2)");
    static double shifted[MOST_ROWS];
    tx_run_columns(vm, program, columns, SLOTS, ROWS, xs, ys, NULL, NULL);
    for (size_t offset = 0; offset < 8; offset++) {
        for (size_t row = 0; row < MOST_ROWS; row++)
            shifted[row] = UNTOUCHED;
        assert_int_equal(
            tx_run_columns(vm, program, columns, SLOTS, ROWS, shifted + offset, ys, NULL, NULL),
            TX_OK);
        for (size_t row = 0; row < MOST_ROWS; row++)
            assert_true(same_bits(
                shifted[row], row >= offset && row < offset + ROWS ? xs[row - offset] : UNTOUCHED));
    }
    tx_program_free(program);
}

static void a_failing_row_leaves_the_others(void **unused)
{
    (void)unused;
    const double a[] = {1, 0, NAN, INFINITY, -4, -0.0, 2};
    tx_program *program = compile("vec(8, 1 / a)");
    size_t failed;
    assert_int_equal(
        tx_run_columns(vm, program, (const double *[]){a}, 1, 7, xs, ys, &failed, NULL), TX_OK);
    assert_int_equal(failed, 4);
    const double expected[] = {1, NAN, NAN, NAN, -0.25, NAN, 0.5};
    for (size_t row = 0; row < 7; row++) {
        assert_true(same_bits(ys[row], expected[row]));
        assert_true(same_bits(xs[row], isnan(expected[row]) ? NAN : 8));
    }
    tx_program_free(program);
}

static void exact_ties_on_a_grid(void **unused)
{
    (void)unused;
    const size_t side = 33;
    for (size_t row = 0; row < side * side; row++) {
        size_t line = row / side;
        inputs[0][row] = (double)(row % side) - 16;
        inputs[1][row] = (double)line - 16;
        inputs[2][row] = (double)(row % 9) * M_PI_4 - M_PI;
    }
    static const char *const forms[] = {"roundvec(a, b, %d)",
                                        "roundvec(a - 0.5, b - 0.5, %d)",
                                        "roundir(θ(0, 0, a, b), %d)",
                                        "roundir(atan2(a, b) + c, %d)",
                                        "roundir(relθ(c, vec(a, b).θ), %d)",
                                        "roundvec(a, b, %d, 1)",
                                        "IsPointInRay(0, 0, c, abs(%d), a, b)"};
    static const int sectors[] = {1, 2, 3, 4, -4, 6, 8, -8, 12, 16, -16, 64, 360};
    for (size_t i = 0; i < COUNT(forms); i++) {
        for (size_t j = 0; j < COUNT(sectors); j++) {
            char source[60];
            snprintf(source, sizeof source, forms[i], sectors[j]);
            assert_int_equal(check_rows(source, side * side), side * side);
        }
    }
}

static void slots_without_a_column_keep_their_value(void **unused)
{
    (void)unused;
    tx_program *program = compile("a + 10*b + 100/c + 1000*d");
    const double a[] = {1, 2, 3}, c[] = {1, 0, 4}, before[] = {9, 5, 9, 7};
    memcpy(tx_vm_inputs(vm), before, sizeof before);
    const double *const some[] = {a, NULL, c};
    assert_int_equal(tx_run_columns(vm, program, some, 3, 3, xs, NULL, NULL, NULL), TX_OK);
    assert_true(xs[0] == 7151 && isnan(xs[1]) && xs[2] == 7078);
    assert_memory_equal(tx_vm_inputs(vm), before, sizeof before);

    tx_vm_inputs(vm)[2] = 4;
    assert_int_equal(tx_run_columns(vm, program, NULL, 0, 2, xs, NULL, NULL, NULL), TX_OK);
    assert_true(xs[0] == 7084 && xs[1] == 7084);
    tx_program_free(program);
}

static void placeholders_are_read_at_each_call(void **unused)
{
    (void)unused;
    static const char *const values[] = {"3", "-3", "1 + b", "0x10", "max(c, 2)"};
    for (size_t i = 0; i < COUNT(values); i++) {
        tx_set(state, TX_SCALARS, "k", values[i], TX_STRLEN, NULL);
        check_formula("a * ${v:k}^2");
        check_formula("vec(${v:k}, a %% ${v:k})");
    }
}

static void placeholders_that_read_inputs_follow_the_rows(void **unused)
{
    (void)unused;
    static const double a[] = {2, 0, -4};
    static const char *const sources[] = {"${n:1 / a}", "vec(${n:1 / a}, ${n:a})", "1 / ${v:k}",
                                          "1 / ${f:pick(${n:a + 4}): -4, b, b, b, 0, b, 2}",
                                          "1 / ${_entity[X = a].Y}"};
    tx_set(state, TX_SCALARS, "k", "${n:a}", TX_STRLEN, NULL);
    for (size_t row = 0; row < COUNT(a); row++) {
        tx_entity *entity = tx_entity_add(state, 0x40000001 + row, NULL);
        tx_entity_set_number(entity, tx_property("X"), a[row], NULL);
        tx_entity_set_number(entity, tx_property("Y"), a[row], NULL);
    }
    for (size_t i = 0; i < COUNT(sources); i++) {
        tx_program *program = compile(sources[i]);
        size_t failed;
        tx_vm_inputs(vm)[0] = 0;
        assert_int_equal(
            tx_run_columns(vm, program, (const double *[]){a}, 1, 3, xs, ys, &failed, NULL), TX_OK);
        assert_true(xs[0] == 0.5 && isnan(xs[1]) && xs[2] == -0.25 && failed == 1);
        assert_true(i != 1 || (ys[0] == 2 && isnan(ys[1]) && ys[2] == -4));
        assert_true(tx_vm_inputs(vm)[0] == 0);
        tx_program_free(program);
    }
}

static void a_cause_that_all_rows_share_fails_the_call(void **unused)
{
    (void)unused;
    static const struct {
        const char *source;
        tx_mode mode;
        tx_status status;
    } cases[] = {{"a + ${!v:nosuch}", TX_FORMULA, TX_ERROR_VALUE},
                 {"a + ${v:nosuch} * 2", TX_FORMULA, TX_ERROR_SYNTAX},
                 {"vec(a, b)", TX_FORMULA, TX_ERROR_TYPE},
                 {"vec(${n:a}, b)", TX_FORMULA, TX_ERROR_TYPE},
                 {"${n: a}", TX_TEMPLATE, TX_ERROR_TYPE}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        tx_program *program = tx_compile(engine, cases[i].mode, cases[i].source, TX_STRLEN, NULL);
        assert_non_null(program);
        assert_int_equal(tx_run_columns(vm, program, columns, SLOTS, 5, xs, NULL, NULL, NULL),
                         cases[i].status);
        tx_program_free(program);
    }
}

static void host_functions_are_called_once_where_reached(void **unused)
{
    (void)unused;
    check_formula("halve(a) + halve(b % 0.1)");
    check_formula("a > 0 ? halve(b) : random(0, 100)");

    const double a[] = {2, -2, 0, 8, NAN};
    tx_program *program = compile("a ? halve(a) : 5");
    host_calls = 0;
    tx_run_columns(vm, program, (const double *[]){a}, 1, 5, xs, NULL, NULL, NULL);
    assert_true(xs[0] == 1 && isnan(xs[1]) && xs[2] == 5 && xs[3] == 4 && isnan(xs[4]));
    assert_int_equal(host_calls, 3);
    tx_program_free(program);
}

static void formulas_too_large_for_blocks(void **unused)
{
    (void)unused;
    static char source[200000];
    for (int terms = 300; terms <= 9000; terms *= 5) {
        size_t length = 0;
        for (int i = 0; i < terms; i++)
            length += (size_t)sprintf(source + length, "+abs(%c-%d.5)", 'a' + i % 3, i);
        assert_true(check_rows(source, 150) > 100);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_function),
        TEST(every_operator),
        TEST(every_instruction),
        TEST(pairs_of_arithmetic),
        TEST(series_are_good_to_the_last_digits),
        TEST(headings_on_axes_and_diagonals_are_exact),
        TEST(vectors_and_choices),
        TEST(any_number_of_rows),
        TEST(results_may_start_anywhere_in_a_cache_line),
        TEST(a_failing_row_leaves_the_others),
        TEST(exact_ties_on_a_grid),
        TEST(slots_without_a_column_keep_their_value),
        TEST(placeholders_are_read_at_each_call),
        TEST(placeholders_that_read_inputs_follow_the_rows),
        TEST(a_cause_that_all_rows_share_fails_the_call),
        TEST(host_functions_are_called_once_where_reached),
        TEST(formulas_too_large_for_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
