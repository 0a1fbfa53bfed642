/* From a graph to bytecode: drops what is unused, fuses instructions and assigns registers. */
#include "bytecode/graph.h"

typedef struct emitter {
    tx_graph_value *values;
    uint32_t count;
    uint32_t *uses;      /* how many later instructions still read each value */
    uint32_t *registers; /* where each value is */
    uint32_t *spare;     /* temporaries that are free again */
    uint32_t spare_count, first_temporary, scratch;
    tx_code *code;
    uint32_t *next; /* word to write */
} emitter;

static bool is_instruction(const tx_graph_value *value)
{
    return value->op < TX_OP_COUNT;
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

/* ---- Fusing ---- */

#define FUSION_KEY(outer, position, inner) ((outer) << 16 | (position) << 8 | (inner))
#define AS_CASE(outer, position, inner, fused) \
    case FUSION_KEY(TX_OP_##outer, position, TX_OP_##inner): \
        return TX_OP_##fused;

static tx_op fusion_of(uint32_t outer, uint32_t position, uint32_t inner)
{
    switch (FUSION_KEY(outer, position, inner)) {
        TX_FUSIONS(AS_CASE) /* NOLINT(bugprone-branch-clone): one row each */
    default:
        return TX_OP_NONE;
    }
}

/* Takes in the first operand that it has a fusion with, and that nothing else reads. A comparison
 * may have other readers, since repeating it costs less than a dispatch. */
static bool fuse_once(emitter *out, tx_graph_value *outer)
{
    for (uint32_t position = 0; position < outer->count; position++) {
        tx_ref ref = outer->operands[position];
        const tx_graph_value *inner = &out->values[ref];
        if (!is_instruction(inner) || (out->uses[ref] > 1 && inner->op != TX_OP_ABOVE))
            continue;
        tx_op fused = fusion_of(outer->op, position, inner->op);
        if (fused == TX_OP_NONE)
            continue;
        bool is_repeated = --out->uses[ref] > 0;
        for (uint32_t i = outer->count, to = inner->count + outer->count - 1; i-- > 0;)
            if (i != position)
                outer->operands[--to] = outer->operands[i];
        for (uint32_t i = 0; i < inner->count; i++) {
            outer->operands[i] = inner->operands[i];
            out->uses[inner->operands[i]] += is_repeated;
        }
        outer->count += inner->count - 1;
        outer->op = fused;
        return true;
    }
    return false;
}

static void fuse(emitter *out)
{
    for (tx_ref ref = 0; ref < out->count; ref++)
        if (out->values[ref].op < TX_OP_FACING && out->uses[ref] > 0)
            while (fuse_once(out, &out->values[ref]))
                continue;
}

/* ---- Registers ---- */

/* Each value is at most a constant or an instruction; only a call's length has no bound. */
static tx_code *new_code(const tx_graph *graph)
{
    size_t head = sizeof(tx_code) + TX_QUICK_CONSTANTS * sizeof(double);
    size_t size = head + ((graph->count + 1) * (2 + TX_MOST_OPERANDS) + graph->argument_count) *
                             sizeof(uint32_t);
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
    if (out->uses[ref] == 0 && out->registers[ref] >= out->first_temporary)
        out->spare[out->spare_count++] = out->registers[ref];
}

/* Every instruction reads its operands before it writes, so a result may take their place. */
static inline uint32_t consume(emitter *out, tx_ref ref)
{
    out->uses[ref]--;
    release_if_unused(out, ref);
    return out->registers[ref];
}

/* ---- Instructions ---- */

static void write_plain(emitter *out, tx_op op, const tx_ref *operands, tx_ref result)
{
    uint32_t arity = tx_op_arity(op);
    for (uint32_t i = 0; i < arity; i++)
        out->next[2 + i] = consume(out, operands[i]);
    out->next[0] = result == TX_NO_REF ? op + TX_RETURNS : op;
    out->next[1] = result == TX_NO_REF ? 0 : assign(out, result);
    out->next += 2 + arity;
}

static void write_pair(emitter *out, tx_op op, tx_ref ref)
{
    out->next[0] = op;
    out->next[1] = assign(out, ref);
    out->next[2] = assign(out, ref + 1);
    release_if_unused(out, ref);
    release_if_unused(out, ref + 1);
}

static void write_facing(emitter *out, tx_ref ref)
{
    const tx_ref *heading = out->values[ref].operands;
    if (out->uses[ref + 1] == 0) {
        write_plain(out, TX_OP_SIN, heading, ref);
    } else if (out->uses[ref] == 0) {
        write_plain(out, TX_OP_COS, heading, ref + 1);
    } else {
        out->next[TX_FACING_HEADING] = consume(out, *heading);
        write_pair(out, TX_OP_FACING, ref);
        out->next += TX_FACING_LENGTH;
    }
}

static void write_call(emitter *out, tx_ref ref)
{
    const tx_graph_call *call = out->values[ref].call;
    const void *callee = call->callee;
    out->next[TX_CALL_CALLEE + 1] = 0; /* a pointer may fill only one word */
    memcpy(out->next + TX_CALL_CALLEE, &callee, sizeof callee);
    out->next[TX_CALL_SCRATCH] = out->scratch;
    out->next[TX_CALL_GUARD] = consume(out, call->operands[0]);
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
    const tx_graph_value *last = &out->values[result];
    bool returns_itself = last->op < TX_OP_FACING && out->uses[result] == 1;
    size_t written = 1;
    for (tx_ref ref = 0; ref < out->count; ref++) {
        const tx_graph_value *value = &out->values[ref];
        if (!is_instruction(value) || !is_needed(out, ref) || (returns_itself && ref == result))
            continue;
        written++;
        if (value->op == TX_OP_CALL)
            write_call(out, ref);
        else if (value->op == TX_OP_FACING)
            write_facing(out, ref);
        else
            write_plain(out, (tx_op)value->op, value->operands, ref);
    }
    if (returns_itself)
        write_plain(out, (tx_op)last->op, last->operands, TX_NO_REF);
    else
        write_plain(out, TX_OP_MOVE, &result, TX_NO_REF);

    size_t size = (size_t)((char *)out->next - (char *)out->code);
    size_t least = sizeof(tx_code) + TX_QUICK_CONSTANTS * sizeof(double);
    out->code->size = (uint32_t)(size < least ? least : size);
    out->code->is_quick = !out->code->has_effects && written <= TX_QUICK_INSTRUCTIONS &&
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
    else
        fuse(&out);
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
