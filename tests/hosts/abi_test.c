/* What programs that were built against an earlier release rely on, and what the library's objects
 * may hold and import. Lines are added here and to exported_symbols.txt, but never changed. */
#include "support/command.h"
#include "support/plugin.h"
#include "trigex/geometry.h"
#include "trigex/simulate.h"
#include "trigex/state_file.h"

#define BUILT "\"${TRIGEX_BUILD:-build}\"/"

/* Names that start with _ belong to the compiler's run-time, such as a sanitizer's. */
#define EXPORTED "nm -D --defined-only -j " BUILT "libtrigex.so | grep -v '^_'"

static void the_released_symbols_are_still_exported(void **state)
{
    (void)state;
    assert_prints(
        run_shell(EXPORTED
                  " | LC_ALL=C sort | LC_ALL=C comm -23 tests/hosts/exported_symbols.txt -"),
        "");
}

static void only_what_the_public_headers_declare_is_exported(void **state)
{
    (void)state;
    assert_prints(run_shell(EXPORTED " | tests/hosts/check-exports"), "");
}

/* A host that links the static library shares these names. */
static void every_global_name_has_the_prefix(void **state)
{
    (void)state;
    assert_prints(run_shell("nm -g --defined-only -j " BUILT "libtrigex.a | "
                            "grep -Ev '^(tx_|_|$)|:$' | cat"),
                  "");
}

static const char *writable_data(const char *archive)
{
    const command_result *result =
        run_shell("objdump -t " BUILT "%s | grep -E ' (\\.t?data|\\.t?bss|\\*COM\\*)' | "
                  "grep -Ev ' \\.data\\.rel\\.ro| (\\.hidden )?[._][^ ]*$' | cat",
                  archive);
    assert_string_equal(result->err, "");
    return result->out;
}

static void the_library_has_no_writable_global_data(void **state)
{
    (void)state;
    assert_string_not_equal(writable_data("libsupport.a"), "");
    assert_string_equal(writable_data("libtrigex.a"), "");
}

/* Lines of "object: symbol". */
static const char *imports(const char *archive, const char *names)
{
    const command_result *result =
        run_shell("nm -A -u " BUILT "%s | sed 's/^[^:]*://; s/  *U / /' | "
                  "grep -E ' _*(%s)(_chk)?$' | sort",
                  archive, names);
    assert_string_equal(result->err, "");
    return result->out;
}

static void the_library_neither_prints_nor_exits_nor_uses_the_locale(void **state)
{
    (void)state;
    static const char *const forbidden[] = {
        "v?[fd]?printf|f?puts|f?putc|putchar|perror|f?write|f?read|f?open(64)?|std(in|out|err)",
        "exit|Exit|quick_exit|abort|assert_fail|raise|(sig)?(set|long)jmp|system|signal",
        "(set|new|use)locale|localeconv|nl_langinfo|ctype_.*|tow?(upper|lower)|strn?casecmp",
        "strcoll|strxfrm|strftime|atof|.*scanf|mbr?towc",
        "s?rand|strtok|localtime|gmtime|getenv|setenv|strn?dup",
    };
    assert_contains(imports("libcli.a", forbidden[0]), "stderr");
    for (size_t i = 0; i < COUNT(forbidden); i++)
        assert_string_equal(imports("libtrigex.a", forbidden[i]), "");
}

static void only_the_default_allocator_uses_the_c_librarys(void **state)
{
    (void)state;
    assert_string_equal(imports("libtrigex.a", "malloc|calloc|realloc|aligned_alloc|free|qsort"),
                        "memory.o: free\nmemory.o: malloc\nmemory.o: realloc\n");
}

static void check_counts_from_zero(const int *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_int_equal(values[i], i);
}

#define assert_counts_from_zero(...) \
    check_counts_from_zero((const int[]){__VA_ARGS__}, COUNT(((const int[]){__VA_ARGS__})))

