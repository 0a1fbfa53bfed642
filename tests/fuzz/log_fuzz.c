/* The log reader, and all that `trigex replay` does with what it reads. The input's length picks
 * the options, so that a log stays a log. */
#include "act/replay.h"
#include "cli/state_file.h"
#include "fuzz/target.h"

static const char call_out[] =
    "${1} ${_me.Name, XYZ, Heading, Job, StatusIDs, Marker, CastTime, PercentHP} ${_zone} "
    "${_party[2].Name} ${_tgt.StatusTimer(0x4F)} ${_entity[${1}].Name} ${_event} ${_timestampms} "
    "${_wm[A].xy} ${_tm2id[Attack1]} ${_ffxivtime}";

static bool on_match(void *unused, size_t number, const act_line *line, act_text text)
{
    (void)unused;
    require(number > 0 && is_utf8(line->raw.bytes, line->raw.length));
    require(is_utf8(text.bytes, text.length));
    return true;
}

static void on_failure(void *unused, size_t number, act_stage stage, const tx_error *error)
{
    (void)unused, (void)stage;
    require(number > 0 && is_utf8_string(error->message));
}

static void on_bad_line(void *unused, size_t number, const char *message)
{
    (void)unused;
    require(number > 0 && message[0] != '\0' && is_utf8_string(message));
}

/* Whatever a log has left in the state, a state file can hold it. */
static void on_snapshot(void *state)
{
    json_t *root = state_to_json(state, &(name_list){0});
    tx_state *copy = tx_state_new(shared_trial()->engine);
    problem why;
    if (!state_from_json(root, copy, &(name_list){0}, &why))
        give_up(why.message, __FILE__, __LINE__);
    tx_state_free(copy);
    json_decref(root);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const tx_regex *regex;
    static const tx_program *text;
    const tx_engine *engine = shared_trial()->engine;
    if (!regex) {
        regex = tx_regex_new(engine, "[:|]([14][0-9A-F]{7})|$", TX_STRLEN, NULL);
        text = tx_compile(engine, TX_TEMPLATE, call_out, TX_STRLEN, NULL);
    }
    act_moment moment;
    require(regex && text && act_read_moment(act_text_of("20:15:07"), &moment));

    tx_state *state = tx_state_new(engine);
    act_replay replay = {.vm = tx_vm_new(engine, state),
                         .state = state,
                         .viewer = size & 1 ? "Beta Healer" : NULL,
                         .regex = regex,
                         .network = size & 2,
                         .text = text,
                         .snapshot_at = size & 4 ? &moment : NULL,
                         .user = state,
                         .match = on_match,
                         .failure = on_failure,
                         .bad_line = on_bad_line,
                         .snapshot = on_snapshot};
    FILE *file = open_bytes(data, size);
    act_replay_totals totals;
    char failure[ACT_PROBLEM_SIZE];
    if (act_replay_log(&replay, file, &totals, failure))
        require(totals.matches <= totals.lines);
    else
        require(failure[0] != '\0' && is_utf8_string(failure));
    fclose(file);
    tx_vm_free(replay.vm);
    tx_state_free(state);
    return 0;
}
