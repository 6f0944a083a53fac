/* Both sides of a measurement: check_measure makes one, and measure_entries, at the end of this
 * file, starts a process for each and reads its results. */
#include "fuzzer/tools/check/measure.h"

#include <stdlib.h>
#include <xxhash.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/base/rng.h"
#include "fuzzer/campaign/launch/launch.h"
#include "fuzzer/tools/coverage/batch.h"
#include "instrument/modules.h"

enum { FEWEST_PROBES = 256, MOST_PROBES = 2048, MOST_FAILED_PROBES = 16 };

/* A probe's timeout is a multiple of the slowest entry's time, so that hangs cost little. */
static const double probe_timeout_factor = 10, shortest_probe_timeout = 0.05;
static const double probe_seconds = 1;

typedef struct {
    ReplayJob replay;
    Records entries;
    Digester *digester;
    Surveyor *surveyor;
    Table tried_inputs; /* by hash */
    bool empty_input_fails;
    double slowest; /* the seconds of the longest run */
    Records parts[PARTS];
} Measurer;

static Path entries_path(const char *scratch) {
    return path_format("%s/entries", scratch);
}

static Path part_path(const char *scratch, MeasurementPart part) {
    return path_format("%s/measurement-%d", scratch, part);
}

/* Returns false for an error. If the run only fails, the digester is left incomplete. */
static bool run_input(Measurer *measurer, Bytes input, uint64_t *edge_sums) {
    Replayer *replayer = measurer->replay.replayer;
    Digester *digester = measurer->digester;
    digester->edge_sums = edge_sums;
    digester->complete = false;
    *replayer->worker.listener = (RunListener){digester_take_run, .context = digester};
    double start = clock_now();
    if (replayer_run(replayer, input, &measurer->replay.error) == REPLAY_ERROR) return false;
    if (digester->complete) measurer->slowest = MAX(measurer->slowest, clock_now() - start);
    return true;
}

/* A new process first runs the empty input, as in a campaign. What the target sets up in its first
 * run is then not taken for a difference between two runs of an entry. */
static bool warm_up(Measurer *measurer) {
    if (measurer->replay.replayer->worker.pid || measurer->empty_input_fails) return true;
    if (!run_input(measurer, bytes_of_text(""), NULL)) return false;
    measurer->empty_input_fails = !measurer->digester->complete;
    return true;
}

static bool replay_entry(Measurer *measurer, size_t index, uint64_t *edge_sums[REPEATS]) {
    Digester *digester = measurer->digester;
    Bytes entry = measurer->entries.items[index];
    if (!warm_up(measurer)) return false;
    digester->salt = index;
    table_put(&measurer->tried_inputs, digester->arena, XXH3_64bits(entry.data, entry.size));
    for (unsigned repeat = 0; repeat < REPEATS; repeat++) {
        if (!run_input(measurer, entry, edge_sums[repeat])) return false;
        if (!digester->complete) break;
        measurer->parts[PART_RUNS].items[index * REPEATS + repeat] = digester_copy_latest(digester);
    }
    return true;
}

static bool replay_entries(Measurer *measurer, bool reversed) {
    Arena *arena = measurer->replay.arena;
    size_t count = measurer->entries.count;
    uint64_t *edge_sums[REPEATS];
    for (unsigned i = 0; i < REPEATS; i++) edge_sums[i] = ARENA_NEW(arena, uint64_t, MAP_EDGES);
    for (size_t i = 0; i < count * REPEATS; i++)
        ARRAY_PUSH(arena, &measurer->parts[PART_RUNS], (Bytes){0});
    for (size_t i = 0; i < count; i++)
        if (!replay_entry(measurer, reversed ? count - 1 - i : i, edge_sums)) return false;
    for (unsigned i = 0; i < REPEATS; i++)
        records_add(&measurer->parts[PART_EDGE_SUMS], arena, edge_sums[i],
                    measurer->digester->edge_limit * sizeof(uint64_t));
    return true;
}

/* Entries were kept for being new, so they cannot show that a site calls everything new. An entry
 * with one byte changed or added can. Returns false if that input has been run before. */
static bool make_probe(Measurer *measurer, Rng *rng) {
    Input *probe = &measurer->replay.input;
    input_assign(probe, measurer->entries.items[rng_below(rng, measurer->entries.count)]);
    size_t at = rng_below(rng, probe->size + 1);
    uint8_t byte = rng_below(rng, UINT8_MAX + 1);
    input_replace(probe, at, at < probe->size, (Bytes){&byte, 1});
    uint64_t hash = XXH3_64bits(probe->data, probe->size);
    if (table_find(&measurer->tried_inputs, hash)) return false;
    table_put(&measurer->tried_inputs, measurer->replay.arena, hash);
    return true;
}

/* With --runs, probes are limited by count, so that the machine's speed cannot change the result.
 * Otherwise they get probe_seconds, or twice that if there have been too few. */
