#include "cli/options.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cli/topics.h"

const option state_option = {"--state", NULL, "FILE...",
                             N_("load captures, variables and entities")};
const option paste_option = {"--paste", NULL, NULL,
                             N_("paste and parse at every run, as Triggernometry does")};
const option json_option = {"--json", NULL, NULL, N_("print JSON")};
const option github_option = {"--github", NULL, NULL,
                              N_("print annotations for GitHub Actions too")};
const option language_option = {"--lang", NULL, "LANGUAGE",
                                N_("zh or en, for messages; by default the system's")};
static const option help_option = {"--help", NULL, NULL, N_("show this help")};

const command *const all_commands[] = {&repl_command,
                                       &eval_command,
                                       &text_command,
                                       &convert_command,
                                       &sweep_command,
                                       &plot_command,
                                       &batch_command,
                                       &check_command,
                                       &test_command,
                                       &simulate_command,
                                       &replay_command,
                                       &help_command,
                                       NULL};

bool option_given(const invocation *call, const option *which)
{
    return option_value(call, which) != NULL;
}

const option *first_given(const invocation *call, const option *const *list)
{
    while (*list && !option_given(call, *list))
        list++;
    return *list;
}

const char *option_value(const invocation *call, const option *which)
{
    for (size_t i = call->option_count; i-- > 0;)
        if (call->options[i].which == which)
            return which->value ? call->options[i].value : "";
    return NULL;
}

bool check_repeat(const given_option *earlier, size_t count, given_option added, problem *why)
{
    if (!added.which->value || tx_str_ends(tx_str_of(added.which->value), TX_STR("...")))
        return true;
    for (size_t i = 0; i < count; i++)
        if (earlier[i].which == added.which && strcmp(earlier[i].value, added.value) != 0)
            return fail_with(why, "%s takes one value, but was given '%.100s' and '%.100s'",
                             added.which->name, earlier[i].value, added.value);
    return true;
}

const command *find_command(const char *name)
{
    const command *const *commands = all_commands;
    while (*commands && strcmp((*commands)->name, name) != 0)
        commands++;
    return *commands;
}

/* Only a long option takes its value after "=": -o=1 is a formula. */
static bool spells(const char *word, const char *name)
{
    size_t length = strncmp(name, "--", 2) == 0 ? strcspn(word, "=") : strlen(word);
    return length == strlen(name) && memcmp(word, name, length) == 0;
}

bool names_option(const char *word, const option *which)
{
    return spells(word, which->name) || (which->alias && spells(word, which->alias));
}

const option *find_option(const command *which, const char *word)
{
    for (const option *const *each = which->options; *each; each++)
        if (names_option(word, *each))
            return *each;
    return NULL;
}

/* "--jsno" is a slip of the finger, while "--3", "--x" and "--sin(1)" are formulas. */
static bool looks_like_option(const char *word)
{
    if (strncmp(word, "--", 2) != 0 || word[2] == '-')
        return false;
    size_t length = strspn(word, "-abcdefghijklmnopqrstuvwxyz");
    return length > strlen("--pi") && (word[length] == '\0' || word[length] == '=');
}

static void print_usage(FILE *stream, const command *which)
{
    fprintf(stream, _("usage: trigex %s%s%s [OPTION...]\n"), which->name,
            *which->operands ? " " : "", which->operands);
}

int usage_error(const invocation *call, const char *format, ...)
{
    char message[512];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);

    complain("%s", message);
    print_usage(stderr, call->which);
    fprintf(stderr, _("Try 'trigex %s --help'.\n"), call->which->name);
    return STATUS_TROUBLE;
}

char *option_names(const option *which)
{
    return which->alias ? format_text("%s, %s", which->alias, which->name)
                        : format_text("%s", which->name);
}

/* Bash completion reads these lines, and takes two spaces as the end of the label. */
static void print_option(FILE *stream, const option *which)
{
    char *names = option_names(which);
    char *label = format_text("%s %s", names, which->value ? which->value : "");
    fprintf(stream, "  %-22s  %s\n", label, _(which->help));
    free(label);
    free(names);
}

void print_command_help(FILE *stream, const command *which)
{
    print_usage(stream, which);
    fprintf(stream, "\n%s%s", _(which->details),
            which->shared_details ? _(which->shared_details) : "");
    fprintf(stream, "\n%s\n%s\n", which->examples, _("Options:"));
    for (const option *const *each = which->options; *each; each++)
        print_option(stream, *each);
    print_option(stream, &language_option);
    print_option(stream, &help_option);
}

void print_overview(FILE *stream)
{
    fputs(_("usage: trigex [COMMAND] [ARGUMENT...]\n\n"
            "Evaluates FFXIV trigger expressions. With no command, it starts the REPL.\n\n"
            "Commands:\n"),
          stream);
    for (const command *const *commands = all_commands; *commands; commands++)
        fprintf(stream, "  %-8s %s\n", (*commands)->name, _((*commands)->summary));
    fputs(_("\n'trigex COMMAND --help' shows its options, and 'trigex --version' the version.\n"),
          stream);
    print_topic_groups(stream, _("'trigex help NAME' describes a builtin, or lists one of these:"));
}

/* Takes the option at words[*at], and its value. */
static int take_option(invocation *call, const option *which, char *const *words, size_t count,
                       size_t *at)
{
    const char *equals = strchr(words[*at], '=');
    const char *value = equals ? equals + 1 : NULL;
    if (value && !which->value)
        return usage_error(call, "%s takes no value", which->name);
    if (!value && which->value) {
        if (*at + 1 == count)
            return usage_error(call, "%s needs a value: %s", words[*at], which->value);
        value = words[++*at];
    }
    given_option given = {which, value};
    problem why;
    if (!check_repeat(call->options, call->option_count, given, &why))
        return usage_error(call, "%s", why.message);
    call->options[call->option_count++] = given;
    return STATUS_OK;
}

static int parse_words(invocation *call, char *const *words, size_t count)
{
    bool options_ended = false;
    for (size_t at = 0; at < count; at++) {
        const char *word = words[at];
        const option *which = options_ended                      ? NULL
                              : names_option(word, &help_option) ? &help_option
                                                                 : find_option(call->which, word);
        if (which) {
            if (take_option(call, which, words, count, &at) != STATUS_OK)
                return STATUS_TROUBLE;
        } else if (!options_ended && strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (!options_ended && looks_like_option(word)) {
            return usage_error(call, "unknown option '%s'", word);
        } else {
            call->operands[call->operand_count++] = word;
        }
    }
    return STATUS_OK;
}

static int dispatch(const invocation *call, bool wants_help)
{
    const command *which = call->which;
    if (wants_help || option_given(call, &help_option)) {
        print_command_help(stdout, which);
        return STATUS_OK;
    }
    if (call->operand_count < which->min_operands)
        return usage_error(call, "%.20s needs %s", which->name, which->operands);
    if (call->operand_count > which->max_operands)
        return usage_error(call, "unexpected argument '%s'", call->operands[which->max_operands]);
    return which->run(call);
}

int run_command(const command *which, char *const *words, size_t count)
{
    invocation call = {
        .which = which,
        .operands = must_have(calloc(count + 1, sizeof(const char *))),
        .options = must_have(calloc(count + 1, sizeof(given_option))),
    };
    /* Beside other words, -h is minus a heading. */
    bool wants_help = count == 1 && strcmp(words[0], "-h") == 0;
    int status = parse_words(&call, words, count);
    if (status == STATUS_OK)
        status = dispatch(&call, wants_help);
    free(call.operands);
    free(call.options);
    return status;
}
