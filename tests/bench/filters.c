/* Entity filters against the same search written by hand in Lua, on LuaJIT's interpreter. */
#include <luajit-2.1/lauxlib.h>
#include <luajit-2.1/luajit.h>
#include <luajit-2.1/lualib.h>
#include <math.h>
#include <string.h>

#include "bench.h"

enum { ENTITIES = 50, SOUGHT = 4, SEARCHES = 2000, ROUNDS = 15, FIRST_NPC = 9000 };

/* The number n changes with every search, and selects one of the last few entities. */
static const struct filter {
    const char *trigex, *lua;
} filters[] = {
    {"BNpcID = ${n} && d(X, Y, 100, 100) > 1",
     "e.BNpcID == n and sqrt((e.X - 100)^2 + (e.Y - 100)^2) > 1"},
    {"d(X, Y, 100, 100) > 1 && BNpcID = ${n}",
     "sqrt((e.X - 100)^2 + (e.Y - 100)^2) > 1 and e.BNpcID == n"},
    {"Type = 2 && HP > 0 && BNpcID >= ${n}", "e.Type == 2 and e.HP > 0 and e.BNpcID >= n"},
    {"HasStatus(${n})", "has_status(e, n)"},
    {"Name == Add${n}", "e.Name == name"},
};

static void add_entities(tx_state *state, lua_State *lua)
{
    lua_createtable(lua, ENTITIES, 0);
    for (int i = 0; i < ENTITIES; i++) {
        const struct {
            const char *name;
            double value;
        } numbers[] = {{"BNpcID", FIRST_NPC + i},
                       {"Type", 2},
                       {"HP", 1000 + i},
                       {"X", 100 + 15 * sin(i)},
                       {"Y", 100 + 15 * cos(i)}};
        tx_entity *entity = must(tx_entity_add(state, 0x40000001 + (uint32_t)i, NULL));
        lua_newtable(lua);
        for (size_t k = 0; k < sizeof numbers / sizeof *numbers; k++) {
            tx_entity_set_number(entity, tx_property(numbers[k].name), numbers[k].value, NULL);
            lua_pushnumber(lua, numbers[k].value);
            lua_setfield(lua, -2, numbers[k].name);
        }
        tx_entity_set_text(entity, tx_property("Name"),
                           lua_pushfstring(lua, "Add%d", FIRST_NPC + i), TX_STRLEN, NULL);
        lua_setfield(lua, -2, "Name");
        tx_entity_set_effects(entity, &(tx_effect){(uint16_t)(FIRST_NPC + i), 0, 10}, 1, NULL);
        lua_rawseti(lua, -2, i + 1);
    }
    lua_setglobal(lua, "entities");
}

static void push_search(lua_State *lua, const char *test)
{
    const char *source = lua_pushfstring(
        lua,
        "local sqrt, entities = math.sqrt, entities "
        "for _, e in ipairs(entities) do e.statuses = {e.BNpcID} end "
        "local function has_status(e, id) local s = e.statuses "
        "for i = 1, #s do if s[i] == id then return true end end end "
        "return function(n) local name = %s for i = 1, #entities do local e = entities[i] "
        "if %s then return e.BNpcID end end end",
        strstr(test, "name") ? "'Add' .. n" : "nil", test);
    if (luaL_dostring(lua, source))
        die("LuaJIT: %s", lua_tostring(lua, -1));
}

static int sought(int search)
{
    return FIRST_NPC + ENTITIES - 1 - search % SOUGHT;
}

static double time_lua(lua_State *lua)
{
    double start = now_ns();
    for (int search = 0; search < SEARCHES; search++) {
        lua_pushvalue(lua, -1);
        lua_pushnumber(lua, sought(search));
        lua_call(lua, 1, 1);
        if (lua_tonumber(lua, -1) != sought(search))
            die("filters: LuaJIT found the wrong entity");
        lua_pop(lua, 1);
    }
    return (now_ns() - start) / SEARCHES;
}

static double time_trigex(tx_vm *vm, tx_state *state, const tx_program *program)
{
    char texts[SOUGHT][TX_NUMBER_SIZE];
    for (int i = 0; i < SOUGHT; i++)
        tx_format_number(sought(i), texts[i]);
    int slot = tx_capture_slot(state, "n", NULL);
    tx_error error;
    double start = now_ns(), found;
    for (int search = 0; search < SEARCHES; search++) {
        tx_set_capture(state, slot, texts[search % SOUGHT], TX_STRLEN, NULL);
        must_pass(tx_run_number(vm, program, &found, &error), &error);
        if (found != sought(search))
            die("filters: trigex found the wrong entity");
    }
    return (now_ns() - start) / SEARCHES;
}

void bench_filters(const options *chosen)
{
    tx_engine *engine = must(tx_engine_new(NULL));
    tx_state *state = must(tx_state_new(engine));
    tx_vm *vm = must(tx_vm_new(engine, state));
    lua_State *lua = must(luaL_newstate());
    luaL_openlibs(lua);
    luaJIT_setmode(lua, 0, LUAJIT_MODE_ENGINE | LUAJIT_MODE_OFF);
    add_entities(state, lua);

    printf("\nfilters: ns for a search of %d entities\n%-42s %8s %8s %6s\n", ENTITIES, "", "trigex",
           "luajit", "ratio");
    geometric_mean mean = {0};
    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++) {
        const char *source = lua_pushfstring(lua, "${_entity[%s].BNpcID}", filters[i].trigex);
        tx_program *program = must(tx_compile(engine, TX_FORMULA, source, TX_STRLEN, NULL));
        push_search(lua, filters[i].lua);
        double ours = INFINITY, theirs = INFINITY;
        for (int round = 0; round < (chosen->rounds ? chosen->rounds : ROUNDS); round++) {
            ours = fmin(ours, time_trigex(vm, state, program));
            theirs = fmin(theirs, time_lua(lua));
        }
        printf("%-42s %8.0f %8.0f %6.2f\n", filters[i].trigex, ours, theirs, theirs / ours);
        mean_add(&mean, theirs / ours);
        tx_program_free(program);
    }
    record_ratio("filters", "luajit-interpreter", mean_of(mean));
    lua_close(lua);
    tx_vm_free(vm);
    tx_state_free(state);
    tx_engine_free(engine);
}
