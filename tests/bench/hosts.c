/* The bindings against the command: each plays real packs on the same log as a program of its own,
 * so its start-up and its compiler's threads count. bench.mk names the programs. */
#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "bench.h"
#include "raid_log.h"

enum { LOG_BYTES = 100 * 1000 * 1000, DUTIES = 20, ROUNDS = 3 };

static const struct {
    const char *name, *variable;
} hosts[] = {{"command", "BENCH_COMMAND"}, {"node", "BENCH_NODE"}, {"dotnet", "BENCH_DOTNET"}};

static double seconds_of_children(void)
{
    struct rusage use;
    getrusage(RUSAGE_CHILDREN, &use);
    return (double)(use.ru_utime.tv_sec + use.ru_stime.tv_sec) +
           (double)(use.ru_utime.tv_usec + use.ru_stime.tv_usec) / 1e6;
}

/* Returns the processor time of a program that prints a line for each effect. */
static double time_program(const char *command, size_t *effects)
{
    double start = seconds_of_children();
    FILE *output = must(popen(command, "r")); /* NOLINT(cert-env33-c): the shell finds the packs */
    *effects = 0;
    for (int byte; (byte = getc(output)) != EOF;)
        *effects += byte == '\n';
    pclose(output);
    return seconds_of_children() - start;
}

void bench_hosts(const options *chosen)
{
    FILE *log = generate_duties(LOG_BYTES, DUTIES);
    double best[TX_COUNT(hosts)];
    size_t effects[TX_COUNT(hosts)] = {0};
    fflush(log);
    printf("Real packs on %d MB of log: seconds, and effects\n", LOG_BYTES / 1000000);
    for (size_t i = 0; i < TX_COUNT(hosts) && getenv(hosts[i].variable); i++) {
        char *command =
            format_text("%s /dev/fd/%d %s/support/Utils.xml %s/packs/*.xml",
                        getenv(hosts[i].variable), fileno(log), chosen->packs, chosen->packs);
        best[i] = INFINITY;
        for (int round = 0; round < (chosen->rounds ? chosen->rounds : ROUNDS); round++)
            best[i] = fmin(best[i], time_program(command, &effects[i]));
        free(command);
        printf("%-24s%8.2f%8zu\n", hosts[i].name, best[i], effects[i]);
        if (effects[0] == 0)
            break;
        if (effects[i] != effects[0])
            die("hosts: %s has other effects than the command", hosts[i].name);
        if (i > 0)
            record_ratio("command", hosts[i].name, best[i] / best[0]);
    }
    putchar('\n');
    fclose(log);
}
