/* The calls of the C API that take function pointers, which JavaScript cannot make by itself.
 * The imported functions are in src/callbacks.ts. */
#include <assert.h>

#include "trigex/simulate.h"
#include "trigex/state_file.h"

#ifdef __wasm__
#define IMPORT(type, name) __attribute__((import_module("host"), import_name(#name))) type name

/* The TypeScript reads and writes these structs at fixed offsets. */
static_assert(offsetof(tx_error, message) == 12 && offsetof(tx_error, hint) == 268 &&
                  offsetof(tx_error, pasted) == 524 && offsetof(tx_error, pasted_start) == 780 &&
                  sizeof(tx_error) == 792,
              "see library.ts");
static_assert(offsetof(tx_result, x) == 8 && offsetof(tx_result, text) == 24 &&
                  sizeof(tx_result) == 32,
              "see program.ts");
static_assert(offsetof(tx_read, end) == 16 && offsetof(tx_finding, end) == 20 &&
                  offsetof(tx_topic, result) == 16 && offsetof(tx_completion, topic) == 12 &&
                  offsetof(tx_segment, depth) == 12 && offsetof(tx_signature, param_end) == 24,
              "see inspect.ts");
static_assert(offsetof(tx_effect, timer) == 4 && sizeof(tx_effect) == 8, "see entity.ts");
static_assert(offsetof(tx_item, length) == 20 && sizeof(tx_item) == 24, "see stores.ts");
static_assert(offsetof(tx_bare_name, x) == 8 && sizeof(tx_bare_name) == 24, "see state-file.ts");
static_assert(offsetof(tx_attribute, use) == 24 && offsetof(tx_part, next) == 32 &&
                  offsetof(tx_pack_finding, cause) == 28,
              "see pack.ts");
static_assert(offsetof(tx_report, type) == 16 && offsetof(tx_report, context) == 68 &&
                  offsetof(tx_pull, number) == 16 && offsetof(tx_pull, zone) == 28,
              "see simulator.ts");

/* Expat asks for its debugging switches, and wasi-libc would exit on finding no environment. */
char *getenv(const char *name)
{
    (void)name;
    return NULL;
}
#else
#define IMPORT(type, name) type name
#endif

IMPORT(uint32_t, map_case)(void *, uint32_t, tx_conversion);
IMPORT(tx_answer, convert_chinese)(void *, const char *, size_t, tx_conversion, tx_reply *);
IMPORT(double, now)(void *);
IMPORT(double, utc_offset)(void *, double);
IMPORT(tx_answer, special)(void *, const char *, size_t, tx_reply *);
IMPORT(tx_answer, entity_by_id)(void *, uint32_t, tx_entity *);
IMPORT(tx_answer, entity_at)(void *, size_t, tx_entity *);
IMPORT(double, call_function)(void *, const double *, size_t);
IMPORT(void, visit_item)(void *, const void *);
IMPORT(void, visit_text)(void *, const char *, size_t);
IMPORT(bool, write_bytes)(void *, const char *, size_t);
IMPORT(void, warn)(void *, size_t, const char *);
IMPORT(size_t, convert_code_page)(void *, const char *, const char *, size_t, char *);

/* The addresses of the callbacks that the TypeScript passes to the API itself. */
typedef void any_fn(void);
any_fn *js_callback(size_t index)
{
    static any_fn *const callbacks[] = {
        (any_fn *)visit_item, (any_fn *)visit_text,        (any_fn *)write_bytes,
        (any_fn *)warn,       (any_fn *)convert_code_page, (any_fn *)call_function,
    };
    return callbacks[index];
}

tx_engine *js_engine_new(bool converts_chinese)
{
    tx_services services = {
        .size = sizeof services,
        .map_case = map_case,
        .convert_chinese = converts_chinese ? convert_chinese : NULL,
        .now = now,
        .utc_offset = utc_offset,
    };
    tx_config config = {.size = sizeof config, .services = &services};
    return tx_engine_new(&config);
}

tx_status js_vm_set_host(tx_vm *vm, bool has_special, bool has_entity_by_id, bool has_entity_at,
                         tx_world *world)
{
    tx_host host = {
        .size = sizeof host,
        .user = world,
        .special = has_special ? special : NULL,
        .parsed_special = world ? tx_world_answer : NULL,
        .entity_by_id = has_entity_by_id ? entity_by_id : NULL,
        .entity_at = has_entity_at ? entity_at : NULL,
    };
    return tx_vm_set_host(vm, &host);
}
