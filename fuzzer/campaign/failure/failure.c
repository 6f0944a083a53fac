#include "fuzzer/campaign/failure/failure.h"

#include <bsd/string.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/base/signal_name.h"
#include "fuzzer/campaign/failure/block_description.h"
#include "fuzzer/engine/execute/crash_handler.h"
#include "instrument/modules.h"

enum { NEAR_NULL = 1 << 16 }; /* Linux maps nothing below this */

const char *const failure_kind_names[FAILURE_KINDS] = {"crash", "timeout", "oom", "leak", "guest"};

/* The target may have written over the terminators. */
static void capture_panic(Panic *copy, const Panic *panic) {
    *copy = *panic;
    copy->file[sizeof copy->file - 1] = copy->message[sizeof copy->message - 1] = '\0';
}

void failure_capture(Failure *failure, FailureKind kind, const Recorder *recorder,
                     const CoverageMap *map) {
    *failure = (Failure){.kind = kind,
                         .has_edges = modules_edge_count(map),
                         .time = clock_now(),
                         .executions = recorder->executions};
    if (kind != FAILURE_GUEST)
        bytes_move(failure->text, recorder->text, MIN(recorder->text_size, RECORDER_TEXT));
    block_description_move_up(failure->text);
    guest_trace_capture(&failure->guest, map);
    failure->panicked = kind == FAILURE_CRASH && map->run.panicked;
    if (failure->panicked) capture_panic(&failure->panic, &map->panic);
    uint32_t faults = failure->guest.fault_count;
    failure->in_faulted_step = faults && map->faults.injected[faults - 1].steps == map->run.steps;
}

static FaultPlan faults_of(const GuestTrace *guest, bool by_context) {
    FaultPlan plan = {.count = MIN(guest->fault_count, MOST_FAULTS)};
    for (uint32_t i = 0; i < plan.count; i++)
        plan.faults[i] = by_context ? guest->faults[i].by_context : guest->faults[i].by_name;
    return plan;
}

FaultPlan failure_faults_by_name(const Failure *failure) {
    return faults_of(&failure->guest, false);
}

FaultPlan failure_faults_by_context(const Failure *failure) {
    return faults_of(&failure->guest, true);
}

const char *failure_last_fault(const Failure *failure) {
    uint32_t count = MIN(failure->guest.fault_count, MOST_FAULTS);
    return count ? failure->guest.faults[count - 1].by_name.name : NULL;
}

/* A target may give up for lack of memory. After any other fault, such as a collection, that is a
 * sign of a bug. */
static bool gave_up_for_memory(const Failure *failure) {
    const char *name = failure_last_fault(failure);
    return failure->gave_up && name && strstr(name, "alloc");
}

/* On its way out a target may reach more fault points, as it words its message. */
bool failure_is_exit_at_fault(const Failure *failure) {
    return failure->in_faulted_step && gave_up_for_memory(failure) && WIFEXITED(failure->status);
}

bool failure_is_abort_at_fault(const Failure *failure) {
    return failure->guest.ended_at_fault && gave_up_for_memory(failure) &&
           WIFSIGNALED(failure->status) && WTERMSIG(failure->status) == SIGABRT &&
           !strstr(failure->text, ABORT_MESSAGE);
}

bool failure_is_null_at_fault(const Failure *failure) {
    if (!failure->guest.ended_at_fault || failure->kind != FAILURE_CRASH) return false;
    const char *access = strstr(failure->text, BAD_ADDRESS "0x");
    return access ? strtoull(access + strlen(BAD_ADDRESS), NULL, 16) < NEAR_NULL
                  : strstr(failure->cause, "null pointer") != NULL;
}

/* Copies what follows `marker` in the text, up to any of `stops`. */
static bool cause_after(Failure *failure, const char *text, const char *marker, const char *stops) {
    const char *start = text ? strstr(text, marker) : NULL;
    if (!start) return false;
    start += strlen(marker);
    snprintf(failure->cause, sizeof failure->cause, "%.*s", (int)strcspn(start, stops), start);
    return true;
}

/* ThreadSanitizer's causes have several words, as in "data race (/path/to/module+0x1d1)". */
static bool read_summary(Failure *failure) {
    const char *summary = strstr(failure->text, "SUMMARY: ");
    if (!cause_after(failure, summary, "ThreadSanitizer: ", "(/\n"))
        return cause_after(failure, summary, "Sanitizer: ", " \n");
    char *end = failure->cause + strlen(failure->cause);
    while (end > failure->cause && end[-1] == ' ') *--end = '\0';
    return true;
}

static bool read_report(Failure *failure) {
    static const char *const out_of_memory[] = {"out-of-memory", "allocation-size-too-big",
                                                "rss-limit-exceeded"};
    const char *text = failure->text;
    if (strstr(text, "LeakSanitizer: detected memory leaks")) {
        failure->kind = FAILURE_LEAK;
        strlcpy(failure->cause, "memory leak", sizeof failure->cause);
        return true;
    }
    if (!cause_after(failure, text, "runtime error: ", "\n") &&
        !cause_after(failure, text, OWN_SUMMARY, "\n") && !read_summary(failure))
        return false;
    for (size_t i = 0; i < COUNT_OF(out_of_memory); i++)
        if (strstr(failure->cause, out_of_memory[i])) failure->kind = FAILURE_OOM;
    return true;
}

bool status_is_from_outside(int status) {
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return number == SIGKILL || number == SIGTERM;
}

void failure_classify(Failure *failure, int status, bool reported) {
    /* A stack overflow is explained even if the target's own handler has ended the process. */
    bool is_explained = (reported || strstr(failure->text, OWN_SUMMARY)) && read_report(failure);
    const char *message = strstr(failure->text, ABORT_MESSAGE);
    if (message) assertion_read(&failure->assertion, message + strlen(ABORT_MESSAGE));
    failure->status = status;
    failure->by_sanitizer =
        reported && failure->kind != FAILURE_LEAK && !strstr(failure->text, OWN_SUMMARY);
    if (is_explained) return;
    if (!WIFSIGNALED(status)) {
        snprintf(failure->cause, sizeof failure->cause, "exit with status %d", WEXITSTATUS(status));
        failure->gave_up = true;
        return;
    }
    int number = WTERMSIG(status);
    snprintf(failure->cause, sizeof failure->cause, "SIG%s", signal_name(number));
    failure->killed = status_is_from_outside(status);
    failure->gave_up = number == SIGABRT || number == SIGILL || number == SIGTRAP;
}
