/* A campaign's figures over time. Each writer appends its own totals to
 * writers/NAME/timeline.jsonl, one JSON object to a line. */
#pragma once

#include "fuzzer/base/arena.h"
#include "fuzzer/campaign/storage/totals.h"

typedef struct {
    double time; /* since 1970; it orders the points of different writers */
    Totals totals;
} Point;

/* Oldest first. All zeros, with an arena, is an empty one. */
typedef struct {
    Arena *arena;
    ARRAY(Point) points;
    size_t saved;
    double seconds; /* of the totals that were last noted, kept or not */
} Timeline;

/* Adds a point if enough time has passed since the last, or if `always`. The gap grows with the
 * length of the run, so a day takes about a thousand points. */
void timeline_note(Timeline *timeline, const Totals *totals, bool always);

/* Appends the points that the file does not have yet. */
bool timeline_save(Timeline *timeline, const char *path, Error *error);

/* Adds the file's points, if there is one. A line that a dying writer left unfinished is skipped.
 */
void timeline_read(Timeline *timeline, const char *path);

/* Makes `sum` the whole campaign's: each of its points has all writers' totals at that time. */
void timeline_sum(Timeline *sum, const Timeline *writers, size_t count);

/* The last totals from no later than this, or else the first. There must be a point. */
const Totals *timeline_at(const Timeline *timeline, double seconds);