static bool may_probe(const Settings *settings, size_t probes, double seconds) {
    if (probes == MOST_PROBES) return false;
    if (settings->runs != NO_RUN_LIMIT) return probes < MAX(settings->runs, FEWEST_PROBES);
    return seconds < probe_seconds * (probes < FEWEST_PROBES ? 2 : 1);
}

static bool run_probes(Measurer *measurer) {
    ReplayJob *replay = &measurer->replay;
    const Digester *digester = measurer->digester;
    Rng rng = rng_from_seed(replay->settings.seed);
    double start = clock_now();
    double timeout = MAX(shortest_probe_timeout, probe_timeout_factor * measurer->slowest);
    replay->replayer->timeout = MIN(replay->settings.timeout, timeout);
    for (size_t i = 0, failures = 0; may_probe(&replay->settings, i, clock_now() - start); i++) {
        if (!make_probe(measurer, &rng)) continue;
        if (!run_input(measurer, input_bytes(&replay->input), NULL)) return false;
        if (digester->complete)
            ARRAY_PUSH(replay->arena, &measurer->parts[PART_PROBES],
                       digester_copy_latest(digester));
        else if (++failures == MOST_FAILED_PROBES)
            break;
    }
    return true;
}

/* It comes last, since it changes the worker: it counts the target's allocations from then on. */
static bool survey_entries(Measurer *measurer) {
    ReplayJob *replay = &measurer->replay;
    replay->replayer->timeout = replay->settings.timeout;
    for (size_t i = 0; i < measurer->entries.count; i++) {
        if (!measurer->parts[PART_RUNS].items[i * REPEATS].size) continue;
        *replay->replayer->worker.listener =
            (RunListener){surveyor_take_run, .context = measurer->surveyor};
        if (replayer_run(replay->replayer, measurer->entries.items[i], &replay->error) ==
            REPLAY_ERROR)
            return false;
    }
    return true;
}

static bool measure(Measurer *measurer, const char *scratch, MeasurementKind kind) {
    ReplayJob *replay = &measurer->replay;
    Error *error = &replay->error;
    Arena *arena = replay->arena = arena_create(error);
    if (!arena || !records_read(&measurer->entries, arena, entries_path(scratch).text, error) ||
        !batch_start_replayer(replay, scratch))
        return false;
    measurer->digester = digester_create(arena);
    measurer->surveyor = ARENA_NEW(arena, Surveyor, 1);
    measurer->surveyor->arena = arena;

    const Worker *worker = &replay->replayer->worker;
    bool done = replay_entries(measurer, kind == MEASUREMENT_REVERSED) &&
                (kind != MEASUREMENT_FIRST || (run_probes(measurer) && survey_entries(measurer)));
    /* A worker refuses a target that is not instrumented. That is a diagnosis, not an error. */
    if (!done && !worker_lacks_edges(worker)) return false;
    if (!done) measurer->parts[PART_RUNS].count = 0;
    measurer->parts[PART_SITES] = measurer->digester->sites;
    records_add(&measurer->parts[PART_SURVEY], arena, &measurer->surveyor->survey, sizeof(Survey));
    TargetLayout layout = {modules_edge_count(worker->map), (uintptr_t)&coverage_map};
    records_add(&measurer->parts[PART_LAYOUT], arena, &layout, sizeof layout);
    for (MeasurementPart part = 0; part < PARTS; part++)
        if (!records_write(&measurer->parts[part], part_path(scratch, part).text, error))
            return false;
    return true;
}

/* The first operand is the scratch folder, and the last is the MeasurementKind. */
int check_measure(const Settings *settings) {
    Measurer measurer = {.replay.settings = *settings};
    Words operands = settings->operands;
    MeasurementKind kind = strtoul(operands.items[operands.count - 1], NULL, 10);
    bool done = measure(&measurer, operands.items[0], kind);
    replay_job_close(&measurer.replay);
    return done ? STATUS_OK : error_report(&measurer.replay.error);
}

bool measure_entries(const Records *entries, Settings *settings, const char *scratch,
                     Measurement measurements[MEASUREMENTS], Arena *arena, Error *error) {
    bool done = records_write(entries, entries_path(scratch).text, error) &&
                option_set(settings, "operand", scratch, error) &&
                option_set(settings, "seed", path_format("%lu", settings->seed).text, error) &&
                option_set(settings, "max-len", path_format("%lu", settings->max_len).text, error);
    for (MeasurementKind kind = 0; done && kind < MEASUREMENTS; kind++) {
        done = option_set(settings, "operand", path_format("%d", kind).text, error) &&
               launch_and_wait("measure", settings, NULL, error);
        for (MeasurementPart part = 0; done && part < PARTS; part++)
            done = records_read(&measurements[kind].parts[part], arena,
                                part_path(scratch, part).text, error);
    }
    return done;
}
