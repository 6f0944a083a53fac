#include "fuzzer/campaign/findings/triage.h"

#include <bsd/string.h>
#include <string.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/base/listing.h"
#include "fuzzer/campaign/findings/minimize.h"
#include "fuzzer/campaign/findings/stored_faults.h"

enum { MOST_CORPUS_BYTES = 1 << 26 };

static const double seconds_to_minimize = 3;

typedef struct {
    const TriagePlan *plan;
    Finding *finding;
    Minimizer minimizer;
    Failure failure; /* of the last confirming run */
} Triage;

static void append_folder(Triage *triage, const char *folder, Series *series) {
    Arena *arena = triage->minimizer.arena;
    Listing files = {0};
    Error ignored;
    if (!listing_add(&files, arena, folder, &ignored) || files.bytes > MOST_CORPUS_BYTES) return;
    for (size_t i = 0; i < files.list.count; i++) {
        Input input = arena_input(arena, files.list.items[i].size);
        if (file_read(files.list.items[i].path, &input, &ignored))
            ARRAY_PUSH(arena, series, ((SeriesRun){.input = input_bytes(&input)}));
    }
}

/* Makes the last run's failure the finding's. The summary tells of the faults, and a guest's
 * message may quote the input, so it changes with them. */
static void adopt_failure(Triage *triage) {
    Finding *finding = triage->finding;
    Replayer *replayer = triage->minimizer.replayer;
    FindingRecord *record = &finding->record;
    triage->failure = replayer->failure;
    finding->output = worker_take_output(&replayer->worker);
    /* A worker's output is dropped while it fuzzes, so this is the first chance to read it. */
    if (triage->failure.gave_up)
        assertion_find_in_output(&triage->failure.assertion, finding->output);
    if (record->faults.count || record->kind == FAILURE_GUEST ||
        *assertion_text(&triage->failure.assertion))
        strlcpy(record->identity.summary, identify(&triage->failure).summary,
                sizeof record->identity.summary);
    finding_set_failure(finding, &triage->failure);
}

/* Tries to reproduce the bug by running the inputs of `folder`, if any, and then the recent
 * ones. */
static bool reproduce_in_series(Triage *triage, const char *folder) {
    Finding *finding = triage->finding;
    Arena *arena = triage->minimizer.arena;
    Series series = {0};
    if (folder) append_folder(triage, folder, &series);
    for (size_t i = 0; i < finding->history.count; i++)
        ARRAY_PUSH(arena, &series, finding->history.items[i]);
    ARRAY_PUSH(arena, &series, ((SeriesRun){finding->input, finding->record.faults}));

    triage->minimizer.deadline = clock_now() + seconds_to_minimize;
    triage->minimizer.is_gradual = finding->failure->is_gradual;
    if (!minimize_series(&triage->minimizer, &series)) return false;
    finding->input = series.items[--series.count].input;
    finding->history = series;
    return true;
}

/* Any failure of the same kind counts: without a sanitizer, a wild write may show anywhere. */
static ReplayResult reproduce_alone(Triage *triage, Error *error) {
    Replayer *replayer = triage->minimizer.replayer;
    replayer_reset(replayer);
    replayer->faults = triage->finding->record.faults;
    ReplayResult result = replayer_run(replayer, triage->finding->input, error);
    if (result != REPLAY_FAILED) return result;
    if (replayer->failure.kind != triage->finding->record.kind) return REPLAY_PASSED;
    adopt_failure(triage);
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
    if (!minimize_input(minimizer, &finding->input, finding->record.kind)) return true;
    adopt_failure(triage);
    return finding_save(&triage->plan->folder, finding, error);
}

/* A fresh process may reach more fault points than the worker did, as it fills its caches, so the
 * faults are found again by their contexts. */
