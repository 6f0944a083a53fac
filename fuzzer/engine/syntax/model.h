/* Predicts whether an edit will succeed, by logistic regression.
 *
 * An edit is described by a few traits, such as the lexemes that it brings side by side. Each trait
 * has a weight, their sum gives the chance of success, and every outcome corrects them. */
#pragma once

#include "fuzzer/base/bytes.h"
#include "instrument/mix.h"

enum { MOST_TRAITS = 16, TRAIT_BITS = 16 };

typedef uint32_t Trait;

typedef struct {
    size_t count;
    Trait items[MOST_TRAITS];
} Traits;

/* All zeros is a new one, to which every edit has an even chance. */
typedef struct {
    float weights[1 << TRAIT_BITS];
} Model;

static inline Trait trait_of(unsigned kind, uint64_t a, uint64_t b) {
    return ((a * MIX_ODD_A + b) * MIX_ODD_B + kind * MIX_ODD_A) >> (64 - TRAIT_BITS);
}

static inline void traits_add(Traits *traits, unsigned kind, uint64_t a, uint64_t b) {
    if (traits->count < MOST_TRAITS) traits->items[traits->count++] = trait_of(kind, a, b);
}

float model_chance(const Model *model, const Traits *traits);
void model_learn(Model *model, const Traits *traits, bool succeeded);
