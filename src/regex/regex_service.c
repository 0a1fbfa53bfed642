#include "regex/pattern.h"

#include "state/reply.h"

#if TX_HAVE_PCRE2

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdatomic.h>

#include "base/number.h"
#include "base/utf8.h"

enum {
    BYTES_PER_STEP = 8,         /* that PCRE2 scans in the 10 ns that a step stands for */
    STEPS_PER_CALLOUT = 3,      /* the interpreter's cost for one item */
    STEPS_PER_LOOK_BEHIND = 16, /* for starting its match */
    MOST_HEAP_KIB = 32 * 1024,
    MATCH_SCRATCH = 22 * 1024 /* the interpreter starts with 20 KiB of frames */
};

/* PCRE2 counts its match limit anew from each start position, and does not count what a repeat
 * scans. So a match first runs at full speed, under a limit so low that the worst case is within
 * the steps. The few that need more run again in a form that reports every move to count_steps().
 *
 * Both forms are made when first needed, and published atomically since threads share a regex.
 *
 * If a look-behind varies in length, all the look-behinds are regexes of their own, which callouts
 * match on the reversed subject: see mirror.c. Such a regex runs only in the second form. */
typedef struct own_regex {
    tx_allocator allocator;
    tx_arena arena; /* holds the groups and the translation */
    tx_pattern_groups groups;
    tx_pcre2_pattern translation;
    struct own_regex **look_behinds; /* one for each of the translation's, or NULL */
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
    PCRE2_UCHAR message[128];
    pcre2_get_error_message(problem, message, sizeof message);
    offset -= offset > 0; /* it is past the fault */
    tx_set_error(error, status_of(problem), "%s", (const char *)message);
    return tx_at(error, tx_regex_source_of(&regex->arena, pattern, &regex->groups,
                                           &regex->translation, offset));
}

static bool translate_and_compile(own_regex *regex, tx_str pattern, tx_error *error)
{
    tx_pcre2_pattern *translation = &regex->translation;
    if (!tx_translate_regex(&regex->arena, pattern, &regex->groups, translation, error))
        return false;
    int problem;
    size_t offset = 0;
    regex->plain = compile(regex, 0, &problem, &offset);
    if (regex->plain)
        return true;
    if (problem != PCRE2_ERROR_LOOKBEHIND_NOT_FIXED_LENGTH || translation->mirrors_look_behinds)
        return explain(regex, pattern, problem, offset, error);
    translation->mirrors_look_behinds = true;
    return translate_and_compile(regex, pattern, error);
}

static own_regex *new_regex(const tx_allocator *allocator, tx_str pattern, tx_error *error);

static bool compile_look_behinds(own_regex *regex, tx_str pattern, tx_error *error)
{
    size_t count = regex->translation.look_behind_count;
    if (count == 0)
        return true;
    regex->look_behinds = tx_arena_zeroed(&regex->arena, count, sizeof(own_regex *));
    if (!regex->look_behinds)
        return tx_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        regex->look_behinds[i] =
            new_regex(&regex->allocator, regex->translation.look_behinds[i], error);
        if (!regex->look_behinds[i]) /* the error's span is in a text that the user never saw */
            return tx_at(error, tx_span_of(pattern, pattern));
    }
    return true;
}

static bool build(own_regex *regex, tx_str pattern, tx_error *error)
{
    pattern.data = tx_arena_copy(&regex->arena, pattern.data, pattern.length);
    if (!pattern.data)
        return tx_fail_memory(error);
    if (!tx_find_groups(&regex->arena, pattern, &regex->groups, error) ||
        !translate_and_compile(regex, pattern, error))
        return false;
    uint32_t options = 0;
    pcre2_pattern_info(regex->plain, PCRE2_INFO_ALLOPTIONS, &options);
    regex->is_anchored = options & PCRE2_ANCHORED;
    return compile_look_behinds(regex, pattern, error);
}

static void free_regex(void *user, void *compiled)
{
    own_regex *regex = compiled;
    if (!regex)
        return;
    for (size_t i = 0; regex->look_behinds && i < regex->translation.look_behind_count; i++)
        free_regex(user, regex->look_behinds[i]);
    if (regex->fast != regex->plain)
        pcre2_code_free(regex->fast);
    pcre2_code_free(regex->metered);
    pcre2_code_free(regex->plain);
    tx_arena_free(&regex->arena);
    tx_allocator allocator = regex->allocator;
    tx_free(&allocator, regex, sizeof *regex);
}

