#include "fuzzer/engine/mutate/mutator.h"

#include <xxhash.h>

#include "fuzzer/engine/mutate/rewriting.h"
#include "fuzzer/engine/policy/tuning.h"

typedef enum { PLACE_ANYWHERE, PLACE_TAIL, PLACE_CHANGE, PLACE_COUNT } Place;

#define AS_FUNCTION(name, ...) name,
static Mutation *const mutations[FAMILY_COUNT][MOST_OPTIONS] = {
    {BYTE_MUTATIONS(AS_FUNCTION)}, {TEXT_MUTATIONS(AS_FUNCTION)}, {TEXT_MUTATIONS(AS_FUNCTION)}};

static const unsigned depths[] = {1, 2, 4, 8, MOST_STACKED_EDITS};

#define AS_PRIOR(name, weight, mechanism) settings_use(settings, mechanism) ? (weight) : 0,
#define AS_DATA_PRIOR(name, weight, _, mechanism) AS_PRIOR(name, weight, mechanism)
#define AS_PROGRAM_PRIOR(name, _, weight, mechanism) AS_PRIOR(name, weight, mechanism)

static void weigh_byte_mutations(Mutator *mutator) {
    const Settings *settings = mutator->settings;
    double priors[] = {BYTE_MUTATIONS(AS_PRIOR)};
    for (size_t i = 0; i < COUNT_OF(priors) && !mutator->vocabulary.dictionary->count; i++)
        if (mutations[FAMILY_BYTES][i] == write_dictionary_token) priors[i] = 0;
    weights_init(&mutator->mutations[FAMILY_BYTES], priors, COUNT_OF(priors));
}

/* A rejected mutant tests only the parser, so a family is trusted as far as its mutants are
 * accepted. */
static double family_prior(const Mutator *mutator, Family family) {
    bool is_source = mutator->weighed_for_source;
    double acceptance = mutator->acceptance[family];
    double weight = family == (is_source ? FAMILY_SOURCE : FAMILY_DATA) ? TEXT_WEIGHT : 0;
    if (family == FAMILY_BYTES) weight = is_source ? PROGRAM_BYTE_WEIGHT : BYTE_WEIGHT;
    return weight * (LEAST_FAMILY_TRUST + acceptance * acceptance);
}

static void weigh_families(Mutator *mutator) {
    double priors[FAMILY_COUNT];
    mutator->weighed_for_source = mutator->corpus->policy->is_source;
    mutator->winner_count = 0;
    for (Family family = 0; family < FAMILY_COUNT; family++)
        priors[family] = family_prior(mutator, family);
    weights_init(&mutator->families, priors, FAMILY_COUNT);
}

Mutator *mutator_create(Arena *arena, const Corpus *corpus, TokenList *dictionary) {
    const Settings *settings = corpus->settings;
    Mutator *mutator = ARENA_NEW(arena, Mutator, 1);
    mutator->settings = settings;
    mutator->corpus = corpus;
    mutator->vocabulary.dictionary = dictionary;
    mutator->size_limit =
        settings_use(settings, MECHANISM_GROW) ? FIRST_SIZE_LIMIT : settings_mutant_len(settings);
    for (Family family = 0; family < FAMILY_COUNT; family++) mutator->acceptance[family] = 1;

    double text[] = {TEXT_MUTATIONS(AS_DATA_PRIOR)}, program[] = {TEXT_MUTATIONS(AS_PROGRAM_PRIOR)};
    double places[PLACE_COUNT] = {PLACE_WEIGHTS};
    mutator->syntax.language.lexicon.arena = arena;
    mutator->syntax.language.policy = corpus->policy;
    weigh_families(mutator);
    weigh_byte_mutations(mutator);
    weights_init(&mutator->mutations[FAMILY_DATA], text, COUNT_OF(text));
    weights_init(&mutator->mutations[FAMILY_SOURCE], program, COUNT_OF(program));
    weights_init(&mutator->places, places, settings_use(settings, MECHANISM_AIM) ? PLACE_COUNT : 1);
    weights_init(&mutator->depths, (double[]){DEPTH_WEIGHTS}, COUNT_OF(depths));
    return mutator;
}

void mutator_list_words(Mutator *mutator) {
    const Vocabulary *vocabulary = &mutator->vocabulary;
    const TokenList *lists[] = {vocabulary->dictionary, &vocabulary->table_strings,
                                &vocabulary->strings};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t i = 0; i < lists[list]->count; i++)
            lexicon_list(&mutator->syntax.language.lexicon, lists[list]->items[i]);
}

void mutator_add_token(Mutator *mutator, Arena *arena, Bytes token) {
    bool is_first = !mutator->vocabulary.dictionary->count;
    vocabulary_add(&mutator->vocabulary, arena, token);
    if (is_first) weigh_byte_mutations(mutator);
}

/* Two places are likely to matter. A trimmed input ends where its run stopped reading. And after
 * the change that made the parent new comes the next field, which is usually the next obstacle. */
