#include "cli/topics.h"

#include <stdio.h>
#include <string.h>

#include "cli/status.h"

const topic_group topic_groups[TOPIC_KIND_COUNT] = {
    [TX_TOPIC_FUNCTION] = {"functions", "Functions", "", "", true, TX_FORMULA},
    [TX_TOPIC_CONSTANT] = {"constants", "Constants", "", "", false, TX_FORMULA},
    [TX_TOPIC_PREFIX] = {"prefixes", "Prefixes", "${", "}", false, TX_TEMPLATE},
    [TX_TOPIC_STRING_FUNCTION] = {"strings", "String functions", "${f:", ":text}", true,
                                  TX_TEMPLATE},
    [TX_TOPIC_LIST_METHOD] = {"lists", "List methods", "${l:name.", "}", true, TX_TEMPLATE},
    [TX_TOPIC_DICT_METHOD] = {"dicts", "Dict methods", "${d:name.", "}", true, TX_TEMPLATE},
    [TX_TOPIC_TABLE_METHOD] = {"tables", "Table methods", "${t:name.", "}", true, TX_TEMPLATE},
    [TX_TOPIC_ENTITY_MEMBER] = {"entities", "Entity members", "${_me.", "}", true, TX_TEMPLATE},
    [TX_TOPIC_SPECIAL_NAME] = {"specials", "Special names", "${", "}", false, TX_TEMPLATE},
};

bool next_topic_name(const char **names, char name[TOPIC_NAME_SIZE])
{
    size_t length = strcspn(*names, " ");
    snprintf(name, TOPIC_NAME_SIZE, "%.*s", (int)length, *names);
    *names += length;
    *names += strspn(*names, " ");
    return length > 0;
}

char *topic_signature(tx_topic_kind kind, const tx_topic *topic)
{
    const topic_group *group = &topic_groups[kind];
    bool has_parentheses = group->is_called && (*topic->params || kind == TX_TOPIC_FUNCTION);
    const char *opening = has_parentheses ? "(" : kind == TX_TOPIC_PREFIX ? ":" : "";
    return format_text("%s%.*s%s%s%s%s", group->before, (int)strcspn(topic->names, " "),
                       topic->names, opening, topic->params, has_parentheses ? ")" : "",
                       group->after);
}
