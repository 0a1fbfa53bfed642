/* The builtin tables as help, completion and the reference present them. */
#ifndef TRIGEX_CLI_TOPICS_H
#define TRIGEX_CLI_TOPICS_H

#include "cli/diagnostic.h"
#include "trigex/trigex.h"

typedef struct topic_group {
    const char *word; /* for `help WORD` */
    const char *title;
    const char *before, *after; /* what stands around a name where it is used */
    bool is_called;             /* its parameters go in parentheses */
} topic_group;

enum { TOPIC_KIND_COUNT = TX_TOPIC_SPECIAL_NAME + 1 };

/* Indexed by tx_topic_kind. */
extern const topic_group topic_groups[TOPIC_KIND_COUNT];

/* How it is written: "${f:pick(index):text}". The caller frees it. */
char *topic_signature(tx_topic_kind kind, const tx_topic *topic);

/* Describes every builtin of that name, or lists a group such as "functions", or failing those,
 * lists the builtins whose name or description holds the word. False if there is nothing. */
bool print_topic_help(FILE *stream, const char *name, problem *why);

/* The words that name groups, after a lead such as "Groups:". */
void print_topic_groups(FILE *stream, const char *lead);

#endif
