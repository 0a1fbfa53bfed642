/* Completion, colouring and signature help. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/plugin.h"

typedef struct notes {
    const char *source;
    char text[1024];
} notes;

#define NOTE(n, ...) \
    snprintf((n)->text + strlen((n)->text), sizeof(n)->text - strlen((n)->text), __VA_ARGS__)

static void note_completion(void *user, const tx_completion *completion)
{
    notes *n = user;
    NOTE(n, "%s%.*s%s", *n->text ? " " : "", (int)completion->start, n->source, completion->text);
}

static void completions_depend_on_the_place(void **state)
{
    /* The text, and that text as each completion would leave it. */
    static const char *const cases[][2] = {
        {"1+roundv", "1+roundvec("},
        {"max（1，bo", "max（1，boss"},
        {"90deg", "90°"},
        {"2 * relt", "2 * relθ("},
        {"predi", "predict("},
        {"hex2dec(bo", ""},
        {"freq(A4, bo", "freq(A4, boss"},
        {"${theta", "${θ"},
        {"${目", "${目标"},
        {"${_sincem", "${_sincems"},
        {"${ev: ph", "${ev: phase"},
        {"${l:or", "${l:order"},
        {"${?l:or", ""},
        {"${?l: 1.5, 2 .su", "${?l: 1.5, 2 .sum"},
        {"${l:order[bo", "${l:order[boss"},
        {"${d:side[bo", ""},
        {"${if: bo", "${if: boss"},
        {"${if: 1 ? bo", ""},
        {"${f:pick(1):bo", ""},
        {"${f:toup", "${f:toupper"},
        {"${_me.DistanceTo(1, bo", "${_me.DistanceTo(1, boss"},
        {"${_party[Al", "${_party[Al Bo"},
        {"${_party[headi", "${_party[Heading"},
        {"${_wm[A].headi", ""},
        {"${n:(${v:phase}} + bo", "${n:(${v:phase}} + boss"},
    };
    plugin *host = *state;
    plugin_bind_vector(host, "boss", 1, 2);
    plugin_set(host, TX_CAPTURES, "目标", "1");
    plugin_set(host, TX_SCALARS, "phase", "1");
    for (int i = 0; i < 2; i++)
        tx_list_push(host->state, TX_LISTS, "order", "a", 1, NULL);
    tx_entity_set_text(tx_entity_add(host->state, 1, NULL), tx_property("Name"), "Al Bo", TX_STRLEN,
                       NULL);
    for (size_t i = 0; i < COUNT(cases); i++) {
        notes n = {cases[i][0], ""};
        assert_int_equal(tx_complete(host->engine, host->state, TX_FORMULA, n.source, TX_STRLEN,
                                     note_completion, &n),
                         TX_OK);
        assert_string_equal(n.text, cases[i][1]);
    }
    notes n = {"go bo", ""};
    tx_complete(host->engine, NULL, TX_TEMPLATE, n.source, TX_STRLEN, note_completion, &n);
    assert_string_equal(n.text, "");
}

static void completions_come_from_every_layer_of_a_state(void **state)
{
    plugin *host = *state;
    tx_state *firing = tx_state_new(host->engine);
    tx_state_set_base(firing, host->state);
    plugin_set(host, TX_SCALARS, "phase", "1");
    plugin_set(host, TX_SCALARS, "pull", "1");
    tx_set(firing, TX_SCALARS, "pull", "2", TX_STRLEN, NULL);
    tx_entity_set_text(tx_entity_add(host->state, 1, NULL), tx_property("Name"), "Al Bo", TX_STRLEN,
                       NULL);
    notes variable = {"${v:p", ""}, entity = {"${_entity[A", ""};
    tx_complete(host->engine, firing, TX_TEMPLATE, variable.source, TX_STRLEN, note_completion,
                &variable);
    tx_complete(host->engine, firing, TX_TEMPLATE, entity.source, TX_STRLEN, note_completion,
                &entity);
    assert_string_equal(variable.text, "${v:pull ${v:phase");
    assert_string_equal(entity.text, "${_entity[Al Bo");
    tx_state_free(firing);
}

/* A letter for each tx_syntax; brackets and braces show their depth instead. */
static void note_segment(void *user, const tx_segment *segment)
{
    notes *n = user;
    char letter = "tno__fcipvsm"[segment->syntax];
    NOTE(n, "%c<%.*s>", letter == '_' ? '0' + (int)segment->depth : letter,
         (int)(segment->end - segment->start), n->source + segment->start);
}

