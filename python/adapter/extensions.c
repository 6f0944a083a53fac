#include "python/adapter/extensions.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "instrument/callbacks.h"
#include "instrument/map.h"

void extensions_offer_callbacks(void) {
    Dl_info engine;
    if (dladdr(&coverage_map, &engine))
        dlopen(engine.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
}

/* A C target replaces these functions for its whole process. Here that would bury an extension's
 * comparisons under CPython's, so only the extension's own table of addresses is changed. */
#define STRING_FUNCTIONS(F)                                                                        \
    F(int, memcmp, memcmp, (const void *a, const void *b, size_t n), a, b, n)                      \
    F(int, bcmp, memcmp, (const void *a, const void *b, size_t n), a, b, n)                        \
    F(int, strncmp, strncmp, (const char *a, const char *b, size_t n), a, b, n)                    \
    F(int, strncasecmp, strncasecmp, (const char *a, const char *b, size_t n), a, b, n)            \
    F(int, strcmp, strcmp, (const char *a, const char *b), a, b)                                   \
    F(int, strcasecmp, strcasecmp, (const char *a, const char *b), a, b)                           \
    F(char *, strstr, strstr, (const char *a, const char *b), a, b)                                \
    F(char *, strcasestr, strcasestr, (const char *a, const char *b), a, b)                        \
    F(void *, memmem, memmem, (const void *a, size_t m, const void *b, size_t n), a, m, b, n)

/* The label's prefix keeps the function out of a finding's stack. */
#define DEFINE(type, name, hook, parameters, ...)                                                  \
    static type traced_##name parameters __asm__("__sanitizer_traced_" #name);                     \
    static type traced_##name parameters {                                                         \
        type result = hook(__VA_ARGS__);                                                           \
        __sanitizer_weak_hook_##hook(__builtin_return_address(0), __VA_ARGS__, result);            \
        return result;                                                                             \
    }
STRING_FUNCTIONS(DEFINE)

static uintptr_t traced_function(const char *wanted) {
#define MATCH(type, name, ...)                                                                     \
    if (strcmp(wanted, #name) == 0) return (uintptr_t)traced_##name;
    STRING_FUNCTIONS(MATCH)
    return 0;
}

static uintptr_t dynamic_value(const struct link_map *object, ElfW(Sxword) tag) {
    const ElfW(Dyn) *entry = object->l_ld;
    while (entry->d_tag != DT_NULL && entry->d_tag != tag) entry++;
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/* Some loaders leave these addresses relative to the object. */
static const void *dynamic_table(const struct link_map *object, ElfW(Sxword) tag) {
    uintptr_t address = dynamic_value(object, tag);
    return (const void *)(address < object->l_addr ? address + object->l_addr : address);
}

static void redirect(const struct link_map *object, ElfW(Sxword) table, ElfW(Sxword) size) {
    const ElfW(Rela) *relocations = dynamic_table(object, table);
    const ElfW(Sym) *symbols = dynamic_table(object, DT_SYMTAB);
    const char *names = dynamic_table(object, DT_STRTAB);
    uintptr_t page = getpagesize();
    for (size_t i = 0; i < dynamic_value(object, size) / sizeof *relocations; i++) {
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        uintptr_t traced = traced_function(names + symbol->st_name);
        uintptr_t slot = object->l_addr + relocations[i].r_offset;
        if (traced && symbol->st_shndx == SHN_UNDEF &&
            mprotect((void *)(slot / page * page), page, PROT_READ | PROT_WRITE) == 0)
            *(uintptr_t *)slot = traced;
    }
}

void extensions_adopt(void) {
    static uint32_t done;
    for (; done < coverage_map.module_count; done++) {
        coverage_map.edges_are_extensions = true;
        Dl_info info;
        struct link_map *object;
        if (!dladdr1(coverage_map.modules[done].section, &info, (void **)&object, RTLD_DL_LINKMAP))
            continue;
        redirect(object, DT_JMPREL, DT_PLTRELSZ);
        redirect(object, DT_RELA, DT_RELASZ); /* for -fno-plt, and for pointers to functions */
    }
}