static ReplayResult reproduce_new(Triage *triage, Error *error) {
    Finding *finding = triage->finding;
    FaultPlan faults = failure_faults_by_context(finding->failure);
    if (!faults.count || !minimize_confirm(&triage->minimizer, finding->input, faults))
        return reproduce_alone(triage, error);
    adopt_failure(triage);
    return REPLAY_FAILED;
}

/* The series may have shown the bug at an earlier input, which ran with other faults or none. */
static void adopt_faults_of_series(Triage *triage) {
    Finding *finding = triage->finding;
    if (!triage->minimizer.series_end.fault_count && !finding->record.faults.count) return;
    triage->failure = *finding->failure;
    triage->failure.guest = triage->minimizer.series_end;
    finding_set_failure(finding, &triage->failure);
    strlcpy(finding->record.identity.summary, identify(&triage->failure).summary,
            sizeof finding->record.identity.summary);
}

static bool triage_new(Triage *triage, Error *error) {
    Finding *finding = triage->finding;
    ReplayResult result = reproduce_new(triage, error);
    if (result != REPLAY_PASSED) return result == REPLAY_FAILED && minimize_and_save(triage, error);

    bool in_series =
        reproduce_in_series(triage, NULL) || reproduce_in_series(triage, triage->plan->corpus);
    if (in_series) adopt_faults_of_series(triage);
    /* A leak may be noticed some inputs after the one that made it. */
    if (in_series && !finding->history.count && reproduce_alone(triage, error) == REPLAY_FAILED)
        return minimize_and_save(triage, error);
    finding->record.reproduction = in_series ? REPRODUCES_AFTER_OTHERS : REPRODUCES_NEVER;
    return finding_save(&triage->plan->folder, finding, error);
}

static bool triage_plain(Triage *triage, Error *error) {
    if (!minimize_confirm(&triage->minimizer, triage->finding->input, (FaultPlan){0})) return true;
    adopt_failure(triage);
    return minimize_and_save(triage, error);
}

/* Runs the files in order, in a fresh process, up to the first that fails. */
static ReplayResult run_stored(Triage *triage, const char *name, Path *failed, Error *error) {
    Finding *finding = triage->finding;
    Replayer *replayer = triage->minimizer.replayer;
    Listing files = {0};
    Path path = finding_path(&triage->plan->folder, finding->record.identity.id, name);
    if (!listing_add(&files, triage->minimizer.arena, path.text, error)) return REPLAY_ERROR;
    Input input = arena_input(triage->minimizer.arena, files.largest);
    ReplayResult result = REPLAY_PASSED;
    replayer_reset(replayer);
    for (size_t i = 0; i < files.list.count && result == REPLAY_PASSED; i++) {
        *failed = path_format("%s", files.list.items[i].path);
        if (stored_faults_are_in(failed->text)) continue;
        if (!file_read(failed->text, &input, error) ||
            !stored_faults_load(&replayer->faults, failed->text, error))
            return REPLAY_ERROR;
        finding->input = input_bytes(&input);
        if (i + 1 == files.list.count) replayer->faults = finding->record.faults;
        result = replayer_run(replayer, finding->input, error);
    }
    return result;
}

/* The stored input is the evidence that a bug on another line is still the same one. */
static bool follow_bug(FindingRecord *record, const Failure *failure) {
    Identity *saved = &record->identity, hit = identify(failure);
    if (failure->kind != record->kind || !identity_resembles(saved, &hit)) return false;
    bool has_other_message = record->kind == FAILURE_GUEST && !record->merges_variants &&
                             saved->signature.variant &&
                             saved->signature.variant != hit.signature.variant;
    if (has_other_message) return false;
    /* These vary from run to run, and the first hit's are as good as any. */
    bool varies = failure_is_sampled(failure) ||
                  (saved->signature.key_count > 1 && record->kind != FAILURE_GUEST);
    if (varies && saved->signature.key_count) return true;
    saved->signature = hit.signature;
    strlcpy(saved->summary, hit.summary, sizeof saved->summary);
    return true;
}

