/* Text in and out: the line reader, escaping, diagnostics and numbers. */
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/utf8.h"
#include "cli/diagnostic.h"
#include "cli/input.h"
#include "cli/json_text.h"
#include "cli/terminal.h"
#include "support/check.h"
#include "support/command.h"

/* `expected` has each line followed by a bar. */
static void check_lines(const char *bytes, size_t length, const char *expected)
{
    char joined[64] = "";
    text_file file = text_file_open(scratch_file("text", bytes, length));
    text_line line;
    for (size_t number = 1; text_file_line(&file, &line); number++) {
        assert_int_equal(line.number, number);
        snprintf(joined + strlen(joined), sizeof joined - strlen(joined), "%s|", line.text);
    }
    text_file_close(&file);
    assert_string_equal(joined, expected);
}

#define assert_lines(literal, expected) check_lines(literal, sizeof(literal) - 1, expected)

static void lines_are_read_as_they_were_saved(void **state)
{
    (void)state;
    assert_lines("", "");
    assert_lines("x\n\ny", "x||y|");
    assert_lines("\xEF\xBB\xBFx\r\ny\r\n\xEF\xBB\xBFz\r\n", "x|y|z|");
    assert_lines("\xFF\xFEx\0\r\0\n\0\x17\x53\x3D\xD8\x00\xDE", "x|北😀|");
    assert_lines("\xFE\xFF\0x\0\n\x53\x17", "x|北|");
    assert_lines("\xFF\xFE\x3D\xD8x\0\n\0y", "\xFFx|\xFF|");
    assert_lines("\xFF", "\xFF|");
}

static void a_surrogate_pair_may_straddle_two_reads(void **state)
{
    (void)state;
    const size_t pairs = 100000;
    char *bytes = must_have(malloc(2 + 4 * pairs));
    static const char mark[] = {'\xFF', '\xFE'};
    static const char pair[] = {'\x3D', '\xD8', '\x00', '\xDE'};
    memcpy(bytes, mark, sizeof mark);
    for (size_t i = 0; i < pairs; i++)
        memcpy(bytes + 2 + 4 * i, pair, sizeof pair);

    text_file file = text_file_open(scratch_file("text", bytes, 2 + 4 * pairs));
    text_line all;
    assert_true(text_file_line(&file, &all));
    assert_int_equal(all.length, pairs * strlen("😀"));
    assert_int_equal(tx_utf8_fault((tx_str){all.text, all.length}), TX_NOWHERE);
    text_file_close(&file);
    free(bytes);
}

static void the_line_limit_is_exact(void **state)
{
    (void)state;
    size_t size = 2 * (size_t)LINE_LIMIT + 4;
    char *bytes = memset(must_have(malloc(size)), 'x', size);
    bytes[LINE_LIMIT] = bytes[size - 2] = '\n';
    text_file file = text_file_open(scratch_file("text", bytes, size));
    text_line line;
    assert_true(text_file_line(&file, &line));
    assert_int_equal(line.length, LINE_LIMIT);
    assert_true(text_file_line(&file, &line));
    assert_null(line.text);
    assert_true(text_file_line(&file, &line));
    assert_string_equal(line.text, "x");
    assert_int_equal(line.number, 3);
    assert_false(text_file_line(&file, &line));
    assert_int_equal(file.error, 0);
    text_file_close(&file);
    free(bytes);
}

static const char *printed(diagnostic report)
{
    static char text[1024];
    FILE *stream = fmemopen(text, sizeof text, "w");
    diagnostic_print(stream, &report);
    fclose(stream);
    return text;
}

static const char *excerpt_of(const char *source, size_t start, size_t end)
{
    diagnostic report = {.message = "", .source = {source, strlen(source), start, end}};
    return strchr(printed(report), '\n') + 1;
}

static void what_a_terminal_would_obey_is_spelled_out(void **state)
{
    (void)state;
    const char hostile[] = {'\x1b', '\n', '\xC2', '\x9B', '\xE2', '\x80', '\xAE', '\xC3', '\0'};
    assert_string_equal(printed((diagnostic){.place = "\a", .message = hostile, .hint = "\x7f北"}),
                        "\\x07: error: \\x1b\\n\\u009b\\u202e\\xc3\n  = \\x7f北\n");
}

static void carets_count_cells(void **state)
{
    (void)state;
    assert_string_equal(excerpt_of("北e\u0301θ\t\x01南x", 10, 13), "  | 北e\u0301θ \\x01南x\n"
                                                                   "  |          ^^\n");
    assert_string_equal(excerpt_of("1+", 2, 2), "  | 1+\n  |   ^\n");
    assert_string_equal(excerpt_of("", 5, 9), "  | \n  | ^\n");
}

static void of_several_lines_the_faulty_one_is_shown(void **state)
{
    (void)state;
    assert_string_equal(excerpt_of("one\r\ntwo x\r\nthree", 9, 15), "  2 | two x\n    |     ^\n");
}

static void a_long_line_is_cut_around_the_fault(void **state)
{
    (void)state;
    char source[3000] = "";
    memset(source, '1', sizeof source - 1);
    static const size_t places[] = {0, 40, 60, 1500, 2950, 2998};
    for (size_t i = 0; i < COUNT(places); i++) {
        source[places[i]] = 'X';
        const char *line = excerpt_of(source, places[i], places[i] + 1);
        const char *carets = strchr(line, '\n') + 1;
        assert_in_range(carets - line, 80, 101);
        assert_int_equal(line[strchr(carets, '^') - carets], 'X');
        assert_contains(line, "...");
        source[places[i]] = '1';
    }
}

static void numbers_take_their_shortest_form(void **state)
{
    (void)state;
    static const struct {
        double number;
        const char *text;
    } cases[] = {{0.1, "0.1"},
                 {2, "2"},
                 {-0.0, "0"},
                 {-4.79e-5, "-0.0000479"},
                 {1e15, "1000000000000000"},
                 {1e30, "1e+30"},
                 {1.0 / 3, "0.3333333333333333"},
                 {0.1 + 0.2, "0.30000000000000004"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        char text[TX_NUMBER_SIZE];
        tx_format_shortest(cases[i].number, text);
        assert_string_equal(text, cases[i].text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_are_read_as_they_were_saved),
        cmocka_unit_test(a_surrogate_pair_may_straddle_two_reads),
        cmocka_unit_test(the_line_limit_is_exact),
        cmocka_unit_test(what_a_terminal_would_obey_is_spelled_out),
        cmocka_unit_test(carets_count_cells),
        cmocka_unit_test(of_several_lines_the_faulty_one_is_shown),
        cmocka_unit_test(a_long_line_is_cut_around_the_fault),
        cmocka_unit_test(numbers_take_their_shortest_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
