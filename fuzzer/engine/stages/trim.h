/* Shortens entries. In a short input every byte matters, runs are quick, and the tail is where the
 * run stopped reading. */
#pragma once

#include "fuzzer/engine/stages/search.h"

/* Cuts what the entry's main claim does not need. */
void trim_entry(Search *search, Entry *entry);

/* Gives the entry this smaller input, which meets its main claim. The claims that it does not meet
 * stay with the old input, as a new entry. */
void shrink_entry(Search *search, Entry *entry, Bytes smaller);
