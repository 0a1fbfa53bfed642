#include "regex/pattern.h"

#include "state/reply.h"

#if TX_HAVE_PCRE2

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdatomic.h>

#include "base/number.h"

enum {
    BYTES_PER_STEP = 8,    /* that PCRE2 scans in the 10 ns that a step stands for */
    STEPS_PER_CALLOUT = 3, /* the interpreter's cost for one item */
    MOST_HEAP_KIB = 32 * 1024,
    MATCH_SCRATCH = 22 * 1024 /* the interpreter starts with 20 KiB of frames */
};

/* PCRE2 counts its match limit anew from each start position, and does not count what a repeat
 * scans. So a match first runs at full speed, under a limit so low that the worst case is within
 * the steps. The few that need more run again in a form that reports every move to count_steps().
 *
 * Both forms are made when first needed, and published atomically since threads share a regex. */
typedef struct own_regex {
    tx_allocator allocator;
    tx_arena arena; /* holds the groups and the translation */
    tx_pattern_groups groups;
    tx_pcre2_pattern translation;
    bool is_anchored;
    pcre2_code *plain;
    _Atomic(pcre2_code *) fast, metered;
} own_regex;

/* ---- Memory: PCRE2 does not say how large a block is when it frees it ---- */

typedef union block_header {
    size_t size;
    max_align_t alignment;
} block_header;

static void *allocate_block(size_t size, void *allocator)
{
    block_header *header = tx_alloc(allocator, sizeof *header + size);
    if (!header)
        return NULL;
    header->size = sizeof *header + size;
    return header + 1;
}

static void free_block(void *block, void *allocator)
{
    if (block) {
        block_header *header = (block_header *)block - 1;
        tx_free(allocator, header, header->size);
    }
}

static void *allocate_scratch(size_t size, void *arena)
{
    return tx_arena_alloc(arena, size);
}

static void free_scratch(void *block, void *arena)
{
    (void)block;
    (void)arena;
}

/* ---- Compiling ---- */

static pcre2_code *compile(own_regex *regex, uint32_t options, int *problem, size_t *offset)
{
    *problem = PCRE2_ERROR_HEAP_FAILED;
    pcre2_general_context *memory =
        pcre2_general_context_create(allocate_block, free_block, &regex->allocator);
    pcre2_compile_context *context = memory ? pcre2_compile_context_create(memory) : NULL;
    pcre2_code *code = NULL;
    if (context) {
        tx_str text = regex->translation.text;
        pcre2_set_newline(context, PCRE2_NEWLINE_LF);
        options |= PCRE2_UTF | PCRE2_UCP | PCRE2_ALT_CIRCUMFLEX;
        code = pcre2_compile((PCRE2_SPTR)text.data, text.length, options, problem, offset, context);
    }
    pcre2_compile_context_free(context);
    pcre2_general_context_free(memory);
    return code;
}

static tx_status status_of(int problem)
{
    switch (problem) {
    case PCRE2_ERROR_HEAP_FAILED:
        return TX_ERROR_MEMORY;
    case PCRE2_ERROR_LOOKBEHIND_NOT_FIXED_LENGTH:
    case PCRE2_ERROR_LOOKBEHIND_TOO_COMPLICATED:
    case PCRE2_ERROR_LOOKBEHIND_TOO_LONG:
    case PCRE2_ERROR_PARENTHESES_NEST_TOO_DEEP:
    case PCRE2_ERROR_PATTERN_TOO_COMPLICATED:
    case PCRE2_ERROR_PATTERN_TOO_LARGE:
    case PCRE2_ERROR_QUANTIFIER_TOO_BIG:
        return TX_ERROR_UNSUPPORTED;
    default:
        return TX_ERROR_REGEX;
    }
}

static bool explain(own_regex *regex, tx_str pattern, int problem, size_t offset, tx_error *error)
{
    PCRE2_UCHAR message[128] = N_("a look-behind varies in length");
    if (problem != PCRE2_ERROR_LOOKBEHIND_NOT_FIXED_LENGTH) {
        pcre2_get_error_message(problem, message, sizeof message);
        offset -= offset > 0; /* it is past the fault */
    }
    tx_set_error(error, status_of(problem), "%s", (const char *)message);
    return tx_at(error, tx_regex_source_of(&regex->arena, pattern, &regex->groups, offset));
}