static void constants_keep_their_values(void **state)
{
    (void)state;
    assert_counts_from_zero(TX_OK, TX_ERROR_SYNTAX, TX_ERROR_NAME, TX_ERROR_ARGUMENTS,
                            TX_ERROR_TYPE, TX_ERROR_MATH, TX_ERROR_VALUE, TX_ERROR_REGEX,
                            TX_ERROR_ENCODING, TX_ERROR_LIMIT, TX_ERROR_HOST, TX_ERROR_MEMORY,
                            TX_ERROR_BUSY, TX_ERROR_USAGE, TX_ERROR_UNSUPPORTED);
    assert_counts_from_zero(TX_LIMIT_SOURCE, TX_LIMIT_NESTING, TX_LIMIT_TEXT, TX_LIMIT_PASSES,
                            TX_LIMIT_REGEX_STEPS);
    assert_counts_from_zero(TX_FORMULA, TX_TEMPLATE);
    assert_counts_from_zero(TX_OPTION_ALWAYS_PASTE, TX_OPTION_EXPAND_GAME_TEXT);
    assert_counts_from_zero(TX_NUMBER, TX_VECTOR, TX_TEXT);
    assert_counts_from_zero(TX_SIMD_PORTABLE, TX_SIMD_AVX2, TX_SIMD_AVX512);
    assert_counts_from_zero(TX_NOT_FOUND, TX_FOUND, TX_FAILED);
    assert_counts_from_zero(TX_TO_UPPER, TX_TO_LOWER, TX_TO_SIMPLIFIED, TX_TO_TRADITIONAL);
    assert_counts_from_zero(TX_READ_STORE, TX_READ_ENTITY, TX_READ_INPUT);
    assert_counts_from_zero(TX_MEANS_NUMBER, TX_MEANS_TRUTH, TX_MEANS_HEADING, TX_MEANS_DIRECTION,
                            TX_MEANS_VECTOR, TX_MEANS_TEXT);
    assert_counts_from_zero(TX_FINDING_ERROR, TX_FINDING_WARNING, TX_FINDING_NOTE,
                            TX_FINDING_PASTED, TX_FINDING_BRACKETED, TX_FINDING_STEP);
    assert_counts_from_zero(TX_TOPIC_FUNCTION, TX_TOPIC_CONSTANT, TX_TOPIC_PREFIX,
                            TX_TOPIC_STRING_FUNCTION, TX_TOPIC_LIST_METHOD, TX_TOPIC_DICT_METHOD,
                            TX_TOPIC_TABLE_METHOD, TX_TOPIC_ENTITY_MEMBER, TX_TOPIC_SPECIAL_NAME);
    assert_counts_from_zero(TX_CAPTURES, TX_ENV, TX_SPECIALS, TX_SCALARS, TX_LISTS, TX_DICTS,
                            TX_TABLES, TX_PERSISTENT_SCALARS, TX_PERSISTENT_LISTS,
                            TX_PERSISTENT_DICTS, TX_PERSISTENT_TABLES);
    assert_counts_from_zero(TX_PROPERTY_TEXT, TX_PROPERTY_ID, TX_PROPERTY_REAL, TX_PROPERTY_INTEGER,
                            TX_PROPERTY_FLAG);
    assert_counts_from_zero(TX_SLERP_SHORT_WAY, TX_SLERP_LONG_WAY);
    assert_int_equal(TX_INPUT_SLOTS, 1024);
    assert_int_equal(TX_NUMBER_SIZE, 40);
    assert_int_equal(TX_PARTY_SIZE, 8);
    assert_int_equal(TX_STRLEN, SIZE_MAX);
}

static void constants_of_editors_packs_and_logs_keep_their_values(void **state)
{
    (void)state;
    assert_counts_from_zero(TX_ENGLISH, TX_CHINESE);
    assert_counts_from_zero(TX_TIME_NOW, TX_TIME_FIRED);
    assert_counts_from_zero(TX_ROWS, TX_COLUMNS);
    assert_counts_from_zero(TX_SYNTAX_TEXT, TX_SYNTAX_NUMBER, TX_SYNTAX_OPERATOR, TX_SYNTAX_BRACKET,
                            TX_SYNTAX_BRACE, TX_SYNTAX_FUNCTION, TX_SYNTAX_CONSTANT,
                            TX_SYNTAX_INPUT, TX_SYNTAX_PREFIX, TX_SYNTAX_VARIABLE,
                            TX_SYNTAX_SPECIAL, TX_SYNTAX_MEMBER);
    assert_counts_from_zero(TX_USE_NONE, TX_USE_TEMPLATE, TX_USE_FORMULA, TX_USE_REGEX,
                            TX_USE_REGEX_TEMPLATE, TX_USE_SORT_KEYS, TX_USE_LITERAL);
    assert_counts_from_zero(TX_PART_FOLDER, TX_PART_TRIGGER, TX_PART_ACTION, TX_PART_GROUP,
                            TX_PART_COMPARISON, TX_PART_UNKNOWN);
    assert_counts_from_zero(TX_PULL_RUNNING, TX_PULL_WIPE, TX_PULL_VICTORY, TX_PULL_LEFT,
                            TX_PULL_UNSEALED);
    assert_counts_from_zero(TX_REPORT_EFFECT, TX_REPORT_NOTE, TX_REPORT_PULL, TX_REPORT_MATCH,
                            TX_REPORT_CAPTURE, TX_REPORT_CONDITION, TX_REPORT_CHANGE,
                            TX_REPORT_REFUSAL);
    assert_counts_from_zero(TX_SIMULATOR_TRACE, TX_SIMULATOR_ANY_ZONE, TX_SIMULATOR_EVERY_REGEX);
    const int bits[] = {TX_ZONE_ENTERED, TX_COMBAT_STARTED, TX_COMBAT_ENDED, TX_PULL_STARTED,
                        TX_PULL_ENDED};
    for (size_t i = 0; i < COUNT(bits); i++)
        assert_int_equal(bits[i], 1 << i);
    assert_int_equal(TX_LINE_REGEX_SIZE, 1024);
    assert_int_equal(TX_CLOCK_SIZE, 13);
}

