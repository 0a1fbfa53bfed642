/* What each type of action can do, and which attributes it reads for that. */
#ifndef TX_PACK_ACTIONS_H
#define TX_PACK_ACTIONS_H

#include "trigex/pack.h"

/* What an attribute is to the part that has it, whatever the file calls it. */
typedef enum tx_field_role {
    /* An operation's own. */
    TX_ROLE_NAME,   /* of a variable, mutex, overlay or callback; an effect's name */
    TX_ROLE_TARGET, /* the variable that takes the result; a TriggerId or FolderId */
    TX_ROLE_INDEX,  /* a list's Index, a dict's Length, a loop's first value */
    TX_ROLE_VALUE,  /* the Expression or Value; an effect's text; TriggerText; a loop's step */
    TX_ROLE_KEY,    /* a dict's Key, TriggerZone, TriggerTagRegex, JsonFiringExpression */
    TX_ROLE_X,      /* a table's X; an effect's first number; a loop's delay */
    TX_ROLE_Y,
    TX_ROLE_Z,
    TX_OPERATION_ROLES,

    TX_ROLE_DELAY = TX_OPERATION_ROLES, /* of any action */
    TX_ROLE_TAG,                        /* of any action or trigger */
    TX_ROLE_REGEX,                      /* of a trigger, as the next two */
    TX_ROLE_PERIOD,
    TX_ROLE_MUTEX,
    TX_ROLE_ZONE_FILTER, /* of a folder, as the next two, if that filter is on */
    TX_ROLE_ZONE_ID_FILTER,
    TX_ROLE_EVENT_FILTER,
    TX_ROLE_LEFT, /* of a comparison */
    TX_ROLE_RIGHT,
    TX_ROLE_OTHER /* without bearing on a simulation, such as a volume */
} tx_field_role;

typedef enum tx_action_op {
    TX_DO_UNKNOWN, /* a type or operation that is not in the table */
    TX_DO_NOTHING,
    TX_DO_LOOP,
    TX_DO_ACQUIRE_MUTEX,
    TX_DO_RELEASE_MUTEX,

    TX_DO_FIRE_TRIGGER,
    TX_DO_ENABLE_TRIGGER,
    TX_DO_DISABLE_TRIGGER,
    TX_DO_CANCEL_TRIGGER,
    TX_DO_CANCEL_ALL,
    TX_DO_ENABLE_FOLDER,
    TX_DO_DISABLE_FOLDER,
    TX_DO_CANCEL_FOLDER,

    /* On any kind of variable, which the action's name_store tells. */
    TX_DO_UNSET,
    TX_DO_UNSET_ALL,
    TX_DO_UNSET_REGEX,

    TX_DO_UNSET_REGEX_UNIVERSAL,
    TX_DO_SET_SCALAR, /* SetString and SetNumeric, which differ in the use of the value */
    TX_DO_INCREMENT,
    TX_DO_CLIPBOARD,
    TX_DO_QUERY_JSON,
    TX_DO_QUERY_JSON_LIST,

    TX_DO_LIST_PUSH,
    TX_DO_LIST_INSERT,
    TX_DO_LIST_SET,
    TX_DO_LIST_REMOVE,
    TX_DO_LIST_POP,
    TX_DO_LIST_POP_LAST,
    TX_DO_LIST_POP_TO_INSERT,
    TX_DO_LIST_POP_TO_SET,
    TX_DO_LIST_SET_ALL,
    TX_DO_LIST_BUILD,
    TX_DO_LIST_SPLIT,
    TX_DO_LIST_JOIN,
    TX_DO_LIST_FILTER,
    TX_DO_LIST_COPY,
    TX_DO_LIST_INSERT_LIST,
    TX_DO_LIST_SORT_TEXT,
    TX_DO_LIST_SORT_TEXT_DOWN,
    TX_DO_LIST_SORT_NUMBERS,
    TX_DO_LIST_SORT_NUMBERS_DOWN,
    TX_DO_LIST_SORT_PARTY,
    TX_DO_LIST_SORT_PARTY_DOWN,
    TX_DO_LIST_SORT_BY_KEYS,

    TX_DO_DICT_SET,
    TX_DO_DICT_REMOVE,
    TX_DO_DICT_BUILD,
    TX_DO_DICT_SET_ALL,
    TX_DO_DICT_FILTER,
    TX_DO_DICT_MERGE,
    TX_DO_DICT_MERGE_HARD,
    TX_DO_DICT_GET_ENTITY,

    TX_DO_TABLE_SET,
    TX_DO_TABLE_RESIZE,
    TX_DO_TABLE_SET_ALL,
    TX_DO_TABLE_SET_SLICES,
    TX_DO_TABLE_BUILD,
    TX_DO_TABLE_SET_LINE,
    TX_DO_TABLE_INSERT_LINE,
    TX_DO_TABLE_REMOVE_LINE,
    TX_DO_TABLE_FILTER,
    TX_DO_TABLE_FILTER_LINES,
    TX_DO_TABLE_SORT_LINES,
    TX_DO_TABLE_COPY,
    TX_DO_TABLE_APPEND,
    TX_DO_TABLE_APPEND_RIGHT,
    TX_DO_TABLE_GET_ENTITIES,

    /* The rest act on the world outside, and their rows name an effect. */
    TX_DO_SPEAK,
    TX_DO_PLAY_SOUND,
    TX_DO_BEEP,       /* X is the frequency and Y the length */
    TX_DO_LOG,        /* a message if the action's is_message says so */
    TX_DO_SHOW_AURA,  /* of text or an image */
    TX_DO_HIDE_AURAS, /* VALUE is the name or regex, if the operation has one */
    TX_DO_CALLBACK,
    TX_DO_SCRIPT,
    TX_DO_REQUEST,  /* TARGET takes the answer, and KEY is the event that follows it */
    TX_DO_KEY_CODE, /* X is the code */
    TX_DO_KEY_CODES,
    TX_DO_MOUSE,          /* X and Y */
    TX_DO_WINDOW_MESSAGE, /* X, Y and Z */
    TX_DO_ACT,            /* the text is the action's act_flag */
    TX_DO_REPORT          /* nothing but a NAME, a VALUE or a word to report */
} tx_action_op;

/* Which half of an effect is the action's `word`, where no attribute is evaluated for it. */
typedef enum tx_word_place { TX_WORD_UNUSED, TX_WORD_IS_NAME, TX_WORD_IS_TEXT } tx_word_place;

typedef struct tx_operation {
    const char *names; /* its name, then its old ones; NULL fits any */
    tx_action_op op;
    unsigned char reads[TX_OPERATION_ROLES]; /* how it reads each role; actions.c has the key */
    const char *effect;                      /* the kind, such as "tts"; NULL if it has none */
    tx_word_place word;
    tx_store name_store, target_store; /* where these differ from the type's own store */
    const char *templates, *formulas;  /* the attributes that it reads as TX_ROLE_OTHER */
} tx_operation;

#endif
