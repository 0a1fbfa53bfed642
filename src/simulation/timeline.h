/* What the timeline's files share. timeline.c plays the log, summary.c keeps the summary, party.c
 * runs a simulator for each player, and rows.c turns reports into rows and compares them.
 *
 * The host's simulator is the *lead*. While a timeline lives, it takes the lead's reports and
 * passes on those that are wanted. Running out of memory only sets `out_of_memory`, which the
 * host's call then returns. */
#ifndef TX_SIMULATION_TIMELINE_H
#define TX_SIMULATION_TIMELINE_H

#include "fight/world.h"
#include "simulation/simulator.h"
#include "trigex/timeline.h"

/* ---- party.c ---- */

/* A member of the party, whose run is a copy of the lead's. A free place has no simulator. */
typedef struct tx_member {
    tx_timeline *timeline;
    tx_simulator *sim;
    tx_simulator *spare; /* of the one who last had this place, for the next to use */
    uint32_t id;
    bool is_silent; /* it is catching up on a time when it was not in the party */
    char name[TX_NAME_SIZE];
} tx_member;

typedef struct tx_party_run {
    tx_member members[TX_PARTY_SIZE];
    size_t count;
    bool is_known; /* the log has listed a party */

    /* The *lead-in* is the lines that a new member catches up on, and the lead as it was before. */
    tx_simulator *before;
    tx_arena arena;
    const tx_line **lines;
    size_t line_count, capacity, bytes;
    bool has_served; /* a member has caught up on it */
} tx_party_run;

/* Plays a line to the lead and to every member, after letting members join and leave. */
void tx_play_to_party(tx_timeline *t, const tx_line *line);
void tx_run_party_until(tx_timeline *t, double time);
void tx_disband(tx_timeline *t);

/* ---- rows.c ---- */

/* Rows, and the arena that holds their texts. */
typedef struct tx_rows {
    tx_arena arena;
    tx_row *items;
    size_t count, capacity;
} tx_rows;

typedef struct tx_expectation {
    bool is_on, is_sorted;
    tx_rows expected;
    size_t next;      /* the expected rows before this one have been met or reported as removed */
    tx_map unmatched; /* how many effects of each sort are still expected */
} tx_expectation;

/* Adds a report to the pending rows. */
void tx_add_row(tx_timeline *t, const tx_report *report);

/* Makes the pending rows ready to be taken, since no earlier one can come any more. Expected
 * effects from before `time` that have not come are then known to be removed. */
void tx_settle_rows(tx_timeline *t, double time);

void tx_clear_rows(tx_rows *rows);
void tx_free_rows(tx_rows *rows);

/* ---- summary.c ---- */

/* Takes in a line that has been played, unless an earlier run has come as far. */
void tx_note_line(tx_timeline *t, const tx_line *line);

/* Adds those who are there now to a pull's players, and to the log's. */
void tx_note_players(tx_timeline *t, tx_timeline_pull *pull);
void tx_count_effect(tx_timeline *t, const tx_report *report);
const char *tx_outcome_of(const tx_pull *pull);

/* ---- missing_lines.c ---- */

enum { TX_LINE_TYPES = 512 };

/* Gives a "missing-lines" note for each pack that needs one, once the whole log has been played. */
void tx_note_missing_lines(tx_timeline *t);

/* ---- timeline.c ---- */

/* A point in the log from which a run can go on. */
typedef struct tx_kept_state {
    tx_simulator *sim; /* NULL if there is none */
    tx_log *log;
    double position;
    size_t lines;
    uint64_t generation; /* of the packs that led here */
} tx_kept_state;

struct tx_timeline {
    tx_simulator *lead;
    tx_report_fn *report; /* the host's */
    void *user;
    tx_allocator allocator;
    tx_simulator *start; /* the lead as it was given */
    bool busy, out_of_memory;

    /* What is known of the log, with its texts in `arena`. */
    tx_timeline_summary summary;
    tx_arena arena;
    tx_timeline_pull *pulls;
    tx_timeline_player *players;
    size_t pull_capacity, player_capacity;
    tx_map known_players; /* a set of IDs */
    bool has_type[TX_LINE_TYPES];

    /* kept[n] is the latest state in which n pulls had begun. They all are of one player and one
     * value of TX_SIMULATOR_ANY_ZONE. */
    tx_kept_state *kept;
    size_t kept_count, kept_capacity;
    char kept_player[TX_NAME_SIZE];
    bool kept_any_zone;

    /* This run. */
    tx_timeline_plan plan; /* without its player */
    bool is_for_all, traces, has_stand_in;
    tx_log *log;
    size_t lines;
    double utc_offset, next_tick, last_kept;
    tx_party_run party;
    tx_rows pending, ready;
    bool ready_were_taken;
    tx_expectation expectation;
    tx_arena scratch;
    tx_map fire_counts;    /* by the address of the trigger */
    tx_map notes;          /* a set of those that some member has given */
    tx_map not_run_places; /* each one's place in `not_run`, from 1, by kind and name */
    tx_not_run *not_run;
    size_t not_run_capacity;
};

/* Both take a report of the lead, or of the member with the name `player`. */
void tx_timeline_hear(tx_timeline *t, const tx_report *heard, const char *player);
void tx_timeline_count_firing(tx_timeline *t, const tx_report *report);

/* Records a failure to allocate, and returns whether there was none. */
static inline bool tx_timeline_has(tx_timeline *t, bool allocated)
{
    t->out_of_memory |= !allocated;
    return allocated;
}

static inline void tx_timeline_check(tx_timeline *t, tx_status status)
{
    t->out_of_memory |= status == TX_ERROR_MEMORY;
}

/* Joins texts, which may be NULL, into one key for a map. It lasts until the next call. */
tx_str tx_timeline_key(tx_timeline *t, tx_str start, const char *const *texts, size_t count);

/* A copy of a text in an arena. NULL stays NULL, and without memory the copy is "". */
const char *tx_timeline_text(tx_timeline *t, tx_arena *arena, const char *text);

#endif
