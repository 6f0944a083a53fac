#include "fuzzer/base/elf_file.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fuzzer/base/files.h"

Bytes elf_map(const char *path) {
    struct stat info;
    int file = file_open(path, O_RDONLY);
    if (file < 0) return (Bytes){0};
    void *content = fstat(file, &info) == 0
                        ? mmap(NULL, info.st_size, PROT_READ, MAP_PRIVATE, file, 0)
                        : MAP_FAILED;
    close(file);
    return content == MAP_FAILED ? (Bytes){0} : (Bytes){content, info.st_size};
}

void elf_unmap(Bytes file) {
    if (file.size) munmap((void *)file.data, file.size);
}

static Bytes part_of(Bytes file, uint64_t offset, uint64_t size) {
    return offset <= file.size && size <= file.size - offset ? bytes_slice(file, offset, size)
                                                             : (Bytes){0};
}

static const Elf64_Shdr *section_at(Bytes file, size_t index) {
    const Elf64_Ehdr *header = (const void *)file.data;
    if (file.size < sizeof *header || index >= header->e_shnum) return NULL;
    size_t size = sizeof(Elf64_Shdr);
    return (const void *)part_of(file, header->e_shoff + index * size, size).data;
}

static Bytes content_of(Bytes file, const Elf64_Shdr *section) {
    return section ? part_of(file, section->sh_offset, section->sh_size) : (Bytes){0};
}

const char *elf_text(Bytes strings, uint64_t offset) {
    bool is_whole = offset < strings.size && !strings.data[strings.size - 1];
    return is_whole ? (const char *)strings.data + offset : "";
}

const Elf64_Shdr *elf_section(Bytes file, const char *name) {
    if (!section_at(file, 0)) return NULL;
    Bytes names = content_of(file, section_at(file, ((const Elf64_Ehdr *)file.data)->e_shstrndx));
    const Elf64_Shdr *section;
    for (size_t i = 0; (section = section_at(file, i)); i++)
        if (strcmp(elf_text(names, section->sh_name), name) == 0) break;
    return section;
}

Bytes elf_content(Bytes file, const char *section) {
    return content_of(file, elf_section(file, section));
}

ElfSymbols elf_symbols(Bytes file, const char *section) {
    const Elf64_Shdr *header = elf_section(file, section);
    if (!header) return (ElfSymbols){0};
    Bytes table = content_of(file, header);
    return (ElfSymbols){(const void *)table.data, table.size / sizeof(Elf64_Sym),
                        content_of(file, section_at(file, header->sh_link))};
}
