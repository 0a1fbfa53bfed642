/* Telling the kinds of placeholder apart, and compiling each to a step. */
#include "template/planner.h"
#include "base/suggest.h"
#include "state/state.h"
#include "syntax/access.h"
#include "syntax/arguments.h"

/* ---- The parts of a body as operands ---- */

/* How many of the step's holes start before the offset. */
static size_t holes_before(const tx_holes *holes, uint32_t offset)
{
    size_t low = 0, high = holes->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (holes->at[middle].span.start < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

tx_holes tx_holes_in(const tx_planner *planner, tx_str slice)
{
    const tx_holes *all = &planner->step->holes;
    if (all->count == 0)
        return *all;
    tx_span span = tx_span_of(slice, planner->masked);
    size_t first = holes_before(all, span.start);
    return (tx_holes){all->at + first, holes_before(all, span.end) - first};
}

void tx_guard_holes(tx_planner *planner, tx_str slice, uint32_t guard)
{
    tx_holes holes = tx_holes_in(planner, slice);
    for (size_t i = 0; i < holes.count; i++)
        holes.at[i].guard |= guard;
    planner->guarded += holes.count;
}

static tx_operand constant_operand(tx_str text)
{
    return (tx_operand){.kind = TX_OPERAND_CONSTANT, .constant = tx_value_of(text)};
}

static tx_str with_final_line_breaks(tx_str text)
{
    char *own = (char *)text.data;
    size_t length = 0;
    for (size_t at = 0; at < text.length; length++) {
        bool is_break = tx_str_starts(tx_str_from(text, at), TX_STR(TX_LINE_BREAK));
        own[length] = (char)(is_break ? '\n' : text.data[at]);
        at += is_break ? sizeof TX_LINE_BREAK - 1 : 1;
    }
    return (tx_str){own, length};
}

static bool plan_literal(tx_planner *planner, tx_span span, unsigned options, tx_operand *operand)
{
    tx_str text = tx_str_in(planner->source, span);
    if (options & TX_UNESCAPE && !tx_unescape(planner->arena, &text))
        return tx_fail_memory(planner->error);
    *operand = constant_operand(text);
    uint32_t to_convert = TX_HAS_RAW_LINE_BREAK | (options & TX_FINAL ? TX_HAS_LINE_BREAK : 0U);
    if (text.length == 0 ||
        (!(operand->constant.traits & to_convert) && !(options & TX_DROP_SPACES)))
        return true;

    tx_builder copy = tx_builder_in(planner->arena, SIZE_MAX / 8);
    tx_add_marking_line_breaks(&copy, text);
    text = tx_builder_finish(&copy);
    if (copy.status != TX_OK)
        return tx_fail_memory(planner->error);
    if (options & TX_DROP_SPACES)
        text.length = tx_drop_spaces(text, copy.data);
    *operand = constant_operand(options & TX_FINAL ? with_final_line_breaks(text) : text);
    return true;
}

bool tx_plan_text(tx_planner *planner, tx_str slice, unsigned options, tx_operand *operand)
{
    tx_span span = tx_span_of(slice, planner->masked);
    tx_holes holes = tx_holes_in(planner, slice);
    if (holes.count == 0)
        return plan_literal(planner, span, options, operand);
    bool trims = options & TX_TRIM;
    if (holes.at[0].span.start == span.start && holes.at[0].span.end == span.end) {
        *operand = (tx_operand){TX_OPERAND_REGISTER, trims, .step = holes.at[0].step};
        return true;
    }

    tx_operand *pieces = tx_arena_array(planner->arena, 2 * holes.count + 1, sizeof *pieces);
    if (!pieces)
        return tx_fail_memory(planner->error);
    size_t count = 0;
    for (size_t i = 0; i <= holes.count; i++) {
        tx_span literal = {i > 0 ? holes.at[i - 1].span.end : span.start,
                           i < holes.count ? holes.at[i].span.start : span.end};
        if (literal.start < literal.end &&
            !plan_literal(planner, literal, options, &pieces[count++]))
            return false;
        if (i < holes.count)
            pieces[count++] = (tx_operand){TX_OPERAND_REGISTER, .step = holes.at[i].step};
    }
    *operand = (tx_operand){TX_OPERAND_JOIN, trims, .pieces = pieces, .piece_count = count};
    return true;
}

static void note_read(const tx_planner *planner, tx_read_kind kind, tx_store store,
                      const tx_operand *name)
{
    if (!planner->compilation || !planner->compilation->reporter)
        return;
    bool is_known = name->kind == TX_OPERAND_CONSTANT;
    tx_report_read(planner->compilation->reporter, kind, (int)store,
                   is_known ? tx_value_text(&name->constant) : (tx_str){NULL, 0},
                   planner->step->span);
}

/* Makes the slice the subject: a name in the step's store. */
static bool plan_name(tx_planner *planner, tx_str name, unsigned options)
{
    tx_step *step = planner->step;
    if (!tx_plan_text(planner, name, options, &step->subject))
        return false;
    if (step->subject.kind == TX_OPERAND_CONSTANT)
        step->hash = tx_name_hash(step->store, tx_value_text(&step->subject.constant));
    note_read(planner, TX_READ_STORE, step->store, &step->subject);
    return true;
}

/* Gives the step that many invocations, all zero. */
static tx_invocation *add_invocations(tx_planner *planner, size_t count)
{
    tx_step *step = planner->step;
    step->invocations = tx_arena_zeroed(planner->arena, count, sizeof *step->invocations);
    step->invocation_count = count;
    return step->invocations ? step->invocations : (tx_fail_memory(planner->error), NULL);
}

/* The method with that name, or an error with a suggestion. */
static const tx_method *plan_method_name(tx_planner *planner, tx_topic_kind kind, tx_str name)
{
    static const char *const nouns[] = {
        [TX_TOPIC_STRING_FUNCTION] = N_("string function"),
        [TX_TOPIC_LIST_METHOD] = N_("list method"),
        [TX_TOPIC_DICT_METHOD] = N_("dict method"),
        [TX_TOPIC_TABLE_METHOD] = N_("table method"),
        [TX_TOPIC_ENTITY_MEMBER] = N_("entity property"),
        [TX_TOPIC_SPECIAL_NAME] = N_("special name"),
    };
    const tx_method *method = tx_find_method(kind, name);
    if (method)
        return method;
    tx_set_error(planner->error, TX_ERROR_NAME, "unknown %s '%.*s'", nouns[kind], TX_QUOTE(name));
    tx_suggestion suggestion = tx_suggestion_for(name);
    bool suggests = !tx_has_many_faults(planner);
    for (size_t i = 0; suggests && (method = tx_method_at(kind, i)) != NULL; i++)
        tx_consider_names(&suggestion, method->topic.names);
    tx_suggest(planner->error, &suggestion);
    tx_blame_slice(planner, name);
    return NULL;
}

static bool fail_count(tx_planner *planner, tx_str name, tx_str args,
                       const tx_invocation *invocation)
{
    const tx_method *method = invocation->method;
    bool has_surplus = invocation->count > method->max_args;
    tx_set_error(planner->error, TX_ERROR_ARGUMENTS, "%s arguments for '%.*s': %lu given",
                 has_surplus ? N_("too many") : N_("too few"), TX_QUOTE(name),
                 (unsigned long)invocation->count);
    tx_set_hint(planner->error, "it is %.*s(%s)", TX_QUOTE(tx_first_name(method->topic.names)),
                method->topic.params);
    /* Blanks around an argument are dropped, so a space that is meant as one needs quotes. */
    if (invocation->count == 0 && args.length > 0 && method->min_args == 1)
        tx_set_hint(planner->error, "a space needs quotes: %.*s(\"%.*s\")", TX_QUOTE(name),
                    TX_QUOTE(args));
    planner->is_beyond_repair = has_surplus && method->max_args > 0;
    size_t length =
        args.length > 0 ? (size_t)(args.data - name.data) + args.length + 1 : name.length;
    return tx_blame_slice(planner, (tx_str){name.data, length});
}

static void guard_arguments(tx_planner *planner, tx_str args, size_t count, uint32_t guard)
{
    if (tx_holes_in(planner, args).count == 0)
        return;
    /* A blank value could leave no argument at all, put a quote at the edge of one, or bring two
     * underscores together. */
    if (count == 1 || tx_str_has(args, '"') || tx_str_has(args, '\'') || tx_str_has(args, '_'))
        guard |= TX_IS_BLANK;
    planner->must_paste |= tx_str_contains(args, TX_STR("__"));
    tx_guard_holes(planner, args, guard | TX_HAS_COMMA | TX_HAS_QUOTE | TX_HAS_ESCAPE);
}

bool tx_plan_arguments(tx_planner *planner, tx_str name, tx_str args, uint32_t guard,
                       tx_invocation *invocation)
{
    const tx_method *method = invocation->method;
    if (method->ignores_args)
        return true;
    tx_field field;
    size_t most = planner->scope->engine->limits[TX_LIMIT_SOURCE]; /* pasting can make more */
    for (tx_splitter fields = tx_split(args, TX_STR(",")); tx_next_field(&fields, &field);)
        if (invocation->count++ > most)
            return tx_fail_limit(planner->error, TX_LIMIT_SOURCE, most);
    size_t count = invocation->count;
    if (count < method->min_args || (count > method->max_args && method->max_args != TX_ANY_COUNT))
        return fail_count(planner, name, args, invocation);
    guard_arguments(planner, args, count, guard);

    tx_operand *operands = tx_arena_array(planner->arena, count, sizeof *operands);
    if (!operands)
        return tx_fail_memory(planner->error);
    invocation->args = operands;
    tx_splitter fields = tx_split(args, TX_STR(","));
    for (size_t i = 0; tx_next_field(&fields, &field); i++) {
        unsigned options = TX_UNESCAPE | (field.quoted ? 0U : TX_TRIM);
        if (method->formula_args & TX_ARG(i < 31 ? i : 31)
                ? !tx_plan_formula(planner, field.text, TX_SITE_ARGUMENT, &operands[i])
                : !tx_plan_text(planner, field.text, options, &operands[i]))
            return false;
    }
    return true;
}

static bool fail_shape(const tx_planner *planner, tx_str text, const char *expected)
{
    tx_set_error(planner->error, TX_ERROR_SYNTAX, "expected %s", expected);
    return tx_blame_slice(planner, text);
}

static void guard_index(tx_planner *planner, tx_str index)
{
    /* Whether an inner ']' closes the index depends on what follows it. */
    planner->must_paste |= tx_str_has(index, ']') && tx_holes_in(planner, index).count > 0;
    tx_guard_holes(planner, index, TX_HAS_SQUARE_BRACKET);
}

bool tx_plan_member(tx_planner *planner, tx_topic_kind kind, tx_str text, uint32_t guard,
                    tx_invocation *invocation)
{
    tx_member member;
    if (!tx_parse_member(text, &member))
        return fail_shape(planner, text, "')' at the end of the arguments");
    invocation->method = plan_method_name(planner, kind, member.name);
    return invocation->method &&
           tx_plan_arguments(planner, member.name, member.args, guard, invocation);
}

/* ---- Collections ---- */

static const struct {
    tx_topic_kind methods;
    const tx_method *index;
    const char *expected;
} kinds[] = {
    [TX_LIST] = {TX_TOPIC_LIST_METHOD, &tx_list_index, N_("[index] or .method after the list")},
    [TX_DICT] = {TX_TOPIC_DICT_METHOD, &tx_dict_index, N_("[key] or .method after the dict")},
    [TX_TABLE] = {TX_TOPIC_TABLE_METHOD, &tx_table_index,
                  N_("[column][row] or .method after the table")},
};

static bool plan_indices(tx_planner *planner, const tx_access *access, size_t count,
                         tx_invocation *invocation)
{
    tx_operand *args = tx_arena_array(planner->arena, count, sizeof *args);
    if (!args)
        return tx_fail_memory(planner->error);
    invocation->args = args;
    invocation->count = count;
    planner->step->gives_stored = planner->step->op == TX_STEP_COLLECTION;
    for (size_t i = 0; i < count; i++) {
        tx_str index = access->indices[i];
        guard_index(planner, index);
        if (invocation->method == &tx_list_index || invocation->method == &tx_table_index)
            tx_lint_index(planner, index);
        if (invocation->method->formula_args & TX_ARG(i)
                ? !tx_plan_formula(planner, index, TX_SITE_INDEX, &args[i])
                : !tx_plan_text(planner, index, TX_TRIM, &args[i]))
            return false;
    }
    return true;
}

static bool plan_content(tx_planner *planner, tx_store_kind kind, tx_str content)
{
    tx_step *step = planner->step;
    tx_lint_separators(planner, content);
    if (!tx_plan_text(planner, content, TX_TRIM, &step->subject))
        return false;
    if (!planner->compilation || step->subject.kind != TX_OPERAND_CONSTANT)
        return true;
    tx_call *call = &planner->compilation->call;
    if (!tx_parse_collection(call, kind, tx_value_text(&step->subject.constant)))
        return tx_blame_slice(planner, content);
    step->invocations->is_prepared = true;
    step->invocations->collection = call->collection;
    return true;
}

static bool plan_collection(tx_planner *planner, const tx_prefix *prefix, tx_str rest)
{
    tx_store_kind kind = tx_stores[prefix->store].kind;
    tx_access access = tx_parse_access(rest);
    bool is_temporary = prefix->form == TX_PREFIX_TEMPORARY;
    planner->step->op = is_temporary ? TX_STEP_TEMPORARY : TX_STEP_COLLECTION;
    tx_invocation *invocation = add_invocations(planner, 1);
    if (!invocation)
        return false;

    /* A dot ends the name only if a '(' follows it. */
    uint32_t dots = tx_str_has(access.name, '(') ? TX_HAS_DOT : 0U;
    tx_guard_holes(planner, access.name, TX_HAS_SQUARE_BRACKET | TX_HAS_PARENTHESIS | dots);
    bool has_method = access.index_count == 0 && access.has_member && !prefix->method;
    bool has_indices = kind == TX_TABLE ? access.index_count == 2 : access.index_count > 0;
    if (!has_method && !has_indices)
        return fail_shape(planner, rest, prefix->method ? N_("two indices") : kinds[kind].expected);
    if (!(is_temporary ? plan_content(planner, kind, access.name)
                       : plan_name(planner, access.name, TX_TRIM)))
        return false;
    if (has_method)
        return tx_plan_member(planner, kinds[kind].methods, access.member, 0, invocation);
    invocation->method = prefix->method ? prefix->method : kinds[kind].index;
    return plan_indices(planner, &access, kind == TX_TABLE ? 2 : 1, invocation);
}

/* ---- Special names ---- */

enum { MOST_MEMBERS = 100000 };

/* Makes the step run the method on the whole body, which is what a host is asked. */
static bool plan_question(tx_planner *planner, const tx_method *method)
{
    tx_step *step = planner->step;
    step->op = TX_STEP_SPECIAL;
    step->store = TX_SPECIALS;
    if (!add_invocations(planner, 1))
        return false;
    step->invocations->method = method;
    return plan_name(planner, tx_str_in(planner->masked, step->body), 0);
}

static bool plan_key(tx_planner *planner, const tx_access *access)
{
    if (access->index_count == 0) {
        planner->step->subject = constant_operand(TX_STR(""));
        return true;
    }
    guard_index(planner, access->indices[0]);
    tx_lint_entity_key(planner, access->indices[0]);
    return tx_plan_text(planner, access->indices[0], TX_TRIM, &planner->step->subject);
}

static void note_entity(const tx_planner *planner)
{
    const tx_step *step = planner->step;
    tx_operand own = constant_operand(tx_own_entity_name(step->source));
    note_read(planner, TX_READ_ENTITY, 0, step->source < TX_ENTITY_ANY ? &own : &step->subject);
}

static bool plan_entity(tx_planner *planner, const tx_access *access, tx_str body)
{
    size_t count = 0;
    tx_str members = access->member, piece;
    while (tx_next_member(&members, &piece))
        count++;
    if (count == 0)
        return fail_shape(planner, body, "a property after the dot");
    if (count > MOST_MEMBERS)
        return tx_fail(planner->error, TX_ERROR_LIMIT,
                       "too many properties in one placeholder: the limit is %d", MOST_MEMBERS) ||
               tx_blame_slice(planner, body);
    tx_invocation *invocation = add_invocations(planner, count);
    if (!invocation || !plan_key(planner, access))
        return false;
    note_entity(planner);
    for (members = access->member; tx_next_member(&members, &piece); invocation++)
        if (!tx_plan_member(planner, TX_TOPIC_ENTITY_MEMBER, piece, TX_HAS_PARENTHESIS, invocation))
            return false;
    return true;
}

static bool plan_player_name(tx_planner *planner)
{
    tx_invocation *invocation = add_invocations(planner, 1);
    if (!invocation)
        return false;
    invocation->method = tx_find_method(TX_TOPIC_ENTITY_MEMBER, TX_STR("Name"));
    planner->step->subject = constant_operand(TX_STR(""));
    note_entity(planner);
    return true;
}

static bool plan_job(tx_planner *planner, const tx_access *access)
{
    planner->step->op = TX_STEP_JOB;
    tx_invocation *invocation = add_invocations(planner, 1);
    if (!invocation || !plan_key(planner, access) ||
        !tx_plan_member(planner, TX_TOPIC_ENTITY_MEMBER, access->member, 0, invocation))
        return false;
    if (tx_is_job_member(invocation->method))
        return true;
    tx_set_error(planner->error, TX_ERROR_NAME, "a job has no property '%.*s'",
                 TX_QUOTE(access->member));
    return tx_blame_slice(planner, access->member);
}

static bool is_plain_special(tx_str body)
{
    const tx_method *special = tx_find_method(TX_TOPIC_SPECIAL_NAME, body);
    return special && (special->variant == TX_SPECIAL_ME || special->variant == TX_SPECIAL_PLAIN ||
                       special->variant == TX_SPECIAL_PLAIN_OR_INDEXED);
}

/* Whether the body is a plain special name, or could be nothing but one with an index or member. */
static bool looks_special(tx_str body)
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
    [TX_SPECIAL_ME] = {false, true, N_("a property, as in _me.X")},
    [TX_SPECIAL_TARGET] = {false, true, N_("a property, as in _tgt.X")},
    [TX_SPECIAL_ENTITY] = {true, true, N_("a key and a property, as in _entity[10FF0001].X")},
    [TX_SPECIAL_PARTY] = {true, true, N_("a key and a property, as in _party[1].Name")},
    [TX_SPECIAL_JOB] = {true, true, N_("a job and a property, as in _job[PLD].Role")},
    [TX_SPECIAL_PLAIN] = {false, false, N_("nothing after this special name")},
    [TX_SPECIAL_PLAIN_OR_INDEXED] = {true, false,
                                     N_("nothing or an [index] after this special name")},
    [TX_SPECIAL_INDEXED] = {true, false, N_("an [index] after this special name")},
    [TX_SPECIAL_INDEXED_MEMBER] = {true, true,
                                   N_("an [index] and a .property after this special name")},
};

static bool plan_special(tx_planner *planner, tx_str body)
{
    tx_access access = tx_parse_access(body);
    const tx_method *special = plan_method_name(planner, TX_TOPIC_SPECIAL_NAME, access.name);
    if (!special)
        return false;
    int form = special->variant;
    bool is_plain = access.index_count == 0 && !access.has_member;
    bool ignores_index = form == TX_SPECIAL_ME || form == TX_SPECIAL_TARGET;
    bool fits = (ignores_index || (access.index_count > 0) == forms[form].has_index) &&
                (access.has_member || !forms[form].has_member) && form != TX_SPECIAL_PLAIN;
    if (!is_plain && !fits)
        return fail_shape(planner, body, forms[form].expected);
    if (form == TX_SPECIAL_JOB)
        return plan_job(planner, &access);
    if (form > TX_SPECIAL_JOB) {
        if (access.index_count > 0)
            guard_index(planner, access.indices[0]);
        return plan_question(planner, special);
    }
    planner->step->op = TX_STEP_ENTITY;
    planner->step->source = (tx_entity_source)form;
    return is_plain ? plan_player_name(planner) : plan_entity(planner, &access, body);
}

/* ---- Prefixes, and telling the kinds of body apart ---- */

bool tx_plan_capture(tx_planner *planner, tx_str name, bool is_required)
{
    tx_step *step = planner->step;
    step->op = TX_STEP_VALUE;
    step->store = TX_CAPTURES;
    step->is_required = is_required;
    step->subject = constant_operand(name);
    step->hash = tx_name_hash(TX_CAPTURES, name);
    note_read(planner, TX_READ_STORE, TX_CAPTURES, &step->subject);
    return true;
}

static bool plan_numbered_capture(tx_planner *planner, int32_t number)
{
    char *digits = tx_arena_alloc(planner->arena, TX_NUMBER_SIZE);
    return digits ? tx_plan_capture(planner, (tx_str){digits, tx_format_integer(number, digits)},
                                    false)
                  : tx_fail_memory(planner->error);
}

/* Takes a branch off the end of `condition ? yes : no`. A quoted one may hold the separator. */
static bool take_branch(tx_planner *planner, tx_str *text, char separator, tx_operand *branch)
{
    tx_str whole = tx_trim_end(*text), searched = whole;
    if (tx_str_ends(whole, TX_STR("\"")) || tx_str_ends(whole, TX_STR("'"))) {
        size_t last = whole.length - 1;
        size_t open = tx_str_find_last_char(tx_str_slice(whole, 0, last), whole.data[last]);
        searched.length = open == TX_NOWHERE ? whole.length : open;
    }
    size_t cut = tx_str_find_last_char(searched, separator);
    if (cut == TX_NOWHERE) {
        tx_set_error(planner->error, TX_ERROR_SYNTAX, "expected a '%c' in this choice", separator);
        tx_set_hint(planner->error, "it is ${if: condition ? yes : no}");
        return tx_blame_slice(planner, tx_trim(whole));
    }
    *text = tx_str_slice(whole, 0, cut);
    tx_field field = tx_unquote(tx_str_from(whole, cut + 1));
    return tx_plan_text(planner, field.text, field.quoted ? 0U : TX_TRIM, branch);
}

static bool plan_choice(tx_planner *planner, tx_str rest)
{
    bool has_quotes = tx_str_has(rest, '"') || tx_str_has(rest, '\'');
    tx_guard_holes(planner, rest,
                   TX_HAS_CHOICE_MARK | TX_HAS_QUOTE | (has_quotes ? TX_IS_BLANK : 0U));
    planner->step->op = TX_STEP_CHOICE;
    tx_operand *branches = tx_arena_array(planner->arena, 2, sizeof *branches);
    tx_invocation *holder = add_invocations(planner, 1);
    if (!branches || !holder)
        return tx_fail_memory(planner->error);
    *holder = (tx_invocation){.args = branches, .count = 2};
    return take_branch(planner, &rest, ':', &branches[1]) &&
           take_branch(planner, &rest, '?', &branches[0]) &&
           tx_plan_formula(planner, tx_trim(rest), TX_SITE_PLAIN, &planner->step->subject);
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
static bool prepare(tx_planner *planner, tx_invocation *invocation, tx_str text)
{
    const tx_method *method = invocation->method;
    if (!planner->compilation || !method->prepare ||
        planner->step->subject.kind != TX_OPERAND_CONSTANT)
        return true;
    tx_value *args = tx_arena_array(planner->compilation->scratch, invocation->count, sizeof *args);
    if (!args)
        return tx_fail_memory(planner->error);
    for (size_t i = 0; i < invocation->count; i++) {
        bool is_constant = invocation->args[i].kind == TX_OPERAND_CONSTANT;
        if (!is_constant && method->prepared_args & TX_ARG(i < 31 ? i : 31))
            return true;
        args[i] = is_constant ? invocation->args[i].constant : TX_EMPTY_VALUE;
    }
    tx_call *call = &planner->compilation->call;
    call->method = method;
    call->subject = planner->step->subject.constant;
    call->args = args;
    call->count = invocation->count;
    if (!method->prepare(call))
        return tx_blame_slice(planner, text);
    invocation->is_prepared = true;
    invocation->collection = call->collection;
    invocation->regex = call->regex;
    return true;
}

static bool plan_function(tx_planner *planner, tx_str rest)
{
    tx_str name, args, text;
    if (!split_function(rest, &name, &args, &text)) {
        tx_set_error(planner->error, TX_ERROR_SYNTAX, "expected ':' and a text after the function");
        tx_set_hint(planner->error,
                    "it is ${f:name(args):text}; write a ')' in the args as __RP__");
        return tx_blame_slice(planner, rest);
    }
    planner->step->op = TX_STEP_FUNCTION;
    planner->step->store = TX_LISTS; /* a pick that finds nothing is a miss in a list */
    tx_invocation *invocation = add_invocations(planner, 1);
    if (!invocation)
        return false;
    invocation->method = plan_method_name(planner, TX_TOPIC_STRING_FUNCTION, name);
    tx_guard_holes(planner, text, 0);
    if (tx_str_equal_nocase(name, TX_STR("pick")) && !tx_str_has(args, ','))
        tx_lint_separators(planner, text);
    return invocation->method &&
           tx_plan_arguments(planner, name, args, TX_HAS_PARENTHESIS, invocation) &&
           tx_plan_text(planner, text, 0, &planner->step->subject) &&
           prepare(planner, invocation, text);
}

static bool plan_prefixed(tx_planner *planner, const tx_prefix *prefix, tx_str rest)
{
    tx_step *step = planner->step;
    step->store = prefix->store;
    switch (prefix->form) {
    case TX_PREFIX_VALUE:
    case TX_PREFIX_EXISTS:
        step->op = prefix->form == TX_PREFIX_VALUE ? TX_STEP_VALUE : TX_STEP_EXISTS;
        step->gives_stored = true;
        tx_guard_holes(planner, rest, 0);
        return plan_name(planner, tx_trim(rest), TX_TRIM);
    case TX_PREFIX_NUMBER:
        step->op = TX_STEP_NUMBER;
        tx_guard_holes(planner, rest, 0);
        return tx_plan_formula(planner, tx_trim(rest), TX_SITE_PLAIN, &step->subject);
    case TX_PREFIX_TEXT:
        step->op = TX_STEP_TEXT;
        tx_guard_holes(planner, rest, 0);
        return tx_plan_text(planner, rest, 0, &step->subject);
    case TX_PREFIX_CHOICE:
        return plan_choice(planner, rest);
    case TX_PREFIX_FUNCTION:
        return plan_function(planner, rest);
    case TX_PREFIX_HOST:
        tx_guard_holes(planner, rest, 0);
        return plan_question(planner, prefix->method);
    default:
        return plan_collection(planner, prefix, tx_trim(rest));
    }
}

static bool fail_unknown_prefix(const tx_planner *planner, tx_str name)
{
    tx_set_error(planner->error, TX_ERROR_NAME, "unknown prefix '%.*s'", TX_QUOTE(name));
    tx_suggestion suggestion = tx_suggestion_for(name);
    suggestion.distance += name.length == 2; /* most prefixes are that short */
    const tx_prefix *prefix;
    bool suggests = !tx_has_many_faults(planner);
    for (size_t i = 0; suggests && (prefix = tx_prefix_at(i)) != NULL; i++)
        tx_consider_names(&suggestion, prefix->topic.names);
    tx_suggest(planner->error, &suggestion);
    return tx_blame_slice(planner, name);
}

bool tx_plan_body(tx_planner *planner)
{
    tx_step *step = planner->step;
    tx_str body = tx_str_in(planner->masked, step->body);
    int32_t number;
    /* By the time a placeholder is read, its line breaks are ⏎, which is no space in a number. */
    if (tx_read_strict_int(body, &number) && !(tx_traits_of(body) & TX_HAS_RAW_LINE_BREAK))
        return plan_numbered_capture(planner, number);

    size_t colon = tx_str_find_char(body, ':');
    tx_str name = tx_trim(tx_str_slice(body, 0, colon == TX_NOWHERE ? 0 : colon));
    const tx_prefix *prefix = tx_find_prefix(name, &step->is_required);
    if (prefix)
        return plan_prefixed(planner, prefix, tx_str_from(body, colon + 1));

    if (looks_special(body))
        return plan_special(planner, body);
    if (colon != TX_NOWHERE)
        return fail_unknown_prefix(planner, name);
    if (body.length == 0) {
        tx_set_error(planner->error, TX_ERROR_SYNTAX, "expected a name between '${' and '}'");
        return tx_at(planner->error, step->span);
    }
    if (step->holes.count == 0)
        return tx_plan_text(planner, body, 0, &step->subject) &&
               tx_plan_capture(planner, tx_value_text(&step->subject.constant), true);
    note_read(planner, TX_READ_STORE, TX_CAPTURES, &(tx_operand){.kind = TX_OPERAND_JOIN});
    return true;
}
