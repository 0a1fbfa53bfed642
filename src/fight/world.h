/* The inside of a world. world.c keeps it, and events.c says what each line does to it.
 *
 * The entities themselves are in the state, where expressions read them. An *actor* is what the
 * world knows about one of them besides: when its statuses and its cast began, for instance. A
 * *stray* is an actor that lines have mentioned but none has added, as in a log that starts
 * mid-fight. */
#ifndef TX_FIGHT_WORLD_H
#define TX_FIGHT_WORLD_H

#include "fight/line.h"
#include "state/entity.h"

enum { TX_ALLIANCE_SIZE = 72, TX_WAYMARKS = 8, TX_MARKERS = 17, TX_NAME_SIZE = 128 };

/* Values of the property Type. */
enum { TX_PLAYER_CHARACTER = 1, TX_BATTLE_NPC = 2 };

typedef struct tx_timed_status {
    uint16_t id, stack;
    uint32_t source;
    float seconds; /* left at since_ms */
    int64_t since_ms;
} tx_timed_status;

/* What a world knows of an entity beyond what the state holds. The entity owns it. */
typedef struct tx_actor {
    tx_tracker tracker;
    tx_world *world;
    tx_entity *entity;
    uint32_t id;
    size_t first_line; /* the world's `line_count` when the actor was made */

    bool is_stray; /* no line has added it since the last zone line, so perhaps none removes it */
    tx_registered among_strays;
    int64_t seen_ms;     /* when a stray was last mentioned */
    int64_t fresh_hp_ms; /* when a line last gave HP that does not lag */
    bool has_fought;     /* an ability has passed between it and the other side */

    /* For x, y, z and the heading: the number of the later line whose value it already has, which
     * the lines before that one must not overwrite. Otherwise 0. */
    size_t placed_by[4];

    bool is_casting, has_had_statuses;
    int64_t cast_start_ms;
    tx_timed_status *statuses;
    size_t status_count, status_capacity;
} tx_actor;

/* As ${_wm[One]} has them. */
extern const char *const tx_waymark_names[TX_WAYMARKS];

typedef struct tx_waymark {
    bool active;
    double position[3];
} tx_waymark;

/* What the present line did, if it only changed the numbers and statuses of a few actors, as most
 * lines do. Another world can then copy those instead of reading the line; see copy.h. */
typedef struct tx_simple_change {
    bool is_all; /* the line did nothing else */
    size_t count;
    const tx_actor *actors[8];
} tx_simple_change;

struct tx_world {
    tx_state *state;
    tx_warning_fn *warn;
    void *user;
    int64_t now_ms;
    size_t line_count;
    bool is_looking_ahead; /* the line being applied is a late position, ahead of its turn */
    unsigned changes;      /* what the present line did, as a sum of tx_world_change */
    tx_error problem;      /* the present line's first; the code is TX_OK if it has none */
    tx_simple_change simple;

    tx_registry strays; /* listed with the longest unseen first */
    uint32_t writer;    /* the player whose log it is */
    char wanted_player[TX_NAME_SIZE];
    bool found_player;
    /* An actor has come or gone, or has a new name or job, since the simulator last looked. */
    bool has_new_identity;
    uint32_t members[TX_ALLIANCE_SIZE]; /* the party, then the rest of the alliance */
    size_t party_count, member_count;

    uint32_t zone_id;
    uint32_t zone_hash; /* of the name "_zone", which is looked up for every line */
    tx_waymark waymarks[TX_WAYMARKS], saved_waymarks[TX_WAYMARKS];
    uint32_t marked[TX_MARKERS]; /* who bears each marker */
    bool has_new_marks;          /* either has been set since the simulator last looked */
    bool has_saved_waymarks;     /* a pack has saved them, to bring them back later */
    bool has_zone_line;

    const struct tx_game_language *guessed_language; /* NULL until one has been needed */

    bool has_combat_lines, in_encounter, in_combat; /* ACT's encounter, and the game's combat */
    int64_t encounter_start_ms;

    tx_pull pull;
    char pull_zone[TX_NAME_SIZE];
    bool is_start_guessed;   /* an attack started the pull, and line 260 may yet correct that */
    bool has_won, has_seals; /* a victory, or a sealed arena, since entering the zone */
};

static inline bool tx_is_player(uint32_t id)
{
    return id >> 28 == 1;
}

static inline bool tx_is_listed(const uint32_t *ids, size_t count, uint32_t id)
{
    while (count > 0 && ids[count - 1] != id)
        count--;
    return count > 0;
}