#if SIZE_MAX == UINT64_MAX
#define AT(type, field, offset) assert_int_equal(offsetof(tx_##type, field), offset)
#define SIZE(type, size) assert_int_equal(sizeof(tx_##type), size)

/* These may grow at the end, so their size is free. */
static void growing_structs_keep_their_fields(void **state)
{
    (void)state;
    AT(config, size, 0), AT(config, allocate, 8), AT(config, allocate_user, 16),
        AT(config, services, 24);
    AT(host, size, 0), AT(host, user, 8), AT(host, special, 16), AT(host, entity_by_id, 24),
        AT(host, entity_at, 32), AT(host, parsed_special, 40);
    AT(services, size, 0), AT(services, user, 8), AT(services, regex_compile, 16),
        AT(services, regex_free, 24), AT(services, regex_group, 32), AT(services, regex_match, 40),
        AT(services, map_case, 48), AT(services, convert_chinese, 56), AT(services, now, 64),
        AT(services, utc_offset, 72), AT(services, reserved, 80);
    AT(read, kind, 0), AT(read, store, 4), AT(read, name, 8), AT(read, start, 16),
        AT(read, end, 24);
    AT(finding, kind, 0), AT(finding, code, 8), AT(finding, text, 16), AT(finding, detail, 24),
        AT(finding, start, 32), AT(finding, end, 40);
    AT(topic, names, 0), AT(topic, params, 8), AT(topic, help, 16), AT(topic, example, 24),
        AT(topic, result, 32);
    AT(item, name, 0), AT(item, key, 8), AT(item, column, 16), AT(item, row, 24),
        AT(item, text, 32), AT(item, length, 40);
}

static void structs_of_editors_packs_and_logs_keep_their_fields(void **state)
{
    (void)state;
    AT(completion, text, 0), AT(completion, start, 8), AT(completion, syntax, 16),
        AT(completion, topic, 24);
    AT(segment, syntax, 0), AT(segment, start, 8), AT(segment, end, 16), AT(segment, depth, 24);
    AT(signature, topic, 0), AT(signature, kind, 8), AT(signature, start, 16),
        AT(signature, end, 24), AT(signature, argument, 32), AT(signature, param_start, 40),
        AT(signature, param_end, 48);
    AT(pull, start, 0), AT(pull, end, 8), AT(pull, number, 16), AT(pull, outcome, 20),
        AT(pull, zone_id, 24), AT(pull, zone, 32);
    AT(attribute, name, 0), AT(attribute, value, 8), AT(attribute, length, 16),
        AT(attribute, line, 24), AT(attribute, start, 32), AT(attribute, end, 40),
        AT(attribute, use, 48);
    AT(part, kind, 0), AT(part, enabled, 4), AT(part, line, 8), AT(part, element, 16),
        AT(part, name, 24), AT(part, id, 32), AT(part, parent, 40), AT(part, first_child, 48),
        AT(part, next, 56);
    AT(pack_finding, finding, 0), AT(pack_finding, pack, 8), AT(pack_finding, part, 16),
        AT(pack_finding, attribute, 24), AT(pack_finding, line, 32), AT(pack_finding, folder, 40),
        AT(pack_finding, trigger, 48), AT(pack_finding, cause, 56);
    AT(report, time, 0), AT(report, pull_time, 8), AT(report, type, 16), AT(report, pull, 20),
        AT(report, firing, 24), AT(report, log_line, 28), AT(report, pack, 32),
        AT(report, kind, 40), AT(report, name, 48), AT(report, text, 56), AT(report, trigger, 64),
        AT(report, part, 72), AT(report, attribute, 80), AT(report, error, 88),
        AT(report, event, 96), AT(report, context, 104);
}

