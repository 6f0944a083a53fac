#include "fuzzer/execute/startup.h"

#include "fuzzer/execute/sanitizer.h"

Startup startup;

void startup_enter_main(void) {
    sanitizer_enter_target();
    _longjmp(startup.constructor, 1);
}
