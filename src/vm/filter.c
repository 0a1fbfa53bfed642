/* Entity filters: ${_entity[BNpcID = 9020 && X > 100].Name} finds the first entity that passes.
 *
 * The definition is pasting. The filter is cut into tokens; for each entity, the tokens BNpcID and
 * X are replaced by its values; and `9020 = 9020 && 103.5 > 100` is computed as a pasted formula.
 *
 * That would compile once for every entity. So a VM compiles the filter once, as `□ = □ && □ > □`,
 * with a hole for each member and each literal number, and keeps it. The literals are holes because
 * they were usually pasted in: the next run may ask for `BNpcID = 9021`. The usual rule then holds:
 * run the code on an entity's values, and paste if one of them does not fit.
 *
 * Most entities fail a filter, so two shortcuts pass over those first. Neither ever accepts an
 * entity or reports an error; in doubt they leave it to the rule above.
 *
 * - A precheck is a part such as `BNpcID = 9020` that must hold for the whole to hold. It is tested
 *   straight on the entity's stored number.
 * - If the code loads only numbers, a tight loop fills its registers and runs it. */
#include "state/entity.h"
#include "syntax/arguments.h"
#include "vm/vm.h"

enum { LONGEST_COMPILED = 1024, MOST_PRECHECKS = 8 };

/* A member that the filter reads, and the token that stands for it. */
typedef struct member_use {
    size_t token;
    tx_invocation invocation;
    tx_member_form form;
    tx_value *numbers; /* its arguments, or NULL if one has to be computed */
} member_use;

/* A number or hex ID in the text, which may differ in the next run. */
typedef struct literal {
    tx_span span;
    tx_value *value;
    bool is_argument; /* of a method, so it must stay a decimal number */
} literal;

/* `member operator value`, without which one of the filter's alternatives is false. The
 * alternatives are the parts between its outermost ||s. */
typedef struct precheck {
    const tx_method *member;
    tx_member_form form;
    int property;               /* of a stored number */
    size_t next_alternative;    /* where that one's prechecks start */
    const tx_token *comparison; /* the value is the next token */
    double low, high;           /* in this run, the stored numbers that might pass */
    tx_str word;                /* or the text that passes an == */
    bool is_word_a_number;
} precheck;

struct tx_filter {
    tx_arena *arena;
    tx_str text;
    tx_tokens tokens;
    member_use *uses;
    size_t use_count;
    literal *literals; /* in the order of the text, once it is compiled */
    size_t literal_count;
    bool has_effects, has_computed_arguments;

    tx_scope scope;     /* that it was compiled in; without an engine if that failed */
    tx_formula formula; /* without code if it has to be pasted */
    tx_value *holes;    /* those of the uses come first */
    bool loads_only_numbers;
    precheck prechecks[MOST_PRECHECKS];
    size_t precheck_count;
    tx_arena own_arena;
};

/* ---- Reading ---- */

/* A member hides a function of the same name. A method's arguments are not the filter's tokens, and
 * a property is multiplied by a bracket that follows it. */
static tx_call_style find_member_or_function(const void *scope, tx_str word, const void **function,
                                             bool *has_effects)
{
    const tx_method *member = tx_find_method(TX_TOPIC_ENTITY_MEMBER, word);
    if (member)
        return member->ignores_args ? TX_NOT_A_CALL : TX_CALL_WITH_TEXT_ONLY;
    return tx_lexer_settings_for(scope).find_function(scope, word, function, has_effects);
}

static bool is_literal_byte(char c)
{
    return tx_is_digit(c) || c == '.' || (c >= 'A' && c <= 'F');
}

/* The length of the number or ID that the text starts with; 0 if there is none, or if a sign after
 * it could make it the start of an exponent. */
static size_t literal_length(tx_str text)
{
    size_t end = 0;
    while (end < text.length && is_literal_byte(text.data[end]))
        end++;
    if (end == 0 || !tx_is_digit(text.data[0]))
        return 0;
    bool has_sign = end < text.length && (text.data[end] == '+' || text.data[end] == '-');
    return has_sign && text.data[end - 1] == 'E' ? 0 : end;
}

static bool is_literal(const tx_filter *filter, tx_span span)
{
    return span.end > span.start &&
           literal_length(tx_str_from(filter->text, span.start)) == span.end - span.start;
}

