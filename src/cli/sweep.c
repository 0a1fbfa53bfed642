#include "cli/sweep.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/diagnostic.h"
#include "cli/json_text.h"
#include "cli/options.h"
#include "cli/outcome.h"
#include "cli/setup.h"
#include "cli/terminal.h"
#include "state/state_file.h"
#include "state/stores.h"
#include "trigex/heading.h"

enum { MOST_ROWS = 10000, MOST_NAMES = 64 };

/* A name and the values that it takes, as they were typed. */
typedef struct axis {
    const char *name, *values;
    target where;
    char *label;   /* of its present value */
    bool is_shown; /* it has a column, as it may take several values */
} axis;

typedef struct row {
    char **labels; /* by axis */
    tx_result result;
    tx_meaning meaning;
    char *text;      /* the result as it is printed */
    tx_error *error; /* NULL unless it failed */
} row;

typedef struct sweeper {
    workspace *space;
    const sweep_request *request;
    axis axes[MOST_NAMES];
    size_t axis_count;
    row *rows;
    size_t row_count;
    const tx_state *with_entities; /* the topmost state that has its own */
    char *extras;                  /* found in the first row, while its names are bound */
    problem *why;
} sweeper;

static bool sweep_from(sweeper *s, size_t level);

/* ---- Taking one value ---- */

static bool refuse_size(const sweeper *s)
{
    return fail_with(s->why, "past the limit of %d rows in a sweep", MOST_ROWS);
}

static bool add_row(sweeper *s)
{
    if (s->row_count == MOST_ROWS)
        return refuse_size(s);
    if (was_interrupted())
        return fail_with(s->why, "interrupted");
    row *added = &s->rows[s->row_count++];
    added->labels = must_have(calloc(s->axis_count + 1, sizeof(char *)));
    for (size_t i = 0; i < s->axis_count; i++)
        added->labels[i] = must_have(strdup(s->axes[i].label));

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
    return true;
}

static void switch_state(workspace *space, tx_state *state)
{
    space->state = state;
    tx_vm_set_state(space->vm, state);
}

/* The value goes into a state laid over the present one, so that no row sees another's inputs. */
static bool take_value(sweeper *s, size_t level, const char *value, const char *label)
{
    workspace *space = s->space;
    axis *current = &s->axes[level];
    tx_state *below = space->state, *layer = must_have(tx_state_new(space->engine));
    const tx_state *had_entities = s->with_entities;
    name_list names = names_copy(&space->names);
    tx_state_set_base(layer, below);
    if (current->where.is_entity) {
        copy_entities(layer, had_entities);
        copy_player_and_party(layer, had_entities);
        s->with_entities = layer;
    }
    switch_state(space, layer);

    char *text = must_have(strdup(value));
    problem why;
    free(current->label);
    current->label = must_have(strdup(label));
    bool ok = assign(space, current->where, text, &why)
                  ? sweep_from(s, level + 1)
                  : fail_with(s->why, "%.60s=%.60s: %.380s", current->name, value, why.message);

    switch_state(space, below);
    workspace_set_names(space, &names, NULL);
    s->with_entities = had_entities;
    names_free(&names);
    tx_state_free(layer);
    free(text);
    return ok;
}

/* ---- The ways to give values ---- */

/* Clockwise from the north, in eighths of a turn. */
static bool sweep_headings(sweeper *s, size_t level, int first, int step)
{
    bool ok = true;
    for (int eighth = first; ok && eighth < 8; eighth += step) {
        double heading = TX_PI * (4 - eighth) / 4;
        char value[TX_NUMBER_SIZE];
        tx_format_shortest(heading, value);
        ok = take_value(s, level, value, compass_point(heading));
    }
    return ok;
}

/* The caller frees the result. */
static char *ask_of_member(workspace *space, int place, const char *property)
{
    tx_result result;
    char *source = format_text("${_party[%d].%s}", place, property);
    bool found = workspace_evaluate(space, TX_TEMPLATE, source, TX_STRLEN, &result, NULL);
    free(source);
    return must_have(strdup(found ? result.text : ""));
}

