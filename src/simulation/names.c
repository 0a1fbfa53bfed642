/* Finding a trigger or folder by what a user calls it. */
#include "simulation/simulator.h"

/* From the worst to the best. Only the best that any part reaches counts. */
typedef enum fit { FITS_NOT, FITS_IN_PART, FITS_PATH, FITS_ID } fit;

/* Names may have slashes of their own, so the path is not split, but taken apart from its end.
 * Triggernometry writes paths with backslashes. */
static bool has_path(const tx_part *part, tx_str path)
{
    tx_str name = tx_trim(tx_str_of(part->name));
    if (path.length < name.length ||
        !tx_str_equal_nocase(tx_str_from(path, path.length - name.length), name))
        return false;
    tx_str rest = tx_trim(tx_str_slice(path, 0, path.length - name.length));
    return rest.length == 0 ||
           (part->parent && strchr("/\\", rest.data[rest.length - 1]) &&
            has_path(part->parent, tx_trim(tx_str_slice(rest, 0, rest.length - 1))));
}

static fit fit_of(const tx_part *part, tx_str name)
{
    tx_id_key id = tx_key_of_id(tx_str_of(part->id)), wanted = tx_key_of_id(name);
    return name.length == 0                                  ? FITS_NOT
           : part->id[0] && !memcmp(&id, &wanted, sizeof id) ? FITS_ID
           : has_path(part, name)                            ? FITS_PATH
           : tx_str_has_nocase(tx_str_of(part->name), name)  ? FITS_IN_PART
                                                             : FITS_NOT;
}

/* The next part of that kind in the file's order, or with NULL the first. */
static const tx_part *next_of_kind(const tx_pack *pack, const tx_part *part, tx_part_kind kind)
{
    do
        part = part ? tx_next_part(part, part->kind == TX_PART_FOLDER) : pack->root;
    while (part && part->kind != kind);
    return part;
}

const tx_part *tx_simulator_find(const tx_simulator *sim, tx_part_kind kind, const char *name,
                                 tx_part_fn *visit, void *user, tx_error *error)
{
    tx_str typed = tx_trim(tx_str_given(name, TX_STRLEN));
    tx_suggestion nearest = tx_suggestion_for(typed);
    const tx_part *found = NULL;
    size_t count = 0;
    sim->shared->pack_readers++;
    for (fit wanted = FITS_ID; wanted > FITS_NOT && count == 0; wanted--) {
        for (const tx_loaded_pack *pack = sim->packs; pack; pack = pack->next) {
            for (const tx_part *part = NULL; (part = next_of_kind(pack->model, part, kind));) {
                if (wanted == FITS_IN_PART)
                    tx_consider(&nearest, tx_str_of(part->name));
                if (fit_of(part, typed) != wanted)
                    continue;
                found = part;
                count++;
                char folder[TX_LONGEST_FOLDER_PATH];
                tx_folder_path((const tx_folder *)part->parent, folder, sizeof folder);
                if (visit)
                    visit(user, part, pack->number, folder);
            }
        }
    }
    sim->shared->pack_readers--;
    if (count == 1)
        return found;
    if (count > 1) {
        tx_set_error(error, TX_ERROR_NAME, "'%.*s' fits %zu names", TX_QUOTE(typed), count);
        tx_set_hint(error, "put its folder first, as in 'folder/name', or give its ID");
        return NULL;
    }
    if (kind == TX_PART_FOLDER)
        tx_set_error(error, TX_ERROR_NAME, "no folder is named '%.*s'", TX_QUOTE(typed));
    else
        tx_set_error(error, TX_ERROR_NAME, "no trigger is named '%.*s'", TX_QUOTE(typed));
    tx_suggest(error, &nearest);
    return NULL;
}

tx_loaded_pack *tx_pack_of(const tx_simulator *sim, const tx_part *part)
{
    if (!part || (part->kind != TX_PART_TRIGGER && part->kind != TX_PART_FOLDER))
        return NULL;
    const tx_trigger *trigger = (const tx_trigger *)part;
    const tx_folder *folder = (const tx_folder *)part;
    for (tx_loaded_pack *pack = sim->packs; pack; pack = pack->next) {
        const tx_pack *model = pack->model;
        if (part->kind == TX_PART_TRIGGER
                ? trigger->index < model->trigger_count &&
                      model->triggers[trigger->index] == trigger
                : folder->index < model->folder_count && model->folders[folder->index] == folder)
            return pack;
    }
    return NULL;
}

tx_live_trigger *tx_live_trigger_of(const tx_simulator *sim, const tx_part *part)
{
    tx_loaded_pack *pack = part && part->kind == TX_PART_TRIGGER ? tx_pack_of(sim, part) : NULL;
    return pack ? &pack->triggers[((const tx_trigger *)part)->index] : NULL;
}
