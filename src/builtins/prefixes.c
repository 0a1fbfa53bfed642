/* The prefixes of placeholders: the v of ${v:name}. */
#include "builtins/call.h"

static const tx_method optional_answer = {.run = tx_ask_or_nothing},
                       yes_or_no = {.run = tx_ask_or_zero},
                       required_answer = {.run = tx_ask_or_fail};

/* The commonest come first, since a body that is parsed at run time searches from the top. */
/* clang-format off */
static const tx_prefix prefixes[] = {
    {{"v var", "name", "A scalar variable, or nothing if it is missing. With ! before this or any "
      "other variable's prefix, a missing variable is an error.", "${v:phase}", "2"},
     TX_PREFIX_VALUE, .store = TX_SCALARS},
    {{"n numeric", "formula", "A formula's result, to 15 significant digits.", "${n: 1/8}", "0.125"},
     .form = TX_PREFIX_NUMBER},
    {{"if", "formula ? yes : no", "One of two texts. Quote one that holds ? or :.",
      "${if: 2 > 1 ? in : out}", "in"}, .form = TX_PREFIX_CHOICE},
    {{"l lvar", "name[index] or name.method(args)", "An item or a method of a list.",
      "${l:order[1]}", "MT"}, TX_PREFIX_COLLECTION, .store = TX_LISTS},
    {{"f func", "function(args):text", "A string function.", "${f:toupper:go}", "GO"},
     .form = TX_PREFIX_FUNCTION},
    {{"env", "name", "A variable of the trigger's folder. The name ignores case.",
      "${env:x0}", "100"}, TX_PREFIX_VALUE, .store = TX_ENV},
    {{"d dvar", "name[key] or name.method(args)", "A value or a method of a dict.",
      "${d:side[7CD2]}", "in"}, TX_PREFIX_COLLECTION, .store = TX_DICTS},
    {{"t tvar", "name[column][row] or name.method(args)", "A cell or a method of a table.",
      "${t:spots[2][3]}", "90"}, TX_PREFIX_COLLECTION, .store = TX_TABLES},
    {{"?l ?lvar", "a, b, ... [index] or .method(args)", "A list that is written in place.",
      "${?l: N, W, S, E [2]}", "W"}, TX_PREFIX_TEMPORARY, .store = TX_LISTS},
    {{"?d ?dvar", "key = value, ... [key] or .method(args)", "A dict that is written in place.",
      "${?d: A1 = in, A2 = out [A2]}", "out"}, TX_PREFIX_TEMPORARY, .store = TX_DICTS},
    {{"?t ?tvar", "a, b | c, d [column][row] or .method(args)", "A table that is written in place.",
      "${?t: a, b | c, d [1][2]}", "c"}, TX_PREFIX_TEMPORARY, .store = TX_TABLES},
    {{"s string", "text", "The text as it stands.", "${s:a b}", "a b"}, .form = TX_PREFIX_TEXT},

    {{"trl tvarrl", "name[header][n]", "Cell n after the header, in the row that starts with it.",
      "${trl:spots[ST][1]}", "90"}, TX_PREFIX_COLLECTION, TX_TABLES, &tx_table_row_lookup},
    {{"tcl tvarcl", "name[header][n]", "Cell n below the header, in the column that starts with it.",
      "${tcl:spots[y][1]}", "85"}, TX_PREFIX_COLLECTION, TX_TABLES, &tx_table_column_lookup},
    {{"tdl tvardl", "name[column header][row header]", "The cell where a column and a row cross.",
      "${tdl:spots[y][ST]}", "110"}, TX_PREFIX_COLLECTION, TX_TABLES, &tx_table_cross_lookup},

    {{"pv pvar", "name", "v, in the persistent store.", "[${pv:nosuch}]", "[]"},
     TX_PREFIX_VALUE, .store = TX_PERSISTENT_SCALARS},
    {{"pl plvar", "name[index] or name.method(args)", "l, in the persistent store.",
      "${pl:nosuch.size}", "0"}, TX_PREFIX_COLLECTION, .store = TX_PERSISTENT_LISTS},
    {{"pd pdvar", "name[key] or name.method(args)", "d, in the persistent store.",
      "${pd:nosuch.get(mode, 1)}", "1"}, TX_PREFIX_COLLECTION, .store = TX_PERSISTENT_DICTS},
    {{"pt ptvar", "name[column][row] or name.method(args)", "t, in the persistent store.",
      "${pt:nosuch.height}", "0"}, TX_PREFIX_COLLECTION, .store = TX_PERSISTENT_TABLES},
    {{"ptrl ptvarrl", "name[header][n]", "trl, in the persistent store.", "[${ptrl:nosuch[a][1]}]",
      "[]"}, TX_PREFIX_COLLECTION, TX_PERSISTENT_TABLES, &tx_table_row_lookup},
    {{"ptcl ptvarcl", "name[header][n]", "tcl, in the persistent store.", "[${ptcl:nosuch[a][1]}]",
      "[]"}, TX_PREFIX_COLLECTION, TX_PERSISTENT_TABLES, &tx_table_column_lookup},
    {{"ptdl ptvardl", "name[column header][row header]", "tdl, in the persistent store.",
      "[${ptdl:nosuch[a][b]}]", "[]"},
     TX_PREFIX_COLLECTION, TX_PERSISTENT_TABLES, &tx_table_cross_lookup},

    {{"ev evar", "name", "1 if the scalar exists.", "${ev:phase}", "1"},
     TX_PREFIX_EXISTS, .store = TX_SCALARS},
    {{"el elvar", "name", "1 if the list exists.", "${el:order}", "1"},
     TX_PREFIX_EXISTS, .store = TX_LISTS},
    {{"ed edvar", "name", "1 if the dict exists.", "${ed:side}", "1"},
     TX_PREFIX_EXISTS, .store = TX_DICTS},
    {{"et etvar", "name", "1 if the table exists.", "${et:nosuch}", "0"},
     TX_PREFIX_EXISTS, .store = TX_TABLES},
    {{"epv epvar", "name", "1 if the persistent scalar exists.", "${epv:nosuch}", "0"},
     TX_PREFIX_EXISTS, .store = TX_PERSISTENT_SCALARS},
    {{"epl eplvar", "name", "1 if the persistent list exists.", "${epl:nosuch}", "0"},
     TX_PREFIX_EXISTS, .store = TX_PERSISTENT_LISTS},
    {{"epd epdvar", "name", "1 if the persistent dict exists.", "${epd:nosuch}", "0"},
     TX_PREFIX_EXISTS, .store = TX_PERSISTENT_DICTS},
    {{"ept eptvar", "name", "1 if the persistent table exists.", "${ept:nosuch}", "0"},
     TX_PREFIX_EXISTS, .store = TX_PERSISTENT_TABLES},

    {{"reg", "name", "From the host: a variable that a folder has registered.", "${reg:mode}", "safe"},
     TX_PREFIX_HOST, .method = &optional_answer},
    {{"!reg", "name", "reg, but an error if it is missing.", "${!reg:mode}", "safe"},
     TX_PREFIX_HOST, .method = &required_answer},
    {{"ereg", "name", "From the host: 1 if a folder has registered the variable.", "${ereg:mode}", "1"},
     TX_PREFIX_HOST, .method = &yes_or_no},
    {{"etext", "name", "From the host: 1 if the text overlay exists.", "${etext:timer}", "1"},
     TX_PREFIX_HOST, .method = &yes_or_no},
    {{"eimage", "name", "From the host: 1 if the image overlay exists.", "${eimage:map}", "0"},
     TX_PREFIX_HOST, .method = &yes_or_no},
    {{"ecallback", "name", "From the host: 1 if the named callback exists.", "${ecallback:mark}", "1"},
     TX_PREFIX_HOST, .method = &yes_or_no},
    {{"estorage", "key", "From the host: 1 if script storage has the key.", "${estorage:add}", "1"},
     TX_PREFIX_HOST, .method = &yes_or_no},
    {{"sfunc", "name(args)", "From the host: calls a function in script storage.",
      "${sfunc:add(1, 2)}", "3"}, TX_PREFIX_HOST, .method = &required_answer},
};
/* clang-format on */

const tx_prefix *tx_prefix_at(size_t index)
{
    return index < TX_COUNT(prefixes) ? &prefixes[index] : NULL;
}

static const tx_prefix *find(tx_str name)
{
    for (size_t i = 0; i < TX_COUNT(prefixes) && name.length > 0; i++) {
        const char *all = prefixes[i].topic.names;
        bool starts_alike = all[0] == tx_ascii_lower(name.data[0]); /* as all its aliases do */
        if (starts_alike && tx_is_named(all, name, false))
            return &prefixes[i];
    }
    return NULL;
}

const tx_prefix *tx_find_prefix(tx_str name, bool *is_required)
{
    const tx_prefix *prefix = find(name);
    *is_required = !prefix && tx_str_starts(name, TX_STR("!"));
    if (!*is_required)
        return prefix;
    prefix = find(tx_str_from(name, 1));
    bool is_variable = prefix && prefix->form <= TX_PREFIX_COLLECTION && prefix->store != TX_ENV;
    return is_variable ? prefix : NULL;
}
