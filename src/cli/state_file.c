#include "cli/state_file.h"

#include <errno.h>
#include <string.h>

#include "cli/atomic_file.h"
#include "cli/json_text.h"
#include "cli/text_file.h"

static json_t *parse_text(const text_line *all, problem *why)
{
    json_error_t error;
    json_t *root = json_parse(all->text, all->length, &error);
    if (!root)
        fail_with(why, "line %d, column %d: invalid JSON: %s", error.line, error.column,
                  error.text);
    return root;
}

static json_t *parse_and_close(text_file *file, problem *why)
{
    text_line all;
    json_t *root = NULL;
    read_status status = file ? text_file_rest(file, &all) : READ_FAILED;
    if (status == READ_OK)
        root = parse_text(&all, why);
    else if (status == READ_TOO_LONG)
        fail_with(why, "past the limit of %d MiB for a state file", FILE_LIMIT / MIB);
    else
        fail_with(why, "cannot read: %s", strerror(errno));
    text_file_close(file);
    return root;
}

json_t *state_file_parse(const char *path, problem *why)
{
    return parse_and_close(text_file_open(path), why);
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

static bool load_and_release(workspace *space, json_t *root, problem *why)
{
    bool loaded = root && state_load_json(space, root, why);
    json_decref(root);
    return loaded;
}

bool state_file_load(workspace *space, const char *path, problem *why)
{
    return load_and_release(space, state_file_parse(path, why), why);
}

bool state_load_memory(workspace *space, const void *bytes, size_t length, problem *why)
{
    return load_and_release(space, parse_and_close(text_file_of_memory(bytes, length), why), why);
}

static bool write_json(FILE *stream, void *root)
{
    json_write_indented(stream, root);
    return true;
}

bool state_file_save(const workspace *space, const char *path, problem *why)
{
    json_t *root = state_to_json(space->state, &space->names);
    bool saved = replace_file(path, write_json, root, why);
    json_decref(root);
    return saved;
}
