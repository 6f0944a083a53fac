#include "fuzzer/engine/evaluate/messages.h"

#include <signal.h>
#include <unistd.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/base/limits.h"

static void send(Search *search, MessageKind kind, Bytes body) {
    while (!ring_put(search->channel->outbox, kind, body)) clock_sleep(0.0005);
}

/* An input on which the guest fails is a finding, and would make a stored corpus fail. */
static void send_entry(Search *search, MessageKind kind, const Entry *entry, Bytes input) {
    if (entry->verdict == VERDICT_REJECTED && search->settings->as_libfuzzer) return;
    if (entry->verdict != VERDICT_GUEST_FAILED && input.size) send(search, kind, input);
}

Entry *keep_input(Search *search, Bytes input, Verdict verdict, const Novelty *novelty) {
    Entry *entry = corpus_add(&search->corpus, input, novelty);
    uint32_t leading = novelty->lanes & ledger_leading_lanes(&search->feedback->ledger);
    if (leading) {
        entry->lane = __builtin_ctz(leading);
        ARRAY_PUSH(search->arena, &search->corpus.notable, entry);
    }
    entry->verdict = verdict;
    entry->parent = search->parent;
    if (entry->parent && leading) entry->parent->has_heir = true;
    if (entry->parent && !entry->parent->retired)
        entry->change = bytes_difference(entry->parent->input, input);
    /* A seed's seemingly needless bytes are the structure that the user wants us to have. */
    entry->trimmed = !entry->parent;
    schedule_add(search->schedule, entry);
    send_entry(search, MESSAGE_HOLD, entry, input);
    return entry;
}

void keep_instead(Search *search, Entry *entry, Bytes input) {
    send_entry(search, MESSAGE_HOLD, entry, input);
    send_entry(search, MESSAGE_RELEASE, entry, entry->input);
    corpus_replace_input(&search->corpus, entry, input);
    if (entry->parent && !entry->parent->retired)
        entry->change = bytes_difference(entry->parent->input, input);
}

static void retire(Search *search, Entry *entry) {
    send_entry(search, MESSAGE_RELEASE, entry, entry->input);
    schedule_remove(search->schedule, entry);
    corpus_retire(&search->corpus, entry);
}

void announce_warning(Search *search, Bytes sentence) {
    send(search, MESSAGE_WARNING, sentence);
}

static void announce_noise(Search *search, NoisySite noisy) {
    NoisySiteReport report = {.domain = queue_rules[noisy.lane].domain};
    if (noisy.site < MAP_SITES) report.site = coverage_map.sites[noisy.site];
    send(search, MESSAGE_NOISY_SITE, (Bytes){(const uint8_t *)&report, sizeof report});
}

void announce_coverage(Search *search) {
    atomic_thread_fence(memory_order_release);
    search->channel->input = search->feedback->ledger.input_is_program ? INPUT_PROGRAM : INPUT_DATA;
    search->channel->coverage = search->feedback->ledger.coverage;
}

void announce_seeded(Search *search) {
    const Coverage *coverage = &search->feedback->ledger.coverage;
    send(search, MESSAGE_SEEDED, (Bytes){(const uint8_t *)coverage, sizeof *coverage});
    kill(getppid(), SIGCHLD);
}

void settle_ledger(Search *search) {
    Ledger *ledger = &search->feedback->ledger;
    while (ledger->lapsed.count) {
        Claim *claim = ledger->lapsed.items[--ledger->lapsed.count];
        Entry *owner = claim->owner;
        if (corpus_drop_claim(&search->corpus, claim)) retire(search, owner);
    }
    while (ledger->noisy.count) announce_noise(search, ledger->noisy.items[--ledger->noisy.count]);
    announce_coverage(search);
}

void announce_guest_failure(Search *search, Bytes input) {
    Table *known = &search->guest_failures;
    if (!search->only_replays) {
        if (known->count > LIMIT_FINDINGS || table_find(known, coverage_map.finding_key)) return;
        table_put(known, search->arena, coverage_map.finding_key);
    }
    GuestFailure failure = {clock_now(), search->executor->recorder->executions, .trace = {0}};
    guest_trace_capture(&failure.trace, &coverage_map);
    input_assign(&search->message, (Bytes){(const uint8_t *)&failure, sizeof failure});
    input_replace(&search->message, sizeof failure, 0, input);
    send(search, MESSAGE_GUEST_FAILURE, input_bytes(&search->message));
    kill(getppid(), SIGCHLD);
}
