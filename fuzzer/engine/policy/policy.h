/* Decides what kind of target this is, and tells the rest of the engine how to treat it.
 *
 * No other file guesses. They read the Policy, which may change after any run. */
#pragma once

#include "fuzzer/base/table.h"
#include "fuzzer/engine/policy/settings.h"
#include "instrument/map.h"

typedef struct {
    InputKind input;
    QueueSet favored;       /* the queues in which a find makes its entry favored */
    uint64_t solver_work;   /* the most to spend on solving a favored entry in one turn */
    bool keeps_host_misses; /* keep the input that comes closest to meeting each host comparison */
    /* Log the guest's comparisons in every run, and the host's only when the solver asks. */
    bool guest_comparisons_only;
    /* Inputs are likely to be sequences of lines, whose order matters in ways that no feature
     * shows. So favored entries are trimmed throughout, and joined to each other. */
    bool joins_lines;
    bool is_source;     /* the input is a program, and is text */
    bool avoids_errors; /* programs that run to their end are preferred */
} Policy;

/* The policy, and the evidence that it rests on. */
typedef struct {
    Policy policy;
    Arena *arena;
    const Settings *settings;
    Table seen;
    uint64_t places;       /* from which a guest has taken a short step forward */
    uint64_t instructions; /* the distinct opcodes that took such steps, summed over those places */
    uint64_t rivals; /* the other opcodes seen at the same place, summed over those instructions */
    uint64_t unit_runs, last_unit_run; /* runs that had a new unit from -flpc-auto; the last one */
    bool units_follow_input, has_errors;
    int heavy_votes, text_votes;
    bool looks_like_program, looks_like_source, looks_heavy;
} Classifier;

void classifier_init(Classifier *classifier, Arena *arena, const Settings *settings);

/* Evidence: a guest step that may not have been seen before, an accepted input that is kept, a run
 * that logged comparisons, and one whose guest ended in an error. */
void classifier_see_step(Classifier *classifier, const Mark *step);
void classifier_see_find(Classifier *classifier, bool is_text);
void classifier_see_logged_run(Classifier *classifier, const Run *run);
void classifier_see_error(Classifier *classifier);

/* A step from -flpc-auto, in the run with this number. */
void classifier_see_guessed_step(Classifier *classifier, const Mark *step, uint64_t run);

/* Brings the policy up to date with the evidence, and returns whether that changed it. */
bool classifier_review(Classifier *classifier, bool replaying);

/* An early guess, when all that has run is single statements of the seeds, of which `accepted`
 * compiled. INPUT_AUTO if it takes more of them to tell. */
InputKind classifier_guess_from_samples(const Classifier *classifier, uint64_t accepted);

static inline bool policy_favors(const Policy *policy, QueueId queue) {
    return policy->favored & QUEUE_BIT(queue);
}
