/* Times several evaluators on the same formulas and rows. Short rounds of all of them on all the
 * formulas are interleaved and each one's best round counts, so a busy machine favours no one. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

/* ExprTk is linked only where its header was found. */
#pragma weak exprtk_scalar
#pragma weak exprtk_text

/* No branch predictor learns the rows: hundreds of other formulas run between two rounds. */
enum { ROWS = 16384, COLUMN_ROWS = 65536, MOST_PEERS = 4, WORST_SHOWN = 5 };

typedef struct contest {
    const char *name, *title;
    const peer *peers[MOST_PEERS]; /* trigex first, then the one that the worst tenth is against */
    table data;
    int rounds;
} contest;

/* One formula in one evaluator. */
typedef struct entry {
    void *prepared;
    double ns;
} entry;

typedef struct heat {
    const formula *formula;
    entry entries[MOST_PEERS];
} heat;

static void *prepare(const peer *who, const formula *subject)
{
    static const char *const names[DIALECT_COUNT] = {"trigex", "exprtk", "luajit", "muparser", "c"};
    dialect spoken = TRIGEX;
    while (strcmp(names[spoken], who->name) != 0)
        spoken++;
    return who->prepare(subject->texts[spoken], subject->uses);
}

/* The peers have no tolerances and break ties in their own ways, which changes some formulas. */
static bool all_agree(const contest *rules, size_t peer_count, const heat *one)
{
    const table *data = &rules->data;
    double *expected = must(calloc(data->rows, sizeof *expected));
    bool agree = true;
    for (size_t i = 0; i < peer_count; i++) {
        for (size_t row = 0; row < data->rows; row++)
            data->results[row] = NAN;
        rules->peers[i]->run(one->entries[i].prepared, one->formula->uses, data);
        if (i == 0)
            memcpy(expected, data->results, data->rows * sizeof *expected);
        for (size_t row = 0; row < data->rows; row++)
            agree &=
                fabs(data->results[row] - expected[row]) <= 1e-7 * fmax(1, fabs(expected[row]));
    }
    free(expected);
    return agree;
}

static void release(const contest *rules, size_t peer_count, const heat *one)
{
    for (size_t i = 0; i < peer_count; i++)
        rules->peers[i]->release(one->entries[i].prepared);
}

/* Who goes first finds the caches coldest, so that place goes round. */
static void time_heat(const contest *rules, size_t peer_count, heat *one, size_t round)
{
    for (size_t turn = 0; turn < peer_count; turn++) {
        size_t i = (round + turn) % peer_count;
        double start = wall_ns();
        rules->peers[i]->run(one->entries[i].prepared, one->formula->uses, &rules->data);
        one->entries[i].ns =
            fmin(one->entries[i].ns, (wall_ns() - start) / (double)rules->data.rows);
    }
}

static double ratio_of(const heat *one)
{
    return one->entries[1].ns / one->entries[0].ns;
}

static int by_ratio(const void *a, const void *b)
{
    return (ratio_of(a) > ratio_of(b)) - (ratio_of(a) < ratio_of(b));
}

static double mean_ns(const heat *heats, size_t count, size_t peer_index)
{
    geometric_mean mean = {0};
    for (size_t i = 0; i < count; i++)
        mean_add(&mean, heats[i].entries[peer_index].ns);
    return mean_of(mean);
}

static void report_worst(const contest *rules, const char *work, heat *heats, size_t count,
                         bool lists_all)
{
    qsort(heats, count, sizeof *heats, by_ratio);
    size_t tenth = (count + 9) / 10, slower = 0;
    while (slower < count && ratio_of(&heats[slower]) < 1)
        slower++;
    double worst = mean_ns(heats, tenth, 1) / mean_ns(heats, tenth, 0);
    printf("  against %s: the worst tenth %.2fx, the median %.2fx, slower on %zu\n",
           rules->peers[1]->name, worst, ratio_of(&heats[count / 2]), slower);
    for (size_t i = 0; i < count && (lists_all || i < WORST_SHOWN); i++)
        printf("  %8.2f %8.2f %6.2fx  %s\n", heats[i].entries[0].ns, heats[i].entries[1].ns,
               ratio_of(&heats[i]), heats[i].formula->texts[TRIGEX]);
    char name[64];
    snprintf(name, sizeof name, "%s_worst_tenth", work);
    record_ratio(name, rules->peers[1]->name, worst);
}

