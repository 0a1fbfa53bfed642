/* Each limit from both sides, compiled and pasted, on a small stack and with capped memory. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/command.h"
#include "support/plugin.h"

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

#if defined(__SANITIZE_ADDRESS__)
#define STACK_SIZE (1024 * KIB) /* it pads every frame */
#else
#define STACK_SIZE (256 * KIB)
#endif

#define MEMORY_CAP (256 * MIB)

/* A chain of this many bytes would overflow the stack if each link took a frame.
 * `make test-long-chains` comes near the limit on tokens instead. */
static size_t chain_size = 48 * KIB;

typedef struct job {
    plugin *host;
    tx_mode mode;
    const char *source;
    bool inspects;
} job;

static void ignore_line(void *user, const char *line)
{
    (void)user, (void)line;
}

/* These walk the same trees, and have the same stack to do it on. */
static void inspect(const job *work, const tx_program *program)
{
    tx_result result;
    tx_disassemble(program, ignore_line, NULL);
    tx_lint(work->host->engine, work->mode, work->source, TX_STRLEN, ignore_finding, NULL, NULL);
    tx_explain(work->host->vm, program, ignore_finding, NULL, &result, NULL);
}

static void *do_job(void *user)
{
    const job *work = user;
    plugin *host = work->host;
    tx_program *program =
        tx_compile(host->engine, work->mode, work->source, TX_STRLEN, &host->error);
    if (program && work->inspects)
        inspect(work, program);
    if (program)
        plugin_run(host, program);
    else
        print_outcome(host->error.code, NULL, host->outcome);
    tx_program_free(program);
    return NULL;
}

static void run_on_small_stack(job *work)
{
    pthread_attr_t attributes;
    pthread_t thread;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstacksize(&attributes, STACK_SIZE), 0);
    assert_int_equal(pthread_create(&thread, &attributes, do_job, work), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(&attributes);
}

/* On both paths the outcome is this one, or with `limit`, an error that names it. */
static void expect(plugin *host, tx_mode mode, const char *source, const char *outcome,
                   const char *limit)
{
    for (int pastes = 0; pastes < 2; pastes++) {
        tx_vm_set_option(host->vm, TX_OPTION_ALWAYS_PASTE, pastes);
        run_on_small_stack(&(job){host, mode, source, !pastes && strlen(source) < 8 * KIB});
        if (strcmp(host->outcome, outcome) != 0 || (limit && !strstr(host->error.message, limit)))
            fail_msg("%.60s (%zu bytes), %s: got \"%.60s\", expected \"%s\". Last error: %s",
                     source, strlen(source), pastes ? "pasted" : "compiled", host->outcome, outcome,
                     host->error.message);
    }
}

/* These two free the source. */
static void expect_within(plugin *host, tx_mode mode, char *source, const char *outcome)
{
    expect(host, mode, source, outcome, NULL);
    free(source);
}

static void expect_past(plugin *host, tx_mode mode, char *source, const char *limit)
{
    expect(host, mode, source, "!limit", limit);
    free(source);
}

static int set_up(void **state)
{
    plugin *host = *state = plugin_open(NULL);
    host->memory.cap = MEMORY_CAP;
    plugin_bind(host, "x", 1);
    plugin_set(host, TX_CAPTURES, "1", "1");
    plugin_set(host, TX_SCALARS, "a", "a");
    return 0;
}

