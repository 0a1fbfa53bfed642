/* What log lines do to the world, and how they are parsed. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/command.h"
#include "support/heap.h"
#include "trigex/fight.h"
#include "trigex/state_file.h"

#define AT(type, time, fields) \
    type "|2025-03-01T20:" time "0000+01:00|" fields "|0123456789abcdef\n"
#define LINE(type, fields) AT(type, "15:00.000", fields)
#define ASK_AT(time) AT("00", time, "0038||ask")
#define ASK ASK_AT("15:00.000")
#define ME LINE("02", "10FF0001|Alpha Tank")
#define BOSS LINE("03", "40000001|Boss|00|5A|0000|00||9001|17001|900|1000|5|10|||100|90|1|3.14")
#define STATUS(time, seconds, source) \
    AT("26", time, "E01|Bomb|" seconds "|" source "|S|10FF0001|Alpha Tank|02|1|1")
#define HIT(time, ability, vitals) \
    AT("21", time, \
       "40000001|Boss|" ability \
       "|Hit|10FF0001|Alpha Tank|0|0|0|0|0|0|0|0|0|0|0|0|0|0|0|0|" vitals)
#define CAST LINE("20", "40000001|Boss|9A01|Swing|10FF0001|Alpha Tank|4.70|1|2|3|0.5")
#define COMBAT(time, flag) AT("260", time, flag "|" flag "|1|1")

typedef struct example {
    const char *log;
    const char *text;     /* expanded at each ASK */
    const char *expected; /* "result;" for each, and "!line problem;" */
} example;

/* A log that is being played. What it prints goes to `stream`. */
typedef struct fight {
    tx_engine *engine;
    tx_state *state;
    tx_log *log;
    tx_world *world;
    FILE *stream;
    char *output;
    size_t length;
} fight;

static void write_warning(void *stream, size_t number, const char *message)
{
    fprintf(stream, "!%zu %s;", number, message);
}

static void open_fight(fight *f)
{
    f->stream = open_memstream(&f->output, &f->length);
    f->engine = tx_engine_new(NULL);
    f->state = tx_state_new(f->engine);
    f->log = tx_log_new(f->engine, write_warning, f->stream);
    f->world = tx_world_new(f->state, write_warning, f->stream);
}

/* Returns the output, which the caller frees. */
static char *close_fight(fight *f)
{
    tx_world_free(f->world);
    tx_log_free(f->log);
    tx_state_free(f->state);
    tx_engine_free(f->engine);
    fclose(f->stream);
    return f->output;
}

/* The result lasts until the next call. */
static const char *expanded(const fight *f, const char *text)
{
    static tx_error error;
    tx_result result;
    tx_vm *vm = tx_vm_new(f->engine, f->state);
    tx_vm_set_host(
        vm,
        &(tx_host){.size = sizeof(tx_host), .user = f->world, .parsed_special = tx_world_answer});
    tx_program *program = tx_compile(f->engine, TX_TEMPLATE, text, TX_STRLEN, NULL);
    assert_non_null(program);
    if (tx_run(vm, program, &result, &error) == TX_OK)
        snprintf(error.message, sizeof error.message, "%s", result.text);
    tx_program_free(program);
    tx_vm_free(vm);
    return error.message;
}

typedef void line_action(fight *f, const tx_line *line, const void *detail);

static void play(fight *f, const char *log, size_t length, size_t chunk, line_action *act,
                 const void *detail)
{
    for (size_t at = 0; chunk > 0; at += chunk) {
        chunk = chunk < length - at ? chunk : length - at;
        assert_int_equal(tx_log_feed(f->log, log + at, chunk, NULL), TX_OK);
        for (const tx_line *line; (line = tx_log_next(f->log));) {
            assert_int_equal(tx_world_apply(f->world, line, NULL), TX_OK);
            act(f, line, detail);
        }
    }
}

typedef struct question {
    const char *word, *text;
} question;

static void ask(fight *f, const tx_line *line, const void *detail)
{
    const question *asked = detail;
    if (!strstr(tx_line_parsed(line, NULL), asked->word))
        return;
    tx_set(f->state, TX_SPECIALS, "_event", tx_line_parsed(line, NULL), TX_STRLEN, NULL);
    tx_set(f->state, TX_CAPTURES, "network", tx_line_network(line, NULL), TX_STRLEN, NULL);
    tx_set_time(f->state, TX_TIME_FIRED, tx_line_time(line));
    fprintf(f->stream, "%s;", expanded(f, asked->text));
}

/* Where the chunks end must not matter. */
static char *replayed(const char *log, const char *word, const char *text)
{
    fight whole, bytewise;
    open_fight(&whole);
    open_fight(&bytewise);
    play(&whole, log, strlen(log), SIZE_MAX, ask, &(question){word, text});
    play(&bytewise, log, strlen(log), 1, ask, &(question){word, text});
    char *output = close_fight(&whole), *other = close_fight(&bytewise);
    assert_string_equal(output, other);
    free(other);
    return output;
}

static void check_examples(const char *pattern, const example *examples, size_t count)
{
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        char *output = replayed(examples[i].log, pattern, examples[i].text);
        if (strcmp(output, examples[i].expected) != 0) {
            print_error("%s  gives    %s\n  expected %s\n", examples[i].log, output,
                        examples[i].expected);
            wrong++;
        }
        free(output);
    }
    assert_int_equal(wrong, 0);
}
#define CHECK_EXAMPLES(pattern, examples) \
    check_examples(pattern, examples, sizeof(examples) / sizeof *(examples))

