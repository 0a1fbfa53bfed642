#include "cli/plot/plot.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/typing.h"
#include "cli/plot/canvas.h"
#include "cli/save.h"
#include "cli/terminal.h"
#include "cli/words.h"

#ifndef TX_HAVE_PNG
#define TX_HAVE_PNG 1
#endif

enum { MIN_PIXELS = 100, MAX_PIXELS = 4000, MAX_ASPECT = 10 };

/* Within these bounds on the arena, neighbouring pixels still have different coordinates. */
static const double min_radius = 1e-3, max_extent = 1e6;

/* One picture. Its texts belong to the command line. */
typedef struct plot {
    plot_request request;
    workspace *space;
    const char *place;      /* for diagnostics; may be NULL */
    const char *path;       /* NULL for standard output */
    const char *expression; /* NULL if there are only layers */
    const char *title, *label;
    bool is_template, is_at_prompt;
    layer layers[MAX_LAYERS];
    size_t layer_count;
} plot;

/* ---- Options ---- */

const option output_option = {"--output", "-o", "FILE", N_("write a .svg or .png file")};
static const option template_option = {"--template", NULL, NULL,
                                       N_("EXPR is a template: draw a region for each text")};
static const option danger_option = {"--danger", NULL, "EXPR...",
                                     N_("add an area in a red; may be repeated")};
static const option safe_option = {"--safe", NULL, "EXPR...",
                                   N_("add an area in a green; may be repeated")};
static const option label_option = {"--label", NULL, "TEXT...",
                                    N_("name the area that was given just before")};
static const option title_option = {"--title", NULL, "TEXT", N_("the picture's title (EXPR)")};
static const option waymark_option = {"--waymark", NULL, "M=X,Y...",
                                      N_("place the waymark A, B, C, D, 1, 2, 3 or 4")};
static const option centre_option = {"--centre", "--center", "X,Y",
                                     N_("the arena's centre (100,100)")};
static const option radius_option = {"--radius", NULL, "R", N_("from the centre to the edge (20)")};
static const option round_option = {"--round", NULL, NULL, N_("a round arena (the default)")};
static const option square_option = {"--square", NULL, NULL, N_("a square arena")};
static const option size_option = {"--size", NULL, "W,H",
                                   N_("a rectangular arena of that width and height")};
static const option pixels_option = {"--pixels", NULL, "N",
                                     N_("the arena's longer side in a file (600)")};

typedef struct file_format {
    const char *ending;
    const file_kind *kind;
    void (*write)(text_buffer *file, const chart *picture); /* NULL if this build lacks it */
} file_format;

static const file_format *format_of(const char *path)
{
    static const file_format formats[] = {
        {".svg", &svg_file, write_svg},
#if TX_HAVE_PNG
        {".png", &png_file, write_png},
#else
        {".png", &png_file, NULL},
#endif
    };
    for (size_t i = 0; i < TX_COUNT(formats); i++)
        if (has_ending(path, formats[i].ending))
            return &formats[i];
    return NULL;
}

bool check_picture_path(const char *path, problem *why)
{
    const file_format *format = format_of(path);
    if (!format)
        return fail_with(why, "'%s' must end in .svg or .png", path);
    return format->write || fail_with(why, "this build cannot write PNG; name a .svg file, which "
                                           "any browser opens");
}

static bool read_number(workspace *space, given_option given, double low, double high,
                        double *number, problem *why)
{
    tx_result value;
    if (!workspace_evaluate(space, TX_FORMULA, given.value, TX_STRLEN, &value, NULL) ||
        value.type != TX_NUMBER || value.x < low || value.x > high)
        return fail_with(why, "%s needs a number from %g to %.0f, not '%s'", given.which->name, low,
                         high, given.value);
    *number = value.x;
    return true;
}

