/* The timeline, and what it stands on: copies of a run, replacing a pack, and live overlays. */
#include "trigex/timeline.h"

#include <stdlib.h>
#include <string.h>

#include "support/command.h"
#include "support/random.h"
#include "support/simulator_fixture.h"

#define PACK(triggers) \
    "<TriggernometryExport><ExportedFolder Name='F' Enabled='true'><Triggers>" triggers \
    "</Triggers></ExportedFolder></TriggernometryExport>"
#define TRIGGER(regex, attributes, actions) \
    "<Trigger Enabled='true' Name='T' RegularExpression='" regex "' " attributes \
    "><Actions>" actions "</Actions></Trigger>"
#define ON(regex, actions) TRIGGER(regex, "Sequential='true'", actions)
#define SAY(text) "<Action ActionType='UseTTS' UseTTSTextExpression='" text "'/>"
#define WAIT(ms) "<Action ActionType='Placeholder' ExecutionDelayExpression='" ms "'/>"
#define SET(name, text) \
    "<Action ActionType='Variable' VariableOp='SetString' VariableName='" name \
    "' VariableExpression='" text "'/>"
#define AURA(name, attributes) \
    "<Action ActionType='TextAura' TextAuraName='" name "' " attributes "/>"
#define ECHO(second, text) "00|2025-03-01T20:15:" second ".0000000+01:00|0038||" text "|"

/* It counts the casts of all duties, and tells a player who is marked. */
#define RAID_PACK(word) \
    PACK(ON("02:10FF", SET("id", "${_me.ID}")) \
             ON("go", SET("n", "${n: 0${v:n} + 1}") SAY(word " ${v:n}")) \
                 ON("mark (\\w+)", SAY("${if: 0x$1 = 0x${_me.ID} ? You are ${_me.Name} : }")))

static tx_timeline *timeline;
static const tx_timeline_summary *summary;
static char *log_text, *rows_text;
static size_t log_length;

static int tear_down(void **state)
{
    tx_timeline_free(timeline);
    free(log_text);
    free(rows_text);
    timeline = NULL;
    log_text = rows_text = NULL;
    return tear_down_run(state);
}

static void open_timeline(const char *pack)
{
    open_run(pack);
    assert_non_null(timeline = tx_timeline_new(run.simulator));
    summary = tx_timeline_summarize(timeline);
}

static void feed(const char *line)
{
    assert_int_equal(tx_simulator_feed(run.simulator, line, TX_STRLEN, NULL), TX_OK);
}

static void replace_pack(const char *xml)
{
    tx_pack *pack = xml ? tx_pack_read(run.engine, xml, strlen(xml), NULL, NULL, NULL) : NULL;
    assert_int_equal(tx_simulator_replace_pack(run.simulator, run.pack, pack, NULL), TX_OK);
    tx_pack_free(run.pack);
    run.pack = pack;
}

/* Each duty has one pull, and the writer and seven new players. `filler` lines lengthen it. No line
 * removes anyone, and the duties take turns in that many zones, or with 0 have no zone line. */
static void write_duties(int duties, int zones, int filler)
{
    free(log_text);
    FILE *log = open_memstream(&log_text, &log_length);
    for (int duty = 1; duty <= duties; duty++) {
        char at[40];
        snprintf(at, sizeof at, "2025-03-01T%02d:%02d:0", duty / 60, duty % 60);
        if (zones > 0)
            fprintf(log, "01|%s0.0000000+00:00|%X|Tower|\n", at, 0x3E7 + duty % zones);
        fprintf(log, "02|%s0.0000000+00:00|10FF0001|Me|\n", at);
        for (int i = 1; i < 8; i++)
            fprintf(log, "03|%s0.0000000+00:00|10%04X0%d|P%d.%d|13|64|0|\n", at, duty, i, duty, i);
        fprintf(log, "11|%s0.0000000+00:00|8|10FF0001|", at);
        for (int i = 1; i < 8; i++)
            fprintf(log, "10%04X0%d|", duty, i);
        fprintf(log, "\n260|%s1.0000000+00:00|1|1|1|1|\n00|%s2.0000000+00:00|0038||go|\n", at, at);
        fprintf(log, "00|%s3.0000000+00:00|0038||mark 10%04X07|\n", at, duty);
        for (int i = 0; i < filler; i++)
            fprintf(log, "00|%s4.0000000+00:00|0038||%0100d|\n", at, i);
        fprintf(log, "33|%s9.0000000+00:00|800303E7|4000000F|\n", at);
    }
    fclose(log);
}

