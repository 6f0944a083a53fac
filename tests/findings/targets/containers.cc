/* Two bugs that end in one function of the C++ library. */
#include <cstddef>
#include <cstdint>
#include <map>

static volatile int sink;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const std::map<int, int> globals = {{1, 2}}, builtins = {{3, 4}};
    if (size && data[0] == 'g') sink = globals.at(data[0]);
    if (size && data[0] == 'b') sink = builtins.at(data[0]);
    return 0;
}
