/* What the simulator's files share.
 *
 * An *event* is a text that is offered to the triggers of one source. A *firing* is one accepted
 * match, and owns the captures. An *entry* is one action of a firing, waiting for its time. Events
 * and entries wait in one queue, by due time and then by when they were added.
 *
 * What never changes during a run, such as compiled regexes, is *shared* by a simulator and its
 * copies. All else is the state of a run, and whoever adds to that must also copy it in copies.c.
 *
 * A function here that returns false has filled simulator->error, and whoever knows the action
 * reports that. Texts in `scratch` last until the next event or entry. */
#ifndef TX_SIMULATION_SIMULATOR_H
#define TX_SIMULATION_SIMULATOR_H

#include "base/builder.h"
#include "base/map.h"
#include "floor/floor.h"
#include "pack/model.h"
#include "simulation/index.h"
#include "simulation/installed.h"
#include "state/stored_text.h"
#include "trigex/simulate.h"

/* Triggernometry has no limits. Work is counted for each trigger, and starts again at each line
 * and after each second of the clock. A byte of text is one unit. */
enum {
    TX_MOST_WAITING = 10000, /* entries, messages and firings of one trigger */
    TX_WORK_OF_ITEM = 32,
    TX_WORK_OF_ACTION = 320,
    TX_MOST_WORK = 100000 * TX_WORK_OF_ACTION,
    TX_PERIODS_OF_WORK_IN_GAP = 20,
    TX_MOST_OVERRUNS = 3,         /* times that one regex or expression may run into a limit */
    TX_LARGEST_VARIABLE = 500000, /* items */
    TX_MOST_VARIABLE_BYTES = 256 << 20
};

/* An address as the key of a map. */
#define TX_ADDRESS_KEY(pointer) ((tx_str){(const char *)&(const void *){pointer}, sizeof(void *)})

typedef struct tx_entry tx_entry;
typedef struct tx_watch tx_watch;
typedef struct tx_loaded_pack tx_loaded_pack;

/* An attribute, compiled when it is first needed. */
typedef struct tx_compiled {
    tx_program *program;
    tx_regex *regex;
    tx_error *fault;              /* why it does not compile */
    unsigned substitution_scopes; /* that the program was compiled for */
    bool is_wanted; /* a trigger's regex, once the trigger has been active in any run */
} tx_compiled;

/* How often an attribute has run into a limit in this run. At TX_MOST_OVERRUNS it is given up. */
typedef struct tx_overruns {
    unsigned count;
    tx_error last;
} tx_overruns;

typedef struct tx_live_folder {
    const tx_folder *model;
    struct tx_live_folder *parent;
    tx_state *env; /* NULL until a firing needs it, and if the model has none; see tx_env_of() */
    bool enabled;
    bool in_zone; /* its zone filters and all outer ones passed when zone_serial was current */
    uint32_t zone_serial;
} tx_live_folder;

/* The work that a trigger has done in the span of time with this number. */
typedef struct tx_tally {
    uint64_t work, span;
} tx_tally;

/* What a run has done to a trigger. */
typedef struct tx_trigger_run {
    uint64_t rank; /* its place among the active triggers; 0 if it is not one */
    bool enabled;
    bool halted; /* it ran into a limit, and does nothing more */
    double last_fired, blocked_until;
    size_t fire_count;
    tx_tally in_period, in_gap;
} tx_trigger_run;

typedef struct tx_live_trigger {
    const tx_trigger *model;
    tx_loaded_pack *pack;
    tx_live_folder *folder;
    const tx_pack_field *regex; /* NULL if it is blank or invalid */
    tx_trigger_run run;
    tx_entry *entries; /* those in the queue */
    size_t waiting;
    tx_watch *watch;
    struct tx_live_trigger *next_watched;
} tx_live_trigger;

struct tx_loaded_pack {
    const tx_pack *model;
    tx_loaded_pack *next;
    uint32_t number;
    bool reviewed;                  /* its notes have been given */
    bool has_defaults, has_started; /* its settings forms and its start-up triggers are done */
    tx_live_folder *folders;
    tx_live_trigger *triggers;
    uint64_t first_rank; /* the ranks that its triggers start with come after this */
    tx_compiled *fields; /* shared */
    tx_map overruns;     /* by the address of the field */
    tx_map noted;        /* a set of the attributes and conditions that have had a note */
    uint32_t *queued;    /* how many entries each action has in the queue */
};

