/* Tries each of a guest's steps forward with each other one, once.
 *
 * What a line does may depend on the lines before it, and no feature shows that it would. Such
 * entries are few, so going through the pairs costs far less than meeting them by chance. */
#pragma once

#include "fuzzer/engine/stages/search.h"

/* Goes on with the next few partners of the entry whose turn it is. */
void pair_entry(Search *search, Entry *entry);
