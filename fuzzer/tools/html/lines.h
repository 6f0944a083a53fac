/* Groups a profile's sorted instructions by source file and line. */
#pragma once

#include "fuzzer/tools/html/report.h"

typedef struct {
    const GuestInstruction *begin, *end;
} Range;

/* How much a range of instructions was run. */
typedef struct {
    uint32_t entries; /* of its most reached instruction */
    uint64_t least_height, most_height;
    bool is_frontier, runs_at_start;
} Heat;

typedef struct {
    size_t reached, all;
} Reach;

/* The same report, with the host's edges in place of the guest's instructions. */
Report report_of_host(const Report *report);

Range range_of_all(const Profile *profile);

/* These move the first file's or line's instructions out of `rest`. False if none are left. */
bool range_take_file(Range *rest, Range *file);
bool range_take_line(Range *rest, Range *line);

Heat range_heat(Range range);
Reach range_lines_reached(Range file);

/* What only the start-up reaches counts as reached once. */
static inline uint32_t heat_count(Heat heat) {
    return MAX(heat.entries, heat.runs_at_start);
}

static inline bool instruction_is_frontier(const GuestInstruction *instruction) {
    return instruction->shortest_entry;
}

Path report_source_path(const Report *report, TextId file);

/* The file's lines, counted from 0. There are none if it is missing, huge or not text. */
Records report_read_file(const Report *report, TextId file);

/* The same for a guest's file, whose text the target may have given. */
Records report_read_source(const Report *report, TextId file);
