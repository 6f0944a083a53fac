/* Reports the comparisons that may be a guest's, and that coverage does not trace or cannot tell
 * from the host's own. */
#pragma once

#include "module.h"

void comparisons_report(const Function *function);
