/* What the annotated interpreter calls. annotate.sh includes this at the end of lua.h. */
#ifndef LUA_HOOKS_H
#define LUA_HOOKS_H

#include <lua.h>
#include <stdint.h>
#include <stdio.h>

/* Lua's own settings: a fixed seed for hashing and sorting, and a silent print. */
#define luai_makeseed(L) 0x5eedU
#define l_randomizePivot() 0x5eedU
#undef lua_writestring
#undef lua_writeline
#define lua_writestring(text, size) ((void)(text), (void)(size))
#define lua_writeline() ((void)0)

#define FIXED_TIME 1700000000
#define FUNCTION_SERIAL(f) ((size_t)(uint32_t)((uintptr_t)(f) - (uintptr_t)lua_newstate))

/* For a hook whose own branches must not count as the interpreter's. */
#define HOOK __attribute__((noinline, no_sanitize("coverage")))

/* A unit of native work costs about as much as a step. */
enum { BYTES_PER_WORK = 64 };

/* sandbox.c. The first two leave the run, by longjmp, once its budget is spent. */
void hook_step(uint64_t unit, int pc, int opcode, ptrdiff_t height);
void hook_work(size_t amount);
void hook_throw(lua_State *lua, int status);
unsigned hook_serial(void);
FILE *hook_open(const char *path, const char *mode);

/* A new function's unit, or 0 if it is no part of a fixed guest. */
uint64_t hook_unit(const char *source);

/* An id of the running instruction, with room below it for a small number; 0 as for hook_unit. */
uint64_t hook_place(void);

/* patterns.c */
void hook_search(const char *text, size_t text_size, const char *word, size_t word_size);
void hook_mismatch(const char *text, const char *text_end, const char *pattern,
                   const char *pattern_end);

/* vm_hooks.h */
struct Proto;
void hook_compiled(struct Proto *function);
const void *hook_address(lua_State *lua, int index);

#endif
