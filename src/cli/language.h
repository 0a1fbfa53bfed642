/* The language that the command speaks.
 *
 * Text that is printed at once goes through _(). A message that is handed on, in a tx_error, a
 * problem or a diagnostic, stays English until whatever prints it calls translated(). */
#ifndef TRIGEX_CLI_LANGUAGE_H
#define TRIGEX_CLI_LANGUAGE_H

#include "base/error.h"

/* It is English at first. */
void choose_language(tx_language language);

/* The catalogue's entry for a text or a format, or else the argument. Only the first heeds the
 * chosen language. */
const char *_(const char *english) __attribute__((format_arg(1)));
const char *in_chinese(const char *english) __attribute__((format_arg(1)));

/* tx_translate(), for the command's messages too. The result lasts until the next call. */
const char *translated(const char *message);

#endif
