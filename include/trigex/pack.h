/* Trigger packs: reading one, walking through it, and finding its faults without running it.
 *
 *     tx_pack *pack = tx_pack_read(engine, bytes, length, NULL, NULL, &error);
 *     tx_check(engine, &pack, 1, print_finding, NULL, &error);
 *
 * A pack never changes, so threads may share it, and what its functions return lasts as long as it
 * does. Texts are NUL-terminated UTF-8 and may hold control characters. */
#ifndef TRIGEX_PACK_H
#define TRIGEX_PACK_H

#include "trigex.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tx_pack tx_pack;

/* Converts text from a code page such as "GB2312". `utf8` has room for three times `length` bytes,
 * and gets 0xFF for what is invalid. Returns the length written, or SIZE_MAX for an unknown name.
 */
typedef size_t tx_code_page_fn(void *user, const char *name, const char *bytes, size_t length,
                               char *utf8);

/* Reads the bytes of an export or of Triggernometry's configuration file. They are copied, and
 * nothing outside them is read. They may be in any UTF, or in a code page that the XML declaration
 * names and `convert` knows; `convert` may be NULL.
 *
 * Returns NULL on failure. If the XML is malformed or is no pack, the error is TX_ERROR_SYNTAX, and
 * its `start` and `end` are the line at fault, from 1. A build without an XML parser gives
 * TX_ERROR_UNSUPPORTED.
 *
 * The pack lives in the engine's memory. The XML parser cannot be given that allocator, so during
 * the call it takes memory in proportion to the file from the C library. */
TX_API tx_pack *tx_pack_read(const tx_engine *engine, const char *bytes, size_t length,
                             tx_code_page_fn *convert, void *user, tx_error *error);
TX_API void tx_pack_free(tx_pack *pack);

/* The file as UTF-8. */
TX_API const char *tx_pack_text(const tx_pack *pack, size_t *length);

/* ---- Repositories ----
 *
 * A configuration file only names the packs that its player subscribes to. Triggernometry caches
 * each in a folder beside that file, and the host reads them from there, as packs of their own:
 *
 *     for (size_t i = 0; (repository = tx_pack_repository(configuration, i)); i++)
 *         if (the host has the file repository->file)
 *             add tx_pack_read_repository(repository, bytes, length, NULL, NULL, &error);
 *
 * They go after the configuration file and in this order. A simulator or a check that has the
 * configuration file without one of them gives a "missing-repository" note. */
#define TX_REPOSITORY_FOLDER "TriggernometryRepoBackups"

typedef struct tx_repository {
    const char *name, *address;
    const char *file; /* in TX_REPOSITORY_FOLDER: 32 hex digits and ".xml" */
    size_t line;
} tx_repository;

/* The enabled repositories, from index 0; NULL past the last, and for an export. */
TX_API const tx_repository *tx_pack_repository(const tx_pack *pack, size_t index);

/* Like tx_pack_read(), but folders and triggers are enabled as the player has switched them, and a
 * trigger that needs a permission which the repository lacks never fires. Read an edited copy this
 * way too. The pack has the configuration's engine, and may outlast the configuration. */
TX_API tx_pack *tx_pack_read_repository(const tx_repository *repository, const char *bytes,
                                        size_t length, tx_code_page_fn *convert, void *user,
                                        tx_error *error);

/* ---- The tree ---- */

/* How Triggernometry uses an attribute's value. */
typedef enum tx_use {
    TX_USE_NONE = 0,           /* a setting, or a leftover from another type of action */
    TX_USE_TEMPLATE = 1,       /* expanded */
    TX_USE_FORMULA = 2,        /* expanded, then computed */
    TX_USE_REGEX = 3,          /* a regex as it stands */
    TX_USE_REGEX_TEMPLATE = 4, /* expanded, then a regex */
    TX_USE_SORT_KEYS = 5,      /* split into keys such as "n+:formula", which are then evaluated */
    TX_USE_LITERAL = 6         /* taken as it stands, such as the ID of a trigger to fire */
} tx_use;

typedef struct tx_attribute {
    const char *name;
    const char *value; /* with XML's escapes resolved */
    size_t length;
    size_t line;
    size_t start, end; /* the bytes between its quotes in tx_pack_text() */
    tx_use use;
} tx_attribute;

typedef enum tx_part_kind {
    TX_PART_FOLDER = 0,
    TX_PART_TRIGGER = 1,
    TX_PART_ACTION = 2,
    TX_PART_GROUP = 3,      /* of conditions: a Condition, LoopCondition or ConditionGroup */
    TX_PART_COMPARISON = 4, /* a single condition */
    TX_PART_UNKNOWN = 5     /* an element that trigex does not know; its content is left out */
} tx_part_kind;

