/* The main of a harness. It is alone in its member of the library, so it is linked only into a
 * target that has no main. */
#include "fuzzer/engine/execute/harness.h"
#include "fuzzer/engine/execute/sanitizer.h"

int main(int argc, char **argv) {
    sanitizer_mark_initialized(&argc, sizeof argc);
    sanitizer_mark_initialized(&argv, sizeof argv);
    return LLVMFuzzerRunDriver(&argc, &argv, LLVMFuzzerTestOneInput);
}
