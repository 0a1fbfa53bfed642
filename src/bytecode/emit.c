/* From a graph of values to bytecode. `x > 0 ? sin(x) : 2` arrives as the graph on the left:
 *
 *     1  input x        4  FACING 1           SKIP_UNLESS_ABOVE x, 0   (to the last line)
 *     2  constant 0     5  its cosine         t = SIN x
 *     3  ABOVE 1, 2     6  constant 2         return IF_ABOVE x, 0, t, 2
 *                       7  IF_ABOVE 1, 2, 4, 6
 *
 * 1. count_uses() finds what the result depends on. Nothing reads value 3, since the choice makes
 *    that comparison itself. Nor is the cosine read, so a SIN will do.
 * 2. plan_skips() puts a skip before a side that is slow.
 * 3. lay_out() gives registers to the inputs, the constants and the pasted values.
 * 4. write_instructions() goes through the values in order. A temporary register is free again
 *    after its last use. Each instruction also learns which link runs it; see links.h. */
#include "bytecode/graph.h"

/* An instruction that was just written, and that a run of instructions may go on from. */
typedef struct written {
    uint32_t *at; /* NULL unless exactly one operand reads its result */
    tx_ref result;
    uint32_t place;          /* which of its operands the instruction before it computed, if any */
    uint32_t *pair, *triple; /* where the runs that end with it start, or NULL */
} written;

/* A jump over the instructions from one value up to `last`, which only one side of a choice needs.
 */
typedef struct skip {
    tx_op op; /* TX_OP_NONE if there is none */
    tx_ref operands[2], last;
    uint32_t *at;
    struct skip *older;
} skip;

typedef struct emitter {
    const tx_graph_value *values;
    uint32_t count;
    uint32_t *uses;      /* how many later instructions still read each value */
    uint32_t *registers; /* where each value is */
    uint32_t *spare;     /* temporaries that are free again */
    uint32_t spare_count, first_temporary, scratch;
    tx_code *code;
    uint32_t *next; /* word to write */
    written previous, earlier;
    skip *skips; /* by the value that each starts at; NULL if there are none */
    skip *latest_skip;
} emitter;

static bool is_instruction(const tx_graph_value *value)
{
    return value->op < TX_OP_COUNT;
}

static bool is_computed(const tx_graph_value *value)
{
    return is_instruction(value) || value->op == TX_VALUE_SECOND;
}

static bool has_second(const tx_graph_value *value)
{
    return value->op == TX_OP_FACING || value->op == TX_OP_CALL;
}

static inline bool is_needed(const emitter *out, tx_ref ref)
{
    const tx_graph_value *value = &out->values[ref];
    if (out->uses[ref] > 0 || (has_second(value) && out->uses[ref + 1] > 0))
        return true;
    return value->op == TX_OP_CALL && tx_has_effects(value->call->callee);
}

static void count_uses(emitter *out)
{
    for (tx_ref ref = out->count; ref-- > 0;) {
        const tx_graph_value *value = &out->values[ref];
        if (value->count > 0 && is_needed(out, ref))
            for (uint32_t i = 0; i < value->count; i++)
                out->uses[tx_operands_of(value)[i]]++;
    }
}

/* ---- Choices ----
 *
 * Computing both sides is quicker than a jump that the processor cannot predict, unless a side is
 * slow. Costs are rough numbers of additions. */

enum { SLOW_COST = 12, MOST_VALUES_SEARCHED = 512 };

static unsigned cost_of(uint32_t op)
{
#define AS_CASE(name, arity, value) case TX_OP_##name:
    switch (op) {
        TX_SLOW_OPCODES(AS_CASE)
    case TX_OP_FACING:
    case TX_OP_CALL:
    case TX_OP_ROUND_VEC:
        return SLOW_COST;
    case TX_OP_SQRT:
    case TX_OP_ROUND_15:
    case TX_OP_REMAINDER:
    case TX_OP_MODULO:
    case TX_OP_DISTANCE:
    case TX_OP_ROUND_DIR:
    case TX_OP_SECTOR_HEADING:
        return 4;
    default:
        return op == TX_OP_DIV ? 2 : 1;
    }
#undef AS_CASE
}

