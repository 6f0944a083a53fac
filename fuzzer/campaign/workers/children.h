/* A supervisor's child processes and signals. No child outlives its supervisor, even if that is
 * killed with SIGKILL. An interruption is a signal that asks to stop, such as SIGINT. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

bool signal_is_ignored(int number);

/* Makes this process a supervisor: it adopts orphans, and takes signals only in children_wait. */
void children_init(void);

/* Makes one more signal count as an interruption. */
void children_await(int number);

/* Forks a child in a process group of its own. `*lifeline` is the end of a pipe that the parent
 * must keep open: when it closes, the kernel kills the whole group. */
pid_t children_fork(int *lifeline);

/* In such a child: undoes children_init, for a target's sake. */
void children_restore_signals(void);

bool children_has_ended(pid_t child);

/* Kills the child's group, and returns the child's wait status. */
int children_end(pid_t child, int lifeline);

/* Sleeps for this long, or until a child ends or sends SIGCHLD, or an interruption comes. */
void children_wait(double seconds);

/* If this signal is one that asks to stop, counts it as an interruption and returns true. */
bool children_take_as_interruption(int number);

/* How often the user has asked to stop. */
unsigned children_interruptions(void);

/* How often this process has been continued after a stop. */
unsigned children_continuations(void);

/* Both give the signal of the latest interruption, or 0. The second also resets the count. */
int children_last_interruption(void);
int children_take_interruption(void);

/* Ends this process as a child with that wait status ended. */
_Noreturn void children_end_like(int status);

/* An orphan is a descendant whose parent has died. The first collects those that have ended. The
 * second kills the rest too. */
void children_reap_orphans(void);
void children_end_orphans(void);
