/* What the kernel says of a process. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* In bytes; 0 if the process is gone. */
uint64_t private_memory(pid_t pid);

/* Whether a signal or a debugger has stopped it. */
bool process_is_stopped(pid_t pid);
