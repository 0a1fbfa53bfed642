/* Reads the pack that an operand names. */
#ifndef TRIGEX_CLI_PACK_FILE_H
#define TRIGEX_CLI_PACK_FILE_H

#include "trigex/pack.h"

/* "-" is standard input. Fails as tx_pack_read() does, or with TX_ERROR_HOST if the file cannot be
 * read. The message does not repeat the path. */
tx_pack *read_pack_file(const tx_engine *engine, const char *path, tx_error *error);

/* Whether the text is in the name, in either case. Options choose folders and triggers so. */
bool name_has(const char *name, const char *text);

#endif
