/* Each different first four bytes are a new value, so a corpus keeps whatever it is given. */
#include <lpcfuzz.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint32_t name;
    if (size < sizeof name) return 0;
    memcpy(&name, data, sizeof name);
    LPC_SET(name);
    return 0;
}
