/* The plain loop, and the links that every processor can run. */
#define TX_LINKS tx_portable_links
/* On x86-64 they are only for old processors, which are not worth the size. */
#define TX_LINKS_HAVE_SEQUENCES (!TX_HAVE_X86_KERNELS)
#include "bytecode/links.h"

tx_link *const *tx_links_for(tx_simd simd)
{
#if TX_HAVE_X86_KERNELS
    if (simd != TX_SIMD_PORTABLE)
        return tx_avx2_links;
#endif
    (void)simd;
    return tx_portable_links;
}

#define GIVEN(index) operands[index]
#define AS_RETURN(name, arity, value) \
    case TX_OP_##name: \
        return op_##name(TX_OPERANDS_##arity(GIVEN));

double tx_apply(tx_op op, const double operands[TX_MOST_OPERANDS])
{
    switch (op) {
        TX_OPCODES(AS_RETURN)
    default:
        return NAN;
    }
}

static double call_with_effects(const tx_callee *callee, const double *args, size_t count,
                                tx_effects *effects)
{
    double *logged = &effects->log[effects->count];
    if (effects->count++ >= effects->replayed)
        *logged = callee->host ? callee->host(callee->user, args, count)
                               : callee->impure(&effects->environment, args);
    return *logged;
}

TX_NOINLINE void tx_execute_call(const uint32_t *at, double *frame, tx_effects *effects)
{
    const tx_callee *callee = tx_callee_at(at);
    double *args = frame + at[TX_CALL_SCRATCH];
    uint32_t count = at[TX_CALL_COUNT];
    double condition = frame[at[TX_CALL_CONDITION]];
    for (uint32_t i = 0; i < count; i++) {
        args[i] = frame[at[TX_CALL_ARGS + i]];
        condition = checked(condition, args[i]);
    }
    tx_vec2 result = {NAN, NAN};
    if (condition == 1 && tx_has_effects(callee))
        result.x = call_with_effects(callee, args, count, effects);
    else if (condition == 1)
        result = tx_call_pure(callee, args, count);
    frame[at[TX_CALL_X]] = result.x;
    frame[at[TX_CALL_Y]] = result.y;
}

#define IN_FRAME(index) frame[at[2 + (index)]]
#define EXECUTE(name, arity) \
    double execute_##name(const uint32_t *at, const double *frame) \
    { \
        return op_##name(TX_OPERANDS_##arity(IN_FRAME)); \
    }

/* The slow opcodes stay out of the loop, or it would load all their constants before it starts. */
#define AS_INLINE_FUNCTION(name, arity, value) static TX_INLINE EXECUTE(name, arity)
#define AS_FUNCTION(name, arity, value) static TX_NOINLINE EXECUTE(name, arity)
TX_PLAIN_OPCODES(AS_INLINE_FUNCTION)
TX_SKIP_OPCODES(AS_INLINE_FUNCTION)
TX_SLOW_OPCODES(AS_FUNCTION)

static TX_NOINLINE void execute_FACING(const uint32_t *at, double *frame)
{
    execute_facing(at, frame);
}

#define AS_CASE(name, arity, value) \
    case TX_OP_##name: \
        result = execute_##name(at, frame); \
        length = LENGTH_##name; \
        break;
#define AS_SKIP_CASE(name, arity, value) \
    case TX_OP_##name: \
        length = takes_skips && execute_##name(at, frame) != 0 ? at[1] : LENGTH_##name; \
        continue;

/* Each case sets its own length. Looking that up would make every instruction wait for the one
 * before it. */
double tx_execute(const uint32_t *instruction, double *frame, tx_effects *effects)
{
    bool takes_skips = !TX_HAVE_LINKS && !effects;
    size_t length;
    for (const uint32_t *at = instruction;; at += length) {
        double result;
        switch (tx_op_at(at)) {
            TX_OPCODES(AS_CASE)
        case TX_OP_FACING:
            execute_FACING(at, frame);
            length = TX_FACING_LENGTH;
            continue;
            TX_SKIP_OPCODES(AS_SKIP_CASE)
        default: /* a call */
            tx_execute_call(at, frame, effects);
            length = TX_CALL_ARGS + at[TX_CALL_COUNT];
            continue;
        }
        if (tx_returns(at))
            return result;
        frame[at[1]] = result;
    }
}
