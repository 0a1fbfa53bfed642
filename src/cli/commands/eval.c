/* trigex eval and trigex text */
#include "cli/commands.h"
#include "cli/diagnostic.h"
#include "cli/json_text.h"
#include "cli/outcome.h"
#include "cli/setup.h"

static const option explain_option = {"--explain", NULL, NULL,
                                      N_("show the pasted text, each step and any traps")};
static const option *const options[] = {&state_option, &json_option, &explain_option, &paste_option,
                                        NULL};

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
            report_error(NULL, &out.error, out.source, out.length);
        }
    }
    outcome_free(&out);
    return out.succeeded ? STATUS_OK : STATUS_FAULT;
}

static int run_in_mode(const invocation *call, tx_mode mode)
{
    workspace space;
    int status = open_workspace(&space, call, 1);
    if (status == STATUS_OK)
        status = evaluate(&space, call, mode);
    workspace_free(&space);
    return status;
}

static int run_eval(const invocation *call)
{
    return run_in_mode(call, TX_FORMULA);
}

static int run_text(const invocation *call)
{
    return run_in_mode(call, TX_TEMPLATE);
}

#define ASSIGNMENTS \
    N_("NAME=VALUE sets the capture ${NAME} to that text. If VALUE is a formula, it also\n" \
       "binds the bare name to its number or vector. NAME may also be a variable or an\n" \
       "entity's property, as in v:side=in, l:order=MT,ST or _me.X=25.\n")

const command eval_command = {
    .name = "eval",
    .operands = "EXPR [NAME=VALUE...]",
    .summary = N_("compute a formula"),
    .details = N_("Computes a formula, which may start with a minus.\n") ASSIGNMENTS,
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
    .details = N_("Expands the placeholders of a template.\n") ASSIGNMENTS,
    .examples = "  trigex text 'go ${if: ${k} > 0 ? in : out}' k=1\n",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options = options,
    .run = run_text,
};
