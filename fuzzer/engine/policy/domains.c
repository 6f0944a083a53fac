#include "fuzzer/engine/policy/domains.h"

#define AS_NAME(id, name) name,
const char *const domain_names[DOMAIN_COUNT] = {DOMAINS(AS_NAME)};

#define AS_RULE(id, domain, floor, worth, quota, spacing)                                          \
    {DOMAIN_##domain, floor, worth, quota, spacing},
const LaneRule lane_rules[LANE_COUNT] = {LANES(AS_RULE)};