/* An element of the file. Those that only hold a list, such as <Actions>, are left out. */
typedef struct tx_part tx_part;
struct tx_part {
    tx_part_kind kind;
    bool enabled; /* its own flag, whatever those of the parts around it say */
    size_t line;
    const char *element; /* "Trigger" */
    const char *name;    /* a folder's or trigger's Name, an action's type, or "" */
    const char *id;      /* a folder's or trigger's Id, or "" */
    const tx_part *parent, *first_child, *next; /* in the file's order; NULL if there is none */
};

/* The outermost folder or trigger; a file that was edited by hand may have a `next`. NULL if the
 * pack is empty. */
TX_API const tx_part *tx_pack_root(const tx_pack *pack);

/* A part's attributes in the file's order, from index 0; NULL past the last. */
TX_API const tx_attribute *tx_part_attribute(const tx_part *part, size_t index);

/* A new value for a part's attribute, which is added if the part lacks it. */
typedef struct tx_attribute_edit {
    const tx_part *part;
    const char *name, *value;
} tx_attribute_edit;

/* Calls `write` once, with the file as UTF-8 and all but the edits as it was. To try a change, read
 * that. A part of another pack, or one that has no attribute at all, is TX_ERROR_USAGE. */
TX_API tx_status tx_pack_edit(const tx_pack *pack, const tx_attribute_edit *edits, size_t count,
                              tx_text_fn *write, void *user, tx_error *error);

/* ---- Checking ---- */

typedef struct tx_pack_finding {
    const tx_finding *finding; /* an error, warning or note; its span is in the attribute's value */
    size_t pack;               /* an index into the packs that were given */
    const tx_part *part;
    const tx_attribute *attribute; /* NULL if the finding is about the whole part */
    size_t line;
    const char *folder;  /* "Raids / Floor 1" */
    const char *trigger; /* its name, or "" outside a trigger */

    /* Equal for the findings of a pack that one change, or one kind of change, would mend. */
    const char *cause;

    /* In a grouped review: how many more findings have this cause, and the lines that they are on.
     */
    size_t others;
    const size_t *other_lines;
    size_t other_line_count;
} tx_pack_finding;

/* The finding lasts for the call. */
typedef void tx_pack_finding_fn(void *user, const tx_pack_finding *finding);

/* Reports the faults of packs that are used together: one may set the variables that another
 * reads. docs/check.md lists the codes. A NULL among the packs stands for a file that could not be
 * read, which might set any variable. Fails only for want of memory. */
TX_API tx_status tx_check(const tx_engine *engine, tx_pack *const *packs, size_t count,
                          tx_pack_finding_fn *report, void *user, tx_error *error);

/* Looks for a reason why a regex cannot do its job on the game's network or parsed lines: it is for
 * the other form, or for lines that ACT no longer writes, or it matches everything. Returns the
 * code of the warning, with a message and a hint in `why`, or NULL. */
TX_API const char *tx_check_regex(const char *regex, size_t length, bool is_network, tx_error *why);

/* ---- Reviewing: a check as `trigex check` shows it ---- */

/* A review holds a user's choice of findings. The engine must outlive it, and it belongs to one
 * thread at a time. NULL when out of memory. */
typedef struct tx_review tx_review;
TX_API tx_review *tx_review_new(const tx_engine *engine);
TX_API void tx_review_free(tx_review *review);

/* Turns warnings and notes on or off, by a list such as "dead-regex,missing-env" or by "all". An
 * unknown code is TX_ERROR_NAME. The second function lists the codes, and gives NULL past the last.
 */
TX_API tx_status tx_review_set_codes(tx_review *review, const char *codes, bool on,
                                     tx_error *error);
TX_API const char *tx_review_code_at(size_t index);

/* Once this has been called, only folders whose path has one of the texts in it are shown. */
TX_API tx_status tx_review_add_folder(tx_review *review, const char *text, tx_error *error);

/* Reads the bytes of a baseline, in any UTF, in place of an earlier one. If it `hides`, the
 * findings that it lists are not shown. Anything that is no baseline is TX_ERROR_SYNTAX. */
#define TX_BASELINE_HEADING "trigex check baseline 1"
TX_API tx_status tx_review_read_baseline(tx_review *review, const char *bytes, size_t length,
                                         bool hides, tx_error *error);

typedef struct tx_review_summary {
    size_t errors, warnings, notes; /* that were shown */
    size_t repeats;                 /* that were grouped with one of those */
    size_t known;                   /* that the baseline hid */
    size_t triggers, expressions;   /* in the chosen folders */

    /* The text of a baseline of the chosen findings. It also keeps the entries of the one that was
     * read for the codes, folders and packs that this run left out. */
    const char *baseline;
} tx_review_summary;

/* Runs tx_check(), and reports the chosen findings: if `grouped`, only the first of each cause in
 * each pack. The summary lasts until the next run. NULL when out of memory. */
TX_API const tx_review_summary *tx_review_run(tx_review *review, tx_pack *const *packs,
                                              size_t count, bool grouped,
                                              tx_pack_finding_fn *report, void *user,
                                              tx_error *error);

#ifdef __cplusplus
}
#endif

#endif
