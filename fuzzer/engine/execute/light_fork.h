/* A fork without the C library's locking and handlers, which dirty pages on both sides. */
#pragma once

#include <sys/types.h>

/* Call on the thread that will fork, before a sandbox refuses the questions that this asks. */
void light_fork_prepare(void);

/* Only for a process in which no other thread can hold a lock. It is a plain fork if it was not
 * prepared, or if there is a sanitizer, which must hear of a fork. */
pid_t light_fork(void);
