/* liblpcfuzz.a holds a copy of libgcc's unwinder. One that was built on glibc 2.35 or later calls
 * _dl_find_object, which an older glibc lacks. seal.sh makes it call this instead. */
#include <stddef.h>

#include "instrument/loaded_objects.h"

/* How glibc's struct dl_find_object starts. The unwinder reads only the last of these. */
typedef struct {
    uint64_t flags;
    uintptr_t begin, end;
    const void *link_map, *unwind_index;
} FoundObject;

int find_object_for_unwinder(void *address, FoundObject *found);

int find_object_for_unwinder(void *address, FoundObject *found) {
    LoadedObject object;
    if (!loaded_object_at((uintptr_t)address, &object)) return -1;
    *found = (FoundObject){0, object.begin, object.end, NULL, object.unwind_index};
    return 0;
}
