/* Entity filters: _entity[Role == Tank && X > 100]. The filter is cut into tokens once. For each
 * entity, its members' values become words, and the tokens run as a pasted formula would. */
#include "template/vm.h"

typedef struct use {
    size_t token;
    tx_invocation invocation;
} use;

typedef struct filter {
    tx_str text;
    tx_tokens tokens;
    use *uses;
    size_t use_count;
} filter;

/* A member hides a function of the same name, and its arguments are not the filter's tokens. */
static tx_call_style find_member_or_function(const void *scope, tx_str word, const void **function,
                                             bool *has_effects)
{
    if (tx_find_method(TX_TOPIC_ENTITY_MEMBER, word))
        return TX_CALL_WITH_TEXT_ONLY;
    tx_lexer_settings usual = tx_lexer_settings_for(scope);
    return usual.find_function(scope, word, function, has_effects);
}

static bool bind_use(tx_vm *vm, filter *in, const tx_method *member, const tx_token *name,
                     tx_str args)
{
    tx_step step = {0};
    tx_planner planner = tx_planner_in_run(vm, in->text, &step);
    use *added = &in->uses[in->use_count++];
    *added = (use){in->tokens.count, {.method = member}};
    return tx_plan_arguments(&planner, tx_str_in(in->text, name->span), args, 0,
                             &added->invocation);
}

/* Leaves one word for each member, in place of its name and any arguments. */
static bool find_members(tx_vm *vm, filter *in)
{
    tx_token *tokens = in->tokens.at;
    size_t count = in->tokens.count;
    in->tokens.count = 0;
    for (size_t i = 0; i < count; i++) {
        tx_token token = tokens[i];
        bool is_call = token.kind == TX_T_FUNCTION && !token.function;
        const tx_method *member = is_call || token.kind == TX_T_WORD
                                      ? tx_find_method(TX_TOPIC_ENTITY_MEMBER, token.text)
                                      : NULL;
        tx_span args = is_call ? tokens[i + 2].span : (tx_span){token.span.end, token.span.end};
        if (member && !bind_use(vm, in, member, &token, tx_str_in(in->text, args)))
            return false;
        if (is_call) {
            i += 3;
            token.kind = TX_T_WORD;
            token.span.end = tokens[i].span.end;
        }
        tokens[in->tokens.count++] = token;
    }
    return true;
}

static bool read_filter(tx_vm *vm, filter *in)
{
    size_t limit = vm->engine->limits[TX_LIMIT_SOURCE];
    if (in->text.length > limit)
        return tx_fail_limit(vm->call.error, TX_LIMIT_SOURCE, limit);
    tx_lexer_settings settings = tx_lexer_settings_for(&vm->scope);
    settings.find_function = find_member_or_function;
    if (!tx_tokenize(in->text, (tx_span){0, (uint32_t)in->text.length}, &settings, vm->call.arena,
                     &in->tokens, vm->call.error))
        return false;
    in->uses = tx_arena_array(vm->call.arena, in->tokens.count, sizeof *in->uses);
    return in->uses ? find_members(vm, in) : tx_fail_memory(vm->call.error);
}

static bool put_value(tx_vm *vm, filter *in, const use *member)
{
    tx_value *value = &vm->call.result;
    if (!tx_invoke(vm, &(tx_context){in->text, NULL}, &member->invocation) || !tx_print(vm, value))
        return false;
    char *word = tx_arena_alloc(vm->call.arena, value->length);
    if (!word)
        return tx_fail_memory(vm->call.error);
    in->tokens.at[member->token].text = (tx_str){word, tx_drop_spaces(tx_value_text(value), word)};
    return true;
}

static bool test_entity(tx_vm *vm, filter *in, bool *is_selected)
{
    for (size_t i = 0; i < in->use_count; i++)
        if (!put_value(vm, in, &in->uses[i]))
            return false;
    tx_arena_reset(&vm->formula_arena);
    tx_outcome outcome;
    if (!tx_evaluate_tokens(vm, in->text, &in->tokens, &outcome) ||
        !tx_require_number(vm, &outcome))
        return false;
    *is_selected = fabs(outcome.value.x) >= TX_TOLERANCE;
    return true;
}

static bool search(tx_vm *vm, filter *in, tx_entity_cursor *cursor, const tx_entity **found)
{
    for (bool is_selected = false; !is_selected;) {
        if (!tx_next_entity(&vm->call, cursor, found))
            return false;
        if (!*found)
            return true;
        vm->call.entity = *found;
        if (!test_entity(vm, in, &is_selected))
            return false;
    }
    return true;
}

bool tx_filter_entities(tx_call *call, tx_str text, tx_entity_cursor *cursor,
                        const tx_entity **found)
{
    tx_vm *vm = (tx_vm *)call;
    const tx_reporter *reporter = vm->reporter;
    vm->reporter = NULL; /* the steps for every entity would bury the rest */
    vm->paste_count++;
    filter in = {.text = text};
    bool succeeded = read_filter(vm, &in) && search(vm, &in, cursor, found);
    vm->reporter = reporter;
    return succeeded || tx_blame_pasted(vm, text, (tx_span){0, 0});
}
