#include "fuzzer/tools/html/excerpts.h"

#include <string.h>

#include "fuzzer/base/table.h"
#include "instrument/mix.h"

/* About two megabytes of page, which a browser opens at once and a mail can carry. */
enum { MOST_LINES = 20000 };

/* The harness is what the user can change, and after it, where the corpus turns back tells the
 * most. The system's headers are not the user's code. */
typedef enum { IS_HARNESS, PARTLY_REACHED, WHOLLY_REACHED, NEVER_REACHED, IN_SYSTEM_FILE } Rank;

/* From the start of one function to the start of the next. */
typedef struct {
    size_t file;
    uint32_t first, end; /* lines, counted from 0 */
    uint32_t edges, missed;
    Rank rank;
} Excerpt;

typedef ARRAY(Excerpt) Excerpts;

/* A function's first line is a key of `starts`, whose item is its name. */
static bool starts_harness(const Cell *start) {
    return start && strcmp(start->item, "LLVMFuzzerTestOneInput") == 0;
}

static Rank rank_of(const Excerpt *excerpt, const Cell *start, const char *path) {
    if (starts_harness(start)) return IS_HARNESS;
    if (strstr(path, "/usr/") == path && strstr(path, "/include/")) return IN_SYSTEM_FILE;
    if (excerpt->missed == excerpt->edges) return NEVER_REACHED;
    return excerpt->missed ? PARTLY_REACHED : WHOLLY_REACHED;
}

static void cut_file(Excerpts *excerpts, const Profile *profile, const Table *starts,
                     const HostFile *file, size_t number) {
    const GuestInstruction *edge = file->edges.begin;
    TextId name = edge->file;
    Excerpt excerpt = {.file = number};
    for (uint32_t line = 1; line <= file->lines.count; line++) {
        for (; edge != file->edges.end && edge->line <= line; edge++) {
            excerpt.edges += edge->line == line;
            excerpt.missed += edge->line == line && !edge->entries;
        }
        if (line < file->lines.count && !table_find(starts, mix(name, line + 1))) continue;
        excerpt.end = line;
        const Cell *start = table_find(starts, mix(name, excerpt.first + 1));
        excerpt.rank = rank_of(&excerpt, start, profile_text(profile, name));
        ARRAY_PUSH(profile->arena, excerpts, excerpt);
        excerpt = (Excerpt){.file = number, .first = line};
    }
}

static int by_use(const void *left, const void *right) {
    const Excerpt *a = left, *b = right;
    if (a->rank != b->rank) return (int)a->rank - (int)b->rank;
    if (a->missed != b->missed) return a->missed < b->missed ? 1 : -1;
    if (a->file != b->file) return a->file < b->file ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

static void fill_page(HostFiles *files, Excerpts *excerpts) {
    ARRAY_SORT(excerpts, by_use);
    size_t room = MOST_LINES;
    for (size_t i = 0; i < excerpts->count; i++) {
        const Excerpt *excerpt = &excerpts->items[i];
        HostFile *file = &files->items[excerpt->file];
        size_t length = MIN(excerpt->end - excerpt->first, room);
        memset(file->is_shown + excerpt->first, true, length);
        file->shown += length;
        room -= length;
    }
}

HostFiles excerpts_choose(const Report *host) {
    const Profile *profile = &host->profile;
    Table starts = {0};
    for (size_t i = 0; i < profile->functions.count; i++) {
        const HostCoverage *function = &profile->functions.items[i];
        table_put(&starts, profile->arena, mix(function->file, function->line))->item =
            (void *)profile_text(profile, function->name);
    }
    HostFiles files = {0};
    Excerpts excerpts = {0};
    for (Range rest = range_of_all(profile), edges; range_take_file(&rest, &edges);) {
        if (!range_lines_reached(edges).all) continue;
        HostFile file = {edges, .lines = report_read_file(host, edges.begin->file)};
        file.is_shown = ARENA_NEW(profile->arena, bool, file.lines.count + 1);
        cut_file(&excerpts, profile, &starts, &file, files.count);
        ARRAY_PUSH(profile->arena, &files, file);
    }
    fill_page(&files, &excerpts);
    return files;
}

bool excerpts_show(const HostFiles *files, TextId name, uint32_t line) {
    for (size_t i = 0; i < files->count; i++) {
        const HostFile *file = &files->items[i];
        if (file->edges.begin->file == name)
            return line && line <= file->lines.count && file->is_shown[line - 1];
    }
    return false;
}
