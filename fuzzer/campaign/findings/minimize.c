#include "fuzzer/campaign/findings/minimize.h"

#include <string.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/campaign/findings/text_cuts.h"
#include "fuzzer/campaign/workers/children.h"
#include "fuzzer/engine/syntax/lexeme.h"

enum { EVERY_SIZE_BELOW = 9 }; /* records are often 3, 5 or 6 bytes long */

static const double hasty_timeout = 0.05;

static bool has_time(const Minimizer *minimizer) {
    return clock_now() < minimizer->deadline && !children_interruptions();
}

static bool hits_bug(Minimizer *minimizer, Bytes input) {
    Error ignored;
    if (replayer_run(minimizer->replayer, input, &ignored) != REPLAY_FAILED) return false;
    if (minimizer->is_gradual) return minimizer->replayer->failure.kind == FAILURE_OOM;
    Identity hit = identify(&minimizer->replayer->failure);
    if (!identity_matches(&minimizer->bug, &hit)) return false;
    if (minimizer->replayer->failure.kind != FAILURE_GUEST) return true;
    /* A shorter input is no gain if it makes a weaker case for the bug. */
    if (hit.rank > minimizer->bug.rank) return false;
    minimizer->bug.rank = hit.rank;
    return true;
}

/* Keeps the change to the faults if the bug still shows with it. */
static bool try_faults(Minimizer *minimizer, Bytes input, FaultPlan faults) {
    Replayer *replayer = minimizer->replayer;
    FaultPlan before = replayer->faults;
    replayer->faults = faults;
    bool holds = hits_bug(minimizer, input);
    replayer->faults = holds ? failure_faults_by_context(&replayer->failure) : before;
    return holds;
}

/* A cut before a fault may take away one of the points that lead up to it. */
static bool try_earlier_faults(Minimizer *minimizer, Bytes input) {
    FaultPlan faults = minimizer->replayer->faults;
    bool differs = false;
    for (Fault *fault = faults.faults; fault < faults.faults + faults.count; fault++)
        if (fault->nth > 1) fault->nth--, differs = true;
    return differs && try_faults(minimizer, input, faults);
}

/* Drops each fault, or else moves it to the first point of its context, so that the input after
 * that can go. Returns whether it changed any. */
static bool simplify_faults(Minimizer *minimizer, Bytes input) {
    const FaultPlan *faults = &minimizer->replayer->faults;
    bool changed = false;
    for (uint32_t i = faults->count; i-- > 0 && has_time(minimizer);) {
        if (i >= faults->count) continue;
        FaultPlan fewer = *faults, sooner = *faults;
        fewer.faults[i] = fewer.faults[--fewer.count];
        sooner.faults[i].nth = 1;
        changed |= try_faults(minimizer, input, fewer) ||
                   (faults->faults[i].nth > 1 && try_faults(minimizer, input, sooner));
    }
    return changed;
}

static size_t next_cut_size(size_t size) {
    return size <= EVERY_SIZE_BELOW ? size - 1 : MAX(size / 2, EVERY_SIZE_BELOW - 1);
}

/* An input that is being shortened. */
typedef struct {
    Minimizer *minimizer;
    Input best, draft;
    bool is_text;
    FaultPlan named;              /* the faults of the best input, by name */
    bool has_counted;             /* since the best input last changed: */
    uint32_t points[MOST_FAULTS]; /* how many of each fault's name it reaches, if none happens */
} Shrinking;

/* Runs the input with faults that never come due. Returns true if the bug shows even so. */
static bool count_points(Shrinking *shrinking, Bytes input, uint32_t points[MOST_FAULTS]) {
    FaultPlan never = shrinking->named;
    for (uint32_t i = 0; i < never.count; i++) never.faults[i].nth = UINT32_MAX;
    bool holds = try_faults(shrinking->minimizer, input, never);
    const FaultLog *log = &shrinking->minimizer->replayer->worker.map->faults;
    memcpy(points, log->reached, sizeof log->reached);
    return holds;
}

/* A large cut before a fault takes many points away, but the fault stays as far from the end of the
 * run. If the input had 900 allocations and has 500 now, the 880th has become the 480th. */
