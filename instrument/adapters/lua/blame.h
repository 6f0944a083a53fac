/* Turns an uncaught error into a finding of the source line that is to blame. */
#pragma once

#include <lua.h>

/* Call before each run. */
void blame_forget(void);

/* Notes the line and the traceback, while there is a stack to read them from. */
void blame_note(lua_State *thread, int status);

/* The error that was noted last has not been caught. */
void blame_report(const char *message, size_t size);
