/* Makes mutants: chooses where to edit a parent, how often and with what, and learns from what
 * comes of it. */
#pragma once

#include "fuzzer/engine/mutate/mutations.h"
#include "fuzzer/engine/mutate/weights.h"

enum { MOST_STACKED_EDITS = 16, WINNING_RECIPES = 32, RECENT_MUTANTS = 1 << 18 };

/* The last two are the edits of text, with their weights for data and for programs. */
typedef enum { FAMILY_BYTES, FAMILY_DATA, FAMILY_SOURCE, FAMILY_COUNT } Family;

/* A stack of edits. The input is run after each of them, so a mutant costs one edit. */
typedef struct {
    uint8_t mutations[MOST_STACKED_EDITS];
    uint8_t family, place, depth; /* options of their weights */
    uint8_t edits;
} Recipe;

typedef struct {
    const Settings *settings;
    const Corpus *corpus;
    Weights families, mutations[FAMILY_COUNT], places, depths;
    float acceptance[FAMILY_COUNT]; /* of the recent mutants of accepted parents */
    bool parent_is_text;
    bool weighed_for_source; /* what the policy said when the families got their weights */
    float usual_work;        /* of recent mutants of source */
    uint64_t mutants, last_win, last_review;
    size_t size_limit; /* mutants of small parents stay below it; it grows when progress stalls */

    Recipe winners[WINNING_RECIPES]; /* the latest to find a strong feature */
    size_t winner_count;

    /* What went into the last mutant. */
    uint32_t used_mutations;
    Recipe recipe;
    unsigned edits_made, repeats;
    bool drops_mutant;

    uint32_t recent_mutants[RECENT_MUTANTS]; /* hashes, of programs only */

    Vocabulary vocabulary;
    Syntax syntax;
} Mutator;

Mutator *mutator_create(Arena *arena, const Corpus *corpus, TokenList *dictionary);

void mutator_begin_turn(Mutator *mutator, const Entry *parent);

/* Edits the last mutant further, or starts again from the parent. */
void mutate(Mutator *mutator, const Entry *parent, Input *mutant, Rng *rng);

/* The next mutant starts from the parent, and not from the last one. */
static inline void mutator_drop_mutant(Mutator *mutator) {
    mutator->drops_mutant = true;
}

/* Makes one edit, anywhere in the input. */
void mutate_in_place(Mutator *mutator, Input *input, Rng *rng);

/* How the last mutant's run ended. Its parent was text, and was not rejected. */
void mutator_learn_ending(Mutator *mutator, const Entry *parent, const RunView *run);

/* The last mutant found something; this is the strongest queue in which it did. */
void mutator_reward(Mutator *mutator, QueueId queue);

/* Call once the dictionary and the target's strings are known. */
void mutator_list_words(Mutator *mutator);

void mutator_add_token(Mutator *mutator, Arena *arena, Bytes token);
