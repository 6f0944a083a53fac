/* Shortens each new entry. In a short input every byte matters, runs are quick, and the end of the
 * input is where the run stopped reading. */
#include "fuzzer/engine/stages/stage.h"

typedef struct {
    StageContext *context;
    Entry *entry;
    Input *best; /* the shortest input so far that has the entry's main features */
    unsigned cuts_left;
    Span change; /* where the entry's change is in that input */
} Trimmer;

static bool may_cut(const Trimmer *trimmer) {
    return trimmer->cuts_left && turn_work(trimmer->context) < stage_work_limit(trimmer->context) &&
           entry_main_features(trimmer->entry) && !search_is_over(trimmer->context);
}

static uint32_t after_cut(uint32_t position, size_t at, size_t size) {
    return position - (MIN(position, at + size) - MIN(position, at));
}

static Input *draft_cut(Trimmer *trimmer, size_t at, size_t size) {
    Input *draft = draft_from(trimmer->context, input_bytes(trimmer->best));
    input_resize_part(draft, at, size, 0);
    return draft;
}

/* Runs the draft, which lacks these bytes, and takes it if it has the entry's main features. */
static bool try_draft(Trimmer *trimmer, size_t at, size_t size) {
    if (!may_cut(trimmer)) return false;
    trimmer->cuts_left--;
    const Entry *entry = trimmer->entry;
    Evaluator *evaluator = trimmer->context->evaluator;
    const Input *draft = &trimmer->context->draft;
    Logging logging = queue_rules[entry->queue].traits & LOGGED ? LOG_ONLY : LOG_NOTHING;
    const OwnFeatures *wanted = entry_main_features(entry);
    bool holds =
        own_features_are_in(wanted, evaluator_execute(evaluator, input_bytes(draft), logging));
    evaluator_judge(evaluator);
    if (!holds || !ended_as(evaluator, entry)) return false;
    input_assign(trimmer->best, input_bytes(draft));
    trimmer->change = (Span){after_cut(trimmer->change.begin, at, size),
                             after_cut(trimmer->change.end, at, size)};
    return true;
}

static bool try_cut(Trimmer *trimmer, size_t at, size_t size) {
    draft_cut(trimmer, at, size);
    return try_draft(trimmer, at, size);
}

/* A record that starts with its length can be cut only if the length falls too. It is the last
 * record when the entry is new, so this lowers each byte that counts all the bytes after it. */
static void cut_last_record(Trimmer *trimmer) {
    for (size_t cut = (UINT8_MAX + 1) / 2; cut; cut /= 2) {
        size_t size = trimmer->best->size, lowered = 0;
        if (cut >= size) continue;
        Input *draft = draft_cut(trimmer, size - cut, cut);
        for (size_t count = cut; count < MIN(size, UINT8_MAX + 1); count++) {
            uint8_t *length = &draft->data[size - 1 - count];
            if (*length == count) *length -= cut, lowered++;
        }
        if (lowered) try_draft(trimmer, size - cut, cut);
    }
}

/* Bisects. The start that the entry shares with its parent is known to be too short, or the parent
 * would have had these features. */
static void cut_tail_off(Trimmer *trimmer) {
    Input *best = trimmer->best;
    size_t too_short = trimmer->entry->change.begin;
    if (!best->size || !try_cut(trimmer, best->size - 1, 1)) return;
    while (too_short + 1 < best->size && may_cut(trimmer)) {
        size_t size = too_short + (best->size - too_short) / 2;
        if (!try_cut(trimmer, size, best->size - size)) too_short = size;
    }
}

static void cut_within(Trimmer *trimmer, Span part) {
    size_t end = MIN(part.end, trimmer->best->size);
    if (end <= part.begin + 1) return;
    for (size_t size = ((size_t)1 << bit_length(end - part.begin - 1)) / 2; size; size /= 2)
        for (size_t at = part.begin; at + size <= end && may_cut(trimmer);)
            if (try_cut(trimmer, at, size))
                end -= size;
            else
                at += size;
}

static void trim_bytes(Trimmer *trimmer) {
    const Entry *entry = trimmer->entry;
    const Policy *policy = trimmer->context->policy;
    cut_tail_off(trimmer);
    cut_last_record(trimmer);
    /* The parent is either trimmed or a seed, which is kept whole, so only what changed is cut.
     * But entries that will be joined to each other must have no slack anywhere. */
    bool whole = policy->joins_lines && policy_favors(policy, entry->queue);
    cut_within(trimmer, whole ? (Span){0, entry->input.size} : entry->change);
}

