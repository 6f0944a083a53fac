/* Finds the comparison behind a guest branch, and the input that brought its sides closest. */
#pragma once

#include "fuzzer/tools/coverage/guest_tally.h"

/* All zeros, with a finished tally, is an empty one. */
typedef struct {
    const GuestTally *tally;
    Table by_guest; /* an instruction: the ComparisonStats of all its LPC_CMPs */
    Table by_host;  /* a branch: a list of ComparisonStats, one for each site in the host */
    Table deciders; /* an opcode and a host site: at how many branches it has gone both ways */
} Misses;

/* In the worker, after a logged run. */
void misses_take_run(Misses *misses, uint32_t input);

/* For a branch, or an instruction whose LPC_CMP never matched. The `entry` is an input's number.
 * NULL if none is known. */
const Miss *misses_find(const Misses *misses, uint32_t instruction);
