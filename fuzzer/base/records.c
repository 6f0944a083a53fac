#include "fuzzer/base/records.h"

#include <stdio.h>

void records_add(Records *records, Arena *arena, const void *data, size_t size) {
    ARRAY_PUSH(arena, records, ((Bytes){arena_copy(arena, data, size), size}));
}

bool records_write(const Records *records, const char *path, Error *error) {
    FILE *file = fopen(path, "we");
    if (!file) return fail(error, "cannot write %s: %m", path);
    for (size_t i = 0; i < records->count; i++) {
        Bytes record = records->items[i];
        fwrite(&record.size, sizeof record.size, 1, file);
        if (record.size) fwrite(record.data, 1, record.size, file);
    }
    bool written = !ferror(file);
    return (fclose(file) == 0 && written) || fail(error, "cannot write %s: %m", path);
}

bool records_read(Records *records, Arena *arena, const char *path, Error *error) {
    FILE *file = fopen(path, "re");
    if (!file) return fail(error, "cannot read %s: %m", path);
    bool whole = true;
    for (size_t size; whole && fread(&size, sizeof size, 1, file) == 1;) {
        uint8_t *data = arena_alloc(arena, size);
        whole = fread(data, 1, size, file) == size;
        ARRAY_PUSH(arena, records, ((Bytes){data, size}));
    }
    fclose(file);
    return whole || fail(error, "%s is cut short", path);
}
