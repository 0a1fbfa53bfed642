/* The programs in examples/ print what they should. */
#include "support/check.h"
#include "support/command.h"

#define run_example(words) run_shell("\"${TRIGEX_BUILD:-build}\"/examples/" words)

static void embed_runs_a_formula_and_a_template(void **state)
{
    (void)state;
    assert_prints(run_example("embed"),
                  "heading 0.8 is in quadrant 2\nheading -2.5 is in quadrant 0\nTower E\n");
}

/* The ball is 4 + 2t from the centre, at a heading of 90° + 45°t. At 1 s and 3 s it is exactly on
 * a side of the cone. */
static void moving_body_passes_through_the_cone(void **state)
{
    (void)state;
    assert_prints(run_example("moving_body"), "0.5 s  104.62,  98.09  safe\n"
                                              "1.0 s  104.24,  95.76  hit\n"
                                              "1.5 s  102.68,  93.53  hit\n"
                                              "2.0 s  100.00,  92.00  hit\n"
                                              "2.5 s   96.56,  91.69  hit\n"
                                              "3.0 s   92.93,  92.93  hit\n"
                                              "3.5 s   89.84,  95.79  safe\n"
                                              "4.0 s   88.00, 100.00  safe\n");
}

static void follow_fight_checks_a_pack_and_calls_out_casts(void **state)
{
    (void)state;
    assert_prints(run_example("follow_fight examples/faulty.xml examples/fight.log"),
                  "pack:14: the variable 'swing' is read but never set\n"
                  "pack:22: unknown special name '_ffxivplyer'\n"
                  "pack:33: unknown entity property 'Position'\n"
                  "[20:15:07.123] Clockwork Warden casts from 100, 100\n"
                  "[20:15:18.000] Spark casts from 88, 88\n"
                  "[20:15:29.250] Clockwork Warden casts from 100, 100\n");
}

static void simulate_pack_speaks_as_lines_arrive(void **state)
{
    (void)state;
    assert_prints(run_example("simulate_pack examples/pack.xml <examples/fight.log"),
                  "Pendulum: Swing 1, get behind\n"
                  "Time Bomb: Second bomb\n"
                  "Pendulum: Swing 2, get behind\n"
                  "Time Bomb: Move out\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(embed_runs_a_formula_and_a_template),
        cmocka_unit_test(moving_body_passes_through_the_cone),
        cmocka_unit_test(follow_fight_checks_a_pack_and_calls_out_casts),
        cmocka_unit_test(simulate_pack_speaks_as_lines_arrive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
