/* Hints and warnings for common mistakes: a full-width character, an unclosed `${`, an index of 0,
 * or a name that was looked up in the wrong store. */
#include "base/suggest.h"
#include "syntax/access.h"
#include "syntax/lookalikes.h"
#include "syntax/template.h"
#include "vm/vm.h"

/* ---- Errors ---- */

/* The outermost `${` that nothing closes, or an empty span. */
static tx_span find_unclosed(tx_str text)
{
    tx_span open = {0, 0};
    size_t depth = 0;
    for (const char *at = text.data, *end = at + text.length; at < end;) {
        tx_template_lexeme lexeme = tx_scan_template(&at, end);
        if (lexeme == TX_TEMPLATE_OPEN && depth++ == 0)
            open = tx_span_of((tx_str){at - 2, 2}, text);
        depth -= lexeme == TX_TEMPLATE_CLOSE && depth > 0;
    }
    return depth > 0 ? open : (tx_span){0, 0};
}

static void describe_unclosed(tx_error *error, tx_str source, tx_span open)
{
    tx_set_error(error, TX_ERROR_SYNTAX, "this '${' is missing its '}'");
    tx_at(error, open);
    tx_str rest = tx_str_from(source, open.end);
    tx_hint_full_width(error, tx_str_in(rest, tx_find_full_width(rest, "}")));
}

void tx_find_cause(tx_error *error, tx_str source)
{
    tx_span fault = tx_error_span(error);
    bool is_about_spelling = error->code >= TX_ERROR_SYNTAX && error->code <= TX_ERROR_VALUE &&
                             error->code != TX_ERROR_MATH;
    if (!is_about_spelling || fault.start > fault.end || fault.end > source.length)
        return;
    tx_span open = find_unclosed(source);
    /* An unclosed `${` is not to blame for a fault from the next placeholder on. */
    size_t next = tx_str_find(tx_str_from(source, open.end), TX_STR("${"));
    if (open.end > 0 && fault.end > open.start &&
        (next == TX_NOWHERE || fault.start < open.end + next)) {
        describe_unclosed(error, source, open);
        return;
    }
    tx_str pasted = tx_str_of(error->pasted), typed = tx_str_in(source, fault);
    if (tx_hint_full_width(error, tx_str_slice(pasted, error->pasted_start, error->pasted_end)))
        return;
    if (tx_find_lookalike(typed, 0).end == typed.length && typed.length == sizeof "，" - 1)
        return; /* formulas take that one as ASCII, and the fault is where it stands */
    /* A '?', ':' or '$' that is reported missing may stand elsewhere in the source, in full width.
     */
    if (!tx_hint_full_width(error, typed) && error->code == TX_ERROR_SYNTAX)
        tx_hint_full_width(error, tx_str_in(source, tx_find_full_width(source, "?:$")));
}

void tx_report_fault(const tx_reporter *reporter, tx_error *error)
{
    tx_find_cause(error, reporter->typed);
    tx_report_error(reporter, error);
}

bool tx_hint_other_store(const tx_vm *vm, tx_store missed, tx_str name, tx_error *error)
{
    static const char *const usual_use[] = {
        [TX_LIST] = "[1]", [TX_DICT] = "[key]", [TX_TABLE] = "[1][1]", [TX_SINGLE_VALUE] = ""};
    const tx_binding *bare =
        missed == TX_CAPTURES || missed == TX_SCALARS ? tx_scope_name(&vm->scope, name) : NULL;
    if (bare) {
        tx_set_hint(error,
                    "'%.*s' is a bare name: write just %.*s in a formula, and ${n:%.*s} in text",
                    TX_QUOTE(name), TX_QUOTE(name), TX_QUOTE(name));
        return true;
    }
    for (tx_store store = TX_CAPTURES; (int)store < TX_STORE_COUNT; store++) {
        tx_str own = tx_holds_collections(store) ? tx_parse_access(name).name : name;
        if (store == missed || store == TX_SPECIALS ||
            !tx_state_entry(vm->state, store, own, tx_name_hash(store, own)))
            continue;
        tx_set_hint(error, "there is the %s '%.*s': write ${%s%.*s%s}", tx_stores[store].noun,
                    TX_QUOTE(own), tx_stores[store].prefix, TX_QUOTE(name),
                    own.length == name.length ? usual_use[tx_stores[store].kind] : "");
        return true;
    }
    return false;
}

