#include "fuzzer/supervise/serve.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "fuzzer/base/limits.h"
#include "fuzzer/execute/last_words.h"
#include "fuzzer/execute/sanitizer.h"
#include "fuzzer/execute/startup.h"
#include "fuzzer/supervise/family.h"
#include "instrument/modules.h"

/* It must survive the way through the target's main, which abandons the supervisor's stack. */
static Worker self;
static Settings settings;
static Path input_file;

static void redirect_output(int file) {
    fflush(NULL);
    dup2(file, STDOUT_FILENO);
    dup2(file, STDERR_FILENO);
}

static void redirect_to_nothing(bool input, bool output) {
    int nothing = open("/dev/null", O_RDWR);
    if (input) dup2(nothing, STDIN_FILENO);
    if (output) redirect_output(nothing);
    if (nothing > STDERR_FILENO) close(nothing);
}

static _Noreturn void refuse(const char *reason) {
    self.recorder->text_size = 0;
    recorder_write(self.recorder, reason);
    self.recorder->phase = PHASE_REFUSED;
    _exit(EXIT_FAILURE);
}

void serve_begin(const Worker *worker) {
    self = *worker;
    settings = *worker->plan.settings;
    input_file =
        path_format("%s/input-%d%s", worker->plan.scratch, worker->output, settings.suffix);
    family_restore_signals();
    /* A harness may spend time on explaining an input that is being looked at. */
    if (self.plan.role == ROLE_REPLAY && self.plan.output != OUTPUT_DROPPED)
        setenv("LPCFUZZ_REPLAY", "1", true);
    redirect_to_nothing(true, false);
    if (self.plan.output != OUTPUT_SHOWN) redirect_output(self.output);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (!map_adopt(self.map)) refuse("cannot share the coverage map");
    /* A sanitizer's report reaches the user through the recorder, with symbols. */
    if (__sanitizer_set_report_fd)
        __sanitizer_set_report_fd((void *)(intptr_t)open("/dev/null", O_WRONLY));
    coverage_map.max_steps = 0; /* the budget is for inputs, not for the guest's start-up */
    last_words_listen(self.recorder, startup.has_harness);
    if (startup.has_harness) startup_enter_main();
    serve(NULL);
}

bool serve_is_awaiting_harness(void) {
    return self.arena;
}

static void prepare_executor(Executor *executor, Harness harness) {
    Error error;
    executor->harness = harness;
    executor->heap.always = self.plan.role == ROLE_REPLAY;
    heap_watch_start(&executor->heap, self.recorder, settings.max_rss_mb * MEBIBYTE);
    if (!harness && !fork_server_start(&executor->server, input_file.text, &error))
        refuse(error.text);
}

static _Noreturn void replay_on_request(Search *search) {
    search->only_replays = true;
    for (;;) {
        search_replay_inbox(search);
        kill(getppid(), SIGCHLD);
        sem_wait(&self.channel->inbox_bell);
    }
}

void serve(Harness harness) {
    sanitizer_enter_engine();
    /* Not before: no input is to blame for what LLVMFuzzerInitialize leaks. */
    sanitizer_excuse_leaks(false);
    modules_add_extra_counters();
    if (!modules_edge_count(&coverage_map))
        refuse("none of its code is instrumented; compile it with lpcfuzz-cc");
    if (self.plan.output == OUTPUT_DROPPED) redirect_to_nothing(false, true);
    prepare_executor(self.search->executor, harness);
    coverage_map.max_steps = settings.max_steps;
    search_recover(self.search);
    self.recorder->phase = PHASE_ENGINE;

    if (self.plan.role == ROLE_REPLAY) replay_on_request(self.search);
    search_run(self.search);
    self.recorder->phase = PHASE_FINISHED;
    _exit(EXIT_SUCCESS);
}
