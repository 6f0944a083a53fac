/* Learns what each word of a program is, by renaming it throughout and running the result. If that
 * is rejected, the word is a keyword. If it runs just as before, the word is a variable. Otherwise
 * it is a built-in name. */
#include "fuzzer/engine/stages/stage.h"
#include "fuzzer/engine/syntax/survival.h"

/* Returns the run's guest steps. It is not judged, since no entry should hold a made-up name. */
static uint64_t run_draft(StageContext *context) {
    evaluator_execute(context->evaluator, input_bytes(&context->draft), LOG_NOTHING);
    uint64_t steps = context->evaluator->executor->map->run.steps;
    executor_discard_run(context->evaluator->executor);
    return steps;
}

static bool is_undecided(const Word *word) {
    return word && !word->harmless_renamings &&
           word->renamings < (word->places[0] ? 1 : MOST_RENAMINGS);
}

static void run(void *state, StageContext *context, Entry *entry) {
    (void)state;
    if (!context->policy->is_source || entry->renamed || !turn_goes_on(context) ||
        entry->outcome.verdict != VERDICT_ACCEPTED || entry->outcome.has_error ||
        entry->outcome.faults || !looks_like_text(entry->input))
        return;
    entry->renamed = true;
    Language *language = &context->mutator->syntax.language;
    const RunView *last = &context->evaluator->executor->last_run;
    /* Most words are first seen in a seed. */
    uint64_t allowed =
        entry->parent ? stage_work_limit(context) / 4 : stage_work_limit(context) * 4;
    uint64_t steps = UINT64_MAX;
    FOR_EACH_LEXEME (lexeme, entry->input) {
        Word *word = lexeme.kind == LEXEME_WORD
                         ? lexicon_add(&language->lexicon, &lexeme, entry->input)
                         : NULL;
        if (word) word->has_run = true;
        bool is_affordable = turn_work(context) < allowed;
        if (!is_undecided(word) || !is_affordable || search_is_over(context)) continue;
        word->renamings++;
        if (steps == UINT64_MAX) {
            draft_from(context, entry->input);
            steps = run_draft(context);
        }
        rename_word(draft_from(context, entry->input), lexeme_text(&lexeme, entry->input));
        bool is_alike = run_draft(context) == steps;
        word->harmless_renamings +=
            is_alike && last->verdict == VERDICT_ACCEPTED && !last->has_error;
        if (last->verdict == VERDICT_REJECTED) survival_add_keyword(&language->survival, &lexeme);
    }
}

const Stage rename_stage = {.run = run};
