/* What an error says, and where it points. */
#include <stdlib.h>
#include <string.h>

#include "support/command.h"
#include "support/plugin.h"

typedef enum moment { COMPILING, RUNNING } moment;

/* In the source and the pasted text, « and » stand around the bytes at fault. */
typedef struct fault {
    const char *source;
    tx_status code;
    const char *message, *hint, *pasted;
} fault;

typedef struct marked {
    char text[256];
    size_t start, end;
} marked;

static marked unmark(const char *text)
{
    marked result = {0};
    for (size_t length = 0; text && *text;) {
        bool opens = strncmp(text, "«", 2) == 0, closes = strncmp(text, "»", 2) == 0;
        if (opens || closes) {
            *(opens ? &result.start : &result.end) = length;
            text += 2;
        } else {
            result.text[length++] = *text++;
        }
    }
    return result;
}

static void check_error(const tx_error *error, const fault *expected)
{
    marked source = unmark(expected->source), pasted = unmark(expected->pasted);
    if (error->code != expected->code || error->start != source.start || error->end != source.end ||
        strcmp(error->message, expected->message) != 0 ||
        strcmp(error->hint, expected->hint ? expected->hint : "") != 0 ||
        strcmp(error->pasted, pasted.text) != 0 || error->pasted_start != pasted.start ||
        error->pasted_end != pasted.end)
        fail_msg("%s: got %s at %zu..%zu \"%s\", hint \"%s\", pasted \"%s\" at %zu..%zu",
                 expected->source, tx_status_name(error->code), error->start, error->end,
                 error->message, error->hint, error->pasted, error->pasted_start,
                 error->pasted_end);
}

static void check_fault(plugin *host, tx_mode mode, moment when, const fault *expected)
{
    marked source = unmark(expected->source);
    tx_result result;
    memset(&host->error, '#', sizeof host->error);
    if (when == COMPILING) {
        assert_null(tx_compile(host->engine, mode, source.text, TX_STRLEN, NULL));
        assert_null(tx_compile(host->engine, mode, source.text, TX_STRLEN, &host->error));
        check_error(&host->error, expected);
        return;
    }
    const tx_program *program = plugin_compile(host, mode, source.text);
    assert_int_equal(tx_run(host->vm, program, &result, NULL), expected->code);
    assert_int_equal(tx_run(host->vm, program, &result, &host->error), expected->code);
    check_error(&host->error, expected);

    tx_vm_set_option(host->vm, TX_OPTION_ALWAYS_PASTE, true);
    assert_int_equal(tx_run(host->vm, program, &result, &host->error), expected->code);
    assert_string_equal(host->error.message, expected->message);
    tx_vm_set_option(host->vm, TX_OPTION_ALWAYS_PASTE, false);
}

#define check_faults(host, mode, when, faults) \
    for (size_t i = 0; i < COUNT(faults); i++) \
    check_fault(host, mode, when, &(faults)[i])

static double doubled_unless_negative(void *user, const double *args, size_t count)
{
    (void)user, (void)count;
    return args[0] < 0 ? NAN : 2 * args[0];
}

static int set_up(void **state)
{
    plugin *host = *state = plugin_open(NULL);
    plugin_bind(host, "x", 2);
    plugin_bind(host, "y", 0);
    plugin_bind(host, "boss", NAN);
    plugin_bind_vector(host, "v", 3, 4);
    plugin_set(host, TX_CAPTURES, "neg", "-3");
    plugin_set(host, TX_CAPTURES, "zero", "0");
    plugin_set(host, TX_CAPTURES, "word", "in");
    plugin_set(host, TX_CAPTURES, "empty", "");
    plugin_set(host, TX_CAPTURES, "xy", "3, 4");
    return tx_bind_function(host->engine, "twice", 1, 2, doubled_unless_negative, NULL, NULL);
}

#define SYNTAX TX_ERROR_SYNTAX
#define NAME TX_ERROR_NAME
#define ARGUMENTS TX_ERROR_ARGUMENTS
#define TYPE TX_ERROR_TYPE
#define MATH TX_ERROR_MATH
#define VALUE TX_ERROR_VALUE
#define FAULT(source, code, ...) \
    { \
        source, code, .message = __VA_ARGS__ \
    }

