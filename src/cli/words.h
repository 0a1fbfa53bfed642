/* The little syntax of the REPL's lines. Functions that take `char *` cut the
 * text up. */
#ifndef TRIGEX_CLI_WORDS_H
#define TRIGEX_CLI_WORDS_H

#include <stdbool.h>
#include <stddef.h>

#define BLANKS " \t\r\n"

bool starts_with(const char *text, const char *start);
const char *after_blanks(const char *text);
char *trim(char *text);

/* Whether the part is in the text, in either ASCII case. */
bool mentions(const char *text, const char *part);

/* Replaces "~/", as a shell would have. The caller frees the result. */
char *expand_home(const char *path);

/* Takes off a pair of matching quotes. */
char *unquote(char *text);

/* What follows the word and its blanks, if the text starts with that whole word; else NULL. */
const char *after_word(const char *text, const char *word);

/* Cuts off the next word, as tx_take_word() finds it, or gives NULL at the end. */
char *take_word(char **text);

bool is_comment_or_blank(const char *line);

/* Whether it starts as a parsed or a network line does, which no formula can. */
bool is_log_line(const char *text);

/* The rule of the prompt: text in double quotes, or one whole placeholder, is a template. */
bool is_template(const char *text);

/* Whether an entry has brackets that a further line should close. */
bool is_unfinished(const char *entry);

#endif
