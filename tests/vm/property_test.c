/* Compiling must change nothing: random expressions give what pasting and parsing gives.
 * TRIGEX_SEED and TRIGEX_SAMPLES choose another or a longer run. */
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/generate_trial.h"

enum { MOST_REPORTS = 20 };

typedef struct property {
    void (*generate)(uint64_t *seed, sample *out);
    bool (*holds)(trial *t, const sample *s);
} property;

static uint64_t setting(const char *name, uint64_t otherwise)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : otherwise;
}

/* Removes every run of bytes that the failure can do without. */
static void shrink(trial *t, const property *p, sample *s)
{
    for (size_t before = 0; before != s->length;) {
        before = s->length;
        for (size_t cut = s->length; cut > 0; cut = cut > 24 ? cut / 2 : cut - 1) {
            for (size_t at = 0; at + cut <= s->length; at++) {
                sample shorter = *s;
                shorter.length -= cut;
                memcpy(shorter.bytes + at, s->bytes + at + cut, shorter.length - at);
                if (!p->holds(t, &shorter))
                    *s = shorter;
            }
        }
    }
}

static void report(trial *t, const property *p, sample *s)
{
    shrink(t, p, s);
    p->holds(t, s);
    char name = 'a';
    for (size_t i = 0; i < s->length; i++) {
        if (s->bytes[i] == SAMPLE_SEPARATOR)
            print_error("«%c=", name++);
        else
            print_error((unsigned char)s->bytes[i] < ' ' ? "\\x%02X" : "%c", s->bytes[i]);
    }
    print_error("«\n    %s\n", t->difference);
}

/* Returns the number of samples. The trial is closed, and keeps its counts. */
static size_t check(trial *t, property p)
{
    uint64_t seed = setting("TRIGEX_SEED", 1);
    size_t count = setting("TRIGEX_SAMPLES", 20000), failures = 0;
    trial_open(t);
    for (size_t i = 0; i < count && failures < MOST_REPORTS; i++) {
        sample s;
        p.generate(&seed, &s);
        if (!p.holds(t, &s)) {
            report(t, &p, &s);
            failures++;
        }
    }
    trial_close(t);
    print_message("%zu runs: %zu succeeded, %zu without pasting; %zu refusals; %zu column rows\n",
                  t->runs, t->successes, t->unpasted_successes, t->refusals, t->column_rows);
    assert_int_equal(failures, 0);
    return count;
}

static void formula(uint64_t *seed, sample *out)
{
    generate_sample(seed, TX_FORMULA, out);
}

static void template(uint64_t *seed, sample *out)
{
    generate_sample(seed, TX_TEMPLATE, out);
}

static bool agrees_as_formula(trial *t, const sample *s)
{
    return trial_paths_agree(t, TX_FORMULA, s->bytes, s->length);
}

static bool agrees_as_template(trial *t, const sample *s)
{
    return trial_paths_agree(t, TX_TEMPLATE, s->bytes, s->length);
}

static bool agrees_in_columns(trial *t, const sample *s)
{
    return trial_columns_agree(t, s->bytes, s->length);
}

/* Two paths that always failed, or that were one path, would agree too. */
static void assert_both_paths_were_taken(const trial *t)
{
    assert_true(t->unpasted_successes > t->runs / 4);
    assert_true(t->successes - t->unpasted_successes > t->runs / 50);
    assert_true(t->refusals > 0);
}

static void compiled_formulas_equal_pasted_ones(void **unused)
{
    (void)unused;
    trial t;
    check(&t, (property){formula, agrees_as_formula});
    assert_both_paths_were_taken(&t);
}

static void compiled_templates_equal_pasted_ones(void **unused)
{
    (void)unused;
    trial t;
    check(&t, (property){template, agrees_as_template});
    assert_both_paths_were_taken(&t);
}

static void columns_equal_single_runs(void **unused)
{
    (void)unused;
    trial t;
    size_t count = check(&t, (property){generate_plain_formula, agrees_in_columns});
    assert_true(t.column_rows > 5 * count);
}

static void columns_equal_single_runs_with_placeholders(void **unused)
{
    (void)unused;
    trial t;
    size_t count = check(&t, (property){formula, agrees_in_columns});
    assert_true(t.column_rows > 5 * count);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compiled_formulas_equal_pasted_ones),
        cmocka_unit_test(compiled_templates_equal_pasted_ones),
        cmocka_unit_test(columns_equal_single_runs),
        cmocka_unit_test(columns_equal_single_runs_with_placeholders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
