#include "fuzzer/engine/corpus/schedule.h"

#include "fuzzer/engine/policy/tuning.h"

#define FOR_EACH_QUEUE(queue) for (QueueId queue = 0; (queue) < QUEUE_COUNT; (queue)++)

Schedule *schedule_create(Arena *arena, const Settings *settings, const Policy *policy) {
    Schedule *schedule = ARENA_NEW(arena, Schedule, 1);
    *schedule = (Schedule){.arena = arena, .settings = settings, .policy = policy};
    FOR_EACH_QUEUE (queue) schedule->queues[queue].share = queue_rules[queue].share;
    return schedule;
}

/* How many times the usual effort an entry deserves. A program with many new edges has opened a
 * part of the interpreter, and one with a single edge has found a corner of it. */
static unsigned merit_of(const Schedule *schedule, const Entry *entry) {
    const OwnFeatures *edges = entry->own[QUEUE_EDGES];
    return schedule->policy->is_source && edges ? bit_length(edges->count) : 1;
}

/* Effort is the number of mutants, times about the square root of the work of each. Counting only
 * mutants would let slow entries take over, and counting only work would starve the long entries,
 * which reach deepest. A long program reaches no deeper than a short one, so its work counts whole.
 */
static double effort_of(const Schedule *schedule, const Entry *entry, uint64_t mutants,
                        uint64_t work_each) {
    if (!schedule->policy->is_source) return (double)(mutants << bit_length(work_each) / 2);
    return (double)(mutants * (work_each + WORK_PER_PROGRAM)) / PROGRAM_WORK_PER_EFFORT /
           merit_of(schedule, entry);
}

void schedule_add(Schedule *schedule, Entry *entry) {
    /* Programs find edges faster than turns can be given. If the newest always went first, the
     * search would never leave one corner, so each waits as if it had had a turn. */
    if (schedule->policy->is_source && entry->queue == QUEUE_EDGES) {
        entry->effort = effort_of(schedule, entry, SHORTEST_TURN, entry->outcome.cost);
        schedule->strong_effort += entry->effort;
    }
    QueueAccount *account = &schedule->queues[entry->queue];
    /* A queue saves up no turns while it is empty. */
    if (!queue_size(&account->entries))
        account->virtual_time = MAX(account->virtual_time, schedule->virtual_time);
    queue_add(&account->entries, schedule->arena, entry);
}

void schedule_remove(Schedule *schedule, Entry *entry) {
    if (STRONG_QUEUES & QUEUE_BIT(entry->queue)) schedule->strong_effort -= entry->effort;
    queue_remove(&schedule->queues[entry->queue].entries, entry);
}

static double yield(const QueueAccount *account, QueueId of) {
    return account->finds[of] / (account->work + 1);
}

/* A queue that has lately gained entries has one bonus to give, however many it gained. The bonus
 * is divided among the queues whose entries led to those finds, by their finds per unit of work.
 * Noise is found from every queue alike, so it favors none of them. */
static void pay_bonus(Schedule *schedule, QueueId gaining) {
    double finds = 0, yields = 0;
    FOR_EACH_QUEUE (queue) {
        finds += schedule->queues[queue].finds[gaining];
        yields += yield(&schedule->queues[queue], gaining);
    }
    if (finds < LEAST_RECENT_FINDS) return;
    double bonus = YIELD_BONUS * queue_rules[gaining].worth * MIN(finds, 1);
    FOR_EACH_QUEUE (queue)
        schedule->queues[queue].share += bonus * yield(&schedule->queues[queue], gaining) / yields;
}

/* Stops short of the subnormal numbers, whose arithmetic is very slow. */
static double faded(double amount) {
    return amount > 1e-6 ? amount * YIELD_MEMORY : 0;
}

static bool is_of_unfavored_edges(const Schedule *schedule, QueueId queue) {
    return queue_rules[queue].domain == DOMAIN_EDGES &&
           !policy_favors(schedule->policy, QUEUE_EDGES);
}

