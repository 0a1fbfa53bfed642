/* What is drawn where. The default arena is 600 pixels for x and y from 80 to 120. */
#include <expat.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/diagnostic.h"
#include "cli/plot/canvas.h"
#include "support/check.h"
#include "support/command.h"
#include "support/pseudo_terminal.h"

enum { LEFT = 92, TOP = 76, SIDE = 600, LEGEND = LEFT + SIDE + 56, PLAYER_COLOUR = 0x1565D8 };

#define NORTH_EAST "x > 100 && y < 100"

static png_image image;
static uint8_t pixels[1500 * 1500 * 3];

static void draw_png(const char *arguments)
{
    if (getenv("TRIGEX_UNDER_WINE"))
        skip(); /* trigex.exe writes no PNG */
    const char *path = scratch_path("plot.png");
    assert_int_equal(run_shell("trigex plot -o '%s' %s", path, arguments)->status, 0);
    image = (png_image){.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, path));
    image.format = PNG_FORMAT_RGB;
    assert_true((size_t)image.width * image.height * 3 <= sizeof pixels);
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
}

static colour pixel(int x, int y)
{
    const uint8_t *at = pixels + ((size_t)y * image.width + x) * 3;
    return at[0] << 16 | at[1] << 8 | at[2];
}

static colour colour_at(double x, double y)
{
    return pixel(LEFT + (int)((x - 80) * 15), TOP + (int)((y - 80) * 15));
}

static colour legend_colour(int row)
{
    return pixel(LEGEND, TOP + 28 + 22 * row);
}

static int inked_pixels(int left, int top, int width, int height)
{
    int count = 0;
    for (int y = top; y < top + height; y++)
        for (int x = left; x < left + width; x++)
            count += pixel(x, y) != PAPER;
    return count;
}

static const char *draw_svg(const char *arguments)
{
    const char *path = scratch_path("plot.svg");
    const command_result *run =
        run_shell("trigex plot -o '%s' %s && cat '%s'", path, arguments, path);
    assert_int_equal(run->status, 0);
    XML_Parser parser = XML_ParserCreate(NULL);
    assert_int_equal(XML_Parse(parser, run->out, (int)run->out_length, true), XML_STATUS_OK);
    XML_ParserFree(parser);
    return run->out;
}

static void a_test_shows_its_hit_area_with_north_up(void **state)
{
    (void)state;
    draw_png("'" NORTH_EAST "'");
    assert_int_equal(colour_at(107, 93), HIT_COLOUR);
    assert_int_equal(colour_at(93, 93), MISS_COLOUR);
    assert_int_equal(colour_at(107, 107), MISS_COLOUR);
    assert_int_equal(colour_at(119, 81), PAPER);
    assert_int_equal(legend_colour(0), MISS_COLOUR);
    assert_int_equal(legend_colour(1), HIT_COLOUR);
}

static void a_png_has_its_lettering(void **state)
{
    (void)state;
    draw_png("x");
    assert_true(inked_pixels(16, 12, 12, 24) > 20);                        /* the title */
    assert_true(inked_pixels(LEFT + SIDE / 2 - 8, TOP - 22, 16, 18) > 20); /* N */
    assert_true(inked_pixels(LEFT - 62, TOP + SIDE / 2 - 8, 28, 16) > 40); /* 100 on the y axis */
    assert_true(inked_pixels(LEGEND + 14, TOP + 12, 40, 16) > 40); /* the top of the scale */
}

static void the_arena_follows_the_options(void **state)
{
    (void)state;
    draw_png("'x > 4 && y < -8' --centre 0,-10 --radius 10 --square");
    assert_int_equal(pixel(LEFT + 14 * 30 + 3, TOP + 12 * 30 - 3), HIT_COLOUR);
    assert_int_equal(pixel(LEFT + 14 * 30 - 3, TOP + 12 * 30 - 3), MISS_COLOUR);
    assert_int_equal(pixel(LEFT + 14 * 30 + 3, TOP + 12 * 30 + 3), MISS_COLOUR);
    assert_int_equal(pixel(LEFT + SIDE - 5, TOP + 5), HIT_COLOUR);

    draw_png("'x > k' k=100 --pixels 1000");
    assert_in_range(image.height, 1000, 1300);
}

