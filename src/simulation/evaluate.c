/* The attributes and conditions of the current trigger. Each expression is compiled once, when it
 * is first needed. */
#include <math.h>

#include "base/number.h"
#include "simulation/simulator.h"
#include "trigex/inspect.h"
#include "vm/vm.h"

bool tx_sim_no_memory(tx_simulator *sim)
{
    sim->out_of_memory = true;
    return tx_fail_memory(&sim->error);
}

bool tx_sim_ok(tx_simulator *sim, tx_status status)
{
    return status == TX_ERROR_MEMORY ? tx_sim_no_memory(sim) : status == TX_OK;
}

static uint64_t add_work(tx_tally *tally, uint64_t span, uint64_t work)
{
    *tally = (tx_tally){(tally->span == span ? tally->work : 0) + work, span};
    return tally->work;
}

/* Even a loop with a delay would run for hours across a gap of years. */
static TX_COLD bool stop_in_gap(tx_simulator *sim)
{
    sim->trigger->run.halted = true;
    tx_set_error(&sim->error, TX_ERROR_LIMIT,
                 "the trigger '%.*s' was stopped: it did the work of %d actions between two lines",
                 TX_QUOTE(tx_str_of(sim->trigger->model->element.part.name)),
                 (int)(sim->most_work / TX_WORK_OF_ACTION * TX_PERIODS_OF_WORK_IN_GAP));
    return tx_hint(&sim->error,
                   "look for a jump in the log's time, as between two logs that were joined");
}

bool tx_sim_charge(tx_simulator *sim, uint64_t work)
{
    tx_live_trigger *trigger = sim->trigger;
    if (add_work(&trigger->run.in_gap, sim->gap, work) >
        (uint64_t)sim->most_work * TX_PERIODS_OF_WORK_IN_GAP)
        return stop_in_gap(sim);
    if (add_work(&trigger->run.in_period, sim->period, work) <= sim->most_work)
        return true;
    trigger->run.halted = true;
    tx_set_error(&sim->error, TX_ERROR_LIMIT,
                 "the trigger '%.*s' was stopped: it did the work of %d actions within a second",
                 TX_QUOTE(tx_str_of(trigger->model->element.part.name)),
                 (int)(sim->most_work / TX_WORK_OF_ACTION));
    return tx_hint(
        &sim->error,
        "look for a message that fires its own sender, or a loop without a delay; actions take no time here, so a loop that waits for the clock needs one");
}

/* ---- Text ---- */

tx_builder tx_sim_start_text(tx_simulator *sim)
{
    return tx_builder_in(&sim->scratch, tx_engine_limit(sim->engine, TX_LIMIT_TEXT));
}

bool tx_sim_finish_text(tx_simulator *sim, tx_builder *builder, tx_str *text)
{
    *text = tx_builder_finish(builder);
    if (builder->status == TX_ERROR_LIMIT)
        return tx_fail_limit(&sim->error, TX_LIMIT_TEXT, builder->limit);
    return tx_sim_ok(sim, builder->status);
}

bool tx_sim_keep(tx_simulator *sim, tx_str *text)
{
    tx_builder copy = tx_sim_start_text(sim);
    tx_add(&copy, *text);
    return tx_sim_finish_text(sim, &copy, text) && tx_sim_charge(sim, text->length);
}

bool tx_sim_print(tx_simulator *sim, double number, tx_str *text)
{
    char digits[TX_NUMBER_SIZE];
    *text = (tx_str){digits, tx_format_number(number, digits)};
    if (fabs(number) < TX_PRINTABLE_BELOW)
        return tx_sim_keep(sim, text);
    *text = TX_STR("");
    return tx_fail(&sim->error, TX_ERROR_MATH, "%s is too large to be written out", digits);
}

/* ---- Attributes ---- */

static tx_compiled *compiled_form(tx_simulator *sim, const tx_pack_field *field)
{
    return field ? &sim->trigger->pack->fields[field->index] : &sim->absent;
}

static void remember_fault(tx_simulator *sim, tx_compiled *compiled)
{
    if (sim->error.code != TX_ERROR_MEMORY &&
        (compiled->fault = tx_alloc(&sim->allocator, sizeof *compiled->fault)))
        *compiled->fault = sim->error;
    else
        tx_sim_no_memory(sim);
}

void tx_free_compiled(tx_simulator *sim, tx_compiled *compiled)
{
    tx_program_free(compiled->program);
    tx_regex_free(compiled->regex);
    if (compiled->fault)
        tx_free(&sim->allocator, compiled->fault, sizeof *compiled->fault);
}

