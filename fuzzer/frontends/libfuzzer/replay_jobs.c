/* -merge=1 and -minimize_crash=1: replay jobs, in libFuzzer's words. */
#include "fuzzer/campaign/supervisor/replay_job.h"

#include "fuzzer/campaign/storage/totals.h"
#include "fuzzer/frontends/libfuzzer/corpus.h"
#include "fuzzer/frontends/libfuzzer/ending.h"
#include "fuzzer/frontends/libfuzzer/modes.h"

typedef struct {
    ReplayJob replay;
    const Flags *flags;
} Merge;

static void leave_out(ReplayJob *replay, const char *path) {
    const Flags *flags = ((Merge *)replay)->flags;
    const Replayer *replayer = replay->replayer;
    log_line("MERGE-INNER: '%s' caused a failure, and is left out", path);
    ending_report(flags, &replayer->failure, replayer->worker.memory, false);
    artifact_write_failing(flags, ending_kind(&replayer->failure), input_bytes(&replay->input),
                           (FaultPlan){0});
}

static void log_merged(const ReplayJob *replay, const Store *store) {
    Coverage after = replay->before;
    coverage_raise(&after, &replay->replayer->worker.channel->coverage);
    log_line("MERGE-OUTER: %zu new files with %lu new features added; %lu new coverage edges",
             store->added, coverage_sum(&after) - coverage_sum(&replay->before),
             after.edges - replay->before.edges);
}

int mode_merge(const Flags *flags, const CoverageMap *map) {
    if (flags->paths.count < 2) {
        log_line("INFO: Merge requires two or more corpus dirs");
        return 0;
    }
    Merge merge = {{.settings = flags_settings(flags), .on_failure = leave_out}, flags};
    ReplayJob *replay = &merge.replay;
    Store store = {0};
    /* Coming closer in a comparison helps a search, but is no reason to keep a file. */
    replay->settings.domains &= ~DOMAIN_BIT(DOMAIN_COMPARE);
    corpus_store_in(&store, flags->paths.items[0]);
    if (flags->verbosity) log_start(&replay->settings, map);
    bool ran = replay_job_merge_into(replay, &store);
    if (ran) {
        replayer_finish(replay->replayer);
        log_merged(replay, &store);
    }
    replay_job_close(replay);
    return ran ? 0 : status_of_error(&replay->error);
}

int mode_minimize(const Flags *flags) {
    ReplayJob replay = {.settings = flags_settings(flags)};
    Bytes smallest;
    Path path;
    bool shrank = replay_job_shrink(&replay, &smallest);
    replay_job_close(&replay);
    if (!shrank) return status_of_error(&replay.error);
    log_line("CRASH_MIN: '%s' (%zu bytes) caused a crash: %s", flags->paths.items[0],
             replay.input.size, replay.bug.summary);
    if (!artifact_write(flags, "minimized-from", input_bytes(&replay.input), smallest, &path))
        return W_EXITCODE(EXIT_FAILURE, 0);
    artifact_tell_faults(flags, path.text, &replay.faults);
    log_line("CRASH_MIN: failed to minimize beyond %s (%zu bytes), exiting", path.text,
             smallest.size);
    return 0;
}
