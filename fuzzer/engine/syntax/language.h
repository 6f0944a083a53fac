/* All that has been learned of the language that inputs are written in. */
#pragma once

#include "fuzzer/engine/policy/policy.h"
#include "fuzzer/engine/syntax/finishing.h"

typedef enum {
    ENDING_REJECTED,
    ENDING_ERROR,
    ENDING_FINISHED,
} Ending;

/* What is expected of a rewrite, and why. */
typedef struct {
    Traits survival, finishing;
    float parses, finishes; /* chances; the second is that of a program that parses */
    float novelty;          /* 1 if nothing like it has been tried, and less with each try */
} Forecast;

/* All zeros but for the policy and the lexicon's arena is a new one. */
typedef struct {
    const Policy *policy; /* unless inputs are source, only their parsing is predicted */
    Lexicon lexicon;
    Model survival, finishing;
    uint8_t tries[1 << TRAIT_BITS];
} Language;

/* Outlines the text around a place, with its names resolved if it is a program. */
void language_outline(const Language *language, Outline *outline, Bytes text, size_t around);

/* A forecast is made in two steps, since most rewrites are dropped after the first. */
void language_forecast_parsing(const Language *language, Rewrite rewrite, Forecast *forecast);
void language_forecast_running(const Language *language, Rewrite rewrite, Forecast *forecast);

/* Learns from one or more rewrites that were made together. Whether the result finishes tells
 * something only if the original did. */
void language_learn(Language *language, const Forecast *forecasts, size_t count, Ending before,
                    Ending after);
