/* :set and :unset. A value is named as a placeholder names it: x, v:phase, l:order, _since. */
#include <stdlib.h>
#include <string.h>

#include "cli/repl/repl.h"
#include "cli/repl/words.h"
#include "cli/state_file.h"
#include "cli/stores.h"

typedef struct target {
    tx_store store;
    const char *name;
} target;

static bool read_target(const repl *shell, char *body, target *out)
{
    size_t length = strlen(body);
    if (strncmp(body, "${", 2) == 0 && body[length - 1] == '}') {
        body[length - 1] = '\0';
        body += 2;
    }
    if (!store_of_body(body, &out->store, &out->name))
        return repl_fail(shell, "'%.60s' has no store's prefix; :help set lists them", body);
    if (!*out->name)
        return repl_fail(shell, "expected a name after '%s'", body);
    if (stores[out->store].shape != SHAPE_TEXT && strchr(out->name, '['))
        return repl_fail(shell, ":set takes a whole %s, not one item", stores[out->store].noun);
    return true;
}

static json_t *list_of(char *text)
{
    json_t *list = must_have(json_array());
    text = *text ? text : NULL;
    for (char *item = NULL; (item = take_field(&text, ','));)
        json_array_append_new(list, json_string(unquote(item)));
    return list;
}

static json_t *dict_of(char *text)
{
    json_t *dict = must_have(json_object());
    text = *text ? text : NULL;
    for (char *pair = NULL; (pair = take_field(&text, ','));) {
        char *key = unquote(take_field(&pair, '='));
        json_object_set_new(dict, key, json_string(pair ? unquote(trim(pair)) : ""));
    }
    return dict;
}

static json_t *table_of(char *text)
{
    json_t *table = must_have(json_array());
    text = *text ? text : NULL;
    for (char *row = NULL; (row = take_field(&text, '|'));)
        json_array_append_new(table, list_of(row));
    return table;
}

static json_t *text_of(char *text)
{
    return json_string(unquote(text));
}

static bool set_value(repl *shell, target where, char *text)
{
    static json_t *(*const parsers[])(char *) = {[SHAPE_TEXT] = text_of,
                                                 [SHAPE_LIST] = list_of,
                                                 [SHAPE_DICT] = dict_of,
                                                 [SHAPE_TABLE] = table_of};
    json_t *value = must_have(parsers[stores[where.store].shape](text));
    problem why;
    bool is_set = state_set_json(shell->space.state, where.store, where.name, value, &why);
    json_decref(value);
    return is_set || repl_fail(shell, "%s", why.message);
}

/* The "=" is optional, and a name with spaces goes in double quotes. */
bool run_set(repl *shell, char *rest)
{
    if (!*rest) {
        print_state(shell, NULL);
        return true;
    }
    char *end = rest + strcspn(rest, "=" BLANKS);
    if (*rest == '"' && strchr(rest + 1, '"'))
        end = strchr(rest + 1, '"') + 1;
    char *value = end + strspn(end, BLANKS);
    if (!*value || end == rest)
        return repl_fail(shell, "expected :set NAME = VALUE");
    value += *value == '=';
    *end = '\0';

    target where;
    return read_target(shell, unquote(rest), &where) && set_value(shell, where, trim(value));
}

typedef struct search {
    const char *name;
    bool found;
} search;

static void look_for_name(void *user, const tx_item *item)
{
    search *sought = user;
    sought->found |= strcmp(item->name, sought->name) == 0;
}

bool run_unset(repl *shell, char *rest)
{
    target where;
    if (!*rest)
        return repl_fail(shell, "expected :unset NAME");
    if (!read_target(shell, unquote(rest), &where))
        return false;

    search sought = {where.name, false};
    tx_state_visit(shell->space.state, where.store, look_for_name, &sought);
    bool is_bound = where.store == TX_CAPTURES && names_find(&shell->space.names, where.name);
    if (!sought.found && !is_bound)
        return repl_fail(shell, "there is no %s '%.60s'",
                         where.store == TX_CAPTURES ? "name or capture" : stores[where.store].noun,
                         where.name);

    tx_unset(shell->space.state, where.store, where.name);
    if (is_bound)
        workspace_unbind(&shell->space, where.name);
    return true;
}
