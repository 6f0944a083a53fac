/* A harness's entry: it serves its supervisor or, started directly, runs the files that it is given
 * in this very process, where a debugger sees them. */
#include "fuzzer/cli/driver.h"

#include <stdio.h>

#include "fuzzer/base/limits.h"
#include "fuzzer/base/listing.h"
#include "fuzzer/execute/executor.h"
#include "fuzzer/execute/sanitizer.h"
#include "fuzzer/feedback/judge_marks.h"
#include "fuzzer/supervise/serve.h"

static int run_files(int argc, char **argv, Harness harness) {
    Arena *arena = arena_create();
    Listing files = {0};
    Error error;
    if (!arena || argc < 2) {
        notice("this is a fuzz target: fuzz it with `lpcfuzz run %s`, or give it files to run",
               argv[0]);
        return STATUS_MISUSE;
    }
    for (int i = 1; i < argc; i++)
        if (!listing_add(&files, arena, argv[i], &error)) return error_report(&error);

    Input input = arena_input(arena, files.largest);
    Executor *executor =
        executor_create(arena, recorder_create(arena, files.largest), files.largest);
    executor->harness = harness;
    coverage_map.max_steps = DEFAULT_MAX_STEPS;
    for (size_t i = 0; i < files.list.count; i++) {
        if (!file_read(files.list.items[i].path, &input, &error)) return error_report(&error);
        Verdict verdict = execute(executor, input_bytes(&input), false).verdict;
        marks_discard();
        if (verdict != VERDICT_GUEST_FAILED) continue;
        notice("%s: %s", files.list.items[i].path, coverage_map.finding_text);
        return STATUS_FINDING;
    }
    return STATUS_OK;
}

int lpc_drive(int *argc, char ***argv, Harness harness) {
    if (__msan_unpoison_param) __msan_unpoison_param(2);
    if (LLVMFuzzerInitialize) LLVMFuzzerInitialize(argc, argv);
    sanitizer_enter_engine();
    if (serve_is_awaiting_harness()) serve(harness);
    return run_files(*argc, *argv, harness);
}