static void write_log(int duties, int filler)
{
    write_duties(duties, 2, filler);
}

static void write_rows(FILE *out)
{
    size_t count;
    const tx_row *rows = tx_timeline_take_rows(timeline, &count);
    for (size_t i = 0; i < count; i++) {
        const tx_row *row = &rows[i];
        if (row->report.type == TX_REPORT_EFFECT && !row->report.verb && !row->report.error)
            continue;
        fprintf(out, "%.0f%c%s", row->report.time, " +-"[row->change], row -> report.text);
        for (size_t p = 0; !row->is_for_everyone && p < row->player_count; p++)
            fprintf(out, " >%s", row->players[p]);
        fputs(row->is_for_everyone ? " >all\n" : "\n", out);
    }
}

/* Feeds the log of a run that has been started, and returns its call-outs and outcomes. */
static const char *feed_log(void)
{
    enum { CHUNK = 70001 };
    size_t length;
    free(rows_text);
    FILE *out = open_memstream(&rows_text, &length);
    while (!summary->is_over) {
        size_t at = (size_t)summary->position;
        tx_timeline_feed(timeline, log_text + at, log_length - at < CHUNK ? log_length - at : CHUNK,
                         NULL);
        write_rows(out);
    }
    fclose(out);
    return rows_text;
}

static const char *play(tx_timeline_plan plan)
{
    assert_int_equal(tx_timeline_start(timeline, &plan, NULL), TX_OK);
    return feed_log();
}

/* ---- The timeline ---- */

static void a_run_gives_rows_pulls_and_counts(void **state)
{
    (void)state;
    open_timeline(RAID_PACK("Cast"));
    write_log(2, 0);
    assert_string_equal(play((tx_timeline_plan){0}),
                        "2000 Cast 1\n9000 wipe\n62000 Cast 2\n69000 wipe\n");
    assert_int_equal(summary->call_outs, 2);
    assert_int_equal(summary->other_effects, 2); /* a blank text is no call-out */
    assert_int_equal(summary->firings, 6);
    assert_string_equal(play((tx_timeline_plan){.pull = 1, .player = "p1.7"}),
                        "2000 Cast 1\n3000 You are P1.7\n9000 wipe\n");
    assert_int_equal(summary->triggers_fired, 2);
    assert_int_equal(summary->pull_count, 2);
    assert_int_equal(summary->player_count, 15);
    assert_int_equal(summary->pulls[1].player_count, 8);
    assert_string_equal(summary->pulls[1].players[7].name, "P2.7");
    assert_true(summary->pulls[1].time == 61000 && summary->length == 69000);
}

static void a_run_can_tick_and_stop_early(void **state)
{
    (void)state;
    open_timeline(RAID_PACK("Cast"));
    write_log(2, 0);
    assert_string_equal(play((tx_timeline_plan){.pull = 2, .tick = 1500, .stop_time = 65000}),
                        "62000 Cast 2\n");
    assert_string_equal(run.text,
                        "61000 start\n61000\n61000\n62000 T tts Cast 2\n63000 T tts \n63000\n");
    assert_true(tx_simulator_time(run.simulator) == 65000);
}

static void every_player_is_heard_in_the_memory_of_one_party(void **state)
{
    (void)state;
    open_timeline(RAID_PACK("Cast"));
    write_log(2, 0);
    assert_string_equal(play((tx_timeline_plan){.player = "all"}),
                        "2000 Cast 1 >all\n3000 You are P1.7 >P1.7\n9000 wipe\n"
                        "62000 Cast 2 >all\n63000 You are P2.7 >P2.7\n69000 wipe\n");
    size_t for_two = memory.peak;
    write_log(100, 0);
    assert_contains(play((tx_timeline_plan){.player = "all", .pull = 100}),
                    "Cast 100 >all\n5943000 You are P100.7 >P100.7\n");
    assert_true(memory.peak < 2 * for_two);
}

static void those_left_behind_in_one_zone_do_not_pile_up(void **state)
{
    (void)state;
    open_timeline(RAID_PACK("Cast"));
    write_duties(10, 1, 0);
    play((tx_timeline_plan){.player = "all"});
    size_t for_ten = memory.peak;
    write_duties(100, 1, 0);
    assert_contains(play((tx_timeline_plan){.player = "all"}), "You are P100.7 >P100.7\n");
    assert_true(memory.peak < 2 * for_ten);
}