const tx_error *tx_sim_given_up(const tx_simulator *sim, const tx_pack_field *field)
{
    const tx_map *map = &sim->trigger->pack->overruns;
    const tx_overruns *overruns = tx_map_count(map) ? tx_map_get(map, TX_ADDRESS_KEY(field)) : NULL;
    return overruns && overruns->count == TX_MOST_OVERRUNS ? &overruns->last : NULL;
}

bool tx_sim_blame(tx_simulator *sim, const tx_pack_field *field)
{
    sim->field_at_fault = field;
    if (!field || sim->error.code != TX_ERROR_LIMIT || compiled_form(sim, field)->fault ||
        tx_sim_given_up(sim, field))
        return false;
    tx_overruns *overruns = tx_map_put(&sim->trigger->pack->overruns, TX_ADDRESS_KEY(field));
    if (!overruns)
        return tx_sim_no_memory(sim);
    if (++overruns->count == TX_MOST_OVERRUNS)
        tx_set_hint(&sim->error, "this is the third time, so it will not be tried again");
    overruns->last = sim->error;
    return false;
}

bool tx_sim_set_special(tx_simulator *sim, const char *name, int32_t number)
{
    char digits[TX_NUMBER_SIZE];
    size_t length = tx_format_integer(number, digits);
    return tx_sim_ok(sim,
                     tx_set(sim->firing->context, TX_SPECIALS, name, digits, length, &sim->error));
}

const tx_program *tx_sim_compile_once(tx_simulator *sim, tx_compiled *compiled, tx_mode mode,
                                      tx_str source)
{
    if (compiled->substitution_scopes != sim->shared->substitution_scopes) {
        tx_free_compiled(sim, compiled);
        *compiled = (tx_compiled){.substitution_scopes = sim->shared->substitution_scopes};
    }
    if (compiled->fault)
        sim->error = *compiled->fault;
    else if (!compiled->program && !(compiled->program = tx_sim_compile(sim, mode, source)))
        remember_fault(sim, compiled);
    return compiled->program;
}

const tx_program *tx_sim_program(tx_simulator *sim, const tx_pack_field *field)
{
    const tx_error *overrun = tx_sim_given_up(sim, field);
    if (overrun) {
        sim->error = *overrun;
        return NULL;
    }
    tx_mode mode = field && field->attribute.use == TX_USE_FORMULA ? TX_FORMULA : TX_TEMPLATE;
    return tx_sim_compile_once(sim, compiled_form(sim, field), mode, tx_field_text(field));
}

void tx_sim_note_once(tx_simulator *sim, const void *subject, tx_report note)
{
    tx_map *noted = &sim->trigger->pack->noted;
    if (tx_map_get(noted, TX_ADDRESS_KEY(subject)))
        return;
    note.type = TX_REPORT_NOTE;
    if (tx_map_put(noted, TX_ADDRESS_KEY(subject)))
        tx_sim_report(sim, note);
    else
        tx_sim_no_memory(sim);
}

/* The game converts Chinese with Windows' tables. A host without them leaves the text as it is, so
 * that the call-out and those after it are not lost. */
static void note_unconverted(tx_simulator *sim, const tx_pack_field *field)
{
    if (!sim->vm->call.has_left_chinese || !field)
        return;
    sim->vm->call.has_left_chinese = false;
    tx_sim_note_once(sim, field,
                     (tx_report){.kind = "unconverted",
                                 .text = N_("this text was not converted between simplified and "
                                            "traditional Chinese, as only Windows has the tables"),
                                 .attribute = &field->attribute});
}

static void keep_first_read(void *first, const tx_read *read)
{
    tx_span *span = first;
    if (span->end == 0)
        *span = (tx_span){(uint32_t)read->start, (uint32_t)read->end};
}

/* An expression mostly fails because the trigger that sets its variable has not fired, which the
 * error in the pasted text does not show. */
static bool ran(tx_simulator *sim, const tx_pack_field *field, tx_status status)
{
    note_unconverted(sim, field);
    if (tx_sim_ok(sim, status))
        return true;
    tx_span miss = {0};
    tx_vm_misses(sim->vm, keep_first_read, &miss);
    if (sim->error.code != TX_ERROR_NOT_IN_GAME && sim->error.pasted[0] && miss.end > 0)
        tx_set_hint(&sim->error, "%.*s found nothing, and left a blank",
                    TX_QUOTE(tx_str_in(tx_field_text(field), miss)));
    return tx_sim_blame(sim, field);
}

