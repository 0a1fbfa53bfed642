#include "cli/sweep.h"

#include <stdlib.h>
#include <string.h>

#include "cli/json_text.h"
#include "cli/options.h"
#include "cli/outcome.h"
#include "cli/setup.h"
#include "cli/terminal.h"
#include "trigex/assign.h"

enum { MOST_ROWS = 10000 };

typedef struct row {
    char **labels; /* by assignment */
    tx_result result;
    tx_meaning meaning;
    char *text;      /* the result as it is printed */
    tx_error *error; /* NULL unless it failed */
} row;

/* The rows are kept until the end, since the widths of the columns depend on them all. */
typedef struct sweeper {
    workspace *space;
    const sweep_request *request;
    char *headings[TX_SWEEP_NAMES]; /* NULL for a name with one value, which gets no column */
    row *rows;
    size_t row_count;
    char *extras; /* what Triggernometry lacks; found in the first row, while its names are bound */
} sweeper;

static bool add_row(void *user, const tx_sweep_value *choices, size_t count)
{
    sweeper *s = user;
    row *added = &s->rows[s->row_count++];
    added->labels = must_have(calloc(count + 1, sizeof(char *)));
    for (size_t i = 0; i < count; i++) {
        added->labels[i] = must_have(strdup(choices[i].label));
        if (choices[i].varies && !s->headings[i])
            s->headings[i] = must_have(strdup(choices[i].name));
    }

    outcome out;
    outcome_evaluate(&out, s->space, s->request->mode, s->request->source, false);
    if (out.succeeded) {
        added->text = result_text(&out.result);
        added->result = out.result;
        added->result.text = added->text;
        added->result.length = strlen(added->text);
        added->meaning = out.meaning;
    } else {
        added->error = memcpy(must_have(malloc(sizeof out.error)), &out.error, sizeof out.error);
    }
    if (s->row_count == 1 && !s->request->as_json) {
        outcome_report_steps(&out, s->space, s->request->place);
        s->extras = describe_extras(s->space, out.mode, out.source, s->request->mentioned);
    }
    return !was_interrupted();
}

/* ---- Printing ---- */

static void print_json(const sweeper *s, const row *each)
{
    json_t *inputs = must_have(json_object());
    for (size_t i = 0; i < s->request->count; i++)
        if (s->headings[i])
            json_object_set_new(inputs, s->headings[i], json_of_text(each->labels[i]));
    json_write_line(stdout, json_pack("{soso}", "inputs", inputs, each->error ? "error" : "value",
                                      each->error ? json_of_error(each->error)
                                                  : json_of_result(&each->result)));
}

static size_t column_width(const sweeper *s, size_t column)
{
    size_t widest = terminal_cells(s->headings[column], strlen(s->headings[column]));
    for (size_t i = 0; i < s->row_count; i++) {
        size_t cells = terminal_cells(s->rows[i].labels[column], strlen(s->rows[i].labels[column]));
        widest = cells > widest ? cells : widest;
    }
    return widest + 2;
}

static void print_cell(const row *each)
{
    if (each->error) {
        terminal_styled(stdout, STYLE_ERROR, _("error"));
        fputs(": ", stdout);
        terminal_puts(stdout, translated(each->error->message));
    } else if (*each->text) {
        terminal_styled(stdout, STYLE_VALUE, each->text);
        if (is_terminal(stdout))
            print_gloss(&each->result, each->meaning);
    } else {
        terminal_styled(stdout, STYLE_FAINT, _("(empty)"));
    }
    putchar('\n');
}

