/* The annotation of PCRE2's two matchers. It is included into each. */
#pragma once

#include <lpcfuzz.h>
#include <stdbool.h>

#include "steps.h"

/* Apart and untraced, or the fuzzer would try to solve the comparison with the budget. */
LPC_UNTRACED bool match_step(Matcher matcher, uint64_t pc, uint64_t opcode, uint64_t depth) {
    if (LPC_STEP(matcher, pc, opcode, depth) || !match_steps_left) return true;
    match_steps_left--;
    return false;
}

#define MATCH_STEP(...)                                                                            \
    if (match_step(__VA_ARGS__)) return OUT_OF_STEPS
