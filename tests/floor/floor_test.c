/* The floor as a host sees it, and what the timeline and the checker say of drawings. */
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/command.h"
#include "support/simulation.h"
#include "trigex/floor.h"
#include "trigex/geometry.h"
#include "trigex/timeline.h"

#define LINE(second, type, fields) type "|2025-03-01T20:15:" second ".0000000+01:00|" fields "|01\n"
#define PLAYER(id, name, x, y) \
    LINE("00", "03", id "|" name "|13|64|0000|00||0|0|9|9|9|9|||" x "|" y "|0.00|0.00")
#define PARTY \
    PLAYER("10FF0001", "Ada", "100.00", "90.00") PLAYER("10FF0002", "Bo", "100.00", "110.00")
#define GO(text) LINE("00", "00", "0038||go " text)

static tx_engine *engine;
static simulation run;
static char *xml;
static char said[4096];

/* A pack whose one trigger makes one call. A | in the text is a line break. */
static const char *pack_calling(const char *callback, const char *text)
{
    size_t length;
    free(xml);
    FILE *out = open_memstream(&xml, &length);
    fprintf(out,
            "<TriggernometryExport><ExportedTrigger Enabled='true' Name='T' "
            "RegularExpression='go (?&lt;x>.*):'><Actions><Action ActionType='NamedCallback' "
            "NamedCallbackName='%s' NamedCallbackParam='",
            callback);
    for (; *text; text++)
        fputs(*text == '|' ? "&#xD;&#xA;" : (char[]){*text, '\0'}, out);
    fputs("'/></Actions></ExportedTrigger></TriggernometryExport>", out);
    fclose(out);
    return xml;
}

#define NOTE(...) snprintf(said + strlen(said), sizeof said - strlen(said), __VA_ARGS__)

static void note_report(void *user, const tx_report *report)
{
    (void)user;
    const tx_error *error = report->error;
    if (error)
        NOTE("[%.*s] %s%s%s;", (int)(error->end - error->start),
             report->attribute->value + error->start, error->message,
             error->pasted[0] ? " in " : "", error->pasted);
    else if (report->verb)
        NOTE("%s%s %s;", report->is_drawing ? "" : "!", report->verb, report->words);
    else if (report->type == TX_REPORT_FLOOR)
        NOTE("%.0f:%zu;", report->time, tx_simulator_covering(run.simulator, 0, 0, NULL, NULL));
}

static int close_run(void **state)
{
    (void)state;
    tx_simulator_free(run.simulator);
    tx_state_free(run.state);
    tx_pack_free(run.pack);
    run = (simulation){0};
    said[0] = '\0';
    return 0;
}

static void open_run(const char *callback, const char *text)
{
    close_run(NULL);
    run.pack = tx_pack_read(engine, pack_calling(callback, text), TX_STRLEN, NULL, NULL, NULL);
    run.state = tx_state_new(engine);
    run.simulator = tx_simulator_new(engine, run.state, NULL, note_report, NULL);
    assert_int_equal(tx_simulator_add_pack(run.simulator, run.pack, NULL), TX_OK);
}

static void feed(const char *log)
{
    for (; *log; log = strchr(log, '\n') + 1)
        assert_int_equal(tx_simulator_feed(run.simulator, log, strcspn(log, "\n"), NULL), TX_OK);
}

static const char *call(const char *callback, const char *text)
{
    open_run(callback, text);
    feed(PARTY GO("7"));
    return said;
}

static size_t covering(double x, double y)
{
    return tx_simulator_covering(run.simulator, x, y, NULL, NULL);
}

/* ---- Listing ---- */

/* A point near an edge is left out, since a curve's outline is cut into steps. */
static void compare_outline(void *count, const tx_drawing *d)
{
    for (int i = 0; i < 41 * 41; i++) {
        div_t cell = div(i, 41);
        tx_vec2 point = {80.01 + cell.rem, 80.02 + cell.quot};
        bool is_in =
            tx_polygon_contains((const tx_vec2 *)d->outline, d->outline_count / 2, point) &&
            !tx_polygon_contains((const tx_vec2 *)d->hole, d->hole_count / 2, point);
        if (covering(point.x - 0.05, point.y - 0.05) == covering(point.x + 0.05, point.y + 0.05) &&
            covering(point.x - 0.05, point.y + 0.05) == covering(point.x + 0.05, point.y - 0.05))
            assert_int_equal(covering(point.x, point.y), is_in);
        *(size_t *)count += is_in;
    }
}

