#include "fuzzer/engine/mutate/custom_mutator.h"

#include "fuzzer/engine/execute/sanitizer.h"

enum { MOST_RETRIES = 16 };

/* LLVMFuzzerMutate takes no argument of ours. */
static Mutator *calling_mutator;
static Rng *calling_rng;

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size) {
    if (!calling_mutator || !max_size) return MIN(size, max_size);
    Input input = {data, MIN(size, max_size), max_size};
    sanitizer_enter_engine();
    do mutate_in_place(calling_mutator, &input, calling_rng);
    while (!input.size);
    sanitizer_mark_initialized(data, input.size);
    sanitizer_enter_target();
    return input.size;
}

static size_t call_target(const Corpus *corpus, Bytes parent, Input *mutant, Rng *rng) {
    Bytes donor = edit_donor(&(Edit){.rng = rng, .corpus = corpus})->input;
    unsigned seed = rng_next(rng);
    bool crosses = LLVMFuzzerCustomCrossOver &&
                   (!LLVMFuzzerCustomMutator || rng_one_in(rng, CUSTOM_CROSSOVER_ODDS));
    input_assign(mutant, parent);
    sanitizer_mark_initialized(parent.data, parent.size);
    sanitizer_mark_initialized(donor.data, donor.size);
    sanitizer_mark_initialized(mutant->data, mutant->capacity);
    sanitizer_enter_target();
    size_t size = crosses
                      ? LLVMFuzzerCustomCrossOver(parent.data, parent.size, donor.data, donor.size,
                                                  mutant->data, mutant->capacity, seed)
                      : LLVMFuzzerCustomMutator(mutant->data, mutant->size, mutant->capacity, seed);
    sanitizer_enter_engine();
    return size;
}

void custom_mutate(Mutator *mutator, Executor *executor, const Entry *parent, Input *mutant,
                   Rng *rng) {
    calling_mutator = mutator;
    calling_rng = rng;
    mutator->used_mutations = 0;
    mutator->recipe.family = FAMILY_BYTES;
    executor->map->run.logging = executor->map->run.logs_host = false;
    executor->recorder->phase = PHASE_MUTATING;
    size_t size = 0;
    for (int retry = 0; retry < MOST_RETRIES && (!size || size > mutant->capacity); retry++)
        size = call_target(mutator->corpus, parent->input, mutant, rng);
    executor->recorder->phase = PHASE_ENGINE;
    executor_discard_run(executor);
    if (size && size <= mutant->capacity)
        mutant->size = size;
    else
        input_assign(mutant, parent->input);
}
