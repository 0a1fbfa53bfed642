/* What is drawn where. The default arena is 600 pixels for x and y from 80 to 120. */
#include <expat.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "cli/plot/canvas.h"
#include "cli/status.h"
#include "support/check.h"
#include "support/command.h"
#include "support/pseudo_terminal.h"

enum { LEFT = 92, TOP = 76, SIDE = 600, LEGEND = LEFT + SIDE + 56, PLAYER_COLOUR = 0x1565D8 };

#define NORTH_EAST "x > 100 && y < 100"

static png_image image;
static uint8_t pixels[1500 * 1500 * 3];

static void draw_png(const char *arguments)
{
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
        cmocka_unit_test(svg_has_the_area_and_keeps_text_as_text),
        cmocka_unit_test(a_pipe_gets_plain_symbols),
        cmocka_unit_test(a_terminal_gets_coloured_half_blocks),
        cmocka_unit_test(the_prompt_keeps_its_arena_and_its_own_x),
        cmocka_unit_test(a_failed_plot_leaves_the_old_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
