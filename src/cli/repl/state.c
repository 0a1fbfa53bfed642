/* The REPL's commands that show and change the state. */
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/typing.h"
#include "cli/diagnostic.h"
#include "cli/repl/repl.h"
#include "cli/terminal.h"
#include "cli/words.h"
#include "trigex/assign.h"

/* ---- The state as the lines that would set it up again ---- */

/* Prints a variable's text. A file or a pipe gets its TX_GAME_MARKs, so that the lines read back as
 * they were. A terminal has no picture for the mark. */
static void print_marked(void *stream, const char *text, size_t length)
{
    const tx_str mark = TX_STR(TX_GAME_MARK);
    tx_str rest = {text, length};
    for (size_t at; is_terminal(stream) && (at = tx_str_find(rest, mark)) != TX_NOWHERE;) {
        terminal_write(stream, rest.data, at);
        rest = tx_str_from(rest, at + mark.length);
    }
    terminal_write(stream, rest.data, rest.length);
}

/* Prints a value, in quotes if it is empty, has blanks at an end, holds a separator, or looks
 * like an expression. */
static void print_text(const char *text, const char *separators)
{
    size_t length = strlen(text);
    bool is_plain = length > 0 && !strpbrk(text, separators) && !strchr(" \"'", text[0]) &&
                    text[length - 1] != ' ' && !strchr(text, '{') && strcmp(text, ANSWER_NAME) != 0;
    const char *quote = is_plain ? "" : strchr(text, '"') ? "'" : "\"";
    fputs(quote, stdout);
    print_marked(stdout, text, length);
    fputs(quote, stdout);
}

static void print_float(double number)
{
    char text[TX_NUMBER_SIZE];
    tx_format_shortest_float(number, text);
    fputs(text, stdout);
}

static void print_lead(const char *word)
{
    terminal_styled(stdout, STYLE_FAINT, word);
    putchar(' ');
}

static void print_names(const workspace *space)
{
    const char *name = NULL;
    for (size_t i = 0; (name = tx_name_at(space->engine, i)); i++) {
        if (strcmp(name, ANSWER_NAME) == 0)
            continue;
        tx_result value = workspace_value(space, name);
        print_lead("let");
        terminal_puts(stdout, name);
        fputs(value.type == TX_VECTOR ? " = vec(" : " = ", stdout);
        print_result(stdout, &value);
        puts(value.type == TX_VECTOR ? ")" : "");
    }
}

typedef struct store_listing {
    const tx_state *state;
    tx_store store;
    const char *last_name; /* of the last line, or NULL */
    bool is_remarked;      /* the remark that it holds game text has been printed */
} store_listing;

static void print_variable(const store_listing *list, const tx_item *item)
{
    const tx_store_info *store = tx_describe_store(list->store);
    const char *quote = strpbrk(item->name, " =") ? "\"" : "";
    print_lead(":set");
    printf("%s%s", quote, store->prefix);
    terminal_puts(stdout, item->name);
    printf("%s = ", quote);
    if (store->kind == TX_SINGLE_VALUE)
        print_text(item->marked_text, "");
    else
        tx_get_typed(list->state, list->store, item->name, print_marked, stdout, NULL);
    putchar('\n');
}

/* A variable's whole line is printed at its first item. */
static void print_item(void *user, const tx_item *item)
{
    store_listing *list = user;
    if (item->name != list->last_name) {
        print_variable(list, item);
        *list = (store_listing){list->state, list->store, item->name, false};
    }
    bool has_marks = item->marked_length != item->length || item->marked_key != item->key;
    if (has_marks && !list->is_remarked && is_terminal(stdout))
        print_aside(stdout, "# that holds game text, whose placeholders are not expanded");
    list->is_remarked |= has_marks;
}

static void print_property(const tx_entity *entity, int property)
{
    tx_property_type type = tx_property_type_of(property);
    double number = tx_entity_number(entity, property);
    printf(" %s=", tx_property_name(property));
    if (type == TX_PROPERTY_TEXT)
        print_text(tx_entity_text(entity, property), " ,([{");
    else if (type == TX_PROPERTY_ID)
        printf("%X", (unsigned)number);
    else if (type == TX_PROPERTY_REAL)
        print_float(number);
    else
        printf("%.0f", number);
}

