#include "fuzzer/tools/check/time_profile.h"

#include <string.h>

#include "fuzzer/campaign/failure/symbolizer.h"
#include "fuzzer/engine/execute/startup.h"

enum { FEWEST_SAMPLES = 20, FEWEST_START_UP_SAMPLES = 5, FEWEST_POLLS = 10 };
enum { MOST_FUNCTIONS = 5, DEEPEST_CALL = 3 };

static const double least_function_share = 0.03, least_call_share = 0.1;

/* A node of the call tree. The root stands for no function. */
typedef struct Call {
    SampledFunction function;
    double entry_ticks, start_up_ticks;
    ARRAY(struct Call) callees;
} Call;

static bool same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static Call *find_callee(Arena *arena, Call *caller, SampledFunction function) {
    size_t i = 0;
    while (i < caller->callees.count &&
           !same_text(caller->callees.items[i].function.name, function.name))
        i++;
    if (i == caller->callees.count)
        ARRAY_PUSH(arena, &caller->callees, (Call){.function = function});
    return &caller->callees.items[i];
}

static void count_calls(Arena *arena, Call *call, const CallChain *chain, const Sample *sample) {
    for (size_t depth = 0;; depth++) {
        *(sample->label == TIMED_ENTRIES ? &call->entry_ticks : &call->start_up_ticks) +=
            sample->ticks;
        if (depth == chain->count || depth > DEEPEST_CALL) return;
        call = find_callee(arena, call, chain->items[depth]);
    }
}

static void count_function(TimeProfile *profile, Arena *arena, const CallChain *chain,
                           double share) {
    HotFunction hot = {.function = chain->items[chain->count - 1]};
    if (hot.function.origin && chain->count > 1) hot.caller = chain->items[chain->count - 2].name;
    size_t i = 0;
    while (i < profile->functions.count &&
           !(same_text(profile->functions.items[i].function.name, hot.function.name) &&
             same_text(profile->functions.items[i].caller, hot.caller)))
        i++;
    if (i == profile->functions.count) ARRAY_PUSH(arena, &profile->functions, hot);
    profile->functions.items[i].share += share;
}

static int hottest_function_first(const void *a, const void *b) {
    double first = ((const HotFunction *)a)->share, second = ((const HotFunction *)b)->share;
    return (first < second) - (first > second);
}

static int hottest_call_first(const void *a, const void *b) {
    double first = ((const Call *)a)->entry_ticks, second = ((const Call *)b)->entry_ticks;
    return (first < second) - (first > second);
}

static void keep_hottest_functions(TimeProfile *profile) {
    ARRAY_SORT(&profile->functions, hottest_function_first);
    size_t kept = 0;
    while (kept < MIN(profile->functions.count, MOST_FUNCTIONS) &&
           profile->functions.items[kept].share >= least_function_share)
        kept++;
    profile->functions.count = kept;
}

/* NOLINTNEXTLINE(misc-no-recursion): the tree ends at DEEPEST_CALL */
static void list_calls(TimeProfile *profile, Arena *arena, Call *caller, unsigned depth,
                       double share_per_tick) {
    ARRAY_SORT(&caller->callees, hottest_call_first);
    for (size_t i = 0; i < caller->callees.count; i++) {
        Call *call = &caller->callees.items[i];
        HotCall hot = {call->function, depth, call->entry_ticks * share_per_tick};
        if (hot.share < least_call_share) return;
        ARRAY_PUSH(arena, &profile->calls, hot);
        list_calls(profile, arena, call, depth + 1, share_per_tick);
    }
}

/* NULL if it calls nothing. */
static const Call *costliest_in_start_up(const Call *caller) {
    const Call *found = NULL;
    for (size_t i = 0; i < caller->callees.count; i++) {
        const Call *call = &caller->callees.items[i];
        if (!found || call->start_up_ticks > found->start_up_ticks) found = call;
    }
    return found;
}

