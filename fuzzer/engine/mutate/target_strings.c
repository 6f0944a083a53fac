#include "fuzzer/engine/mutate/target_strings.h"

#include <link.h>

#include "instrument/loaded_objects.h"

enum { SHORTEST = 3, LONGEST = 32, MOST_STRINGS = 1 << 15, MOST_SEGMENT_BYTES = 1 << 24 };

typedef struct {
    Vocabulary *vocabulary;
    Arena *arena;
    const CoverageMap *map;
} Collector;

/* Spaces and percent signs mark messages, which no input needs. */
static bool is_word_byte(uint8_t byte) {
    return byte > ' ' && byte < 0x7f && byte != '%';
}

static void collect_words(const Collector *collector, Bytes segment) {
    size_t start = 0;
    for (size_t at = 0; at < segment.size && collector->vocabulary->strings.count < MOST_STRINGS;
         at++) {
        if (is_word_byte(segment.data[at])) continue;
        size_t size = at - start;
        bool whole = segment.data[at] == '\0' && (!start || segment.data[start - 1] == '\0');
        if (whole && size >= SHORTEST && size <= LONGEST && segment.data[start] != '_')
            ARRAY_PUSH(collector->arena, &collector->vocabulary->strings,
                       ((Bytes){arena_copy(collector->arena, segment.data + start, size), size}));
        start = at + 1;
    }
}

static bool is_instrumented(const CoverageMap *map, const struct dl_phdr_info *object) {
    for (uint32_t i = 0; i < map->module_count; i++)
        if (loaded_object_holds(object, (uintptr_t)map->modules[i].section)) return true;
    return false;
}

/* The word at this address, if it is in the object's read-only data; otherwise nothing. */
static Bytes word_at(const struct dl_phdr_info *object, uintptr_t address) {
    for (const ElfW(Phdr) *segment = object->dlpi_phdr;
         segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        size_t offset = address - object->dlpi_addr - segment->p_vaddr, size = 0;
        if (segment->p_type != PT_LOAD || segment->p_flags != PF_R || offset >= segment->p_filesz)
            continue;
        const uint8_t *text = (const uint8_t *)address;
        size_t room = MIN(segment->p_filesz - offset - 1, LONGEST);
        while (size < room && is_word_byte(text[size])) size++;
        if (size > 1 && text[size] == '\0') return (Bytes){text, size};
    }
    return (Bytes){NULL, 0};
}

/* An interpreter registers its built-ins from tables, each of which lists the names of one family.
 */
static void collect_tables(const Collector *collector, const struct dl_phdr_info *object,
                           Bytes segment) {
    TokenList *strings = &collector->vocabulary->table_strings;
    for (size_t at = -(uintptr_t)segment.data % sizeof(uintptr_t);
         at + sizeof(uintptr_t) <= segment.size && strings->count < MOST_STRINGS;
         at += sizeof(uintptr_t)) {
        Bytes word = word_at(object, *(const uintptr_t *)(segment.data + at));
        if (word.size)
            ARRAY_PUSH(collector->arena, strings,
                       ((Bytes){arena_copy(collector->arena, word.data, word.size), word.size}));
    }
}

static int visit_object(struct dl_phdr_info *object, size_t size, void *collector) {
    (void)size;
    if (!is_instrumented(((const Collector *)collector)->map, object)) return 0;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr;
         segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        Bytes bytes = {(const uint8_t *)(object->dlpi_addr + segment->p_vaddr),
                       MIN(segment->p_filesz, MOST_SEGMENT_BYTES)};
        if (segment->p_type == PT_LOAD && segment->p_flags == PF_R) collect_words(collector, bytes);
        if (segment->p_type == PT_LOAD && segment->p_flags == (PF_R | PF_W))
            collect_tables(collector, object, bytes);
    }
    return 0;
}

void target_strings_collect(Vocabulary *vocabulary, Arena *arena, const CoverageMap *map) {
    vocabulary->strings.count = vocabulary->table_strings.count = 0;
    dl_iterate_phdr(visit_object, &(Collector){vocabulary, arena, map});
}
