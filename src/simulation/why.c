/* Why a trigger stayed silent: what refused it, and what became of those that it waits for. */
#include <stdarg.h>
#include <stdio.h>

#include "base/utf8.h"
#include "simulation/chain.h"

enum { MESSAGE_SIZE = 1024, LONGEST_NEAR_PATTERN = 4096 };

/* The chain is followed to this many senders of one trigger, and to this many in all. */
enum { MOST_LINKS = 8, MOST_SENDERS = 32 };

static const char *const refusal_names[] = {"disabled",         "filter", "refire",  "condition",
                                            "action-condition", "error",  "no-match"};

typedef struct kept_refusal {
    tx_report report; /* without its texts; all zero until there is one */
    char text[MESSAGE_SIZE], event[MESSAGE_SIZE];
} kept_refusal;

/* The nearest line is the one that matches the longest start of the regex. */
struct tx_watch {
    kept_refusal refusals[TX_COUNT(refusal_names)];
    bool has_matched;
    size_t reached; /* bytes of the pattern that some line has matched */
    size_t next;    /* and of the next longer start, which `longer` is; 0 before the first */
    tx_regex *longer;

    bool is_sender; /* it is watched only because another waits for it */
    bool is_told;   /* in the answer that is being given */
    size_t fired_before;
    tx_link links[MOST_LINKS]; /* that lead here */
    size_t link_count;
};

/* Whether a part is an action that leads to a watched trigger, or a loop around one. */
static bool is_link(const tx_simulator *sim, const tx_part *part)
{
    for (const tx_live_trigger *each = sim->watched; each; each = each->next_watched)
        for (size_t i = 0; i < each->watch->link_count; i++)
            for (const tx_part *link = &each->watch->links[i].action->element.part; link;
                 link = link->parent)
                if (link == part)
                    return true;
    return false;
}

/* Of a sender's actions only those matter that send. An error may have ended its firing, though;
 * the errors of a trigger that was asked about are among its effects. */
static kept_refusal *place_for(const tx_simulator *sim, tx_refusal refusal, const tx_part *part)
{
    tx_watch *watch = sim->trigger->watch;
    if (!watch || (watch->refusals[refusal].report.kind && refusal != TX_REFUSED_NO_MATCH))
        return NULL;
    bool matters = watch->is_sender ? refusal != TX_REFUSED_ACTION || is_link(sim, part)
                                    : refusal != TX_REFUSED_ERROR;
    return matters ? &watch->refusals[refusal] : NULL;
}