static void limits_have_their_defaults_and_a_range(void **state)
{
    tx_engine *engine = ((plugin *)*state)->engine;
    assert_int_equal(tx_engine_limit(engine, TX_LIMIT_SOURCE), 4 * MIB);
    assert_int_equal(tx_engine_limit(engine, TX_LIMIT_NESTING), 200);
    assert_int_equal(tx_engine_limit(engine, TX_LIMIT_TEXT), 64 * MIB);
    assert_int_equal(tx_engine_limit(engine, TX_LIMIT_PASSES), 1000);
    for (tx_limit limit = TX_LIMIT_SOURCE; limit <= TX_LIMIT_REGEX_STEPS; limit++) {
        assert_int_equal(tx_engine_set_limit(engine, limit, 1), TX_OK);
        assert_int_equal(tx_engine_set_limit(engine, limit, 0), TX_ERROR_USAGE);
        assert_int_equal(tx_engine_limit(engine, limit), 1);
        assert_int_equal(tx_engine_set_limit(engine, limit, 1024 * MIB), TX_OK);
        assert_int_equal(tx_engine_set_limit(engine, limit, 1024 * MIB + 1), TX_ERROR_USAGE);
        assert_int_equal(tx_engine_limit(engine, limit), 1024 * MIB);
    }
    assert_int_equal(tx_engine_set_limit(engine, (tx_limit)99, 1), TX_ERROR_USAGE);
    assert_int_equal(tx_engine_limit(engine, (tx_limit)99), 0);
}

static void source_may_fill_its_limit(void **state)
{
    plugin *host = *state;
    const char *limit = "source limit is 4194304 bytes";
    expect_within(host, TX_FORMULA, repeated("x+", " ", 4 * MIB - 3, "2"), "3");
    expect_past(host, TX_FORMULA, repeated("x+", " ", 4 * MIB - 2, "2"), limit);
    expect_within(host, TX_TEMPLATE, repeated("${f:length:", "a", 4 * MIB - 12, "}"), "4194292");
    expect_past(host, TX_TEMPLATE, repeated("${f:length:", "a", 4 * MIB - 11, "}"), limit);
}

static void source_limit_holds_after_pasting(void **state)
{
    plugin *host = *state;
    for (size_t extra = 0; extra < 2; extra++) {
        char *value = repeated("1", " ", 4 * MIB - 4 + extra, "2");
        plugin_set(host, TX_SCALARS, "long", value);
        free(value);
        const char *outcome = extra ? "!limit" : "13", *limit = extra ? "source limit" : NULL;
        expect(host, TX_FORMULA, "${v:long}+1", outcome, limit);
        expect(host, TX_TEMPLATE, "${n:${v:long}+1}", outcome, limit);
    }
}

static char *nested(const char *opening, const char *core, const char *closing, size_t depth)
{
    char *start = repeated("", opening, depth, core), *text = repeated(start, closing, depth, "");
    free(start);
    return text;
}

static const struct nest {
    tx_mode mode;
    const char *opening, *core, *closing, *outcome;
} nests[] = {
    {TX_FORMULA, "(", "x", ")", "1"},
    {TX_FORMULA, "abs(", "-x", ")", "1"},
    {TX_FORMULA, "x*(", "$1", ")", "1"},
    {TX_FORMULA, "if(x, ", "7", ", 0)", "7"},
    {TX_FORMULA, "x||x^^x&&x|x&x=x>x<<x+x-x*x/x%x^-!(", "x", ")", "1"},
    {TX_FORMULA, "${n:", "x", "}", "1"},
    {TX_TEMPLATE, "${v:", "a", "}", "a"},
    {TX_TEMPLATE, "${n:1+", "x", "}", "201"},
    {TX_TEMPLATE, "${f:toupper:", "a", "}", "A"},
    {TX_TEMPLATE, "${if: x ? ", "a", " : b}", "a"},
    {TX_TEMPLATE, "${?l: 1, 2 [", "x", "]}", "1"},
};

static void nesting_stops_at_200(void **state)
{
    const char *limit = "nesting limit is 200";
    for (const struct nest *n = nests; n < nests + COUNT(nests); n++) {
        expect_within(*state, n->mode, nested(n->opening, n->core, n->closing, 200), n->outcome);
        expect_past(*state, n->mode, nested(n->opening, n->core, n->closing, 201), limit);
        expect_past(*state, n->mode, nested(n->opening, n->core, n->closing, 20000), limit);
    }
}

