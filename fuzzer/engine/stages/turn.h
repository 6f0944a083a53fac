/* One entry's turn: trim it, rehearse it, solve its comparisons, pair it, mutate it. */
#pragma once

#include "fuzzer/engine/stages/search.h"

void turn_take(Search *search, Entry *entry);

/* Ends the turn in which the last process died. */
void turn_end_in_death(Search *search);
