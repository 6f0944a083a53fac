/* The input names a bug. With USE_MALLOC in the environment, the same bugs are in malloc's blocks.
 */
#include <lpcfuzz/heap.h>
#include <stdbool.h>
#include <string.h>

#define NAMED __attribute__((noinline, disable_tail_calls)) static

enum { SIZE = 21, LARGE = 1 << 20 };

static void *(*resize)(void *block, size_t size) = lpc_heap_resize;
static char *saved, *large;
static void **holder;
static volatile char sink;

NAMED char *make(void) {
    return resize(NULL, SIZE);
}

NAMED void drop(char *block) {
    resize(block, 0);
}

NAMED void use(const char *byte) {
    sink = *byte;
}

/* NOLINTNEXTLINE(misc-unused-parameters,readability-non-const-parameter) */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    if (getenv("USE_MALLOC")) resize = realloc;
    saved = make();
    large = lpc_heap_calloc(1, LARGE);
    holder = lpc_heap_malloc(sizeof *holder);
    lpc_heap_save(1000);
    return 0;
}

static bool is(const uint8_t *data, size_t size, const char *name) {
    return size == strlen(name) && memcmp(data, name, size) == 0;
}

#define IS(name) is(data, size, name)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *block = make();
    if (!block) use(block + 1); /* only a fault gets here */
    if (IS("overflow")) use(block + SIZE);
    if (IS("underflow")) make(), use(block - 3);
    if (IS("use-after-free")) drop(block), make(), use(block + 5);
    if (IS("use-after-resize")) resize(block, SIZE - 1), use(block);
    if (IS("use-of-saved")) drop(saved), use(saved);
    if (IS("use-after-restore")) lpc_heap_restore(), use(block);
    if (IS("double-free")) drop(block), drop(block);
    if (IS("inner-free")) drop(block + 16);
    if (IS("foreign-free")) drop((char *)&sink);
    if (IS("held") || IS("leak")) {
        *holder = malloc(77);
        if (IS("held")) return 0;
    }
    large[size * 4096 % LARGE]++;
    /* This fails if the heap has had to fall back to copying everything. */
    if (lpc_heap_restore() > LARGE / 2 || large[size * 4096 % LARGE]) abort();
    return 0;
}
