/* Decides which finding a failure belongs to. Most are decided at once, but two sorts are held back
 * in memory for a while.
 *
 * A stored finding that has not been run again yet may have moved to another line, or may be about
 * to be marked as fixed. A hit that resembles it waits for that.
 *
 * A hit at a known place may be another variant: the same accessor failing under another opcode,
 * say. If only a few variants come, each is likely a bug of its own, and gets its own finding. If
 * many come, the bug is in what they share, and they are all one. */
#pragma once

#include "fuzzer/campaign/findings/registry.h"

typedef enum { WAIT_FOR_NOTHING, WAIT_FOR_RECHECKS, WAIT_FOR_VARIANTS_TOO } Patience;

/* `finding` needs its failure, input, seconds, executions and hits. `worker` may be NULL. */
bool intake_add(Registry *registry, Finding finding, const Worker *worker, Error *error);

/* Collects the triage that has ended, and decides the hits that have waited long enough. */
bool intake_tend(Registry *registry, Patience patience, Error *error);
