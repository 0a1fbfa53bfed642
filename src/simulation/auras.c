/* The overlays that are on the screen, which Triggernometry calls auras.
 *
 * The game evaluates an overlay's expressions again on every frame. Here that happens only when
 * the host lists the overlays or an expression reads one. Each keeps a copy of the firing that
 * showed it, for its captures; holding the firing itself would also hold that firing's mutex. */
#include <math.h>

#include "base/number.h"
#include "simulation/simulator.h"

enum { MOST_AURAS = 1000, FULL_OPACITY = 100 };

/* An attribute's name in an image's action and in a text's. */
#define AURA_ATTRIBUTE(middle) \
    ((const char *const[]){"Aura" middle "Expression", "TextAura" middle "Expression"})
#define NUMBER(letter, word) \
    { \
        letter, word, AURA_ATTRIBUTE(letter "Ini"), AURA_ATTRIBUTE(letter "Tick") \
    }

/* Indexed like an overlay's numbers. ${_textaura[name].x} takes the letter or the word. */
static const struct {
    const char *letter, *word, *const *initial, *const *tick;
} numbers[TX_AURA_NUMBERS] = {NUMBER("X", "x"), NUMBER("Y", "y"), NUMBER("W", "width"),
                              NUMBER("H", "height"), NUMBER("O", "opacity")};

/* Texts and images have their own names, so a key is the kind's first letter and then the name. */
static tx_str key_of(tx_arena *arena, const char *kind, tx_str name)
{
    tx_builder key = tx_builder_in(arena, SIZE_MAX / 2);
    tx_add_char(&key, kind[0]);
    tx_add(&key, name);
    return tx_builder_finish(&key);
}

/* NULL if the attribute is absent or blank. */
static const tx_pack_field *expression(const tx_action *action, const char *const names[2])
{
    const char *name = names[action->operation->effect[0] == 't'];
    const tx_pack_field *field = tx_field_named(&action->element, name);
    return tx_field_is_blank(field) ? NULL : field;
}

/* ---- Evaluating ---- */

/* Runs an attribute in the overlay's firing, and tells no one if it fails. Another expression may
 * be running, even another overlay's, so each depth has its own VM. A text in the result lasts
 * until the next call. */
static bool evaluate(tx_simulator *sim, tx_live_aura *aura, const tx_pack_field *field,
                     tx_result *result)
{
    if (sim->aura_depth == TX_COUNT(sim->aura_vms))
        return false;
    tx_vm **vm = &sim->aura_vms[sim->aura_depth];
    if (!*vm && !(*vm = tx_sim_new_vm(sim)))
        return tx_sim_no_memory(sim);
    tx_live_trigger *outer_trigger = sim->trigger;
    tx_firing *outer_firing = sim->firing;
    sim->trigger = aura->firing->trigger;
    sim->firing = aura->firing;
    sim->aura_depth++;
    aura->is_being_read = true;
    tx_vm_set_state(*vm, aura->firing->context);
    const tx_program *program = tx_sim_program(sim, field);
    bool ok = program && tx_sim_ok(sim, tx_run(*vm, program, result, NULL));
    aura->is_being_read = false;
    sim->aura_depth--;
    sim->trigger = outer_trigger;
    sim->firing = outer_firing;
    return ok;
}

/* NaN if it fails. */
static double number_of(tx_simulator *sim, tx_live_aura *aura, const tx_pack_field *field)
{
    tx_result result = {0};
    return evaluate(sim, aura, field, &result) && result.type == TX_NUMBER ? result.x : NAN;
}

/* Evaluates the time to live, which may end the overlay. It is only marked then, since a caller
 * further out may be going through the map. */
static double time_to_live(tx_simulator *sim, tx_live_aura *aura)
{
    double left = aura->life ? number_of(sim, aura, aura->life) : INFINITY;
    aura->has_ended |= trunc(left) < 0;
    return left;
}

static bool refresh_text(tx_simulator *sim, tx_live_aura *aura)
{
    const tx_pack_field *field = tx_field_for(&aura->action->element, TX_ROLE_VALUE);
    tx_result result = {0};
    if (!field || !evaluate(sim, aura, field, &result))
        return !field;
    tx_value text = tx_value_of((tx_str){result.text, result.length});
    return tx_store_text(&sim->allocator, &aura->text, &text, NULL) || tx_sim_no_memory(sim);
}

