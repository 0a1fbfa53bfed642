/* The builtins of templates: string functions, the methods of collections, the members of entities
 * and special names. Each is a tx_method: one table row and one function. */
#ifndef TX_BUILTINS_CALL_H
#define TX_BUILTINS_CALL_H

#include "base/builder.h"
#include "base/error.h"
#include "state/collection.h"
#include "state/letter_case.h"
#include "state/reply.h"
#include "state/state.h"

typedef struct tx_call tx_call;
typedef struct tx_method tx_method;
typedef struct tx_entity_cursor tx_entity_cursor;

/* What a builtin needs of the layers above it. Each fails by filling call->error. */
typedef struct tx_hooks {
    /* The service's compiled regex, which someone else keeps and frees; NULL on failure. This is
     * the only hook that a `prepare` may use. */
    void *(*regex)(tx_call *call, tx_str pattern);

    /* Computes text as a formula. */
    bool (*evaluate)(tx_call *call, tx_str formula, double *number);

    /* Sets *found to the first entity of the cursor that the filter selects, or to NULL. */
    bool (*filter)(tx_call *call, tx_str filter, tx_entity_cursor *cursor, const tx_entity **found);
} tx_hooks;

/* What a builtin works with. Its text may hold lone surrogates (see utf8.h), and it does not turn
 * line breaks into TX_LINE_BREAK or back: the VM does. */
struct tx_call {
    /* For the whole run. */
    tx_arena *arena; /* lasts until the next run */
    size_t text_left, text_limit, regex_steps;
    uint64_t scan_left;    /* see tx_charge_scan() */
    size_t regex_searches; /* so far, and how long the later ones have taken */
    double regex_ms;
    const tx_services *services; /* every default is filled in */
    const tx_state *state;       /* may be NULL */
    const tx_host *host;         /* never NULL, though its callbacks may be */
    const tx_hooks *hooks;
    uint64_t random; /* see base/random.h */
    tx_error *error; /* never NULL; the VM adds the span */

    /* A simulator sets the first, so that Chinese which the host cannot convert stays as it is. The
     * second tells it that this has happened. */
    bool may_leave_chinese, has_left_chinese;

    /* A simulator sets this, since packs take an address of 0 to mean that there is no entity, and
     * a log has no addresses. */
    bool makes_up_addresses;

    /* For this call. Every value has its text, except that a formula argument has only .number. */
    const tx_method *method;
    tx_value subject; /* a string function's text, or a special name's whole body */
    const tx_value *args;
    size_t count; /* within the row's bounds */
    const tx_collection *collection;
    const tx_entity *entity; /* NULL is the missing entity */
    void *regex;

    /* The answer: made by tx_value_of() or tx_value_of_number(), or a copy of a value that lasts
     * for the run. */
    tx_value result;
    bool missed; /* set by a look-up that found nothing, and so gave "" */
};

enum { TX_ANY_COUNT = 255 };
#define TX_ARG(index) (1U << (index))
#define TX_ALL_ARGS 0xFFFFFFFFU

struct tx_method {
    tx_topic topic;
    bool (*run)(tx_call *call);
    int variant; /* tells apart the rows that share a function */
    uint8_t min_args, max_args;
    bool ignores_args;     /* any number may be written, and none is passed */
    uint32_t formula_args; /* TX_ARG()s that are computed first; bit 31 covers all later ones */

    /* Work that is done once if it can be: sets call->collection or call->regex for `run`. It
     * reads the subject and the TX_ARG()s in prepared_args, and no state. If those are constant it
     * runs when the program is compiled, and otherwise before each `run`. May be NULL. */
    uint32_t prepared_args;
    bool (*prepare)(tx_call *call);
};

/* For a row: its function, and the least and the most arguments that it takes. */
#define TX_RUN(function, least, most) .run = (function), .min_args = (least), .max_args = (most)

/* The rows of one kind, from TX_TOPIC_STRING_FUNCTION on; NULL past the last. */
const tx_method *tx_method_at(tx_topic_kind kind, size_t index);

/* By name or alias. Special names are case-sensitive; all others ignore case. */
const tx_method *tx_find_method(tx_topic_kind kind, tx_str name);

/* A builder that may take what is left of the text limit, and its end: charges the limit, or fails
 * with the builder's limit or memory error. */
tx_builder tx_start_text(tx_call *call);
bool tx_finish_text(tx_call *call, tx_builder *builder, tx_str *text);