/* Reads "100, 95", or a vector's formula. */
static bool read_point(workspace *space, const char *text, tx_vec2 *point)
{
    tx_result value = {0};
    char *formula = format_text("vec(%s)", text);
    bool is_read = workspace_evaluate(space, TX_FORMULA, formula, TX_STRLEN, &value, NULL);
    free(formula);
    *point = tx_vec2_make(value.x, value.y);
    return is_read && value.type == TX_VECTOR && fmax(fabs(value.x), fabs(value.y)) <= max_extent;
}

static bool read_size(workspace *space, const char *text, arena_layout *floor, problem *why)
{
    tx_vec2 size;
    if (!read_point(space, text, &size) || fmin(size.x, size.y) < 2 * min_radius ||
        fmax(size.x, size.y) > MAX_ASPECT * fmin(size.x, size.y))
        return fail_with(
            why,
            "--size needs a width and a height, neither more than %d times the other, not '%s'",
            MAX_ASPECT, text);
    floor->reach = tx_vec2_scale(size, 0.5);
    floor->has_corners = true;
    return true;
}

static bool read_waymark(workspace *space, const char *text, arena_layout *floor, problem *why)
{
    for (size_t i = 0; i < WAYMARK_COUNT; i++) {
        if (strncasecmp(text, &WAYMARK_LETTERS[i], 1) != 0 || text[1] != '=')
            continue;
        floor->has_waymark[i] = text[2] != '\0';
        if (!text[2] || read_point(space, text + 2, &floor->waymarks[i]))
            return true;
    }
    return fail_with(
        why, "--waymark needs one of A to D or 1 to 4 and a point, as in A=100,90, not '%s'", text);
}

static bool apply_arena_option(plot *p, given_option given, problem *why)
{
    arena_layout *floor = &p->request.floor;
    if (given.which == &waymark_option)
        return read_waymark(p->space, given.value, floor, why);
    if (given.which == &size_option)
        return read_size(p->space, given.value, floor, why);
    if (given.which == &centre_option)
        return read_point(p->space, given.value, &floor->centre) ||
               fail_with(why, "--centre needs X,Y, each within ±%.0f, not '%s'", max_extent,
                         given.value);
    if (given.which != &radius_option)
        floor->has_corners = given.which == &square_option;
    else if (!read_number(p->space, given, min_radius, max_extent, &floor->reach.x, why))
        return false;
    floor->reach.y = floor->reach.x;
    return true;
}

static bool add_layer(plot *p, layer added, problem *why)
{
    if (p->layer_count == MAX_LAYERS)
        return fail_with(why, "a plot may have at most %d areas", MAX_LAYERS);
    p->layers[p->layer_count++] = added;
    return true;
}

static bool name_last_area(plot *p, const char *name, problem *why)
{
    const char **label = p->layer_count > 0 ? &p->layers[p->layer_count - 1].label : &p->label;
    if (*label)
        return fail_with(why, "--label must follow the --safe or --danger that it names");
    *label = name;
    return true;
}

/* Applies one option, whose numbers may be formulas. The plot keeps pointers into its value. */
static bool apply_option(plot *p, given_option given, problem *why)
{
    double pixels = 0;
    if (given.which == &output_option)
        return check_picture_path(p->path = given.value, why);
    if (given.which == &danger_option || given.which == &safe_option)
        return add_layer(p, (layer){given.value, .is_safe = given.which == &safe_option}, why);
    if (given.which == &label_option)
        return name_last_area(p, given.value, why);
    if (given.which == &title_option)
        p->title = given.value;
    else if (given.which == &template_option)
        p->is_template = true;
    else if (given.which != &pixels_option)
        return apply_arena_option(p, given, why);
    else if (read_number(p->space, given, MIN_PIXELS, MAX_PIXELS, &pixels, why))
        p->request.pixels = (size_t)pixels;
    else
        return false;
    return true;
}

/* Checks the options against each other. If the expression has a label or stands among --safe
 * and --danger areas, it becomes an area too. */
