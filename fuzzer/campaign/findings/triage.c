#include "fuzzer/campaign/findings/triage.h"

#include <bsd/string.h>
#include <string.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/base/limits.h"
#include "fuzzer/base/listing.h"
#include "fuzzer/campaign/findings/minimize.h"

enum { MOST_CORPUS_BYTES = 1 << 26 };

static const double seconds_to_minimize = 3;

typedef struct {
    const TriagePlan *plan;
    Finding *finding;
    Minimizer minimizer;
    Failure failure; /* of the last confirming run */
} Triage;

static void append_folder(Triage *triage, const char *folder, InputList *series) {
    Arena *arena = triage->minimizer.arena;
    Listing files = {0};
    Error ignored;
    if (!listing_add(&files, arena, folder, &ignored) || files.bytes > MOST_CORPUS_BYTES) return;
    for (size_t i = 0; i < files.list.count; i++) {
        Input input = arena_input(arena, files.list.items[i].size);
        if (file_read(files.list.items[i].path, &input, &ignored))
            ARRAY_PUSH(arena, series, input_bytes(&input));
    }
}

/* Tries to reproduce the bug by running the inputs of `folder`, if any, and then the recent
 * ones. */
static bool reproduce_in_series(Triage *triage, const char *folder) {
    Finding *finding = triage->finding;
    Arena *arena = triage->minimizer.arena;
    InputList series = {0};
    if (folder) append_folder(triage, folder, &series);
    for (size_t i = 0; i < finding->history.count; i++)
        ARRAY_PUSH(arena, &series, finding->history.items[i]);
    ARRAY_PUSH(arena, &series, finding->input);

    triage->minimizer.deadline = clock_now() + seconds_to_minimize;
    if (!minimize_series(&triage->minimizer, &series)) return false;
    finding->input = series.items[--series.count];
    finding->history = series;
    return true;
}

/* Any failure of the same kind counts, because a rebuilt target may have other line numbers. */
static ReplayResult reproduce_alone(Triage *triage, Error *error) {
    Replayer *replayer = triage->minimizer.replayer;
    replayer_reset(replayer);
    ReplayResult result = replayer_run(replayer, triage->finding->input, error);
    if (result != REPLAY_FAILED) return result;
    if (replayer->failure.kind != triage->finding->record.kind) return REPLAY_PASSED;
    triage->failure = replayer->failure;
    triage->finding->failure = &triage->failure;
    triage->finding->output = worker_take_output(&replayer->worker);
    return REPLAY_FAILED;
}

static bool minimize_and_save(Triage *triage, Error *error) {
    Finding *finding = triage->finding;
    Minimizer *minimizer = &triage->minimizer;
    bool is_new = finding->record.reproduction == REPRODUCES_UNCHECKED;
    finding->record.reproduction = REPRODUCES_ALONE;
    if (!finding_save(&triage->plan->folder, finding, error)) return false;
    if (!is_new) return true;

    minimizer->bug = identify(finding->failure);
    minimizer->deadline = clock_now() + seconds_to_minimize;
    Bytes smallest = minimize_input(minimizer, finding->input, finding->record.kind);
    if (bytes_equal(smallest, finding->input)) return true;
    finding->input = smallest;
    triage->failure = minimizer->replayer->failure;
    /* A guest's message may quote the input. */
    if (finding->record.kind == FAILURE_GUEST)
        strlcpy(finding->record.identity.summary, identify(&triage->failure).summary,
                sizeof finding->record.identity.summary);
    finding->output = worker_take_output(&minimizer->replayer->worker);
    return finding_save(&triage->plan->folder, finding, error);
}

static bool triage_new(Triage *triage, Error *error) {
    Finding *finding = triage->finding;
    ReplayResult result = reproduce_alone(triage, error);
    if (result != REPLAY_PASSED) return result == REPLAY_FAILED && minimize_and_save(triage, error);

    bool in_series =
        reproduce_in_series(triage, NULL) || reproduce_in_series(triage, triage->plan->corpus);
    /* A leak may be noticed some inputs after the one that made it. */
    if (in_series && !finding->history.count && reproduce_alone(triage, error) == REPLAY_FAILED)
        return minimize_and_save(triage, error);
    finding->record.reproduction = in_series ? REPRODUCES_AFTER_OTHERS : REPRODUCES_NEVER;
    return finding_save(&triage->plan->folder, finding, error);
}

static bool triage_old(Triage *triage, Error *error) {
    Finding *finding = triage->finding;
    const FindingFolder *folder = &triage->plan->folder;
    const char *id = finding->record.identity.id;
    Input input = arena_input(triage->minimizer.arena, LIMIT_INPUT_BYTES);
    if (!file_read(finding_path(folder, id, "input").text, &input, error)) return false;
    finding->input = input_bytes(&input);
    if (input.size > folder->settings->max_len) return true; /* it cannot be run whole */

    ReplayResult result = reproduce_alone(triage, error);
    if (result != REPLAY_PASSED) return result == REPLAY_FAILED && minimize_and_save(triage, error);
    Reproduction before = finding->record.reproduction;
    if (before == REPRODUCES_NO_LONGER || before == REPRODUCES_NEVER) return true;
    if (before == REPRODUCES_AFTER_OTHERS &&
        reproduce_in_series(triage, finding_path(folder, id, "history").text))
        return true;
    return finding_mark_gone(folder, id, error);
}

bool triage_finding(const TriagePlan *plan, Finding *finding, Error *error) {
    Triage state = {.plan = plan, .finding = finding};
    state.minimizer = (Minimizer){.arena = arena_create(error), .bug = finding->record.identity};
    if (!state.minimizer.arena) return false;
    arena_hide_from_children(state.minimizer.arena, true);
    state.minimizer.replayer =
        replayer_create(plan->folder.settings, plan->scratch, OUTPUT_KEPT, error);
    bool done = state.minimizer.replayer &&
                (finding->failure ? triage_new(&state, error) : triage_old(&state, error));
    replayer_destroy(state.minimizer.replayer);
    return done;
}