static bool triage_old(Triage *triage, Error *error) {
    FindingRecord *record = &triage->finding->record;
    const FindingFolder *folder = &triage->plan->folder;
    const Failure *failure = &triage->minimizer.replayer->failure;
    Path failed;
    ReplayResult result = run_stored(triage, "input", &failed, error);
    bool needs_history = result == REPLAY_PASSED && record->reproduction != REPRODUCES_NEVER &&
                         path_exists(finding_path(folder, record->identity.id, "history").text);
    if (needs_history) result = run_stored(triage, "history", &failed, error);
    if (result == REPLAY_ERROR) return false;

    if (result == REPLAY_PASSED) {
        /* What never reproduced cannot be shown to be fixed. */
        if (record->reproduction == REPRODUCES_NEVER) return true;
        if (record->reproduction == REPRODUCES_NO_LONGER) return true;
        /* One that was never checked may need earlier inputs, which were lost with its campaign. */
        bool is_in_doubt = record->reproduction == REPRODUCES_UNCHECKED &&
                           record->kind != FAILURE_GUEST &&
                           record->conditions.build == conditions_now(folder->settings).build;
        record->reproduction = is_in_doubt ? REPRODUCES_NEVER : REPRODUCES_NO_LONGER;
    } else if (!follow_bug(record, failure)) {
        triage->plan->other->failure = *failure;
        triage->plan->other->input = failed;
        record->reproduction = REPRODUCES_OTHER_BUG;
    } else if (needs_history) {
        record->reproduction = REPRODUCES_AFTER_OTHERS;
    } else {
        adopt_failure(triage);
        return minimize_and_save(triage, error);
    }
    return finding_update(folder, record, error);
}

/* Of two limits, where 0 means none. */
#define WIDER(a, b) ((a) && (b) ? MAX(a, b) : 0)

/* An input is run whole, even if this campaign's limits are lower than those that found it. */
static bool raise_limits(Settings *settings, const Triage *triage, Error *error) {
    const FindingRecord *record = &triage->finding->record;
    Listing stored = {0};
    static const char *const names[] = {"input", "history"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Path path = finding_path(&triage->plan->folder, record->identity.id, names[i]);
        if (path_exists(path.text) &&
            !listing_add(&stored, triage->minimizer.arena, path.text, error))
            return false;
    }
    settings->max_len = MAX(settings->max_len, stored.largest);
    const Conditions *then = &record->conditions;
    settings->max_steps = WIDER(settings->max_steps, then->max_steps);
    /* Whether an input is too slow or too large is for the user's present limit to say. */
    if (record->kind != FAILURE_TIMEOUT)
        settings->timeout = WIDER(settings->timeout, then->timeout);
    if (record->kind != FAILURE_OOM)
        settings->max_rss_mb = WIDER(settings->max_rss_mb, then->max_rss_mb);
    return true;
}

static bool carry_out(bool (*job)(Triage *triage, Error *error), const TriagePlan *given,
                      Finding *finding, Error *error) {
    Settings settings = *given->folder.settings;
    TriagePlan plan = *given;
    plan.folder.settings = &settings;
    Triage state = {.plan = &plan, .finding = finding};
    state.minimizer = (Minimizer){.arena = arena_create(error), .bug = finding->record.identity};
    if (!state.minimizer.arena || !raise_limits(&settings, &state, error)) return false;
    arena_hide_from_children(state.minimizer.arena, true);
    state.minimizer.replayer = replayer_create(&settings, plan.scratch, OUTPUT_KEPT, error);
    bool done = state.minimizer.replayer && job(&state, error);
    replayer_destroy(state.minimizer.replayer);
    return done;
}

bool triage_finding(const TriagePlan *plan, Finding *finding, Error *error) {
    return carry_out(finding->failure ? triage_new : triage_old, plan, finding, error);
}

bool triage_plain_hit(const TriagePlan *plan, Finding *finding, Error *error) {
    return carry_out(triage_plain, plan, finding, error);
}
