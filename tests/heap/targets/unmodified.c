/* An interpreter that knows only the C library's allocator, and keeps its state in global
 * variables. The input's first byte chooses what it does. Every run must find the state of the
 * start-up. */
#include <assert.h>
#include <errno.h>
#include <lpcfuzz/heap.h>
#include <malloc.h>
#include <string.h>

static char *name, *cache;
int runs_left = 1;
int table[4];
static void (*volatile release)(void *) = free;

static int is_ours(const void *block) {
    return lpc_heap_block_id(block) != 0;
}

static void use_alignments(void) {
    for (size_t alignment = sizeof(void *); alignment <= 4096; alignment *= 2) {
        void *blocks[] = {aligned_alloc(alignment, 100), memalign(alignment, 100), NULL};
        assert(posix_memalign(&blocks[2], alignment, 100) == 0);
        for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
            volatile uintptr_t address = (uintptr_t)blocks[i]; /* or the compiler would assume it */
            assert(is_ours(blocks[i]) && address % alignment == 0);
            release(memset(blocks[i], 0, 100));
        }
    }
    void *block = NULL;
    assert(posix_memalign(&block, 24, 1) == EINVAL);
    assert(posix_memalign(&block, 64, 1 << 20) == ENOMEM && !block);
}

static void use_every_function(void) {
    use_alignments();
    char *blocks[] = {
        malloc(3),    calloc(1, 3),     realloc(malloc(1), 3), reallocarray(NULL, 1, 3),
        strdup("ab"), strndup("abc", 2)};
    assert(blocks[1][2] == 0 && strcmp(blocks[4], "ab") == 0 && strcmp(blocks[5], "ab") == 0);
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        assert(is_ours(blocks[i]) && malloc_usable_size(blocks[i]) == 3);
        release(blocks[i]);
    }
    errno = 0;
    assert(!malloc(1 << 20) && errno == ENOMEM && !reallocarray(NULL, SIZE_MAX / 2 + 2, 2));

    char *foreign = realloc(realpath("/", NULL), 100);
    assert(!is_ours(foreign) && strcmp(foreign, "/") == 0);
    free(foreign);
}

int LLVMFuzzerInitialize(void) {
    name = strdup("saved");
    lpc_heap_save(1000);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static int runs;
    assert(runs++ == 0 && runs_left-- == 1 && !cache && strcmp(name, "saved") == 0);
    free(name);
    cache = malloc(8);
    switch (size ? data[0] : 0) {
    case 'e': use_every_function(); break;
    case 'f': table[0] = (unsigned char)name[0]; break;
    case 'g': table[size] = 1; break;
    case 'n': cache[0] = 1; break;
    }
    name = NULL;
    lpc_heap_restore();
    return 0;
}
