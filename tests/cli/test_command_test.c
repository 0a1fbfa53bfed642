/* trigex test, simulate --save-test, and what check prints for a job. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/command.h"

/* Runs a line of shell in a fresh copy of the examples. */
static const command_result *among_examples(const char *line)
{
    const char *folder = scratch_path("work");
    return run_shell("rm -rf '%s' && cp -r examples '%s' && cd '%s' && %s", folder, folder, folder,
                     line);
}

static void the_examples_and_the_frozen_sample_pass(void **state)
{
    (void)state;
    assert_prints(run_trigex("test", "examples"), "192 passed, 0 failed\n");
    assert_prints(run_trigex("test", "tests/testing/frozen.trigex"), "512 passed, 0 failed\n");
}

#define PLANT_SLIP "sed -i 's/: SE, NE, NW, SW}/: SE, NE, SW, SW}/' pack.xml && "

static void a_slip_fails_exactly_the_runs_that_it_spoils(void **state)
{
    (void)state;
    const command_result *run = among_examples(PLANT_SLIP "trigex test .");
    assert_int_equal(run->status, 1);
    assert_contains(run->out, "error: expected 'Spark SE, go NW', but 'Spark SE, go SW' came\n");
    assert_contains(run->out,
                    "  = with corner=2 reach=6 _me=MT\n  = from 'Discharge', ./pack.xml:");
    assert_contains(run->out, "16 runs fail like this, all with corner=2\n176 passed, 16 failed\n");
    assert_prints(among_examples(PLANT_SLIP "trigex test --all . | grep -o '= with corner=.' | "
                                            "uniq -c | tr -s ' '"),
                  " 16 = with corner=2\n");
}

static void a_test_that_cannot_be_read_is_trouble(void **state)
{
    (void)state;
    const command_result *run =
        among_examples("mkdir -p a/b && ln -s .. a/b/up && echo 'sais x' >a/b/X.TRIGEX && "
                       "trigex test a sparks.trigex");
    assert_fails(run, 2, "a/b/X.TRIGEX:1: error: a line of a test cannot start with 'sais'");
    assert_string_equal(run->out, "64 passed, 0 failed\n");
    assert_fails(among_examples("rm pack.xml && trigex test sparks.trigex"), 2,
                 "sparks.trigex:2: error: pack.xml: ");
    assert_fails(among_examples("echo '<a' >pack.xml && trigex test sparks.trigex"), 2,
                 "pack.xml:");
    assert_fails(among_examples("mkdir empty && trigex test empty"), 2, "no *.trigex file");
    assert_fails(run_trigex("test", "missing.trigex"), 2, "missing.trigex: error: ");
    assert_fails(run_trigex_on("holds nonsense(", SIZE_MAX, "test", "-"), 2, "-:1: error: ");
}

static void annotations_are_escaped_for_github(void **state)
{
    (void)state;
    const command_result *run = among_examples(
        "printf 'vary n = 1, 2\\nsays 5%%⏎::stop\\033' >'a,b:c.trigex' && trigex test --github a,*");
    assert_contains(run->out,
                    "\n::error file=a%2Cb%3Ac.trigex,line=2::expected '5%25%0A::stop\\x1b', "
                    "but no call-out came%0Awith n=1%0A2 runs fail like this\n");
    assert_lacks(run->out, "\n::stop");
    assert_contains(run_trigex_on("", 0, "test", "--github", "-")->out, "::error file=-::the test");

    run = run_trigex("check", "--github", "./examples/faulty.xml");
    assert_contains(run->out,
                    "\n::warning file=examples/faulty.xml,line=14::the variable 'swing' is "
                    "read but never set [unset-variable]%0Adid you mean 'swings'?\n");
    assert_fails(run_trigex("check", "--github", "--json", "a.xml"), 2, "either");
}

static void a_strict_check_fails_on_warnings(void **state)
{
    (void)state;
    assert_int_equal(run_trigex("check", "--strict", "examples/pack.xml")->status, 0);
    assert_int_equal(
        among_examples("sed -i 's/v:swings/v:swing/' pack.xml && trigex check pack.xml && "
                       "! trigex check --strict pack.xml")
            ->status,
        0);
}

#define SAVE "trigex simulate fight.log pack.xml --pull 1 >/dev/null --save-test "

static void a_saved_test_passes(void **state)
{
    (void)state;
    assert_prints(among_examples("mkdir t && " SAVE
                                 "t/a.trigex && trigex test t && grep ^pack t/* && "
                                 "! grep -E 'Alpha|Beta|Adamantoise|Your time' t/*"),
                  "1 passed, 0 failed\npack ../pack.xml\n");
    assert_prints(among_examples(SAVE "a.trigex --trigger 'Time Bomb' --me 'Beta Healer' && "
                                      "grep -v '^[[#]' a.trigex"),
                  "pack pack.xml\nvary _me = H1\n\nsays First bomb\nsays Move out\n");
}

static void saving_loses_nothing_and_names_no_home(void **state)
{
    (void)state;
    assert_prints(among_examples(SAVE "a.trigex && " SAVE "a.trigex"), "");
    assert_fails(among_examples(SAVE "a.trigex && echo '# mine' >>a.trigex && " SAVE "a.trigex"), 2,
                 "will not be replaced");
    assert_fails(among_examples(SAVE "sparks.trigex"), 2, "will not be replaced");
    assert_fails(among_examples(SAVE "fight.log"), 2, "will not be replaced");
    assert_fails(among_examples("mkdir -p Users/Al && mv pack.xml Users/Al && "
                                "trigex simulate fight.log Users/Al/pack.xml --save-test a.trigex"),
                 2, "save the test near the pack");
    if (!getenv("TRIGEX_UNDER_WINE"))
        assert_fails(among_examples("HOME=$PWD " SAVE "../a.trigex"), 2,
                     "save the test near the pack");
    assert_fails(among_examples(SAVE "a.trigex --trigger Reset"), 2, "there is no call-out");
    assert_fails(among_examples(SAVE "a.trigex --me all"), 2, "--save-test");
    assert_fails(among_examples("trigex simulate fight.log pack.xml --trigger Reset"), 2,
                 "--trigger needs --save-test");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_examples_and_the_frozen_sample_pass),
        cmocka_unit_test(a_slip_fails_exactly_the_runs_that_it_spoils),
        cmocka_unit_test(a_test_that_cannot_be_read_is_trouble),
        cmocka_unit_test(annotations_are_escaped_for_github),
        cmocka_unit_test(a_strict_check_fails_on_warnings),
        cmocka_unit_test(a_saved_test_passes),
        cmocka_unit_test(saving_loses_nothing_and_names_no_home),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