/* Properties that a new entity has anyway are left out. */
static void print_entity(const repl *shell, const tx_entity *entity)
{
    uint32_t id = tx_entity_id(entity);
    print_lead(id && id == tx_player(shell->space.state) ? ":me" : ":entity");
    printf("%X", id);
    for (int property = 0; tx_property_name(property); property++)
        if (property != tx_property("ID") && !tx_has_default(entity, property))
            print_property(entity, property);

    size_t count = 0;
    const tx_effect *effects = tx_entity_effects(entity, &count);
    for (size_t i = 0; i < count; i++) {
        printf("%s0x%X:", i ? "," : " Statuses=", effects[i].id);
        print_float(effects[i].timer);
        printf(":%d", effects[i].stack);
    }
    putchar('\n');
}

static void print_entities(const repl *shell)
{
    for (const tx_entity *each = NULL; (each = tx_entity_next(shell->space.state, each));)
        print_entity(shell, each);
}

static void print_party(const tx_state *state)
{
    uint32_t ids[TX_PARTY_SIZE];
    size_t count = tx_party_order(state, ids);
    if (count > 0)
        print_lead(":party");
    for (size_t i = 0; i < count; i++)
        printf("%X%s", ids[i], i + 1 < count ? ", " : "\n");
}

bool run_list(repl *shell, char *rest)
{
    (void)rest;
    print_names(&shell->space);
    for (tx_store store = 0; tx_describe_store(store); store++)
        tx_state_visit(shell->space.state, store, print_item,
                       &(store_listing){shell->space.state, store, NULL, false});
    print_entities(shell);
    print_party(shell->space.state);
    return true;
}

/* ---- :set and :unset ---- */

/* Points to `let` when :set is given a placeholder or `ans`. That is no error, as Triggernometry
 * too can store text and expand it on reading. Quotes show that it is meant, and silence the
 * note. */
static void hint_at_let(const repl *shell, const char *name, const char *value)
{
    tx_target where;
    bool is_answer = strcmp(value, ANSWER_NAME) == 0;
    if (strchr("\"'", *value) || !(is_answer || strstr(value, "${")) ||
        tx_find_target(shell->space.engine, name, &where, NULL) != TX_OK || where.is_entity)
        return;
    const char *prefix = tx_describe_store(where.store)->prefix;
    const char *quote = is_answer || is_template(value) ? "" : "\"";
    char *line =
        format_text(*prefix ? "let %s%.*s = %s%s%s" : "let ${%s%.*s} = %s%s%s", prefix,
                    (int)(where.end - where.start), name + where.start, quote, value, quote);
    char *hint = format_text(N_("to store its result, write: %.*s"), (int)strlen(line), line);
    diagnose((diagnostic){SEVERITY_NOTE, shell->place, .hint = hint},
             N_(":set stores the text as it is typed"));
    free(hint);
    free(line);
}

bool run_set(repl *shell, char *rest)
{
    if (!*rest)
        return run_list(shell, rest);
    tx_str name, value;
    tx_error error;
    if (!tx_split_setting(tx_str_of(rest), &name, &value))
        return repl_fail(shell, "expected :set NAME = VALUE");
    if (tx_assign_line(shell->space.vm, rest, &error) != TX_OK)
        return repl_fail(shell, "%s", error.message);
    char *whole_name = must_have(strndup(name.data, name.length));
    hint_at_let(shell, whole_name, value.data);
    free(whole_name);
    return true;
}

bool run_unset(repl *shell, char *rest)
{
    if (!*rest)
        return repl_fail(shell, "expected :unset NAME");
    tx_target where;
    tx_error error;
    rest = unquote(rest);
    if (tx_find_target(shell->space.engine, rest, &where, &error) != TX_OK)
        return repl_fail(shell, "%s", error.message);
    rest[where.end] = '\0';
    const char *name = rest + where.start;

    bool is_set = tx_size(shell->space.state, where.store, name, NULL, NULL);
    bool is_bound =
        where.store == TX_CAPTURES && tx_find_name(shell->space.engine, name, NULL) >= 0;
    if (!is_set && !is_bound)
        return repl_fail(shell, "there is no %s '%.60s'",
                         where.store == TX_CAPTURES ? N_("name or capture")
                                                    : tx_describe_store(where.store)->noun,
                         name);

    tx_unset(shell->space.state, where.store, name);
    if (is_bound)
        tx_unbind(shell->space.engine, name);
    return true;
}

