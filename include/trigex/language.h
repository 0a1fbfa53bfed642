/* Messages in the user's language.
 *
 *     if (!tx_compile(engine, TX_FORMULA, source, TX_STRLEN, &error))
 *         tx_translate_error(tx_language_of("zh-CN"), &error);
 *
 * The library writes English, whatever the locale is. A host translates what it is about to show:
 * the message and hint of an error or a finding, a warning, the text of a note or a refusal, the
 * help of a topic. So an error that nobody reads costs nothing more, and each thread or user may
 * have another language. These functions allocate nothing. The Chinese is model-translated. */
#ifndef TRIGEX_LANGUAGE_H
#define TRIGEX_LANGUAGE_H

#include "error.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Later releases may add more. */
typedef enum tx_language { TX_ENGLISH = 0, TX_CHINESE = 1 /* Simplified */ } tx_language;

/* The language for a tag or a locale's name, such as "zh", "zh-CN" or "zh_CN.UTF-8". Every kind of
 * Chinese gives TX_CHINESE. Anything else, and NULL, gives TX_ENGLISH. */
TX_API tx_language tx_language_of(const char *tag);

/* Writes one of the library's messages in that language. What it quotes stays as it is, and so does
 * text that is no message of the library. Like snprintf(), it returns the full length, but it
 * never cuts a character in two. The two texts must not overlap. */
TX_API size_t tx_translate(tx_language language, const char *message, char *text, size_t size);

/* Translates the message and the hint in place. The error may be NULL. */
TX_API void tx_translate_error(tx_language language, tx_error *error);

/* ---- A host's own messages ---- */

/* Two formats of printf() with the same arguments. A table ends with a row of NULLs. */
typedef struct tx_translation {
    const char *english, *translation;
} tx_translation;

/* The table that tx_translate() uses, which lasts for the process. NULL for English. */
TX_API const tx_translation *tx_catalogue(tx_language language);

/* tx_translate() with a list of tables that ends with NULL. A host whose messages quote the
 * library's, as "line 3: %s" does, passes its own table and tx_catalogue(). */
TX_API size_t tx_translate_with(const tx_translation *const *tables, const char *message,
                                char *text, size_t size);

#ifdef __cplusplus
}
#endif

#endif
