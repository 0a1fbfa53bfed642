/* The bodies of the form name[index].member(args): collections, entities and special names. */
#include "syntax/access.h"
#include "template/binder.h"

static bool fail_shape(const tx_binder *binder, tx_str text, const char *expected)
{
    tx_set_error(binder->error, TX_ERROR_SYNTAX, "expected %s", expected);
    return tx_blame_slice(binder, text);
}

static void claim_index(tx_binder *binder, tx_str index)
{
    /* Whether an inner ']' closes the index depends on what follows it. */
    binder->must_paste |= tx_str_has(index, ']') && tx_holes_in(binder, index).count > 0;
    tx_claim(binder, index, TX_HAS_SQUARE_BRACKET);
}

static bool bind_member(tx_binder *binder, tx_topic_kind kind, tx_str text, uint32_t forbidden,
                        tx_invocation *invocation)
{
    tx_member member;
    if (!tx_parse_member(text, &member))
        return fail_shape(binder, text, "')' at the end of the arguments");
    invocation->method = tx_plan_method_name(binder, kind, member.name);
    return invocation->method &&
           tx_plan_arguments(binder, member.name, member.args, forbidden, invocation);
}

/* ---- Collections ---- */

static const struct {
    tx_topic_kind methods;
    const tx_method *index;
    const char *expected;
} kinds[] = {
    [TX_LIST] = {TX_TOPIC_LIST_METHOD, &tx_list_index, "[index] or .method after the list"},
    [TX_DICT] = {TX_TOPIC_DICT_METHOD, &tx_dict_index, "[key] or .method after the dict"},
    [TX_TABLE] = {TX_TOPIC_TABLE_METHOD, &tx_table_index,
                  "[column][row] or .method after the table"},
};

static bool bind_indices(tx_binder *binder, const tx_access *access, size_t count,
                         tx_invocation *invocation)
{
    tx_operand *args = tx_arena_array(binder->arena, count, sizeof *args);
    if (!args)
        return tx_fail_memory(binder->error);
    invocation->args = args;
    invocation->count = count;
    binder->step->gives_stored = binder->step->op == TX_STEP_COLLECTION;
    for (size_t i = 0; i < count; i++) {
        tx_str index = access->indices[i];
        claim_index(binder, index);
        if (invocation->method->formula_args & TX_ARG(i)
                ? !tx_plan_formula(binder, index, TX_SITE_INDEX, &args[i])
                : !tx_plan_text(binder, index, TX_TRIM, &args[i]))
            return false;
    }
    return true;
}

static bool bind_content(tx_binder *binder, tx_store_kind kind, tx_str content)
{
    tx_step *step = binder->step;
    if (!tx_plan_text(binder, content, TX_TRIM, &step->subject))
        return false;
    if (!binder->workshop || step->subject.kind != TX_OPERAND_CONSTANT)
        return true;
    tx_call *call = &binder->workshop->call;
    if (!tx_parse_collection(call, kind, tx_value_text(&step->subject.constant)))
        return tx_blame_slice(binder, content);
    step->invocations->is_prepared = true;
    step->invocations->collection = call->collection;
    return true;
}

bool tx_plan_collection(tx_binder *binder, const tx_prefix *prefix, tx_str rest)
{
    tx_store_kind kind = tx_stores[prefix->store].kind;
    tx_access access = tx_parse_access(rest);
    bool is_temporary = prefix->form == TX_PREFIX_TEMPORARY;
    binder->step->op = is_temporary ? TX_STEP_TEMPORARY : TX_STEP_COLLECTION;
    tx_invocation *invocation = tx_add_invocations(binder, 1);
    if (!invocation)
        return false;

    /* A dot ends the name only if a '(' follows it. */
    uint32_t dots = tx_str_has(access.name, '(') ? TX_HAS_DOT : 0U;
    tx_claim(binder, access.name, TX_HAS_SQUARE_BRACKET | TX_HAS_PARENTHESIS | dots);
    bool has_method = access.index_count == 0 && access.has_member && !prefix->method;
    bool has_indices = kind == TX_TABLE ? access.index_count == 2 : access.index_count > 0;
    if (!has_method && !has_indices)
        return fail_shape(binder, rest, prefix->method ? "two indices" : kinds[kind].expected);
    if (!(is_temporary ? bind_content(binder, kind, access.name)
                       : tx_plan_name(binder, access.name)))
        return false;
    if (has_method)
        return bind_member(binder, kinds[kind].methods, access.member, 0, invocation);
    invocation->method = prefix->method ? prefix->method : kinds[kind].index;
    return bind_indices(binder, &access, kind == TX_TABLE ? 2 : 1, invocation);
}

/* ---- Special names ---- */

static bool bind_key(tx_binder *binder, const tx_access *access)
{
    if (access->index_count == 0) {
        binder->step->subject = tx_constant_operand(TX_STR(""));
        return true;
    }
    claim_index(binder, access->indices[0]);
    return tx_plan_text(binder, access->indices[0], TX_TRIM, &binder->step->subject);
}

