#include "fuzzer/engine/policy/domains.h"

#define AS_NAME(id, name, ...) #name,
const char *const domain_names[DOMAIN_COUNT] = {FEEDBACK(AS_NAME, SKIP_ROW)};

#define AS_MAIN_RULE(id, name, ...) {__VA_ARGS__, DOMAIN_##id},
#define AS_RULE(id, domain, ...) {__VA_ARGS__, DOMAIN_##domain},
const QueueRule queue_rules[QUEUE_COUNT] = {FEEDBACK(AS_MAIN_RULE, AS_RULE)};
