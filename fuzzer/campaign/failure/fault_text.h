/* Faults as text: the list that --faults takes, and the words that tell of them in a report. */
#pragma once

#include "fuzzer/base/files.h"
#include "fuzzer/engine/execute/guest_trace.h"
#include "fuzzer/engine/policy/fault_filter.h"

/* Reads "auto", "off", "alloc,gc" or "-alloc" into the filter, or "alloc:212,gc:3" into `pinned`.
 * An error starts with `source`, which says where the list came from. */
bool fault_list_read(const char *list, const char *source, FaultFilter *filter, FaultPlan *pinned,
                     Error *error);

/* "alloc:212,gc:3" */
Path fault_list_text(const FaultPlan *plan);

/* "allocation 212 failed, during CONCAT at line 3" */
Path fault_in_words(const GuestFault *fault);
