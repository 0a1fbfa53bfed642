/* trigex evaluates Triggernometry's formulas and text templates.
 *
 *     tx_engine *engine = tx_engine_new(NULL);
 *     int heading = tx_bind_number(engine, "θ", NULL);
 *     tx_program *program = tx_compile(engine, TX_FORMULA, "roundir(θ, -4)", TX_STRLEN, &error);
 *     tx_vm *vm = tx_vm_new(engine, NULL);
 *
 *     tx_vm_inputs(vm)[heading] = 0.8;
 *     tx_run_number(vm, program, &quadrant, &error);
 *
 * Whoever makes an object frees it, before its engine; only a state may outlive that. Freeing NULL
 * is harmless.
 *
 *   tx_engine   The settings: allocator, services, limits, bare names and host functions. Set it
 *               up on one thread; while no one changes it, any number of threads may use it.
 *   tx_program  A compiled expression. It never changes, so threads may share it.
 *   tx_vm       Runs programs: one per thread. It holds the inputs, the last result and caches.
 *   tx_state    What placeholders read: captures, variables and entities. See state.h.
 *
 * Text is UTF-8. It is passed as a pointer and a length in bytes, or as a NUL-terminated string
 * where there is no length; it is copied, never kept. The library has no global state, never
 * prints or exits, and ignores the locale. It needs no more than 256 KB of stack.
 *
 * This header includes the rest of the evaluator's API: error.h, state.h, host.h (callbacks and
 * services), inspect.h (for editors and checkers) and language.h. geometry.h stands alone. */
#ifndef TRIGEX_TRIGEX_H
#define TRIGEX_TRIGEX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "error.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TX_VERSION "2.0.0"

/* The version of the library in use, which may be later than TX_VERSION. */
TX_API const char *tx_version(void);

/* In place of a length: the text ends at its NUL. */
#define TX_STRLEN ((size_t)-1)

typedef struct tx_engine tx_engine;
typedef struct tx_program tx_program;
typedef struct tx_vm tx_vm;
typedef struct tx_state tx_state;
typedef struct tx_entity tx_entity;
typedef struct tx_services tx_services;

/* ---- Engine ---- */

/* Works as realloc does, with the block's present size given (0 when block is NULL). A new_size
 * of 0 frees the block. It may return NULL, and is called from every thread that uses trigex. */
typedef void *tx_allocate_fn(void *user, void *block, size_t old_size, size_t new_size);

/* In this struct, tx_host and tx_services, a field left zero has its default. */
typedef struct tx_config {
    size_t size;              /* need not be set */
    tx_allocate_fn *allocate; /* default: the C library's */
    void *allocate_user;
    const tx_services *services; /* copied; default: those that this build has */
} tx_config;

/* config may be NULL. Returns NULL when out of memory. */
TX_API tx_engine *tx_engine_new(const tx_config *config);
TX_API void tx_engine_free(tx_engine *engine);

/* The text limit also bounds how much a run may parse, and the regex limit the time of all its
 * matches together; docs/limits.md has the details. */
typedef enum tx_limit {
    TX_LIMIT_SOURCE = 0,     /* bytes in any text that is parsed: 4 MiB */
    TX_LIMIT_NESTING = 1,    /* brackets within brackets, or placeholders likewise: 200 */
    TX_LIMIT_TEXT = 2,       /* bytes of text that one run makes, on the way too: 64 MiB */
    TX_LIMIT_PASSES = 3,     /* passes of expansion in one run: 1,000 */
    TX_LIMIT_REGEX_STEPS = 4 /* steps of one regex match: 100 to 300 ms' worth */
} tx_limit;

/* A limit may be from 1 to 2^30; anything else is TX_ERROR_USAGE. */
TX_API tx_status tx_engine_set_limit(tx_engine *engine, tx_limit limit, size_t value);
TX_API size_t tx_engine_limit(const tx_engine *engine, tx_limit limit);

typedef enum tx_type { TX_NUMBER = 0, TX_VECTOR = 1, TX_TEXT = 2 } tx_type;

/* Binds a bare name, such as the x of `x^2`, for the programs compiled from now on, and returns
 * its slot in tx_vm_inputs(). A vector takes that slot (x) and the next (y). The name hides a
 * constant that is spelled alike. Binding a name again as the same type gives the same slot.
 * Returns -1 if the name is not one word, all TX_INPUT_SLOTS are taken, or memory runs out. */
