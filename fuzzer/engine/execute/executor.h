/* Runs one input through the target, and leaves what it reported in the coverage map.
 *
 * A crash, a leak or a timeout never returns: the process ends and the recorder tells why. */
#pragma once

#include "fuzzer/engine/execute/abandon.h"
#include "fuzzer/engine/execute/coverage_switch.h"
#include "fuzzer/engine/execute/fork_server.h"
#include "fuzzer/engine/execute/harness.h"
#include "fuzzer/engine/execute/run_timer.h"
#include "fuzzer/engine/execute/run_view.h"
#include "fuzzer/engine/policy/settings.h"

/* The persistent loop of a fork server's present child. */
typedef struct {
    uint32_t count; /* its turns in all; 0 until the child reaches it */
    uint32_t turns_left;
    /* The step budget and the faults are for inputs, so they wait here until the loop begins. */
    bool is_awaited;
    uint64_t max_steps;
    uint32_t fault_count;
} Loop;

typedef struct {
    CoverageMap *map; /* the rest of the engine reaches the map only through this */
    RunView last_run;
    Recorder *recorder;
    Harness harness;      /* NULL: a program with its own main */
    bool guards_input;    /* a harness that writes to its input has failed */
    bool logs_guest_only; /* a logged run leaves out the host's comparisons */
    uint8_t *copy;
    HeapWatch heap;
    ForkServer server;
    Loop loop;
    CoverageSwitch coverage;
    RunTimer timer;
    uint64_t work_per_step;
    uint64_t max_steps;           /* the user's; the map may have a lower budget */
    void (*volatile chore)(void); /* if set, it is called before a run; a signal may set it */
} Executor;

/* For the target's calls, which bring no argument of ours: the executor that this process has
 * started, if any, and whether its runs begin with coverage switched off. */
extern Executor *own_executor __attribute__((visibility("hidden")));
extern bool starts_without_coverage __attribute__((visibility("hidden")));

Executor *executor_create(Arena *arena, Recorder *recorder, size_t largest_input);

/* Call in each process, when the target is ready. */
void executor_start(Executor *executor, Harness harness, const Settings *settings);

/* The faults for all runs from now on. NULL for none. */
static inline void executor_plan_faults(Executor *executor, const FaultPlan *plan) {
    if (plan)
        executor->map->faults.plan = *plan;
    else
        executor->map->faults.plan.count = 0;
}

/* Whether the last run, which need not have ended, stopped at a budget that was below the user's. A
 * guest that does not ask whether its steps are spent goes on far past that. */
static inline bool spent_short_budget(const CoverageMap *map, uint64_t max_steps) {
    return map->max_steps != max_steps && map->run.steps > map->max_steps &&
           map->run.steps < 2 * map->max_steps;
}

/* Unless it is empty, the input must have COPY_SLACK bytes after it, as an arena_input has. */
const RunView *execute(Executor *executor, Bytes input, Logging logging);

/* During a run: forgets all that it has done so far. */
void executor_restart_run(Executor *executor);

/* Clears the map after a run that is not going to be judged. */
void executor_discard_run(Executor *executor);

/* Empties the slots, so that every mark is written and judged again when it next fires. This also
 * mends a slot that a race or a death left half written. */
void executor_reset_slots(Executor *executor);
