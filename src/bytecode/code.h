/* A compiled formula: constants and instructions in one block, which may be copied as it is.
 *
 * It runs on a frame of numbered registers:
 *
 *     the inputs (TX_INPUT_SLOTS) | the constants | pasted values | temporaries
 *
 * An instruction is a row of words: the opcode, the register that it writes, and one for each
 * operand. The last one has TX_RETURNS added to its opcode, and returns its value instead. */
#ifndef TX_FORMULA_CODE_H
#define TX_FORMULA_CODE_H

#include <string.h>

#include "bytecode/opcodes.h"
#include "trigex/trigex.h"
#include "trigex/vec2.h"

enum {
    TX_RETURNS = TX_OP_COUNT,
    TX_FIRST_CONSTANT = TX_INPUT_SLOTS,

    /* So many can be copied from any code without a look at how many there are. */
    TX_QUICK_CONSTANTS = 8,

    /* The frame that every VM has, and the longest code that runs as a chain of calls. */
    TX_QUICK_REGISTERS = TX_INPUT_SLOTS + 256,
    TX_QUICK_INSTRUCTIONS = 96,

    /* The most sectors that TX_OP_ROUND_VEC's estimate is good for. */
    TX_MOST_QUICK_SECTORS = 64
};

/* The words of TX_OP_FACING. */
enum { TX_FACING_SINE = 1, TX_FACING_COSINE, TX_FACING_HEADING, TX_FACING_LENGTH };

/* The words of TX_OP_CALL. The arguments are gathered in the registers from SCRATCH on. */
enum {
    TX_CALL_X = 1,
    TX_CALL_Y,
    TX_CALL_CALLEE, /* a pointer, in two words */
    TX_CALL_SCRATCH = TX_CALL_CALLEE + 2,
    TX_CALL_GUARD, /* the call is made only if this is 1 */
    TX_CALL_COUNT,
    TX_CALL_ARGS
};

/* What random() and nextETms() draw on. */
typedef struct tx_environment {
    uint64_t *random;
    const tx_services *services;
} tx_environment;

/* A C function that formulas call: exactly one of the four. It gets finite arguments, and fails by
 * giving NaN. The first two depend on nothing else, so their calls may be folded and shared. */
typedef struct tx_callee {
    double (*number)(const double *args, size_t count);
    tx_vec2 (*vector)(const double *args, size_t count);
    double (*impure)(const tx_environment *environment, const double *args);
    tx_function_fn *host;
    void *user;
    const char *name; /* for the disassembler, if it is not a table row's own */
} tx_callee;

static inline bool tx_has_effects(const tx_callee *callee)
{
    return callee->impure || callee->host;
}

/* Calls one that has no effects. A number is in x. */
static inline tx_vec2 tx_call_pure(const tx_callee *callee, const double *args, size_t count)
{
    return callee->vector ? callee->vector(args, count)
                          : tx_vec2_make(callee->number(args, count), 0);
}

static inline const tx_callee *tx_callee_at(const uint32_t *instruction)
{
    const void *callee;
    memcpy(&callee, instruction + TX_CALL_CALLEE, sizeof callee);
    return callee;
}

#define TX_NO_REGISTER UINT32_MAX

typedef struct tx_code {
    uint32_t size; /* in bytes */
    uint32_t constant_count, register_count;
    uint32_t y;           /* where a vector's y is left, while its x is returned; or none */
    uint16_t input_count; /* the slots from here on are not read */
    bool has_effects;
    bool is_quick;      /* it has no effects, and fits the two TX_QUICK_ bounds on its size */
    double constants[]; /* followed by the instructions */
} tx_code;

static inline const uint32_t *tx_instructions(const tx_code *code)
{
    return (const uint32_t *)(const void *)(code->constants + code->constant_count);
}

static inline uint32_t tx_first_pasted(const tx_code *code)
{
    return TX_FIRST_CONSTANT + code->constant_count;
}

static inline tx_op tx_op_at(const uint32_t *instruction)
{
    return (tx_op)(*instruction >= TX_RETURNS ? *instruction - TX_RETURNS : *instruction);
}

/* The instruction after this one, or NULL after the last. */
static inline const uint32_t *tx_next_instruction(const uint32_t *instruction)
{
    if (*instruction >= TX_RETURNS)
        return NULL;
    if (*instruction == TX_OP_CALL)
        return instruction + TX_CALL_ARGS + instruction[TX_CALL_COUNT];
    if (*instruction == TX_OP_FACING)
        return instruction + TX_FACING_LENGTH;
    return instruction + 2 + tx_op_arity((tx_op)*instruction);
}

#endif