static bool settle_options(plot *p, problem *why)
{
    if (!p->expression && p->layer_count == 0)
        return fail_with(why, "there is nothing to draw: give a formula of x and y");
    if (p->layer_count == 0 && !p->label)
        return true;
    if (p->is_template)
        return fail_with(
            why, "a template labels its own regions, and cannot have --label, --safe or --danger");
    if (!p->expression)
        return !p->label ||
               fail_with(why, "--label must follow the --safe or --danger that it names");
    return add_layer(p, (layer){p->expression, .label = p->label}, why);
}

/* ---- Sampling ---- */

static bool look_up_waymark(workspace *space, const char *name, const char *member, double *number)
{
    char body[32];
    tx_result result;
    snprintf(body, sizeof body, "_wm[%s].%s", name, member);
    if (tx_look_up(space->vm, body, &result, NULL) != TX_OK || result.type != TX_NUMBER)
        return false;
    *number = result.x;
    return fabs(result.x) <= max_extent;
}

/* The waymarks that the options have not placed are where the state says. */
static void add_state_waymarks(workspace *space, arena_layout *floor)
{
    static const char *const names[WAYMARK_COUNT] = {"A",   "B",   "C",     "D",
                                                     "One", "Two", "Three", "Four"};
    for (size_t i = 0; i < WAYMARK_COUNT; i++) {
        double active = 1;
        look_up_waymark(space, names[i], "active", &active);
        if (!floor->has_waymark[i] && active != 0)
            floor->has_waymark[i] = look_up_waymark(space, names[i], "x", &floor->waymarks[i].x) &&
                                    look_up_waymark(space, names[i], "y", &floor->waymarks[i].y);
    }
}

static field empty_field(const plot *p)
{
    field grid = {.floor = p->request.floor};
    add_state_waymarks(p->space, &grid.floor);
    double scale = (double)p->request.pixels / fmax(grid.floor.reach.x, grid.floor.reach.y);
    grid.columns = (size_t)lround(grid.floor.reach.x * scale);
    grid.rows = (size_t)lround(grid.floor.reach.y * scale);
    if (!p->path)
        blocks_fit(stdout, &grid);
    return grid;
}

static bool is_uniform(const field *grid)
{
    double first = INFINITY;
    for (size_t i = 0; i < grid->columns * grid->rows; i++) {
        first = isinf(first) ? grid->values[i] : first;
        if (!isinf(grid->values[i]) && grid->values[i] != first)
            return false;
    }
    return true;
}

/* A picture in one colour is nearly always a mistake in the formula. */
static void explain_blank_picture(const field *grid, const char *formula, const char *place)
{
    if (grid->failures == grid->inside) {
        diagnostic report = diagnostic_of_error(&grid->failure, formula, strlen(formula));
        report.level = SEVERITY_WARNING;
        report.place = place;
        diagnose(report, N_("the formula fails at every point; at %g, %g: %s"),
                 grid->first_failure.x, grid->first_failure.y, report.message);
    } else if (!grid->reads_position && is_uniform(grid)) {
        diagnose(
            (diagnostic){SEVERITY_NOTE, place,
                         .hint =
                             N_("for the point drawn, write the bare names x and y, or ${_me.XY}"),
                         .source = {formula, strlen(formula), 0, strlen(formula)}},
            N_("the expression has neither x nor y, and is the same everywhere"));
    }
}

static int trouble(const plot *p, const char *subject, const char *message)
{
    if (!p->is_at_prompt)
        return complain("%s%s%s", subject, *subject ? ": " : "", message);
    diagnose((diagnostic){.place = p->place}, "%s%s%s", subject, *subject ? ": " : "", message);
    return STATUS_TROUBLE;
}

static int report_sampling(const plot *p, const field *grid, const char *source,
                           const tx_error *error)
{
    if (was_interrupted())
        return trouble(p, "", N_("the plot was interrupted"));
    if (error)
        return report_error(p->place, error, source, strlen(source));
    explain_blank_picture(grid, source, p->place);
    return STATUS_OK;
}

static int sample(const plot *p, field *grid, tx_mode mode, const char *source)
{
    tx_error error;
    return report_sampling(p, grid, source,
                           field_sample(grid, p->space, mode, source, &error) ? NULL : &error);
}

