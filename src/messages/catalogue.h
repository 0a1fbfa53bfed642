/* The tables that the build makes from zh_CN.po. */
#ifndef TX_MESSAGES_CATALOGUE_H
#define TX_MESSAGES_CATALOGUE_H

#include <stddef.h>

/* Two formats of printf() with the same arguments. A table ends with a row of NULLs. */
typedef struct tx_translation {
    const char *english, *chinese;
} tx_translation;

/* They are apart so that a host's linker can leave the command's out. */
extern const tx_translation tx_library_catalogue[], tx_command_catalogue[];

/* tx_translate(), with a list of tables that ends with NULL. */
size_t tx_translate_with(const tx_translation *const *tables, const char *message, char *text,
                         size_t size);

#endif
