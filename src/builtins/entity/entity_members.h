/* What the members of entities share. */
#ifndef TX_BUILTINS_ENTITY_ENTITY_MEMBERS_H
#define TX_BUILTINS_ENTITY_ENTITY_MEMBERS_H

#include "builtins/call.h"
#include "state/entity.h"

static inline const tx_entity *tx_entity_of(const tx_call *call)
{
    return call->entity ? call->entity : &tx_missing_entity;
}

static inline double tx_stored(const tx_call *call, int property)
{
    return tx_entity_of(call)->numbers[property];
}

/* 32-bit floats, joined by ", ". */
bool tx_give_floats(tx_call *call, const float *numbers, size_t count);

/* The rest of a property's row, after its topic. */
#define TX_PROPERTY(function, which) .run = (function), .variant = (which), .ignores_args = true

#endif
