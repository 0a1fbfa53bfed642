/* trigex convert */
#include "cli/commands/convert.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/diagnostic.h"
#include "cli/setup.h"
#include "cli/terminal.h"

static const option template_option = {"--template", NULL, NULL,
                                       "the expression is a text template, not a formula"};

typedef struct conversion {
    const char *place;
    double inputs[TX_INPUT_SLOTS];
} conversion;

static bool is_captured(const workspace *space, const bare_name *name)
{
    tx_item capture;
    double number;
    return tx_get(space->state, TX_CAPTURES, name->name, 1, 1, &capture) &&
           tx_parse_number(capture.text, capture.length, &number) &&
           name->value.type == TX_NUMBER && number == name->value.x;
}

static void print_text(void *user, const char *text, size_t length)
{
    (void)user;
    terminal_write_result(stdout, text, length);
    putchar('\n');
}

/* A position that was bound just to try the formula would silently stay fixed in the game. */
static void note_fixed_name(void *user, const tx_read *read)
{
    conversion *job = user;
    if (read->kind != TX_READ_INPUT || isnan(job->inputs[read->store]))
        return;
    job->inputs[read->store] = NAN;
    char *message = format_text("'%s' was replaced by its present value", read->name);
    diagnostic_print(stderr,
                     &(diagnostic){.level = SEVERITY_NOTE,
                                   .place = job->place,
                                   .message = message,
                                   .hint = "if it changes in the game, write a placeholder in its "
                                           "place, such as vec(${_me.XY}) or ${h}"});
    free(message);
}

static void ignore_finding(void *user, const tx_finding *finding)
{
    (void)user, (void)finding;
}

int print_converted(const workspace *space, tx_mode mode, const char *source, const char *place)
{
    conversion job = {place, {0}};
    memcpy(job.inputs, tx_vm_inputs(space->vm), sizeof job.inputs);
    for (size_t i = 0; i < space->names.count; i++)
        if (is_captured(space, &space->names.items[i]))
            job.inputs[space->names.items[i].slot] = NAN;

    tx_error error;
    if (tx_convert(space->engine, job.inputs, mode, source, TX_STRLEN, print_text, NULL, &error) !=
        TX_OK)
        return report_error(place, &error, source, strlen(source));
    fflush(stdout);
    tx_lint(space->engine, mode, source, TX_STRLEN, ignore_finding, note_fixed_name, &job);
    return STATUS_OK;
}

static int run_convert(const invocation *call)
{
    workspace space;
    int status = open_workspace(&space, call, 1);
    if (status == STATUS_OK)
        status =
            print_converted(&space, option_given(call, &template_option) ? TX_TEMPLATE : TX_FORMULA,
                            call->operands[0], NULL);
    workspace_free(&space);
    return status;
}

const command convert_command = {
    .name = "convert",
    .operands = "EXPR [NAME=VALUE...]",
    .summary = "rewrite an expression so that Triggernometry accepts it",
    .details =
        "Prints the same expression in Triggernometry's own language, ready to paste.\n"
        "Vectors, shapes and trigex's other additions become plain arithmetic.\n"
        "A bare name given as NAME=NUMBER becomes the capture ${NAME}; any other, its value.\n\n"
        "  trigex convert 'IsPointInCircle(${x}, ${y}, 6, ${_me.XY})'\n"
        "  trigex convert --template 'go to ${n: knockback(${_me.XY}, 100, 100, 15)}'\n",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options = (const option *const[]){&template_option, &state_option, NULL},
    .run = run_convert,
};
