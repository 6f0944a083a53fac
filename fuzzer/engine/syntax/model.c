#include "fuzzer/engine/syntax/model.h"

#include "fuzzer/engine/policy/tuning.h"

/* An S-curve that needs no maths library. */
float model_chance(const Model *model, const Traits *traits) {
    float sum = 0;
    for (size_t i = 0; i < traits->count; i++) sum += model->weights[traits->items[i]];
    float odds = 1 + __builtin_fabsf(sum) + sum * sum;
    return (sum < 0 ? 1 : odds) / (1 + odds);
}

void model_learn(Model *model, const Traits *traits, bool succeeded) {
    float correction = LEARNING_RATE * ((float)succeeded - model_chance(model, traits));
    for (size_t i = 0; i < traits->count; i++) model->weights[traits->items[i]] += correction;
}
