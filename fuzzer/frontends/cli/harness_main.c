/* A member of the library by itself, so that it is linked only into a target with no main. */
#include "fuzzer/engine/execute/harness.h"
#include "fuzzer/engine/execute/sanitizer.h"

int main(int argc, char **argv) {
    sanitizer_mark_initialized(&argc, sizeof argc);
    sanitizer_mark_initialized(&argv, sizeof argv);
    return LLVMFuzzerRunDriver(&argc, &argv, LLVMFuzzerTestOneInput);
}
