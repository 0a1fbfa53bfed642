/* Which kind of body it is, and the kinds that have a prefix. */
#include "base/suggest.h"
#include "state/lookup.h"
#include "syntax/arguments.h"
#include "template/binder.h"

bool tx_plan_capture(tx_binder *binder, tx_str name, bool is_required)
{
    tx_step *step = binder->step;
    step->op = TX_STEP_VALUE;
    step->store = TX_CAPTURES;
    step->is_required = is_required;
    step->subject = tx_constant_operand(name);
    step->hash = tx_name_hash(TX_CAPTURES, name);
    tx_note_read(binder, TX_READ_STORE, TX_CAPTURES, &step->subject);
    return true;
}

static bool bind_numbered_capture(tx_binder *binder, int32_t number)
{
    char *digits = tx_arena_alloc(binder->arena, TX_NUMBER_SIZE);
    return digits
               ? tx_plan_capture(binder, (tx_str){digits, tx_format_integer(number, digits)}, false)
               : tx_fail_memory(binder->error);
}

/* Takes a branch off the end of `condition ? yes : no`. A quoted one may hold the separator. */
static bool take_branch(tx_binder *binder, tx_str *text, char separator, tx_operand *branch)
{
    tx_str whole = tx_trim_end(*text), searched = whole;
    if (tx_str_ends(whole, TX_STR("\"")) || tx_str_ends(whole, TX_STR("'"))) {
        size_t last = whole.length - 1;
        size_t open = tx_str_find_last_char(tx_str_slice(whole, 0, last), whole.data[last]);
        searched.length = open == TX_NOWHERE ? whole.length : open;
    }
    size_t cut = tx_str_find_last_char(searched, separator);
    if (cut == TX_NOWHERE) {
        tx_set_error(binder->error, TX_ERROR_SYNTAX, "expected a '%c' in this choice", separator);
        tx_set_hint(binder->error, "it is ${if: condition ? yes : no}");
        return tx_blame_slice(binder, tx_trim(whole));
    }
    *text = tx_str_slice(whole, 0, cut);
    tx_field field = tx_unquote(tx_str_from(whole, cut + 1));
    return tx_plan_text(binder, field.text, field.quoted ? 0U : TX_TRIM, branch);
}

static bool bind_choice(tx_binder *binder, tx_str rest)
{
    bool has_quotes = tx_str_has(rest, '"') || tx_str_has(rest, '\'');
    tx_claim(binder, rest, TX_HAS_CHOICE_MARK | TX_HAS_QUOTE | (has_quotes ? TX_IS_BLANK : 0U));
    binder->step->op = TX_STEP_CHOICE;
    tx_operand *branches = tx_arena_array(binder->arena, 2, sizeof *branches);
    tx_invocation *holder = tx_add_invocations(binder, 1);
    if (!branches || !holder)
        return tx_fail_memory(binder->error);
    *holder = (tx_invocation){.args = branches, .count = 2};
    return take_branch(binder, &rest, ':', &branches[1]) &&
           take_branch(binder, &rest, '?', &branches[0]) &&
           tx_plan_formula(binder, tx_trim(rest), TX_SITE_PLAIN, &binder->step->subject);
}

/* Takes `name(args):text` apart. The arguments end at the first ')', whatever the quotes. */
static bool split_function(tx_str rest, tx_str *name, tx_str *args, tx_str *text)
{
    size_t at = 0;
    while (at < rest.length && rest.data[at] != '(' && rest.data[at] != ':')
        at++;
    *name = tx_trim(tx_str_slice(rest, 0, at));
    *args = tx_str_slice(rest, at, at);
    if (at < rest.length && rest.data[at] == '(') {
        size_t length = tx_str_find_char(tx_str_from(rest, at + 1), ')');
        if (length == TX_NOWHERE)
            return false;
        *args = tx_str_slice(rest, at + 1, at + 1 + length);
        for (at += length + 2; at < rest.length && rest.data[at] == ' ';)
            at++;
    }
    if (at == rest.length || rest.data[at] != ':')
        return false;
    *text = tx_str_from(rest, at + 1);
    return true;
}

/* Does the method's preparation now, if all that it depends on is constant. */
static bool prepare(tx_binder *binder, tx_invocation *invocation, tx_str text)
{
    const tx_method *method = invocation->method;
    if (!binder->workshop || !method->prepare || binder->step->subject.kind != TX_OPERAND_CONSTANT)
        return true;
    tx_value *args = tx_arena_array(binder->workshop->scratch, invocation->count, sizeof *args);
    if (!args)
        return tx_fail_memory(binder->error);
    for (size_t i = 0; i < invocation->count; i++) {
        bool is_constant = invocation->args[i].kind == TX_OPERAND_CONSTANT;
        if (!is_constant && method->prepared_args & TX_ARG(i < 31 ? i : 31))
            return true;
        args[i] = is_constant ? invocation->args[i].constant : TX_EMPTY_VALUE;
    }
    tx_call *call = &binder->workshop->call;
    call->method = method;
    call->subject = binder->step->subject.constant;
    call->args = args;
    call->count = invocation->count;
    if (!method->prepare(call))
        return tx_blame_slice(binder, text);
    invocation->is_prepared = true;
    invocation->collection = call->collection;
    invocation->regex = call->regex;
    return true;
}

