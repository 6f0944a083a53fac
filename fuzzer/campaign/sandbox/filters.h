/* The sandbox's seccomp filters. compile_filters.c makes them while lpcfuzz is built, so libseccomp
 * is linked into no target. A system call must pass every filter that its thread has. */
#pragma once

#include <linux/filter.h>

/* Where a filter speaks of a process, it has this number, which is replaced before it is loaded. */
enum { FILTER_SOME_PID = 0x7e57ab1e };

/* Lets through only the calls that cannot reach outside the worker, or that Landlock judges. */
extern const struct sock_fprog filter_base;

/* For the process that runs inputs: it may not fork, and may signal only itself. */
extern const struct sock_fprog filter_alone;

/* For a fork server and its children: they may not signal or trace the server, or signal a group.
 */
extern const struct sock_fprog filter_server;