static void review_shares(Schedule *schedule) {
    FOR_EACH_QUEUE (queue) schedule->queues[queue].share = queue_rules[queue].share;
    FOR_EACH_QUEUE (queue)
        if (settings_use(schedule->settings, MECHANISM_YIELD) &&
            !is_of_unfavored_edges(schedule, queue))
            pay_bonus(schedule, queue);
    FOR_EACH_QUEUE (queue) {
        QueueAccount *account = &schedule->queues[queue];
        if (is_of_unfavored_edges(schedule, queue)) account->share *= UNFAVORED_EDGE_SHARE;
        account->work = faded(account->work);
        FOR_EACH_QUEUE (of) account->finds[of] = faded(account->finds[of]);
    }
}

static const QueueAccount *next_queue(const Schedule *schedule) {
    const QueueAccount *next = NULL;
    FOR_EACH_QUEUE (queue) {
        const QueueAccount *account = &schedule->queues[queue];
        if (queue_size(&account->entries) && (!next || account->virtual_time < next->virtual_time))
            next = account;
    }
    return next;
}

/* An entry that just reached something new is likely one mutation from the next thing. So an entry
 * that has had no turn goes first. After that, half of the turns go to the entry with the least
 * effort, which lets a new one catch up, and half are drawn by age, which keeps it ahead. In an
 * EVEN queue, age does not count. */
static Entry *at_frontier(const Queue *queue, Rng *rng) {
    Entry *least_tried = queue_least_tried(queue);
    if (least_tried->effort == 0 || queue_rules[least_tried->queue].traits & EVEN ||
        rng_one_in(rng, 2))
        return least_tried;
    return queue_at_age(queue, rng_log_below(rng, queue_size(queue)));
}

Entry *schedule_next(Schedule *schedule, Rng *rng) {
    if (++schedule->turns % TURNS_PER_REVIEW == 0) review_shares(schedule);
    bool frontier = settings_use(schedule->settings, MECHANISM_FRONTIER);

    /* A new host edge cannot be noise, so its entry waits for no other queue. */
    const Queue *edges = &schedule->queues[QUEUE_EDGES].entries;
    schedule->is_free_turn =
        frontier && policy_favors(schedule->policy, QUEUE_EDGES) && queue_size(edges) &&
        queue_least_tried(edges)->mutants <
            (uint64_t)FIRST_MUTANTS * merit_of(schedule, queue_least_tried(edges));
    if (schedule->is_free_turn) return queue_least_tried(edges);

    const QueueAccount *account = next_queue(schedule);
    schedule->virtual_time = account->virtual_time;
    const Queue *queue = &account->entries;
    return frontier ? at_frontier(queue, rng)
                    : queue_at_age(queue, rng_below(rng, queue_size(queue)));
}

/* What a queue is charged for each unit of work on this entry. A favored entry that has not yet had
 * the average effort comes at a discount, so a queue that keeps gaining entries gets more turns. An
 * entry that has had far more than the average costs extra. */
static double price_of(const Schedule *schedule, const Entry *entry) {
    if (!settings_use(schedule->settings, MECHANISM_FRONTIER)) return 1;
    size_t entries = 1;
    FOR_EACH_QUEUE (queue)
        if (STRONG_QUEUES & QUEUE_BIT(queue))
            entries += queue_size(&schedule->queues[queue].entries);
    double relative_effort = entry->effort * (double)entries / (schedule->strong_effort + 1);
    if (relative_effort < 1 && policy_favors(schedule->policy, entry->queue)) return YOUNG_PRICE;
    return relative_effort > STALE_EFFORT ? STALE_PRICE : 1;
}

void schedule_charge(Schedule *schedule, Entry *entry, TurnCost cost) {
    QueueAccount *account = &schedule->queues[entry->queue];
    account->work += (double)cost.work;
    if (!schedule->is_free_turn)
        account->virtual_time +=
            (double)(cost.work + 1) * price_of(schedule, entry) / account->share;

    if (entry->retired) return;
    uint64_t mutants = MAX(cost.mutants, 1);
    double effort = effort_of(schedule, entry, mutants, cost.mutation_work / mutants);
    if (entry->is_superseded) effort *= SUPERSEDED_EFFORT;
    if (STRONG_QUEUES & QUEUE_BIT(entry->queue)) schedule->strong_effort += effort;
    queue_add_effort(&account->entries, entry, effort);
}

void schedule_reward(Schedule *schedule, const Entry *parent, QueueSet queues) {
    FOR_EACH_QUEUE (queue) schedule->queues[parent->queue].finds[queue] += queues >> queue & 1;
}
