/* A longer input beats the record, and takes long enough for the last holder to reach the disk. */
#include <lpcfuzz.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    (void)data;
    usleep(60000);
    LPC_MAX(size);
    return 0;
}
