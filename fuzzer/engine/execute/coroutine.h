/* Switches between stacks. swapcontext would make a system call each time, and a sanitizer takes
 * longjmp to mean that the frames which it leaves are gone, and stops checking their variables. */
#pragma once

/* Where a suspended stack goes on. */
typedef struct Continuation Continuation;

/* Makes a stack that forked processes share, so any of them can go on where another has stopped.
 * `entry` must not return. NULL if there is no memory. */
Continuation *coroutine_create_shared(void (*entry)(void));

/* Suspends the caller into `*from`, and goes on at `to`. Returns 1 when it is resumed, so that a
 * function with that answer can end in a tail call. */
__attribute__((visibility("hidden"))) int coroutine_switch(Continuation **from, Continuation *to);
