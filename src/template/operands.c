/* The parts of a body as operands. */
#include "base/suggest.h"
#include "state/lookup.h"
#include "syntax/arguments.h"
#include "template/binder.h"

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

tx_holes tx_holes_in(const tx_binder *binder, tx_str slice)
{
    const tx_holes *all = &binder->step->holes;
    if (all->count == 0)
        return *all;
    tx_span span = tx_span_of(slice, binder->masked);
    size_t first = holes_before(all, span.start);
    return (tx_holes){all->at + first, holes_before(all, span.end) - first};
}

void tx_claim(tx_binder *binder, tx_str slice, uint32_t forbidden)
{
    tx_holes holes = tx_holes_in(binder, slice);
    for (size_t i = 0; i < holes.count; i++)
        holes.at[i].forbidden |= forbidden;
    binder->claimed += holes.count;
}

tx_operand tx_constant_operand(tx_str text)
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

static bool bind_literal(tx_binder *binder, tx_span span, unsigned options, tx_operand *operand)
{
    tx_str text = tx_str_in(binder->source, span);
    if (options & TX_UNESCAPE && !tx_unescape(binder->arena, &text))
        return tx_fail_memory(binder->error);
    *operand = tx_constant_operand(text);
    uint32_t to_convert = TX_HAS_RAW_LINE_BREAK | (options & TX_FINAL ? TX_HAS_LINE_BREAK : 0U);
    if (text.length == 0 ||
        (!(operand->constant.traits & to_convert) && !(options & TX_DROP_SPACES)))
        return true;

    tx_builder copy = tx_builder_in(binder->arena, SIZE_MAX / 8);
    tx_add_marking_line_breaks(&copy, text);
    text = tx_builder_finish(&copy);
    if (copy.status != TX_OK)
        return tx_fail_memory(binder->error);
    if (options & TX_DROP_SPACES)
        text.length = tx_drop_spaces(text, copy.data);
    *operand = tx_constant_operand(options & TX_FINAL ? with_final_line_breaks(text) : text);
    return true;
}

bool tx_plan_text(tx_binder *binder, tx_str slice, unsigned options, tx_operand *operand)
{
    tx_span span = tx_span_of(slice, binder->masked);
    tx_holes holes = tx_holes_in(binder, slice);
    if (holes.count == 0)
        return bind_literal(binder, span, options, operand);
    bool trims = options & TX_TRIM;
    if (holes.at[0].span.start == span.start && holes.at[0].span.end == span.end) {
        *operand = (tx_operand){TX_OPERAND_REGISTER, trims, .step = holes.at[0].step};
        return true;
    }

    tx_operand *pieces = tx_arena_array(binder->arena, 2 * holes.count + 1, sizeof *pieces);
    if (!pieces)
        return tx_fail_memory(binder->error);
    size_t count = 0;
    for (size_t i = 0; i <= holes.count; i++) {
        tx_span literal = {i > 0 ? holes.at[i - 1].span.end : span.start,
                           i < holes.count ? holes.at[i].span.start : span.end};
        if (literal.start < literal.end &&
            !bind_literal(binder, literal, options, &pieces[count++]))
            return false;
        if (i < holes.count)
            pieces[count++] = (tx_operand){TX_OPERAND_REGISTER, .step = holes.at[i].step};
    }
    *operand = (tx_operand){TX_OPERAND_JOIN, trims, .pieces = pieces, .piece_count = count};
    return true;
}

bool tx_plan_name(tx_binder *binder, tx_str name)
{
    tx_step *step = binder->step;
    if (!tx_plan_text(binder, name, TX_TRIM, &step->subject))
        return false;
    if (step->subject.kind == TX_OPERAND_CONSTANT)
        step->hash = tx_name_hash(step->store, tx_value_text(&step->subject.constant));
    tx_note_read(binder, TX_READ_STORE, step->store, &step->subject);
    return true;
}

void tx_note_read(const tx_binder *binder, tx_read_kind kind, tx_store store,
                  const tx_operand *name)
{
    if (!binder->workshop || !binder->workshop->reporter)
        return;
    bool is_known = name->kind == TX_OPERAND_CONSTANT;
    tx_report_read(binder->workshop->reporter, kind, (int)store,
                   is_known ? tx_value_text(&name->constant) : (tx_str){NULL, 0},
                   binder->step->span);
}

