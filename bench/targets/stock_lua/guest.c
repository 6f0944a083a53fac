/* Calls a script's fuzz(data) in an unmodified Lua. An uncaught error is the bug. */
#include <err.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdint.h>
#include <stdlib.h>

static lua_State *lua;

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is libFuzzer's */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    lua = luaL_newstate();
    luaL_requiref(lua, "_G", luaopen_base, 1);
    luaL_requiref(lua, "string", luaopen_string, 1);
    luaL_requiref(lua, "table", luaopen_table, 1);
    luaL_requiref(lua, "math", luaopen_math, 1);
    if (luaL_dostring(lua, "dofile, loadfile = nil") || luaL_dofile(lua, (*argv)[--*argc]))
        errx(2, "%s", lua_tostring(lua, -1));
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    lua_getglobal(lua, "fuzz");
    lua_pushlstring(lua, (const char *)data, size);
    if (lua_pcall(lua, 1, 0, 0) != LUA_OK) abort();
    return 0;
}
