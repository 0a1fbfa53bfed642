/* What a host can answer on demand, and the services that it can replace.
 *
 * A callback must return: no longjmp, no exception. It may compile programs and run them on
 * another VM, also against the same state. Running on the VM that called it, or changing the state
 * that this VM reads, is refused with TX_ERROR_BUSY. It must not free what is in use. */
#ifndef TRIGEX_HOST_H
#define TRIGEX_HOST_H

#include "trigex.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Where a callback puts its answer. It lasts for that call. */
typedef struct tx_reply tx_reply;

/* Adds text to the answer. If this fails, so does the run, whatever the callback returns. */
TX_API tx_status tx_reply_text(tx_reply *reply, const char *text, size_t length);

/* Says why the callback is about to return TX_FAILED. */
TX_API void tx_reply_error(tx_reply *reply, const char *message);

typedef enum tx_answer {
    TX_NOT_FOUND = 0, /* the host has no such thing */
    TX_FOUND = 1,
    TX_FAILED = 2 /* the run ends with TX_ERROR_HOST */
} tx_answer;

/* ---- Callbacks ---- */

/* The state is asked first, and the host for what the state lacks. Any callback may be NULL. */
typedef struct tx_host {
    size_t size; /* need not be set */
    void *user;

    /* Answers what only a host knows. It gets the placeholder's whole body, NUL-terminated:
     * "_since", "_const[Port]", "_wm[A].x", "reg:name", "sfunc:name(1, 2)". TX_NOT_FOUND gives
     * what Triggernometry gives for a missing thing of that kind: "", 0 or an error. */
    tx_answer (*special)(void *user, const char *body, size_t length, tx_reply *reply);

    /* These fill a blank entity, ID included, with the tx_entity_set_ functions. The first serves
     * look-ups by ID. The second serves those by name, party or filter: it is called with 0, 1,
     * 2... until it returns TX_NOT_FOUND. */
    tx_answer (*entity_by_id)(void *user, uint32_t id, tx_entity *entity);
    tx_answer (*entity_at)(void *user, size_t index, tx_entity *entity);

    /* As `special`, and asked before it, but with the body taken apart and trimmed. The name is the
     * first in the reference, whichever alias was written: `_waymark[ A ].x` gives "_wm", "A" and
     * "x". A prefix keeps its colon: `reg:name` gives "reg:" and "name". An absent part is NULL. */
    tx_answer (*parsed_special)(void *user, const char *name, const char *index, const char *member,
                                tx_reply *reply);
} tx_host;

/* The struct is copied. NULL removes the callbacks. */
TX_API tx_status tx_vm_set_host(tx_vm *vm, const tx_host *host);

/* ---- Services ---- */

typedef enum tx_conversion {
    TX_TO_UPPER = 0, /* one character for one, in no locale */
    TX_TO_LOWER = 1,
    TX_TO_SIMPLIFIED = 2, /* Chinese; no build has these two of its own */
    TX_TO_TRADITIONAL = 3
} tx_conversion;

/* The bytes of the subject that a group matched; both are SIZE_MAX if it took no part. */
typedef struct tx_group {
    size_t start, end;
} tx_group;

/* What the library cannot do with libc alone. A function left NULL is the build's own: PCRE2 and
 * utf8proc where it has them; otherwise regexes are TX_ERROR_UNSUPPORTED and case is ASCII. The
 * regex functions go together. All may be called from every thread that uses trigex. */
struct tx_services {
    size_t size; /* need not be set */
    void *user;

    /* Compiles a .NET regex. On failure, returns NULL and says why with tx_reply_error(). */
    void *(*regex_compile)(void *user, const char *pattern, size_t length, tx_reply *reply);
    void (*regex_free)(void *user, void *regex);

    /* Groups are numbered as .NET does: 0 is the whole match, then come the unnamed groups, then
     * the named ones. regex_group gives a name's number, or -1. */
    int (*regex_group)(void *user, void *regex, const char *name);

    /* Finds the first match, and fills `groups` from number `first` on; a number that the regex
     * lacks is a group that took no part. Return TX_FAILED after about `steps` steps (or the time
     * that they stand for), which ends the run with TX_ERROR_LIMIT. */
    tx_answer (*regex_match)(void *user, void *regex, const char *subject, size_t length,
                             size_t steps, size_t first, tx_group *groups, size_t count);

    /* Maps one code point to upper or lower case. It is called for non-ASCII ones only. */
    uint32_t (*map_case)(void *user, uint32_t code_point, tx_conversion conversion);

    /* Converts text to simplified or traditional Chinese. */
    tx_answer (*convert_chinese)(void *user, const char *text, size_t length,
                                 tx_conversion conversion, tx_reply *reply);

    /* Milliseconds since 1970 in UTC. */
    double (*now)(void *user);

    /* Seconds that local time is ahead of UTC at that Unix time. */
    double (*utc_offset)(void *user, double unix_seconds);
};

/* ---- Regexes ---- */

/* A trigger's regex, for hosts that have none of their own. It is written for .NET, and runs on
 * the engine's regex service. Threads may share it. */
typedef struct tx_regex tx_regex;

/* Fails with TX_ERROR_REGEX if the pattern is invalid, and with TX_ERROR_UNSUPPORTED if it is
 * valid in .NET but beyond the service, as a balancing group is for PCRE2. */
TX_API tx_regex *tx_regex_new(const tx_engine *engine, const char *pattern, size_t length,
                              tx_error *error);
TX_API void tx_regex_free(tx_regex *regex);

/* The groups in .NET's order, counting group 0. An unnamed group's name is its number. */
TX_API size_t tx_regex_group_count(const tx_regex *regex);
TX_API const char *tx_regex_group_name(const tx_regex *regex, size_t group);

/* Searches the subject. On a match, if state is not NULL, the groups replace all its captures,
 * each under its number and its name. */
TX_API tx_status tx_regex_match(const tx_regex *regex, const char *subject, size_t length,
                                tx_state *state, bool *matched, tx_error *error);

#ifdef __cplusplus
}
#endif

#endif
