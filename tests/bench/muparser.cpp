#include <muParser.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "peer.h"

struct compiled {
    double inputs[INPUT_COUNT] = {};
    mu::Parser parser;
};

static void *prepare(const char *form, unsigned)
{
    auto *self = new compiled;
    try {
        for (int input = 0; input < INPUT_COUNT; input++)
            self->parser.DefineVar(std::string(1, INPUT_NAMES[input]), &self->inputs[input]);
        self->parser.DefineFun(
            "floor", +[](double a) { return std::floor(a); });
        self->parser.DefineFun(
            "ceil", +[](double a) { return std::ceil(a); });
        self->parser.DefineFun(
            "fmod", +[](double a, double b) { return std::fmod(a, b); });
        self->parser.DefineFun(
            "hypot", +[](double a, double b) { return std::sqrt(a * a + b * b); });
        for (const helper *row = helpers; row->name; row++) {
            if (row->of_1)
                self->parser.DefineFun(row->name, row->of_1);
            else if (row->of_2)
                self->parser.DefineFun(row->name, row->of_2);
            else if (row->of_3)
                self->parser.DefineFun(row->name, row->of_3);
            else
                self->parser.DefineFun(row->name, row->of_4);
        }
        self->parser.SetExpr(form);
        self->parser.Eval(); // the first call makes the bytecode
    } catch (const mu::ParserError &error) {
        std::fprintf(stderr, "muParser: %s: %s\n", form, error.GetMsg().c_str());
        std::exit(EXIT_FAILURE);
    }
    return self;
}

static void release(void *prepared)
{
    delete static_cast<compiled *>(prepared);
}

TIMING_LOOP number_loop(void *prepared, unsigned uses, table data)
{
    auto *self = static_cast<compiled *>(prepared);
    for (size_t row = 0; row < data.rows; row++) {
        FOR_USED (input, uses)
            self->inputs[input] = data.numbers[input][row];
        data.results[row] = self->parser.Eval();
    }
}

DEFINE_RUN(run_numbers, number_loop)

const peer muparser_scalar = {"muparser", prepare, run_numbers, release};
