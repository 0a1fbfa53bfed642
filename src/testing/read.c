/* From the text of a test to its steps, and to a row of values for each of its runs. */
#include "assign/assigner.h"
#include "base/decode.h"
#include "base/number.h"
#include "base/suggest.h"
#include "base/utf8.h"
#include "fight/line.h"
#include "formula/engine.h"
#include "state/state.h"
#include "testing/test.h"
#include "trigex/floor.h"
#include "vm/vm.h"

static const char *const keywords[] = {"pack", "vary", "set",  "seats", "wait",
                                       "send", "fire", "says", "holds"};

/* ---- Making and freeing ---- */

static double count_drawn(void *user, const double *args, size_t count)
{
    (void)count;
    const tx_test *test = user;
    return (double)tx_simulator_covering(test->simulator, args[0], args[1], NULL, NULL);
}

static bool equip(tx_test *test, const tx_engine *engine)
{
    tx_config config = {.allocate = engine->allocator.allocate,
                        .allocate_user = engine->allocator.user,
                        .services = &engine->services};
    if (!(test->own_engine = tx_engine_new(&config)) || !(test->state = tx_state_new(engine)) ||
        !(test->names = tx_state_new(engine)) ||
        !(test->simulator = tx_simulator_new(engine, test->state, NULL, tx_hear_test, test)) ||
        !(test->vm = tx_vm_new(test->own_engine, test->names)))
        return false;
    memcpy(test->own_engine->limits, engine->limits, sizeof engine->limits);
    tx_state_set_base(test->names, test->state);
    tx_vm_set_host(test->vm, &tx_simulator_vm(test->simulator)->host);
    return tx_bind_function(test->own_engine, "drawn", 2, 2, count_drawn, test, NULL) == TX_OK;
}

tx_test *tx_new_test(const tx_engine *engine)
{
    tx_test *test = tx_alloc_zeroed(&engine->allocator, sizeof *test);
    if (!test)
        return NULL;
    test->allocator = engine->allocator;
    test->latest_ms = TX_DEFAULT_DATE_MS;
    const tx_allocator in_arena = tx_arena_allocator(&test->arena);
    test->values = tx_map_of(&in_arena, sizeof(tx_sweep_value));
    test->programs = tx_map_of(&in_arena, sizeof(tx_program *));
    tx_arena_init(&test->arena, &test->allocator, NULL, 0);
    tx_arena_init(&test->scratch, &test->allocator, NULL, 0);
    if (TX_RESERVE(&test->allocator, test->steps, test->step_capacity, 1) && equip(test, engine))
        return test;
    tx_test_free(test);
    return NULL;
}

void tx_test_free(tx_test *test)
{
    if (!test)
        return;
    tx_allocator allocator = test->allocator;
    for (tx_program **program = NULL; (program = tx_map_next(&test->programs, program));)
        tx_program_free(*program);
    tx_free(&allocator, test->steps, test->step_capacity * sizeof *test->steps);
    tx_free(&allocator, test->rows, test->row_capacity * sizeof(tx_sweep_value *));
    tx_log_free(test->log);
    tx_vm_free(test->vm);
    tx_simulator_free(test->start);
    tx_simulator_free(test->simulator);
    tx_state_free(test->names);
    tx_state_free(test->state);
    tx_engine_free(test->own_engine);
    tx_arena_free(&test->arena);
    tx_arena_free(&test->scratch);
    tx_free(&allocator, test, sizeof *test);
}

/* ---- One line ---- */

bool tx_blame_step(tx_test *test, const tx_test_step *step)
{
    tx_error *error = &test->error;
    if (error->code == TX_ERROR_MEMORY)
        return false;
    tx_str source = tx_str_of(step->source);
    uint32_t offset = error->end > 0 ? (uint32_t)(source.length - step->text.length) : 0;
    tx_span span = {(uint32_t)tx_smaller(offset + error->start, source.length),
                    (uint32_t)tx_smaller(offset + error->end, source.length)};
    if (!error->pasted[0])
        tx_show_pasted(error, source, span);
    error->start = error->end = step->line;
    return false;
}

tx_str tx_keep_plain(tx_test *test, tx_arena *arena, tx_str text)
{
    tx_builder copy = tx_builder_in(arena, text.length);
    tx_add_replacing(&copy, text, TX_STR("\xC2\xA0"), TX_STR(" "));
    test->pass.is_out_of_memory |= copy.status != TX_OK;
    return tx_builder_finish(&copy);
}

