/* What the annotated interpreter calls. annotate.sh includes this at the end of lua.h. */
#ifndef LUA_HOOKS_H
#define LUA_HOOKS_H

#include <lua.h>
#include <stdint.h>
#include <stdio.h>

#include "faults.h"

/* This is what LUAI_ASSERT does in the releases that have it, and it turns on the API's checks too.
 * As the macro takes no arguments, a failure quotes the source and not its expansion. */
#ifndef FIXED_GUEST
#undef NDEBUG
#include <assert.h>
#undef lua_assert
#define lua_assert assert

/* A setting of luaconf.h. With its million slots, no run could afford to overflow the stack. */
#undef LUAI_MAXSTACK
#define LUAI_MAXSTACK 5000
#endif

/* Lua 5.4 lets an allocator refuse any request but a free, even one that shrinks a block. */
#define FALLIBLE(allocate, context, block, old_size, size)                                         \
    ((size) > 0 && FAULT("alloc") ? NULL : (allocate)(context, block, old_size, size))

/* Lua's own settings: a fixed seed for hashing and sorting, and a silent print. */
#define luai_makeseed(L) 0x5eedU
#define l_randomizePivot() 0x5eedU
#undef lua_writestring
#undef lua_writeline
#define lua_writestring(text, size) ((void)(text), (void)(size))
#define lua_writeline() ((void)0)

#define FIXED_TIME 1700000000

/* For a hook whose own branches must not count as the interpreter's. */
#define HOOK __attribute__((noinline, no_sanitize("coverage")))

/* A unit of native work costs about as much as a step. */
enum { BYTES_PER_WORK = 64 };

/* sandbox.c. The first three leave the run, by longjmp, once its budget is spent. */
void hook_step(uint64_t unit, int pc, int opcode, ptrdiff_t height);
void hook_count_step(lpc_bool is_spent);
void hook_work(size_t amount);
void hook_throw(lua_State *lua, int status);
FILE *hook_open(const char *path, const char *mode);

/* Stands for an address, and is the same in every run. 0 only for NULL. */
size_t hook_identity(const void *address);

/* A new function's unit, or 0 if it is no part of a fixed guest. */
uint64_t hook_unit(const char *source);

/* An id of the running instruction, with room below it for a small number; 0 as for hook_unit. */
uint64_t hook_place(void);

/* patterns.c */
void hook_search(const char *text, size_t text_size, const char *word, size_t word_size);
void hook_mismatch(const char *text, const char *text_end, const char *pattern,
                   const char *pattern_end);

/* vm_hooks.h */
void describe_opcodes(void);

struct Proto;

#ifdef FIXED_GUEST

/* guest_hooks.h. Only this build adds a field to any of Lua's objects. */
#define UNIT_FIELD uint64_t unit;
void hook_compiled(struct Proto *function);
#define hook_freed(function) ((void)0)

#else

/* program_hooks.h */
#define UNIT_FIELD
#define hook_compiled(function) ((void)0)
void hook_freed(const struct Proto *function);
void forget_last_step(void);
int has_finalizers(lua_State *lua);

#endif

#endif
