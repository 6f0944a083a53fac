/* What a target says of a whole run: that its input was refused, that the guest ended in an
 * ordinary error, or that it failed. */
#include <bsd/string.h>

#include "instrument/map.h"
#include "instrument/mix.h"
#include "lpcfuzz.h"

void lpc_reject(void) {
    coverage_map.run.rejected = true;
}

void lpc_error(void) {
    coverage_map.run.has_error = true;
}

static void fail_run(uint64_t key, bool is_users_key, const char *text) {
    CoverageMap *map = &coverage_map;
    if (map->run.failed) return;
    map->run.failed = true;
    map->run.failed_with_key = is_users_key;
    map->finding_key = key;
    strlcpy(map->finding_text, text, sizeof map->finding_text);
}

void lpc_finding_at(uint64_t key, const char *text, const char *site) {
    fail_run(key, true, text ? text : site);
}

void lpc_finding(const char *text, const char *site) {
    const Mark *step = map_past_step(&coverage_map, 0);
    fail_run(step ? mix(step->unit, step->pc) : lpc_unit_id(site, strlen(site)), false,
             text ? text : site);
}
