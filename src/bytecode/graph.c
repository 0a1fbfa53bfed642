#include "bytecode/graph.h"

#include "bytecode/rounding.h"
#include "bytecode/trigonometry.h"

/* The first value of every graph. It stands in for whatever there was no memory for. */
enum { FAILED = 0 };

/* A constant or an index lies in the words of the first two operands. */
static size_t word_count(const tx_graph_value *value)
{
    return value->count < 2 ? 2 : value->count;
}

static inline uint32_t hash_of(const tx_graph_value *value)
{
    const tx_ref *words = tx_operands_of(value);
    uint64_t sum = words[0] + ((uint64_t)words[1] << 21) + ((uint64_t)value->op << 50);
    for (size_t i = 2; i < value->count; i++)
        sum = sum * 0x01000193 + words[i];
    return (uint32_t)((sum ^ sum >> 29) * 0x9E3779B97F4A7C15U >> 32);
}

static inline bool same_value(const tx_graph_value *a, const tx_graph_value *b)
{
    if (a->op != b->op || a->count != b->count ||
        (a->op == TX_OP_CALL && a->call->callee != b->call->callee))
        return false;
    for (size_t i = 0; i < word_count(a); i++)
        if (tx_operands_of(a)[i] != tx_operands_of(b)[i])
            return false;
    return true;
}

/* Where the value's twin is, or else where it would go. */
static TX_INLINE tx_ref *slot_for(const tx_graph *graph, const tx_graph_value *value)
{
    size_t mask = 2 * graph->capacity - 1, at = hash_of(value) & mask;
    while (graph->table[at] != FAILED && !same_value(&graph->values[graph->table[at]], value))
        at = (at + 1) & mask;
    return &graph->table[at];
}

static inline bool is_shareable(const tx_graph_value *value)
{
    if (value->op == TX_OP_CALL)
        return !tx_has_effects(value->call->callee);
    return value->op != TX_VALUE_SECOND && value->op != TX_VALUE_PASTED;
}

static TX_NOINLINE bool resize(tx_graph *graph, size_t capacity)
{
    tx_graph_value *values = tx_arena_array(graph->arena, capacity, sizeof *values);
    tx_ref *table = tx_arena_zeroed(graph->arena, 2 * capacity, sizeof *table);
    graph->out_of_memory |= !values || !table;
    if (graph->out_of_memory)
        return false;
    if (graph->count > 0)
        memcpy(values, graph->values, graph->count * sizeof *values);
    graph->values = values;
    graph->table = table;
    graph->capacity = capacity;
    for (tx_ref ref = FAILED + 1; ref < graph->count; ref++)
        if (is_shareable(&values[ref]))
            *slot_for(graph, &values[ref]) = ref;
    return true;
}

bool tx_graph_init(tx_graph *graph, tx_arena *arena, size_t expected_values)
{
    *graph = (tx_graph){.arena = arena};
    size_t capacity = 16;
    while (capacity < expected_values + 4)
        capacity *= 2;
    if (!resize(graph, capacity))
        return false;
    graph->values[graph->count++] = (tx_graph_value){.op = TX_VALUE_CONSTANT, .constant = NAN};
    return true;
}

/* Returns the equal value that the graph has, or else adds this one and leaves room for its second
 * result. */
static TX_INLINE tx_ref intern(tx_graph *graph, const tx_graph_value *value)
{
    if (graph->count + 2 > graph->capacity && !resize(graph, 2 * graph->capacity))
        return FAILED;
    if (is_shareable(value)) {
        tx_ref *slot = slot_for(graph, value);
        if (*slot != FAILED)
            return *slot;
        *slot = (tx_ref)graph->count;
    }
    /* Word by word, as it was just written: a wider read would wait for those writes. */
    tx_graph_value *added = &graph->values[graph->count];
    added->op = value->op;
    added->count = value->count;
    added->operands[0] = value->operands[0];
    added->operands[1] = value->operands[1];
    if (value->count > 2)
        memcpy(added->operands, value->operands, sizeof added->operands);
    return (tx_ref)graph->count++;
}