/* Spares each entity the parsing of an argument that is just a number. */
static void fold_arguments(tx_filter *filter, tx_str masked, tx_str args, member_use *use)
{
    tx_splitter fields = tx_split(args, TX_STR(","));
    tx_value *value = use->numbers;
    size_t earlier_literals = filter->literal_count;
    for (tx_field field; tx_next_field(&fields, &field); value++) {
        tx_span span = tx_span_of(field.text, masked);
        double number;
        bool is_decimal = tx_read_decimal(field.text, &number);
        if (!is_decimal && !tx_read_integer_word(field.text, &number)) {
            use->numbers = NULL;
            filter->has_computed_arguments = true;
            filter->has_effects |= tx_str_has(field.text, '(');
            continue;
        }
        *value = (tx_value){"", 0, TX_NUMBER_TRAITS, number + 0.0};
        if (filter->literals && is_decimal && is_literal(filter, span))
            filter->literals[filter->literal_count++] = (literal){span, value, true};
    }
    /* Computed arguments come from the filter's own text, so that must not vary. */
    if (!use->numbers)
        filter->literal_count = earlier_literals;
}

/* Compiles a method's arguments. Unlike those in a placeholder they are not split within brackets,
 * so the commas there are hidden from the planner. */
static bool plan_use(tx_vm *vm, tx_filter *filter, char *masked, tx_span name, tx_span args,
                     member_use *use)
{
    for (size_t at = args.start, depth = 0; at < args.end; at++) {
        depth += masked[at] == '(';
        depth -= masked[at] == ')' && depth > 0;
        if (masked[at] == ',' && depth > 0)
            masked[at] = ';';
    }
    tx_step step = {0};
    tx_planner planner = tx_planner_in_run(vm, filter->text, &step);
    planner.arena = filter->arena;
    planner.masked.data = masked;
    tx_str arg_text = tx_str_in(planner.masked, args);
    if (!tx_plan_arguments(&planner, tx_str_in(planner.masked, name), arg_text, 0,
                           &use->invocation))
        return false;
    use->numbers = tx_arena_array(filter->arena, use->invocation.count, sizeof *use->numbers);
    if (!use->numbers)
        return tx_fail_memory(vm->call.error);
    fold_arguments(filter, planner.masked, arg_text, use);
    return true;
}

/* Leaves one word for each member, in place of its name and any arguments. */
static bool find_members(tx_vm *vm, tx_filter *filter, char *masked)
{
    tx_token *tokens = filter->tokens.at;
    size_t count = filter->tokens.count, kept = 0;
    for (size_t i = 0; i < count; i++) {
        tx_token token = tokens[i];
        bool is_call = token.kind == TX_T_FUNCTION && !token.function;
        bool is_name = is_call || (token.kind == TX_T_WORD && token.text.length > 0 &&
                                   !tx_is_digit(token.text.data[0]));
        const tx_method *member =
            is_name ? tx_find_method(TX_TOPIC_ENTITY_MEMBER, token.text) : NULL;
        if (member) {
            member_use *use = &filter->uses[filter->use_count++];
            *use = (member_use){kept, {.method = member}, tx_form_of_member(member), NULL};
            tx_span args = is_call ? tokens[i + 2].span : (tx_span){token.span.end, token.span.end};
            if (!plan_use(vm, filter, masked, token.span, args, use))
                return false;
        }
        if (is_call) {
            i += 3;
            token.kind = TX_T_WORD;
            token.span.end = tokens[i].span.end;
        }
        tokens[kept++] = token;
    }
    filter->tokens.count = kept;
    return true;
}

static bool read_filter(tx_vm *vm, tx_filter *filter)
{
    tx_str text = filter->text;
    tx_lexer_settings settings = tx_lexer_settings_for(&vm->scope);
    settings.find_function = find_member_or_function;
    vm->paste_count++;
    if (!tx_charge_work(vm, text.length * TX_WORK_PER_FILTER_BYTE) ||
        !tx_tokenize(text, tx_span_of(text, text), &settings, filter->arena, &filter->tokens,
                     vm->call.error))
        return false;
    filter->has_effects = filter->tokens.has_effects;
    filter->uses = tx_arena_array(filter->arena, filter->tokens.count, sizeof *filter->uses);
    char *masked = tx_arena_copy(filter->arena, text.data, text.length);
    return filter->uses && masked ? find_members(vm, filter, masked)
                                  : tx_fail_memory(vm->call.error);
}

/* ---- Testing an entity by pasting its members ---- */

