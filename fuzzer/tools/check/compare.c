/* Compares the runs of each entry with one another, and counts what was new in the probes. The runs
 * of an entry are numbered through the measurements: 0 and 1 are the first one's, and so on. */
#include "fuzzer/tools/check/facts.h"

/* One hash from each run of an entry. */
typedef uint64_t Hashes[RUNS_PER_ENTRY];

/* Whether the run `first` agrees with every `stride`th run after it. */
static bool agree_from(const Hashes hashes, unsigned first, unsigned stride) {
    for (unsigned run = first; run < RUNS_PER_ENTRY; run += stride)
        if (hashes[run] != hashes[first]) return false;
    return true;
}

static bool agree(const Hashes hashes) {
    return agree_from(hashes, 0, 1);
}

/* For runs that differ. If the two processes with the same order gave the same, the difference is
 * no accident and must come from earlier inputs. If not, it matters whether repeats agree. */
static Variation variation_of(const Hashes hashes) {
    bool processes_agree = true, repeats_agree = true;
    for (unsigned run = 0; run < REPEATS; run++)
        processes_agree &= hashes[run] == hashes[MEASUREMENT_SECOND * REPEATS + run];
    for (unsigned run = 0; run < RUNS_PER_ENTRY; run++)
        repeats_agree &= hashes[run] == hashes[run - run % REPEATS];
    return processes_agree ? VARIES_BY_HISTORY : repeats_agree ? VARIES_BY_PROCESS : VARIES_BY_RUN;
}

static void compare_site(SiteFacts *site, const RunDigest *runs[RUNS_PER_ENTRY]) {
    Hashes all, units, pcs, shape;
    bool fired = false;
    for (unsigned run = 0; run < RUNS_PER_ENTRY; run++) {
        SiteDigest digest = run_digest_site(runs[run], site->id);
        fired |= digest.id != 0;
        site->is_step |= digest.is_step;
        all[run] = digest.all;
        units[run] = digest.units;
        pcs[run] = digest.pcs;
        shape[run] = digest.shape;
    }
    site->entries += fired;
    site->values += run_digest_site(runs[0], site->id).new_values;
    if (agree(all)) return;
    site->unstable++;
    site->variations[variation_of(all)]++;
    site->unstable_units += agree(shape) && !agree(units);
    site->unstable_pcs += agree(shape) && !agree(pcs);
}

static void compare_entry(Facts *facts, size_t entry) {
    ReplayFacts *replay = &facts->replay;
    const RunDigest *runs[RUNS_PER_ENTRY];
    Hashes features, reached, edges;
    for (unsigned run = 0; run < RUNS_PER_ENTRY; run++) {
        const Records *records = &facts->measurements[run / REPEATS].parts[PART_RUNS];
        Bytes record = records->items[entry * REPEATS + run % REPEATS];
        replay->failed += !record.size;
        if (!record.size) return;
        runs[run] = (const RunDigest *)record.data;
        features[run] = runs[run]->features;
        reached[run] = runs[run]->reached;
        edges[run] = runs[run]->edges;
    }
    replay->same += agree(features);
    replay->same_but_for_counts += agree(reached);
    replay->unstable_edges += !agree(edges);
    replay->unsettled += !agree_from(features, REPEATS - 1, REPEATS);
    replay->spent_budget += runs[0]->spent_budget;
    if (!agree(features)) replay->variations[variation_of(features)]++;
    FOR_EACH_SITE (facts) compare_site(site, runs);
}

static void count_probe(Facts *facts, const RunDigest *probe) {
    facts->probes++;
    facts->probes_spent_budget += probe->spent_budget;
    if (probe->verdict == VERDICT_REJECTED) return;
    FOR_EACH_SITE (facts) {
        SiteDigest digest = run_digest_site(probe, site->id);
        site->is_step |= digest.is_step;
        site->probes += digest.id != 0;
        site->probes_with_new_unit += digest.new_units > 0;
        site->probes_with_new_value += digest.new_values > 0;
        site->values += digest.new_values;
    }
}

static const TargetLayout *layout_in(const Facts *facts, MeasurementKind kind) {
    return (const TargetLayout *)facts->measurements[kind].parts[PART_LAYOUT].items->data;
}

void facts_compare_runs(Facts *facts) {
    const Records *first = facts->measurements[MEASUREMENT_FIRST].parts;
    const TargetLayout *layout = layout_in(facts, MEASUREMENT_FIRST);
    facts->survey = *(const Survey *)first[PART_SURVEY].items->data;
    facts->total_edges = layout->total_edges;
    facts->instrumented = layout->total_edges || first[PART_SITES].count;
    facts->randomized = layout->map_address != layout_in(facts, MEASUREMENT_SECOND)->map_address;
    facts->replay.entries = first[PART_RUNS].count / REPEATS;
    for (size_t entry = 0; entry < facts->replay.entries; entry++) compare_entry(facts, entry);
    for (size_t i = 0; i < first[PART_PROBES].count; i++)
        count_probe(facts, (const RunDigest *)first[PART_PROBES].items[i].data);
}