static void tick_number(tx_simulator *sim, tx_live_aura *aura, size_t which)
{
    const tx_pack_field *field = expression(aura->action, numbers[which].tick);
    double number = field ? trunc(number_of(sim, aura, field)) : NAN;
    aura->ticked[which] = isnan(number) ? aura->ticked[which] : number;
}

/* ---- Showing and ending ---- */

static void remove_aura(tx_simulator *sim, tx_live_aura *aura)
{
    tx_release_firing(sim, aura->firing);
    tx_release_text(&sim->allocator, &aura->text);
    tx_map_remove(&sim->auras, aura);
}

static void remove_ended(tx_simulator *sim)
{
    for (tx_live_aura *aura = tx_map_next(&sim->auras, NULL), *next; aura; aura = next) {
        next = tx_map_next(&sim->auras, aura);
        if (aura->has_ended)
            remove_aura(sim, aura);
    }
}

void tx_end_auras(tx_simulator *sim, const tx_loaded_pack *pack)
{
    for (tx_live_aura *aura = NULL; (aura = tx_map_next(&sim->auras, aura));)
        aura->has_ended |= !pack || aura->firing->trigger->pack == pack;
    remove_ended(sim);
}

void tx_end_auras_of(tx_simulator *sim, const tx_live_trigger *trigger)
{
    for (tx_live_aura *aura = NULL; (aura = tx_map_next(&sim->auras, aura));)
        aura->has_ended |= aura->firing->trigger == trigger;
}

/* Overlays whose time is up stay in the map until someone looks. Once it is full, they all go, and
 * then the oldest until half are left. */
static void make_room(tx_simulator *sim)
{
    for (tx_live_aura *aura = NULL; (aura = tx_map_next(&sim->auras, aura));)
        time_to_live(sim, aura);
    remove_ended(sim);
    while (tx_map_count(&sim->auras) > MOST_AURAS / 2)
        remove_aura(sim, tx_map_next(&sim->auras, NULL));
}

bool tx_show_aura(tx_simulator *sim, const tx_action *action, tx_str name, tx_str text)
{
    tx_str key = key_of(&sim->scratch, action->operation->effect, name);
    tx_live_aura *aura = tx_map_get(&sim->auras, key);
    if (aura)
        remove_aura(sim, aura);
    if (tx_map_count(&sim->auras) == MOST_AURAS)
        make_room(sim);
    tx_firing *firing = key.length > 0 ? tx_copy_firing(sim, sim->firing) : NULL;
    if (!firing || !(aura = tx_map_put(&sim->auras, key))) {
        if (firing)
            tx_release_firing(sim, firing);
        return tx_sim_no_memory(sim);
    }
    *aura = (tx_live_aura){.firing = firing,
                           .action = action,
                           .life = expression(action, AURA_ATTRIBUTE("TTLTick")),
                           .text = TX_NO_STORED_TEXT,
                           .time = sim->now,
                           .serial = ++sim->last_aura};
    for (size_t i = 0; i < TX_AURA_NUMBERS; i++) {
        const tx_pack_field *field = expression(action, numbers[i].initial);
        double usual = i == TX_AURA_OPACITY ? FULL_OPACITY : 0;
        aura->initial[i] = field ? trunc(number_of(sim, aura, field)) + 0.0 : usual;
        aura->ticked[i] = isnan(aura->initial[i]) ? usual : aura->initial[i];
    }
    tx_value value = tx_value_of(text);
    return tx_store_text(&sim->allocator, &aura->text, &value, NULL) || tx_sim_no_memory(sim);
}

static bool is_deactivated(const tx_simulator *sim, const tx_live_aura *aura, const char *operation,
                           tx_str text, const tx_regex *regex)
{
    tx_str name = tx_str_from(tx_map_key(&sim->auras, aura), 1);
    bool matches = false;
    if (regex)
        return tx_regex_match(regex, name.data, name.length, NULL, &matches, NULL) == TX_OK &&
               matches;
    if (strcmp(operation, "DeactivateAura") == 0)
        return tx_str_equal(name, text);
    if (strcmp(operation, "DeactivateAuraTrigger") == 0)
        return aura->firing->trigger == sim->trigger;
    return strcmp(operation, "DeactivateAllAura") == 0;
}

