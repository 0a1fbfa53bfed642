/* The calls of the C API that take function pointers, which JavaScript cannot make by itself.
 * The imported functions are in src/callbacks.ts. */
#include <assert.h>

#include "trigex/trigex.h"

#ifdef __wasm__
#define IMPORT(type, name) __attribute__((import_module("host"), import_name(#name))) type name

/* The TypeScript reads and writes these structs at fixed offsets. */
static_assert(offsetof(tx_error, message) == 12 && offsetof(tx_error, hint) == 268 &&
                  offsetof(tx_error, pasted) == 524 && offsetof(tx_error, pasted_start) == 780 &&
                  sizeof(tx_error) == 788,
              "see library.ts");
static_assert(offsetof(tx_result, x) == 8 && offsetof(tx_result, text) == 24 &&
                  sizeof(tx_result) == 32,
              "see program.ts");
static_assert(offsetof(tx_read, end) == 16 && offsetof(tx_finding, end) == 20 &&
                  offsetof(tx_topic, result) == 16,
              "see inspect.ts");
static_assert(offsetof(tx_effect, timer) == 4 && sizeof(tx_effect) == 8, "see entity.ts");
#else
#define IMPORT(type, name) type name
#endif

IMPORT(void *, regex_compile)(void *, const char *, size_t, tx_reply *);
IMPORT(void, regex_free)(void *, void *);
IMPORT(int, regex_group)(void *, void *, const char *);
IMPORT(tx_answer, regex_match)
(void *, void *, const char *, size_t, size_t, size_t, tx_group *, size_t);
IMPORT(uint32_t, map_case)(void *, uint32_t, tx_conversion);
IMPORT(tx_answer, convert_chinese)(void *, const char *, size_t, tx_conversion, tx_reply *);
IMPORT(double, now)(void *);
IMPORT(double, utc_offset)(void *, double);
IMPORT(tx_answer, special)(void *, const char *, size_t, tx_reply *);
IMPORT(tx_answer, entity_by_id)(void *, uint32_t, tx_entity *);
IMPORT(tx_answer, entity_at)(void *, size_t, tx_entity *);
IMPORT(double, call_function)(void *, const double *, size_t);
IMPORT(void, visit_read)(void *, const tx_read *);
IMPORT(void, visit_finding)(void *, const tx_finding *);

tx_engine *js_engine_new(bool converts_chinese)
{
    tx_services services = {
        .size = sizeof services,
        .regex_compile = regex_compile,
        .regex_free = regex_free,
        .regex_group = regex_group,
        .regex_match = regex_match,
        .map_case = map_case,
        .convert_chinese = converts_chinese ? convert_chinese : NULL,
        .now = now,
        .utc_offset = utc_offset,
    };
    tx_config config = {.size = sizeof config, .services = &services};
    return tx_engine_new(&config);
}

tx_status js_vm_set_host(tx_vm *vm, bool has_special, bool has_entity_by_id, bool has_entity_at)
{
    tx_host host = {
        .size = sizeof host,
        .special = has_special ? special : NULL,
        .entity_by_id = has_entity_by_id ? entity_by_id : NULL,
        .entity_at = has_entity_at ? entity_at : NULL,
    };
    return tx_vm_set_host(vm, &host);
}

tx_status js_bind_function(tx_engine *engine, const char *name, size_t min_args, size_t max_args,
                           void *handle, tx_error *error)
{
    return tx_bind_function(engine, name, min_args, max_args, call_function, handle, error);
}

tx_status js_program_reads(const tx_program *program)
{
    return tx_program_reads(program, visit_read, NULL);
}

tx_status js_lint(const tx_engine *engine, tx_mode mode, const char *source, size_t length)
{
    return tx_lint(engine, mode, source, length, visit_finding, NULL, NULL);
}

tx_status js_explain(tx_vm *vm, const tx_program *program, tx_result *result, tx_error *error)
{
    return tx_explain(vm, program, visit_finding, NULL, result, error);
}
