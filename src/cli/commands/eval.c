/* The commands that take one expression: eval, text and convert. */
#include <stdlib.h>
#include <string.h>

#include "base/typing.h"
#include "cli/json_text.h"
#include "cli/options.h"
#include "cli/outcome.h"
#include "cli/terminal.h"

static const option explain_option = {"--explain", NULL, NULL,
                                      N_("show the pasted text, each step and any traps")};
static const option *const options[] = {&state_option, &json_option, &explain_option, &paste_option,
                                        NULL};

/* If the error lies in a name whose NAME=VALUE was no formula, and so set only the capture, says
 * so in its hint. */
static void hint_at_unbound_name(workspace *space, const invocation *call, const char *source,
                                 tx_error *error)
{
    tx_str unknown = {source + error->start, error->end - error->start}, name, value;
    for (size_t i = 1; i < call->operand_count; i++) {
        const char *word = call->operands[i];
        if (!tx_split_assignment(tx_str_of(word), &name, &value) || !tx_str_equal(name, unknown))
            continue;
        tx_result result;
        tx_error cause = {.message = N_("it is blank")};
        if (tx_trim(value).length == 0 ||
            !workspace_evaluate(space, TX_FORMULA, value.data, value.length, &result, &cause))
            tx_set_hint(error, "%.60s set only the capture, as its value is no formula: %s", word,
                        cause.message);
    }
}

static int evaluate(workspace *space, const invocation *call, tx_mode mode)
{
    outcome out;
    outcome_evaluate(&out, space, mode, call->operands[0], option_given(call, &explain_option));
    if (!out.succeeded)
        hint_at_unbound_name(space, call, out.source, &out.error);

    if (option_given(call, &json_option)) {
        json_write_line(stdout, outcome_to_json(&out));
    } else {
        outcome_report_steps(&out, space, NULL);
        if (out.succeeded) {
            print_result(stdout, &out.result);
            putchar('\n');
            if (!out.findings)
                mark_extras(space, mode, out.source, NULL);
        } else {
            report_error(NULL, &out.error, out.source, strlen(out.source));
        }
    }
    json_decref(out.findings);
    return out.succeeded ? STATUS_OK : STATUS_FAULT;
}

static const option template_option = {"--template", NULL, NULL,
                                       N_("the expression is a text template, not a formula")};

static int convert(workspace *space, const invocation *call, tx_mode mode)
{
    const char *source = call->operands[0];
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

static int in_workspace(const invocation *call, tx_mode mode,
                        int (*run)(workspace *, const invocation *, tx_mode))
{
    workspace space;
    int status = open_workspace(&space, call, 1);
    if (status == STATUS_OK)
        status = run(&space, call, mode);
    workspace_free(&space);
    return status;
}

static int run_eval(const invocation *call)
{
    return in_workspace(call, TX_FORMULA, evaluate);
}

static int run_text(const invocation *call)
{
    return in_workspace(call, TX_TEMPLATE, evaluate);
}

static int run_convert(const invocation *call)
{
    return in_workspace(call, option_given(call, &template_option) ? TX_TEMPLATE : TX_FORMULA,
                        convert);
}

#define ASSIGNMENTS \
    N_("NAME=VALUE sets the capture ${NAME} to that text. If VALUE is a formula, it also\n" \
       "binds the bare name to its number or vector. NAME may also be a variable or an\n" \
       "entity's property, as in v:side=in, l:order=MT,ST or _me.X=25.\n")

const command eval_command = {
    .name = "eval",
    .operands = "EXPR [NAME=VALUE...]",
    .summary = N_("compute a formula"),
    .details = N_("Computes a formula, which may start with a minus.\n"),
    .shared_details = ASSIGNMENTS,
    .examples = "  trigex eval 'roundir(θ, -4)' θ=0.8\n"
                "  trigex eval 'd(boss, 100, 100)' 'boss=vec(100, 95)'\n",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options = options,
    .run = run_eval,
};

const command text_command = {
    .name = "text",
    .operands = "TEMPLATE [NAME=VALUE...]",
    .summary = N_("expand a text template"),
    .details = N_("Expands the placeholders of a template.\n"),
    .shared_details = ASSIGNMENTS,
    .examples = "  trigex text 'go ${if: ${k} > 0 ? in : out}' k=1\n",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options = options,
    .run = run_text,
};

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
