/* When a pull starts and ends, by the rules of cactbot's log splitter. */
#include "base/utf8.h"
#include "fight/world.h"

/* Starts the next pull. If one is running, that one keeps its number and gets this start instead.
 */
static void start_pull(tx_world *world, bool is_guessed)
{
    tx_copy_cut(world->pull_zone, sizeof world->pull_zone, tx_str_of(tx_world_zone(world)));
    world->pull = (tx_pull){.start = (double)world->now_ms,
                            .end = (double)world->now_ms,
                            .number = world->pull.number + !tx_is_pulling(world),
                            .zone_id = world->zone_id,
                            .zone = world->pull_zone};
    world->is_start_guessed = is_guessed;
    world->changes |= TX_PULL_STARTED;
}

void tx_end_pull(tx_world *world, tx_pull_outcome outcome)
{
    world->changes |= TX_ARENA_CLEARED;
    if (!tx_is_pulling(world))
        return;
    world->pull.outcome = outcome;
    world->changes |= TX_PULL_ENDED;
}

static bool can_combat_start_a_pull(const tx_world *world)
{
    return !world->has_won && !world->has_seals;
}

void tx_follow_chat(tx_world *world, const tx_line *line)
{
    if (tx_field_is(line, 2, "0038") && tx_field_is(line, 4, "cactbot wipe") && !world->has_seals)
        tx_end_pull(world, TX_PULL_WIPE);
}

/* In Bozja, Zadnor and the Occult Crescent, the director names an encounter as it starts, and gives
 * 0 as it ends. Other zones use the same command for something else. */
static void follow_field_encounter(tx_world *world, const tx_line *line)
{
    enum { BOZJA = 920, ZADNOR = 975, SOUTH_HORN = 1252 };
    if (world->zone_id != BOZJA && world->zone_id != ZADNOR && world->zone_id != SOUTH_HORN)
        return;
    if (tx_hex_field(world, line, 4) != 0)
        start_pull(world, false);
    else
        tx_end_pull(world, TX_PULL_UNSEALED);
}

void tx_follow_director(tx_world *world, const tx_line *line)
{
    enum {
        VARIANT_VICTORY = 0x40000002,
        VICTORY,
        FADE_OUT = 0x40000005,
        WIPE = 0x4000000F,
        WIPE_BEFORE_6_2
    };
    const uint32_t field_encounter = 0x80000014;
    uint32_t order = tx_hex_field(world, line, 3);
    if (order == field_encounter)
        follow_field_encounter(world, line);
    if (order == FADE_OUT || order == WIPE || order == WIPE_BEFORE_6_2)
        world->changes |= TX_ARENA_CLEARED;
    if (world->has_seals)
        return;
    if (order == WIPE || order == WIPE_BEFORE_6_2) {
        tx_end_pull(world, TX_PULL_WIPE);
    } else if (order == VICTORY || order == VARIANT_VICTORY) {
        tx_end_pull(world, TX_PULL_VICTORY);
        world->has_won = true;
    }
}

void tx_follow_seals(tx_world *world, const tx_line *line)
{
    enum { SEALED = 0x7DC, UNSEALED = 0x7DE };
    uint32_t message = tx_hex_field(world, line, 3);
    world->has_seals |= message == SEALED;
    if (message == SEALED)
        start_pull(world, false);
    else if (message == UNSEALED)
        tx_end_pull(world, TX_PULL_UNSEALED);
}

void tx_follow_combat(tx_world *world, const tx_line *line)
{
    bool in_encounter = tx_field_is(line, 2, "1");
    if (in_encounter != world->in_encounter) {
        world->changes |= in_encounter ? TX_COMBAT_STARTED : TX_COMBAT_ENDED;
        world->encounter_start_ms = world->now_ms;
    }
    world->has_combat_lines = true;
    world->in_encounter = in_encounter;
    world->in_combat = tx_field_is(line, 3, "1");
    tx_set_special(world, "_incombat", in_encounter ? TX_STR("1") : TX_STR("0"));
    tx_set_special(world, "_ffxivincombat", world->in_combat ? TX_STR("1") : TX_STR("0"));
    if (world->in_combat && tx_field_is(line, 5, "1") && can_combat_start_a_pull(world) &&
        (!tx_is_pulling(world) || world->is_start_guessed))
        start_pull(world, false);
}

void tx_note_attack(tx_actor *player, tx_actor *enemy)
{
    tx_world *world = player->world;
    if (!tx_is_player(player->id) || tx_actor_number(enemy, TX_P_IS_ENEMY) == 0)
        return;
    player->has_fought = enemy->has_fought = true;
    if (!world->has_combat_lines && !tx_is_pulling(world) && can_combat_start_a_pull(world))
        start_pull(world, true);
}
