#include "builtins/host.h"

#include "base/utf8.h"
#include "builtins/call.h"

static char *copy_with_nul(tx_call *call, tx_str text)
{
    char *copy = tx_scratch(call, (uint64_t)text.length + 1, 1);
    if (copy) {
        memcpy(copy, text.data, text.length);
        copy[text.length] = '\0';
    }
    return copy;
}

bool tx_end_with_nul(tx_call *call, tx_str *text)
{
    const char *copy = copy_with_nul(call, *text);
    if (copy)
        text->data = copy;
    return copy != NULL;
}

bool tx_mend_for_host(tx_call *call, tx_str *text)
{
    if (tx_utf8_fault(*text) == TX_NOWHERE)
        return true;
    char *copy = copy_with_nul(call, *text);
    if (!copy)
        return false;
    *text = (tx_str){copy, tx_utf8_mend(copy, text->length)};
    return tx_check_utf8(*text, "the text", call->error);
}

bool tx_fail_without_host(tx_call *call, tx_str question)
{
    return tx_fail(call->error, TX_ERROR_HOST, "only a host can answer '%.*s', and none does",
                   TX_QUOTE(question));
}

bool tx_give_reply(tx_call *call, tx_answer answer, tx_reply *reply, tx_str question)
{
    tx_str text;
    if (!tx_finish_text(call, reply->text, &text))
        return false;
    if (answer != TX_FOUND)
        return tx_fail(call->error, TX_ERROR_HOST, "the host failed to answer '%.*s'%s%s",
                       TX_QUOTE(question), reply->message[0] ? ": " : "", reply->message);
    return tx_check_utf8(text, "the host's answer", call->error) && tx_give_text(call, text);
}

static bool ask_by_parts(tx_call *call, tx_str body, tx_reply *reply, tx_answer *answer)
{
    tx_special parts = tx_parse_special(body);
    char *name = tx_scratch(call, (uint64_t)parts.name.length + 2, 1);
    if (!name || !tx_end_with_nul(call, &parts.index) || !tx_end_with_nul(call, &parts.member))
        return false;
    size_t length = 0;
    for (; length < parts.name.length; length++)
        name[length] =
            parts.is_prefix ? tx_ascii_lower(parts.name.data[length]) : parts.name.data[length];
    name[length] = parts.is_prefix ? ':' : '\0';
    name[length + 1] = '\0';
    tx_enter_host(call);
    *answer = call->host->parsed_special(call->host->user, name,
                                         parts.has_index ? parts.index.data : NULL,
                                         parts.has_member ? parts.member.data : NULL, reply);
    tx_leave_host(call);
    return true;
}

static bool ask_callback(tx_call *call, tx_str body, const char *if_missing)
{
    if (!tx_mend_for_host(call, &body) || !tx_end_with_nul(call, &body))
        return false;
    tx_builder text = tx_start_text(call);
    tx_reply reply = {.text = &text};
    tx_answer answer = TX_NOT_FOUND;
    if (call->host->parsed_special && !ask_by_parts(call, body, &reply, &answer))
        return false;
    if (call->host->special && answer == TX_NOT_FOUND) {
        text.length = 0;
        tx_enter_host(call);
        answer = call->host->special(call->host->user, body.data, body.length, &reply);
        tx_leave_host(call);
    }
    if (answer != TX_NOT_FOUND || text.status != TX_OK)
        return tx_give_reply(call, answer, &reply, body);
    if (!if_missing)
        return tx_fail(call->error, TX_ERROR_HOST, "the host has no answer for '%.*s'",
                       TX_QUOTE(body));
    return if_missing[0] ? tx_give_text(call, tx_str_of(if_missing)) : tx_give_nothing(call);
}

const tx_value *tx_stored_special(const tx_call *call)
{
    tx_str body = tx_subject(call);
    return tx_state_value(call->state, TX_SPECIALS, body, tx_name_hash(TX_SPECIALS, body));
}

bool tx_ask_host(tx_call *call, const char *if_missing)
{
    tx_str body = tx_subject(call);
    const tx_value *standing = tx_stored_special(call);
    if (standing)
        return tx_give(call, standing);
    if (!call->host->special && !call->host->parsed_special) {
        tx_fail_without_host(call, body);
        return tx_hint(call->error,
                       "a state can stand in for the host: put \"%.*s\" in its specials",
                       TX_QUOTE(body));
    }
    if (!ask_callback(call, body, if_missing))
        return false;
    if (tx_str_equal(body, TX_STR("_event")))
        call->result.traits |= TX_IS_GAME_TEXT;
    return true;
}
