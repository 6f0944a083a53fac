#include "instrument/panic.h"

#include <string.h>

#include "instrument/map.h"

static bool continues_utf8(char byte) {
    return (byte & 0xc0) == 0x80;
}

/* A message may quote the input, so control characters become spaces. */
static void copy_as_line(char *line, size_t room, const char *text, size_t size) {
    if (size >= room)
        for (size = room - 1; size && continues_utf8(text[size]);) size--;
    for (size_t i = 0; i < size; i++) line[i] = (uint8_t)text[i] < ' ' ? ' ' : text[i];
    line[size] = '\0';
}

void lpc_panic(const char *file, size_t file_size, uint32_t line, uint32_t column,
               const char *message, size_t message_size) {
    if (__atomic_exchange_n(&coverage_map.run.panicked, true, __ATOMIC_RELAXED)) return;
    Panic *panic = &coverage_map.panic;
    const char *slash = memrchr(file, '/', file_size), *name = slash ? slash + 1 : file;
    copy_as_line(panic->file, sizeof panic->file, name, file + file_size - name);
    copy_as_line(panic->message, sizeof panic->message, message, message_size);
    panic->line = line;
    panic->column = column;
}
