/* A library for plugin_host.c, with a bug that only its own coverage leads to. */
#include <stdint.h>
#include <stdlib.h>

static volatile int depth;

void plugin_parse(const uint8_t *data, size_t size) {
    if (size < 4 || data[0] != 'p') return;
    depth = 1;
    if (data[1] != 'l') return;
    depth = 2;
    if (data[2] != 'u') return;
    depth = 3;
    if (data[3] == 'g') abort();
}
