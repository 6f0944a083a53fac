/* Finds the comparison behind a guest branch, and the input that brought its sides closest. */
#pragma once

#include "fuzzer/tools/coverage/guest_tally.h"

/* All zeros, with a finished tally, is an empty one. */
typedef struct {
    const GuestTally *tally;
    Table by_guest; /* by instruction: the ComparisonStats of all its LPC_CMPs together */
    Table by_host;  /* by branch: a list of ComparisonStats, one for each site in the host */
    Table deciders; /* by opcode and host site: at how many branches it has gone both ways */
} Misses;

/* In the worker, after a logged run. */
void misses_take_run(Misses *misses, uint32_t input);

/* The closest miss of a branch, or of an instruction whose LPC_CMP never matched; or NULL. Its
 * `entry` is still an input's number, and not a TextId. */
const Miss *misses_find(const Misses *misses, uint32_t instruction);
