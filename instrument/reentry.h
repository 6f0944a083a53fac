/* Notices guest code that runs inside an operation of the host: a metamethod, a comparator, a
 * finalizer or a coroutine. Its steps are reported from deeper in the host's stack. */
#pragma once

#include "instrument/host_stack.h"

/* Call before counting a step that is reported from another frame than the one before it. */
void reentry_see_frame(const Frame *frame, const char *site);
