/* The benchmark. `make bench ARGS=--help` lists its options. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"

/* ExprTk is linked only where its header was found. */
#pragma weak exprtk_scalar
#pragma weak exprtk_text

/* ROWS is more than a branch predictor can learn, and other code runs between two rounds. */
enum { ROWS = 65536, COMPILATIONS = 512 };

static const char *const simd_names[] = {"portable", "avx2", "avx512"};

static const char usage[] =
    "usage: bench [OPTION...] [SECTION...] [FORMULA...]\n"
    "  SECTION       scalar, smooth, text, column, compile, size, growth, packs or replay\n"
    "  FORMULA       part of a name in formulas.tsv, such as geo or func_cell\n"
    "  --only PEER   time one evaluator alone, for a profile: trigex, exprtk...\n"
    "  --rounds N    in place of each section's own number\n"
    "  --simd SET    portable, avx2 or avx512, for trigex and vector_c alike\n"
    "  --packs DIR   the folder of pack-formulas.jsonl and pack-templates.jsonl\n"
    "  --verbose     every form's time, and the pack expressions that are slow\n";

static void hold(contest rules, const options *chosen)
{
    run_contest(&rules, chosen);
    free_table(&rules.data);
}

static void bench_numbers(const char *name, const char *title, table data, const options *chosen)
{
    hold((contest){.name = name,
                   .title = title,
                   .peers = {&trigex_scalar, &exprtk_scalar, &muparser_scalar, &luajit_scalar,
                             &c_scalar},
                   .data = data,
                   .slices = 16,
                   .rounds = 30},
         chosen);
}

static void bench_scalar(const options *chosen)
{
    bench_numbers("scalar", "Bound numbers, random inputs: ns per evaluation", random_table(ROWS),
                  chosen);
}

static void bench_smooth(const options *chosen)
{
    bench_numbers("smooth", "Bound numbers, smoothly changing inputs: ns per evaluation",
                  smooth_table(ROWS), chosen);
}

static void bench_text(const options *chosen)
{
    hold((contest){.name = "text",
                   .title = "Inputs set as log text: ns per evaluation",
                   .peers = {&trigex_text, &exprtk_text},
                   .data = random_table(ROWS),
                   .slices = 32,
                   .rounds = 15},
         chosen);
}

static const peer *vector_c(tx_simd simd)
{
#ifdef __x86_64__
    if (simd != TX_SIMD_PORTABLE)
        return simd == TX_SIMD_AVX2 ? &vector_c_avx2 : &vector_c_avx512;
#endif
    (void)simd;
    return &vector_c_portable;
}

static void bench_column(const options *chosen)
{
    tx_simd simd = chosen_simd();
    char title[80];
    snprintf(title, sizeof title, "Columns of %d rows, %s: ns per row", ROWS, simd_names[simd]);
    hold((contest){.name = "column",
                   .title = title,
                   .peers = {&trigex_columns, &exprtk_scalar, vector_c(simd)},
                   .data = random_table(ROWS),
                   .slices = 1,
                   .rounds = 100},
         chosen);
}

static void bench_compile(const options *chosen)
{
    hold((contest){.name = "compile",
                   .title = "Compile and free: ns per formula",
                   .peers = {&trigex_compile, &luajit_compile},
                   .data = random_table(COMPILATIONS),
                   .slices = 1,
                   .rounds = 100},
         chosen);
}

static void bench_size(const options *chosen)
{
    formula *formulas = must(calloc(MAX_FORMULAS, sizeof *formulas));
    size_t count = load_formulas(chosen, formulas);
    printf("Compiled programs: bytes\n%-16s%9s%10s\n", "", "bound", "${x}");
    for (size_t i = 0; i < count; i++) {
        char text[4 * LINE_SIZE];
        to_placeholders(formulas[i].source, text);
        printf("%-16s%9zu%10zu\n", formulas[i].name, compiled_size(formulas[i].source),
               compiled_size(text));
    }
    puts("");
    free(formulas);
}

static struct section {
    const char *name;
    void (*run)(const options *chosen);
    bool chosen;
} sections[] = {{"smooth", bench_smooth, false},   {"scalar", bench_scalar, false},
                {"text", bench_text, false},       {"column", bench_column, false},
                {"compile", bench_compile, false}, {"size", bench_size, false},
                {"growth", bench_growth, false},   {"packs", bench_packs, false},
                {"replay", bench_replay, false}};

static bool choose_section(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        if (strcmp(sections[i].name, name) == 0)
            return sections[i].chosen = true;
    return false;
}

static tx_simd find_simd(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(simd_names); i++)
        if (strcmp(simd_names[i], name) == 0)
            return (tx_simd)i;
    die("--simd takes portable, avx2 or avx512");
}

static options read_options(int argc, char **argv)
{
    static const struct option known[] = {{"only", required_argument, NULL, 'o'},
                                          {"rounds", required_argument, NULL, 'r'},
                                          {"simd", required_argument, NULL, 's'},
                                          {"packs", required_argument, NULL, 'p'},
                                          {"verbose", no_argument, NULL, 'v'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    options chosen = {0};
    for (int option; (option = getopt_long(argc, argv, "vh", known, NULL)) != -1;) {
        switch (option) {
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
    bool every_section = true;
    chosen.formulas = argv + optind;
    for (int i = optind; i < argc; i++) {
        if (choose_section(argv[i]))
            every_section = false;
        else
            chosen.formulas[chosen.formula_count++] = argv[i];
    }

    setvbuf(stdout, NULL, _IOLBF, 0);
    if (!&exprtk_scalar)
        puts("ExprTk is left out: set EXPRTK_INCLUDE to the folder of exprtk.hpp.\n");
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        if (every_section || sections[i].chosen)
            sections[i].run(&chosen);
    print_ratios();
    return 0;
}
