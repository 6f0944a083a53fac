#pragma once

/* Reports the look-up of the last guest step if it did not find its key. Call before the next step
 * of a run whose comparisons are logged. */
void end_search(void);
