/* Turns the annotations of a run into features. */
#pragma once

#include "fuzzer/engine/corpus/feature_set.h"

/* Both empty the touched list. */
void marks_judge(Ledger *ledger);
void marks_discard(void);

/* Empties the slots, so that every mark is written and judged again when it is next hit. This also
 * mends a slot that a race or a death left half written. */
void marks_forget(void);
