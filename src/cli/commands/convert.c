/* trigex convert */
#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/diagnostic.h"
#include "cli/outcome.h"
#include "cli/setup.h"
#include "cli/terminal.h"

static const option template_option = {"--template", NULL, NULL,
                                       N_("the expression is a text template, not a formula")};

static int print_converted(const workspace *space, tx_mode mode, const char *source)
{
    tx_error error;
    char *text = convert_for_game(space, mode, source, &error);
    if (!text)
        return report_error(NULL, &error, source, strlen(source));
    terminal_write_result(stdout, text, strlen(text));
    putchar('\n');
    free(text);
    report_conversion(space, mode, source, NULL);
    return STATUS_OK;
}

static int run_convert(const invocation *call)
{
    workspace space;
    int status = open_workspace(&space, call, 1);
    if (status == STATUS_OK)
        status =
            print_converted(&space, option_given(call, &template_option) ? TX_TEMPLATE : TX_FORMULA,
                            call->operands[0]);
    workspace_free(&space);
    return status;
}

const command convert_command = {
    .name = "convert",
    .operands = "EXPR [NAME=VALUE...]",
    .summary = N_("rewrite an expression so that Triggernometry accepts it"),
    .details =
        N_("Prints the same expression in Triggernometry's own language, ready to paste.\n"
           "Vectors, shapes and trigex's other additions become plain arithmetic.\n"
           "A bare name given as NAME=NUMBER becomes the capture ${NAME}; any other, its value.\n"),
    .examples = "  trigex convert 'IsPointInCircle(${x}, ${y}, 6, ${_me.XY})'\n"
                "  trigex convert --template 'go to ${n: knockback(${_me.XY}, 100, 100, 15)}'\n",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options = (const option *const[]){&template_option, &state_option, NULL},
    .run = run_convert,
};