static void bad_syntax_is_found_when_compiling(void **state)
{
    static const fault faults[] = {
        FAULT("1 +«»", SYNTAX, "expected a number, a name or '(', but the formula ends"),
        FAULT("2 * «(»3 + 4", SYNTAX, "unclosed '(': expected ')' before the end"),
        FAULT("(1 + 2)«)»", SYNTAX, "this ')' has no '(' before it"),
        FAULT("1 + 2«)» * 3", SYNTAX, "this ')' has no '(' before it"),
        FAULT("1 +«)»", SYNTAX, "this ')' has no '(' before it"),
        FAULT("1 + 2«)» + (3", SYNTAX, "this ')' has no '(' before it"),
        FAULT("1 * «*» 2", SYNTAX, "expected a number, a name or '(', but found '*'"),
        FAULT("(1«,» 2)", SYNTAX, "expected an operator, but found ','",
              "a comma only separates a function's arguments"),
        FAULT("1 «，» 2", SYNTAX, "expected an operator, but found ','",
              "a comma only separates a function's arguments"),
        FAULT("x ? 1«»", SYNTAX, "expected the ':' that goes with '?', but the formula ends"),
        FAULT("1 «:» 2", SYNTAX, "expected an operator, but found ':'"),
        FAULT("1 + «\xFF» + 2", TX_ERROR_ENCODING,
              "the expression is not valid UTF-8 at byte offset 4"),
    };
    check_faults(*state, TX_FORMULA, COMPILING, faults);
}

static void unknown_words_get_a_hint(void **state)
{
    static const fault faults[] = {
        FAULT("«sine»(1)", NAME, "unknown function 'sine'", "did you mean 'sin'?"),
        FAULT("1 + «distanse»(0, 0, 3, 4)", NAME, "unknown function 'distanse'",
              "did you mean 'distance'?"),
        FAULT("IsPointInCone(«bos», x, 90°, 15, v)", NAME,
              "unknown name 'bos': expected a number, but this is plain text",
              "did you mean 'boss'?"),
        FAULT("d(v, «bos»)", NAME, "unknown name 'bos': expected a number, but this is plain text",
              "did you mean 'boss'?"),
        FAULT("(v - «bos»).r", NAME,
              "unknown name 'bos': expected a number, but this is plain text",
              "did you mean 'boss'?"),
        FAULT("rotate(2 * «bos», 1)", NAME,
              "unknown name 'bos': expected a number, but this is plain text",
              "did you mean 'boss'?"),
        FAULT("«bos.x» + 1", NAME,
              "unknown name 'bos.x': expected a number, but this is plain text",
              "did you mean 'boss'?"),
        FAULT("«1e999»", VALUE, "'1e999' is not a number, or is too large"),
        FAULT("«x.r»", NAME, "unknown name 'x.r': expected a number, but this is plain text",
              "only a vector has parts, and 'x' is a number"),
        FAULT("«twise»(1)", NAME, "unknown function 'twise'", "did you mean 'twice'?"),
        FAULT("x ? 1 : «qwerty»(1)", NAME, "unknown function 'qwerty'"),
        FAULT("1 + «bos»", NAME, "unknown name 'bos': expected a number, but this is plain text",
              "did you mean 'boss'?"),
        FAULT("1 + «pie»", NAME, "unknown name 'pie': expected a number, but this is plain text",
              "did you mean 'pi'?"),
        FAULT("1 + «sqrt»", NAME, "unknown name 'sqrt': expected a number, but this is plain text",
              "it is sqrt(a)"),
        FAULT("«目标» + 1", NAME, "unknown name '目标': expected a number, but this is plain text",
              "give it a value, or write ${目标} for a capture or ${v:目标} for a variable"),
        FAULT("1 + «7CD2»", VALUE, "'7CD2' is not a number, or is too large",
              "hex digits need 0x before them"),
        FAULT("«1.2.3» + 1", VALUE, "'1.2.3' is not a number, or is too large"),
        FAULT("«hex2dec(xyz)»", VALUE, "'hex2dec' cannot read 'xyz'",
              "it takes 1 to 16 hex digits"),
    };
    check_faults(*state, TX_FORMULA, COMPILING, faults);
}

