/* tx_convert() and the editors' calls, on a sample as a formula and as a template. */
#include <stdlib.h>
#include <string.h>

#include "fuzz/target.h"

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return mutate_sample(seed % 3 ? TX_FORMULA : TX_TEMPLATE, data, size, room, seed);
}

typedef struct text {
    char *bytes;
    size_t length;
    size_t covered; /* by the segments so far */
} text;

static void keep_text(void *user, const char *bytes, size_t length)
{
    require(is_utf8(bytes, length));
    *(text *)user = (text){memcpy(malloc(length + !length), bytes, length), length, 0};
}

static void check_no_addition(void *user, const tx_finding *finding)
{
    (void)user;
    require(strcmp(finding->code, "trigex-only") != 0);
}

static void check_no_bare_name(void *user, const tx_read *read)
{
    (void)user;
    require(read->kind != TX_READ_INPUT);
}

static void exercise_convert(const tx_engine *engine, tx_mode mode, const text *source)
{
    text once, twice;
    tx_error error;
    if (tx_convert(engine, NULL, mode, source->bytes, source->length, keep_text, &once, &error) !=
        TX_OK) {
        require(error.start <= error.end && error.end <= source->length);
        require(is_utf8_string(error.message) && is_utf8_string(error.hint));
        return;
    }
    tx_lint(engine, mode, once.bytes, once.length, check_no_addition, check_no_bare_name, NULL);
    require(tx_convert(engine, NULL, mode, once.bytes, once.length, keep_text, &twice, NULL) ==
            TX_OK);
    require(twice.length == once.length && memcmp(twice.bytes, once.bytes, once.length) == 0);
    free(once.bytes);
    free(twice.bytes);
}

static void check_segment(void *user, const tx_segment *segment)
{
    text *source = user;
    require(source->covered <= segment->start && segment->start < segment->end &&
            segment->end <= source->length);
    require(!is_utf8(source->bytes, source->length) || is_utf8(source->bytes, segment->end));
    source->covered = segment->end;
}

static void check_completion(void *user, const tx_completion *completion)
{
    require(completion->start <= ((text *)user)->length && is_utf8_string(completion->text));
}

static void check_signature(void *user, const tx_signature *signature)
{
    require(signature->start < signature->end && signature->end < ((text *)user)->length);
    require(signature->param_start <= signature->param_end &&
            signature->param_end <= strlen(signature->topic->params));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    trial *t = shared_trial();
    size_t length = trial_set_values(t, (const char *)data, size, 0);
    for (tx_mode mode = TX_FORMULA; mode <= TX_TEMPLATE; mode++) {
        /* A block of its own, so that reading past the source's end is seen. */
        text source = {memcpy(malloc(length + !length), data, length), length, 0};
        exercise_convert(t->engine, mode, &source);
        tx_highlight(t->engine, mode, source.bytes, length, check_segment, &source);
        tx_complete(t->engine, t->state, mode, source.bytes, length, check_completion, &source);
        tx_signature_help(t->engine, mode, source.bytes, length, check_signature, &source);
        free(source.bytes);
    }
    return 0;
}
