/* Links, with their runs of instructions and their skips, against the plain loop. */
#include <stdio.h>

#include "bytecode/graph.h"
#include "support/check.h"
#include "support/generate.h"
#include "support/random.h"
#include "vm/vm.h"

enum { SLOTS = 12, ROWS = 64, LONGEST_SOURCE = 1 << 14 };

/* The bare names are a to l. */
static tx_engine *engine;
static tx_vm *vm;
static uint64_t seed = 3;

static int set_up(void **unused)
{
    (void)unused;
    engine = tx_engine_new(NULL);
    for (int slot = 0; slot < SLOTS; slot++)
        tx_bind_number(engine, (char[]){(char)('a' + slot), 0}, NULL);
    vm = tx_vm_new(engine, NULL);
    return 0;
}

static int tear_down(void **unused)
{
    (void)unused;
    tx_vm_free(vm);
    tx_engine_free(engine);
    return 0;
}

/* Returns whether the links gave a number. */
static bool check_links(const char *name, const tx_code *code)
{
    double *frame = vm->machine.frame, linked = NAN;
    tx_load_constants(code, frame);
    for (uint32_t i = tx_first_pasted(code); i < code->register_count; i++)
        frame[i] = random_below(&seed, 2) ? NAN : 12345;
    bool succeeded =
        tx_run_quick(&vm->machine, tx_instructions(code), NULL, &linked, NULL) == TX_OK;
    double plain = tx_execute(tx_instructions(code), frame, NULL);
    if (succeeded && linked != plain)
        fail_msg("%s, instruction set %d: %.17g, not %.17g", name, tx_vm_simd(vm), linked, plain);
    return succeeded;
}

/* An instruction on fresh inputs, but for `previous` at its place and `earlier` beside it. */
static tx_ref add_step(tx_graph *graph, uint32_t *slot, tx_op op, int place, tx_ref previous,
                       tx_ref earlier)
{
    tx_ref operands[TX_MOST_OPERANDS];
    for (int i = 0; i < (int)tx_op_arity(op); i++)
        operands[i] = i == place             ? previous
                      : earlier != TX_NO_REF ? earlier
                                             : tx_input(graph, (*slot)++);
    return tx_operate(graph, op, operands);
}

typedef struct sequence {
    const char *name;
    int link;
    tx_op first, second, last;
    int p, q;
} sequence;

static const tx_code *emit_sequence(tx_arena *arena, const sequence *run, tx_ending ending)
{
    tx_graph graph;
    uint32_t slot = 0;
    assert_true(tx_graph_init(&graph, arena, 0));
    tx_ref a = add_step(&graph, &slot, run->first, -1, 0, TX_NO_REF);
    tx_ref b = run->second ? add_step(&graph, &slot, run->second, run->p, a, TX_NO_REF) : a;
    tx_ref result =
        add_step(&graph, &slot, run->last, run->q, b, run->p == TX_PLACE_APART ? a : TX_NO_REF);
    if (ending == TX_HANDS_ON)
        result = TX_OPERATE(&graph, MOVE, result);
    else if (ending == TX_STORES)
        result = TX_OPERATE(&graph, KEEP, result, result);
    return tx_emit(&graph, tx_scalar(result));
}

static void every_run_gets_its_link_and_equals_its_parts(void **unused)
{
    (void)unused;
#define AS_ROW(first, second, p, last, q) \
    {#first " " #second " " #p " " #last " " #q, \
     TX_LINK_OF(first, second, p, last, q), \
     TX_OP_##first, \
     TX_OP_##second, \
     TX_OP_##last, \
     TX_PLACE_##p, \
     q},
    static const sequence runs[] = {TX_SEQUENCES(AS_ROW)};
    tx_arena arena;
    tx_arena_init(&arena, &engine->allocator, NULL, 0);
    for (size_t i = 0; i < TX_ENDING_COUNT * COUNT(runs); i++) {
        const sequence *run = &runs[i / TX_ENDING_COUNT];
        tx_ending ending = (tx_ending)(i % TX_ENDING_COUNT);
        const tx_code *code = emit_sequence(&arena, run, ending);
        assert_int_equal(tx_link_at(tx_instructions(code)),
                         TX_ENDING_COUNT * (size_t)run->link + ending);
        for (tx_simd simd = TX_SIMD_PORTABLE;
             simd <= TX_SIMD_AVX2 && tx_vm_set_simd(vm, simd) == TX_OK; simd++) {
            size_t successes = 0;
            for (int row = 0; row < 200; row++) {
                for (int slot = 0; slot < SLOTS; slot++)
                    tx_vm_inputs(vm)[slot] = generate_number(&seed);
                successes += check_links(run->name, code);
            }
            assert_true(successes > 10);
        }
    }
    tx_arena_free(&arena);
}

