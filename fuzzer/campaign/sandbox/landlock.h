/* Landlock: the kernel's rules on which files a process may change. They also keep it from tracing
 * any process but its own descendants. */
#pragma once

#include "fuzzer/base/error.h"

/* Fails with the cause if this kernel has no Landlock, or too old a one. */
bool landlock_check(Error *error);

/* Whether the rules also keep signals from reaching other processes, as from Linux 6.12. */
bool landlock_confines_signals(void);

/* From now on this thread and all that it starts can change only what is in the open `folder`. */
bool landlock_confine(int folder, Error *error);
