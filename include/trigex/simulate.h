/* Running whole packs on a log, as Triggernometry would, and reporting what they would do.
 *
 *     tx_simulator *simulator = tx_simulator_new(engine, state, NULL, print_report, NULL);
 *     tx_simulator_add_pack(simulator, pack, &error);
 *     while (there is a line)
 *         tx_simulator_feed(simulator, line, length, &error);
 *     tx_simulator_run_until(simulator, tx_simulator_time(simulator) + TX_RUN_ON, &error);
 *
 * Nothing is played, run, opened or sent. The host gives the lines and moves the clock, so a test
 * and a live plugin run the same code, and the same input gives the same reports. A fault in a
 * trigger is a report, and the run goes on; a call fails only for want of memory or by misuse.
 * A simulator is for one thread at a time. docs/simulate.md has the rules and the limits. */
#ifndef TRIGEX_SIMULATE_H
#define TRIGEX_SIMULATE_H

#include "fight.h"
#include "pack.h"
#include "state_file.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tx_simulator tx_simulator;

/* ---- Reports ---- */

/* Skip a type that you do not know: later releases may add more. */
typedef enum tx_report_type {
    /* Something said, shown or sent. `kind` is "tts", "text-aura", "log", "callback", "error" and
     * so on, and has a `text` and for some kinds a `name`. */
    TX_REPORT_EFFECT = 0,
    /* A doubt about a pack or the log. `kind` is a lasting code, and `text` the message. */
    TX_REPORT_NOTE = 1,
    /* `kind` is "start" or "end". It comes before any trigger sees the line. */
    TX_REPORT_PULL = 2,

    /* The rest come only with TX_SIMULATOR_TRACE. */
    TX_REPORT_MATCH = 3,     /* a trigger's regex matched, or another trigger fired it */
    TX_REPORT_CAPTURE = 4,   /* one of its groups: `name` and `text` */
    TX_REPORT_CONDITION = 5, /* `kind` is "true" or "false", and `text` has the values */
    TX_REPORT_CHANGE = 6,    /* `name` is a variable, as in "l:order"; `text` is NULL if unset */
    TX_REPORT_REFUSAL = 7,   /* a trigger matched and did not fire; `kind` and `text` say why */

    /* Only from a timeline that asks for it: a moment at which to look at the entities. */
    TX_REPORT_TICK = 8,
    /* Likewise: the floor may look different, which holds until the next such report. It comes at
     * each change, as a pull starts, and with each tick while there are shapes or markers. */
    TX_REPORT_FLOOR = 9
} tx_report_type;

/* It lasts for the callback. Texts are NUL-terminated; what a report does not have is NULL or 0. */
typedef struct tx_report {
    double time;      /* ms since the first line */
    double pull_time; /* ms since the pull began */
    tx_report_type type;
    uint32_t pull;     /* the number of the pull that is running */
    uint32_t firing;   /* from 1; all that one match leads to has the same */
    uint32_t log_line; /* the number of the line that led to the firing */
    uint32_t pack;     /* that has the part, from 0 in the order of loading */
    const char *kind, *name, *text;
    const tx_part *trigger;
    const tx_part *part;           /* the action or comparison, or else the trigger or folder */
    const tx_attribute *attribute; /* that gave the text, or failed */
    const tx_error *error;         /* of a failure; its span is in the attribute's value */
    const char *event;             /* the text that fired the trigger */
    const tx_state *context;       /* the firing's captures, laid over its env and the variables */

    /* An effect is a call-out if a player hears or sees it. Only then does it have a verb: "says",
     * "shows", "image", "plays", "beeps", "box", or for a drawing "draws", "changes", "erases",
     * "places" or "marks". An empty text is no call-out. */
    const char *verb;
    const char *player; /* whose report it is, in a timeline for the whole party */

    /* What follows a call-out's verb. Mostly that is `text`, but a banner leaves its seconds out,
     * and a drawing is described, with a line for each block that tx_translate() can take. */
    const char *words;
    bool is_drawing; /* a call-out that is neither heard nor read; see floor.h */

    const char *folder; /* of an effect's trigger, as in "Raids / Floor 1" */

    /* The trigger to credit for an effect. It is `trigger`, unless that is a relay, which only
     * passes on words that another sent. */
    const tx_part *origin;
    const char *origin_folder;
    uint32_t origin_pack;
} tx_report;