static void an_outline_encloses_what_its_shape_covers(void **state)
{
    (void)state;
    static const struct {
        const char *omen;
        double area;
    } shapes[] = {
        {"Circle", 302}, {"Fan270", 226}, {"gl_sircle_2010x", 226},      {"gl_fan180_6014g2", 143},
        {"Rect", 192},   {"Rect2", 384},  {"x6d3_b2_triangle90_p1", 48}, {"Knockback", 0}};
    for (size_t i = 0; i < COUNT(shapes); i++) {
        char text[200];
        snprintf(text, sizeof text, "Omen: %s|Pos: 100, 100|Angle: 0.7|Scale: 8, 12",
                 shapes[i].omen);
        call("PictoACT", text);
        size_t count = 0;
        tx_simulator_floor(run.simulator, compare_outline, &count);
        assert_true(fabs(count - shapes[i].area) <= 0.05 * shapes[i].area);
    }
}

static void note_drawing(void *user, const tx_drawing *d)
{
    (void)user;
    NOTE("%s %g,%g,%g,%g", d->name, d->color[0], d->color[1], d->color[2], d->color[3]);
    for (size_t i = 0; i < d->inside_count; i++)
        NOTE(" %X", (unsigned)d->inside[i]);
    if (d->attribute)
        NOTE(" %s [%.*s]", d->trigger->name, (int)(d->end - d->start),
             d->attribute->value + d->start);
    NOTE(";");
    assert_int_equal(tx_simulator_clear(run.simulator, true), TX_ERROR_BUSY);
    assert_int_equal(tx_simulator_fire(run.simulator, d->trigger, NULL), TX_ERROR_BUSY);
}

static void a_shape_knows_its_block_its_colour_and_who_is_in_it(void **state)
{
    (void)state;
    call("PictoACT", "Omen: Circle|Pos: 100, ${n: ${x}|+ 80}|Scale: 5|Color: 4, 2, -1, 0.5|---|"
                     "Omen: Fan90|Pos: 100, 100|Angle: 0|Scale: 10");
    said[0] = '\0';
    tx_simulator_floor(run.simulator, note_drawing, NULL);
    assert_string_equal(said,
                        "Circle 1,0.5,0,0.5 10FF0001 T [Omen: Circle\r\nPos: 100, ${n: ${x}\r\n+ "
                        "80}\r\nScale: 5\r\nColor: 4, 2, -1, 0.5];Fan90 1,0.55,0.15,1 10FF0002 T "
                        "[Omen: Fan90\r\nPos: 100, 100\r\nAngle: 0\r\nScale: 10];");
    said[0] = '\0';
    assert_int_equal(tx_simulator_covering(run.simulator, 100, 82, note_drawing, NULL), 1);
    assert_lacks(said, "Fan90");
}

static void shapes_go_with_their_pack_and_when_cleared(void **state)
{
    (void)state;
    call("PictoACT", "Omen: Circle|---|Omen: Circle|Delay: 2");
    assert_true(tx_simulator_next_due(run.simulator) == 2000);
    tx_simulator_clear(run.simulator, false);
    assert_int_equal(covering(0, 0), 0);
    tx_simulator_run_until_idle(run.simulator, NULL);
    assert_int_equal(covering(0, 0), 1);
    feed(GO(""));
    assert_int_equal(tx_simulator_replace_pack(run.simulator, run.pack, NULL, NULL), TX_OK);
    assert_int_equal(covering(0, 0), 0);
    assert_true(tx_simulator_next_due(run.simulator) == -1);
}