/* ---- :entity, :me, :party and :remove ---- */

static bool change_entity(repl *shell, const char *key, const char *assignments, bool is_player)
{
    tx_error error;
    const tx_entity *entity = tx_edit_entity(shell->space.vm, key, is_player, assignments, &error);
    if (entity && is_terminal(stdout))
        print_entity(shell, entity);
    return entity || repl_fail(shell, "%s", error.message);
}

/* Cuts off what stands before the first PROPERTY=VALUE, so that a name needs no quotes. */
static char *take_key(char **rest)
{
    char *key = *rest;
    char *end = key;
    for (char *word = key; *word; word = end + strspn(end, BLANKS)) {
        size_t length = tx_word_length(tx_str_of(word));
        tx_str name, value;
        if (*word != '"' &&
            (*word == '=' || tx_split_assignment((tx_str){word, length}, &name, &value)))
            break;
        end = word + length;
    }
    if (end == key)
        return NULL;
    *rest = end + (*end ? 1 : 0);
    *end = '\0';
    return unquote(key);
}

static bool no_such_entity(const repl *shell, const char *key)
{
    return repl_fail(shell, "there is no entity '%.60s'", key);
}

bool run_entity(repl *shell, char *rest)
{
    if (!*rest) {
        print_entities(shell);
        return true;
    }
    const char *key = take_key(&rest);
    if (!key)
        return repl_fail(shell, "expected a name or an ID first, as in :entity Boss X=100");
    if (*rest)
        return change_entity(shell, key, rest, false);

    const tx_entity *entity = tx_entity_by_key(shell->space.state, key);
    if (entity)
        print_entity(shell, entity);
    return entity || no_such_entity(shell, key);
}

bool run_me(repl *shell, char *rest)
{
    if (*rest) {
        const char *key = take_key(&rest);
        return change_entity(shell, key, rest, true);
    }
    const tx_entity *player = tx_entity_find(shell->space.state, tx_player(shell->space.state));
    if (player)
        print_entity(shell, player);
    return player || repl_fail(shell, "there is no player yet; try :me X=100 Y=105");
}

bool run_party(repl *shell, char *rest)
{
    tx_state *state = shell->space.state;
    if (!*rest) {
        print_party(state);
        return true;
    }
    uint32_t ids[TX_PARTY_SIZE];
    size_t count = 0;
    tx_fields keys = tx_fields_of(tx_str_of(rest), ", ，", false);
    tx_error error;
    if (!tx_check_separators(&keys, &error))
        return repl_fail(shell, "%s", error.message);
    for (tx_str typed; tx_take_field(&keys, &typed);) {
        char *key = rest + (typed.data - rest);
        key[typed.length] = '\0';
        key = unquote(key);
        const tx_entity *member = tx_entity_by_key(state, key);
        if (!member || !tx_entity_id(member))
            return no_such_entity(shell, key);
        if (count == TX_PARTY_SIZE)
            return repl_fail(shell, "a party has at most %d members", TX_PARTY_SIZE);
        ids[count++] = tx_entity_id(member);
    }
    for (size_t i = 0; i < count; i++)
        tx_entity_set_number(tx_entity_find(state, ids[i]), tx_property("InParty"), 1, NULL);
    return tx_set_party_order(state, ids, count) == TX_OK;
}

bool run_remove(repl *shell, char *rest)
{
    const char *key = unquote(rest);
    const tx_entity *entity = *key ? tx_entity_by_key(shell->space.state, key) : NULL;
    if (!entity)
        return no_such_entity(shell, key);
    if (!tx_entity_id(entity))
        return repl_fail(shell, "an entity without an ID cannot be removed");
    return tx_entity_remove(shell->space.state, tx_entity_id(entity)) == TX_OK;
}
