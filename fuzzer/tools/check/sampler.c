#include "fuzzer/tools/check/sampler.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/engine/execute/crash_handler.h"
#include "fuzzer/engine/execute/sanitizer.h"

#define SIGNAL_SAMPLE_TIME (SIGNAL_SAMPLE_STACK - 1)

/* The kernel looks at a CPU timer only once a tick, which is 1 to 10 ms. With a far shorter period
 * every tick gives a sample, even in a forked child that lives for less than one tick. */
static const double timer_period = 10e-6;

/* Neither a signal handler nor the fork server's hook takes an argument of ours. */
static Sampler *active;
static const Recorder *recorder;
static void (*earlier_prepare_child)(void);

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *argument) {
    Sample *sample = argument;
    int interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
    if (interrupted) sample->depth = 0; /* what came before is the signal handler */
    /* A return address belongs to the line after the call. */
    if (address) sample->frames[sample->depth++] = address - !interrupted;
    return sample->depth < MOST_SAMPLED_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* It uses the unwind tables, since the system's libraries have no frame pointers. */
static void on_tick(int number, siginfo_t *info, void *context) {
    (void)number, (void)context;
    if (recorder->phase != PHASE_RUNNING) return;
    /* The fork server and its child may both be here at once. */
    size_t index = __atomic_fetch_add(&active->count, 1, __ATOMIC_RELAXED);
    if (index >= MOST_SAMPLES) return;
    int saved_errno = errno;
    Sample *sample = &active->samples[index];
    sanitizer_enter_engine();
    _Unwind_Backtrace(add_frame, sample);
    sanitizer_enter_target();
    sample->label = active->label;
    /* A system call that lasts for several ticks gets only one signal, when it returns. */
    sample->ticks =
        MAX(1, (unsigned)(info->si_overrun * timer_period / active->tick_seconds + 0.5));
    errno = saved_errno;
}

static void start_timer(void) {
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGNAL_SAMPLE_TIME};
    event._sigev_un._tid = (pid_t)syscall(SYS_gettid);
    struct itimerspec times = {clock_duration(timer_period), clock_duration(timer_period)};
    timer_t timer;
    if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) == 0)
        timer_settime(timer, 0, &times, NULL);
}

/* A forked child inherits the handler, but not the timer. */
static void prepare_child(void) {
    if (earlier_prepare_child) earlier_prepare_child();
    start_timer();
}

void sampler_start(Sampler *sampler, Executor *executor) {
    struct timespec tick;
    struct sigaction present,
        ours = {.sa_sigaction = on_tick, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    if (sigaction(SIGNAL_SAMPLE_TIME, NULL, &present) != 0 || present.sa_handler != SIG_DFL ||
        clock_getres(CLOCK_MONOTONIC_COARSE, &tick) != 0)
        return;
    active = sampler;
    recorder = executor->recorder;
    sampler->tick_seconds = clock_seconds(tick);
    earlier_prepare_child = executor->server.prepare_child;
    executor->server.prepare_child = prepare_child;
    if (sigaction(SIGNAL_SAMPLE_TIME, &ours, NULL) == 0) start_timer();
}
