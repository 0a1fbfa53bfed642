/* A configuration file's substitutions, which replace plain text in what every pack reads or says.
 */
#include "base/number.h"
#include "simulation/simulator.h"
#include "vm/vm.h"

/* Returns a builder like `blank` with the result, for the caller to finish. The texts on the way
 * there share its limit. */
static tx_builder substitute(const tx_shared *shared, tx_substitution_scope scope, tx_builder blank,
                             tx_str text)
{
    tx_builder room = blank;
    for (const tx_loaded_pack *pack = shared->simulators->packs; pack; pack = pack->next)
        text = tx_make_substitutions(pack->model, scope, text, &room);
    blank.status = room.status;
    tx_add(&blank, text);
    return blank;
}

bool tx_substitute(tx_simulator *sim, tx_substitution_scope scope, tx_str *text)
{
    if (!(sim->shared->substitution_scopes >> scope & 1))
        return true;
    tx_builder result = substitute(sim->shared, scope, tx_sim_start_text(sim), *text);
    return tx_sim_finish_text(sim, &result, text) && tx_sim_charge(sim, text->length);
}

static bool substitute_group(tx_simulator *sim, const tx_regex *regex, size_t group)
{
    tx_state *context = sim->firing->context;
    char number[TX_NUMBER_SIZE];
    number[tx_format_integer((int64_t)group, number)] = '\0';
    tx_item item;
    if (!tx_get(context, TX_CAPTURES, number, 1, 1, &item))
        return true;
    tx_str text = {item.text, item.length};
    const char *names[] = {number, tx_regex_group_name(regex, group)};
    bool ok = tx_substitute(sim, TX_IN_CAPTURES, &text);
    for (size_t i = 0; ok && i < TX_COUNT(names); i++)
        ok = tx_sim_ok(sim,
                       tx_set(context, TX_CAPTURES, names[i], text.data, text.length, &sim->error));
    return ok;
}

void tx_substitute_captures(tx_simulator *sim)
{
    const tx_live_trigger *trigger = sim->trigger;
    if (!(sim->shared->substitution_scopes >> TX_IN_CAPTURES & 1) || !trigger->regex)
        return;
    const tx_regex *regex = trigger->pack->fields[trigger->regex->index].regex;
    for (size_t group = 0; group < tx_regex_group_count(regex) && !trigger->run.halted; group++)
        if (!substitute_group(sim, regex, group))
            tx_sim_report_error(sim, &trigger->model->element.part);
}

/* ---- In expressions ---- */

static bool rewrite(const tx_program *program, tx_call *call, tx_str *text)
{
    tx_builder result =
        substitute(program->rewriter, tx_scope_of_mode(program->mode), tx_start_text(call), *text);
    return tx_finish_text(call, &result, text);
}

/* A formula such as "RADIUS * 2" is none until the substitutions are made. So it is compiled as a
 * template, and each run computes the text that comes of that. */
tx_program *tx_sim_compile(tx_simulator *sim, tx_mode mode, tx_str source)
{
    bool is_rewritten = sim->shared->substitution_scopes >> tx_scope_of_mode(mode) & 1;
    tx_program *program = (sim->allows_additions ? tx_compile : tx_compile_for_game)(
        sim->engine, is_rewritten ? TX_TEMPLATE : mode, source.data, source.length, &sim->error);
    if (program && is_rewritten) {
        program->mode = mode;
        program->rewrite = rewrite;
        program->rewriter = sim->shared;
    }
    return program;
}
