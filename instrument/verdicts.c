/* What a target says of a whole run: that its input was refused, that the guest ended in an
 * ordinary error, that it failed, or that the host panicked. */
#include <bsd/string.h>

#include "instrument/map.h"
#include "instrument/mix.h"
#include "lpcfuzz.h"

void lpc_reject(void) {
    coverage_map.run.rejected = true;
}

void lpc_error(void) {
    coverage_map.run.has_error = true;
}

static void fail_run(uint64_t key, bool is_users_key, const char *text) {
    CoverageMap *map = &coverage_map;
    if (map->run.failed) return;
    map->run.failed = true;
    map->run.failed_with_key = is_users_key;
    map->finding_key = key;
    strlcpy(map->finding_text, text, sizeof map->finding_text);
}

void lpc_finding_at(uint64_t key, const char *text, const char *site) {
    fail_run(key, true, text ? text : site);
}

void lpc_finding(const char *text, const char *site) {
    const Mark *step = map_past_step(&coverage_map, 0);
    fail_run(step ? mix(step->unit, step->pc) : lpc_unit_id(site, strlen(site)), false,
             text ? text : site);
}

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
