/* The state file: one that loads must survive saving and loading. */
#include <stdlib.h>
#include <string.h>

#include "fuzz/target.h"
#include "trigex/state_file.h"

static bool write_bytes(void *stream, const char *bytes, size_t length)
{
    return fwrite(bytes, 1, length, stream) == length;
}

/* The caller frees it. */
static char *saved(const tx_state *state)
{
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    require(tx_state_write(state, NULL, 0, write_bytes, stream, NULL) == TX_OK);
    fclose(stream);
    require(is_utf8(text, length));
    return text;
}

static void read_from(const tx_engine *engine, tx_state *state)
{
    static const char *const templates[] = {
        "${_me.Name, XYZ, Job, Role, Marker, TypeName, StatusIDs, PercentHP, HexAddress}",
        "${_party[1].DirTo(0, 0, 8)} ${_tgt.LocalToWorld(1, 2)} ${_entity[X > 0].StatusTimer(50)}",
        "${v:phase} ${l:order.join} ${d:side.joinall} ${t:spots.hjoin} ${env:x0} ${x} ${_since}"};
    tx_vm *vm = tx_vm_new(engine, state);
    for (size_t i = 0; i < sizeof templates / sizeof *templates; i++) {
        tx_program *program = tx_compile(engine, TX_TEMPLATE, templates[i], TX_STRLEN, NULL);
        tx_result result;
        if (tx_run(vm, program, &result, NULL) == TX_OK)
            require(is_utf8(result.text, result.length));
        tx_program_free(program);
    }
    tx_vm_free(vm);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const tx_engine *engine = shared_trial()->engine;
    tx_state *state = tx_state_new(engine);
    tx_error error;
    if (tx_state_read(state, data, size, NULL, NULL, &error) == TX_OK) {
        read_from(engine, state);
        char *expected = saved(state);
        tx_state_clear(state);
        if (tx_state_read(state, expected, strlen(expected), NULL, NULL, &error) != TX_OK)
            give_up(error.message, __FILE__, __LINE__);
        char *got = saved(state);
        require(strcmp(got, expected) == 0);
        free(got);
        free(expected);
    } else {
        require(error.message[0] != '\0');
    }
    tx_state_free(state);
    return 0;
}