/* Follows the costliest call inwards, for as long as it has a good part of its caller's time. */
static void locate_start_up(StartUp *start_up, Arena *arena, const Call *root) {
    const Call *call = costliest_in_start_up(root), *callee;
    if (!call || root->start_up_ticks < FEWEST_START_UP_SAMPLES) return;
    Path calls = path_format("%s", call->function.name);
    for (bool is_outermost = true; (callee = costliest_in_start_up(call)); is_outermost = false) {
        if (callee->start_up_ticks < call->start_up_ticks * (is_outermost ? 0.25 : 0.75)) break;
        /* All the time is under the harness, so its name is needed only if no other follows. */
        calls = is_outermost ? path_format("%s", callee->function.name)
                             : path_format("%s > %s", calls.text, callee->function.name);
        call = callee;
    }
    start_up->calls = arena_strdup(arena, calls.text);
    start_up->calls_share = call->start_up_ticks / root->start_up_ticks;
}

static bool is_usable(const Sample *sample) {
    return sample->ticks && sample->depth && sample->label < TIMED_KINDS;
}

/* They are unknown for a very deep stack, and for a harness with no instrumented code, such as
 * Python's. In a program with its own main, such a stack is the cost of its process. */
static bool shows_outer_calls(const Sample *sample, const CallChain *chain) {
    return sample->depth < MOST_SAMPLED_FRAMES && !(chain->items->origin && startup.has_harness);
}

static uint64_t count_entry_ticks(const Sampler *sampler) {
    uint64_t ticks = 0;
    for (size_t i = 0; i < MIN(sampler->count, MOST_SAMPLES); i++) {
        const Sample *sample = &sampler->samples[i];
        if (is_usable(sample) && sample->label == TIMED_ENTRIES) ticks += sample->ticks;
    }
    return ticks;
}

/* Time that the target spent queuing for a core is left out, so a busy machine hides no wait. */
static double measure_waiting(const Timing *timing, uint64_t ticks) {
    if (timing->waits.polls < FEWEST_POLLS || !timing->waits.blocked) return 0;
    double of_wall_clock = (double)timing->waits.blocked / (double)timing->waits.polls;
    if (!timing->sampler->tick_seconds) return of_wall_clock;
    double blocked = of_wall_clock * timing->times[TIMED_ENTRIES].seconds;
    double computing = (double)ticks * timing->sampler->tick_seconds;
    return blocked > 0 ? blocked / (blocked + computing) : 0;
}

static void add_samples(TimeProfile *profile, Arena *arena, const Sampler *sampler) {
    const Sample *first = sampler->samples, *end = first + MIN(sampler->count, MOST_SAMPLES);
    if (profile->samples < FEWEST_SAMPLES) return;

    SampleNamer namer = {.arena = arena};
    for (const Sample *sample = first; sample < end; sample++)
        if (is_usable(sample)) sample_names_request(&namer, sample);
    symbolizer_run();

    Call root = {0};
    double share_per_tick = (1 - profile->waiting_share) / (double)profile->samples;
    for (const Sample *sample = first; sample < end; sample++) {
        if (!is_usable(sample)) continue;
        CallChain chain = sample_names(&namer, sample);
        count_calls(arena, &root, shows_outer_calls(sample, &chain) ? &chain : &(CallChain){0},
                    sample);
        if (sample->label == TIMED_ENTRIES)
            count_function(profile, arena, &chain, sample->ticks * share_per_tick);
    }
    profile->lacks_names = namer.lacks_names;
    keep_hottest_functions(profile);
    list_calls(profile, arena, &root, 0, share_per_tick);
    locate_start_up(&profile->start_up, arena, &root);
}

static StartUp measure_start_up(const Timing *timing, double run_seconds) {
    double empty = run_times_mean(timing->times[TIMED_EMPTY]);
    double newline = run_times_mean(timing->times[TIMED_NEWLINE]);
    /* The empty input is the better evidence, unless the harness has skipped it. */
    StartUp start_up = {.is_of_empty_input = empty >= newline / 4};
    start_up.seconds = start_up.is_of_empty_input ? empty : newline;
    start_up.share = run_seconds > 0 ? MIN(start_up.seconds / run_seconds, 1.0) : 0;
    return start_up;
}

TimeProfile time_profile_make(const Timing *timing, Arena *arena) {
    TimeProfile profile = {.runs = timing->times[TIMED_ENTRIES].runs,
                           .run_seconds = run_times_mean(timing->times[TIMED_ENTRIES]),
                           .wait_kind = waits_commonest(&timing->waits)};
    profile.samples = count_entry_ticks(timing->sampler);
    profile.waiting_share = measure_waiting(timing, profile.samples);
    profile.start_up = measure_start_up(timing, profile.run_seconds);
    add_samples(&profile, arena, timing->sampler);
    return profile;
}