/* It may use the state, run programs on tx_simulator_vm(), and act as a trigger would (see below).
 * Adding a pack, feeding a line or moving the clock from here is TX_ERROR_BUSY, on this simulator
 * and on its copies. */
typedef void tx_report_fn(void *user, const tx_report *report);

/* ---- Setting up ---- */

/* The state holds the variables and entities, and gets the limits of docs/simulate.md. `world` is
 * that state's, or NULL for the simulator to make one whose warnings become notes. All three must
 * outlive the simulator. Returns NULL when out of memory. */
TX_API tx_simulator *tx_simulator_new(const tx_engine *engine, tx_state *state, tx_world *world,
                                      tx_report_fn *report, void *user);
TX_API void tx_simulator_free(tx_simulator *simulator);

/* Registers a pack's triggers after those that are there, at any time. The pack must last until
 * it is removed. A configuration file brings its persistent variables and constants. */
TX_API tx_status tx_simulator_add_pack(tx_simulator *simulator, const tx_pack *pack,
                                       tx_error *error);

/* Puts a pack in another's place, or with NULL removes it, so that later packs' numbers go down by
 * one. The old pack's waiting actions, overlays and shapes end, and the host may then free it.
 * Variables stay. So does the flag of a trigger or folder that an action has switched, going by its
 * ID. */
TX_API tx_status tx_simulator_replace_pack(tx_simulator *simulator, const tx_pack *old_pack,
                                           const tx_pack *new_pack, tx_error *error);

typedef enum tx_simulator_option {
    TX_SIMULATOR_TRACE = 0,
    TX_SIMULATOR_ANY_ZONE = 1, /* every zone filter passes */
    /* Try every regex on every line. The reports are the same; it exists to prove that. */
    TX_SIMULATOR_EVERY_REGEX = 2,
    /* Let packs use what only trigex accepts; otherwise tx_compile_for_game() compiles them. It is
     * for a host whose packs never go into Triggernometry. Set it before the first line. */
    TX_SIMULATOR_ALLOW_ADDITIONS = 3,
    /* For a host that runs beside the game. Only tx_simulator_run_until() moves the clock, since
     * live lines are stamped by clocks that may be seconds apart. A line that clears the arena
     * acts as tx_simulator_clear() before the triggers see it. All lines must be of one tx_log. */
    TX_SIMULATOR_LIVE = 4
} tx_simulator_option;

/* Every option is off at first. */
TX_API tx_status tx_simulator_set_option(tx_simulator *simulator, tx_simulator_option option,
                                         bool on);

/* The seed of random() and randjoin, which is 0 at first. */
TX_API void tx_simulator_seed(tx_simulator *simulator, uint64_t seed);

/* For choosing the player or the zone, and asking for the party or the pull. */
TX_API tx_world *tx_simulator_world(tx_simulator *simulator);

/* A VM for the host, whose use does not disturb the run. During a report it reads what that firing
 * reads, `_event` and `_since` included, and otherwise the variables and entities. */
TX_API tx_vm *tx_simulator_vm(tx_simulator *simulator);

/* ---- Seats and settings ---- */

/* Packs that read ${v:myIdx} get seats with no call: by job, and by the player's "/e mt" or the
 * like. This gives them instead, as 4 or 8 names or IDs with commas between, in the order MT, ST,
 * H1, H2, D1 to D4. NULL or "" takes that back; any other text is TX_ERROR_USAGE. It holds for the
 * simulator's copies too, so it may be called between the runs of a timeline. */
TX_API tx_status tx_simulator_set_seats(tx_simulator *simulator, const char *players,
                                        tx_error *error);

