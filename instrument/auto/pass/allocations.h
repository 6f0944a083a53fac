/* Reports each block from the heap, so that the runtime can name a pc by the block that holds it.
 */
#pragma once

#include "module.h"

void allocations_report(const Function *function);
