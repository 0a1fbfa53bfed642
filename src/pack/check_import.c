/* Faults in a file that was written by hand or by a program. Triggernometry refuses the whole file
 * for an ID or an order that it cannot read, even in an action that is disabled. */
#include "base/number.h"
#include "base/utf8.h"
#include "pack/checker.h"

/* .NET reads a GUID with or without its hyphens and brackets. */
static bool is_guid(tx_str text)
{
    enum { GUID_DIGITS = 32 };
    size_t digits = 0;
    text = tx_trim(text);
    for (size_t at = 0; at < text.length; at++) {
        bool is_digit = tx_str_has(TX_STR("0123456789abcdef"), tx_ascii_lower(text.data[at]));
        if (!is_digit && !tx_str_has(TX_STR("-{}()"), text.data[at]))
            return false;
        digits += is_digit;
    }
    return digits == GUID_DIGITS;
}

static void report_refusal(tx_checker *c, const tx_error *message)
{
    tx_error placed = *message;
    tx_at(&placed, tx_whole_value(c));
    tx_report_in_pack(c, TX_FINDING_ERROR, "import", tx_str_of(c->field->attribute.name), &placed);
}

static void check_id(tx_checker *c)
{
    const tx_pack *pack = c->survey.packs[c->pack];
    tx_str id = tx_field_text(c->field);
    const tx_part *first = c->part->kind == TX_PART_FOLDER
                               ? (const tx_part *)tx_find_folder(pack, id)
                               : (const tx_part *)tx_find_trigger(pack, id);
    tx_error message;
    if (!is_guid(id)) {
        tx_set_error(&message, TX_OK,
                     "this ID is no GUID, so Triggernometry cannot import the file");
        tx_set_hint(&message, "it needs 32 hex digits, as in 7a000000-0000-4000-8000-000000000001");
        report_refusal(c, &message);
    } else if (first && first != c->part) {
        tx_set_error(&message, TX_OK, "this ID is also that of '%.*s', on line %zu",
                     TX_QUOTE(tx_str_of(first->name)), first->line);
        tx_set_hint(&message, "an action that names it reaches only one of the two");
        tx_report_about(c, "duplicate-id", id, &message, tx_whole_value(c));
    }
}

static void check_order(tx_checker *c)
{
    int32_t order;
    if (tx_read_strict_int(tx_trim(tx_field_text(c->field)), &order))
        return;
    tx_error message;
    tx_set_error(&message, TX_OK,
                 "this order is no whole number, so Triggernometry cannot import the file");
    report_refusal(c, &message);
}

void tx_check_import(tx_checker *c)
{
    const tx_element *element = (const tx_element *)c->part;
    if (c->part->kind <= TX_PART_TRIGGER && (c->field = tx_field_named(element, "Id")))
        check_id(c);
    else if (c->part->kind == TX_PART_ACTION && (c->field = tx_field_named(element, "OrderNumber")))
        check_order(c);
}