static size_t choose_position(Place place, const Entry *parent, size_t size, Rng *rng) {
    if (place == PLACE_ANYWHERE) return rng_below(rng, size + 1);
    uint64_t coins = rng_next(rng);
    size_t distance = rng_small_below(rng, size + 1) * (coins % 4 != 0);
    if (place == PLACE_TAIL) return size - distance;
    size_t end = MIN(parent->change.end, size);
    /* One change can pass several branches, and each may have another way out. */
    if ((coins & 24) == 0) return end - rng_below(rng, end - MIN(parent->change.begin, end) + 1);
    return coins & 4 ? MIN(end + distance, size) : end - MIN(distance, end);
}

/* A mutation that does not apply gives up its place in the recipe. In a recipe that is repeated it
 * first gets more tries. Otherwise one that applies half of the time, as a splice may, would last
 * for two of a hundred repeats. */
__attribute__((always_inline)) static inline void apply_edit(Mutator *mutator, const Entry *parent,
                                                             Input *input, Family family,
                                                             Place place, uint8_t *mutation,
                                                             Rng *rng) {
    Edit edit = {input, 0, rng, &mutator->vocabulary, mutator->corpus, &mutator->syntax};
    Weights *weights = &mutator->mutations[family];
    for (unsigned misfires = 0; misfires < MOST_MISFIRES; misfires++) {
        edit.at = choose_position(place, parent, input->size, rng);
        if (mutations[family][*mutation](&edit)) break;
        mutator->syntax.forecast_count = 0;
        if (family == FAMILY_BYTES && mutator->repeats && misfires < REPEATED_MISFIRES) continue;
        *mutation = weights_choose(weights, rng_next(rng));
    }
    weights_use(weights, *mutation);
    mutator->used_mutations |= 1U << *mutation;
}

__attribute__((noinline)) static void review(Mutator *mutator, size_t capacity) {
    if (mutator->mutants - mutator->last_win >= MUTANTS_PER_GROWTH) {
        mutator->last_win = mutator->mutants;
        mutator->size_limit = MIN(capacity, mutator->size_limit + mutator->size_limit / 8);
    }
    if (mutator->mutants - mutator->last_review < MUTANTS_PER_REVIEW ||
        !settings_use(mutator->settings, MECHANISM_ADAPT))
        return;
    mutator->last_review = mutator->mutants;
    for (Family family = 0; family < FAMILY_COUNT; family++) {
        mutator->families.priors[family] = family_prior(mutator, family);
        weights_review(&mutator->mutations[family]);
    }
    weights_review(&mutator->families);
    weights_review(&mutator->places);
    weights_review(&mutator->depths);
}

/* Following a recipe again, with other bytes and positions, lets the processor predict its
 * branches, which are most of a mutant's cost. A young parent needs variety more than speed. */
__attribute__((noinline)) static void choose_recipe(Mutator *mutator, const Entry *parent,
                                                    Rng *rng) {
    Recipe *recipe = &mutator->recipe;
    uint64_t random = rng_next(rng);
    /* Weights rate each edit alone. Copying a whole recipe that won keeps edits that go together.
     */
    bool imitates = random >> 16 & 1 && mutator->winner_count &&
                    (parent->mutants < YOUNG_PARENT || (random >> 17 & 3) == 0);
    const Recipe *winner =
        &mutator->winners[scale_below(random, MIN(mutator->winner_count, WINNING_RECIPES))];
    /* For source, whatever won in the first moments would crowd out the rest. */
    if (imitates && !mutator->weighed_for_source &&
        (winner->family == FAMILY_BYTES || mutator->parent_is_text)) {
        *recipe = *winner;
    } else {
        recipe->family = mutator->parent_is_text ? weights_choose(&mutator->families, random >> 24)
                                                 : FAMILY_BYTES;
        recipe->place = weights_choose(&mutator->places, random);
        recipe->depth = weights_choose(&mutator->depths, random >> 8);
        recipe->edits = depths[recipe->depth];
        for (unsigned i = 0; i < recipe->edits; i++)
            recipe->mutations[i] =
                weights_choose(&mutator->mutations[recipe->family], rng_next(rng));
    }
    mutator->repeats = MIN(parent->mutants / MUTANTS_PER_REPEAT, MOST_REPEATS) >> recipe->depth / 2;
}

void mutator_begin_turn(Mutator *mutator, const Entry *parent) {
    mutator->parent_is_text =
        mutator->corpus->policy->is_source ||
        (settings_use(mutator->settings, MECHANISM_TEXT) && looks_like_text(parent->input));
    if (mutator->parent_is_text) outline_parent(&mutator->syntax, parent->input);
    mutator->repeats = mutator->recipe.edits = 0;
    if (mutator->weighed_for_source != mutator->corpus->policy->is_source) weigh_families(mutator);
}

