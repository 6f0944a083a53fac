/* The one Lua state of a harness: silent, bounded, and the same at the start of every run. */
#pragma once

#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

/* What one run may spend. `work` counts what libraries and the collector do between steps. */
typedef struct {
    int64_t steps, work;
    size_t memory;
} Budget;

/* Besides Lua's own statuses: the budget is spent, or the script called os.exit. */
enum { SANDBOX_STOPPED = -1 };

typedef void ThrowHandler(lua_State *thread, int status);
typedef int Task(lua_State *lua, const void *argument);

/* Until sandbox_seal, Lua files can be loaded, and modules are looked for in `folder`, which is
 * empty or ends in a slash. */
lua_State *sandbox_open(const char *folder);

/* Ends the loading. `on_throw` may be NULL; it hears of each error before the stack unwinds. */
void sandbox_seal(Budget budget, ThrowHandler *on_throw);

/* Undoes all that was done since sandbox_seal, and renews the budget. */
void sandbox_reset(void);

/* Returns the task's status, or SANDBOX_STOPPED. The task must catch Lua's errors itself. */
int sandbox_run(Task *task, const void *argument);

/* Calls `body` in protected mode, with the stack's top `count` values as arguments. An error is
 * left on the stack. After SANDBOX_STOPPED, the state is unusable until it is reset. */
int sandbox_call(lua_CFunction body, int count);

/* An id of a chunk's source that is the same wherever its folder is; 0 if it is not a file. */
uint64_t sandbox_file_id(const char *source);