static void note_entity(const tx_binder *binder)
{
    const tx_step *step = binder->step;
    tx_operand own = tx_constant_operand(tx_own_entity_name(step->source));
    tx_note_read(binder, TX_READ_ENTITY, 0, step->source < TX_ENTITY_ANY ? &own : &step->subject);
}

static bool bind_entity(tx_binder *binder, const tx_access *access, tx_str body)
{
    size_t count = 0;
    tx_str members = access->member, piece;
    while (tx_next_member(&members, &piece))
        count++;
    if (count == 0)
        return fail_shape(binder, body, "a property after the dot");
    tx_invocation *invocation = tx_add_invocations(binder, count);
    if (!invocation || !bind_key(binder, access))
        return false;
    note_entity(binder);
    for (members = access->member; tx_next_member(&members, &piece); invocation++)
        if (!bind_member(binder, TX_TOPIC_ENTITY_MEMBER, piece, TX_HAS_PARENTHESIS, invocation))
            return false;
    return true;
}

static bool bind_player_name(tx_binder *binder)
{
    tx_invocation *invocation = tx_add_invocations(binder, 1);
    if (!invocation)
        return false;
    invocation->method = tx_find_method(TX_TOPIC_ENTITY_MEMBER, TX_STR("Name"));
    binder->step->subject = tx_constant_operand(TX_STR(""));
    note_entity(binder);
    return true;
}

static bool bind_job(tx_binder *binder, const tx_access *access)
{
    binder->step->op = TX_STEP_JOB;
    tx_invocation *invocation = tx_add_invocations(binder, 1);
    if (!invocation || !bind_key(binder, access) ||
        !bind_member(binder, TX_TOPIC_ENTITY_MEMBER, access->member, 0, invocation))
        return false;
    if (tx_is_job_member(invocation->method))
        return true;
    tx_set_error(binder->error, TX_ERROR_NAME, "a job has no property '%.*s'",
                 TX_QUOTE(access->member));
    return tx_blame_slice(binder, access->member);
}

static bool is_plain_special(tx_str body)
{
    const tx_method *special = tx_find_method(TX_TOPIC_SPECIAL_NAME, body);
    return special && (special->variant == TX_SPECIAL_ME || special->variant == TX_SPECIAL_PLAIN ||
                       special->variant == TX_SPECIAL_PLAIN_OR_INDEXED);
}

bool tx_looks_special(tx_str body)
{
    if (!tx_str_starts(tx_trim_start(body), TX_STR("_")))
        return false;
    tx_access access = tx_parse_access(body);
    return access.index_count > 0 || access.has_member || is_plain_special(body);
}

/* What each form takes after its name. */
static const struct {
    bool has_index, has_member;
    const char *expected;
} forms[] = {
    [TX_SPECIAL_ME] = {false, true, "a property, as in _me.X"},
    [TX_SPECIAL_TARGET] = {false, true, "a property, as in _tgt.X"},
    [TX_SPECIAL_ENTITY] = {true, true, "a key and a property, as in _entity[10FF0001].X"},
    [TX_SPECIAL_PARTY] = {true, true, "a key and a property, as in _party[1].Name"},
    [TX_SPECIAL_JOB] = {true, true, "a job and a property, as in _job[PLD].Role"},
    [TX_SPECIAL_PLAIN] = {false, false, "nothing after this special name"},
    [TX_SPECIAL_PLAIN_OR_INDEXED] = {true, false, "nothing or an [index] after this special name"},
    [TX_SPECIAL_INDEXED] = {true, false, "an [index] after this special name"},
    [TX_SPECIAL_INDEXED_MEMBER] = {true, true,
                                   "an [index] and a .property after this special name"},
};

bool tx_plan_special(tx_binder *binder, tx_str body)
{
    tx_access access = tx_parse_access(body);
    const tx_method *special = tx_plan_method_name(binder, TX_TOPIC_SPECIAL_NAME, access.name);
    if (!special)
        return false;
    int form = special->variant;
    bool is_plain = access.index_count == 0 && !access.has_member;
    bool fits = (access.index_count > 0) == forms[form].has_index &&
                (access.has_member || !forms[form].has_member) && form != TX_SPECIAL_PLAIN;
    if (!is_plain && !fits)
        return fail_shape(binder, body, forms[form].expected);
    if (form == TX_SPECIAL_JOB)
        return bind_job(binder, &access);
    if (form > TX_SPECIAL_JOB) {
        if (access.index_count > 0)
            claim_index(binder, access.indices[0]);
        return tx_plan_question(binder, special);
    }
    binder->step->op = TX_STEP_ENTITY;
    binder->step->source = (tx_entity_source)form;
    return is_plain ? bind_player_name(binder) : bind_entity(binder, &access, body);
}