/* The rows that one file defines. */
typedef struct tx_method_table {
    const tx_method *rows;
    size_t count;
} tx_method_table;

extern const tx_method_table tx_search_functions, tx_cutting_functions, tx_building_functions,
    tx_character_functions, tx_number_functions, tx_regex_functions, tx_format_functions,
    tx_time_functions, tx_list_methods, tx_dict_methods, tx_table_methods, tx_stored_properties,
    tx_derived_properties, tx_job_properties, tx_entity_methods, tx_special_names;

/* ---- Arguments ---- */

static inline tx_str tx_subject(const tx_call *call)
{
    return tx_value_text(&call->subject);
}

static inline tx_str tx_arg(const tx_call *call, size_t index)
{
    return tx_value_text(&call->args[index]);
}

static inline tx_str tx_arg_or(const tx_call *call, size_t index, tx_str absent)
{
    return index < call->count ? tx_arg(call, index) : absent;
}

/* Read an argument as an integer, a truth or a separator. If it is none, they fail with an error
 * that says what the function needed. */
bool tx_int_arg(tx_call *call, size_t index, const char *expected, int32_t *integer);
bool tx_bool_arg(tx_call *call, size_t index, bool absent, bool *truth);
bool tx_separator_arg(tx_call *call, size_t index, tx_str *separator);

/* Replaces the escapes in a text, such as __LB__, with what they stand for. */
bool tx_unescape_text(tx_call *call, tx_str *text);

/* Up to 64 bits of hex digits, with blanks around them. */
bool tx_read_hex(tx_str text, uint64_t *bits);

/* ---- Failing ---- */

/* The row's first name, for a "%.*s". */
#define TX_METHOD_NAME(call) TX_QUOTE(tx_first_name((call)->method->topic.names))

/* "padleft needs a length of 0 or more, not 'x'" */
TX_COLD void tx_set_needs_error(tx_call *call, const char *expected, tx_str found);
#define tx_needs(...) (tx_set_needs_error(__VA_ARGS__), tx_false())

/* Takes from the text limit. Work that could grow faster than its input is charged as if it were
 * text, so that one limit bounds a run's time and memory. */
static inline bool tx_charge(tx_call *call, uint64_t bytes)
{
    if (bytes > call->text_left)
        return tx_fail_limit(call->error, TX_LIMIT_TEXT, call->text_limit);
    call->text_left -= (size_t)bytes;
    return true;
}

/* A short placeholder can read a long text, list or list of entities and make next to nothing. The
 * scan limit bounds that. Its unit is a few nanoseconds of work. */
enum {
    TX_SCAN_PER_BYTE = 2,        /* of the text that a function is given */
    TX_SCAN_PER_FOLDED_BYTE = 4, /* in a comparison that knows of letter case */
    TX_SCAN_PER_ITEM = 4,
    TX_SCAN_PER_ENTITY = 8,
    TX_SCAN_PER_COMPARISON = 32,
    TX_SCAN_PER_PARSED_ARGUMENT = 64,
    TX_SCAN_PER_PARTY_MEMBER = 128,
    TX_SCAN_PER_PARSED_MEMBER = 512,
    TX_SCAN_PER_JOB = 2048
};

static inline uint64_t tx_scan_limit(const tx_call *call)
{
    enum { LEAST = 1 << 28 };
    return call->text_limit < LEAST / 4 ? LEAST : (uint64_t)call->text_limit * 4;
}

static inline bool tx_charge_scan(tx_call *call, uint64_t amount)
{
    if (amount > call->scan_left)
        return tx_fail(call->error, TX_ERROR_LIMIT,
                       "too much is searched in one run: it is past the scan limit");
    call->scan_left -= amount;
    return true;
}

/* The same for a loop that is bound to end soon. It leaves the failure to the next charge. */
static inline void tx_note_scan(tx_call *call, uint64_t amount)
{
    call->scan_left -= amount < call->scan_left ? amount : call->scan_left;
}

/* tx_str_equal() for a loop over stored texts, which may be long. */
static inline bool tx_scan_equal(tx_call *call, tx_str a, tx_str b)
{
    enum { BYTES_AT_ONCE = 16 };
    if (a.length == b.length && a.length >= BYTES_AT_ONCE)
        tx_note_scan(call, a.length / BYTES_AT_ONCE);
    return tx_str_equal(a, b);
}

/* Working memory from the arena, of which a large amount is charged. NULL on failure. */
void *tx_scratch(tx_call *call, uint64_t count, size_t item_size);