static bool try_shifted_faults(Shrinking *shrinking, Bytes input) {
    FaultPlan shifted = shrinking->named;
    uint32_t points[MOST_FAULTS];
    if (!shifted.count) return false;
    if (!shrinking->has_counted)
        count_points(shrinking, input_bytes(&shrinking->best), shrinking->points);
    shrinking->has_counted = true;
    if (count_points(shrinking, input, points)) return true;
    bool differs = false;
    for (uint32_t i = 0; i < shifted.count; i++) {
        uint32_t lost = shrinking->points[i] - points[i];
        if (lost && lost < shifted.faults[i].nth) shifted.faults[i].nth -= lost, differs = true;
    }
    return differs && try_faults(shrinking->minimizer, input, shifted);
}

/* The bug has just shown. */
static void note_faults(Shrinking *shrinking) {
    shrinking->named = failure_faults_by_name(&shrinking->minimizer->replayer->failure);
    shrinking->has_counted = false;
}

static bool shows_bug(Shrinking *shrinking, Bytes input) {
    Minimizer *minimizer = shrinking->minimizer;
    meter_show(minimizer->meter, "minimizing: %zu bytes, from %zu", shrinking->best.size,
               shrinking->best.capacity);
    bool holds = hits_bug(minimizer, input);
    /* Most cuts of a program do not compile, wherever the faults are. */
    if (!holds && !minimizer->replayer->worker.map->run.rejected)
        holds = try_earlier_faults(minimizer, input) || try_shifted_faults(shrinking, input);
    if (holds) note_faults(shrinking);
    return holds;
}

static TextVerdict judge_text(void *context, Bytes text) {
    Shrinking *shrinking = context;
    if (!has_time(shrinking->minimizer)) return TEXT_OUT_OF_TIME;
    return shows_bug(shrinking, text) ? TEXT_SHOWS_BUG : TEXT_LOSES_BUG;
}

/* Makes the edit in the best input if the bug still shows with it. */
static bool try_edit(Shrinking *shrinking, size_t at, size_t old_size, Bytes with) {
    Input *best = &shrinking->best, *draft = &shrinking->draft;
    if (at > best->size || old_size > best->size - at) return false;
    input_assign(draft, input_bytes(best));
    input_replace(draft, at, old_size, with);
    if (!shows_bug(shrinking, input_bytes(draft))) return false;
    input_assign(best, input_bytes(draft));
    return true;
}

/* Tries to cut out parts of this size. It starts at the end, so that a cut does not move the parts
 * that are still to be tried. */
static void cut_parts(Shrinking *shrinking, size_t size) {
    const Input *best = &shrinking->best;
    size_t stride = size < EVERY_SIZE_BELOW ? 1 : size;
    for (size_t end = best->size; end >= size && has_time(shrinking->minimizer);) {
        bool is_allowed =
            !shrinking->is_text || cut_keeps_layout(input_bytes(best), (Span){end - size, end});
        end -=
            is_allowed && try_edit(shrinking, end - size, size, bytes_of_text("")) ? size : stride;
    }
}

/* Returns whether it changed the input or its faults. */
static bool shrink_once(Shrinking *shrinking) {
    Minimizer *minimizer = shrinking->minimizer;
    Input *best = &shrinking->best;
    size_t before = best->size;
    bool changed = simplify_faults(minimizer, input_bytes(best));
    /* The last run may have been one that passed. */
    if (changed && hits_bug(minimizer, input_bytes(best))) note_faults(shrinking);
    shrinking->is_text = looks_like_text(input_bytes(best));
    if (shrinking->is_text)
        shorten_text(minimizer->arena, best, judge_text, shrinking, minimizer->deadline);
    for (size_t size = best->size; size; size = next_cut_size(size)) cut_parts(shrinking, size);
    return changed || best->size < before;
}

/* A harness may suggest edits that simplify the input that last ran. The next run overwrites them,
 * so they are copied. */
static void take_edits(const Minimizer *minimizer, RunAdvice *advice) {
    const CoverageMap *map = minimizer->replayer->worker.map;
    advice->edit_count = map->run.has_advice ? MIN(map->advice.edit_count, MAP_SIMPLIFICATIONS) : 0;
    memcpy(advice->edits, map->advice.edits, advice->edit_count * sizeof *advice->edits);
}