static void report(const contest *rules, size_t peer_count, heat *heats, size_t count,
                   bool lists_all)
{
    double own = mean_ns(heats, count, 0);
    printf("  %s %.3f", rules->peers[0]->name, own);
    for (size_t i = 1; i < peer_count; i++) {
        double other = mean_ns(heats, count, i);
        printf(", %s %.2f (%.2fx)", rules->peers[i]->name, other, other / own);
        record_ratio(rules->name, rules->peers[i]->name, other / own);
    }
    puts("");
    if (peer_count > 1)
        report_worst(rules, rules->name, heats, count, lists_all);
    puts("");
}

/* Leaves only the peers that are linked and chosen. */
static size_t choose_peers(contest *rules, const options *chosen)
{
    size_t count = 0;
    for (size_t i = 0; i < MOST_PEERS; i++) {
        const peer *who = rules->peers[i];
        if (who && (!chosen->only_peer || strcmp(chosen->only_peer, who->name) == 0))
            rules->peers[count++] = who;
    }
    return count;
}

/* Frees the rows and the formulas. */
static void hold(contest rules, formula_set set, const options *chosen)
{
    size_t peer_count = choose_peers(&rules, chosen), count = 0;
    heat *heats = must(calloc(set.count + 1, sizeof *heats));
    for (size_t i = 0; i < set.count && peer_count > 0; i++) {
        heat *added = &heats[count];
        added->formula = &set.at[i];
        for (size_t j = 0; j < peer_count; j++)
            added->entries[j] = (entry){prepare(rules.peers[j], added->formula), INFINITY};
        if (all_agree(&rules, peer_count, added)) {
            count++;
            continue;
        }
        if (chosen->verbose || chosen->formulas)
            printf("Left out, since the results differ: %s\n", added->formula->texts[TRIGEX]);
        release(&rules, peer_count, added);
    }
    if (peer_count > 0 && count < set.count - set.count / 10)
        die("the evaluators disagree on too many formulas");

    for (int round = 0; round < (chosen->rounds ? chosen->rounds : rules.rounds); round++)
        for (size_t i = 0; i < count; i++)
            time_heat(&rules, peer_count, &heats[i], (size_t)round);
    if (count > 0) {
        printf("%s, geometric mean of %zu %s formulas (%zu more differ)\n", rules.title, count,
               set.name, set.count - count);
        report(&rules, peer_count, heats, count, chosen->verbose || chosen->formulas);
    }
    for (size_t i = 0; i < count; i++)
        release(&rules, peer_count, &heats[i]);
    free(heats);
    free_table(&rules.data);
    free_formulas(&set);
}

/* ---- The sections ---- */

void bench_scalar(const options *chosen)
{
    hold((contest){"scalar",
                   "Random inputs: ns per evaluation",
                   {&trigex_scalar, &exprtk_scalar, &muparser_scalar, &luajit_scalar},
                   random_table(ROWS),
                   12},
         main_formulas(chosen), chosen);
}

void bench_limit(const options *chosen)
{
    hold((contest){"limit",
                   "Random inputs, against compiled C: ns per evaluation",
                   {&trigex_scalar, &compiled_c},
                   random_table(ROWS),
                   12},
         main_formulas(chosen), chosen);
}

void bench_smooth(const options *chosen)
{
    hold((contest){"smooth",
                   "Smoothly changing inputs: ns per evaluation",
                   {&trigex_scalar, &exprtk_scalar},
                   smooth_table(ROWS),
                   12},
         main_formulas(chosen), chosen);
}

void bench_real(const options *chosen)
{
    hold((contest){"real",
                   "Random inputs: ns per evaluation",
                   {&trigex_scalar, &exprtk_scalar},
                   random_table(ROWS),
                   12},
         real_formulas(chosen), chosen);
}

void bench_text(const options *chosen)
{
    hold((contest){"text",
                   "Inputs set as log text: ns per evaluation",
                   {&trigex_text, &exprtk_text},
                   random_table(ROWS / 4),
                   8},
         main_formulas(chosen), chosen);
}

void bench_column(const options *chosen)
{
    hold((contest){"column",
                   "Columns of 65,536 rows: ns per row",
                   {&trigex_columns, &exprtk_scalar},
                   random_table(COLUMN_ROWS),
                   12},
         main_formulas(chosen), chosen);
}

void bench_compile(const options *chosen)
{
    hold((contest){"compile",
                   "Compile and free: ns per formula",
                   {&trigex_compile, &luajit_compile},
                   random_table(128),
                   12},
         main_formulas(chosen), chosen);
}
