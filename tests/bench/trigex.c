/* trigex as a contestant, through its public API alone. */
#include <stdlib.h>
#include <string.h>

#include "bench.h"

typedef struct compiled {
    tx_engine *engine;
    tx_state *state;
    tx_vm *vm;
    tx_program *program;
    const char *source;
    int captures[INPUT_COUNT];
} compiled;

static bool simd_is_chosen;
static tx_simd simd;

tx_engine *new_engine(void)
{
    tx_engine *engine = must(tx_engine_new(NULL));
    for (int input = 0; input < INPUT_COUNT; input++)
        if (tx_bind_number(engine, (char[]){INPUT_NAMES[input], '\0'}, NULL) != input)
            die("%c was not bound to slot %d", INPUT_NAMES[input], input);
    return engine;
}

static compiled *compile(const char *source)
{
    compiled *self = must(calloc(1, sizeof *self));
    tx_error error;
    self->engine = new_engine();
    self->state = must(tx_state_new(self->engine));
    for (int input = 0; input < INPUT_COUNT; input++)
        self->captures[input] =
            tx_capture_slot(self->state, (char[]){INPUT_NAMES[input], '\0'}, NULL);
    self->program = tx_compile(self->engine, TX_FORMULA, source, TX_STRLEN, &error);
    if (!self->program)
        die("%s: %s", source, error.message);
    self->vm = must(tx_vm_new(self->engine, self->state));
    if (simd_is_chosen && tx_vm_set_simd(self->vm, simd) != TX_OK)
        die("this machine lacks those vector instructions");
    return self;
}

static void *prepare(const char *source, unsigned uses)
{
    (void)uses;
    compiled *self = compile(source);
    self->source = source;
    return self;
}

static void *prepare_text(const char *source, unsigned uses)
{
    char *text = to_placeholders(source, &uses);
    compiled *self = compile(text);
    free(text);
    return self;
}

static void release(void *prepared)
{
    compiled *self = prepared;
    tx_vm_free(self->vm);
    tx_program_free(self->program);
    tx_state_free(self->state);
    tx_engine_free(self->engine);
    free(self);
}

void choose_simd(tx_simd wanted)
{
    simd = wanted;
    simd_is_chosen = true;
}

/* A failed run leaves its row unwritten, which the comparison of results then finds. */
TIMING_LOOP number_loop(void *prepared, unsigned uses, table data)
{
    const compiled self = *(compiled *)prepared;
    double *inputs = tx_vm_inputs(self.vm);
    for (size_t row = 0; row < data.rows; row++) {
        FOR_USED (input, uses)
            inputs[input] = data.numbers[input][row];
        tx_run_number(self.vm, self.program, &data.results[row], NULL);
    }
}

TIMING_LOOP text_loop(void *prepared, unsigned uses, table data)
{
    const compiled self = *(compiled *)prepared;
    for (size_t row = 0; row < data.rows; row++) {
        FOR_USED (input, uses) {
            const log_text *value = &data.texts[input][row];
            tx_set_capture(self.state, self.captures[input], value->text, value->length, NULL);
        }
        tx_run_number(self.vm, self.program, &data.results[row], NULL);
    }
}

DEFINE_RUN(run_numbers, number_loop)
DEFINE_RUN(run_texts, text_loop)

static void run_columns(void *prepared, unsigned uses, const table *data)
{
    compiled *self = prepared;
    const double *inputs[INPUT_COUNT] = {0};
    FOR_USED (input, uses)
        inputs[input] = data->numbers[input];
    tx_error error;
    must_pass(tx_run_columns(self->vm, self->program, inputs, INPUT_COUNT, data->rows,
                             data->results, NULL, NULL, &error),
              &error);
}

static void run_compiler(void *prepared, unsigned uses, const table *data)
{
    (void)uses;
    compiled *self = prepared;
    size_t length = strlen(self->source);
    for (size_t row = 0; row < data->rows; row++) {
        tx_program *program = tx_compile(self->engine, TX_FORMULA, self->source, length, NULL);
        data->results[row] = program != NULL;
        tx_program_free(program);
    }
}

const peer trigex_scalar = {"trigex", prepare, run_numbers, release};
const peer trigex_text = {"trigex", prepare_text, run_texts, release};
const peer trigex_columns = {"trigex", prepare, run_columns, release};
const peer trigex_compile = {"trigex", prepare, run_compiler, release};