static tx_refs intern_pair(tx_graph *graph, const tx_graph_value *value)
{
    size_t before = graph->count;
    tx_ref first = intern(graph, value);
    if (graph->count > before)
        graph->values[graph->count++] = (tx_graph_value){.op = TX_VALUE_SECOND};
    return (tx_refs){first, first == FAILED ? FAILED : first + 1};
}

tx_ref tx_constant(tx_graph *graph, double number)
{
    if (!isfinite(number))
        return FAILED;
    tx_graph_value value = {.op = TX_VALUE_CONSTANT, .operands = {0}};
    value.constant = number;
    return intern(graph, &value);
}

tx_ref tx_input(tx_graph *graph, uint32_t slot)
{
    return intern(graph, &(tx_graph_value){.op = TX_VALUE_INPUT, .operands = {slot}});
}

tx_ref tx_pasted(tx_graph *graph)
{
    return intern(graph,
                  &(tx_graph_value){.op = TX_VALUE_PASTED, .operands = {graph->pasted_count++}});
}

/* ---- Simplifying. No rule here changes a result, or whether it fails. ---- */

static bool is_comparison(uint32_t op)
{
    return op == TX_OP_ABOVE || op == TX_OP_NOT_ABOVE || op == TX_OP_EQUAL || op == TX_OP_UNEQUAL;
}

static bool has_exact_reciprocal(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits << 12 == 0 && fabs(number) > 1e-300 && fabs(number) < 1e300; /* a power of two */
}

/* A leading minus applies to a whole product, as in -t / 8, but its constant can take it. */
static void negate_factor(tx_graph *graph, tx_graph_value *negation)
{
    tx_graph_value product = graph->values[negation->operands[0]];
    if (product.op != TX_OP_MUL && product.op != TX_OP_DIV)
        return;
    double factor;
    for (size_t i = 0; i < 2; i++) {
        if (tx_is_constant(graph, product.operands[i], &factor)) {
            product.operands[i] = tx_constant(graph, -factor);
            *negation = product;
            return;
        }
    }
}

/* A comparison needs its operand rounded only when the two are nearly equal, which is rare. */
static void round_only_if_near(tx_graph *graph, tx_ref operands[2])
{
    size_t side = graph->values[operands[0]].op != TX_OP_ROUND_15;
    if (graph->values[operands[side]].op != TX_OP_ROUND_15)
        return;
    tx_ref exact = graph->values[operands[side]].operands[0];
    operands[side] = intern(graph, &(tx_graph_value){.op = TX_OP_ROUND_15_NEAR,
                                                     .count = 2,
                                                     .operands = {exact, operands[1 - side]}});
}

/* Rewrites the value as a cheaper one that is equal, if there is one. */
static void simplify(tx_graph *graph, tx_graph_value *value)
{
    static const tx_op powers[] = {TX_OP_SQUARE, TX_OP_CUBE, TX_OP_FOURTH_POWER, TX_OP_FIFTH_POWER};
    tx_ref *operands = value->operands;
    double b;
    if (is_comparison(value->op)) {
        round_only_if_near(graph, operands);
    } else if (value->op == TX_OP_NEGATE) {
        negate_factor(graph, value);
    } else if (value->op == TX_OP_POWER && tx_is_constant(graph, operands[1], &b) && b >= 2 &&
               b <= 5 && b == rint(b)) {
        *value = (tx_graph_value){.op = powers[(int)b - 2], .count = 1, .operands = {operands[0]}};
    } else if (value->op == TX_OP_DIV && tx_is_constant(graph, operands[1], &b) &&
               has_exact_reciprocal(b)) {
        value->op = TX_OP_MUL;
        operands[1] = tx_constant(graph, 1 / b);
    }
}

static TX_NOINLINE tx_ref fold(tx_graph *graph, tx_op op, const tx_ref *operands)
{
    double known[TX_MOST_OPERANDS] = {0};
    for (uint32_t i = 0; i < tx_op_arity(op); i++)
        known[i] = graph->values[operands[i]].constant;
    return tx_constant(graph, tx_apply(op, known));
}