/* The trigger whose words an event carries. It is good only while the packs are of that generation,
 * so all zero is none. */
typedef struct tx_origin {
    const tx_trigger *trigger;
    uint32_t pack;
    uint64_t generation;
} tx_origin;

typedef struct tx_event {
    tx_source source;
    tx_str text, zone; /* each ends in a NUL */
    tx_str zone_id;    /* unless it is empty, zone ID filters see this and not the current ID */
    bool is_direct;    /* from FireTrigger, so the current zone's name does not count */
    unsigned force;
    uint32_t log_line;
    tx_live_trigger *target; /* the only one that it is for, if the host fired that */
    tx_origin sender;
} tx_event;

enum { TX_HISTORY_LENGTH = 4096 };

typedef struct tx_firing {
    struct tx_firing *next_spare;
    tx_live_trigger *trigger;
    tx_state *context;
    tx_origin sender; /* of its event */
    size_t holders;   /* its entries, and whoever is starting it */
    uint32_t serial, log_line;
    unsigned force;
    int32_t counter;        /* _i outside any loop */
    int32_t shown_counter;  /* _i as the context has it, if `shows_counter` */
    struct tx_mutex *mutex; /* its MutexToCapture, while it has that */
    size_t history_count;
    bool last_ran, shows_counter;
    bool has_response;                      /* one of its requests has been answered */
    uint8_t history[TX_HISTORY_LENGTH / 8]; /* a bit for each action: whether it ran */
} tx_firing;

/* One run of a loop, from its first pass to its last. The entries of its body share it. */
typedef struct tx_loop_run {
    struct tx_loop_run *outer;
    const tx_actions *siblings; /* where the loop action stands */
    size_t position;
    size_t holders;
    int32_t counter;
} tx_loop_run;

/* An entry, a queued event, or something that waits for a mutex. */
struct tx_entry {
    double due;
    uint64_t order;
    size_t heap_index;
    tx_entry *previous, *next; /* among its trigger's entries, or a mutex's waiters */
    size_t size;               /* with its texts */

    tx_event event;          /* if there is no firing */
    tx_live_trigger *sender; /* of a message, or whose action it is; NULL for the host */

    tx_firing *firing;
    const tx_actions *siblings; /* NULL for a firing that waits for its MutexToCapture */
    size_t position;
    tx_loop_run *loop; /* whose body it is in */
    tx_loop_run *pass; /* the action's own run, if it is a loop that has begun */
    tx_str tag;
    bool cancelled; /* while it runs */
};

typedef struct tx_entry_list {
    tx_entry *first, *last;
} tx_entry_list;

typedef struct tx_mutex {
    uint32_t owner; /* a firing's serial, since an Acquire can outlast the firing */
    const tx_pack *owners_pack;
    size_t count;
    tx_entry_list waiters;
} tx_mutex;

enum { TX_AURA_X, TX_AURA_Y, TX_AURA_WIDTH, TX_AURA_HEIGHT, TX_AURA_OPACITY, TX_AURA_NUMBERS };

/* An overlay that is on the screen. */
typedef struct tx_live_aura {
    tx_firing *firing;
    const tx_action *action;
    const tx_pack_field *life; /* its time to live, or NULL */
    tx_value text;             /* a stored text, as last evaluated */
    double time;
    double initial[TX_AURA_NUMBERS]; /* NaN where the expression failed */
    double ticked[TX_AURA_NUMBERS];  /* as the host last listed them */
    uint32_t serial;
    bool has_ended, is_being_read;
} tx_live_aura;

/* A text that the index was lately asked about, and the numbers of the triggers that may match it.
 * Triggers are numbered through all packs. */
typedef struct tx_search {
    tx_source source;
    tx_value text;     /* a stored text; empty if it was too long to keep */
    uint32_t *numbers; /* with room for every trigger */
    size_t count;
} tx_search;

/* A trigger that is about to be tested on an event. */
typedef struct tx_chosen {
    tx_live_trigger *trigger;
    uint32_t *in_search; /* its place in the tx_search that gave it, or NULL */
} tx_chosen;

