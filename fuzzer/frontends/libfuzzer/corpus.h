/* libFuzzer's corpus folders: all are read, and the first gets what is new. */
#pragma once

#include "fuzzer/campaign/supervisor/campaign.h"
#include "fuzzer/frontends/libfuzzer/flags.h"

/* Makes the store write into `folder`. */
void corpus_store_in(Store *store, const char *folder);

/* Lists the seeds, smallest first, settles max_len, and starts the feed. */
bool corpus_open(Campaign *campaign, const Flags *flags, Listing *seeds, Error *error);

/* Feeds the workers what others have put in the store's folder. Returns how many files. */
size_t corpus_reload(Campaign *campaign);
