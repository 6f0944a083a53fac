/* Each import has a relocation, which names it and says where the loader has put its address. */
#include "fuzzer/tools/check/imports.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "instrument/map.h"

typedef struct {
    const char *name;
    void (*replacement)(void); /* or NULL */
    bool is_found;
} Search;

/* The engine's libraries have assertions too. This definition, which the target does not see, keeps
 * them from being taken for the target's. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier): the C library's */
_Noreturn void __assert_fail(const char *text, const char *file, unsigned line, const char *where);
/* NOLINTNEXTLINE(bugprone-reserved-identifier): the C library's */
void __assert_fail(const char *text, const char *file, unsigned line, const char *where) {
    fprintf(stderr, "lpcfuzz: %s:%u: %s: Assertion `%s' failed.\n", file, line, where, text);
    abort();
}

/* The engine starts programs too, so it has its own execv for the same reason. */
int execv(const char *path, char *const argv[]) {
    return (int)syscall(SYS_execve, path, argv, environ);
}

static uintptr_t dynamic_entry(const struct link_map *object, Elf64_Sxword tag) {
    for (const ElfW(Dyn) *entry = object->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag) return entry->d_un.d_val;
    return 0;
}

static void write_slot(uintptr_t slot, void (*function)(void)) {
    uintptr_t page = getpagesize();
    if (mprotect((void *)(slot & -page), page, PROT_READ | PROT_WRITE) == 0)
        *(void (**)(void))slot = function;
}

static void search_table(Search *search, const struct link_map *object, Elf64_Sxword table,
                         Elf64_Sxword size) {
    const ElfW(Sym) *symbols = (const ElfW(Sym) *)dynamic_entry(object, DT_SYMTAB);
    const char *names = (const char *)dynamic_entry(object, DT_STRTAB);
    const ElfW(Rela) *slots = (const ElfW(Rela) *)dynamic_entry(object, table);
    size_t count = dynamic_entry(object, size) / sizeof *slots;
    for (size_t i = 0; symbols && names && slots && i < count; i++) {
        if (strcmp(names + symbols[ELF64_R_SYM(slots[i].r_info)].st_name, search->name) != 0)
            continue;
        search->is_found = true;
        if (search->replacement)
            write_slot(object->l_addr + slots[i].r_offset, search->replacement);
    }
}

static void search_object(Search *search, const struct link_map *object) {
    search_table(search, object, DT_JMPREL, DT_PLTRELSZ);
    /* A function whose address is taken may be called through this table alone. */
    search_table(search, object, DT_RELA, DT_RELASZ);
}

/* NULL in a static program, which imports nothing. */
static const struct link_map *object_at(const void *address) {
    Dl_info info;
    void *object;
    return dladdr1(address, &info, &object, RTLD_DL_LINKMAP) ? object : NULL;
}

static bool search_modules(Search search) {
    for (uint32_t i = 0; i < coverage_map.module_count; i++) {
        const Module *module = &coverage_map.modules[i];
        const struct link_map *object = module->pcs ? object_at(module->pcs) : NULL;
        if (object) search_object(&search, object);
    }
    return search.is_found;
}

bool imports_have(const char *name) {
    return search_modules((Search){.name = name});
}

/* posix_spawnp is not listed, since the engine starts the symbolizer with it. */
const char *imports_program_starter(void) {
    static const char *const names[] = {"system",  "popen",   "execl",      "execle",
                                        "execlp",  "execv",   "execve",     "execvp",
                                        "execvpe", "fexecve", "posix_spawn"};
    const struct link_map *engine = object_at(&coverage_map);
    /* An interpreter that loads the engine, as Python does, has a guard of its own. */
    if (!engine || engine->l_prev) return NULL;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        Search search = {.name = names[i]};
        for (const struct link_map *object = engine; object; object = object->l_next)
            search_object(&search, object);
        if (search.is_found) return names[i];
    }
    return NULL;
}

void imports_redirect(const char *name, void (*replacement)(void)) {
    search_modules((Search){.name = name, .replacement = replacement});
}
