#include "fuzzer/frontends/cli/takeover.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fuzzer/base/files.h"
#include "fuzzer/campaign/launch/launch.h"
#include "fuzzer/campaign/sandbox/sandbox.h"
#include "fuzzer/campaign/workers/children.h"
#include "fuzzer/campaign/workers/serve.h"
#include "fuzzer/campaign/workers/start_limits.h"
#include "fuzzer/engine/execute/executor.h"
#include "fuzzer/engine/execute/heap_watch.h"
#include "fuzzer/engine/execute/sanitizer.h"
#include "fuzzer/engine/execute/startup.h"
#include "fuzzer/frontends/cli/target_commands.h"
#include "fuzzer/frontends/libfuzzer/front.h"
#include "fuzzer/tools/check/check.h"
#include "fuzzer/tools/check/imports.h"
#include "fuzzer/tools/check/measure.h"
#include "fuzzer/tools/coverage/profiler.h"

/* It is a separate member of the library, so it is there only if the program calls it. */
#pragma weak LLVMFuzzerRunDriver

/* AFL++'s macros leave a byte in these sections; see instrument/cc/afl.c. */
/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
__attribute__((weak)) extern const char __start_lpc_deferred[], __start_lpc_persistent[],
    __start_lpc_starts_off[];
/* NOLINTEND(bugprone-reserved-identifier) */

/* The variable is removed, so that programs which the target starts do not act on it too. */
static const char *take_variable(const char *name) {
    const char *value = getenv(name);
    unsetenv(name);
    return value;
}

/* This comes before the first input, while there is still time to stop. */
static void suggest_sandbox(const Settings *settings) {
    const char *function = settings->sandbox ? NULL : imports_program_starter();
    if (function)
        notice("warning: the target imports %s, so an input may run commands; add --sandbox",
               function);
}

/* The options stay in the environment until the takeover. One that is wrong is refused then. */
void guard_constructors(void) {
    static Settings limits; /* so that LeakSanitizer can reach what it holds */
    if (!getenv(COMMAND_VARIABLE)) return;
    sanitizer_enter_engine();
    limits = settings_default();
    const char *option;
    for (size_t i = 0; (option = getenv(path_format(OPTION_VARIABLE, i).text)); i++)
        option_apply(&limits, option, &(Error){{0}});
    start_guard_begin(&limits);
    sanitizer_enter_target();
}

static int run_command(const char *command) {
    static const struct {
        const char *name;
        int (*run)(const Settings *settings);
    } commands[] = {{"run", command_run},           {"replay", command_replay},
                    {"minimize", command_minimize}, {"merge", command_merge},
                    {"check", check_run},           {"measure", check_measure},
                    {"profile", profiler_run}};
    Settings settings = settings_default();
    Error error;
    const char *option;
    for (size_t i = 0; (option = take_variable(path_format(OPTION_VARIABLE, i).text)); i++)
        if (!option_apply(&settings, option, &error)) return error_report(&error);
    settings.target_arguments = (Words){(const char **)startup.argv + 1, startup.argc - 1};
    if (settings.sandbox && !sandbox_check(&error)) return error_report(&error);
    if (strcmp(command, "run") == 0 || strcmp(command, "check") == 0) suggest_sandbox(&settings);

    children_init();
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(command, commands[i].name) == 0) return commands[i].run(&settings);
    fail(&error, "the target does not know the command %s; build it again with this lpcfuzz",
         command);
    return error_report(&error);
}

void take_over(int argc, char **argv) {
    start_guard_end();
    const char *command = take_variable(COMMAND_VARIABLE);
    startup.argc = argc;
    startup.argv = argv;
    startup.has_harness = LLVMFuzzerRunDriver;
    /* A constructor may have passed __AFL_INIT already. */
    startup.is_deferred = __start_lpc_deferred && !startup.has_harness && !startup.is_set_up;
    startup.has_loop = __start_lpc_persistent;
    if (__start_lpc_starts_off) starts_without_coverage = true;
    if (!command && !startup.has_harness) return;
    heap_watch_excuse_startup();
    if (!command && !libfuzzer_needs_supervisor()) return;
    if (_setjmp(startup.constructor)) return;

    sanitizer_enter_engine();
    if (!command) libfuzzer_supervise();
    int status = run_command(command);
    fflush(NULL);
    _exit(status);
}

int lpc_drive(int *argc, char ***argv, Harness harness) {
    if (__msan_unpoison_param) __msan_unpoison_param(2);
    if (LLVMFuzzerInitialize) LLVMFuzzerInitialize(argc, argv);
    sanitizer_enter_engine();
    if (serve_is_awaiting_harness()) serve(harness);
    int status = libfuzzer_drive(*argc, *argv, harness);
    sanitizer_enter_target();
    return status;
}
