/* How the process was started. The engine takes over in a constructor, before main. A worker jumps
 * back into that constructor and returns from it, so that the target's main runs. */
#pragma once

#include <setjmp.h>
#include <stdbool.h>
#include <sys/types.h>

#include "fuzzer/base/files.h"

typedef struct {
    jmp_buf constructor;
    int argc;
    char **argv;      /* the array that main will get */
    bool has_harness; /* main will call LLVMFuzzerRunDriver */
    bool is_deferred; /* main runs once, up to __AFL_INIT, and inputs start there */
    bool has_loop;    /* the program has an __AFL_LOOP */
    bool is_set_up;   /* it has called either */
    pid_t supervisor; /* a worker's; 0 in any other process */
    Path folder;      /* where main must start, if the supervisor has moved */
} Startup;

extern Startup startup;

/* Returns from the constructor, in a forked process, so that the target's main runs. */
_Noreturn void startup_enter_main(void);

/* A copy of an argument list, ended by NULL, that lasts as long as the process. */
char **startup_copy_arguments(int argc, char **argv);
