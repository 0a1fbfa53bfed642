#include "act/env.h"

#include <stdlib.h>

/* Values may refer to each other, even in a circle. Past these bounds they stay placeholders. */
enum { DEEPEST_VALUE = 8, MOST_PASTED = 1 << 16, LONGEST_NAME = 256 };

struct act_paste {
    act_span source, pasted;
};

/* Names ignore case. Returns false for one that is too long to be looked up. */
static bool fold_name(act_text name, char folded[LONGEST_NAME])
{
    if (name.length >= LONGEST_NAME)
        return false;
    for (size_t i = 0; i < name.length; i++) {
        char c = name.bytes[i];
        folded[i] = (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
    }
    folded[name.length] = '\0';
    return true;
}

bool act_env_enter(json_t *env, const char *definitions)
{
    json_t *values = json_object();
    if (json_array_append_new(env, values) != 0)
        return false;
    act_text lines = act_text_of(definitions);
    char line_end = strchr(definitions, '\n') ? '\n' : '\r';
    while (lines.bytes) {
        act_text line = act_take_field(&lines, line_end);
        if (act_starts_with(line, "//"))
            continue;
        char name[LONGEST_NAME];
        if (!fold_name(act_take_field(&line, '='), name) || !name[0])
            continue;
        act_text value = line.bytes ? act_take_field(&line, '=') : act_text_of("");
        json_t *string = json_stringn_nocheck(value.bytes, value.length);
        if (json_object_set_new_nocheck(values, name, string) != 0)
            return false;
    }
    return true;
}

void act_env_leave(json_t *env)
{
    json_array_remove(env, json_array_size(env) - 1);
}

void act_env_consider(const json_t *env, act_nearest *nearest)
{
    for (size_t i = 0; i < json_array_size(env); i++) {
        json_t *values = json_array_get(env, i);
        for (void *at = json_object_iter(values); at; at = json_object_iter_next(values, at))
            act_consider(nearest, act_text_of(json_object_iter_key(at)));
    }
}

/* The value of the placeholder that the text starts with, and that placeholder's length. NULL
 * unless it is a defined ${env:name}. */
static const char *value_at(const json_t *env, act_text text, size_t *length)
{
    text = act_head(text, LONGEST_NAME);
    size_t close = act_find(text, "}"), colon = act_find(text, ":");
    char name[LONGEST_NAME];
    if (close == text.length || colon > close ||
        !act_is_nocase(act_trim(act_slice(text, 2, colon)), "env") ||
        !fold_name(act_trim(act_slice(text, colon + 1, close)), name))
        return NULL;
    *length = close + 1;
    for (size_t i = json_array_size(env); i-- > 0;) {
        const json_t *value = json_object_get(json_array_get(env, i), name);
        if (value)
            return json_string_value(value);
    }
    return NULL;
}

static void record(act_pasted *pasted, struct act_paste paste)
{
    struct act_paste *pastes =
        act_grow(pasted->pastes, pasted->count, &pasted->capacity, sizeof *pastes);
    if (!pastes) {
        pasted->text.failed = true;
        return;
    }
    pasted->pastes = pastes;
    pastes[pasted->count++] = paste;
}

static void paste(const json_t *env, act_text source, int depth, size_t *budget, act_pasted *out)
{
    size_t copied = 0;
    for (size_t at = 0; (at += act_find(act_from(source, at), "${")) < source.length;) {
        size_t length = 0;
        const char *value = value_at(env, act_from(source, at), &length);
        if (!value || depth == DEEPEST_VALUE || strnlen(value, *budget) == *budget) {
            at += 2;
            continue;
        }
        *budget -= strlen(value) + 1;
        act_append(&out->text, act_slice(source, copied, at));
        size_t start = out->text.length;
        paste(env, act_text_of(value), depth + 1, budget, out);
        if (depth == 0)
            record(out, (struct act_paste){{at, at + length}, {start, out->text.length}});
        at += length;
        copied = at;
    }
    act_append(&out->text, act_from(source, copied));
}

void act_env_paste(const json_t *env, act_text source, act_pasted *pasted)
{
    size_t budget = MOST_PASTED;
    act_truncate(&pasted->text, 0);
    pasted->count = 0;
    paste(env, source, 0, &budget, pasted);
}

/* An offset inside a value moves out to that edge of its placeholder. */
static size_t origin_of(const act_pasted *pasted, size_t offset, bool is_end)
{
    size_t origin = offset;
    for (size_t i = 0; i < pasted->count && pasted->pastes[i].pasted.start + is_end <= offset;
         i++) {
        const struct act_paste *last = &pasted->pastes[i];
        if (offset < last->pasted.end)
            return is_end ? last->source.end : last->source.start;
        origin = last->source.end + (offset - last->pasted.end);
    }
    return origin;
}

act_span act_pasted_origin(const act_pasted *pasted, act_span span)
{
    size_t start = origin_of(pasted, span.start, false), end = origin_of(pasted, span.end, true);
    return (act_span){start, end > start ? end : start};
}

bool act_pasted_touches(const act_pasted *pasted, act_span span)
{
    for (size_t i = 0; i < pasted->count; i++) {
        if (pasted->pastes[i].pasted.start <= span.end &&
            span.start <= pasted->pastes[i].pasted.end)
            return true;
    }
    return false;
}

void act_pasted_free(act_pasted *pasted)
{
    act_buffer_free(&pasted->text);
    free(pasted->pastes);
}
