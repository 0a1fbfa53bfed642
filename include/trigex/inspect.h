/* Looking into programs and runs: for editors, checkers and the question "why is it blank?".
 *
 * What a callback is given lasts for that call. Texts are NUL-terminated; spans are bytes of the
 * source. */
#ifndef TRIGEX_INSPECT_H
#define TRIGEX_INSPECT_H

#include "trigex.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- What a program reads ---- */

typedef enum tx_read_kind {
    TX_READ_STORE = 0,  /* a name in a tx_store; for TX_SPECIALS, the whole body */
    TX_READ_ENTITY = 1, /* the name is what stands in the brackets, or "_me" or "_tgt" */
    TX_READ_INPUT = 2   /* a bare name */
} tx_read_kind;

typedef struct tx_read {
    tx_read_kind kind;
    int store;        /* the tx_store, or a bare name's slot */
    const char *name; /* NULL if it is itself computed, as in ${v:a${i}} */
    size_t start, end;
    const char *hint; /* from tx_vm_misses(): the likely cause, such as an index of 0. Or "" */
} tx_read;

/* Visits each place where the source reads something, inner placeholders first. What the text of
 * a variable reads in turn is not known. Fails only for want of memory. */
typedef void tx_read_fn(void *user, const tx_read *read);
TX_API tx_status tx_program_reads(const tx_program *program, tx_read_fn *visit, void *user);

/* Visits the look-ups of the last run that found nothing and so gave "" or the missing entity: a
 * variable, an index, a key, an entity. The first 16 are kept, with long names cut short. Returns
 * how many there were; a placeholder that is written twice may count once. */
TX_API size_t tx_vm_misses(const tx_vm *vm, tx_read_fn *visit, void *user);

/* What a formula's result stands for, as far as its outermost step shows. */
typedef enum tx_meaning {
    TX_MEANS_NUMBER = 0,
    TX_MEANS_TRUTH = 1,     /* a comparison, logic or a test such as IsPointInRay */
    TX_MEANS_HEADING = 2,   /* θ(), dir2rad(), v.θ */
    TX_MEANS_DIRECTION = 3, /* a sector's number, from roundir() or roundvec() */
    TX_MEANS_VECTOR = 4,
    TX_MEANS_TEXT = 5
} tx_meaning;
TX_API tx_meaning tx_program_meaning(const tx_program *program);

/* ---- Findings: tx_lint and tx_explain ---- */

typedef enum tx_finding_kind {
    TX_FINDING_ERROR = 0,     /* sure to fail */
    TX_FINDING_WARNING = 1,   /* likely not what was meant */
    TX_FINDING_NOTE = 2,      /* could not be checked */
    TX_FINDING_PASTED = 3,    /* text is a formula or a placeholder after pasting */
    TX_FINDING_BRACKETED = 4, /* text is that formula with all its brackets */
    TX_FINDING_STEP = 5       /* text is one step or placeholder, and detail its value */
} tx_finding_kind;

/* An error's or note's code is its tx_status_name(). The codes of warnings are:
 *   pasted-sign     ${x}^2 or ${x} %% 4, where a pasted minus applies last
 *   precedence      a*b%c, which is a*(b%c), and its kin
 *   degrees         x%90°, which is (x%90)°
 *   text-equality   == on numbers, which compares their text
 *   surplus-bracket a ')' without its '(', which is ignored with all that follows
 *   trigex-only     syntax or a function that Triggernometry rejects
 *   likely-syntax   a formula that fails unless a pasted value supplies syntax
 *   full-width      a full-width character where its ASCII form was likely meant
 *   unclosed        a ${ without its }, which stays text
 *   index-zero      index 0 of a list or table, which start at 1
 *   not-found       a look-up that found nothing (tx_explain only) */
typedef struct tx_finding {
    tx_finding_kind kind;
    const char *code;   /* "" for the last three kinds */
    const char *text;   /* the message */
    const char *detail; /* a hint, or "" */
    size_t start, end;
} tx_finding;

typedef void tx_finding_fn(void *user, const tx_finding *finding);

/* Reports faults and traps without running anything. Unlike tx_compile(), it goes on after a
 * faulty placeholder. `visit`, if not NULL, is told what the source reads, as by
 * tx_program_reads(). Fails only for want of memory. */
TX_API tx_status tx_lint(const tx_engine *engine, tx_mode mode, const char *source, size_t length,
                         tx_finding_fn *report, tx_read_fn *visit, void *user);

/* Does what tx_run() does, slowly, and reports each step, and each trap that changed a value.
 * `report` is a callback like those of host.h. */
TX_API tx_status tx_explain(tx_vm *vm, const tx_program *program, tx_finding_fn *report, void *user,
                            tx_result *result, tx_error *error);

/* ---- Bytecode ---- */

/* Lists the instructions, a line at a time. The format is for people, and may change. */
typedef void tx_line_fn(void *user, const char *line);
TX_API void tx_disassemble(const tx_program *program, tx_line_fn *write, void *user);

/* The bytes that the program has from the allocator. */
TX_API size_t tx_program_size(const tx_program *program);

/* How often this VM has had to paste text and parse it, because a value did not have the shape
 * that was expected. If it grows with every run, that program is on the slow path. */
TX_API uint64_t tx_vm_paste_count(const tx_vm *vm);

/* ---- The reference ---- */

typedef enum tx_topic_kind {
    TX_TOPIC_FUNCTION = 0,
    TX_TOPIC_CONSTANT = 1,
    TX_TOPIC_PREFIX = 2,
    TX_TOPIC_STRING_FUNCTION = 3,
    TX_TOPIC_LIST_METHOD = 4,
    TX_TOPIC_DICT_METHOD = 5,
    TX_TOPIC_TABLE_METHOD = 6,
    TX_TOPIC_ENTITY_MEMBER = 7,
    TX_TOPIC_SPECIAL_NAME = 8
} tx_topic_kind;