static inline double tx_actor_number(const tx_actor *actor, tx_property_key property)
{
    return actor->entity->numbers[property];
}

/* Time can step back a little between lines. */
static inline double tx_seconds_since(const tx_world *world, int64_t start_ms)
{
    return world->now_ms > start_ms ? (double)(world->now_ms - start_ms) / 1000 : 0;
}

static inline bool tx_is_pulling(const tx_world *world)
{
    return world->pull.number > 0 && world->pull.outcome == TX_PULL_RUNNING;
}

/* Whether that is the entity's ID or name. Only a player's name counts, since NPCs can copy one. */
bool tx_goes_by(const tx_entity *entity, tx_str name_or_id);

/* Where to put a problem of the present line: NULL if it has had one already. */
static inline tx_error *tx_first_problem(tx_world *world)
{
    return world->problem.code == TX_OK ? &world->problem : NULL;
}

/* The functions below leave their failures in the world's `problem`. */

tx_actor *tx_find_actor(const tx_world *world, uint32_t id);

/* Finds or makes the actor that a line speaks of. NULL for "nobody", and when out of memory. */
tx_actor *tx_mention(tx_world *world, uint32_t id);

/* Ends an actor's being a stray, so that it stays until a line removes it. */
void tx_announce(tx_actor *actor);

/* Removes the strays that no line has mentioned for five minutes. */
void tx_forget_strays(tx_world *world);

void tx_actor_set(const tx_actor *actor, tx_property_key property, double number);

/* Empty text is unknown, and changes nothing. */
void tx_actor_set_text(const tx_actor *actor, tx_property_key property, tx_str text);

/* Makes room for statuses in the actor and in its entity. They are copied to the entity during a
 * look-up, which has no way to fail, so its room is reserved beforehand. */
bool tx_reserve_statuses(tx_actor *actor, size_t count);

/* Adds a status, or refreshes the one that has its ID and source. */
void tx_add_status(tx_actor *actor, tx_timed_status status);
void tx_remove_status(tx_world *world, uint32_t bearer, uint16_t id, uint32_t source);
void tx_end_cast(tx_actor *actor);

void tx_set_writer(tx_world *world, uint32_t id);
void tx_set_members(tx_world *world, const uint32_t *ids, size_t count, size_t party_count);
void tx_set_special(tx_world *world, const char *name, tx_str text);

/* Moves all the times that the world remembers, so that timers run on after a jump in the log. */
void tx_shift_timers(tx_world *world, int64_t ms);

/* A change of zone removes everyone but the player and the party. A line for the same zone makes
 * them strays instead: the log goes on to add again those who are still there. */
void tx_enter_zone(tx_world *world, tx_str name, uint32_t id);

/* Passes on the world's problem as the result of a public call, and forgets it. */
tx_status tx_take_problem(tx_world *world, tx_error *error);

/* ---- specials.c ---- */

void tx_set_waymark(tx_world *world, size_t index, tx_waymark waymark);

/* Moves a marker to an entity, or with NULL takes it off. Marker -1 takes the entity's own off. */
void tx_set_marker(tx_world *world, int marker, tx_entity *bearer);

/* By the name that line 249 has for it, such as "English". An unknown one changes nothing. */
void tx_set_language(tx_world *world, tx_str name);

/* Replies with the text, and gives TX_FOUND. */
tx_answer tx_answer_with(tx_reply *reply, const char *text);

/* ---- pulls.c ---- */

/* These follow the lines 00, 33, 41 and 260. */
void tx_follow_chat(tx_world *world, const tx_line *line);
void tx_follow_director(tx_world *world, const tx_line *line);
void tx_follow_seals(tx_world *world, const tx_line *line);
void tx_follow_combat(tx_world *world, const tx_line *line);

/* Notes that an ability passed between a player and an enemy, which starts a pull in a log without
 * combat lines. It does nothing if the two are not of those kinds. */
void tx_note_attack(tx_actor *player, tx_actor *enemy);
void tx_end_pull(tx_world *world, tx_pull_outcome outcome);

/* ---- events.c ---- */

/* 0 if the field is empty or damaged. */
uint32_t tx_hex_field(tx_world *world, const tx_line *line, size_t index);

/* tx_world_apply(), but quicker if `lead` has had the same lines and has just been given this one.
 * The two may differ in their player and their marks. `lead` may be NULL. */
tx_status tx_world_follow(tx_world *world, const tx_world *lead, const tx_line *line,
                          tx_error *error);

#endif
