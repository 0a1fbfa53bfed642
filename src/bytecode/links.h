/* Links, which are the quick way to run short code: threaded code, with superinstructions.
 *
 * A link is a function that does one to three instructions, and ends by calling the link of the
 * next one. Compilers turn that call into a jump. `sqrt(x * 2 + 1) - y` compiles to
 *
 *     t = MUL x, 2        one link does these two, and hands t on in a processor register
 *     t = ADD t, 1
 *     t = SQRT t          another does these two, and returns the result to the host
 *     return SUB t, y
 *
 * The macros here write three links for each opcode of opcodes.h and each sequence of sequences.h:
 * do_NAME stores its result in the frame, hand_on_NAME passes it to the next link as `first`, and
 * return_NAME ends the run. emit.c chooses among them.
 *
 * This file is compiled once for each instruction set. The file that includes it defines TX_LINKS,
 * the name of the table to make, and TX_LINKS_HAVE_SEQUENCES. */
#include "bytecode/arithmetic.h"
#include "bytecode/machine.h"

#define LINK(name) \
    static tx_status name(tx_machine *machine, const tx_program *program, double *number, \
                          tx_error *error, const uint32_t *at, double first)
#define GO_TO(next, first) \
    machine->links[tx_link_at(next)](machine, program, number, error, next, first)
#define GO_ON(words) GO_TO(at + (words), machine->frame[at[(words) + 2]])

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

/* run_ADD() and so on compute the instruction at `at`. Its operands come from the frame, except for
 * results of the same link: operand number `place` is `previous`, and if the instruction `combines`
 * two such results, the other of its first two operands is `earlier`. `place` and `combines` are
 * constants in every link, so the compiler removes the tests. */
#define OPERAND(index) \
    ((index) == place ? previous : combines && (index) < 2 ? earlier : frame[at[2 + (index)]])
#define AS_RUN(name, arity, value) \
    enum { LENGTH_##name = 2 + (arity) }; \
    static TX_INLINE double run_##name(const uint32_t *at, const double *frame, int place, \
                                       double previous, bool combines, double earlier) \
    { \
        return op_##name(TX_OPERANDS_##arity(OPERAND)); \
    }
TX_OPCODES(AS_RUN)
TX_SKIP_OPCODES(AS_RUN)

enum { LENGTH_NONE = 0, FROM_FRAME = -1 };
#define run_NONE(at, frame, place, previous, combines, earlier) (previous)

/* A link for each tx_ending. `last` is the offset of the last instruction that it does. */
#define ALL_LINKS(name, last, length, value) \
    LINK(do_##name) \
    { \
        machine->frame[at[(last) + 1]] = (value)(at, machine->frame, first); \
        return GO_ON((last) + (length)); \
    } \
    LINK(hand_on_##name) \
    { \
        double result = (value)(at, machine->frame, first); \
        return GO_TO(at + (last) + (length), result); \
    } \
    LINK(return_##name) \
    { \
        return finish(machine, program, number, error, (value)(at, machine->frame, first)); \
    }
#define ENDINGS(name) do_##name, hand_on_##name, return_##name,

#define AS_SINGLE_LINKS(name, arity, value) \
    static TX_INLINE double value_of_##name(const uint32_t *at, const double *frame, double given) \
    { \
        return run_##name(at, frame, 0, given, false, 0); \
    } \
    ALL_LINKS(name, 0, LENGTH_##name, value_of_##name)
TX_OPCODES(AS_SINGLE_LINKS)

#define SEQUENCE_LINKS(name, first, second, p, last, q) \
    static TX_INLINE double value_of_##name(const uint32_t *at, const double *frame, double given) \
    { \
        const bool is_apart = TX_PLACE_##p == TX_PLACE_APART; \
        double a = value_of_##first(at, frame, given); \
        double b = run_##second(at + LENGTH_##first, frame, is_apart ? FROM_FRAME : TX_PLACE_##p, \
                                a, false, 0); \
        return run_##last(at + LENGTH_##first + LENGTH_##second, frame, q, b, is_apart, a); \
    } \
    ALL_LINKS(name, LENGTH_##first + LENGTH_##second, LENGTH_##last, value_of_##name)
#define AS_SEQUENCE_LINKS(first, second, p, last, q) \
    SEQUENCE_LINKS(first##_##second##_##p##_##last##_##q, first, second, p, last, q)

/* A table can do without the sequences: the link of the first instruction alone goes on to the
 * rest. */
#if TX_LINKS_HAVE_SEQUENCES
TX_SEQUENCES(AS_SEQUENCE_LINKS)
#define AS_SEQUENCE_ENTRIES(first, second, p, last, q) \
    ENDINGS(first##_##second##_##p##_##last##_##q)
#else
#define AS_SEQUENCE_ENTRIES(first, second, p, last, q) do_##first, do_##first, do_##first,
#endif

#define AS_SKIP_LINK(name, arity, value) \
    LINK(do_##name) \
    { \
        if (run_##name(at, machine->frame, 0, first, false, 0) != 0) \
            return GO_ON(at[1]); \
        return GO_ON(LENGTH_##name); \
    }
TX_SKIP_OPCODES(AS_SKIP_LINK)

LINK(do_FACING)
{
    (void)first;
    execute_facing(at, machine->frame);
    return GO_ON(TX_FACING_LENGTH);
}

LINK(do_CALL)
{
    (void)first;
    tx_execute_call(at, machine->frame, NULL);
    return GO_ON(TX_CALL_ARGS + at[TX_CALL_COUNT]);
}

#define AS_ENTRIES(name, arity, value) [TX_ENDING_COUNT * TX_OP_##name] = ENDINGS(name)
#define AS_SKIP_ENTRY(name, arity, value) [TX_ENDING_COUNT * TX_OP_##name] = do_##name,
/* clang-format off */
tx_link *const TX_LINKS[TX_ENDING_COUNT * TX_LINK_COUNT] = {
    TX_OPCODES(AS_ENTRIES)
    TX_SKIP_OPCODES(AS_SKIP_ENTRY)
    [TX_ENDING_COUNT * TX_OP_FACING] = do_FACING,
    [TX_ENDING_COUNT * TX_OP_CALL] = do_CALL,
    [TX_ENDING_COUNT * TX_OP_COUNT] = TX_SEQUENCES(AS_SEQUENCE_ENTRIES)
};
/* clang-format on */