/* In these, # stands for one of two players or two enemies, and ? for a digit. */
static const char *const drawn_lines[][2] = {
    {"03", "#|N?|1?|64|0|0|W|0|0|?|9|?|9|||?|?|0|?"},
    {"04", "400000F0"},
    {"20", "#|N|A?|Cast|#|N|?|?|?|0|?"},
    {"21", "#|N|A?|Hit|#|N|||||||||||||||||?|9|?|9|||?|?|0|?|?|9|?|9|||?|?|0|?"},
    {"26", "B?|Status|?|10000001|N|#|N|0?"},
    {"29", "Add|?|10000001|N|#|N"},
    {"30", "B?|Status|0|10000001|N|#|N"},
    {"38", "#|N|641?|?|9|?|9|||?|?|0|?|0|0|0|B?|40?00000|10000001"},
    {"39", "#|N|?|9|?|9|||?|?|0|?"},
    {"261", "Change|#|PosX|?|Job|2?"},
    {"261", "Add|#|PosY|?"},
    {"261", "Remove|400000F1"},
    {"263", "#|A?|?|?|0"},
    {"271", "#|?|0|0|?|?|0"},
    {"00", "0038||look #"},
    {"00", "0038||look #"},
    {"00", "0038||sign #"}};

static void write_drawn_log(uint64_t seed)
{
    static const char *const ids[] = {"10000001", "10000002", "400000F0", "400000F1"};
    free(log_text);
    FILE *log = open_memstream(&log_text, &log_length);
    fputs("11|2025-03-01T20:00:00.000+00:00|2|10000001|10000002|\n"
          "03|2025-03-01T20:00:00.000+00:00|10000001|N|\n"
          "03|2025-03-01T20:00:00.000+00:00|10000002|N|\n",
          log);
    for (size_t i = 0, second = 0; i < 2000; i++, second += random_below(&seed, 2)) {
        const char *const *line = drawn_lines[random_below(&seed, COUNT(drawn_lines))];
        fprintf(log, "%s|2025-03-01T20:%02zu:%02zu.000+00:00|", line[0], second / 60, second % 60);
        for (const char *c = line[1]; *c; c++) {
            if (*c == '#')
                fputs(ids[random_below(&seed, COUNT(ids))], log);
            else
                fputc(*c == '?' ? '0' + (int)random_below(&seed, 10) : *c, log);
        }
        fputs("|\n", log);
    }
    fclose(log);
}

static FILE *heard;
static const char *listener;

/* Writes down the effects whose text begins with the listener's ID. */
static void listen(void *user, const tx_report *report)
{
    (void)user;
    if (report->type == TX_REPORT_EFFECT && report->text && !strncmp(report->text, listener, 8))
        fprintf(heard, "%.0f %s\n", report->time, report->text);
}

static char *heard_by(const char *id, const char *player)
{
    char *text;
    size_t length;
    heard = open_memstream(&text, &length);
    listener = id;
    play((tx_timeline_plan){.player = player});
    fclose(heard);
    return text;
}

/* The pack looks at entities only as a player, and each player puts the marker elsewhere. */
static void a_member_hears_what_a_run_of_their_own_does(void **state)
{
    (void)state;
    open_run(PACK(
        ON("look (\\w+)",
           SAY("${_me.ID} ${_entity[${if: 0x0${_me.ID} = 0 ? 1 : $1}].Name, X, Y, Heading, HP, MP, "
               "JobID, InParty, MarkerID, CastID, CastTime, CastX, StatusIDs, StatusTimer(0xB1)}"))
            ON("sign", "<Action ActionType='NamedCallback' NamedCallbackName='mark' "
                       "NamedCallbackParam='{\"ActorID\": 0x0${_me.ID}, \"MarkType\": 1}'/>")));
    tx_simulator *simulator = tx_simulator_copy(run.simulator, listen, NULL);
    summary = tx_timeline_summarize(timeline = tx_timeline_new(simulator));
    write_drawn_log(1);
    for (int i = 0; i < 2; i++) {
        const char *id = i == 0 ? "10000001" : "10000002";
        char *alone = heard_by(id, id), *as_member = heard_by(id, "all");
        assert_true(strlen(alone) > 10000);
        assert_string_equal(as_member, alone);
        free(alone);
        free(as_member);
    }
    tx_timeline_free(timeline);
    timeline = NULL;
    tx_simulator_free(simulator);
}

