/* The types of line that a pack waits for and a whole log lacks, as one that was written without
 * OverlayPlugin lacks those from 256 on. */
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "simulation/chain.h"
#include "simulation/timeline.h"

enum { SUPPORT_TYPE = 0xAAA, NO_TYPE = -1 };

/* Reads the type from "20|" at the start of a network line, or from " 14:" in a parsed one. */
static long type_in(tx_str literal, tx_source source)
{
    bool is_network = source == TX_SOURCE_NETWORK;
    size_t end = tx_str_find(literal, is_network ? TX_STR("|") : TX_STR(":")), start = end;
    if (end == TX_NOWHERE || source > TX_SOURCE_NETWORK)
        return NO_TYPE;
    while (start > 0 && strchr("0123456789ABCDEFabcdef", literal.data[start - 1]))
        start--;
    bool is_type =
        end - start >= 2 && end - start <= 3 && start > 0 &&
        (is_network ? literal.data[start - 1] == TX_SUBJECT_START
                    : literal.data[start - 1] == ' ' && literal.data[0] != TX_SUBJECT_START);
    return is_type ? strtol(literal.data + start, NULL, is_network ? 10 : 16) : NO_TYPE;
}

/* Marks the types that the regex takes, if the log lacks them all, and returns whether it does. */
static bool mark_lacking(const tx_timeline *t, const tx_literals *needed, tx_source source,
                         bool lacking[TX_LINE_TYPES])
{
    for (size_t i = 0; needed && i < needed->count; i++) {
        long type = type_in(needed->items[i], source);
        if (type < 0 || type >= TX_LINE_TYPES || t->has_type[type])
            return false;
    }
    for (size_t i = 0; needed && i < needed->count; i++)
        lacking[type_in(needed->items[i], source)] = true;
    return needed != NULL;
}

/* A line of a support pack stands for the game's line that it is made from. */
static bool waits_in_vain(tx_timeline *t, const tx_live_trigger *trigger,
                          const tx_loaded_pack *support, bool lacking[TX_LINE_TYPES])
{
    tx_arena_reset(&t->scratch);
    const tx_literals *needed = tx_first_literals(&t->scratch, trigger);
    tx_link link;
    if (needed && support && type_in(needed->items[0], trigger->model->source) == SUPPORT_TYPE &&
        tx_find_senders(support, trigger, needed, &link, 1)) {
        trigger = link.sender;
        needed = tx_first_literals(&t->scratch, trigger);
    }
    return mark_lacking(t, needed, trigger->model->source, lacking);
}

static bool passes(const tx_loaded_pack *pack, const tx_folder *folder, tx_field_role role,
                   const char *text)
{
    const tx_pack_field *field = tx_field_for(&folder->element, role);
    const tx_regex *regex = field ? pack->fields[field->index].regex : NULL;
    bool found = false;
    return regex && tx_regex_match(regex, text, TX_STRLEN, NULL, &found, NULL) == TX_OK && found;
}

static bool is_for_zone(const tx_loaded_pack *pack, const tx_folder *folder, const char *zone,
                        uint32_t zone_id)
{
    char id[TX_NUMBER_SIZE];
    id[tx_format_integer(zone_id, id)] = '\0';
    for (; folder; folder = folder->parent)
        if ((folder->filters_zone && !passes(pack, folder, TX_ROLE_ZONE_FILTER, zone)) ||
            (folder->filters_zone_id && !passes(pack, folder, TX_ROLE_ZONE_ID_FILTER, id)))
            return false;
    return true;
}

/* Whether the folder is for the zone of some pull, or for the one in which the log ends. */
static bool is_for_log(const tx_timeline *t, const tx_loaded_pack *pack, const tx_folder *folder)
{
    const tx_world *world = t->lead->world;
    bool is_for =
        t->lead->any_zone || is_for_zone(pack, folder, tx_world_zone(world), world->zone_id);
    for (size_t i = 0; !is_for && i < t->summary.pull_count; i++) {
        const tx_pull *pull = &t->pulls[i].pull;
        if (i == 0 || pull->zone_id != t->pulls[i - 1].pull.zone_id)
            is_for = is_for_zone(pack, folder, pull->zone, pull->zone_id);
    }
    return is_for;
}

static void give_note(tx_timeline *t, const tx_live_trigger *first, const bool *lacking)
{
    char types[TX_LINE_TYPES] = "", text[2 * sizeof types];
    size_t length = 0;
    for (unsigned type = 0; type < TX_LINE_TYPES && length < sizeof types; type++)
        if (lacking[type])
            length += (size_t)snprintf(types + length, sizeof types - length, "%s%02u (0x%02X)",
                                       length ? ", " : "", type, type);
    snprintf(text, sizeof text,
             N_("this pack waits for types of line that the log lacks altogether: %s"), types);
    const tx_part *part = &first->model->element.part;
    tx_sim_report(t->lead, (tx_report){.type = TX_REPORT_NOTE,
                                       .pack = first->pack->number,
                                       .kind = "missing-lines",
                                       .text = text,
                                       .trigger = part,
                                       .part = part});
}

static void review(tx_timeline *t, const tx_loaded_pack *pack, const tx_loaded_pack *support)
{
    bool lacking[TX_LINE_TYPES] = {0}, is_relevant = false;
    const tx_live_trigger *first = NULL;
    for (size_t i = 0; i < pack->model->trigger_count; i++) {
        const tx_live_trigger *trigger = &pack->triggers[i];
        if (i == 0 || trigger->folder != pack->triggers[i - 1].folder)
            is_relevant = is_for_log(t, pack, trigger->model->folder);
        if (is_relevant && trigger->run.rank && trigger->run.fire_count == 0 &&
            waits_in_vain(t, trigger, support, lacking) && !first)
            first = trigger;
    }
    if (first)
        give_note(t, first, lacking);
}

/* A support pack waits for nearly every type, so only what other packs need of it counts. */
void tx_note_missing_lines(tx_timeline *t)
{
    const tx_loaded_pack *packs = t->lead->packs, *support = packs;
    while (support && !tx_sends_support_lines(support->model))
        support = support->next;
    if (!tx_sim_begin(t->lead, NULL))
        return;
    for (const tx_loaded_pack *pack = packs; pack; pack = pack->next)
        if (pack != support || !packs->next)
            review(t, pack, support);
    tx_timeline_check(t, tx_sim_end(t->lead, NULL));
}
