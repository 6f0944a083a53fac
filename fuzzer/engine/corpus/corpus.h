/* The entries that a worker keeps. Each change goes to the schedule and to the supervisor too. */
#pragma once

#include "fuzzer/engine/corpus/feature_set.h"
#include "fuzzer/engine/corpus/schedule.h"
#include "fuzzer/engine/execute/channel.h"

typedef struct {
    Arena *arena;
    const Settings *settings;
    const Policy *policy;
    Channel *channel;
    Schedule *schedule;
    ARRAY(Entry *) entries;
    ARRAY(Entry *) favored; /* all that ever were, retired or not */
    Entry *newest;          /* it may have been retired */
} Corpus;

Corpus *corpus_create(Arena *arena, const Settings *settings, const Policy *policy,
                      Channel *channel);

/* The new entry takes the features. With none, it stays for good. `parent` may be NULL. */
Entry *corpus_add(Corpus *corpus, Bytes input, Outcome outcome, Novelty novelty, Entry *parent);

/* Moves features from `novelty` to the entry, for each queue in which the entry has none yet. */
void entry_adopt_features(Entry *entry, Novelty *novelty);

/* The new input must have all of the entry's own features. */
void corpus_replace_input(Corpus *corpus, Entry *entry, Bytes input);

/* Takes these features from their owner, and retires it if they were its last. */
void corpus_drop_features(Corpus *corpus, OwnFeatures *own);
