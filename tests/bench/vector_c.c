/* The formulas as a C programmer would vectorise them: one pass over the rows, no checks, products
 * for quotients, and SLEEF's quicker (3.5 ULP) functions. Compiled once per instruction set. */
#include <math.h>
#include <sleef.h>
#include <string.h>

#include "bench.h"

#if defined(__AVX512F__)
#define LANES 8
#define PEER vector_c_avx512
#define SLEEF(function) Sleef_##function##d8_u35avx512f
#define INTRINSIC(operation) _mm512_##operation##_pd
#elif defined(__AVX2__)
#define LANES 4
#define PEER vector_c_avx2
#define SLEEF(function) Sleef_##function##d4_u35avx2
#define INTRINSIC(operation) _mm256_##operation##_pd
#elif defined(__SSE2__)
#define LANES 2
#define PEER vector_c_portable
#define SLEEF(function) Sleef_##function##d2_u35sse2
#define INTRINSIC(operation) _mm_##operation##_pd
#else
#include <arm_neon.h>
#define LANES 2
#define PEER vector_c_portable
#define SLEEF(function) Sleef_##function##d2_u35
#define INTRINSIC(operation) v##operation##q_f64
#endif

typedef double lanes __attribute__((vector_size(8 * LANES), may_alias));
typedef int64_t mask __attribute__((vector_size(8 * LANES)));

static inline lanes all(double value)
{
    return value - (lanes){0};
}

static inline lanes choose(mask condition, lanes a, lanes b)
{
    return (lanes)((condition & (mask)a) | (~condition & (mask)b));
}

static inline lanes truth(mask condition)
{
    return (lanes)(condition & (mask)all(1));
}

static inline lanes magnitude(lanes a)
{
    return (lanes)((mask)a & INT64_MAX);
}

static inline lanes nearest(lanes a)
{
    return a + 0x1.8p52 - 0x1.8p52;
}

/* For whole numbers. */
static inline lanes modulo(lanes a, double n)
{
    return a - n * nearest((a - (n - 1) / 2) * (1 / n));
}

static inline lanes wrap(lanes angle)
{
    return angle - 2 * M_PI * nearest(angle * (0.5 / M_PI));
}

static inline lanes in_ray(lanes dx, lanes dy, lanes heading)
{
    __auto_type unit = SLEEF(sincos)(heading);
    return truth((magnitude(dx * unit.y - dy * unit.x) <= 4) & (dx * unit.x + dy * unit.y >= 0));
}

static inline lanes rotate(lanes dx, lanes dy, lanes heading)
{
    __auto_type unit = SLEEF(sincos)(heading);
    return dx * unit.y + dy * unit.x;
}

static inline lanes sector(lanes heading)
{
    return nearest(heading * (4 / M_PI));
}

static inline lanes clamped_distance(lanes dx, lanes dy)
{
    return INTRINSIC(min)(INTRINSIC(max)(magnitude(dx), magnitude(dy)), all(15));
}

#define FORMULAS(X) \
    X(arith_linear, (x - 100) * 1.5 + (y - 100) * 0.25) \
    X(arith_zone, truth(((x > 92) & (x < 108)) | (y < 90))) \
    X(arith_quadrant, choose(x < 100, truth(y >= 100), 2 + truth(y < 100))) \
    X(arith_delay, choose(t < 12.5, (12.5 - t) * 1000, (t - 12.5) * 0.4 + h)) \
    X(func_distance, INTRINSIC(sqrt)((x - 100) * (x - 100) + (y - 100) * (y - 100))) \
    X(func_cell, nearest((x - 80) * 0.1) + 5 * nearest((y - 80) * 0.1)) \
    X(func_clamp, clamped_distance(x - 100, y - 100) * (1.0 / 15)) \
    X(func_cycle, modulo(nearest(t * 0.4) - 5, 4) + 1) \
    X(geo_reldir, modulo(sector(SLEEF(atan2)(x - 100, y - 100)) - sector(h), 8)) \
    X(geo_relangle, wrap(SLEEF(atan2)(100 - x, 100 - y) - h)) \
    X(geo_inray, in_ray(100 - x, 100 - y, h)) \
    X(geo_rotate, 100 + rotate(x - 100, y - 100, h))

/* The columns are aligned and a whole number of vectors long. Unused loads are optimised away. */
#define LOAD(input) (*(const lanes *)&data.numbers[input][row])
#define AS_FUNCTION(name, expression) \
    static void name(table data) \
    { \
        for (size_t row = 0; row < data.rows; row += LANES) { \
            __attribute__((unused)) lanes x = LOAD(0), y = LOAD(1), h = LOAD(2), t = LOAD(3); \
            *(lanes *)&data.results[row] = (expression); \
        } \
    }
FORMULAS(AS_FUNCTION)

#define AS_ROW(name, expression) {#name, name},
static struct loop {
    const char *name;
    void (*run)(table data);
} loops[] = {FORMULAS(AS_ROW)};

static void *prepare(const char *name, unsigned uses)
{
    (void)uses;
    for (size_t i = 0; i < COUNT_OF(loops); i++)
        if (strcmp(loops[i].name, name) == 0)
            return &loops[i];
    die("vector_c.c lacks %s", name);
}

static void run(void *prepared, unsigned uses, const table *data)
{
    (void)uses;
    const struct loop *loop = prepared;
    loop->run(*data);
}

const peer PEER = {"vector_c", prepare, run, NULL};