static void answer_report(void *lead, const tx_report *report)
{
    tx_simulator *simulator = *(tx_simulator **)lead;
    if (report->type == TX_REPORT_PULL)
        assert_int_equal(tx_simulator_send(simulator, "answer", TX_STRLEN, false, NULL),
                         TX_ERROR_USAGE);
    else if (report->verb && strcmp(report->text, "P1.7") == 0)
        assert_int_equal(tx_simulator_send(simulator, "answer", TX_STRLEN, false, NULL), TX_OK);
}

static void a_host_answers_each_member_for_that_member(void **state)
{
    (void)state;
    open_run(PACK(ON("go", SAY("${_me.Name}")) ON("answer", SAY("Heard"))));
    tx_simulator *simulator = tx_simulator_copy(run.simulator, answer_report, &simulator);
    summary = tx_timeline_summarize(timeline = tx_timeline_new(simulator));
    write_log(1, 0);
    assert_contains(play((tx_timeline_plan){.player = "all"}), "2000 Heard >P1.7\n");
    assert_int_equal(tx_simulator_send(simulator, "later", TX_STRLEN, false, NULL), TX_OK);
    tx_timeline_free(timeline);
    timeline = NULL;
    tx_simulator_free(simulator);
}

static void a_log_without_removals_keeps_no_more_players_than_the_game(void **state)
{
    (void)state;
    open_timeline(RAID_PACK("Cast"));
    write_duties(100, 0, 0);
    assert_contains(play((tx_timeline_plan){.player = "all"}), "You are P100.7 >P100.7\n");
    size_t count = 0;
    for (const tx_entity *each = NULL; (each = tx_entity_next(run.state, each));)
        count++;
    assert_int_equal(count, TX_PARTY_SIZE + 100);
    assert_non_null(tx_entity_find(run.state, 0x10006301));
}

static void use_log(const char *text)
{
    log_length = strlen(log_text = strdup(text));
}

#define AT_START(type, fields) type "|2025-03-01T20:15:00.0000000+01:00|" fields "|\n"
#define TWO_PLAYERS \
    AT_START("03", "10FF0001|A|13|64|0") \
    AT_START("03", "10FF0002|B|13|64|0") AT_START("11", "2|10FF0001|10FF0002")

static void a_newcomer_finds_positions_that_are_logged_late(void **state)
{
    (void)state;
    open_timeline(PACK(ON("23:4", SAY("x ${_entity[40000001].X}"))));
    use_log(AT_START("03", "40000001|Statue|00|64|0") AT_START("35", "40000001|Statue")
                AT_START("271", "40000001|0|00|00|88|100|0") TWO_PLAYERS);
    assert_string_equal(play((tx_timeline_plan){.player = "all"}), "0 x 88 >all\n");
}

static void a_trigger_that_one_player_has_enabled_sees_the_next_line(void **state)
{
    (void)state;
    open_timeline(PACK(ON(
        "go",
        WAIT(
            "${if: 0x0${_me.ID} = 0x10FF0002 ? 1500 : 9000}") "<Action ActionType='Trigger' TriggerOp='EnableTrigger' "
                                                              "TriggerId='late'/>") "<Trigger Enabled='false' Id='late' RegularExpression='stop'><Actions>" SAY("Heard") "</Actions></Trigger>"));
    use_log(TWO_PLAYERS ECHO("01", "go") "\n" ECHO("02", "stop") "\n" ECHO("03", "stop") "\n");
    assert_string_equal(play((tx_timeline_plan){.player = "all"}), "3000 Heard >B\n");
}

static void a_newcomer_plays_the_zones_line_as_themselves(void **state)
{
    (void)state;
    open_timeline(PACK(ON("03:(\\w+):", SET("was$1", "${_me.ID}"))
                           ON("mark (\\w+)", SAY("${if: 0x$1 = 0x0${v:was$1} ? Me : }"))));
    write_log(3, 0);
    assert_string_equal(play((tx_timeline_plan){.player = "all", .pull = 3}),
                        "123000 Me >P3.7\n129000 wipe\n");
}

