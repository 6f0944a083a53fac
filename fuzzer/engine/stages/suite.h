/* Works through the files of a test suite, between the turns of the search.
 *
 * The short files are run whole, like any seed. Then each file that is long, or that failed, is
 * cut. The long files are run whole last, so that they are kept only for what no piece reaches. */
#pragma once

#include "fuzzer/engine/stages/stage.h"

typedef struct Suite Suite;

/* It lives in the evaluator's arena, and starts with no file. */
Suite *suite_create(StageContext *context);

/* Copies the text. Files are taken in the order in which they are added. */
void suite_add_file(Suite *suite, Bytes text);

/* Goes on for as long as the suite has had less than its share of the work. */
void suite_advance(Suite *suite);

/* Call at the start of each process. */
void suite_recover(Suite *suite);