static bool has_only_numbers(const field *grid)
{
    double number;
    for (size_t i = 0; i < grid->text_count; i++)
        if (!tx_parse_number(grid->texts[i], TX_STRLEN, &number))
            return false;
    return true;
}

/* As at the prompt, text in double quotes is a template. So is one whole placeholder, unless it
 * gives only numbers. */
static int sample_expression(const plot *p, field *grid)
{
    if (p->is_template || !is_template(p->expression))
        return sample(p, grid, p->is_template ? TX_TEMPLATE : TX_FORMULA, p->expression);
    char *copy = must_have(strdup(p->expression));
    const char *source = unquote(copy);
    tx_error error;
    bool sampled = field_sample(grid, p->space, TX_TEMPLATE, source, &error);
    bool is_formula = *p->expression != '"' && has_only_numbers(grid) && !was_interrupted();
    if (is_formula) {
        field_free(grid);
        *grid = empty_field(p);
    }
    int status = is_formula ? sample(p, grid, TX_FORMULA, source)
                            : report_sampling(p, grid, source, sampled ? NULL : &error);
    free(copy);
    return status;
}

/* Gives each layer a bit in the field's values. A point fails if any layer does. */
static int sample_layers(const plot *p, field *all)
{
    const field empty = *all;
    size_t count = all->columns * all->rows;
    all->values = must_have(calloc(count, sizeof(double)));
    int status = STATUS_OK;
    for (size_t i = 0; status == STATUS_OK && i < p->layer_count; i++) {
        field one = empty;
        status = sample(p, &one, TX_FORMULA, p->layers[i].formula);
        for (size_t cell = 0; cell < count; cell++) {
            double value = one.values[cell];
            all->values[cell] += !isfinite(value)              ? value
                                 : fabs(value) >= TX_TOLERANCE ? 1 << i
                                                               : 0;
        }
        all->failure = all->failures > 0 ? all->failure : one.failure;
        all->failures += one.failures;
        field_free(&one);
    }
    return status;
}

/* ---- Drawing ---- */

bool show_chart(const chart *picture, bool has_title, const char *path, problem *why)
{
    if (path) {
        text_buffer file = {0};
        format_of(path)->write(&file, picture);
        bool is_saved = save_bytes(path, format_of(path)->kind, file.data, file.length, why);
        free(file.data);
        return is_saved;
    }
    if (has_title) {
        terminal_styled(stdout, STYLE_STRONG, picture->title);
        putchar('\n');
    }
    blocks_print(stdout, picture);
    return true;
}

static int draw(const plot *p, const field *grid)
{
    const char *formula = p->layer_count > 0 ? "" : p->expression;
    chart picture = {
        .grid = grid, .title = p->title ? p->title : formula, .state = p->space->state};
    chart_shade(&picture, p->layers, p->layer_count);
    problem why;
    bool ok = show_chart(&picture, p->title, p->path, &why);
    free(picture.cells);
    return ok ? STATUS_OK : trouble(p, p->path, why.message);
}

static int make_plot(const plot *p)
{
    field grid = empty_field(p);
    int status = p->expression && p->layer_count == 0 ? sample_expression(p, &grid)
                                                      : sample_layers(p, &grid);
    if (status == STATUS_OK)
        status = draw(p, &grid);
    field_free(&grid);
    return status;
}

/* ---- :plot ---- */

typedef struct prompt_line {
    char *rest;
    char *formula; /* gathers the words that are not options */
    char *path;
    given_option *options; /* those so far */
    size_t option_count;
} prompt_line;

