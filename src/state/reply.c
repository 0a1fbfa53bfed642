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
    if (!reply)
        return;
    tx_str text = tx_str_given(message, TX_STRLEN);
    if (text.length >= sizeof reply->message)
        text.length = tx_utf8_floor(text, sizeof reply->message - 1);
    memcpy(reply->message, text.data, text.length);
    reply->message[text.length] = '\0';
}
