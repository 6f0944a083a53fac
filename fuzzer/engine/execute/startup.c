#include "fuzzer/engine/execute/startup.h"

#include <stdlib.h>
#include <unistd.h>

#include "fuzzer/engine/execute/sanitizer.h"

Startup startup;

void startup_enter_main(void) {
    if (*startup.folder.text && chdir(startup.folder.text) != 0) _exit(EXIT_FAILURE);
    sanitizer_enter_target();
    _longjmp(startup.constructor, 1);
}
