/* AFL++'s persistent mode: each turn of a loop in the program is one run. */
#pragma once

#include "fuzzer/engine/execute/executor.h"

/* In a fork server's child, before each turn. Returns 0 after `count` turns, of which 0 means
 * no limit. What the program does from then until it exits belongs to the last run, but is no
 * coverage. */
int persistent_next_turn(Executor *executor, uint32_t count);
