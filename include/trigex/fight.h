/* Following a fight: the lines of an ACT log, and the world that they describe.
 *
 *     tx_log_feed(log, bytes, length, &error);
 *     for (const tx_line *line; (line = tx_log_next(log));) {
 *         tx_world_apply(world, line, &error);
 *         tx_regex_match(regex, tx_line_parsed(line, NULL), TX_STRLEN, state, &matched, &error);
 *     }
 *
 * Times are whole milliseconds since 1970 in UTC. Texts that these functions return end in a NUL,
 * and their `length` may be NULL. A log and a world each belong to one thread at a time. */
#ifndef TRIGEX_FIGHT_H
#define TRIGEX_FIGHT_H

#include "trigex.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tx_log tx_log;
typedef struct tx_line tx_line;
typedef struct tx_world tx_world;

/* Hears of a line that is left out, or of which only a part is used. Lines count from 1;
 * 0 stands for the whole log, when something that it lacks has to be guessed. */
typedef void tx_warning_fn(void *user, size_t line_number, const char *message);

/* ---- Reading a log ---- */

/* A log may hold network lines (20|2025-03-01T20:15:07.1230000+01:00|40000001|...) and parsed ones
 * ([20:15:07.123] StartsCasting 14:40000001:...). warn may be NULL. NULL when out of memory. */
TX_API tx_log *tx_log_new(const tx_engine *engine, tx_warning_fn *warn, void *user);
TX_API void tx_log_free(tx_log *log);

/* Takes the next bytes of a file in UTF-8, UTF-16 or UTF-32, cut anywhere. A length of 0 ends the
 * file. Only the lines that have not been taken yet are kept in memory. */
TX_API tx_status tx_log_feed(tx_log *log, const void *bytes, size_t length, tx_error *error);

/* The next sound line, or NULL if more must be fed. It lasts until the next call on the log.
 *
 * A log may give a position only after the lines that it holds for, and tx_world_apply() makes up
 * for that. So a line is held back until the log is two seconds further on, or has ended. */
TX_API const tx_line *tx_log_next(tx_log *log);

/* Stops holding back the whole lines that have been fed. Call it when a log that is still being
 * written has nothing more for now. */
TX_API void tx_log_flush(tx_log *log);

/* For a host that gets whole lines of UTF-8: reads one, in place of the calls above, and with no
 * look at later lines. What is no log line gives NULL and an error, not a warning. */
TX_API const tx_line *tx_log_read_line(tx_log *log, const char *text, size_t length,
                                       tx_error *error);

/* ---- A line ---- */

TX_API size_t tx_line_number(const tx_line *line);
TX_API unsigned tx_line_type(const tx_line *line); /* 20 for StartsCasting */

/* A parsed line has no date. It takes that of the line before it, or else 1 January 2000 in UTC. */
TX_API double tx_line_time(const tx_line *line);

/* How many milliseconds the log's own clock is ahead of UTC. */
TX_API double tx_line_utc_offset(const tx_line *line);

/* The two forms that triggers see. A network form that is made from a parsed line has no hash. */
TX_API const char *tx_line_network(const tx_line *line, size_t *length);
TX_API const char *tx_line_parsed(const tx_line *line, size_t *length);

/* Field 0 is the type and field 1 the time; the hash is no field. A field does not end in a NUL,
 * and one that the line lacks is empty. */
TX_API size_t tx_line_field_count(const tx_line *line);
TX_API const char *tx_line_field(const tx_line *line, size_t index, size_t *length);

/* What a field is called, such as "sid" for the source's ID or "x"; "" if that is not known. */
TX_API const char *tx_line_field_name(const tx_line *line, size_t index);

/* Proposes a trigger's regex for lines like this one, in one form or the other. It matches by IDs
 * and not by names, and captures entities and positions under the names of their fields. Like
 * snprintf(), it returns the full length, which is under TX_LINE_REGEX_SIZE. */
#define TX_LINE_REGEX_SIZE 1024
TX_API size_t tx_line_regex(const tx_line *line, bool is_network, char *regex, size_t size);

