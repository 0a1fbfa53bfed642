#include "support/samples.h"

#include <string.h>

const sample samples[] = {
    {TX_FORMULA, "1.5 + 2 * 3", "7.5"},
    {TX_FORMULA, "x^2 + 2x - sin(0) + 1e-1", "11.35"},
    {TX_FORMULA, "rotate(v, 0) * 2 + vec(x, 1)", "8.5, 9"},
    {TX_FORMULA, "x > 2 ? twice(x) : twice(1/0)", "5"},
    {TX_FORMULA, "x && twice(1) || random(1, 1)", "1"},
    {TX_FORMULA, "IsPointInPolygon(0, 0, 9, 0, 9, 9, 0, 9, v) + MIN(x, 7, 8) + PI * 0", "3.5"},
    {TX_FORMULA, "（x × 2）÷ 4 − 1", "0.25"},
    {TX_FORMULA, "hex2dec(${id}) - 0x${id} + len(a, b)", "3"},
    {TX_FORMULA, "${neg}^2 + ${neg} - ${neg} %% 4", "-9"},
    {TX_FORMULA, "d(${v:xy}, 0, 0) + d(${_me.XY}, 103.5, 91.25)", "5"},
    {TX_FORMULA, "${v:sum} * 2", "5"},
    {TX_FORMULA, "(${v:nosuch} ?? 100) + (${word} == in) + (0${v:nosuch} ? 1 : -1)", "100"},
    {TX_FORMULA, "x == 2.5 && ${neg} == ${neg} && -${word} == -in", "1"},
    {TX_FORMULA, "${v:indirect} + 1", "-2"},
    {TX_FORMULA, "1 / (x - 2.5)", "!math"},
    {TX_FORMULA, "twice(x) / (${neg} + 3)", "!math"},
    {TX_FORMULA, "${word} + 1", "!unknown-name"},
    {TX_FORMULA, "${neg} ** 2", "!syntax"},
    {TX_FORMULA, "distanse(1)", "!unknown-name"},
    {TX_FORMULA, "v + 1", "!type"},
    {TX_TEMPLATE, "plain\ntext ¤{x}", "plain\ntext ${x}"},
    {TX_TEMPLATE, "${n: 1234567.5 / 1000} ${n: v / 2} ${n: 1/3}",
     "1234.5675 1.5, 2 0.333333333333333"},
    {TX_TEMPLATE, "${f:pick(${n: roundvec(v, 8)}): N, NW, W, SW, S, SE, E, NE}", "SE"},
    {TX_TEMPLATE, "${if: ${neg} < 0 ? ${word} : out} ${IF: x ? a : b}", "in a"},
    {TX_TEMPLATE, "${v:${word}}|${v:indirect}|${chat}|${f:length:${chat}}", "inner|-3|${v:sum}|8"},
    {TX_TEMPLATE, "${f:toupper:mini} ${f:tolower:MINI} ${f:INDEXOF(n):mini}", "MINI mini 2"},
    {TX_TEMPLATE, "${f:format(System.Double, n0):1234.5} ${f:format(System.Double, 0.00):${neg}}",
     "1,235 -3.00"},
    {TX_TEMPLATE, "${f:utctime(HH:mm):1700000000} ${f:hex2float:3FC00000}", "22:13 1.5"},
    {TX_TEMPLATE, "${f:length:${f:repeat(20000, -):${word}}}", "59999"},
    {TX_TEMPLATE, "${f:replace(i, ${word}):mini} ${f:slice(::-1):${word}}", "minnin ni"},
    {TX_TEMPLATE, "${f:pick(1):${v:xy}} ${f:${v:function}:a} ${f:padleft(0, 4):${word}}",
     "4 A 00in"},
    {TX_TEMPLATE, "${l:order[x]} ${l:order.join(+)} ${l:order.sum} ${l:order.max}",
     "2.5 1+2.5 3.5 2.5"},
    {TX_TEMPLATE, "${d:side[LIMIT]} ${d:side.joinall} ${t:grid[2][2]} ${t:grid.w}",
     "in limit=in b 2"},
    {TX_TEMPLATE, "${?l: a, b, ${word} [3]} ${?d: I=1, j=2 [i]} ${?t: a, b | c [1][2]}", "in 1 c"},
    {TX_TEMPLATE, "${env:id} ${pv:pulls} ${ev:sum} ${_since} ${_const[Port]}", "7 12 1 3 2019"},
    {TX_TEMPLATE, "${_me.Name} ${_entity[10FF0001].x, y} ${_entity[Ifrit].ID}",
     "Ifrit 103.5, 91.25 10FF0001"},
    {TX_TEMPLATE, "${_entity[X > 100].Name} ${_entity[40000001].Name}", "Ifrit Summoned"},
    {TX_TEMPLATE, "${f:dictreplace(i=${word}, n=m):${word}} ${f:replace(nn, n, true):n${word}nn}",
     "imm nin"},
    {TX_TEMPLATE, "${f:ord:${word}} ${f:chr:65, 6${env:id}} ${f:tofullwidth:${word}}",
     "105,110 AC ｉｎ"},
    {TX_TEMPLATE, "${f:trim(i):${word}} ${f:indicesof(n):${word}n} ${f:repeat(-2):${word}北}",
     "n 1,2 北ni北ni"},
    {TX_TEMPLATE, "${f:pick(1, ${word}):a in b} ${f:slice(${env:id}:0:-1):${word}北}", "b 北n"},
    {TX_TEMPLATE, "${?t: a, ${word} | c, d.hjoin(-, +)} ${?d: ${word}=1, b=2.joinkeys}",
     "a-in+c-d in,b"},
    {TX_TEMPLATE, "${f:format(System.Double, #.0):1,23${env:id}} ${f:utctime(yyyy):${env:id}}",
     "1237.0 1970"},
    {TX_TEMPLATE, "${_entity[Name == Ifrit && X > ${neg}].x, y} ${_const[Po${f:trim:rt}]}",
     "103.5, 91.25 2019"},
    {TX_TEMPLATE, "${!v:nosuch}", "!value"},
    {TX_TEMPLATE, "${nosuch:1}", "!unknown-name"},
#if TX_HAVE_PCRE2
    {TX_TEMPLATE, "${f:capture(${word}, last):(?i)I(?<last>\\w)} ${f:match(a):^${word}}", "n 0"},
    {TX_TEMPLATE, "${f:match(a):[${word}}", "!regex"},
#endif
};
const size_t sample_count = COUNT(samples);

