#include "builtins/function.h"

static const tx_function *const tables[] = {
    tx_arithmetic_functions, tx_logic_functions,  tx_angle_functions,
    tx_text_functions,       tx_vector_functions, tx_shape_functions,
};

const tx_function *tx_function_at(size_t index)
{
    for (size_t table = 0; table < TX_COUNT(tables); table++)
        for (const tx_function *row = tables[table]; row->topic.names; row++)
            if (index-- == 0)
                return row;
    return NULL;
}

/* Lower case for ASCII and for Θ, the one other letter in a name: CE 98 becomes CE B8. */
static char folded(tx_str name, size_t at)
{
    bool is_theta = name.data[at] == '\x98' && at > 0 && name.data[at - 1] == '\xCE';
    return (char)(is_theta ? '\xB8' : tx_ascii_lower(name.data[at]));
}

static bool same_name(tx_str a, tx_str b)
{
    if (a.length != b.length)
        return false;
    for (size_t at = 0; at < a.length; at++)
        if (a.data[at] != b.data[at] && folded(a, at) != folded(b, at))
            return false;
    return true;
}

/* The entry that has the name, or else the free one where it would go. */
static size_t entry_for(const tx_function_index *index, tx_str name)
{
    size_t at = 0;
    for (size_t i = 0; i < name.length; i++)
        at = at * 37 + ((unsigned char)name.data[i] | 0x20U);
    for (;; at++) {
        at %= TX_COUNT(index->entries);
        if (!index->entries[at].function || same_name(index->entries[at].name, name))
            return at;
    }
}

static void index_row(tx_function_index *index, const tx_function *row)
{
    for (tx_str names = tx_str_of(row->topic.names), name; tx_next_name(&names, &name);) {
        struct tx_function_entry *entry = &index->entries[entry_for(index, name)];
        if (!entry->function)
            *entry = (struct tx_function_entry){row, name};
    }
}

void tx_index_functions(tx_function_index *index)
{
    memset(index, 0, sizeof *index);
    for (size_t table = 0; table < TX_COUNT(tables); table++)
        for (const tx_function *row = tables[table]; row->topic.names; row++)
            index_row(index, row);
}

const tx_function *tx_find_function(const tx_function_index *index, tx_str name)
{
    return index->entries[entry_for(index, name)].function;
}

bool tx_is_added_name(const tx_function *function, tx_str name)
{
    for (tx_str names = tx_str_given(function->added, TX_STRLEN), added;
         tx_next_name(&names, &added);)
        if (added.data[0] == '*' || same_name(added, name))
            return true;
    return false;
}
