#include "fuzzer/engine/stages/search.h"

#include <stdlib.h>
#include <xxhash.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/engine/mutate/custom_mutator.h"
#include "fuzzer/engine/mutate/target_strings.h"
#include "fuzzer/engine/stages/suite.h"
#include "instrument/advice.h"

#define AS_ROW(name, mechanism, needs) {&name##_stage, mechanism, needs},
static const struct {
    const Stage *stage;
    Mechanism mechanism;
    StageNeeds needs;
} stages[] = {STAGES(AS_ROW)};

struct Search {
    StageContext context;
    void *stage_states[COUNT_OF(stages)];
    Suite *suite;
    uint64_t first_mutant; /* the entry's count of mutants when its turn began */
    size_t own_seeds_run;  /* of those that the harness gives to lpc_seed */
    Table late_seeds;      /* the hashes of those that it gave during the search */
    bool ran_empty_input;
};

Search *search_create(Evaluator *evaluator, TokenList *dictionary, uint64_t seed) {
    Arena *arena = evaluator->arena;
    Search *search = ARENA_NEW(arena, Search, 1);
    search->context = (StageContext){
        .settings = evaluator->settings,
        .policy = evaluator->policy,
        .evaluator = evaluator,
        .mutator = mutator_create(arena, evaluator->corpus, dictionary),
        .rng = rng_from_seed(seed),
        .draft = arena_input(arena, settings_mutant_len(evaluator->settings)),
    };
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        if (stages[i].stage->create)
            search->stage_states[i] = stages[i].stage->create(&search->context);
    search->suite = suite_create(&search->context);
    return search;
}

void search_add_suite_file(Search *search, Bytes text) {
    suite_add_file(search->suite, text);
}

/* Takes what the harness has given to lpc_token and lpc_warn since the last call. */
static void take_advice(StageContext *context) {
    Evaluator *evaluator = context->evaluator;
    bool learns = context->settings->domains && settings_use(context->settings, MECHANISM_TOKENS);
    for (Advice *token; (token = advice_take(ADVICE_TOKEN)); free(token))
        if (learns)
            mutator_add_token(context->mutator, evaluator->arena,
                              (Bytes){token->bytes, token->size});
    for (Advice *warning; (warning = advice_take(ADVICE_WARNING)); free(warning))
        channel_send(evaluator->channel, MESSAGE_WARNING,
                     (Bytes){warning->bytes, MIN(warning->size, MAP_TEXT)});
}

/* Without feedback no input has features, so every seed is kept. */
static void add_seed(Evaluator *evaluator, Bytes input) {
    background_check(&evaluator->background, evaluator->feedback, evaluator->channel);
    /* What comes during the search is another worker's find, which has to earn its place. */
    if (evaluator->channel->keeps_seeds && !evaluator->channel->searching && input.size)
        return evaluate_and_keep(evaluator, input);
    evaluate_replayed(evaluator, input);
    if (!evaluator->settings->domains) evaluator_keep_as_seed(evaluator);
}

/* Every seed is run, even past the limit on runs. */
static void run_inbox(StageContext *context) {
    Channel *channel = context->evaluator->channel;
    while (!(channel->searching ? search_is_over(context) : channel->stop) &&
           channel_receive(channel)) {
        add_seed(context->evaluator, input_bytes(&channel->received));
        channel->replayed++;
        retire_if_abandoned(context->evaluator->executor->recorder);
    }
}

/* A new process is given the same seeds again, and skips those that an earlier one has run. */
static void run_own_seeds(Search *search) {
    StageContext *context = &search->context;
    size_t number = 0;
    for (Advice *seed; (seed = advice_take(ADVICE_SEED)); free(seed)) {
        if (number++ < search->own_seeds_run || context->evaluator->channel->stop) continue;
        search->own_seeds_run++;
        add_seed(context->evaluator,
                 input_bytes(draft_from(context, (Bytes){seed->bytes, seed->size})));
        retire_if_abandoned(context->evaluator->executor->recorder);
    }
}

/* Each is run once only, as a new process may give again the seed that killed the last one. */
static void run_late_seeds(Search *search) {
    StageContext *context = &search->context;
    Evaluator *evaluator = context->evaluator;
    for (Advice *seed; !search_is_over(context) && (seed = advice_take(ADVICE_SEED)); free(seed)) {
        if (!table_add(&search->late_seeds, evaluator->arena, XXH3_64bits(seed->bytes, seed->size)))
            continue;
        add_seed(evaluator, input_bytes(draft_from(context, (Bytes){seed->bytes, seed->size})));
        retire_if_abandoned(evaluator->executor->recorder);
    }
}

