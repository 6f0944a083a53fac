/* Reports the host's comparisons that may be the guest's, once a guest is running. */
#include <sys/param.h>
#include <unistd.h>

#include "instrument/auto/blocks.h"
#include "instrument/auto/calls.h"
#include "instrument/map.h"
#include "lpcfuzz.h"

enum {
    LONGEST_HEADER = 64,
    LONGEST_STRING = 256,
    SHORTEST_TEXT = 2,
    LARGEST_TABLE = 2048 /* bytes */
};

static bool is_wanted(void) {
    return coverage_map.run.logging && coverage_map.run.steps && lpc_wants_comparisons();
}

/* A pointer may dangle, and malloc may have given the heap's end back to the kernel. */
static Block readable_block(const void *address, size_t reach) {
    Block block = block_around((uintptr_t)address, reach);
    return (block.end - 1 - (uintptr_t)sbrk(0)) >> 32 ? block : (Block){0};
}

/* An object that may hold a string, because its block ends in a zero byte. */
typedef struct {
    const char *start, *end; /* both NULL if it cannot */
    bool is_from_run;
} Object;

static Object object_at(const char *start) {
    Block block = readable_block(start, LONGEST_HEADER + LONGEST_STRING);
    const char *last = (const char *)block.end - 1;
    return block.first && !*last ? (Object){start, last, block.first->is_from_run} : (Object){0};
}

/* How far from the object its text starts; SIZE_MAX if it does not end in text. A header's size is
 * a multiple of four, and its last bytes may look like text. */
static size_t header_size(Object object) {
    const char *text = object.end;
    while (text > object.start && text[-1] >= ' ' && text[-1] <= '~') text--;
    size_t size = (size_t)(text - object.start + 3) / 4 * 4;
    return size <= LONGEST_HEADER && object.start + size + SHORTEST_TEXT <= object.end ? size
                                                                                       : SIZE_MAX;
}

/* One of the two must be text. The other may then hold any bytes, as an input's strings do. */
static void compare_strings(Object a, Object b) {
    size_t header = b.start ? MIN(header_size(a), header_size(b)) : SIZE_MAX;
    if (header == SIZE_MAX || a.start + header > a.end || b.start + header > b.end) return;
    lpc_cmp_bytes(a.start + header, a.end - a.start - header, b.start + header,
                  b.end - b.start - header);
}

/* A hash table compares a key with one bucket's, though in effect with all of them. So this reports
 * each string that the slot's block points to, if the input can have made the key or the table. */
static bool compare_with_keys(Object key, const void *slot) {
    static struct {
        uint64_t run, steps;
        uintptr_t table;
    } last;

    Block table = slot ? readable_block(slot, LARGEST_TABLE) : (Block){0};
    if (!table.first || !(key.is_from_run || table.first->is_from_run)) return false;
    const Run *run = &coverage_map.run;
    if (last.run == run->serial && last.steps == run->steps && last.table == table.begin)
        return true;
    last = (__typeof__(last)){run->serial, run->steps, table.begin};
    for (const char *const *word = (const char *const *)table.begin;
         (uintptr_t)(word + 1) <= table.end; word++)
        compare_strings(key, object_at(*word));
    return true;
}

/* Interned strings are compared by their addresses. */
void lpc_auto_pointers(const void *a, const void *b, const void *slot) {
    Object key = is_wanted() ? object_at(a) : (Object){0};
    if (key.start && (a == b || !compare_with_keys(key, slot))) compare_strings(key, object_at(b));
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