static void pasted_brackets_count_as_nesting(void **state)
{
    for (size_t depth = 199; depth <= 200; depth++) {
        char *value = nested("(", "5", ")", depth);
        plugin_set(*state, TX_SCALARS, "deep", value);
        free(value);
        expect(*state, TX_FORMULA, "abs(${v:deep})", depth < 200 ? "5" : "!limit",
               depth < 200 ? NULL : "nesting limit");
    }
}

static void brackets_and_placeholders_may_both_be_deep(void **state)
{
    char *formula = nested("(", "x", ")", 200);
    expect_within(*state, TX_TEMPLATE, nested("${n:", formula, "}", 200), "1");
    free(formula);
}

static void a_raised_nesting_limit_needs_no_more_stack(void **state)
{
    plugin *host = *state;
    assert_int_equal(tx_engine_set_limit(host->engine, TX_LIMIT_NESTING, 5000), TX_OK);
    assert_int_equal(tx_engine_set_limit(host->engine, TX_LIMIT_PASSES, 5000), TX_OK);
    expect_within(host, TX_FORMULA, nested("abs(", "x", ")", 5000), "1");
    expect_past(host, TX_FORMULA, nested("abs(", "x", ")", 5001), "nesting limit is 5000");
    expect_within(host, TX_TEMPLATE, nested("${v:", "a", "}", 3000), "a");
}

/* x and $1 are 1. Each link leaves the value as it is, however often it is repeated. */
static const struct chain {
    const char *start, *link, *end, *outcome;
} chains[] = {
    {"x", "+0", "", "1"},        {"x", "-0", "", "1"},
    {"x", "*x", "", "1"},        {"x", "/x", "", "1"},
    {"x", "//x", "", "1"},       {"x", "%2", "", "1"},
    {"x", "%%2", "", "1"},       {"x", "^x", "", "1"},
    {"x", "^-x", "", "1"},       {"x", "<<0", "", "1"},
    {"x", ">>0", "", "1"},       {"", "a??", "x", "1"},
    {"x", "??2", "", "1"},       {"x", ">0", "", "1"},
    {"x", ">=x", "", "1"},       {"x", "≥x", "", "1"},
    {"x", "<2", "", "1"},        {"x", "<=x", "", "1"},
    {"x", "≤x", "", "1"},        {"x", "==x", "", "1"},
    {"x", "=x", "", "1"},        {"x", "!=0", "", "1"},
    {"x", "≠0", "", "1"},        {"x", "≈x", "", "1"},
    {"x", "!≈0", "", "1"},       {"x", "&x", "", "1"},
    {"x", "⊕0", "", "1"},        {"x", "|x", "", "1"},
    {"x", "&&x", "", "1"},       {"x", "^^0", "", "1"},
    {"x", "||x", "", "1"},       {"x", "(x)", "", "1"},
    {"x", "°", "", "0"},         {"", "!!", "x", "1"},
    {"", "~~", "x", "1"},        {"", "√", "x", "1"},
    {"", "--", "x", "1"},        {"", "-!-!", "x", "-1"},
    {"", "!x?0:", "x", "1"},     {"max(0", ",x", ")", "1"},
    {"and(x", ",x", ")", "1"},   {"in(x", ",2", ",1)", "1"},
    {"d(x,x", ",x,x", ")", "0"}, {"x", "-$1+$1", "", "1"},
    {"x", "^$1", "", "1"},       {"x", "&&random(1,1)", "", "1"},
    {"x", "*x", "/0", "!math"},  {"x", "*x", "*", "!syntax"},
};

static void flat_chains_have_no_limit_of_their_own(void **state)
{
    plugin *host = *state;
    host->memory.cap = MEMORY_CAP + 1024 * chain_size;
    for (const struct chain *c = chains; c < chains + COUNT(chains); c++) {
        size_t links = (chain_size - strlen(c->start) - strlen(c->end)) / strlen(c->link);
        expect_within(host, TX_FORMULA, repeated(c->start, c->link, links, c->end), c->outcome);
    }
}

