/* Changes to the corpus. Each goes to the schedule and to the supervisor too. */
#pragma once

#include "fuzzer/engine/stages/search.h"

Entry *keep_input(Search *search, Bytes input, Verdict verdict, const Novelty *novelty);

/* `input` has all of the entry's claims. */
void keep_instead(Search *search, Entry *entry, Bytes input);

/* Retires the entries whose records have all been beaten, and tells the supervisor the news. */
void settle_ledger(Search *search);

void announce_coverage(Search *search);
void announce_seeded(Search *search);

/* Tells the supervisor of the LPC_FINDING in the run that just ended, unless it has been told. */
void announce_guest_failure(Search *search, Bytes input);
void announce_warning(Search *search, Bytes sentence);