static void a_direction_shows_its_numbered_sectors(void **state)
{
    (void)state;
    static const tx_vec2 north_west_south_east[] = {{101, 83}, {83, 101}, {101, 117}, {117, 101}};
    draw_png("'roundvec(x - 100, y - 100, 4)'");
    for (int i = 0; i < 4; i++) {
        assert_int_equal(colour_at(north_west_south_east[i].x, north_west_south_east[i].y),
                         legend_colour(i));
        assert_int_not_equal(legend_colour(i), legend_colour((i + 1) % 4));
    }
    const char *svg = draw_svg("'roundvec(x - 100, y - 100, 4)'");
    assert_contains(svg, ">sector</text>");
    const char *one = strstr(svg, ">1</text>");
    while (one[-1] != '\n')
        one--;
    assert_near(strtod(one + strlen("<text x=\""), NULL), LEFT + 120, 5); /* in the west */
}

static void anything_else_is_a_heat_map(void **state)
{
    (void)state;
    draw_png("'d(x, y, 100, 100)'");
    assert_int_equal(colour_at(107, 103), colour_at(97, 93));
    assert_true(colour_channel(colour_at(102, 101), 1) < colour_channel(colour_at(108, 101), 1));
    assert_int_equal(colour_at(119.7, 100.5), pixel(LEGEND, TOP + 22));

    assert_contains(draw_svg("'x * 10' --square"), " fill=\"#1C2430\">1000</text>");
    assert_contains(draw_svg("'vec(x, y)'"), ">length</text>");
    assert_contains(draw_svg("'θ(100, 100, x, y)'"), ">-3.14</text>");
    assert_contains(draw_svg("'1 / d(x, y, 100, 100)'"), ">≥ ");
    assert_lacks(draw_svg("'(x - 100) * 8e306'"), "nan");
}

static void points_that_fail_have_their_own_colour(void **state)
{
    (void)state;
    draw_png("'sqrt(x - 100) > 2'");
    assert_int_equal(colour_at(97, 101), FAILED_COLOUR);
    assert_int_equal(colour_at(102, 101), MISS_COLOUR);
    assert_int_equal(colour_at(107, 101), HIT_COLOUR);
    assert_contains(draw_svg("'sqrt(x - 100)'"), ">fails: ");
    assert_fails(run_trigex("plot", "sqrt(-x)"), 0, "fails at every point");
}

static void entities_are_drawn_with_their_facing(void **state)
{
    (void)state;
    draw_png("'x < 0' --state tests/cases/state-v1.json");
    assert_int_equal(colour_at(103.5, 91.25), PLAYER_COLOUR);
    assert_int_equal(colour_at(104.4, 91.25), PLAYER_COLOUR); /* facing east */
    assert_int_equal(colour_at(102.6, 91.25), MISS_COLOUR);
    assert_int_equal(colour_at(100, 94.1), colour_at(100, 95)); /* the boss faces north */
    assert_int_not_equal(colour_at(100, 95), colour_at(100, 98));
}

static double height_of_text(const char *svg, const char *ending)
{
    const char *line = strstr(svg, ending);
    while (line[-1] != '\n')
        line--;
    return strtod(strstr(line, " y=\"") + strlen(" y=\""), NULL);
}

static void names_of_neighbours_keep_clear_of_each_other(void **state)
{
    (void)state;
    char *arguments = format_text(
        "x --state '%s'",
        scratch_file("close.json",
                     "{\"entities\": [{\"X\": 100, \"Y\": 100, \"Name\": \"Clockwork Warden\"},"
                     "{\"X\": 104, \"Y\": 100, \"Name\": \"Alpha Tank\"}]}",
                     SIZE_MAX));
    const char *svg = draw_svg(arguments);
    assert_true(
        fabs(height_of_text(svg, ">Clockwork Warden<") - height_of_text(svg, ">Alpha Tank<")) > 15);
    free(arguments);
}

