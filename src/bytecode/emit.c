#include "bytecode/emit.h"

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

static bool is_needed(const emitter *out, tx_ref ref)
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
        if (is_needed(out, ref))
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

/* Takes in the first operand that nothing else reads and that it has a fusion with. */
static bool fuse_once(emitter *out, tx_graph_value *outer)
{
    for (uint32_t position = 0; position < outer->count; position++) {
        tx_ref ref = outer->operands[position];
        tx_graph_value fused = out->values[ref];
        if (!is_instruction(&fused) || out->uses[ref] != 1)
            continue;
        fused.op = fusion_of(outer->op, position, fused.op);
        if (fused.op == TX_OP_NONE)
            continue;
        for (uint32_t i = 0; i < outer->count; i++)
            if (i != position)
                fused.operands[fused.count++] = outer->operands[i];
        *outer = fused;
        out->uses[ref] = 0;
        return true;
    }
    return false;
}

static void fuse(emitter *out)
{
    for (tx_ref ref = 0; ref < out->count; ref++)
        if (out->uses[ref] > 0 && out->values[ref].op < TX_OP_FACING)
            while (fuse_once(out, &out->values[ref]))
                continue;
}

/* ---- Registers ---- */

/* Sizes the code, and places the values that are there before it runs. */
static bool lay_out(emitter *out, tx_graph *graph)
{
    size_t constants = 0, words = 3, most_args = 0; /* 3 for a last MOVE */
    for (tx_ref ref = 0; ref < out->count; ref++) {
        const tx_graph_value *value = &out->values[ref];
        if (!is_needed(out, ref))
            continue;
        constants += value->op == TX_VALUE_CONSTANT;
        if (is_instruction(value))
            words += value->count + (value->op == TX_OP_CALL ? TX_CALL_ARGS : 3U);
        if (value->op == TX_OP_CALL && value->count > most_args)
            most_args = value->count;
    }
    size_t size = sizeof(tx_code) + (constants + TX_QUICK_CONSTANTS) * sizeof(double) + words * 4;
    tx_code *code = out->code = size < UINT32_MAX ? tx_arena_zeroed(graph->arena, size, 1) : NULL;
    if (!code)
        return false;

    uint32_t first_pasted = TX_FIRST_CONSTANT + (uint32_t)constants;
    for (tx_ref ref = 0; ref < out->count; ref++) {
        const tx_graph_value *value = &out->values[ref];
        if (out->uses[ref] > 0 && value->op == TX_VALUE_CONSTANT) {
            out->registers[ref] = TX_FIRST_CONSTANT + code->constant_count;
            code->constants[code->constant_count++] = value->constant;
        } else if (out->uses[ref] > 0 && value->op == TX_VALUE_INPUT) {
            out->registers[ref] = value->index;
            if (value->index >= code->input_count)
                code->input_count = (uint16_t)(value->index + 1);
        } else if (value->op == TX_VALUE_PASTED) {
            out->registers[ref] = first_pasted + value->index;
        }
    }
    out->scratch = first_pasted + graph->pasted_count;
    code->register_count = out->first_temporary = out->scratch + (uint32_t)most_args;
    out->next = (uint32_t *)(void *)(code->constants + constants);
    return true;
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
static uint32_t consume(emitter *out, tx_ref ref)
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
    for (tx_ref ref = 0; ref < out->count; ref++) {
        const tx_graph_value *value = &out->values[ref];
        if (!is_instruction(value) || !is_needed(out, ref) || (returns_itself && ref == result))
            continue;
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
}

static tx_code *emit(tx_graph *graph, tx_refs result, const uint32_t **traced)
{
    /* A vector's x carries a failure of its y, so that one look at the result is enough. */
    bool is_vector = result.y != TX_NO_REF;
    tx_ref root = is_vector ? TX_OPERATE(graph, KEEP, result.x, result.y) : result.x;
    uint32_t *tables = tx_arena_zeroed(graph->arena, graph->count, 3 * sizeof *tables);
    if (!tables || graph->out_of_memory)
        return NULL;
    emitter out = {.values = graph->values,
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
    if (!lay_out(&out, graph))
        return NULL;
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
