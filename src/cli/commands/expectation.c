#include "cli/commands/expectation.h"

#include <errno.h>
#include <string.h>

#include "cli/commands/timeline.h"
#include "cli/terminal.h"
#include "cli/text_file.h"

enum { FARTHEST_LOOK_AHEAD = 1000 };

static double time_of(const json_t *effect)
{
    return json_number_value(json_object_get(effect, "t"));
}

static bool take_line(expectation *e, const text_line *line)
{
    if (strspn(line->text, " \t") == line->length)
        return true;
    json_t *effect = json_loadb(line->text, line->length, 0, NULL);
    bool is_report = json_is_number(json_object_get(effect, "t")) &&
                     json_is_string(json_object_get(effect, "trigger"));
    if (is_report && !json_object_get(effect, "trace"))
        json_array_append(e->effects, effect);
    json_decref(effect);
    return is_report;
}

int expectation_load(expectation *e, const char *path)
{
    text_file *file = text_file_open(path);
    if (!file)
        return complain("%s: %s", path, strerror(errno));
    e->effects = must_have(json_array());
    text_line line = {0};
    read_status status;
    while ((status = text_file_line(file, &line)) == READ_OK && take_line(e, &line))
        continue;
    int result = status == READ_END ? STATUS_OK
                 : status == READ_FAILED
                     ? complain("%s: %s", path, strerror(errno))
                     : complain("%s:%zu: this is not a line that 'trigex simulate --json' prints",
                                path, line.number);
    text_file_close(file);
    return result;
}

/* Places in files and the wording of errors may change without the pack doing anything else. */
static bool is_same(const json_t *a, const json_t *b)
{
    static const char *const keys[] = {"trigger", "kind", "name", "text", "player"};
    for (size_t i = 0; i < TX_COUNT(keys); i++) {
        const json_t *x = json_object_get(a, keys[i]), *y = json_object_get(b, keys[i]);
        if (x != y && !json_equal(x, y))
            return false;
    }
    return time_of(a) == time_of(b);
}

static void report_missing(expectation *e, size_t end)
{
    for (; e->next < end; e->next++, e->differences++)
        print_effect(e->stream, "- ", json_array_get(e->effects, e->next));
}

void expectation_meet(expectation *e, const json_t *effect)
{
    size_t count = json_array_size(e->effects), at = e->next;
    while (at < count && time_of(json_array_get(e->effects, at)) < time_of(effect))
        at++;
    size_t end = count - at > FARTHEST_LOOK_AHEAD ? at + FARTHEST_LOOK_AHEAD : count,
           found = e->next;
    while (found < end && !is_same(json_array_get(e->effects, found), effect))
        found++;
    report_missing(e, found < end ? found : at);
    if (found < end) {
        e->next++;
    } else {
        e->differences++;
        print_effect(e->stream, "+ ", effect);
    }
}

int expectation_conclude(expectation *e, const char *path)
{
    report_missing(e, json_array_size(e->effects));
    terminal_puts(e->stream, path);
    if (e->differences == 0)
        fprintf(e->stream, _(": every effect is as expected (%zu)\n"), e->next);
    else
        fprintf(e->stream, _(": effects that are gone (-) or new (+): %zu\n"), e->differences);
    return e->differences == 0 ? STATUS_OK : STATUS_FAULT;
}
