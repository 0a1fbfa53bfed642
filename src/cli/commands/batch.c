/* trigex batch, whose requests and replies docs/command-line.md describes. */
#include <string.h>

#include "base/json.h"
#include "cli/input.h"
#include "cli/json_text.h"
#include "cli/options.h"
#include "cli/words.h"
#include "cli/workspace.h"
#include "trigex/assign.h"

/* Past either of these, all compiled programs are forgotten. */
enum { MOST_PROGRAMS = 4096, MOST_BYTES = 16 * MIB };

/* How many bytes are searched for the id of a request that has too many values to be parsed. */
enum { LONGEST_SEARCH_FOR_ID = 1 << 16 };

typedef struct compiled {
    tx_program *program;
    tx_map reads; /* the set of the bare names that it reads, once `has_reads` is set */
    bool has_reads;
} compiled;

/* The state of --state is split into layers, from the top: its player and party, its variables, and
 * its entities. A request that brings its own entities can then leave the lowest layer out. */
typedef struct server {
    workspace base; /* its state is the layer of variables */
    tx_state *top, *base_entities;
    tx_map base_names;  /* the bare names of --state, with their values */
    tx_map requested;   /* the set of the names that requests have bound, and that still are */
    tx_map programs[2]; /* by mode, from a source to `compiled` */
    size_t bytes;
} server;

/* ---- Programs and their bare names ---- */

static void forget_program(compiled *entry)
{
    tx_program_free(entry->program);
    tx_map_free(&entry->reads);
}

static void forget_programs(server *batch)
{
    for (size_t mode = 0; mode < TX_COUNT(batch->programs); mode++) {
        for (compiled *entry = NULL; (entry = tx_map_next(&batch->programs[mode], entry));)
            forget_program(entry);
        tx_map_free(&batch->programs[mode]);
    }
    batch->bytes = 0;
}

static compiled *compile(server *batch, tx_mode mode, tx_str source, tx_error *error)
{
    compiled *entry = tx_map_get(&batch->programs[mode], source);
    if (entry && tx_program_is_current(entry->program))
        return entry;
    tx_program *program = tx_vm_compile(batch->base.vm, mode, source.data, source.length, error);
    if (!program)
        return NULL;

    size_t bytes = source.length + tx_program_size(program);
    if (tx_map_count(&batch->programs[mode]) == MOST_PROGRAMS || batch->bytes + bytes > MOST_BYTES)
        forget_programs(batch);
    entry = must_have(tx_map_put(&batch->programs[mode], source));
    forget_program(entry);
    *entry = (compiled){program, new_map(0), false};
    batch->bytes += bytes;
    return entry;
}

/* Binds the request's own names. The names of earlier requests get their values from the file back.
 * Those that the file lacks are unbound, unless they `may_stay`. */
static bool bind_names(server *batch, const tx_map *own, bool may_stay, tx_error *error)
{
    bool is_restored = true;
    for (void *each = tx_map_next(&batch->requested, NULL), *next; each; each = next) {
        next = tx_map_next(&batch->requested, each);
        tx_str name = tx_map_key(&batch->requested, each);
        const tx_result *value = tx_map_get(&batch->base_names, name);
        if (tx_map_get(own, name) || (may_stay && !value))
            continue;
        if (workspace_bind(&batch->base, name.data, value ? *value : UNBOUND, error))
            tx_map_remove(&batch->requested, each);
        else
            is_restored = false;
    }
    for (const void *each = NULL; (each = tx_map_next(own, each));)
        must_have(tx_map_put(&batch->requested, tx_map_key(own, each)));
    return is_restored && workspace_bind_all(&batch->base, own, error);
}

static void note_read(void *reads, const tx_read *read)
{
    must_have(tx_map_put(reads, tx_str_of(read->name)));
}

/* Unbinding a name makes every program stale, so requests that take turns with different names
 * would each be compiled anew. The names of earlier requests therefore stay bound for a formula
 * that cannot tell: one that reads none of them, and has no placeholder that might paste one in.
 * Gives NULL for any other. */
static compiled *compile_among_earlier_names(server *batch, tx_str formula, const tx_map *own)
{
    enum { MOST_NAMES = 64, LONGEST_FORMULA = 4096 };
    if (tx_map_count(&batch->requested) > MOST_NAMES || formula.length > LONGEST_FORMULA ||
        tx_str_has(formula, '$') || !bind_names(batch, own, true, NULL))
        return NULL;
    compiled *entry = compile(batch, TX_FORMULA, formula, NULL);
    if (!entry || tx_map_count(&batch->requested) == tx_map_count(own))
        return entry;
    if (!entry->has_reads)
        must_succeed(tx_program_reads(entry->program, note_read, &entry->reads));
    entry->has_reads = true;
    for (const void *each = NULL; (each = tx_map_next(&entry->reads, each));) {
        tx_str name = tx_map_key(&entry->reads, each);
        if (tx_map_get(&batch->requested, name) && !tx_map_get(own, name))
            return NULL;
    }
    return entry;
}