/* Reads a member of vm->call.entity into vm->call.result. */
static inline bool run_member(tx_vm *vm, const tx_filter *filter, const member_use *use)
{
    if (!use->numbers)
        return tx_invoke(vm, &(tx_context){filter->text, NULL}, &use->invocation);
    vm->call.method = use->invocation.method;
    vm->call.args = use->numbers;
    vm->call.count = use->invocation.count;
    return vm->call.method->run(&vm->call);
}

static bool paste_member(tx_vm *vm, tx_filter *filter, const member_use *use)
{
    tx_value *value = &vm->call.result;
    if (!run_member(vm, filter, use) || !tx_print(vm, value))
        return false;
    char *word = tx_scratch(&vm->call, value->length, 1);
    if (word)
        filter->tokens.at[use->token].text =
            (tx_str){word, tx_drop_spaces(tx_value_text(value), word)};
    return word != NULL;
}

static bool test_by_pasting(tx_vm *vm, tx_filter *filter, tx_outcome *outcome)
{
    if (!filter->uses && !read_filter(vm, filter))
        return false;
    for (size_t i = 0; i < filter->use_count; i++)
        if (!paste_member(vm, filter, &filter->uses[i]))
            return false;
    tx_arena_reset(&vm->formula_arena);
    return tx_evaluate_tokens(vm, filter->text, &filter->tokens, outcome);
}

/* ---- Compiling ---- */

static void add_literal(tx_filter *filter, literal added)
{
    size_t at = filter->literal_count++;
    for (; at > 0 && filter->literals[at - 1].span.start > added.span.start; at--)
        filter->literals[at] = filter->literals[at - 1];
    filter->literals[at] = added;
}

/* Turns the members and literals into holes. Returns false if a member has a sign before it in a
 * filter with an ==, since the sign would then be part of the text that is compared. */
static bool make_holes(tx_filter *filter)
{
    tx_tokens *tokens = &filter->tokens;
    bool compares_text = false;
    for (size_t i = 0; i < tokens->count; i++)
        compares_text |= tokens->at[i].kind == TX_T_SAME_TEXT;
    tokens->hole_count = filter->use_count;
    for (size_t i = 0, use = 0; i < tokens->count; i++) {
        tx_token *token = &tokens->at[i];
        bool is_signed_text = compares_text && i > 0 && tx_is_sign(token[-1].kind);
        if (use < filter->use_count && filter->uses[use].token == i) {
            if (is_signed_text)
                return false;
            token->kind = TX_T_HOLE;
            token->hole = (uint32_t)use++;
        } else if (token->kind == TX_T_WORD && !is_signed_text && is_literal(filter, token->span)) {
            token->kind = TX_T_HOLE;
            token->hole = (uint32_t)tokens->hole_count++;
            add_literal(filter, (literal){token->span, &filter->holes[token->hole], false});
        }
    }
    return true;
}

/* The member that a hole stands for, or NULL if it stands for a literal. */
static const member_use *use_of(const tx_filter *filter, uint32_t hole)
{
    return hole < filter->use_count ? &filter->uses[hole] : NULL;
}

static bool loads_number(const tx_filter *filter, const tx_load *load)
{
    const member_use *use = use_of(filter, load->hole);
    return load->shape == TX_SHAPE_NUMBER && (!use || use->form >= TX_MEMBER_NUMBER);
}

static bool is_ordering(tx_token_kind kind)
{
    return kind == TX_T_EQUAL || kind == TX_T_LESS || kind == TX_T_AT_MOST ||
           kind == TX_T_GREATER || kind == TX_T_AT_LEAST;
}

/* A word that is no number fails unless it is the whole of one side of an ==. */
static bool is_compared_as_text(const tx_token *word, bool is_first)
{
    tx_token_kind before = is_first ? TX_T_END : word[-1].kind, after = word[1].kind;
    if (before == TX_T_SAME_TEXT)
        return after == TX_T_AND || after == TX_T_OR || tx_closes_group(after);
    return after == TX_T_SAME_TEXT &&
           (before == TX_T_AND || before == TX_T_OR || tx_opens_group(before));
}

