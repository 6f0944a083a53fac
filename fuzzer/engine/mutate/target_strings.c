#include "fuzzer/engine/mutate/target_strings.h"

#include <link.h>

#include "instrument/loaded_objects.h"

enum { SHORTEST = 3, LONGEST = 32, MOST_STRINGS = 1 << 15, MOST_SEGMENT_BYTES = 1 << 24 };

typedef struct {
    Vocabulary *vocabulary;
    Arena *arena;
    const CoverageMap *map;
} Collector;

/* From engine_code.ld. An engine that an interpreter loads has neither. */
extern const char engine_constants_begin[] __attribute__((weak)),
    engine_constants_end[] __attribute__((weak));

static bool is_engines(uintptr_t address) {
    return address >= (uintptr_t)engine_constants_begin &&
           address < (uintptr_t)engine_constants_end;
}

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
        if (whole && size >= SHORTEST && size <= LONGEST && segment.data[start] != '_' &&
            !is_engines((uintptr_t)segment.data + start))
            ARRAY_PUSH(collector->arena, &collector->vocabulary->strings,
                       ((Bytes){arena_copy(collector->arena, segment.data + start, size), size}));
        start = at + 1;
    }
}

static const ElfW(Phdr) * segment_of_type(const struct dl_phdr_info *object, ElfW(Word) type) {
    for (size_t i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == type) return &object->dlpi_phdr[i];
    return NULL;
}

/* Returns 0 if the object has no such entry. */
static uintptr_t dynamic_value(const struct dl_phdr_info *object, ElfW(Sxword) tag) {
    const ElfW(Phdr) *dynamic = segment_of_type(object, PT_DYNAMIC);
    if (!dynamic) return 0;
    const ElfW(Dyn) *entry = (const ElfW(Dyn) *)(object->dlpi_addr + dynamic->p_vaddr);
    while (entry->d_tag != DT_NULL && entry->d_tag != tag) entry++;
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/* Linkers put the dynamic linker's symbols, names and relocations before the program's data. */
static Bytes after_dynamic_tables(const struct dl_phdr_info *object, Bytes segment) {
    static const struct {
        ElfW(Sxword) address, size;
    } tables[] = {{DT_STRTAB, DT_STRSZ}, {DT_RELA, DT_RELASZ}, {DT_JMPREL, DT_PLTRELSZ}};
    size_t start = 0;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        uintptr_t address = dynamic_value(object, tables[i].address);
        /* Some dynamic linkers add the object's base to these addresses, and some do not. */
        if (address < object->dlpi_addr) address += object->dlpi_addr;
        size_t offset = address - (uintptr_t)segment.data;
        if (offset < segment.size)
            start = MAX(start, MIN(offset + dynamic_value(object, tables[i].size), segment.size));
    }
    return bytes_slice(segment, start, segment.size - start);
}

/* Where .eh_frame_hdr and .eh_frame, which are neighbors, lie in this segment. The first points to
 * the second, whose records each start with their length. A length of zero ends them. */
static Span unwind_tables(const struct dl_phdr_info *object, Bytes segment) {
    enum { RELATIVE_INT32 = 0x1b, POINTER_AT = 4, FIELD = 4 };
    const ElfW(Phdr) *header = segment_of_type(object, PT_GNU_EH_FRAME);
    size_t at = header ? object->dlpi_addr + header->p_vaddr - (uintptr_t)segment.data : SIZE_MAX;
    if (at >= segment.size || at + POINTER_AT + FIELD > segment.size ||
        segment.data[at + 1] != RELATIVE_INT32)
        return (Span){0, 0};
    size_t first = at + POINTER_AT + *(const int32_t *)(segment.data + at + POINTER_AT);
    size_t end = first;
    while (end < segment.size - FIELD && *(const uint32_t *)(segment.data + end))
        end += FIELD + *(const uint32_t *)(segment.data + end);
    return (Span){MIN(at, first), MIN(MAX(at + header->p_filesz, end), segment.size)};
}

/* The linker's tables hold what looks like words, and they change whenever the engine does. */
static void collect_constants(const Collector *collector, const struct dl_phdr_info *object,
                              Bytes segment) {
    Bytes data = after_dynamic_tables(object, segment);
    Span unwind = unwind_tables(object, data);
    collect_words(collector, bytes_slice(data, 0, unwind.begin));
    collect_words(collector, bytes_slice(data, unwind.end, data.size - unwind.end));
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
        if (word.size && !is_engines((uintptr_t)word.data))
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
        if (segment->p_type == PT_LOAD && segment->p_flags == PF_R)
            collect_constants(collector, object, bytes);
        if (segment->p_type == PT_LOAD && segment->p_flags == (PF_R | PF_W))
            collect_tables(collector, object, bytes);
    }
    return 0;
}

void target_strings_collect(Vocabulary *vocabulary, Arena *arena, const CoverageMap *map) {
    vocabulary->strings.count = vocabulary->table_strings.count = 0;
    dl_iterate_phdr(visit_object, &(Collector){vocabulary, arena, map});
}
