#include "fuzzer/engine/mutate/target_strings.h"

#include <dlfcn.h>
#include <link.h>

enum { SHORTEST = 3, LONGEST = 32, MOST_STRINGS = 1 << 15, MOST_SEGMENT_BYTES = 1 << 24 };

typedef struct {
    TokenList *strings;
    Arena *arena;
    const CoverageMap *map;
} Collector;

/* Spaces and percent signs mark messages, which no input needs. */
static bool is_word_byte(uint8_t byte) {
    return byte > ' ' && byte < 0x7f && byte != '%';
}

static void collect_words(const Collector *collector, Bytes segment) {
    size_t start = 0;
    for (size_t at = 0; at < segment.size && collector->strings->count < MOST_STRINGS; at++) {
        if (is_word_byte(segment.data[at])) continue;
        size_t size = at - start;
        bool whole = segment.data[at] == '\0' && (!start || segment.data[start - 1] == '\0');
        if (whole && size >= SHORTEST && size <= LONGEST && segment.data[start] != '_')
            ARRAY_PUSH(collector->arena, collector->strings,
                       ((Bytes){arena_copy(collector->arena, segment.data + start, size), size}));
        start = at + 1;
    }
}

static bool is_instrumented(const CoverageMap *map, const struct dl_phdr_info *object) {
    for (uint32_t i = 0; i < map->module_count; i++) {
        struct dl_find_object found;
        if (_dl_find_object(map->modules[i].section, &found) == 0 &&
            found.dlfo_link_map->l_addr == object->dlpi_addr)
            return true;
    }
    return false;
}

static int visit_object(struct dl_phdr_info *object, size_t size, void *collector) {
    (void)size;
    if (!is_instrumented(((const Collector *)collector)->map, object)) return 0;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr;
         segment < object->dlpi_phdr + object->dlpi_phnum; segment++)
        if (segment->p_type == PT_LOAD && segment->p_flags == PF_R)
            collect_words(collector,
                          (Bytes){(const uint8_t *)(object->dlpi_addr + segment->p_vaddr),
                                  MIN(segment->p_filesz, MOST_SEGMENT_BYTES)});
    return 0;
}

void target_strings_collect(TokenList *strings, Arena *arena, const CoverageMap *map) {
    strings->count = 0;
    dl_iterate_phdr(visit_object, &(Collector){strings, arena, map});
}
