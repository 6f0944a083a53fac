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

static int visit(struct dl_phdr_info *info, size_t size, void *argument) {
    (void)size;
    const Search *search = argument;
    LoadedObject object = loaded_object_from(info);
    if (!loaded_object_holds(&object, search->address)) return false;
    *search->found = object;
    return true;
}

bool loaded_object_at(uintptr_t address, LoadedObject *object) {
    return dl_iterate_phdr(visit, &(Search){address, object});
}