static void a_wrong_call_shows_the_signature(void **state)
{
    static const fault faults[] = {
        FAULT("1 + «sin(1, 2)»", ARGUMENTS, "too many arguments for 'sin': 2 given",
              "it is sin(θ)"),
        FAULT("«atan2(1)»", ARGUMENTS, "too few arguments for 'atan2': 1 given",
              "it is atan2(x, y)"),
        FAULT("«d(1, 2, 3)»", ARGUMENTS, "an odd number of arguments for 'd': 3 given",
              "it is d(x1, y1, ..., x2, y2, ...)"),
        FAULT("«twice()»", ARGUMENTS, "too few arguments for 'twice': 0 given",
              "it takes 1 to 2 numbers"),
        FAULT("sin(«v»)", TYPE, "'sin' needs a number here, but this is a vector", "it is sin(θ)"),
        FAULT("roundvec(1, «v»)", TYPE, "'roundvec' needs a number here, but this is a vector",
              "it is roundvec(dx, dy, n, digits=0)"),
        FAULT("rotate(1, «v»)", TYPE, "'rotate' needs a number here, but this is a vector",
              "it is rotate(v, θ)"),
    };
    check_faults(*state, TX_FORMULA, COMPILING, faults);
}

static void a_misplaced_vector_is_found_when_compiling(void **state)
{
    static const char hint[] = "take its length with .r, or a part with .x or .y";
    static const fault faults[] = {
        FAULT("«v + 1»", TYPE, "a vector and a number cannot be added or subtracted"),
        FAULT("«v * v»", TYPE, "two vectors cannot be multiplied: use dot or cross"),
        FAULT("«x ? v : 1»", TYPE, "a choice must be between two numbers or two vectors"),
        FAULT("«v» > 1", TYPE, "'>' needs a number here, but this is a vector", hint),
        FAULT("1 / «v»", TYPE, "'/' needs a number here, but this is a vector", hint),
        FAULT("«v» ? 1 : 2", TYPE, "'?' needs a number here, but this is a vector", hint),
        FAULT("«v» == v", TYPE, "'==' needs a number here, but this is a vector", hint),
        FAULT("-«v» ^ 2", TYPE, "'^' needs a number here, but this is a vector", hint),
        FAULT("«(x).r»", TYPE, "'.r' needs a vector, but this is a number"),
        FAULT("«v.z»", TYPE, "a vector has no part '.z'",
              "its parts are .x, .y, .r and .θ (or .heading)"),
    };
    check_faults(*state, TX_FORMULA, COMPILING, faults);
}

static void the_step_that_fails_is_blamed(void **state)
{
    static const fault faults[] = {
        FAULT("1 + «x/y»", MATH, "division by zero"),
        FAULT("1 + «x %% y»", MATH, "division by zero"),
        FAULT("1 + «x // y»", MATH, "division by zero"),
        FAULT("y ? x/y : 1 + «x%y»", MATH, "division by zero"),
        FAULT("min(1, «x/y») > 0", MATH, "division by zero"),
        FAULT("2 × «1 ÷ y» − 1", MATH, "division by zero"),
        FAULT("1 + «√(-x)»", MATH, "a negative number has no square root"),
        FAULT("«(-x)^0.5»", MATH, "a negative number has no fractional powers"),
        FAULT("«y^-1»", MATH, "division by zero: 0 has no negative powers"),
        FAULT("1 + «10^(200x)»", MATH, "the result is too large"),
        FAULT("«1e30 & x»", MATH, "an operand of a bit operator does not fit 64 bits"),
        FAULT("1 + «sqrt(-x)»", MATH, "'sqrt' has no finite result for these arguments",
              "a must not be negative"),
        FAULT("«normalize(v * y)».x", MATH, "'normalize' has no finite result for these arguments",
              "a zero vector has no direction"),
        FAULT("0 * «boss»", MATH, "the input 'boss' is not a finite number"),
        FAULT("«twice(-x)» + 1", TX_ERROR_HOST, "the host's function 'twice' failed"),
    };
    check_faults(*state, TX_FORMULA, RUNNING, faults);
    check_fault(*state, TX_FORMULA, COMPILING,
                &(fault)FAULT("x + «1/0»", MATH, "division by zero"));
}

