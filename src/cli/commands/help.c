#include "cli/commands/help.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/commands.h"
#include "cli/repl/repl.h"
#include "cli/state_file.h"
#include "cli/terminal.h"
#include "cli/topics.h"

enum { WIDEST_PARAGRAPH = 88, INDENT = 2 };

/* Indents the text and breaks it at spaces. */
static void print_paragraph(FILE *stream, const char *text)
{
    size_t columns = terminal_size_of(stream).columns;
    size_t room = (columns < WIDEST_PARAGRAPH ? columns : WIDEST_PARAGRAPH) - 1;
    size_t used = 0;
    while (*text) {
        size_t length = strcspn(text, " ");
        size_t cells = terminal_cells(text, length);
        if (used > 0 && used + 1 + cells > room) {
            fputc('\n', stream);
            used = 0;
        }
        used += (size_t)fprintf(stream, "%*s", used ? 1 : INDENT, "") + cells;
        terminal_write(stream, text, length);
        text += length + strspn(text + length, " ");
    }
    fputc('\n', stream);
}

static void print_topic(FILE *stream, tx_topic_kind kind, const tx_topic *topic)
{
    char *signature = topic_signature(kind, topic);
    terminal_styled(stream, STYLE_STRONG, signature);
    fputc('\n', stream);
    free(signature);

    print_paragraph(stream, topic->help);
    const char *aliases = strchr(topic->names, ' ');
    if (aliases) {
        char *line = format_text("Also:%s", aliases);
        print_paragraph(stream, line);
        free(line);
    }
    if (*topic->example) {
        fputs("  Example: ", stream);
        terminal_puts(stream, topic->example);
        terminal_styled(stream, STYLE_FAINT, "  → ");
        terminal_styled(stream, STYLE_VALUE, *topic->result ? topic->result : "(empty)");
        fputc('\n', stream);
    }
}

static bool is_named(const tx_topic *topic, const char *wanted)
{
    char name[TOPIC_NAME_SIZE];
    for (const char *names = topic->names; next_topic_name(&names, name);)
        if (strcasecmp(name, wanted) == 0)
            return true;
    return false;
}

static size_t print_named(FILE *stream, const char *name)
{
    size_t count = 0;
    const tx_topic *topic = NULL;
    for (tx_topic_kind kind = 0; (int)kind < TOPIC_KIND_COUNT; kind++) {
        for (size_t i = 0; (topic = tx_topic_at(kind, i)); i++) {
            if (!is_named(topic, name))
                continue;
            fputs(count++ ? "\n" : "", stream);
            print_topic(stream, kind, topic);
        }
    }
    return count;
}

static bool mentions(const char *text, const char *word)
{
    size_t length = strlen(word);
    while (*text && strncasecmp(text, word, length) != 0)
        text++;
    return *text != '\0';
}

/* Lists the topics of a kind that mention the word; "" lists all. Returns whether there were any.
 */
static bool print_list(FILE *stream, tx_topic_kind kind, const char *word)
{
    char *names = NULL;
    size_t length = 0;
    FILE *list = must_have(open_memstream(&names, &length));
    const tx_topic *topic = NULL;
    for (size_t i = 0; (topic = tx_topic_at(kind, i)); i++)
        if (mentions(topic->names, word) || mentions(topic->help, word))
            fprintf(list, "%.*s ", (int)strcspn(topic->names, " "), topic->names);
    fclose(list);

    if (length > 0) {
        terminal_styled(stream, STYLE_STRONG, topic_groups[kind].title);
        if (*word) {
            fputs(" that mention '", stream);
            terminal_puts(stream, word);
            fputc('\'', stream);
        }
        fputc('\n', stream);
        print_paragraph(stream, names);
    }
    free(names);
    return length > 0;
}

/* People ask with the punctuation that they would use: "${f:pick", "v:", "_me.X", "sin()". */
static char *bare_word(const char *name)
{
    name += strspn(name, "${");
    size_t end = strcspn(name, "(}");
    while (end > 0 && strchr(":.", name[end - 1]))
        end--;
    size_t start = end;
    while (start > 0 && !strchr(":.", name[start - 1]))
        start--;
    return must_have(strndup(name + start, strcspn(name + start, "[(}:.")));
}

