/* What the library's objects may export, hold and import. */
#include "support/check.h"
#include "support/command.h"

#define BUILT "\"${TRIGEX_BUILD:-build}\"/"

/* Names that start with _ belong to the compiler's run-time, such as a sanitizer's. */
#define EXPORTED "nm -D --defined-only -j " BUILT "libtrigex.so | grep -v '^_'"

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_the_public_headers_declare_is_exported),
        cmocka_unit_test(every_global_name_has_the_prefix),
        cmocka_unit_test(the_library_has_no_writable_global_data),
        cmocka_unit_test(the_library_neither_prints_nor_exits_nor_uses_the_locale),
        cmocka_unit_test(only_the_default_allocator_uses_the_c_librarys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
