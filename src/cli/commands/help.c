/* trigex help */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli/input.h"
#include "cli/options.h"
#include "cli/repl/repl.h"
#include "cli/topics.h"

/* ---- The man page ---- */

/* The escape at the start keeps a line that begins with a dot from being read as a request. */
static void print_roff_line(const char *text, size_t length)
{
    fputs("\\&", stdout);
    for (size_t i = 0; i < length; i++) {
        if (strchr("-\\'", text[i]))
            fputs(text[i] == '-' ? "\\-" : text[i] == '\\' ? "\\e" : "\\(aq", stdout);
        else
            putchar(text[i]);
    }
    putchar('\n');
}

static void print_roff_item(const char *name, const char *value, const char *meaning)
{
    char *tag = format_text("%s %s", name, value ? value : "");
    puts(".TP\n.B");
    print_roff_line(tag, strlen(tag));
    print_roff_line(meaning, strlen(meaning));
    free(tag);
}

static void print_roff_command(const command *which)
{
    printf(".SS trigex %s %s\n.nf\n", which->name, which->operands);
    char *lines = format_text("%s%s\n%s", which->details,
                              which->shared_details ? which->shared_details : "", which->examples);
    for (const char *line = lines; *line; line += strcspn(line, "\n") + 1)
        print_roff_line(line, strcspn(line, "\n"));
    free(lines);
    puts(".fi");
    for (const option *const *each = which->options; *each; each++) {
        char *names = option_names(*each);
        print_roff_item(names, (*each)->value, (*each)->help);
        free(names);
    }
}

/* Copies docs/trigex.1 from standard input, with the lists in place of its two markers. */
static int run_man(void)
{
    for (char line[BUFSIZ]; fgets(line, sizeof line, stdin);) {
        if (strstr(line, "--man: commands"))
            for (const command *const *each = all_commands; *each; each++)
                print_roff_command(*each);
        else if (strstr(line, "--man: prompt"))
            for (const repl_command_row *row = repl_commands; row->name; row++)
                print_roff_item(row->name, row->operands, row->summary);
        else
            fputs(line, stdout);
    }
    return STATUS_OK;
}

/* ---- The reference, as a Markdown page ---- */

/* A bar ends a table's cell even inside code. */
static void print_code(tx_str text)
{
    bool has_backtick = tx_str_has(text, '`');
    fputs(has_backtick ? "`` " : "`", stdout);
    for (const char *c = text.data; c < text.data + text.length; c++) {
        if (*c == '|' || *c == '\n')
            fputs(*c == '|' ? "\\|" : "⏎", stdout);
        else
            putchar(*c);
    }
    fputs(has_backtick ? " ``" : "`", stdout);
}

static void print_prose(const char *text)
{
    for (; *text; text++) {
        if (strchr("\\`*_[]<|$~", *text))
            putchar('\\');
        putchar(*text);
    }
}

static void print_row(tx_topic_kind kind, size_t index)
{
    const tx_topic *topic = tx_topic_at(kind, index);
    const char *extras = tx_topic_extras(kind, index);
    char *signature = topic_signature(kind, topic);
    fputs("| ", stdout);
    print_code(tx_str_of(signature));
    free(signature);
    fputs(extras && strcmp(extras, "*") == 0 ? " †" : "", stdout);

    fputs(" | ", stdout);
    print_prose(topic->help);
    tx_str names = tx_str_of(topic->names), name;
    tx_next_name(&names, &name);
    for (const char *lead = " Also "; tx_next_name(&names, &name); lead = ", ") {
        fputs(lead, stdout);
        print_code(name);
        printf("%s%s", extras && tx_str_is(name, extras) ? " †" : "", names.length ? "" : ".");
    }

    fputs(" | ", stdout);
    if (*topic->example) {
        print_code(tx_str_of(topic->example));
        fputs(*topic->result ? " → " : " → (empty)", stdout);
        if (*topic->result)
            print_code(tx_str_of(topic->result));
    }
    fputs(" |\n", stdout);
}

static void print_link(const char *title)
{
    printf("- [%s](#", title);
    for (; *title; title++)
        putchar(*title == ' ' ? '-' : tolower((unsigned char)*title));
    fputs(")\n", stdout);
}

/* Prints the whole reference, with the state that its examples read unless that is NULL. */
static void print_reference(const char *sample_state, size_t length)
{
    static const char state_title[] = "The state of the examples";
    fputs("# Builtin reference\n\n"
          "`make reference` generates this page from the tables that define the language.\n"
          "`trigex help NAME` shows one entry. Triggernometry lacks what is marked †;\n"
          "[`trigex convert`](convert.md) rewrites it for the game.\n\n",
          stdout);
    for (size_t kind = 0; kind < TOPIC_KIND_COUNT; kind++)
        print_link(topic_groups[kind].title);
    if (sample_state)
        print_link(state_title);

    for (tx_topic_kind kind = 0; (int)kind < TOPIC_KIND_COUNT; kind++) {
        printf("\n## %s\n\n| Form | Meaning | Example |\n|---|---|---|\n",
               topic_groups[kind].title);
        for (size_t i = 0; tx_topic_at(kind, i); i++)
            print_row(kind, i);
    }
    if (sample_state)
        printf("\n## %s\n\nSave it, and pass it with `--state`.\n\n```json\n%.*s```\n", state_title,
               (int)length, sample_state);
}

/* ---- trigex help ---- */

static const option man_option = {"--man", NULL, NULL,
                                  N_("fill in the man page, given on standard input")};
static const option markdown_option = {"--markdown", NULL, NULL,
                                       N_("print the reference of all builtins")};
static const option sample_option = {"--state", NULL, "FILE",
                                     N_("with --markdown, the examples' state to show")};

static int run_markdown(const invocation *call)
{
    if (call->operand_count > 0)
        return usage_error(call, "--markdown takes no NAME");
    const char *path = option_value(call, &sample_option);
    size_t length = 0;
    tx_error error;
    char *sample = path ? read_file_bytes(path, &length, &error) : NULL;
    if (path && !sample)
        return complain("%s: %s", path, error.message);
    print_reference(sample, length);
    free(sample);
    return STATUS_OK;
}

static int run_help(const invocation *call)
{
    if (option_given(call, &markdown_option))
        return run_markdown(call);
    if (option_given(call, &man_option))
        return run_man();
    if (call->operand_count == 0) {
        print_overview(stdout);
        return STATUS_OK;
    }

    const command *which = find_command(call->operands[0]);
    problem why;
    if (which)
        print_command_help(stdout, which);
    else if (!print_topic_help(stdout, call->operands[0], &why))
        return complain("%s", why.message);
    return STATUS_OK;
}

const command help_command = {
    .name = "help",
    .operands = "[NAME]",
    .summary = N_("describe a builtin or a command"),
    .details = N_("Describes a function, constant, prefix, method, entity member or command. Any\n"
                  "other word is searched for in the descriptions.\n"),
    .examples = "  trigex help roundir\n"
                "  trigex help functions\n",
    .max_operands = 1,
    .options = (const option *const[]){&markdown_option, &sample_option, &man_option, NULL},
    .run = run_help,
};