static void assert_segments(plugin *host, tx_mode mode, const char *source, const char *expected)
{
    notes n = {source, ""};
    assert_int_equal(tx_highlight(host->engine, mode, source, TX_STRLEN, note_segment, &n), TX_OK);
    assert_string_equal(n.text, expected);
}

static void segments_have_their_class_and_depth(void **state)
{
    plugin *host = *state;
    plugin_bind_vector(host, "boss", 1, 2);
    assert_segments(host, TX_FORMULA, "sin (2π) >= boss.x + what",
                    "f<sin>0<(>n<2>c<π>0<)>o<>=>i<boss>o<.>m<x>o<+>t<what>");
    assert_segments(host, TX_FORMULA, "d（0x1F，.5e-3）)",
                    "f<d>0<（>n<0x1F>o<，>n<.5e>o<->n<3>0<）>0<)>");
    assert_segments(host, TX_TEMPLATE, "go (${f:pick(${n:$1}):a, b}}",
                    "t<go (>0<${>p<f>o<:>f<pick>1<(>2<${>p<n>o<:>v<$1>2<}>1<)>o<:>t<a, b>0<}>t<}>");
    assert_segments(host, TX_TEMPLATE, "${l:a[1+(2}${_entity[${id}].X, Y}${_since}",
                    "0<${>p<l>o<:>v<a>1<[>n<1>o<+>2<(>n<2>0<}>0<${>s<_entity>1<[>2<${>v<id>2<}>1<]>"
                    "o<.>m<X>o<,>m<Y>0<}>0<${>s<_since>0<}>");
    assert_segments(host, TX_FORMULA, "\xE2\x88", "t<\xE2\x88>");
}

static void note_signature(void *user, const tx_signature *signature)
{
    notes *n = user;
    NOTE(n, "%.*s %d [%.*s]", (int)(signature->end - signature->start),
         n->source + signature->start, (int)signature->argument,
         (int)(signature->param_end - signature->param_start),
         signature->topic->params + signature->param_start);
}

static void the_innermost_open_call_shows_its_parameter(void **state)
{
    static const char *const cases[][2] = {
        {"1 + ROUNDIR (", "ROUNDIR 0 [θ]"},
        {"roundir(max(1, 2), (3 + ${v:a", "roundir 1 [n]"},
        {"roundir(1, 2, 3, ", "roundir 3 []"},
        {"roundir(1, 2)", ""},
        {"nosuch(1", ""},
        {"IsPointInCone(boss, 1, ", "IsPointInCone 2 [spread]"},
        {"IsPointInCone(${x}, ${y}, 1, ", "IsPointInCone 3 [spread]"},
        {"IsPointInCone(100, ", "IsPointInCone 1 [source]"},
        {"IsPointInCircle(${_me.XY}, ", "IsPointInCircle 1 [r]"},
        {"projd(normalize(1, 2) * 2, ", "projd 1 [θ]"},
        {"projd(vec(1, 2).x, ", "projd 1 [y0]"},
        {"projd(d(boss, boss), boss.y, 1, ", "projd 3 [x]"},
        {"IsPointInPolygon(boss, boss, boss, boss, ", "IsPointInPolygon 4 [..., p]"},
        {"${f:padleft(0, ", "padleft 1 [n]"},
        {"${l:a.join(x, ", "join 1 [slices]"},
    };
    plugin *host = *state;
    plugin_bind_vector(host, "boss", 1, 2);
    for (size_t i = 0; i < COUNT(cases); i++) {
        notes n = {cases[i][0], ""};
        assert_int_equal(
            tx_signature_help(host->engine, TX_FORMULA, n.source, TX_STRLEN, note_signature, &n),
            TX_OK);
        assert_string_equal(n.text, cases[i][1]);
    }
}

static void running_out_of_memory_is_an_error(void **state)
{
    plugin *host = *state;
    char *source = repeated("", "sin(", 5000, "");
    notes n = {source, ""};
    for (size_t spared = 1; spared <= 2; spared++) {
        host->memory.fail_at = host->memory.requests + spared;
        assert_int_equal(
            tx_signature_help(host->engine, TX_FORMULA, source, TX_STRLEN, note_signature, &n),
            TX_ERROR_MEMORY);
        host->memory.fail_at = host->memory.requests + spared;
        assert_int_equal(
            tx_complete(host->engine, NULL, TX_FORMULA, source, TX_STRLEN, note_completion, &n),
            TX_ERROR_MEMORY);
    }
    assert_string_equal(n.text, "");
    free(source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        plugin_test(completions_depend_on_the_place),
        plugin_test(completions_come_from_every_layer_of_a_state),
        plugin_test(segments_have_their_class_and_depth),
        plugin_test(the_innermost_open_call_shows_its_parameter),
        plugin_test(running_out_of_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
