#include "fuzzer/engine/evaluate/evaluator.h"

#include "fuzzer/engine/evaluate/messages.h"
#include "fuzzer/engine/stages/advice.h"

/* In place: whatever made the input, what is kept must be what ran. */
static void make_ascii(Bytes input) {
    for (uint8_t *byte = (uint8_t *)input.data; byte < input.data + input.size; byte++) {
        uint8_t low = *byte & 0x7f;
        *byte = (low >= ' ' && low <= '~') || (low >= '\t' && low <= '\r') ? low : ' ';
    }
}

Verdict trial_execute(Search *search, Bytes input, Watch watch) {
    if (search->settings->only_ascii && !search->channel->replaying) make_ascii(input);
    Outcome outcome = execute(search->executor, input, watch != WATCH_NOTHING);
    search->work += outcome.work;
    if (outcome.verdict == VERDICT_REJECTED) search->channel->rejected++;
    if (outcome.verdict == VERDICT_GUEST_FAILED) announce_guest_failure(search, input);
    return outcome.verdict;
}

/* Returns the lanes of those claims that are not noise. */
__attribute__((noinline)) static uint32_t accept_novelty(Search *search, Bytes input, Watch watch,
                                                         Verdict verdict, Novelty novelty) {
    Entry *parent = search->parent;
    uint32_t trusted = novelty.lanes & ~(1U << QUEUE_NOISE);
    /* Getting further through a verifier is progress too, for an input that it rejects. */
    bool was_rejected = parent && parent->verdict == VERDICT_REJECTED;
    search->steps_forward += (trusted & (ledger_leading_lanes(&search->feedback->ledger) |
                                         was_rejected << QUEUE_REJECTED)) != 0;
    if (parent && watch == WATCH_ENTRY && verdict == parent->verdict)
        entry_adopt_claims(parent, &novelty);
    else if (parent)
        schedule_reward(search->schedule, parent, trusted);
    Bytes complete = advice_completion(search);
    if (novelty.lanes) keep_input(search, complete.size ? complete : input, verdict, &novelty);
    settle_ledger(search);
    return trusted;
}

Trial trial_judge(Search *search, Bytes input, Watch watch, Verdict verdict) {
    static const MissScope scopes[] = {[WATCH_MUTANT] = MISSES_KNOWN, [WATCH_ENTRY] = MISSES_ALL};
    const Novelty *novelty = feedback_judge(search->feedback, input, verdict, scopes[watch]);
    Trial trial = {.verdict = verdict};
    if (novelty->lanes) trial.lanes = accept_novelty(search, input, watch, verdict, *novelty);
    return trial;
}

/* The path of every execution, as one function. */
__attribute__((flatten)) Trial try_input(Search *search, Bytes input, Watch watch,
                                         const Claim *claim) {
    Verdict verdict = trial_execute(search, input, watch);
    bool meets_claim = claim && claim_is_met(claim);
    Trial trial = trial_judge(search, input, watch, verdict);
    trial.meets_claim = meets_claim;
    return trial;
}

void replay_input(Search *search, Bytes input) {
    if (search->observe) {
        search->observe(search->observer, trial_execute(search, input, WATCH_NOTHING));
        return;
    }
    search->channel->replaying = search->feedback->ledger.replaying = true;
    bool logs = ledger_wants(&search->feedback->ledger, QUEUE_COMPARE);
    Trial trial = try_input(search, input, logs ? WATCH_ENTRY : WATCH_NOTHING, NULL);
    search->channel->replaying = search->feedback->ledger.replaying = false;
    /* Blind mutation has only the seeds to work on. */
    if (!search_is_guided(search) && !search->only_replays)
        keep_input(search, input, trial.verdict, &(Novelty){0});
}
