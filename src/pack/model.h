/* A pack in memory. Nothing in it changes once it is read, and it all lives in one arena.
 *
 * Each struct starts with the public tx_part, which keeps the file's order and all attributes. The
 * other fields hold the settings with their defaults and old spellings resolved. */
#ifndef TX_PACK_MODEL_H
#define TX_PACK_MODEL_H

#include "base/arena.h"
#include "base/error.h"
#include "base/map.h"
#include "base/suggest.h"
#include "pack/actions.h"
#include "pack/configuration.h"
#include "pack/patterns.h"

/* An attribute. Spans of errors and findings are bytes of its value. */
typedef struct tx_pack_field {
    tx_attribute attribute;
    uint32_t index;  /* below the pack's field_count, unless the use is TX_USE_NONE */
    uint8_t role;    /* a tx_field_role, kept small since a pack can have 20,000 fields */
    bool is_unknown; /* it should name one of a few choices, such as an operation, and does not */
} tx_pack_field;

typedef struct tx_element {
    tx_part part;
    tx_pack_field *fields;
    size_t field_count;
} tx_element;

/* A group or a comparison, as element.part.kind tells. A group's members are the part's children,
 * disabled ones included; a comment is not one. */
typedef enum tx_grouping { TX_GROUP_OR, TX_GROUP_AND, TX_GROUP_XOR, TX_GROUP_NOT } tx_grouping;
typedef struct tx_condition {
    tx_element element;
    tx_grouping grouping;
    int comparison; /* for tx_compare(), with TX_ROLE_LEFT and TX_ROLE_RIGHT; -1 if unknown */
} tx_condition;

typedef enum tx_source {
    TX_SOURCE_LOG,
    TX_SOURCE_NETWORK,
    TX_SOURCE_ACT,
    TX_SOURCE_ENDPOINT,
    TX_SOURCE_NONE
} tx_source;

/* The tests that FireTrigger can skip. */
enum {
    TX_FORCE_REGEX = 1,
    TX_FORCE_CONDITIONS = 2,
    TX_FORCE_REFIRE = 4,
    TX_FORCE_PARENT = 8,
    TX_FORCE_ACTIVE = 16,
    TX_FORCE_ALL = 31
};

/* The enabled actions of a trigger or loop, by OrderNumber. The disabled are only in the tree. */
typedef struct tx_actions {
    const struct tx_action **items;
    size_t count;
} tx_actions;

typedef struct tx_action {
    tx_element element;
    size_t index; /* below the pack's action_count */
    long order;   /* OrderNumber */
    tx_action_op op;
    const tx_operation *operation;
    unsigned numbers; /* a bit for each role that is read as a number, so as 0 if it is absent */
    const tx_condition *condition; /* NULL if absent, as is loop_condition */
    bool refire_interrupts, refire_requeues;

    /* The operation as it is spelled, or its default: "DeactivateAura", "Move", "StartStreaming".
     * For LogMessage it is the target of a message, or else the level. */
    const char *word;

    tx_store name_store, target_store; /* of the variables, persistence included */
    const tx_pack_field *sets;         /* the name or target that it gives a value, or NULL */
    const tx_condition *loop_condition;
    tx_actions loop_actions;
    unsigned force;  /* FireTrigger */
    bool zone_is_id; /* FireTrigger */
    bool is_message; /* LogMessage: the text is an event for message_source */
    tx_source message_source;
    bool act_flag; /* ActInteraction */
} tx_action;

typedef struct tx_env_value {
    tx_str name, value; /* each ends in a NUL */
} tx_env_value;

typedef struct tx_folder {
    tx_element element;
    size_t index; /* in the pack's folders */
    const struct tx_folder *parent;
    size_t first_trigger, end_trigger; /* those inside it at any depth, in the pack's triggers */
    const tx_env_value *env;           /* its own; of two with one name, the later counts */
    size_t env_count;
    bool filters_zone, filters_zone_id, filters_event, filters_job;
    uint64_t jobs; /* bit n stands for job n + 1 */
} tx_folder;

typedef enum tx_scheduling { TX_FROM_FIRE, TX_FROM_LAST_ACTION, TX_FROM_PERIOD } tx_scheduling;

typedef struct tx_trigger {
    tx_element element;
    size_t index;            /* in the pack's triggers */
    const tx_folder *folder; /* NULL for one that was exported alone */
    tx_source source;
    tx_scheduling scheduling;
    bool sequential;
    bool denies_in_period;    /* PeriodRefire */
    bool interrupts_previous; /* PrevActions */
    bool denies_while_queued; /* PrevActionsRefire */
    const tx_condition *condition;
    tx_actions actions;
    tx_str pattern; /* TX_ROLE_REGEX with control characters restored; empty if it is blank */

    /* Unless it is NULL, the trigger never fires, as its repository lacks this permission. */
    const char *lacking_permission;
} tx_trigger;

/* One value of a persistent variable or a constant, from a configuration file. */
typedef struct tx_saved_item {
    tx_store store;
    const char *name, *key;
    size_t column, row;
    const char *text; /* NULL starts a list, dict or table */
} tx_saved_item;

