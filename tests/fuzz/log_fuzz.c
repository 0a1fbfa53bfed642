/* The log reader and the world. The input's length picks the options and the size of the chunks,
 * so that a log stays a log. */
#include <stdlib.h>
#include <string.h>

#include "fuzz/target.h"
#include "trigex/fight.h"
#include "trigex/state_file.h"

static const char call_out[] =
    "${_me.Name, XYZ, Heading, Job, StatusIDs, Marker, CastTime, PercentHP} ${_zone} "
    "${_party[2].Name} ${_tgt.StatusTimer(0x4F)} ${_entity[IsEnemy = 1].Name} ${_systemtimems} "
    "${_wm[A].xy} ${_tm2id[Attack1]} ${_ffxivtime} ${_duration}";

static void on_warning(void *unused, size_t number, const char *message)
{
    (void)unused;
    require(number > 0 && message[0] != '\0' && is_utf8_string(message));
}

static void check_line(const tx_line *line)
{
    size_t length;
    const char *text = tx_line_network(line, &length);
    require(is_utf8(text, length) && text[length] == '\0');
    text = tx_line_parsed(line, &length);
    require(is_utf8(text, length) && text[length] == '\0');
    text = tx_line_field(line, tx_line_field_count(line) - 1, &length);
    require(is_utf8(text, length));
}

static bool write_bytes(void *stream, const char *bytes, size_t length)
{
    return fwrite(bytes, 1, length, stream) == length;
}

/* Whatever a log has left in the state, a state file can hold it. */
static void check_saving(const tx_engine *engine, const tx_state *state)
{
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    require(tx_state_write(state, NULL, 0, write_bytes, stream, NULL) == TX_OK);
    fclose(stream);
    tx_state *copy = tx_state_new(engine);
    tx_error error;
    if (tx_state_read(copy, text, length, NULL, NULL, &error) != TX_OK)
        give_up(error.message, __FILE__, __LINE__);
    tx_state_free(copy);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const tx_program *program;
    const tx_engine *engine = shared_trial()->engine;
    if (!program)
        program = tx_compile(engine, TX_TEMPLATE, call_out, TX_STRLEN, NULL);
    tx_state *state = tx_state_new(engine);
    tx_vm *vm = tx_vm_new(engine, state);
    tx_log *log = tx_log_new(engine, on_warning, NULL);
    tx_world *world = tx_world_new(state, on_warning, NULL);
    tx_vm_set_host(
        vm, &(tx_host){.size = sizeof(tx_host), .user = world, .parsed_special = tx_world_answer});
    tx_world_set_player(world, size & 1 ? "Beta Healer" : NULL, NULL);

    for (size_t at = 0, chunk = size & 2 ? size : 1 + size % 61;; at += chunk) {
        chunk = chunk < size - at ? chunk : size - at;
        if (tx_log_feed(log, data + at, chunk, NULL) != TX_OK)
            break;
        for (const tx_line *line; (line = tx_log_next(log));) {
            tx_result result;
            check_line(line);
            require(tx_world_apply(world, line, NULL) == TX_OK);
            if (tx_run(vm, program, &result, NULL) == TX_OK)
                require(is_utf8(result.text, result.length));
        }
        if (chunk == 0)
            break;
    }
    check_saving(engine, state);
    tx_world_free(world);
    tx_log_free(log);
    tx_vm_free(vm);
    tx_state_free(state);
    return 0;
}