static void svg_has_the_area_and_keeps_text_as_text(void **state)
{
    (void)state;
    const char *svg = draw_svg("'" NORTH_EAST "' --square");
    assert_contains(svg, "<path fill=\"#F28E2B\" d=\"M300 0h300v300h-300z\"/>");
    assert_contains(svg, "<title>x &gt; 100 &amp;&amp; y &lt; 100</title>");

    char *arguments = format_text(
        "x --state '%s'",
        scratch_file(
            "names.json",
            "{\"entities\": [{\"X\": 100, \"Y\": 90, \"Name\": \"<b>北&\\u0001\\uffff]]>\"},"
            "{\"X\": 500, \"Y\": 90, \"Name\": \"Far\"}]}",
            SIZE_MAX));
    svg = draw_svg(arguments);
    assert_contains(svg, ">&lt;b&gt;北&amp;\\x01\uFFFD]]&gt;</text>");
    assert_lacks(svg, "Far");
    free(arguments);
}

static void a_pipe_gets_plain_symbols(void **state)
{
    (void)state;
    const command_result *run =
        run_trigex("plot", NORTH_EAST, "--square", "--state", "tests/cases/state-v1.json");
    assert_contains(run->out,
                    " 80 ┤   .....................#####################    →A Alpha Tank\n");
    assert_contains(run->out, "    │   .....................###→A################\n");
    assert_contains(run->out, "100 ┤ W .......................................... E\n");
    assert_contains(run->out, "result:  .. false  ## true\n");
    assert_lacks(run->out, "\x1b");
}

static void a_terminal_gets_coloured_half_blocks(void **state)
{
    (void)state;
    pty *terminal = pty_start((const char *[]){"plot", "y < 100", "--square", NULL},
                              (const char *[]){"COLORTERM=truecolor", NULL});
    pty_expect(terminal, " 80 ┤   \x1b[38;2;242;142;43m\x1b[48;2;242;142;43m▀▀");
    pty_expect(terminal, "100 ┤ W \x1b[38;2;242;142;43m\x1b[48;2;227;232;238m▀▀");
    pty_expect(terminal, "120 ┤   \x1b[38;2;227;232;238m\x1b[48;2;227;232;238m▀▀");
    assert_int_equal(pty_finish(terminal), 0);
}

static void the_prompt_keeps_its_arena_and_its_own_x(void **state)
{
    (void)state;
    const command_result *run = run_trigex_on(
        "let x = vec(1, 2)\n:plot --centre 0, 50 x > 0 --radius=5\n:plot --square\nx\n", SIZE_MAX,
        NULL);
    assert_int_equal(run->status, 0);
    assert_contains(run->out, "45 ┤   .....................#####################\n");
    assert_contains(run->out, "\n1, 2\n");
}

static void a_failed_plot_leaves_the_old_file(void **state)
{
    (void)state;
    const char *path = scratch_file("old.svg", "old", SIZE_MAX);
    assert_fails(run_trigex("plot", "nosuch(x)", "-o", path), 1, "nosuch");
    assert_fails(run_trigex("plot", "x + ${!v:a}", "-o", path), 1, "${!v:a}");
    assert_fails(run_trigex("plot", "x", "-o", path, "--radius", "-1"), 2, "--radius needs");
    assert_fails(run_trigex("plot", "x", "-o", path, "--pixels", "1e9"), 2, "--pixels needs");
    assert_fails(run_trigex("plot", "x", "-o", path, "--center=100"), 2, "--centre needs X,Y");
    assert_prints(run_shell("cat '%s'", path), "old");
    assert_fails(run_trigex("plot", "x", "-o", "plot.jpg"), 2, "must end in .svg or .png");
    assert_fails(run_trigex("plot", "x", "-o", "no/such/plot.png"), 2, "cannot write");
    assert_fails(run_trigex("plot", "${x}", "x=1"), 0, "neither x nor y");
}

static void a_file_of_another_kind_is_not_replaced(void **state)
{
    (void)state;
    const char *path = scratch_file("pack.svg", "<?xml version=\"1.0\"?><Pack/>", SIZE_MAX);
    assert_fails(run_trigex("plot", "x", "-o", path), 2, "will not be replaced");
    assert_prints(run_shell("cat '%s'", path), "<?xml version=\"1.0\"?><Pack/>");
    assert_fails(run_trigex("plot", "x", "-o", scratch_file("log.png", "01|", SIZE_MAX)), 2,
                 "will not be replaced");
}

