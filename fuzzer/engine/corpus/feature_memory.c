#include "fuzzer/engine/corpus/feature_memory.h"

enum {
    ENTRY_BYTES = 768, /* an Entry, its own features, and the supervisor's note of its file */
    MOST_CHARGED_INPUT = 4096, /* longer inputs are the user's choice, and no sign of noise */
};

/* With the free cells of their tables. */
static const size_t feature_bytes[] = {
    [FEATURE_PLAIN] = 24, [FEATURE_RECORD] = 96, [FEATURE_BEATEN] = 0};

static size_t total(const MemoryAccount *account) {
    return account->features + account->entries;
}

void feature_memory_charge(FeatureMemory *memory, uint16_t site, FeatureSort sort) {
    memory->sites[MIN(site, NO_SITE)].features += feature_bytes[sort];
    memory->all.features += feature_bytes[sort];
    memory->has_news |= feature_memory_is_full(memory, site, false);
}

static void charge_once(MemoryAccount *account, uint64_t run, size_t bytes) {
    if (account->last_run != run) account->entries += bytes;
    account->last_run = run;
}

void feature_memory_charge_entry(FeatureMemory *memory, uint16_t site, uint64_t run,
                                 size_t input_size) {
    size_t bytes = ENTRY_BYTES + MIN(input_size, MOST_CHARGED_INPUT);
    charge_once(&memory->sites[MIN(site, NO_SITE)], run, bytes);
    charge_once(&memory->all, run, bytes);
    memory->has_news |= feature_memory_is_full(memory, site, false);
}

static Path site_name(const Site *sites, size_t site) {
    if (site == NO_SITE) return path_format("the feedback from comparisons and extra counters");
    return path_format("%.*s", (int)sizeof sites->name, sites[site].name);
}

static bool is_newly_full(MemoryAccount *account, size_t limit) {
    if (account->reported || total(account) < limit) return false;
    return account->reported = true;
}

bool feature_memory_take_warning(FeatureMemory *memory, const Site *sites, Path *text) {
    static const char advice[] = "Is a unit, a pc or a value a hash or an unbounded number?";
    if (!memory->has_news) return false;
    size_t largest = 0;
    for (size_t site = 0; site <= NO_SITE; site++) {
        if (total(&memory->sites[site]) > total(&memory->sites[largest])) largest = site;
        if (!is_newly_full(&memory->sites[site], LIMIT_SITE_MEMORY)) continue;
        *text = path_format("%s has reached the limit of %zu MiB for one site's features and "
                            "inputs, so it gives no more. %s",
                            site_name(sites, site).text, LIMIT_SITE_MEMORY / MEBIBYTE, advice);
        return true;
    }
    memory->has_news = false;
    if (!is_newly_full(&memory->all, LIMIT_ANNOTATION_MEMORY)) return false;
    *text = path_format("annotations have reached the limit of %zu MiB for their features and "
                        "inputs, so only edges give more; %s has the most. %s",
                        LIMIT_ANNOTATION_MEMORY / MEBIBYTE, site_name(sites, largest).text, advice);
    return true;
}