/* ---- Answering ---- */

static json_t *refusal(const char *code, const char *message)
{
    return json_pack("{s{sosisiss}}", "error", "message", json_of_text(translated(message)),
                     "start", 0, "end", 0, "code", code);
}

static json_t *state_refusal(const char *prefix, const char *message)
{
    problem why;
    fail_with(&why, "%s: %s%.480s", "state", prefix, message);
    return refusal("state", why.message);
}

static json_t *evaluate(server *batch, tx_mode mode, const json_t *expr, tx_state *state,
                        const tx_map *names)
{
    tx_error error;
    workspace *space = &batch->base;
    tx_str source = {json_string_value(expr), json_string_length(expr)};
    const compiled *entry =
        mode == TX_FORMULA ? compile_among_earlier_names(batch, source, names) : NULL;
    if (!entry && !bind_names(batch, names, false, &error))
        return state_refusal("names: ", error.message);

    tx_vm_set_state(space->vm, state);
    entry = entry ? entry : compile(batch, mode, source, &error);
    tx_result result;
    json_t *reply = entry && tx_run(space->vm, entry->program, &result, &error) == TX_OK
                        ? json_pack("{so}", "value", json_of_result(&result))
                        : json_pack("{so}", "error", json_of_error(&error));
    tx_vm_set_state(space->vm, space->state);
    return reply;
}

typedef struct dict_merger {
    tx_state *merged;
    const tx_state *base;
    tx_store store;
} dict_merger;

static void merge_pair(void *user, const tx_item *item)
{
    const dict_merger *m = user;
    if (!tx_size(m->base, m->store, item->name, NULL, NULL))
        return;
    if (!tx_size(m->merged, m->store, item->name, NULL, NULL))
        tx_copy(m->merged, m->store, item->name, m->base, m->store, item->name, NULL);
    if (item->text)
        tx_dict_set(m->merged, m->store, item->name, item->marked_key, item->marked_text,
                    item->marked_length, NULL);
}

static void copy_player_and_party(tx_state *to, const tx_state *from)
{
    uint32_t ids[TX_PARTY_SIZE];
    tx_set_party_order(to, ids, tx_party_order(from, ids));
    tx_set_player(to, tx_player(from));
}

/* The request's state is laid over the base, so a request costs only as much as it brings. A dict
 * that both have is merged key by key, in a third state on top. */
static json_t *evaluate_in_state(server *batch, tx_mode mode, const json_t *expr, json_t *given)
{
    tx_state *base = batch->base.state;
    tx_state *own = must_have(tx_state_new(batch->base.engine));
    tx_state *merged = must_have(tx_state_new(batch->base.engine));
    tx_map names = new_map(sizeof(tx_result));
    tx_error error;
    copy_player_and_party(own, batch->top);
    bool is_read = tx_state_read_json(own, given, collect_name, &names, &error) == TX_OK;
    for (tx_store store = 0; is_read && tx_describe_store(store); store++)
        if (tx_describe_store(store)->kind == TX_DICT)
            tx_state_visit(own, store, merge_pair, &(dict_merger){merged, base, store});
    tx_state_set_base(merged, own);
    tx_state_set_base(own, base);
    tx_state_set_base(base, json_object_get(given, "entities") ? NULL : batch->base_entities);
    json_t *reply =
        is_read ? evaluate(batch, mode, expr, merged, &names) : state_refusal("", error.message);
    tx_state_set_base(base, batch->base_entities);
    tx_map_free(&names);
    tx_state_free(merged);
    tx_state_free(own);
    return reply;
}

static bool is_string(const json_t *value, const char *text)
{
    return json_string_length(value) == strlen(text) && strcmp(json_string_value(value), text) == 0;
}

static json_t *answer(server *batch, json_t *request)
{
    if (!json_is_object(request))
        return refusal("request", "a request must be a JSON object");
    json_t *expr = json_object_get(request, "expr");
    if (!json_is_string(expr))
        return refusal("request", "expr: expected a string");
    json_t *mode_name = json_object_get(request, "mode");
    tx_mode mode = is_string(mode_name, "text") ? TX_TEMPLATE : TX_FORMULA;
    if (mode_name && mode == TX_FORMULA && !is_string(mode_name, "numeric"))
        return refusal("request", "mode: expected \"numeric\" or \"text\"");

    json_t *state = json_object_get(request, "state");
    if (state && !json_is_null(state))
        return evaluate_in_state(batch, mode, expr, state);
    return evaluate(batch, mode, expr, batch->top, &(tx_map){0});
}

/* ---- Reading and writing ---- */

/* Parses the value that follows one of the punctuation marks, and moves past it. */
static json_t *value_after(const char *marks, const char **cursor, const char *end)
{
    const char *mark = after_blanks(*cursor);
    if (mark >= end || !*mark || !strchr(marks, *mark))
        return NULL;
    size_t flags = JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL;
    json_error_t stop;
    json_t *value = json_loadb(mark + 1, (size_t)(end - mark - 1), flags | JSON_ALLOW_NUL, &stop);
    if (value)
        *cursor = mark + 1 + stop.position;
    return value;
}

