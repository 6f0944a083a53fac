/* Runs a program that has its own main, in a fresh child for each input. */
#pragma once

#include <sched.h>

#include "fuzzer/base/files.h"
#include "fuzzer/engine/execute/heap_watch.h"

typedef struct {
    Path path; /* what @@ stands for; empty when the input goes to standard input */
    cpu_set_t allowed_cores;
    void (*prepare_child)(void); /* optional: called in each child, before main */
} ForkServer;

/* `path` is where to put the input if the program's arguments name it with @@. */
bool fork_server_start(ForkServer *server, const char *path, Error *error);

/* Returns when the program ends well. When it fails, this process ends too, so the supervisor has
 * one kind of death to deal with. */
void fork_server_run(ForkServer *server, Recorder *recorder, HeapWatch *heap, Bytes input);
