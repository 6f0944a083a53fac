/* lpcfuzz-lua FILE: fuzzes the input of a script's fuzz(data). Uncaught errors are findings. */
#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>

#include "blame.h"
#include "guest_file.h"
#include "sandbox.h"

#ifndef FIXED_GUEST
#error "compile this harness, and the interpreter for it, with -DFIXED_GUEST"
#endif

#ifdef LPC_FUZZ
#define MOST_STEPS INT64_MAX /* --max-steps decides */
#else
#define MOST_STEPS 1000000
#endif

static lua_State *lua;
static const char *path;
static char *folder;

/* The newline stays, and with it the numbering. */
static size_t interpreter_line_size(const char *text) {
    return *text == '#' ? strcspn(text, "\n") : 0;
}

static int load_script(lua_State *state) {
    const char *text = lua_touserdata(state, 1), *name = lua_pushfstring(state, "@%s", path);
    size_t size = lua_tointeger(state, 2), skipped = interpreter_line_size(text);
    if (luaL_loadbuffer(state, text + skipped, size - skipped, name) != LUA_OK) lua_error(state);
    lua_call(state, 0, 0);
    lua_pushglobaltable(state);
    lua_pushliteral(state, "fuzz");
    if (lua_rawget(state, -2) != LUA_TFUNCTION)
        luaL_error(state, "it must define a global `function fuzz(data)`");
    return 1;
}

/* An error may be any value; a table often has a `message`. */
static int spell_error(lua_State *state) {
    if (lua_istable(state, 1) && luaL_getmetafield(state, 1, "__tostring") == LUA_TNIL &&
        lua_getfield(state, 1, "message") == LUA_TSTRING)
        return 1;
    luaL_tolstring(state, 1, NULL);
    return 1;
}

static const char *error_message(size_t *size) {
    static const char unknown[] = "an error that has no text";
    if (lua_type(lua, -1) == LUA_TSTRING || sandbox_call(spell_error, 1) == LUA_OK)
        return lua_tolstring(lua, -1, size);
    *size = sizeof unknown - 1;
    return unknown;
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    size_t size;
    char *text =
        guest_file_take(argc, argv, "usage: lpcfuzz run lpcfuzz-lua -- SCRIPT.lua", &path, &size);
    const char *slash = strrchr(path, '/');
    folder = strndup(path, slash ? slash + 1 - path : 0);
    lua = sandbox_open(folder);
    lua_pushlightuserdata(lua, text);
    lua_pushinteger(lua, (lua_Integer)size);
    int status = sandbox_call(load_script, 2);
    free(text);
    if (status != LUA_OK) {
        fprintf(stderr, "cannot load %s: %s\n", path,
                status == SANDBOX_STOPPED ? "its top level exits or does not end"
                                          : error_message(&size));
        exit(2);
    }
    sandbox_seal((Budget){.steps = MOST_STEPS, .work = 4000000, .memory = 64 << 20}, blame_note);
    return 0;
}

static int call_fuzz(lua_State *state) {
    lua_pushvalue(state, 1);
    lua_pushlstring(state, lua_touserdata(state, 2), lua_tointeger(state, 3));
    lua_call(state, 1, 0);
    return 0;
}

/* The stack of the saved state holds just the script's function. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    blame_forget();
    lua_pushlightuserdata(lua, (void *)data);
    lua_pushinteger(lua, (lua_Integer)size);
    int status = sandbox_call(call_fuzz, 3);
    if (status != LUA_OK && status != SANDBOX_STOPPED) {
        const char *message = error_message(&size);
        blame_report(message, size);
    }
    sandbox_reset();
    return 0;
}
