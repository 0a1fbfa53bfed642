#include "cli/workspace.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "cli/diagnostic.h"
#include "cli/input.h"
#include "cli/terminal.h"

/* ---- Bare names ---- */

bare_name *names_find(const name_list *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->items[i].name, name) == 0)
            return &names->items[i];
    return NULL;
}

static bare_name *append(name_list *names, const char *name)
{
    names->items = must_have(realloc(names->items, (names->count + 1) * sizeof(bare_name)));
    names->items[names->count] = (bare_name){.name = must_have(strdup(name))};
    return &names->items[names->count++];
}

void names_set(name_list *names, const char *name, tx_result value)
{
    bare_name *item = names_find(names, name);
    (item ? item : append(names, name))->value = value;
}

void names_remove(name_list *names, const char *name)
{
    bare_name *item = names_find(names, name);
    if (!item)
        return;
    free(item->name);
    names->count--;
    memmove(item, item + 1, (size_t)(names->items + names->count - item) * sizeof *item);
}

name_list names_copy(const name_list *names)
{
    name_list copy = {0};
    for (size_t i = 0; i < names->count; i++) {
        bare_name *item = append(&copy, names->items[i].name);
        item->value = names->items[i].value;
        item->meaning = names->items[i].meaning;
    }
    return copy;
}

void names_free(name_list *names)
{
    for (size_t i = 0; i < names->count; i++)
        free(names->items[i].name);
    free(names->items);
    *names = (name_list){0};
}

bool names_alike(const name_list *a, const name_list *b)
{
    if (a->count != b->count)
        return false;
    for (size_t i = 0; i < a->count; i++) {
        const bare_name *twin = names_find(b, a->items[i].name);
        if (!twin || twin->value.type != a->items[i].value.type)
            return false;
    }
    return true;
}

/* ---- The workspace ---- */

static void start_engine(workspace *space, tx_engine *engine)
{
    space->engine = engine;
    space->vm = must_have(tx_vm_new(engine, space->state));
    tx_vm_set_option(space->vm, TX_OPTION_ALWAYS_PASTE, space->always_paste);
}

static void stop_engine(workspace *space)
{
    tx_vm_free(space->vm);
    tx_engine_free(space->engine);
    names_free(&space->names);
}

void workspace_init(workspace *space, bool always_paste)
{
    tx_engine *engine = must_have(tx_engine_new(system_config()));
    *space = (workspace){.state = must_have(tx_state_new(engine)), .always_paste = always_paste};
    start_engine(space, engine);
}

void workspace_free(workspace *space)
{
    stop_engine(space);
    tx_state_free(space->state);
    *space = (workspace){0};
}

void workspace_set_state(workspace *space, tx_state *state)
{
    tx_vm_set_state(space->vm, state);
    tx_state_free(space->state);
    space->state = state;
}

static bool bind_one(tx_engine *engine, bare_name *item, tx_error *error)
{
    /* Captures are often called 1 and 2, which as bare names would change arithmetic. */
    if (tx_is_digit(item->name[0]))
        return tx_fail(error, TX_ERROR_NAME, "the name '%.60s' starts with a digit", item->name);
    item->slot = item->value.type == TX_VECTOR ? tx_bind_vector(engine, item->name, error)
                                               : tx_bind_number(engine, item->name, error);
    return item->slot >= 0;
}

static bool replace_engine(workspace *space, const name_list *names, tx_error *error)
{
    tx_engine *engine = must_have(tx_engine_new(system_config()));
    name_list bound = names_copy(names);
    for (size_t i = 0; i < bound.count; i++) {
        if (!bind_one(engine, &bound.items[i], error)) {
            names_free(&bound);
            tx_engine_free(engine);
            return false;
        }
    }
    stop_engine(space);
    start_engine(space, engine);
    space->names = bound;
    return true;
}

bool workspace_set_names(workspace *space, const name_list *names, tx_error *error)
{
    if (!names_alike(&space->names, names) && !replace_engine(space, names, error))
        return false;

    double *inputs = tx_vm_inputs(space->vm);
    for (size_t i = 0; i < names->count; i++) {
        bare_name *item = names_find(&space->names, names->items[i].name);
        item->value = names->items[i].value;
        item->meaning = names->items[i].meaning;
        inputs[item->slot] = item->value.x;
        if (item->value.type == TX_VECTOR)
            inputs[item->slot + 1] = item->value.y;
    }
    return true;
}

bool workspace_bind(workspace *space, const char *name, tx_result value, tx_error *error)
{
    name_list names = names_copy(&space->names);
    names_set(&names, name, value);
    bool bound = workspace_set_names(space, &names, error);
    names_free(&names);
    return bound;
}

void workspace_unbind(workspace *space, const char *name)
{
    tx_error ignored; /* the other names have been bound before */
    name_list names = names_copy(&space->names);
    names_remove(&names, name);
    workspace_set_names(space, &names, &ignored);
    names_free(&names);
}

bool workspace_evaluate(workspace *space, tx_mode mode, const char *source, size_t length,
                        tx_result *result, tx_error *error)
{
    tx_program *program = tx_vm_compile(space->vm, mode, source, length, error);
    bool succeeded = program && tx_run(space->vm, program, result, error) == TX_OK;
    tx_program_free(program);
    return succeeded;
}

bool workspace_evaluate_point(workspace *space, const char *text, tx_result *point)
{
    char *formula = format_text("vec(%s)", text);
    bool succeeded = workspace_evaluate(space, TX_FORMULA, formula, TX_STRLEN, point, NULL);
    free(formula);
    return succeeded && point->type == TX_VECTOR;
}

char *result_text(const tx_result *result)
{
    if (result->type == TX_TEXT)
        return must_have(strdup(result->text));
    char x[TX_NUMBER_SIZE], y[TX_NUMBER_SIZE];
    tx_format_number(result->x, x);
    tx_format_number(result->type == TX_VECTOR ? result->y : 0, y);
    return result->type == TX_VECTOR ? format_text("%s, %s", x, y) : must_have(strdup(x));
}

void print_result(FILE *stream, const tx_result *result)
{
    char *text = result->type == TX_TEXT ? NULL : result_text(result);
    terminal_write_result(stream, text ? text : result->text, text ? strlen(text) : result->length);
    free(text);
}

/* ---- State files ---- */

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

bool state_file_add(workspace *space, const char *path, problem *why)
{
    json_t *root = state_file_parse(path, why);
    name_list names = names_copy(&space->names);
    tx_error error;
    bool loaded =
        root && state_from_json(root, space->state, &names, why) &&
        (workspace_set_names(space, &names, &error) || fail_with(why, "names: %s", error.message));
    names_free(&names);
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
