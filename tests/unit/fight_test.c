/* What log lines do to the world, and how they are parsed. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/heap.h"
#include "trigex/fight.h"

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
        {"00|2025-03-01T20:15:00.0000000-05:00|a|0123456789abcdef0123456789abcdef\r\n\r\n"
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
        {BOSS LINE("270", "40000001|1.5|0|0|7|8|9") ASK LINE("271", "40000001||0|0|6||") ASK,
         "${_entity[Boss].XYZ, H}", "7, 8, 9, 1.5;6, 8, 9, 1.5;"},
        {LINE("261", "Add|40000005|BNpcID|3F5A|Level|90|Name|Orb|New|x|PosX|5|Type|7")
             ASK LINE("261", "Change|40000005|PosX|6|NPCTargetID|10FF0001|PCTargetID|1")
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_are_parsed_as_act_does),
        cmocka_unit_test(entities_come_move_and_go),
        cmocka_unit_test(fresh_hp_beats_hp_that_may_lag),
        cmocka_unit_test(statuses_count_down_with_the_log),
        cmocka_unit_test(casts_run_until_they_land),
        cmocka_unit_test(the_party_and_the_zone_are_kept),
        cmocka_unit_test(special_names_follow_the_log),
        cmocka_unit_test(a_bad_line_is_reported_and_the_run_goes_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