struct tx_pack {
    tx_arena arena;
    const tx_part *root;
    const tx_folder **folders;   /* each before those inside it */
    const tx_trigger **triggers; /* as Triggernometry registers them: subfolders' come first */
    size_t folder_count, trigger_count, action_count, field_count;
    tx_map folders_by_id, triggers_by_id;
    const tx_part *typed;  /* the first action in the typed form, which is not supported */
    bool doubts_code_page; /* the file declares one, but its bytes make sense as UTF-8 too */
    tx_str text;           /* the file, decoded */
    tx_saved_item *saved;
    size_t saved_count;
    tx_configuration configuration;
    char cache_name[TX_CACHE_NAME_SIZE]; /* of a repository's pack; otherwise empty */
};

/* Sets a configuration file's persistent variables and constants in a state. An export has none.
 * With `keeps_constants`, those that the state has already stay as they are. */
tx_status tx_pack_seed(const tx_pack *pack, tx_state *state, bool keeps_constants, tx_error *error);

/* The attribute in that role. NULL if it is absent, or if the operation does not read it. */
const tx_pack_field *tx_field_for(const tx_element *element, tx_field_role role);

/* Its value as written; empty for NULL. */
static inline tx_str tx_field_text(const tx_pack_field *field)
{
    return field ? (tx_str){field->attribute.value, field->attribute.length} : TX_STR("");
}

static inline bool tx_field_is_blank(const tx_pack_field *field)
{
    return tx_trim(tx_field_text(field)).length == 0;
}

static inline bool tx_is_expanded(tx_use use)
{
    return use != TX_USE_NONE && use != TX_USE_REGEX && use != TX_USE_LITERAL;
}

/* Whether an unknown part is an action in the typed form, such as <ActionPlaySpeech>. */
bool tx_is_typed_action(const tx_part *part);

/* Whether a regex or a message has a parsed line's type: a space, the digits and a colon. */
bool tx_has_line_type(tx_str text, tx_str type);

/* Lines of type AAA come from a support pack. Other packs send fixed ones as tests, from triggers
 * that are disabled or have no regex; those do not count. */
#define TX_SUPPORT_LINE TX_STR("AAA")
bool tx_sends_support_lines(const tx_pack *pack);

/* Writes "Raids / Floor 1", or "" for NULL, and cuts what does not fit. Returns the length. */
enum { TX_LONGEST_FOLDER_PATH = 1000 };
size_t tx_folder_path(const tx_folder *folder, char *path, size_t size);

/* The first registered with that ID, in either case; NULL if there is none. They do not scan. */
const tx_trigger *tx_find_trigger(const tx_pack *pack, tx_str id);
const tx_folder *tx_find_folder(const tx_pack *pack, tx_str id);

typedef struct tx_sort_key {
    tx_mode mode;
    bool descending;
    tx_str source;
} tx_sort_key;

/* Reads the "n+:" that a sort key starts with. */
bool tx_read_sort_key(tx_str text, tx_sort_key *key, tx_error *error);

/* The next part in the file's order, or NULL. Children are passed over unless it is to `enter`. */
const tx_part *tx_next_part(const tx_part *part, bool enter);

/* The innermost part of that kind which is, or is around, the given one. NULL if there is none. */
const tx_part *tx_part_around(const tx_part *part, tx_part_kind kind);

/* Whether the name, trimmed and in any case, is in a list such as "n numeric". */
static inline bool tx_is_among(const char *names, tx_str name)
{
    return tx_is_named(names, tx_trim(name), false);
}

/* For spelling hints. The first considers the types of action, or the operations that an attribute
 * names, and the second the attributes that have a meaning in that kind of part. */
void tx_consider_actions(tx_suggestion *nearest, const char *attribute);
void tx_consider_attributes(tx_suggestion *nearest, tx_part_kind kind);

/* ---- For the reader ---- */

/* These fill in a struct's settings from the element's attributes. False when out of memory. */
bool tx_resolve_folder(tx_arena *arena, tx_folder *folder);
bool tx_resolve_trigger(tx_arena *arena, tx_trigger *trigger);
void tx_resolve_condition(tx_condition *condition);
void tx_resolve_action(tx_action *action);

/* The digits of a GUID, which may be written in either case and with or without punctuation. */
typedef struct tx_id_key {
    char letters[32];
} tx_id_key;
tx_id_key tx_key_of_id(tx_str id);

/* NULL, or empty, if the attribute is absent, as one whose name is NULL always is. */
tx_pack_field *tx_field_named(const tx_element *element, const char *name);
tx_str tx_text_named(const tx_element *element, const char *name);
void tx_give_role(tx_element *element, const char *name, tx_field_role role, tx_use use);
bool tx_flag(const tx_element *element, const char *name, bool by_default);

/* The position of the attribute's value in a list such as "Keep Interrupt". The first is the
 * default, and also stands in for an unknown value. */
int tx_choice(tx_element *element, const char *name, const char *choices);

/* The position of a name in such a list, or -1. */
int tx_position_in(const char *names, tx_str name);

#endif
