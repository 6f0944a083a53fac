/* Compares each entry's runs with one another, and counts what the probes met. */
#include "fuzzer/tools/check/facts.h"

/* One digest of an entry, from each of its runs. */
typedef struct {
    uint64_t of[SURVEYS][REPEATS];
} Readings;

typedef const Observation *Runs[SURVEYS][REPEATS];

/* Declares `survey` and `repeat`. */
#define FOR_EACH_RUN()                                                                             \
    for (unsigned survey = 0; survey < SURVEYS; survey++)                                          \
        for (unsigned repeat = 0; repeat < REPEATS; repeat++)

static bool agree(const Readings *readings) {
    FOR_EACH_RUN ()
        if (readings->of[survey][repeat] != readings->of[0][0]) return false;
    return true;
}

static bool agree_at_last(const Readings *readings) {
    for (unsigned survey = 0; survey < SURVEYS; survey++)
        if (readings->of[survey][REPEATS - 1] != readings->of[0][REPEATS - 1]) return false;
    return true;
}

/* What the twin reproduces is no accident, so it must come from the inputs that ran before. */
static Variation variation_of(const Readings *readings) {
    bool twins_agree = true, repeats_agree = true;
    FOR_EACH_RUN () {
        twins_agree &= readings->of[SURVEY_FIRST][repeat] == readings->of[SURVEY_TWIN][repeat];
        repeats_agree &= readings->of[survey][repeat] == readings->of[survey][0];
    }
    return twins_agree ? VARIES_BY_HISTORY : repeats_agree ? VARIES_BY_PROCESS : VARIES_BY_RUN;
}

static void tally_site(SiteFacts *site, Runs runs) {
    Readings all, units, pcs, shape;
    bool fired = false;
    FOR_EACH_RUN () {
        SiteDigest digest = observation_of_site(runs[survey][repeat], site->id);
        fired |= digest.id != 0;
        all.of[survey][repeat] = digest.all;
        units.of[survey][repeat] = digest.units;
        pcs.of[survey][repeat] = digest.pcs;
        shape.of[survey][repeat] = digest.shape;
    }
    site->entries += fired;
    site->values += observation_of_site(runs[SURVEY_FIRST][0], site->id).new_values;
    if (agree(&all)) return;
    site->unstable++;
    site->variations[variation_of(&all)]++;
    site->unstable_units += agree(&shape) && !agree(&units);
    site->unstable_pcs += agree(&shape) && !agree(&pcs);
}

static void tally_features(ReplayFacts *replay, Runs runs) {
    Readings features, reached, edges;
    FOR_EACH_RUN () {
        features.of[survey][repeat] = runs[survey][repeat]->features;
        reached.of[survey][repeat] = runs[survey][repeat]->reached;
        edges.of[survey][repeat] = runs[survey][repeat]->edges;
    }
    replay->same += agree(&features);
    replay->same_but_for_counts += agree(&reached);
    replay->unstable_edges += !agree(&edges);
    replay->unsettled += !agree_at_last(&features);
    replay->spent_budget += runs[SURVEY_FIRST][0]->spent_budget;
    if (!agree(&features)) replay->variations[variation_of(&features)]++;
}

static void tally_entry(Facts *facts, const Survey surveys[SURVEYS], size_t entry) {
    Runs runs;
    bool failed = false;
    FOR_EACH_RUN () {
        runs[survey][repeat] = survey_run(&surveys[survey], entry, repeat);
        failed |= !runs[survey][repeat];
    }
    facts->replay.entries++;
    facts->replay.failed += failed;
    if (failed) return;
    tally_features(&facts->replay, runs);
    FOR_EACH_SITE (facts) tally_site(site, runs);
}

static void tally_probe(Facts *facts, const Observation *probe) {
    facts->probes++;
    facts->probes_spent_budget += probe->spent_budget;
    for (size_t i = 0; i < probe->site_count && probe->verdict != VERDICT_REJECTED; i++) {
        const SiteDigest *digest = &probe->sites[i];
        const Cell *position = table_find(&facts->site_positions, digest->id);
        if (!position) continue;
        SiteFacts *site = &facts->sites.items[position->value];
        site->probes++;
        site->probes_with_new_unit += digest->new_units > 0;
        site->probes_with_new_value += digest->new_values > 0;
        site->values += digest->new_values;
    }
}

void facts_tally(Facts *facts, const Survey surveys[SURVEYS]) {
    const Survey *first = &surveys[SURVEY_FIRST];
    facts->total_edges = first->header.total_edges;
    facts->randomized = first->header.map_address != surveys[SURVEY_TWIN].header.map_address;
    if (!facts->total_edges) return;
    for (size_t entry = 0; entry < first->runs.count / REPEATS; entry++)
        tally_entry(facts, surveys, entry);
    for (size_t i = 0; i < first->probes.count; i++)
        tally_probe(facts, (const Observation *)first->probes.items[i].data);
}