/* Takes the id from the line itself, member by member. That keeps a number's spelling, whatever
 * its size, and finds the id of a line that goes wrong further on. */
static void write_id(const text_line *line)
{
    const char *cursor = line->text;
    const char *end = line->text + line->length;
    for (bool done = false; !done;) {
        json_t *key = value_after(cursor == line->text ? "{" : ",", &cursor, end);
        const char *colon = after_blanks(cursor);
        json_t *value = key ? value_after(":", &cursor, end) : NULL;
        done = !value || is_string(key, "id");
        if (!value) {
            fputs("null", stdout);
        } else if (done && json_is_number(value)) {
            const char *digits = after_blanks(colon + 1);
            fwrite(digits, 1, (size_t)(cursor - digits), stdout);
        } else if (done) {
            json_write(stdout, value);
        }
        json_decref(key);
        json_decref(value);
    }
}

static void write_reply(const text_line *line, json_t *request, json_t *reply)
{
    json_t *id = json_object_get(request, "id");
    fputs("{\"id\":", stdout);
    if (!request || json_is_real(id))
        write_id(line);
    else
        json_write(stdout, id ? id : json_null());

    void *only_member = json_object_iter(must_have(reply));
    printf(",\"%s\":", json_object_iter_key(only_member));
    json_write(stdout, json_object_iter_value(only_member));
    fputs("}\n", stdout);
    json_decref(reply);
}

static void serve_line(server *batch, const text_line *line)
{
    tx_error too_large;
    if (!tx_check_json_size(line->text, line->length, TX_MOST_JSON_VALUES, &too_large)) {
        text_line start = {line->text, LONGEST_SEARCH_FOR_ID, line->number};
        write_reply(&start, NULL, refusal("limit", too_large.message));
        return;
    }
    json_error_t error;
    problem why;
    json_t *request = tx_parse_json(line->text, line->length, &error);
    if (!request)
        fail_with(&why, "line %zu, byte %d: invalid JSON: %s", line->number, error.position,
                  error.text);
    write_reply(line, request, request ? answer(batch, request) : refusal("request", why.message));
    json_decref(request);
}

static int serve_lines(server *batch)
{
    text_file input = text_file_open("-");
    for (text_line line; !ferror(stdout) && text_file_line(&input, &line);) {
        if (!line.text) {
            problem why;
            fail_with(&why, "line %zu is past the limit of %d MiB for a line", line.number,
                      LINE_LIMIT / MIB);
            write_reply(&(text_line){"", 0, 0}, NULL, refusal("limit", why.message));
        } else if (after_blanks(line.text) < line.text + line.length) {
            serve_line(batch, &line);
        }
    }
    text_file_close(&input);
    return input.error ? complain("cannot read the requests: %s", strerror(input.error))
                       : STATUS_OK;
}

static void split_base(server *batch)
{
    tx_state *base = batch->base.state;
    batch->base_entities = must_have(tx_state_new(batch->base.engine));
    must_succeed(tx_import_entities(batch->base_entities, base, NULL));
    tx_set_player(batch->base_entities, 0);
    tx_set_party_order(batch->base_entities, NULL, 0);
    batch->top = must_have(tx_state_new(batch->base.engine));
    copy_player_and_party(batch->top, base);
    tx_entity_remove_all(base);
    tx_set_player(base, 0);
    tx_set_party_order(base, NULL, 0);
    tx_state_set_base(batch->top, base);
    tx_state_set_base(base, batch->base_entities);
}

static int run_batch(const invocation *call)
{
    server batch = {.base_names = new_map(sizeof(tx_result)),
                    .requested = new_map(0),
                    .programs = {new_map(sizeof(compiled)), new_map(sizeof(compiled))}};
    int status = open_workspace(&batch.base, call, 0);
    split_base(&batch);
    const char *name = NULL;
    for (size_t i = 0; (name = tx_name_at(batch.base.engine, i)); i++)
        *(tx_result *)must_have(tx_map_put(&batch.base_names, tx_str_of(name))) =
            workspace_value(&batch.base, name);

    if (status == STATUS_OK)
        status = serve_lines(&batch);

    forget_programs(&batch);
    tx_map_free(&batch.requested);
    tx_map_free(&batch.base_names);
    tx_state_free(batch.top);
    workspace_free(&batch.base);
    tx_state_free(batch.base_entities);
    return status;
}

const command batch_command = {
    .name = "batch",
    .operands = "",
    .summary = N_("answer JSON requests, one per line"),
    .details = N_("Reads requests from standard input and answers each at once. A request's own\n"
                  "state is laid over that of --state. Replies are always JSON.\n"),
    .examples = "  {\"id\": 1, \"mode\": \"numeric\", \"expr\": \"x^2\", "
                "\"state\": {\"names\": {\"x\": 3}}}\n"
                "  {\"id\":1,\"value\":9}\n",
    .options = (const option *const[]){&state_option, &json_option, &paste_option, NULL},
    .run = run_batch,
};