static void lines_are_parsed_as_act_does(void **state)
{
    static const example examples[] = {
        {AT("02", "15:07.123", "10AB0001|Mira: Vale"), "${_event}",
         "[20:15:07.123] ChangePrimaryPlayer 02:10AB0001:Mira: Vale;"},
        {LINE("27", "a||"), "${_event}", "[20:15:00.000] TargetIcon 1B:a::;"},
        {LINE("257", "a") LINE("99", "b"), "${_event}",
         "[20:15:00.000] 257 101:a;[20:15:00.000] 99 63:b;"},
        {"00|2025-03-01T20:15:00.0000000+05:00|a|0123456789abcdef0123456789abcdef\r\n\r\n"
         "00|2025-03-01T20:15:01.5Z|b|\n00|2025-03-01T20:15:02|c\n00|2025-03-01T20:15:03|d",
         "${_event}",
         "[20:15:00.000] ChatLog 00:a;[20:15:01.500] ChatLog 00:b;[20:15:02.000] ChatLog 00:c;"
         "[20:15:03.000] ChatLog 00:d;"},
        {LINE("00", "${_zone} $1"), "${_event}", "[20:15:00.000] ChatLog 00:${_zone} $1;"},
    };
    (void)state;
    CHECK_EXAMPLES("", examples);
}

static void entities_come_move_and_go(void **state)
{
    static const example examples[] = {
        {BOSS ASK, "${_entity[Boss].ID, Type, Level, BNpcNameID, BNpcID, HP, MaxMP, XYZ, H}",
         "40000001, 2, 90, 9001, 17001, 900, 10, 100, 90, 1, 3.14;"},
        {LINE("03", "10ff0002|B|18|64|0|49|World|0|0|1|1|1|1|||-2,07|-4.79E-03||") ASK,
         "${_entity[10FF0002].Job, Type, WorldID, WorldName, XY}",
         "WHM, 1, 73, World, -2.07, -0.0048;"},
        {BOSS ASK LINE("04", "40000001|Boss") ASK, "${_entity[Boss].Exist}", "1;0;"},
        {BOSS LINE("270", "40000001|1.5|0|0|7|8|9") ASK AT("271", "15:01.000", "40000001||0|0|6||")
             ASK,
         "${_entity[Boss].XYZ, H}", "7, 8, 9, 1.5;6, 8, 9, 1.5;"},
        {LINE("261", "Add|40000005|BNpcID|3F5A|Level|90|Name|Orb|New|x|PosX|5|Type|7")
             ASK AT("261", "15:01.000", "Change|40000005|PosX|6|NPCTargetID|10FF0001|PCTargetID|1")
                 ASK LINE("261", "Remove|40000005") ASK,
         "${_entity[Orb].BNpcID, Level, Type, X, TargetID}",
         "16218, 90, 7, 5, 0;16218, 90, 7, 6, 10FF0001;0, 0, 0, 0, 0;"},
        {ME HIT("15:00.000", "7", "5|9|0|0|||1|2|3|0.5|7|9|0|0|||4|5|6|-1|0|0|1") ASK,
         "${_me.HP, XYZ, H} ${_entity[Boss].HP, XYZ, H}", "5, 1, 2, 3, 0.5 7, 4, 5, 6, -1;"},
        {ME HIT("15:00.000", "7", "5|9|0|0|||1|2|3|7|9|0|0|||4|5|6|") ASK,
         "${_me.HP, XYZ, H} ${_entity[Boss].HP, XYZ, H}", "5, 1, 2, 3, 0 7, 4, 5, 6, 0;"},
        {LINE("20", "40000001|Boss|1|A|E0000000||1") ASK, "${_entity[E0000000].Exist}", "0;"},
    };
    (void)state;
    CHECK_EXAMPLES("ask", examples);
}

#define PLACE(time, x) AT("271", time, "40000001|0|0|0|" x "|90|0")

static void a_position_holds_from_its_own_time(void **state)
{
    static const example examples[] = {
        {BOSS ASK_AT("15:09.999") ASK_AT("15:10.000") PLACE("15:10.000", "80"),
         "${_entity[Boss].X}", "100;80;"},
        {BOSS ASK_AT("15:10.000") ASK_AT("15:10.400") ASK_AT("15:11.000")
             AT("261", "15:10.300", "Change|40000001|PosX|80|Level|1") ASK_AT("15:11.000"),
         "${_entity[Boss].X, Level}", "100, 90;80, 90;80, 90;80, 1;"},
        {BOSS ASK PLACE("15:00.000", "70") CAST ASK PLACE("15:00.000", "80") ASK CAST ASK,
         "${_entity[Boss].X}", "80;80;80;1;"},
        {ASK LINE("261", "Add|40000005|Name|Orb|PosX|5") LINE("261", "Remove|40000005") ASK,
         "${_entity[Orb].Exist, X}", "1, 5;0, 0;"},
        {BOSS "[20:15:10.000] ChatLog 00:0038::ask\n[20:15:10.000] 271 10F:40000001:0:0:0:80:9:0\n",
         "${_entity[Boss].X}", "80;"},
        {BOSS ASK PLACE("15:00.000", "far"), "${_entity[Boss].X}",
         "100;!3 field 6 is 'far', not a number;"},
        {BOSS ASK "271|2025-03-01T20:15:00.0000000+01:00|40000001|0|0|0|8", "${_entity[Boss].X}",
         "100;!3 the line is cut off; only its whole fields are used;"},
        {BOSS LINE("261", "Add|40000001|PosX|5|PosY|6") ASK, "${_entity[Boss].XYZ, H}",
         "5, 6, 0, 0;"},
    };
    (void)state;
    CHECK_EXAMPLES("ask", examples);
}

