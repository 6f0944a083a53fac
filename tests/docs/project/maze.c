/* Annotated for IJON, whose compiler supplies the names. */
#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int x = 0;
    for (size_t i = 0; i < size && i < 16; i++) x += data[i] == 'r';
#ifdef _USE_IJON
    IJON_MAX(x);
#endif
    return 0;
}
