/* Fuzzes Lua itself: the input is a program. Its errors are normal; only crashes are findings. */
#include <lauxlib.h>
#include <lpcfuzz.h>

#include "sandbox.h"

static lua_State *lua;

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is libFuzzer's */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    lua = sandbox_open("");
    sandbox_seal((Budget){.steps = 20000, .work = 200000, .memory = 4 << 20}, NULL);
    return 0;
}

static int compile_and_run(lua_State *state) {
    const char *text = lua_touserdata(state, 1);
    if (luaL_loadbuffer(state, text, lua_tointeger(state, 2), "=input") == LUA_OK)
        lua_call(state, 0, 0);
    else
        LPC_REJECT();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    lua_pushlightuserdata(lua, (void *)data);
    lua_pushinteger(lua, (lua_Integer)size);
    sandbox_call(compile_and_run, 2);
    sandbox_reset();
    return 0;
}
