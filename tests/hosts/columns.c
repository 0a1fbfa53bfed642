/* Columns against single runs, with each instruction set. Windows aligns its stack to only 16
 * bytes, so the call is made from several depths. */
#include <math.h>
#include <stdio.h>
#include <trigex/trigex.h>

enum { ROWS = 1001 };

static const char *const formulas[] = {
    "x < 100 ? sqrt(x) : x %% 7",
    "relθ(x, θ(x, 90, 100, 100)) + roundvec(x - 100, 3, 8)",
    "min(x, 100) * cos(x) + ispointinray(x, 95, x, 4, 100, 100)",
};

static __attribute__((noinline)) bool agrees(tx_vm *vm, const tx_program *program, size_t depth)
{
    static double xs[ROWS], results[ROWS];
    volatile char padding[16 * depth];
    padding[0] = 0;
    for (size_t row = 0; row < ROWS; row++)
        xs[row] = 80.01 + 0.04 * (double)row;
    const double *inputs[] = {xs};
    if (tx_run_columns(vm, program, inputs, 1, ROWS, results, NULL, NULL, NULL) != TX_OK)
        return false;
    for (size_t row = 0; row < ROWS; row++) {
        double expected = NAN;
        tx_vm_inputs(vm)[0] = xs[row];
        tx_run_number(vm, program, &expected, NULL);
        if (!(fabs(results[row] - expected) < 1e-9))
            return false;
    }
    return padding[0] == 0;
}

int main(void)
{
    tx_engine *engine = tx_engine_new(NULL);
    tx_bind_number(engine, "x", NULL);
    tx_vm *vm = tx_vm_new(engine, NULL);
    int sets = 0, failures = 0;
    for (tx_simd simd = TX_SIMD_PORTABLE; simd <= TX_SIMD_AVX512; simd++) {
        if (tx_vm_set_simd(vm, simd) != TX_OK)
            continue;
        sets++;
        for (size_t i = 0; i < sizeof formulas / sizeof *formulas; i++) {
            tx_program *program = tx_compile(engine, TX_FORMULA, formulas[i], TX_STRLEN, NULL);
            for (size_t depth = 1; depth <= 4; depth++)
                failures += !program || !agrees(vm, program, depth);
            tx_program_free(program);
        }
    }
    tx_vm_free(vm);
    tx_engine_free(engine);
    printf("columns: %d instruction sets, %d failures\n", sets, failures);
    return failures > 0 || sets == 0;
}