static bool is_sure_to_succeed(const tx_scope *scope, const tx_token *token, bool is_first)
{
    static const tx_token_kind harmless[] = {
        TX_T_AND,  TX_T_OR,   TX_T_NOT,  TX_T_UNEQUAL, TX_T_SAME_TEXT, TX_T_PLUS, TX_T_MINUS,
        TX_T_SIGN, TX_T_HOLE, TX_T_OPEN, TX_T_CLOSE,   TX_T_COMMA,     TX_T_END};
    if (token->kind == TX_T_FUNCTION)
        return token->function == tx_scope_function(scope, TX_STR("d")) ||
               token->function == tx_scope_function(scope, TX_STR("abs"));
    if (token->kind == TX_T_WORD)
        return is_compared_as_text(token, is_first) && !tx_scope_name(scope, token->text) &&
               !tx_str_has(token->text, '.') && token->text.length > 0 &&
               !tx_is_digit(token->text.data[0]);
    for (size_t i = 0; i < TX_COUNT(harmless); i++)
        if (token->kind == harmless[i])
            return true;
    return is_ordering(token->kind);
}

/* Whether no entity can make the filter fail. Only then may it have prechecks, since an entity that
 * a precheck rejects never meets the other parts, and their error would go unreported. */
static bool cannot_fail(const tx_scope *scope, const tx_filter *filter)
{
    for (size_t i = 0; i < filter->formula.load_count; i++) {
        const tx_load *load = &filter->formula.loads[i];
        if (!loads_number(filter, load) && load->shape != TX_SHAPE_SAME_AS_WORD &&
            load->shape != TX_SHAPE_SAME_AS_HOLE)
            return false;
    }
    for (size_t i = 0; i < filter->use_count; i++)
        if (filter->uses[i].form == TX_MEMBER_TEXT &&
            !filter->uses[i].invocation.method->ignores_args)
            return false;
    for (size_t i = 0; i < filter->tokens.count; i++)
        if (!is_sure_to_succeed(scope, &filter->tokens.at[i], i == 0))
            return false;
    return true;
}

static void add_precheck(tx_filter *filter, const tx_token *member)
{
    const member_use *use = member->kind == TX_T_HOLE ? use_of(filter, member->hole) : NULL;
    bool is_literal_value = member[2].kind == TX_T_HOLE && !use_of(filter, member[2].hole);
    if (!use || filter->precheck_count == MOST_PRECHECKS)
        return;
    if (member[1].kind == TX_T_SAME_TEXT
            ? use->form <= TX_MEMBER_NAME && (is_literal_value || member[2].kind == TX_T_WORD)
            : use->form >= TX_MEMBER_STORED && is_literal_value && is_ordering(member[1].kind))
        filter->prechecks[filter->precheck_count++] =
            (precheck){.member = use->invocation.method,
                       .form = use->form,
                       .property = use->invocation.method->variant,
                       .comparison = member + 1};
}

/* Finds the prechecks, which are the parts of three tokens between the outermost &&s and ||s.
 * Returns false if some alternative has none, since the others could then reject nothing. */
static bool find_prechecks(tx_filter *filter)
{
    const tx_token *tokens = filter->tokens.at;
    for (size_t i = 0, start = 0, depth = 0, first = 0; i < filter->tokens.count; i++) {
        tx_token_kind kind = tokens[i].kind;
        depth += kind == TX_T_OPEN;
        depth -= kind == TX_T_CLOSE && depth > 0;
        if (kind != TX_T_END && (depth > 0 || (kind != TX_T_AND && kind != TX_T_OR)))
            continue;
        if (i - start == 3)
            add_precheck(filter, &tokens[start]);
        start = i + 1;
        if (kind != TX_T_AND && first == filter->precheck_count)
            return false;
        for (; kind != TX_T_AND && first < filter->precheck_count; first++)
            filter->prechecks[first].next_alternative = filter->precheck_count;
    }
    return true;
}

static void find_shortcuts(const tx_scope *scope, tx_filter *filter)
{
    const tx_code *code = filter->formula.code;
    if (!code || code->y != TX_NO_REGISTER || filter->has_computed_arguments)
        return;
    filter->loads_only_numbers = code->is_quick;
    for (size_t i = 0; i < filter->formula.load_count; i++)
        filter->loads_only_numbers &= loads_number(filter, &filter->formula.loads[i]);
    if (!cannot_fail(scope, filter) || !find_prechecks(filter))
        filter->precheck_count = 0;
}

/* Gives the filter its code, and fails only when out of memory. A filter with any other fault gets
 * no code, so that pasting reports it. Nor does one that calls random() or the host, since a retry
 * would make those calls twice. */
