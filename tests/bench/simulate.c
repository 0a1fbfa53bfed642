/* Real packs on a generated raid log, with their zone filters off: against the same run with every
 * regex tried on every line, and against reading the log alone. Then the timeline: the whole party
 * against one player, a rerun of the last pull against the first, and a pack's test. */
#include <glob.h>
#include <math.h>
#include <stdlib.h>

#include "bench.h"
#include "cli/input.h"
#include "raid_log.h"
#include "trigex/pack_test.h"
#include "trigex/timeline.h"

enum { LOG_BYTES = 2 * 1000 * 1000, DUTIES = 10, ROUNDS = 9, MOST_PACKS = 64 };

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

static tx_simulator *new_simulator(const loaded *with, size_t *effects)
{
    tx_state *state = must(tx_state_new(with->engine));
    tx_simulator *simulator =
        must(tx_simulator_new(with->engine, state, NULL, count_effect, effects));
    tx_simulator_set_option(simulator, TX_SIMULATOR_ANY_ZONE, true);
    for (size_t i = 0; i < with->count; i++)
        tx_simulator_add_pack(simulator, with->packs[i], NULL);
    return simulator;
}

static void free_simulator(tx_simulator *simulator)
{
    tx_state *state = tx_simulator_state(simulator);
    tx_simulator_free(simulator);
    tx_state_free(state);
}

/* Returns nanoseconds for a line. Loading the packs is not counted, nor is indexing them, which a
 * first line brings about. */
