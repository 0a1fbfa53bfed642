/* Makes other values of the same shape: other digits in a number, another letter in a word. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "packs.h"

typedef struct outcome {
    tx_status status;
    size_t misses;
} outcome;

typedef struct trial {
    tx_engine *engine;
    const tx_program *program;
    json_t *values;
    outcome original;
} trial;

static void ignore_read(void *user, const tx_read *read)
{
    (void)user;
    (void)read;
}

static outcome try_values(const trial *self)
{
    tx_state *state = load_state(self->engine, self->values);
    tx_vm *vm = must(tx_vm_new(self->engine, state));
    tx_vm_seed(vm, 1);
    tx_result result;
    outcome got = {tx_run(vm, self->program, &result, NULL), 0};
    got.misses = tx_vm_misses(vm, ignore_read, NULL);
    tx_vm_free(vm);
    tx_state_free(state);
    return got;
}

/* Another ID, key or index may name nothing. That is another shape, so such a value stays. */
static bool is_alike(const trial *self)
{
    outcome got = try_values(self);
    return got.status == self->original.status && got.misses == self->original.misses;
}

/* A leading 0 may be padding or the start of 0x, so a 0 changes only when it is the whole text. */
static bool vary_text(char *text, size_t length)
{
    bool changed = false;
    for (size_t i = 0; i < length; i++) {
        if (isdigit((unsigned char)text[i]) && (text[i] != '0' || length == 1)) {
            text[i] = (char)(text[i] == '9' ? '8' : text[i] + 1);
            changed = true;
        }
    }
    if (changed || length == 0 || !isalpha((unsigned char)text[length - 1]))
        return changed;
    char *last = &text[length - 1];
    *last = (char)(*last + (strchr("FfZz", *last) ? -1 : 1));
    return true;
}

static bool vary_string(const trial *self, json_t *value)
{
    char *before = must(strdup(json_string_value(value))), *after = must(strdup(before));
    bool changed = vary_text(after, strlen(after));
    if (changed) {
        json_string_set(value, after);
        changed = is_alike(self);
    }
    if (!changed)
        json_string_set(value, before);
    free(after);
    free(before);
    return changed;
}

static bool vary_real(const trial *self, json_t *value)
{
    double before = json_real_value(value);
    json_real_set(value, before + (before < 0 ? -0.25 : 0.25));
    if (is_alike(self))
        return true;
    json_real_set(value, before);
    return false;
}

/* These tie an entity to the state, or are one of a few fixed words. */
static bool is_fixed(const char *key)
{
    return strcmp(key, "me") == 0 || strcmp(key, "PluginSource") == 0;
}

static size_t vary(const trial *self, json_t *value)
{
    if (json_is_string(value))
        return vary_string(self, value);
    if (json_is_real(value))
        return vary_real(self, value);
    size_t changed = 0;
    for (size_t i = 0; i < json_array_size(value); i++)
        changed += vary(self, json_array_get(value, i));
    bool is_entity = json_object_get(value, "ID") && json_object_get(value, "Name");
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        const char *key = json_object_iter_key(at);
        if (!is_fixed(key) && !(is_entity && strcmp(key, "ID") == 0))
            changed += vary(self, json_object_iter_value(at));
    }
    return changed;
}

size_t vary_values(tx_engine *engine, const tx_program *program, json_t *values)
{
    trial self = {.engine = engine, .program = program, .values = values};
    self.original = try_values(&self);
    return vary(&self, values);
}
