/* Is killed in the first run that has any input, and never again in that folder. */
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    (void)data;
    if (size && mkdir("killed", 0700) == 0) raise(SIGKILL);
    return 0;
}