static void a_rerun_starts_near_its_pull(void **state)
{
    (void)state;
    open_timeline(RAID_PACK("Cast"));
    write_log(4, 4000);
    tx_timeline_plan last = {.pull = 4, .keeps_states = true};
    assert_string_equal(play(last), "182000 Cast 4\n189000 wipe\n");
    assert_int_equal(tx_timeline_start(timeline, &last, NULL), TX_OK);
    assert_true(summary->position > (double)log_length / 2 && !summary->is_provisional);
    assert_string_equal(feed_log(), "182000 Cast 4\n189000 wipe\n");
    last.player = "P4.7";
    assert_contains(play(last), "You are P4.7");
}

/* The edit counts in tens, which the kept states know nothing of. */
static void after_an_edit_a_kept_state_is_provisional(void **state)
{
    (void)state;
    open_timeline(RAID_PACK("Cast"));
    write_log(4, 4000);
    tx_timeline_plan last = {.pull = 4, .keeps_states = true, .allows_provisional = true};
    play(last);
    replace_pack(PACK(ON("go", SET("n", "${n: 0${v:n} + 10}") SAY("${v:n}"))));
    assert_contains(play(last), "182000 13\n");
    assert_true(summary->is_provisional);
    last.allows_provisional = false;
    assert_contains(play(last), "182000 40\n");
    last.allows_provisional = true;
    assert_contains(play(last), "182000 40\n");
    assert_false(summary->is_provisional);
}

static void replacing_a_pack_ends_the_run_that_points_into_it(void **state)
{
    (void)state;
    open_timeline(RAID_PACK("Cast"));
    write_log(2, 0);
    for (int is_for_all = 0; is_for_all < 2; is_for_all++) {
        tx_timeline_plan plan = {.player = is_for_all ? "all" : NULL,
                                 .fire = tx_pack_root(run.pack)->first_child};
        assert_int_equal(tx_timeline_start(timeline, &plan, NULL), TX_OK);
        assert_int_equal(tx_timeline_feed(timeline, log_text, log_length, NULL), TX_OK);
        assert_true(summary->call_outs > 0 && !summary->is_over);
        replace_pack(RAID_PACK("Swing"));
        assert_true(summary->is_over);
        assert_int_equal(tx_timeline_feed(timeline, "", 0, NULL), TX_OK);
        size_t count;
        tx_timeline_take_rows(timeline, &count);
        assert_int_equal(count, 0);
    }
    assert_contains(play((tx_timeline_plan){0}), "2000 Swing 1\n");
}

static void remove_the_pack(void *status, const tx_part *part, uint32_t pack, const char *folder)
{
    (void)part, (void)pack, (void)folder;
    *(tx_status *)status = tx_simulator_replace_pack(run.simulator, run.pack, NULL, NULL);
}

static void a_pack_stays_while_it_is_searched(void **state)
{
    (void)state;
    open_run(RAID_PACK("Cast"));
    tx_status status = TX_OK;
    tx_simulator_find(run.simulator, TX_PART_TRIGGER, "T", remove_the_pack, &status, NULL);
    assert_int_equal(status, TX_ERROR_BUSY);
    replace_pack(NULL);
}

static void a_run_is_compared_with_an_earlier_one(void **state)
{
    (void)state;
    open_timeline(PACK(ON("go", SAY("Out") SAY("${n: 1 +}"))));
    write_log(2, 0);
    assert_int_equal(tx_timeline_start(timeline, NULL, NULL), TX_OK);
    tx_timeline_expect(timeline, 500000, "Late", "tts", NULL, "Gone", NULL);
    tx_timeline_expect(timeline, 2000, "Renamed", "tts", NULL, "Out", NULL);
    tx_timeline_expect(timeline, 2000, "T", "error", NULL, "other words", NULL);
    tx_timeline_expect(timeline, 62000, "T", "error", NULL, NULL, NULL);
    tx_timeline_expect(timeline, 62000, "T", "tts", NULL, "In", NULL);
    const char *rows = feed_log();
    assert_contains(rows, "2000 Out\n2000 ");
    assert_contains(rows, "62000+Out\n62000 ");
    assert_contains(rows, "62000-In\n69000 wipe\n500000-Gone\n");
    assert_int_equal(summary->differences, 3);
}

