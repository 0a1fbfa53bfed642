/* Reads what the simulator needs to know from the C# of an ExecuteScript action, without running
 * it: the defaults of a settings form, and the names of the callbacks that it registers.
 *
 *     info = new ConfigInfo("Tower aid", "1.2", "Someone", "Tower_cfg");
 *     sides = new BijectDictionary<string, string>(("west", "Go west"), ("east", "Go east"));
 *     row = new OptionCbx("Your side", "side", sides, 1);
 *
 * This is a form for the dict Tower_cfg, in which the key "side" is "east". The script is read from
 * top to bottom, with no heed to branches, and only string literals count as values. */
#ifndef TX_PACK_SCRIPT_H
#define TX_PACK_SCRIPT_H

#include "base/arena.h"
#include "base/str.h"

/* NULL is what could not be read. Such an option without a key has the name of its type. */
typedef struct tx_form_option {
    const char *key, *value;
} tx_form_option;

typedef struct tx_script {
    bool is_form;
    const char *name, *version; /* NULL if they are no literals */
    tx_form_option *options;
    size_t option_count;
    const char **callbacks;
    size_t callback_count;
} tx_script;

/* Any text can be read. The result lies in the arena. False when out of memory. */
bool tx_read_script(tx_arena *arena, tx_str text, tx_script *script);

#endif
