#include "fuzzer/engine/mutate/mutator.h"

enum {
    MUTANTS_PER_REVIEW = 2048,
    FIRST_USUAL_SIZE = 16,
    PATIENCE = 512, /* mutants without a find, before longer ones are allowed */
    MOST_MISFIRES = 16,
    MUTANTS_PER_REPEAT = 256,
    MOST_REPEATS = 128,
    YOUNG_PARENT = 1024, /* mutants */
};

typedef enum { PLACE_ANYWHERE, PLACE_TAIL, PLACE_CHANGE, PLACE_DECIDING, PLACE_COUNT } Place;

#define AS_FUNCTION(name, ...) name,
static Mutation *const mutations[FAMILY_COUNT][MOST_OPTIONS] = {
    {BYTE_MUTATIONS(AS_FUNCTION)}, {TEXT_MUTATIONS(AS_FUNCTION)}, {RECORD_MUTATIONS(AS_FUNCTION)}};

static const double family_priors[FAMILY_COUNT] = {3, 1, 0.25};
static const double favoured_records_prior = 3;
static const double least_trust = 0.02;
static const unsigned depths[] = {1, 2, 4, 8, MOST_STACKED_EDITS};
static const double depth_priors[COUNT_OF(depths)] = {36, 30, 22, 10, 2};

#define AS_PRIOR(name, weight, mechanism) settings_use(settings, mechanism) ? (weight) : 0,

static void weigh_byte_mutations(Mutator *mutator) {
    const Settings *settings = mutator->settings;
    double priors[] = {BYTE_MUTATIONS(AS_PRIOR)};
    for (size_t i = 0; i < COUNT_OF(priors) && !mutator->vocabulary.dictionary->count; i++)
        if (mutations[FAMILY_BYTES][i] == write_dictionary_token) priors[i] = 0;
    weights_init(&mutator->mutations[FAMILY_BYTES], priors, COUNT_OF(priors));
}

Mutator *mutator_create(Arena *arena, const Settings *settings, const Corpus *corpus,
                        TokenList *dictionary) {
    Mutator *mutator = ARENA_NEW(arena, Mutator, 1);
    mutator->settings = settings;
    mutator->corpus = corpus;
    mutator->vocabulary.dictionary = dictionary;
    mutator->usual_size = FIRST_USUAL_SIZE;
    for (Family family = 0; family < FAMILY_COUNT; family++) mutator->survival[family] = 1;

    double text[] = {TEXT_MUTATIONS(AS_PRIOR)}, records[] = {RECORD_MUTATIONS(AS_PRIOR)};
    double aims = settings_use(settings, MECHANISM_AIM);
    weights_init(&mutator->families, family_priors, FAMILY_COUNT);
    weigh_byte_mutations(mutator);
    weights_init(&mutator->mutations[FAMILY_TEXT], text, COUNT_OF(text));
    weights_init(&mutator->mutations[FAMILY_RECORDS], records, COUNT_OF(records));
    weights_init(&mutator->places, (double[]){5, 2 * aims, 2 * aims, aims}, PLACE_COUNT);
    weights_init(&mutator->depths, depth_priors, COUNT_OF(depths));
    return mutator;
}

void mutator_add_token(Mutator *mutator, Arena *arena, Bytes token) {
    bool is_first = !mutator->vocabulary.dictionary->count;
    vocabulary_add(&mutator->vocabulary, arena, token);
    if (is_first) weigh_byte_mutations(mutator);
}

/* A trimmed input ends where its run stopped reading; and where one change helped, the next
 * field is usually the next obstacle. */
static size_t choose_position(Place place, const Entry *parent, size_t size, Rng *rng) {
    if (place == PLACE_ANYWHERE) return rng_below(rng, size + 1);
    if (place == PLACE_DECIDING && parent->deciding_count)
        return MIN(parent->deciding[rng_below(rng, parent->deciding_count)], size);
    uint64_t coins = rng_next(rng);
    size_t distance = rng_small_below(rng, size + 1) * (coins % 4 != 0);
    if (place == PLACE_TAIL) return size - distance;
    size_t end = MIN(parent->change.end, size);
    /* One change can pass several branches, and each may have another way out. */
    if ((coins & 24) == 0) return end - rng_below(rng, end - MIN(parent->change.begin, end) + 1);
    return coins & 4 ? MIN(end + distance, size) : end - MIN(distance, end);
}

/* A mutation that does not apply gives up its place in the recipe. */
__attribute__((always_inline)) static inline void apply_edit(Mutator *mutator, const Entry *parent,
                                                             Input *input, Family family,
                                                             Place place, uint8_t *mutation,
                                                             Rng *rng) {
    Edit edit = {
        input,           0, rng, &mutator->vocabulary, mutator->corpus, &mutator->used_token,
        &mutator->syntax};
    Weights *weights = &mutator->mutations[family];
    for (unsigned misfires = 0; misfires < MOST_MISFIRES; misfires++) {
        edit.at = choose_position(place, parent, input->size, rng);
        if (mutations[family][*mutation](&edit)) break;
        *mutation = weights_choose(weights, rng_next(rng));
    }
    weights_use(weights, *mutation);
    mutator->used_mutations |= 1U << *mutation;
}

/* A rejected mutant tests only the parser, so a family is trusted as far as its mutants survive. */
static void review_family(Mutator *mutator, Family family) {
    double survival = mutator->survival[family];
    bool favoured = family == FAMILY_RECORDS && mutator->favours_records;
    mutator->families.priors[family] = (favoured ? favoured_records_prior : family_priors[family]) *
                                       (least_trust + survival * survival);
    weights_review(&mutator->mutations[family]);
}

