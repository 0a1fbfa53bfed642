#include "cli/sweep.h"

#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "cli/json_text.h"
#include "cli/options.h"
#include "cli/outcome.h"
#include "cli/terminal.h"
#include "trigex/assign.h"

enum { MOST_ROWS = 10000 };

typedef struct row {
    const char **labels; /* by column */
    tx_result result;    /* its text is the result as it is printed, whatever its type */
    tx_meaning meaning;
    const tx_error *error; /* NULL unless it failed */
} row;

/* The rows are kept until the end, since the widths of the columns depend on them all. */
typedef struct sweeper {
    workspace *space;
    const sweep_request *request;
    tx_arena memory;
    const char *headings[TX_SWEEP_NAMES]; /* a name with one value gets no column */
    size_t widths[TX_SWEEP_NAMES], column_count;
    row *rows;
    size_t row_count;
    char *extras; /* what Triggernometry lacks; found in the first row, while its names are bound */
} sweeper;

static const char *keep_cell(sweeper *s, size_t column, const char *text)
{
    s->widths[column] = tx_larger(s->widths[column], terminal_cells(text, TX_STRLEN) + 2);
    return must_have(tx_arena_string(&s->memory, tx_str_of(text)));
}

static bool add_row(void *user, const tx_sweep_value *choices, size_t count)
{
    sweeper *s = user;
    row *added = &s->rows[s->row_count++];
    added->labels = must_have(tx_arena_array(&s->memory, count + 1, sizeof(char *)));
    for (size_t i = 0, column = 0; i < count; column += choices[i++].varies) {
        if (choices[i].varies && s->row_count == 1)
            s->headings[s->column_count++] = keep_cell(s, column, choices[i].name);
        if (choices[i].varies)
            added->labels[column] = keep_cell(s, column, choices[i].label);
    }

    outcome out;
    outcome_evaluate(&out, s->space, s->request->mode, s->request->source, false);
    if (out.succeeded) {
        char *text = result_text(&out.result);
        added->result = out.result;
        added->result.text = must_have(tx_arena_string(&s->memory, tx_str_of(text)));
        added->result.length = strlen(text);
        added->meaning = out.meaning;
        free(text);
    } else {
        added->error = must_have(tx_arena_copy(&s->memory, &out.error, sizeof out.error));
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
    for (size_t i = 0; i < s->column_count; i++)
        put_text(inputs, s->headings[i], each->labels[i]);
    json_write_line(stdout, json_pack("{soso}", "inputs", inputs, each->error ? "error" : "value",
                                      each->error ? json_of_error(each->error)
                                                  : json_of_result(&each->result)));
}

static void print_cell(const row *each)
{
    if (each->error) {
        terminal_styled(stdout, STYLE_ERROR, _("error"));
        fputs(": ", stdout);
        terminal_puts(stdout, translated(each->error->message));
    } else if (*each->result.text) {
        terminal_styled(stdout, STYLE_VALUE, each->result.text);
        if (is_terminal(stdout))
            print_gloss(&each->result, each->meaning);
    } else {
        terminal_styled(stdout, STYLE_FAINT, _("(empty)"));
    }
    putchar('\n');
}

static void print_labels(const sweeper *s, const char *const *labels)
{
    for (size_t i = 0; i < s->column_count; i++)
        terminal_pad(stdout, labels[i], s->widths[i]);
}

static void print_table(const sweeper *s)
{
    terminal_style(stdout, STYLE_STRONG);
    print_labels(s, s->headings);
    terminal_styled(stdout, STYLE_STRONG, _("result"));
    putchar('\n');
    for (size_t i = 0; i < s->row_count; i++) {
        print_labels(s, s->rows[i].labels);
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
    tx_allocator allocator = tx_libc_allocator();
    tx_arena_init(&s.memory, &allocator, NULL, 0);
    int status = find_rows(&s, why) ? print_rows(&s) : STATUS_TROUBLE;
    tx_arena_free(&s.memory);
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

const command sweep_command = {
    .name = "sweep",
    .operands = "EXPR NAME=VALUES...",
    .summary = N_("show an expression for many inputs, in one table"),
    .details =
        N_("Evaluates an expression for every combination of the values. NAME is as for eval.\n\n"),
    .shared_details = SWEEP_VALUES,
    .examples = "  trigex sweep 'roundir(h, -4)' h=directions\n"
                "  trigex sweep --template '${_me.Job}: ${_me.XY}' _me=party --state arena.json\n",
    .min_operands = 2,
    .max_operands = SIZE_MAX,
    .options =
        (const option *const[]){&template_option, &state_option, &json_option, &paste_option, NULL},
    .run = run_sweep_command,
};
