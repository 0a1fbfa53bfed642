#include <errno.h>
#include <string.h>

#include "cli/commands.h"
#include "trigex/trigex.h"

static const command *const commands[] = {
    &eval_command,
    &text_command,
    &batch_command,
    &check_command,
    &replay_command,
    NULL,
};

static int dispatch(char **words, size_t count)
{
    if (count == 1 && strcmp(words[0], "--version") == 0) {
        printf("trigex %s\n", tx_version());
        return STATUS_OK;
    }
    for (const command *const *each = commands; count > 0 && *each; each++)
        if (strcmp(words[0], (*each)->name) == 0)
            return run_command(*each, commands, words + 1, count - 1);
    return complain("unknown command");
}

int main(int argc, char **argv)
{
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    int status = dispatch(argv + 1, argc > 0 ? (size_t)argc - 1 : 0);
    if (fflush(stdout) != 0)
        return complain("cannot write to standard output: %s", strerror(errno));
    return ferror(stdout) ? complain("cannot write to standard output") : status;
}