static own_regex *new_regex(const tx_allocator *allocator, tx_str pattern, tx_error *error)
{
    own_regex *regex = tx_alloc_zeroed(allocator, sizeof *regex);
    if (!regex)
        return tx_fail_memory(error), NULL;
    regex->allocator = *allocator;
    tx_arena_init(&regex->arena, &regex->allocator, NULL, 0);
    if (build(regex, pattern, error))
        return regex;
    free_regex(NULL, regex);
    return NULL;
}

static void *compile_regex(void *user, const char *pattern, size_t length, tx_reply *reply)
{
    (void)user;
    tx_error error;
    own_regex *regex = new_regex(reply->allocator, (tx_str){pattern, length}, &error);
    if (!regex) {
        reply->status = error.code;
        reply->fault = tx_error_span(&error);
        tx_reply_error(reply, error.message);
    }
    return regex;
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

/* One regex on one subject. The searches of its look-behinds share its scratch memory and steps. */
typedef struct search {
    own_regex *regex;
    tx_str subject;
    tx_arena *scratch;
    int64_t *bytes_left; /* the steps, as bytes of scanning */
    uint32_t heap_kib;
    pcre2_match_data *data;
    pcre2_match_context *context;
    size_t position; /* at the last callout */
    bool is_look_behind;
    tx_str mirrored_subject;     /* made when a look-behind first needs it */
    struct search *look_behinds; /* each is prepared when first needed */
} search;

static bool prepare_search(search *s)
{
    size_t look_behinds = s->regex->translation.look_behind_count;
    if (look_behinds > 0) {
        s->heap_kib /= (uint32_t)look_behinds + 1;
        s->look_behinds = tx_arena_zeroed(s->scratch, look_behinds, sizeof *s);
    }
    pcre2_general_context *memory =
        pcre2_general_context_create(allocate_scratch, free_scratch, s->scratch);
    if (!memory || (look_behinds > 0 && !s->look_behinds))
        return false;
    s->data = pcre2_match_data_create((uint32_t)s->regex->groups.count + 1, memory);
    s->context = pcre2_match_context_create(memory);
    return s->data && s->context && pcre2_set_heap_limit(s->context, s->heap_kib) == 0;
}

/* Like all that follow, returns what pcre2_match() does: the count of groups, or a negative code.
 */
static int run(const search *s, const pcre2_code *code, uint32_t match_limit)
{
    pcre2_set_match_limit(s->context, match_limit);
    uint32_t options = PCRE2_NO_UTF_CHECK | (s->is_look_behind ? PCRE2_ANCHORED : 0);
    return pcre2_match(code, (PCRE2_SPTR)s->subject.data, s->subject.length, s->position, options,
                       s->data, s->context);
}

static int run_fast(const search *s)
{
    /* Between two of PCRE2's counts, it may scan the subject and pass over the pattern. */
    uint64_t worst = (uint64_t)s->subject.length + s->regex->translation.text.length + 32;
    worst *= s->regex->is_anchored ? 2 : 2 * ((uint64_t)s->subject.length + 1);
    uint64_t limit = s->look_behinds ? 0 : (uint64_t)*s->bytes_left / worst;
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
    return 2 * tx_smaller(translation->largest_count, rest);
}

static int run_metered(search *s);

/* Matches one of the regex's look-behinds leftwards from a position of its subject. */
static int look_behind(search *s, size_t index, size_t position)
{
    search *inner = &s->look_behinds[index];
    if (!s->mirrored_subject.data) {
        char *mirrored = tx_arena_alloc(s->scratch, s->subject.length + 1);
        if (!mirrored)
            return PCRE2_ERROR_NOMEMORY;
        tx_utf8_reverse(mirrored, s->subject);
        s->mirrored_subject = (tx_str){mirrored, s->subject.length};
    }
    if (!inner->regex) {
        *inner = (search){.regex = s->regex->look_behinds[index],
                          .subject = s->mirrored_subject,
                          .mirrored_subject = s->subject,
                          .scratch = s->scratch,
                          .bytes_left = s->bytes_left,
                          .heap_kib = s->heap_kib,
                          .is_look_behind = true};
        if (!prepare_search(inner))
            return PCRE2_ERROR_NOMEMORY;
    }
    inner->position = s->subject.length - position;
    *s->bytes_left -= (int64_t)STEPS_PER_LOOK_BEHIND * BYTES_PER_STEP;
    return *s->bytes_left < 0 ? PCRE2_ERROR_CALLOUT : run_metered(inner);
}

/* False once the steps are used up. */
static bool count_steps(search *s, const pcre2_callout_block *block)
{
    size_t now = block->current_position, scanned = now > s->position ? now - s->position : 0;
    s->position = now;
    /* A byte costs the interpreter more, the more its class has in it. */
    *s->bytes_left -= (int64_t)(2 * scanned + unseen_scan(s, block) + block->next_item_length / 4);
    *s->bytes_left -= (int64_t)STEPS_PER_CALLOUT * BYTES_PER_STEP;
    return *s->bytes_left >= 0;
}

/* PCRE2 calls this before each item, and where a look-behind was taken out. */
static int answer_callout(pcre2_callout_block *block, void *user)
{
    enum { GO_ON, BACKTRACK }; /* a negative answer ends the match with that code */
    search *s = user;
    if (!count_steps(s, block))
        return PCRE2_ERROR_CALLOUT;
    if (block->callout_number >= TX_MOST_LOOK_BEHINDS)
        return GO_ON;
    int found = look_behind(s, block->callout_number, block->current_position);
    return found > 0 ? GO_ON : found == PCRE2_ERROR_NOMATCH ? BACKTRACK : found;
}

static int run_metered(search *s)
{
    int problem;
    const pcre2_code *code = metered_code(s->regex, &problem);
    if (!code)
        return status_of(problem) == TX_ERROR_MEMORY ? PCRE2_ERROR_NOMEMORY
                                                     : PCRE2_ERROR_MATCHLIMIT;
    pcre2_set_callout(s->context, answer_callout, s);
    return run(s, code, (uint32_t)(*s->bytes_left / BYTES_PER_STEP));
}

/* ---- The groups of a match ---- */

/* Where the caller wants the groups with the numbers from `first` on. */
typedef struct wanted_groups {
    tx_group *groups;
    size_t first, count;
} wanted_groups;

/* A name that is used twice holds its latest capture. */
static void keep_latest(tx_group *group, tx_group found)
{
    if (group->start == SIZE_MAX || found.end > group->end || found.start >= group->end)
        *group = found;
}

static int fill_groups(search *s, int pairs, wanted_groups wanted);

/* The look-behind is matched once more where it last held, since its latest run may have been on a
 * path that the match then gave up. */
static int fill_from_look_behind(search *s, size_t index, size_t position, wanted_groups wanted)
{
    wanted_groups inner = wanted;
    inner.groups = tx_arena_array(s->scratch, wanted.count, sizeof *inner.groups);
    int found = inner.groups ? look_behind(s, index, position) : PCRE2_ERROR_NOMEMORY;
    if (found > 0)
        found = fill_groups(&s->look_behinds[index], found, inner);
    size_t end = s->subject.length;
    for (size_t i = wanted.first == 0; found > 0 && i < wanted.count; i++) /* all but group 0 */
        if (inner.groups[i].start != SIZE_MAX)
            keep_latest(&wanted.groups[i],
                        (tx_group){end - inner.groups[i].end, end - inner.groups[i].start});
    return found;
}

static int fill_groups(search *s, int pairs, wanted_groups wanted)
{
    const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(s->data);
    for (size_t i = 0; i < wanted.count; i++)
        wanted.groups[i] = (tx_group){SIZE_MAX, SIZE_MAX};
    size_t last_look_behind = 0;
    for (size_t i = 0; i < (size_t)pairs; i++) {
        tx_parenthesis source = i == 0 ? (tx_parenthesis){0} : s->regex->groups.parentheses[i - 1];
        size_t place = (size_t)source.number - wanted.first; /* wraps round if below */
        tx_group found = {offsets[2 * i], offsets[2 * i + 1]};
        if (place >= wanted.count || found.start == PCRE2_UNSET)
            continue;
        if (!s->look_behinds || source.look_behind == 0) {
            keep_latest(&wanted.groups[place], found);
        } else if (source.look_behind != last_look_behind) {
            last_look_behind = source.look_behind;
            int result = fill_from_look_behind(s, source.look_behind - 1, found.start, wanted);
            if (result < 0)
                return result;
        }
    }
    return pairs;
}

static tx_answer match_regex(void *user, void *compiled, const char *subject, size_t length,
                             size_t steps, size_t first, tx_group *groups, size_t count)
{
    (void)user;
    double buffer[MATCH_SCRATCH / sizeof(double)];
    tx_arena scratch;
    int64_t bytes_left = (int64_t)steps * BYTES_PER_STEP;
    search s = {compiled, {subject, length}, &scratch, &bytes_left, .heap_kib = MOST_HEAP_KIB};
    tx_arena_init(&scratch, &s.regex->allocator, buffer, sizeof buffer);

    int found = prepare_search(&s) ? run_fast(&s) : PCRE2_ERROR_NOMEMORY;
    if (found == PCRE2_ERROR_MATCHLIMIT || found == PCRE2_ERROR_JIT_STACKLIMIT)
        found = run_metered(&s);
    if (found > 0)
        found = fill_groups(&s, found, (wanted_groups){groups, first, count});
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
    (void)user, (void)pattern, (void)length;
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
