/* The inside of the arena, shared by its files. */
#ifndef TX_ACT_ACTORS_H
#define TX_ACT_ACTORS_H

#include <sys/queue.h>

#include "act/arena.h"

/* The properties that logs give, by their names in the state. Fields that follow each other in a
 * line, as X to Heading do, must do so here. */
/* clang-format off */
#define ACT_PROPERTIES(P) \
    P(Name) P(OwnerID) P(TargetID) P(X) P(Y) P(Z) P(Heading) P(Radius) P(CurrentHP) P(MaxHP) \
    P(CurrentMP) P(MaxMP) P(CurrentCP) P(MaxCP) P(CurrentGP) P(MaxGP) P(BNpcID) P(BNpcNameID) \
    P(Type) P(Level) P(JobID) P(WorldID) P(CurrentWorldID) P(WorldName) P(Distance) \
    P(ObjectStatus) P(ModelStatus) P(MonsterType) P(TransformationID) P(WeaponID) \
    P(IsTargetable) P(IsCasting) P(CastID) P(CastTargetID) P(CastX) P(CastY) P(CastZ) \
    P(CastTime) P(MaxCastTime) P(InParty) P(InAlliance) P(MarkerID) P(ID)
/* clang-format on */
#define ACT_AS_KEY(name) ACT_##name,
typedef enum act_property { ACT_PROPERTIES(ACT_AS_KEY) ACT_PROPERTY_COUNT } act_property;

enum { ACT_MOST_STATUSES = 120, ACT_ALLIANCE_SIZE = 72, ACT_WAYMARKS = 8, ACT_MARKERS = 17 };

typedef struct act_status {
    uint16_t id, stack;
    uint32_t source;
    float seconds; /* left at since_ms */
    int64_t since_ms;
} act_status;

/* What the arena knows of an entity beyond what the state holds. */
typedef struct act_actor {
    uint32_t id; /* first, so that a pointer to an ID serves as a key */
    tx_entity *entity;
    bool is_stray; /* it was mentioned but never added, so no line may ever remove it */
    bool is_timed; /* it has statuses or a cast */
    int64_t seen_ms, fresh_hp_ms;
    bool is_casting;
    int64_t cast_start_ms;
    act_status *statuses;
    size_t status_count, status_capacity;
    TAILQ_ENTRY(act_actor) in_strays;
    LIST_ENTRY(act_actor) in_timed;
} act_actor;

typedef struct act_waymark {
    bool active;
    double position[3];
} act_waymark;

struct act_arena {
    tx_state *state;
    int properties[ACT_PROPERTY_COUNT]; /* the state's number for each */
    int64_t now_ms;
    char problem[ACT_PROBLEM_SIZE]; /* the first that the present line has */

    void *actors;                   /* a tsearch() tree, by ID */
    TAILQ_HEAD(, act_actor) strays; /* the longest unseen first */
    LIST_HEAD(, act_actor) timed;

    const char *viewer;
    uint32_t viewer_id; /* 0 unless the viewer is given by ID */
    bool found_viewer;
    uint32_t members[ACT_ALLIANCE_SIZE]; /* the party, then the rest of the alliance */
    size_t party_count, member_count;

    bool has_zone, in_combat;
    uint32_t zone;
    int64_t combat_start_ms;
    act_waymark waymarks[ACT_WAYMARKS];
    uint32_t marked[ACT_MARKERS]; /* who bears each marker */
};

static inline bool act_is_player(uint32_t id)
{
    return id >> 28 == 1;
}

/* Keeps the first problem of a line. */
void act_complain(act_arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* ---- actors.c ---- */

act_actor *act_find_actor(const act_arena *arena, uint32_t id);

/* Finds or makes the actor that a line speaks of. NULL for "nobody", and when out of memory. */
act_actor *act_mention(act_arena *arena, uint32_t id);

/* It stays until a line removes it. */
void act_announce(act_arena *arena, act_actor *actor);

void act_remove_actor(act_arena *arena, uint32_t id);
void act_forget_strays(act_arena *arena);

/* Removes all but the player and the party. */
void act_leave_zone(act_arena *arena);

void act_set(act_arena *arena, const act_actor *actor, act_property property, double number);
double act_get(const act_arena *arena, const act_actor *actor, act_property property);

/* Empty text is unknown, and changes nothing. */
void act_set_text(act_arena *arena, const act_actor *actor, act_property property, act_text text);

void act_set_members(act_arena *arena, const uint32_t *ids, size_t count, size_t party_count);

/* ---- timers.c ---- */

/* Adds a status, or refreshes the one that has its ID and source. */
void act_add_status(act_arena *arena, act_actor *actor, act_status status);
void act_remove_status(act_actor *actor, uint16_t id, uint32_t source);
void act_start_cast(act_arena *arena, act_actor *actor, double seconds);
void act_end_cast(act_arena *arena, act_actor *actor);

/* ---- fields.c ---- */

/* These return false for an empty field, and complain of one that cannot be read. */
bool act_hex_field(act_arena *arena, const act_line *line, size_t index, uint32_t *value);
bool act_number_field(act_arena *arena, const act_line *line, size_t index, double *value);

typedef enum act_format { ACT_DECIMAL, ACT_HEX, ACT_FLAG, ACT_TEXT } act_format;

void act_copy_field(act_arena *arena, const act_actor *actor, act_property property,
                    act_format format, const act_line *line, size_t index);

/* Whether HP from a line that may lag is the best there is. */
bool act_takes_lagging_hp(const act_arena *arena, const act_actor *actor);

/* ---- memory_lines.c ---- */

void act_apply_memory_line(act_arena *arena, const act_line *line);

#endif
