#include <errno.h>
#include <string.h>
#include <strings.h>

#include "cli/options.h"
#include "trigex/trigex.h"

/* Where the command's name stands: the options that most commands have may come before it. */
static size_t find_command_word(char **words, size_t count)
{
    size_t at = 0;
    while (at < count && words[at][0] == '-') {
        const option *which = find_option(&repl_command, words[at]);
        at += which && which->value && !strchr(words[at], '=') ? 2 : 1;
    }
    return at;
}

/* The language comes first, since it is also that of a complaint about the other words. */
static int take_language(char **words, size_t *count)
{
    size_t kept = 0;
    bool options_ended = false;
    given_option earlier = {0};
    for (size_t at = 0; at < *count; at++) {
        options_ended |= strcmp(words[at], "--") == 0;
        if (options_ended || !names_option(words[at], &language_option)) {
            words[kept++] = words[at];
            continue;
        }
        const char *equals = strchr(words[at], '=');
        const char *tag = equals ? equals + 1 : at + 1 < *count ? words[++at] : "";
        if (tx_language_of(tag) == TX_ENGLISH && strncasecmp(tag, "en", 2) != 0)
            return complain("--lang needs zh or en, not '%s'", tag);
        given_option given = {&language_option, tag};
        problem why;
        if (!check_repeat(&earlier, 1, given, &why))
            return complain("%s", why.message);
        earlier = given;
        choose_language(tx_language_of(tag));
    }
    *count = kept;
    return STATUS_OK;
}

static int dispatch(char **words, size_t count)
{
    if (take_language(words, &count) != STATUS_OK)
        return STATUS_TROUBLE;
    if (count > 0 && strcmp(words[0], "--version") == 0) {
        printf("trigex %s\n", tx_version());
        return STATUS_OK;
    }
    if (count == 1 && (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0)) {
        print_overview(stdout);
        return STATUS_OK;
    }

    size_t at = find_command_word(words, count);
    if (at >= count)
        return run_command(&repl_command, words, count);
    const command *which = find_command(words[at]);
    if (!which) {
        complain("unknown command '%s'", words[at]);
        print_overview(stderr);
        return STATUS_TROUBLE;
    }
    memmove(words + 1, words, at * sizeof *words);
    return run_command(which, words + 1, count - 1);
}

static int run(int argc, char **argv)
{
    int status = dispatch(argv + 1, argc > 0 ? (size_t)argc - 1 : 0);
    if (fflush(stdout) != 0)
        return complain("cannot write to standard output: %s", strerror(errno));
    return ferror(stdout) ? complain("cannot write to standard output") : status;
}

int main(int argc, char **argv)
{
    choose_language(tx_language_of(system_language()));
    return system_main(argc, argv, run);
}