static inline void edit_once(Mutator *mutator, const Entry *parent, Input *mutant, Rng *rng) {
    Recipe *recipe = &mutator->recipe;
    if (mutator->edits_made >= recipe->edits || mutator->drops_mutant) {
        if (mutator->repeats) {
            mutator->repeats--;
        } else {
            review(mutator, mutant->capacity);
            choose_recipe(mutator, parent, rng);
        }
        mutator->edits_made = mutator->used_mutations = mutator->drops_mutant = 0;
        input_assign(mutant, parent->input);
    }
    mutator->mutants++;
    mutator->syntax.forecast_count = 0;
    weights_use(&mutator->families, recipe->family);
    weights_use(&mutator->places, recipe->place);
    weights_use(&mutator->depths, recipe->depth);

    size_t room = MAX(mutator->size_limit, parent->input.size * 5 / 4 + FIRST_SIZE_LIMIT);
    /* Trimming keeps programs short, and fusing or repeating needs the room. */
    if (recipe->family == FAMILY_SOURCE) room = mutant->capacity;
    Input draft = {mutant->data, mutant->size, MIN(MAX(room, mutant->size), mutant->capacity)};
    apply_edit(mutator, parent, &draft, recipe->family, recipe->place,
               &recipe->mutations[mutator->edits_made++], rng);
    mutant->size = draft.size;
}

/* Small programs have few good edits, and running one costs far more than making another. */
static bool was_made_lately(Mutator *mutator, const Input *mutant) {
    uint64_t hash = XXH3_64bits(mutant->data, mutant->size);
    uint32_t *slot = &mutator->recent_mutants[hash % RECENT_MUTANTS], before = *slot;
    *slot = hash >> 32;
    return *slot == before;
}

void mutate(Mutator *mutator, const Entry *parent, Input *mutant, Rng *rng) {
    for (unsigned misfires = 0;; misfires++) {
        edit_once(mutator, parent, mutant, rng);
        if (mutator->recipe.family != FAMILY_SOURCE || misfires == MOST_MISFIRES ||
            !was_made_lately(mutator, mutant))
            return;
        mutator_drop_mutant(mutator);
    }
}

void mutate_in_place(Mutator *mutator, Input *input, Rng *rng) {
    uint8_t mutation = weights_choose(&mutator->mutations[FAMILY_BYTES], rng_next(rng));
    apply_edit(mutator, NULL, input, FAMILY_BYTES, PLACE_ANYWHERE, &mutation, rng);
}

/* Some edits make programs that run a hundred times as long, so a use counts by its work. */
static void charge_work(Mutator *mutator, uint64_t work) {
    mutator->usual_work += ((float)work - mutator->usual_work) / 1024;
    unsigned mutation = mutator->recipe.mutations[mutator->edits_made - 1];
    mutator->mutations[FAMILY_SOURCE].new_uses[mutation] +=
        (uint32_t)((float)work / (mutator->usual_work + WORK_PER_PROGRAM));
}

void mutator_learn_ending(Mutator *mutator, const Entry *parent, const RunView *run) {
    bool avoids_errors = mutator->corpus->policy->avoids_errors;
    Ending ending = run->verdict == VERDICT_REJECTED  ? ENDING_REJECTED
                    : run->has_error && avoids_errors ? ENDING_ERROR
                                                      : ENDING_FINISHED;
    if (mutator->recipe.family == FAMILY_SOURCE && mutator->edits_made)
        charge_work(mutator, run->work);
    Syntax *syntax = &mutator->syntax;
    float *acceptance = &mutator->acceptance[mutator->recipe.family];
    *acceptance += ((ending != ENDING_REJECTED ? 1 : 1e-6F) - *acceptance) / 256;
    /* A stack goes on only from a mutant that finished. */
    bool was_finishing = !parent->outcome.has_error || mutator->edits_made > 1;
    language_learn(&syntax->language, syntax->forecasts, syntax->forecast_count,
                   was_finishing ? ENDING_FINISHED : ENDING_ERROR, ending);
    /* Further edits would hardly mend it. */
    if (ending != ENDING_FINISHED) mutator_drop_mutant(mutator);
}

void mutator_reward(Mutator *mutator, QueueId queue) {
    double worth = queue_rules[queue].worth;
    if (mutator->recipe.family == FAMILY_SOURCE && queue > QUEUE_ERRORS)
        worth *= WEAK_PROGRAM_WORTH;
    mutator->last_win = mutator->mutants;
    if (!mutator->used_mutations) return;
    weights_reward(&mutator->families, 1U << mutator->recipe.family, worth);
    weights_reward(&mutator->mutations[mutator->recipe.family], mutator->used_mutations, worth);
    weights_reward(&mutator->places, 1U << mutator->recipe.place, worth);
    weights_reward(&mutator->depths, 1U << mutator->recipe.depth, worth);
    if (!(STRONG_QUEUES & QUEUE_BIT(queue)) || !settings_use(mutator->settings, MECHANISM_ADAPT))
        return;
    Recipe *winner = &mutator->winners[mutator->winner_count++ % WINNING_RECIPES];
    *winner = mutator->recipe;
    winner->edits = mutator->edits_made;
}