#define TX_INPUT_SLOTS 1024
TX_API int tx_bind_number(tx_engine *engine, const char *name, tx_error *error);
TX_API int tx_bind_vector(tx_engine *engine, const char *name, tx_error *error);

/* Removes a bare name, if it is bound, and frees its slots for other names. A program that reads
 * the name must be compiled again before it is run. To change a name's type without using up
 * slots, unbind it first. */
TX_API void tx_unbind(tx_engine *engine, const char *name);

/* The slot of a bare name, or -1 if it is not bound. `type` may be NULL. */
TX_API int tx_find_name(const tx_engine *engine, const char *name, tx_type *type);

/* The bare names in the order of their binding, from index 0; NULL past the last. A name lasts
 * until it is unbound. */
TX_API const char *tx_name_at(const tx_engine *engine, size_t index);

/* A host's function for formulas. It gets finite arguments, and fails by returning NaN. It is
 * called once per run for each call that is reached: never in a branch that is not taken. */
typedef double tx_function_fn(void *user, const double *args, size_t count);

/* Defines a function for the programs compiled from now on. Its name ignores ASCII case and
 * hides a builtin's. max_args may be SIZE_MAX. */
TX_API tx_status tx_bind_function(tx_engine *engine, const char *name, size_t min_args,
                                  size_t max_args, tx_function_fn *function, void *user,
                                  tx_error *error);

/* ---- Programs ---- */

typedef enum tx_mode {
    TX_FORMULA = 0, /* placeholders are pasted, then the text is computed: `${x} + 1` */
    TX_TEMPLATE = 1 /* placeholders are pasted, and that is all: `go ${v:side}` */
} tx_mode;

/* Returns NULL for bad syntax, an unknown name, a wrong argument count, a type mistake, an invalid
 * regex, or a formula that can never have a value. But a pasted value may be any piece of syntax,
 * so a fault near a placeholder shows only when the program runs; tx_lint() points those out. */
TX_API tx_program *tx_compile(const tx_engine *engine, tx_mode mode, const char *source,
                              size_t length, tx_error *error);
TX_API void tx_program_free(tx_program *program);

/* False once a name or function has been bound or unbound since the program was compiled, so that
 * compiling its source again might give another program. */
TX_API bool tx_program_is_current(const tx_program *program);

/* ---- Running ---- */

/* The VM reads the state, which it does not own, at every run; NULL acts as an empty state.
 * Returns NULL when out of memory. */
TX_API tx_vm *tx_vm_new(const tx_engine *engine, tx_state *state);
TX_API void tx_vm_free(tx_vm *vm);
TX_API tx_status tx_vm_set_state(tx_vm *vm, tx_state *state);
TX_API tx_state *tx_vm_state(const tx_vm *vm);

/* As tx_compile() with the VM's engine, for a source that someone has just typed: the hint for an
 * unknown name can then say that the VM's state has a variable of that name. */
TX_API tx_program *tx_vm_compile(const tx_vm *vm, tx_mode mode, const char *source, size_t length,
                                 tx_error *error);

/* The values of the bare names: TX_INPUT_SLOTS numbers, 0 at first, for the host to write. The
 * pointer lasts as long as the VM. Reading a NaN or an infinity fails the run. */
TX_API double *tx_vm_inputs(tx_vm *vm);

typedef enum tx_option {
    /* Paste and parse at every run, as Triggernometry does. The results are the same, though
     * it is slower and meets a limit sooner; it exists to prove that. */
    TX_OPTION_ALWAYS_PASTE = 0,
    /* Expand `${...}` inside game text (captures, entity names and _event), as Triggernometry does.
     * Anyone who can write to the chat can then run templates. */
    TX_OPTION_EXPAND_GAME_TEXT = 1
} tx_option;

/* Every option is off at first. */
TX_API tx_status tx_vm_set_option(tx_vm *vm, tx_option option, bool on);

/* Makes random() and randjoin repeatable. Otherwise each VM has a seed of its own. */
TX_API void tx_vm_seed(tx_vm *vm, uint64_t seed);

typedef struct tx_result {
    tx_type type;
    double x, y;      /* a number is in x */
    const char *text; /* of a TX_TEXT: valid UTF-8 and a NUL, lasting until the VM's next run */
    size_t length;
} tx_result;

