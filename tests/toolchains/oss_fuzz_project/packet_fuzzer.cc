#include <cstddef>
#include <cstdint>
#include <vector>

extern "C" int packet_last_byte(const uint8_t *packet, size_t size);

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    std::vector<uint8_t> packet(data, data + size);
    packet_last_byte(packet.data(), packet.size());
    return 0;
}