/* Web pages put zero-width spaces into what is copied from them, and old tools end with Ctrl-Z. */
static tx_str without_invisible_edges(tx_str line)
{
    static const char *const marks[] = {"\xE2\x80\x8B", "\xEF\xBB\xBF", "\x1A"};
    for (size_t before = SIZE_MAX; line.length < before;) {
        before = line.length;
        line = tx_trim(line);
        for (size_t i = 0; i < TX_COUNT(marks); i++) {
            tx_str mark = tx_str_of(marks[i]);
            line = tx_str_from(line, tx_str_starts(line, mark) ? mark.length : 0);
            line.length -= tx_str_ends(line, mark) ? mark.length : 0;
        }
    }
    return line;
}

static tx_str first_word(tx_str line)
{
    size_t end = 0;
    for (size_t at = 0; at < line.length && !tx_is_blank(tx_utf8_next(line, &at));)
        end = at;
    return tx_str_slice(line, 0, end);
}

static bool is_log_line(tx_str line)
{
    size_t digits = strspn(line.data, "0123456789");
    tx_str inside = tx_str_from(line, line.data[0] == '[');
    return tx_str_starts(inside, TX_STR("${")) || (digits > 0 && line.data[digits] == '|') ||
           (line.data[0] == '[' && tx_is_digit(line.data[1]));
}

/* A placeholder in the time hides that, but not the type: `02|...` or `[...] Name 02:...`. */
static void peek_at_log_line(tx_test_step *step, int64_t previous_ms)
{
    tx_str text = step->text;
    unsigned type;
    int32_t decimal;
    uint32_t hex;
    tx_str before, rest;
    if (tx_peek_at_line(text, &type, &previous_ms)) {
        step->type = type;
        step->local_ms = previous_ms;
    } else if (tx_str_cut(text, TX_STR("|"), &before, &rest) &&
               tx_read_strict_int(before, &decimal)) {
        step->type = decimal;
    } else if (tx_str_cut(text, TX_STR("] "), &before, &rest)) {
        rest = tx_trim(tx_str_from(rest, first_word(rest).length));
        if (tx_read_hex32(tx_take_until(&rest, ':'), &hex))
            step->type = hex;
    }
}

static bool refuse_line(tx_test *test, tx_str line)
{
    tx_error *error = &test->error;
    tx_str word = first_word(line);
    tx_set_error(error, TX_ERROR_SYNTAX, "a line of a test cannot start with '%.*s'",
                 TX_QUOTE(word));
    tx_suggestion nearest = tx_suggestion_for(word);
    for (size_t i = 0; i < TX_COUNT(keywords); i++)
        tx_consider(&nearest, tx_str_of(keywords[i]));
    tx_suggest(error, &nearest);
    if (line.data[0] == '<')
        return tx_hint(error, "this looks like a pack; a test names one, as in 'pack raid.xml'");
    if (strchr(">`[", line.data[0]) || tx_is_digit(line.data[0]))
        return tx_hint(error, "take out what a forum has added, such as quote marks, line numbers "
                              "and line breaks within a log line");
    if (!error->hint[0] && !tx_hint_full_width(error, word))
        tx_set_hint(error, "it must be a whole log line, or start with #, pack, vary, set, seats, "
                           "wait, send, fire, says or holds");
    return false;
}

