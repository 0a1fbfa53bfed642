/* What the parts of state_from_json() share. Each function returns false once it has refused a
 * value, with a message that starts with the path of the key: entities[2].Heading. */
#ifndef TRIGEX_CLI_STATE_JSON_READER_H
#define TRIGEX_CLI_STATE_JSON_READER_H

#include "cli/state_file.h"

typedef struct reader {
    tx_state *state;
    name_list *names;
    problem *why;
    tx_error error;
} reader;

/* A value and the way to it. */
typedef struct node {
    json_t *value;
    const struct node *parent; /* NULL for the root */
    const char *key;           /* NULL in an array */
    size_t index;
} node;

typedef struct text_value {
    const char *text;
    size_t length;
    char digits[TX_NUMBER_SIZE];
} text_value;

node element(const node *array, size_t index);

bool refuse(reader *in, const node *at, const char *format, ...) PRINTF_LIKE(3);

/* Refuses the value unless it fits, saying what was wanted. */
bool expect(reader *in, const node *at, bool fits, const char *wanted);
bool expect_object(reader *in, const node *at);
bool expect_array(reader *in, const node *at);

/* Passes on what the library thought of the value. */
bool accepted(reader *in, const node *at, tx_status status);

/* A string, or a number at its shortest. */
bool read_text(reader *in, const node *at, text_value *out);

/* The values of the top-level keys. */
bool read_store(reader *in, const node *at, bool is_persistent);
bool read_persistent(reader *in, const node *at);
bool read_entities(reader *in, const node *list);
bool read_player(reader *in, const node *at);
bool read_party(reader *in, const node *list);

#endif