/* What a simulator and its copies have in common, besides their packs' compiled fields. */
typedef struct tx_shared {
    tx_simulator *simulators; /* listed by next_copy; the last one to go frees all this */
    uint64_t generation;      /* counts the changes to the packs and the given seats, from 1 */
    tx_given_seats given_seats;
    unsigned substitution_scopes; /* a bit for each that a pack has substitutions for */
    const tx_simulator *busy;     /* the one that is in a call from the host, or NULL */
    bool is_listing;              /* that call lists the floor, and would not run a new event */
    unsigned pack_readers;        /* calls under way that hold on to the packs while not busy */

    tx_map sort_keys; /* a tx_compiled for each, by mode and source */

    /* The index has only the regexes that are wanted, since most that would fit a common line are
     * switched off for good. It is brought up to date at the first event after a change. */
    bool is_indexed;
    bool line_may_match; /* false if the party's members need not look at this line; see party.c */
    tx_arena arena;
    tx_regex_index indexes[TX_SOURCE_NONE];
    size_t trigger_count;
    bool *is_filed; /* this and the next have room for every trigger */
    tx_chosen *chosen;
    tx_search searches[16];
    size_t newest_search;
} tx_shared;

struct tx_simulator {
    const tx_engine *engine;
    tx_allocator allocator;
    tx_arena arena, scratch;
    tx_shared *shared;
    tx_simulator *next_copy;
    const tx_simulator *lead; /* if this is the run of a party's member; see party.c */
    bool leads_party;
    tx_state *state, *own_state;
    tx_state *workspace; /* where a list, dict or table is built before it is stored */
    tx_world *world, *own_world;
    tx_log *log;
    tx_vm *vm;
    tx_vm *observer;    /* for the host and for traces, so that they do not use up random numbers */
    tx_vm *aura_vms[4]; /* for overlays, which may read each other to this depth */
    size_t aura_depth;
    tx_report_fn *report;
    tx_report_fn *count_firing; /* a timeline's, which gets a TX_REPORT_MATCH for each firing */
    void *user;
    bool traces, any_zone, every_regex, allows_additions, is_live;
    struct {
        uint32_t last, zone, first_current;
    } live; /* the numbers of the last line, the zone's, and the first that is not outdated */
    bool reports_floor; /* a timeline wants each TX_REPORT_FLOOR */
    bool out_of_memory, has_new_packs;

    tx_loaded_pack *packs;
    tx_loaded_pack *incoming; /* while a pack is being added */
    tx_live_trigger *watched;
    tx_live_trigger **by_number; /* every trigger, as the packs were in `numbered_generation` */
    size_t number_capacity;
    uint64_t numbered_generation;
    tx_compiled absent; /* stands for the side of a comparison that is left out */
    struct tx_members *default_members[2]; /* of a dict and of a table; see entities.c */

    double origin, now; /* the first line's time, and ms since then */
    double period_start;
    uint64_t period;     /* numbers the seconds, or the shorter spans between lines */
    uint64_t gap;        /* numbers the moves of the clock, however far they go */
    uint32_t most_work;  /* TX_MOST_WORK, unless a fuzzer has lowered it */
    tx_tally host_tally; /* what the host has queued from reports */
    size_t events_waiting;
    uint64_t last_order, last_rank;
    uint32_t last_serial, last_pull, last_aura;
    uint32_t zone_serial; /* changes whenever the zone differs from `zone` and `zone_id` */
    uint32_t zone_id;
    tx_value zone; /* a stored text */
    tx_entry **heap;
    size_t heap_count, heap_capacity;
    tx_map mutexes;
    tx_entry_list resumed;               /* those that have been handed a mutex */
    tx_map recent_speech, recent_sounds; /* when each text was heard */
    tx_map auras;
    tx_floor floor;
    tx_seats seats;
    tx_echoes echoes;
    tx_map defaults;  /* a set of the settings that forms have given; see settings.c */
    tx_map callbacks; /* a set of the names that scripts would have registered */

    /* What is being done, for reports and special names. */
    tx_live_trigger *trigger;
    tx_firing *firing, *spare_firings;
    tx_entry *running;
    tx_error error;
    const tx_pack_field *field_at_fault;
};

