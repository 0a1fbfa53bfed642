/* Embedding trigex: compile once, then run for every frame or log line.
 *
 *     cc embed.c $(pkg-config --cflags --libs trigex) */
#include <stdio.h>

#include <trigex/trigex.h>

static int fail(const tx_error *error)
{
    fprintf(stderr, "bytes %zu to %zu: %s\n", error->start, error->end, error->message);
    return 1;
}

/* A formula over numbers that the host writes straight into the VM. */
static int print_quadrants(tx_engine *engine, tx_vm *vm)
{
    tx_error error;
    int heading = tx_bind_number(engine, "θ", &error);
    tx_program *quadrant = tx_compile(engine, TX_FORMULA, "roundir(θ, -4)", TX_STRLEN, &error);
    bool ok = heading >= 0 && quadrant;

    const double headings[] = {0.8, -2.5};
    for (size_t i = 0; ok && i < 2; i++) {
        double number;
        tx_vm_inputs(vm)[heading] = headings[i];
        ok = tx_run_number(vm, quadrant, &number, &error) == TX_OK;
        if (ok)
            printf("heading %g is in quadrant %g\n", headings[i], number);
    }
    tx_program_free(quadrant);
    return ok ? 0 : fail(&error);
}

/* A template over text from a log line, as a trigger has it. */
static int print_call_out(tx_engine *engine, tx_state *state, tx_vm *vm)
{
    const char *source = "Tower ${f:pick(${n: roundvec(${x} - 100, ${y} - 100, 4)}): N, W, S, E}";
    tx_error error;
    tx_result result;
    tx_program *call_out = tx_compile(engine, TX_TEMPLATE, source, TX_STRLEN, &error);
    bool ok = call_out && tx_set(state, TX_CAPTURES, "x", "112.50", TX_STRLEN, &error) == TX_OK &&
              tx_set(state, TX_CAPTURES, "y", "99.98", TX_STRLEN, &error) == TX_OK &&
              tx_run(vm, call_out, &result, &error) == TX_OK;
    if (ok)
        puts(result.text);
    tx_program_free(call_out);
    return ok ? 0 : fail(&error);
}

int main(void)
{
    tx_engine *engine = tx_engine_new(NULL);
    tx_state *state = engine ? tx_state_new(engine) : NULL;
    tx_vm *vm = state ? tx_vm_new(engine, state) : NULL;
    int status = !vm || print_quadrants(engine, vm) || print_call_out(engine, state, vm);
    tx_vm_free(vm);
    tx_state_free(state);
    tx_engine_free(engine);
    return status;
}
