#include "fuzzer/engine/policy/domains.h"

#include "fuzzer/engine/policy/settings.h"

const char *const input_kind_names[INPUT_KINDS] = {"auto", "data", "program"};

#define AS_NAME(id, name) name,
const char *const domain_names[DOMAIN_COUNT] = {DOMAINS(AS_NAME)};

#define AS_RULE(id, domain, floor, worth, quota, spacing)                                          \
    {DOMAIN_##domain, floor, worth, quota, spacing},
const LaneRule queue_rules[QUEUE_COUNT] = {LANES(AS_RULE)};
