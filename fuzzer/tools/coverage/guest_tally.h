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

uint32_t guest_tally_find(const GuestTally *tally, uint64_t unit, uint64_t pc);