/* Mutation starts only when every seed has run, so that timing cannot change a campaign. */
static void load_corpus(Search *search) {
    StageContext *context = &search->context;
    Evaluator *evaluator = context->evaluator;
    Channel *channel = evaluator->channel;
    take_advice(context);
    if (!search->ran_empty_input) {
        search->ran_empty_input = true;
        add_seed(evaluator, bytes_of_text(""));
        retire_if_abandoned(evaluator->executor->recorder);
    }
    for (bool all_sent = false; !all_sent && !channel->stop;) {
        all_sent = channel->all_sent;
        run_inbox(context);
        if (!all_sent) clock_sleep(0.0002);
    }
    run_own_seeds(search);
    if (!evaluator->corpus->entries.count)
        corpus_add(evaluator->corpus, bytes_of_text(""), (Outcome){0}, (Novelty){0}, NULL);
    if (context->settings->domains && settings_use(context->settings, MECHANISM_STRINGS))
        target_strings_collect(&context->mutator->vocabulary, evaluator->arena,
                               evaluator->executor->map);
    mutator_list_words(context->mutator);

    channel->searching = !channel->stop;
    if (!channel->searching) return;
    channel_send(channel, MESSAGE_SEEDED, BYTES_OF(evaluator->feedback->features->coverage));
    channel_wake_supervisor(channel);
}

static void end_turn(Search *search) {
    StageContext *context = &search->context;
    Evaluator *evaluator = context->evaluator;
    TurnCost cost = {turn_work(context), evaluator->parent->mutants - search->first_mutant,
                     evaluator->work - context->mutation_start};
    schedule_charge(evaluator->corpus->schedule, evaluator->parent, cost);
    evaluator_set_parent(evaluator, NULL);
    executor_plan_faults(evaluator->executor, NULL);
    features_review_noisy_sites(evaluator->feedback->features);
    take_advice(context);
    evaluator_publish(evaluator);
}

static void take_turn(Search *search, Entry *entry) {
    StageContext *context = &search->context;
    StageNeeds met = (context->settings->domains ? NEEDS_FEEDBACK : 0) |
                     (custom_mutator_exists() ? 0 : NEEDS_RAW_BYTES);
    evaluator_set_parent(context->evaluator, entry);
    feedback_review_guesses(context->evaluator->feedback, false);
    executor_plan_faults(context->evaluator->executor, entry->outcome.faults);
    context->turn_start = context->mutation_start = context->evaluator->work;
    search->first_mutant = entry->mutants;
    /* A stage that kills the worker would do so in every turn, and the last would never run. */
    for (size_t i = entry->deaths < MOST_DEATHS ? 0 : COUNT_OF(stages) - 1; i < COUNT_OF(stages);
         i++)
        if (settings_use(context->settings, stages[i].mechanism) && !(stages[i].needs & ~met))
            stages[i].stage->run(search->stage_states[i], context, entry);
    end_turn(search);
}

/* A slow entry that has to wait is charged for one mutant, so that others come before it. Its
 * queue is charged a little, in case it holds no other. */
static void offer_turn(Search *search, Entry *entry) {
    Evaluator *evaluator = search->context.evaluator;
    background_check(&evaluator->background, evaluator->feedback, evaluator->channel);
    uint64_t cost = entry->outcome.cost;
    if (!is_slow(&evaluator->slow, cost) || !is_overdrawn(evaluator->slow.entries, evaluator->work))
        return take_turn(search, entry);
    schedule_charge(evaluator->corpus->schedule, entry, (TurnCost){LEAST_SLOW_COST, 1, cost});
    evaluator->work += WORK_PER_RUN;
}

/* A death is charged to the entry whose turn it was, so that a deadly entry gets fewer turns. */
static void recover(Search *search) {
    Evaluator *evaluator = search->context.evaluator;
    Entry *entry = evaluator->parent;
    feedback_recover(evaluator->feedback);
    evaluator->channel->replaying = false;
    suite_recover(search->suite);
    bool is_excused = false;
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        if (stages[i].stage->recover)
            is_excused |= stages[i].stage->recover(search->stage_states[i]);
    if (!entry) return;
    entry->deaths +=
        !is_excused && entry->mutants == search->first_mutant && entry->deaths < MOST_DEATHS;
    evaluator->work += WORK_PER_DEATH;
    end_turn(search);
}

void search_run(Search *search) {
    StageContext *context = &search->context;
    recover(search);
    if (!context->evaluator->channel->searching) load_corpus(search);
    for (suite_advance(search->suite); !search_is_over(context); suite_advance(search->suite)) {
        offer_turn(search, schedule_next(context->evaluator->corpus->schedule, &context->rng));
        run_inbox(context);
        run_late_seeds(search);
    }
    retire_if_abandoned(context->evaluator->executor->recorder);
}