static tx_ref add_instruction(tx_graph *graph, tx_op op, const tx_ref *operands)
{
    tx_graph_value value = {.op = op, .count = tx_op_arity(op), .operands = {0}};
    bool all_known = true;
    for (uint32_t i = 0; i < value.count; i++) {
        if (operands[i] == FAILED && (i == 0 || op != TX_OP_IF_MINUS))
            return FAILED;
        value.operands[i] = operands[i];
        all_known &= graph->values[operands[i]].op == TX_VALUE_CONSTANT;
    }
    if (all_known)
        return fold(graph, op, operands);
    if (op == TX_OP_KEEP && graph->values[operands[1]].op == TX_VALUE_CONSTANT)
        return operands[0];
    simplify(graph, &value);
    return intern(graph, &value);
}

/* ---- Logic ----
 *
 * It is written with comparisons, and with choices that make a comparison themselves. So
 * `a && b < 2` becomes `a = 0 ? 0 : b < 2`, and the links and skips need to know only those. */

/* The comparison that tells whether the value is true, unless that is known already. */
static tx_ref truth_of(tx_graph *graph, tx_ref ref)
{
    if (is_comparison(graph->values[ref].op))
        return ref;
    return add_instruction(graph, TX_OP_UNEQUAL, (const tx_ref[]){ref, tx_constant(graph, 0)});
}

static tx_ref opposite_of(tx_graph *graph, tx_ref ref)
{
    static const tx_op opposites[] = {[TX_OP_ABOVE] = TX_OP_NOT_ABOVE,
                                      [TX_OP_NOT_ABOVE] = TX_OP_ABOVE,
                                      [TX_OP_EQUAL] = TX_OP_UNEQUAL,
                                      [TX_OP_UNEQUAL] = TX_OP_EQUAL};
    tx_ref truth = truth_of(graph, ref);
    tx_graph_value test = graph->values[truth];
    if (test.op == TX_VALUE_CONSTANT)
        return tx_constant(graph, 1 - test.constant);
    test.op = opposites[test.op];
    return intern(graph, &test);
}

static tx_ref choose(tx_graph *graph, tx_ref condition, tx_ref yes, tx_ref no)
{
    tx_ref truth = truth_of(graph, condition);
    const tx_graph_value *test = &graph->values[truth];
    if (test->op == TX_VALUE_CONSTANT)
        return truth == FAILED ? FAILED : test->constant == 1 ? yes : no;
    bool is_opposite = test->op == TX_OP_NOT_ABOVE || test->op == TX_OP_UNEQUAL;
    bool is_equality = test->op == TX_OP_EQUAL || test->op == TX_OP_UNEQUAL;
    tx_graph_value choice = {is_equality ? TX_OP_IF_EQUAL : TX_OP_IF_ABOVE, 4,
                             .operands = {test->operands[0], test->operands[1],
                                          is_opposite ? no : yes, is_opposite ? yes : no}};
    graph->has_choice = true;
    return intern(graph, &choice);
}

/* An && or || keeps its own instruction only if the right side is a number that is there already,
 * so that nothing could be skipped or joined. */
static tx_ref join_conditions(tx_graph *graph, tx_op op, const tx_ref *sides)
{
    uint32_t source = graph->values[sides[1]].op;
    if ((source == TX_VALUE_INPUT || source == TX_VALUE_PASTED) &&
        graph->values[sides[0]].op != TX_VALUE_CONSTANT)
        return add_instruction(graph, op, sides);
    tx_ref right = truth_of(graph, sides[1]);
    return op == TX_OP_AND ? choose(graph, sides[0], right, tx_constant(graph, 0))
                           : choose(graph, sides[0], tx_constant(graph, 1), right);
}

tx_ref tx_operate(tx_graph *graph, tx_op op, const tx_ref *operands)
{
    switch (op) {
    case TX_OP_IF:
        return choose(graph, operands[0], operands[1], operands[2]);
    case TX_OP_NOT:
        return opposite_of(graph, operands[0]);
    case TX_OP_AND:
    case TX_OP_OR:
        return join_conditions(graph, op, operands);
    default:
        return add_instruction(graph, op, operands);
    }
}

