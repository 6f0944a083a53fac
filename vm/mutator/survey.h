/* Works out a draft's stack heights, and whether it is valid. This repeats the verifier's job on
 * purpose: a mutator that asked the verifier would inherit the bugs that it is there to find. */
#ifndef VM_MUTATOR_SURVEY_H
#define VM_MUTATOR_SURVEY_H

#include "vm/mutator/draft.h"

/* A place that control can reach: before an instruction, or at the end of the main code. */
typedef struct {
    uint32_t function, pc, height;
} Site;

typedef struct {
    Site sites[DRAFT_INSTRUCTIONS + 1]; /* of a valid draft, in order; never none */
    uint32_t site_count;
    uint32_t fault; /* of an invalid draft: the pc to blame */
} Survey;

/* The draft must pass program_finish. Returns whether it is valid. */
bool survey_take(Survey *survey, const Draft *draft);

#endif