static void a_timeline_tells_each_change_at_its_time(void **state)
{
    (void)state;
    static const char log[] = GO("") LINE("20", "28", "Add|0|10FF0001|Ada|1.00|2.00|0.00");
    open_run("PictoACT", "Omen: Circle|t: 3|---|Omen: Circle|Delay: 1.5|t: 2");
    tx_timeline *timeline = tx_timeline_new(run.simulator);
    tx_timeline_start(timeline, &(tx_timeline_plan){.tick = 60000}, NULL);
    tx_timeline_feed(timeline, log, strlen(log), NULL);
    tx_timeline_feed(timeline, "", 0, NULL);
    assert_contains(said, ";0:1;1500:2;3000:1;3500:0;20000:0;");
    assert_int_equal(tx_timeline_summarize(timeline)->call_outs, 1);
    assert_int_equal(tx_timeline_summarize(timeline)->not_run_count, 0);
    tx_timeline_free(timeline);
}

/* ---- Words and faults ---- */

static void each_call_is_said_in_words(void **state)
{
    (void)state;
    static const char *const examples[][3] = {
        {"PictoACT", "Omen: Rect|Pos: 10FF0001|Target: 10FF0002|Scale: 2, _d|Delay: 1|t: 4",
         "draws a rectangle 4 wide and 20 long from 100, 90, facing S, for 4 s, after a delay of 1 s;"},
        {"PictoACT",
         "Action: Remove|Tag: a|---|Omen: gl_sircle_2010x|Scale: 1/3|---|Action: Change",
         "erases the shapes tagged 'a'\nand draws a donut of 0.17 to 0.33 at 0, 0\nand changes all shapes;"},
        {"PictoACT", "Action: 地火|Omen: Arrow|Angle: 1|n: 3|dt: 2|t: 1",
         "draws the asset 'Arrow' at 0, 0, at heading 1, for 1 s, ×3 every 2 s;"},
        {"PictoACT", "Omen: Circle|O: 40000009", "draws the asset 'Circle', unseen so far;"},
        {"AdvWm", "A: 1, 1|2: 2, 2|C: clear", "places A 2\nand erases C;"},
        {"AdvWm", "A: 1, 1|---|clear|---|B: 1, 1",
         "places A\nand erases all waymarks\nand places B;"},
        {"place", "save", ""},
        {"place", "clear", "erases all waymarks;"},
        {"mark", "{\"Name\": \"Bo\", \"MarkType\": 6,}", "marks 'Bo' with the marker bind1;"},
        {"hint", "2 + 3|Go north|then stack", "!shows Go north\nthen stack;"},
    };
    for (size_t i = 0; i < COUNT(examples); i++)
        assert_string_equal(call(examples[i][0], examples[i][1]), examples[i][2]);
}

static void the_words_are_translated(void **state)
{
    (void)state;
    char text[300];
    tx_translate(TX_CHINESE,
                 "and draws a circle of 5 at 1, -2, for 4 s, ×3 every 2 s, after a delay of 1 s",
                 text, sizeof text);
    assert_string_equal(
        text, "并绘制：圆形，半径 5，位于 1, -2，持续 4 秒，连续 3 个，间隔 2 秒，延迟 1 秒");
}

static void a_fault_has_its_place_in_the_pack(void **state)
{
    (void)state;
    assert_string_equal(call("PictoACT", "Tag: ${x}|Omen: Rect|Scale: 2, sqr(4)"),
                        "[sqr] unknown function 'sqr';");
    assert_string_equal(call("AdvWm", "A: 1, 1|---|B: ${x}|---|C: 1, 1"),
                        "places A;[B: ${x}] this needs at least 2 numbers in B: 7;");
    assert_contains(call("PictoACT", "Omen: Rect|Angle: 2π"), "[2π]");
    assert_contains(call("PictoACT", "Omen: Rect|Pos: 10^40, 0"),
                    "[10^40] this number is too large");
    assert_contains(call("mark", "{\"ActorID\": 0x10FF0009, \"MarkType\": 1}"),
                    "no entity '10FF0009'");
}

static void game_text_is_never_expanded_in_a_block(void **state)
{
    (void)state;
    open_run("PictoACT", "Omen: Circle|Scale: ${x}");
    feed(GO("${n:5}"));
    assert_contains(said, "'${n:5}' is no formula");
    assert_int_equal(covering(0, 0), 0);
}