static double twice(void *user, const double *args, size_t count)
{
    (void)user, (void)count;
    return 2 * args[0];
}

tx_status bind_sample_names(tx_engine *engine)
{
    tx_error error;
    if (tx_bind_number(engine, "x", &error) < 0 || tx_bind_vector(engine, "v", &error) < 0)
        return error.code;
    return tx_bind_function(engine, "twice", 1, 1, twice, NULL, NULL);
}

static tx_answer answer_special(void *user, const char *body, size_t length, tx_reply *reply)
{
    (void)user, (void)length;
    if (strcmp(body, "_const[Port]") != 0)
        return TX_NOT_FOUND;
    tx_reply_text(reply, "2019", TX_STRLEN);
    return TX_FOUND;
}

static tx_answer answer_entity(void *user, uint32_t id, tx_entity *entity)
{
    (void)user;
    if (id != 0x40000001)
        return TX_NOT_FOUND;
    tx_entity_set_number(entity, tx_property("ID"), id, NULL);
    tx_entity_set_text(entity, tx_property("Name"), "Summoned", TX_STRLEN, NULL);
    return TX_FOUND;
}

void prepare_sample_vm(tx_vm *vm)
{
    const double inputs[] = {2.5, 3, 4};
    memcpy(tx_vm_inputs(vm), inputs, sizeof inputs);
    tx_vm_set_host(vm,
                   &(tx_host){sizeof(tx_host), NULL, answer_special, answer_entity, NULL, NULL});
}

static tx_status add_values(tx_state *state)
{
    static const struct {
        tx_store store;
        const char *name, *text;
    } values[] = {
        {TX_CAPTURES, "id", "7CD2"},
        {TX_CAPTURES, "neg", "-3"},
        {TX_CAPTURES, "word", "in"},
        {TX_CAPTURES, "chat", "${v:sum}"},
        {TX_SCALARS, "xy", "3, 4"},
        {TX_SCALARS, "sum", "1 + 2"},
        {TX_SCALARS, "in", "inner"},
        {TX_SCALARS, "indirect", "${neg}"},
        {TX_SCALARS, "function", "toupper"},
        {TX_ENV, "ID", "7"},
        {TX_PERSISTENT_SCALARS, "pulls", "12"},
        {TX_SPECIALS, "_since", "3"},
    };
    tx_status status = TX_OK;
    for (size_t i = 0; !status && i < COUNT(values); i++)
        status = tx_set(state, values[i].store, values[i].name, values[i].text, TX_STRLEN, NULL);
    return status;
}

static tx_status add_collections(tx_state *state)
{
    tx_status status = tx_list_push(state, TX_LISTS, "order", "1", 1, NULL);
    status = status ? status : tx_list_push(state, TX_LISTS, "order", "2.5", 3, NULL);
    status = status ? status : tx_dict_set(state, TX_DICTS, "side", "limit", "in", 2, NULL);
    return status ? status : tx_table_set(state, TX_TABLES, "grid", 2, 2, "b", 1, NULL);
}

static tx_status add_player(tx_state *state)
{
    static const char *const values[][2] = {{"Name", "Ifrit"}, {"X", "103.5"}, {"Y", "91.25"}};
    tx_error error;
    tx_entity *me = tx_entity_add(state, 0x10FF0001, &error);
    tx_status status = me ? tx_set_player(state, 0x10FF0001) : error.code;
    for (size_t i = 0; !status && i < COUNT(values); i++)
        status = tx_entity_set_text(me, tx_property(values[i][0]), values[i][1], TX_STRLEN, NULL);
    return status;
}

tx_status fill_sample_state(tx_state *state)
{
    tx_status status = add_values(state);
    status = status ? status : add_collections(state);
    return status ? status : add_player(state);
}

plugin *open_with_samples(const tx_services *services)
{
    plugin *host = plugin_open(services);
    assert_int_equal(bind_sample_names(host->engine), TX_OK);
    assert_int_equal(fill_sample_state(host->state), TX_OK);
    prepare_sample_vm(host->vm);
    tx_vm_seed(host->vm, 1);
    return host;
}
