/* A fixed guest that wants its input to be one word, which the host compares by a hash. The build
 * chooses what it reports: -DWITH_FAULTS, -DWITH_COMPARISONS, and -DNDEBUG or not. */
#include <assert.h>
#include <lpcfuzz.h>
#include <stdlib.h>

enum { COPY, JUMP_UNLESS_WORD, ACCEPT, END };

static const uint8_t code[] = {COPY, COPY, JUMP_UNLESS_WORD, ACCEPT, END};
static void *volatile block;

static void copy(size_t size) {
#ifdef WITH_FAULTS
    if (LPC_FAULT("gc") || LPC_FAULT("alloc")) return;
#endif
    block = malloc(size + 1);
    free(block);
}

static int is_word(const uint8_t *data, size_t size) {
    lpc_word hash = lpc_unit_id(data, size), wanted = 0x0123456789abcdef;
#ifdef WITH_COMPARISONS
    LPC_CMP(hash, wanted);
#endif
    return hash == wanted;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    assert(size < 1 << 30);
    for (size_t pc = 0; !LPC_STEP(0, pc, code[pc], 0) && code[pc] != END; pc++) {
        if (code[pc] == COPY) copy(size);
        if (code[pc] == JUMP_UNLESS_WORD && !is_word(data, size)) pc++;
    }
    return 0;
}
