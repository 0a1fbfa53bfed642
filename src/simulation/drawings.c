/* The simulator's side of the floor: the callbacks that draw, the floor's turns on the clock, and
 * listing it for the host. */
#include "floor/reader.h"
#include "simulation/simulator.h"

/* ---- A callback that draws ---- */

/* The faults of one call, which are reported after the call itself. */
typedef struct faults {
    tx_simulator *sim;
    tx_error *items;
    size_t count, capacity;
} faults;

static void keep_fault(void *user, const tx_error *error)
{
    faults *kept = user;
    if (error->code == TX_ERROR_MEMORY ||
        !TX_PUSH(&kept->sim->scratch, kept->items, kept->count, kept->capacity, *error))
        tx_sim_no_memory(kept->sim);
}

bool tx_sim_call_back(tx_simulator *sim, const tx_action *action, tx_report effect)
{
    const tx_callback *callback = tx_find_callback(tx_str_of(effect.name), NULL);
    if (!callback) {
        tx_sim_report(sim, effect);
        return true;
    }
    /* A late call may be what puts waymarks back or takes markers off, so those go on. */
    if (tx_is_outdated(sim) && (callback->is_banner || callback->read == tx_read_pictoact))
        return true;
    faults kept = {.sim = sim};
    tx_reader reader = {.engine = sim->engine,
                        .vm = sim->vm,
                        .scratch = &sim->scratch,
                        .allows_additions = sim->allows_additions,
                        .floor = &sim->floor,
                        .from = {sim->trigger->pack->model, &sim->trigger->model->element.part,
                                 effect.part, .attribute = effect.attribute},
                        .text = tx_str_of(effect.text),
                        .complain = keep_fault,
                        .user = &kept};
    tx_read_callback(&reader, callback);
    effect.verb = reader.verb;
    effect.words = reader.verb ? tx_builder_finish(&reader.words).data : NULL;
    effect.is_drawing = reader.verb && !callback->is_banner;
    tx_sim_ok(sim, reader.words.status);
    tx_sim_report(sim, effect);
    for (size_t i = 0; i < kept.count; i++) {
        sim->error = kept.items[i];
        sim->field_at_fault = tx_field_for(&action->element, TX_ROLE_VALUE);
        tx_sim_report_error(sim, effect.part);
    }
    return tx_sim_charge(sim, reader.work + kept.count * TX_WORK_OF_ACTION);
}

/* ---- The clock ---- */

static uint32_t number_of_pack(const tx_simulator *sim, const tx_pack *model)
{
    const tx_loaded_pack *pack = sim->packs;
    while (pack->model != model)
        pack = pack->next;
    return pack->number;
}

void tx_sim_run_floor(tx_simulator *sim)
{
    tx_provenance from;
    tx_error error;
    if (sim->floor.next_end <= sim->now) {
        tx_floor_expire(&sim->floor);
    } else if (!tx_floor_run_waiting(&sim->floor, &from, &error)) {
        tx_at(&error, from.span);
        tx_sim_ok(sim, error.code);
        tx_sim_report(sim, (tx_report){.pack = number_of_pack(sim, from.pack),
                                       .kind = "error",
                                       .trigger = from.trigger,
                                       .part = from.action,
                                       .attribute = from.attribute,
                                       .error = &error});
    }
}

void tx_sim_report_floor(tx_simulator *sim, bool may_have_moved)
{
    tx_world *world = sim->world;
    bool has_followers = sim->floor.shapes != NULL;
    for (size_t i = 0; may_have_moved && i < TX_MARKERS; i++)
        has_followers |= world->marked[i] != 0;
    if (!sim->floor.has_changed && !world->has_new_marks && !(may_have_moved && has_followers))
        return;
    sim->floor.has_changed = world->has_new_marks = false;
    tx_sim_report(sim, (tx_report){.type = TX_REPORT_FLOOR});
}

/* ---- Listing ---- */

/* Goes through the shapes that are shown: all, or those that cover a point. */
static size_t list_shapes(const tx_simulator *sim, const tx_vec2 *point, tx_drawing_fn *visit,
                          void *user)
{
    size_t count = 0;
    tx_sketch sketch;
    for (const tx_instance *shape = sim->floor.shapes; shape; shape = shape->next) {
        if (!tx_sketch_shape(&sim->floor, shape, &sketch) ||
            (point && !tx_sketch_covers(&sketch, *point)))
            continue;
        count++;
        if (visit) {
            tx_finish_sketch(&sim->floor, &sketch);
            sketch.drawing.pack = number_of_pack(sim, shape->block->from.pack);
            visit(user, &sketch.drawing);
        }
    }
    return count;
}

/* The simulator counts as busy meanwhile, so that no callback can take a shape from under it. */
static size_t list(const tx_simulator *sim, const tx_vec2 *point, tx_drawing_fn *visit, void *user)
{
    const tx_simulator *was_busy = sim->shared->busy;
    bool was_listing = sim->shared->is_listing;
    sim->shared->busy = was_busy ? was_busy : sim;
    sim->shared->is_listing = true;
    tx_state_lock(sim->state);
    size_t count = list_shapes(sim, point, visit, user);
    if (!point && visit)
        tx_list_marks(sim->world, visit, user);
    tx_state_unlock(sim->state);
    sim->shared->busy = was_busy;
    sim->shared->is_listing = was_listing;
    return count;
}

void tx_simulator_floor(const tx_simulator *sim, tx_drawing_fn *visit, void *user)
{
    list(sim, NULL, visit, user);
}

size_t tx_simulator_covering(const tx_simulator *sim, double x, double y, tx_drawing_fn *visit,
                             void *user)
{
    return list(sim, &(tx_vec2){x, y}, visit, user);
}