__attribute__((noinline)) static void review(Mutator *mutator, size_t capacity) {
    if (mutator->mutants - mutator->last_win >= PATIENCE) {
        mutator->last_win = mutator->mutants;
        mutator->usual_size = MIN(capacity, mutator->usual_size + mutator->usual_size / 8);
    }
    if (mutator->mutants - mutator->last_review < MUTANTS_PER_REVIEW ||
        !settings_use(mutator->settings, MECHANISM_ADAPT))
        return;
    mutator->last_review = mutator->mutants;
    for (Family family = 0; family < FAMILY_COUNT; family++) review_family(mutator, family);
    weights_review(&mutator->families);
    weights_review(&mutator->places);
    weights_review(&mutator->depths);
}

static bool suits_parent(const Mutator *mutator, Family family) {
    if (family == FAMILY_RECORDS) return settings_use(mutator->settings, MECHANISM_SPLICE);
    return family == FAMILY_BYTES || mutator->parent_is_text;
}

/* Following a recipe again, with other bytes and positions, lets the processor predict its
 * branches, which are most of a mutant's cost. A young parent needs variety more than speed. */
__attribute__((noinline)) static void choose_recipe(Mutator *mutator, const Entry *parent,
                                                    Rng *rng) {
    Recipe *recipe = &mutator->recipe;
    uint64_t random = rng_next(rng);
    /* The weights know which edits work, and where, but not which go together. */
    bool imitates = random >> 16 & 1 && mutator->winner_count &&
                    (parent->mutants < YOUNG_PARENT || (random >> 17 & 3) == 0);
    const Recipe *winner =
        &mutator->winners[scale_below(random, MIN(mutator->winner_count, WINNING_RECIPES))];
    if (imitates && suits_parent(mutator, winner->family)) {
        *recipe = *winner;
    } else {
        Family family = weights_choose(&mutator->families, random >> 24);
        recipe->family = suits_parent(mutator, family) ? family : FAMILY_BYTES;
        recipe->place = weights_choose(&mutator->places, random);
        recipe->depth = weights_choose(&mutator->depths, random >> 8);
        /* After a record or two in the wrong place, the rest is not read. */
        if (recipe->family == FAMILY_RECORDS) recipe->depth /= 3;
        recipe->edits = depths[recipe->depth];
        for (unsigned i = 0; i < recipe->edits; i++)
            recipe->mutations[i] =
                weights_choose(&mutator->mutations[recipe->family], rng_next(rng));
    }
    mutator->repeats = MIN(parent->mutants / MUTANTS_PER_REPEAT, MOST_REPEATS) >> recipe->depth / 2;
}

void mutator_begin_turn(Mutator *mutator, const Entry *parent) {
    mutator->parent_is_text =
        settings_use(mutator->settings, MECHANISM_TEXT) && looks_like_text(parent->input);
    mutator->repeats = mutator->recipe.edits = 0;
}

void mutate(Mutator *mutator, const Entry *parent, Input *mutant, Rng *rng) {
    Recipe *recipe = &mutator->recipe;
    if (mutator->edits_made >= recipe->edits) {
        if (mutator->repeats) {
            mutator->repeats--;
        } else {
            review(mutator, mutant->capacity);
            choose_recipe(mutator, parent, rng);
        }
        mutator->edits_made = mutator->used_mutations = mutator->used_token.size = 0;
        input_assign(mutant, parent->input);
    }
    mutator->mutants++;
    mutator->syntax.last_edit.count = 0;
    weights_use(&mutator->families, recipe->family);
    weights_use(&mutator->places, recipe->place);
    weights_use(&mutator->depths, recipe->depth);

    size_t room = MAX(mutator->usual_size, parent->input.size * 5 / 4 + FIRST_USUAL_SIZE);
    Input draft = {mutant->data, mutant->size, MIN(MAX(room, mutant->size), mutant->capacity)};
    apply_edit(mutator, parent, &draft, recipe->family, recipe->place,
               &recipe->mutations[mutator->edits_made++], rng);
    mutant->size = draft.size;
}

void mutate_in_place(Mutator *mutator, Input *input, Rng *rng) {
    uint8_t mutation = weights_choose(&mutator->mutations[FAMILY_BYTES], rng_next(rng));
    apply_edit(mutator, NULL, input, FAMILY_BYTES, PLACE_ANYWHERE, &mutation, rng);
}

void mutator_learn_verdict(Mutator *mutator, bool survived) {
    Syntax *syntax = &mutator->syntax;
    float *survival = &mutator->survival[mutator->recipe.family];
    *survival += ((survived ? 1 : 1e-6F) - *survival) / 256;
    if (syntax->last_edit.count) survival_learn(&syntax->survival, &syntax->last_edit, survived);
    /* Further edits would hardly mend it. */
    if (!survived) mutator->edits_made = MOST_STACKED_EDITS;
}

void mutator_reward(Mutator *mutator, QueueId lane) {
    double worth = queue_rules[lane].worth;
    mutator->last_win = mutator->mutants;
    if (!mutator->used_mutations) return;
    weights_reward(&mutator->families, 1U << mutator->recipe.family, worth);
    weights_reward(&mutator->mutations[mutator->recipe.family], mutator->used_mutations, worth);
    weights_reward(&mutator->places, 1U << mutator->recipe.place, worth);
    weights_reward(&mutator->depths, 1U << mutator->recipe.depth, worth);
    if (mutator->used_token.size) vocabulary_prove(&mutator->vocabulary, &mutator->used_token);
    if (!(STRONG_LANES >> lane & 1) || !settings_use(mutator->settings, MECHANISM_ADAPT)) return;
    Recipe *winner = &mutator->winners[mutator->winner_count++ % WINNING_RECIPES];
    *winner = mutator->recipe;
    winner->edits = mutator->edits_made;
}
