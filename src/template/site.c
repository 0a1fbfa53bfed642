/* Compiling a site: a formula within a template, or at its root. */
#include "syntax/arguments.h"
#include "syntax/lookalikes.h"
#include "syntax/template.h"
#include "template/planner.h"

/* How far back a hole looks for an equal one, which keeps a long formula linear. */
enum { HOLES_COMPARED = 32 };

typedef struct attempt {
    tx_compiler compiler;
    tx_tokens tokens;
    tx_operand *operands;
} attempt;

/* Holes that read the same register get the same number, so that sin(${h}) and cos(${h}) meet. */
static uint32_t number_hole(tx_operand *operands, size_t *count)
{
    const tx_operand *added = &operands[*count];
    size_t from = *count > HOLES_COMPARED ? *count - HOLES_COMPARED : 0;
    for (size_t i = from; i < *count && added->kind == TX_OPERAND_REGISTER; i++)
        if (operands[i].kind == TX_OPERAND_REGISTER && operands[i].step == added->step)
            return (uint32_t)i;
    return (uint32_t)(*count)++;
}

/* Whether the operand is an entity's XY, and so known to be two numbers. Any other hole, as in
 * d(${a}, ${b}), may be one or two. */
static bool is_position(const tx_plan *plan, const tx_operand *operand)
{
    const tx_step *step = operand->kind == TX_OPERAND_REGISTER ? &plan->steps[operand->step] : NULL;
    return step && step->op == TX_STEP_ENTITY && step->invocation_count == 1 &&
           tx_str_is(tx_first_name(step->invocations->method->topic.names), "XY");
}

static bool bind_holes(tx_planner *planner, attempt *work)
{
    tx_tokens *tokens = &work->tokens;
    if (tokens->hole_count == 0 || tokens->may_join_tokens)
        return true;
    work->operands = tx_arena_array(planner->arena, tokens->hole_count, sizeof *work->operands);
    if (!work->operands)
        return tx_fail_memory(planner->error);
    tokens->hole_count = 0;
    for (tx_token *token = tokens->at; token->kind != TX_T_END; token++) {
        if (token->kind != TX_T_HOLE)
            continue;
        if (!tx_plan_text(planner, tx_str_in(planner->masked, token->span), TX_DROP_SPACES,
                          &work->operands[tokens->hole_count]))
            return false;
        if (is_position(planner->compilation->plan, &work->operands[tokens->hole_count]))
            token->flags |= TX_TOKEN_PAIR;
        token->hole = number_hole(work->operands, &tokens->hole_count);
    }
    return true;
}

static bool try_graph(tx_planner *planner, tx_str slice, attempt *work)
{
    tx_arena *scratch = planner->compilation->scratch;
    *work =
        (attempt){.compiler = {.scope = planner->scope, .arena = scratch, .error = planner->error}};
    tx_lexer_settings settings = tx_lexer_settings_for(planner->scope);
    /* Only unmatched brackets stop the lexer, and triggers do not paste the missing one. */
    planner->is_beyond_repair = !tx_tokenize(planner->masked, tx_span_of(slice, planner->masked),
                                             &settings, scratch, &work->tokens, planner->error);
    if (planner->is_beyond_repair || !bind_holes(planner, work))
        return false;
    bool is_built = tx_build_graph(&work->compiler, planner->masked, &work->tokens);
    planner->is_beyond_repair = work->compiler.has_surplus;
    return is_built && (work->compiler.must_paste || !tx_folds_to_failure(&work->compiler));
}

/* False if the formula is for the game, which does not read them. */
static bool replace_lookalikes(const tx_planner *planner, tx_str slice)
{
    tx_compilation *compilation = planner->compilation;
    tx_span span = tx_span_of(slice, planner->masked);
    tx_str searched = tx_str_slice(planner->masked, 0, span.end);
    tx_span found = tx_find_lookalike(searched, span.start);
    tx_set_error(planner->error, TX_ERROR_NOT_IN_GAME,
                 "Triggernometry does not read '%.*s' as its ASCII form",
                 TX_QUOTE(tx_str_in(searched, found)));
    tx_at(planner->error, found);
    if (planner->scope->is_for_game)
        return false;
    if (compilation->reporter)
        tx_warn(compilation->reporter, "trigex-only", planner->error);
    compilation->has_replaced = true;
    for (; found.end > 0; found = tx_find_lookalike(searched, found.end)) {
        tx_replace_lookalike(compilation->source, found);
        if (compilation->masked != compilation->source)
            tx_replace_lookalike(compilation->masked, found);
    }
    return true;
}

/* To Triggernometry a full-width comma or bracket is part of a word. So the formula is first built
 * as typed, and only if that fails again with their ASCII forms. That is not tried in a method's
 * argument, which a new comma would split. */
static bool build_leniently(tx_planner *planner, tx_str slice, tx_site_role role, attempt *work)
{
    const tx_reporter *reporter = planner->compilation->reporter;
    if (reporter && reporter->formula)
        reporter->formula(reporter->user, tx_span_of(slice, planner->masked),
                          role == TX_SITE_ARGUMENT);
    bool is_built = try_graph(planner, slice, work);
    bool is_fine =
        is_built ? !work->compiler.misread_symbol : planner->error->code == TX_ERROR_MEMORY;
    if (!is_fine && role != TX_SITE_ARGUMENT && tx_has_lookalike(slice))
        is_built = replace_lookalikes(planner, slice) && try_graph(planner, slice, work);
    if (is_built && reporter)
        tx_lint_formula(reporter, &work->compiler);
    planner->compilation->meaning = is_built ? work->compiler.meaning : TX_MEANS_NUMBER;
    return is_built;
}