/* Makes room for text whose length is known, or fails before allocating any. */
bool tx_start_text_of(tx_call *call, uint64_t length, tx_builder *builder);

/* ---- Results ---- */

static inline bool tx_give(tx_call *call, const tx_value *value)
{
    call->result = *value;
    return true;
}

/* For a whole number of at most 15 digits. */
static inline bool tx_give_number(tx_call *call, double number)
{
    call->result = tx_value_of_number(number);
    return true;
}

static inline bool tx_give_nothing(tx_call *call)
{
    call->result = TX_EMPTY_VALUE;
    call->missed = true;
    return true;
}

/* The rows whose arguments end in `yes, no` give one of those, and the others 1 or 0. */
static inline bool tx_is_choice(const tx_call *call)
{
    return call->method->min_args == 3;
}

static inline bool tx_give_test(tx_call *call, bool holds)
{
    return tx_is_choice(call) ? tx_give(call, &call->args[holds ? 1 : 2])
                              : tx_give_number(call, holds);
}

/* The text must last for the run. Halves of surrogate pairs that have met in it are joined. */
bool tx_give_text(tx_call *call, tx_str text);
bool tx_give_built(tx_call *call, tx_builder *builder);
bool tx_give_integer(tx_call *call, int64_t integer);
bool tx_give_hex(tx_call *call, uint64_t bits, size_t width);

/* A real as entities print it: that many significant digits, then at most 8 decimals. */
void tx_add_real(tx_builder *builder, double number, int significant);
bool tx_give_real(tx_call *call, double number, int significant);

/* ---- Asking the host ---- */

/* Around a callback, so that it cannot change the state that the run is reading. */
static inline void tx_enter_host(const tx_call *call)
{
    tx_state_lock((tx_state *)call->state);
}

static inline void tx_leave_host(const tx_call *call)
{
    tx_state_unlock((tx_state *)call->state);
}

/* Hosts and services get valid UTF-8, so lone surrogates are replaced in a copy. */
bool tx_mend_for_host(tx_call *call, tx_str *text);

/* Replaces the text with a copy that has a NUL after it. */
bool tx_end_with_nul(tx_call *call, tx_str *text);

/* Sets call->result to the reply's text, or fails as the reply or the answer says. */
bool tx_give_reply(tx_call *call, tx_answer answer, tx_reply *reply, tx_str question);

/* Records that only a host could answer the question. Returns false, so a caller can `return` it.
 */
bool tx_fail_without_host(tx_call *call, tx_str question);

/* ---- Collections ---- */

#define TX_INDEX_0_HINT N_("lists and tables start at 1, and -1 is the last")

/* The indices are the arguments. An index that is a formula arrives as -1 if it was `last`. */
extern const tx_method tx_list_index, tx_dict_index, tx_table_index; /* l[i], d[k], t[col][row] */
extern const tx_method tx_table_row_lookup, tx_table_column_lookup, tx_table_cross_lookup;

/* Sets call->collection to the temporary collection that the text spells, in call->arena. Like a
 * `prepare`, it reads no state. */
bool tx_parse_collection(tx_call *call, tx_store_kind kind, tx_str content);

/* The same for a list whose items have any separator that is not empty. */
bool tx_parse_list(tx_call *call, tx_str content, tx_str separator);

/* ---- Entities ---- */

typedef enum tx_entity_source {
    TX_ENTITY_ME,
    TX_ENTITY_TARGET,
    TX_ENTITY_ANY,  /* _entity[key] */
    TX_ENTITY_PARTY /* _party[key] */
} tx_entity_source;

/* The key is trimmed. Sets *found, to NULL if there is none; what a host supplied lasts for the
 * run. */
bool tx_find_entity(tx_call *call, tx_entity_source source, tx_str key, const tx_entity **found);

/* In the state, or else from the host. Finding nothing is no miss here. */
bool tx_find_entity_by_id(tx_call *call, uint32_t id, const tx_entity **found);

/* Where a search has got to. All zero is the start of one over all entities. */
struct tx_entity_cursor {
    bool party_only;
    bool past_state;
    const tx_entity *last; /* of the state's */
    size_t host_index;
    tx_entity *blank; /* which the host fills again for each candidate */
};

/* Moves to the next candidate of a search, in the state and then from the host. *entity is NULL at
 * the end. */
bool tx_next_entity(tx_call *call, tx_entity_cursor *cursor, const tx_entity **entity);

