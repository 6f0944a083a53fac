/* Learns which edits the target's parser lets through, with no grammar.
 *
 * An edit is described by a few traits, such as the lexemes that it brings side by side. Each trait
 * has a weight, their sum gives the chance of survival, and every verdict corrects them: logistic
 * regression. A target that rejects nothing leaves every edit likely. */
#pragma once

#include "fuzzer/engine/syntax/phrases.h"

enum { MOST_TRAITS = 12, TRAIT_BITS = 16 };

typedef struct {
    size_t count;
    uint16_t items[MOST_TRAITS];
} Traits;

/* All zeros is a new one. */
typedef struct {
    float weights[1 << TRAIT_BITS];
} Survival;

/* For putting `replacement` in the place of `removed`. Either may be empty. */
Traits survival_traits(const Survival *survival, Phrase removed, Phrase replacement);

float survival_chance(const Survival *survival, const Traits *traits);
void survival_learn(Survival *survival, const Traits *traits, bool survived);