static bool bind_function(tx_binder *binder, tx_str rest)
{
    tx_str name, args, text;
    if (!split_function(rest, &name, &args, &text)) {
        tx_set_error(binder->error, TX_ERROR_SYNTAX, "expected ':' and a text after the function");
        tx_set_hint(binder->error, "it is ${f:name(args):text}; write a ')' in the args as __RP__");
        return tx_blame_slice(binder, rest);
    }
    binder->step->op = TX_STEP_FUNCTION;
    binder->step->store = TX_LISTS; /* a pick that finds nothing is a miss in a list */
    tx_invocation *invocation = tx_add_invocations(binder, 1);
    if (!invocation)
        return false;
    invocation->method = tx_plan_method_name(binder, TX_TOPIC_STRING_FUNCTION, name);
    tx_claim(binder, text, 0);
    return invocation->method &&
           tx_plan_arguments(binder, name, args, TX_HAS_PARENTHESIS, invocation) &&
           tx_plan_text(binder, text, 0, &binder->step->subject) &&
           prepare(binder, invocation, text);
}

bool tx_plan_question(tx_binder *binder, const tx_method *method)
{
    tx_step *step = binder->step;
    step->op = TX_STEP_FUNCTION;
    step->store = TX_SPECIALS;
    tx_str body = tx_str_in(binder->masked, step->body);
    if (!tx_add_invocations(binder, 1) || !tx_plan_text(binder, body, 0, &step->subject))
        return false;
    step->invocations->method = method;
    tx_note_read(binder, TX_READ_STORE, TX_SPECIALS, &step->subject);
    return true;
}

static bool bind_prefixed(tx_binder *binder, const tx_prefix *prefix, tx_str rest)
{
    tx_step *step = binder->step;
    step->store = prefix->store;
    switch (prefix->form) {
    case TX_PREFIX_VALUE:
    case TX_PREFIX_EXISTS:
        step->op = prefix->form == TX_PREFIX_VALUE ? TX_STEP_VALUE : TX_STEP_EXISTS;
        step->gives_stored = true;
        tx_claim(binder, rest, 0);
        return tx_plan_name(binder, tx_trim(rest));
    case TX_PREFIX_NUMBER:
        step->op = TX_STEP_NUMBER;
        tx_claim(binder, rest, 0);
        return tx_plan_formula(binder, tx_trim(rest), TX_SITE_PLAIN, &step->subject);
    case TX_PREFIX_TEXT:
        step->op = TX_STEP_TEXT;
        tx_claim(binder, rest, 0);
        return tx_plan_text(binder, rest, 0, &step->subject);
    case TX_PREFIX_CHOICE:
        return bind_choice(binder, rest);
    case TX_PREFIX_FUNCTION:
        return bind_function(binder, rest);
    case TX_PREFIX_HOST:
        tx_claim(binder, rest, 0);
        return tx_plan_question(binder, prefix->method);
    default:
        return tx_plan_collection(binder, prefix, tx_trim(rest));
    }
}

static bool fail_unknown_prefix(const tx_binder *binder, tx_str name)
{
    tx_set_error(binder->error, TX_ERROR_NAME, "unknown prefix '%.*s'", TX_QUOTE(name));
    tx_suggestion suggestion = tx_suggestion_for(name);
    suggestion.distance += name.length == 2; /* most prefixes are that short */
    const tx_prefix *prefix;
    for (size_t i = 0; (prefix = tx_prefix_at(i)) != NULL; i++)
        tx_consider_names(&suggestion, prefix->topic.names);
    tx_suggest(binder->error, &suggestion);
    return tx_blame_slice(binder, name);
}

bool tx_plan_body(tx_binder *binder)
{
    tx_step *step = binder->step;
    tx_str body = tx_str_in(binder->masked, step->body);
    int32_t number;
    /* By the time a placeholder is read, its line breaks are ⏎, which is no space in a number. */
    if (tx_read_strict_int(body, &number) && !(tx_traits_of(body) & TX_HAS_RAW_LINE_BREAK))
        return bind_numbered_capture(binder, number);

    size_t colon = tx_str_find_char(body, ':');
    tx_str name = tx_trim(tx_str_slice(body, 0, colon == TX_NOWHERE ? 0 : colon));
    const tx_prefix *prefix = tx_find_prefix(name, &step->is_required);
    if (prefix)
        return bind_prefixed(binder, prefix, tx_str_from(body, colon + 1));

    if (tx_looks_special(body))
        return tx_plan_special(binder, body);
    if (colon != TX_NOWHERE)
        return fail_unknown_prefix(binder, name);
    if (body.length == 0) {
        tx_set_error(binder->error, TX_ERROR_SYNTAX, "expected a name between '${' and '}'");
        return tx_at(binder->error, step->span);
    }
    if (step->holes.count == 0)
        return tx_plan_text(binder, body, 0, &step->subject) &&
               tx_plan_capture(binder, tx_value_text(&step->subject.constant), true);
    tx_note_read(binder, TX_READ_STORE, TX_CAPTURES, &(tx_operand){.kind = TX_OPERAND_JOIN});
    return true;
}
