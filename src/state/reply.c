#include "state/reply.h"

#include "base/utf8.h"

/* The text is checked once it is whole, so a character may arrive in pieces. */
tx_status tx_reply_text(tx_reply *reply, const char *text, size_t length)
{
    if (!reply || !reply->text)
        return TX_ERROR_USAGE;
    tx_add(reply->text, tx_str_given(text, length));
    return reply->text->status;
}

void tx_reply_error(tx_reply *reply, const char *message)
{
    if (reply)
        tx_copy_cut(reply->message, sizeof reply->message, tx_str_given(message, TX_STRLEN));
}