/* The IDs of the latest seating by seat, and their count: 4, 8, or 0 if there has been none. */
TX_API size_t tx_simulator_seats(const tx_simulator *simulator, uint32_t ids[TX_PARTY_SIZE]);

/* Like tx_state_write() on the simulator's state, but without the defaults that the simulator took
 * from the packs' settings forms, so that a later version of a pack gets its own. */
TX_API tx_status tx_simulator_write_state(tx_simulator *simulator, const tx_bare_name *names,
                                          size_t name_count, tx_write_fn *write, void *user,
                                          tx_error *error);

/* ---- Running ---- */

/* Runs all that is due up to the line's time, applies the line to the world, and then runs all
 * that it makes due at once. The first takes a line of a tx_log. The second takes one whole line
 * of UTF-8 in the network or the parsed form, and fails if it is neither. */
TX_API tx_status tx_simulator_play(tx_simulator *simulator, const tx_line *line, tx_error *error);
TX_API tx_status tx_simulator_feed(tx_simulator *simulator, const char *text, size_t length,
                                   tx_error *error);

/* Applies a line to the world and the seats, but shows it to no trigger and leaves the clock alone.
 * That is how a host which starts in the middle of a zone catches up. */
TX_API tx_status tx_simulator_observe(tx_simulator *simulator, const tx_line *line,
                                      tx_error *error);

/* Moves the clock to that many ms after the first line, running all that is due up to and at that
 * time. The clock never goes back. TX_RUN_ON is the usual wait after a log's last line. */
#define TX_RUN_ON 60000
TX_API tx_status tx_simulator_run_until(tx_simulator *simulator, double time, tx_error *error);
TX_API double tx_simulator_time(const tx_simulator *simulator);

/* When the next action is due, so that a live host can sleep until then. -1 if there is none. */
TX_API double tx_simulator_next_due(const tx_simulator *simulator);

/* ---- Finding a trigger or folder ---- */

typedef void tx_part_fn(void *user, const tx_part *part, uint32_t pack, const char *folder);

/* Finds a TX_PART_TRIGGER or TX_PART_FOLDER of the loaded packs by its ID, its name, or the end of
 * its path such as "P2/Cleave", in any case; failing those, by a part of its name. Unless just one
 * fits, the result is NULL and the error TX_ERROR_NAME. `visit` may be NULL, and gets all that fit,
 * each with the path of the folder that it is in. */
TX_API const tx_part *tx_simulator_find(const tx_simulator *simulator, tx_part_kind kind,
                                        const char *name, tx_part_fn *visit, void *user,
                                        tx_error *error);

/* ---- Acting as a trigger would ----
 *
 * These calls may come from a report, as they do from a callback in Triggernometry. So may tx_set()
 * and its kin on tx_simulator_state(), and the firing's next action sees the change.
 *
 * From a report, a message or a firing takes its turn among all that is due now; past 10,000 for
 * one line or second it is TX_ERROR_LIMIT. At any other time, all that it makes due at once has run
 * when the call returns. A part that is in no loaded pack is TX_ERROR_USAGE. */

/* Offers a message to the triggers of the parsed log, or to those of the network log. */
TX_API tx_status tx_simulator_send(tx_simulator *simulator, const char *text, size_t length,
                                   bool is_network, tx_error *error);

/* Fires a trigger whatever its regex, its folders and its own flag say. Its condition counts. */
TX_API tx_status tx_simulator_fire(tx_simulator *simulator, const tx_part *trigger,
                                   tx_error *error);

/* Switches a trigger or a folder on or off. */
TX_API tx_status tx_simulator_enable(tx_simulator *simulator, const tx_part *part, bool on,
                                     tx_error *error);

/* ---- Running without a log ---- */

/* Brings in a party of eight, named MT, ST, H1, H2 and D1 to D4, with the IDs 10FF0001 to 10FF0008
 * and jobs to fit, all at (100, 100). MT is the player unless the world was given another. This
 * counts as the first line, at `time` in ms since 1970, but no trigger sees it. */
TX_API tx_status tx_simulator_stand_in(tx_simulator *simulator, double time, bool in_combat,
                                       tx_error *error);

