#include "fuzzer/engine/corpus/schedule.h"

enum { TURNS_PER_REVIEW = 32, FIRST_TURNS = 96 /* mutants */ };

static const double memory = 0.9;         /* of finds and work, at each review */
static const double prize = 16;           /* beside the floors, for each lane that is gaining */
static const double overtaken_factor = 4; /* how much sooner such an entry counts as well tried */
static const double aside_share = 0.25;
static const double young_price = 0.25, stale_price = 4, stale_standing = 8;

Schedule *schedule_create(Arena *arena, const Settings *settings) {
    Schedule *schedule = ARENA_NEW(arena, Schedule, 1);
    schedule->arena = arena;
    schedule->settings = settings;
    for (QueueId lane = 0; lane < QUEUE_COUNT; lane++)
        schedule->lanes[lane].share = queue_rules[lane].floor;
    return schedule;
}

void schedule_add(Schedule *schedule, Entry *entry) {
    LaneAccount *account = &schedule->lanes[entry->lane];
    /* A lane earns no credit while it is empty. */
    if (!queue_size(&account->queue)) account->pass = MAX(account->pass, schedule->clock);
    queue_add(&account->queue, schedule->arena, entry);
}

void schedule_remove(Schedule *schedule, Entry *entry) {
    queue_remove(&schedule->lanes[entry->lane].queue, entry);
}

static double yield(const LaneAccount *account, QueueId of) {
    return account->finds[of] / (account->work + 1);
}

static bool is_set_aside(const Schedule *schedule, QueueId lane) {
    return schedule->favours_guest && queue_rules[lane].domain == DOMAIN_EDGES;
}

/* Each lane that is gaining has one prize to give, however many finds it has, and gives it to the
 * lanes whose entries lead to those finds. Noise is found from everywhere, so it favours nobody. */
static void award_prize(Schedule *schedule, QueueId gaining) {
    double finds = 0, yields = 0;
    for (QueueId lane = 0; lane < QUEUE_COUNT; lane++) {
        finds += schedule->lanes[lane].finds[gaining];
        yields += yield(&schedule->lanes[lane], gaining);
    }
    if (finds < 0.01) return;
    double amount = prize * queue_rules[gaining].worth * MIN(finds, 1);
    for (QueueId lane = 0; lane < QUEUE_COUNT; lane++)
        schedule->lanes[lane].share += amount * yield(&schedule->lanes[lane], gaining) / yields;
}

/* Stops short of the subnormal numbers, whose arithmetic is very slow. */
static double faded(double amount) {
    return amount > 1e-6 ? amount * memory : 0;
}

static void review_shares(Schedule *schedule) {
    for (QueueId lane = 0; lane < QUEUE_COUNT; lane++)
        schedule->lanes[lane].share = queue_rules[lane].floor;
    for (QueueId lane = 0; lane < QUEUE_COUNT; lane++)
        if (!is_set_aside(schedule, lane)) award_prize(schedule, lane);
    for (QueueId lane = 0; lane < QUEUE_COUNT; lane++)
        if (is_set_aside(schedule, lane)) schedule->lanes[lane].share *= aside_share;
    for (LaneAccount *account = schedule->lanes; account < schedule->lanes + QUEUE_COUNT;
         account++) {
        account->work = faded(account->work);
        for (QueueId lane = 0; lane < QUEUE_COUNT; lane++)
            account->finds[lane] = faded(account->finds[lane]);
    }
}

static LaneAccount *next_lane(Schedule *schedule) {
    LaneAccount *next = NULL;
    for (LaneAccount *account = schedule->lanes; account < schedule->lanes + QUEUE_COUNT; account++)
        if (queue_size(&account->queue) && (!next || account->pass < next->pass)) next = account;
    return next;
}

/* A parent that just reached something new is likely one mutation from the next thing. Going by
 * effort gives it everything until it has caught up; going by age keeps it ahead after that. */
static Entry *at_frontier(const Queue *queue, Rng *rng) {
    Entry *least_tried = queue_least_tried(queue);
    if (least_tried->effort == 0 || rng_one_in(rng, 2)) return least_tried;
    return queue_at_age(queue, rng_log_below(rng, queue_size(queue)));
}

Entry *schedule_next(Schedule *schedule, Rng *rng) {
    if (++schedule->turns % TURNS_PER_REVIEW == 0 &&
        settings_use(schedule->settings, MECHANISM_YIELD))
        review_shares(schedule);
    bool frontier = settings_use(schedule->settings, MECHANISM_FRONTIER);

    /* A new host edge cannot be noise, so it waits for no other lane. */
    const Queue *edges = &schedule->lanes[QUEUE_EDGES].queue;
    schedule->out_of_turn = frontier && !schedule->favours_guest && queue_size(edges) &&
                            queue_least_tried(edges)->mutants < FIRST_TURNS;
    if (schedule->out_of_turn) return queue_least_tried(edges);

    const LaneAccount *account = next_lane(schedule);
    schedule->clock = account->pass;
    const Queue *queue = &account->queue;
    return frontier ? at_frontier(queue, rng)
                    : queue_at_age(queue, rng_below(rng, queue_size(queue)));
}

/* What a lane pays for work on this entry. One that was a step forward and has not yet had the
 * average effort is a bargain; one that has had far more is dear. */
static double price_of(const Schedule *schedule, const Entry *entry) {
    if (!settings_use(schedule->settings, MECHANISM_FRONTIER)) return 1;
    size_t entries = 1;
    for (QueueId lane = 0; STRONG_LANES >> lane; lane++)
        entries += queue_size(&schedule->lanes[lane].queue);
    double standing = entry->effort * (double)entries / (schedule->effort + 1);
    if (standing < 1 && STRONG_LANES >> entry->lane & 1 && !is_set_aside(schedule, entry->lane) &&
        !entry->overtaken)
        return young_price;
    return standing > stale_standing ? stale_price : 1;
}

/* Between counting mutants, which lets slow entries take over, and counting work, which starves
 * the long ones that lie deepest. */
static double effort_of(TurnCost cost) {
    uint64_t work_each = cost.mutation_work / MAX(cost.mutants, 1);
    return (double)(MAX(cost.mutants, 1) << bit_length(work_each) / 2);
}

void schedule_charge(Schedule *schedule, Entry *entry, TurnCost cost) {
    LaneAccount *account = &schedule->lanes[entry->lane];
    double price = price_of(schedule, entry);
    account->work += (double)cost.work;
    if (!schedule->out_of_turn) account->pass += (double)(cost.work + 1) * price / account->share;

    double effort = effort_of(cost);
    if (STRONG_LANES >> entry->lane & 1) schedule->effort += effort;
    if (entry->overtaken) effort *= overtaken_factor;
    if (!entry->retired) queue_add_effort(&account->queue, entry, effort);
}

void schedule_reward(Schedule *schedule, const Entry *parent, uint32_t lanes) {
    for (QueueId lane = 0; lane < QUEUE_COUNT; lane++)
        schedule->lanes[parent->lane].finds[lane] += lanes >> lane & 1;
}