static bool take_prompt_word(plot *p, prompt_line *line, problem *why)
{
    size_t length = tx_word_length(tx_str_of(line->rest));
    char *word = must_have(strndup(line->rest, length));
    given_option given = {find_option(&plot_command, word), NULL};
    free(word);
    if (!given.which || given.which == &state_option) {
        length += strspn(line->rest + length, BLANKS);
        strncat(line->formula, line->rest, length);
        line->rest += length;
        return true;
    }

    char *equals = strchr(take_word(&line->rest), '=');
    char *value = equals ? equals + 1 : given.which->value ? take_word(&line->rest) : NULL;
    if (given.which->value && !value)
        return fail_with(why, "%s needs a value: %s", given.which->name, given.which->value);
    given.value = value ? unquote(value) : NULL;
    if (!check_repeat(line->options, line->option_count, given, why))
        return false;
    line->options[line->option_count++] = given;
    if (given.value && given.which == &output_option) {
        free(line->path);
        given.value = line->path = expand_home(given.value);
    }
    return apply_option(p, given, why);
}

int plot_at_prompt(workspace *space, plot_request *kept, char *words, char **expression,
                   const char *place)
{
    plot p = {*kept, space, .place = place, .is_at_prompt = true};
    prompt_line line = {.rest = words,
                        .formula = must_have(calloc(strlen(words) + 1, 1)),
                        .options = must_have(calloc(strlen(words) / 2 + 1, sizeof(given_option)))};
    problem why;
    bool ok = true;
    while (ok && *(line.rest += strspn(line.rest, BLANKS)))
        ok = take_prompt_word(&p, &line, &why);
    p.expression = *line.formula ? trim(line.formula) : p.layer_count == 0 ? *expression : NULL;

    int status = ok && settle_options(&p, &why) ? make_plot(&p) : trouble(&p, "", why.message);
    if (status == STATUS_OK)
        *kept = p.request;
    if (status == STATUS_OK && *line.formula) {
        free(*expression);
        *expression = must_have(strdup(p.expression));
    }
    if (status == STATUS_OK && p.path && is_terminal(stdout))
        print_aside(stdout, "saved");
    free(line.formula);
    free(line.path);
    free(line.options);
    return status;
}

/* ---- trigex plot ---- */

/* Beside --safe or --danger there need be no EXPR, so the first operand may be NAME=VALUE. */
static bool has_expression(const invocation *call)
{
    if (call->operand_count == 0)
        return false;
    const char *end = call->operands[0] + strcspn(call->operands[0], "= ()<>!$");
    return !(option_given(call, &safe_option) || option_given(call, &danger_option)) ||
           end[0] != '=' || end[1] == '=';
}

static int run_plot(const invocation *call)
{
    workspace space;
    plot p = {DEFAULT_PLOT, &space, .expression = has_expression(call) ? call->operands[0] : NULL};
    int status = open_workspace(&space, call, p.expression ? 1 : 0);
    problem why;
    bool ok = true;
    for (size_t i = 0; status == STATUS_OK && ok && i < call->option_count; i++)
        ok = call->options[i].which == &state_option || apply_option(&p, call->options[i], &why);
    if (status == STATUS_OK)
        status =
            ok && settle_options(&p, &why) ? make_plot(&p) : usage_error(call, "%s", why.message);
    workspace_free(&space);
    return status;
}

const command plot_command = {
    .name = "plot",
    .operands = "[EXPR] [NAME=VALUE...]",
    .summary = N_("draw formulas or a template over the arena"),
    .details =
        N_("Draws a formula of x and y over the arena, north up, with the state's entities.\n"
           "An expression without x and y is drawn as if the player stood at each point.\n"
           "A test shows its hit area, a direction its sectors, a template its call-outs,\n"
           "anything else a heat map. Without -o, the picture goes to the terminal.\n"),
    .examples = "  trigex plot 'roundvec(x - 100, y - 100, 8)'\n"
                "  trigex plot --template '${if: ${_me.X} > 100 ? East : West}'\n"
                "  trigex plot --danger 'd(x, y, 100, 100) < 8' --label Chariot -o chariot.svg\n",
    .min_operands = 0,
    .max_operands = SIZE_MAX,
    .options =
        (const option *const[]){&output_option, &template_option, &danger_option, &safe_option,
                                &label_option, &title_option, &waymark_option, &centre_option,
                                &radius_option, &round_option, &square_option, &size_option,
                                &pixels_option, &state_option, NULL},
    .run = run_plot,
};