#define WENT_BACK \
    " the time goes back by over a minute, as if two logs were joined; timers run on from here;"
#define JOINED " two lines are joined; only the whole fields of the first are used;"

static void joined_logs_and_lines_are_told_apart(void **state)
{
    static const example examples[] = {
        {ME STATUS("15:00.000", "30", "1") ASK_AT("15:04.000") ASK_AT("10:00.000")
             ASK_AT("10:01.000"),
         "${_me.StatusTimer(0xE01)}", "26;!4" WENT_BACK "26;25;"},
        {BOSS ASK PLACE("10:00.000", "80") ASK_AT("10:00.000"), "${_entity[Boss].X}",
         "100;!3" WENT_BACK "80;"},
        {BOSS "271|2025-03-01T20:15:00.0000000+01:00|40000001|0|0|0|70|9" ASK,
         "${_entity[Boss].XY}", "!2" JOINED "70, 90;"},
        {BOSS "00|2025-03-01T20:15:00.0000000+01:00|0038||2" PLACE("15:00.000", "80") ASK,
         "${_entity[Boss].X}", "!2" JOINED "80;"},
        {"39|2025-03-0" ASK "00|2025-03-01T20:15:00.0000000+01:00|0038||\xE3\x82" ASK, "ok",
         "!1" JOINED "ok;!2" JOINED "ok;"},
        {"[23:59:59.000] ChatLog 00:0038::ask\n[00:00:00.100] ChatLog 00:0038::ask\n"
         "[23:59:59.900] ChatLog 00:0038::ask\n",
         "${_timestamp}", "946771199;946771200;946771199;"},
    };
    (void)state;
    CHECK_EXAMPLES("ask", examples);
}

static void fresh_hp_beats_hp_that_may_lag(void **state)
{
    static const example examples[] = {
        {ME LINE("39", "10FF0001||50|99") HIT("15:01.000", "7", "80|99|||||3")
             ASK HIT("15:09.000", "7", "70|99|||||4") ASK,
         "${_me.HP, X}", "50, 3;70, 4;"},
        {BOSS LINE("37", "40000001|Boss|1A|800||||||1|2|0|0") ASK LINE("25", "40000001|Boss") ASK,
         "${_entity[Boss].HP, MaxHP, XY}", "800, 1000, 1, 2;0, 1000, 1, 2;"},
    };
    (void)state;
    CHECK_EXAMPLES("ask", examples);
}

static void statuses_count_down_with_the_log(void **state)
{
    static const example examples[] = {
        {ME STATUS("15:00.000", "12.00", "1") ASK_AT("15:02.500") ASK_AT("14:59.000")
             ASK_AT("15:12.500") ASK_AT("15:15.000"),
         "${_me.StatusTimer(0xE01), StatusStack(0xE01)}", "9.5, 2;12, 2;0, 2;-1, -1;"},
        {ME STATUS("15:00.000", "9999.00", "1") ASK_AT("45:00.000"), "${_me.StatusTimer(0xE01)}",
         "9999;"},
        {ME STATUS("15:00.000", "5", "1") STATUS("15:00.000", "7", "2") STATUS(
             "15:00.000", "9", "1") ASK LINE("30", "e01|Bomb|0|01|S|10FF0001|Alpha Tank|00") ASK,
         "${_me.StatusCount, StatusTimer(0xE01)}", "2, 9;1, 7;"},
        {ME STATUS("15:00.000", "5", "1")
             LINE("38", "10FF0001||6413|1|1|0|0|0||||||0|0|0|0A016D|C1F00000|E0000000|0|0|0") ASK,
         "${_me.Job, Level, StatusHexIDs}", "PLD, 100, 16D;"},
        {ME LINE("38", "10FF0001||6413|1|1|0|0|0||||||0|0|0|0A016D|C1F00000|E0000000|0|0|0")
             ASK_AT("15:01.000") LINE("38", "10FF0001||6413|1|1|0|0|0||||||0|0|0") ASK,
         "${_me.StatusTimer(0x16D), StatusStack(0x16D), StatusCount}", "29, 10, 1;-1, -1, 0;"},
    };
    (void)state;
    CHECK_EXAMPLES("ask", examples);
}

static void casts_run_until_they_land(void **state)
{
    static const example examples[] = {
        {CAST LINE("263", "40000001|9A01|7|8|9|0") ASK_AT("15:01.500") ASK_AT("15:05.000"),
         "${_entity[Boss].IsCasting, CastHexID, CastTargetID, CastTime, MaxCastTime, CastX, X}",
         "1, 9A01, 10FF0001, 1.5, 4.7, 7, 1;0, 0, 0, 0, 0, 0, 1;"},
        {CAST HIT("15:00.000", "7", "") ASK HIT("15:00.000", "9A01", "") ASK,
         "${_entity[Boss].IsCasting}", "1;0;"},
        {CAST LINE("23", "40000001|Boss|9A01|Swing|Interrupted") ASK, "${_entity[Boss].IsCasting}",
         "0;"},
    };
    (void)state;
    CHECK_EXAMPLES("ask", examples);
}

