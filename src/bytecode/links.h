/* The body of a set of links. A file defines TX_LINKS, the name of the table, and includes it. */
#include "bytecode/arithmetic.h"
#include "bytecode/machine.h"

#define LINK(name) \
    static tx_status name(tx_machine *machine, const tx_program *program, double *number, \
                          tx_error *error, const uint32_t *at)
#define GO_ON(words) TX_LINKS[at[words]](machine, program, number, error, at + (words))
#define OPERAND(index) machine->frame[at[2 + (index)]]

static TX_COLD tx_status fail(tx_machine *machine, const tx_program *program, double *number,
                              tx_error *error)
{
    return program ? machine->on_failure(machine, program, number, error) : TX_ERROR_MATH;
}

/* isfinite(), in the integer unit, which has nothing else to do. */
static TX_INLINE bool is_finite(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return (uint32_t)(bits >> 31) < 0xFFE00000U;
}

static TX_INLINE tx_status finish(tx_machine *machine, const tx_program *program, double *number,
                                  tx_error *error, double result)
{
    if (!TX_LIKELY(is_finite(result)))
        return fail(machine, program, number, error);
    *number = result + 0.0; /* clears a negative zero */
    return TX_OK;
}

#define AS_LINKS(name, arity, value) \
    LINK(do_##name) \
    { \
        machine->frame[at[1]] = op_##name(TX_OPERANDS_##arity(OPERAND)); \
        return GO_ON(2 + (arity)); \
    } \
    LINK(return_##name) \
    { \
        return finish(machine, program, number, error, op_##name(TX_OPERANDS_##arity(OPERAND))); \
    }
TX_OPCODES(AS_LINKS)

LINK(do_FACING)
{
    execute_facing(at, machine->frame);
    return GO_ON(TX_FACING_LENGTH);
}

LINK(do_CALL)
{
    tx_execute_call(at, machine->frame, NULL);
    return GO_ON(TX_CALL_ARGS + at[TX_CALL_COUNT]);
}

#define AS_ENTRIES(name, arity, value) \
    [TX_OP_##name] = do_##name, [TX_OP_##name + TX_RETURNS] = return_##name,
tx_link *const TX_LINKS[2 * TX_OP_COUNT] = {
    [TX_OP_FACING] = do_FACING, [TX_OP_CALL] = do_CALL, TX_OPCODES(AS_ENTRIES)};
