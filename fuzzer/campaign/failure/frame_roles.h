/* What a frame's function is for, judged by the target's code and never by the function's name.
 *
 * The first question about a frame may take a run of llvm-symbolizer; the answers are kept. */
#pragma once

#include "fuzzer/campaign/failure/symbolizer.h"

/* Whether it is the user's code. The C++ and Rust libraries are compiled into a target, and
 * instrumented with it, but their source lies with the compiler. */
bool frame_is_users(const Frame *frame);

/* Whether the function has at most that many edges of its own, without those that it inlines. */
bool frame_has_at_most(const Frame *frame, unsigned edges);

/* The rest need the next frame of the stack to follow this one in memory. */

/* Whether the function is called from more than one line. */
bool frame_is_shared(const Frame *frame);

/* Whether it was called by name, and not through a pointer. */
bool frame_was_called_directly(const Frame *frame);

bool frame_never_returns(const Frame *frame);

/* Whether the function reports guest steps, as an interpreter's dispatch loop does. */
bool frame_takes_steps(const Frame *frame);
