/* Makes a profile in two passes. The first replays the whole corpus for its coverage. The second
 * logs comparisons to find near misses, which is slow, so it gets only seconds_for_misses. The
 * findings are then run too, to see which branches they take. */
#include "fuzzer/tools/coverage/profiler.h"

#include "fuzzer/base/clock.h"
#include "fuzzer/tools/coverage/batch.h"
#include "fuzzer/tools/coverage/finding_paths.h"
#include "fuzzer/tools/coverage/host_tally.h"
#include "fuzzer/tools/coverage/misses.h"

static const double seconds_for_misses = 1.5;

/* It lives in its replay job's arena. */
typedef struct {
    ReplayJob replay;
    Batch batch;
    Profile profile;
    GuestTally guest;
    Misses misses;
    uint32_t *edge_entries;
    bool *passed; /* for each input */
    Path findings;
} Profiler;

static bool prepare(Profiler *profiler, const char *scratch, const char *corpus) {
    ReplayJob *replay = &profiler->replay;
    Settings *settings = &replay->settings;
    if (!listing_add(&replay->inputs, replay->arena, corpus, &replay->error)) return false;
    if (!replay->inputs.list.count) /* the empty input is an entry that is never stored */
        ARRAY_PUSH(replay->arena, &replay->inputs.list, ((ListedFile){"/dev/null", 0}));
    listing_sort_by_size(&replay->inputs);
    profiler->findings = path_format("%s/../findings", corpus);
    size_t longest =
        MAX(replay->inputs.largest, finding_paths_longest_input(profiler->findings.text));
    if (!settings->max_len) settings->max_len = MAX(DEFAULT_MAX_LEN, longest);

    profiler->profile = profile_empty(replay->arena);
    profiler->guest.profile = &profiler->profile;
    profiler->misses.tally = &profiler->guest;
    profiler->edge_entries = ARENA_NEW(replay->arena, uint32_t, MAP_EDGES);
    profiler->passed = ARENA_NEW(replay->arena, bool, replay->inputs.list.count);
    return batch_start_replayer(replay, scratch);
}

static void take_coverage(void *context, uint32_t input) {
    Profiler *profiler = context;
    profiler->passed[input] = true;
    guest_tally_take_run(&profiler->guest, input);
    host_tally_take_run(profiler->edge_entries);
}

static void take_start(void *context) {
    guest_tally_take_start(&((Profiler *)context)->guest);
}

static bool measure_coverage(Profiler *profiler) {
    ReplayJob *replay = &profiler->replay;
    Batch *batch = &profiler->batch;
    *batch = (Batch){replay,
                     "replaying",
                     .count = replay->inputs.list.count,
                     .take = take_coverage,
                     .take_start = take_start,
                     .context = profiler};
    if (!batch_run(batch)) return false;
    Profile *profile = &profiler->profile;
    profile->totals.entries = batch->passed;
    profile->totals.failed = batch->failed;
    profile->totals.vanished = batch->vanished;
    const CoverageMap *map = replay->replayer->worker.map;
    /* The pcs of different programs have nothing in common. Only described source can be shown. */
    profile->totals.input_is_program =
        replay->settings.input == INPUT_PROGRAM && !map->source.line_count;
    if (profile->totals.input_is_program)
        profile->instructions.count = profiler->guest.visits.count = 0;
    guest_tally_describe(&profiler->guest, &map->source);
    host_tally_finish(profiler->edge_entries, map, profile);
    return true;
}

/* Lists each input that passed: first those that are known to reach the frontier, and then the
 * rest, the longest first. Returns how many there are. */
static size_t order_for_misses(Profiler *profiler, uint32_t *order) {
    bool *waiting = profiler->passed;
    size_t count = 0;
    for (size_t i = 0; i < profiler->guest.visits.count; i++) {
        uint32_t input = profiler->guest.visits.items[i].first_input;
        if (!instruction_is_one_way(&profiler->profile.instructions.items[i]) || !waiting[input])
            continue;
        order[count++] = input;
        waiting[input] = false;
    }
    for (size_t input = profiler->replay.inputs.list.count; input-- > 0;)
        if (waiting[input]) order[count++] = input;
    return count;
}

static void take_misses(void *misses, uint32_t input) {
    misses_take_run(misses, input);
}

static TextId name_input(Profiler *profiler, uint32_t input) {
    return profile_add_text(&profiler->profile, profiler->replay.inputs.list.items[input].path);
}

/* Without lpc_describe, branches are unknown, so a comparison that never matched stands for one. */
static void mark_frontier(Profiler *profiler, uint32_t place) {
    Profile *profile = &profiler->profile;
    GuestInstruction *instruction = &profile->instructions.items[place];
    const Miss *found = misses_find(&profiler->misses, place);
    bool is_stuck = instruction->is_described ? instruction_is_one_way(instruction) : !!found;
    instruction->is_passed_by_finding &= is_stuck;
    if (!is_stuck || instruction->is_passed_by_finding) return;
    instruction->shortest_entry =
        name_input(profiler, profiler->guest.visits.items[place].first_input);
    if (!found) return;
    Miss miss = *found;
    miss.entry = name_input(profiler, found->entry);
    ARRAY_PUSH(profile->arena, &profile->misses, miss);
    instruction->miss = profile->misses.count;
}

static bool explore_frontier(Profiler *profiler) {
    ReplayJob *replay = &profiler->replay;
    if (replay->settings.lcov || !profiler->guest.visits.count) return true;
    uint32_t *order = ARENA_NEW(replay->arena, uint32_t, replay->inputs.list.count);
    profiler->batch = (Batch){replay,
                              "looking for near misses",
                              order,
                              .count = order_for_misses(profiler, order),
                              .deadline = clock_now() + seconds_for_misses,
                              .logs = true,
                              .take = take_misses,
                              .context = &profiler->misses};
    if (!batch_run(&profiler->batch)) return false;
    profiler->profile.totals.searched = profiler->batch.passed;
    if (!finding_paths_mark(&profiler->guest, replay, profiler->findings.text)) return false;
    for (uint32_t i = 0; i < profiler->guest.visits.count; i++) mark_frontier(profiler, i);
    return true;
}

int profiler_run(const Settings *settings) {
    const char *scratch = settings->operands.items[0], *corpus = settings->operands.items[1];
    Error error;
    Arena *arena = arena_create(&error);
    if (!arena) return error_report(&error);
    Profiler *profiler = ARENA_NEW(arena, Profiler, 1);
    ReplayJob *replay = &profiler->replay;
    *replay =
        (ReplayJob){.settings = *settings, .meter = ARENA_NEW(arena, Meter, 1), .arena = arena};
    bool made = prepare(profiler, scratch, corpus) && measure_coverage(profiler) &&
                explore_frontier(profiler);
    meter_clear(replay->meter);
    replay_job_close(replay);
    bool written = made ? profile_write(&profiler->profile, scratch, &error)
                        : profile_write_error(&replay->error, scratch, &error);
    return written ? STATUS_OK : error_report(&error);
}
