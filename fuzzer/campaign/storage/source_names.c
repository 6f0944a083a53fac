/* The names come from the symbol table, since a symbolizer would slow down every start. */
#include "fuzzer/campaign/storage/source_names.h"

#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fuzzer/base/files.h"
#include "fuzzer/campaign/storage/engine_files.h"

/* For a library that was built without file symbols, the linker gives the names of its objects. */
static bool is_users(const char *name) {
    const char *suffix = strrchr(name, '.');
    return suffix && strcmp(suffix, ".o") != 0 &&
           !strstr("/" ENGINE_FILES "/crtstuff.c/", path_format("/%s/", name).text);
}

/* Empty if it is not within the file. */
static Bytes part_of(Bytes file, uint64_t offset, uint64_t size) {
    return offset <= file.size && size <= file.size - offset ? bytes_slice(file, offset, size)
                                                             : (Bytes){0};
}

static void add_names(SourceNames *names, Arena *arena, Bytes symbols, Bytes strings) {
    if (!strings.size || strings.data[strings.size - 1]) return;
    const ElfW(Sym) *symbol = (const void *)symbols.data;
    for (size_t left = symbols.size / sizeof *symbol; left--; symbol++) {
        if (ELF64_ST_TYPE(symbol->st_info) != STT_FILE || symbol->st_name >= strings.size) continue;
        const char *name = basename((const char *)strings.data + symbol->st_name);
        if (is_users(name)) ARRAY_PUSH(arena, names, arena_strdup(arena, name));
    }
}

static void read_symbol_table(SourceNames *names, Arena *arena, Bytes file) {
    const ElfW(Ehdr) *header = (const void *)file.data;
    Bytes table = part_of(file, header->e_shoff, header->e_shnum * sizeof(ElfW(Shdr)));
    const ElfW(Shdr) *sections = (const void *)table.data;
    for (size_t i = 0, count = table.size / sizeof *sections; i < count; i++) {
        if (sections[i].sh_type != SHT_SYMTAB || sections[i].sh_link >= count) continue;
        const ElfW(Shdr) *strings = &sections[sections[i].sh_link];
        add_names(names, arena, part_of(file, sections[i].sh_offset, sections[i].sh_size),
                  part_of(file, strings->sh_offset, strings->sh_size));
    }
}

static int by_name(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

SourceNames source_names_of_program(Arena *arena) {
    SourceNames names = {0};
    struct stat info;
    int file = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (file < 0) return names;
    void *content = fstat(file, &info) == 0
                        ? mmap(NULL, info.st_size, PROT_READ, MAP_PRIVATE, file, 0)
                        : MAP_FAILED;
    close(file);
    if (content == MAP_FAILED) return names;
    read_symbol_table(&names, arena, (Bytes){content, info.st_size});
    munmap(content, info.st_size);
    ARRAY_SORT(&names, by_name);
    return names;
}

size_t source_names_shared(const SourceNames *a, const SourceNames *b) {
    size_t shared = 0;
    for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
        int order = strcmp(a->items[i], b->items[j]);
        shared += order == 0;
        i += order <= 0;
        j += order >= 0;
    }
    return shared;
}
