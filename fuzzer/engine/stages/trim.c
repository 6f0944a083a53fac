#include "fuzzer/engine/stages/trim.h"

#include "fuzzer/engine/policy/tuning.h"

typedef struct {
    StageContext *context;
    Entry *entry;
    Input *best; /* the shortest input so far that has the entry's main features */
    unsigned cuts_left;
} Trimmer;

/* Whether the last run can stand for the entry's. One that the harness had to complete cannot. */
static bool ended_as(const Evaluator *evaluator, const Entry *entry) {
    return evaluator->executor->last_run.verdict == entry->verdict &&
           !evaluator_completed_input(evaluator).size;
}

static bool may_cut(const Trimmer *trimmer) {
    return trimmer->cuts_left && entry_main_features(trimmer->entry) &&
           !search_is_over(trimmer->context);
}

/* Runs the draft, and takes it as the best if it has the entry's main features. */
static bool try_draft(Trimmer *trimmer) {
    if (!may_cut(trimmer)) return false;
    trimmer->cuts_left--;
    const Entry *entry = trimmer->entry;
    Evaluator *evaluator = trimmer->context->evaluator;
    Bytes draft = input_bytes(&trimmer->context->draft);
    Logging logging = queue_rules[entry->queue].traits & LOGGED ? LOG_ONLY : LOG_NOTHING;
    bool holds = evaluate(evaluator, draft, logging, entry_main_features(entry)).has_wanted &&
                 ended_as(evaluator, entry);
    if (holds) input_assign(trimmer->best, draft);
    return holds;
}

static Input *draft_cut(Trimmer *trimmer, size_t at, size_t size) {
    Input *draft = draft_from(trimmer->context, input_bytes(trimmer->best));
    input_resize_part(draft, at, size, 0);
    return draft;
}

static bool try_cut(Trimmer *trimmer, size_t at, size_t size) {
    draft_cut(trimmer, at, size);
    return try_draft(trimmer);
}

/* Also lowers each byte that counts the bytes after it. */
static void try_cutting_last_record(Trimmer *trimmer, size_t cut) {
    size_t size = trimmer->best->size, lowered = 0;
    Input *draft = draft_cut(trimmer, size - cut, cut);
    for (size_t count = cut; count < MIN(size, UINT8_MAX); count++) {
        uint8_t *field = &draft->data[size - 1 - count];
        if (*field == count) *field -= cut, lowered++;
    }
    if (lowered) try_draft(trimmer);
}

static void cut_last_record(Trimmer *trimmer) {
    for (size_t cut = 128; cut; cut /= 2)
        if (cut < trimmer->best->size) try_cutting_last_record(trimmer, cut);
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

/* The prefix gets a copy of the entry's main features from `first` up to `end`. */
static void keep_prefix(Evaluator *evaluator, Entry *entry, Bytes prefix, size_t first,
                        size_t end) {
    const Location *locations = entry_main_features(entry)->locations + first;
    OwnFeatures *own = ARENA_NEW(evaluator->arena, OwnFeatures, 1);
    own->locations = arena_copy(evaluator->arena, locations, (end - first) * sizeof *locations);
    own->count = own->held = end - first;
    Novelty novelty = {.queues = QUEUE_BIT(entry->queue)};
    novelty.own[entry->queue] = own;
    Entry *kept = corpus_add(evaluator->corpus, prefix, entry->verdict, novelty, entry);
    kept->change = (Span){prefix.size - 1, prefix.size};
    kept->trimmed = true;
}

/* One mutation can carry a guest past several new places, and each may have another way on. So each
 * prefix that stops at such a place becomes an entry, as if it had been found first. */
static void keep_prefixes(StageContext *context, Entry *entry) {
    if ((entry->queue != QUEUE_PC && entry->queue != QUEUE_VALUES) ||
        entry->change.end < entry->input.size)
        return;
    Evaluator *evaluator = context->evaluator;
    size_t begin = entry->change.begin, stride = (entry->input.size - begin) / MOST_PREFIXES + 1;
    for (size_t size = begin + 1, passed = 0; size < entry->input.size; size += stride) {
        const OwnFeatures *own = entry_main_features(entry);
        if (passed + 1 >= own->count || search_is_over(context)) return;
        Bytes prefix = input_bytes(draft_from(context, bytes_slice(entry->input, 0, size)));
        const RunView *run = evaluator_execute(evaluator, prefix, LOG_NOTHING);
        size_t reached = ended_as(evaluator, entry) ? own_features_count_in(own, run) : 0;
        evaluator_judge(evaluator);
        if (reached > passed) keep_prefix(evaluator, entry, prefix, passed, reached);
        passed = MAX(passed, reached);
    }
}

void shrink_entry(StageContext *context, Entry *entry, Bytes smaller) {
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
        corpus_add(evaluator->corpus, entry->input, entry->verdict, left, entry)->change =
            entry->change;
    corpus_replace_input(evaluator->corpus, entry, smaller);
}

static void run(void *best, StageContext *context, Entry *entry) {
    if (entry->trimmed) return;
    entry->trimmed = true;
    Trimmer trimmer = {context, entry, best, MOST_CUTS};
    input_assign(trimmer.best, entry->input);
    cut_tail_off(&trimmer);
    if (settings_use(context->settings, MECHANISM_RECORD_CUT)) cut_last_record(&trimmer);
    /* The parent was trimmed already, so any slack is in what changed. But entries that will be
     * joined to each other must have none anywhere. */
    bool whole = context->policy->joins_records && policy_favors(context->policy, entry->queue);
    cut_within(&trimmer, whole ? (Span){0, entry->input.size} : entry->change);
    if (trimmer.best->size < entry->input.size)
        shrink_entry(context, entry, input_bytes(trimmer.best));
    if (settings_use(context->settings, MECHANISM_PREFIXES)) keep_prefixes(context, entry);
}

static void *create(StageContext *context) {
    Input *best = ARENA_NEW(context->evaluator->arena, Input, 1);
    *best = arena_input(context->evaluator->arena, context->settings->max_len);
    return best;
}

const Stage trim_stage = {run, .create = create};
