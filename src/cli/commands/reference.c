/* The builtin tables as a Markdown page. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli/json_text.h"
#include "cli/topics.h"

/* A bar ends a table's cell even inside code. */
static void print_code(FILE *stream, const char *text)
{
    const char *fence = strchr(text, '`') ? "``" : "`";
    const char *padding = strchr(text, '`') ? " " : "";
    fprintf(stream, "%s%s", fence, padding);
    for (; *text; text++) {
        if (*text == '|' || *text == '\n')
            fputs(*text == '|' ? "\\|" : "⏎", stream);
        else
            fputc(*text, stream);
    }
    fprintf(stream, "%s%s", padding, fence);
}

static void print_prose(FILE *stream, const char *text)
{
    for (; *text; text++) {
        if (strchr("\\`*_[]<|$~", *text))
            fputc('\\', stream);
        fputc(*text, stream);
    }
}

static void print_row(FILE *stream, tx_topic_kind kind, size_t index)
{
    const tx_topic *topic = tx_topic_at(kind, index);
    const char *extras = tx_topic_extras(kind, index);
    char *signature = topic_signature(kind, topic);
    fputs("| ", stream);
    print_code(stream, signature);
    free(signature);
    fputs(extras && strcmp(extras, "*") == 0 ? " †" : "", stream);

    fputs(" | ", stream);
    print_prose(stream, topic->help);
    char name[TOPIC_NAME_SIZE];
    const char *names = topic->names;
    next_topic_name(&names, name);
    for (const char *lead = " Also "; next_topic_name(&names, name); lead = ", ") {
        fputs(lead, stream);
        print_code(stream, name);
        fputs(extras && strcmp(extras, name) == 0 ? " †" : "", stream);
        fputs(*names ? "" : ".", stream);
    }

    fputs(" | ", stream);
    if (*topic->example) {
        print_code(stream, topic->example);
        fputs(*topic->result ? " → " : " → (empty)", stream);
        if (*topic->result)
            print_code(stream, topic->result);
    }
    fputs(" |\n", stream);
}

static void print_link(FILE *stream, const char *title)
{
    fprintf(stream, "- [%s](#", title);
    for (; *title; title++)
        fputc(*title == ' ' ? '-' : tolower((unsigned char)*title), stream);
    fputs(")\n", stream);
}

void print_reference(FILE *stream, json_t *sample_state)
{
    static const char state_title[] = "The state of the examples";
    fputs("# Builtin reference\n\n"
          "`make reference` generates this page from the tables that define the language.\n"
          "`trigex help NAME` shows one entry. Triggernometry lacks what is marked †;\n"
          "[`trigex convert`](convert.md) rewrites it for the game.\n\n",
          stream);
    for (size_t kind = 0; kind < TOPIC_KIND_COUNT; kind++)
        print_link(stream, topic_groups[kind].title);
    if (sample_state)
        print_link(stream, state_title);

    for (tx_topic_kind kind = 0; (int)kind < TOPIC_KIND_COUNT; kind++) {
        fprintf(stream, "\n## %s\n\n| Form | Meaning | Example |\n|---|---|---|\n",
                topic_groups[kind].title);
        for (size_t i = 0; tx_topic_at(kind, i); i++)
            print_row(stream, kind, i);
    }
    if (sample_state) {
        fprintf(stream, "\n## %s\n\nSave it, and pass it with `--state`.\n\n```json\n",
                state_title);
        json_write_indented(stream, sample_state);
        fputs("```\n", stream);
    }
}