/* The compiler knows which name is near. */
static bool refuse_unknown(const char *name, const char *word, problem *why)
{
    tx_engine *engine = must_have(tx_engine_new(NULL));
    char *call = format_text("%s(0)", word);
    tx_error error = {0};
    tx_program_free(tx_compile(engine, TX_FORMULA, call, TX_STRLEN, &error));
    tx_engine_free(engine);
    free(call);
    bool has_hint = error.code == TX_ERROR_NAME && *error.hint;
    return fail_with(why, "no help on '%.100s'%s%s", name, has_hint ? "; " : "",
                     has_hint ? error.hint : "");
}

bool print_topic_help(FILE *stream, const char *name, problem *why)
{
    for (tx_topic_kind kind = 0; (int)kind < TOPIC_KIND_COUNT; kind++)
        if (strcasecmp(name, topic_groups[kind].word) == 0)
            return print_list(stream, kind, "");

    char *word = bare_word(name);
    bool found = print_named(stream, word) > 0;
    if (!found && *word)
        for (tx_topic_kind kind = 0; (int)kind < TOPIC_KIND_COUNT; kind++)
            found |= print_list(stream, kind, word);
    if (!found)
        refuse_unknown(name, word, why);
    free(word);
    return found;
}

void print_topic_groups(FILE *stream, const char *lead)
{
    fprintf(stream, "%s\n ", lead);
    for (size_t kind = 0; kind < TOPIC_KIND_COUNT; kind++)
        fprintf(stream, " %s", topic_groups[kind].word);
    fputc('\n', stream);
}

void print_overview(FILE *stream, const command *const *commands)
{
    fputs("usage: trigex [COMMAND] [ARGUMENT...]\n\n"
          "Evaluates FFXIV trigger expressions. With no command, it starts the REPL.\n\n"
          "Commands:\n",
          stream);
    for (; *commands; commands++)
        fprintf(stream, "  %-8s %s\n", (*commands)->name, (*commands)->summary);
    fputs("\n'trigex COMMAND --help' shows its options, and 'trigex --version' the version.\n",
          stream);
    print_topic_groups(stream, "'trigex help NAME' describes a builtin, or lists one of these:");
}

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
    for (const char *line = which->details; *line; line += strcspn(line, "\n") + 1)
        print_roff_line(line, strcspn(line, "\n"));
    puts(".fi");
    for (const option *const *each = which->options; *each; each++) {
        char *names = option_names(*each);
        print_roff_item(names, (*each)->value, (*each)->help);
        free(names);
    }
}

/* Copies docs/trigex.1 from standard input, with the lists in place of its two markers. */
static int run_man(const invocation *call)
{
    for (char line[BUFSIZ]; fgets(line, sizeof line, stdin);) {
        if (strstr(line, "--man: commands"))
            for (const command *const *each = call->all_commands; *each; each++)
                print_roff_command(*each);
        else if (strstr(line, "--man: prompt"))
            for (const repl_command_row *row = repl_commands; row->name; row++)
                print_roff_item(row->name, row->operands, row->summary);
        else
            fputs(line, stdout);
    }
    return STATUS_OK;
}

/* ---- trigex help ---- */

static const option man_option = {"--man", NULL, NULL,
                                  "fill in the man page, given on standard input"};
static const option markdown_option = {"--markdown", NULL, NULL,
                                       "print the reference of all builtins"};
static const option sample_option = {"--state", NULL, "FILE",
                                     "with --markdown, the examples' state to show"};

static int run_markdown(const invocation *call)
{
    if (call->operand_count > 0)
        return usage_error(call, "--markdown takes no NAME");
    const char *path = option_value(call, &sample_option);
    problem why;
    json_t *sample = path ? state_file_parse(path, &why) : NULL;
    if (path && !sample)
        return complain("%s: %s", path, why.message);
    print_reference(stdout, sample);
    json_decref(sample);
    return STATUS_OK;
}

static int run_help(const invocation *call)
{
    if (option_given(call, &markdown_option))
        return run_markdown(call);
    if (option_given(call, &man_option))
        return run_man(call);
    if (call->operand_count == 0) {
        print_overview(stdout, call->all_commands);
        return STATUS_OK;
    }

    const command *which = find_command(call->all_commands, call->operands[0]);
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
    .summary = "describe a builtin or a command",
    .details = "Describes a function, constant, prefix, method, entity member or command. Any\n"
               "other word is searched for in the descriptions.\n\n"
               "  trigex help roundir\n"
               "  trigex help functions\n",
    .max_operands = 1,
    .options = (const option *const[]){&markdown_option, &sample_option, &man_option, NULL},
    .run = run_help,
};
