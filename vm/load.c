#include "vm/load.h"

#include <errno.h>
#include <string.h>

#include "vm/array.h"
#include "vm/assemble.h"
#include "vm/bounds.h"
#include "vm/bytecode.h"

static LoadResult unreadable(Diagnostic *why) {
    diagnostic_set(why, 0, "cannot read: %s", strerror(errno));
    return LOAD_UNREADABLE;
}

static LoadResult read_all(FILE *file, Contents *contents, Diagnostic *why) {
    uint32_t capacity = 0;
    while (contents->size == capacity && capacity < MAX_FILE_BYTES) {
        uint8_t *bytes = array_grow(contents->bytes, capacity, &capacity, 1);
        if (!bytes) return unreadable(why);
        contents->bytes = bytes;
        contents->size += fread(&bytes[contents->size], 1, capacity - contents->size, file);
    }
    if (ferror(file)) return unreadable(why);
    if (feof(file) || fgetc(file) == EOF) return LOAD_OK;
    diagnostic_set(why, 0, "a file holds at most %d MiB", MAX_FILE_BYTES >> 20);
    return LOAD_INVALID;
}

LoadResult load_file(const char *path, Contents *contents, Diagnostic *why) {
    *contents = (Contents){0};
    FILE *file = fopen(path, "rbe");
    if (!file) return unreadable(why);
    LoadResult result = read_all(file, contents, why);
    fclose(file);
    return result;
}

static bool parse(Contents file, Program *program, Diagnostic *why) {
    if (bytecode_recognize(file.bytes, file.size))
        return bytecode_read(file.bytes, file.size, program, why);
    return assemble((const char *)file.bytes, file.size, program, why);
}

LoadResult load_program(const char *path, Program *program, Diagnostic *why) {
    Contents file;
    LoadResult result = load_file(path, &file, why);
    if (result == LOAD_OK && !parse(file, program, why)) result = LOAD_INVALID;
    free(file.bytes);
    return result;
}
