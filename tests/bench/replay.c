/* The speed of replay on a generated raid log, and of check on a generated pack. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

#include "bench.h"
#include "raid_log.h"
#include "support/random.h"
#include "trigex/fight.h"
#include "trigex/pack.h"

enum { LOG_BYTES = 50 * 1000 * 1000, PACK_BYTES = 1000 * 1000, ROUNDS = 5 };

/* Lines per thousand in a raid. In the fields, P is a player and N an NPC (ID and name), and p
 * and n their IDs alone; V is HP, MP and a position, F one coordinate, and H a hex word. */
static const struct {
    size_t share;
    const char *type, *fields;
} line_mix[] = {
    {140, "21", "%P|%H|Heavy Swing|%N|750003|%H|1B|%H|0|0|0|0|0|0|0|0|0|0|0|0|%V|%V|%H|0|1|00||01"},
    {70, "22", "%N|%H|Shockwave|%P|750003|%H|1B|%H|0|0|0|0|0|0|0|0|0|0|0|0|%V|%V|%H|2|8|00||01"},
    {150, "37", "%N|%H|4870000||||||%F|%F|0.00|1.98"},
    {120, "38", "%P|46506413|%V|1500|0|0|0A016D|41F00000|E0000000|04F|0|%p|%H|41E8D4FC|%p"},
    {60, "39", "%P|%V"},
    {60, "26", "%H|Damage Up|15.00|%P|%P|00|120000|120000"},
    {50, "30", "%H|Damage Up|0.00|%P|%P|00|120000|120000"},
    {140, "261", "Change|%p|Heading|-2.3613|PosX|%F|PosY|%F|PosZ|0.0000"},
    {60, "264", "%p|%H|%H|0||||3.141|%n"},
    {40, "00", "12A9||  ⇒ The clockwork warden takes 25000 damage."},
    {30, "24", "%N|DoT|0|%H|%V|%P|FFFFFFFF|%V"},
    {25, "31", "%p|%H|%H|%H|00"},
    {15, "270", "%n|-2.2034|0002|0014|%F|%F|0.2136"},
    {5, "271", "%n|1.5708|00|00|%F|%F|0.0000"},
    {15, "20", "%N|%H|Pendulum|%P|4.70|%F|%F|0.00|3.14"},
    {12, "263", "%n|%H|%F|%F|0.000|1.524"},
    {4, "03", "%N|00|64|0000|00||9001|17001|%V"},
    {4, "04", "%N|00|64|0000|00||9001|17001|%V"},
};

/* The first player writes the log, and is in every duty. */
static size_t id_of_player(size_t duty, size_t place)
{
    return 0x10FF0001 + (place == 0 ? 0 : duty * TX_PARTY_SIZE + place);
}

static void write_field(FILE *log, char kind, size_t duty, uint64_t *seed)
{
    size_t pick = random_below(seed, 240);
    double x = random_between(seed, 80, 120), y = random_between(seed, 80, 120);
    if (kind == 'P' || kind == 'p')
        fprintf(log, "%zX", id_of_player(duty, pick % 8));
    if (kind == 'N' || kind == 'n')
        fprintf(log, "400000%02zX", 1 + pick % 40);
    if (kind == 'P')
        fprintf(log, "|Player Number%zu", 1 + pick % 8);
    if (kind == 'N')
        fputs("|Clockwork Warden", log);
    if (kind == 'V')
        fprintf(log, "%zu|120000|10000|10000|||%.2f|%.2f|0.00|%.2f", pick * 500, x, y, x / 7 - 14);
    if (kind == 'F')
        fprintf(log, "%.4f", x);
    if (kind == 'H')
        fprintf(log, "%zX", 0x9A00 + pick % 24);
}

static void start_line(FILE *log, const char *type, size_t ms)
{
    fprintf(log, "%s|2025-03-01T%02zu:%02zu:%02zu.%03zu0000+01:00|", type, ms / 3600000,
            ms / 60000 % 60, ms / 1000 % 60, ms % 1000);
}

static void write_line(FILE *log, size_t ms, size_t duty, uint64_t *seed)
{
    size_t kind = 0;
    for (size_t roll = random_below(seed, 1000); roll >= line_mix[kind].share; kind++)
        roll -= line_mix[kind].share;
    start_line(log, line_mix[kind].type, ms);
    for (const char *c = line_mix[kind].fields; *c; c++) {
        if (*c == '%')
            write_field(log, *++c, duty, seed);
        else
            fputc(*c, log);
    }
    fprintf(log, "|%016" PRIx64 "\r\n", random_next(seed));
}

