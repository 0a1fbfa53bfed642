/* The engine: the services that this build brings, the bindings, and compiling. */

/* For localtime_r, since ISO C's localtime is not safe across threads. */
#define _POSIX_C_SOURCE 200809L

#include <math.h>
#include <time.h>

#ifndef TIME_UTC
#include <sys/timeb.h>
#endif
#if TX_HAVE_UTF8PROC
#include <utf8proc.h>
#endif

#include "regex/pattern.h"
#include "state/state.h"
#include "syntax/lookalikes.h"
#include "template/program.h"

/* About 100 ms of PCRE2's backtracking, or 300 ms in WebAssembly. */
enum { DEFAULT_REGEX_STEPS = 10000000 };

/* ---- Services ---- */

static uint32_t map_case(void *user, uint32_t code_point, tx_conversion conversion)
{
    (void)user;
#if TX_HAVE_UTF8PROC
    /* .NET leaves these alone: the Turkish i's, whose case depends on the language, and ß. */
    if (code_point == U'ı' || code_point == U'İ' || code_point == U'ß')
        return code_point;
    utf8proc_int32_t given = (utf8proc_int32_t)code_point;
    return (uint32_t)(conversion == TX_TO_UPPER ? utf8proc_toupper(given)
                                                : utf8proc_tolower(given));
#else
    (void)conversion;
    return code_point;
#endif
}

static tx_answer convert_nothing(void *user, const char *text, size_t length,
                                 tx_conversion conversion, tx_reply *reply)
{
    (void)user;
    (void)text;
    (void)length;
    (void)conversion;
    (void)reply;
    return TX_NOT_FOUND;
}

static double now(void *user)
{
    (void)user;
#ifdef TIME_UTC
    struct timespec time = {0};
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec * 1000 + floor((double)time.tv_nsec / 1e6);
#else /* Windows' older C library */
    struct __timeb64 time;
    _ftime64(&time);
    return (double)time.time * 1000 + time.millitm;
#endif
}

static bool split_time(time_t time, struct tm *local, struct tm *utc)
{
#ifdef _WIN32
    return localtime_s(local, &time) == 0 && gmtime_s(utc, &time) == 0;
#else
    return localtime_r(&time, local) && gmtime_r(&time, utc);
#endif
}

static double utc_offset(void *user, double unix_seconds)
{
    (void)user;
    struct tm local, utc;
    double latest = sizeof(time_t) < sizeof(int64_t) ? INT32_MAX : 1e12;
    if (!(fabs(unix_seconds) <= latest) || !split_time((time_t)unix_seconds, &local, &utc))
        return 0;
    int days =
        local.tm_year == utc.tm_year ? local.tm_yday - utc.tm_yday : local.tm_year - utc.tm_year;
    int minutes = (days * 24 + local.tm_hour - utc.tm_hour) * 60 + local.tm_min - utc.tm_min;
    return minutes * 60 + local.tm_sec - utc.tm_sec;
}

/* Fills in what the host's table left out. */
static tx_services complete_services(const tx_services *given)
{
    tx_services services = given ? *given : (tx_services){0};
    if (!services.regex_compile || !services.regex_free || !services.regex_group ||
        !services.regex_match)
        tx_use_own_regexes(&services);
    if (!services.map_case)
        services.map_case = map_case;
    if (!services.convert_chinese)
        services.convert_chinese = convert_nothing;
    if (!services.now)
        services.now = now;
    if (!services.utc_offset)
        services.utc_offset = utc_offset;
    return services;
}

/* ---- The engine ---- */

const char *tx_version(void)
{
    return TX_VERSION;
}

tx_engine *tx_engine_new(const tx_config *config)
{
    tx_config given = config ? *config : (tx_config){0};
    tx_allocator allocator =
        given.allocate ? (tx_allocator){given.allocate, given.allocate_user} : tx_libc_allocator();
    tx_engine *engine = tx_alloc_zeroed(&allocator, sizeof *engine);
    if (!engine)
        return NULL;
    engine->allocator = allocator;
    engine->services = complete_services(given.services);
    engine->calls_host = given.services != NULL;
    engine->limits[TX_LIMIT_SOURCE] = 4 << 20;
    engine->limits[TX_LIMIT_NESTING] = 200;
    engine->limits[TX_LIMIT_TEXT] = 64 << 20;
    engine->limits[TX_LIMIT_PASSES] = 1000;
    engine->limits[TX_LIMIT_REGEX_STEPS] = DEFAULT_REGEX_STEPS;
    tx_arena_init(&engine->arena, &allocator, NULL, 0);
    tx_index_functions(&engine->functions);
    return engine;
}