/* The best input must be the last that ran. */
static void simplify(Shrinking *shrinking) {
    Minimizer *minimizer = shrinking->minimizer;
    RunAdvice *advice = ARENA_NEW(minimizer->arena, RunAdvice, 1);
    take_edits(minimizer, advice);
    for (size_t next = 0, misses = 0; misses < advice->edit_count && has_time(minimizer);) {
        next %= advice->edit_count;
        const Simplification *edit = &advice->edits[next];
        Bytes with = {edit->bytes, MIN(edit->size, sizeof edit->bytes)};
        bool holds = try_edit(shrinking, edit->at, edit->old_size, with);
        if (holds) take_edits(minimizer, advice);
        misses = holds ? 0 : misses + 1;
        next += !holds;
    }
}

static bool hits_bug_afresh(Minimizer *minimizer, Bytes input, FaultPlan faults) {
    minimizer->replayer->faults = faults;
    replayer_reset(minimizer->replayer);
    return hits_bug(minimizer, input);
}

bool minimize_confirm(Minimizer *minimizer, Bytes input, FaultPlan faults) {
    if (!hits_bug_afresh(minimizer, input, faults)) return false;
    FaultPlan named = failure_faults_by_name(&minimizer->replayer->failure);
    if (named.count && !hits_bug_afresh(minimizer, input, named)) return false;
    minimizer->faults = named;
    return true;
}

bool minimize_input(Minimizer *minimizer, Bytes *input, FailureKind kind) {
    Shrinking shrinking = {minimizer, .best = arena_input(minimizer->arena, input->size),
                           .draft = arena_input(minimizer->arena, input->size)};
    Input *best = &shrinking.best;
    input_assign(best, *input);
    note_faults(&shrinking);
    minimizer->faults = failure_faults_by_name(&minimizer->replayer->failure);
    minimizer->replayer->faults = failure_faults_by_context(&minimizer->replayer->failure);
    double timeout = minimizer->replayer->timeout;
    if (kind == FAILURE_TIMEOUT) minimizer->replayer->timeout = MIN(timeout, hasty_timeout);
    simplify(&shrinking);
    while (shrink_once(&shrinking)) continue;
    if (minimizer->replayer->worker.map->run.has_advice && has_time(minimizer) &&
        hits_bug(minimizer, input_bytes(best)))
        simplify(&shrinking);
    minimizer->replayer->timeout = timeout;
    if (bytes_equal(input_bytes(best), *input) && !minimizer->faults.count) return false;
    if (!minimize_confirm(minimizer, input_bytes(best), minimizer->replayer->faults)) return false;
    *input = input_bytes(best);
    return true;
}

/* Runs the series without the `skipped` runs from `gap` on. If the bug shows, removes them. */
static bool try_series(Minimizer *minimizer, Series *series, size_t gap, size_t skipped) {
    Replayer *replayer = minimizer->replayer;
    replayer_reset(replayer);
    for (size_t i = 0; i < series->count && has_time(minimizer); i++) {
        replayer->faults = series->items[i].faults;
        if (i - gap < skipped || !hits_bug(minimizer, series->items[i].input)) continue;
        series->items[i].faults = failure_faults_by_name(&replayer->failure);
        minimizer->series_end = replayer->failure.guest;
        series->count = i + 1;
        if (i < gap) return true;
        memmove(series->items + gap, series->items + gap + skipped,
                (series->count - gap - skipped) * sizeof *series->items);
        series->count -= skipped;
        return true;
    }
    return false;
}

static void drop_earlier_faults(Minimizer *minimizer, Series *series) {
    for (size_t i = 0; i + 1 < series->count && has_time(minimizer); i++) {
        FaultPlan faults = series->items[i].faults;
        series->items[i].faults.count = 0;
        if (faults.count && !try_series(minimizer, series, 0, 0)) series->items[i].faults = faults;
    }
}

bool minimize_series(Minimizer *minimizer, Series *series) {
    if (!try_series(minimizer, series, 0, 0)) return false;
    for (size_t size = series->count - 1; size; size /= 2)
        for (size_t gap = 0; gap + size < series->count && has_time(minimizer);)
            if (!try_series(minimizer, series, gap, size)) gap += size;
    drop_earlier_faults(minimizer, series);
    return true;
}
