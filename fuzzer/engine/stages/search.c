#include "fuzzer/engine/stages/search.h"

#include "fuzzer/base/clock.h"
#include "fuzzer/engine/evaluate/evaluator.h"
#include "fuzzer/engine/evaluate/messages.h"
#include "fuzzer/engine/mutate/target_strings.h"
#include "fuzzer/engine/observe/judge_marks.h"
#include "fuzzer/engine/stages/advice.h"
#include "fuzzer/engine/stages/solving.h"
#include "fuzzer/engine/stages/turn.h"

Search *search_create(Arena *arena, const Settings *settings, Channel *channel, Executor *executor,
                      TokenList *dictionary, uint64_t seed) {
    Search *search = ARENA_NEW(arena, Search, 1);
    *search = (Search){
        .arena = arena,
        .settings = settings,
        .channel = channel,
        .rng = rng_from_seed(seed),
        .executor = executor,
        .trims = settings_use(settings, MECHANISM_TRIM),
        .feedback = feedback_create(arena, settings),
        .corpus = {.arena = arena},
        .schedule = schedule_create(arena, settings),
        .mutator = mutator_create(arena, settings, &search->corpus, dictionary),
        .solver = solver_create(arena, settings, settings->max_len, solving_attempt, search),
        .mutant = arena_input(arena, settings->max_len),
        .trimmed = arena_input(arena, settings->max_len),
        .message = arena_input(arena, channel_largest_message(settings->max_len)),
    };
    return search;
}

void search_recover(Search *search) {
    if (search->observe_start) search->observe_start(search->observer);
    if (coverage_map.run.touched) marks_forget();
    feedback_discard(search->feedback);
    solver_note_death(search->solver);
    search->channel->replaying = search->feedback->ledger.replaying = false;
    if (search->parent) turn_end_in_death(search);
}

void search_replay_inbox(Search *search) {
    uint32_t kind;
    while (!(search->channel->searching ? search_is_over(search) : search->channel->stop) &&
           ring_take(search->channel->inbox, &kind, &search->mutant) == RING_TAKEN) {
        replay_input(search, input_bytes(&search->mutant));
        search->channel->replayed++;
    }
}

/* Mutation starts only when every seed has run, so that timing cannot change a campaign. */
static void load_corpus(Search *search) {
    static const Bytes empty = {(const uint8_t *)"", 0};
    advice_take_new(search);
    if (!search->began) {
        search->began = true;
        replay_input(search, empty);
    }
    for (bool all_sent = false; !all_sent && !search->channel->stop;) {
        all_sent = search->channel->all_sent;
        search_replay_inbox(search);
        if (!all_sent) clock_sleep(0.0002);
    }
    advice_run_seeds(search);
    if (!search->corpus.entries.count) keep_input(search, empty, VERDICT_ACCEPTED, &(Novelty){0});
    if (search_is_guided(search) && settings_use(search->settings, MECHANISM_STRINGS))
        target_strings_collect(&search->mutator->vocabulary.strings, search->arena);
    search->channel->searching = !search->channel->stop;
    if (search->channel->searching) announce_seeded(search);
}

void search_run(Search *search) {
    if (!search->channel->searching) load_corpus(search);
    while (!search_is_over(search)) {
        turn_take(search, schedule_next(search->schedule, &search->rng));
        search_replay_inbox(search);
    }
}
