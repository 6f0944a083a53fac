/* Finds out whether the seeds are an interpreter's test suite, and if so sets their text aside for
 * the workers to cut. They are one if some of them are long text, and the input is the program. */
#pragma once

#include "fuzzer/base/listing.h"
#include "fuzzer/campaign/workers/worker.h"

/* All zeros is an empty one. */
typedef struct {
    ARRAY(Bytes) texts;
    size_t largest;
} SuiteFiles;

/* Moves the suite's files out of `seeds`, or changes nothing if there is no suite. Unless --input
 * says what the input is, this runs the target, in a worker of its own. */
void suite_files_take(SuiteFiles *suite, Listing *seeds, Arena *arena, const Settings *settings,
                      const char *scratch);

/* Gives a new worker its part. The others hear of what it finds there, as of any find. */
void suite_files_deal(const SuiteFiles *suite, Worker *worker, size_t number, size_t workers);