static void only_a_picture_that_trigex_drew_is_replaced(void **state)
{
    (void)state;
    static const char by_hand[] =
        "<svg xmlns=\"http://www.w3.org/2000/svg\"><circle r=\"5\"/></svg>";
    const char *path = scratch_file("by-hand.svg", by_hand, SIZE_MAX);
    assert_fails(run_trigex("plot", "x", "-o", path), 2, "not a picture that trigex drew");
    assert_prints(run_shell("cat '%s'", path), by_hand);

    /* How release 1 began its pictures. */
    path = scratch_file("old.svg",
                        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg "
                        "xmlns=\"http://www.w3.org/2000/svg\" width=\"9\" height=\"9\" "
                        "viewBox=\"0 0 9 9\" font-family=\"sans-serif\" stroke-linecap=\"round\" "
                        "stroke-linejoin=\"round\">\n<title>x</title>\n</svg>\n",
                        SIZE_MAX);
    assert_prints(run_trigex("plot", "x", "-o", path), "");
    assert_prints(run_trigex("plot", "y", "-o", path), "");
}

static void a_screenshot_is_not_replaced(void **state)
{
    (void)state;
    size_t length = 0;
    char *screenshot = read_whole_file("docs/images/workbench.png", &length);
    const char *path = scratch_file("screenshot.png", screenshot, length);
    free(screenshot);
    assert_fails(run_trigex("plot", "x", "-o", path), 2, "not a picture that trigex drew");
    assert_prints(run_shell("cmp '%s' docs/images/workbench.png", path), "");

    path = scratch_path("twice.png");
    assert_int_equal(run_trigex("plot", "x", "--pixels", "100", "-o", path)->status, 0);
    assert_int_equal(run_trigex("plot", "y", "--pixels", "100", "-o", path)->status, 0);
}

static void no_option_silently_takes_the_place_of_another(void **state)
{
    (void)state;
    assert_fails(run_trigex("plot", "x", "--title", "a", "--title=b"), 2,
                 "--title takes one value, but was given 'a' and 'b'");
    assert_fails(run_trigex_on(":plot x --radius 5 --radius 6\n", SIZE_MAX, NULL), 1,
                 "takes one value");
    assert_fails(run_trigex("plot", "--safe", "x > 1", "--label", "a", "--label", "b"), 2,
                 "--label must follow");
    assert_fails(run_trigex("plot", "x", "--lang", "en", "--lang", "zh"), 2, "takes one value");
    assert_int_equal(run_trigex("plot", "x", "--radius", "5", "--radius", "5")->status, 0);
}

static void assert_same_picture(const char *arguments, const char *other)
{
    char *expected = strdup(run_shell("trigex plot %s", arguments)->out);
    assert_contains(expected, "#.");
    assert_prints(run_shell("trigex plot %s", other), expected);
    free(expected);
}

static void the_point_reaches_placeholders_and_the_player(void **state)
{
    (void)state;
    const char *circle = "'d(x, y, 100, 100) < 10'";
    assert_same_picture(circle, "'${n:d(x,y,100,100)} < 10'");
    assert_same_picture(circle, "'${n:d(x,y,100,100) < 10}'");
    assert_same_picture(circle, "'${f} < 10' 'f=d(x,y,100,100)'");
    assert_same_picture(circle, "'${_me.DistanceTo(100, 100)} < 10'");

    const command_result *run = run_trigex_on(
        ":plot ${_me.X} > 100\n\"${_entity[X > 1].Name}|${_me.X}\"\n:me X=3\n:plot ${_me.X} > 100\n${_me.X}\n",
        SIZE_MAX, NULL);
    assert_contains(run->out, "true\n|0\n");
    assert_contains(run->out, "true\n3\n");
}

