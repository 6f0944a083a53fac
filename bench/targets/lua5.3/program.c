/* Fuzzes Lua 5.3 with the least that a newcomer would write. The input is a program. */
#include <lauxlib.h>
#include <lpcfuzz.h>
#include <lpcfuzz/heap.h>
#include <lualib.h>
#include <setjmp.h>
#include <stdlib.h>

#define UNTRACED __attribute__((noinline, no_sanitize("coverage")))

enum { BUDGET = 20000, MEMORY = 4 << 20 };

static const luaL_Reg libraries[] = {
    {"_G", luaopen_base},       {"coroutine", luaopen_coroutine}, {"table", luaopen_table},
    {"string", luaopen_string}, {"math", luaopen_math},           {"utf8", luaopen_utf8},
};

static lua_State *lua;
static int budget;
static jmp_buf way_out;

/* The interpreter calls this. It does not raise an error, which a script could catch. */
UNTRACED void spend(void) {
    if (--budget < 0) longjmp(way_out, 1);
}

/* Lua 5.3 may assume that shrinking a block never fails. */
static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    (void)context;
    if (block && size <= old_size) return lpc_heap_resize_no_fault(block, size);
    return lpc_heap_resize(block, size);
}

/* NOLINTNEXTLINE(misc-unused-parameters,readability-non-const-parameter) */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    budget = BUDGET;
    lua = lua_newstate(allocate, NULL);
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
        luaL_requiref(lua, libraries[i].name, libraries[i].func, 1);
        lua_pop(lua, 1);
    }
    if (luaL_dostring(lua, "dofile, loadfile = nil; collectgarbage()")) abort();
    lpc_heap_save(MEMORY);
    return 0;
}

static void compile_and_run(const char *text, size_t size) {
    if (luaL_loadbuffer(lua, text, size, "=input") != LUA_OK)
        LPC_REJECT();
    else if (lua_pcall(lua, 0, 0, 0) != LUA_OK)
        LPC_ERROR();
    lua_close(lua);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    budget = BUDGET;
    srand(1);
    if (setjmp(way_out))
        LPC_ERROR();
    else
        compile_and_run((const char *)data, size);
    lpc_heap_restore();
    return 0;
}
