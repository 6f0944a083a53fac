/* Holds the heap against a plain model, through seeded random runs: model SEED BALLAST
 *
 * BALLAST is the size of one more saved block, which makes the heap small or large. The program
 * prints how many requests the cap refused, which no sanitizer may change. */
#include <assert.h>
#include <lpcfuzz/heap.h>
#include <sanitizer/asan_interface.h>
#include <sanitizer/msan_interface.h>
#include <stdbool.h>
#include <string.h>

enum { BLOCKS = 100, RUNS = 70, ALLOWANCE = 1 << 15 };
enum { IS_SANITIZED = __has_feature(address_sanitizer) || __has_feature(memory_sanitizer) };

typedef struct {
    unsigned char *bytes, fill;
    size_t size;
} Block;

typedef struct {
    Block blocks[BLOCKS];
    size_t held;
} Model;

static Model model, saved;
static size_t cap = LPC_HEAP_LIMIT, refusals;

static void check_bytes(const unsigned char *bytes, size_t size, unsigned char fill) {
    assert(!size || (bytes[0] == fill && memcmp(bytes, bytes + 1, size - 1) == 0));
}

#if __has_feature(address_sanitizer)
static void check_red_zones(const Block *block) {
    size_t width = block->size > 3968 ? 256 : block->size > 448 ? 128 : block->size > 96 ? 64 : 32;
    for (size_t i = 0; i < width; i += 7)
        assert(__asan_address_is_poisoned(block->bytes + block->size + i) &&
               __asan_address_is_poisoned(block->bytes - 1 - i));
}
#define IS_GONE(bytes) __asan_address_is_poisoned(bytes)
#define IS_FRESH(byte) 1
#elif __has_feature(memory_sanitizer)
#define check_red_zones(block)
#define IS_GONE(bytes) (__msan_test_shadow(bytes, 1) == 0)
#define IS_FRESH(byte) IS_GONE(byte)
#else
#define check_red_zones(block)
#define IS_GONE(bytes) 1
#define IS_FRESH(byte) 1
#endif

static void check_all(void) {
    for (const Block *block = model.blocks; block < model.blocks + BLOCKS; block++) {
        assert(lpc_heap_block_size(block->bytes) == block->size);
        if (!block->bytes) continue;
        check_bytes(block->bytes, block->size, block->fill);
        check_red_zones(block);
    }
}

static void resize(Block *block, size_t size) {
    unsigned char *bytes = lpc_heap_resize(block->bytes, size);
    bool fits = model.held - block->size + size <= cap;
    assert((bytes != NULL) == (size && fits) && (uintptr_t)bytes % 16 == 0);
    refusals += !fits;
    if (!fits) return;
    assert(!block->bytes || (bytes == block->bytes && !IS_SANITIZED) || IS_GONE(block->bytes));
    assert(size <= block->size || IS_FRESH(bytes + size - 1));
    check_bytes(bytes, size < block->size ? size : block->size, block->fill);
    model.held += size - block->size;
    *block = (Block){bytes, random(), size};
    if (size) memset(bytes, block->fill, size);
}

/* Gives a hash of the blocks' ids. */
static size_t run(unsigned seed) {
    size_t hash = 0;
    srandom(seed);
    for (long left = 50 + random() % 400; left >= 0; left--) {
        Block *block = &model.blocks[random() % BLOCKS];
        if (random() % 4)
            resize(block, random() % (1 << random() % 15));
        else if (block->bytes)
            memset(block->bytes, ++block->fill, block->size);
        hash = hash * 31 + lpc_heap_block_id(block->bytes);
    }
    check_all();
    return hash;
}

static void restore(void) {
    lpc_heap_restore();
    for (const Block *block = model.blocks; block < model.blocks + BLOCKS; block++)
        assert(block->bytes == saved.blocks[block - model.blocks].bytes || !block->bytes ||
               IS_GONE(block->bytes));
    model = saved;
    check_all();
}

/* A freed block is used again at once, or under ASan when 16 MB have been freed after it. */
static void check_reuse(void) {
    void *first = lpc_heap_malloc(ALLOWANCE);
    lpc_heap_free(first);
    size_t count = 1;
    for (void *next; (next = lpc_heap_malloc(ALLOWANCE - 9)) != first; count++) lpc_heap_free(next);
    assert(count == (__has_feature(address_sanitizer) ? (16 << 20) / ALLOWANCE + 1 : 1));
    check_red_zones((&(Block){first, 0, ALLOWANCE - 9}));
    lpc_heap_restore();
}

static void check_edge_cases(void) {
    assert(!lpc_heap_resize(NULL, SIZE_MAX) && !lpc_heap_calloc(SIZE_MAX / 2 + 2, 2));
    assert(!lpc_heap_malloc(ALLOWANCE + 1) && !lpc_heap_block_id(&model));
    void *empty = lpc_heap_malloc(0), *other = lpc_heap_malloc(0);
    assert(empty && lpc_heap_block_id(empty) != lpc_heap_block_id(other));
    lpc_heap_free(empty);
    lpc_heap_free(NULL);
    check_bytes(lpc_heap_calloc(ALLOWANCE / 8, 8), ALLOWANCE, 0);
    assert(!lpc_heap_malloc(1));
    lpc_heap_restore();
}

int main(int argc, char **argv) {
    assert(argc == 3);
    unsigned seed = atoi(argv[1]) * 1000;
    size_t ballast_size = atol(argv[2]);
    void *ballast = lpc_heap_calloc(1, ballast_size);
    assert((uintptr_t)ballast >> 16 == 0x54800000);
    run(seed);
    saved = model;
    cap = model.held + ALLOWANCE;
    lpc_heap_save(ALLOWANCE);

    size_t first_ids = run(seed + 1);
    for (unsigned i = 2; i < RUNS; i++) {
        restore();
        run(seed + i);
    }
    restore();
    check_reuse();
    check_edge_cases();
    assert(run(seed + 1) == first_ids);
    restore();
    printf("%zu\n", refusals);
}