/* ---- Rounding, facings and calls ---- */

/* Whether rounding to 15 digits is sure to change nothing. An instruction that picks an operand, or
 * drops its sign or fraction, adds no digits; this looks through `depth` of those. */
// NOLINTNEXTLINE(misc-no-recursion): the depth bounds it
static bool is_rounded(const tx_graph *graph, tx_ref ref, int depth)
{
    const tx_graph_value *value = &graph->values[ref];
    switch (value->op) {
    case TX_VALUE_CONSTANT:
        return tx_round_to_15_digits(value->constant) == value->constant;
    case TX_OP_ROUND_15:
    case TX_OP_AND:
    case TX_OP_OR:
    case TX_OP_SIGN:
    case TX_OP_ROUND_DIR:
    case TX_OP_ROUND_VEC:
        return true;
    case TX_OP_NEGATE:
    case TX_OP_ABS:
    case TX_OP_FLOOR:
    case TX_OP_CEILING:
    case TX_OP_ROUND:
    case TX_OP_MIN:
    case TX_OP_MAX:
    case TX_OP_IF_ABOVE:
    case TX_OP_IF_EQUAL:
        for (uint32_t i = tx_chooses(value->op) ? 2 : 0; i < value->count; i++)
            if (depth == 0 || !is_rounded(graph, value->operands[i], depth - 1))
                return false;
        return true;
    default:
        return is_comparison(value->op);
    }
}

tx_ref tx_rounded(tx_graph *graph, tx_ref ref)
{
    enum { DEPTH = 3 };
    return is_rounded(graph, ref, DEPTH) ? ref : TX_OPERATE(graph, ROUND_15, ref);
}

static tx_refs constant_vector(tx_graph *graph, tx_vec2 v)
{
    tx_ref x = tx_constant(graph, v.x);
    return (tx_refs){x, tx_constant(graph, v.y)};
}

tx_refs tx_facing(tx_graph *graph, tx_ref heading)
{
    double known;
    if (tx_is_constant(graph, heading, &known))
        return constant_vector(graph, tx_sine_and_cosine(known));
    return intern_pair(graph,
                       &(tx_graph_value){.op = TX_OP_FACING, .count = 1, .operands = {heading}});
}

static tx_refs call_or_fold(tx_graph *graph, const tx_callee *callee, const tx_ref *args,
                            size_t count, tx_ref condition)
{
    const tx_refs failed = {FAILED, FAILED};
    tx_graph_call *call = tx_arena_alloc(graph->arena, sizeof *call + (count + 1) * sizeof *args);
    double *known = tx_arena_array(graph->arena, count, sizeof *known);
    graph->out_of_memory |= !call || !known;
    if (!call || !known)
        return failed;

    bool all_known = !tx_has_effects(callee);
    for (size_t i = 0; i < count; i++) {
        if (args[i] == FAILED)
            return failed;
        call->operands[i + 1] = args[i];
        all_known &= tx_is_constant(graph, args[i], &known[i]);
    }
    if (all_known)
        return constant_vector(graph, tx_call_pure(callee, known, count));
    graph->argument_count += count;
    graph->most_arguments = count > graph->most_arguments ? (uint32_t)count : graph->most_arguments;
    call->callee = callee;
    call->count = (uint32_t)count;
    call->operands[0] =
        condition != TX_NO_REF && tx_has_effects(callee) ? condition : tx_constant(graph, 1);
    return intern_pair(graph,
                       &(tx_graph_value){.op = TX_OP_CALL, .count = call->count + 1, .call = call});
}

tx_refs tx_call_out(tx_graph *graph, const tx_callee *callee, const tx_ref *args, size_t count,
                    tx_ref condition)
{
    tx_refs result = call_or_fold(graph, callee, args, count, condition);
    return callee->vector ? result : tx_scalar(result.x);
}
