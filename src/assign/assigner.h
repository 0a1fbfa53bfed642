/* What the calls of trigex/assign.h share. */
#ifndef TX_ASSIGN_ASSIGNER_H
#define TX_ASSIGN_ASSIGNER_H

#include "base/arena.h"
#include "base/typing.h"
#include "trigex/assign.h"

/* The working memory and the error of one public call. It must not be moved once it is started. */
typedef struct tx_assigner {
    const tx_engine *engine;
    tx_vm *vm;
    tx_arena arena;
    tx_error error;
} tx_assigner;

/* Fails unless the VM has a state that may be changed. Call tx_end_assigning() either way. */
bool tx_start_assigning(tx_assigner *job, tx_vm *vm);

/* Frees the memory. After a failure, it copies the error out and returns its code. */
tx_status tx_end_assigning(tx_assigner *job, bool succeeded, tx_error *error);

/* The three texts as one string in the arena. Sets the error and returns NULL if memory runs out.
 */
const char *tx_wrapped(tx_assigner *job, const char *before, tx_str text, const char *after);

/* Computes the three texts as one formula. */
bool tx_evaluate_wrapped(tx_assigner *job, const char *before, tx_str text, const char *after,
                         tx_result *result);

/* Computes a formula that must give a number. Blank text is refused, though as a formula it is 0.
 */
bool tx_evaluate_typed_number(tx_assigner *job, tx_str formula, double *number);

/* Whether the last failure was for want of memory, and so must not be taken as a mere "no". */
static inline bool tx_assigner_is_starved(const tx_assigner *job)
{
    return job->error.code == TX_ERROR_MEMORY;
}

/* Puts "SUBJECT: " before the error's message. Returns false. */
bool tx_prefix_error(tx_assigner *job, tx_str subject);

/* ---- assign.c ---- */

typedef struct tx_destination {
    bool is_entity;
    tx_store store;
    tx_str name; /* within the store; for an entity, the whole of "_me.X" */
} tx_destination;

/* Trims a name, and takes off the ${ } around it if it has them. */
tx_str tx_without_braces(tx_str name);

bool tx_find_destination(tx_assigner *job, tx_str name, tx_destination *found);

/* The offset of the dot before the property in "_entity[St. Mark].X", or the length. */
size_t tx_property_dot(tx_str name);

/* Sets the value, and binds or unbinds the bare name as tx_assign_argument() describes. */
bool tx_assign_and_bind(tx_assigner *job, tx_engine *engine, tx_destination where, tx_str value);

/* Binds a name to a number or a vector, or unbinds it for any other type. Text that cannot be a
 * bare name, as a capture's may not be, is passed over, so this fails only for want of memory. */
bool tx_bind_result(tx_assigner *job, tx_engine *engine, const char *name, tx_result value);

/* ---- entities.c ---- */

/* Sets "_me.X" or "_entity[Boss].XY". For "_me" alone, the value is the key of the new player. */
bool tx_assign_property(tx_assigner *job, tx_str name, tx_str value);

#endif
