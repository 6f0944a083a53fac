/* Finds the places where the corpus is stuck but a finding's input got past. A failing input is not
 * in the corpus, so the branch to every known bug would otherwise look like work still to do. */
#pragma once

#include "fuzzer/campaign/supervisor/replay_job.h"
#include "fuzzer/tools/coverage/guest_tally.h"

size_t finding_paths_longest_input(const char *folder);

/* Runs the input of each finding in `folder`, with its faults, and sets is_passed_by_finding in the
 * finished tally. The job has its replayer, and the tally lives in the job's arena. */
bool finding_paths_mark(GuestTally *tally, ReplayJob *replay, const char *folder);
