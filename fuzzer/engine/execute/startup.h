/* The engine takes over in a constructor, before main. This is the way back there. */
#pragma once

#include <setjmp.h>
#include <stdbool.h>

#include "fuzzer/base/files.h"

typedef struct {
    jmp_buf constructor;
    int argc;
    char **argv;      /* the array that main will get */
    bool has_harness; /* main will call LLVMFuzzerRunDriver */
    Path folder;      /* where main must start, if the supervisor has moved */
} Startup;

extern Startup startup;

/* Returns from the constructor, in a forked process, so that the target's main runs. */
_Noreturn void startup_enter_main(void);
