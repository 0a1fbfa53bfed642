/* Expressions from real trigger packs: compiled, against pasting and parsing at every run. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/workspace.h"
#include "packs.h"

enum { RUNS_PER_ROUND = 32, SLOW_NS = 1000 };

typedef struct tally {
    size_t count, with_values, varied, warm, varied_warm;
    geometric_mean compiled, pasted;
    double compiled_total, pasted_total;
} tally;

typedef struct sample {
    tx_engine *engine;
    tx_program *program;
    tx_state *states[2];
    const char *id;
} sample;

tx_state *load_state(tx_engine *engine, json_t *values)
{
    tx_state *state = must(tx_state_new(engine));
    tx_error error;
    if (values && tx_state_read_json(state, values, NULL, NULL, &error) != TX_OK)
        die("%s", error.message);
    return state;
}

static tx_vm *new_vm(const sample *self, int state, bool paste)
{
    tx_vm *vm = must(tx_vm_new(self->engine, self->states[state]));
    must_pass(tx_vm_set_option(vm, TX_OPTION_ALWAYS_PASTE, paste), NULL);
    tx_vm_seed(vm, 1);
    return vm;
}

static tx_result run_once(const sample *self, tx_vm *vm)
{
    tx_result result = {0};
    tx_error error;
    if (tx_run(vm, self->program, &result, &error) != TX_OK)
        die("%s: %s", self->id, error.message);
    return result;
}

/* Whether a new VM, after one run, does the next on other values without parsing or allocating. */
static bool is_warm_after_one_run(const sample *self, const memory_use *memory)
{
    tx_vm *vm = new_vm(self, 0, false);
    run_once(self, vm);
    must_pass(tx_vm_set_state(vm, self->states[1]), NULL);
    uint64_t pastes = tx_vm_paste_count(vm);
    size_t calls = memory->calls;
    run_once(self, vm);
    bool warm = tx_vm_paste_count(vm) == pastes && memory->calls == calls;
    tx_vm_free(vm);
    return warm;
}

static bool same_result(tx_result a, tx_result b)
{
    if (a.type != b.type)
        return false;
    if (a.type == TX_TEXT)
        return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
    return a.x == b.x && (a.type == TX_NUMBER || a.y == b.y);
}

/* The two states take turns, each with a VM of its own. */
static double time_round(const tx_program *program, tx_vm *const vms[2])
{
    tx_result result;
    double start = wall_ns();
    for (int run = 0; run < RUNS_PER_ROUND; run++)
        tx_run(vms[run & 1], program, &result, NULL);
    return (wall_ns() - start) / RUNS_PER_ROUND;
}

static void time_paths(const sample *self, int rounds, double *compiled_ns, double *pasted_ns)
{
    tx_vm *compiled[2], *pasted[2];
    for (int i = 0; i < 2; i++) {
        compiled[i] = new_vm(self, i, false);
        pasted[i] = new_vm(self, i, true);
        if (!same_result(run_once(self, compiled[i]), run_once(self, pasted[i])))
            die("%s: the compiled and the pasted result differ", self->id);
    }
    *compiled_ns = *pasted_ns = INFINITY;
    for (int round = 0; round < rounds; round++) {
        *compiled_ns = fmin(*compiled_ns, time_round(self->program, compiled));
        *pasted_ns = fmin(*pasted_ns, time_round(self->program, pasted));
    }
    for (int i = 0; i < 2; i++) {
        tx_vm_free(compiled[i]);
        tx_vm_free(pasted[i]);
    }
}

static const char *text_of(const json_t *request, const char *key)
{
    const char *text = json_string_value(json_object_get(request, key));
    if (!text)
        die("a pack's line lacks \"%s\"", key);
    return text;
}

static void add_to(tally *sum, const tally *one)
{
    sum->count++;
    sum->with_values += one->with_values;
    sum->varied += one->varied;
    sum->warm += one->warm;
    sum->varied_warm += one->varied && one->warm;
    sum->compiled_total += one->compiled_total;
    sum->pasted_total += one->pasted_total;
    mean_add(&sum->compiled, one->compiled_total);
    mean_add(&sum->pasted, one->pasted_total);
}

static tally measure(const json_t *request, const options *chosen)
{
    memory_use memory = {0};
    sample self = {.engine = counting_engine(&memory), .id = text_of(request, "id")};
    json_t *values = json_object_get(request, "state");
    const char *source = text_of(request, "expr");
    tx_mode mode = strcmp(text_of(request, "mode"), "text") == 0 ? TX_TEMPLATE : TX_FORMULA;
    tx_error error;
    self.states[0] = load_state(self.engine, values);
    self.program = tx_compile(self.engine, mode, source, TX_STRLEN, &error);
    if (!self.program)
        die("%s: %s", self.id, error.message);

    tally one = {.with_values = json_object_size(values) > 0};
    one.varied = one.with_values && vary_values(self.engine, self.program, values) > 0;
    self.states[1] = load_state(self.engine, values);
    one.warm = is_warm_after_one_run(&self, &memory);
    time_paths(&self, chosen->rounds ? chosen->rounds : 10, &one.compiled_total, &one.pasted_total);
    if (chosen->verbose && (!one.warm || one.compiled_total > SLOW_NS))
        printf("%-14s%8.0f%8.0f  %s  %.*s\n", self.id, one.compiled_total, one.pasted_total,
               one.warm ? "warm" : "cold", (int)fmin(200, (double)strcspn(source, "\r\n")), source);

    tx_program_free(self.program);
    tx_state_free(self.states[0]);
    tx_state_free(self.states[1]);
    tx_engine_free(self.engine);
    return one;
}

static double percent(size_t part, size_t whole)
{
    return 100.0 * (double)part / fmax(1, (double)whole);
}

static void print_tally(const char *name, const tally *sum)
{
    double count = (double)sum->count, compiled = mean_of(sum->compiled);
    printf("%-16s%6zu%10.1f%10.1f %6.2fx%10.1f%10.1f%8.1f%%\n", name, sum->count, compiled,
           mean_of(sum->pasted), mean_of(sum->pasted) / compiled, sum->compiled_total / count,
           sum->pasted_total / count, percent(sum->warm, sum->count));
}

static void measure_file(const char *name, const options *chosen, tally *total)
{
    FILE *file = open_pack_file(chosen, name);
    if (!file)
        return;
    tally sum = {0};
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, file) > 0;) {
        json_error_t error;
        json_t *request = json_loads(line, 0, &error);
        if (!request)
            die("%s: %s", name, error.text);
        if (!json_object_get(request, "error")) {
            tally one = measure(request, chosen);
            add_to(&sum, &one);
            add_to(total, &one);
        }
        json_decref(request);
    }
    free(line);
    fclose(file);
    if (sum.count)
        print_tally(name, &sum);
}

void bench_packs(const options *chosen)
{
    printf("Real packs: ns per expression\n%42s%28s\n%22s%10s%10s%18s%10s%9s\n", "geometric mean",
           "arithmetic mean", "count", "compiled", "pasted", "compiled", "pasted", "warm");
    tally total = {0};
    measure_file("formulas", chosen, &total);
    measure_file("templates", chosen, &total);
    if (total.count) {
        print_tally("all", &total);
        printf("Warm: the second run, on other values of the same shape, neither parses nor "
               "allocates.\nOf the %zu expressions with values, %zu could be given others, and "
               "%.1f%% of those are warm.\n",
               total.with_values, total.varied, percent(total.varied_warm, total.varied));
        record_ratio("packs", "pasted", mean_of(total.pasted) / mean_of(total.compiled));
    }
    puts("");
}