/* The same for the next one that fits the key as an ID, a filter or a name. */
bool tx_next_match(tx_call *call, tx_str key, tx_entity_cursor *cursor, const tx_entity **found);

/* Whether a key is a filter, and not a name. */
bool tx_is_filter(tx_str key);

typedef enum tx_member_form {
    TX_MEMBER_TEXT,      /* it may give anything, or fail */
    TX_MEMBER_NAME,      /* it gives the entity's `name` */
    TX_MEMBER_NUMBER,    /* it always gives a number, if its arguments are not huge */
    TX_MEMBER_STORED,    /* it gives the stored number of the property in its `variant` */
    TX_MEMBER_COORDINATE /* likewise, after tx_round_coordinate() */
} tx_member_form;

tx_member_form tx_form_of_member(const tx_method *member);

/* The MarkerID with that name or number, or -1. */
int tx_find_marker(tx_str name);
extern const char *const tx_marker_names[]; /* by MarkerID + 1 */

/* Whether ${_job[key].member} may read this entity member. */
bool tx_is_job_member(const tx_method *member);

/* Sets call->result to call->method, which is such a member, of the job that the key names. */
bool tx_read_job(tx_call *call, tx_str key);

/* ---- Special names ---- */

/* What a special name is, as its row's `variant` says. The compiler handles the first five itself,
 * so their rows have no function. The others are run with the whole body as the subject. */
typedef enum tx_special_form {
    TX_SPECIAL_ME = TX_ENTITY_ME,
    TX_SPECIAL_TARGET = TX_ENTITY_TARGET,
    TX_SPECIAL_ENTITY = TX_ENTITY_ANY,
    TX_SPECIAL_PARTY = TX_ENTITY_PARTY,
    TX_SPECIAL_JOB,
    TX_SPECIAL_PLAIN,            /* _since */
    TX_SPECIAL_PLAIN_OR_INDEXED, /* _col, _col[2] */
    TX_SPECIAL_INDEXED,          /* _const[Port] */
    TX_SPECIAL_INDEXED_MEMBER    /* _wm[A].x */
} tx_special_form;

/* Each gives the host's answer for the body in call->subject, and they differ in what they do if
 * the host says that there is no such thing. With no host to ask, each fails. */
bool tx_ask_or_fail(tx_call *call);
bool tx_ask_or_nothing(tx_call *call);
bool tx_ask_or_zero(tx_call *call);

/* ---- Prefixes: the v of ${v:name} ---- */

typedef enum tx_prefix_form {
    TX_PREFIX_VALUE,      /* the rest names a value in the store */
    TX_PREFIX_COLLECTION, /* the rest is name[index] or name.method(args) */
    TX_PREFIX_TEMPORARY,  /* likewise, with the content in place of the name */
    TX_PREFIX_EXISTS,
    TX_PREFIX_NUMBER,
    TX_PREFIX_TEXT,
    TX_PREFIX_CHOICE,
    TX_PREFIX_FUNCTION,
    TX_PREFIX_HOST
} tx_prefix_form;

typedef struct tx_prefix {
    tx_topic topic;
    tx_prefix_form form;
    tx_store store;          /* for a temporary collection, the ordinary store of its kind */
    const tx_method *method; /* what a host prefix runs, or a table look-up in place of an index */
} tx_prefix;

/* From 0; NULL past the last. */
const tx_prefix *tx_prefix_at(size_t index);

/* In any letter case. A '!' before the prefix of a variable sets *is_required. */
const tx_prefix *tx_find_prefix(tx_str name, bool *is_required);

/* ---- Regexes ---- */

/* Compiles a pattern through the service, or fails with TX_ERROR_REGEX, TX_ERROR_UNSUPPORTED or
 * TX_ERROR_MEMORY. The caller frees it with services->regex_free. */
void *tx_compile_regex(const tx_services *services, const tx_allocator *allocator, tx_str pattern,
                       tx_error *error);

/* Whether the regex matches somewhere in the subject. */
bool tx_test_regex(tx_call *call, void *regex, tx_str subject, bool *matches);

/* Searches valid UTF-8 through the service, and fills `count` groups from number `first` on. Each
 * lies within the subject and between characters, or else took no part. */
bool tx_search_regex(const tx_services *services, void *regex, tx_str subject, size_t steps,
                     size_t first, tx_group *groups, size_t count, bool *matches, tx_error *error);

#endif
