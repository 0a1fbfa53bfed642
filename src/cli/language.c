#include "cli/language.h"

#include <stdlib.h>

#include "cli/system/system.h"
#include "command_catalogue.h"

static tx_language chosen = TX_ENGLISH;

void choose_language(tx_language language)
{
    chosen = language;
}

const char *in_chinese(const char *english)
{
    const tx_translation *const tables[] = {command_catalogue, tx_catalogue(TX_CHINESE), NULL};
    for (const tx_translation *const *table = tables; *table; table++)
        for (const tx_translation *row = *table; row->english; row++)
            if (*row->english == *english && strcmp(row->english, english) == 0)
                return row->translation;
    return english;
}

const char *_(const char *english)
{
    return chosen == TX_CHINESE ? in_chinese(english) : english;
}

const char *translated(const char *message)
{
    static char *text;
    static size_t size;
    if (chosen == TX_ENGLISH)
        return message;
    const tx_translation *const tables[] = {command_catalogue, tx_catalogue(chosen), NULL};
    for (size_t length; (length = tx_translate_with(tables, message, text, size)) >= size;)
        text = must_have(realloc(text, size = length + 1));
    return text;
}
