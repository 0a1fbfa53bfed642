/* trigex batch, whose requests and replies docs/command-line.md describes. */
#include <errno.h>
#include <string.h>

#include "base/json.h"
#include "cli/input.h"
#include "cli/json_text.h"
#include "cli/options.h"
#include "cli/setup.h"
#include "trigex/assign.h"

/* Past either of these, all compiled programs are forgotten. */
enum { MOST_PROGRAMS = 4096, MOST_BYTES = 16 * MIB };

/* How many bytes are searched for the id of a request that has too many values to be parsed. */
enum { LONGEST_SEARCH_FOR_ID = 1 << 16 };

typedef struct compiled {
    tx_program *by_mode[2];
} compiled;

/* The state of --state is split into layers, from the top: its player and party, its variables, and
 * its entities. A request that brings its own entities can then leave the lowest layer out. */
typedef struct server {
    workspace base; /* its state is the layer of variables */
    tx_state *top, *base_entities;
    tx_map base_names; /* the bare names of --state, with their values */
    tx_map programs;   /* from a source to `compiled` */
    size_t bytes;
} server;

static void forget_programs(server *batch)
{
    for (compiled *entry = NULL; (entry = tx_map_next(&batch->programs, entry));)
        for (size_t mode = 0; mode < TX_COUNT(entry->by_mode); mode++)
            tx_program_free(entry->by_mode[mode]);
    tx_map_free(&batch->programs);
    batch->bytes = 0;
}

static const tx_program *compile(server *batch, tx_mode mode, tx_str source, tx_error *error)
{
    const compiled *known = tx_map_get(&batch->programs, source);
    if (known && known->by_mode[mode] && tx_program_is_current(known->by_mode[mode]))
        return known->by_mode[mode];
    tx_program *program = tx_vm_compile(batch->base.vm, mode, source.data, source.length, error);
    if (!program)
        return NULL;

    size_t bytes = source.length + tx_program_size(program);
    if (tx_map_count(&batch->programs) == MOST_PROGRAMS || batch->bytes + bytes > MOST_BYTES)
        forget_programs(batch);
    compiled *entry = must_have(tx_map_put(&batch->programs, source));
    tx_program_free(entry->by_mode[mode]);
    entry->by_mode[mode] = program;
    batch->bytes += bytes;
    return program;
}

/* Binds just the names of the file and of the request. Those that the last request had too are left
 * alone, so that its programs stay current. */
static bool bind_names(server *batch, const tx_map *own, tx_error *error)
{
    const char *name = NULL;
    for (size_t i = 0; (name = tx_name_at(batch->base.engine, i));) {
        if (tx_map_get(own, tx_str_of(name)) || tx_map_get(&batch->base_names, tx_str_of(name)))
            i++;
        else
            tx_unbind(batch->base.engine, name);
    }
    return workspace_bind_all(&batch->base, &batch->base_names, error) &&
           workspace_bind_all(&batch->base, own, error);
}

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
    if (!bind_names(batch, names, &error))
        return state_refusal("names: ", error.message);

    tx_vm_set_state(space->vm, state);
    tx_str source = {json_string_value(expr), json_string_length(expr)};
    const tx_program *program = compile(batch, mode, source, &error);
    tx_result result;
    json_t *reply = program && tx_run(space->vm, program, &result, &error) == TX_OK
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
    tx_map names = new_name_map();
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
    return evaluate(batch, mode, expr, batch->top, &batch->base_names);
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t\r");
}

/* Parses the value that follows one of the punctuation marks, and moves past it. */
static json_t *value_after(const char *marks, const char **cursor, const char *end)
{
    const char *mark = skip_blanks(*cursor);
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
static void write_id(FILE *output, const text_line *line)
{
    const char *cursor = line->text;
    const char *end = line->text + line->length;
    for (bool done = false; !done;) {
        json_t *key = value_after(cursor == line->text ? "{" : ",", &cursor, end);
        const char *colon = skip_blanks(cursor);
        json_t *value = key ? value_after(":", &cursor, end) : NULL;
        done = !value || is_string(key, "id");
        if (!value) {
            fputs("null", output);
        } else if (done && json_is_number(value)) {
            const char *digits = skip_blanks(colon + 1);
            fwrite(digits, 1, (size_t)(cursor - digits), output);
        } else if (done) {
            json_write(output, value);
        }
        json_decref(key);
        json_decref(value);
    }
}

static void write_reply(FILE *output, const text_line *line, json_t *request, json_t *reply)
{
    json_t *id = json_object_get(request, "id");
    fputs("{\"id\":", output);
    if (!request || json_is_real(id))
        write_id(output, line);
    else
        json_write(output, id ? id : json_null());

    void *only_member = json_object_iter(must_have(reply));
    fprintf(output, ",\"%s\":", json_object_iter_key(only_member));
    json_write(output, json_object_iter_value(only_member));
    fputs("}\n", output);
    json_decref(reply);
}

static void serve_line(server *batch, const text_line *line)
{
    tx_error too_large;
    if (!tx_check_json_size(line->text, line->length, TX_MOST_JSON_VALUES, &too_large)) {
        text_line start = {line->text, LONGEST_SEARCH_FOR_ID, line->number};
        write_reply(stdout, &start, NULL, refusal("limit", too_large.message));
        return;
    }
    json_error_t error;
    problem why;
    json_t *request = tx_parse_json(line->text, line->length, &error);
    if (!request)
        fail_with(&why, "line %zu, byte %d: invalid JSON: %s", line->number, error.position,
                  error.text);
    write_reply(stdout, line, request,
                request ? answer(batch, request) : refusal("request", why.message));
    json_decref(request);
}

static int serve_lines(server *batch, text_file *input)
{
    text_line line;
    read_status status = READ_OK;
    while ((status = text_file_line(input, &line)) != READ_END) {
        if (status == READ_FAILED)
            return complain("cannot read the requests: %s", strerror(errno));
        if (status == READ_TOO_LONG) {
            problem why;
            fail_with(&why, "line %zu is past the limit of %d MiB for a line", line.number,
                      LINE_LIMIT / MIB);
            write_reply(stdout, &(text_line){"", 0, 0}, NULL, refusal("limit", why.message));
        } else if (skip_blanks(line.text) < line.text + line.length) {
            serve_line(batch, &line);
        }
        if (fflush(stdout) != 0)
            return STATUS_TROUBLE;
    }
    return STATUS_OK;
}

static void split_base(server *batch)
{
    tx_state *base = batch->base.state;
    batch->base_entities = must_have(tx_state_new(batch->base.engine));
    must_have(tx_import_entities(batch->base_entities, base, NULL) == TX_OK ? base : NULL);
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
    tx_allocator allocator = tx_libc_allocator();
    server batch = {.base_names = new_name_map(),
                    .programs = tx_map_of(&allocator, sizeof(compiled))};
    int status = open_workspace(&batch.base, call, 0);
    split_base(&batch);
    const char *name = NULL;
    for (size_t i = 0; (name = tx_name_at(batch.base.engine, i)); i++)
        *(tx_result *)must_have(tx_map_put(&batch.base_names, tx_str_of(name))) =
            workspace_value(&batch.base, name);

    text_file *input = text_file_open("-");
    if (status == STATUS_OK)
        status = serve_lines(&batch, input);
    text_file_close(input);

    forget_programs(&batch);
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