static inline const tx_action *tx_action_of(const tx_entry *entry)
{
    return entry->siblings->items[entry->position];
}

/* ---- simulator.c ---- */

/* `world` is as for tx_simulator_new(), and `shared` is NULL for one that is no copy. */
tx_simulator *tx_make_simulator(const tx_engine *engine, tx_state *state, tx_world *world,
                                tx_shared *shared);
tx_vm *tx_sim_new_vm(tx_simulator *sim);

/* A tx_warning_fn that gives a "log-line" note. `user` is the simulator. */
void tx_sim_warn_of_line(void *user, size_t line_number, const char *message);

/* These two enclose a call from the host. The first refuses one that comes from a report, and the
 * second runs the events that are still waiting, and gives the call's status. */
bool tx_sim_begin(tx_simulator *sim, tx_error *error);
tx_status tx_sim_end(tx_simulator *sim, tx_error *error);

/* Lets the count of work begin again. */
void tx_start_period(tx_simulator *sim);

/* ---- names.c and stand_in.c ---- */

/* NULL if the part is no trigger or folder of a loaded pack; the second takes only triggers. */
tx_loaded_pack *tx_pack_of(const tx_simulator *sim, const tx_part *part);
tx_live_trigger *tx_live_trigger_of(const tx_simulator *sim, const tx_part *part);

/* The lines that bring in the stand-in party, from index 0. False past the last. */
bool tx_read_stand_in_line(size_t index, double time, bool in_combat, tx_line *line);

/* ---- packs.c and copies.c ---- */

/* A pack as it is before any run, and not yet in the simulator's list. NULL when out of memory. */
tx_loaded_pack *tx_load_pack(tx_simulator *sim, const tx_pack *model, tx_compiled *fields);
void tx_unload_packs(tx_simulator *sim, bool with_compiled);

/* Ends the run of the simulator's timeline, if it has one, since that points into the packs. */
void tx_abandon_timeline_run(tx_simulator *sim);

/* The state that a firing in this folder is laid over: the env of the folder and of those around
 * it, and then the variables. The folder may be NULL. NULL when out of memory. */
tx_state *tx_env_of(tx_simulator *sim, tx_live_folder *folder);

/* A firing like one of this simulator or of a copy, with one holder and no mutex. */
tx_firing *tx_copy_firing(tx_simulator *sim, const tx_firing *from);

/* ---- live.c ---- */

/* Applies a line to the world as of now, whatever its stamp, and clears what it ends. */
void tx_apply_live(tx_simulator *sim, const tx_line *line);

/* Whether the current firing comes from before the arena was last cleared. */
bool tx_is_outdated(const tx_simulator *sim);

/* ---- auras.c ---- */

/* These two carry out an action of the current firing, whose name and text have been evaluated. */
bool tx_show_aura(tx_simulator *sim, const tx_action *action, tx_str name, tx_str text);
bool tx_hide_auras(tx_simulator *sim, const tx_action *action, tx_str text);

/* Ends the overlays of a pack, or with NULL all of them; and those of one trigger. */
void tx_end_auras(tx_simulator *sim, const tx_loaded_pack *pack);
void tx_end_auras_of(tx_simulator *sim, const tx_live_trigger *trigger);

/* Answers ${_textaura[name].member} and the like. `kind` is "text-aura" or "image-aura". */
tx_answer tx_answer_aura(tx_simulator *sim, const char *kind, const char *name, const char *member,
                         tx_reply *reply);

/* ---- drawings.c ---- */

/* Reports the effect of a NamedCallback action, having carried it out if it draws. */
bool tx_sim_call_back(tx_simulator *sim, const tx_action *action, tx_report effect);

/* Ends the shapes whose time has come, or else runs the floor's first waiting block. */
void tx_sim_run_floor(tx_simulator *sim);

/* Gives a TX_REPORT_FLOOR if the floor has changed, or has something that may have moved. */
void tx_sim_report_floor(tx_simulator *sim, bool may_have_moved);

/* ---- evaluate.c: the attributes of the current trigger ---- */

/* Records that memory ran out. Returns false, so that a caller can `return` it. */
bool tx_sim_no_memory(tx_simulator *sim);

/* Whether a call that was given sim->error succeeded. */
bool tx_sim_ok(tx_simulator *sim, tx_status status);