bool tx_vm_name_hint(const tx_vm *vm, const char *source, size_t length, tx_error *error)
{
    tx_str text = tx_str_given(source, length);
    if (error->code != TX_ERROR_NAME || error->start >= error->end || error->end > text.length)
        return false;
    bool is_member = error->start > 0 && text.data[error->start - 1] == '.';
    return !is_member &&
           tx_hint_other_store(vm, TX_SPECIALS, tx_str_in(text, tx_error_span(error)), error);
}

/* ---- Blanks ---- */

bool tx_vm_miss_hint(const tx_vm *vm, size_t index, tx_error *error)
{
    if (index >= vm->miss_count || index >= TX_MISSES_KEPT)
        return false;
    const tx_miss *miss = &vm->misses[index];
    tx_str name = {miss->name, miss->length};
    switch (miss->cause) {
    case TX_MISSED_INDEX_0:
        tx_set_hint(error, TX_INDEX_0_HINT);
        return true;
    case TX_MISSED_NAME:
        return tx_hint_other_store(vm, miss->store, name, error) || tx_hint_full_width(error, name);
    default:
        return tx_hint_full_width(error, name);
    }
}

/* ---- Warnings, for what is no error but cannot be what was meant ---- */

static const tx_reporter *reporter_of(const tx_planner *planner)
{
    return planner->compilation ? planner->compilation->reporter : NULL;
}

static void warn_full_width(const tx_planner *planner, tx_str character, tx_error *message)
{
    tx_hint_full_width(message, character);
    tx_blame_slice(&(tx_planner){.error = message, .masked = planner->masked}, character);
    tx_warn(reporter_of(planner), "full-width", message);
}

void tx_lint_separators(const tx_planner *planner, tx_str items)
{
    if (!reporter_of(planner) || tx_str_has(items, ',') || tx_holes_in(planner, items).count > 0)
        return;
    tx_str comma = tx_str_in(items, tx_find_full_width(items, ","));
    if (comma.length == 0)
        return;
    tx_error message;
    tx_set_error(&message, TX_OK, "'%.*s' separates nothing, so this is a single item",
                 TX_QUOTE(comma));
    warn_full_width(planner, comma, &message);
}

void tx_lint_entity_key(const tx_planner *planner, tx_str key)
{
    if (!reporter_of(planner))
        return;
    tx_str symbol =
        tx_str_in(key, tx_find_full_width(key, tx_is_filter(key) ? "=<>&|!()" : "=<>&|"));
    if (symbol.length == 0)
        return;
    tx_error message;
    tx_set_error(&message, TX_OK, "'%.*s' is read as part of a name, not as an operator",
                 TX_QUOTE(symbol));
    warn_full_width(planner, symbol, &message);
}

void tx_lint_index(const tx_planner *planner, tx_str index)
{
    int32_t number;
    if (!reporter_of(planner) || !tx_read_strict_int(index, &number) || number != 0)
        return;
    tx_error message;
    tx_set_error(&message, TX_OK, "index 0 always gives nothing");
    tx_set_hint(&message, TX_INDEX_0_HINT);
    tx_at(&message, tx_span_of(index, planner->masked));
    tx_warn(reporter_of(planner), "index-zero", &message);
}

void tx_lint_literal_text(const tx_planner *planner)
{
    static const char *const openers[] = {"＄{", "＄｛", "$｛", "￥{"};
    if (!reporter_of(planner))
        return;
    tx_str text = planner->masked;
    tx_error message;
    tx_span open = find_unclosed(text);
    if (open.end > 0) {
        describe_unclosed(&message, planner->source, open);
        tx_warn(reporter_of(planner), "unclosed", &message);
    }
    for (size_t i = 0; i < TX_COUNT(openers); i++) {
        size_t at = tx_str_find(text, tx_str_of(openers[i]));
        if (at == TX_NOWHERE)
            continue;
        tx_set_error(&message, TX_OK, "'%s' starts no placeholder, so it stays as text",
                     openers[i]);
        warn_full_width(planner, tx_str_slice(text, at, at + strlen(openers[i])), &message);
    }
}