static void danger_covers_safety_and_each_area_has_its_label(void **state)
{
    (void)state;
    const char *areas = "--danger 'x > k' --label East --safe 'y < 100' --label '北<' k=100 "
                        "--danger 'd(x, y, 90, 110) < 3' --title 'Phase 2 & 3'";
    draw_png(areas);
    assert_int_equal(colour_at(102, 93), legend_colour(0));
    assert_int_equal(colour_at(97, 83), legend_colour(1));
    assert_int_equal(colour_at(89, 108.5), legend_colour(2));
    assert_int_equal(colour_at(97, 103), MISS_COLOUR);
    assert_true(colour_channel(legend_colour(0), 0) > colour_channel(legend_colour(0), 1));
    assert_true(colour_channel(legend_colour(1), 0) < colour_channel(legend_colour(1), 1));

    const char *svg = draw_svg(areas);
    assert_contains(svg, "<title>Phase 2 &amp; 3</title>");
    assert_contains(svg, ">北&lt;</text>");
    assert_contains(svg, ">北&lt; (safe)</text>");
    assert_contains(run_trigex("plot", "x > 100", "--label", "East", "--safe", "x < 90")->out,
                    "  aa safe  bb East\n");
    assert_fails(run_trigex("plot", "--safe", "x", "--danger", "nosuch(y)"), 1, "nosuch");
    assert_fails(run_trigex("plot", "--label", "a", "--safe", "x"), 2, "--label must follow");
    assert_fails(run_trigex("plot"), 2, "nothing to draw");
}

/* Where the nth text element with that text stands, in the arena's coordinates. */
static tx_vec2 place_of(const char *svg, const char *ending, int skipped)
{
    const char *at = strstr(svg, ending);
    while (skipped-- > 0)
        at = strstr(at + 1, ending);
    while (at[-1] != '\n')
        at--;
    return tx_vec2_make(80 + (strtod(strstr(at, "x=\"") + 3, NULL) - LEFT) / 15,
                        80 + (strtod(strstr(at, "y=\"") + 3, NULL) - TOP) / 15);
}

static void a_template_shows_each_call_out_in_its_region(void **state)
{
    (void)state;
    const char *svg = draw_svg("--template '${if: d(${_me.XY}, 100, 100) < 12 ? Out : Stay}!'");
    tx_vec2 centre = {100, 100};
    assert_near(tx_vec2_distance(place_of(svg, ">Out!</text>", 0), centre), 0, 1);
    assert_near(tx_vec2_distance(place_of(svg, ">Stay!</text>", 0), centre), 16, 1);

    svg = draw_svg("'${if: abs(x - 100) > 10 ? Side : }' --square");
    assert_near(place_of(svg, ">Side</text>", 0).x, 85, 1);
    assert_near(place_of(svg, ">Side</text>", 1).x, 115, 1);
    assert_contains(svg, ">(nothing)</text>");

    assert_contains(run_trigex_on(":plot \"go ${if: y < 100 ? N : S}\"\n", SIZE_MAX, NULL)->out,
                    "call-out:  aa go N  bb go S\n");
    assert_fails(run_trigex("plot", "--template", "${n:x}"), 1, "more than 36 different texts");
    assert_fails(run_trigex("plot", "--template", "a", "--safe", "x"), 2, "a template labels");
}

static void a_rectangular_arena_keeps_its_scale(void **state)
{
    (void)state;
    draw_png("'" NORTH_EAST "' --size 40,20");
    assert_int_equal(pixel(LEFT + SIDE - 5, TOP + 145), HIT_COLOUR);
    assert_int_equal(pixel(LEFT + SIDE - 5, TOP + 155), MISS_COLOUR);
    assert_int_equal(pixel(LEFT + SIDE - 55, TOP + 305), PAPER);
    assert_contains(run_trigex("plot", "x", "--size", "20,40")->out,
                    "        90        100       110\n");
    assert_fails(run_trigex("plot", "x", "--size", "40,1"), 2, "--size needs");
}

static void waymarks_come_from_the_options_and_the_state(void **state)
{
    (void)state;
    const char *svg =
        draw_svg("x --waymark a=90,95 --waymark 3=110,105 '_wm[B].x=104' '_wm[B].y=88' "
                 "'_wm[C].x=100' '_wm[C].y=100' '_wm[C].active=0'");
    assert_near(tx_vec2_distance(place_of(svg, ">A</text>", 0), tx_vec2_make(90, 95)), 0, 0.5);
    assert_near(tx_vec2_distance(place_of(svg, ">3</text>", 0), tx_vec2_make(110, 105)), 0, 0.5);
    assert_near(tx_vec2_distance(place_of(svg, ">B</text>", 0), tx_vec2_make(104, 88)), 0, 0.5);
    assert_lacks(svg, ">C</text>");
    assert_fails(run_trigex("plot", "x", "--waymark", "E=1,1"), 2, "--waymark needs");

    const char *out =
        run_trigex_on(":plot x < 0 --waymark A=100,90 --title 'A b'\n:plot\n:plot --waymark A=\n",
                      SIZE_MAX, NULL)
            ->out;
    assert_contains(out, "A b\n");
    assert_lacks(strstr(strstr(out, "[A]") + 1, "[A]") + 1, "[A]");
}