FILE *generate_log(long bytes)
{
    FILE *log = must(tmpfile());
    uint64_t seed = 1;
    fputs("02|2025-03-01T00:00:00.0000000+01:00|10FF0001|Player Number1|\r\n", log);
    for (size_t ms = 0; ftell(log) < bytes; ms += 10)
        write_line(log, ms, 0, &seed);
    return log;
}

static void start_duty(FILE *log, size_t ms, size_t duty)
{
    static const unsigned jobs[TX_PARTY_SIZE] = {19, 21, 24, 28, 20, 22, 23, 25};
    start_line(log, "01", ms);
    fprintf(log, "%zX|The Clock Tower|\r\n", 0x3E7 + duty);
    start_line(log, "02", ms);
    fputs("10FF0001|Player Number1|\r\n", log);
    for (size_t place = 0; place < TX_PARTY_SIZE; place++) {
        start_line(log, "03", ms);
        fprintf(log, "%zX|Player Number%zu|%X|64|0000|49|World|0|0|1|1|1|1|||100|100|0|0|\r\n",
                id_of_player(duty, place), place + 1, jobs[place]);
    }
    start_line(log, "11", ms);
    fputs("8", log);
    for (size_t place = 0; place < TX_PARTY_SIZE; place++)
        fprintf(log, "|%zX", id_of_player(duty, place));
    fputs("|\r\n", log);
    start_line(log, "260", ms);
    fputs("1|1|1|1|\r\n", log);
}

FILE *generate_duties(long bytes, size_t duties)
{
    FILE *log = must(tmpfile());
    uint64_t seed = 1;
    for (size_t duty = 0, ms = 0; duty < duties; duty++) {
        start_duty(log, ms, duty);
        for (; ftell(log) < bytes / (long)duties * (long)(duty + 1); ms += 10)
            write_line(log, ms, duty, &seed);
        start_line(log, "33", ms);
        fputs("800303E7|4000000F|0|0|0|0|\r\n", log);
    }
    return log;
}

static FILE *generate_pack(void)
{
    FILE *pack = must(tmpfile());
    fputs("<TriggernometryExport><ExportedFolder RawEnvironmentVariables='mid = 100'><Triggers>\n",
          pack);
    for (unsigned i = 0; ftell(pack) < PACK_BYTES; i++)
        fprintf(pack,
                "<Trigger Enabled='true' Name='Mechanic %u' RegularExpression='^.{15}\\S+ "
                "14:(?&lt;id>4.{7}):[^:]*:(?&lt;cast>%X|9A01):(?:[^:]*:){4}(?&lt;x>[^:]*):'>\n"
                "<Condition Enabled='true' Grouping='And'><ConditionSingle Enabled='true' "
                "ExpressionL='${v:phase%u}' ExpressionTypeL='String' ExpressionR='2' "
                "ExpressionTypeR='String' ConditionType='StringEqualCase'/></Condition><Actions>\n"
                "<Action OrderNumber='1' ActionType='Variable' VariableOp='SetNumeric' "
                "VariableName='phase%u' VariableExpression='roundvec(${x} - ${env:mid}, "
                "${_entity[${id}].y} - 100, 8) + (0x${cast} = 0x9A01 ? 4 : 0)'/>\n"
                "<Action OrderNumber='2' ActionType='UseTTS' ExecutionDelayExpression='2500' "
                "UseTTSTextExpression='Go ${f:pick(${n: ${v:phase%u} %% 4}): N, W, S, E}'/>\n"
                "</Actions></Trigger>\n",
                i, i, i, i, i);
    fputs("</Triggers></ExportedFolder></TriggernometryExport>\n", pack);
    return pack;
}

/* A round is long enough to be interrupted many times, which the wall clock would count. */
static double processor_ns(void)
{
    return (double)clock() / CLOCKS_PER_SEC * 1e9;
}

typedef struct trigger {
    tx_regex *regex;
    bool network;
    tx_program *program;
    size_t lines, matches; /* in the last round */
} trigger;

static void refuse_warnings(void *user, size_t number, const char *message)
{
    (void)user;
    die("replay: line %zu of the generated log: %s", number, message);
}