/* Runs a program of the VM's engine. A formula gives a number or a vector, a template text, with
 * line breaks as \n. Once the VM is warm, a run neither parses nor allocates as long as each
 * pasted value has the shape that its place suggests. */
TX_API tx_status tx_run(tx_vm *vm, const tx_program *program, tx_result *result, tx_error *error);

/* As tx_run(), for a result that goes into a variable. Game text in it has the TX_GAME_MARKs of
 * state.h, so that a stranger's `${...}` is not expanded when the variable is read. */
TX_API tx_status tx_run_to_store(tx_vm *vm, const tx_program *program, tx_result *result,
                                 tx_error *error);

/* Gives the value of one placeholder without a program. The body is what would stand between `${`
 * and `}`, such as "_tgt.Role" or "_wm[A].x"; placeholders within it or its value stay text. The
 * result always has its text, and is a TX_NUMBER if that text is a number. */
TX_API tx_status tx_look_up(tx_vm *vm, const char *body, tx_result *result, tx_error *error);

/* The quickest way to run a formula. Any result but a number is TX_ERROR_TYPE. */
TX_API tx_status tx_run_number(tx_vm *vm, const tx_program *program, double *number,
                               tx_error *error);

/* Runs a formula once per row. `inputs` has an array of `rows` numbers for each slot below
 * `input_count`; a slot that is NULL, or beyond that count, keeps its value from tx_vm_inputs().
 * Placeholders are read once for all rows, unless one reads an input, as ${n:x} does: then each row
 * is a tx_run() of its own, which is far slower, and one that meets a limit fails the call.
 *
 * Results go to xs, and to ys as well if the formula gives a vector; ys is otherwise untouched
 * and may be NULL. Neither may overlap an input. A row that fails gets NaN and the others go on:
 * *failed (if not NULL) is how many did, and tx_run() on that row's inputs says why. The call
 * itself fails only for a cause that all rows share. Results equal tx_run()'s, but for the last
 * digits of trigonometric functions, exp, log and powers. */
TX_API tx_status tx_run_columns(tx_vm *vm, const tx_program *program, const double *const *inputs,
                                size_t input_count, size_t rows, double *xs, double *ys,
                                size_t *failed, tx_error *error);

typedef enum tx_simd { TX_SIMD_PORTABLE = 0, TX_SIMD_AVX2 = 1, TX_SIMD_AVX512 = 2 } tx_simd;

/* The instructions that tx_run_columns() uses: at first the best that the machine has. Asking
 * for ones that it lacks is TX_ERROR_UNSUPPORTED. */
TX_API tx_simd tx_vm_simd(const tx_vm *vm);
TX_API tx_status tx_vm_set_simd(tx_vm *vm, tx_simd simd);

/* Writes a number as `${n:}` prints it: 15 significant digits, at most 28 decimals, a NUL.
 * Magnitudes from 2^96 up, which `${n:}` refuses, get an exponent. Returns the length. */
#define TX_NUMBER_SIZE 40
TX_API size_t tx_format_number(double number, char text[TX_NUMBER_SIZE]);

/* Reads a decimal number (sign, point and exponent allowed) that fills the text. */
TX_API bool tx_parse_number(const char *text, size_t length, double *number);

/* ---- Conditions ---- */

/* Finds a ConditionType by Triggernometry's name, such as "NumericGreater", "StringEqualNocase",
 * "RegexMatch" or "ListContains". Returns -1 for an unknown name. */
TX_API int tx_comparison(const char *name);

/* Whether a comparison computes both sides as formulas, whatever their declared type. */
TX_API bool tx_comparison_is_numeric(int comparison);

/* Tests a trigger's condition. Compile each side in the mode that its ExpressionType names.
 * right may be NULL for NumericTrue and NumericFalse. If anything fails, *holds is false, as in
 * Triggernometry, and the status says why. The error's `side` says which side its span is in. */
TX_API tx_status tx_compare(tx_vm *vm, int comparison, const tx_program *left,
                            const tx_program *right, bool *holds, tx_error *error);

#ifdef __cplusplus
}
#endif

#include "host.h"
#include "inspect.h"
#include "language.h"
#include "state.h"

#endif
