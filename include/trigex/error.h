/* How trigex reports a failure: a code, a message and the bytes at fault.
 *
 * A function that can fail returns a tx_status or NULL, and fills the tx_error that it was given.
 * That pointer may always be NULL. On success the tx_error is left as it was. */
#ifndef TRIGEX_ERROR_H
#define TRIGEX_ERROR_H

#include <stddef.h>

#include "export.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum tx_status {
    TX_OK = 0,
    TX_ERROR_SYNTAX = 1,       /* the text is not well formed */
    TX_ERROR_NAME = 2,         /* no such function, prefix, method, property, capture or name */
    TX_ERROR_ARGUMENTS = 3,    /* the wrong number of arguments */
    TX_ERROR_TYPE = 4,         /* a vector where a number is needed, or the like */
    TX_ERROR_MATH = 5,         /* no finite result: 1/0, sqrt(-1), normalize(0, 0) */
    TX_ERROR_VALUE = 6,        /* text that is not what a function needs, or a missing variable */
    TX_ERROR_REGEX = 7,        /* an invalid regex */
    TX_ERROR_ENCODING = 8,     /* invalid UTF-8; start is the offset of the first bad byte */
    TX_ERROR_LIMIT = 9,        /* past a tx_limit, which the message names */
    TX_ERROR_HOST = 10,        /* a callback failed, or only a host could answer and none did */
    TX_ERROR_MEMORY = 11,      /* the allocator returned NULL; every object is still usable */
    TX_ERROR_BUSY = 12,        /* a callback used the VM, or changed the state, that called it */
    TX_ERROR_USAGE = 13,       /* the call itself is wrong, such as a program of another engine */
    TX_ERROR_UNSUPPORTED = 14, /* valid in Triggernometry, but beyond this build's services */
    TX_ERROR_NOT_IN_GAME = 15  /* valid in trigex, but Triggernometry refuses it */
} tx_status;

/* Plain data: copy it freely, free nothing. The texts are
 * NUL-terminated UTF-8, and may quote the expression or a value, control characters included. */
typedef struct tx_error {
    tx_status code;
    size_t start, end; /* the bytes of the source at fault; equal when something is missing */
    char message[256]; /* "unknown function 'distanse'" */
    char hint[256];    /* "did you mean 'distance'?", a signature, or "" */

    /* When a value was pasted into the text that failed: that text, cut down to the part around
     * the fault, and the bytes at fault within it. Otherwise "". */
    char pasted[256];
    size_t pasted_start, pasted_end;

    int side; /* from tx_compare(): 1 if the left side failed, 2 if the right. Otherwise 0 */
} tx_error;

/* A short, lasting name such as "syntax" or "limit". Never NULL. */
TX_API const char *tx_status_name(tx_status status);

#ifdef __cplusplus
}
#endif

#endif