static void misuse_is_refused(void **state)
{
    (void)state;
    open_timeline(RAID_PACK("Cast"));
    tx_error error;
    assert_null(tx_timeline_new(run.simulator));
    assert_int_equal(tx_timeline_expect(timeline, 0, "", "tts", "", "", ""), TX_ERROR_USAGE);
    assert_int_equal(tx_timeline_play(timeline, NULL, NULL), TX_ERROR_USAGE);
    assert_int_equal(tx_simulator_restore(run.simulator, run.simulator, NULL), TX_ERROR_USAGE);
    assert_int_equal(tx_simulator_replace_pack(run.simulator, NULL, run.pack, NULL),
                     TX_ERROR_USAGE);
    assert_int_equal(tx_timeline_start(timeline, NULL, NULL), TX_OK);
    assert_int_not_equal(tx_timeline_feed(timeline, "PK\3\4 and so on", 14, &error), TX_OK);
    assert_true(summary->is_over);
}

static void a_failed_allocation_ends_the_run_and_leaks_nothing(void **state)
{
    (void)state;
    open_timeline(PACK(ON("go", SAY("Out") WAIT("30000") SAY("In"))));
    write_log(2, 0);
    for (size_t at = 1; memory.refusals == (at - 1) / 7; at += 7) {
        memory.fail_at = memory.requests + at;
        if (tx_timeline_start(timeline, &(tx_timeline_plan){.player = "all"}, NULL) == TX_OK &&
            tx_timeline_expect(timeline, 0, "T", "tts", NULL, "Gone", "Me") == TX_OK)
            feed_log();
    }
    assert_true(memory.refusals > 20);
    assert_contains(rows_text, "0-Gone >Me\n2000+Out >all\n");
}

static void keep_part(void *part, const tx_report *report)
{
    *(const tx_part **)part = report->type == TX_REPORT_NOTE ? report->trigger : report->part;
}

static void a_fault_is_placed_where_its_attribute_is(void **state)
{
    (void)state;
    open_run(PACK(TRIGGER("go", "", SAY("In") WAIT("1 +")) ON("(", "")));
    const tx_part *part = NULL, *first = tx_pack_root(run.pack)->first_child;
    tx_simulator *copy = tx_simulator_copy(run.simulator, keep_part, &part);
    tx_simulator_run_until(copy, 0, NULL);
    assert_ptr_equal(part, first->next);
    tx_simulator_feed(copy, ECHO("00", "go"), TX_STRLEN, NULL);
    assert_ptr_equal(part, first->first_child->next);
    tx_simulator_free(copy);
}

/* ---- Replacing a pack ---- */

static void a_replaced_pack_gives_its_memory_back(void **state)
{
    (void)state;
    const char *pack =
        PACK(TRIGGER("go", "MutexToCapture='m'", AURA("a", "") WAIT("9000") SAY("Late")));
    open_run(pack);
    size_t settled = 0;
    for (int i = 0; i < 50; i++) {
        feed(ECHO("00", "go"));
        feed(ECHO("00", "go"));
        replace_pack(pack);
        settled = i == 5 ? memory.in_use : settled;
    }
    assert_int_equal(memory.in_use, settled);
    replace_pack(NULL);
    feed(ECHO("30", "go"));
    assert_lacks(run.text, "Late");
}

#define SWITCH(operation) \
    "<Action ActionType='Trigger' TriggerOp='" operation \
    "' TriggerId='00000000-0000-0000-0000-000000000007'/>"
#define SWITCHED(actions) TRIGGER("go", "Id='00000000-0000-0000-0000-000000000007'", actions)

static void a_replacement_keeps_the_order_the_variables_and_the_flags(void **state)
{
    (void)state;
    static const char later[] = PACK(ON("go", SAY("Second")));
    open_run(PACK(ON("set", SET("x", "1") SWITCH("DisableTrigger")) SWITCHED("")));
    tx_pack *second = tx_pack_read(run.engine, later, sizeof later - 1, NULL, NULL, NULL);
    assert_int_equal(tx_simulator_add_pack(run.simulator, second, NULL), TX_OK);
    feed(ECHO("00", "set"));
    replace_pack(PACK(SWITCHED(SAY("Disabled")) ON("go", SAY("First ${v:x}"))));
    feed(ECHO("01", "go"));
    assert_string_equal(run.text, "1000 T tts First 1\n1000 T tts Second\n");
    assert_int_equal(tx_simulator_replace_pack(run.simulator, second, NULL, NULL), TX_OK);
    tx_pack_free(second);
}

/* ---- Overlays ---- */

static void describe_aura(void *out, const tx_aura *aura)
{
    fprintf(out, "%s=%s at %g,%g %g%% for %g;", aura->name, aura->text, aura->x, aura->y,
            aura->opacity, aura->time_to_live);
}

