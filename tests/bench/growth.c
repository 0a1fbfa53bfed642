/* Shows that time and memory per item stay level as formulas, lists and entities multiply. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"

typedef struct scene {
    memory_use memory;
    tx_engine *engine;
    tx_state *state;
    tx_program *program;
    char *source;
    tx_error error;
} scene;

static void compile(scene *self, const char *source)
{
    self->program = tx_compile(self->engine, TX_FORMULA, source, TX_STRLEN, &self->error);
    if (!self->program)
        die("growth: %s", self->error.message);
}

/* No two terms are alike, so none can be folded or shared. With x = 1 each is worth its number. */
static char *write_terms(size_t count)
{
    char *source = must(malloc(count * 24 + 1)), *end = source;
    for (size_t i = 1; i <= count; i++)
        end += sprintf(end, "%sx * %zu", i > 1 ? " + " : "", i);
    return source;
}

/* Each of these three returns what its program must give. */

static double build_terms(scene *self, size_t count)
{
    compile(self, self->source);
    return (double)count * (double)(count + 1) / 2;
}

static double build_list(scene *self, size_t count)
{
    for (size_t i = 0; i < count; i++)
        must_pass(tx_list_push(self->state, TX_LISTS, "xs", "103.5", TX_STRLEN, &self->error),
                  &self->error);
    compile(self, "${l:xs.sum}");
    return 103.5 * (double)count;
}

static double build_entities(scene *self, size_t count)
{
    int x = tx_property("X");
    for (size_t i = 1; i <= count; i++) {
        tx_entity *entity = must(tx_entity_add(self->state, 0x40000000 + (uint32_t)i, NULL));
        must_pass(tx_entity_set_number(entity, x, i == count ? 120 : 100, &self->error),
                  &self->error);
    }
    compile(self, "${_entity[X > 110].X}");
    return 120;
}

static const struct kind {
    const char *name, *work;
    double (*build)(scene *self, size_t count);
} kinds[] = {{"terms", "compile; run", build_terms},
             {"list items", "push; sum", build_list},
             {"entities", "add; filter all", build_entities}};

typedef struct cost {
    double build_ns, run_ns;
    size_t kept, peak;
} cost;

static void measure(const struct kind *kind, size_t count, char *source, cost *best)
{
    scene self = {.source = source};
    self.engine = counting_engine(&self.memory);
    self.state = must(tx_state_new(self.engine));
    int x = tx_bind_number(self.engine, "x", NULL);
    tx_vm *vm = must(tx_vm_new(self.engine, self.state));
    tx_vm_inputs(vm)[x] = 1;

    size_t before = self.memory.peak = self.memory.bytes;
    double start = wall_ns();
    double expected = kind->build(&self, count);
    best->build_ns = fmin(best->build_ns, wall_ns() - start);
    best->kept = self.memory.bytes - before;
    best->peak = self.memory.peak - before;

    for (int run = 0; run < 2; run++) {
        double result = 0;
        start = wall_ns();
        tx_status status = tx_run_number(vm, self.program, &result, &self.error);
        best->run_ns = fmin(best->run_ns, wall_ns() - start);
        must_pass(status, &self.error);
        if (result != expected)
            die("%zu %s gave %.17g, not %.17g", count, kind->name, result, expected);
    }
    tx_vm_free(vm);
    tx_program_free(self.program);
    tx_state_free(self.state);
    tx_engine_free(self.engine);
}

void bench_growth(const options *chosen)
{
    printf("Growth: per item\n%-19s%10s%10s%12s%12s\n", "", "build ns", "run ns", "bytes kept",
           "peak bytes");
    for (const struct kind *kind = kinds; kind < kinds + TX_COUNT(kinds); kind++) {
        for (size_t count = 1000; count <= 100000; count *= 10) {
            char *source = write_terms(count);
            cost best = {INFINITY, INFINITY, 0, 0};
            for (int round = 0; round < (chosen->rounds ? chosen->rounds : 7); round++)
                measure(kind, count, source, &best);
            free(source);
            double items = (double)count;
            printf("%7zu %-11s%10.1f%10.1f%12.1f%12.1f  (%s)\n", count, kind->name,
                   best.build_ns / items, best.run_ns / items, (double)best.kept / items,
                   (double)best.peak / items, kind->work);
        }
    }
    puts("");
}
