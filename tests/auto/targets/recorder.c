/* Stands in for the runtime, and prints each call that the pass has put in. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

#include "instrument/auto/calls.h"

void lpc_auto_step(AutoSite *site, const void *pc, uint64_t opcode, uint64_t top) {
    printf("step\t%s\t%u\t%u\t%" PRIuPTR "\t%" PRIu64 "\t%" PRId64 "\t%" PRIuPTR "\n", site->name,
           site->ways, site->flags, (uintptr_t)pc, opcode, (int64_t)top, (uintptr_t)site);
}

void lpc_auto_state(AutoSite *site, uint64_t state) {
    printf("state\t%s\t%" PRIu64 "\n", site->name, state);
}

void lpc_auto_pointers(const void *a, const void *b, const void *slot) {
    if (slot) printf("slot\t%s\n", *(const char *const *)slot);
    printf("pointers\t%s\t%s\n", (const char *)a, (const char *)b);
}

void lpc_auto_characters(const char *a, const char *b) {
    printf("characters\t%d\t%d\n", *a, *b);
}

void lpc_auto_floats(double a, double b) {
    printf("floats\t%g\t%g\n", a, b);
}

void lpc_auto_integers(uint64_t a, uint64_t b) {
    printf("integers\t%" PRId64 "\t%" PRId64 "\n", (int64_t)a, (int64_t)b);
}

void lpc_auto_allocated(const void *block, size_t size) {
    printf("allocated\t%" PRIuPTR "\t%zu\n", (uintptr_t)block, size);
}

_Bool lpc_step(void) {
    puts("annotation");
    return 0;
}

bool lpc_fault(const char *name) {
    (void)name;
    return false;
}