bool tx_sim_number(tx_simulator *sim, const tx_pack_field *field, double *number)
{
    *number = 0;
    if (tx_field_text(field).length == 0)
        return true;
    const tx_program *program = tx_sim_program(sim, field);
    return program ? ran(sim, field, tx_run_number(sim->vm, program, number, &sim->error))
                   : tx_sim_blame(sim, field);
}

bool tx_sim_text(tx_simulator *sim, const tx_pack_field *field, tx_str *text)
{
    *text = tx_field_text(field);
    if (!field || field->attribute.use == TX_USE_LITERAL || field->attribute.use == TX_USE_REGEX)
        return true;
    double number;
    if (field->attribute.use == TX_USE_FORMULA)
        return tx_sim_number(sim, field, &number) &&
               (tx_sim_print(sim, number, text) || tx_sim_blame(sim, field));
    const tx_program *program = tx_sim_program(sim, field);
    tx_result result;
    if (!program)
        return tx_sim_blame(sim, field);
    if (!ran(sim, field, tx_run(sim->vm, program, &result, &sim->error)))
        return false;
    *text = (tx_str){result.text, result.length};
    return tx_sim_keep(sim, text);
}

bool tx_sim_whole(tx_simulator *sim, const tx_pack_field *field, int32_t *whole)
{
    double number;
    *whole = 0;
    if (!tx_sim_number(sim, field, &number))
        return false;
    if (number > INT32_MIN - 1.0 && number < INT32_MAX + 1.0) {
        *whole = (int32_t)number;
        return true;
    }
    char digits[TX_NUMBER_SIZE];
    tx_format_number(number, digits);
    tx_set_error(&sim->error, TX_ERROR_VALUE, "%s does not fit a whole number of 32 bits", digits);
    return tx_sim_blame(sim, field);
}

bool tx_sim_millis(tx_simulator *sim, const tx_pack_field *field, double *millis)
{
    const double for_ever = 1e15; /* so that sums stay exact */
    bool ok = tx_sim_number(sim, field, millis);
    *millis = ok ? fmax(-for_ever, fmin(round(*millis), for_ever)) : 0;
    return ok;
}

void tx_sim_compile_regex(tx_simulator *sim, tx_compiled *compiled, tx_str pattern)
{
    compiled->regex = tx_regex_new(sim->engine, pattern.data, pattern.length, &sim->error);
    if (!compiled->regex)
        remember_fault(sim, compiled);
}

tx_regex *tx_sim_expand_regex(tx_simulator *sim, const tx_pack_field *field)
{
    tx_str pattern;
    if (!tx_sim_text(sim, field, &pattern))
        return NULL;
    tx_regex *regex = tx_regex_new(sim->engine, pattern.data, pattern.length, &sim->error);
    if (!regex) {
        tx_sim_ok(sim, sim->error.code);
        if (!tx_str_equal(pattern, tx_field_text(field)))
            tx_show_pasted(&sim->error, pattern, tx_error_span(&sim->error));
        tx_at(&sim->error, (tx_span){0, (uint32_t)tx_field_text(field).length});
        tx_sim_blame(sim, field);
    }
    return regex;
}

/* ---- Conditions ---- */

/* Writes a side as `${v:phase} ("2")`, or just the value if it is written so. */
static void describe_side(tx_simulator *sim, const tx_pack_field *field, tx_builder *out)
{
    const tx_program *program = tx_sim_program(sim, field);
    tx_result result;
    char digits[TX_NUMBER_SIZE];
    bool ok = program && tx_sim_ok(sim, tx_run(sim->observer, program, &result, &sim->error));
    bool is_text = ok && result.type == TX_TEXT;
    tx_str value = !ok       ? tx_str_of(sim->error.message)
                   : is_text ? (tx_str){result.text, result.length}
                             : (tx_str){digits, tx_format_number(result.x, digits)};
    bool is_literal = tx_str_equal(value, tx_field_text(field));
    if (!is_literal) {
        tx_add(out, tx_field_text(field));
        tx_add(out, ok ? TX_STR(" (") : TX_STR(" (error: "));
    }
    tx_add(out, is_text ? TX_STR("\"") : TX_STR(""));
    tx_add(out, value);
    tx_add(out, is_text ? TX_STR("\"") : TX_STR(""));
    tx_add(out, is_literal ? TX_STR("") : TX_STR(")"));
}