static void print_table(const sweeper *s)
{
    size_t widths[TX_SWEEP_NAMES] = {0};
    terminal_style(stdout, STYLE_STRONG);
    for (size_t column = 0; column < s->request->count; column++) {
        widths[column] = s->headings[column] ? column_width(s, column) : 0;
        terminal_pad(stdout, widths[column] ? s->headings[column] : "", widths[column]);
    }
    terminal_styled(stdout, STYLE_STRONG, _("result"));
    putchar('\n');
    for (size_t i = 0; i < s->row_count; i++) {
        for (size_t column = 0; column < s->request->count; column++)
            terminal_pad(stdout, widths[column] ? s->rows[i].labels[column] : "", widths[column]);
        print_cell(&s->rows[i]);
    }
}

/* The first error is also shown in full. A table of nothing but errors would only hide it. */
static int print_rows(const sweeper *s)
{
    const tx_error *first = NULL;
    size_t failures = 0;
    for (size_t i = 0; i < s->row_count; i++) {
        first = first ? first : s->rows[i].error;
        failures += s->rows[i].error != NULL;
        if (s->request->as_json)
            print_json(s, &s->rows[i]);
    }
    if (!s->request->as_json && failures < s->row_count)
        print_table(s);
    if (s->extras)
        print_aside(stderr, "%s", s->extras);
    const char *source = s->request->source;
    return first ? report_error(s->request->place, first, source, strlen(source)) : STATUS_OK;
}

/* ---- The whole sweep ---- */

static bool find_rows(sweeper *s, problem *why)
{
    const sweep_request *request = s->request;
    for (size_t i = 0; i < request->count; i++)
        if (strcmp(request->assignments[i], "me=party") == 0 && strstr(request->source, "${_me"))
            return fail_with(
                why, "me=party would only set a capture; write _me=party to change the player");
    tx_error error;
    return tx_sweep(s->space->engine, s->space->vm, request->assignments, request->count, MOST_ROWS,
                    add_row, s, &error) == TX_OK ||
           fail_with(why, "%s", error.message);
}

int sweep(workspace *space, const sweep_request *request, problem *why)
{
    sweeper s = {space, request, .rows = must_have(calloc(MOST_ROWS, sizeof(row)))};
    int status = find_rows(&s, why) ? print_rows(&s) : STATUS_TROUBLE;
    for (size_t i = 0; i < s.row_count; i++) {
        for (size_t column = 0; column < request->count; column++)
            free(s.rows[i].labels[column]);
        free(s.rows[i].labels);
        free(s.rows[i].text);
        free(s.rows[i].error);
    }
    for (size_t column = 0; column < TX_SWEEP_NAMES; column++)
        free(s.headings[column]);
    free(s.extras);
    free(s.rows);
    return status;
}

/* ---- trigex sweep ---- */

static const option template_option = {"--template", NULL, NULL, N_("EXPR is a text template")};

static int run_sweep_command(const invocation *call)
{
    sweep_request request = {
        .mode = option_given(call, &template_option) ? TX_TEMPLATE : TX_FORMULA,
        .source = call->operands[0],
        .assignments = call->operands + 1,
        .count = call->operand_count - 1,
        .as_json = option_given(call, &json_option),
    };
    workspace space;
    problem why;
    int status = open_workspace(&space, call, call->operand_count);
    if (status == STATUS_OK && (status = sweep(&space, &request, &why)) == STATUS_TROUBLE)
        usage_error(call, "%s", why.message);
    workspace_free(&space);
    return status;
}

#define PURPOSE \
    N_("Evaluates an expression for every combination of the values. NAME is as for eval.\n")

const command sweep_command = {
    .name = "sweep",
    .operands = "EXPR NAME=VALUES...",
    .summary = N_("show an expression for many inputs, in one table"),
    .details = PURPOSE "\n" SWEEP_VALUES,
    .examples = "  trigex sweep 'roundir(h, -4)' h=directions\n"
                "  trigex sweep --template '${_me.Job}: ${_me.XY}' _me=party --state arena.json\n",
    .min_operands = 2,
    .max_operands = SIZE_MAX,
    .options =
        (const option *const[]){&template_option, &state_option, &json_option, &paste_option, NULL},
    .run = run_sweep_command,
};