static bool build(own_regex *regex, tx_str pattern, tx_error *error)
{
    pattern.data = tx_arena_copy(&regex->arena, pattern.data, pattern.length);
    if (!pattern.data)
        return tx_fail_memory(error);
    if (!tx_find_groups(&regex->arena, pattern, &regex->groups, error) ||
        !tx_translate_regex(&regex->arena, pattern, &regex->groups, &regex->translation, error))
        return false;
    int problem;
    size_t offset = 0;
    regex->plain = compile(regex, 0, &problem, &offset);
    if (!regex->plain)
        return explain(regex, pattern, problem, offset, error);
    uint32_t options = 0;
    pcre2_pattern_info(regex->plain, PCRE2_INFO_ALLOPTIONS, &options);
    regex->is_anchored = options & PCRE2_ANCHORED;
    return true;
}

static void free_regex(void *user, void *compiled)
{
    (void)user;
    own_regex *regex = compiled;
    if (!regex)
        return;
    if (regex->fast != regex->plain)
        pcre2_code_free(regex->fast);
    pcre2_code_free(regex->metered);
    pcre2_code_free(regex->plain);
    tx_arena_free(&regex->arena);
    tx_allocator allocator = regex->allocator;
    tx_free(&allocator, regex, sizeof *regex);
}

static void *compile_regex(void *user, const char *pattern, size_t length, tx_reply *reply)
{
    own_regex *regex = tx_alloc_zeroed(reply->allocator, sizeof *regex);
    if (!regex) {
        reply->status = TX_ERROR_MEMORY;
        return NULL;
    }
    regex->allocator = *reply->allocator;
    tx_arena_init(&regex->arena, &regex->allocator, NULL, 0);
    tx_error error;
    if (build(regex, (tx_str){pattern, length}, &error))
        return regex;
    free_regex(user, regex);
    reply->status = error.code;
    reply->fault = (tx_span){(uint32_t)error.start, (uint32_t)error.end};
    tx_reply_error(reply, error.message);
    return NULL;
}

static int find_group(void *user, void *compiled, const char *name)
{
    (void)user;
    return tx_group_number(&((own_regex *)compiled)->groups, tx_str_of(name));
}

/* If another thread was quicker, its code is used. */
static pcre2_code *publish(own_regex *regex, _Atomic(pcre2_code *) *place, pcre2_code *code)
{
    pcre2_code *earlier = NULL;
    if (atomic_compare_exchange_strong(place, &earlier, code))
        return code;
    if (code != regex->plain)
        pcre2_code_free(code);
    return earlier;
}

/* The JIT changes the code that it is given, so it gets a copy. */
static const pcre2_code *fast_code(own_regex *regex)
{
    pcre2_code *code = atomic_load_explicit(&regex->fast, memory_order_acquire);
    if (code)
        return code;
    code = pcre2_code_copy(regex->plain);
    if (!code || pcre2_jit_compile(code, PCRE2_JIT_COMPLETE) != 0) {
        pcre2_code_free(code);
        code = regex->plain;
    }
    return publish(regex, &regex->fast, code);
}

static const pcre2_code *metered_code(own_regex *regex, int *problem)
{
    pcre2_code *code = atomic_load_explicit(&regex->metered, memory_order_acquire);
    if (code)
        return code;
    size_t offset;
    code = compile(regex, PCRE2_AUTO_CALLOUT, problem, &offset);
    return code ? publish(regex, &regex->metered, code) : NULL;
}

/* ---- Matching ---- */

typedef struct search {
    own_regex *regex;
    tx_str subject;
    pcre2_match_data *data;
    pcre2_match_context *context;
    int64_t bytes_left; /* the steps, as bytes of scanning */
    size_t position;
} search;

static int run(const search *s, const pcre2_code *code, uint32_t match_limit)
{
    pcre2_set_match_limit(s->context, match_limit);
    return pcre2_match(code, (PCRE2_SPTR)s->subject.data, s->subject.length, 0, PCRE2_NO_UTF_CHECK,
                       s->data, s->context);
}

static int run_fast(const search *s)
{
    /* Between two of PCRE2's counts, it may scan the subject and pass over the pattern. */
    uint64_t worst = (uint64_t)s->subject.length + s->regex->translation.text.length + 32;
    worst *= s->regex->is_anchored ? 2 : 2 * ((uint64_t)s->subject.length + 1);
    uint64_t limit = (uint64_t)s->bytes_left / worst;
    return limit == 0 ? PCRE2_ERROR_MATCHLIMIT : run(s, fast_code(s->regex), (uint32_t)limit);
}

/* What the next item may scan and then fail, which no change of position would show. */
static size_t unseen_scan(const search *s, const pcre2_callout_block *block)
{
    const tx_pcre2_pattern *translation = &s->regex->translation;
    tx_str item = {translation->text.data + block->pattern_position, block->next_item_length};
    size_t rest = block->subject_length - block->current_position;
    int32_t group;
    if (tx_str_starts(item, TX_STR("\\g{")) &&
        tx_read_strict_int(tx_leading_group_name(tx_str_from(item, 3)), &group)) {
        const PCRE2_SIZE *captured = block->offset_vector + 2 * (size_t)group;
        return (uint32_t)group < block->capture_top ? captured[1] - captured[0] : 0;
    }
    if (translation->largest_count <= BYTES_PER_STEP || !tx_str_has(item, '{'))
        return 0;
    return 2 * (translation->largest_count < rest ? translation->largest_count : rest);
}

