/* Processes that end together: nothing that a supervisor starts outlives it, even by SIGKILL. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

bool signal_is_ignored(int number);

/* Makes this process a supervisor: it adopts orphans, and takes signals only in children_wait. */
void children_init(void);

/* Makes one more signal count as the user's asking to stop. */
void children_await(int number);

/* Forks a child in a process group of its own. The parent keeps `*lifeline` open. */
pid_t children_fork(int *lifeline);

/* In such a child: undoes children_init, for a target's sake. */
void children_restore_signals(void);

bool children_has_ended(pid_t child);

/* Kills the child's group, and returns the child's wait status. */
int children_end(pid_t child, int lifeline);

/* Sleeps until a child ends or rings, or for this long. */
void children_wait(double seconds);

/* If this signal is one that asks to stop, counts it as received. */
bool children_take_as_interruption(int number);

/* How often the user has asked to stop. */
unsigned children_interruptions(void);

/* The signal of the latest request, or 0; and the same, forgetting that there was any. */
int children_last_interruption(void);
int children_take_interruption(void);

/* Ends this process as a child with that wait status ended. */
_Noreturn void children_end_like(int status);

/* Collects the orphans that have ended; or kills all that remain, and collects those. */
void children_reap_orphans(void);
void children_end_orphans(void);