bool tx_sim_refuse(tx_simulator *sim, tx_refusal refusal, const tx_part *part,
                   const tx_event *event, const char *format, ...)
{
    if (!tx_sim_explains(sim))
        return false;
    char long_text[MESSAGE_SIZE + TX_UTF8_MAX], text[MESSAGE_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(long_text, sizeof long_text, format, args);
    va_end(args);
    tx_copy_cut(text, sizeof text, tx_str_of(long_text));
    tx_report report = {.type = TX_REPORT_REFUSAL,
                        .kind = refusal_names[refusal],
                        .text = text,
                        .part = part,
                        .event = event ? event->text.data : NULL,
                        .log_line = event ? event->log_line : 0};
    kept_refusal *kept = place_for(sim, refusal, part);
    if (kept) {
        kept->report = tx_completed_report(sim, report);
        tx_copy_cut(kept->text, sizeof kept->text, tx_str_of(text));
        tx_copy_cut(kept->event, sizeof kept->event, tx_str_given(kept->report.event, TX_STRLEN));
    }
    if (sim->traces && refusal < TX_REFUSED_ERROR)
        tx_sim_report(sim, report);
    return false;
}

/* The first place after `from` where the pattern can be cut between two items; 0 if there is none.
 * Nothing is cut after a bar, as the start would then match everything. */
static size_t next_cut(tx_str pattern, size_t from)
{
    tx_pattern_scanner scanner = {.pattern = pattern};
    for (;;) {
        size_t at = scanner.at;
        bool is_outside = scanner.depth == 0 && scanner.class_depth == 0;
        tx_pattern_token token = tx_next_pattern_token(&scanner);
        if (token.kind == TX_PATTERN_END || (is_outside && token.text.data[0] == '|'))
            return 0;
        if (at > from && is_outside && token.kind != TX_PATTERN_QUANTIFIER)
            return at;
    }
}

/* A start such as ^.{15} fits every line, and so tells nothing. */
static bool has_literal(tx_simulator *sim, tx_str start)
{
    enum { SHORTEST_LITERAL = 3 };
    tx_arena arena;
    tx_arena_init(&arena, &sim->allocator, NULL, 0);
    tx_literals *needed = NULL;
    bool is_found = tx_find_literals(&arena, start, SHORTEST_LITERAL, &needed) && needed;
    tx_arena_free(&arena);
    return is_found;
}

static void lengthen(tx_simulator *sim, tx_watch *watch, tx_str pattern)
{
    tx_regex_free(watch->longer);
    watch->longer = NULL;
    while (!watch->longer && (watch->next = next_cut(pattern, watch->next)) != 0) {
        tx_regex *start = tx_regex_new(sim->engine, pattern.data, watch->next, NULL);
        if (start &&
            (watch->reached > 0 || has_literal(sim, tx_str_slice(pattern, 0, watch->next))))
            watch->longer = start;
        else
            tx_regex_free(start);
    }
}

void tx_sim_watch_event(tx_simulator *sim, const tx_event *event, bool matched)
{
    tx_watch *watch = sim->trigger->watch;
    tx_str pattern = sim->trigger->model->pattern;
    size_t before = watch->reached;
    watch->has_matched |= matched;
    for (bool goes_on = !watch->has_matched; goes_on && watch->longer;) {
        if (tx_regex_match(watch->longer, event->text.data, event->text.length, NULL, &goes_on,
                           NULL) != TX_OK) {
            tx_regex_free(watch->longer);
            watch->longer = NULL;
        } else if (goes_on) {
            watch->reached = watch->next;
            lengthen(sim, watch, pattern);
        }
    }
    if (watch->reached > before)
        tx_sim_refuse(sim, TX_REFUSED_NO_MATCH, NULL, event,
                      "no line matched its regex; the nearest fits '%.*s' but not then '%s'",
                      (int)watch->reached, pattern.data, pattern.data + watch->reached);
}

size_t tx_simulator_fire_count(const tx_simulator *sim, const tx_part *part)
{
    const tx_live_trigger *trigger = tx_live_trigger_of(sim, part);
    return trigger ? trigger->run.fire_count : 0;
}

static void free_watch(tx_simulator *sim, tx_live_trigger *trigger)
{
    if (trigger->watch) {
        tx_regex_free(trigger->watch->longer);
        tx_free(&sim->allocator, trigger->watch, sizeof *trigger->watch);
    }
}

static void drop_links(tx_watch *watch, const tx_loaded_pack *pack)
{
    size_t count = 0;
    for (size_t i = 0; i < watch->link_count; i++)
        if (watch->links[i].sender->pack != pack)
            watch->links[count++] = watch->links[i];
    watch->link_count = count;
}

void tx_sim_stop_watching(tx_simulator *sim, const tx_loaded_pack *pack)
{
    for (tx_live_trigger **link = &sim->watched, *trigger; (trigger = *link);) {
        if (pack && trigger->pack != pack) {
            drop_links(trigger->watch, pack);
            link = &trigger->next_watched;
            continue;
        }
        free_watch(sim, trigger);
        trigger->watch = NULL;
        *link = trigger->next_watched;
    }
}

static void start_afresh(tx_simulator *sim, tx_live_trigger *trigger)
{
    tx_watch *watch = trigger->watch;
    memset(watch->refusals, 0, sizeof watch->refusals);
    watch->has_matched = false;
    watch->reached = watch->next = 0;
    watch->fired_before = trigger->run.fire_count;
    if (trigger->regex && trigger->model->pattern.length <= LONGEST_NEAR_PATTERN)
        lengthen(sim, watch, trigger->model->pattern);
}

void tx_sim_watch_afresh(tx_simulator *sim)
{
    for (tx_live_trigger *trigger = sim->watched; trigger; trigger = trigger->next_watched)
        start_afresh(sim, trigger);
}

static bool add_watch(tx_simulator *sim, tx_live_trigger *trigger)
{
    if (trigger->watch)
        return true;
    if (!(trigger->watch = tx_alloc_zeroed(&sim->allocator, sizeof *trigger->watch)))
        return false;
    trigger->watch->is_sender = true;
    trigger->next_watched = sim->watched;
    sim->watched = trigger;
    return true;
}

static void find_links(tx_simulator *sim, const tx_live_trigger *trigger)
{
    tx_watch *watch = trigger->watch;
    tx_arena arena;
    tx_arena_init(&arena, &sim->allocator, NULL, 0);
    const tx_literals *needed = tx_first_literals(&arena, trigger);
    watch->link_count = 0;
    for (const tx_loaded_pack *pack = sim->packs; pack; pack = pack->next)
        watch->link_count +=
            tx_find_senders(pack, trigger, needed, watch->links + watch->link_count,
                            MOST_LINKS - watch->link_count);
    tx_arena_free(&arena);
}

/* The nearest senders are taken first, in case there are too many. */
tx_status tx_simulator_watch(tx_simulator *sim, const tx_part *part)
{
    tx_live_trigger *chain[1 + MOST_SENDERS] = {tx_live_trigger_of(sim, part)};
    if (!chain[0] || sim->trigger)
        return chain[0] ? TX_ERROR_BUSY : TX_ERROR_USAGE;
    for (size_t next = 0, count = 1; next < count; next++) {
        if (!add_watch(sim, chain[next]))
            return TX_ERROR_MEMORY;
        start_afresh(sim, chain[next]);
        find_links(sim, chain[next]);
        const tx_watch *watch = chain[next]->watch;
        for (size_t i = 0; i < watch->link_count && count < TX_COUNT(chain); i++) {
            size_t place = 0;
            while (place < count && chain[place] != watch->links[i].sender)
                place++;
            chain[place] = watch->links[i].sender;
            count += place == count;
        }
    }
    chain[0]->watch->is_sender = false;
    return TX_OK;
}

/* NULL if some line has come near. */
static const char *why_nothing_matched(const tx_live_trigger *trigger)
{
    if (trigger->model->source == TX_SOURCE_NONE)
        return N_("it has no source, and no other trigger fired it");
    if (trigger->model->pattern.length == 0)
        return N_("it has no regex, and no other trigger fired it");
    if (!trigger->regex)
        return N_("its regex is invalid");
    return trigger->watch->reached          ? NULL
           : trigger->watch->link_count > 0 ? N_("the message that it waits for never came")
                                            : N_("no line matched its regex, or came near");
}

static void tell_refusals(const tx_live_trigger *trigger, tx_report_fn *report, void *user)
{
    const tx_part *part = &trigger->model->element.part;
    const tx_watch *watch = trigger->watch;
    tx_report plain = {
        .type = TX_REPORT_REFUSAL, .pack = trigger->pack->number, .trigger = part, .part = part};
    for (tx_refusal i = 0; i < TX_COUNT(refusal_names); i++) {
        tx_report refusal = watch->refusals[i].report;
        refusal.text = watch->refusals[i].text;
        refusal.event = watch->refusals[i].event;
        refusal.context = NULL;
        plain.kind = refusal_names[i];
        plain.text = watch->has_matched ? NULL
                     : i == TX_REFUSED_DISABLED && !trigger->run.rank
                         ? N_("it or its folder is disabled")
                     : i == TX_REFUSED_NO_MATCH ? why_nothing_matched(trigger)
                                                : NULL;
        if (plain.text)
            report(user, &plain);
        else if (refusal.kind && !(i == TX_REFUSED_NO_MATCH && watch->has_matched))
            report(user, &refusal);
    }
}

static void tell_link(const tx_live_trigger *receiver, const tx_link *link, tx_report_fn *report,
                      void *user)
{
    const tx_live_trigger *sender = link->sender;
    tx_str from = tx_str_of(sender->model->element.part.name);
    tx_str to = tx_str_of(receiver->model->element.part.name);
    char text[MESSAGE_SIZE];
    if (sender->run.fire_count > sender->watch->fired_before)
        snprintf(text, sizeof text, N_("'%.*s' waits for '%.*s', which fired"), TX_QUOTE(to),
                 TX_QUOTE(from));
    else
        snprintf(text, sizeof text, N_("'%.*s' waits for '%.*s', which did not fire"), TX_QUOTE(to),
                 TX_QUOTE(from));
    report(user, &(tx_report){.type = TX_REPORT_REFUSAL,
                              .pack = sender->pack->number,
                              .kind = "sender",
                              .text = text,
                              .trigger = &sender->model->element.part,
                              .part = &link->action->element.part});
}

/* Senders are of interest only to a trigger that nothing has reached. */
static void tell(const tx_live_trigger *trigger, tx_report_fn *report, void *user)
{
    tx_watch *watch = trigger->watch;
    watch->is_told = true;
    tell_refusals(trigger, report, user);
    for (size_t i = 0; !watch->has_matched && i < watch->link_count; i++) {
        const tx_link *link = &watch->links[i];
        if (link->sender->watch && !link->sender->watch->is_told) {
            tell_link(trigger, link, report, user);
            tell(link->sender, report, user);
        }
    }
}

tx_status tx_simulator_why(tx_simulator *sim, const tx_part *part, tx_report_fn *report, void *user)
{
    const tx_live_trigger *trigger = tx_live_trigger_of(sim, part);
    if (!trigger || !trigger->watch || !report)
        return TX_ERROR_USAGE;
    for (tx_live_trigger *each = sim->watched; each; each = each->next_watched)
        each->watch->is_told = false;
    bool is_own_call = tx_sim_begin(sim, NULL); /* otherwise a report is asking */
    tell(trigger, report, user);
    return is_own_call ? tx_sim_end(sim, NULL) : TX_OK;
}
