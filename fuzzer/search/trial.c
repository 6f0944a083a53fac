#include "fuzzer/search/trial.h"

#include "fuzzer/search/keep.h"

Verdict trial_execute(Search *search, Bytes input, Watch watch) {
    Outcome outcome = execute(search->executor, input, watch != WATCH_NOTHING);
    search->work += outcome.work;
    if (outcome.verdict == VERDICT_REJECTED) search->channel->rejected++;
    if (outcome.verdict == VERDICT_GUEST_FAILED) announce_guest_failure(search, input);
    return outcome.verdict;
}

static double worth_of(uint32_t lanes) {
    return lane_rules[__builtin_ctz(lanes)].worth;
}

__attribute__((noinline)) static void accept_novelty(Search *search, Bytes input, Watch watch,
                                                     Verdict verdict, Novelty novelty) {
    Entry *parent = search->parent;
    if (parent && watch == WATCH_ENTRY && verdict == parent->verdict)
        entry_adopt_claims(parent, &novelty);
    else if (parent)
        schedule_reward(search->schedule, parent, novelty.lanes);
    if (novelty.lanes) keep_input(search, input, verdict, &novelty);
    settle_ledger(search);
}

Trial trial_judge(Search *search, Bytes input, Watch watch, Verdict verdict) {
    static const ComparisonScope scopes[] = {
        [WATCH_MUTANT] = COMPARISONS_KNOWN, [WATCH_ENTRY] = COMPARISONS_ALL};
    const Novelty *novelty = feedback_judge(search->feedback, verdict, scopes[watch]);
    Trial trial = {.verdict = verdict, .lanes = novelty->lanes};
    if (!trial.lanes) return trial;
    trial.worth = worth_of(trial.lanes);
    accept_novelty(search, input, watch, verdict, *novelty);
    return trial;
}

Trial try_input(Search *search, Bytes input, Watch watch, const Claim *claim) {
    Verdict verdict = trial_execute(search, input, watch);
    bool meets_claim = claim && claim_is_met(claim);
    Trial trial = trial_judge(search, input, watch, verdict);
    trial.meets_claim = meets_claim;
    return trial;
}

void replay_input(Search *search, Bytes input) {
    search->channel->replaying = search->feedback->ledger.replaying = true;
    Trial trial = try_input(search, input, WATCH_ENTRY, NULL);
    search->channel->replaying = search->feedback->ledger.replaying = false;
    /* Blind mutation has only the seeds to work on. */
    if (!search->settings->domains) keep_input(search, input, trial.verdict, &(Novelty){0});
}
