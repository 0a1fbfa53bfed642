#include <stdio.h>
#include <stdlib.h>

#include "support/check.h"

/* The ball is 4 + 2t from the centre, at a heading of 90° + 45°t. At 1 s and 3 s it is exactly on
 * a side of the cone. */
static void moving_body_passes_through_the_cone(void **state)
{
    (void)state;
    const char *build = getenv("TRIGEX_BUILD");
    char command[4096];
    snprintf(command, sizeof command, "'%s/examples/moving_body'", build ? build : "build");
    FILE *example = popen(command, "r");
    assert_non_null(example);

    char output[1024];
    output[fread(output, 1, sizeof output - 1, example)] = '\0';
    assert_int_equal(pclose(example), 0);
    assert_string_equal(output, "0.5 s  104.62,  98.09  safe\n"
                                "1.0 s  104.24,  95.76  hit\n"
                                "1.5 s  102.68,  93.53  hit\n"
                                "2.0 s  100.00,  92.00  hit\n"
                                "2.5 s   96.56,  91.69  hit\n"
                                "3.0 s   92.93,  92.93  hit\n"
                                "3.5 s   89.84,  95.79  safe\n"
                                "4.0 s   88.00, 100.00  safe\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(moving_body_passes_through_the_cone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
