/* Where a fixed guest's values were thrown. Noted at the throw, since a script may throw anything,
 * and may overwrite an error's `stack` and `lineNumber`. */
#pragma once

#include "events.h"

/* Call before FILE is compiled. Keeps `path`. */
void traceback_open(duk_context *ctx, const char *path);

/* The sandbox's watchers. */
void traceback_add_function(const char *name, size_t instructions);
void traceback_add_instruction(Place place, unsigned line, bool is_branch);
void traceback_note_throw(duk_context *ctx);

/* Call at the start of each run. */
void traceback_forget_throws(void);

/* For the caught value on top of the stack: writes a line for each call in FILE that led to its
 * throw, and returns the number of the innermost such source line, or 0. */
unsigned traceback_write(duk_context *ctx, char *text, size_t size);
