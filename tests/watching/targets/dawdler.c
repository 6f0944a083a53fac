/* Takes its time over each input, and fails on one with a terminal's control sequences. */
#include <lpcfuzz.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    usleep(5000);
    if (size && memchr(data, '!', size) && size >= 2000) LPC_FINDING("long");
    if (size == 1 && *data == '#') LPC_FINDING("\033]2;title\a\033[2Jwiped");
    return 0;
}
