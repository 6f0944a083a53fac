#include "fuzzer/engine/execute/abandon.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <unistd.h>

#include "instrument/host_stack.h"

/* The target's code calls back with no argument of ours. */
bool has_abandoned_run;
static jmp_buf way_out;
static pthread_t harness_thread;

/* A guest on another thread cannot be left by a jump, so its run ends as a timeout. */
static void leave_harness(void) {
    if (!pthread_equal(pthread_self(), harness_thread)) return;
    coverage_map.run.has_error = has_abandoned_run = true;
    _longjmp(way_out, 1);
}

static void leave_program(void) {
    coverage_map.run.has_error = true;
    _exit(EXIT_SUCCESS);
}

void abandon_install(Harness harness) {
    harness_thread = pthread_self();
    coverage_map.abandon_run = harness ? leave_harness : leave_program;
}

int call_abandonably(Harness harness, const uint8_t *data, size_t size) {
    /* Unwinders stop at a null return address, whether they follow frame pointers or tables. */
    volatile Frame *frame = __builtin_frame_address(0);
    Frame link = *frame;
    frame->caller = NULL;
    frame->return_address = 0;
    int result = _setjmp(way_out) ? 0 : harness(data, size);
    *frame = link;
    return result;
}

void retire_if_abandoned(Recorder *recorder) {
    if (!has_abandoned_run) return;
    recorder->phase = PHASE_RETIRED;
    _exit(EXIT_SUCCESS);
}
