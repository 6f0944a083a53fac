#include "fuzzer/tools/coverage/finding_paths.h"

#include <string.h>
#include <sys/stat.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/base/limits.h"
#include "fuzzer/campaign/findings/stored_faults.h"

/* Each finding that hangs costs a whole timeout, and there may be many. */
static const double seconds_for_findings = 10;

/* It lives in the replay job's arena, which the worker shares. */
typedef struct {
    GuestTally *tally;
    Input input;
    FaultPlan faults;
    bool is_running; /* the worker clears this, unless it dies first */
} FindingRun;

static void mark_branches(GuestTally *tally, const CoverageMap *map) {
    for (uint32_t i = 0; i < map_hit_count(map); i++) {
        const Mark *step = map_mark(map, map_hit_index(map, i));
        if (step->kind != MARK_STEP || step->muted) continue;
        uint32_t place = guest_tally_find_previous(tally, step);
        if (place == NO_INSTRUCTION) continue;
        GuestInstruction *branch = &tally->profile->instructions.items[place];
        branch->is_passed_by_finding |=
            instruction_is_one_way(branch) && branch->successor != step->pc;
    }
}

/* Without lpc_describe, a comparison that never matched stands for a branch. */
static void mark_comparisons(GuestTally *tally, const CoverageMap *map) {
    for (uint32_t i = 0; i < log_count(&map->log); i++) {
        const Comparison *comparison = log_at(&map->log, i);
        if (!comparison->by_guest || !comparison->equal) continue;
        uint32_t place = guest_tally_find_comparer(tally, map, comparison);
        if (place == NO_INSTRUCTION) continue;
        GuestInstruction *comparer = &tally->profile->instructions.items[place];
        comparer->is_passed_by_finding |= !comparer->is_described;
    }
}

static void take_run(FindingRun *run, const CoverageMap *map) {
    mark_branches(run->tally, map);
    mark_comparisons(run->tally, map);
    run->is_running = false;
}

/* In the worker, after an empty input. An input that is sent is not logged, and a finding's may
 * not return to be run again. */
static void run_logged(void *context, Executor *executor) {
    FindingRun *run = context;
    executor_discard_run(executor);
    executor->logs_guest_only = true;
    executor_plan_faults(executor, &run->faults);
    run->is_running = true;
    execute(executor, input_bytes(&run->input), LOG_ONLY);
    take_run(run, executor->map);
    executor_discard_run(executor);
}

/* Whether a finding crashes or hangs, the map outlives the worker and holds the run up to there. */
static bool run_finding(FindingRun *run, ReplayJob *replay, const char *path) {
    Replayer *replayer = replay->replayer;
    FileFaults faults;
    Error ignored;
    if (!file_read(path, &run->input, &ignored) ||
        !stored_faults_find(&faults, path, &replay->settings, &ignored))
        return true;
    run->faults = faults.plan;
    replayer_reset(replayer);
    *replayer->worker.listener = (RunListener){.take_run = run_logged, .context = run};
    if (replayer_run(replayer, bytes_of_text(""), &replay->error) == REPLAY_ERROR) return false;
    if (run->is_running) take_run(run, replayer->worker.map);
    return true;
}

size_t finding_paths_longest_input(const char *folder) {
    size_t longest = 0;
    struct stat info;
    FOR_EACH_FILE (finding, "%s", folder)
        if (stat(path_format("%s/input", finding.path.text).text, &info) == 0)
            longest = MAX(longest, (size_t)info.st_size);
    return MIN(longest, LIMIT_INPUT_BYTES);
}

bool finding_paths_mark(GuestTally *tally, ReplayJob *replay, const char *folder) {
    FindingRun *run = ARENA_NEW(replay->arena, FindingRun, 1);
    *run = (FindingRun){tally, .input = arena_input(replay->arena, replay->settings.max_len)};
    double deadline = clock_now() + seconds_for_findings;
    bool ran = true;
    FOR_EACH_FILE (finding, "%s", folder) {
        if (!ran || clock_now() > deadline) continue;
        meter_show(replay->meter, "following %s", basename(finding.path.text));
        ran = run_finding(run, replay, path_format("%s/input", finding.path.text).text);
    }
    return ran;
}