const tx_code *tx_compile_plain_formula(tx_planner *planner)
{
    attempt work;
    bool is_built = build_leniently(planner, planner->masked, TX_SITE_ROOT, &work);
    return is_built ? tx_emit_formula(&work.compiler) : NULL;
}

static bool is_hole_byte(char byte)
{
    return byte == TX_HOLE_MARK || byte == TX_HOLE_FILLER;
}

static bool touches_hole(const tx_planner *planner, tx_span fault)
{
    tx_str before = tx_trim_end(tx_str_slice(planner->masked, 0, fault.start));
    tx_str after = tx_trim_start(tx_str_from(planner->masked, fault.end));
    return (before.length > 0 && is_hole_byte(before.data[before.length - 1])) ||
           (after.length > 0 && is_hole_byte(after.data[0]));
}

/* A fault that lies in a hole is not reported: a pasted value will probably mend it, and the
 * message would quote the marker bytes that stand for the hole. One next to a hole is a warning. */
static void report_postponed(const tx_planner *planner, tx_span fault)
{
    const tx_reporter *reporter = planner->compilation->reporter;
    bool is_about_hole = tx_holes_in(planner, tx_str_in(planner->masked, fault)).count > 0;
    bool is_doubtful = planner->error->code == TX_ERROR_SYNTAX && touches_hole(planner, fault);
    if (planner->is_beyond_repair || !(is_about_hole || is_doubtful))
        tx_report_fault(reporter, planner->error);
    else if (!is_about_hole)
        tx_warn(reporter, "likely-syntax", planner->error);
}

/* Whether a name is complete before the first hole, so that no value can make it a known one. */
static bool is_closed_name(const tx_planner *planner, tx_span name, uint32_t first_hole)
{
    if (name.end >= first_hole)
        return false;
    tx_str after = tx_trim(tx_str_slice(planner->masked, name.end, first_hole));
    bool is_formula = planner->step->op == TX_STEP_CHOICE || planner->step->op == TX_STEP_NUMBER ||
                      planner->step->op == TX_STEP_FORMULA;
    return tx_str_starts(after, TX_STR("(")) || (tx_str_starts(after, TX_STR(":")) && !is_formula);
}

bool tx_postpone_failure(tx_planner *planner, tx_str slice)
{
    const tx_error *error = planner->error;
    tx_holes holes = tx_holes_in(planner, slice);
    if (holes.count == 0 || error->code == TX_ERROR_MEMORY || error->code == TX_ERROR_LIMIT ||
        error->code == TX_ERROR_NOT_IN_GAME)
        return false;
    tx_span fault = tx_error_span(error);
    if (error->code == TX_ERROR_NAME && is_closed_name(planner, fault, holes.at[0].span.start))
        return false;
    if (planner->compilation->reporter)
        report_postponed(planner, fault);
    planner->is_beyond_repair = false;
    planner->compilation->postponed_count++;
    return true;
}

/* If each hole is one placeholder, the loads can read the plan's registers in place. */
static void connect_loads(tx_site *site, const tx_operand *operands, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (operands[i].kind != TX_OPERAND_REGISTER) {
            site->operands = operands;
            site->operand_count = count;
            return;
        }
    }
    for (size_t i = 0; i < site->formula.load_count; i++) {
        tx_load *load = &site->formula.loads[i];
        load->hole = operands[load->hole].step;
        load->other_hole = operands[load->other_hole].step;
    }
}

static bool compile_site(tx_planner *planner, tx_str slice, tx_site_role role, tx_site *site)
{
    attempt work;
    tx_arena_reset(planner->compilation->scratch);
    if (!build_leniently(planner, slice, role, &work))
        return tx_postpone_failure(planner, slice);
    if (!tx_keep_formula(&work.compiler, planner->arena, &site->formula))
        return false;
    if (site->formula.code)
        connect_loads(site, work.operands, work.tokens.hole_count);
    return true;
}

bool tx_plan_formula(tx_planner *planner, tx_str slice, tx_site_role role, tx_operand *operand)
{
    int32_t integer = -1;
    bool is_last = role == TX_SITE_INDEX && tx_str_equal_nocase(slice, TX_STR("last"));
    if (is_last || (role > TX_SITE_PLAIN && tx_read_strict_int(slice, &integer))) {
        *operand =
            (tx_operand){TX_OPERAND_CONSTANT, .constant = {"", 0, TX_NUMBER_TRAITS, integer}};
        return true;
    }
    tx_site *site = tx_arena_alloc(planner->arena, sizeof *site);
    if (!site)
        return tx_fail_memory(planner->error);
    *site = (tx_site){.span = tx_span_of(slice, planner->masked),
                      .holes = tx_holes_in(planner, slice),
                      .role = role};
    *operand = (tx_operand){TX_OPERAND_FORMULA, .site = site};
    if (!planner->compilation || (role == TX_SITE_ARGUMENT && tx_may_hold_escapes(slice)) ||
        (site->holes.count > 0 && tx_has_many_faults(planner)))
        return true;
    return compile_site(planner, slice, role, site);
}
