/* Runs inputs again with faults, at the fault points whose contexts have been tried least.
 *
 * A corpus reaches a hundred times as many fault points as contexts, so trying each context once is
 * cheap. But whether a fault does harm depends on the program too. So the rest of the budget comes
 * back to the contexts with new mutants. */
#include <bsd/string.h>

#include "fuzzer/engine/stages/mutants.h"

/* The fault points of one context in one run. */
typedef struct {
    uint64_t context;
    uint32_t count;
    uint16_t site;
} Points;

typedef ARRAY(Points) PointList;

typedef struct {
    Table tries;     /* for each context */
    PointList plain; /* of the draft's run without faults */
    PointList later; /* that a run first reached after its last fault */
    uint64_t work;   /* of the runs with faults */
    Cell *running;   /* the tries of the newest fault, while such a run is under way */
    bool has_points; /* some run has reached a point that the user allows */
} Injector;

/* Call before the run is judged, since that clears the map. */
static void list_points(PointList *list, const StageContext *context, uint32_t first_touched) {
    const CoverageMap *map = context->evaluator->executor->map;
    list->count = 0;
    for (uint32_t i = first_touched; i < map_hit_count(map); i++) {
        uint32_t index = map_hit_index(map, i);
        const Mark *mark = map_mark(map, index);
        Points points = {mark->value, map_slot(map, index)->count, mark->site % MAP_SITES};
        if (mark->kind == MARK_FAULT_POINT && points.count &&
            fault_filter_allows(&context->settings->faults, map->sites[points.site].name))
            ARRAY_PUSH(context->evaluator->arena, list, points);
    }
}

/* Without the feedback on contexts, faults go to random points, so that comparisons are fair. */
static bool is_guided(const StageContext *context) {
    return features_want(context->evaluator->feedback->features, QUEUE_CONTEXTS);
}

static uint64_t tries_of(const Injector *injector, const Points *points) {
    const Cell *cell = table_find(&injector->tries, points->context);
    return cell ? cell->value : 0;
}

static bool has_untried(const Injector *injector, const StageContext *context,
                        const PointList *list) {
    for (size_t i = 0; i < list->count && is_guided(context); i++)
        if (!tries_of(injector, &list->items[i])) return true;
    return false;
}

/* Of the least tried contexts any one, or else the context of any one point. */
static const Points *choose(const Injector *injector, StageContext *context,
                            const PointList *list) {
    const Points *chosen = NULL;
    uint64_t least = UINT64_MAX, total = 0;
    for (const Points *points = list->items; points < list->items + list->count; points++) {
        uint64_t tries = is_guided(context) ? tries_of(injector, points) : 0;
        uint64_t weight = is_guided(context) ? 1 : points->count;
        if (tries > least) continue;
        total = tries < least ? weight : total + weight;
        least = tries;
        if (rng_below(&context->rng, total) < weight) chosen = points;
    }
    return chosen;
}

/* The try is counted first, so that a context that kills the worker is not chosen for ever. */
static Fault next_fault(Injector *injector, StageContext *context, const PointList *list) {
    const Points *points = choose(injector, context, list);
    table_put(table_bounded(&injector->tries), context->evaluator->arena, points->context)->value++;
    Fault fault = {.nth = 1 + rng_below(&context->rng, points->count), .context = points->context};
    strlcpy(fault.name, context->evaluator->executor->map->sites[points->site].name,
            sizeof fault.name);
    return fault;
}

/* Runs the draft, and returns the points from which to choose one more fault: none if a planned one
 * was not reached. */
static const PointList *run_with(Injector *injector, StageContext *context, const FaultPlan *plan) {
    Evaluator *evaluator = context->evaluator;
    const CoverageMap *map = evaluator->executor->map;
    executor_plan_faults(evaluator->executor, plan);
    injector->running = table_find(&injector->tries, plan->faults[plan->count - 1].context);
    injector->work += evaluator_execute(evaluator, input_bytes(&context->draft), LOG_NOTHING)->work;
    injector->running = NULL;
    bool is_complete = map_injected_count(map) == plan->count;
    list_points(&injector->later, context,
                is_complete ? map->faults.injected[plan->count - 1].touched : UINT32_MAX);
    evaluator_judge(evaluator);
    return is_guided(context) || !is_complete ? &injector->later : &injector->plain;
}

