#include "fuzzer/engine/syntax/language.h"

#include "fuzzer/engine/policy/tuning.h"
#include "fuzzer/engine/syntax/survival.h"

void language_outline(const Language *language, Outline *outline, Bytes text, size_t around) {
    outline_text(outline, text, around, language->policy->is_source ? PROGRAM_LEAD : DATA_LEAD);
    survival_find_shapes(&language->survival, outline);
    if (language->policy->is_source) names_resolve(outline, &language->lexicon);
}

void language_forecast_parsing(const Language *language, Rewrite rewrite, Forecast *forecast) {
    survival_traits(rewrite.removed, rewrite.replacement, &forecast->survival);
    forecast->parses = model_chance(&language->survival, &forecast->survival);
    forecast->finishing.count = 0;
    forecast->finishes = forecast->novelty = 1;
}

void language_forecast_running(const Language *language, Rewrite rewrite, Forecast *forecast) {
    if (!language->policy->is_source) return;
    finishing_traits(rewrite, &forecast->finishing);
    if (language->policy->avoids_errors)
        forecast->finishes = model_chance(&language->finishing, &forecast->finishing);
    forecast->novelty =
        1 / (1 + FAMILIARITY_PER_TRY * (float)language->tries[forecast->finishing.items[0]]);
}

/* A failure is blamed on the rewrite that was least likely to succeed. */
void language_learn(Language *language, const Forecast *forecasts, size_t count, Ending before,
                    Ending after) {
    const Forecast *end = forecasts + count, *least_parsing = forecasts,
                   *least_finishing = forecasts;
    for (const Forecast *each = forecasts; each < end; each++) {
        if (each->parses < least_parsing->parses) least_parsing = each;
        if (each->finishes < least_finishing->finishes) least_finishing = each;
    }
    for (const Forecast *each = forecasts; each < end; each++) {
        if (after != ENDING_REJECTED || each == least_parsing)
            model_learn(&language->survival, &each->survival, after != ENDING_REJECTED);
        if (!each->finishing.count) continue;
        uint8_t *tries = &language->tries[each->finishing.items[0]];
        *tries += *tries < UINT8_MAX;
        if (before == ENDING_FINISHED &&
            (after == ENDING_FINISHED || (after == ENDING_ERROR && each == least_finishing)))
            model_learn(&language->finishing, &each->finishing, after == ENDING_FINISHED);
    }
}
