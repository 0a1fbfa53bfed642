/* The benchmark. `make bench ARGS=--help` lists its options. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "bench.h"

#pragma weak exprtk_scalar

static const char *const simd_names[] = {"portable", "avx2", "avx512"};

#define AS_WORD(name) " " #name
static const char usage[] =
    "usage: bench [OPTION...] [SECTION...]\n"
    "  --seed N         draw the same formulas as an earlier run did\n"
    "  --formulas FILE  time these instead: one to a line, over x, y, h and t, after any name and tab\n"
    "  --only PEER      time one evaluator alone, for a profile: trigex, exprtk...\n"
    "  --rounds N       in place of each section's own number\n"
    "  --simd SET       portable, avx2 or avx512\n"
    "  --packs DIR      the folder of pack-formulas.jsonl and pack-templates.jsonl\n"
    "  --verbose        every formula's time, and the pack expressions that are slow\n"
    "sections:" SECTIONS(AS_WORD) "\n";

#define AS_ROW(name) {#name, bench_##name, false},
static struct section {
    const char *name;
    void (*run)(const options *chosen);
    bool chosen;
} sections[] = {SECTIONS(AS_ROW)};

static bool choose_section(const char *name)
{
    for (size_t i = 0; i < TX_COUNT(sections); i++)
        if (strcmp(sections[i].name, name) == 0)
            return sections[i].chosen = true;
    return false;
}

static tx_simd find_simd(const char *name)
{
    for (size_t i = 0; i < TX_COUNT(simd_names); i++)
        if (strcmp(simd_names[i], name) == 0)
            return (tx_simd)i;
    die("--simd takes portable, avx2 or avx512");
}

static options read_options(int argc, char **argv)
{
    static const struct option known[] = {{"seed", required_argument, NULL, 'e'},
                                          {"formulas", required_argument, NULL, 'f'},
                                          {"only", required_argument, NULL, 'o'},
                                          {"rounds", required_argument, NULL, 'r'},
                                          {"simd", required_argument, NULL, 's'},
                                          {"packs", required_argument, NULL, 'p'},
                                          {"verbose", no_argument, NULL, 'v'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    options chosen = {.seed = (uint64_t)time(NULL) % 1000000};
    for (int option; (option = getopt_long(argc, argv, "vh", known, NULL)) != -1;) {
        switch (option) {
        case 'e':
            chosen.seed = strtoull(optarg, NULL, 10);
            break;
        case 'f':
            chosen.formulas = optarg;
            break;
        case 'o':
            chosen.only_peer = optarg;
            break;
        case 'r':
            chosen.rounds = (int)strtol(optarg, NULL, 10);
            if (chosen.rounds < 1)
                die("--rounds takes a number from 1 up");
            break;
        case 's':
            choose_simd(find_simd(optarg));
            break;
        case 'p':
            chosen.packs = optarg;
            break;
        case 'v':
            chosen.verbose = true;
            break;
        default:
            fputs(usage, option == 'h' ? stdout : stderr);
            exit(option == 'h' ? 0 : 2);
        }
    }
    return chosen;
}

int main(int argc, char **argv)
{
    options chosen = read_options(argc, argv);
    bool every_section = optind == argc;
    for (int i = optind; i < argc; i++)
        if (!choose_section(argv[i]))
            die("there is no section '%s'; --help lists them", argv[i]);

    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("Seed %llu\n\n", (unsigned long long)chosen.seed);
    if (!&exprtk_scalar)
        puts("ExprTk is left out: set EXPRTK_INCLUDE to the folder of exprtk.hpp.\n");
    for (size_t i = 0; i < TX_COUNT(sections); i++)
        if (every_section || sections[i].chosen)
            sections[i].run(&chosen);
    print_ratios();
    return 0;
}
