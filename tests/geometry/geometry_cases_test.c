/* Runs tests/cases/vec2-library.jsonl, whose answers come from the Python library vec 0.7.1.
 * Every argument and answer is held as a vector; a number or a truth value is its x. */
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/geometry_check.h"

#define MAX_ARGUMENTS 4

typedef bool operation(const tx_vec2 *args, tx_vec2 *out);

static bool to_polar(const tx_vec2 *args, tx_vec2 *out)
{
    tx_polar polar = tx_polar_from_vec2(args[0]);
    out->x = polar.length;
    return tx_polar_angle(polar, &out->y);
}

static bool from_polar(const tx_vec2 *args, tx_vec2 *out)
{
    *out = tx_polar_to_vec2(tx_polar_make(args[0].x, args[1].x));
    return true;
}

static bool rotated(const tx_vec2 *args, tx_vec2 *out)
{
    *out = tx_vec2_rotate(args[0], args[1].x);
    return true;
}

static bool normalized(const tx_vec2 *args, tx_vec2 *out)
{
    return tx_vec2_normalize(args[0], out);
}

static bool scaled_to_length(const tx_vec2 *args, tx_vec2 *out)
{
    return tx_vec2_with_length(args[0], args[1].x, out);
}

static bool dot(const tx_vec2 *args, tx_vec2 *out)
{
    out->x = tx_vec2_dot(args[0], args[1]);
    return true;
}

static bool cross(const tx_vec2 *args, tx_vec2 *out)
{
    out->x = tx_vec2_cross(args[0], args[1]);
    return true;
}

static bool lerp(const tx_vec2 *args, tx_vec2 *out)
{
    *out = tx_vec2_lerp(args[0], args[1], args[2].x);
    return true;
}

static bool nlerp(const tx_vec2 *args, tx_vec2 *out)
{
    return tx_vec2_nlerp(args[0], args[1], args[2].x, out);
}

static bool slerp(const tx_vec2 *args, tx_vec2 *out)
{
    return tx_vec2_slerp(args[0], args[1], args[2].x, out);
}

static bool slerp_reflected(const tx_vec2 *args, tx_vec2 *out)
{
    tx_slerp_way way = args[3].x != 0 ? TX_SLERP_LONG_WAY : TX_SLERP_SHORT_WAY;
    return tx_vec2_slerp_via(args[0], args[1], args[2].x, way, out);
}

static bool almost_equal(const tx_vec2 *args, tx_vec2 *out)
{
    out->x = tx_vec2_almost_equal(args[0], args[1], (int)args[2].x);
    return true;
}

static const struct {
    const char *name;
    operation *run;
} operations[] = {
    {"to_polar", to_polar},
    {"from_polar", from_polar},
    {"rotated", rotated},
    {"normalized", normalized},
    {"scaled_to_length", scaled_to_length},
    {"dot", dot},
    {"cross", cross},
    {"lerp", lerp},
    {"nlerp", nlerp},
    {"slerp", slerp},
    {"slerp_reflected", slerp_reflected},
    {"almost_equal", almost_equal},
};

static bool run_operation(const char *name, const tx_vec2 *args, tx_vec2 *out)
{
    for (size_t i = 0; i < sizeof operations / sizeof operations[0]; i++) {
        if (strcmp(operations[i].name, name) == 0)
            return operations[i].run(args, out);
    }
    fail_msg("unknown operation %s", name);
    return false;
}

static tx_vec2 read_value(const json_t *value)
{
    if (json_is_array(value))
        return vec(json_number_value(json_array_get(value, 0)),
                   json_number_value(json_array_get(value, 1)));
    return vec(json_is_true(value) ? 1 : json_number_value(value), 0);
}

static bool case_passes(const char *line)
{
    json_t *test = json_loads(line, 0, NULL);
    assert_non_null(test);
    tx_vec2 args[MAX_ARGUMENTS];
    for (size_t i = 0; i < MAX_ARGUMENTS; i++)
        args[i] = read_value(json_array_get(json_object_get(test, "args"), i));

    tx_vec2 actual = TX_VEC2_ZERO;
    bool defined = run_operation(json_string_value(json_object_get(test, "op")), args, &actual);
    const json_t *expected = json_object_get(test, "expect");
    bool passed =
        expected ? defined && tx_vec2_distance(actual, read_value(expected)) < ROUNDING : !defined;
    if (!passed)
        print_error("%s  got %.17g, %.17g%s\n", line, actual.x, actual.y,
                    defined ? "" : " (undefined)");
    json_decref(test);
    return passed;
}

static void every_case_passes(void **state)
{
    (void)state;
    FILE *file = fopen("tests/cases/vec2-library.jsonl", "r");
    assert_non_null(file);
    char *line = NULL;
    size_t capacity = 0;
    int total = 0;
    int passed = 0;
    for (; getline(&line, &capacity, file) > 0; total++)
        passed += case_passes(line);
    free(line);
    fclose(file);
    assert_true(total > 0);
    assert_int_equal(passed, total);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_case_passes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
