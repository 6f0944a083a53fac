#include "fuzzer/engine/execute/startup.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "fuzzer/engine/execute/sanitizer.h"

Startup startup;

void startup_enter_main(void) {
    if (*startup.folder.text && chdir(startup.folder.text) != 0) _exit(EXIT_FAILURE);
    sanitizer_enter_target();
    _longjmp(startup.constructor, 1);
}

char **startup_copy_arguments(int argc, char **argv) {
    char **copy = calloc(argc + 1, sizeof *copy);
    if (!copy) abort();
    for (int i = 0; i < argc; i++)
        if (asprintf(&copy[i], "%s", argv[i]) < 0) abort();
    return copy;
}