static void a_fault_in_pasted_text_shows_that_text(void **state)
{
    static const fault faults[] = {
        FAULT("1 + «6 / ${zero}»", MATH, "division by zero", "", "1 + «6 / 0»"),
        FAULT("${n: «1/${zero}»} + 1", MATH, "division by zero", "", "«1/0»"),
        FAULT("1 + «${word}» * 2", NAME,
              "unknown name 'in': expected a number, but this is plain text", "", "1 + «in» * 2"),
        FAULT("«sin(${xy})»", ARGUMENTS, "too many arguments for 'sin': 2 given", "it is sin(θ)",
              "«sin(3, 4)»"),
        FAULT("${neg} + «qwerty»(1)", NAME, "unknown function 'qwerty'", "", "-3 + «qwerty»(1)"),
        FAULT("${neg} + «(»1", SYNTAX, "unclosed '(': expected ')' before the end", "",
              "-3 + «(»1"),
        FAULT("x ? 1 : «${qwerty}»", NAME, "unknown capture 'qwerty'",
              "a capture is a group of the trigger's regex; a variable is written ${v:qwerty}"),
    };
    check_faults(*state, TX_FORMULA, RUNNING, faults);
}

static void faults_of_templates(void **state)
{
    static const fault sure[] = {
        FAULT("目标距离 ${n: «sine»(0)}", NAME, "unknown function 'sine'", "did you mean 'sin'?"),
        FAULT("a ${«qwerty»:x} b", NAME, "unknown prefix 'qwerty'"),
        FAULT("${«vv»:x}", NAME, "unknown prefix 'vv'", "did you mean 'v'?"),
        FAULT("a «${}» b", SYNTAX, "expected a name between '${' and '}'"),
        FAULT("${f:«lenght»:a}", NAME, "unknown string function 'lenght'",
              "did you mean 'length'?"),
        FAULT("${f:«length»}", SYNTAX, "expected ':' and a text after the function",
              "it is ${f:name(args):text}; write a ')' in the args as __RP__"),
        FAULT("${f:«pick»:a}", ARGUMENTS, "too few arguments for 'pick': 0 given",
              "it is pick(i, sep=\",\")"),
        FAULT("${l:a.«sise»}", NAME, "unknown list method 'sise'", "did you mean 'size'?"),
        FAULT("${l:«a»}", SYNTAX, "expected [index] or .method after the list"),
        FAULT("${l:a[«1/0»]}", MATH, "division by zero"),
        FAULT("${if: «1 ? a»}", SYNTAX, "expected a ':' in this choice",
              "it is ${if: condition ? yes : no}"),
        FAULT("${_me.«nmae»}", NAME, "unknown entity property 'nmae'", "did you mean 'Name'?"),
    };
    static const fault late[] = {
        FAULT("a «${_sinse}»", NAME, "unknown special name '_sinse'", "did you mean '_since'?"),
        FAULT("a «${wrod}» b", NAME, "unknown capture 'wrod'", "did you mean 'word'?"),
        FAULT("a «${!pl:b[1]}»", VALUE, "there is no persistent list 'b'"),
        FAULT("a «${n: x^100}»", MATH, "the result is too large to print: 2^96 or more"),
    };
    check_faults(*state, TX_TEMPLATE, COMPILING, sure);
    check_faults(*state, TX_TEMPLATE, RUNNING, late);
}

static void assert_valid_utf8(plugin *host, const char *text)
{
    assert_int_equal(tx_set(host->state, TX_SCALARS, "probe", text, TX_STRLEN, NULL), TX_OK);
}

