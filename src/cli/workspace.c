#include "cli/workspace.h"

#include <ctype.h>
#include <stdlib.h>

#include "cli/status.h"
#include "cli/terminal.h"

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
    tx_engine *engine = must_have(tx_engine_new(NULL));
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
    if (isdigit((unsigned char)item->name[0])) {
        *error = (tx_error){.code = TX_ERROR_NAME};
        snprintf(error->message, sizeof error->message, "the name '%.60s' starts with a digit",
                 item->name);
        return false;
    }
    item->slot = item->value.type == TX_VECTOR ? tx_bind_vector(engine, item->name, error)
                                               : tx_bind_number(engine, item->name, error);
    return item->slot >= 0;
}

static bool replace_engine(workspace *space, const name_list *names, tx_error *error)
{
    tx_engine *engine = must_have(tx_engine_new(NULL));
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
    tx_program *program = tx_compile(space->engine, mode, source, length, error);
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

static void print_number(FILE *stream, double number)
{
    char text[TX_NUMBER_SIZE];
    tx_format_number(number, text);
    fputs(text, stream);
}

void print_result(FILE *stream, const tx_result *result)
{
    if (result->type == TX_TEXT) {
        terminal_write_result(stream, result->text, result->length);
        return;
    }
    print_number(stream, result->x);
    if (result->type == TX_VECTOR) {
        fputs(", ", stream);
        print_number(stream, result->y);
    }
}
