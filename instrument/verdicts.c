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

void lpc_finding_at(uint64_t key, const char *text, const char *site) {
    CoverageMap *map = &coverage_map;
    if (map->run.failed) return;
    map->run.failed = true;
    map->finding_key = key;
    strlcpy(map->finding_text, text ? text : site, sizeof map->finding_text);
}

void lpc_finding(const char *text, const char *site) {
    const Mark *step = map_past_step(&coverage_map, 0);
    lpc_finding_at(step ? mix(step->unit, step->pc) : lpc_unit_id(site, strlen(site)), text, site);
}
