/* LuaJIT through its C API, with the JIT on. */
#include <luajit-2.1/lauxlib.h>
#include <luajit-2.1/lualib.h>
#include <stdio.h>
#include <string.h>

#include "bench.h"

/* Upvalues are quicker than fields of the global `math`. The functions are notation.c's helpers. */
static const char prelude[] =
    "local abs, atan2, ceil, cos, exp, floor, fmod = math.abs, math.atan2, math.ceil, "
    "math.cos, math.exp, math.floor, math.fmod "
    "local log, max, min, pi, sin, sqrt, tan = math.log, math.max, math.min, "
    "math.pi, math.sin, math.sqrt, math.tan "
    "local function sign(a) return a > 0 and 1 or a < 0 and -1 or 0 end "
    "local function hypot(a, b) return sqrt(a * a + b * b) end "
    "local function roundir(h, n) "
    "return floor((h / (2 * pi) + 0.5) * abs(n) + (n < 0 and 0 or 0.5)) % abs(n) end "
    "local function roundvec(x, y, n) return roundir(atan2(x, y), n) end "
    "local function dir2rad(k, n) "
    "return 2 * pi * ((k + (n < 0 and 0.5 or 0)) / abs(n) % 1) - pi end "
    "local function relangle(a, b) return (b - a + pi) % (2 * pi) - pi end "
    "local function inray(x, y, h, w) local s, c = sin(h), cos(h) "
    "return abs(x * c - y * s) <= w and x * s + y * c >= 0 and 1 or 0 end ";

static void list_parameters(unsigned uses, char text[2 * INPUT_COUNT])
{
    size_t length = 0;
    FOR_USED (input, uses) {
        text[length++] = INPUT_NAMES[input];
        text[length++] = ',';
    }
    text[length ? length - 1 : 0] = '\0';
}

/* Leaves the function at index 1 of the stack. */
static void *prepare_function(const char *form, unsigned uses)
{
    char parameters[2 * INPUT_COUNT];
    list_parameters(uses, parameters);
    lua_State *lua = must(luaL_newstate());
    luaL_openlibs(lua);
    const char *source =
        lua_pushfstring(lua, "%s return function(%s) return %s end", prelude, parameters, form);
    if (luaL_dostring(lua, source))
        die("LuaJIT: %s", lua_tostring(lua, -1));
    lua_remove(lua, 1);
    return lua;
}

/* Leaves at index 1 the least source that makes the function. With no libraries open, the
 * collector has little else to visit. */
static void *prepare_source(const char *form, unsigned uses)
{
    char parameters[2 * INPUT_COUNT];
    list_parameters(uses, parameters);
    lua_State *lua = must(luaL_newstate());
    lua_pushfstring(lua, "local %s=... return %s", parameters, form);
    return lua;
}

static void release(void *prepared)
{
    lua_close(prepared);
}

TIMING_LOOP number_loop(void *prepared, unsigned uses, table data)
{
    lua_State *lua = prepared;
    for (size_t row = 0; row < data.rows; row++) {
        lua_pushvalue(lua, 1);
        FOR_USED (input, uses)
            lua_pushnumber(lua, data.numbers[input][row]);
        lua_call(lua, __builtin_popcount(uses), 1);
        data.results[row] = lua_tonumber(lua, -1);
        lua_settop(lua, 1);
    }
}

DEFINE_RUN(run_numbers, number_loop)

/* The collector frees the functions, in its own steps along the way. */
static void run_compiler(void *prepared, unsigned uses, const table *data)
{
    (void)uses;
    lua_State *lua = prepared;
    size_t length;
    const char *source = lua_tolstring(lua, 1, &length);
    for (size_t row = 0; row < data->rows; row++) {
        data->results[row] = luaL_loadbuffer(lua, source, length, "=") == 0;
        lua_settop(lua, 1);
    }
}

const peer luajit_scalar = {"luajit", prepare_function, run_numbers, release};
const peer luajit_compile = {"luajit", prepare_source, run_compiler, release};
