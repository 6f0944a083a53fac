#include <stddef.h>
#include <stdint.h>

void read_letter(int letter);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
#ifdef HARMLESS
    if (size && data[0] > 'b') return 0;
#endif
    if (size) read_letter(data[0]);
    return 0;
}
