#include "fuzz/target.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

void give_up(const char *what, const char *file, int line)
{
    fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, what);
    abort();
}

/* By utf8proc, since the library's own check is among the things tested. */
bool is_utf8(const char *text, size_t length)
{
    for (size_t at = 0; at < length;) {
        utf8proc_int32_t code_point;
        utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text + at,
                                                 (utf8proc_ssize_t)(length - at), &code_point);
        if (size <= 0)
            return false;
        at += (size_t)size;
    }
    return true;
}

bool is_utf8_string(const char *text)
{
    return is_utf8(text, strlen(text));
}

trial *shared_trial(void)
{
    static trial shared;
    if (!shared.engine)
        trial_open(&shared);
    return &shared;
}

size_t mutate_sample(tx_mode mode, uint8_t *data, size_t size, size_t room, unsigned seed)
{
    if (seed % 8 != 0)
        return LLVMFuzzerMutate(data, size, room);
    sample fresh;
    generate_sample(&(uint64_t){seed}, mode, &fresh);
    size = fresh.length < room ? fresh.length : room;
    memcpy(data, fresh.bytes, size);
    return size;
}

/* ---- Expressions ---- */

typedef struct source_text {
    const char *bytes;
    size_t length;
    bool is_utf8;
} source_text;

static void check_span(const source_text *source, size_t start, size_t end)
{
    require(start <= end && end <= source->length);
    require(!source->is_utf8 || is_utf8(source->bytes + start, end - start));
}

static void check_error(const source_text *source, const tx_error *error)
{
    require(error->code != TX_OK && error->message[0] != '\0');
    require(error->code != TX_ERROR_MEMORY && error->code != TX_ERROR_USAGE);
    require(is_utf8_string(error->message));
    require(is_utf8_string(error->hint));
    require(is_utf8_string(error->pasted));
    check_span(source, error->start, error->end);
    if (error->pasted[0] != '\0')
        require(error->pasted_start <= error->pasted_end &&
                error->pasted_end < sizeof error->pasted);
}

static void check_outcome(const source_text *source, tx_status status, const tx_result *result,
                          const tx_error *error)
{
    if (status != TX_OK) {
        require(status == error->code);
        check_error(source, error);
    } else if (result->type == TX_TEXT) {
        require(is_utf8(result->text, result->length) && result->text[result->length] == '\0');
    } else {
        require(isfinite(result->x) && (result->type == TX_NUMBER || isfinite(result->y)));
    }
}

static void check_finding(void *source, const tx_finding *finding)
{
    require(is_utf8_string(finding->code));
    require(is_utf8_string(finding->text));
    require(is_utf8_string(finding->detail));
    check_span(source, finding->start, finding->end);
}

static void check_read(void *source, const tx_read *read)
{
    require(!read->name || is_utf8_string(read->name));
    check_span(source, read->start, read->end);
}

static void check_line(void *unused, const char *line)
{
    (void)unused;
    require(is_utf8_string(line));
}

static void exercise_program(const trial *t, source_text *source, const tx_program *program)
{
    tx_disassemble(program, check_line, NULL);
    require(tx_program_reads(program, check_read, source) == TX_OK);

    tx_vm *vm = trial_vm(t);
    tx_result result;
    tx_error error;
    for (int run = 0; run < 3; run++) { /* cold, warm, pasted */
        tx_vm_set_option(vm, TX_OPTION_ALWAYS_PASTE, run == 2);
        check_outcome(source, tx_run(vm, program, &result, &error), &result, &error);
        tx_vm_misses(vm, check_read, source);
    }
    tx_vm_set_option(vm, TX_OPTION_ALWAYS_PASTE, false);
    tx_status status = tx_explain(vm, program, check_finding, source, &result, &error);
    check_outcome(source, status, &result, &error);

    result = (tx_result){.type = TX_NUMBER};
    check_outcome(source, tx_run_number(vm, program, &result.x, &error), &result, &error);
    tx_vm_free(vm);
}

void exercise_sample(tx_mode mode, const uint8_t *data, size_t size)
{
    trial *t = shared_trial();
    size_t length = trial_set_values(t, (const char *)data, size, 0);

    /* A block of its own, so that reading past the source's end is seen. */
    char *bytes = memcpy(malloc(length + !length), data, length);
    source_text source = {bytes, length, is_utf8(bytes, length)};
    require(tx_lint(t->engine, mode, bytes, length, check_finding, check_read, &source) == TX_OK);

    tx_error error;
    tx_program *program = tx_compile(t->engine, mode, bytes, length, &error);
    require(source.is_utf8 || !program);
    if (program)
        exercise_program(t, &source, program);
    else
        check_error(&source, &error);
    tx_program_free(program);
    free(bytes);
}