/* The host allocates these. */
static void fixed_structs_keep_their_layout(void **state)
{
    (void)state;
    AT(circle, centre, 0), AT(circle, radius, 16), SIZE(circle, 24);
    AT(donut, centre, 0), AT(donut, inner_radius, 16), AT(donut, outer_radius, 24), SIZE(donut, 32);
    AT(cone, source, 0), AT(cone, facing, 16), AT(cone, spread, 32), AT(cone, radius, 40),
        SIZE(cone, 48);
    AT(rect, source, 0), AT(rect, facing, 16), AT(rect, half_width, 32), AT(rect, length, 40),
        SIZE(rect, 48);
    AT(body, transform, 0), AT(body, velocity, 40), AT(body, angular_velocity, 56),
        AT(body, inverse_mass, 64), AT(body, inverse_inertia, 72), AT(body, force, 80),
        AT(body, torque, 96), SIZE(body, 104);
    AT(relative_motion, position, 0), AT(relative_motion, velocity, 16),
        AT(relative_motion, angular_velocity, 32), SIZE(relative_motion, 40);
    AT(camera, position, 0), AT(camera, rotation, 16), AT(camera, pixels_per_unit, 32),
        AT(camera, screen_centre, 40), SIZE(camera, 56);
    AT(error, code, 0), AT(error, start, 8), AT(error, end, 16), AT(error, message, 24),
        AT(error, hint, 280), AT(error, pasted, 536), AT(error, pasted_start, 792),
        AT(error, pasted_end, 800), SIZE(error, 808);
    AT(group, start, 0), AT(group, end, 8), SIZE(group, 16);
    AT(mat2, x, 0), AT(mat2, y, 16), SIZE(mat2, 32);
    AT(motion, position, 0), AT(motion, velocity, 16), SIZE(motion, 32);
    AT(polar, length, 0), AT(polar, angle, 8), SIZE(polar, 16);
    AT(bounds, lower, 0), AT(bounds, upper, 16), SIZE(bounds, 32);
    AT(rotation, sine, 0), AT(rotation, cosine, 8), SIZE(rotation, 16);
    AT(effect, id, 0), AT(effect, stack, 2), AT(effect, timer, 4), SIZE(effect, 8);
    AT(cooldown, duration, 0), AT(cooldown, remaining, 8), SIZE(cooldown, 16);
    AT(fixed_step, interval, 0), AT(fixed_step, pending, 8), SIZE(fixed_step, 16);
    AT(transform, position, 0), AT(transform, rotation, 16), AT(transform, scale, 32),
        SIZE(transform, 40);
    AT(mat3, entry, 0), SIZE(mat3, 72);
    AT(transform_node, local, 0), AT(transform_node, world, 40), AT(transform_node, parent, 80),
        AT(transform_node, first_child, 88), AT(transform_node, next_sibling, 96),
        AT(transform_node, next_to_refresh, 104), AT(transform_node, in_use, 112),
        AT(transform_node, dirty, 113), SIZE(transform_node, 120);
    AT(transform_tree, nodes, 0), AT(transform_tree, capacity, 8), AT(transform_tree, used, 16),
        AT(transform_tree, first_free, 24), SIZE(transform_tree, 32);
    AT(result, type, 0), AT(result, x, 8), AT(result, y, 16), AT(result, text, 24),
        AT(result, length, 32), SIZE(result, 40);
    AT(vec2, x, 0), AT(vec2, y, 8), SIZE(vec2, 16);
    AT(bare_name, name, 0), AT(bare_name, type, 8), AT(bare_name, x, 16), AT(bare_name, y, 24),
        SIZE(bare_name, 32);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_released_symbols_are_still_exported),
        cmocka_unit_test(only_what_the_public_headers_declare_is_exported),
        cmocka_unit_test(every_global_name_has_the_prefix),
        cmocka_unit_test(the_library_has_no_writable_global_data),
        cmocka_unit_test(the_library_neither_prints_nor_exits_nor_uses_the_locale),
        cmocka_unit_test(only_the_default_allocator_uses_the_c_librarys),
        cmocka_unit_test(constants_keep_their_values),
        cmocka_unit_test(constants_of_editors_packs_and_logs_keep_their_values),
#if SIZE_MAX == UINT64_MAX
        cmocka_unit_test(growing_structs_keep_their_fields),
        cmocka_unit_test(structs_of_editors_packs_and_logs_keep_their_fields),
        cmocka_unit_test(fixed_structs_keep_their_layout),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
