#include "cli/state_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/text_file.h"

json_t *state_file_parse(const char *path, problem *why)
{
    text_file *file = text_file_open(path);
    text_line all;
    tx_error error;
    read_status status = file ? text_file_rest(file, &all) : READ_FAILED;
    json_t *root = status == READ_OK ? tx_parse_state_file(all.text, all.length, &error) : NULL;
    if (status == READ_TOO_LONG)
        fail_with(why, "past the limit of %d MiB for a state file", FILE_LIMIT / MIB);
    else if (status != READ_OK)
        fail_with(why, "cannot read: %s", strerror(errno));
    else if (!root)
        fail_with(why, "%s", error.message);
    text_file_close(file);
    return root;
}

static void keep_name(void *names, const tx_bare_name *name)
{
    names_set(names, name->name, (tx_result){.type = name->type, .x = name->x, .y = name->y});
}

bool state_from_json(json_t *root, tx_state *state, name_list *names, problem *why)
{
    tx_error error;
    return tx_state_read_json(state, root, keep_name, names, &error) ||
           fail_with(why, "%s", error.message);
}

bool state_load_json(workspace *space, json_t *root, problem *why)
{
    tx_state *state = must_have(tx_state_new(space->engine));
    name_list names = {0};
    tx_error error;
    bool loaded =
        state_from_json(root, state, &names, why) &&
        (workspace_set_names(space, &names, &error) || fail_with(why, "names: %s", error.message));
    if (loaded)
        workspace_set_state(space, state);
    else
        tx_state_free(state);
    names_free(&names);
    return loaded;
}

bool state_file_load(workspace *space, const char *path, problem *why)
{
    json_t *root = state_file_parse(path, why);
    bool loaded = root && state_load_json(space, root, why);
    json_decref(root);
    return loaded;
}

static bool loads_as_state(const char *path)
{
    workspace scratch;
    problem why;
    workspace_init(&scratch, false);
    bool loaded = state_file_load(&scratch, path, &why);
    workspace_free(&scratch);
    return loaded;
}

const file_kind state_file_kind = {"{", loads_as_state,
                                   N_("it is not a state file, so it will not be replaced")};

static bool write_bytes(void *stream, const char *bytes, size_t length)
{
    return fwrite(bytes, 1, length, stream) == length;
}

static bool write_workspace(FILE *stream, void *content)
{
    const workspace *space = content;
    size_t count = space->names.count;
    tx_bare_name *names = must_have(calloc(count + 1, sizeof *names));
    for (size_t i = 0; i < count; i++) {
        const bare_name *each = &space->names.items[i];
        names[i] = (tx_bare_name){each->name, each->value.type, each->value.x, each->value.y};
    }
    tx_status status = tx_state_write(space->state, names, count, write_bytes, stream, NULL);
    free(names);
    return status == TX_OK;
}

bool state_file_save(const workspace *space, const char *path, problem *why)
{
    return save_file(path, &state_file_kind, write_workspace, (void *)space, why);
}
