#include "vm.h"

#include <lpcfuzz.h>
#include <stdlib.h>

enum { STEPS = 12 };

/* FNV-1a of "known to die". Behind a hash, the bug fails only the examples that are given it. */
static const uint64_t fatal_hash = 0xbac71bc89705d1ff;

void vm_run(const uint8_t *input, size_t size) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t pc = 0; pc < STEPS; pc++) {
        if (pc == size || LPC_STEP(0, pc, 0, 0)) return;
        hash = (hash ^ input[pc]) * 0x100000001b3;
    }
    if (hash == fatal_hash) abort();
}