static bool sweep_party(sweeper *s, size_t level)
{
    bool ok = true;
    size_t members = 0;
    for (int place = 1; ok && place <= TX_PARTY_SIZE; place++) {
        char *id = ask_of_member(s->space, place, "ID");
        char *name = ask_of_member(s->space, place, "Name");
        if (find_entity(s->with_entities, id)) {
            members++;
            ok = take_value(s, level, id, *name ? name : id);
        }
        free(name);
        free(id);
    }
    return ok &&
           (members > 0 ||
            fail_with(s->why, "there is no party; load a state file that has one, or use :party"));
}

static bool read_number(sweeper *s, const char *text, size_t length, double *number)
{
    tx_result value;
    bool is_number = length > 0 &&
                     workspace_evaluate(s->space, TX_FORMULA, text, length, &value, NULL) &&
                     value.type == TX_NUMBER;
    *number = is_number ? value.x : 0;
    return is_number;
}

/* FIRST..LAST or FIRST..LAST:STEP */
static bool sweep_range(sweeper *s, size_t level, const char *dots)
{
    const char *text = s->axes[level].values, *end = dots + strlen("..");
    const char *colon = strrchr(end, ':');
    colon = colon && !strpbrk(colon, "})") ? colon : NULL;
    double first = 0, last = 0, step = 1;
    if (!read_number(s, text, (size_t)(dots - text), &first) ||
        !read_number(s, end, colon ? (size_t)(colon - end) : strlen(end), &last) ||
        (colon && !read_number(s, colon + 1, strlen(colon + 1), &step)) || step == 0)
        return fail_with(s->why, "'%.60s' is not a range such as 1..8 or 0..10:2.5", text);

    double steps = floor(fabs((last - first) / step) + TX_TOLERANCE);
    bool ok = steps < MOST_ROWS || refuse_size(s);
    for (int i = 0; ok && i <= (int)steps; i++) {
        double offset = i * copysign(step, last - first);
        char value[TX_NUMBER_SIZE];
        /* Rounded as a typed number would be: -0.3 + 3 × 0.1 is 0, and not 5e-17. */
        double scale = pow(10, 13 - floor(log10(fmax(fmax(fabs(first), fabs(last)), 1e-9))));
        tx_format_number(round((first + offset) * scale) / scale, value);
        ok = take_value(s, level, value, value);
    }
    return ok;
}

/* The first of the separators that no bracket or quote protects, or the end. */
static size_t find_separator(const char *text, const char *separator)
{
    size_t depth = 0, at = 0;
    for (; text[at] && (depth > 0 || !starts_with(text + at, separator));
         at = end_of_piece(text, at) + 1) {
        if (strchr("([{", text[at]))
            depth++;
        else if (strchr(")]}", text[at]) && depth > 0)
            depth--;
    }
    return at;
}

static bool has_separator(const char *text, const char *separator)
{
    return text[find_separator(text, separator)] != '\0';
}

/* A list variable or a position has commas of its own. */
static const char *separator_of(const axis *current)
{
    const char *dot = current->where.is_entity ? strrchr(current->name, '.') : NULL;
    bool takes_commas = tx_holds_collections(current->where.store) ||
                        (dot && (strcasecmp(dot, ".XY") == 0 || strcasecmp(dot, ".Statuses") == 0));
    return takes_commas || has_separator(current->values, ";") ? ";" : ",";
}

static bool sweep_list(sweeper *s, size_t level, const char *separator)
{
    bool ok = true;
    for (const char *rest = s->axes[level].values; ok && rest;) {
        size_t length = find_separator(rest, separator);
        char *piece = must_have(strndup(rest, length));
        const char *value = unquote(trim(piece));
        ok = take_value(s, level, value, value);
        rest = rest[length] && rest[length + 1] ? rest + length + 1 : NULL;
        free(piece);
    }
    return ok;
}