/* Runs the draft with one fault, and then perhaps with more after it. An interpreter may collect
 * garbage when an allocation fails, and try again: only a second fault makes that fail for good. */
static void inject(Injector *injector, StageContext *context) {
    FaultPlan plan = {0};
    const PointList *list = &injector->plain;
    while (turn_goes_on(context) && list->count && plan.count < MOST_FAULTS) {
        plan.faults[plan.count++] = next_fault(injector, context, list);
        list = run_with(injector, context, &plan);
        if (!has_untried(injector, context, list) && !rng_one_in(&context->rng, EXTRA_FAULT_ODDS))
            return;
    }
}

/* While new edges come faster than their entries can be mutated, those come first. */
static bool is_affordable(const Injector *injector, const StageContext *context) {
    double share =
        context->evaluator->corpus->schedule->is_free_turn ? EARLY_FAULT_SHARE : FAULT_SHARE;
    return (double)injector->work < share * (double)context->evaluator->work;
}

/* Runs the draft without faults, to learn its points. Returns the queues of its new features. */
static QueueSet survey(Injector *injector, StageContext *context) {
    executor_plan_faults(context->evaluator->executor, NULL);
    evaluator_execute(context->evaluator, input_bytes(&context->draft), usual_logging(context));
    list_points(&injector->plain, context, 0);
    injector->has_points |= injector->plain.count > 0;
    return evaluator_judge(context->evaluator);
}

/* Untried contexts may overdraw the budget, by one stage's work at most. Later retries then wait
 * until it has recovered. Returns whether all have been tried. */
static bool try_points(Injector *injector, StageContext *context) {
    uint64_t end = context->evaluator->work + stage_work_limit(context);
    if (is_affordable(injector, context)) inject(injector, context);
    while (has_untried(injector, context, &injector->plain)) {
        if (!turn_goes_on(context) || context->evaluator->work >= end) return false;
        inject(injector, context);
    }
    return true;
}

static void try_mutants(Injector *injector, StageContext *context, Entry *entry) {
    uint64_t end = context->evaluator->work + stage_work_limit(context);
    mutator_begin_turn(context->mutator, entry);
    for (unsigned idle = 0; idle < MOST_IDLE_MUTANTS && context->evaluator->work < end &&
                            is_affordable(injector, context) && turn_goes_on(context);) {
        draft_mutant(context, entry);
        learn_from_mutant(context, entry, survey(injector, context));
        try_points(injector, context);
        idle = injector->plain.count ? 0 : idle + 1;
    }
}

static void run(void *state, StageContext *context, Entry *entry) {
    Injector *injector = state;
    if (!context->evaluator->executor->map->has_fault_points) return;
    bool is_early = context->evaluator->corpus->schedule->is_free_turn;
    if (is_early && !is_affordable(injector, context)) return;
    if (!entry->faults_tried && turn_goes_on(context)) {
        draft_from(context, entry->input);
        survey(injector, context);
        entry->faults_tried = try_points(injector, context);
    }
    if (injector->has_points && !is_early) try_mutants(injector, context, entry);
    executor_plan_faults(context->evaluator->executor, entry->outcome.faults);
}

static void *create(StageContext *context) {
    return ARENA_NEW(context->evaluator->arena, Injector, 1);
}

/* A target that never checks an allocation dies of most faults, and that must not take all the
 * time. */
static bool recover(void *state) {
    Injector *injector = state;
    if (!injector->running) return false;
    injector->work += WORK_PER_DEATH;
    injector->running->value += TRIES_PER_DEATH;
    injector->running = NULL;
    return true;
}

const Stage faults_stage = {run, create, recover};