static void free_name(const tx_engine *engine, const tx_binding *binding)
{
    tx_free(&engine->allocator, (char *)binding->name.data, binding->name.length + 1);
}

void tx_engine_free(tx_engine *engine)
{
    if (!engine)
        return;
    tx_allocator allocator = engine->allocator;
    tx_arena_free(&engine->arena);
    for (size_t i = 0; i < engine->binding_count; i++)
        free_name(engine, &engine->bindings[i]);
    tx_free(&allocator, engine->bindings, engine->binding_capacity * sizeof *engine->bindings);
    tx_free(&allocator, engine, sizeof *engine);
}

tx_status tx_engine_set_limit(tx_engine *engine, tx_limit limit, size_t value)
{
    if ((size_t)limit >= TX_LIMIT_COUNT || value < 1 || value > (size_t)1 << 30)
        return TX_ERROR_USAGE;
    engine->limits[limit] = value;
    return TX_OK;
}

size_t tx_engine_limit(const tx_engine *engine, tx_limit limit)
{
    return (size_t)limit < TX_LIMIT_COUNT ? engine->limits[limit] : 0;
}

tx_state *tx_state_new(const tx_engine *engine)
{
    return tx_state_make(&engine->allocator, &engine->services);
}

/* ---- Bindings ---- */

static bool check_name(tx_str name, tx_error *error)
{
    bool has_spaces;
    if (!tx_check_utf8(name, "the name", error))
        return false;
    if (name.length > 0 && !tx_is_digit(name.data[0]) && !tx_str_has(name, '.') &&
        !tx_has_lookalike(name) && !(tx_traits_of(name) & TX_HAS_TEMPLATE_MARK) &&
        tx_is_one_word(name, &has_spaces) && !has_spaces)
        return true;
    tx_set_error(error, TX_ERROR_NAME, "'%.*s' cannot be a name", TX_QUOTE(name));
    return tx_hint(error,
                   "a name is one word, with no operator or dot in it and no digit at its start");
}

static tx_binding *add_binding(tx_engine *engine, tx_str name, tx_error *error)
{
    bool has_room = TX_RESERVE(&engine->allocator, engine->bindings, engine->binding_capacity,
                               engine->binding_count + 1);
    char *copy = has_room ? tx_alloc(&engine->allocator, name.length + 1) : NULL;
    if (!copy)
        return tx_fail_memory(error), NULL;
    memcpy(copy, name.data, name.length + 1);
    tx_binding *added = &engine->bindings[engine->binding_count++];
    *added = (tx_binding){.name = {copy, name.length}, .version = engine->version++};
    return added;
}

/* The first free slot, which for a vector has another after it. -1 if there is none. */
static int find_free_slot(const tx_engine *engine, bool is_vector)
{
    for (int slot = 0; slot + is_vector < TX_INPUT_SLOTS; slot++)
        if (!engine->is_slot_taken[slot] && !engine->is_slot_taken[slot + is_vector])
            return slot;
    return -1;
}

static void set_slots_taken(tx_engine *engine, const tx_binding *binding, bool are_taken)
{
    engine->is_slot_taken[binding->slot] = are_taken;
    engine->is_slot_taken[binding->slot + binding->is_vector] = are_taken;
}

static int bind_input(tx_engine *engine, tx_str name, bool is_vector, tx_error *error)
{
    if (!check_name(name, error))
        return -1;
    tx_scope scope = tx_current_scope(engine);
    const tx_binding *known = tx_scope_name(&scope, name);
    if (known && known->is_vector == is_vector)
        return (int)known->slot;
    int slot = find_free_slot(engine, is_vector);
    if (slot < 0) {
        tx_set_error(error, TX_ERROR_LIMIT, "too many names: the input limit is %d numbers",
                     TX_INPUT_SLOTS);
        return -1;
    }
    ptrdiff_t hidden = known ? known - engine->bindings : -1; /* the array may move */
    tx_binding *added = add_binding(engine, name, error);
    if (!added)
        return -1;
    if (hidden >= 0)
        engine->bindings[hidden].is_hidden = true;
    added->slot = (uint32_t)slot;
    added->is_vector = is_vector;
    set_slots_taken(engine, added, true);
    return slot;
}

