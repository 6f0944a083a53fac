#include "fuzzer/engine/execute/guest_trace.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "instrument/guest_source.h"
#include "instrument/mix.h"

/* A quote that a letter follows is an apostrophe. An open quotation is not one at all. */
static const char *end_of_quotation(const char *start, const char *end) {
    for (const char *at = start + 1; at < end; at++) {
        bool is_quote = *at == *start || (*start == '`' && *at == '\'');
        if (is_quote && (at + 1 == end || !isalnum((uint8_t)at[1]))) return at;
    }
    return start;
}

/* A word with a digit in it, such as "0x1f" or "r12", counts as a number. */
uint64_t message_kind(const char *text) {
    const char *end = text + strnlen(text, MAP_TEXT - 1), *newline = memchr(text, '\n', end - text);
    uint64_t kind = 0, word = 0;
    bool is_number = false;
    if (newline) end = newline;
    for (const char *at = text; at <= end; at++) {
        uint8_t byte = at < end ? *at : ' ';
        is_number |= byte >= '0' && byte <= '9';
        if (isalnum(byte) || byte == '_') {
            word = mix(word, tolower(byte));
            continue;
        }
        bool opens_quotation = !word && (byte == '\'' || byte == '"' || byte == '`');
        if (opens_quotation) at = end_of_quotation(at, end);
        if (word && !is_number) kind = mix(kind, word);
        word = is_number = 0;
    }
    return kind;
}

uint64_t guest_failure_variant(const CoverageMap *map) {
    return map->run.failed_with_key ? 0 : message_kind(map->finding_text);
}

static void capture_text(GuestTrace *trace, const CoverageMap *map) {
    trace->variant = guest_failure_variant(map);
    snprintf(trace->text, sizeof trace->text, "%.*s", MAP_TEXT - 1, map->finding_text);
    char *newline = strchr(trace->text, '\n');
    if (!newline) return;
    *newline = '\0';
    memcpy(trace->details, newline + 1, strlen(newline + 1));
}

static GuestStep described(GuestStep step, const GuestSource *source, bool is_at_fault) {
    if (step.opcode < MAP_OPCODES)
        snprintf(step.opcode_name, sizeof step.opcode_name, "%.*s", MAP_OPCODE_NAME - 1,
                 source->opcodes[step.opcode]);
    const SourceLine *line =
        source->line_count ? guest_source_find(source, step.unit, step.pc) : NULL;
    if (!line || (line->after_fault && !is_at_fault)) return step;
    step.line = line->line;
    snprintf(step.file, sizeof step.file, "%.*s", (int)sizeof step.file - 1,
             source->files[line->file % MAP_SOURCE_FILES]);
    return step;
}

static void capture_faults(GuestTrace *trace, const CoverageMap *map) {
    trace->fault_count = map_injected_count(map);
    for (uint32_t i = 0; i < trace->fault_count; i++) {
        const InjectedFault *injected = &map->faults.injected[i];
        GuestFault *fault = &trace->faults[i];
        *fault = (GuestFault){injected->by_name, injected->by_context, .in_guest = injected->steps};
        fault->by_name.name[FAULT_NAME_SIZE - 1] = fault->by_context.name[FAULT_NAME_SIZE - 1] =
            '\0';
        GuestStep step = {injected->unit, injected->pc, .opcode = injected->opcode};
        if (fault->in_guest) fault->step = described(step, &map->source, true);
        trace->ended_at_fault =
            injected->steps == map->run.steps && injected->touched == map->run.touched;
    }
}

void guest_trace_capture(GuestTrace *trace, const CoverageMap *map) {
    *trace = (GuestTrace){.key = map->finding_key};
    if (map->run.failed) capture_text(trace, map);
    for (const Mark *mark; (mark = map_past_step(map, trace->count)); trace->count++)
        trace->steps[trace->count] =
            described((GuestStep){mark->unit, mark->pc, mark->value, .opcode = mark->opcode},
                      &map->source, false);
    capture_faults(trace, map);
}