static double play(const loaded *with, contestant who, FILE *file, size_t *effects)
{
    tx_log *log = must(tx_log_new(with->engine, NULL, NULL));
    tx_simulator *simulator = new_simulator(with, effects);
    tx_simulator_set_option(simulator, TX_SIMULATOR_EVERY_REGEX, who == EVERY_REGEX);
    tx_simulator_feed(simulator, "00|2025-03-01T00:00:00.0000000+01:00|0038|||", TX_STRLEN, NULL);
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
    free_simulator(simulator);
    tx_log_free(log);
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

/* The support pack, and those of the folder "packs" whose names fit. */
static loaded load_packs(tx_engine *engine, const char *folder, const char *names)
{
    loaded all = {.engine = engine};
    char *support = format_text("%s/support/Utils.xml", folder);
    char *pattern = format_text("%s/packs/%s.xml", folder, names);
    glob_t found = {0};
    tx_error error;
    glob(support, 0, NULL, &found);
    glob(pattern, found.gl_pathc ? GLOB_APPEND : 0, NULL, &found);
    for (; all.count < found.gl_pathc && all.count < MOST_PACKS; all.count++)
        if (!(all.packs[all.count] = read_pack_file(all.engine, found.gl_pathv[all.count], &error)))
            die("%s: %s", found.gl_pathv[all.count], error.message);
    if (all.count == 0)
        printf("Simulating is left out, as there is no %s\n\n", pattern);
    else
        all.packs[all.count++] = read_firing_pack(all.engine);
    globfree(&found);
    free(pattern);
    free(support);
    return all;
}

static void free_packs(loaded *all)
{
    for (size_t i = 0; i < all->count; i++)
        tx_pack_free(all->packs[i]);
    tx_engine_free(all->engine);
}

static void compare(const loaded *all, int rounds)
{
    static const char *const titles[] = {"reading the log alone", "simulating",
                                         "trying every regex"};
    FILE *log = generate_duties(LOG_BYTES, DUTIES);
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

/* ---- The timeline ---- */

enum { DUTY_BYTES = 1000 * 1000, TIMELINE_ROUNDS = 3 };

/* The best time of a run, in nanoseconds. */
static double time_run(tx_timeline *timeline, tx_timeline_plan plan, FILE *log, int rounds)
{
    const tx_timeline_summary *summary = tx_timeline_summarize(timeline);
    double best = INFINITY;
    for (int round = 0; round < rounds; round++) {
        double start = now_ns();
        tx_error error;
        must_pass(tx_timeline_start(timeline, &plan, &error), &error);
        fseek(log, (long)summary->position, SEEK_SET);
        while (!summary->is_over) {
            char chunk[1 << 16];
            size_t length = fread(chunk, 1, sizeof chunk, log), rows;
            must_pass(tx_timeline_feed(timeline, chunk, length, &error), &error);
            tx_timeline_take_rows(timeline, &rows);
        }
        best = fmin(best, now_ns() - start);
    }
    if (summary->call_outs == 0)
        die("simulate: a run of the timeline had no call-out");
    return best;
}

static void time_timeline(const loaded *all, const memory_use *use, int rounds)
{
    size_t effects = 0;
    FILE *log = generate_duties((long)DUTIES * DUTY_BYTES, DUTIES);
    tx_simulator *simulator = new_simulator(all, &effects);
    tx_timeline *timeline = must(tx_timeline_new(simulator));
    double alone = time_run(timeline, (tx_timeline_plan){0}, log, rounds);
    double bytes_alone = (double)use->peak;
    double party = time_run(timeline, (tx_timeline_plan){.player = "all"}, log, rounds);
    printf("%d duties with new parties: ms, and MB at most\n", DUTIES);
    printf("%-24s%8.0f%8.1f\n", "one player", alone / 1e6, bytes_alone / 1e6);
    printf("%-24s%8.0f%8.1f\n", "the whole party", party / 1e6, (double)use->peak / 1e6);
    record_ratio("one_player", "whole_party", party / alone);
    record_ratio("one_player_memory", "whole_party", (double)use->peak / bytes_alone);

    time_run(timeline, (tx_timeline_plan){.keeps_states = true}, log, 1);
    double first = time_run(timeline, (tx_timeline_plan){.pull = 1}, log, rounds);
    double last = time_run(timeline, (tx_timeline_plan){.pull = DUTIES}, log, rounds);
    printf("%-24s%8.0f\n%-24s%8.0f\n\n", "the first pull again", first / 1e6, "the last pull again",
           last / 1e6);
    record_ratio("first_pull_rerun", "last_pull", last / first);
    tx_timeline_free(timeline);
    free_simulator(simulator);
    fclose(log);
}

/* With zone filters on, as users have them, so that not every fight's triggers fire at once. */
static double time_in_zones(const loaded *all, const char *player, size_t duties, long duty_bytes,
                            int rounds)
{
    size_t effects = 0;
    FILE *log = generate_duties((long)duties * duty_bytes, duties);
    tx_simulator *simulator = new_simulator(all, &effects);
    tx_simulator_set_option(simulator, TX_SIMULATOR_ANY_ZONE, false);
    tx_timeline *timeline = must(tx_timeline_new(simulator));
    double time = time_run(timeline, (tx_timeline_plan){.player = player}, log, rounds);
    printf("%zu duties of %ld kB with zone filters, for %s: %.0f ms\n", duties, duty_bytes / 1000,
           player ? "the whole party" : "one player", time / 1e6);
    tx_timeline_free(timeline);
    free_simulator(simulator);
    fclose(log);
    return time;
}

/* A real pull has about 4 MB of log. Short duties show what a change of the party costs. */
static void time_parties(const loaded *all, int rounds)
{
    enum { PULLS = 5, PULL_BYTES = 4 * 1000 * 1000, FEW = 10, SHORT_BYTES = 20 * 1000 };
    double alone = time_in_zones(all, NULL, PULLS, PULL_BYTES, rounds);
    double party = time_in_zones(all, "all", PULLS, PULL_BYTES, rounds);
    double few = time_in_zones(all, "all", FEW, SHORT_BYTES, rounds);
    double many = time_in_zones(all, "all", (size_t)10 * FEW, SHORT_BYTES, rounds);
    puts("");
    record_ratio("one_player_in_zones", "whole_party", party / alone);
    record_ratio("few_parties", "ten_times_as_many", many / few);
}

/* ---- A pack's test ---- */

#define TETHER(second, nth) \
    "[20:00:" second ".000] Tether 23:40000001:Boss:10FF000${n:(first + " nth \
    " * step) %% 8 + 1}::" \
    "0000:0000:${if: (kinds >> " nth ") & 1 ? 011F : 00F9}:10FF0001:000F:0000\n"
#define CAST(second) \
    "[20:00:" second ".000] StartsCasting 14:40000002:Warden:9A01:Pendulum:40000002:Warden:4.70:" \
    "${n:100 + 10 * sin(turn)}:${n:100 + 10 * cos(turn)}:0.00:${turn}\n"

/* A boss of U7a lands, and tethers four players in turn. The pack then tells each seat its place.
 */
/* clang-format off */
static const char tethers[] =
    "vary kinds = 0..9\nvary first = 0..4\nvary step = 1, 2, 3, 5, 7\nvary turn = 1..5\n"
    "vary _me = party\n"
    "set pd:U7a_cfg = P1四线标点mode=0, P1线Prio=THD, P1线is南北=1, P1四线固定=闲, publicChannel=e\n"
    "[20:00:00.000] AddCombatant 03:40000001:Boss:00:64:0000:00::9707:17819:1:1:1:1:::100:90:0:0\n"
    CAST("01")
    "[20:00:02.000] 271 10F:40000001:0.0000:00:00:100.0000:100.0000:0.0000\n"
    CAST("06") TETHER("10", "0") TETHER("13", "1") CAST("14") TETHER("16", "2") TETHER("19", "3")
    CAST("20")
    "holds ${v:myIdx} > 0\n";
/* clang-format on */

static void count_call_out(void *count, const tx_report *report)
{
    *(size_t *)count += report->verb != NULL;
}

/* The time includes reading the test and compiling the packs. */
static void time_pack_test(const loaded *with)
{
    enum { OWN_CALL_OUTS = 4 };
    tx_error error;
    double start = now_ns();
    tx_test *test = must(tx_test_read(with->engine, tethers, sizeof tethers - 1, NULL));
    for (size_t i = 0; i < with->count; i++)
        must_pass(tx_test_add_pack(test, with->packs[i], &error), &error);
    const tx_test_summary *summary = tx_test_summarize(test);
    for (size_t run = 0; run < summary->run_count; run++)
        if (!tx_test_play(test, run, NULL, NULL, &error))
            die("the pack's test, line %zu: %s", error.start, error.message);
    double seconds = (now_ns() - start) / 1e9;
    size_t call_outs = 0;
    tx_test_play(test, 0, count_call_out, &call_outs, NULL);
    if (with->count > 2 && (summary->failed > 0 || call_outs <= OWN_CALL_OUTS))
        die("the pack's test: %zu runs failed, and the first had %zu call-outs", summary->failed,
            call_outs);
    printf("%zu runs of a test of ten log lines on U7a and Utils, with %zu call-outs: %.2f s\n\n",
           summary->run_count, call_outs, seconds);
    tx_test_free(test);
}

void bench_simulate(const options *chosen)
{
    memory_use use = {0};
    loaded all = load_packs(counting_engine(&use), chosen->packs, "*");
    if (all.count > 0) {
        time_timeline(&all, &use, chosen->rounds ? chosen->rounds : TIMELINE_ROUNDS);
        time_parties(&all, chosen->rounds ? chosen->rounds : TIMELINE_ROUNDS);
        compare(&all, chosen->rounds ? chosen->rounds : ROUNDS);
        loaded one = load_packs(must(tx_engine_new(NULL)), chosen->packs, "*U7a*");
        time_pack_test(&one);
        free_packs(&one);
    }
    free_packs(&all);
}
