#include "fuzzer/mutate/mutator.h"

enum {
    MUTANTS_PER_REVIEW = 2048,
    FIRST_USUAL_SIZE = 16,
    PATIENCE = 512, /* mutants without a find, before longer ones are allowed */
    MOST_MISFIRES = 16,
};

typedef enum { PLACE_ANYWHERE, PLACE_TAIL, PLACE_CHANGE, PLACE_DECIDING, PLACE_COUNT } Place;

#define AS_FUNCTION(name, ...) name,
static Mutation *const mutations[] = {MUTATIONS(AS_FUNCTION)};
_Static_assert(COUNT_OF(mutations) <= MOST_OPTIONS, "a mask has a bit for each mutation");

/* The number of edits in a mutant. */
static const unsigned depths[] = {1, 2, 3, 5, 8, 16};
static const double depth_priors[COUNT_OF(depths)] = {40, 26, 16, 10, 6, 2};

Mutator *mutator_create(Arena *arena, const Settings *settings, const Corpus *corpus,
                        const TokenList *dictionary) {
    Mutator *mutator = ARENA_NEW(arena, Mutator, 1);
    mutator->settings = settings;
    mutator->corpus = corpus;
    mutator->vocabulary.dictionary = dictionary;
    mutator->usual_size = FIRST_USUAL_SIZE;

#define AS_PRIOR(name, weight, mechanism) settings_use(settings, mechanism) ? (weight) : 0,
    double priors[] = {MUTATIONS(AS_PRIOR)};
    for (size_t i = 0; i < COUNT_OF(mutations); i++)
        if (mutations[i] == write_dictionary_token && !dictionary->count) priors[i] = 0;
    double aims = settings_use(settings, MECHANISM_AIM);
    weights_init(&mutator->mutations, priors, COUNT_OF(priors));
    weights_init(&mutator->places, (double[]){5, 2 * aims, 2 * aims, aims}, PLACE_COUNT);
    weights_init(&mutator->depths, depth_priors, COUNT_OF(depths));
    return mutator;
}

/* A trimmed input ends where its run stopped reading; and where one change helped, the next
 * field is usually the next obstacle. */
static size_t choose_position(Place place, const Entry *parent, size_t size, Rng *rng) {
    size_t at;
    if (place == PLACE_ANYWHERE) return rng_below(rng, size + 1);
    if (place == PLACE_TAIL) return size - rng_small_below(rng, size + 1);
    if (place == PLACE_DECIDING && parent->deciding_count)
        at = parent->deciding[rng_below(rng, parent->deciding_count)];
    else if (rng_one_in(rng, 2))
        at = parent->change.end + rng_small_below(rng, size + 1);
    else
        at = parent->change.end - rng_small_below(rng, parent->change.end + 1);
    return MIN(at, size);
}

static void apply_edits(Mutator *mutator, const Entry *parent, Input *input, Place place,
                        unsigned count, Rng *rng) {
    Edit edit = {input, 0, rng, &mutator->vocabulary, mutator->corpus, &mutator->used_token};
    for (unsigned misfires = 0; count > 0 && misfires < MOST_MISFIRES;) {
        unsigned mutation = weights_choose(&mutator->mutations, rng_next(rng));
        edit.at = choose_position(place, parent, input->size, rng);
        if (mutations[mutation](&edit)) {
            mutator->used_mutations |= 1U << mutation;
            count--;
        } else {
            misfires++;
        }
    }
}

static void count_mutant(Mutator *mutator, size_t capacity) {
    mutator->mutants++;
    if (mutator->mutants - mutator->last_win >= PATIENCE) {
        mutator->last_win = mutator->mutants;
        mutator->usual_size = MIN(capacity, mutator->usual_size + mutator->usual_size / 8);
    }
    if (mutator->mutants % MUTANTS_PER_REVIEW || !settings_use(mutator->settings, MECHANISM_ADAPT))
        return;
    weights_review(&mutator->mutations);
    weights_review(&mutator->places);
    weights_review(&mutator->depths);
}

void mutate(Mutator *mutator, const Entry *parent, Input *mutant, Rng *rng) {
    count_mutant(mutator, mutant->capacity);
    uint64_t random = rng_next(rng);
    mutator->used_place = weights_choose(&mutator->places, random);
    mutator->used_depth = weights_choose(&mutator->depths, random >> 8);
    mutator->used_mutations = mutator->used_token.size = 0;

    size_t room = MAX(mutator->usual_size, parent->input.size * 5 / 4 + FIRST_USUAL_SIZE);
    Input draft = {mutant->data, 0, MIN(room, mutant->capacity)};
    input_assign(&draft, parent->input);
    apply_edits(mutator, parent, &draft, mutator->used_place, depths[mutator->used_depth], rng);
    mutant->size = draft.size;
}

void mutate_in_place(Mutator *mutator, Input *input, Rng *rng) {
    apply_edits(mutator, NULL, input, PLACE_ANYWHERE, 1, rng);
}

void mutator_reward(Mutator *mutator, double worth) {
    mutator->last_win = mutator->mutants;
    if (!mutator->used_mutations) return;
    weights_reward(&mutator->mutations, mutator->used_mutations, worth);
    weights_reward(&mutator->places, 1U << mutator->used_place, worth);
    weights_reward(&mutator->depths, 1U << mutator->used_depth, worth);
    if (mutator->used_token.size) vocabulary_prove(&mutator->vocabulary, &mutator->used_token);
}