static void a_moment_of_a_log_brings_its_waymarks(void **state)
{
    (void)state;
    static const char log[] = "28|2025-03-01T20:00:00+01:00|Add|1|10FF0001|A|104|88|0|\n"
                              "28|2025-03-01T20:00:09+01:00|Add|1|10FF0001|A|90|90|0|\n";
    const char *path = scratch_path("moment.json");
    assert_prints(run_trigex_on(log, SIZE_MAX, "replay", "-", "--at", "20:00:05", "--save-state",
                                path, "--on", "Waymark", "${_wm[B].x}"),
                  "20:00:00.000 104\n20:00:09.000 90\n");
    char *arguments = format_text("x --state '%s'", path);
    const char *svg = draw_svg(arguments);
    assert_near(tx_vec2_distance(place_of(svg, ">B</text>", 0), tx_vec2_make(104, 88)), 0, 0.5);
    assert_lacks(svg, ">A</text>");
    free(arguments);
}

/* Left alone, this plot would take minutes. */
static void ctrl_c_stops_a_plot_and_keeps_the_prompt(void **state)
{
    (void)state;
    const char *path = scratch_path("slow.svg");
    char *line = format_text(
        ":plot ${f:length:${f:repeat(${n:round(x) * 9999}):ab}} + 1 --pixels 1000 -o %s\r", path);
    pty *terminal = pty_start((const char *[]){NULL}, (const char *[]){"NO_COLOR=1", NULL});
    pty_expect(terminal, "> ");
    pty_type(terminal, line);
    pty_expect(terminal, "\n");
    usleep(300000);
    pty_type(terminal, "\x03");
    pty_expect(terminal, "the plot was interrupted");
    pty_expect(terminal, "> ");
    pty_type(terminal, "6 * 7\r");
    pty_expect(terminal, "42");
    pty_type(terminal, ":quit\r");
    pty_finish(terminal);
    assert_int_not_equal(access(path, F_OK), 0);
    free(line);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_test_shows_its_hit_area_with_north_up),
        cmocka_unit_test(a_png_has_its_lettering),
        cmocka_unit_test(the_arena_follows_the_options),
        cmocka_unit_test(a_direction_shows_its_numbered_sectors),
        cmocka_unit_test(anything_else_is_a_heat_map),
        cmocka_unit_test(points_that_fail_have_their_own_colour),
        cmocka_unit_test(entities_are_drawn_with_their_facing),
        cmocka_unit_test(names_of_neighbours_keep_clear_of_each_other),
        cmocka_unit_test(svg_has_the_area_and_keeps_text_as_text),
        cmocka_unit_test(a_pipe_gets_plain_symbols),
        cmocka_unit_test(a_terminal_gets_coloured_half_blocks),
        cmocka_unit_test(the_prompt_keeps_its_arena_and_its_own_x),
        cmocka_unit_test(a_failed_plot_leaves_the_old_file),
        cmocka_unit_test(a_file_of_another_kind_is_not_replaced),
        cmocka_unit_test(only_a_picture_that_trigex_drew_is_replaced),
        cmocka_unit_test(a_screenshot_is_not_replaced),
        cmocka_unit_test(no_option_silently_takes_the_place_of_another),
        cmocka_unit_test(the_point_reaches_placeholders_and_the_player),
        cmocka_unit_test(danger_covers_safety_and_each_area_has_its_label),
        cmocka_unit_test(a_template_shows_each_call_out_in_its_region),
        cmocka_unit_test(a_rectangular_arena_keeps_its_scale),
        cmocka_unit_test(waymarks_come_from_the_options_and_the_state),
        cmocka_unit_test(a_moment_of_a_log_brings_its_waymarks),
        cmocka_unit_test(ctrl_c_stops_a_plot_and_keeps_the_prompt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