int tx_bind_number(tx_engine *engine, const char *name, tx_error *error)
{
    return bind_input(engine, tx_str_given(name, TX_STRLEN), false, error);
}

int tx_bind_vector(tx_engine *engine, const char *name, tx_error *error)
{
    return bind_input(engine, tx_str_given(name, TX_STRLEN), true, error);
}

/* A name that was bound as both types has several bindings, and all of them go. */
void tx_unbind(tx_engine *engine, const char *name)
{
    tx_scope scope = tx_current_scope(engine);
    const tx_binding *latest = tx_scope_name(&scope, tx_str_given(name, TX_STRLEN));
    if (!latest)
        return;
    tx_str own_name = latest->name; /* `name` may be the text that is freed first */
    size_t kept = 0;
    for (tx_binding *each = engine->bindings; each < engine->bindings + engine->binding_count;
         each++) {
        if (each > latest || each->function || !tx_str_equal(each->name, own_name)) {
            engine->bindings[kept++] = *each;
        } else {
            set_slots_taken(engine, each, false);
            free_name(engine, each);
        }
    }
    engine->binding_count = kept;
    engine->version++;
}

int tx_find_name(const tx_engine *engine, const char *name, tx_type *type)
{
    tx_scope scope = tx_current_scope(engine);
    const tx_binding *binding = tx_scope_name(&scope, tx_str_given(name, TX_STRLEN));
    if (binding && type)
        *type = binding->is_vector ? TX_VECTOR : TX_NUMBER;
    return binding ? (int)binding->slot : -1;
}

const char *tx_name_at(const tx_engine *engine, size_t index)
{
    for (size_t i = 0; i < engine->binding_count; i++) {
        const tx_binding *binding = &engine->bindings[i];
        if (!binding->function && !binding->is_hidden && index-- == 0)
            return binding->name.data;
    }
    return NULL;
}

static bool bind_function(tx_engine *engine, tx_str name, tx_host_function function,
                          tx_error *error)
{
    if (!function.row.callee.host || function.min_args > function.max_args)
        return tx_fail(error, TX_ERROR_USAGE, "a function needs code, and min_args <= max_args");
    if (!check_name(name, error))
        return false;
    const tx_host_function *kept = tx_arena_copy(&engine->arena, &function, sizeof function);
    if (!kept)
        return tx_fail_memory(error);
    tx_binding *added = add_binding(engine, name, error);
    if (!added)
        return false;
    added->function = kept;
    engine->calls_host = true;
    return true;
}

tx_status tx_bind_function(tx_engine *engine, const char *name, size_t min_args, size_t max_args,
                           tx_function_fn *function, void *user, tx_error *error)
{
    tx_error unwanted;
    error = error ? error : &unwanted;
    tx_function row = {
        .topic.names = "", .takes = "m*", .callee = {.host = function, .user = user}};
    return bind_function(engine, tx_str_given(name, TX_STRLEN),
                         (tx_host_function){row, min_args, max_args}, error)
               ? TX_OK
               : error->code;
}

/* ---- Compiling ---- */

/* A program for the game sees no bindings, so none can outdate it. */
bool tx_program_is_current(const tx_program *program)
{
    return program->scope.is_for_game || program->scope.version == program->scope.engine->version;
}

tx_program *tx_compile(const tx_engine *engine, tx_mode mode, const char *source, size_t length,
                       tx_error *error)
{
    if (mode != TX_FORMULA && mode != TX_TEMPLATE)
        return tx_fail(error, TX_ERROR_USAGE, "unknown mode"), NULL;
    /* Compiling can meet a fault and get over it, which must leave the caller's error alone. */
    tx_error own;
    tx_scope scope = tx_current_scope(engine);
    tx_program *program =
        tx_compile_program(&scope, mode, tx_str_given(source, length), NULL, &own);
    if (!program && error)
        *error = own;
    return program;
}
