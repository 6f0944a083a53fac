/* Shortens entries. In a short input every byte matters, runs are quick, and the end of the input
 * is where the run stopped reading. */
#pragma once

#include "fuzzer/engine/stages/stage.h"

/* Gives the entry this smaller input, if that has its main features. Any other features that the
 * smaller input lacks stay with the old input, which becomes a new entry. */
void shrink_entry(StageContext *context, Entry *entry, Bytes smaller);
