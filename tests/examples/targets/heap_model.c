/* Holds the adapters' heap against a plain model, through seeded random runs. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "heap.h"

enum { BLOCKS = 200, RUNS = 200, ALLOWANCE = 1 << 16 };

typedef struct {
    unsigned char *bytes, fill;
    size_t size;
} Block;

static Block blocks[BLOCKS], saved[BLOCKS];
static size_t refusals;

static void check(const unsigned char *bytes, size_t size, unsigned char fill) {
    for (size_t i = 0; i < size; i++) assert(bytes[i] == fill);
}

static void check_all(void) {
    for (Block *block = blocks; block < blocks + BLOCKS; block++) {
        check(block->bytes, block->size, block->fill);
        assert(!block->bytes || heap_block_size(block->bytes) == block->size);
    }
}

static void resize_some(void) {
    for (long left = random() % 1000; left >= 0; left--) {
        Block *block = &blocks[random() % BLOCKS];
        size_t size = random() % (1 << random() % 14);
        unsigned char *bytes = heap_resize(block->bytes, size);
        if (size && !bytes) {
            refusals++;
            continue;
        }
        assert((size_t)bytes % 16 == 0 && (size || !bytes));
        check(bytes, size < block->size ? size : block->size, block->fill);
        *block = (Block){bytes, random(), size};
        if (size) memset(bytes, block->fill, size);
    }
}

static size_t blocks_that_fit(void) {
    size_t count = 0;
    while (heap_resize(NULL, 1024)) assert(++count <= ALLOWANCE / 1024 + BLOCKS);
    return count;
}

int main(int argc, char **argv) {
    srandom(argc > 1 ? atoi(argv[1]) : 1);
    resize_some();
    assert(!refusals && !heap_resize(NULL, (size_t)-1));
    memcpy(saved, blocks, sizeof blocks);
    heap_save(ALLOWANCE);
    size_t room = blocks_that_fit();
    assert(room >= ALLOWANCE / 1024 - 2);
    for (int run = 0; run < RUNS; run++) {
        heap_restore();
        memcpy(blocks, saved, sizeof blocks);
        check_all();
        resize_some();
        check_all();
    }
    heap_restore();
    size_t id = heap_block_id(heap_resize(NULL, 8));
    assert(id && id != heap_block_id(heap_resize(NULL, 8)) && !heap_block_id(blocks));
    heap_restore();
    assert(id == heap_block_id(heap_resize(NULL, 8)));
    heap_restore();
    assert(refusals && blocks_that_fit() == room);
}