static void the_party_and_the_zone_are_kept(void **state)
{
    static const example examples[] = {
        {ME LINE("11", "2|10FF0002|10FF0001|10FF0003") LINE("03", "10FF0002|B")
             LINE("03", "10FF0003|C") ASK LINE("11", "1|10FF0001") ASK,
         "${_party[2].Name}: ${_entity[B].InParty} ${_entity[C].InParty, InAlliance}",
         "B: 1 0, 1;: 0 0, 0;"},
        {LINE("01", "3E7|Tower") ME BOSS LINE("01", "3E7|Tower") ASK LINE("01", "80|Town") ASK,
         "${_zone} ${_ffxivzoneid} ${_me} ${_entity[Boss].Exist}",
         "Tower 999 Alpha Tank 1;Town 128 Alpha Tank 0;"},
        {ME BOSS LINE("39", "40000002|Stray|1|1") ASK ASK_AT("21:00.000"),
         "${_entity[Stray].Exist} ${_entity[Boss].Exist} ${_me.Exist}", "1 1 1;0 1 1;"},
    };
    (void)state;
    CHECK_EXAMPLES("ask", examples);
}

static void special_names_follow_the_log(void **state)
{
    static const example examples[] = {
        {LINE("260", "1|1|1|1") ASK_AT("15:07.250"),
         "${_incombat} ${_duration} ${_since} ${_timestampms} ${_systemtime} ${_ET}",
         "1 7 0 1740856507250 1740856507 928;"},
        {LINE("28", "Add|4|10FF0001|A|76.073|110.5|0") ASK LINE("28", "Delete|4") ASK,
         "${_wm[one].xy} ${_waymark[4].active}", "76.073, 110.5 1;0, 0 0;"},
        {BOSS LINE("29", "Add|5|10FF0001|A|40000001|Boss") ASK,
         "${_tm2id[Bind1]} ${_entity[Boss].Marker}", "40000001 Bind1;"},
        {BOSS LINE("29", "Add|5|1|A|40000001|Boss") LINE("29", "Add|5|1|A|40000002|Orb") ASK,
         "${_entity[Boss].Marker} ${_entity[Orb].Marker}", "None Bind1;"},
    };
    (void)state;
    CHECK_EXAMPLES("ask", examples);
}

static void a_bad_line_is_reported_and_the_run_goes_on(void **state)
{
    static const example examples[] = {
        {"\nhello\n" ASK, "ok",
         "!2 not a log line: it starts with neither 'type|time|' nor '[time]';ok;"},
        {"[20:15:00.000] 15:40000001:Boss\n", "ok",
         "!1 a parsed line must start like '[20:15:07.123] StartsCasting 14:';"},
        {"00|noon|x\n", "ok", "!1 'noon' is not a time such as 2025-03-01T20:15:07.1230000+01:00;"},
        {LINE("00", "\xE9") ASK, "ok", "!1 byte 38 is not valid UTF-8; save the log as UTF-8;ok;"},
        {LINE("26", "E01"), "ok", "!1 a line of type 26 needs at least 8 fields, and this has 3;"},
        {LINE("03", "zz|Boss"), "ok", "!1 field 2 is 'zz', not a hex number;"},
        {BOSS LINE("270", "40000001|0|0|0|far|8|9") ASK, "${_entity[Boss].XY}",
         "!2 field 6 is 'far', not a number;100, 8;"},
        {"39|2025-03-01T20:15:00|40000001|ask|5|9|and so on\n", "${_entity[ask].HP}", "5;"},
        {ASK "00|2025-03-01T2", "ok", "ok;!2 the line is cut off;"},
        {ASK "39|2025-03-01T20:15:00|40000001|ask|5|9|0|0|||10", "${_entity[ask].HP, X}",
         "0, 0;!2 the line is cut off; only its whole fields are used;5, 0;"},
        {ASK "00|2025-03-01T20:15:00|ask|0123456789abcdef", "ok", "ok;ok;"},
    };
    (void)state;
    CHECK_EXAMPLES("ask", examples);
}

static void what_a_log_leaves_unsaid_has_a_likely_value(void **state)
{
    static const example examples[] = {
        {ME ASK, "${_party[${_ffxivplayer}].ID} ${_party[1].Name}", "10FF0001 Alpha Tank;"},
        {LINE("02", "10FF0003|C") LINE("03", "10FF0001|Healer|18") LINE("03", "10FF0002|Tank|13")
             LINE("11", "3|10FF0001|10FF0002|10FF0003") ASK,
         "${_party[1].Name} ${_party[2].Name} ${_party[3].Name}", "C Tank Healer;"},
        {ASK,
         "${_incombat} ${_ffxivincombat} ${_duration} (${_zone}) ${_ffxivzoneid} ${_tm2id[Attack1]}",
         "0 0 0 () 0 E0000000;"},
        {ME BOSS ASK LINE("34", "40000001|Boss|40000001|Boss|00") ASK,
         "${_entity[Boss].IsTargetable, IsEnemy} ${_me.IsTargetable, IsEnemy}",
         "1, 1 1, 0;0, 1 1, 0;"},
        {LINE("03", "40000002|Pet|00|64|10FF0001") LINE("03", "40000003|Ally|13|64|0")
             LINE("261", "Add|40000004|Name|Chest|Type|4") ASK,
         "${_entity[Pet].IsEnemy} ${_entity[Ally].IsEnemy} ${_entity[Chest].IsEnemy}", "0 0 0;"},
        {ME BOSS COMBAT("15:00.000", "1") ASK HIT("15:00.000", "7", "") ASK COMBAT("15:01.000", "0")
             ASK,
         "${_me.InCombat} ${_entity[Boss].InCombat}", "1 0;1 1;0 0;"},
        {LINE("249", "Selected Language ID: Chinese, Disable Damage Shield: False") LINE(
             "250", "Detected Process ID: 42, Client Mode: FFXIV_64, Game Version: 2025.01") ASK,
         "${_ffxivlanguage} ${_ffxivlanguageid} ${_ffxivisglobal} ${_ffxivprocid} ${_ffxivversion}",
         "CN 4 0 42 2025.01;"},
        {ME STATUS("15:00.000", "30", "1") LINE("38", "10FF0001||6413|1|1|0|0|0||||||0|0|0||||||")
             ASK_AT("15:04.000"),
         "${_me.StatusTimer(0xE01)}", "26;"},
        {ME STATUS("15:00.000", "30", "1") LINE(
             "38", "10FF0001||6413|1|1|0|0|0||||||0|0|0|0032|41F00000||||") ASK_AT("15:04.000"),
         "${_me.StatusTimer(0xE01), StatusCount}", "26, 1;"},
        {"[20:15:00.000]\u00A0Territory\u00A001:3E7:The\u00A0Tower\n" ASK, "${_zone}",
         "The Tower;"},
        {"[20:15:00.000] Territory 01:3E7:La\u00A0Tour\n" ASK, "${_zone}", "La\u00A0Tour;"},
        {BOSS LINE("01", "3E7|Tower") ASK, "${_entity[Boss].Exist}", "0;"},
        {ME LINE("29", "Add|0|10FF0001|10FF0001") ASK, "${_me.Marker}", "Attack1;"},
        {ASK ASK_AT("15:01.000"), "${n: round(nextETms(0))}", "1500000;1499000;"},
    };
    (void)state;
    CHECK_EXAMPLES("ask", examples);
}

