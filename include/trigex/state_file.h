/* State files: a state as JSON, which docs/state-file.md describes. Writing one and reading it back
 * loses nothing. In a build without Jansson, reading is TX_ERROR_UNSUPPORTED. */
#ifndef TRIGEX_STATE_FILE_H
#define TRIGEX_STATE_FILE_H

#include "trigex.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TX_STATE_FILE_VERSION 1

/* A bare name of a file's "names", which belong to an engine and a VM and not to a state. */
typedef struct tx_bare_name {
    const char *name;
    tx_type type; /* TX_NUMBER or TX_VECTOR */
    double x, y;
} tx_bare_name;
typedef void tx_bare_name_fn(void *user, const tx_bare_name *name);

/* Reads a file in UTF-8, UTF-16 or UTF-32 into a state. What it names replaces what the state had
 * under that name, or for an entity that property; the rest stays. After a failure the state may
 * hold a part of the file. on_name may be NULL. Jansson parses with its own allocator. */
TX_API tx_status tx_state_read(tx_state *state, const void *bytes, size_t length,
                               tx_bare_name_fn *on_name, void *user, tx_error *error);

/* The same for a state within a larger document, which the host has parsed with Jansson. */
struct json_t;
TX_API tx_status tx_state_read_json(tx_state *state, struct json_t *root, tx_bare_name_fn *on_name,
                                    void *user, tx_error *error);

/* Takes the next piece of the output. Returning false ends the writing with TX_ERROR_HOST. */
typedef bool tx_write_fn(void *user, const char *bytes, size_t length);

/* Writes a state and `name_count` bare names, in UTF-8. It allocates nothing. */
TX_API tx_status tx_state_write(const tx_state *state, const tx_bare_name *names, size_t name_count,
                                tx_write_fn *write, void *user, tx_error *error);

#ifdef __cplusplus
}
#endif

#endif