static bool add_wanted_pack(tx_test *test, const tx_test_step *step)
{
    tx_str path = tx_keep_plain(test, &test->arena, tx_unquoted(step->text));
    for (char *slash = (char *)path.data; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return TX_PUSH(&test->arena, test->packs, test->pack_count, test->pack_capacity,
                   (tx_test_pack){path.data, step->line}) ||
           tx_fail_memory(&test->error);
}

/* Finds who reads the name of a `set` or a `vary`, from the part before any bracket if that is a
 * dict. A placeholder in any other name is put off until it is set. */
static bool find_reader(tx_test *test, tx_test_step *step, tx_str name)
{
    size_t bracket = tx_str_ends(name, TX_STR("]")) ? strcspn(name.data, "[") : name.length;
    const char *dict = tx_keep_plain(test, &test->arena, tx_str_slice(name, 0, bracket)).data;
    tx_target target = {0};
    if (bracket < name.length && dict[0] != '_' &&
        tx_find_target(test->own_engine, dict, &target, NULL) == TX_OK &&
        tx_describe_store(target.store)->kind == TX_DICT)
        step->reader = TX_READ_IN_DICT;
    else if (tx_str_has(name, '$'))
        step->reader = TX_READ_BY_ALL;
    else if (tx_find_target(test->own_engine, name.data, &target, &test->error) != TX_OK)
        return tx_at(&test->error, (tx_span){0});
    else if (tx_str_equal_nocase(name, TX_STR("_me")))
        step->reader = TX_READ_AS_PLAYER;
    else if (!target.is_entity && target.store == TX_CAPTURES)
        step->reader = TX_READ_BY_TEST;
    step->store = target.store;
    return true;
}

static bool read_assignment(tx_test *test, tx_test_step *step)
{
    tx_str name, value;
    if (step->verb == TX_TEST_SET
            ? !tx_split_setting(step->text, &name, &value)
            : !tx_split_assignment(step->text, &name, &value) || tx_trim(value).length == 0)
        return tx_fail(&test->error, TX_ERROR_SYNTAX, "expected NAME = VALUE") ||
               tx_hint(&test->error, "as in 'vary spot = 0..7' or 'set v:phase = 2'");
    step->axis = test->axis_count;
    test->axis_count += step->verb == TX_TEST_VARY;
    return find_reader(test, step, tx_keep_plain(test, &test->arena, tx_without_braces(name)));
}

static bool read_step(tx_test *test, tx_test_step *step)
{
    tx_str line = step->text, word = first_word(line);
    if (is_log_line(line)) {
        peek_at_log_line(step, test->latest_ms);
        test->latest_ms = step->local_ms >= 0 ? step->local_ms : test->latest_ms;
        return true;
    }
    for (step->verb = TX_TEST_PACK; !tx_str_equal_nocase(word, tx_str_of(keywords[step->verb]));)
        if (++step->verb == TX_TEST_LOG)
            return refuse_line(test, line);
    step->text = tx_trim(tx_str_from(line, word.length));
    if (step->verb == TX_TEST_VARY || step->verb == TX_TEST_SET)
        return read_assignment(test, step);
    if (step->text.length == 0 && step->verb != TX_TEST_SAYS)
        return tx_fail(&test->error, TX_ERROR_SYNTAX, "something must follow '%s'",
                       keywords[step->verb]);
    return step->verb != TX_TEST_PACK || add_wanted_pack(test, step);
}

static bool is_plain(const tx_test_step *step)
{
    if (step->verb == TX_TEST_PACK || step->verb == TX_TEST_VARY)
        return true;
    return step->verb != TX_TEST_HOLDS && step->verb != TX_TEST_WAIT &&
           !tx_str_has(step->text, '$') && !tx_str_contains(step->text, TX_STR("¤")) &&
           !tx_str_contains(step->text, TX_STR(TX_LINE_BREAK));
}

/* A forum turns spaces into no-break ones. A log line that still has plain ones was spared that, so
 * its no-break spaces are the game's own. */
bool tx_add_test_line(tx_test *test, size_t number, tx_str line)
{
    if (tx_utf8_fault(line) != TX_NOWHERE || tx_str_has(line, '\0')) {
        tx_set_error(&test->error, TX_ERROR_ENCODING, "the line is not valid UTF-8");
        test->error.start = test->error.end = number;
        return tx_hint(&test->error, "save the test as UTF-8");
    }
    line = without_invisible_edges(line);
    if (line.length == 0 || line.data[0] == '#' || tx_str_starts(line, TX_STR("＃")))
        return true;
    tx_str kept = tx_keep_plain(test, &test->arena, line);
    if (kept.length < line.length && is_log_line(kept) && tx_str_has(line, ' '))
        kept = (tx_str){tx_arena_string(&test->arena, line), line.length};
    if (!kept.data)
        return tx_fail_memory(&test->error);
    tx_test_step step = {TX_TEST_LOG, .line = number, kept.data, kept, .type = -1, -1};
    bool is_sound = read_step(test, &step);
    step.is_plain = is_plain(&step);
    if (test->pass.is_out_of_memory ||
        (is_sound &&
         !TX_PUSH(&test->allocator, test->steps, test->step_count, test->step_capacity, step)))
        return tx_fail_memory(&test->error);
    return is_sound || tx_blame_step(test, &step);
}

static bool read_lines(tx_test *test, tx_str bytes)
{
    if (bytes.length > TX_FILE_LIMIT)
        return tx_fail(&test->error, TX_ERROR_LIMIT, "the test is past the limit of %d MiB",
                       TX_FILE_LIMIT >> 20);
    tx_decoder decoder = tx_decoder_of(&test->allocator);
    bool ok = tx_decode(&decoder, bytes.data, bytes.length, &test->error) &&
              tx_decode(&decoder, NULL, 0, &test->error);
    tx_str line;
    for (tx_line_status status; ok && (status = tx_take_line(&decoder, &line)) != TX_LINE_NONE;)
        ok = status == TX_LINE_TAKEN
                 ? tx_add_test_line(test, decoder.line_number, line)
                 : tx_fail(&test->error, TX_ERROR_LIMIT, "a line is past the limit of %d MiB",
                           TX_LINE_LIMIT >> 20);
    tx_decoder_free(&decoder);
    return ok;
}

static bool check_purpose(tx_test *test)
{
    for (size_t i = 0; i < test->step_count; i++)
        if (test->steps[i].verb == TX_TEST_FIRE || test->steps[i].verb == TX_TEST_SAYS ||
            test->steps[i].verb == TX_TEST_HOLDS)
            return true;
    return tx_fail(&test->error, TX_ERROR_SYNTAX, "the test expects nothing and fires nothing") ||
           tx_hint(&test->error, "add a line that starts with says, holds or fire");
}

/* ---- The runs ---- */

/* A sweep takes no key of a dict, so this before the name makes it a scalar's meanwhile. */
#define AS_SCALAR "v:key of "

/* Sets the scene for the sweep: `party` needs the test's own if it has one, and a range may use a
 * value that was set. A step that needs a varied value fails here, and is passed over. */
static bool set_scene(tx_test *test)
{
    enum { ADDED = 3, PARTY = 11 };
    if (!tx_begin_pass(test, (tx_test_pass){0}, NULL))
        return false;
    for (tx_test_step *step = test->steps; step < test->steps + test->step_count; step++) {
        bool is_needed =
            step->verb == TX_TEST_SET
                ? step->axis < test->axis_count || step->reader == TX_READ_BY_TEST
                : step->type == TX_PLAYER_LINE || step->type == ADDED || step->type == PARTY;
        if (is_needed && !tx_take_step(test, step) && test->error.code == TX_ERROR_MEMORY)
            return false;
    }
    uint32_t ids[TX_PARTY_SIZE];
    tx_set_party_order(test->state, ids, tx_world_party(tx_simulator_world(test->simulator), ids));
    return true;
}

/* The map's key is the value's three texts, each with its NUL, so the value can point into it. */
static const tx_sweep_value *keep_value(tx_test *test, const tx_sweep_value *given)
{
    tx_str typed = tx_str_of(given->name);
    typed = tx_str_from(typed, tx_str_starts(typed, TX_STR(AS_SCALAR)) ? strlen(AS_SCALAR) : 0);
    size_t name_size = typed.length + 1, value_size = strlen(given->value) + 1;
    tx_arena_reset(&test->scratch);
    tx_builder key = tx_builder_in(&test->scratch, SIZE_MAX);
    tx_add(&key, (tx_str){typed.data, name_size});
    tx_add(&key, (tx_str){given->value, value_size});
    tx_add_string(&key, given->label);
    tx_sweep_value *kept =
        key.status == TX_OK ? tx_map_put(&test->values, tx_builder_finish(&key)) : NULL;
    if (kept) {
        const char *name = tx_map_key(&test->values, kept).data;
        *kept = (tx_sweep_value){name, name + name_size, name + name_size + value_size,
                                 kept->varies || given->varies};
    }
    return kept;
}

static bool check_names(tx_test *test, const tx_sweep_value *values)
{
    for (tx_test_step *step = test->steps; step < test->steps + test->step_count; step++) {
        for (size_t i = 0; step->verb == TX_TEST_VARY && i < step->axis; i++) {
            if (strcmp(values[i].name, values[step->axis].name) != 0)
                continue;
            tx_set_error(&test->error, TX_ERROR_NAME, "'%.*s' is varied twice",
                         TX_QUOTE(tx_str_of(values[i].name)));
            return tx_blame_step(test, step);
        }
    }
    return true;
}

static bool add_row(void *user, const tx_sweep_value *values, size_t count)
{
    tx_test *test = user;
    size_t used = test->summary.run_count++ * count;
    if (used == 0 && !check_names(test, values))
        return false;
    bool ok = TX_RESERVE(&test->allocator, test->rows, test->row_capacity, used + count + 1);
    for (size_t i = 0; ok && i < count; i++)
        ok = (test->rows[used + i] = keep_value(test, &values[i])) != NULL;
    return ok || tx_fail_memory(&test->error);
}

static bool skip_row(void *user, const tx_sweep_value *values, size_t count)
{
    (void)user, (void)values, (void)count;
    return true;
}

static bool list_runs(tx_test *test)
{
    const tx_test_step *axes[TX_SWEEP_NAMES + 1];
    const char *assignments[TX_SWEEP_NAMES + 1];
    size_t count = 0;
    for (size_t i = 0; i < test->step_count && count < TX_COUNT(axes); i++) {
        if (test->steps[i].verb == TX_TEST_VARY) {
            tx_builder text = tx_builder_in(&test->arena, SIZE_MAX);
            tx_add(&text,
                   test->steps[i].reader == TX_READ_IN_DICT ? TX_STR(AS_SCALAR) : TX_STR(""));
            tx_add(&text, test->steps[i].text);
            axes[count] = &test->steps[i];
            assignments[count++] = tx_builder_finish(&text).data;
            if (text.status != TX_OK)
                return tx_fail_memory(&test->error);
        }
    }
    tx_error error;
    tx_status status = tx_sweep(test->own_engine, test->vm, assignments, count, TX_TEST_MOST_RUNS,
                                add_row, test, &error);
    if (status == TX_OK || status == TX_ERROR_HOST)
        return status == TX_OK;
    test->error = error;
    if (status == TX_ERROR_MEMORY || count == 0)
        return false;
    if (status == TX_ERROR_LIMIT && count <= TX_SWEEP_NAMES) {
        tx_set_error(&test->error, status, "the test is past the limit of %d runs",
                     TX_TEST_MOST_RUNS);
        tx_set_hint(&test->error, "each combination of values is a run; vary less, or split it");
    }
    /* A sweep does not say which of its lists is at fault, so shorter ones are tried. */
    size_t sound = status == TX_ERROR_LIMIT ? count - 1 : 0;
    while (sound + 1 < count && tx_sweep(test->own_engine, test->vm, assignments, sound + 1,
                                         TX_TEST_MOST_RUNS, skip_row, NULL, NULL) == TX_OK)
        sound++;
    return tx_blame_step(test, axes[sound]);
}

/* The scene is taken down again, and the start is taken anew once the packs are there. */
static bool prepare_runs(tx_test *test)
{
    if (!set_scene(test) || !list_runs(test) ||
        tx_simulator_restore(test->simulator, test->start, &test->error) != TX_OK)
        return false;
    tx_simulator_free(test->start);
    test->start = NULL;
    tx_join_late_positions(test);
    test->is_counted = tx_arena_zeroed(&test->arena, test->summary.run_count, sizeof(bool));
    return test->is_counted || tx_fail_memory(&test->error);
}

/* ---- For the host ---- */

tx_test *tx_test_read(const tx_engine *engine, const char *bytes, size_t length, tx_error *error)
{
    tx_test *test = tx_new_test(engine);
    if (!test)
        return tx_fail_memory(error), NULL;
    if (read_lines(test, tx_str_given(bytes, length)) && check_purpose(test) && prepare_runs(test))
        return test;
    if (error)
        *error = test->error;
    tx_test_free(test);
    return NULL;
}

const tx_test_pack *tx_test_wanted_pack(const tx_test *test, size_t index)
{
    return index < test->pack_count ? &test->packs[index] : NULL;
}

tx_status tx_test_add_pack(tx_test *test, const tx_pack *pack, tx_error *error)
{
    if (!test->start)
        return tx_simulator_add_pack(test->simulator, pack, error);
    tx_set_error(error, TX_ERROR_USAGE, "a test takes its packs before its first run");
    return TX_ERROR_USAGE;
}

tx_simulator *tx_test_simulator(tx_test *test)
{
    return test->simulator;
}

const tx_test_summary *tx_test_summarize(const tx_test *test)
{
    return &test->summary;
}