tx_invocation *tx_add_invocations(tx_binder *binder, size_t count)
{
    tx_step *step = binder->step;
    step->invocations = tx_arena_zeroed(binder->arena, count, sizeof *step->invocations);
    step->invocation_count = count;
    return step->invocations ? step->invocations : (tx_fail_memory(binder->error), NULL);
}

const tx_method *tx_plan_method_name(tx_binder *binder, tx_topic_kind kind, tx_str name)
{
    static const char *const nouns[] = {
        [TX_TOPIC_STRING_FUNCTION] = "string function", [TX_TOPIC_LIST_METHOD] = "list method",
        [TX_TOPIC_DICT_METHOD] = "dict method",         [TX_TOPIC_TABLE_METHOD] = "table method",
        [TX_TOPIC_ENTITY_MEMBER] = "entity property",   [TX_TOPIC_SPECIAL_NAME] = "special name",
    };
    const tx_method *method = tx_find_method(kind, name);
    if (method)
        return method;
    tx_set_error(binder->error, TX_ERROR_NAME, "unknown %s '%.*s'", nouns[kind], TX_QUOTE(name));
    tx_suggestion suggestion = tx_suggestion_for(name);
    for (size_t i = 0; (method = tx_method_at(kind, i)) != NULL; i++)
        tx_consider_names(&suggestion, method->topic.names);
    tx_suggest(binder->error, &suggestion);
    tx_blame_slice(binder, name);
    return NULL;
}

static bool fail_count(tx_binder *binder, tx_str name, tx_str args, const tx_invocation *invocation)
{
    const tx_method *method = invocation->method;
    bool has_surplus = invocation->count > method->max_args;
    tx_set_error(binder->error, TX_ERROR_ARGUMENTS, "too %s arguments for '%.*s': %lu given",
                 has_surplus ? "many" : "few", TX_QUOTE(name), (unsigned long)invocation->count);
    tx_set_hint(binder->error, "it is %.*s(%s)", TX_QUOTE(tx_first_name(method->topic.names)),
                method->topic.params);
    binder->is_beyond_repair = has_surplus && method->max_args > 0;
    size_t length =
        args.length > 0 ? (size_t)(args.data - name.data) + args.length + 1 : name.length;
    return tx_blame_slice(binder, (tx_str){name.data, length});
}

static void claim_arguments(tx_binder *binder, tx_str args, size_t count, uint32_t forbidden)
{
    if (tx_holes_in(binder, args).count == 0)
        return;
    /* A blank value could leave no argument at all, put a quote at the edge of one, or bring two
     * underscores together. */
    if (count == 1 || tx_str_has(args, '"') || tx_str_has(args, '\'') || tx_str_has(args, '_'))
        forbidden |= TX_IS_BLANK;
    binder->must_paste |= tx_str_find(args, TX_STR("__")) != TX_NOWHERE;
    tx_claim(binder, args, forbidden | TX_HAS_COMMA | TX_HAS_QUOTE | TX_HAS_ESCAPE);
}

bool tx_plan_arguments(tx_binder *binder, tx_str name, tx_str args, uint32_t forbidden,
                       tx_invocation *invocation)
{
    const tx_method *method = invocation->method;
    if (method->ignores_args)
        return true;
    tx_field field;
    for (tx_splitter fields = tx_split(args, TX_STR(",")); tx_next_field(&fields, &field);)
        invocation->count++;
    size_t count = invocation->count;
    if (count < method->min_args || (count > method->max_args && method->max_args != TX_ANY_COUNT))
        return fail_count(binder, name, args, invocation);
    claim_arguments(binder, args, count, forbidden);

    tx_operand *operands = tx_arena_array(binder->arena, count, sizeof *operands);
    if (!operands)
        return tx_fail_memory(binder->error);
    invocation->args = operands;
    tx_splitter fields = tx_split(args, TX_STR(","));
    for (size_t i = 0; tx_next_field(&fields, &field); i++) {
        unsigned options = TX_UNESCAPE | (field.quoted ? 0U : TX_TRIM);
        if (method->formula_args & TX_ARG(i < 31 ? i : 31)
                ? !tx_plan_formula(binder, field.text, TX_SITE_ARGUMENT, &operands[i])
                : !tx_plan_text(binder, field.text, options, &operands[i]))
            return false;
    }
    return true;
}
