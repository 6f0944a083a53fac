#include "fuzzer/tools/check/timing.h"

#include "fuzzer/base/clock.h"
#include "fuzzer/tools/coverage/batch.h"

enum { FEWEST_RUNS = 16, FEWEST_OBSERVATIONS = 60, MOST_FAILURES = 3 };

/* The limit on time is raised to this while there are too few runs or observations, as with a very
 * slow target or on a busy machine. An observation is a sample, or a poll that found a wait. */
static const double most_seconds = 3;

/* Each trivial input gets at most this much of the time that the entries have had. */
static const double trivial_share = 1.0 / 3;

/* It lives in an arena that the worker shares. */
typedef struct {
    Records entries;
    Input input;
    uint64_t next;
    TimingLimits limits;
    double started; /* 0 until the target has started */
    bool fails[TIMED_KINDS];
    const Worker *worker;
    Timing timing;
    Sampler sampler;
} TimedReplay;

static bool is_done(const TimedReplay *replay) {
    size_t observations = replay->sampler.count + replay->timing.waits.blocked;
    bool needs_more = replay->next < FEWEST_RUNS || observations < FEWEST_OBSERVATIONS;
    double limit = needs_more ? most_seconds : replay->limits.seconds;
    return replay->next >= replay->limits.runs || !replay->entries.count ||
           (replay->started && clock_now() - replay->started > limit);
}

static Bytes entry_at(const TimedReplay *replay, uint64_t position) {
    return replay->entries.items[position % replay->entries.count];
}

static void time_run(TimedReplay *replay, Executor *executor, TimedKind kind, Bytes input) {
    input_assign(&replay->input, input);
    replay->sampler.label = kind;
    double start = clock_now();
    execute(executor, input_bytes(&replay->input), LOG_NOTHING);
    replay->timing.times[kind].seconds += clock_now() - start;
    replay->timing.times[kind].runs++;
    replay->sampler.label = TIMED_KINDS;
    executor_discard_run(executor);
}

/* The inputs take turns, so that a change in the machine's load slows them all alike. */
static void time_trivial_run(TimedReplay *replay, Executor *executor, TimedKind kind, Bytes input) {
    const RunTimes *times = replay->timing.times;
    if (!has_abandoned_run && !replay->fails[kind] &&
        times[kind].seconds <= trivial_share * times[TIMED_ENTRIES].seconds)
        time_run(replay, executor, kind, input);
}

/* In the worker, after the input that was sent. That run is not timed, since a target may set
 * things up in the first run of a process. */
static void time_runs(void *context, Executor *executor) {
    TimedReplay *replay = context;
    executor_discard_run(executor);
    if (!replay->started) replay->started = clock_now();
    replay->next += has_abandoned_run;
    sampler_start(&replay->sampler, executor);
    while (!has_abandoned_run && !is_done(replay)) {
        time_run(replay, executor, TIMED_ENTRIES, entry_at(replay, replay->next++));
        time_trivial_run(replay, executor, TIMED_EMPTY, bytes_of_text(""));
        time_trivial_run(replay, executor, TIMED_NEWLINE, bytes_of_text("\n"));
    }
}

static void poll_waits(void *context) {
    TimedReplay *replay = context;
    if (replay->sampler.label == TIMED_ENTRIES) waits_poll(&replay->timing.waits, replay->worker);
}

/* The loop goes round again whenever the worker's process has ended. */
static bool supervise(TimedReplay *replay, Replayer *replayer, Error *error) {
    replay->worker = &replayer->worker;
    replayer->on_poll = poll_waits;
    replayer->context = replay;
    for (size_t failures = 0; failures < MOST_FAILURES && !is_done(replay);) {
        replay->sampler.label = TIMED_KINDS;
        *replayer->worker.listener = (RunListener){time_runs, .context = replay};
        ReplayResult result = replayer_run(replayer, entry_at(replay, replay->next), error);
        if (result == REPLAY_ERROR) return false;
        /* A target that abandons every run gives nothing to time. */
        if (replay->next >= FEWEST_RUNS && !replay->timing.times[TIMED_ENTRIES].runs) break;
        if (result == REPLAY_PASSED) continue;
        failures++;
        replay->started = 0; /* a hang must not use up the time of the other runs */
        if (replay->sampler.label < TIMED_KINDS) replay->fails[replay->sampler.label] = true;
    }
    return true;
}

bool time_entries(const Records *entries, TimingLimits limits, const Settings *settings,
                  const char *scratch, Timing *timing, Error *error) {
    ReplayJob job = {.settings = *settings, .arena = arena_create(error)};
    if (!job.arena) return false;
    TimedReplay *replay = ARENA_NEW(job.arena, TimedReplay, 1);
    for (size_t i = 0; i < entries->count; i++)
        records_add(&replay->entries, job.arena, entries->items[i].data, entries->items[i].size);
    replay->limits = limits;
    bool done = batch_start_replayer(&job, scratch);
    replay->input = job.input;
    done = done && supervise(replay, job.replayer, &job.error);
    replayer_destroy(job.replayer);
    *timing = replay->timing;
    timing->sampler = &replay->sampler;
    if (!done) *error = job.error;
    return done;
}
