/* Hints for a name that was not found: it is misspelled, or in another store, or a bare name. */
#include "base/suggest.h"
#include "syntax/access.h"
#include "vm/vm.h"

/* If the name is a bare name or is in another store, the hint says how to write it. */
static bool hint_other_store(const tx_vm *vm, tx_store missed, tx_str name, tx_error *error)
{
    static const char *const usual_use[] = {
        [TX_LIST] = "[1]", [TX_DICT] = "[key]", [TX_TABLE] = "[1][1]", [TX_SINGLE_VALUE] = ""};
    tx_scope scope = tx_current_scope(vm->engine);
    const tx_binding *bare =
        missed == TX_CAPTURES || missed == TX_SCALARS ? tx_scope_name(&scope, name) : NULL;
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

void tx_hint_unknown_name(const tx_vm *vm, tx_str source, tx_error *error)
{
    tx_str name = tx_unknown_name(error, source);
    if (name.length > 0)
        hint_other_store(vm, TX_SPECIALS, name, error);
}

tx_program *tx_vm_compile(const tx_vm *vm, tx_mode mode, const char *source, size_t length,
                          tx_error *error)
{
    tx_program *program = tx_compile(vm->engine, mode, source, length, error);
    if (!program && error)
        tx_hint_unknown_name(vm, tx_str_given(source, length), error);
    return program;
}

static void consider_item(void *suggestion, const tx_item *item)
{
    if (item->row <= 1 && item->column <= 1)
        tx_consider(suggestion, tx_str_of(item->name));
}

bool tx_hint_missing_name(const tx_vm *vm, tx_store store, tx_str name, tx_error *error)
{
    if (hint_other_store(vm, store, name, error) || tx_hint_full_width(error, name))
        return true;
    tx_suggestion suggestion = tx_suggestion_for(name);
    for (const tx_state *state = vm->state; state; state = tx_state_base(state))
        tx_state_visit(state, store, consider_item, &suggestion);
    bool looks_special = store == TX_CAPTURES && tx_str_starts(name, TX_STR("_"));
    const tx_method *special;
    for (size_t i = 0; looks_special && (special = tx_method_at(TX_TOPIC_SPECIAL_NAME, i)); i++)
        tx_consider_names(&suggestion, special->topic.names);
    tx_suggest(error, &suggestion);
    return suggestion.best.length > 0;
}

void tx_hint_miss(const tx_vm *vm, const tx_miss *miss, tx_error *error)
{
    tx_str name = {miss->name, miss->length};
    if (miss->cause == TX_MISSED_INDEX_0)
        tx_set_hint(error, TX_INDEX_0_HINT);
    else if (miss->cause == TX_MISSED_NAME)
        tx_hint_missing_name(vm, miss->store, name, error);
    else
        tx_hint_full_width(error, name);
}