/* Few names, so that the sides of a choice share values with each other and with its condition. */
// NOLINTNEXTLINE(misc-no-recursion): the depth is given
static char *write_choices(char *end, int depth)
{
    static const char *const forms[] = {"(# ? # : #)",
                                        "(# > # ? # : #)",
                                        "(# && #)",
                                        "(# || #)",
                                        "(!#)",
                                        "(# != #)",
                                        "sin(#)",
                                        "cos(#)",
                                        "exp(#)",
                                        "log(#)",
                                        "truncate(#)",
                                        "(# + #)",
                                        "(# / #)",
                                        "rotate(#, 1, #).y",
                                        "(# ? vec(#, 1) : polar(2, #)).x",
                                        "a",
                                        "b",
                                        "c",
                                        "sin(a)",
                                        "(a > b)",
                                        "1"};
    enum { FIRST_LEAF = 15 };
    size_t form = depth > 0 ? random_below(&seed, COUNT(forms))
                            : FIRST_LEAF + random_below(&seed, COUNT(forms) - FIRST_LEAF);
    for (const char *at = forms[form]; *at; at++) {
        if (*at == '#')
            end = write_choices(end, depth - 1);
        else
            *end++ = *at;
    }
    *end = '\0';
    return end;
}

static size_t count_skips(const tx_code *code)
{
    size_t count = 0;
    for (const uint32_t *at = tx_instructions(code); at; at = tx_next_instruction(at))
        count += tx_is_skip(tx_op_at(at));
    return count;
}

/* All rows of the columns are alike, so that they skip too. */
static void check_skips(const char *source, const tx_program *program)
{
    double inputs[3][ROWS], xs[ROWS];
    for (int slot = 0; slot < 3; slot++) {
        tx_vm_inputs(vm)[slot] = (double)random_below(&seed, 4) - 1;
        for (int row = 0; row < ROWS; row++)
            inputs[slot][row] = tx_vm_inputs(vm)[slot];
    }
    bool succeeded = check_links(source, program->code);
    double plain = tx_execute(tx_instructions(program->code), vm->machine.frame, NULL);
    assert_int_equal(succeeded, isfinite(plain) != 0);

    const double *columns[] = {inputs[0], inputs[1], inputs[2]};
    assert_int_equal(tx_run_columns(vm, program, columns, 3, ROWS, xs, NULL, NULL, NULL), TX_OK);
    if (tx_vm_simd(vm) == TX_SIMD_PORTABLE && (succeeded ? xs[ROWS - 1] != plain : !isnan(xs[0])))
        fail_msg("%s over columns: %.17g, not %.17g", source, xs[ROWS - 1], plain);
}

static void skips_change_no_result(void **unused)
{
    (void)unused;
    static char source[LONGEST_SOURCE];
    size_t skips = 0;
    for (int run = 0; run < 6000; run++) {
        write_choices(source, 1 + run % 4);
        tx_program *program = tx_compile(engine, TX_FORMULA, source, TX_STRLEN, NULL);
        bool is_quick = program && program->serial;
        skips += is_quick ? count_skips(program->code) : 0;
        for (int row = 0; row < 8 && is_quick; row++)
            if (tx_vm_set_simd(vm, row % 2 ? TX_SIMD_AVX2 : TX_SIMD_PORTABLE) == TX_OK)
                check_skips(source, program);
        tx_program_free(program);
    }
    assert_true(skips > 1000);
}

static void small_whole_powers_equal_pow(void **unused)
{
    (void)unused;
    size_t differing = 0, runs = 30000;
    for (size_t run = 0; run < runs; run++) {
        double operands[TX_MOST_OPERANDS] = {random_between(&seed, -200, 200),
                                             (double)(3 + run % 3)};
        double got = tx_apply(TX_OP_POWER, operands), expected = pow(operands[0], operands[1]);
        assert_true(got == tx_apply((tx_op)(TX_OP_CUBE + run % 3), operands));
        assert_true(got == expected || nextafter(got, expected) == expected);
        differing += got != expected;
    }
    assert_true(differing < runs / 100); /* pow() itself is not always correctly rounded */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_run_gets_its_link_and_equals_its_parts),
        cmocka_unit_test(skips_change_no_result),
        cmocka_unit_test(small_whole_powers_equal_pow),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