static tx_str describe_comparison(tx_simulator *sim, const tx_element *element)
{
    tx_builder out = tx_sim_start_text(sim);
    tx_str text;
    describe_side(sim, tx_field_for(element, TX_ROLE_LEFT), &out);
    tx_add_char(&out, ' ');
    tx_add(&out, tx_str_of(element->part.name));
    tx_add_char(&out, ' ');
    describe_side(sim, tx_field_for(element, TX_ROLE_RIGHT), &out);
    tx_sim_finish_text(sim, &out, &text);
    return text;
}

/* A comparison that fails is false, as in Triggernometry. There it is silent, but here it gets a
 * note, since it may lack only what a script or the game would have given it. A limit is trigex's
 * own, and the game might have come to another answer, so that is an error. */
static void report_failed_side(tx_simulator *sim, const tx_part *comparison,
                               const tx_pack_field *side, bool has_run)
{
    if (sim->error.code == TX_ERROR_LIMIT && has_run) {
        tx_sim_blame(sim, side);
        tx_sim_report_error(sim, comparison);
    } else if (sim->error.code != TX_ERROR_MEMORY && !tx_sim_given_up(sim, side)) {
        tx_error error = sim->error;
        tx_sim_note_once(
            sim, comparison,
            (tx_report){.kind = "failed-condition",
                        .text = N_("this condition failed to evaluate, so it is false"),
                        .part = comparison,
                        .attribute = side ? &side->attribute : NULL,
                        .error = &error});
    }
}

static bool compare_sides(tx_simulator *sim, const tx_condition *condition)
{
    const tx_element *element = &condition->element;
    const tx_pack_field *left_side = tx_field_for(element, TX_ROLE_LEFT);
    const tx_pack_field *right_side = tx_field_for(element, TX_ROLE_RIGHT);
    const tx_program *left = tx_sim_program(sim, left_side);
    const tx_program *right = left ? tx_sim_program(sim, right_side) : NULL;
    bool holds = false;
    if (!right)
        report_failed_side(sim, &element->part, left ? right_side : left_side, false);
    else if (!tx_sim_ok(
                 sim, tx_compare(sim->vm, condition->comparison, left, right, &holds, &sim->error)))
        report_failed_side(sim, &element->part, sim->error.side == 1 ? left_side : right_side,
                           true);
    note_unconverted(sim, left_side);
    return holds;
}

static bool comparison_holds(tx_simulator *sim, const tx_condition *condition, tx_str *reason)
{
    const tx_element *element = &condition->element;
    bool holds = compare_sides(sim, condition);
    if (reason)
        *reason = describe_comparison(sim, element);
    if (reason && sim->traces)
        tx_sim_report(sim, (tx_report){.type = TX_REPORT_CONDITION,
                                       .kind = holds ? "true" : "false",
                                       .text = reason->data,
                                       .part = &element->part});
    return holds;
}

/* The reason lists the members that made the group come out as it did. */
static bool holds(tx_simulator *sim, const tx_condition *group, tx_str *reason)
{
    if (group->element.part.kind == TX_PART_COMPARISON)
        return comparison_holds(sim, group, reason);
    tx_builder reasons = tx_sim_start_text(sim);
    size_t counts[2] = {0, 0}; /* of false and true members */
    bool decided = false;
    for (const tx_part *part = group->element.part.first_child; part && !decided;
         part = part->next) {
        if (!part->enabled || part->kind == TX_PART_UNKNOWN)
            continue;
        bool value = holds(sim, (const tx_condition *)part, reason);
        counts[value]++;
        decided = group->grouping != TX_GROUP_XOR && value != (group->grouping == TX_GROUP_AND);
        if (reason && !decided) {
            tx_add(&reasons, reasons.length ? TX_STR("; ") : TX_STR(""));
            tx_add(&reasons, *reason);
        }
    }
    if (reason && !decided)
        tx_sim_finish_text(sim, &reasons, reason);
    return group->grouping == TX_GROUP_AND   ? counts[true] > 0 && counts[false] == 0
           : group->grouping == TX_GROUP_XOR ? counts[true] == 1
           : group->grouping == TX_GROUP_NOT ? counts[true] == 0
                                             : counts[true] > 0;
}

bool tx_sim_passes(tx_simulator *sim, const tx_condition *condition, tx_str *reason)
{
    tx_str unwanted;
    if (!condition || !condition->element.part.enabled || !condition->element.part.first_child)
        return true;
    return holds(sim, condition, reason ? reason : sim->traces ? &unwanted : NULL);
}
