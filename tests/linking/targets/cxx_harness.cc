// A harness that needs its static constructor to have run, and that throws. It keeps clear of
// the standard library's classes, which MSan cannot see into.
#include <cstdint>
#include <cstdlib>

extern "C" {
#include "gates.h"
}

namespace {

const size_t shortest = std::strtoul("32", nullptr, 10);

struct TooShort {};

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    try {
        if (size < shortest) throw TooShort();
        if (shortest) pass_gates(data, size);
    } catch (const TooShort &) {
        return 0;
    }
    return 0;
}
