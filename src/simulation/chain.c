/* How one trigger leads to another: who may send what it waits for, and whose words it passes on.
 */
#include "simulation/chain.h"

enum { SHORTEST_LITERAL = 3 };

static tx_str text_of(const tx_action *action)
{
    return tx_field_text(tx_field_for(&action->element, TX_ROLE_VALUE));
}

/* A message that starts like "[20:15:07.123]" stands for a line of the game. */
static bool imitates_line(tx_str text)
{
    enum { CLOCK_END = sizeof "[20:15:07.123" - 1 };
    return text.length > CLOCK_END && text.data[0] == '[' && text.data[CLOCK_END] == ']';
}

/* ---- Relays ---- */

/* The "value" of ${value} or the "1" of $1, if that is all of the action's text. A beep has no
 * text, and goes by the first placeholder of its pitch, which may have a default beside it. */
static tx_str passed_capture(const tx_action *action)
{
    tx_str text = tx_trim(text_of(action));
    if (action->op == TX_DO_BEEP) {
        text = tx_field_text(tx_field_for(&action->element, TX_ROLE_X));
        size_t start = tx_str_find(text, TX_STR("${")), end = tx_str_find(text, TX_STR("}"));
        text = start < end && end != TX_NOWHERE ? tx_str_slice(text, start, end + 1) : text;
    }
    if (tx_str_starts(text, TX_STR("${")) && text.data[text.length - 1] == '}')
        return tx_str_slice(text, 2, text.length - 1);
    return text.length == 2 && text.data[0] == '$' ? tx_str_from(text, 1) : TX_STR("");
}

/* Whether a group is like .+ or [^:]*, and so knows nothing of the words that it takes. */
static bool takes_any_text(tx_str group)
{
    group.length -= group.length > 0 && group.data[group.length - 1] == '?';
    return group.length >= 2 && strchr("+*", group.data[group.length - 1]) &&
           (group.length == 2 ? group.data[0] == '.' : tx_str_starts(group, TX_STR("[^")));
}

tx_origin tx_origin_of(const tx_simulator *sim, const tx_action *action)
{
    const tx_live_trigger *trigger = sim->trigger;
    tx_origin sender = sim->firing->sender;
    tx_str name =
        sender.generation == sim->shared->generation ? passed_capture(action) : TX_STR("");
    tx_str group;
    if (name.length > 0 && tx_find_group(trigger->model->pattern, name, &group) &&
        takes_any_text(group))
        return sender;
    return (tx_origin){trigger->model, trigger->pack->number, sim->shared->generation};
}

tx_origin tx_origin_of_event(const tx_simulator *sim, const tx_event *event)
{
    bool is_line = event->source == TX_SOURCE_NETWORK || imitates_line(event->text);
    return is_line || !sim->running ? (tx_origin){0}
                                    : tx_origin_of(sim, tx_action_of(sim->running));
}

/* ---- Senders ---- */

const tx_literals *tx_first_literals(tx_arena *arena, const tx_live_trigger *trigger)
{
    tx_literals *needed = NULL;
    if (!trigger->regex ||
        !tx_find_literals(arena, trigger->model->pattern, SHORTEST_LITERAL, &needed))
        return NULL;
    while (needed && needed->earlier)
        needed = needed->earlier;
    return needed;
}

/* Whether a template goes on as the literal does, up to the end of that or to a placeholder. */
static bool agrees(tx_str template, tx_str literal)
{
    size_t same = 0;
    while (same < literal.length && same < template.length &&
           tx_ascii_lower(template.data[same]) == tx_ascii_lower(literal.data[same]))
        same++;
    return same == literal.length ||
           (same >= SHORTEST_LITERAL && same < template.length && template.data[same] == '$');
}

/* A template that starts with a placeholder may take its start from inside that. */
static bool may_give(tx_str template, tx_str literal)
{
    bool is_anchored = literal.data[0] == TX_SUBJECT_START;
    size_t starts = is_anchored && template.data[0] != '$' ? 1 : template.length;
    for (size_t at = 0; at < starts; at++)
        if (agrees(tx_str_from(template, at), tx_str_from(literal, is_anchored)))
            return true;
    return false;
}

/* Fixed lines of the game are sent by a pack's own tests, which no fight depends on. */
static bool may_send(const tx_action *action, const tx_live_trigger *receiver,
                     const tx_literals *needed)
{
    tx_str text = text_of(action);
    if (!receiver->regex || action->message_source != receiver->model->source ||
        imitates_line(text))
        return false;
    bool fits = false;
    if (!tx_str_has(text, '$'))
        return tx_regex_match(receiver->pack->fields[receiver->regex->index].regex, text.data,
                              text.length, NULL, &fits, NULL) == TX_OK &&
               fits;
    for (size_t i = 0; needed && i < needed->count && !fits; i++)
        fits = may_give(text, needed->items[i]);
    return fits;
}

static bool leads_to(const tx_action *action, const tx_live_trigger *receiver,
                     const tx_literals *needed)
{
    if (action->op != TX_DO_FIRE_TRIGGER)
        return action->op == TX_DO_LOG && action->is_message && may_send(action, receiver, needed);
    tx_str id = tx_field_text(tx_field_for(&action->element, TX_ROLE_TARGET));
    return tx_find_trigger(receiver->pack->model, id) == receiver->model;
}

size_t tx_find_senders(const tx_loaded_pack *pack, const tx_live_trigger *receiver,
                       const tx_literals *needed, tx_link *links, size_t room)
{
    size_t count = 0;
    tx_live_trigger *sender = NULL;
    for (const tx_part *part = pack->model->root; part && count < room;
         part = tx_next_part(part, part->kind != TX_PART_ACTION || part->enabled)) {
        const tx_action *action = (const tx_action *)part;
        if (part->kind == TX_PART_TRIGGER)
            sender = &pack->triggers[((const tx_trigger *)part)->index];
        else if (part->kind == TX_PART_ACTION && part->enabled && sender && sender != receiver &&
                 leads_to(action, receiver, needed))
            links[count++] = (tx_link){sender, action};
    }
    return count;
}
