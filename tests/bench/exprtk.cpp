// Only features that no formula uses are left out, to shorten the build. The optimiser is whole.
#define exprtk_disable_string_capabilities
#define exprtk_disable_rtl_io
#define exprtk_disable_rtl_io_file
#define exprtk_disable_rtl_vecops
#include <exprtk.hpp>

#include <cstdio>
#include <cstdlib>

#include "peer.h"

struct compiled {
    double inputs[INPUT_COUNT] = {};
    exprtk::symbol_table<double> symbols;
    exprtk::expression<double> expression;
};

static void *prepare(const char *form, unsigned)
{
    auto *self = new compiled;
    for (int input = 0; input < INPUT_COUNT; input++)
        self->symbols.add_variable(std::string(1, INPUT_NAMES[input]), self->inputs[input]);
    self->symbols.add_constants();
    for (const helper *row = helpers; row->name; row++) {
        if (row->of_1)
            self->symbols.add_function(row->name, row->of_1);
        else if (row->of_2)
            self->symbols.add_function(row->name, row->of_2);
        else if (row->of_3)
            self->symbols.add_function(row->name, row->of_3);
        else
            self->symbols.add_function(row->name, row->of_4);
    }
    self->expression.register_symbol_table(self->symbols);

    exprtk::parser<double> parser;
    if (!parser.compile(form, self->expression)) {
        std::fprintf(stderr, "ExprTk: %s: %s\n", form, parser.error().c_str());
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
        data.results[row] = self->expression.value();
    }
}

TIMING_LOOP text_loop(void *prepared, unsigned uses, table data)
{
    auto *self = static_cast<compiled *>(prepared);
    for (size_t row = 0; row < data.rows; row++) {
        FOR_USED (input, uses)
            self->inputs[input] = std::strtod(data.texts[input][row].text, nullptr);
        data.results[row] = self->expression.value();
    }
}

DEFINE_RUN(run_numbers, number_loop)
DEFINE_RUN(run_texts, text_loop)

const peer exprtk_scalar = {"exprtk", prepare, run_numbers, release};
const peer exprtk_text = {"exprtk", prepare, run_texts, release};
