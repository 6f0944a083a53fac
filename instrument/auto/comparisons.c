/* Reports the host's comparisons that may be the guest's, once a guest is running. */
#include "instrument/auto/comparisons.h"

#include <sys/param.h>
#include <unistd.h>

#include "instrument/auto/blocks.h"
#include "instrument/auto/calls.h"
#include "instrument/map.h"
#include "instrument/mix.h"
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

/* An object that may hold a string, because its block ends in one zero byte. One that ends in a
 * pointer or a small number has more. */
typedef struct {
    const char *start, *end; /* both NULL if it cannot */
    size_t offset;           /* in its block */
    bool is_from_run;
} Object;

static Object object_at(const char *start) {
    Block block = readable_block(start, LONGEST_HEADER + LONGEST_STRING);
    const char *last = (const char *)block.end - 1;
    if (!block.first || last == start || *last) return (Object){0};
    bool may_be_empty = (uintptr_t)last % 4 == 0;
    return last[-1] || may_be_empty
               ? (Object){start, last, (uintptr_t)start - block.begin, block.first->is_from_run}
               : (Object){0};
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

/* A plain loop, because the C library's searches are traced. An input that the runtime cannot see
 * may hold anything. */
static bool is_in_input(const char *text, size_t size) {
    const char *input = (const char *)coverage_map.run.input;
    for (size_t start = 0; input && start + size <= coverage_map.run.input_size; start++) {
        size_t same = 0;
        while (same < size && input[start + same] == text[same]) same++;
        if (same == size) return true;
    }
    return !input;
}

/* One of the two must be text. The other may then hold any bytes, as an input's strings do. Most
 * comparisons are of the guest's own names with each other, and those are left out. */
static void compare_strings(Object a, Object b) {
    size_t header =
        b.start && a.offset == b.offset ? MIN(header_size(a), header_size(b)) : SIZE_MAX;
    if (header == SIZE_MAX || a.start + header > a.end || b.start + header > b.end) return;
    const char *left = a.start + header, *right = b.start + header;
    size_t left_size = a.end - left, right_size = b.end - right;
    if ((left_size && !a.end[-1]) || (right_size && !b.end[-1])) return;
    bool is_fresh = a.start != b.start && (a.is_from_run || b.is_from_run);
    if (is_fresh || is_in_input(left, left_size) || is_in_input(right, right_size))
        lpc_cmp_bytes(left, left_size, right, right_size);
}

/* The look-up that is under way, and has not found its key yet. */
static struct {
    const void *key, *other, *slot;
    uint64_t run;
} search;

/* A hash table compares a key with one bucket's, though in effect with all of them. So if the input
 * can have made the key, this reports each string that the slot's block points to. */
void end_search(void) {
    Object key =
        search.key && search.run == coverage_map.run.serial ? object_at(search.key) : (Object){0};
    search.key = NULL;
    if (!key.start) return;
    compare_strings(key, object_at(search.other));
    Block table = key.is_from_run ? readable_block(search.slot, LARGEST_TABLE) : (Block){0};
    if (!table.begin) return;
    for (const void *const *word = (const void *const *)table.begin;
         (uintptr_t)(word + 1) <= table.end; word++)
        if (*word != search.other && *word != search.key) compare_strings(key, object_at(*word));
}

/* Interned strings are compared by their addresses. What a search passes on the way to its key
 * depends on hashes and on the collector, so only its outcome is reported. A collector also finds
 * each dead string in order to unlink it, so a match counts only for a word of the guest's. */
void lpc_auto_pointers(const void *a, const void *b, const void *slot) {
    if (!is_wanted()) return;
    if (a != search.key) end_search();
    search = (__typeof__(search)){a == b ? NULL : a, b, slot, coverage_map.run.serial};
    Object word = a == b ? object_at(a) : (Object){0};
    if (word.start && (!word.is_from_run || coverage_map.run.compiled_guest))
        compare_strings(word, word);
}

static bool is_letter(char byte) {
    return (unsigned)((byte | 0x20) - 'a') < 26 || (unsigned)(byte - '0') < 10;
}

/* A guest's pattern is a small program of its own, so how far a match came into it is coverage. It
 * is a string from the start-up, and the text that it is held against is not. */
static void match_pattern(Object pattern, Object text) {
    const Mark *step = map_past_step(&coverage_map, 0);
    lpc_set(mix3(step->unit, step->pc, pattern.end - pattern.start),
            "patterns: LPC_AUTO(characters)");
    if (*pattern.start == *text.start || !is_wanted()) return;
    size_t size = 1;
    while (is_letter(pattern.start[size - 1]) && is_letter(pattern.start[size])) size++;
    lpc_cmp_bytes(text.start, MIN(size, (size_t)(text.end - text.start)), pattern.start, size);
}

void lpc_auto_characters(const char *a, const char *b) {
    if (!coverage_map.run.has_guessed_steps || coverage_map.input_is_program) return;
    Object left = object_at(a), right = left.start ? object_at(b) : left;
    if (!right.start || left.is_from_run == right.is_from_run) return;
    left.is_from_run ? match_pattern(right, left) : match_pattern(left, right);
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
