/* The formulas in C: what no interpreter can beat. Each is a real call, as the others' are. */
#include <string.h>

#include "bench.h"
#include "native.h"

/* fmin and fmax are calls into libm, and against a constant GCC makes a branch of `a < b`. */
static inline double lesser(double a, double b)
{
    return 0.5 * (a + b - fabs(a - b));
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

#define FORMULAS(X) \
    X(arith_linear, (x - 100) * 1.5 + (y - 100) * 0.25) \
    X(arith_zone, ((x > 92) & (x < 108)) | (y < 90)) \
    X(arith_quadrant, 2 * (x >= 100) + ((x >= 100) != (y >= 100))) \
    X(arith_delay, t < 12.5 ? (12.5 - t) * 1000 : (t - 12.5) / 2.5 + h) \
    X(func_distance, sqrt((x - 100) * (x - 100) + (y - 100) * (y - 100))) \
    X(func_cell, rint((x - 80) / 10) + 5 * rint((y - 80) / 10)) \
    X(func_clamp, lesser(greater(fabs(x - 100), fabs(y - 100)), 15) / 15) \
    X(func_cycle, ((lrint(t / 2.5) - 5) & 3) + 1) \
    X(geo_reldir, (lrint(atan2(x - 100, y - 100) * (4 / M_PI)) - lrint(h * (4 / M_PI))) & 7) \
    X(geo_relangle, native_relangle(h, atan2(100 - x, 100 - y))) \
    X(geo_inray, native_inray(x, y, h, 4, 100, 100)) \
    X(geo_rotate, 100 + (x - 100) * cos(h) + (y - 100) * sin(h))

#define AS_FUNCTIONS(name, expression) \
    static __attribute__((noinline)) double name(const double *inputs) \
    { \
        __attribute__((unused)) double x = inputs[0], y = inputs[1], h = inputs[2], t = inputs[3]; \
        return (double)(expression); \
    } \
    TIMING_LOOP name##_loop(void *prepared, unsigned uses, table data) \
    { \
        (void)prepared; \
        double inputs[INPUT_COUNT] = {0}; \
        for (size_t row = 0; row < data.rows; row++) { \
            FOR_USED (input, uses) \
                inputs[input] = data.numbers[input][row]; \
            data.results[row] = name(inputs); \
        } \
    } \
    DEFINE_RUN(run_##name, name##_loop)
FORMULAS(AS_FUNCTIONS)

#define AS_ROW(name, expression) {#name, NULL, run_##name, NULL},
static peer loops[] = {FORMULAS(AS_ROW)};

static void *prepare(const char *name, unsigned uses)
{
    (void)uses;
    for (size_t i = 0; i < COUNT_OF(loops); i++)
        if (strcmp(loops[i].name, name) == 0)
            return &loops[i];
    die("scalar_c.c lacks %s", name);
}

static void run(void *prepared, unsigned uses, const table *data)
{
    const peer *loop = prepared;
    loop->run(NULL, uses, data);
}

const peer c_scalar = {"c", prepare, run, NULL};
