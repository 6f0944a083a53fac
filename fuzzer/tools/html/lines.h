/* A profile's instructions, taken together by source file and line. */
#pragma once

#include "fuzzer/tools/html/page.h"

typedef struct {
    const GuestInstruction *begin, *end;
} Stretch;

typedef struct {
    uint32_t entries; /* of its most reached instruction */
    uint64_t least_height, most_height;
    bool is_frontier, runs_at_start;
} Heat;

typedef struct {
    size_t reached, all;
} Tally;

Stretch stretch_of_all(const Profile *profile);

/* Take the instructions of the first file or line off the front. False if none are left. */
bool stretch_take_file(Stretch *rest, Stretch *file);
bool stretch_take_line(Stretch *rest, Stretch *line);

Heat stretch_heat(Stretch stretch);
Tally stretch_tally_lines(Stretch file);

/* What only the start-up reaches counts as reached once. */
static inline uint32_t heat_count(Heat heat) {
    return MAX(heat.entries, heat.runs_at_start);
}

static inline bool instruction_is_frontier(const GuestInstruction *instruction) {
    return instruction->shortest_entry;
}

Path report_source_path(const Report *report, TextId file);

/* The file's lines, counted from 0. There are none if it is missing, huge or not text. */
Records report_read_source(const Report *report, TextId file);