static void a_formula_has_a_limit_on_its_tokens(void **state)
{
    plugin *host = *state;
    const char *limit = "source limit allows 589824 tokens";
    expect_past(host, TX_FORMULA, repeated("x", "+x", 2 * MIB - 1, ""), limit);
    expect_past(host, TX_FORMULA, repeated("max(", ",", 4 * MIB - 5, ")"), limit);
    host->memory.cap = 512 * MIB;
    expect_past(host, TX_FORMULA, repeated("", "~", 589000, "x"), "224 MiB");
    tx_engine_set_limit(host->engine, TX_LIMIT_SOURCE, 80000);
    expect_within(host, TX_FORMULA, repeated("+x", "+x", 37766, ""), "37767");
    expect_past(host, TX_FORMULA, repeated("+x", "+x", 37767, ""), "allows 75536 tokens");
}

static void a_chain_too_large_for_the_cap_is_an_error(void **state)
{
    plugin *host = *state;
    host->memory.cap = 8 * MIB;
    expect_within(host, TX_FORMULA, repeated("x", "+x", 2 * MIB - 1, ""), "!memory");
    expect(host, TX_FORMULA, "x+x", "2", NULL);
}

static void text_may_come_near_its_limit(void **state)
{
    plugin *host = *state;
    const char *limit = "text limit is 67108864 bytes";
    expect(host, TX_TEMPLATE, "${f:length:${f:repeat(2000000):0123456789}}", "20000000", NULL);
    expect(host, TX_TEMPLATE, "${f:repeat(67108865):a}", "!limit", limit);
    expect(host, TX_TEMPLATE, "${f:repeat(2147483647):abc}", "!limit", limit);
    expect(host, TX_TEMPLATE, "${f:padleft(a, 2147483647):}", "!limit", limit);
    expect(host, TX_TEMPLATE, "[${f:repeat(2147483647):}]", "[]", NULL);
}

static void text_on_the_way_counts_and_each_run_starts_afresh(void **state)
{
    plugin *host = *state;
    const char *piece = "${f:length:${f:repeat(1000):a}}";
    assert_int_equal(tx_engine_set_limit(host->engine, TX_LIMIT_TEXT, 5000), TX_OK);
    expect_past(host, TX_TEMPLATE, repeated("", "${f:length:${f:repeat(1000):$1}}", 6, ""),
                "text limit is 5000");
    for (int run = 0; run < 10; run++)
        expect(host, TX_TEMPLATE, piece, "1000", NULL);
}

/* ${v:0} takes that many passes to become "end". */
static void set_chain_of_variables(plugin *host, int passes)
{
    for (int i = 0; i < passes; i++) {
        char name[16], text[24];
        snprintf(name, sizeof name, "%d", i);
        snprintf(text, sizeof text, "${v:%d}", i + 1);
        plugin_set(host, TX_SCALARS, name, i + 1 < passes ? text : "end");
    }
}

static void expansion_stops_after_1000_passes(void **state)
{
    set_chain_of_variables(*state, 1000);
    expect(*state, TX_TEMPLATE, "${v:0}", "end", NULL);
    set_chain_of_variables(*state, 1001);
    expect(*state, TX_TEMPLATE, "${v:0}", "!limit", "pass limit is 1000");
}

static void variables_that_refer_to_themselves_end_in_a_limit(void **state)
{
    plugin *host = *state;
    plugin_set(host, TX_SCALARS, "self", "${v:self}");
    plugin_set(host, TX_SCALARS, "ping", "1+${v:pong}");
    plugin_set(host, TX_SCALARS, "pong", "${n:${v:ping}}");
    plugin_set(host, TX_SCALARS, "twice", "${v:twice}${v:twice}");
    expect(host, TX_TEMPLATE, "${v:self}", "!limit", "pass limit");
    assert_contains(host->error.hint, "refer to itself");
    expect(host, TX_FORMULA, "${v:ping}", "!limit", " limit is ");
    expect(host, TX_TEMPLATE, "${v:twice}", "!limit", "text limit");

    /* Its text is small beside the work of compiling it at every pass. */
    plugin_set(host, TX_SCALARS, "busy", "${n:${f:repeat(2000):x+}1}${v:busy}");
    assert_int_equal(tx_engine_set_limit(host->engine, TX_LIMIT_TEXT, 16 * MIB), TX_OK);
    expect(host, TX_TEMPLATE, "${v:busy}", "!limit", "text limit");
}

