/* Finding a row among the tables of its kind. */
#include "builtins/call.h"

enum { MOST_TABLES = 8 };

static const tx_method_table *const tables[][MOST_TABLES + 1] = {
    [TX_TOPIC_STRING_FUNCTION] = {&tx_cutting_functions, &tx_search_functions,
                                  &tx_building_functions, &tx_character_functions,
                                  &tx_number_functions, &tx_regex_functions, &tx_format_functions,
                                  &tx_time_functions},
    [TX_TOPIC_LIST_METHOD] = {&tx_list_methods},
    [TX_TOPIC_DICT_METHOD] = {&tx_dict_methods},
    [TX_TOPIC_TABLE_METHOD] = {&tx_table_methods},
    [TX_TOPIC_ENTITY_MEMBER] = {&tx_stored_properties, &tx_derived_properties, &tx_job_properties,
                                &tx_entity_methods},
    [TX_TOPIC_SPECIAL_NAME] = {&tx_special_names},
};

const tx_method *tx_method_at(tx_topic_kind kind, size_t index)
{
    if ((size_t)kind >= TX_COUNT(tables))
        return NULL;
    for (const tx_method_table *const *table = tables[kind]; *table; table++) {
        if (index < (*table)->count)
            return &(*table)->rows[index];
        index -= (*table)->count;
    }
    return NULL;
}

static bool is_among(const char *names, tx_str name, bool exactly)
{
    for (const char *alias = names;; alias++) {
        size_t same = 0;
        while (same < name.length && alias[same] > ' ' &&
               (exactly ? alias[same] == name.data[same]
                        : tx_ascii_lower(alias[same]) == tx_ascii_lower(name.data[same])))
            same++;
        if (same == name.length && alias[same] <= ' ')
            return true;
        alias = strchr(alias + same, ' ');
        if (!alias)
            return false;
    }
}

const tx_method *tx_find_method(tx_topic_kind kind, tx_str name)
{
    bool is_special = kind == TX_TOPIC_SPECIAL_NAME;
    if ((size_t)kind >= TX_COUNT(tables) || (is_special && !tx_str_starts(name, TX_STR("_"))))
        return NULL;
    for (const tx_method_table *const *table = tables[kind]; *table; table++)
        for (size_t i = 0; i < (*table)->count; i++)
            if (is_among((*table)->rows[i].topic.names, name, is_special))
                return &(*table)->rows[i];
    return NULL;
}
