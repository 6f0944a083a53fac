/* Inflates a zlib or gzip stream, or else a raw one, through a small buffer. */
#define ZLIB_CONST
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <zlib.h>

enum { DETECT_HEADER = MAX_WBITS + 32, RAW = -MAX_WBITS, MAX_OUTPUT = 64 * 1024 };

static bool inflates(const uint8_t *data, size_t size, int format) {
    z_stream stream = {.next_in = data, .avail_in = (uInt)size};
    if (inflateInit2(&stream, format) != Z_OK) return false;

    int status = Z_OK;
    while (status == Z_OK && stream.total_out < MAX_OUTPUT) {
        uint8_t output[1024];
        stream.next_out = output;
        stream.avail_out = sizeof output;
        status = inflate(&stream, Z_NO_FLUSH);
    }
    inflateEnd(&stream);
    return stream.total_out > 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!inflates(data, size, DETECT_HEADER)) inflates(data, size, RAW);
    return 0;
}