static bool compile_tokens(tx_vm *vm, tx_filter *filter)
{
    filter->holes = tx_arena_array(filter->arena, filter->tokens.count, sizeof *filter->holes);
    if (!filter->holes)
        return tx_fail_memory(vm->call.error);
    if (filter->has_effects || !make_holes(filter))
        return true;
    tx_arena_reset(&vm->formula_arena);
    tx_error error;
    tx_compiler compiler = {.scope = &vm->scope, .arena = &vm->formula_arena, .error = &error};
    if (!tx_build_graph(&compiler, filter->text, &filter->tokens) ||
        !tx_keep_formula(&compiler, filter->arena, &filter->formula))
        return error.code != TX_ERROR_MEMORY || tx_fail_memory(vm->call.error);
    find_shortcuts(&vm->scope, filter);
    return true;
}

/* Compiles the text into a cache entry. If that fails, the entry is left so that no look-up finds
 * it. */
static bool compile_filter(tx_vm *vm, tx_filter *filter, tx_str text)
{
    tx_arena_reset(&filter->own_arena);
    *filter = (tx_filter){.arena = &filter->own_arena, .own_arena = filter->own_arena};
    filter->text = (tx_str){tx_arena_copy(filter->arena, text.data, text.length), text.length};
    filter->literals = tx_arena_array(filter->arena, text.length / 2 + 1, sizeof *filter->literals);
    if (!filter->text.data || !filter->literals)
        return tx_fail_memory(vm->call.error);
    if (!read_filter(vm, filter) || !compile_tokens(vm, filter))
        return false;
    filter->scope = vm->scope;
    return true;
}

/* ---- The cache ---- */

/* Whether the text is the filter's own but for its literals, which then hold the new values. */
static bool take_literals(tx_filter *filter, tx_str text)
{
    size_t compared = 0;
    for (size_t i = 0; i < filter->literal_count; i++) {
        const literal *next = &filter->literals[i];
        tx_str before = tx_str_slice(filter->text, compared, next->span.start);
        if (!tx_str_starts(text, before))
            return false;
        text = tx_str_from(text, before.length);
        size_t length = literal_length(text);
        *next->value = tx_value_of(tx_str_slice(text, 0, length));
        if (length == 0 || (next->is_argument && !(next->value->traits & TX_IS_NUMBER)))
            return false;
        text = tx_str_from(text, length);
        compared = next->span.end;
    }
    return tx_str_equal(text, tx_str_from(filter->text, compared));
}

static bool is_same_scope(const tx_scope *a, const tx_scope *b)
{
    return a->engine == b->engine && a->version == b->version && a->is_for_game == b->is_for_game;
}

/* The cache is in order of use, and its last filter is the one that is replaced. */
static tx_filter *compiled_filter(tx_vm *vm, tx_str text)
{
    size_t at = 0;
    bool is_known = false;
    for (tx_filter *cached; (cached = vm->filters[at]) != NULL; at++) {
        is_known = is_same_scope(&cached->scope, &vm->scope) && take_literals(cached, text);
        if (is_known || at == TX_CACHED_FILTERS - 1)
            break;
    }
    tx_filter *filter = vm->filters[at];
    if (!filter) {
        filter = tx_alloc_zeroed(&vm->engine->allocator, sizeof *filter);
        if (!filter)
            return tx_fail_memory(vm->call.error), NULL;
        tx_arena_init(&filter->own_arena, &vm->engine->allocator, NULL, 0);
    }
    for (; at > 0; at--)
        vm->filters[at] = vm->filters[at - 1];
    vm->filters[0] = filter;
    return is_known || (compile_filter(vm, filter, text) && take_literals(filter, text)) ? filter
                                                                                         : NULL;
}

void tx_free_filters(tx_vm *vm)
{
    for (size_t i = 0; i < TX_CACHED_FILTERS && vm->filters[i]; i++) {
        tx_arena_free(&vm->filters[i]->own_arena);
        tx_free(&vm->engine->allocator, vm->filters[i], sizeof(tx_filter));
    }
}

/* ---- Searching ---- */

/* Works out what a precheck lets through in this run, and returns false if that cannot be told. The
 * margin covers the rounding of a printed value, and the tolerance of comparisons. */