static const char *auras_at(double time)
{
    size_t length;
    free(rows_text);
    FILE *out = open_memstream(&rows_text, &length);
    assert_int_equal(tx_simulator_run_until(run.simulator, time, NULL), TX_OK);
    assert_int_equal(tx_simulator_auras(run.simulator, describe_aura, out), TX_OK);
    fclose(out);
    return rows_text;
}

static void an_overlay_lives_on_in_its_firing(void **state)
{
    (void)state;
    open_run(
        PACK(ON("go (\\d)", AURA("a", "TextAuraExpression='$1: ${_since}' "
                                      "TextAuraXIniExpression='10.9' TextAuraYIniExpression='5' "
                                      "TextAuraYTickExpression='${_textaura[a].y} + ${_since}' "
                                      "TextAuraOTickExpression='100 - 10 * ${_since}' "
                                      "TextAuraTTLTickExpression='$1 - ${_since}'"))));
    feed(ECHO("00", "go 3"));
    assert_string_equal(auras_at(0), "a=3: 0 at 10,5 100% for 3;");
    tx_simulator *copy = tx_simulator_copy(run.simulator, NULL, NULL);
    assert_string_equal(auras_at(3999), "a=3: 3 at 10,8 70% for 0;");
    assert_string_equal(auras_at(4000), "");
    assert_int_equal(tx_simulator_restore(run.simulator, copy, NULL), TX_OK);
    tx_simulator_free(copy);
    assert_string_equal(auras_at(1000), "a=3: 1 at 10,6 90% for 2;");
}

static void overlays_are_replaced_and_deactivated(void **state)
{
    (void)state;
    open_run(PACK(ON("show (\\w+)", AURA("$1", "")) SWITCHED(AURA("own", ""))
                      ON("hide (\\w+)", AURA("$1", "TextAuraOp='DeactivateAura'"))
                          ON("some", AURA("^b", "TextAuraOp='DeactivateAuraRegex'"))
                              ON("off", SWITCH("DisableTrigger") WAIT("5000") SAY("Late"))));
    static const char *const lines[] = {
        ECHO("00", "show a"), ECHO("00", "show b1"), ECHO("00", "show c"), ECHO("00", "show a"),
        ECHO("00", "go"),     ECHO("00", "hide c"),  ECHO("00", "some"),   ECHO("00", "off")};
    for (size_t i = 0; i < COUNT(lines); i++)
        feed(lines[i]);
    assert_string_equal(auras_at(0), "a= at 0,0 100% for inf;");
    assert_int_equal(tx_simulator_clear(run.simulator, true), TX_OK);
    assert_string_equal(auras_at(9000), "");
    assert_lacks(run.text, "Late");
}

static void a_live_run_keeps_its_own_clock_and_ends_a_pulls_call_outs(void **state)
{
    (void)state;
    open_run(PACK(
        ON("go", AURA("now", "") WAIT("5000") SAY("Late") AURA("late", "") SET("reset", "yes"))
            ON("40000005", AURA("wipe", "")) ON("Tower", WAIT("9000") SAY("Welcome ${v:reset}"))));
    tx_simulator_set_option(run.simulator, TX_SIMULATOR_LIVE, true);
    feed("01|2025-03-01T20:15:00.0000000+01:00|3E7|Tower|");
    feed(ECHO("00", "go"));
    feed(ECHO("08", "stamped ahead"));
    assert_true(tx_simulator_time(run.simulator) == 0);
    feed("33|2025-03-01T20:15:00.0000000+01:00|80030000|40000005|00|00|00|00|");
    assert_string_equal(auras_at(9000), "wipe= at 0,0 100% for inf;");
    feed(ECHO("00", "go"));
    assert_int_equal(tx_simulator_clear(run.simulator, false), TX_OK);
    assert_string_equal(auras_at(20000), "");
    assert_lacks(run.text, "Late");
    assert_contains(run.text, "Welcome yes");
}

