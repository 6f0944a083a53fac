#include "fuzzer/engine/mutate/weights.h"

#include "fuzzer/engine/policy/tuning.h"

static void fill_table(Weights *weights, const double *shares) {
    double total = 0;
    for (size_t i = 0; i < weights->count; i++) total += shares[i];
    size_t slot = 0;
    double reached = 0;
    for (size_t i = 0; i < weights->count; i++) {
        reached += shares[i];
        while (slot < WEIGHT_TABLE && (double)slot + 0.5 < reached / total * WEIGHT_TABLE)
            weights->table[slot++] = i;
    }
}

void weights_init(Weights *weights, const double *priors, size_t count) {
    *weights = (Weights){.count = count};
    for (size_t i = 0; i < count; i++) weights->priors[i] = priors[i];
    fill_table(weights, priors);
}

void weights_reward(Weights *weights, uint32_t options, double worth) {
    double each = worth / __builtin_popcount(options);
    for (size_t i = 0; i < weights->count; i++) weights->wins[i] += options >> i & 1 ? each : 0;
}

void weights_review(Weights *weights) {
    double uses = 0, wins = 0, priors = 0, scores = 0, shares[MOST_OPTIONS];
    for (size_t i = 0; i < weights->count; i++) {
        uses += weights->uses[i] = weights->uses[i] * WEIGHT_MEMORY + weights->new_uses[i] + 1;
        wins += weights->wins[i] = weights->wins[i] * WEIGHT_MEMORY + 1e-9;
        priors += weights->priors[i];
        weights->new_uses[i] = 0;
    }
    for (size_t i = 0; i < weights->count; i++) {
        double expected = weights->uses[i] * wins / uses;
        double advantage = (weights->wins[i] + WEIGHT_DOUBT) / (expected + WEIGHT_DOUBT);
        scores += shares[i] = weights->priors[i] * advantage * advantage;
    }
    for (size_t i = 0; i < weights->count; i++)
        shares[i] =
            PRIOR_SHARE * weights->priors[i] / priors + (1 - PRIOR_SHARE) * shares[i] / scores;
    fill_table(weights, shares);
}
