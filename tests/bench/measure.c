/* Clocks, means, a counting allocator and the closing lines. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "bench.h"

void die(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fflush(stdout);
    fputs("bench: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    exit(EXIT_FAILURE);
}

void *must(void *pointer)
{
    if (!pointer)
        die("out of memory");
    return pointer;
}

void must_pass(tx_status status, const tx_error *error)
{
    if (status != TX_OK)
        die("%s error: %s", tx_status_name(status), error ? error->message : "");
}

static double read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

double now_ns(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

double wall_ns(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

void mean_add(geometric_mean *mean, double value)
{
    mean->log_sum += log(value);
    mean->count++;
}

double mean_of(geometric_mean mean)
{
    return exp(mean.log_sum / (double)mean.count);
}

static char ratios[64][96];
static size_t ratio_count;

void record_ratio(const char *work, const char *other, double ratio)
{
    if (ratio_count == TX_COUNT(ratios))
        die("too many ratios");
    snprintf(ratios[ratio_count++], sizeof ratios[0], "%s_vs_%s %.2f", work, other, ratio);
}

void print_ratios(void)
{
    for (size_t i = 0; i < ratio_count; i++)
        puts(ratios[i]);
}

static void *count_allocation(void *user, void *block, size_t old_size, size_t new_size)
{
    memory_use *use = user;
    use->calls++;
    use->bytes += new_size - old_size;
    if (use->bytes > use->peak)
        use->peak = use->bytes;
    if (new_size)
        return must(realloc(block, new_size));
    free(block);
    return NULL;
}

tx_engine *counting_engine(memory_use *use)
{
    tx_config config = {.size = sizeof config, .allocate = count_allocation, .allocate_user = use};
    return must(tx_engine_new(&config));
}

FILE *open_pack_file(const options *chosen, const char *name)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/pack-%s.jsonl", chosen->packs ? chosen->packs : ".", name);
    FILE *file = fopen(path, "r");
    if (!file)
        printf("Real %s are left out: there is no %s\n", name, path);
    return file;
}