static void a_missing_language_is_guessed_with_one_warning(void **state)
{
#define GUESSED(language) \
    "!0 the game's language is taken to be '" language "', going by the names of the zone and " \
    "the enemies, since no log line 249 gives it; a state file's specials can give another;"
    static const example examples[] = {
        {LINE("02", "10FF0001|光之战士") ASK ASK, "${_ffxivlanguageid}", GUESSED("EN") "1;1;"},
        {LINE("01", "3E7|钟楼") ASK, "${_ffxivisglobal}", GUESSED("CN") "0;"},
        {LINE("01", "3E7|時計塔") LINE("03", "40000001|ゴーレム") ASK, "${_ffxivisglobal}",
         GUESSED("JP") "1;"},
        {LINE("01", "3E7|시계탑") ASK, "${_ffxivlanguage}", GUESSED("KR") "KR;"},
    };
    (void)state;
    CHECK_EXAMPLES("ask", examples);
}

#define BARRED "00|2025-03-01T20:15:00+01:00|0038||a|\n"
#define CUT_MOVE "261|2025-03-01T20:15:00+01:00|Change|40000001|PosY|7|PosX|10\n"

static void a_line_that_is_cut_off_gives_no_half_number(void **state)
{
    static const example examples[] = {
        {BOSS CUT_MOVE ASK, "${_entity[Boss].XY}",
         "!2 the line is cut off; only its whole fields are used;100, 7;"},
        {BOSS BARRED BARRED BARRED BARRED BARRED BARRED BARRED BARRED CUT_MOVE ASK,
         "${_entity[Boss].XY}", "!10 the line is cut off; only its whole fields are used;100, 7;"},
        {CUT_MOVE ASK, "${_entity[40000001].XY}", "10, 7;"},
        {ME STATUS("15:00.000", "30",
                   "1") "38|2025-03-01T20:15:00+01:00|10FF0001||6413|1|1|0|0|0||||||0|0|0|E0\n" ASK,
         "${_me.StatusCount}", "!3 the line is cut off; only its whole fields are used;1;"},
    };
    (void)state;
    CHECK_EXAMPLES("ask", examples);
}

static void parsed_lines_are_read_too(void **state)
{
    static const example examples[] = {
        {"  [20:15:07.123] StartsCasting 14:40000001:Boss:9A01:Program: Loop:E0000000::4.7:1:2:3:0 \r\n",
         "${_event} ${_entity[Boss].XY} ${network}",
         "[20:15:07.123] StartsCasting 14:40000001:Boss:9A01:Program: Loop:E0000000::4.7:1:2:3:0 1, 2 "
         "20|2000-01-01T20:15:07.1230000+00:00|40000001|Boss|9A01|Program: Loop|E0000000||4.7|1|2|3|0|;"},
        {"00|2024-02-28T23:59:00-05:30|a|\n[00:01:00.000] ChatLog 00:0038::a:b\n"
         "[00:00:59.000] Territory 01:3E7:Eden:Gate\n[00:02:00.000] 257 101:1",
         "${network}",
         "00|2024-02-28T23:59:00-05:30|a|;00|2024-02-29T00:01:00.0000000-05:30|0038||a:b|;"
         "01|2024-02-29T00:00:59.0000000-05:30|3E7|Eden:Gate|;257|2024-02-29T00:02:00.0000000-05:30|1|;"},
        {"[20:15:07.123] _Tether AAA:23:0001\n", "${_event}",
         "[20:15:07.123] _Tether AAA:23:0001;"},
    };
    (void)state;
    CHECK_EXAMPLES("", examples);
}

static void write_pull(fight *f, const tx_line *line, const void *unused)
{
    static const char *const outcomes[] = {"runs", "wipe", "victory", "left", "unsealed"};
    (void)line, (void)unused;
    if (!(tx_world_changes(f->world) & (TX_PULL_STARTED | TX_PULL_ENDED)))
        return;
    const tx_pull *pull = tx_world_pull(f->world);
    fprintf(f->stream, "%u %s %s %g-%g;", pull->number, pull->zone, outcomes[pull->outcome],
            fmod(pull->start / 1000, 60), fmod(pull->end / 1000, 60));
}

