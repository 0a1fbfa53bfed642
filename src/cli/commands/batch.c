/* trigex batch, whose requests and replies docs/command-line.md describes. */
#include <errno.h>
#include <string.h>

#include "base/map.h"
#include "cli/commands.h"
#include "cli/json_text.h"
#include "cli/state_file.h"
#include "cli/text_file.h"

/* A program depends on the bare names that its engine had bound. So there is a lane for each set
 * of names lately seen, and a request runs in the one whose names are exactly its own. */
enum { LANE_COUNT = 8 };

/* A lane that holds more than this forgets its programs and starts afresh. */
enum { MOST_PROGRAMS = 4096, MOST_BYTES = 16 * MIB };

typedef struct compiled {
    tx_program *by_mode[2];
} compiled;

typedef struct lane {
    workspace space;
    tx_map programs; /* from a source to `compiled` */
    size_t bytes, last_used;
} lane;

typedef struct server {
    lane lanes[LANE_COUNT];
    size_t requests;
    json_t *base_json;
    workspace base; /* serves the requests that bring no state */
    FILE *output;
} server;

static void forget_programs(lane *each)
{
    for (compiled *entry = NULL; (entry = tx_map_next(&each->programs, entry));)
        for (size_t mode = 0; mode < COUNT_OF(entry->by_mode); mode++)
            tx_program_free(entry->by_mode[mode]);
    tx_map_free(&each->programs);
    each->bytes = 0;
}

static const tx_program *compile(lane *chosen, tx_mode mode, tx_str source, tx_error *error)
{
    const compiled *known = tx_map_get(&chosen->programs, source);
    if (known && known->by_mode[mode])
        return known->by_mode[mode];
    tx_program *program = tx_compile(chosen->space.engine, mode, source.data, source.length, error);
    if (!program)
        return NULL;

    size_t bytes = source.length + tx_program_size(program);
    if (tx_map_count(&chosen->programs) == MOST_PROGRAMS || chosen->bytes + bytes > MOST_BYTES)
        forget_programs(chosen);
    compiled *entry = must_have(tx_map_put(&chosen->programs, source));
    entry->by_mode[mode] = program;
    chosen->bytes += bytes;
    return program;
}

static lane *choose_lane(server *batch, const name_list *names)
{
    lane *oldest = &batch->lanes[0];
    for (lane *each = batch->lanes; each < batch->lanes + LANE_COUNT; each++) {
        if (names_alike(&each->space.names, names))
            return each;
        if (each->last_used < oldest->last_used)
            oldest = each;
    }
    forget_programs(oldest);
    return oldest;
}

static json_t *refusal(const char *code, const char *message)
{
    return json_pack("{s{sosisiss}}", "error", "message", json_of_text(message), "start", 0, "end",
                     0, "code", code);
}

static json_t *state_refusal(const char *prefix, const char *message)
{
    problem why;
    fail_with(&why, "state: %s%.480s", prefix, message);
    return refusal("state", why.message);
}

static json_t *evaluate(server *batch, tx_mode mode, const json_t *expr, tx_state *state,
                        const name_list *names)
{
    tx_error error;
    lane *chosen = choose_lane(batch, names);
    workspace *space = &chosen->space;
    if (!workspace_set_names(space, names, &error))
        return state_refusal("names: ", error.message);
    chosen->last_used = ++batch->requests;

    tx_str source = {json_string_value(expr), json_string_length(expr)};
    const tx_program *program = compile(chosen, mode, source, &error);
    tx_result result;
    tx_vm_set_state(space->vm, state);
    json_t *reply = program && tx_run(space->vm, program, &result, &error) == TX_OK
                        ? json_pack("{so}", "value", json_of_result(&result))
                        : json_pack("{so}", "error", json_of_error(&error));
    tx_vm_set_state(space->vm, space->state);
    return reply;
}

static json_t *laid_over_base(const server *batch, json_t *given)
{
    if (!batch->base_json || !json_is_object(given))
        return json_incref(given);
    json_t *merged = must_have(json_deep_copy(batch->base_json));
    json_object_update_recursive(merged, given);
    return merged;
}

static json_t *evaluate_in_state(server *batch, tx_mode mode, const json_t *expr, json_t *given)
{
    json_t *root = laid_over_base(batch, given);
    tx_state *state = must_have(tx_state_new(batch->base.engine));
    name_list names = {0};
    problem why;
    json_t *reply = state_from_json(root, state, &names, &why)
                        ? evaluate(batch, mode, expr, state, &names)
                        : state_refusal("", why.message);
    names_free(&names);
    tx_state_free(state);
    json_decref(root);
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
    return evaluate(batch, mode, expr, batch->base.state, &batch->base.names);
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t\r");
}

/* Parses the value that follows one of the punctuation marks, and moves past it. */
static json_t *value_after(const char *marks, const char **cursor, const char *end)
{
    const char *mark = skip_blanks(*cursor);
    if (!*mark || !strchr(marks, *mark))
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
    json_error_t error;
    problem why;
    json_t *request = tx_parse_json(line->text, line->length, &error);
    if (!request)
        fail_with(&why, "line %zu, byte %d: invalid JSON: %s", line->number, error.position,
                  error.text);
    write_reply(batch->output, line, request,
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
            write_reply(batch->output, &(text_line){"", 0, 0}, NULL, refusal("limit", why.message));
        } else if (skip_blanks(line.text) < line.text + line.length) {
            serve_line(batch, &line);
        }
        if (fflush(batch->output) != 0)
            return STATUS_TROUBLE;
    }
    return STATUS_OK;
}

static int batch_serve(text_file *input, FILE *output, json_t *base_state, bool always_paste)
{
    server batch = {.base_json = base_state, .output = output};
    workspace_init(&batch.base, always_paste);
    tx_allocator allocator = tx_libc_allocator();
    for (size_t i = 0; i < LANE_COUNT; i++) {
        workspace_init(&batch.lanes[i].space, always_paste);
        batch.lanes[i].programs = tx_map_of(&allocator, sizeof(compiled));
    }

    problem why;
    int status = base_state && !state_load_json(&batch.base, base_state, &why)
                     ? complain("--state: %s", why.message)
                     : serve_lines(&batch, input);

    for (size_t i = 0; i < LANE_COUNT; i++) {
        forget_programs(&batch.lanes[i]);
        workspace_free(&batch.lanes[i].space);
    }
    workspace_free(&batch.base);
    return status;
}

static int run_batch(const invocation *call)
{
    const char *path = option_value(call, &state_option);
    problem why;
    json_t *base_state = path ? state_file_parse(path, &why) : NULL;
    if (path && !base_state)
        return complain("%s: %s", path, why.message);

    text_file *input = text_file_open("-");
    int status = batch_serve(input, stdout, base_state, option_given(call, &paste_option));
    text_file_close(input);
    json_decref(base_state);
    return status;
}

const command batch_command = {
    .name = "batch",
    .operands = "",
    .summary = "answer JSON requests, one per line",
    .details = "Reads requests from standard input and answers each at once. A request's own\n"
               "state is laid over that of --state. Replies are always JSON.\n\n"
               "  {\"id\": 1, \"mode\": \"numeric\", \"expr\": \"x^2\", "
               "\"state\": {\"names\": {\"x\": 3}}}\n"
               "  {\"id\":1,\"value\":9}\n",
    .options = (const option *const[]){&state_option, &json_option, &paste_option, NULL},
    .run = run_batch,
};
