/* The REPL's commands that show and change the state. */
#include <stdlib.h>
#include <string.h>

#include "cli/diagnostic.h"
#include "cli/repl/repl.h"
#include "cli/setup.h"
#include "cli/terminal.h"
#include "cli/words.h"
#include "state/state_file.h"
#include "state/stores.h"

/* ---- The state as the lines that would set it up again ---- */

/* In quotes if it is empty, has blanks at an end, holds a separator, or looks like an expression.
 */
static void print_text(const char *text, const char *separators)
{
    size_t length = strlen(text);
    bool is_plain = length > 0 && !strpbrk(text, separators) && !strchr(" \"'", text[0]) &&
                    text[length - 1] != ' ' && !strstr(text, "${") &&
                    strcmp(text, ANSWER_NAME) != 0;
    const char *quote = is_plain ? "" : strchr(text, '"') ? "'" : "\"";
    fputs(quote, stdout);
    terminal_puts(stdout, text);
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

static void print_names(const name_list *names)
{
    for (size_t i = 0; i < names->count; i++) {
        const bare_name *item = &names->items[i];
        if (strcmp(item->name, ANSWER_NAME) == 0)
            continue;
        print_lead("let");
        terminal_puts(stdout, item->name);
        fputs(item->value.type == TX_VECTOR ? " = vec(" : " = ", stdout);
        print_result(stdout, &item->value);
        puts(item->value.type == TX_VECTOR ? ")" : "");
    }
}

typedef struct store_listing {
    const tx_store_info *store;
    char *name; /* of the line that is open, or NULL */
} store_listing;

static void print_item(void *user, const tx_item *item)
{
    store_listing *list = user;
    tx_store_kind kind = list->store->kind;
    if (list->name && strcmp(list->name, item->name) == 0) {
        fputs(item->column == 1 ? " | " : ", ", stdout);
    } else {
        const char *quote = strpbrk(item->name, " =") ? "\"" : "";
        fputs(list->name ? "\n" : "", stdout);
        print_lead(":set");
        printf("%s%s", quote, list->store->prefix);
        terminal_puts(stdout, item->name);
        printf("%s = ", quote);
        free(list->name);
        list->name = must_have(strdup(item->name));
    }
    if (item->key && item->text) {
        print_text(item->key, ",=");
        putchar('=');
    }
    if (item->text)
        print_text(item->text, kind == TX_SINGLE_VALUE ? "" : kind == TX_DICT ? "," : ",|");
}

static void print_store(const tx_state *state, tx_store store)
{
    store_listing list = {&tx_stores[store], NULL};
    tx_state_visit(state, store, print_item, &list);
    fputs(list.name ? "\n" : "", stdout);
    free(list.name);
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
    uint32_t id = entity_id(entity);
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

void print_state(const repl *shell)
{
    print_names(&shell->space.names);
    for (tx_store store = 0; (int)store < TX_STORE_COUNT; store++)
        print_store(shell->space.state, store);
    print_entities(shell);
    print_party(shell->space.state);
}

/* ---- :set and :unset ---- */

/* Triggernometry too stores text as it is and expands it on reading, so this stays possible. Quotes
 * show that it is meant. */
static void hint_at_let(const repl *shell, target where, const char *value)
{
    bool is_answer = strcmp(value, ANSWER_NAME) == 0;
    if (where.is_entity || strchr("\"'", *value) || !(is_answer || strstr(value, "${")))
        return;
    const char *prefix = tx_stores[where.store].prefix;
    const char *quote = is_answer || is_template(value) ? "" : "\"";
    char *line = format_text(*prefix ? "let %s%s = %s%s%s" : "let ${%s%s} = %s%s%s", prefix,
                             where.name, quote, value, quote);
    char *hint = format_text(N_("to store its result, write: %.*s"), (int)strlen(line), line);
    diagnostic_print(stderr, &(diagnostic){.level = SEVERITY_NOTE,
                                           .place = shell->place,
                                           .message = N_(":set stores the text as it is typed"),
                                           .hint = hint});
    free(hint);
    free(line);
}

/* The "=" is optional, and a name with spaces goes in double quotes. */
bool run_set(repl *shell, char *rest)
{
    if (!*rest) {
        print_state(shell);
        return true;
    }
    char *end = rest + strcspn(rest, "=" BLANKS);
    if (*rest == '"' && strchr(rest + 1, '"'))
        end = strchr(rest + 1, '"') + 1;
    char *value = end + strspn(end, BLANKS);
    if (!*value || end == rest || starts_with(value, "＝"))
        return repl_fail(shell, "expected :set NAME = VALUE");
    value += *value == '=';
    *end = '\0';

    value = trim(value);
    target where;
    problem why;
    if (!read_target(&shell->space, unquote(rest), &where, &why))
        return repl_fail(shell, "%s", why.message);
    hint_at_let(shell, where, value);
    if (tx_holds_collections(where.store))
        note_full_width_comma(shell->place, value);
    bool is_single = !tx_holds_collections(where.store) && !where.is_entity;
    return set_value(&shell->space, where, is_single ? unquote(value) : value, &why) ||
           repl_fail(shell, "%s", why.message);
}

bool run_unset(repl *shell, char *rest)
{
    target where;
    if (!*rest)
        return repl_fail(shell, "expected :unset NAME");
    problem why;
    if (!read_target(&shell->space, unquote(rest), &where, &why))
        return repl_fail(shell, "%s", why.message);

    bool is_set = tx_size(shell->space.state, where.store, where.name, NULL, NULL);
    bool is_bound = where.store == TX_CAPTURES && names_find(&shell->space.names, where.name);
    if (!is_set && !is_bound)
        return repl_fail(shell, "there is no %s '%.60s'",
                         where.store == TX_CAPTURES ? N_("name or capture")
                                                    : tx_stores[where.store].noun,
                         where.name);

    tx_unset(shell->space.state, where.store, where.name);
    if (is_bound)
        workspace_unbind(&shell->space, where.name);
    return true;
}

/* ---- :entity, :me, :party and :remove ---- */

static bool change_entity(repl *shell, const char *key, char *assignments, bool is_player)
{
    problem why;
    if (key && !lacks_full_width(key, "=", &why))
        return repl_fail(shell, "expected PROPERTY=VALUE, not '%.60s'", key);
    word_list words = take_words(assignments);
    const tx_entity *entity = edit_entity(&shell->space, key, is_player, words, &why);
    free(words.words);
    if (entity && is_terminal(stdout))
        print_entity(shell, entity);
    return entity || repl_fail(shell, "%s", why.message);
}

/* Cuts off what stands before the first PROPERTY=VALUE, so that a name needs no quotes. */
static char *take_key(char **rest)
{
    char *key = *rest;
    char *end = key;
    for (char *word = key; *word; word = end + strspn(end, BLANKS)) {
        size_t length = word_length(word);
        if (*word != '"' && memchr(word, '=', length))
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

    const tx_entity *entity = find_entity(shell->space.state, key);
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
    for (char *key = NULL; (key = take_field(&rest, ','));) {
        key = unquote(key);
        const tx_entity *member = find_entity(state, key);
        if (!member || !entity_id(member))
            return no_such_entity(shell, key);
        if (count == TX_PARTY_SIZE)
            return repl_fail(shell, "a party has at most %d members", TX_PARTY_SIZE);
        ids[count++] = entity_id(member);
    }
    for (size_t i = 0; i < count; i++)
        tx_entity_set_number(tx_entity_find(state, ids[i]), tx_property("InParty"), 1, NULL);
    return tx_set_party_order(state, ids, count) == TX_OK;
}

bool run_remove(repl *shell, char *rest)
{
    const char *key = unquote(rest);
    const tx_entity *entity = *key ? find_entity(shell->space.state, key) : NULL;
    if (!entity)
        return no_such_entity(shell, key);
    if (!entity_id(entity))
        return repl_fail(shell, "an entity without an ID cannot be removed");
    return tx_entity_remove(shell->space.state, entity_id(entity)) == TX_OK;
}
