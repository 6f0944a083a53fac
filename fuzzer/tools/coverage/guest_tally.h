/* Adds up the guest's steps over many runs, into a profile's instructions. An instruction's place
 * is its index there. */
#pragma once

#include "fuzzer/base/table.h"
#include "fuzzer/tools/coverage/profile.h"

/* What is known of an instruction only while the profile is being made. */
typedef struct {
    uint32_t first_input, last_input;
    uint32_t predecessor; /* the place that first led here in this unit, or NO_INSTRUCTION */
} Visits;

#define NO_INSTRUCTION UINT32_MAX

/* All zeros, with a profile, is an empty one. */
typedef struct {
    Profile *profile;
    Table places;         /* by unit and pc: the place, plus 1 */
    ARRAY(Visits) visits; /* by place */
    bool has_started;
} GuestTally;

/* In the worker, after a run. */
void guest_tally_take_run(GuestTally *tally, uint32_t input);

/* In the worker, before its first run. */
void guest_tally_take_start(GuestTally *tally);

/* Adds what lpc_describe was told, and with it the instructions that nothing reached. */
void guest_tally_describe(GuestTally *tally, const GuestSource *source);

/* These give the place of an instruction, of the one that ran before a step, and of the one that
 * made a logged comparison; or NO_INSTRUCTION. */
uint32_t guest_tally_find(const GuestTally *tally, uint64_t unit, uint64_t pc);
uint32_t guest_tally_find_previous(const GuestTally *tally, const Mark *step);
uint32_t guest_tally_find_comparer(const GuestTally *tally, const CoverageMap *map,
                                   const Comparison *comparison);
