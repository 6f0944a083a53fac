#include "fuzzer/frontends/libfuzzer/ending.h"

#include <sha1.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fuzzer/base/limits.h"
#include "fuzzer/base/text.h"
#include "fuzzer/campaign/failure/failure_text.h"
#include "fuzzer/campaign/failure/fault_text.h"
#include "fuzzer/campaign/failure/stack.h"
#include "fuzzer/engine/execute/crash_handler.h"
#include "fuzzer/frontends/libfuzzer/log.h"

enum { LONGEST_SHOWN_INPUT = 256 };

FailureKind ending_kind(const Failure *failure) {
    return failure->by_sanitizer || failure->kind == FAILURE_GUEST ? FAILURE_CRASH : failure->kind;
}

int ending_status(const Flags *flags, const Failure *failure) {
    if (failure->by_sanitizer || failure->killed) return failure->status;
    int64_t code = failure->kind == FAILURE_TIMEOUT ? flags->timeout_exitcode
                   : failure->kind == FAILURE_OOM   ? EXIT_OUT_OF_MEMORY
                                                    : flags->error_exitcode;
    return W_EXITCODE((uint8_t)code, 0);
}

/* Earlier stacks in the text are from sanitizer reports that did not end the process. */
static const char *last_stack(const char *text) {
    const char *last = "";
    for (; (text = strstr(text, "    #0 ")); text++) last = text;
    return last;
}

static void report(const Failure *failure, const char *reason, const char *summary) {
    log_line("==%d== ERROR: libFuzzer: %s", getpid(), reason);
    if (failure->kind == FAILURE_GUEST) failure_print_details(log_stream(), failure);
    stack_print_as_sanitizer(log_stream(), last_stack(failure->text));
    log_line("SUMMARY: libFuzzer: %s", summary);
}

static void report_crash(const Failure *failure) {
    if (strstr(failure->text, OWN_SUMMARY CAUSE_INPUT_OVERWRITTEN)) {
        /* The sentence is in two parts because ClusterFuzz looks for it in a binary, and would
         * conclude that the engine can merge in two steps. */
        Path reason = path_format("fuzz target %s its const input", "overwrites");
        report(failure, reason.text, CAUSE_INPUT_OVERWRITTEN);
    } else if (failure->gave_up && WIFEXITED(failure->status)) {
        report(failure, "fuzz target exited", "fuzz target exited");
    } else {
        log_line("INFO: the cause is %s", failure->cause);
        report(failure, "deadly signal", "deadly signal");
    }
}

void ending_report(const Flags *flags, const Failure *failure, uint64_t memory, bool was_printed) {
    if (failure->by_sanitizer || failure->kind == FAILURE_LEAK) {
        if (!was_printed) text_print_lines(log_stream(), failure->text);
    } else if (failure->kind == FAILURE_GUEST) {
        log_line("INFO: the cause is LPC_FINDING: %.*s", MAP_TEXT, failure->guest.text);
        report(failure, "deadly signal", "deadly signal");
    } else if (failure->kind == FAILURE_TIMEOUT) {
        Path reason = path_format("timeout after %ld seconds", flags->timeout);
        report(failure, reason.text, "timeout");
    } else if (failure->kind == FAILURE_OOM) {
        Path used = path_format("out-of-memory (used: %luMb; limit: %ldMb)", memory / MEBIBYTE,
                                flags->rss_limit_mb);
        report(failure, failure->status ? failure->cause : used.text, "out-of-memory");
    } else {
        report_crash(failure);
    }
    for (uint32_t i = 0; i < MIN(failure->guest.fault_count, MOST_FAULTS); i++)
        log_line("INFO: injected: %s", fault_in_words(&failure->guest.faults[i]).text);
}

static void log_base64(Bytes input) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char text[2 * LONGEST_SHOWN_INPUT] = "", *end = text;
    for (size_t at = 0; at < input.size; at += 3) {
        size_t count = MIN(input.size - at, 3);
        uint64_t group = integer_load(input.data + at, count, true) << 8 * (3 - count);
        for (size_t i = 0; i < 4; i++)
            *end++ = (char)(i > count ? '=' : digits[group >> (18 - 6 * i) & 63]);
    }
    log_line("Base64: %s", text);
}

bool artifact_write(const Flags *flags, const char *label, Bytes namesake, Bytes input,
                    Path *path) {
    char hash[SHA1_DIGEST_STRING_LENGTH];
    SHA1Data(namesake.data, namesake.size, hash);
    const char *prefix = *flags->artifact_prefix ? flags->artifact_prefix : "./";
    *path = *flags->exact_artifact_path ? path_format("%s", flags->exact_artifact_path)
                                        : path_format("%s%s-%s", prefix, label, hash);
    Error error;
    bool written = file_write_in_place(path->text, input, &error); /* it may be a device */
    if (written)
        log_line("artifact_prefix='%s'; Test unit written to %s", prefix, path->text);
    else
        log_error(&error);
    if (input.size <= LONGEST_SHOWN_INPUT) log_base64(input);
    return written;
}

void artifact_write_failing(const Flags *flags, FailureKind kind, Bytes input, FaultPlan faults) {
    Path path;
    if (artifact_write(flags, failure_kind_names[kind], input, input, &path))
        artifact_tell_faults(flags, path.text, &faults);
}

void artifact_tell_faults(const Flags *flags, const char *path, const FaultPlan *faults) {
    if (faults->count)
        log_line("INFO: to reproduce it with its faults: %s -faults=%s %s", flags->program,
                 fault_list_text(faults).text, path);
}
