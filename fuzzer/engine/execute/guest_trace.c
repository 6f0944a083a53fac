#include "fuzzer/engine/execute/guest_trace.h"

#include <stdio.h>
#include <string.h>

#include "instrument/guest_source.h"

static void capture_text(GuestTrace *trace, const CoverageMap *map) {
    snprintf(trace->text, sizeof trace->text, "%.*s", MAP_TEXT - 1, map->finding_text);
    char *newline = strchr(trace->text, '\n');
    if (!newline) return;
    *newline = '\0';
    memcpy(trace->details, newline + 1, strlen(newline + 1));
}

void guest_trace_capture(GuestTrace *trace, const CoverageMap *map) {
    *trace = (GuestTrace){.key = map->finding_key};
    if (map->run.failed) capture_text(trace, map);
    for (const Mark *mark; (mark = map_past_step(map, trace->count)); trace->count++) {
        GuestStep *step = &trace->steps[trace->count];
        *step = (GuestStep){mark->unit, mark->pc, mark->value, mark->opcode, .line = 0};
        const SourceLine *source =
            map->source.line_count ? guest_source_find(&map->source, mark->unit, mark->pc) : NULL;
        if (!source) continue;
        step->line = source->line;
        snprintf(step->file, sizeof step->file, "%.*s", (int)sizeof step->file - 1,
                 map->source.files[source->file % MAP_SOURCE_FILES]);
    }
}
