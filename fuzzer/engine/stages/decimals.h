/* A guest that parses a number from text compares it as a number. The entry that first got there
 * usually holds no number at all, so the solver had nothing to replace. A closer miss does. */
#pragma once

#include "fuzzer/engine/stages/search.h"

/* Straight after a logged run of the entry: where it holds the closest miss of a comparison, and
 * spells one operand in decimal, tries the other in its place. */
void decimals_try(Search *search, const Entry *entry);
