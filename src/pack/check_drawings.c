/* The part of tx_check() that reads what a callback draws, with the simulator's own reader. */
#include "floor/reader.h"
#include "pack/checker.h"

/* The span is in the text that has the env values in. */
static void report_drawing(void *user, const tx_error *error)
{
    tx_checker *c = user;
    tx_error message = *error;
    if (error->code == TX_ERROR_MEMORY) {
        c->survey.out_of_memory = true;
        return;
    }
    if (error->code == TX_ERROR_UNSUPPORTED)
        return; /* a regex that this build cannot judge */
    tx_span span = tx_span_in_value(c, error->start, error->end);
    tx_at(&message, span);
    if (error->code == TX_ERROR_NOT_IN_GAME)
        tx_report_in_pack(c, TX_FINDING_ERROR, "trigex-only", tx_str_of(error->message), &message);
    else
        tx_report_at(c, "unknown-key", &message, span);
}

/* Plugins and scripts register callbacks of their own, so a name is suspect only if it is nearly
 * one that draws. A word as short as "mark" is near too many others, such as "mask". */
static void doubt_callback(tx_checker *c, tx_suggestion *nearest)
{
    enum { SHORTEST = 5 };
    size_t most_slips = nearest->best.length > SHORTEST ? 2 : 1;
    if (nearest->best.length < SHORTEST || nearest->distance > most_slips ||
        tx_map_get(&c->survey.named_in_code, nearest->typed))
        return;
    tx_error message;
    tx_set_error(&message, TX_OK, "unknown callback '%.*s'", TX_QUOTE(nearest->typed));
    tx_suggest(&message, nearest);
    tx_report_at(c, "unknown-callback", &message, tx_whole_value(c));
}

static void check_text(tx_checker *c, const tx_callback *callback)
{
    c->offset = 0;
    c->source = tx_paste_known(&c->survey, c->part, TX_TEMPLATE, tx_field_text(c->field));
    tx_reader reader = {.engine = c->survey.engine,
                        .vm = tx_vm_new(c->survey.engine, NULL),
                        .scratch = &c->survey.scratch,
                        .text = c->source.text,
                        .complain = report_drawing,
                        .user = c};
    tx_error error = {.code = TX_ERROR_MEMORY};
    if (reader.vm && tx_mask_placeholders(reader.engine, reader.scratch, &reader.text, &error)) {
        tx_vm_seed(reader.vm, 0);
        tx_read_callback(&reader, callback);
    } else { /* any other fault of the template has been reported */
        c->survey.out_of_memory |= error.code == TX_ERROR_MEMORY;
    }
    tx_vm_free(reader.vm);
}

void tx_check_drawing(tx_checker *c, const tx_action *action)
{
    if (action->op != TX_DO_CALLBACK)
        return;
    tx_arena_reset(&c->survey.scratch);
    c->field = tx_field_for(&action->element, TX_ROLE_NAME);
    tx_str name = tx_known_text(&c->survey, c->part, c->field);
    tx_suggestion nearest = tx_suggestion_for(name);
    const tx_callback *callback = tx_find_callback(name, &nearest);
    if (!callback && !tx_has_placeholder(name))
        doubt_callback(c, &nearest);
    c->field = tx_field_for(&action->element, TX_ROLE_VALUE);
    if (callback)
        check_text(c, callback);
}
