#include "instrument/loaded_objects.h"

typedef struct {
    uintptr_t address;
    LoadedObject *found;
} Search;

LoadedObject loaded_object_from(const struct dl_phdr_info *info) {
    LoadedObject object = {.name = info->dlpi_name, .base = info->dlpi_addr, .begin = UINTPTR_MAX};
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum;
         segment++) {
        uintptr_t begin = object.base + segment->p_vaddr, end = begin + segment->p_memsz;
        if (segment->p_type == PT_DYNAMIC) object.dynamic_section = (const ElfW(Dyn) *)begin;
        if (segment->p_type == PT_GNU_EH_FRAME) object.unwind_index = (const void *)begin;
        if (segment->p_type != PT_LOAD) continue;
        if (begin < object.begin) object.begin = begin;
        if (end > object.end) object.end = end;
    }
    return object;
}

/* Another object may lie in a gap between the segments, as in glibc 2.28's own loader. */
bool loaded_object_holds(const struct dl_phdr_info *info, uintptr_t address) {
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum;
         segment++)
        if (segment->p_type == PT_LOAD &&
            address - info->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return true;
    return false;
}

static int visit(struct dl_phdr_info *info, size_t size, void *argument) {
    (void)size;
    const Search *search = argument;
    if (!loaded_object_holds(info, search->address)) return false;
    *search->found = loaded_object_from(info);
    return true;
}

bool loaded_object_at(uintptr_t address, LoadedObject *object) {
    return dl_iterate_phdr(visit, &(Search){address, object});
}
