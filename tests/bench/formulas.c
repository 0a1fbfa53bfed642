/* Reads formulas.tsv and forms.tsv. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "bench.h"

static FILE *open_table(const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file)
        die("cannot read %s; run from the project's top folder", path);
    return file;
}

static bool read_row(FILE *file, char line[LINE_SIZE], char **fields, size_t count)
{
    do {
        if (!fgets(line, LINE_SIZE, file))
            return false;
    } while (line[0] == '#');
    for (size_t i = 0; i < count; i++) {
        fields[i] = strtok(i ? NULL : line, "\t\n");
        if (!fields[i])
            die("the row '%s' needs %zu fields", line, count);
    }
    return true;
}

static bool is_letter(char c)
{
    return isalpha((unsigned char)c) || (unsigned char)c > 127;
}

unsigned to_placeholders(const char *source, char text[4 * LINE_SIZE])
{
    unsigned uses = 0;
    for (const char *at = source; *at; at++) {
        const char *name = strchr(INPUT_NAMES, *at);
        if (name && !is_letter(at[1]) && (at == source || !is_letter(at[-1]))) {
            uses |= 1u << strcspn(INPUT_NAMES, (char[]){*name, '\0'});
            text += sprintf(text, "${%c}", *name);
        } else {
            *text++ = *at;
        }
    }
    *text = '\0';
    return uses;
}

static void load_forms(formula *self)
{
    FILE *file = open_table("tests/bench/forms.tsv");
    char line[LINE_SIZE], *fields[3];
    while (read_row(file, line, fields, COUNT_OF(fields))) {
        if (strcmp(fields[0], self->name) != 0)
            continue;
        if (self->form_count == MAX_FORMS)
            die("%s has too many forms", self->name);
        snprintf(self->forms[self->form_count].peer, LINE_SIZE, "%s", fields[1]);
        snprintf(self->forms[self->form_count++].text, LINE_SIZE, "%s", fields[2]);
    }
    fclose(file);
}

static bool is_chosen(const options *chosen, const char *name)
{
    for (size_t i = 0; i < chosen->formula_count; i++)
        if (strstr(name, chosen->formulas[i]))
            return true;
    return chosen->formula_count == 0;
}

size_t load_formulas(const options *chosen, formula formulas[MAX_FORMULAS])
{
    FILE *file = open_table("tests/bench/formulas.tsv");
    char line[LINE_SIZE], *fields[2], text[4 * LINE_SIZE];
    size_t count = 0;
    while (read_row(file, line, fields, COUNT_OF(fields))) {
        if (!is_chosen(chosen, fields[0]))
            continue;
        if (count == MAX_FORMULAS)
            die("too many formulas");
        formula *self = &formulas[count++];
        *self = (formula){.uses = to_placeholders(fields[1], text)};
        snprintf(self->name, LINE_SIZE, "%s", fields[0]);
        snprintf(self->source, LINE_SIZE, "%s", fields[1]);
        load_forms(self);
    }
    fclose(file);
    if (count == 0)
        die("no section or formula is called '%s'", chosen->formulas[0]);
    return count;
}
