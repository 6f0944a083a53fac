/* Dies in a run that logs comparisons and has a state. The next process must not start up as if it
 * were in that run, or -flpc-auto would read the dead process's input. */
#include <lpcfuzz.h>
#include <stdlib.h>

int LLVMFuzzerInitialize(void) {
    if (lpc_wants_comparisons() || lpc_current_state()) exit(1);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    LPC_STATE(1);
    if (size && data[0] == 'a' && lpc_wants_comparisons()) abort();
    return 0;
}