/* Without the whole of its change, the entry would be a part of its parent. */
static bool is_worth_cutting(const Trimmer *trimmer, const Language *language, Phrase phrase) {
    Span cut = phrase_span(phrase), change = trimmer->change;
    bool holds_change =
        cut.begin <= change.begin && change.begin < change.end && change.end <= cut.end;
    if (phrase_is_empty(phrase) || holds_change) return false;
    Rewrite rewrite = {phrase, {phrase.outline, phrase.first, phrase.first}, 0};
    Forecast forecast;
    language_forecast_parsing(language, rewrite, &forecast);
    language_forecast_running(language, rewrite, &forecast);
    return forecast.parses * forecast.finishes >= LEAST_CUT_CHANCE;
}

/* Goes from the end, so that the uses of a variable are gone before its definition is tried. What
 * follows a statement that fails never runs, so it goes too, and so does that statement if the
 * entry's features come before it. */
static void cut_phrases(Trimmer *trimmer, PhraseChoice *choice) {
    Syntax *syntax = &trimmer->context->mutator->syntax;
    Outline *outline = &syntax->scratch;
    for (size_t end = trimmer->best->size; end && may_cut(trimmer);) {
        language_outline(&syntax->language, outline, input_bytes(trimmer->best), end - 1);
        end = MIN(outline->lexemes[0].begin, end - 1);
        for (size_t at = MIN(outline->focus, outline->count); at; at--) {
            Phrase phrase = choice(outline, at, NULL);
            Span cut = phrase_span(phrase);
            if (!is_worth_cutting(trimmer, &syntax->language, phrase) ||
                !try_cut(trimmer, cut.begin, cut.end - cut.begin))
                continue;
            end = cut.begin;
            break;
        }
    }
}

/* A cut at an arbitrary byte would hardly ever compile. */
static void trim_source(Trimmer *trimmer) {
    cut_phrases(trimmer, one_statement);
    cut_phrases(trimmer, list_item);
    cut_phrases(trimmer, extension);
}

/* Gives the entry the smaller input. Any of its other features that the smaller input lacks stay
 * with the old input, which becomes a new entry. */
static void shrink_entry(StageContext *context, Entry *entry, Bytes smaller) {
    if (!turn_goes_on(context)) return;
    Evaluator *evaluator = context->evaluator;
    bool logs = entry->own[QUEUE_MISSES] || entry->own[QUEUE_COMPARE];
    const RunView *run = evaluator_execute(evaluator, smaller, logs ? LOG_ONLY : LOG_NOTHING);
    QueueSet kept = 0;
    for (QueueId queue = 0; queue < QUEUE_COUNT; queue++)
        kept |= own_features_are_in(entry->own[queue], run) << queue;
    evaluator_judge(evaluator);
    if (!ended_as(evaluator, entry) || !(kept & QUEUE_BIT(entry->queue)) ||
        !entry_main_features(entry))
        return;

    Novelty left = {0};
    for (QueueId queue = 0; queue < QUEUE_COUNT; queue++) {
        if (!entry->own[queue] || kept & QUEUE_BIT(queue)) continue;
        left.queues |= QUEUE_BIT(queue);
        left.own[queue] = entry->own[queue];
        entry->own[queue] = NULL;
    }
    if (left.queues)
        corpus_add(evaluator->corpus, entry->input, entry->outcome, left, entry)->change =
            entry->change;
    entry_take_outcome(entry, run);
    corpus_replace_input(evaluator->corpus, entry, smaller);
}

static void run(void *best, StageContext *context, Entry *entry) {
    if (entry->trimmed) return;
    entry->trimmed = true;
    Trimmer trimmer = {context, entry, best, MOST_CUTS, entry->change};
    input_assign(trimmer.best, entry->input);
    bool is_source = context->policy->is_source;
    (is_source ? trim_source : trim_bytes)(&trimmer);
    if (trimmer.best->size == entry->input.size) return;
    shrink_entry(context, entry, input_bytes(trimmer.best));
    /* A program is cut on both sides of its change, so comparing it with its parent finds none. */
    if (is_source && entry->input.size == trimmer.best->size) entry->change = trimmer.change;
}

static void *create(StageContext *context) {
    Input *best = ARENA_NEW(context->evaluator->arena, Input, 1);
    *best = arena_input(context->evaluator->arena, settings_mutant_len(context->settings));
    return best;
}

const Stage trim_stage = {run, .create = create};