#define ZONE(time) AT("01", time, "3E7|T")
#define DIRECTOR(time, order) AT("33", time, "80034E6C|" order "|0|0|0|0")
#define FIELD(time, encounter) AT("33", time, "80034E9B|80000014|" encounter "|0|0|0")
#define SYSTEM(time, message) AT("41", time, "0|" message "|0|0|0")

static void pulls_start_and_end(void **state)
{
    static const char *const cases[][2] = {
        {ZONE("15:00.000") COMBAT("15:01.000", "1") COMBAT("15:02.000", "0")
             COMBAT("15:03.000", "1") DIRECTOR("15:04.000", "4000000F") HIT("15:05.000", "7", "")
                 COMBAT("15:06.000", "1") DIRECTOR("15:07.000", "40000003") COMBAT("15:08.000", "1")
                     ZONE("15:09.000") COMBAT("15:10.000", "1") ZONE("15:11.000"),
         "1 T runs 1-1;1 T wipe 1-4;2 T runs 6-6;2 T victory 6-7;3 T runs 10-10;3 T left 10-11;"},
        {HIT("15:01.000", "7", "") HIT("15:02.000", "7", "") COMBAT("15:03.000", "1")
             AT("00", "15:04.000", "0038||cactbot wipe"),
         "1  runs 1-1;1  runs 3-3;1  wipe 3-4;"},
        {LINE("03", "40000001|Pet|00|64|10FF0001") HIT("15:01.000", "7", ""), ""},
        {HIT("15:01.000", "7", "|||||||||||||||||||||||10FF0001|Alpha Tank"), ""},
        {LINE("01", "4E4|H") FIELD("15:01.000", "32F") COMBAT("15:02.000", "1")
             FIELD("15:03.000", "00") FIELD("15:04.000", "343"),
         "1 H runs 1-1;1 H unsealed 1-3;2 H runs 4-4;"},
        {ZONE("15:00.000") FIELD("15:01.000", "32F"), ""},
        {SYSTEM("15:01.000", "7DC") DIRECTOR("15:02.000", "4000000F") SYSTEM("15:03.000", "7DE")
             COMBAT("15:04.000", "1") SYSTEM("15:05.000", "7DC"),
         "1  runs 1-1;1  unsealed 1-3;2  runs 5-5;"},
    };
    (void)state;
    for (size_t i = 0; i < COUNT(cases); i++) {
        fight f;
        open_fight(&f);
        assert_null(tx_world_pull(f.world));
        play(&f, cases[i][0], strlen(cases[i][0]), SIZE_MAX, write_pull, NULL);
        char *output = close_fight(&f);
        assert_string_equal(output, cases[i][1]);
        free(output);
    }
}

static unsigned apply(const fight *f, const char *text)
{
    const tx_line *line = tx_log_read_line(f->log, text, TX_STRLEN, NULL);
    assert_non_null(line);
    assert_int_equal(tx_world_apply(f->world, line, NULL), TX_OK);
    return tx_world_changes(f->world);
}

static void a_host_can_feed_lines_and_steer_the_world(void **state)
{
    (void)state;
    fight f;
    uint32_t party[TX_PARTY_SIZE];
    open_fight(&f);
    assert_int_equal(tx_world_party(f.world, party), 0);
    assert_int_equal(tx_world_set_zone(f.world, "Tower", 999, NULL), TX_OK);
    apply(&f, ME);
    apply(&f, BOSS);
    apply(&f, STATUS("15:00.000", "10", "1"));
    assert_int_equal(apply(&f, LINE("01", "3E7|Spire")), TX_ZONE_ENTERED | TX_ARENA_CLEARED);
    assert_int_equal(apply(&f, DIRECTOR("15:00.000", "40000005")), TX_ARENA_CLEARED);
    assert_string_equal(tx_world_zone(f.world), "Spire");
    assert_int_equal(tx_world_zone_id(f.world), 999);
    assert_int_equal(apply(&f, COMBAT("15:00.000", "1")), TX_COMBAT_STARTED | TX_PULL_STARTED);
    assert_int_equal(apply(&f, COMBAT("15:00.000", "1")), 0);
    tx_world_set_time(f.world, tx_world_time(f.world) + 2500);
    assert_string_equal(
        expanded(&f, "${_me.StatusTimer(0xE01)} ${_duration} ${_entity[Boss].Exist}"), "7.5 2 1");
    assert_int_equal(apply(&f, COMBAT("15:03.000", "0")), TX_COMBAT_ENDED);

    assert_int_equal(tx_world_party(f.world, party), 1);
    apply(&f, LINE("11", "2|10FF0002|10FF0001"));
    assert_int_equal(tx_world_party(f.world, party), 2);
    assert_int_equal(party[0], 0x10FF0002);
    tx_world_set_player(f.world, "beta", NULL);
    assert_false(tx_world_found_player(f.world));
    apply(&f, LINE("03", "10FF0002|Beta"));
    assert_true(tx_world_found_player(f.world));
    assert_string_equal(expanded(&f, "${_me} ${_party[2].Name}"), "Beta Alpha Tank");
    tx_world_set_player(f.world, NULL, NULL);
    assert_string_equal(expanded(&f, "${_me}"), "Alpha Tank");
    char long_name[200] = "";
    memset(long_name, 'a', sizeof long_name - 1);
    assert_int_equal(tx_world_set_player(f.world, long_name, NULL), TX_ERROR_VALUE);

    /* The entities are the state's, and the host may take them away under the world. */
    tx_state_clear(f.state);
    apply(&f, STATUS("15:00.000", "4", "2"));
    assert_string_equal(expanded(&f, "${_entity[Alpha Tank].StatusCount}"), "1");

    tx_error error;
    assert_null(tx_log_read_line(f.log, "hello", TX_STRLEN, &error));
    assert_contains(error.message, "not a log line");
    assert_int_equal(tx_log_feed(f.log, "PK\3\4", 4, NULL), TX_ERROR_ENCODING);
    free(close_fight(&f));
}

