/* The inputs that a worker keeps, each for the claims that it holds. */
#pragma once

#include "fuzzer/engine/corpus/feature_set.h"
#include "fuzzer/engine/execute/executor.h"

enum { MOST_DECIDING_BYTES = 8, MOST_DEATHS = 6 };

typedef struct Entry {
    Bytes input;
    Claim *claims[QUEUE_COUNT];
    QueueId lane;
    struct Entry *parent; /* NULL for what was not found here */
    bool retired;         /* it holds no claim; only its input is freed, so pointers stay good */
    Verdict verdict;

    /* Where to mutate it. */
    Span change; /* what made it differ from its parent */
    uint32_t deciding[MOST_DECIDING_BYTES];
    uint8_t deciding_count;

    /* What has been done with it. */
    bool trimmed;
    bool overtaken; /* a child has all that it has, and more */
    bool has_heir;  /* a child was a step forward */
    uint8_t deaths; /* of the worker, while rehearsing or solving it */
    uint8_t solves;
    uint32_t partners; /* how many of the notable entries it has been paired with */
    uint64_t mutants, solved_at;

    /* The corpus's and the schedule's. */
    size_t position, heap_position;
    double effort;
} Entry;

typedef struct {
    Arena *arena;
    ARRAY(Entry *) entries;
    ARRAY(Entry *) notable; /* those that were a step forward, retired or not */
    size_t bytes;
} Corpus;

/* The entry takes the claims. With none, it stays for good, in the first lane. */
Entry *corpus_add(Corpus *corpus, Bytes input, const Novelty *novelty);

/* Gives the entry those of the claims whose lanes it has free, and takes them out of `novelty`. */
void entry_adopt_claims(Entry *entry, Novelty *novelty);

/* Takes a claim that holds nothing from its entry. Returns whether that was the entry's last. */
bool corpus_drop_claim(Corpus *corpus, Claim *claim);

void corpus_replace_input(Corpus *corpus, Entry *entry, Bytes input);
void corpus_retire(Corpus *corpus, Entry *entry);

/* The claim that the entry is scheduled and trimmed for. NULL if it has lost that one. */
static inline const Claim *entry_main_claim(const Entry *entry) {
    return entry->claims[entry->lane];
}