#if TX_HAVE_PCRE2
static void a_runaway_regex_ends_in_a_limit(void **state)
{
    plugin *host = *state;
    const char *modest = "${f:match(aaaaaaaaaaaa!):^(a+)+$}";
    expect(host, TX_TEMPLATE, modest, "0", NULL);
    expect(host, TX_TEMPLATE, "${f:match(${f:repeat(50):a}!):^(a+)+$}", "!limit", "regex step");
    assert_int_equal(tx_engine_set_limit(host->engine, TX_LIMIT_REGEX_STEPS, 100), TX_OK);
    expect(host, TX_TEMPLATE, modest, "!limit", "regex step limit is 100");
}

static double advance_clock(void *user)
{
    return *(double *)user += 100;
}

/* By this clock each search takes 100 ms. */
static void many_slow_searches_end_in_a_limit_too(void **state)
{
    (void)state;
    double now = 0;
    plugin *host = plugin_open(
        &(tx_services){.size = sizeof(tx_services), .user = &now, .now = advance_clock});
    plugin_set(host, TX_SCALARS, "again", "${f:match(a):a}${v:again}");
    expect(host, TX_TEMPLATE, "${v:again}", "!limit", "regex step");
    plugin_close(host);
}
#endif

/* Each value is the number i, and is written by the format. */
static void run_distinct_values(plugin *host, const char *format, int from, int to)
{
    int slot = tx_capture_slot(host->state, "1", NULL);
    for (int i = from; i < to; i++) {
        char value[64];
        double number = -1;
        snprintf(value, sizeof value, format, i);
        tx_set_capture(host->state, slot, value, TX_STRLEN, NULL);
        if (tx_run_number(host->vm, host->program, &number, &host->error) || number != i)
            fail_msg("%s gave %g: %s", value, number, host->error.message);
    }
}

static void a_million_values_through_one_hole_take_bounded_memory(void **state)
{
    plugin *host = *state;
    size_t at_first = host->memory.in_use;
    plugin_compile(host, TX_FORMULA, "max(${1}) * x");
    run_distinct_values(host, "%d", 0, 1000000);
    run_distinct_values(host, "-1, 0, %d", 0, 1000000);
    assert_in_range(host->memory.peak - at_first, 0, 256 * KIB);

    /* No two of these have the same shape, so each could be a new entry of the cache. */
    run_distinct_values(host, "w%1$d ?? %1$d", 0, 50000);
    assert_in_range(host->memory.peak - at_first, 0, 4 * MIB);
}

static void assert_refused(plugin *host, const char *before, const char *piece, size_t count,
                           const char *after, const char *message)
{
    char *source = repeated(before, piece, count, after);
    assert_string_equal(plugin_evaluate(host, TX_TEMPLATE, source), "!limit");
    assert_non_null(strstr(host->error.message, message));
    free(source);
}

static void much_searching_ends_in_a_limit(void **state)
{
    plugin *host = *state;
    assert_int_equal(tx_resize(host->state, TX_LISTS, "a", 1, 100000, NULL), TX_OK);
    assert_template(host, "${l:a.size}", "100000");
    assert_refused(host, "", "${l:a.indexof(\"\")}", 1000, "", "scan limit");
    assert_refused(host, "${_me.", "X,", 100001, "}", "too many properties");
}

