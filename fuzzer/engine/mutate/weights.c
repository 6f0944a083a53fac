#include "fuzzer/engine/mutate/weights.h"

/* Half of the choices follow the priors, since the next obstacle may be unlike the last. */
static const double prior_share = 0.5;
static const double memory = 0.9;
static const double doubt = 1; /* average wins imputed to each option, against lucky starts */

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
        uses += weights->uses[i] = weights->uses[i] * memory + weights->new_uses[i] + 1;
        wins += weights->wins[i] = weights->wins[i] * memory + 1e-9;
        priors += weights->priors[i];
        weights->new_uses[i] = 0;
    }
    for (size_t i = 0; i < weights->count; i++) {
        double expected = weights->uses[i] * wins / uses;
        double advantage = (weights->wins[i] + doubt) / (expected + doubt);
        scores += shares[i] = weights->priors[i] * advantage * advantage;
    }
    for (size_t i = 0; i < weights->count; i++)
        shares[i] =
            prior_share * weights->priors[i] / priors + (1 - prior_share) * shares[i] / scores;
    fill_table(weights, shares);
}
