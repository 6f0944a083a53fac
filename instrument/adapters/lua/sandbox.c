#include "sandbox.h"

#include <errno.h>
#include <lauxlib.h>
#include <lpcfuzz.h>
#include <lpcfuzz/heap.h>
#include <lualib.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "hooks.h"

enum { LOADING_BUDGET = 200 * 1000 * 1000 };

/* The hooks are called with no context. */
static struct {
    lua_State *lua;
    const char *folder;
    bool is_sealed, is_running;
    Budget budget, left;
    unsigned functions;
    uint64_t unit, pc;
    ThrowHandler *on_throw;
    jmp_buf way_out;
} sandbox = {.left = {.steps = LOADING_BUDGET, .work = LOADING_BUDGET}};

static const luaL_Reg libraries[] = {
    {LUA_GNAME, luaopen_base},          {LUA_LOADLIBNAME, luaopen_package},
    {LUA_COLIBNAME, luaopen_coroutine}, {LUA_TABLIBNAME, luaopen_table},
    {LUA_OSLIBNAME, luaopen_os},        {LUA_STRLIBNAME, luaopen_string},
    {LUA_MATHLIBNAME, luaopen_math},    {LUA_UTF8LIBNAME, luaopen_utf8},
    {LUA_DBLIBNAME, luaopen_debug},
};

/* The rest of the debug library is documented as able to crash the interpreter. */
static const char prelude[] =
    "local folder, stop = ...\n"
    "local function keep(library, names)\n"
    "  for name in pairs(library) do\n"
    "    if not names:find(' ' .. name .. ' ') then library[name] = nil end\n"
    "  end\n"
    "end\n"
    "keep(os, ' clock date difftime time ')\n"
    "keep(debug, ' gethook getinfo sethook traceback ')\n"
    "os.exit, os.getenv = stop, function() return nil end\n"
    "local function same(file) return file end\n"
    "local sink = {write = same, flush = same, setvbuf = same}\n"
    "io = {stdout = sink, stderr = sink, write = function() return sink end}\n"
    "io.flush, io.open = io.write, function() return nil, 'no files while fuzzing' end\n"
    "package.loaded.io, package.cpath = io, ''\n"
    "package.path = folder .. '?.lua;' .. folder .. '?/init.lua'\n"
    "package.searchers[3], package.searchers[4] = function()\n"
    "  return 'only Lua modules can be required, and only while the script loads'\n"
    "end\n";

/* Not by a Lua error, which a script could catch, or outlive in a handler or a finalizer. */
HOOK static void stop(void) {
    if (sandbox.is_running) longjmp(sandbox.way_out, 1);
}

HOOK void hook_step(uint64_t unit, int pc, int opcode, ptrdiff_t height) {
    sandbox.unit = unit;
    sandbox.pc = pc;
    if (--sandbox.left.steps < 0) stop();
    if (LPC_STEP(unit, pc, opcode, height) && sandbox.is_sealed) stop();
}

HOOK void hook_count_step(lpc_bool is_spent) {
    if (--sandbox.left.steps < 0 || is_spent) stop();
}

HOOK uint64_t hook_place(void) {
    return sandbox.is_sealed && sandbox.unit ? sandbox.unit << 32 | sandbox.pc << 10 : 0;
}

HOOK void hook_work(size_t amount) {
    if ((sandbox.left.work -= (int64_t)amount) < 0) stop();
}

HOOK void hook_throw(lua_State *lua, int status) {
    if (sandbox.on_throw && status != LUA_YIELD) sandbox.on_throw(lua, status);
}

/* A thread starts a little way into its block. What is in no block is a C function. */
HOOK size_t hook_identity(const void *address) {
    if (!address) return 0;
    size_t id = lpc_heap_block_id(address);
    if (!id) id = lpc_heap_block_id((const char *)address - LUA_EXTRASPACE);
    return id ? id : (uint32_t)((uintptr_t)address - (uintptr_t)lua_newstate) | 1;
}

FILE *hook_open(const char *path, const char *mode) {
    errno = EPERM;
    return sandbox.is_sealed ? NULL : fopen(path, mode);
}

HOOK uint64_t sandbox_file_id(const char *source) {
    if (*source++ != '@') return 0;
    size_t shared = 0;
    while (sandbox.folder[shared] && sandbox.folder[shared] == source[shared]) shared++;
    if (!sandbox.folder[shared]) source += shared;
    return lpc_unit_id(source, strlen(source)) | 1;
}

HOOK uint64_t hook_unit(const char *source) {
    uint64_t file = sandbox.is_sealed ? 0 : sandbox_file_id(source);
    return file ? file + sandbox.functions++ : 0;
}

HOOK static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    (void)context, (void)old_size;
    void *resized = lpc_heap_resize_no_fault(block, size);
    if (resized) hook_work(1 + size / BYTES_PER_WORK);
    return resized;
}

static int exit_script(lua_State *lua) {
    (void)lua;
    stop();
    return 0;
}

lua_State *sandbox_open(const char *folder) {
    setenv("TZ", "UTC0", 1);
    tzset();
    describe_opcodes();
    sandbox.folder = folder;
    lua_State *lua = sandbox.lua = lua_newstate(allocate, NULL);
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
        luaL_requiref(lua, libraries[i].name, libraries[i].func, true);
        lua_pop(lua, 1);
    }
    if (luaL_loadbuffer(lua, prelude, sizeof prelude - 1, "=sandbox") != LUA_OK) abort();
    lua_pushstring(lua, folder);
    lua_pushcfunction(lua, exit_script);
    lua_call(lua, 2, 0);
    return lua;
}

void sandbox_seal(Budget budget, ThrowHandler *on_throw) {
    lua_gc(sandbox.lua, LUA_GCCOLLECT);
    lpc_heap_save(budget.memory);
    sandbox.is_sealed = true;
    sandbox.left = sandbox.budget = budget;
    sandbox.on_throw = on_throw;
}

void sandbox_reset(void) {
    lpc_heap_restore();
    sandbox.left = sandbox.budget;
}

int sandbox_run(Task *task, const void *argument) {
    volatile int status = SANDBOX_STOPPED;
    sandbox.is_running = true;
    if (!setjmp(sandbox.way_out)) status = task(sandbox.lua, argument);
    sandbox.is_running = false;
    return status;
}

static int call_protected(lua_State *lua, const void *count) {
    return lua_pcall(lua, *(const int *)count, LUA_MULTRET, 0);
}

int sandbox_call(lua_CFunction body, int count) {
    lua_pushcfunction(sandbox.lua, body);
    lua_insert(sandbox.lua, -count - 1);
    return sandbox_run(call_protected, &count);
}
