/* A weighted choice that shifts towards the options that have been winning. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { MOST_OPTIONS = 32, WEIGHT_TABLE = 256 };

typedef struct {
    uint8_t table[WEIGHT_TABLE]; /* each option, as often as its weight says */
    uint32_t new_uses[MOST_OPTIONS];
    size_t count;
    double priors[MOST_OPTIONS], uses[MOST_OPTIONS], wins[MOST_OPTIONS];
} Weights;

/* An option whose prior is 0 is never chosen. */
void weights_init(Weights *weights, const double *priors, size_t count);

static inline unsigned weights_choose(const Weights *weights, uint8_t random) {
    return weights->table[random];
}

static inline void weights_use(Weights *weights, unsigned option) {
    weights->new_uses[option]++;
}

/* `options` has a bit for each option that took part in the win. */
void weights_reward(Weights *weights, uint32_t options, double worth);

/* Brings the table up to date, and lets the past fade. */
void weights_review(Weights *weights);
