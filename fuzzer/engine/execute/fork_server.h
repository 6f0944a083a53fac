/* Runs a program that has its own main, in children of a process that stays as it was.
 *
 * A child usually runs one input and exits. One in persistent mode runs many, and switching
 * processes for each would cost far more than most runs. So the engine is a coroutine on a stack in
 * shared memory, like the rest of its state, and goes on in whichever process has ended the run: in
 * the child after a turn of its loop, and in the server after the child's exit. */
#pragma once

#include <sched.h>

#include "fuzzer/base/files.h"
#include "fuzzer/engine/execute/coroutine.h"
#include "fuzzer/engine/execute/heap_watch.h"

typedef struct {
    Continuation *engine; /* NULL while the engine runs */
    bool expects_loop;    /* the next child is likely to reach __AFL_LOOP */
    uint64_t forks;
    cpu_set_t allowed_cores;
    void (*prepare_child)(void); /* optional: called in each child, before the program goes on */
} ForkServer;

/* `engine` does the worker's job, and does not return. */
bool fork_server_start(ForkServer *server, void (*engine)(void), Error *error);

/* Starts the engine, and returns in each child. When a child fails, this process ends too, so the
 * supervisor has one kind of death to deal with. */
void fork_server_serve(ForkServer *server, Recorder *recorder, HeapWatch *heap);

/* For the engine: has the program run the input, and returns if that ends well. */
void fork_server_run(ForkServer *server, Recorder *recorder, Bytes input);

/* For a child: ends this run, and returns 1 when the engine has delivered the next input. */
int fork_server_yield(ForkServer *server, const Recorder *recorder);

/* Whether this process is the server's own child. */
extern bool is_fork_server_child __attribute__((visibility("hidden")));
