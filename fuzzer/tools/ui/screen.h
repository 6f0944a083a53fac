/* The live view of a campaign on a terminal. */
#pragma once

#include "fuzzer/base/terminal.h"
#include "fuzzer/tools/ui/progress.h"

void screen_draw(Terminal terminal, const Snapshot *snapshot, double speed);
