// Throws, and does not catch, for one pair of values.
#include <fuzzer/FuzzedDataProvider.h>

#include <stdexcept>
#include <string>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FuzzedDataProvider provider(data, size);
    if (provider.ConsumeIntegral<uint32_t>() != 0x12345678) return 0;
    if (provider.ConsumeRemainingBytesAsString() == "open") throw std::runtime_error("it opened");
    return 0;
}