static void try_trigger(trigger *tried, const tx_line *line, tx_state *state, tx_vm *vm)
{
    size_t length;
    const char *event = (tried->network ? tx_line_network : tx_line_parsed)(line, &length);
    bool matched = false;
    tx_result result;
    tx_error error;
    if (tx_regex_match(tried->regex, event, length, state, &matched, &error) != TX_OK ||
        (matched && tx_run(vm, tried->program, &result, &error) != TX_OK))
        die("replay: %s", error.message);
    tried->lines++;
    tried->matches += matched;
}

static void replay(const tx_engine *engine, FILE *file, trigger *tried)
{
    tx_state *state = must(tx_state_new(engine));
    tx_vm *vm = must(tx_vm_new(engine, state));
    tx_log *log = must(tx_log_new(engine, refuse_warnings, NULL));
    tx_world *world = must(tx_world_new(state, refuse_warnings, NULL));
    char chunk[1 << 16];
    tried->lines = tried->matches = 0;
    rewind(file);
    for (size_t length = 1; length > 0;) {
        length = fread(chunk, 1, sizeof chunk, file);
        tx_log_feed(log, chunk, length, NULL);
        for (const tx_line *line; (line = tx_log_next(log));) {
            tx_world_apply(world, line, NULL);
            try_trigger(tried, line, state, vm);
        }
    }
    tx_world_free(world);
    tx_log_free(log);
    tx_vm_free(vm);
    tx_state_free(state);
}

static void time_replay(FILE *log, const char *title, const char *pattern, bool network, int rounds)
{
    static const char text[] = "${_entity[${id}].Name} is ${n: round(d(${_me.XY}, "
                               "${_entity[${id}].XY}), 1)} away";
    tx_engine *engine = must(tx_engine_new(NULL));
    tx_regex *regex = must(tx_regex_new(engine, pattern, TX_STRLEN, NULL));
    tx_program *program = must(tx_compile(engine, TX_TEMPLATE, text, TX_STRLEN, NULL));
    trigger tried = {.regex = regex, .network = network, .program = program};
    double best_ns = INFINITY;
    for (int round = 0; round < rounds; round++) {
        double start = processor_ns();
        replay(engine, log, &tried);
        best_ns = fmin(best_ns, processor_ns() - start);
    }
    if (tried.matches == 0)
        die("replay: no line of the generated log matched");
    printf("%-24s%6.0f MB/s  (%zu of %zu lines match)\n", title, LOG_BYTES / best_ns * 1e3,
           tried.matches, tried.lines);
    tx_program_free(program);
    tx_regex_free(regex);
    tx_engine_free(engine);
}

static void refuse_errors(void *user, const tx_pack_finding *found)
{
    (void)user;
    if (found->finding->kind == TX_FINDING_ERROR)
        die("check: the generated pack has an error: %s", found->finding->text);
}

static void time_check(FILE *file, int rounds)
{
    static char bytes[2 * PACK_BYTES];
    rewind(file);
    size_t length = fread(bytes, 1, sizeof bytes, file);
    tx_engine *engine = must(tx_engine_new(NULL));
    double best_ns = INFINITY;
    for (int round = 0; round < rounds; round++) {
        tx_error error;
        double start = processor_ns();
        tx_pack *pack = tx_pack_read(engine, bytes, length, NULL, NULL, &error);
        if (!pack || tx_check(engine, &pack, 1, refuse_errors, NULL, &error) != TX_OK)
            die("check: %s", error.message);
        tx_pack_free(pack);
        best_ns = fmin(best_ns, processor_ns() - start);
    }
    printf("%-24s%6.3f s/MB\n", "check", best_ns / 1e3 / PACK_BYTES);
    tx_engine_free(engine);
}

void bench_replay(const options *chosen)
{
    int rounds = chosen->rounds ? chosen->rounds : ROUNDS;
    FILE *log = generate_log(LOG_BYTES), *pack = generate_pack();
    printf("A generated log of %d MB and a pack of %d MB: processor time\n", LOG_BYTES / 1000000,
           PACK_BYTES / 1000000);
    time_replay(log, "replay", "^.{15}\\S+ 14:(?<id>4.{7}):[^:]*:9A0.:", false, rounds);
    time_replay(log, "replay, not anchored", " 14:(?<id>4.{7}):[^:]*:9A0.:", false, rounds);
    time_replay(log, "replay --network", "^20\\|[^|]*\\|(?<id>4.{7})\\|", true, rounds);
    time_check(pack, rounds);
    puts("");
    fclose(log);
    fclose(pack);
}
