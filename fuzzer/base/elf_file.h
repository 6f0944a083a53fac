/* Reads the sections and symbols of an executable or a shared library from its file. Whatever is
 * missing or damaged comes out empty. All results point into the mapped file. */
#pragma once

#include <elf.h>

#include "fuzzer/base/bytes.h"

Bytes elf_map(const char *path);
void elf_unmap(Bytes file);

/* NULL if there is no section of this name. */
const Elf64_Shdr *elf_section(Bytes file, const char *name);

Bytes elf_content(Bytes file, const char *section);

/* The string at this offset in a table of strings. */
const char *elf_text(Bytes strings, uint64_t offset);

typedef struct {
    const Elf64_Sym *items;
    size_t count;
    Bytes names;
} ElfSymbols;

/* `section` is ".symtab" or ".dynsym". */
ElfSymbols elf_symbols(Bytes file, const char *section);

#define FOR_EACH_SYMBOL(symbols)                                                                   \
    for (const Elf64_Sym *symbol = (symbols).items;                                                \
         symbol && symbol < (symbols).items + (symbols).count; symbol++)
