/* Real packs on a generated raid log, with their zone filters off: against the same run with every
 * regex tried on every line, and against reading the log alone. */
#include <glob.h>
#include <math.h>
#include <stdlib.h>

#include "bench.h"
#include "cli/input.h"
#include "raid_log.h"
#include "trigex/simulate.h"

enum { LOG_BYTES = 2 * 1000 * 1000, ROUNDS = 9, MOST_PACKS = 64 };

typedef enum contestant { READING, INDEXED, EVERY_REGEX, CONTESTANTS } contestant;

typedef struct loaded {
    tx_engine *engine;
    tx_pack *packs[MOST_PACKS + 1];
    size_t count;
} loaded;

static void count_effect(void *count, const tx_report *report)
{
    *(size_t *)count += report->type == TX_REPORT_EFFECT;
}

/* Returns nanoseconds for a line. Loading the packs is not counted. */
static double play(const loaded *with, contestant who, FILE *file, size_t *effects)
{
    tx_state *state = must(tx_state_new(with->engine));
    tx_log *log = must(tx_log_new(with->engine, NULL, NULL));
    tx_simulator *simulator =
        must(tx_simulator_new(with->engine, state, NULL, count_effect, effects));
    tx_simulator_set_option(simulator, TX_SIMULATOR_ANY_ZONE, true);
    tx_simulator_set_option(simulator, TX_SIMULATOR_EVERY_REGEX, who == EVERY_REGEX);
    for (size_t i = 0; who != READING && i < with->count; i++)
        tx_simulator_add_pack(simulator, with->packs[i], NULL);
    char chunk[1 << 16];
    size_t lines = 0;
    *effects = 0;
    rewind(file);
    double start = now_ns();
    for (size_t length = 1; length > 0;) {
        length = fread(chunk, 1, sizeof chunk, file);
        tx_log_feed(log, chunk, length, NULL);
        for (const tx_line *line; (line = tx_log_next(log)); lines++)
            if (who == READING)
                tx_world_apply(tx_simulator_world(simulator), line, NULL);
            else
                tx_simulator_play(simulator, line, NULL);
    }
    double elapsed = now_ns() - start;
    tx_simulator_free(simulator);
    tx_log_free(log);
    tx_state_free(state);
    return elapsed / (double)lines;
}

/* Real packs wait for abilities that the generated log lacks. This one's effects show that the
 * index loses no match. */
static tx_pack *read_firing_pack(const tx_engine *engine)
{
    static const char xml[] =
        "<TriggernometryExport><ExportedFolder><Triggers><Trigger Enabled='true' Name='Cast' "
        "RegularExpression='^.{15}\\S+ 14:4.{7}:[^:]*:9A01:'><Actions><Action OrderNumber='1' "
        "ActionType='UseTTS' UseTTSTextExpression='Out'/></Actions></Trigger></Triggers>"
        "</ExportedFolder></TriggernometryExport>";
    return must(tx_pack_read(engine, xml, sizeof xml - 1, NULL, NULL, NULL));
}

static loaded load_packs(const char *folder)
{
    loaded all = {.engine = must(tx_engine_new(NULL))};
    char *pattern = format_text("%s/packs/*.xml", folder);
    glob_t found = {0};
    tx_error error;
    for (glob(pattern, 0, NULL, &found); all.count < found.gl_pathc && all.count < MOST_PACKS;
         all.count++)
        if (!(all.packs[all.count] = read_pack_file(all.engine, found.gl_pathv[all.count], &error)))
            die("%s: %s", found.gl_pathv[all.count], error.message);
    if (all.count == 0)
        printf("Simulating is left out, as there is no %s\n\n", pattern);
    else
        all.packs[all.count++] = read_firing_pack(all.engine);
    globfree(&found);
    free(pattern);
    return all;
}

static void compare(const loaded *all, int rounds)
{
    static const char *const titles[] = {"reading the log alone", "simulating",
                                         "trying every regex"};
    FILE *log = generate_log(LOG_BYTES);
    double best[CONTESTANTS] = {INFINITY, INFINITY, INFINITY};
    size_t effects[CONTESTANTS] = {0};
    for (int round = 0; round < rounds; round++)
        for (contestant who = READING; who < (round == 0 ? CONTESTANTS : EVERY_REGEX); who++)
            best[who] = fmin(best[who], play(all, who, log, &effects[who]));
    if (effects[INDEXED] != effects[EVERY_REGEX] || effects[INDEXED] == 0)
        die("simulate: %zu effects with the index, and %zu without", effects[INDEXED],
            effects[EVERY_REGEX]);
    printf("%zu packs on a generated log, with %zu effects: ns for a line\n", all->count - 1,
           effects[INDEXED]);
    for (contestant who = READING; who < CONTESTANTS; who++)
        printf("%-24s%8.0f\n", titles[who], best[who]);
    puts("");
    record_ratio("simulate", "every_regex", best[EVERY_REGEX] / best[INDEXED]);
    record_ratio("reading", "simulate", best[INDEXED] / best[READING]);
    fclose(log);
}

void bench_simulate(const options *chosen)
{
    loaded all = load_packs(chosen->packs);
    if (all.count > 0)
        compare(&all, chosen->rounds ? chosen->rounds : ROUNDS);
    for (size_t i = 0; i < all.count; i++)
        tx_pack_free(all.packs[i]);
    tx_engine_free(all.engine);
}