static void a_regex_is_proposed_that_matches_its_line(void **state)
{
    static const char *const cases[][3] = {
        {CAST,
         "^.{15}\\S+ 14:(?<sid>4.{7}):[^:]*:9A01:[^:]*:(?<tid>1.{7}):[^:]*:[^:]*:(?<x>[^:]*):"
         "(?<y>[^:]*):(?<z>[^:]*):(?<h>[^:]*)",
         NULL},
        {LINE("22", "40000001|Boss|9A01|Program: Loop|10FF0001|A"),
         "^.{15}\\S+ 1[56]:(?<sid>4.{7}):[^:]*:9A01:[^:]*:[^:]*:(?<tid>1.{7}):",
         "^2[12]\\|[^|]*\\|(?<sid>4.{7})\\|[^|]*\\|9A01\\|[^|]*\\|(?<tid>1.{7})\\|"},
        {"[20:15:07.123] ChatLog 00:0038::go (now): 1+1?",
         "^.{15}\\S+ 00:0038:[^:]*:go \\(now\\): 1\\+1\\?$", NULL},
        {LINE("261", "Add|40000005|BNpcID|3F5A|Level|90"),
         "^.{15}\\S+ 105:Add:(?<id>4.{7}):BNpcID:3F5A:(?:.*?\\bHeading:(?<h>[^:]*))?"
         "(?:.*?\\bPosX:(?<x>[^:]*))?(?:.*?\\bPosY:(?<y>[^:]*))?(?:.*?\\bPosZ:(?<z>[^:]*))?",
         NULL},
        {LINE(
             "00",
             "0839||\x02"
             "0123456789012345678901234567890123456789012345678901234567890123456789012345678アルファ"),
         NULL, NULL},
        {LINE("99", "a"), "^.{15}\\S+ 63:", "^99\\|"},
        {BOSS, NULL, NULL},
        {HIT("15:00.000", "7", "5|9|0|0|||1|2|3|0.5|7|9|0|0|||4|5|6|-1|0|0|1"), NULL, NULL},
    };
    (void)state;
    fight f;
    open_fight(&f);
    const tx_line *line = NULL;
    for (size_t i = 0; i < 2 * COUNT(cases); i++) {
        bool is_network = i % 2, matched = false;
        char pattern[TX_LINE_REGEX_SIZE];
        line = tx_log_read_line(f.log, cases[i / 2][0], TX_STRLEN, NULL);
        size_t length = tx_line_regex(line, is_network, pattern, sizeof pattern);
        assert_int_equal(tx_line_regex(line, is_network, NULL, 0), length);
        if (cases[i / 2][1 + is_network])
            assert_string_equal(pattern, cases[i / 2][1 + is_network]);
        tx_regex *regex = tx_regex_new(f.engine, pattern, length, NULL);
        const char *event = (is_network ? tx_line_network : tx_line_parsed)(line, NULL);
        tx_regex_match(regex, event, TX_STRLEN, f.state, &matched, NULL);
        tx_regex_free(regex);
        assert_true(matched);
    }
    assert_string_equal(expanded(&f, "${sid} ${tid} ${x} ${h}"), "40000001 10FF0001 4 -1");
    assert_string_equal(tx_line_field_name(line, 30), "targetX");
    assert_string_equal(tx_line_field_name(line, 99), "");

    char pattern[TX_LINE_REGEX_SIZE];
    bool matched;
    line = tx_log_read_line(f.log, LINE("261", "Add|40000005|BNpcID|3F5A|Level|90|PosX|7|PosY|8"),
                            TX_STRLEN, NULL);
    tx_regex *regex =
        tx_regex_new(f.engine, pattern, tx_line_regex(line, false, pattern, sizeof pattern), NULL);
    tx_regex_match(regex, tx_line_parsed(line, NULL), TX_STRLEN, f.state, &matched, NULL);
    tx_regex_free(regex);
    assert_string_equal(expanded(&f, "${x} ${y} (${h})"), "7 8 ()");
    free(close_fight(&f));
}

static void assert_decodes(const char *bytes, size_t length, const char *expected)
{
    fight f;
    open_fight(&f);
    play(&f, bytes, length, 1, ask, &(question){"", "${f:substring(26):${_event}}"});
    char *output = close_fight(&f);
    assert_contains(output, expected);
    free(output);
}

static void a_log_may_be_in_any_utf(void **state)
{
    static const char start[] = "[20:15:07.123] ChatLog 00:";
    static const struct {
        size_t unit;
        uint32_t text[4];
        const char *expected;
    } cases[] = {
        {2, {0x30A2, 0xD83D, 0xDC26, 'a'}, "ア🐦a;"},
        {4, {0x30A2, 0x1F426, 'a', '\n'}, "ア🐦a;"},
        {2, {0xD83D, 'a', 'b', 'c'}, "!1 byte 27 is not valid"},
        {2, {'a', 'b', 'c', 0xD83D}, "!1 byte 30 is not valid"},
        {4, {0x110000, 'a', 'b', 'c'}, "!1 byte 27 is not valid"},
    };
    (void)state;
    for (size_t i = 0; i < 2 * COUNT(cases); i++) {
        size_t unit = cases[i / 2].unit, length = 0;
        char bytes[4 * (sizeof start + 4)];
        for (size_t at = 0; at < sizeof start + 4; at++) {
            uint32_t code = at == 0             ? 0xFEFF
                            : at < sizeof start ? (uint32_t)start[at - 1]
                                                : cases[i / 2].text[at - sizeof start];
            for (size_t byte = 0; byte < unit; byte++)
                bytes[length++] = (char)(code >> 8 * (i % 2 ? unit - 1 - byte : byte));
        }
        assert_decodes(bytes, length, cases[i / 2].expected);
    }
}

