#include "fuzzer/engine/corpus/corpus.h"

Corpus *corpus_create(Arena *arena, const Settings *settings, const Policy *policy,
                      Channel *channel) {
    Corpus *corpus = ARENA_NEW(arena, Corpus, 1);
    *corpus = (Corpus){arena, settings, policy, channel,
                       .schedule = schedule_create(arena, settings, policy)};
    return corpus;
}

/* An input on which the guest fails is a finding, and would make a stored corpus fail. One
 * that needs faults has nothing to offer as a plain file. */
static void tell_supervisor(Corpus *corpus, MessageKind kind, const Entry *entry, Bytes input) {
    if (entry->outcome.verdict == VERDICT_REJECTED && corpus->settings->as_libfuzzer) return;
    if (entry->outcome.verdict != VERDICT_GUEST_FAILED && !entry->outcome.faults && input.size)
        channel_send(corpus->channel, kind, input);
}

static void hold_input(Corpus *corpus, Entry *entry, Bytes input) {
    entry->input = (Bytes){arena_copy(corpus->arena, input.data, input.size), input.size};
    entry->change =
        entry->parent && !entry->parent->retired
            ? bytes_difference(entry->parent->input, input)
            : (Span){MIN(entry->change.begin, input.size), MIN(entry->change.end, input.size)};
    tell_supervisor(corpus, MESSAGE_HOLD, entry, input);
}

static void release_input(Corpus *corpus, const Entry *entry, Bytes input) {
    tell_supervisor(corpus, MESSAGE_RELEASE, entry, input);
    arena_free(corpus->arena, (void *)input.data, input.size);
}

void entry_adopt_features(Entry *entry, Novelty *novelty) {
    for (QueueId queue = 0; queue < QUEUE_COUNT; queue++) {
        if (!(novelty->queues & QUEUE_BIT(queue)) || entry->own[queue]) continue;
        entry->own[queue] = novelty->own[queue];
        entry->own[queue]->owner = entry;
        novelty->queues &= ~QUEUE_BIT(queue);
    }
}

/* Where there is feedback, seeds that are kept without a feature share a weak queue, so that many
 * of them cannot crowd out the entries that make progress. */
static QueueId queue_for(const Corpus *corpus, QueueSet queues) {
    if (queues) return __builtin_ctz(queues);
    return corpus->settings->domains && corpus->channel->keeps_seeds ? QUEUE_HITS : 0;
}

Entry *corpus_add(Corpus *corpus, Bytes input, Outcome outcome, Novelty novelty, Entry *parent) {
    QueueSet favored = novelty.queues & corpus->policy->favored;
    Entry *entry = ARENA_NEW(corpus->arena, Entry, 1);
    *entry = (Entry){
        .outcome = outcome,
        .queue = queue_for(corpus, favored ? favored : novelty.queues),
        .parent = parent,
        .change = {0, input.size},
        /* Bytes of a seed that seem needless are the structure that the user wants us to have. */
        .trimmed = !parent,
        .position = corpus->entries.count,
    };
    entry_adopt_features(entry, &novelty);
    hold_input(corpus, entry, input);
    ARRAY_PUSH(corpus->arena, &corpus->entries, entry);
    if (favored) ARRAY_PUSH(corpus->arena, &corpus->favored, entry);
    if (favored && parent) parent->has_favored_child = true;
    schedule_add(corpus->schedule, entry);
    return corpus->newest = entry;
}

void corpus_replace_input(Corpus *corpus, Entry *entry, Bytes input) {
    Bytes old = entry->input;
    hold_input(corpus, entry, input);
    release_input(corpus, entry, old);
}

static void retire(Corpus *corpus, Entry *entry) {
    schedule_remove(corpus->schedule, entry);
    Entry *last = corpus->entries.items[--corpus->entries.count];
    corpus->entries.items[entry->position] = last;
    last->position = entry->position;
    release_input(corpus, entry, entry->input);
    entry->input.size = 0;
    entry->retired = true;
}

void corpus_drop_features(Corpus *corpus, OwnFeatures *own) {
    Entry *owner = own->owner;
    bool has_others = false;
    for (QueueId queue = 0; queue < QUEUE_COUNT; queue++) {
        if (owner->own[queue] == own) owner->own[queue] = NULL;
        has_others |= owner->own[queue] != NULL;
    }
    arena_free(corpus->arena, own->locations, own->count * sizeof(Location));
    arena_free(corpus->arena, own, sizeof *own);
    if (!has_others && !owner->is_kept) retire(corpus, owner);
}
