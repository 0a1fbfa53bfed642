/* The state as the lines that would set it up again. */
#include <string.h>

#include "cli/json_text.h"
#include "cli/repl/repl.h"
#include "cli/state_file.h"
#include "cli/stores.h"
#include "cli/terminal.h"

/* In quotes if it is empty, has blanks at an end, or holds a separator. */
static void print_text(const char *text, const char *separators)
{
    size_t length = strlen(text);
    bool is_plain = length > 0 && !strpbrk(text, separators) && !strchr(" \"'", text[0]) &&
                    text[length - 1] != ' ';
    const char *quote = is_plain ? "" : strchr(text, '"') ? "'" : "\"";
    fputs(quote, stdout);
    terminal_puts(stdout, text);
    fputs(quote, stdout);
}

/* A text, number, list, dict or table. */
static void print_value(json_t *value, const char *separators)
{
    size_t index = 0;
    const char *key = NULL;
    json_t *item = NULL;
    if (json_is_string(value))
        print_text(json_string_value(value), separators);
    else if (json_is_number(value))
        json_write(stdout, value);
    json_object_foreach (value, key, item) {
        fputs(index++ ? ", " : "", stdout);
        print_text(key, ",=");
        putchar('=');
        print_value(item, ",");
    }
    json_array_foreach (value, index, item) {
        fputs(index == 0 ? "" : json_is_array(item) ? " | " : ", ", stdout);
        print_value(item, ",|");
    }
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

static void print_store(json_t *root, const store_info *store)
{
    json_t *section = store->is_persistent ? json_object_get(root, "persistent") : root;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(section, store->key), name, value) {
        const char *quote = strpbrk(name, " =") ? "\"" : "";
        print_lead(":set");
        printf("%s%s", quote, store->prefix);
        terminal_puts(stdout, name);
        printf("%s = ", quote);
        print_value(value, "");
        putchar('\n');
    }
}

static void print_effects(json_t *effects)
{
    size_t index = 0;
    json_t *effect = NULL;
    json_array_foreach (effects, index, effect) {
        printf("%s0x%X:", index ? "," : "",
               (unsigned)json_integer_value(json_object_get(effect, "ID")));
        json_write(stdout, json_object_get(effect, "Timer"));
        putchar(':');
        json_write(stdout, json_object_get(effect, "Stack"));
    }
}

void print_entity(const repl *shell, const tx_entity *entity)
{
    uint32_t id = (uint32_t)tx_entity_number(entity, tx_property("ID"));
    print_lead(id && id == tx_player(shell->space.state) ? ":me" : ":entity");
    printf("%X", id);

    json_t *members = entity_to_json(entity);
    json_object_del(members, "ID");
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (members, key, value) {
        printf(" %s=", key);
        if (json_is_array(value))
            print_effects(value);
        else
            print_value(value, " ,([{");
    }
    putchar('\n');
    json_decref(members);
}

void print_state(const repl *shell, const char *only_key)
{
    const tx_state *state = shell->space.state;
    json_t *root = state_to_json(state, &(name_list){0});
    if (!only_key) {
        print_names(&shell->space.names);
        for (size_t store = 0; store < STORE_COUNT; store++)
            print_store(root, &stores[store]);
    }
    if (!only_key || strcmp(only_key, "entities") == 0)
        for (const tx_entity *each = NULL; (each = tx_entity_next(state, each));)
            print_entity(shell, each);

    json_t *party = json_object_get(root, "party");
    if (party && (!only_key || strcmp(only_key, "party") == 0)) {
        print_lead(":party");
        print_value(party, "");
        putchar('\n');
    }
    json_decref(root);
}
