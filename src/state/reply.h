/* Where a host's callback, or a service, puts its answer. */
#ifndef TX_STATE_REPLY_H
#define TX_STATE_REPLY_H

#include "base/builder.h"
#include "base/error.h"

struct tx_reply {
    tx_builder *text; /* NULL where no text is wanted */
    tx_status status; /* a failure more exact than the callback's own answer can say, or TX_OK */
    char message[160];

    /* For the build's own regex service, which has no `user` to keep these in. */
    const tx_allocator *allocator;
    tx_span fault; /* in the pattern */
};

/* An answer that only the build's own services give. */
#define TX_OUT_OF_MEMORY ((tx_answer)(TX_FAILED + 1))

#endif