bool tx_hide_auras(tx_simulator *sim, const tx_action *action, tx_str text)
{
    size_t count = tx_map_count(&sim->auras);
    tx_regex *regex = NULL;
    if (count > 0 && strcmp(action->word, "DeactivateAuraRegex") == 0 &&
        !(regex = tx_regex_new(sim->engine, text.data, text.length, &sim->error)))
        return sim->error.code != TX_ERROR_MEMORY || tx_sim_no_memory(sim);
    for (tx_live_aura *aura = NULL; (aura = tx_map_next(&sim->auras, aura));)
        if (aura->action->operation->effect[0] == action->operation->effect[0])
            aura->has_ended |= is_deactivated(sim, aura, action->word, text, regex);
    tx_regex_free(regex);
    remove_ended(sim);
    return tx_sim_charge(sim, count);
}

/* ---- Reading ---- */

static tx_live_aura *find_aura(tx_simulator *sim, const char *kind, const char *name)
{
    tx_arena arena;
    double buffer[32];
    tx_arena_init(&arena, &sim->allocator, buffer, sizeof buffer);
    tx_live_aura *aura = tx_map_get(&sim->auras, key_of(&arena, kind, tx_str_of(name)));
    tx_arena_free(&arena);
    if (aura && !aura->is_being_read && !aura->has_ended)
        time_to_live(sim, aura);
    return aura && !aura->has_ended ? aura : NULL;
}

tx_answer tx_answer_aura(tx_simulator *sim, const char *kind, const char *name, const char *member,
                         tx_reply *reply)
{
    tx_live_aura *aura = name && member ? find_aura(sim, kind, name) : NULL;
    if (!aura)
        return TX_NOT_FOUND;
    tx_str wanted = tx_str_of(member);
    if (kind[0] == 't' && tx_str_equal_nocase(wanted, TX_STR("text")) && !aura->is_being_read &&
        refresh_text(sim, aura)) {
        tx_reply_text(reply, aura->text.data, aura->text.length);
        return TX_FOUND;
    }
    for (size_t i = 0; i < TX_AURA_NUMBERS; i++) {
        char digits[TX_NUMBER_SIZE];
        if (!isnan(aura->initial[i]) &&
            (tx_str_equal_nocase(wanted, tx_str_of(numbers[i].letter)) ||
             tx_str_equal_nocase(wanted, tx_str_of(numbers[i].word)))) {
            tx_reply_text(reply, digits, tx_format_number(aura->initial[i], digits));
            return TX_FOUND;
        }
    }
    return TX_NOT_FOUND;
}

static void visit_aura(tx_simulator *sim, tx_live_aura *aura, tx_aura_fn *visit, void *user)
{
    double left = aura->has_ended ? -1 : time_to_live(sim, aura);
    if (aura->has_ended)
        return;
    if (aura->action->operation->effect[0] == 't')
        refresh_text(sim, aura);
    for (size_t i = 0; i < TX_AURA_NUMBERS; i++)
        tick_number(sim, aura, i);
    tx_item event;
    tx_get(aura->firing->context, TX_SPECIALS, "_event", 1, 1, &event);
    visit(user, &(tx_aura){.time = aura->time,
                           .x = aura->ticked[TX_AURA_X],
                           .y = aura->ticked[TX_AURA_Y],
                           .width = aura->ticked[TX_AURA_WIDTH],
                           .height = aura->ticked[TX_AURA_HEIGHT],
                           .opacity = fmin(fmax(aura->ticked[TX_AURA_OPACITY], 0), FULL_OPACITY),
                           .time_to_live = left,
                           .serial = aura->serial,
                           .log_line = aura->firing->log_line,
                           .kind = aura->action->operation->effect,
                           .name = tx_map_key(&sim->auras, aura).data + 1,
                           .text = aura->text.data,
                           .event = event.text,
                           .trigger = &aura->firing->trigger->model->element.part,
                           .action = &aura->action->element.part});
}

tx_status tx_simulator_auras(tx_simulator *sim, tx_aura_fn *visit, void *user)
{
    if (!visit || !tx_sim_begin(sim, NULL))
        return visit ? TX_ERROR_BUSY : TX_ERROR_USAGE;
    for (tx_live_aura *aura = NULL; (aura = tx_map_next(&sim->auras, aura));)
        visit_aura(sim, aura, visit, user);
    remove_ended(sim);
    return tx_sim_end(sim, NULL);
}
