/* Streams a Triggernometry export, and hands over the parts that can take effect. */
#ifndef TX_ACT_PACK_H
#define TX_ACT_PACK_H

#include "act/input.h"

typedef enum act_part { ACT_FOLDER, ACT_TRIGGER, ACT_ACTION, ACT_COMPARISON } act_part;

/* It lasts for the call that it is passed to. */
typedef struct act_element {
    act_part part;
    size_t line;
    const char **attributes; /* name, value, name, value..., NULL */
    act_text tag;            /* as it stands in the file */
} act_element;

/* An attribute's value, or "" if it is absent. */
const char *act_attribute(const act_element *element, const char *name);
bool act_attribute_is_true(const act_element *element, const char *name);

/* The line that an attribute stands on. */
size_t act_attribute_line(const act_element *element, const char *name);

/* An action's type, with the default filled in. */
const char *act_action_type(const act_element *action);

/* Disabled actions and conditions are left out, as are loop bodies that an action of another type
 * has kept. Disabled folders and triggers are not: users and other triggers turn those on. */
typedef struct act_pack_visitor {
    void *user;
    void (*enter)(void *user, const act_element *element);
    void (*leave)(void *user, act_part part);
} act_pack_visitor;

typedef enum act_pack_status {
    ACT_PACK_READ,
    ACT_PACK_MALFORMED, /* the file is not a sound export */
    ACT_PACK_UNREADABLE /* I/O or memory failed */
} act_pack_status;

typedef struct act_pack_fault {
    size_t line;
    char message[200];
} act_pack_fault;

/* Whatever the outcome, each part that was entered is left. Nothing outside the file is read. */
act_pack_status act_read_pack(FILE *file, const act_pack_visitor *visitor, act_pack_fault *fault);

#endif
