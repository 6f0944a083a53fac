/* The main loop of a worker that fuzzes. */
#pragma once

#include "fuzzer/engine/evaluate/evaluator.h"
#include "fuzzer/engine/mutate/vocabulary.h"

typedef struct Search Search;

/* It lives in the evaluator's arena. */
Search *search_create(Evaluator *evaluator, TokenList *dictionary, uint64_t seed);

/* Gives it a copy of a test file to cut. Call this before it first runs. */
void search_add_suite_file(Search *search, Bytes text);

/* Carries on from where the last process died, if there was one. Returns when the supervisor says
 * stop, or at the limit on runs. */
void search_run(Search *search);
