#include "vm/scalar.h"

#include "bytecode/arithmetic.h"

static double call_with_effects(const tx_callee *callee, const double *args, size_t count,
                                tx_effects *effects)
{
    double *logged = &effects->log[effects->count];
    if (effects->count++ >= effects->replayed)
        *logged = callee->host ? callee->host(callee->user, args, count)
                               : callee->worldly(&effects->world, args);
    return *logged;
}

static TX_NOINLINE const uint32_t *call(const uint32_t *at, double *frame, tx_effects *effects)
{
    const tx_callee *callee = tx_callee_at(at);
    double *args = frame + at[TX_CALL_SCRATCH];
    uint32_t count = at[TX_CALL_COUNT];
    double guard = frame[at[TX_CALL_GUARD]];
    for (uint32_t i = 0; i < count; i++) {
        args[i] = frame[at[TX_CALL_ARGS + i]];
        guard += taint(args[i]);
    }
    tx_vec2 result = {NAN, NAN};
    if (guard == 1 && tx_has_effects(callee))
        result.x = call_with_effects(callee, args, count, effects);
    else if (guard == 1)
        result = tx_call_pure(callee, args, count);
    frame[at[TX_CALL_X]] = result.x;
    frame[at[TX_CALL_Y]] = result.y;
    return at + TX_CALL_ARGS + count;
}

static TX_NOINLINE const uint32_t *face(const uint32_t *at, double *frame)
{
    tx_vec2 facing = tx_heading_vector(frame[at[TX_FACING_HEADING]]);
    frame[at[TX_FACING_SINE]] = facing.x;
    frame[at[TX_FACING_COSINE]] = facing.y;
    return at + TX_FACING_LENGTH;
}

/* A jump at the end of each instruction is predicted better than one switch for all. */
#if defined(__GNUC__) && !defined(__wasm__)
#define AS_TARGETS(name, arity, value) \
    [TX_OP_##name] = &&do_##name, [TX_OP_##name + TX_RETURNS] = &&return_##name,
#define START() \
    static const void *const targets[2 * TX_OP_COUNT] = { \
        TX_OPCODES(AS_TARGETS)[TX_OP_FACING] = &&do_FACING, [TX_OP_CALL] = &&do_CALL}; \
    NEXT();
#define NEXT() goto *targets[*at]
#define DO(name) do_##name
#define RETURN(name) return_##name
#else
#define START() \
    for (;;) \
        switch (*at)
#define NEXT() continue
#define DO(name) case TX_OP_##name
#define RETURN(name) case TX_OP_##name + TX_RETURNS
#endif

/* clang-format off */
#define OPERAND(index) frame[at[2 + (index)]]
#define AS_HANDLERS(name, arity, value) \
    DO(name): \
        frame[at[1]] = op_##name(TX_OPERANDS_##arity(OPERAND)); \
        at += 2 + (arity); \
        NEXT(); \
    RETURN(name): \
        return op_##name(TX_OPERANDS_##arity(OPERAND));

double tx_execute(const uint32_t *instruction, double *frame, tx_effects *effects)
{
    const uint32_t *at = instruction;
    START() {
        TX_OPCODES(AS_HANDLERS)
    DO(FACING):
        at = face(at, frame);
        NEXT();
    DO(CALL):
        at = call(at, frame, effects);
        NEXT();
    }
}
/* clang-format on */
