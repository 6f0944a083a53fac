#include "fuzzer/campaign/storage/timeline.h"

#include <stdlib.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/base/files.h"

static const double spacing = 0.01, idle_spacing = 0.25; /* of the time so far */
static const double least_seconds = 0.005;

static bool is_due(const Timeline *timeline, const Totals *totals) {
    const Point *points = timeline->points.items;
    const Totals *last = &points[timeline->points.count - 1].totals;
    bool gained = coverage_sum(&totals->coverage) != coverage_sum(&last->coverage) ||
                  totals->coverage.guest_pcs != last->coverage.guest_pcs ||
                  totals->findings != last->findings;
    double gap = (totals->seconds - points[0].totals.seconds) * (gained ? spacing : idle_spacing);
    return totals->seconds - last->seconds >= MAX(gap, least_seconds);
}

void timeline_note(Timeline *timeline, const Totals *totals, bool always) {
    timeline->seconds = totals->seconds;
    if (always || !timeline->points.count || is_due(timeline, totals))
        ARRAY_PUSH(timeline->arena, &timeline->points, ((Point){clock_date(), *totals}));
}

static void print_point(FILE *out, const Point *point) {
    json_t *json = totals_to_json(&point->totals, NULL);
    json_object_set_new(json, "time", json_real(point->time));
    json_dumpf(json, out, JSON_COMPACT | JSON_REAL_PRECISION(JSON_DIGITS));
    json_decref(json);
    fputc('\n', out);
}

bool timeline_save(Timeline *timeline, const char *path, Error *error) {
    if (timeline->saved == timeline->points.count) return true;
    if (!timeline->saved && !file_end_line(path, error)) return false;
    char *lines;
    size_t size;
    FILE *out = open_memstream(&lines, &size);
    if (!out) abort();
    while (timeline->saved < timeline->points.count)
        print_point(out, &timeline->points.items[timeline->saved++]);
    fclose(out);
    bool written = file_append(path, (Bytes){(const uint8_t *)lines, size}, error);
    free(lines);
    return written;
}

void timeline_read(Timeline *timeline, const char *path) {
    FILE *in = fopen(path, "re");
    if (!in) return;
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, in) > 0;) {
        json_t *json = json_loads(line, 0, NULL);
        Point point = {json_number_at(json, "time"), totals_from_json(json)};
        if (point.time > 0) ARRAY_PUSH(timeline->arena, &timeline->points, point);
        json_decref(json);
    }
    free(line);
    fclose(in);
}

/* A point, and the one before it from the same writer. */
typedef struct {
    double time; /* never before the writer's earlier points, even if its clock was set back */
    const Totals *totals, *earlier;
} Advance;

static int by_time(const void *left, const void *right) {
    const Advance *a = left, *b = right;
    if (a->time != b->time) return a->time < b->time ? -1 : 1;
    return (a->totals > b->totals) - (a->totals < b->totals);
}

void timeline_sum(Timeline *sum, const Timeline *writers, size_t count) {
    static const Totals nothing;
    ARRAY(Advance) advances = {0};
    for (const Timeline *writer = writers; writer < writers + count; writer++) {
        Advance last = {.totals = &nothing};
        for (size_t i = 0; i < writer->points.count; i++) {
            const Point *point = &writer->points.items[i];
            last = (Advance){MAX(point->time, last.time), &point->totals, last.totals};
            ARRAY_PUSH(sum->arena, &advances, last);
        }
    }
    if (advances.count) qsort(advances.items, advances.count, sizeof(Advance), by_time);

    Totals totals = nothing;
    for (const Advance *next = advances.items; next < advances.items + advances.count; next++) {
        totals.seconds -= next->earlier->seconds;
        totals.executions -= next->earlier->executions;
        endings_subtract(&totals.endings, next->earlier->endings);
        totals.writers -= next->earlier->writers;
        totals.running -= next->earlier->running;
        totals_add(&totals, next->totals);
        totals.corpus_size = next->totals->corpus_size;
        totals.findings = MAX(totals.findings, next->totals->findings);
        ARRAY_PUSH(sum->arena, &sum->points, ((Point){next->time, totals}));
    }
}

const Totals *timeline_at(const Timeline *timeline, double seconds) {
    const Point *point = &timeline->points.items[timeline->points.count - 1];
    while (point > timeline->points.items && point->totals.seconds > seconds) point--;
    return &point->totals;
}
