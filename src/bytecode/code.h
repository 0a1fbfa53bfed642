/* A compiled formula: constants and instructions in one block, which may be copied as it is.
 *
 * It runs on a frame of numbered registers:
 *
 *     the inputs (TX_INPUT_SLOTS) | a gap | the constants | pasted values | temporaries
 *
 * An instruction is a row of words: a head, the register that it writes, and a register for each
 * operand. The last one writes TX_NO_REGISTER, and returns its value instead. A skip has in that
 * place the number of words to go forward. */
#ifndef TX_BYTECODE_CODE_H
#define TX_BYTECODE_CODE_H

#include <string.h>

#include "bytecode/sequences.h"
#include "trigex/trigex.h"
#include "trigex/vec2.h"

enum {
    /* A processor holds up a load that is a multiple of 4 KiB from a recent store. Without the gap,
     * the first constant would wait for the first input in that way. */
    TX_FIRST_CONSTANT = TX_INPUT_SLOTS + 128,

    /* Every code has room for this many constants, so they can be copied without counting. */
    TX_QUICK_CONSTANTS = 8,

    /* The frame that every VM has, and the longest code that runs as a chain of calls. */
    TX_QUICK_REGISTERS = TX_FIRST_CONSTANT + 256,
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
    TX_CALL_CONDITION, /* the call is made only if this is 1 */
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

/* The shortest has three words. */
static inline size_t tx_most_instructions(const tx_code *code)
{
    return code->size / (3 * sizeof(uint32_t));
}

static inline uint32_t tx_first_pasted(const tx_code *code)
{
    return TX_FIRST_CONSTANT + code->constant_count;
}

/* Each link comes in three versions. A result that only the next instruction reads, and as its
 * first operand, is handed on in a processor register and never reaches the frame. */
typedef enum tx_ending { TX_STORES, TX_HANDS_ON, TX_RETURNS, TX_ENDING_COUNT } tx_ending;

/* A head holds the opcode, and the index in a table of links of the one that starts here. */
static inline uint32_t tx_head(tx_op op, uint32_t link, bool returns)
{
    return (uint32_t)op << 16 | (TX_ENDING_COUNT * link + (returns ? TX_RETURNS : TX_STORES));
}

static inline tx_op tx_op_at(const uint32_t *instruction)
{
    return (tx_op)(*instruction >> 16);
}

static inline uint16_t tx_link_at(const uint32_t *instruction)
{
    return (uint16_t)*instruction;
}

/* Whether the instruction's link also does the next one. Nothing else then reads its result, so a
 * kernel may join the two as well. */
static inline bool tx_starts_run(const uint32_t *instruction)
{
    return tx_link_at(instruction) / TX_ENDING_COUNT > TX_LAST_SINGLE_LINK;
}

static inline bool tx_returns(const uint32_t *instruction)
{
    return instruction[1] == TX_NO_REGISTER;
}

/* The instruction after this one, or NULL after the last. */
static inline const uint32_t *tx_next_instruction(const uint32_t *instruction)
{
    tx_op op = tx_op_at(instruction);
    if (tx_returns(instruction))
        return NULL;
    if (op == TX_OP_CALL)
        return instruction + TX_CALL_ARGS + instruction[TX_CALL_COUNT];
    return instruction + (op == TX_OP_FACING ? TX_FACING_LENGTH : 2 + tx_op_arity(op));
}

#endif
