#include "fuzzer/tools/html/lines.h"

#include <string.h>
#include <sys/stat.h>

#include "fuzzer/base/limits.h"

#define LARGEST_SOURCE (16 * MEBIBYTE)
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int by_place(const void *left, const void *right) {
    const GuestInstruction *a = left, *b = right;
    int orders[] = {ORDER(a->file - 1, b->file - 1) /* those without one come last */,
                    ORDER(a->line, b->line), ORDER(a->unit, b->unit), ORDER(a->pc, b->pc)};
    size_t first = 0;
    while (first < COUNT_OF(orders) - 1 && !orders[first]) first++;
    return orders[first];
}

void report_sort(Report *report) {
    ARRAY_SORT(&report->profile.instructions, by_place);
}

Report report_of_host(const Report *report) {
    Report host = *report;
    Profile *profile = &host.profile;
    profile->instructions = (__typeof__(profile->instructions)){0};
    for (size_t i = 0; i < profile->host_lines.count; i++) {
        LineCoverage edge = profile->host_lines.items[i];
        ARRAY_PUSH(
            profile->arena, &profile->instructions,
            ((GuestInstruction){.file = edge.file, .line = edge.line, .entries = edge.entries}));
    }
    report_sort(&host);
    return host;
}

Range range_of_all(const Profile *profile) {
    const GuestInstruction *items = profile->instructions.items;
    return (Range){items, items ? items + profile->instructions.count : NULL};
}

static bool take(Range *rest, Range *part, bool by_line) {
    const GuestInstruction *first = rest->begin;
    while (rest->begin != rest->end && rest->begin->file == first->file &&
           (!by_line || rest->begin->line == first->line))
        rest->begin++;
    *part = (Range){first, rest->begin};
    return first != rest->begin;
}

bool range_take_file(Range *rest, Range *file) {
    return take(rest, file, false);
}

bool range_take_line(Range *rest, Range *line) {
    return take(rest, line, true);
}

Heat range_heat(Range range) {
    Heat heat = {.least_height = UINT64_MAX};
    for (const GuestInstruction *each = range.begin; each != range.end; each++) {
        heat.runs_at_start |= each->runs_at_start;
        if (!each->entries) continue;
        heat.entries = MAX(heat.entries, each->entries);
        heat.least_height = MIN(heat.least_height, each->least_height);
        heat.most_height = MAX(heat.most_height, each->most_height);
        heat.is_frontier |= instruction_is_frontier(each);
    }
    return heat;
}

Reach range_lines_reached(Range file) {
    Reach reach = {0};
    for (Range line; range_take_line(&file, &line);) {
        reach.all += line.begin->line != 0;
        reach.reached += line.begin->line && heat_count(range_heat(line));
    }
    return reach;
}

Path report_source_path(const Report *report, TextId file) {
    const char *name = profile_text(&report->profile, file);
    return *name == '/' ? path_format("%s", name) : path_format("%s/%s", report->directory, name);
}

static Records split_lines(Bytes text, Arena *arena) {
    Records lines = {0};
    for (size_t at = bytes_find(text, 0, bytes_of_text("\xef\xbb\xbf")) ? 0 : 3; at < text.size;) {
        size_t end = MIN(bytes_find(text, at, bytes_of_text("\n")), text.size);
        size_t size = end - at - (end > at && text.data[end - 1] == '\r');
        ARRAY_PUSH(arena, &lines, bytes_slice(text, at, size));
        at = end + 1;
    }
    return lines;
}

Records report_read_source(const Report *report, TextId file) {
    const char *given = file ? profile_text(&report->profile, file + 1) : "";
    return *given ? split_lines(bytes_of_text(given), report->profile.arena)
                  : report_read_file(report, file);
}

Records report_read_file(const Report *report, TextId file) {
    Path path = report_source_path(report, file);
    struct stat info;
    if (!file || stat(path.text, &info) != 0 || !S_ISREG(info.st_mode) ||
        (size_t)info.st_size > LARGEST_SOURCE)
        return (Records){0};
    Input text = arena_input(report->profile.arena, info.st_size);
    if (!file_read(path.text, &text, &(Error){{0}}) || memchr(text.data, 0, text.size))
        return (Records){0};
    return split_lines(input_bytes(&text), report->profile.arena);
}