static void the_floor_has_a_limit(void **state)
{
    (void)state;
    open_run("PictoACT", "Action: ExaFlare|Omen: Circle|n: 1000|dt: 0|t: -1");
    for (int i = 0; i < 11; i++) {
        assert_lacks(said, "limit");
        feed(GO(""));
    }
    assert_contains(said, "the floor is past its limit of 10000 shapes and waiting blocks");
    assert_int_equal(covering(0, 0), 10000);
}

/* ---- The checker ---- */

static void note_finding(void *user, const tx_pack_finding *found)
{
    (void)user;
    const tx_finding *finding = found->finding;
    NOTE("%c %s [%.*s];", "EWN"[finding->kind], finding -> code,
         (int)(finding->end - finding->start),
         found -> attribute ? found -> attribute -> value + finding -> start : "");
}

static void the_checker_reads_the_blocks(void **state)
{
    (void)state;
    static const char *const examples[][3] = {
        {"PictoACT", "Omen: Rect|Scael: 5|Anonymous: 1|angle3d: 0", "W unknown-key [Scael];"},
        {"PictoACT", "Omen: Rect|Scale：5", "W unknown-key [：];"},
        {"PictoAKT", "Omen: Rect", "W unknown-callback [PictoAKT];"},
        {"mask", "", ""},
        {"PictoACT", "Omen: Rect|t: ${x}|T: 2", "E syntax [T];"},
        {"PictoACT", "Omen: Rect|Pos: ${x}, sqr(2)|---|Action: Remvoe",
         "E unknown-name [sqr];E unknown-name [Remvoe];"},
        {"PictoACT", "Omen: Rect|Angle: 2π", "E trigex-only [2π];"},
        {"PictoACT", "Pos: 1, 2", "E argument-count [Pos: 1, 2];"},
        {"AdvWm", "A: 1|---|Action: circle|Waymarks: AB|R: 1/0",
         "E argument-count [1];E math [1/0];"},
        {"place", "claer", "E syntax [claer];"},
        {"mark", "{\"ActorID\": 0x10FF0001, \"MarkType\": \"star\"}",
         "E value [{\"ActorID\": 0x10FF0001, \"MarkType\": \"star\"}];"},

        /* A placeholder may hold a key, a point, an ID, the end of a block, or nothing. */
        {"PictoACT", "${x}|Pos: ${x}|O: 4000${x}|θ: ${x}|Color: ${x}, 1|Scale: ${if: 1|? 2, 3|: 4}",
         ""},
        {"PictoACT", "Omen: Rect|t: 1|${x}|t: 2|---|Action: ${x}|Regex: (${x}", ""},
        {"AdvWm", "Action: ${x}|A: 0.5|---|${x}|---|A: $1|Local: ${x}", ""},
        {"mark", "{\"ActorID\": 0x${x}}", ""},
        {"warn", "${x}", ""},
    };
    for (size_t i = 0; i < COUNT(examples); i++) {
        open_run(examples[i][0], examples[i][1]);
        assert_int_equal(tx_check(engine, &run.pack, 1, note_finding, NULL, NULL), TX_OK);
        assert_string_equal(said, examples[i][2]);
    }
}

/* ---- The command ---- */

#define EXAMPLE "simulate", "examples/fight.log", "examples/pack.xml"

static void the_command_draws_a_moment(void **state)
{
    (void)state;
    const char *out = run_trigex(EXAMPLE, "--floor", "20:15:08")->out;
    assert_contains(out, "...............aaaaaa↓Aaaaa...............\n");
    assert_contains(out, "aa Pendulum\n");
    assert_prints(run_trigex(EXAMPLE, "--floor", "20:15:12", "--json"), "");
    assert_prints(run_trigex(EXAMPLE, "--floor", "20:15:19", "-o", scratch_path("floor.svg")), "");
    char *picture = read_whole_file(scratch_path("floor.svg"), NULL);
    assert_contains(picture, ">Discharge<");
    free(picture);
    assert_fails(run_trigex(EXAMPLE, "--floor", "19:00"), 2, "19:00 is outside the log");
    assert_fails(run_trigex(EXAMPLE, "--floor", "soon"), 2, "is not a time");
    assert_fails(run_trigex(EXAMPLE, "--floor", "20:15", "--me", "all"), 2, "cannot go with");
    assert_fails(run_trigex(EXAMPLE, "-o", "floor.svg"), 2, "needs --floor");
}

