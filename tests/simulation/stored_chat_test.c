/* A stranger's ${...} stays text wherever a trigger stores it, and the pack's own is expanded. */
#include <stdlib.h>
#include <string.h>

#include "support/command.h"
#include "support/plugin.h"
#include "support/simulation.h"
#include "trigex/state_file.h"

#define CHAT "${v:secret} $5 ¤{v:secret}"

#define ACTION(type, op, more) "<Action ActionType='" type "' " type "Op='" op "' " more "/>"
#define SET(name, text) \
    ACTION("Variable", "SetString", "VariableName='" name "' VariableExpression='" text "'")
#define CHANGE(type, op, name, target, text, more) \
    ACTION(type, op, type "Name='" name "' " type "Target='" target "' " more " " text)
#define LIST(op, name, target, text) \
    CHANGE("ListVariable", op, name, target, "ListVariableExpression='" text "'", \
           "ListVariableIndex='1'")
#define DICT(op, name, target, key, text) \
    CHANGE("DictVariable", op, name, target, "DictVariableValue='" text "'", \
           "DictVariableKey='" key "'")
#define TABLE(op, name, target, text) \
    CHANGE("TableVariable", op, name, target, "TableVariableExpression='" text "'", \
           "TableVariableY='1'")
#define PUSHED LIST("Push", "a", "", "${m}")
#define SHOWN "<Action ActionType='TextAura' TextAuraName='a' TextAuraExpression='${m}'/>"
#define BUILT TABLE("Build", "", "a", ",|${m}")

static const struct {
    const char *actions, *source, *said;
} cases[] = {
    {SET("a", "${m}") SET("b", "${v:a}"), "${v:b}", CHAT},
    {SET("a", "${m}"), "${f:toupper:${v:a}}", "${V:SECRET} $5 ¤{V:SECRET}"},
    {SET("a", "${f:trim:${m}}\n"), "${f:length:${v:a}}", "27"},
    {SET("a", "¤{v:secret} ${m}"), "${v:a}", "private " CHAT},
    {SET("a", "¤{f:toupper:${m}}"), "${v:a}", "${V:SECRET} $5 ¤{V:SECRET}"},
    {SET("a", "[\"${m}\"]") CHANGE("Variable", "QueryJsonPath", "a", "",
                                   "VariableExpression='$[0]'", "VariableJsonTarget='b'"),
     "${v:b}", CHAT},
    {PUSHED, "${l:a[1]} ${l:a.join}", CHAT " " CHAT},
    {PUSHED LIST("Push", "a", "", "¤{v:secret}"), "${l:a[2]} ${l:a.get(2)}", "private private"},
    {PUSHED LIST("Push", "a", "", "¤{v:secret}") LIST("Join", "a", "b", "-"), "${v:b}",
     CHAT "-private"},
    {PUSHED LIST("PopFirst", "a", "b", ""), "${v:b}", CHAT},
    {PUSHED LIST("Copy", "a", "b", "") LIST("InsertList", "b", "c", ""), "${l:c[1]}", CHAT},
    {PUSHED PUSHED LIST("SortAlphaAsc", "a", "", "") LIST("Filter", "a", "b", "1"), "${l:b[2]}",
     CHAT},
    {PUSHED LIST("SetAll", "a", "", "${_this}!"), "${l:a[1]}", CHAT "!"},
    {SET("a", "${m}") LIST("Split", "a", "b", "} $"), "${l:b[1]}|${l:b[2]}",
     "${v:secret|5 ¤{v:secret}"},
    {LIST("Build", "", "a", "${m}"), "${l:a[1]}|${l:a.size}", "{v:secret} |2"},
    {DICT("Set", "a", "", "${m}", "${m}") DICT("Merge", "a", "b", "", ""),
     "${d:b[${m}]} ${d:b.joinkeys} ${d:b.keyof(${m})}", CHAT " " CHAT " " CHAT},
    {DICT("Build", "", "a", "", "=,${m}=1") DICT("SetAll", "a", "", "k", "${_key}"), "${d:a[k]}",
     CHAT},
    {BUILT TABLE("Append", "a", "b", ""), "${t:b[1][1]} ${t:b.hjoin}", CHAT " " CHAT},
    {BUILT TABLE("InsertLine", "a", "", ",${m}") TABLE("Filter", "a", "b", "1"), "${l:b.join(-)}",
     CHAT "-" CHAT},
    {SHOWN SET("a", "${_textaura[a].text}"), "${v:a}", CHAT},
    {DICT("GetEntity", "a", "", "Name", "10FF0001"), "${d:a[Name]}", "${v:secret}"},
};

