/* Contains the library with which the engine hashes. */
#define XXH_STATIC_LINKING_ONLY
#define XXH_IMPLEMENTATION
#include <xxhash.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static volatile uint64_t hash;
    hash = XXH3_64bits(data, size) ^ XXH64(data, size, 0);
    return 0;
}
