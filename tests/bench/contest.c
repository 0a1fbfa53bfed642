/* Times several evaluators on the same rows. Rounds of all of them on all formulas are interleaved,
 * and the best time of each slice of rows counts, so a busy machine favours no one. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

enum { MAX_SLICES = 32, MAX_ENTRIES = MAX_PEERS + MAX_FORMS };

/* One form of one formula in one evaluator. */
typedef struct entry {
    const peer *peer;
    const char *form;
    void *prepared;
    double best_ns[MAX_SLICES];
} entry;

typedef struct heat {
    const formula *formula;
    entry entries[MAX_ENTRIES];
    size_t count;
    double checksum;
} heat;

static void enter(heat *self, const peer *who, const char *form)
{
    entry *added = &self->entries[self->count++];
    *added = (entry){who, form, who->prepare(form, self->formula->uses), {0}};
    for (size_t slice = 0; slice < MAX_SLICES; slice++)
        added->best_ns[slice] = INFINITY;
}

static void enter_forms(heat *self, const peer *who)
{
    const formula *subject = self->formula;
    size_t before = self->count;
    for (size_t i = 0; i < subject->form_count; i++)
        if (strcmp(subject->forms[i].peer, who->name) == 0)
            enter(self, who, subject->forms[i].text);
    if (self->count == before)
        enter(self, who, strcmp(who->name, "trigex") == 0 ? subject->source : subject->name);
}

/* Every row must agree with the first entry's, so one checksum stands for all. */
static void check_results(heat *self, const table *data)
{
    double *expected = must(calloc(data->rows, sizeof *expected));
    for (size_t i = 0; i < self->count; i++) {
        const entry *one = &self->entries[i];
        for (size_t row = 0; row < data->rows; row++)
            data->results[row] = NAN;
        one->peer->run(one->prepared, self->formula->uses, data);
        if (i == 0)
            memcpy(expected, data->results, data->rows * sizeof *expected);
        for (size_t row = 0; row < data->rows; row++)
            if (!(fabs(data->results[row] - expected[row]) <= 1e-9 * fmax(1, fabs(expected[row]))))
                die("%s, row %zu: %s gives %.17g, %s %.17g", self->formula->name, row,
                    self->entries[0].peer->name, expected[row], one->peer->name,
                    data->results[row]);
    }
    for (size_t row = 0; row < data->rows; row++)
        self->checksum += expected[row];
    free(expected);
}

static void time_entry(entry *one, unsigned uses, const contest *rules)
{
    table part = rules->data;
    part.rows /= rules->slices;
    for (size_t slice = 0; slice < rules->slices; slice++) {
        double start = now_ns();
        one->peer->run(one->prepared, uses, &part);
        one->best_ns[slice] = fmin(one->best_ns[slice], now_ns() - start);
        for (int input = 0; input < INPUT_COUNT; input++) {
            part.numbers[input] += part.rows;
            part.texts[input] += part.rows;
        }
        part.results += part.rows;
    }
}

static double entry_ns(const entry *one, const contest *rules)
{
    double total = 0;
    for (size_t slice = 0; slice < rules->slices; slice++)
        total += one->best_ns[slice];
    return total / (double)rules->data.rows;
}

static double peer_ns(const heat *self, const peer *who, const contest *rules)
{
    double best = INFINITY;
    for (size_t i = 0; i < self->count; i++)
        if (self->entries[i].peer == who)
            best = fmin(best, entry_ns(&self->entries[i], rules));
    return best;
}

static void print_times(const char *name, const double *ns, size_t count)
{
    printf("%-16s%9.2f", name, ns[0]);
    for (size_t i = 1; i < count; i++)
        printf("%10.2f %6.2fx", ns[i], ns[i] / ns[0]);
}

static void report(const contest *rules, const peer **peers, size_t peer_count, const heat *heats,
                   size_t heat_count, bool verbose)
{
    printf("%s\n%-16s%9s", rules->title, "", peers[0]->name);
    for (size_t i = 1; i < peer_count; i++)
        printf("%10s %7s", peers[i]->name, "");
    printf("%16s\n", "checksum");

    geometric_mean means[MAX_PEERS] = {0};
    double ns[MAX_PEERS] = {0};
    for (const heat *one = heats; one < heats + heat_count; one++) {
        for (size_t i = 0; i < peer_count; i++) {
            ns[i] = peer_ns(one, peers[i], rules);
            mean_add(&means[i], ns[i]);
        }
        print_times(one->formula->name, ns, peer_count);
        printf("%16.9g\n", one->checksum);
        for (size_t i = 0; verbose && i < one->count; i++)
            printf("%25.2f  %s: %s\n", entry_ns(&one->entries[i], rules),
                   one->entries[i].peer->name, one->entries[i].form);
    }
    for (size_t i = 0; i < peer_count; i++) {
        ns[i] = mean_of(means[i]);
        if (i > 0)
            record_ratio(rules->name, peers[i]->name, ns[i] / ns[0]);
    }
    print_times("geometric mean", ns, peer_count);
    puts("\n");
}

static size_t choose_peers(const contest *rules, const options *chosen, const peer **peers)
{
    size_t count = 0;
    for (size_t i = 0; i < MAX_PEERS; i++) {
        const peer *who = rules->peers[i];
        if (who && (!chosen->only_peer || strcmp(chosen->only_peer, who->name) == 0))
            peers[count++] = who;
    }
    return count;
}

void run_contest(const contest *rules, const options *chosen)
{
    const peer *peers[MAX_PEERS];
    size_t peer_count = choose_peers(rules, chosen, peers);
    if (peer_count == 0)
        return;
    formula *formulas = must(calloc(MAX_FORMULAS, sizeof *formulas));
    heat *heats = must(calloc(MAX_FORMULAS, sizeof *heats));
    size_t count = load_formulas(chosen, formulas);

    for (size_t i = 0; i < count; i++) {
        heats[i].formula = &formulas[i];
        for (size_t j = 0; j < peer_count; j++)
            enter_forms(&heats[i], peers[j]);
        check_results(&heats[i], &rules->data);
    }
    /* Who goes first finds the caches coldest, so that place goes round. */
    size_t rounds = (size_t)(chosen->rounds ? chosen->rounds : rules->rounds);
    for (size_t round = 0; round < rounds; round++)
        for (heat *one = heats; one < heats + count; one++)
            for (size_t i = 0; i < one->count; i++)
                time_entry(&one->entries[(round + i) % one->count], one->formula->uses, rules);
    report(rules, peers, peer_count, heats, count, chosen->verbose);

    for (heat *one = heats; one < heats + count; one++)
        for (size_t i = 0; i < one->count; i++)
            if (one->entries[i].peer->release)
                one->entries[i].peer->release(one->entries[i].prepared);
    free(heats);
    free(formulas);
}
