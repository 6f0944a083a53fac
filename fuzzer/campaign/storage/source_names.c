/* The names come from the symbol table, since a symbolizer would slow down every start. */
#include "fuzzer/campaign/storage/source_names.h"

#include <stdlib.h>
#include <string.h>

#include "fuzzer/base/elf_file.h"
#include "fuzzer/base/files.h"
#include "fuzzer/campaign/storage/engine_files.h"

/* For a library that was built without file symbols, the linker gives the names of its objects. */
static bool is_users(const char *name) {
    const char *suffix = strrchr(name, '.');
    return suffix && strcmp(suffix, ".o") != 0 &&
           !strstr("/" ENGINE_FILES "/crtstuff.c/", path_format("/%s/", name).text);
}

static int by_name(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

SourceNames source_names_of_program(Arena *arena) {
    SourceNames names = {0};
    Bytes file = elf_map("/proc/self/exe");
    ElfSymbols symbols = elf_symbols(file, ".symtab");
    FOR_EACH_SYMBOL (symbols) {
        if (ELF64_ST_TYPE(symbol->st_info) != STT_FILE) continue;
        const char *name = basename(elf_text(symbols.names, symbol->st_name));
        if (is_users(name)) ARRAY_PUSH(arena, &names, arena_strdup(arena, name));
    }
    elf_unmap(file);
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
