/* Fuzzes Lua itself: the input is a program. Its errors are normal; only crashes are findings. */
#include <lauxlib.h>
#include <lpcfuzz.h>

#include "hooks.h"
#include "sandbox.h"

typedef struct {
    const char *text;
    size_t size;
} Program;

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is libFuzzer's */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    sandbox_open("");
    sandbox_seal((Budget){.steps = 20000, .work = 200000, .memory = 4 << 20}, NULL);
    return 0;
}

/* Not a Lua function, which the program could get from debug.getinfo and call with any values. */
static int compile_and_run(lua_State *lua, const void *argument) {
    const Program *program = argument;
    int status = luaL_loadbuffer(lua, program->text, program->size, "=input");
    if (status == LUA_OK)
        status = lua_pcall(lua, 0, 0, 0);
    else if (status != LUA_ERRMEM)
        LPC_REJECT();
    /* Closing frees the libraries too, so it is paid for only when it would run guest code. */
    if (has_finalizers(lua)) lua_close(lua);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    forget_last_step();
    if (sandbox_run(compile_and_run, &(Program){(const char *)data, size}) != LUA_OK) LPC_ERROR();
    sandbox_reset();
    return 0;
}