static void the_command_draws_what_a_fired_trigger_does(void **state)
{
    (void)state;
    const char *pack =
        scratch_file("late.xml",
                     pack_calling("PictoACT", "Omen: Arrow|Pos: 5, 5|Delay: 1|t: 1|---|"
                                              "Omen: m0532om_don01x|Scale: 9|Delay: 1|t: 1"),
                     SIZE_MAX);
    assert_prints(run_trigex("simulate", pack, "x=1", "--fire", "T", "--floor", "0", "--json"), "");
    assert_contains(run_trigex("simulate", pack, "x=1", "--fire", "T", "--floor", "1.5")->out,
                    "* Arrow (5, 5)\n");
    const char *file = scratch_path("late.svg");
    assert_prints(run_trigex("simulate", pack, "x=1", "--fire", "T", "--floor", "1", "-o", file),
                  "");
    char *picture = read_whole_file(file, NULL);
    assert_contains(picture, ">Arrow<");
    free(picture);
    assert_prints(run_trigex("simulate", pack, "x=1", "--fire", "T", "--floor", "2", "--json"), "");
}

static void the_command_shows_each_faulty_block(void **state)
{
    (void)state;
    const char *pack = scratch_file(
        "faulty.xml", pack_calling("PictoACT", "Omen: Rect|Pos: 1|---|Action: Remvoe"), SIZE_MAX);
    const char *err = run_trigex("simulate", pack, "x=1", "--fire", "T")->err;
    assert_contains(err, "2 | Pos: 1\n");
    assert_contains(err, "4 | Action: Remvoe\n");
}

static const char *floor_after_firing(const char *time)
{
    const char *log = scratch_file("hello.log", "[20:00:00.000] ChatLog 00:0038::hello", SIZE_MAX);
    const char *pack =
        scratch_file("lasting.xml", pack_calling("PictoACT", "Omen: Circle|Delay: 1"), SIZE_MAX);
    const command_result *result =
        run_trigex("simulate", log, pack, "x=1", "--fire", "T", "--floor", time, "--json");
    assert_int_equal(result->status, 0);
    return result->out;
}

static void the_moment_may_be_any_time_of_day_after_a_log(void **state)
{
    (void)state;
    assert_string_equal(floor_after_firing("20:00:00.9"), "");
    assert_contains(floor_after_firing("20:00:01"), "circle");
    assert_contains(floor_after_firing("23:00"), "circle");
    assert_contains(floor_after_firing("1"), "circle");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_outline_encloses_what_its_shape_covers),
        cmocka_unit_test(a_shape_knows_its_block_its_colour_and_who_is_in_it),
        cmocka_unit_test(shapes_go_with_their_pack_and_when_cleared),
        cmocka_unit_test(a_timeline_tells_each_change_at_its_time),
        cmocka_unit_test(each_call_is_said_in_words),
        cmocka_unit_test(the_words_are_translated),
        cmocka_unit_test(a_fault_has_its_place_in_the_pack),
        cmocka_unit_test(game_text_is_never_expanded_in_a_block),
        cmocka_unit_test(the_floor_has_a_limit),
        cmocka_unit_test(the_checker_reads_the_blocks),
        cmocka_unit_test(the_command_draws_a_moment),
        cmocka_unit_test(the_command_draws_what_a_fired_trigger_does),
        cmocka_unit_test(the_command_shows_each_faulty_block),
        cmocka_unit_test(the_moment_may_be_any_time_of_day_after_a_log),
    };
    engine = tx_engine_new(NULL);
    int failures = cmocka_run_group_tests(tests, NULL, close_run);
    tx_engine_free(engine);
    free(xml);
    return failures;
}
