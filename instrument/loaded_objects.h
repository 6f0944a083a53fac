/* Finds the executable or shared object that holds an address. */
#pragma once

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *name;     /* empty for the program; it lasts while the object is loaded */
    uintptr_t base;       /* what the loader has added to the file's addresses */
    uintptr_t begin, end; /* of its segments, with any gaps between them */
    const ElfW(Dyn) * dynamic_section; /* NULL in a static program */
    const void *unwind_index;          /* .eh_frame_hdr, or NULL */
} LoadedObject;

/* A signal handler may call this: it allocates nothing, and the loader's lock is recursive. */
bool loaded_object_at(uintptr_t address, LoadedObject *object);

/* For a callback of dl_iterate_phdr. */
LoadedObject loaded_object_from(const struct dl_phdr_info *info);
bool loaded_object_holds(const struct dl_phdr_info *info, uintptr_t address);
