#include "fuzzer/tools/check/slowness.h"

#include <string.h>

#include "fuzzer/engine/execute/startup.h"

static const double most_of_the_time = 0.5;

/* If the entries alone run this many times as fast as the campaign did, they are not the cause. */
static const double unexplained_factor = 10;

const WaitName wait_names[WAIT_KINDS] = {
    [WAIT_OTHER] = {"other", "waiting in the kernel"},
    [WAIT_SLEEP] = {"sleep", "waiting in a sleep"},
    [WAIT_THREAD] = {"thread", "waiting for another thread"},
    [WAIT_CHILD] = {"child", "waiting for a child process"},
    [WAIT_IO] = {"io", "waiting for input or output"},
};

static Slowness explain_waiting(const TimeProfile *time) {
    return (Slowness){"waiting",
                      path_format("%.0f%% of a run is spent %s", 100 * time->waiting_share,
                                  wait_names[time->wait_kind].phrase),
                      "Under LPC_FUZZ, skip sleeps and timeouts, keep files in memory, and do the "
                      "work on the calling thread."};
}

static const char *advice_for_start_up(const Facts *facts) {
    if (startup.has_loop || startup.is_deferred)
        return "Do it once, before __AFL_INIT, and give __AFL_LOOP a count of thousands.";
    if (!startup.has_harness)
        return "Each input starts a process and runs main. Write a harness, and set up once in "
               "LLVMFuzzerInitialize.";
    /* An interpreter without edges, such as CPython, is not the user's to build. */
    if (!facts->total_edges)
        return "Do it once, before fuzzing begins, and not in the function that takes the input.";
    return "Do it once, in LLVMFuzzerInitialize. If each input needs a fresh interpreter, build "
           "it with -flpc-heap, and save and restore it with <lpcfuzz/heap.h>.";
}

static Slowness explain_start_up(const Facts *facts) {
    const StartUp *start_up = &facts->time.start_up;
    Path where = {""};
    if (start_up->calls)
        where = path_format(", and %.0f%% of that is in %s", 100 * start_up->calls_share,
                            start_up->calls);
    return (Slowness){
        "start-up",
        path_format("start-up dominates: %s takes %.0f%% of the time of an entry%s",
                    start_up->is_of_empty_input ? "the empty input" : "a single newline",
                    100 * start_up->share, where.text),
        advice_for_start_up(facts)};
}

static const char *advice_for(const SampledFunction *function) {
    if (function->origin && strcmp(function->origin, "sanitizer") == 0)
        return "That is the sanitizer's work. Allocate and copy less for each input, or fuzz a "
               "build without it and replay the corpus in this one.";
    if (function->origin && strcmp(function->origin, "lpcfuzz") == 0)
        return "That is the cost of feedback. If the caller's coverage does not matter, mark it "
               "__attribute__((no_sanitize(\"coverage\"))).";
    return "The cost depends on the input. Bound that work under LPC_FUZZ, or lower --max-len, or "
           "--max-steps if it is the guest's.";
}

static Slowness explain_hottest(const HotFunction *hot) {
    Path caller = {""};
    if (hot->caller) caller = path_format(", called by %s", hot->caller);
    return (Slowness){NULL,
                      path_format("%.0f%% of a run is in %s%s", 100 * hot->share,
                                  hot->function.name, caller.text),
                      advice_for(&hot->function)};
}

static Slowness explain_other_inputs(const TimeProfile *time) {
    return (Slowness){NULL,
                      path_format("its entries alone run at %.0f a second, so they are not the "
                                  "cause",
                                  1 / time->run_seconds),
                      "The time goes to inputs that were not kept, to restarts after failures, to "
                      "a custom mutator or to other programs on the machine. A lower --timeout "
                      "makes lpcfuzz run keep the slow inputs."};
}

Slowness slowness_explain(const Facts *facts) {
    const TimeProfile *time = &facts->time;
    if (time->runs && facts_show_slowness(facts) &&
        facts_speed(facts) * time->run_seconds * unexplained_factor < 1)
        return explain_other_inputs(time);
    if (time->waiting_share >= most_of_the_time) return explain_waiting(time);
    if (start_up_dominates(&time->start_up)) return explain_start_up(facts);
    if (time->functions.count) return explain_hottest(time->functions.items);
    return (Slowness){NULL, path_format("no function stands out in %lu samples", time->samples),
                      "Profile lpcfuzz replay on the corpus with a tool such as perf."};
}
