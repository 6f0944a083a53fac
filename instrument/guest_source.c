#include "instrument/guest_source.h"

#include <bsd/string.h>
#include <xxhash.h>

#include "instrument/mix.h"
#include "lpcfuzz.h"

enum { LINE_PROBES = 256 };

uint64_t lpc_unit_id(const void *bytes, size_t size) {
    return XXH3_64bits(bytes, size);
}

/* This instruction's line or else a free one; MAP_SOURCE_LINES if there is neither. */
static uint32_t line_index(const GuestSource *source, uint64_t unit, uint64_t pc) {
    for (uint32_t probe = 0; probe < LINE_PROBES; probe++) {
        uint32_t index = (mix(unit, pc) + probe) % MAP_SOURCE_LINES;
        const SourceLine *line = &source->lines[index];
        if (!line->used || (line->unit == unit && line->pc == pc)) return index;
    }
    return MAP_SOURCE_LINES;
}

/* Searched from the end, since a file's instructions are described together. */
static uint32_t file_index(GuestSource *source, const char *file) {
    uint32_t count = source->file_count;
    for (uint32_t i = count; i-- > 0;)
        if (strncmp(source->files[i], file, MAP_TEXT - 1) == 0) return i;
    if (count == MAP_SOURCE_FILES) {
        map_reach_limit(MAP_LIMIT_SOURCE_FILES);
        return count;
    }
    strlcpy(source->files[count], file, MAP_TEXT);
    source->file_count = count + 1;
    return count;
}

void lpc_describe(uint64_t unit, uint64_t pc, const char *file, unsigned line, int is_branch) {
    GuestSource *source = &coverage_map.source;
    uint32_t index = line_index(source, unit, pc), name = file_index(source, file ? file : "");
    if (index == MAP_SOURCE_LINES) return map_reach_limit(MAP_LIMIT_SOURCE_LINES);
    if (name == MAP_SOURCE_FILES) return;
    source->line_count += !source->lines[index].used;
    source->lines[index] =
        (SourceLine){unit, pc, line, name, is_branch, .used = true, coverage_map.run.injected};
}

void lpc_describe_text(const char *file, const char *text) {
    GuestSource *source = &coverage_map.source;
    uint32_t name = file_index(source, file), start = source->text_end + 1;
    if (name == MAP_SOURCE_FILES || source->text_starts[name]) return;
    if (start + strlen(text) >= MAP_SOURCE_TEXT) return map_reach_limit(MAP_LIMIT_SOURCE_TEXT);
    source->text_end = start + strlcpy(source->texts + start, text, MAP_SOURCE_TEXT - start);
    source->text_starts[name] = start;
}

void lpc_describe_opcode(uint64_t opcode, const char *name) {
    if (opcode >= MAP_OPCODES) return map_reach_limit(MAP_LIMIT_OPCODES);
    if (name) strlcpy(coverage_map.source.opcodes[opcode], name, MAP_OPCODE_NAME);
}

const SourceLine *guest_source_find(const GuestSource *source, uint64_t unit, uint64_t pc) {
    uint32_t index = line_index(source, unit, pc);
    return index < MAP_SOURCE_LINES && source->lines[index].used ? &source->lines[index] : NULL;
}