/* A row of the tables that define the language. No text is NULL. */
typedef struct tx_topic {
    const char *names;   /* the usual name, then its aliases, with a space between: "θ angle" */
    const char *params;  /* "x1, y1, x2, y2", or "" */
    const char *help;    /* a sentence or two */
    const char *example; /* a formula for functions and constants, otherwise a template */
    const char *result;  /* what it prints, given the state that docs/reference.md shows */
} tx_topic;

/* The topics of a kind, from index 0; NULL past the last. They last for the process. */
TX_API const tx_topic *tx_topic_at(tx_topic_kind kind, size_t index);

/* What Triggernometry lacks of that topic: NULL if nothing, "*" if all of it, or else the names
 * that it does not know, with a space between. */
TX_API const char *tx_topic_extras(tx_topic_kind kind, size_t index);

/* ---- Editors ----
 *
 * These take text as it is while someone types: unfinished, faulty, or not even UTF-8. They fail
 * only for want of memory. */

/* What a segment of source is. Later releases may add more. */
typedef enum tx_syntax {
    TX_SYNTAX_TEXT = 0,     /* a template's own text, or a word that means nothing in a formula */
    TX_SYNTAX_NUMBER = 1,   /* 1.5, 0x1F */
    TX_SYNTAX_OPERATOR = 2, /* also the commas, colons and dots that divide a placeholder */
    TX_SYNTAX_BRACKET = 3,  /* ( ) [ ] */
    TX_SYNTAX_BRACE = 4,    /* ${ } */
    TX_SYNTAX_FUNCTION = 5, /* of formulas or of text */
    TX_SYNTAX_CONSTANT = 6, /* π */
    TX_SYNTAX_INPUT = 7,    /* a bare name */
    TX_SYNTAX_PREFIX = 8,   /* the v of ${v:side} */
    TX_SYNTAX_VARIABLE = 9, /* the name of a capture, a variable or an entity */
    TX_SYNTAX_SPECIAL = 10, /* _me, _since */
    TX_SYNTAX_MEMBER = 11   /* a method, a property, or the x of v.x */
} tx_syntax;

typedef struct tx_completion {
    const char *text; /* replaces the source from `start` to the cursor: "roundir(" */
    size_t start;     /* the same for all the completions of one call */
    tx_syntax syntax;
    const tx_topic *topic; /* NULL unless it is a builtin */
} tx_completion;

/* Offers the ways to finish the name at the cursor, unsorted. The source is what stands left of
 * the cursor. Captures, variables and entities come from the state, which may be NULL. A spelling
 * such as "theta" gets its symbol, so a completion need not start with what it replaces. */
typedef void tx_completion_fn(void *user, const tx_completion *completion);
TX_API tx_status tx_complete(const tx_engine *engine, const tx_state *state, tx_mode mode,
                             const char *source, size_t length, tx_completion_fn *offer,
                             void *user);

typedef struct tx_segment {
    tx_syntax syntax;
    size_t start, end;
    size_t depth; /* how many brackets and braces are open around it; a pair has the same */
} tx_segment;

/* Visits the segments of the source from left to right, for colouring. They never overlap, and only
 * blanks lie between them. */
typedef void tx_segment_fn(void *user, const tx_segment *segment);
TX_API tx_status tx_highlight(const tx_engine *engine, tx_mode mode, const char *source,
                              size_t length, tx_segment_fn *visit, void *user);

typedef struct tx_signature {
    const tx_topic *topic;
    tx_topic_kind kind;
    size_t start, end;             /* the name, as the source spells it */
    size_t argument;               /* which one the cursor is in, from 0 */
    size_t param_start, param_end; /* its bytes in topic->params; equal if that is not known */
} tx_signature;

/* Visits the innermost call of a builtin that is open at the cursor, if there is one. The source
 * is what stands left of the cursor. */
typedef void tx_signature_fn(void *user, const tx_signature *signature);
TX_API tx_status tx_signature_help(const tx_engine *engine, tx_mode mode, const char *source,
                                   size_t length, tx_signature_fn *visit, void *user);

/* ---- Back into the game ---- */

/* Writes the same expression in Triggernometry's own language: `write` is called once, with the
 * whole text. Whatever Triggernometry already accepts is left as it was typed. An expression that
 * has no such form, such as one whose result is a vector, is TX_ERROR_UNSUPPORTED.
 *
 * `spellings` says what the bare names stand for. It lists a bound name and then a formula, as
 * often as needed, and ends in NULL: {"r", "8", "me", "vec(${_me.XY})", NULL}. A formula may use
 * other bare names. A name without one, as all are if the list is NULL, becomes the capture of the
 * same name. */
typedef void tx_text_fn(void *user, const char *text, size_t length);
TX_API tx_status tx_convert(const tx_engine *engine, const char *const *spellings, tx_mode mode,
                            const char *source, size_t length, tx_text_fn *write, void *user,
                            tx_error *error);

/* As tx_compile(), but for text that has to work in Triggernometry. The program sees no bare names
 * or host's functions. Whatever else only trigex accepts, such as IsPointInCone, 2π or a pasted
 * 4.79E-05, is TX_ERROR_NOT_IN_GAME when it is compiled or run, and the hint has text that works.
 */
TX_API tx_program *tx_compile_for_game(const tx_engine *engine, tx_mode mode, const char *source,
                                       size_t length, tx_error *error);

#ifdef __cplusplus
}
#endif

#endif