static bool prepare_precheck(const tx_scope *scope, const tx_filter *filter, precheck *check)
{
    const tx_token *token = check->comparison + 1;
    tx_token_kind kind = check->comparison->kind;
    tx_value value =
        token->kind == TX_T_HOLE ? filter->holes[token->hole] : tx_value_of(token->text);
    double margin = 1e-3 + 1e-6 * fabs(value.number);
    check->low = kind == TX_T_LESS || kind == TX_T_AT_MOST ? -INFINITY : value.number - margin;
    check->high = kind == TX_T_GREATER || kind == TX_T_AT_LEAST ? INFINITY : value.number + margin;
    check->word = tx_value_text(&value);
    check->is_word_a_number = value.traits & TX_IS_NUMBER;
    return check->is_word_a_number || !tx_is_named_number(scope, check->word);
}

/* Whether this run's literals are what the shortcuts rely on: numbers where numbers are needed, and
 * too small to overflow. */
static bool prepare_shortcuts(const tx_scope *scope, tx_filter *filter)
{
    for (size_t i = 0; i < filter->literal_count; i++)
        if (filter->literals[i].value->number > 1e30)
            return false;
    for (size_t i = 0; i < filter->formula.load_count; i++) {
        const tx_load *load = &filter->formula.loads[i];
        if (load->shape == TX_SHAPE_NUMBER && !use_of(filter, load->hole) &&
            !(filter->holes[load->hole].traits & TX_IS_NUMBER))
            return false;
    }
    for (size_t i = 0; i < filter->precheck_count; i++)
        if (!prepare_precheck(scope, filter, &filter->prechecks[i]))
            return false;
    return filter->precheck_count > 0 || filter->loads_only_numbers;
}

static TX_NOINLINE bool differs_without_spaces(tx_call *call, tx_str text, tx_str word)
{
    size_t at = 0, matched = 0;
    while (at < text.length &&
           (text.data[at] == ' ' || (matched < word.length && text.data[at] == word.data[matched])))
        matched += text.data[at++] != ' ';
    tx_note_scan(call, at);
    return at < text.length || matched < word.length;
}

/* The value of an entity's member that takes no arguments, or NULL if reading it fails. */
static TX_NOINLINE const tx_value *property_of(tx_call *call, const tx_method *member,
                                               const tx_entity *entity)
{
    call->entity = entity;
    call->method = member;
    return member->run(call) ? &call->result : NULL;
}

/* Whether an == is sure to be false. Against a number, only a number is judged here, since a word
 * such as `pi` turns into one. A number with a sign in it is not, since the game rejects 1E+20. */
static inline bool is_other_text(tx_call *call, const precheck *check, const tx_entity *entity)
{
    const tx_value *value =
        check->form == TX_MEMBER_NAME ? &entity->name : property_of(call, check->member, entity);
    if (!value || value->traits & (TX_IS_UNPRINTED | TX_HAS_LINE_BREAK | TX_HAS_RAW_LINE_BREAK) ||
        (value->traits & TX_IS_NUMBER ? tx_length_before(tx_value_text(value), "+-") < value->length
                                      : check->is_word_a_number))
        return false;
    return value->length > check->word.length
               ? differs_without_spaces(call, tx_value_text(value), check->word)
               : !tx_str_equal(tx_value_text(value), check->word);
}

static inline bool fails(tx_call *call, const precheck *check, const tx_entity *entity)
{
    if (check->form <= TX_MEMBER_NAME)
        return is_other_text(call, check, entity);
    double number = entity->numbers[check->property];
    return number < check->low || number > check->high;
}

/* Whether the entity fails a precheck of every alternative. */
static inline bool fails_prechecks(tx_call *call, const tx_filter *filter, const tx_entity *entity)
{
    for (size_t at = 0; at < filter->precheck_count;) {
        const precheck *check = &filter->prechecks[at++];
        if (fails(call, check, entity)) {
            at = check->next_alternative;
            if (at == filter->precheck_count)
                return true;
        } else if (at == check->next_alternative) {
            break;
        }
    }
    return false;
}

static inline bool load_number(tx_vm *vm, const tx_filter *filter, uint32_t hole,
                               const tx_entity *entity, double *number)
{
    const member_use *use = use_of(filter, hole);
    if (!use) {
        *number = filter->holes[hole].number;
        return true;
    }
    if (use->form >= TX_MEMBER_STORED) {
        *number = entity->numbers[use->invocation.method->variant];
        return use->form == TX_MEMBER_STORED || tx_round_coordinate(number);
    }
    vm->call.entity = entity;
    bool is_read = run_member(vm, filter, use);
    *number = vm->call.result.number;
    return is_read && vm->call.result.traits & TX_IS_NUMBER;
}

