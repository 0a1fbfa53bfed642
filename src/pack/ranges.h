/* The least and greatest value of an expression, as far as its text and the packs show them. */
#ifndef TX_PACK_RANGES_H
#define TX_PACK_RANGES_H

#include "pack/survey.h"

/* Nothing is known of a range that is infinite both ways. */
typedef struct tx_range {
    double low, high;
    bool is_sectors; /* it numbers sectors, so every whole number in it is likely to occur */
} tx_range;

/* Of a formula or a lone placeholder in that part, with its env values already pasted. */
tx_range tx_range_of(tx_survey *survey, const tx_part *part, tx_str text);

/* The first of the characters that is outside every placeholder and bracket, or else the length. */
size_t tx_find_outside(tx_str text, const char *characters);

#endif