/* Writes the time of day, as in "20:15:07.123", of a time to which a UTC offset has been added. */
#define TX_CLOCK_SIZE 13
TX_API void tx_format_clock(double local_time, char clock[TX_CLOCK_SIZE]);

/* Reads a time that a user typed, such as 20:15, 20:15:07.5 or 2025-03-01T20:15, on the clock of a
 * log that starts with the line `first`. A time of day is the first such from there on. With NULL
 * for `first`, this only tells whether the text is a time. */
TX_API bool tx_parse_time(const char *text, const tx_line *first, double *time);

/* ---- The world ---- */

/* A world keeps a state's entities, player and zone as the log has shown them so far. The state
 * must outlast it, can have only one world, and meanwhile is for one thread only, since timers are
 * worked out as they are read. warn may be NULL. NULL when out of memory. */
TX_API tx_world *tx_world_new(tx_state *state, tx_warning_fn *warn, void *user);
TX_API void tx_world_free(tx_world *world);

/* Makes ${_me} the player with this name (in any case) or ID (8 hex digits), in place of whoever
 * wrote the log. The second function tells whether the log has had that player. */
TX_API tx_status tx_world_set_player(tx_world *world, const char *name_or_id, tx_error *error);
TX_API bool tx_world_found_player(const tx_world *world);

/* The zone until a line names another. At first it is the state's, or else "" and 0. */
TX_API tx_status tx_world_set_zone(tx_world *world, const char *name, uint32_t id, tx_error *error);
TX_API const char *tx_world_zone(const tx_world *world);
TX_API uint32_t tx_world_zone_id(const tx_world *world);

/* Moves the clock to the line's time, and makes the changes that the line tells of. A field that
 * cannot be read gives a warning, and the others are used. */
TX_API tx_status tx_world_apply(tx_world *world, const tx_line *line, tx_error *error);

/* What the last line did, as a sum of these. */
typedef enum tx_world_change {
    TX_ZONE_ENTERED = 1,   /* even the same zone again */
    TX_COMBAT_STARTED = 2, /* ACT's encounter */
    TX_COMBAT_ENDED = 4,
    TX_PULL_STARTED = 8, /* it comes again for the same pull if a line gives a better start */
    TX_PULL_ENDED = 16,
    TX_LOG_JOINED = 32, /* it set the clock back by over a minute; timers run on, with a warning */
    TX_ARENA_CLEARED = 64 /* all that ends a pull, even if none runs, and the fade before a wipe */
} tx_world_change;
TX_API unsigned tx_world_changes(const tx_world *world);

/* Moves the clock between lines. It is the state's TX_TIME_NOW. Status timers and cast times follow
 * it, at no cost until they are read. */
TX_API void tx_world_set_time(tx_world *world, double time);
TX_API double tx_world_time(const tx_world *world);

/* Answers the special names that only a log knows, such as _duration and _wm. Install it as
 * tx_host's parsed_special, with the world as `user`, or call it from your own. */
TX_API tx_answer tx_world_answer(void *world, const char *name, const char *index,
                                 const char *member, tx_reply *reply);

/* The IDs of the party in the log's order, and their count. A player alone is a party of one. */
TX_API size_t tx_world_party(const tx_world *world, uint32_t ids[TX_PARTY_SIZE]);

typedef enum tx_pull_outcome {
    TX_PULL_RUNNING = 0,
    TX_PULL_WIPE = 1,
    TX_PULL_VICTORY = 2,
    TX_PULL_LEFT = 3,    /* the player left the zone, or entered it again */
    TX_PULL_UNSEALED = 4 /* a dungeon's arena opened or a field encounter ended, won or lost */
} tx_pull_outcome;

/* One attempt at a fight. */
typedef struct tx_pull {
    double start, end; /* while it runs, its end is the time of the last line */
    uint32_t number;   /* from 1 */
    tx_pull_outcome outcome;
    uint32_t zone_id;
    const char *zone;
} tx_pull;

/* The running pull, or else the last one; NULL before the first. It lasts until the next line. */
TX_API const tx_pull *tx_world_pull(const tx_world *world);

#ifdef __cplusplus
}
#endif

#endif
