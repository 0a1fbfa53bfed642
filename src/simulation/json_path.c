/* QueryJsonPath, for the paths that packs use: $.name, ['name'], [2], [*] and .* in any order. */
#include "simulation/variables.h"

#if TX_HAVE_JANSSON

#include <jansson.h>

#include "base/number.h"
#include "state/game_text.h"
#include "syntax/arguments.h"

enum { MOST_STEPS = 64 };

typedef struct path {
    tx_str steps[MOST_STEPS]; /* a name, a number or a star */
    size_t count;
} path;

static bool read_path(tx_str text, path *p)
{
    tx_str rest = tx_str_from(text, tx_str_starts(text, TX_STR("$")));
    for (p->count = 0; rest.length > 0 && p->count < MOST_STEPS; p->count++) {
        bool is_bracket = rest.data[0] == '[';
        if (!is_bracket && rest.data[0] != '.')
            return false;
        size_t length = strcspn(rest.data + 1, is_bracket ? "]" : ".[");
        tx_field step = tx_unquote(tx_str_slice(rest, 1, 1 + length));
        int32_t index;
        if (1 + length + is_bracket > rest.length || step.text.length == 0 ||
            (is_bracket && !step.quoted && !tx_str_equal(step.text, TX_STR("*")) &&
             !(tx_read_strict_int(step.text, &index) && index >= 0)))
            return false;
        p->steps[p->count] = step.text;
        rest = tx_str_from(rest, 1 + length + is_bracket);
    }
    return rest.length == 0;
}

/* Adds to `found` what the path selects from step `at` on. False when out of memory. */
static bool select_from(json_t *value, const path *p, size_t at, json_t *found)
{
    if (!value || at == p->count)
        return !value || json_array_append(found, value) == 0;
    tx_str step = p->steps[at];
    int32_t index;
    if (!tx_str_equal(step, TX_STR("*")))
        return select_from(json_is_array(value) && tx_read_strict_int(step, &index)
                               ? json_array_get(value, (size_t)index)
                               : json_object_getn(value, step.data, step.length),
                           p, at + 1, found);
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(value); i++)
        ok = select_from(json_array_get(value, i), p, at + 1, found);
    for (void *pair = json_object_iter(value); ok && pair;
         pair = json_object_iter_next(value, pair))
        ok = select_from(json_object_iter_value(pair), p, at + 1, found);
    return ok;
}

static int add_bytes(const char *bytes, size_t length, void *builder)
{
    tx_add(builder, (tx_str){bytes, length});
    return 0;
}

/* A string gives its text, and anything else its JSON. It is game text if any of the source was. */
static bool text_of(tx_change *c, const json_t *value, bool is_game_text, tx_str *text)
{
    tx_simulator *sim = c->sim;
    tx_builder out = tx_sim_start_text(sim);
    if (json_is_string(value))
        tx_add(&out, (tx_str){json_string_value(value), json_string_length(value)});
    else if (value &&
             json_dump_callback(value, add_bytes, &out,
                                JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15)) != 0)
        return tx_sim_no_memory(sim);
    return tx_sim_finish_text(sim, &out, text) && (!is_game_text || tx_mark_all(c, text));
}

static bool store(tx_change *c, json_t *found)
{
    tx_str text = TX_STR("");
    size_t count = json_array_size(found);
    /* JSON can also spell a `$` as \u0024, where no mark shows whose it is. */
    tx_str json = tx_marked_cell(c->source, 1, 1);
    bool is_game_text = tx_has_game_mark(json) || tx_str_contains(json, TX_STR("\\u00"));
    if (c->action->op == TX_DO_QUERY_JSON)
        return text_of(c, count > 1 ? found : json_array_get(found, 0), is_game_text, &text) &&
               tx_put_cell(c, c->target, 1, 1, text);
    for (size_t i = 0; i < count; i++)
        if (!text_of(c, json_array_get(found, i), is_game_text, &text) ||
            !tx_push_item(c, c->result, text))
            return false;
    return tx_copy_variable(c, c->target, c->result);
}

bool tx_query_json(tx_change *c)
{
    tx_str text, json = tx_cell_text(c->source, 1, 1);
    path p;
    if (!tx_name_operand(c, TX_ROLE_VALUE, &text) ||
        !tx_sim_charge(c->sim, json.length * TX_WORK_OF_ITEM / 4))
        return false;
    if (!read_path(text, &p)) {
        tx_set_error(&c->sim->error, TX_ERROR_UNSUPPORTED, "cannot follow the JSON path '%.*s'",
                     TX_QUOTE(text));
        return tx_hint(&c->sim->error, "trigex knows $.name, ['name'], [2] and [*]");
    }
    json_error_t fault;
    json_t *root = json_loadb(json.data, json.length, JSON_DECODE_ANY, &fault);
    if (!root)
        return tx_fail(&c->sim->error, TX_ERROR_VALUE, "the variable '%.*s' holds no JSON: %s",
                       TX_QUOTE(tx_str_of(c->source.name)), fault.text);
    json_t *found = json_array();
    bool ok = found && select_from(root, &p, 0, found) ? store(c, found) : tx_sim_no_memory(c->sim);
    json_decref(found);
    json_decref(root);
    return ok;
}

#else

bool tx_query_json(tx_change *c)
{
    return tx_fail(&c->sim->error, TX_ERROR_UNSUPPORTED, "this build cannot read JSON");
}

#endif
