/* Taking in new packs and lines as a player's installation would. */
#include "fight/line.h"
#include "simulation/simulator.h"

static bool reads_seat(const tx_pack *pack)
{
    for (const tx_part *part = pack->root; part; part = tx_next_part(part, true)) {
        const tx_element *element = (const tx_element *)part;
        for (size_t i = 0; i < element->field_count; i++) {
            tx_str text = tx_field_text(&element->fields[i]);
            if (tx_str_find(text, TX_STR("v:myIdx")) != TX_NOWHERE ||
                tx_str_find(text, TX_STR("var:myIdx")) != TX_NOWHERE)
                return true;
        }
    }
    return false;
}

void tx_install_packs(tx_simulator *sim)
{
    tx_seats *seats = &sim->seats;
    if (sim->gap == 0)
        seats->is_preset = tx_size(sim->state, TX_SCALARS, "myIdx", NULL, NULL);
    seats->is_read = false;
    for (const tx_loaded_pack *pack = sim->packs; pack && !seats->is_read; pack = pack->next)
        seats->is_read = reads_seat(pack->model);
    tx_update_seats(sim);
}

bool tx_admit_line(tx_simulator *sim, const tx_line *line)
{
    enum { CHAT_LINE = 0, CODE = 2, TEXT = 4 };
    tx_follow_seats(sim, line->type);
    return line->type != CHAT_LINE || !tx_str_equal(tx_field(line, CODE), TX_STR("0038")) ||
           tx_hear_claim(sim, tx_field(line, TEXT));
}