/* Whether an operand has its value by the time that a skip at `start` would read it. */
static bool is_ready(const emitter *out, tx_ref operand, tx_ref start)
{
    return operand < start || !is_computed(&out->values[operand]);
}

/* Plans a skip over the instructions that only one side of a choice needs, if they are slow enough.
 * They end at that side, and reach back to the first value that something after it reads. */
static void plan_skip(emitter *out, const tx_ref *last_readers, const tx_graph_value *choice,
                      bool if_true)
{
    static const tx_op ops[2][2] = {{TX_OP_SKIP_UNLESS_ABOVE, TX_OP_SKIP_IF_ABOVE},
                                    {TX_OP_SKIP_UNLESS_EQUAL, TX_OP_SKIP_IF_EQUAL}};
    tx_ref a = choice->operands[0], b = choice->operands[1];
    tx_ref side = choice->operands[if_true ? 3 : 2];
    tx_ref last = side - (out->values[side].op == TX_VALUE_SECOND), start = last;
    tx_ref other = last == side && has_second(&out->values[side]) ? side + 1 : last;
    if (out->uses[side] > 1 || (other != side && out->uses[other] > 0))
        return;
    unsigned cost = 0;
    for (tx_ref ref = last + 1; ref-- > 0;) {
        const tx_graph_value *value = &out->values[ref];
        if (!is_computed(value))
            continue;
        if ((ref != side && last_readers[ref] > side) ||
            (value->op == TX_OP_CALL && tx_has_effects(value->call->callee)))
            break;
        if (is_instruction(value) && is_needed(out, ref)) {
            cost += cost_of(value->op);
            start = ref;
        }
    }
    if (cost >= SLOW_COST && is_ready(out, a, start) && is_ready(out, b, start) &&
        out->skips[start].op == TX_OP_NONE)
        out->skips[start] =
            (skip){ops[choice->op == TX_OP_IF_EQUAL][if_true], {a, b}, .last = last};
}

static bool is_worth_searching(const emitter *out)
{
    unsigned cost = 0;
    for (tx_ref ref = 0; ref < out->count; ref++)
        cost += is_instruction(&out->values[ref]) ? cost_of(out->values[ref].op) : 0;
    return cost > SLOW_COST && out->count <= MOST_VALUES_SEARCHED;
}

/* Plans the skips of all choices. Only one skip can start at an instruction, so the outer choices,
 * whose skips go furthest, are taken first. */
static bool plan_skips(emitter *out, tx_arena *arena, tx_refs result)
{
    tx_ref *last_readers = tx_arena_zeroed(arena, out->count, sizeof *last_readers);
    out->skips = tx_arena_zeroed(arena, out->count, sizeof *out->skips);
    if (!last_readers || !out->skips)
        return false;
    for (tx_ref ref = 0; ref < out->count; ref++)
        for (uint32_t i = 0; i < out->values[ref].count && is_needed(out, ref); i++)
            last_readers[tx_operands_of(&out->values[ref])[i]] = ref;
    last_readers[result.x] = last_readers[result.y == TX_NO_REF ? result.x : result.y] = TX_NO_REF;

    for (tx_ref ref = out->count; ref-- > 0;) {
        if (tx_chooses(out->values[ref].op) && out->uses[ref] > 0) {
            plan_skip(out, last_readers, &out->values[ref], false);
            plan_skip(out, last_readers, &out->values[ref], true);
        }
    }
    for (tx_ref ref = 0; ref < out->count; ref++)
        for (uint32_t i = 0; i < tx_op_arity(out->skips[ref].op); i++)
            out->uses[out->skips[ref].operands[i]]++;
    return true;
}

/* ---- Links ---- */

#define KEY(first, second, p, last, q) \
    ((first) << 24 | (second) << 16 | (last) << 8 | (p) << 4 | (q))
