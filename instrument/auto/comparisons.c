/* Reports the host's comparisons that may be the guest's, once a guest is running. */
#include <unistd.h>

#include "instrument/auto/blocks.h"
#include "instrument/auto/calls.h"
#include "instrument/map.h"
#include "lpcfuzz.h"

enum { LONGEST_HEADER = 64, LONGEST_STRING = 256, SHORTEST_TEXT = 2 };

static bool is_wanted(void) {
    return coverage_map.run.logging && coverage_map.run.steps && lpc_wants_comparisons();
}

/* Where the string ends that this object may hold: at the zero byte that ends its block. NULL if
 * there is none. A pointer may dangle, and malloc may have given the heap's end back to the kernel.
 */
static const char *string_end(const char *object) {
    Block block = block_around((uintptr_t)object, LONGEST_HEADER + LONGEST_STRING);
    if (!block.first || (block.end - 1 - (uintptr_t)sbrk(0)) >> 32 == 0) return NULL;
    const char *last = (const char *)block.end - 1;
    return *last ? NULL : last;
}

/* How far from the object its text starts; SIZE_MAX if it does not end in text. A header's size is
 * a multiple of four, and its last bytes may look like text. */
static size_t header_size(const char *object, const char *end) {
    const char *text = end;
    while (text > object && text[-1] >= ' ' && text[-1] <= '~') text--;
    size_t size = (size_t)(text - object + 3) / 4 * 4;
    return size <= LONGEST_HEADER && object + size + SHORTEST_TEXT <= end ? size : SIZE_MAX;
}

/* Interned strings are compared by their addresses. One of the two must be text, and the other may
 * then hold any bytes, as an input's strings do. */
void lpc_auto_pointers(uint32_t *header, const void *a, const void *b) {
    if (!is_wanted()) return;
    const char *left = a, *right = b, *left_end = string_end(left);
    const char *right_end = left_end ? string_end(right) : NULL;
    if (!right_end) return;
    size_t left_size = header_size(left, left_end), right_size = header_size(right, right_end);
    size_t size = left_size < right_size ? left_size : right_size;
    (void)header;
    if (size == SIZE_MAX || left + size > left_end || right + size > right_end) return;
    lpc_cmp_bytes(left + size, left_end - left - size, right + size, right_end - right - size);
}

static bool is_whole(double number) {
    return number > -0x1p62 && number < 0x1p62 && number == (double)(int64_t)number;
}

static uint64_t bits_of(double number) {
    uint64_t bits;
    __builtin_memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* Many languages have no other numbers, and an input spells a whole one as an integer. */
void lpc_auto_floats(double a, double b) {
    if (!is_wanted()) return;
    if (is_whole(a) && is_whole(b))
        lpc_cmp((int64_t)a, (int64_t)b);
    else
        lpc_cmp(bits_of(a), bits_of(b));
}

void lpc_auto_integers(uint64_t a, uint64_t b) {
    if (is_wanted()) lpc_cmp(a, b);
}
