/* The values that folders define for ${env:name}, and expressions with those values pasted in. */
#ifndef TX_ACT_ENV_H
#define TX_ACT_ENV_H

#include <jansson.h>

#include "act/text.h"

/* An environment is a JSON array with an object for each open folder, the innermost last. This
 * adds a folder, given its RawEnvironmentVariables. False when out of memory. */
bool act_env_enter(json_t *env, const char *definitions);
void act_env_leave(json_t *env);

/* Offers every name that is defined. */
void act_env_consider(const json_t *env, act_nearest *nearest);

typedef struct act_span {
    size_t start, end;
} act_span;

/* An expression as Triggernometry sees it once the env values are in. Starts as zeros. */
typedef struct act_pasted {
    act_buffer text;
    struct act_paste *pastes; /* in order of position */
    size_t count, capacity;
} act_pasted;

/* Replaces each ${env:name} that is defined, also within the values. Others stay. */
void act_env_paste(const json_t *env, act_text source, act_pasted *pasted);

/* The bytes of the source that a span of the pasted text came from. */
act_span act_pasted_origin(const act_pasted *pasted, act_span span);

/* Whether the span has a pasted value in it. */
bool act_pasted_touches(const act_pasted *pasted, act_span span);

void act_pasted_free(act_pasted *pasted);

#endif
