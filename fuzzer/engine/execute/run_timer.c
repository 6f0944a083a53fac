#include "fuzzer/engine/execute/run_timer.h"

#include <sys/param.h>
#include <sys/resource.h>

static ThreadUsage thread_usage(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    return (ThreadUsage){clock_now(), clock_read(CLOCK_THREAD_CPUTIME_ID), usage.ru_nivcsw};
}

void run_timer_start(RunTimer *timer, bool is_enabled) {
    *timer = (RunTimer){is_enabled, .reviewed = clock_now()};
}

void run_timer_review(RunTimer *timer) {
    double now = clock_now();
    double seconds_each = (now - timer->reviewed) / RUNS_PER_TIMER_REVIEW;
    timer->usual_seconds += (seconds_each - timer->usual_seconds) / REMEMBERED_TIMER_REVIEWS;
    timer->reviewed = now;
    timer->is_timing = timer->usual_seconds > LEAST_TIMED_SECONDS || now < timer->timing_until;
    if (timer->is_timing && now - timer->usage.moment > USAGE_SECONDS)
        timer->usage = thread_usage();
}

static bool is_far_more(double seconds, uint64_t counted) {
    return seconds > SECONDS_PER_WORK * (double)MAX(LEAST_TIMED_WORK, TIMER_DOUBT * counted);
}

/* Time that another process took is not the input's. If the thread has been preempted at all, any
 * time off the processor may be that. */
uint64_t run_timer_uncounted_work(RunTimer *timer, uint64_t counted) {
    double seconds = MIN(timer->seconds, MOST_TIMED_SECONDS);
    if (!is_far_more(seconds, counted)) return 0;
    ThreadUsage before = timer->usage, now = timer->usage = thread_usage();
    if (now.preemptions != before.preemptions)
        seconds -= (now.moment - before.moment) - (now.cpu_seconds - before.cpu_seconds);
    if (!is_far_more(seconds, counted)) return 0;
    timer->timing_until = MAX(timer->timing_until, now.moment + TIMING_PER_SLOW_SECOND * seconds);
    return (uint64_t)(seconds / SECONDS_PER_WORK) - counted;
}