/* Counts work against the current trigger, and halts it at the limit. */
bool tx_sim_charge(tx_simulator *sim, uint64_t work);

/* Makes the attribute the place of sim->error, and returns false. One that keeps running into a
 * limit is given up, since each try may take long. */
bool tx_sim_blame(tx_simulator *sim, const tx_pack_field *field);

/* Makes a special name such as _i give this number in the current firing. */
bool tx_sim_set_special(tx_simulator *sim, const char *name, int32_t number);

/* Copies text into the scratch arena, with a NUL. */
bool tx_sim_keep(tx_simulator *sim, tx_str *text);
bool tx_sim_finish_text(tx_simulator *sim, tx_builder *builder, tx_str *text);
tx_builder tx_sim_start_text(tx_simulator *sim);

/* A field may be NULL, and is then "" or 0. A formula's text is its number, printed. */
bool tx_sim_text(tx_simulator *sim, const tx_pack_field *field, tx_str *text);
bool tx_sim_number(tx_simulator *sim, const tx_pack_field *field, double *number);
bool tx_sim_whole(tx_simulator *sim, const tx_pack_field *field, int32_t *whole);
bool tx_sim_millis(tx_simulator *sim, const tx_pack_field *field, double *millis);
bool tx_sim_print(tx_simulator *sim, double number, tx_str *text);

/* The program of a text, which is compiled unless `compiled` has it. NULL if it does not compile.
 */
const tx_program *tx_sim_compile_once(tx_simulator *sim, tx_compiled *compiled, tx_mode mode,
                                      tx_str source);

/* The attribute's program. NULL if it does not compile or has been given up. */
const tx_program *tx_sim_program(tx_simulator *sim, const tx_pack_field *field);

/* Gives a note, unless the attribute or part that is its subject has had one in this run. */
void tx_sim_note_once(tx_simulator *sim, const void *subject, tx_report note);

/* Why an attribute of the current trigger's pack has been given up; NULL if it has not. */
const tx_error *tx_sim_given_up(const tx_simulator *sim, const tx_pack_field *field);

/* Compiles an attribute that is a regex as it stands, or else keeps its fault. */
void tx_sim_compile_regex(tx_simulator *sim, tx_compiled *compiled, tx_str pattern);
void tx_free_compiled(tx_simulator *sim, tx_compiled *compiled);

/* Expands an attribute and compiles that as a regex, which the caller frees. NULL on failure. */
tx_regex *tx_sim_expand_regex(tx_simulator *sim, const tx_pack_field *field);

/* Whether a top condition passes. If not, and `reason` is given, that says which comparisons
 * decided it and with what values. */
bool tx_sim_passes(tx_simulator *sim, const tx_condition *condition, tx_str *reason);

/* ---- reports.c ---- */

/* Both fill in the time, the trigger and the firing, and the second tells the host. */
tx_report tx_completed_report(const tx_simulator *sim, tx_report report);
void tx_sim_report(tx_simulator *sim, tx_report report);

/* The verb of an effect, or NULL if it is no call-out. */
const char *tx_verb_of(const char *kind, const char *text);

/* Counts that the current trigger has fired. */
void tx_sim_count_firing(tx_simulator *sim);

/* Reports sim->error as an effect of that part. */
void tx_sim_report_error(tx_simulator *sim, const tx_part *part);

void tx_sim_trace_match(tx_simulator *sim);
void tx_sim_trace_change(tx_simulator *sim, tx_store store, const char *name);

/* ---- why.c ---- */

/* Whether anyone wants to hear why the current trigger is refused. */
static inline bool tx_sim_explains(const tx_simulator *sim)
{
    return sim->traces || sim->trigger->watch;
}

typedef enum tx_refusal {
    TX_REFUSED_DISABLED,
    TX_REFUSED_FILTER,
    TX_REFUSED_REFIRE,
    TX_REFUSED_CONDITION,
    TX_REFUSED_ACTION,
    TX_REFUSED_ERROR, /* this and the next are no steps of a trace */
    TX_REFUSED_NO_MATCH
} tx_refusal;

/* Says why the current trigger stops at that part, and returns false. `event` may be NULL once
 * there is a firing. */