static void observed_lines_seat_the_party_and_fire_nothing(void **state)
{
    (void)state;
    static const char *const lines[] = {
        "02|2025-03-01T20:15:00.0000000+01:00|10FF0004|D|",
        "03|2025-03-01T20:15:01.0000000+01:00|10FF0001|A|15|",
        "03|2025-03-01T20:15:02.0000000+01:00|10FF0002|B|22|",
        "03|2025-03-01T20:15:03.0000000+01:00|10FF0003|C|19|",
        "03|2025-03-01T20:15:04.0000000+01:00|10FF0004|D|18|",
        "11|2025-03-01T20:15:05.0000000+01:00|4|10FF0001|10FF0002|10FF0003|10FF0004|"};
    for (int is_live = 0; is_live <= 1; is_live++) {
        open_run(PACK(ON("10FF", SAY("Fired")) ON("ask", SAY("Seat ${v:myIdx}"))));
        tx_simulator_set_option(run.simulator, TX_SIMULATOR_LIVE, is_live);
        tx_simulator_run_until(run.simulator, 0, NULL);
        tx_log *log = tx_log_new(run.engine, NULL, NULL);
        for (size_t i = 0; i < COUNT(lines); i++) {
            const tx_line *line = tx_log_read_line(log, lines[i], TX_STRLEN, NULL);
            assert_int_equal(tx_simulator_observe(run.simulator, line, NULL), TX_OK);
        }
        tx_log_free(log);
        assert_int_equal(tx_simulator_observe(run.simulator, NULL, NULL), TX_ERROR_USAGE);
        assert_true(tx_simulator_time(run.simulator) == 0);
        feed(ECHO("00", "ask"));
        assert_contains(run.text, "Seat 2");
        assert_lacks(run.text, "Fired");
        tx_unset(run.state, TX_SCALARS, "myIdx");
        feed(ECHO("00", "a pack has unset the seat"));
        assert_int_equal(tx_size(run.state, TX_SCALARS, "myIdx", NULL, NULL), is_live);
    }
}

static void an_expression_reads_an_overlay(void **state)
{
    (void)state;
    open_run(PACK(ON("go", AURA("a", "TextAuraExpression='${_since}${_textaura[a].text}' "
                                     "TextAuraWIniExpression='200' TextAuraHIniExpression='1 +' "
                                     "TextAuraTTLTickExpression='5 - ${_since}'"))
                      ON("ask", SAY("${_textaura[a].text},${_textaura[a].width},${_textaura[a].h},"
                                    "${_imageaura[a].w}"))));
    feed(ECHO("00", "go"));
    feed(ECHO("02", "ask"));
    feed(ECHO("06", "ask"));
    assert_contains(run.text, "2000 T tts 2,200,,\n6000 T tts ,,,\n");
}

static void overlays_do_not_pile_up(void **state)
{
    (void)state;
    open_run(PACK(ON("go (\\d+)", AURA("n$1", ""))));
    for (int i = 0; i <= 1000; i++) {
        char line[80];
        snprintf(line, sizeof line, ECHO("00", "go %d"), i);
        feed(line);
    }
    assert_lacks(auras_at(0), "n499=");
    assert_contains(rows_text, "n1000=");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up_run, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_run_gives_rows_pulls_and_counts),
        TEST(a_run_can_tick_and_stop_early),
        TEST(every_player_is_heard_in_the_memory_of_one_party),
        TEST(those_left_behind_in_one_zone_do_not_pile_up),
        TEST(a_member_hears_what_a_run_of_their_own_does),
        TEST(a_host_answers_each_member_for_that_member),
        TEST(a_log_without_removals_keeps_no_more_players_than_the_game),
        TEST(a_newcomer_finds_positions_that_are_logged_late),
        TEST(a_trigger_that_one_player_has_enabled_sees_the_next_line),
        TEST(a_newcomer_plays_the_zones_line_as_themselves),
        TEST(a_rerun_starts_near_its_pull),
        TEST(after_an_edit_a_kept_state_is_provisional),
        TEST(replacing_a_pack_ends_the_run_that_points_into_it),
        TEST(a_pack_stays_while_it_is_searched),
        TEST(a_run_is_compared_with_an_earlier_one),
        TEST(misuse_is_refused),
        TEST(a_failed_allocation_ends_the_run_and_leaks_nothing),
        TEST(a_fault_is_placed_where_its_attribute_is),
        TEST(a_replaced_pack_gives_its_memory_back),
        TEST(a_replacement_keeps_the_order_the_variables_and_the_flags),
        TEST(an_overlay_lives_on_in_its_firing),
        TEST(overlays_are_replaced_and_deactivated),
        TEST(a_live_run_keeps_its_own_clock_and_ends_a_pulls_call_outs),
        TEST(observed_lines_seat_the_party_and_fire_nothing),
        TEST(an_expression_reads_an_overlay),
        TEST(overlays_do_not_pile_up),
    };
    return cmocka_run_group_tests_name("timeline", tests, NULL, NULL);
}
