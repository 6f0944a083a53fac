#include "fuzzer/campaign/findings/minimize.h"

#include <string.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/campaign/workers/children.h"

enum { EVERY_SIZE_BELOW = 9 }; /* records are often 3, 5 or 6 bytes long */

static const double hasty_timeout = 0.05;

static bool has_time(const Minimizer *minimizer) {
    return clock_now() < minimizer->deadline && !children_interruptions();
}

static bool hits_bug(Minimizer *minimizer, Bytes input) {
    Error ignored;
    if (replayer_run(minimizer->replayer, input, &ignored) != REPLAY_FAILED) return false;
    Identity hit = identify(&minimizer->replayer->failure);
    return identity_matches(&minimizer->bug, &hit);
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

/* Makes the edit in `best` if the bug still shows with it. */
static bool try_edit(Minimizer *minimizer, Input *best, Input *draft, size_t at, size_t old_size,
                     Bytes with) {
    if (at > best->size || old_size > best->size - at) return false;
    input_assign(draft, input_bytes(best));
    input_replace(draft, at, old_size, with);
    if (!hits_bug(minimizer, input_bytes(draft)) &&
        !try_earlier_faults(minimizer, input_bytes(draft)))
        return false;
    input_assign(best, input_bytes(draft));
    return true;
}

/* Tries to cut out parts of this size. It starts at the end, so that a cut does not move the parts
 * that are still to be tried. Returns whether it cut any. */
static bool cut_parts(Minimizer *minimizer, Input *best, Input *draft, size_t size) {
    size_t before = best->size, stride = size < EVERY_SIZE_BELOW ? 1 : size;
    for (size_t end = best->size; end >= size && has_time(minimizer);) {
        bool holds = try_edit(minimizer, best, draft, end - size, size, bytes_of_text(""));
        end -= holds ? size : stride;
        meter_show(minimizer->meter, "minimizing: %zu bytes, from %zu; trying cuts of %zu",
                   best->size, best->capacity, size);
    }
    return best->size < before;
}

/* A harness may suggest edits that simplify the input that last ran. The next run overwrites them,
 * so they are copied. */
static void take_edits(const Minimizer *minimizer, RunAdvice *advice) {
    const CoverageMap *map = minimizer->replayer->worker.map;
    advice->edit_count = map->run.has_advice ? MIN(map->advice.edit_count, MAP_SIMPLIFICATIONS) : 0;
    memcpy(advice->edits, map->advice.edits, advice->edit_count * sizeof *advice->edits);
}

/* The best input must be the last that ran. */
static void simplify(Minimizer *minimizer, Input *best, Input *draft) {
    RunAdvice *advice = ARENA_NEW(minimizer->arena, RunAdvice, 1);
    take_edits(minimizer, advice);
    for (size_t next = 0, misses = 0; misses < advice->edit_count && has_time(minimizer);) {
        next %= advice->edit_count;
        const Simplification *edit = &advice->edits[next];
        Bytes with = {edit->bytes, MIN(edit->size, sizeof edit->bytes)};
        bool holds = try_edit(minimizer, best, draft, edit->at, edit->old_size, with);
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
    Input best = arena_input(minimizer->arena, input->size);
    Input draft = arena_input(minimizer->arena, input->size);
    input_assign(&best, *input);
    minimizer->faults = failure_faults_by_name(&minimizer->replayer->failure);
    minimizer->replayer->faults = failure_faults_by_context(&minimizer->replayer->failure);
    double timeout = minimizer->replayer->timeout;
    if (kind == FAILURE_TIMEOUT) minimizer->replayer->timeout = MIN(timeout, hasty_timeout);
    simplify(minimizer, &best, &draft);
    for (bool shrank = true; shrank;) {
        shrank = simplify_faults(minimizer, input_bytes(&best));
        for (size_t size = best.size; size; size = next_cut_size(size))
            shrank |= cut_parts(minimizer, &best, &draft, size);
    }
    if (minimizer->replayer->worker.map->run.has_advice && has_time(minimizer) &&
        hits_bug(minimizer, input_bytes(&best)))
        simplify(minimizer, &best, &draft);
    minimizer->replayer->timeout = timeout;
    if (bytes_equal(input_bytes(&best), *input) && !minimizer->faults.count) return false;
    if (!minimize_confirm(minimizer, input_bytes(&best), minimizer->replayer->faults)) return false;
    *input = input_bytes(&best);
    return true;
}

/* Runs the series without the `skipped` inputs from `gap` on. If the bug shows, removes them. */
static bool try_series(Minimizer *minimizer, InputList *series, size_t gap, size_t skipped) {
    replayer_reset(minimizer->replayer);
    for (size_t i = 0; i < series->count && has_time(minimizer); i++) {
        minimizer->replayer->faults = i + 1 == series->count ? minimizer->faults : (FaultPlan){0};
        if (i - gap < skipped || !hits_bug(minimizer, series->items[i])) continue;
        minimizer->faults = failure_faults_by_name(&minimizer->replayer->failure);
        series->count = i + 1;
        if (i < gap) return true;
        memmove(series->items + gap, series->items + gap + skipped,
                (series->count - gap - skipped) * sizeof(Bytes));
        series->count -= skipped;
        return true;
    }
    return false;
}

bool minimize_series(Minimizer *minimizer, InputList *series) {
    if (!try_series(minimizer, series, 0, 0)) return false;
    for (size_t size = series->count - 1; size; size /= 2)
        for (size_t gap = 0; gap + size < series->count && has_time(minimizer);)
            if (!try_series(minimizer, series, gap, size)) gap += size;
    return true;
}
