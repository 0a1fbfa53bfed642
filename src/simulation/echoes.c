/* Chat lines that a pack makes by sending "/e text" to the game, and that other triggers wait for.
 *
 * A log that was written with the pack installed already has such a line. So a line that was made
 * and one of the log *pair* if they have the same text and are close in time, and then only the
 * earlier makes events. */
#include <math.h>

#include "fight/line.h"
#include "simulation/simulator.h"

enum { PAIRING_MS = 2000, MOST_REMEMBERED = 10000 };
enum { LOGGED = -1, MADE = 1 };

static void forget_lines(tx_echoes *echoes, tx_str text, int64_t lines)
{
    tx_echo_count *count = tx_map_get(&echoes->counts, text);
    if (!count)
        return;
    int64_t paired = count->paired < lines ? count->paired : lines;
    count->paired -= paired;
    count->unpaired -= (count->unpaired > 0 ? MADE : LOGGED) * (lines - paired);
    if (count->paired == 0 && count->unpaired == 0)
        tx_map_remove(&echoes->counts, count);
}

static void forget_old_echoes(tx_simulator *sim)
{
    tx_map *recent = &sim->echoes.recent;
    for (int64_t *lines; (lines = tx_map_next(recent, NULL)); tx_map_remove(recent, lines)) {
        tx_str key = tx_map_key(recent, lines);
        double time;
        memcpy(&time, key.data, sizeof time);
        if (sim->now - time <= PAIRING_MS && tx_map_count(recent) < MOST_REMEMBERED)
            return;
        forget_lines(&sim->echoes, tx_str_from(key, sizeof time), *lines);
    }
}

/* Whether a line pairs with an earlier one. If not, it is remembered for a later one. */
static bool pairs(tx_simulator *sim, int side, tx_str text)
{
    tx_echoes *echoes = &sim->echoes;
    forget_old_echoes(sim);
    tx_echo_count *count = tx_map_put(&echoes->counts, text);
    if (!count)
        return tx_sim_no_memory(sim);
    bool has_partner = count->unpaired * side < 0;
    count->unpaired += side;
    count->paired += has_partner;
    if (has_partner)
        return true;
    tx_builder key = tx_builder_in(&sim->scratch, SIZE_MAX / 2);
    tx_add(&key, TX_KEY(sim->now));
    tx_add(&key, text);
    int64_t *lines =
        key.status == TX_OK ? tx_map_put(&echoes->recent, tx_builder_finish(&key)) : NULL;
    if (!lines)
        return tx_sim_no_memory(sim);
    ++*lines;
    return false;
}

bool tx_hear_echo(tx_simulator *sim, tx_str text)
{
    return !pairs(sim, LOGGED, text);
}

/* Reads the line that the pieces make, and gives it room for its other form. */
static bool read_line(tx_simulator *sim, tx_line *line, const tx_str *pieces, size_t count)
{
    tx_builder joined = tx_sim_start_text(sim);
    tx_str text;
    for (size_t i = 0; i < count; i++)
        tx_add(&joined, pieces[i]);
    if (!tx_sim_finish_text(sim, &joined, &text))
        return false;
    line->spare = tx_arena_alloc(&sim->scratch, text.length + TX_FORM_MARGIN);
    return line->spare ? tx_split_line(line, text, &sim->error) : tx_sim_no_memory(sim);
}

/* The line is first read in the parsed form, which gives the network form its date. */
static bool send_echo(tx_simulator *sim, tx_str text)
{
    const double latest = 2.5e14; /* in the year 9892 */
    double origin = isnan(sim->origin) ? (double)TX_DEFAULT_DATE_MS : sim->origin;
    double local = fmax(0, fmin(origin + sim->now + sim->echoes.utc_offset, latest));
    tx_line line = {.local_ms = (int64_t)local, .offset_ms = sim->echoes.utc_offset};
    char clock[TX_CLOCK_SIZE];
    tx_format_clock(local, clock);
    tx_str pieces[] = {TX_STR("["), tx_str_of(clock), TX_STR("] ChatLog 00:0038::"), text};
    if (!read_line(sim, &line, pieces, TX_COUNT(pieces)) ||
        !read_line(sim, &line, (tx_str[]){line.network, TX_STR("0000000000000000")}, 2))
        return false;
    tx_str zone = tx_str_of(tx_world_zone(sim->world)), parsed;
    parsed.data = tx_line_parsed(&line, &parsed.length);
    return tx_send_message(sim, TX_SOURCE_NETWORK, line.network, zone) &&
           tx_send_message(sim, TX_SOURCE_LOG, parsed, zone);
}

static bool is_echo(tx_str command)
{
    return tx_str_starts(command, TX_STR("/e ")) || tx_str_starts(command, TX_STR("/echo "));
}

bool tx_make_echo(tx_simulator *sim, tx_str name, tx_str command)
{
    bool is_command = tx_str_equal_nocase(name, TX_STR("command")) ||
                      tx_str_equal_nocase(name, TX_STR("normalcommand"));
    if (!is_command || !is_echo(command) || tx_str_has(command, '\n') || tx_str_has(command, '\r'))
        return true;
    tx_str text = tx_trim(tx_str_from(command, tx_str_find_char(command, ' ')));
    return text.length == 0 || pairs(sim, MADE, text) || send_echo(sim, text);
}
