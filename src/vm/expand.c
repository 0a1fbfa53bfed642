/* Templates by their definition: paste, scan, and paste again. The steps of a program are a faster
 * way to the same result, and hand over to this when a value holds placeholders of its own. */
#include "base/utf8.h"
#include "state/game_text.h"
#include "syntax/template.h"
#include "vm/vm.h"

static void add_for_scanning(tx_builder *builder, const tx_value *value)
{
    if (value->traits & TX_HAS_TEMPLATE_MARK && !(value->traits & TX_IS_ACTIVE))
        tx_add_marked(builder, tx_value_text(value), (tx_str){&(char){TX_LITERAL_MARK}, 1});
    else
        tx_add_value(builder, value);
}

bool tx_paste(tx_vm *vm, const tx_context *context, tx_span span, tx_holes holes,
              bool marks_literals, tx_str *text)
{
    tx_builder pasted = tx_start_text(&vm->call);
    uint32_t copied = span.start;
    for (const tx_hole *hole = holes.at; holes.count-- > 0; hole++) {
        tx_add_marking_line_breaks(&pasted,
                                   tx_str_slice(context->source, copied, hole->span.start));
        (marks_literals ? add_for_scanning : tx_add_value)(&pasted,
                                                           &context->registers[hole->step]);
        copied = hole->span.end;
    }
    tx_add_marking_line_breaks(&pasted, tx_str_slice(context->source, copied, span.end));
    return tx_finish_text(&vm->call, &pasted, text);
}

/* In place: the pass that a body belongs to is not read again. */
static tx_str without_literal_marks(tx_str body)
{
    char *own = (char *)body.data;
    size_t length = 0;
    for (size_t at = 0; at < body.length; at++)
        if (own[at] != TX_LITERAL_MARK)
            own[length++] = own[at];
    return (tx_str){own, length};
}

static bool replace_placeholder(tx_vm *vm, tx_str body, tx_builder *next)
{
    bool has_game_text = tx_str_has(body, TX_LITERAL_MARK);
    body = has_game_text ? without_literal_marks(body) : body;
    tx_value value;
    if (!tx_exec_body(vm, body, has_game_text, &value))
        return false;
    char digits[TX_NUMBER_SIZE];
    if (vm->on_paste)
        vm->on_paste(vm->paste_user, tx_spell(&value, digits));
    add_for_scanning(next, &value);
    return true;
}

/* One pass, from its first placeholder on. */
static bool replace_all(tx_vm *vm, tx_str *text, tx_span span, tx_span body)
{
    tx_builder next = tx_start_text(&vm->call);
    uint32_t copied = 0;
    do {
        tx_add(&next, tx_str_slice(*text, copied, span.start));
        size_t work = body.end == span.end ? TX_WORK_PER_NUMBERED : TX_WORK_PER_BRACED;
        if (!tx_charge_work(vm, work) || !replace_placeholder(vm, tx_str_in(*text, body), &next))
            return false;
        copied = span.end;
    } while (next.status == TX_OK && tx_find_innermost(*text, copied, &span, &body));
    tx_add(&next, tx_str_from(*text, copied));
    return tx_finish_text(&vm->call, &next, text);
}

/* Puts TX_GAME_MARK before each TX_LITERAL_MARK, which is about to be dropped. */
static bool add_game_marks(tx_vm *vm, tx_str *text)
{
    tx_builder marked = tx_start_text(&vm->call);
    for (size_t at = 0; at < text->length; at++) {
        if (text->data[at] == TX_LITERAL_MARK)
            tx_add(&marked, TX_STR(TX_GAME_MARK));
        tx_add_char(&marked, text->data[at]);
    }
    return tx_finish_text(&vm->call, &marked, text);
}

bool tx_expand(tx_vm *vm, tx_str text, size_t passes_done, tx_str *expanded)
{
    size_t limit = vm->engine->limits[TX_LIMIT_PASSES];
    tx_span span, body;
    for (size_t passes = passes_done; tx_find_innermost(text, 0, &span, &body); passes++) {
        if (passes >= limit)
            return tx_fail_limit(vm->call.error, TX_LIMIT_PASSES, limit) ||
                   tx_hint(vm->call.error, "does a variable refer to itself?");
        if (!replace_all(vm, &text, span, body))
            return false;
    }
    if (vm->marks_game_text && tx_str_has(text, TX_LITERAL_MARK) && !add_game_marks(vm, &text))
        return false;
    *expanded = text;
    if (text.length > 0)
        expanded->length = tx_finish_expansion((char *)text.data, text.length, true);
    return true;
}

/* How many ¤ the text starts with, and whether they stand for $: before a '{' or a digit. */
static size_t count_currency_signs(tx_str text, bool *are_dollars)
{
    size_t count = 0;
    for (; tx_str_starts(text, TX_STR("¤")); count++)
        text = tx_str_from(text, sizeof "¤" - 1);
    *are_dollars = text.length > 0 && (text.data[0] == '{' || tx_is_digit(text.data[0]));
    return count;
}

size_t tx_finish_expansion(char *text, size_t length, bool converts_currency_signs)
{
    size_t written = 0, plain_until = 0;
    for (size_t at = 0; at < length;) {
        tx_str rest = {text + at, length - at};
        bool are_dollars = false;
        if (text[at] == "¤"[0] && converts_currency_signs && at >= plain_until)
            plain_until = at + count_currency_signs(rest, &are_dollars) * (sizeof "¤" - 1);
        if (are_dollars && plain_until > at) {
            for (; at < plain_until; at += sizeof "¤" - 1)
                text[written++] = '$';
        } else if (text[at] == TX_LINE_BREAK[0] && tx_str_starts(rest, TX_STR(TX_LINE_BREAK))) {
            text[written++] = '\n';
            at += sizeof TX_LINE_BREAK - 1;
        } else {
            at += text[at] == TX_LITERAL_MARK;
            text[written++] = text[at++];
        }
    }
    if (memchr(text, '\xED', written)) /* what every surrogate starts with */
        written = tx_utf8_mend(text, written);
    text[written] = '\0';
    return written;
}
