#include "cli/workspace.h"

#include <stdlib.h>
#include <string.h>

#include "base/typing.h"
#include "cli/input.h"
#include "cli/terminal.h"
#include "trigex/assign.h"

void workspace_init(workspace *space, bool always_paste)
{
    space->engine = must_have(tx_engine_new(system_config()));
    space->state = must_have(tx_state_new(space->engine));
    space->vm = must_have(tx_vm_new(space->engine, space->state));
    space->simulator = NULL;
    space->always_paste = always_paste;
    tx_vm_set_option(space->vm, TX_OPTION_ALWAYS_PASTE, always_paste);
}

static int assign_operand(workspace *space, const invocation *call, const char *word)
{
    tx_str name, value;
    tx_error error;
    if (!tx_split_assignment(tx_str_of(word), &name, &value))
        return usage_error(call, "expected NAME=VALUE, not '%s'; quote an expression with spaces",
                           word);
    return tx_assign_argument(space->engine, space->vm, word, &error) == TX_OK
               ? STATUS_OK
               : complain("%s: %s", word, error.message);
}

int open_workspace(workspace *space, const invocation *call, size_t first_assignment)
{
    workspace_init(space, option_given(call, &paste_option));

    problem why;
    for (const given_option *each = call->options; each < call->options + call->option_count;
         each++)
        if (each->which == &state_option && !state_file_add(space, each->value, &why))
            return complain("%s: %s", each->value, why.message);

    int status = STATUS_OK;
    for (size_t i = first_assignment; i < call->operand_count && status == STATUS_OK; i++)
        status = assign_operand(space, call, call->operands[i]);
    return status;
}

void workspace_free(workspace *space)
{
    tx_vm_free(space->vm);
    tx_state_free(space->state);
    tx_engine_free(space->engine);
    *space = (workspace){0};
}

void workspace_clear(workspace *space)
{
    tx_state_clear(space->state);
    for (const char *name = NULL; (name = tx_name_at(space->engine, 0));)
        tx_unbind(space->engine, name);
}

/* ---- Bare names ---- */

tx_result workspace_value(const workspace *space, const char *name)
{
    tx_type type = TX_NUMBER;
    int slot = tx_find_name(space->engine, name, &type);
    if (slot < 0)
        return UNBOUND;
    const double *value = tx_vm_inputs(space->vm) + slot;
    return (tx_result){.type = type, .x = value[0], .y = type == TX_VECTOR ? value[1] : 0};
}

bool workspace_bind(workspace *space, const char *name, tx_result value, tx_error *error)
{
    if (workspace_value(space, name).type != value.type)
        tx_unbind(space->engine, name);
    if (value.type == TX_TEXT)
        return true;
    /* Captures are often called 1 and 2, which as bare names would change arithmetic. */
    if (tx_is_digit(*name))
        return tx_fail(error, TX_ERROR_NAME, "the name '%.60s' starts with a digit", name);
    int slot = value.type == TX_VECTOR ? tx_bind_vector(space->engine, name, error)
                                       : tx_bind_number(space->engine, name, error);
    if (slot < 0)
        return false;
    tx_vm_inputs(space->vm)[slot] = value.x;
    if (value.type == TX_VECTOR)
        tx_vm_inputs(space->vm)[slot + 1] = value.y;
    return true;
}

void collect_name(void *map, const tx_bare_name *name)
{
    tx_result *value = must_have(tx_map_put(map, tx_str_of(name->name)));
    *value = (tx_result){.type = name->type, .x = name->x, .y = name->y};
}

bool workspace_bind_all(workspace *space, const tx_map *names, tx_error *error)
{
    for (const tx_result *value = NULL; (value = tx_map_next(names, value));)
        if (!workspace_bind(space, tx_map_key(names, value).data, *value, error))
            return false;
    return true;
}

/* ---- Evaluating ---- */

bool workspace_evaluate(workspace *space, tx_mode mode, const char *source, size_t length,
                        tx_result *result, tx_error *error)
{
    tx_program *program = tx_vm_compile(space->vm, mode, source, length, error);
    bool succeeded = program && tx_run(space->vm, program, result, error) == TX_OK;
    tx_program_free(program);
    return succeeded;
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

bool state_file_add(workspace *space, const char *path, problem *why)
{
    size_t length;
    tx_error error;
    char *bytes = read_file_bytes(path, &length, &error);
    if (!bytes)
        return fail_with(why, "cannot read: %s", error.message);
    tx_map names = new_map(sizeof(tx_result));
    bool is_added =
        tx_state_read(space->state, bytes, length, collect_name, &names, &error) == TX_OK
            ? workspace_bind_all(space, &names, &error) ||
                  fail_with(why, "names: %s", error.message)
            : fail_with(why, "%s", error.message);
    tx_map_free(&names);
    free(bytes);
    return is_added;
}

bool state_file_load(workspace *space, const char *path, problem *why)
{
    workspace loaded;
    workspace_init(&loaded, space->always_paste);
    bool is_loaded = state_file_add(&loaded, path, why);
    workspace_free(is_loaded ? space : &loaded);
    if (is_loaded)
        *space = loaded;
    return is_loaded;
}

static bool loads_as_state(const char *path)
{
    workspace scratch;
    problem why;
    workspace_init(&scratch, false);
    bool loaded = state_file_add(&scratch, path, &why);
    workspace_free(&scratch);
    return loaded;
}

const file_kind state_file_kind = {"{", loads_as_state,
                                   N_("it is not a state file, so it will not be replaced")};

bool state_file_save(const workspace *space, const char *path, problem *why)
{
    tx_bare_name *names = must_have(calloc(TX_INPUT_SLOTS, sizeof *names));
    size_t count = 0;
    for (const char *name = NULL; (name = tx_name_at(space->engine, count));) {
        tx_result value = workspace_value(space, name);
        names[count++] = (tx_bare_name){name, value.type, value.x, value.y};
    }
    text_buffer file = {0};
    must_succeed(
        space->simulator
            ? tx_simulator_write_state(space->simulator, names, count, append_bytes, &file, NULL)
            : tx_state_write(space->state, names, count, append_bytes, &file, NULL));
    bool is_saved = save_bytes(path, &state_file_kind, file.data, file.length, why);
    free(file.data);
    free(names);
    return is_saved;
}
