/* The look-ups that templates write with brackets and prefixes, and not by a method's name. */
#ifndef TX_BUILTINS_LOOKUPS_H
#define TX_BUILTINS_LOOKUPS_H

#include "builtins/method.h"
#include "state/letter_case.h"
#include "state/lookup.h"

/* ---- Collections ---- */

/* The indices are the arguments. An index that is a formula arrives as -1 if it was `last`. */
extern const tx_method tx_list_index, tx_dict_index, tx_table_index; /* l[i], d[k], t[col][row] */
extern const tx_method tx_table_row_lookup, tx_table_column_lookup, tx_table_cross_lookup;

/* Sets call->collection to the temporary collection that the text spells, in call->arena. Like a
 * `prepare`, it reads no state. */
bool tx_parse_collection(tx_call *call, tx_store_kind kind, tx_str content);

/* The same for a list whose items have any separator that is not empty. */
bool tx_parse_list(tx_call *call, tx_str content, tx_str separator);

/* ---- Entities ---- */

typedef enum tx_entity_source {
    TX_ENTITY_ME,
    TX_ENTITY_TARGET,
    TX_ENTITY_ANY,  /* _entity[key] */
    TX_ENTITY_PARTY /* _party[key] */
} tx_entity_source;

/* The key is trimmed. Sets *found, to NULL if there is none; what a host supplied lasts for the
 * run. */
bool tx_find_entity(tx_call *call, tx_entity_source source, tx_str key, const tx_entity **found);

/* In the state, or else from the host. Finding nothing is no miss here. */
bool tx_find_entity_by_id(tx_call *call, uint32_t id, const tx_entity **found);

/* Where a search has got to. All zero is the start of one over all entities. */
struct tx_entity_cursor {
    bool party_only;
    bool past_state;
    const tx_entity *last; /* of the state's */
    size_t host_index;
    tx_entity *blank; /* which the host fills again for each candidate */
};

/* Moves to the next candidate of a search, in the state and then from the host. *entity is NULL at
 * the end. */
bool tx_next_entity(tx_call *call, tx_entity_cursor *cursor, const tx_entity **entity);

/* Whether ${_job[key].member} may read this entity member. */
bool tx_is_job_member(const tx_method *member);

/* Sets call->result to call->method, which is such a member, of the job that the key names. */
bool tx_read_job(tx_call *call, tx_str key);

/* ---- Special names ---- */

/* What a special name is, as its row's `variant` says. The compiler handles the first five itself,
 * so their rows have no function. The others are run with the whole body as the subject. */
typedef enum tx_special_form {
    TX_SPECIAL_ME = TX_ENTITY_ME,
    TX_SPECIAL_TARGET = TX_ENTITY_TARGET,
    TX_SPECIAL_ENTITY = TX_ENTITY_ANY,
    TX_SPECIAL_PARTY = TX_ENTITY_PARTY,
    TX_SPECIAL_JOB,
    TX_SPECIAL_PLAIN,            /* _since */
    TX_SPECIAL_PLAIN_OR_INDEXED, /* _col, _col[2] */
    TX_SPECIAL_INDEXED,          /* _const[Port] */
    TX_SPECIAL_INDEXED_MEMBER    /* _wm[A].x */
} tx_special_form;

/* Sets call->result to the state's or else the host's answer for the body in call->subject. If
 * the host says that there is no such thing the result is `if_missing`, or an error if that is
 * NULL. With no host to ask, it is an error that says so. */
bool tx_ask_host(tx_call *call, const char *if_missing);

/* The state's own answer for that body, or NULL. */
const tx_value *tx_stored_special(const tx_call *call);

/* ---- Regexes ---- */

/* Compiles a pattern through the service, or fails with TX_ERROR_REGEX, TX_ERROR_UNSUPPORTED or
 * TX_ERROR_MEMORY. The caller frees it with services->regex_free. */
void *tx_compile_regex(const tx_services *services, tx_str pattern, tx_error *error);

/* Whether the regex matches somewhere in the subject. */
bool tx_test_regex(tx_call *call, void *regex, tx_str subject, bool *matches);

/* tx_search_regex() for a run. Each search has the step limit, and all together a few times that.
 */
bool tx_search_in_run(tx_call *call, void *regex, tx_str subject, size_t first, tx_group *groups,
                      size_t count, bool *matches);

/* Searches valid UTF-8 through the service, and fills `count` groups from number `first` on. Each
 * lies within the subject and between characters, or else took no part. */
bool tx_search_regex(const tx_services *services, void *regex, tx_str subject, size_t steps,
                     size_t first, tx_group *groups, size_t count, bool *matches, tx_error *error);

#endif
