/* The pieces of plain text that a subject must hold for a regex to match it. */
#ifndef TX_REGEX_LITERALS_H
#define TX_REGEX_LITERALS_H

#include "base/arena.h"
#include "base/str.h"

/* As a literal's first byte, it stands for the start of the subject. No UTF-8 has it. */
#define TX_SUBJECT_START '\xFF'

/* The subject holds at least one of these literals. */
typedef struct tx_literals {
    const tx_str *items;
    size_t count;
    struct tx_literals *earlier; /* another requirement, from further left in the pattern */
} tx_literals;

/* Finds the requirements of a valid .NET pattern whose literals all have at least `shortest` bytes.
 * What is not understood requires nothing, so a subject that matches always meets them. Sets
 * *needed to the last, or to NULL if there is none. False when out of memory. */
bool tx_find_literals(tx_arena *arena, tx_str pattern, size_t shortest, tx_literals **needed);

#endif