static void long_items_names_and_statuses_count_as_searching(void **state)
{
    plugin *host = *state;
    char *digits = repeated("", "0", MIB, "x"), *spaces = repeated("", " ", MIB, "");
    tx_list_push(host->state, TX_LISTS, "a", digits, TX_STRLEN, NULL);
    assert_template(host, "${l:a.sum}", "0");
    assert_refused(host, "", "${l:a.sum}", 300, "", "scan limit");

    char *hyphens = repeated("", "-", MIB, "z");
    tx_list_push(host->state, TX_LISTS, "b", hyphens, TX_STRLEN, NULL);
    tx_resize(host->state, TX_LISTS, "b", 1, 100, NULL);
    assert_refused(host, "${l:b.max(s)}", "", 0, "", "scan limit");

    static tx_effect effects[60000];
    tx_entity *entity = tx_entity_add(host->state, 0x10000001, NULL);
    tx_entity_set_text(entity, tx_property("Name"), spaces, TX_STRLEN, NULL);
    tx_entity_set_effects(entity, effects, 60000, NULL);
    assert_refused(host, "", "${_entity[Name == a].X}", 300, "", "scan limit");
    assert_refused(host, "${_entity[10000001].HasAnyStatus(", "1,", 5000, "1)}", "scan limit");
    free(digits);
    free(spaces);
    free(hyphens);
}

static void pasted_lists_of_arguments_are_bounded(void **state)
{
    plugin *host = *state;
    host->memory.cap = 512 * MIB;
    assert_template(host, "${f:trim(${f:repeat(1000):a,}b):abc}", "c");
    assert_refused(host, "${f:args(${f:repeat(25000000):,}):}", "", 0, "", "source limit");
    assert_refused(host, "", "${_me.HasAnyStatus(${f:repeat(1000000):1,}1)}", 5, "", "scan limit");
}

/* The program's steps, and each of the run's pasted bodies, would fit by themselves. */
static void a_program_and_its_run_share_one_limit_on_memory(void **state)
{
    plugin *host = *state;
    host->memory.cap = 512 * MIB;
    assert_refused(host, "${f:args(", ",", 4000000, "):}${f:args(${f:repeat(3900000):,}):}",
                   "448 MiB of memory");
    assert_template(host, "${f:repeat(2):a}", "aa");
}

static void steps_may_not_take_unbounded_memory(void **state)
{
    plugin *host = *state;
    host->memory.cap = 512 * MIB;
    assert_refused(host, "", "$1", 2 * MIB, "", "too many placeholders");
}

#define limit_test(test) cmocka_unit_test_setup_teardown(test, set_up, plugin_tear_down)

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "--long-chains") == 0)
        chain_size = 288 * KIB;
    const struct CMUnitTest tests[] = {
        limit_test(limits_have_their_defaults_and_a_range),
        limit_test(source_may_fill_its_limit),
        limit_test(source_limit_holds_after_pasting),
        limit_test(nesting_stops_at_200),
        limit_test(pasted_brackets_count_as_nesting),
        limit_test(brackets_and_placeholders_may_both_be_deep),
        limit_test(a_raised_nesting_limit_needs_no_more_stack),
        limit_test(flat_chains_have_no_limit_of_their_own),
        limit_test(a_formula_has_a_limit_on_its_tokens),
        limit_test(a_chain_too_large_for_the_cap_is_an_error),
        limit_test(text_may_come_near_its_limit),
        limit_test(text_on_the_way_counts_and_each_run_starts_afresh),
        limit_test(expansion_stops_after_1000_passes),
        limit_test(variables_that_refer_to_themselves_end_in_a_limit),
#if TX_HAVE_PCRE2
        limit_test(a_runaway_regex_ends_in_a_limit),
        cmocka_unit_test(many_slow_searches_end_in_a_limit_too),
#endif
        limit_test(a_million_values_through_one_hole_take_bounded_memory),
        limit_test(much_searching_ends_in_a_limit),
        limit_test(long_items_names_and_statuses_count_as_searching),
        limit_test(pasted_lists_of_arguments_are_bounded),
        limit_test(a_program_and_its_run_share_one_limit_on_memory),
        limit_test(steps_may_not_take_unbounded_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
