/* Runs its input in the system's Lua, with all of its libraries. */
#include <lauxlib.h>
#include <lualib.h>
#include <stdint.h>
#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    if (luaL_loadbufferx(lua, (const char *)data, size, "input", "t") || lua_pcall(lua, 0, 0, 0))
        puts(lua_tostring(lua, -1));
    lua_close(lua);
    fflush(stdout);
    return 0;
}