/* Whether the code rejects the entity. The caller has put the code's constants in the frame. */
static inline bool computes_to_false(tx_vm *vm, const tx_filter *filter, const tx_entity *entity)
{
    const tx_formula *formula = &filter->formula;
    double *registers = vm->machine.frame + tx_first_pasted(formula->code), result;
    for (size_t i = 0; i < formula->load_count; i++)
        if (!load_number(vm, filter, formula->loads[i].hole, entity, &registers[i]))
            return false;
    return tx_run_quick(&vm->machine, tx_instructions(formula->code), NULL, &result, NULL) ==
               TX_OK &&
           fabs(result) < TX_TOLERANCE;
}

/* Moves the cursor past the state's entities that the filter is sure to reject. */
static TX_NOINLINE bool skip_rejected(tx_vm *vm, const tx_filter *filter, tx_entity_cursor *cursor)
{
    if (filter->loads_only_numbers && !tx_open_frame(vm, filter->formula.code))
        return false;
    size_t skipped = 0;
    for (const tx_entity *entity; (entity = tx_entity_after(vm->state, cursor->last)); skipped++) {
        if (!fails_prechecks(&vm->call, filter, entity) &&
            !(filter->loads_only_numbers && computes_to_false(vm, filter, entity)))
            break;
        cursor->last = entity;
    }
    return tx_charge_scan(&vm->call,
                          (uint64_t)skipped * (TX_SCAN_PER_ENTITY + 4 * filter->tokens.count));
}

static tx_attempt test_compiled(tx_vm *vm, const tx_filter *filter, tx_outcome *outcome)
{
    tx_call *call = &vm->call;
    if (!filter || !filter->formula.code)
        return TX_ATTEMPT_MISFIT;
    if (!tx_charge_work(vm, filter->tokens.count))
        return TX_ATTEMPT_FAILED;
    for (size_t i = 0; i < filter->use_count; i++) {
        if (!run_member(vm, filter, &filter->uses[i]))
            return call->error->code == TX_ERROR_MEMORY || call->error->code == TX_ERROR_HOST
                       ? TX_ATTEMPT_FAILED
                       : TX_ATTEMPT_MISFIT;
        filter->holes[i] = call->result;
        if (!tx_charge_scan(call, call->result.length))
            return TX_ATTEMPT_FAILED;
    }
    return tx_try_formula(vm, &filter->formula, filter->holes, outcome);
}

static bool search(tx_vm *vm, tx_str text, tx_entity_cursor *cursor, const tx_entity **found)
{
    if (!tx_check_length(vm->engine, text, vm->call.error))
        return false;
    tx_filter pasted = {.arena = vm->call.arena, .text = text}, *compiled = NULL;
    if (vm->always_pastes || text.length > LONGEST_COMPILED
            ? !read_filter(vm, &pasted)
            : !(compiled = compiled_filter(vm, text)))
        return false;
    bool has_shortcuts = compiled && prepare_shortcuts(&vm->scope, compiled);
    for (tx_outcome outcome = {0}; fabs(outcome.value.x) < TX_TOLERANCE;) {
        bool can_skip = has_shortcuts && !cursor->past_state;
        if ((can_skip && !skip_rejected(vm, compiled, cursor)) ||
            !tx_next_entity(&vm->call, cursor, found))
            return false;
        if (!*found)
            return true;
        vm->call.entity = *found;
        tx_attempt attempt = test_compiled(vm, compiled, &outcome);
        if (attempt == TX_ATTEMPT_FAILED ||
            (attempt != TX_ATTEMPT_SUCCEEDED && !test_by_pasting(vm, &pasted, &outcome)) ||
            !tx_require_number(vm, &outcome))
            return false;
    }
    return true;
}

bool tx_filter_entities(tx_call *call, tx_str text, tx_entity_cursor *cursor,
                        const tx_entity **found)
{
    tx_vm *vm = tx_vm_of(call);
    const tx_reporter *reporter = vm->reporter;
    vm->reporter = NULL; /* the steps for every entity would bury the rest */
    bool succeeded = search(vm, text, cursor, found);
    vm->reporter = reporter;
    return succeeded || tx_blame_pasted(vm, text, (tx_span){0, 0});
}