static bool sweep_from(sweeper *s, size_t level)
{
    static const struct {
        const char *word;
        int first, step;
    } compasses[] = {{"directions", 0, 1}, {"cardinals", 0, 2}, {"intercardinals", 1, 2}};

    if (level == s->axis_count)
        return add_row(s);
    axis *current = &s->axes[level];
    const char *values = current->values, *separator = separator_of(current);
    current->is_shown = true;
    for (size_t i = 0; i < TX_COUNT(compasses); i++)
        if (strcmp(values, compasses[i].word) == 0)
            return sweep_headings(s, level, compasses[i].first, compasses[i].step);
    if (strcmp(values, "party") == 0)
        return sweep_party(s, level);
    if (!has_separator(values, separator) && has_separator(values, ".."))
        return sweep_range(s, level, values + find_separator(values, ".."));
    current->is_shown = has_separator(values, separator);
    return sweep_list(s, level, separator);
}

/* ---- Printing ---- */

static void print_json(const sweeper *s, const row *each)
{
    json_t *inputs = must_have(json_object());
    for (size_t i = 0; i < s->axis_count; i++)
        if (s->axes[i].is_shown)
            json_object_set_new(inputs, s->axes[i].name, json_of_text(each->labels[i]));
    json_write_line(stdout, json_pack("{soso}", "inputs", inputs, each->error ? "error" : "value",
                                      each->error ? json_of_error(each->error)
                                                  : json_of_result(&each->result)));
}

static size_t column_width(const sweeper *s, size_t column)
{
    size_t widest = terminal_cells(s->axes[column].name, strlen(s->axes[column].name));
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
    size_t widths[MOST_NAMES] = {0};
    terminal_style(stdout, STYLE_STRONG);
    for (size_t column = 0; column < s->axis_count; column++) {
        widths[column] = s->axes[column].is_shown ? column_width(s, column) : 0;
        terminal_pad(stdout, widths[column] ? s->axes[column].name : "", widths[column]);
    }
    terminal_styled(stdout, STYLE_STRONG, _("result"));
    putchar('\n');
    for (size_t i = 0; i < s->row_count; i++) {
        for (size_t column = 0; column < s->axis_count; column++)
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

static bool read_axes(sweeper *s)
{
    word_list given = s->request->assignments;
    if (given.count > MOST_NAMES)
        return fail_with(s->why, "past the limit of %d names in a sweep", MOST_NAMES);
    for (size_t i = 0; i < given.count; i++) {
        char *values = given.words[i];
        char *name = take_assigned_name(&values);
        if (!name)
            return fail_with(s->why, "expected NAME=VALUES, not '%.60s'", values);
        if (strcmp(name, "me") == 0 && strcmp(values, "party") == 0 &&
            strstr(s->request->source, "${_me"))
            return fail_with(
                s->why, "me=party would only set a capture; write _me=party to change the player");
        axis *added = &s->axes[s->axis_count++];
        *added = (axis){.name = name, .values = values};
        if (!read_target(s->space, name, &added->where, s->why))
            return false;
        note_full_width_comma(s->request->place, values);
        added->name = starts_with(name, "${") ? name + strlen("${") : name;
    }
    return true;
}

int sweep(workspace *space, const sweep_request *request, problem *why)
{
    sweeper s = {.space = space,
                 .request = request,
                 .with_entities = space->state,
                 .why = why,
                 .rows = must_have(calloc(MOST_ROWS, sizeof(row)))};
    int status = read_axes(&s) && sweep_from(&s, 0) ? print_rows(&s) : STATUS_TROUBLE;
    for (size_t i = 0; i < s.row_count; i++) {
        for (size_t column = 0; column < s.axis_count; column++)
            free(s.rows[i].labels[column]);
        free(s.rows[i].labels);
        free(s.rows[i].text);
        free(s.rows[i].error);
    }
    for (size_t column = 0; column < s.axis_count; column++)
        free(s.axes[column].label);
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
        .assignments = {must_have(calloc(call->operand_count, sizeof(char *))), 0},
        .as_json = option_given(call, &json_option),
    };
    word_list *copies = &request.assignments;
    for (size_t i = 1; i < call->operand_count; i++)
        copies->words[copies->count++] = must_have(strdup(call->operands[i]));

    workspace space;
    problem why;
    int status = open_workspace(&space, call, call->operand_count);
    if (status == STATUS_OK && (status = sweep(&space, &request, &why)) == STATUS_TROUBLE)
        usage_error(call, "%s", why.message);
    workspace_free(&space);
    for (size_t i = 0; i < copies->count; i++)
        free(copies->words[i]);
    free(copies->words);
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