static bool count_bytes(void *count, const char *bytes, size_t length)
{
    (void)bytes;
    return (*(size_t *)count += length) < 1 << 20;
}

/* Returns the first failure, or else gives the size of the state as a file. */
static tx_status follow_in(heap *memory, const char *log, size_t repeats, size_t *size)
{
    static const char file[] =
        "{\"lists\": {\"a\": [1]}, \"tables\": {\"t\": [[1], [2, 3]]}, "
        "\"entities\": [{\"ID\": \"7\", \"Name\": \"A\", \"Statuses\": [{\"ID\": 1}]}]}";
    tx_engine *engine = heap_engine(memory, NULL);
    tx_state *state = engine ? tx_state_new(engine) : NULL;
    tx_log *reader = tx_log_new(engine, NULL, NULL);
    tx_world *world = tx_world_new(state, NULL, NULL);
    tx_status status = reader && world
                           ? tx_state_read(state, file, sizeof file - 1, NULL, NULL, NULL)
                           : TX_ERROR_MEMORY;
    for (size_t i = 0; i < repeats && status == TX_OK; i++) {
        status = tx_log_feed(reader, log, strlen(log), NULL);
        tx_log_flush(reader);
        for (const tx_line *line; status == TX_OK && (line = tx_log_next(reader));)
            status = tx_world_apply(world, line, NULL);
    }
    *size = 0;
    if (status == TX_OK)
        status = tx_state_write(state, NULL, 0, count_bytes, size, NULL);
    tx_world_free(world);
    tx_log_free(reader);
    tx_state_free(state);
    tx_engine_free(engine);
    assert_int_equal(memory->in_use + memory->misuses, 0);
    return status;
}

static const char busy_log[] = ZONE("15:00.000") ME BOSS STATUS("15:00.000", "9", "1")
    CAST COMBAT("15:00.000", "1") LINE("03", "40000002|Orb|zz") LINE("04", "40000001|Boss");

static void every_failed_allocation_is_reported(void **state)
{
    (void)state;
    size_t expected, size;
    heap whole = {0};
    assert_int_equal(follow_in(&whole, busy_log, 1, &expected), TX_OK);
    for (size_t request = 1; request <= whole.requests; request++) {
        tx_status status = follow_in(&(heap){.fail_at = request}, busy_log, 1, &size);
        assert_true(status == TX_ERROR_MEMORY || (status == TX_OK && size == expected));
    }
}

/* Returns the peak of memory, for a log that is never flushed and whose time stands still. */
static size_t peak_of_reading(size_t lines)
{
    heap memory = {0};
    tx_engine *engine = heap_engine(&memory, NULL);
    tx_log *log = tx_log_new(engine, NULL, NULL);
    for (size_t i = 0; i < lines; i++) {
        assert_int_equal(tx_log_feed(log, ASK, sizeof ASK - 1, NULL), TX_OK);
        while (tx_log_next(log))
            continue;
    }
    tx_log_free(log);
    tx_engine_free(engine);
    return memory.peak;
}

static void memory_does_not_grow_with_the_log(void **state)
{
    (void)state;
    size_t size;
    heap brief = {0}, endless = {0};
    assert_int_equal(follow_in(&brief, busy_log, 3, &size), TX_OK);
    assert_int_equal(follow_in(&endless, busy_log, 500, &size), TX_OK);
    assert_int_equal(endless.peak, brief.peak);
    assert_int_equal(peak_of_reading(30000), peak_of_reading(10000));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_are_parsed_as_act_does),
        cmocka_unit_test(entities_come_move_and_go),
        cmocka_unit_test(a_position_holds_from_its_own_time),
        cmocka_unit_test(joined_logs_and_lines_are_told_apart),
        cmocka_unit_test(fresh_hp_beats_hp_that_may_lag),
        cmocka_unit_test(statuses_count_down_with_the_log),
        cmocka_unit_test(casts_run_until_they_land),
        cmocka_unit_test(the_party_and_the_zone_are_kept),
        cmocka_unit_test(special_names_follow_the_log),
        cmocka_unit_test(a_bad_line_is_reported_and_the_run_goes_on),
        cmocka_unit_test(what_a_log_leaves_unsaid_has_a_likely_value),
        cmocka_unit_test(a_missing_language_is_guessed_with_one_warning),
        cmocka_unit_test(a_line_that_is_cut_off_gives_no_half_number),
        cmocka_unit_test(parsed_lines_are_read_too),
        cmocka_unit_test(pulls_start_and_end),
        cmocka_unit_test(a_host_can_feed_lines_and_steer_the_world),
        cmocka_unit_test(a_regex_is_proposed_that_matches_its_line),
        cmocka_unit_test(a_log_may_be_in_any_utf),
        cmocka_unit_test(every_failed_allocation_is_reported),
        cmocka_unit_test(memory_does_not_grow_with_the_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