#define AS_CASE(first, second, p, last, q) \
    case KEY(TX_OP_##first, TX_OP_##second, TX_PLACE_##p, TX_OP_##last, q): \
        return TX_LINK_OF(first, second, p, last, q);

/* The link of the sequence with this KEY, or 0 if there is no such sequence. */
static uint32_t link_for(uint32_t key)
{
    switch (key) {
        TX_SEQUENCES(AS_CASE)
    default:
        return 0;
    }
}

/* Looks for one link that does all the instructions from `start` to `end`; sequences.h explains p
 * and q. If there is one, writes it into the head of `start` and returns `start`. Otherwise NULL.
 */
static TX_NOINLINE uint32_t *link_run(uint32_t *start, tx_op second, uint32_t p,
                                      const uint32_t *end, uint32_t q)
{
    uint32_t link =
        link_for(KEY((uint32_t)tx_op_at(start), (uint32_t)second, p, (uint32_t)tx_op_at(end), q));
    if (link == 0)
        return NULL;
    *start = tx_head(tx_op_at(start), link, tx_returns(end));
    return start;
}

/* Makes every link that ends with this instruction hand its result on, and not store it. */
static void hand_on(const written *last)
{
    *last->at += TX_HANDS_ON;
    if (last->pair)
        *last->pair += TX_HANDS_ON;
    if (last->triple)
        *last->triple += TX_HANDS_ON;
}

/* Gives the two instructions before this one the longest links that they can have. */
static void link_to(const emitter *out, written *last, const tx_ref *operands)
{
    const written *previous = &out->previous, *earlier = &out->earlier;
    if (last->place == 0)
        hand_on(previous);
    last->pair = link_run(previous->at, TX_OP_NONE, 0, last->at, last->place);
    if (!earlier->at || !tx_is_arithmetic(tx_op_at(last->at)))
        return;
    if (previous->place != TX_PLACE_APART || operands[1 - last->place] == earlier->result)
        last->triple =
            link_run(earlier->at, tx_op_at(previous->at), previous->place, last->at, last->place);
}

static bool is_commutative(tx_op op)
{
    return op == TX_OP_ADD || op == TX_OP_MUL || op == TX_OP_MIN || op == TX_OP_MAX ||
           op == TX_OP_EQUAL || op == TX_OP_IF_EQUAL;
}

/* Which operand the previous instruction computes. Swaps the first two to make that 0 if it can. */
static uint32_t place_of_previous(const emitter *out, tx_op op, tx_ref *operands)
{
    if (is_commutative(op) && operands[1] == out->previous.result) {
        operands[1] = operands[0];
        operands[0] = out->previous.result;
    }
    for (uint32_t place = 0; out->previous.at && place < tx_op_arity(op) && place < TX_PLACE_APART;
         place++)
        if (operands[place] == out->previous.result)
            return place;
    return TX_PLACE_APART;
}

/* ---- Registers ---- */

/* Allocates code with room for the worst case, in which every value is a skip and an instruction.
 */
static tx_code *new_code(const tx_graph *graph)
{
    size_t head = sizeof(tx_code) + TX_QUICK_CONSTANTS * sizeof(double);
    size_t words = (graph->count + 1) * (4 + 2 + TX_MOST_OPERANDS) + graph->argument_count;
    size_t size = head + words * sizeof(uint32_t);
    tx_code *code = size < UINT32_MAX ? tx_arena_alloc(graph->arena, size) : NULL;
    if (!code)
        return NULL;
    /* In two parts, since gcc clears the whole with a slow string instruction. */
    *code = (tx_code){0};
    memset(code->constants, 0, TX_QUICK_CONSTANTS * sizeof(double));
    return code;
}

/* Places the values that are there before the code runs. */
static void lay_out(emitter *out, const tx_graph *graph)
{
    tx_code *code = out->code;
    uint32_t constants = 0, inputs = 0;
    for (tx_ref ref = 0; ref < out->count; ref++) {
        const tx_graph_value *value = &out->values[ref];
        if (value->op == TX_VALUE_CONSTANT && out->uses[ref] > 0) {
            out->registers[ref] = TX_FIRST_CONSTANT + constants;
            code->constants[constants++] = value->constant;
        } else if (value->op == TX_VALUE_INPUT && out->uses[ref] > 0) {
            out->registers[ref] = value->index;
            inputs = value->index < inputs ? inputs : value->index + 1;
        }
    }
    code->constant_count = constants;
    code->input_count = (uint16_t)inputs;
    for (tx_ref ref = 0; graph->pasted_count > 0 && ref < out->count; ref++)
        if (out->values[ref].op == TX_VALUE_PASTED)
            out->registers[ref] = tx_first_pasted(code) + out->values[ref].index;
    out->scratch = tx_first_pasted(code) + graph->pasted_count;
    code->register_count = out->first_temporary = out->scratch + graph->most_arguments;
    out->next = (uint32_t *)(void *)(code->constants + constants);
}

static uint32_t assign(emitter *out, tx_ref ref)
{
    uint32_t chosen =
        out->spare_count > 0 ? out->spare[--out->spare_count] : out->code->register_count++;
    return out->registers[ref] = chosen;
}

static void release_if_unused(emitter *out, tx_ref ref)
{
    if (out->uses[ref] == 0)
        out->spare[out->spare_count++] = out->registers[ref];
}

/* Every instruction reads its operands before it writes, so a result may take their place. */
static inline uint32_t consume(emitter *out, tx_ref ref)
{
    uint32_t number = out->registers[ref];
    if (number >= out->first_temporary && --out->uses[ref] == 0)
        out->spare[out->spare_count++] = number;
    return number;
}

/* ---- Instructions ---- */

/* `result` is TX_NO_REF for the instruction that returns. */
static void write_plain(emitter *out, tx_op op, const tx_ref given[TX_MOST_OPERANDS], tx_ref result)
{
    uint32_t arity = tx_op_arity(op), *at = out->next;
    tx_ref operands[TX_MOST_OPERANDS];
    memcpy(operands, given, sizeof operands);
    uint32_t place = place_of_previous(out, op, operands);
    for (uint32_t i = 0; i < arity; i++)
        at[2 + i] = consume(out, operands[i]);
    at[0] = tx_head(op, op, result == TX_NO_REF);
    at[1] = result == TX_NO_REF ? TX_NO_REGISTER : assign(out, result);
    out->next += 2 + arity;

    written latest = {.at = at, .result = result, .place = place};
    if (place != TX_PLACE_APART)
        link_to(out, &latest, operands);
    if (result == TX_NO_REF || out->uses[result] != 1)
        latest.at = NULL;
    out->earlier = out->previous;
    out->previous = latest;
}

static void open_skip(emitter *out, skip *opened)
{
    opened->at = out->next;
    opened->at[0] = tx_head(opened->op, opened->op, false);
    for (uint32_t i = 0; i < tx_op_arity(opened->op); i++)
        opened->at[2 + i] = consume(out, opened->operands[i]);
    opened->older = out->latest_skip;
    out->latest_skip = opened;
    out->next += 2 + tx_op_arity(opened->op);
    out->previous.at = NULL;
}

/* Makes the skips that end with this value land on the next instruction. */
static void close_skips(emitter *out, tx_ref ref)
{
    for (skip *open = out->latest_skip; open; open = open->older)
        if (open->last == ref)
            open->at[1] = (uint32_t)(out->next - open->at);
}

static void write_pair(emitter *out, tx_op op, tx_ref ref)
{
    out->previous.at = NULL;
    out->next[0] = tx_head(op, op, false);
    out->next[1] = assign(out, ref);
    out->next[2] = assign(out, ref + 1);
    release_if_unused(out, ref);
    release_if_unused(out, ref + 1);
}

/* A facing of which only one part is read needs only that part's instruction. */
static tx_op op_to_write(const emitter *out, tx_ref ref)
{
    if (out->values[ref].op != TX_OP_FACING)
        return (tx_op)out->values[ref].op;
    return out->uses[ref + 1] == 0 ? TX_OP_SIN : out->uses[ref] == 0 ? TX_OP_COS : TX_OP_FACING;
}

static void write_facing(emitter *out, tx_ref ref)
{
    out->next[TX_FACING_HEADING] = consume(out, out->values[ref].operands[0]);
    write_pair(out, TX_OP_FACING, ref);
    out->next += TX_FACING_LENGTH;
}

static void write_call(emitter *out, tx_ref ref)
{
    const tx_graph_call *call = out->values[ref].call;
    const void *callee = call->callee;
    out->next[TX_CALL_CALLEE + 1] = 0; /* a pointer may fill only one word */
    memcpy(out->next + TX_CALL_CALLEE, &callee, sizeof callee);
    out->next[TX_CALL_SCRATCH] = out->scratch;
    out->next[TX_CALL_CONDITION] = consume(out, call->operands[0]);
    out->next[TX_CALL_COUNT] = call->count;
    for (uint32_t i = 0; i < call->count; i++)
        out->next[TX_CALL_ARGS + i] = consume(out, call->operands[i + 1]);
    write_pair(out, TX_OP_CALL, ref);
    out->next += TX_CALL_ARGS + call->count;
    out->code->has_effects |= tx_has_effects(call->callee);
}

static void write_instructions(emitter *out, tx_ref result)
{
    /* If nothing else reads the result, its instruction can wait to be last, and return it. */
    tx_ref last = result - (out->values[result].op == TX_VALUE_SECOND);
    tx_op last_op = op_to_write(out, last);
    bool returns_itself = (int)last_op < TX_LISTED_OP_COUNT && out->uses[result] == 1;
    size_t count = 1;
    for (tx_ref ref = 0; ref < out->count; ref++) {
        const tx_graph_value *value = &out->values[ref];
        if (out->skips && out->skips[ref].op != TX_OP_NONE)
            open_skip(out, &out->skips[ref]);
        if (!is_instruction(value) || !is_needed(out, ref) || (returns_itself && ref == last))
            continue;
        count++;
        tx_op op = op_to_write(out, ref);
        if (op == TX_OP_CALL)
            write_call(out, ref);
        else if (op == TX_OP_FACING)
            write_facing(out, ref);
        else
            write_plain(out, op, value->operands, ref + (op == TX_OP_COS && has_second(value)));
        close_skips(out, ref);
    }
    if (returns_itself)
        write_plain(out, last_op, out->values[last].operands, TX_NO_REF);
    else
        write_plain(out, TX_OP_MOVE, (const tx_ref[TX_MOST_OPERANDS]){result}, TX_NO_REF);

    size_t size = (size_t)((char *)out->next - (char *)out->code);
    size_t least = sizeof(tx_code) + TX_QUICK_CONSTANTS * sizeof(double);
    out->code->size = (uint32_t)tx_larger(size, least);
    out->code->is_quick = !out->code->has_effects && count <= TX_QUICK_INSTRUCTIONS &&
                          out->code->register_count <= TX_QUICK_REGISTERS;
}

static TX_FLATTEN tx_code *emit(tx_graph *graph, tx_refs result, const uint32_t **traced)
{
    /* A vector's x carries a failure of its y, so that one look at the result is enough. */
    bool is_vector = result.y != TX_NO_REF;
    tx_ref root = is_vector ? TX_OPERATE(graph, KEEP, result.x, result.y) : result.x;
    uint32_t *tables = tx_arena_zeroed(graph->arena, graph->count, 3 * sizeof *tables);
    tx_code *code = new_code(graph);
    if (!tables || !code || graph->out_of_memory)
        return NULL;
    emitter out = {.code = code,
                   .values = graph->values,
                   .count = (uint32_t)graph->count,
                   .uses = tables,
                   .registers = tables + graph->count,
                   .spare = tables + 2 * graph->count};

    for (tx_ref ref = 0; traced && ref < out.count; ref++)
        out.uses[ref]++;
    out.uses[root]++;
    if (is_vector)
        out.uses[result.y]++;
    count_uses(&out);
    if (traced)
        *traced = out.registers;
    else if (graph->has_choice && is_worth_searching(&out) &&
             !plan_skips(&out, graph->arena, (tx_refs){root, result.y}))
        return NULL;
    lay_out(&out, graph);
    write_instructions(&out, root);
    out.code->y = is_vector ? out.registers[result.y] : TX_NO_REGISTER;
    return out.code;
}

tx_code *tx_emit(tx_graph *graph, tx_refs result)
{
    return emit(graph, result, NULL);
}

tx_code *tx_emit_traced(tx_graph *graph, tx_refs result, const uint32_t **registers)
{
    return emit(graph, result, registers);
}
