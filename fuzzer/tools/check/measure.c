/* The process that makes a survey. */
#include <stdlib.h>
#include <xxhash.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/base/rng.h"
#include "fuzzer/campaign/supervisor/replay_job.h"
#include "fuzzer/campaign/workers/replayer.h"
#include "fuzzer/tools/check/check.h"
#include "fuzzer/tools/check/measurement.h"
#include "instrument/modules.h"

enum { FEWEST_PROBES = 256, MOST_PROBES = 2048, MOST_FAILED_PROBES = 16, PATIENCE_MARGIN = 10 };

static const double probe_seconds = 1, shortest_patience = 0.05;

typedef struct {
    ReplayJob replay;
    Records entries;
    Observer *observer;
    Table tried, named; /* hashes of inputs, and ids of sites */
    bool empty_input_fails;
    double slowest;
    Survey survey;
} Surveyor;

static void name_sites(Surveyor *surveyor) {
    const Observation *run = surveyor->observer->latest;
    const Site *sites = surveyor->replay.replayer->worker.map->sites;
    Arena *arena = surveyor->replay.arena;
    for (size_t i = 0; i < run->site_count; i++) {
        if (table_put(&surveyor->named, arena, run->sites[i].id)->value++) continue;
        for (const Site *site = sites; site < sites + MAP_SITES; site++)
            if (site->id == run->sites[i].id)
                records_add(&surveyor->survey.sites, arena, site, sizeof *site);
    }
}

/* Returns false for an error. A run that fails leaves the observer incomplete. */
static bool observe(Surveyor *surveyor, Bytes input, uint64_t *edge_sums) {
    Replayer *replayer = surveyor->replay.replayer;
    Observer *observer = surveyor->observer;
    observer->edge_sums = edge_sums;
    observer->complete = false;
    replayer->worker.search->observe = observer_take_run;
    replayer->worker.search->observer = observer;
    double start = clock_now();
    if (replayer_run(replayer, input, &surveyor->replay.error) == REPLAY_ERROR) return false;
    if (!observer->complete) return true;
    surveyor->slowest = MAX(surveyor->slowest, clock_now() - start);
    name_sites(surveyor);
    return true;
}

/* A campaign begins with the empty input too, so what a target sets up then is no entry's. */
static bool warm_up(Surveyor *surveyor) {
    if (surveyor->replay.replayer->worker.pid || surveyor->empty_input_fails) return true;
    if (!observe(surveyor, bytes_of_text(""), NULL)) return false;
    surveyor->empty_input_fails = !surveyor->observer->complete;
    return true;
}

static bool replay_entry(Surveyor *surveyor, size_t index) {
    Observer *observer = surveyor->observer;
    Survey *survey = &surveyor->survey;
    Bytes entry = surveyor->entries.items[index];
    if (!warm_up(surveyor)) return false;
    observer->salt = index;
    table_put(&surveyor->tried, observer->arena, XXH3_64bits(entry.data, entry.size));
    for (unsigned repeat = 0; repeat < REPEATS; repeat++) {
        if (!observe(surveyor, entry, (uint64_t *)survey->edge_sums[repeat].data)) return false;
        if (!observer->complete) break;
        size_t size = observation_size(observer->latest);
        survey->runs.items[index * REPEATS + repeat] =
            (Bytes){arena_copy(observer->arena, observer->latest, size), size};
    }
    return true;
}

static bool replay_entries(Surveyor *surveyor, bool reversed) {
    Survey *survey = &surveyor->survey;
    Arena *arena = surveyor->replay.arena;
    size_t count = surveyor->entries.count;
    for (size_t i = 0; i < count * REPEATS; i++) ARRAY_PUSH(arena, &survey->runs, (Bytes){0});
    for (unsigned i = 0; i < REPEATS; i++)
        survey->edge_sums[i].data = arena_alloc(arena, MAP_EDGES * sizeof(uint64_t));
    for (size_t i = 0; i < count; i++)
        if (!replay_entry(surveyor, reversed ? count - 1 - i : i)) return false;
    for (unsigned i = 0; i < REPEATS; i++)
        survey->edge_sums[i].size = surveyor->observer->edge_limit * sizeof(uint64_t);
    return true;
}

/* Entries were kept for being new, so they cannot show that a site calls everything new. An entry
 * with one byte changed or added can. Returns false if that input has been run before. */
static bool make_probe(Surveyor *surveyor, Rng *rng) {
    Input *probe = &surveyor->replay.input;
    input_assign(probe, surveyor->entries.items[rng_below(rng, surveyor->entries.count)]);
    size_t at = rng_below(rng, probe->size + 1);
    uint8_t byte = rng_below(rng, UINT8_MAX + 1);
    input_replace(probe, at, at < probe->size, (Bytes){&byte, 1});
    uint64_t hash = XXH3_64bits(probe->data, probe->size);
    if (table_find(&surveyor->tried, hash)) return false;
    table_put(&surveyor->tried, surveyor->replay.arena, hash);
    return true;
}

static bool run_probes(Surveyor *surveyor) {
    ReplayJob *replay = &surveyor->replay;
    const Observer *observer = surveyor->observer;
    Rng rng = rng_from_seed(replay->settings.seed);
    double deadline = clock_now() + probe_seconds;
    replay->replayer->timeout =
        MIN(replay->settings.timeout, MAX(shortest_patience, PATIENCE_MARGIN * surveyor->slowest));
    for (size_t i = 0, failures = 0; i < MOST_PROBES && failures < MOST_FAILED_PROBES; i++) {
        if (clock_now() > deadline + (i < FEWEST_PROBES ? probe_seconds : 0)) break;
        if (!make_probe(surveyor, &rng)) continue;
        if (!observe(surveyor, input_bytes(&replay->input), NULL)) return false;
        failures += !observer->complete;
        if (observer->complete)
            records_add(&surveyor->survey.probes, replay->arena, observer->latest,
                        observation_size(observer->latest));
    }
    return true;
}

static bool prepare(Surveyor *surveyor, const char *scratch) {
    ReplayJob *replay = &surveyor->replay;
    replay->arena = arena_create(&replay->error);
    if (!replay->arena) return false;
    replay->settings.ignore_leaks = true; /* a replayer would look for them after every run */
    replay->input = arena_input(replay->arena, replay->settings.max_len);
    surveyor->observer = observer_create(replay->arena);
    if (!records_read(&surveyor->entries, replay->arena, survey_entries_path(scratch).text,
                      &replay->error))
        return false;
    replay->replayer = replayer_create(&replay->settings, scratch, OUTPUT_DROPPED, &replay->error);
    return replay->replayer;
}

static bool conduct(Surveyor *surveyor, SurveyKind kind) {
    const Worker *worker = &surveyor->replay.replayer->worker;
    if (!replay_entries(surveyor, kind == SURVEY_REVERSED)) return worker_lacks_edges(worker);
    surveyor->survey.header =
        (SurveyHeader){modules_edge_count(worker->map), (uintptr_t)&coverage_map};
    return kind != SURVEY_FIRST || run_probes(surveyor);
}

int check_survey(const Settings *settings) {
    Surveyor surveyor = {.replay.settings = *settings};
    ReplayJob *replay = &surveyor.replay;
    const char *scratch = settings->operands.items[0];
    SurveyKind kind = strtoul(settings->operands.items[1], NULL, 10);
    bool done = prepare(&surveyor, scratch) && conduct(&surveyor, kind) &&
                survey_write(&surveyor.survey, replay->arena, scratch, &replay->error);
    replay_job_close(replay);
    return done ? STATUS_OK : error_report(&replay->error);
}
