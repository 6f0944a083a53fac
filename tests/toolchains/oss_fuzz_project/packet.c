/* A packet is "PK", a length and a body. The length is trusted. */
#include <stddef.h>
#include <stdint.h>

int packet_last_byte(const uint8_t *packet, size_t size) {
    if (size < 3 || packet[0] != 'P' || packet[1] != 'K' || packet[2] > size) return -1;
    return packet[packet[2]];
}
