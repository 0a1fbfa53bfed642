/* The state file: one that loads must survive saving and loading, and one that does not must
 * leave the state as it was. */
#include <stdlib.h>
#include <string.h>

#include "cli/json_text.h"
#include "cli/state_file.h"
#include "fuzz/target.h"

/* What state_file_save() would write. The caller frees it. */
static char *saved(const workspace *space)
{
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    json_t *root = state_to_json(space->state, &space->names);
    json_write_indented(stream, root);
    json_decref(root);
    fclose(stream);
    require(is_utf8(text, length));
    return text;
}

static void read_from(workspace *space)
{
    static const char *const templates[] = {
        "${_me.Name, XYZ, Job, Role, Marker, TypeName, StatusIDs, PercentHP, HexAddress}",
        "${_party[1].DirTo(0, 0, 8)} ${_tgt.LocalToWorld(1, 2)} ${_entity[X > 0].StatusTimer(50)}",
        "${v:phase} ${l:order.join} ${d:side.joinall} ${t:spots.hjoin} ${env:x0} ${x} ${_since}"};
    tx_engine_set_limit(space->engine, TX_LIMIT_TEXT, 1 << 17);
    for (size_t i = 0; i < sizeof templates / sizeof *templates; i++) {
        tx_result result;
        tx_error error;
        if (workspace_evaluate(space, TX_TEMPLATE, templates[i], TX_STRLEN, &result, &error))
            require(is_utf8(result.text, result.length));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    workspace space;
    problem why;
    workspace_init(&space, false);
    tx_set(space.state, TX_SCALARS, "from before", "1", 1, NULL);
    char *expected = saved(&space);
    if (state_load_memory(&space, data, size, &why)) {
        read_from(&space);
        free(expected);
        expected = saved(&space);
        if (!state_load_memory(&space, expected, strlen(expected), &why))
            give_up(why.message, __FILE__, __LINE__);
    } else {
        require(why.message[0] != '\0');
    }
    char *got = saved(&space);
    require(strcmp(got, expected) == 0);
    free(got);
    free(expected);
    workspace_free(&space);
    return 0;
}