bool tx_sim_refuse(tx_simulator *sim, tx_refusal refusal, const tx_part *part,
                   const tx_event *event, const char *format, ...) TX_PRINTF(5);

/* Lets a watched trigger see an event of its source. */
void tx_sim_watch_event(tx_simulator *sim, const tx_event *event, bool matched);

/* Forgets what the watched triggers have met so far. */
void tx_sim_watch_afresh(tx_simulator *sim);

/* Stops watching the triggers of a pack, or with NULL all of them. */
void tx_sim_stop_watching(tx_simulator *sim, const tx_loaded_pack *pack);

/* ---- notes.c ---- */

/* Gives the notes on packs that are new. */
void tx_sim_review_packs(tx_simulator *sim);

/* ---- queue.c ---- */

/* An entry with room for `extra` bytes of text after it. It counts as waiting for `trigger`. */
tx_entry *tx_new_entry(tx_simulator *sim, tx_live_trigger *trigger, size_t extra);
void tx_free_entry(tx_simulator *sim, tx_entry *entry);
tx_str tx_text_in_entry(tx_entry *entry, size_t offset, tx_str text);

/* On failure the entry is freed. */
bool tx_enqueue(tx_simulator *sim, tx_entry *entry);
void tx_dequeue(tx_simulator *sim, tx_entry *entry);
bool tx_queue_event(tx_simulator *sim, tx_live_trigger *sender, const tx_event *event);
bool tx_send_message(tx_simulator *sim, tx_source source, tx_str text, tx_str zone);

/* Removes a trigger's entries: all, or those of one action, or those whose tag has a match. */
bool tx_remove_entries(tx_simulator *sim, tx_live_trigger *trigger, const tx_action *action,
                       const tx_regex *tags);

/* A firing for the trigger, with one holder and an empty context. NULL when out of memory. */
tx_firing *tx_new_firing(tx_simulator *sim, tx_live_trigger *trigger);
void tx_release_firing(tx_simulator *sim, tx_firing *firing);

/* Takes the mutex for the entry's firing, or else puts the entry among its waiters. */
tx_mutex *tx_take_mutex(tx_simulator *sim, tx_str name, tx_entry *entry, bool *taken);
void tx_give_mutex_back(tx_simulator *sim, tx_mutex *mutex);
void tx_append_entry(tx_entry_list *list, tx_entry *entry);
tx_entry *tx_pop_entry(tx_entry_list *list);

/* Drops all that a pack has waiting and frees the mutexes that it holds; with NULL, every pack's.
 */
void tx_drop_waiting(tx_simulator *sim, const tx_loaded_pack *pack);
void tx_free_queue(tx_simulator *sim);

/* ---- matching.c ---- */

/* Brings the ranks of a pack's triggers from `first` to before `end` up to date with the flags. */
void tx_update_active(tx_simulator *sim, tx_loaded_pack *pack, size_t first, size_t end);
void tx_forget_index(tx_shared *shared);

/* Enables or disables a trigger or folder of the pack. Returns how many triggers that concerns. */
size_t tx_switch_part(tx_simulator *sim, tx_loaded_pack *pack, const tx_part *part, bool on);

/* Brings sim->zone up to date, and sets out_of_memory if it cannot. */
void tx_notice_zone(tx_simulator *sim);
void tx_offer_event(tx_simulator *sim, const tx_event *event);

/* Fires the trigger if the event matches and nothing stops it. Returns false only if the regex was
 * tried and did not match, which would be so in any run. */
bool tx_test_trigger(tx_simulator *sim, tx_live_trigger *trigger, const tx_event *event);

/* ---- firing.c ---- */

/* Makes the firing, which may be NULL, the one that expressions and reports belong to. */
void tx_sim_enter(tx_simulator *sim, tx_live_trigger *trigger, tx_firing *firing);

/* Takes the current firing through its mutex, condition and refire rules to the queue. */
void tx_start_firing(tx_simulator *sim);
void tx_run_entry(tx_simulator *sim, tx_entry *entry);
void tx_resume_entry(tx_simulator *sim, tx_entry *entry);

/* ---- actions.c and variables.c ---- */

bool tx_carry_out(tx_simulator *sim, const tx_action *action);
bool tx_change_variables(tx_simulator *sim, const tx_action *action);

#endif
