/* Keeps a block in every run, which uses up the time for leak checks. Only "leak" loses one, and
 * each input that starts with "pause" earns time for another check. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *volatile hoard, *volatile lost;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    void **block = malloc(sizeof *block);
    *block = hoard;
    hoard = block;
    /* Several, since a stale word on the stack may happen to point at one. */
    if (size == 4 && memcmp(data, "leak", 4) == 0)
        for (int count = 0; count < 4; count++) lost = malloc(77), lost = NULL;
    if (size >= 5 && memcmp(data, "pause", 5) == 0) sleep(1);
    return 0;
}