/* Runs until nothing is queued, for at most TX_LONGEST_RUN_ON ms. */
#define TX_LONGEST_RUN_ON 1200000
TX_API tx_status tx_simulator_run_until_idle(tx_simulator *simulator, tx_error *error);

/* ---- Overlays ---- */

/* A text or image that a trigger has put on the screen, which Triggernometry calls an aura. */
typedef struct tx_aura {
    double time;                /* when it appeared, in ms since the first line */
    double x, y, width, height; /* in pixels */
    double opacity;             /* from 0 to 100; 100 if the action gives none */
    double time_to_live;        /* in the pack's own unit; infinite without one, NaN if it fails */
    uint32_t serial;            /* from 1; one that replaces another of its name has a new one */
    uint32_t log_line;          /* as in a report, like `event` */
    const char *kind;           /* "text-aura" or "image-aura" */
    const char *name, *text;    /* the text of an image is its file */
    const char *event;
    const tx_part *trigger, *action;
} tx_aura;

/* The aura lasts for the call. */
typedef void tx_aura_fn(void *user, const tx_aura *aura);

/* Lists the overlays that are on the screen now, oldest first. As on each of the game's frames,
 * their texts and tick expressions are evaluated anew, with the captures of the firing that showed
 * them; one that fails keeps its last value. An overlay ends when its time to live is negative,
 * when it is replaced or deactivated, or when its trigger is disabled. */
TX_API tx_status tx_simulator_auras(tx_simulator *simulator, tx_aura_fn *visit, void *user);

/* Ends them all, and the shapes on the floor. With `cancels`, waiting actions go too. Otherwise
 * they run, but with TX_SIMULATOR_LIVE they no longer say or show anything or make shapes, unless
 * they come of entering the present zone. */
TX_API tx_status tx_simulator_clear(tx_simulator *simulator, bool cancels);

/* ---- Copies ---- */

/* A second simulator at the same point of the same run, with the same options, and with a state
 * and a world of its own. Nothing is compiled again: a simulator and its copies share their packs,
 * so a pack that is added, replaced or removed is so for all of them. A text that one of them has
 * just matched is not matched again by the next. They are all for one thread at a time, and may be
 * freed in any order. NULL when out of memory, or during a report. */
TX_API tx_simulator *tx_simulator_copy(tx_simulator *simulator, tx_report_fn *report, void *user);

/* Takes a simulator to where `from` is, which must be its copy or its original: the variables, the
 * world, the clock, the waiting actions and the random numbers. It keeps its callback and options,
 * and stops watching. After TX_ERROR_MEMORY it is somewhere in between, and may be restored again.
 */
TX_API tx_status tx_simulator_restore(tx_simulator *simulator, const tx_simulator *from,
                                      tx_error *error);

/* The state that was given to tx_simulator_new(), or a copy's own. */
TX_API tx_state *tx_simulator_state(tx_simulator *simulator);

/* ---- Why a trigger stayed silent ---- */

/* How often a trigger has fired, which is to say queued its actions. */
TX_API size_t tx_simulator_fire_count(const tx_simulator *simulator, const tx_part *trigger);

/* From now on, notes what stops this trigger. Watching it again starts afresh, which a
 * TX_REPORT_PULL may do. TX_ERROR_USAGE if the part is no trigger of a pack that was added. */
TX_API tx_status tx_simulator_watch(tx_simulator *simulator, const tx_part *trigger);

/* Gives a TX_REPORT_REFUSAL for each kind of thing that has stopped a watched trigger, as it first
 * happened: "disabled", "filter", "refire", "condition" or "action-condition", with the event. If
 * its regex never matched the kind is "no-match", and the event is the one that came nearest.
 *
 * Then, for each trigger that could have fired it or sent its message, comes a "sender" and the
 * same answer for that one, where the kind may also be "error". Their `trigger` is the sender. */
TX_API tx_status tx_simulator_why(tx_simulator *simulator, const tx_part *trigger,
                                  tx_report_fn *report, void *user);

#ifdef __cplusplus
}
#endif

#endif