static void long_texts_are_cut_around_the_fault_and_between_characters(void **state)
{
    plugin *host = *state;
    for (size_t shift = 0; shift < 3; shift++) {
        char *padding = repeated("", " ", shift, ""), *start = repeated(padding, "√", 300, "1+1/0");
        char *value = repeated(start, "*1", 300, "");
        plugin_set(host, TX_CAPTURES, "long", value);
        assert_string_equal(plugin_evaluate(host, TX_FORMULA, "1 + ${long}"), "!math");
        assert_int_equal(host->error.start, 4);
        assert_int_equal(host->error.end, 11);
        assert_int_equal(host->error.pasted_end - host->error.pasted_start, 3);
        assert_memory_equal(host->error.pasted + host->error.pasted_start, "1/0", 3);
        assert_valid_utf8(host, host->error.pasted);
        free(padding), free(start), free(value);
    }
    char *word = repeated("a", "北", 500, "");
    assert_formula(host, word, "!unknown-name");
    assert_contains(host->error.message, "is plain text");
    assert_valid_utf8(host, host->error.message);
    free(word);
}

static void invalid_utf8_is_refused_at_its_first_byte(void **state)
{
    plugin *host = *state;
    static const char *const sources[] = {
        "北\x80",         "北\xC0\xAF",         "北\xE5\x8C",         "北\xED\xA0\x80",
        "北\xE0\x80\x80", "北\xF4\x90\x80\x80", "北\xF0\x80\x80\x80", "北\xC3("};
    for (size_t i = 0; i < COUNT(sources); i++) {
        assert_template(host, sources[i], "!encoding");
        assert_int_equal(host->error.start, 3);
    }
}

static void success_leaves_the_error_as_it_was(void **state)
{
    plugin *host = *state;
    static const char *const sources[] = {"x ? 1 : 1/0", "${word} ?? 2π", "max${empty}(${xy})",
                                          "${neg} ${empty}+ 1", "${n: 0${empty}} == 0"};
    tx_error before;
    memset(&before, '#', sizeof before);
    for (size_t i = 0; i < 2 * COUNT(sources); i++) {
        memcpy(&host->error, &before, sizeof before);
        tx_vm_set_option(host->vm, TX_OPTION_ALWAYS_PASTE, i % 2);
        assert_int_not_equal(plugin_evaluate(host, TX_FORMULA, sources[i / 2])[0], '!');
        assert_memory_equal(&host->error, &before, sizeof before);
    }
}

static void lookalikes_count_only_in_the_formulas_own_text(void **state)
{
    plugin *host = *state;
    assert_formula(host, "max（1，\t6 ÷ 2）\u00A0×\u30002 − 1", "5");
    assert_formula(host, "${neg} × 2", "-6");
    assert_template(host, "（1，2）× ${n: 2 × 3}", "（1，2）× 6");
    assert_formula(host, "a×b == a×b", "1");
}

static void statuses_have_lasting_names(void **state)
{
    (void)state;
    static const char *const names[] = {
        "ok",    "syntax", "unknown-name", "argument-count", "type",   "math",
        "value", "regex",  "encoding",     "limit",          "host",   "memory",
        "busy",  "usage",  "unsupported",  "not-in-game",    "unknown"};
    for (size_t i = 0; i < COUNT(names); i++)
        assert_string_equal(tx_status_name((tx_status)i), names[i]);
    assert_string_equal(tx_status_name((tx_status)-1), "unknown");
}

#define error_test(test) cmocka_unit_test_setup_teardown(test, set_up, plugin_tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        error_test(bad_syntax_is_found_when_compiling),
        error_test(unknown_words_get_a_hint),
        error_test(a_wrong_call_shows_the_signature),
        error_test(a_misplaced_vector_is_found_when_compiling),
        error_test(the_step_that_fails_is_blamed),
        error_test(a_fault_in_pasted_text_shows_that_text),
        error_test(faults_of_templates),
        error_test(long_texts_are_cut_around_the_fault_and_between_characters),
        error_test(invalid_utf8_is_refused_at_its_first_byte),
        error_test(success_leaves_the_error_as_it_was),
        error_test(lookalikes_count_only_in_the_formulas_own_text),
        cmocka_unit_test(statuses_have_lasting_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
