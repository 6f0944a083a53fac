#include "fuzzer/engine/corpus/corpus.h"

static void set_input(Corpus *corpus, Entry *entry, Bytes input) {
    entry->input = (Bytes){arena_copy(corpus->arena, input.data, input.size), input.size};
    corpus->bytes += input.size;
}

static void free_input(Corpus *corpus, Bytes input) {
    arena_free(corpus->arena, (void *)input.data, input.size);
    corpus->bytes -= input.size;
}

void entry_adopt_claims(Entry *entry, Novelty *novelty) {
    for (QueueId lane = 0; lane < QUEUE_COUNT; lane++) {
        if (!(novelty->lanes >> lane & 1) || entry->claims[lane]) continue;
        entry->claims[lane] = novelty->claims[lane];
        entry->claims[lane]->owner = entry;
        novelty->lanes &= ~(1U << lane);
    }
}

Entry *corpus_add(Corpus *corpus, Bytes input, const Novelty *novelty) {
    Entry *entry = ARENA_NEW(corpus->arena, Entry, 1);
    Novelty claims = *novelty;
    entry->lane = claims.lanes ? __builtin_ctz(claims.lanes) : 0;
    entry->change = (Span){0, input.size};
    entry->position = corpus->entries.count;
    entry_adopt_claims(entry, &claims);
    set_input(corpus, entry, input);
    ARRAY_PUSH(corpus->arena, &corpus->entries, entry);
    return entry;
}

bool corpus_drop_claim(Corpus *corpus, Claim *claim) {
    bool holds_another = false;
    for (QueueId lane = 0; lane < QUEUE_COUNT; lane++) {
        if (claim->owner->claims[lane] == claim) claim->owner->claims[lane] = NULL;
        holds_another |= claim->owner->claims[lane] != NULL;
    }
    arena_free(corpus->arena, claim->witnesses, claim->witness_count * sizeof(Witness));
    arena_free(corpus->arena, claim, sizeof *claim);
    return !holds_another;
}

void corpus_replace_input(Corpus *corpus, Entry *entry, Bytes input) {
    Bytes old = entry->input;
    set_input(corpus, entry, input);
    free_input(corpus, old);
    entry->change =
        (Span){MIN(entry->change.begin, input.size), MIN(entry->change.end, input.size)};
    entry->deciding_count = 0;
}

void corpus_retire(Corpus *corpus, Entry *entry) {
    Entry *last = corpus->entries.items[--corpus->entries.count];
    corpus->entries.items[entry->position] = last;
    last->position = entry->position;
    free_input(corpus, entry->input);
    entry->input.size = 0;
    entry->retired = true;
}