static int count_steps(pcre2_callout_block *block, void *user)
{
    search *s = user;
    size_t now = block->current_position, scanned = now > s->position ? now - s->position : 0;
    s->position = now;
    /* A byte costs the interpreter more, the more its class has in it. */
    s->bytes_left -= (int64_t)(2 * scanned + unseen_scan(s, block) + block->next_item_length / 4);
    s->bytes_left -= (int64_t)STEPS_PER_CALLOUT * BYTES_PER_STEP;
    return s->bytes_left < 0 ? PCRE2_ERROR_CALLOUT : 0;
}

static int run_metered(search *s)
{
    int problem;
    const pcre2_code *code = metered_code(s->regex, &problem);
    if (!code)
        return status_of(problem) == TX_ERROR_MEMORY ? PCRE2_ERROR_NOMEMORY
                                                     : PCRE2_ERROR_MATCHLIMIT;
    pcre2_set_callout(s->context, count_steps, s);
    return run(s, code, (uint32_t)(s->bytes_left / BYTES_PER_STEP));
}

/* A name that is used twice holds its latest capture. */
static void fill_groups(const search *s, size_t pairs, size_t first, tx_group *groups, size_t count)
{
    const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(s->data);
    for (size_t i = 0; i < count; i++)
        groups[i] = (tx_group){SIZE_MAX, SIZE_MAX};
    for (size_t i = 0; i < pairs; i++) {
        size_t number = i == 0 ? 0 : (size_t)s->regex->groups.parentheses[i - 1].number;
        tx_group found = {offsets[2 * i], offsets[2 * i + 1]};
        if (number < first || number - first >= count || found.start == PCRE2_UNSET)
            continue;
        tx_group *group = &groups[number - first];
        if (group->start == SIZE_MAX || found.end > group->end || found.start >= group->end)
            *group = found;
    }
}

static bool prepare_search(search *s, tx_arena *scratch)
{
    pcre2_general_context *memory =
        pcre2_general_context_create(allocate_scratch, free_scratch, scratch);
    if (!memory)
        return false;
    s->data = pcre2_match_data_create((uint32_t)s->regex->groups.count + 1, memory);
    s->context = pcre2_match_context_create(memory);
    return s->data && s->context && pcre2_set_heap_limit(s->context, MOST_HEAP_KIB) == 0;
}

static tx_answer match_regex(void *user, void *compiled, const char *subject, size_t length,
                             size_t steps, size_t first, tx_group *groups, size_t count)
{
    (void)user;
    search s = {compiled, {subject, length}, .bytes_left = (int64_t)steps * BYTES_PER_STEP};
    double buffer[MATCH_SCRATCH / sizeof(double)];
    tx_arena scratch;
    tx_arena_init(&scratch, &s.regex->allocator, buffer, sizeof buffer);

    int found = prepare_search(&s, &scratch) ? run_fast(&s) : PCRE2_ERROR_NOMEMORY;
    if (found == PCRE2_ERROR_MATCHLIMIT || found == PCRE2_ERROR_JIT_STACKLIMIT)
        found = run_metered(&s);
    if (found > 0)
        fill_groups(&s, (size_t)found, first, groups, count);
    tx_arena_free(&scratch);
    if (found > 0 || found == PCRE2_ERROR_NOMATCH)
        return found > 0 ? TX_FOUND : TX_NOT_FOUND;
    return found == PCRE2_ERROR_NOMEMORY ? TX_OUT_OF_MEMORY : TX_FAILED;
}

void tx_use_own_regexes(tx_services *services)
{
    services->regex_compile = compile_regex;
    services->regex_free = free_regex;
    services->regex_group = find_group;
    services->regex_match = match_regex;
}

#else

static void *refuse_regex(void *user, const char *pattern, size_t length, tx_reply *reply)
{
    (void)user;
    (void)pattern;
    (void)length;
    reply->status = TX_ERROR_UNSUPPORTED;
    tx_reply_error(reply, "this build has no PCRE2, and the host supplies no regex service");
    return NULL;
}

static void free_nothing(void *user, void *regex)
{
    (void)user;
    (void)regex;
}

/* With no regex ever compiled, nothing calls the other two. */
void tx_use_own_regexes(tx_services *services)
{
    services->regex_compile = refuse_regex;
    services->regex_free = free_nothing;
    services->regex_group = NULL;
    services->regex_match = NULL;
}

#endif
