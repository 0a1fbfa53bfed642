/* A configuration file's substitutions, which replace plain text in what every pack reads or says.
 */
#include "base/number.h"
#include "simulation/simulator.h"
#include "vm/vm.h"

static tx_builder replace_all(tx_builder out, tx_str text, const tx_substitution *substitution)
{
    for (size_t at;
         out.status == TX_OK && (at = tx_str_find(text, substitution->search)) != TX_NOWHERE;) {
        tx_add(&out, tx_str_slice(text, 0, at));
        tx_add(&out, substitution->replacement);
        text = tx_str_from(text, at + substitution->search.length);
    }
    tx_add(&out, text);
    return out;
}

/* Returns a builder like `blank` with the result, for the caller to finish. The texts on the way
 * there share its limit. */
static tx_builder substitute(const tx_shared *shared, tx_substitution_scope scope, tx_builder blank,
                             tx_str text)
{
    tx_builder rest = blank;
    for (const tx_loaded_pack *pack = shared->simulators->packs; pack; pack = pack->next) {
        const tx_configuration *configuration = &pack->model->configuration;
        for (size_t i = 0; i < configuration->substitution_count && blank.status == TX_OK; i++) {
            const tx_substitution *each = &configuration->substitutions[i];
            if (!(each->scopes >> scope & 1) || tx_str_find(text, each->search) == TX_NOWHERE)
                continue;
            tx_builder step = replace_all(rest, text, each);
            text = tx_builder_finish(&step);
            rest.limit -= text.length;
            blank.status = step.status;
        }
    }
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

static tx_substitution_scope scope_of(tx_mode mode)
{
    return mode == TX_FORMULA ? TX_IN_NUMBERS : TX_IN_TEXTS;
}

static bool rewrite(const tx_program *program, tx_call *call, tx_str *text)
{
    tx_builder result =
        substitute(program->rewriter, scope_of(program->mode), tx_start_text(call), *text);
    return tx_finish_text(call, &result, text);
}

/* A formula such as "RADIUS * 2" is none until the substitutions are made. So it is compiled as a
 * template, and each run computes the text that comes of that. */
tx_program *tx_sim_compile(tx_simulator *sim, tx_mode mode, tx_str source)
{
    bool is_rewritten = sim->shared->substitution_scopes >> scope_of(mode) & 1;
    tx_program *program = (sim->allows_additions ? tx_compile : tx_compile_for_game)(
        sim->engine, is_rewritten ? TX_TEMPLATE : mode, source.data, source.length, &sim->error);
    if (program && is_rewritten) {
        program->mode = mode;
        program->rewrite = rewrite;
        program->rewriter = sim->shared;
    }
    return program;
}