static bool write_bytes(void *stream, const char *bytes, size_t length)
{
    return fwrite(bytes, 1, length, stream) == length;
}

/* Fills the plugin's state through a state file, which the simulator writes from a copy. */
static void save_and_load(tx_simulator *simulator, plugin *host)
{
    char *json;
    size_t length;
    FILE *stream = open_memstream(&json, &length);
    assert_int_equal(tx_simulator_write_state(simulator, NULL, 0, write_bytes, stream, NULL),
                     TX_OK);
    fclose(stream);
    tx_state_clear(host->state);
    assert_int_equal(tx_state_read(host->state, json, length, NULL, NULL, NULL), TX_OK);
    free(json);
}

/* Runs the actions on a line of chat, and then speaks the source. */
static void play(simulation *run, const char *actions, const char *source)
{
    static const char log[] =
        "03|2025-03-01T20:15:00.0000000+01:00|10FF0001|${v:secret}|13|64|0000|49|World|0|0|1|1|1|1|||100|100|0|0|\n"
        "00|2025-03-01T20:15:01.0000000+01:00|000E|Stranger|note " CHAT "|\n";
    char pack[4096];
    int length = snprintf(
        pack, sizeof pack,
        "<TriggernometryExport><ExportedTrigger Enabled='true' Name='A' Sequential='true' "
        "RegularExpression='note (?&lt;m>.*)'><Actions>" SET(
            "secret",
            "private") "%s"
                       "<Action ActionType='UseTTS' UseTTSTextExpression='%s'/></Actions></ExportedTrigger></TriggernometryExport>",
        actions, source);
    assert_true(open_simulation(run, pack, (size_t)length));
    assert_int_equal(play_lines(run, log, strlen(log)), TX_OK);
}

static void chat_stays_text_through_every_operation_and_a_saved_state(void **state)
{
    plugin *host = *state;
    for (size_t i = 0; i < COUNT(cases); i++) {
        simulation run = {.engine = host->engine};
        play(&run, cases[i].actions, cases[i].source);
        char expected[256];
        snprintf(expected, sizeof expected, " A tts %s\n", cases[i].said);
        assert_contains(run.text, expected);

        save_and_load(run.simulator, host);
        close_simulation(&run);
        plugin_set(host, TX_CAPTURES, "m", CHAT);
        assert_template(host, cases[i].source, cases[i].said);
    }
}

static void chat_stays_text_as_the_zone_of_a_fired_trigger(void **state)
{
    plugin *host = *state;
    plugin_set(host, TX_SCALARS, "secret", "private");
    plugin_set(host, TX_SPECIALS, "_zone", CHAT);
    assert_template(host, "${_zone}", CHAT);
}

static void incrementing_does_not_compute_game_text(void **state)
{
    simulation run = {.engine = ((plugin *)*state)->engine};
    play(&run,
         SET("secret", "41") SET("a", "${_entity[10FF0001].Name}")
             ACTION("Variable", "Increment", "VariableName='a'"),
         "${v:a}");
    assert_contains(run.text, "cannot increment '${v:secret}'");
    close_simulation(&run);
}

static void a_host_can_store_chat_as_text(void **state)
{
    plugin *host = *state;
    plugin_set(host, TX_SCALARS, "secret", "private");
    plugin_set(host, TX_CAPTURES, "m", CHAT);
    tx_result result;
    const tx_program *program = plugin_compile(host, TX_TEMPLATE, "¤{v:secret} ${m}");
    assert_int_equal(tx_run_to_store(host->vm, program, &result, NULL), TX_OK);
    plugin_set(host, TX_SCALARS, "a", result.text);
    tx_copy(host->state, TX_SCALARS, "b", host->state, TX_CAPTURES, "m", NULL);
    assert_template(host, "${v:a} ${v:b}", "private " CHAT " " CHAT);
    tx_item item;
    tx_get(host->state, TX_SCALARS, "a", 1, 1, &item);
    assert_string_equal(item.text, "${v:secret} " CHAT);

    plugin_set(host, TX_CAPTURES, "m", "${v:secret}");
    tx_copy(host->state, TX_SCALARS, "b", host->state, TX_CAPTURES, "m", NULL);
    tx_vm_set_option(host->vm, TX_OPTION_EXPAND_GAME_TEXT, true);
    assert_template(host, "${v:b}", "private");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        plugin_test(chat_stays_text_through_every_operation_and_a_saved_state),
        plugin_test(chat_stays_text_as_the_zone_of_a_fired_trigger),
        plugin_test(incrementing_does_not_compute_game_text),
        plugin_test(a_host_can_store_chat_as_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
