/* The limit that no interpreter reaches: each formula compiled by the C compiler, for this
 * processor. It is called once for each row, as the evaluators are, so it cannot be vectorised. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench.h"

static const char source_format[] = "#include \"game_functions.h\"\n"
                                    "#define abs(a) fabs((double)(a))\n"
                                    "#define ln log\n"
                                    "#define sign(a) (((a) > 0) - ((a) < 0))\n"
                                    "#define min(a, b) ((a) < (b) ? (a) : (b))\n"
                                    "#define max(a, b) ((a) > (b) ? (a) : (b))\n"
                                    "double formula(const double *in) {\n"
                                    "    double x = in[0], y = in[1], h = in[2], t = in[3];\n"
                                    "    return %s;\n"
                                    "}\n";

static void *prepare(const char *form, unsigned uses)
{
    (void)uses;
    char path[] = "/tmp/trigex-bench-XXXXXX", command[256];
    int file = mkstemp(path);
    if (file < 0)
        die("cannot make a temporary file");
    close(file);
    snprintf(command, sizeof command,
             "cc -O2 -march=native -fno-math-errno -Itests/bench -shared -fPIC -xc - -lm -o %s",
             path);
    FILE *compiler = must(popen(command, "w")); // NOLINT(cert-env33-c): the command is our own
    fprintf(compiler, source_format, form);
    void *library = pclose(compiler) == 0 ? dlopen(path, RTLD_NOW) : NULL;
    unlink(path);
    if (!library)
        die("cc cannot compile %s; run the benchmark from the project's folder", form);
    return library;
}

static void release(void *prepared)
{
    dlclose(prepared);
}

TIMING_LOOP number_loop(void *prepared, unsigned uses, table data)
{
    double (*compute)(const double *inputs), inputs[INPUT_COUNT] = {0};
    *(void **)&compute = dlsym(prepared, "formula");
    for (size_t row = 0; row < data.rows; row++) {
        FOR_USED (input, uses)
            inputs[input] = data.numbers[input][row];
        data.results[row] = compute(inputs);
    }
}

DEFINE_RUN(run_numbers, number_loop)

const peer compiled_c = {"c", prepare, run_numbers, release};
