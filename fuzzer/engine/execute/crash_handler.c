#include "fuzzer/engine/execute/crash_handler.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

#include "fuzzer/base/files.h"
#include "fuzzer/engine/execute/sanitizer.h"
#include "fuzzer/engine/execute/startup.h"
#include "instrument/loaded_objects.h"

enum { MOST_FRAMES = 128, SIGNAL_STACK_SIZE = 1 << 17, STACK_REACH = 1 << 16 };

typedef struct {
    uintptr_t frames[MOST_FRAMES]; /* innermost first */
    size_t count;
} Stack;

/* Where glibc leaves the text of a failed assertion, or of a failed check of its heap. */
typedef struct {
    unsigned size;
    char text[];
} AbortMessage;

/* Signal handlers and the sanitizers' callbacks take no argument of ours. */
static Recorder *recorder;
static pid_t listener;
static Path executable;
static Stack sampled;
static AbortMessage *const *abort_message;
static void (*death_callback)(int status);

/* A process that the target forked shares the recorder, but its death is not a finding. */
static bool is_watched(void) {
    return recorder && (getpid() == listener || (!startup.has_harness && getppid() == listener));
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *argument) {
    Stack *stack = argument;
    int interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
    if (interrupted) stack->count = 0; /* what came before is the signal handler */
    /* A return address belongs to the line after the call. */
    if (address) stack->frames[stack->count++] = address - !interrupted;
    return stack->count < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static Stack capture_stack(void) {
    Stack stack = {.count = 0};
    _Unwind_Backtrace(add_frame, &stack);
    return stack;
}

/* Writes a line such as "#3 0x55d1  (/path/to/module+0x1d1)" for each frame. This runs in signal
 * handlers, where printf is not safe. */
static void write_stack(const Stack *stack) {
    for (size_t i = 0; i < stack->count; i++) {
        LoadedObject module;
        if (!loaded_object_at(stack->frames[i], &module)) continue;
        recorder_write_number(recorder, "    #", i, 10);
        recorder_write_number(recorder, " 0x", stack->frames[i], 16);
        recorder_write(recorder, "  (");
        recorder_write(recorder, *module.name ? module.name : executable.text);
        recorder_write_number(recorder, "+0x", stack->frames[i] - module.base, 16);
        recorder_write(recorder, ")\n");
    }
}

/* A real report takes the place of what crash_handler_note wrote. */
static void drop_note(void) {
    if (recorder->is_noted) recorder->text_size = 0;
    recorder->is_noted = false;
}

static void write_report(const char *cause) {
    sanitizer_enter_engine();
    if (cause) {
        recorder_write(recorder, OWN_SUMMARY);
        recorder_write(recorder, cause);
        recorder_write(recorder, "\n");
        recorder->reported = true;
    }
    Stack stack = capture_stack();
    write_stack(&stack);
}

static bool is_stack_overflow(int number, const siginfo_t *info, const ucontext_t *context) {
#ifdef __x86_64__
    uintptr_t stack_pointer = context->uc_mcontext.gregs[REG_RSP];
#else
    uintptr_t stack_pointer = context->uc_mcontext.sp;
#endif
    return number == SIGSEGV &&
           (uintptr_t)info->si_addr + STACK_REACH - stack_pointer < 2 * STACK_REACH;
}

static void write_abort_message(void) {
    if (!abort_message || !*abort_message) return;
    recorder_write(recorder, ABORT_MESSAGE);
    recorder_write(recorder, (*abort_message)->text);
}

/* The kernel gives no address for one that is not canonical. */
static void write_bad_address(const siginfo_t *info) {
    if (info->si_code != SEGV_MAPERR && info->si_code != SEGV_ACCERR) return;
    recorder_write_number(recorder, BAD_ADDRESS "0x", (uintptr_t)info->si_addr, 16);
    recorder_write(recorder, "\n");
}

/* After a call through a bad pointer there is no code to unwind from, so this undoes the call. */
static void return_from_bad_call(mcontext_t *machine, uintptr_t fault) {
    LoadedObject caller;
#ifdef __x86_64__
    const uintptr_t *top = (const uintptr_t *)machine->gregs[REG_RSP];
    if ((uintptr_t)machine->gregs[REG_RIP] != fault || !loaded_object_at(*top, &caller)) return;
    machine->gregs[REG_RIP] = (greg_t)(*top - 1);
    machine->gregs[REG_RSP] += sizeof *top;
#else
    if (machine->pc == fault && loaded_object_at(machine->regs[30], &caller))
        machine->pc = machine->regs[30] - 1;
#endif
}

static void write_signal(int number, const siginfo_t *info, ucontext_t *context) {
    mcontext_t as_it_was = context->uc_mcontext;
    if (number == SIGABRT) write_abort_message();
    if (number == SIGSEGV) write_bad_address(info);
    bool is_overflow = is_stack_overflow(number, info, context);
    if (number == SIGSEGV) return_from_bad_call(&context->uc_mcontext, (uintptr_t)info->si_addr);
    write_report(is_overflow ? "stack-overflow" : NULL);
    context->uc_mcontext = as_it_was;
}

void crash_handler_note(int number, const siginfo_t *info, void *context) {
    if (!is_watched() || recorder->reported || recorder->phase != PHASE_RUNNING) return;
    recorder->text_size = 0;
    write_signal(number, info, context);
    /* The target may survive, so this is no report yet. */
    recorder->is_noted = true;
    recorder->reported = false;
    sanitizer_enter_target();
}

static _Unwind_Reason_Code find_signal_frame(struct _Unwind_Context *context, void *interrupted) {
    _Unwind_GetIPInfo(context, interrupted);
    return *(int *)interrupted ? _URC_END_OF_STACK : _URC_NO_REASON;
}

void crash_handler_note_exit(int number) {
    if (!is_watched() || !recorder->is_noted) return;
    int is_in_handler = 0;
    _Unwind_Backtrace(find_signal_frame, &is_in_handler);
    if (!is_in_handler) return drop_note();
    if (death_callback) death_callback(W_EXITCODE(0, number));
    sigset_t none;
    sigemptyset(&none);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    raise(number);
}

static void on_fatal_signal(int number, siginfo_t *info, void *context) {
    if (is_watched() && !recorder->reported) {
        drop_note();
        write_signal(number, info, context);
        if (death_callback) death_callback(W_EXITCODE(0, number));
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void on_exit_call(void) {
    if (!is_watched() || recorder->phase != PHASE_RUNNING) return;
    drop_note();
    write_report(NULL);
    if (death_callback) death_callback(W_EXITCODE(EXIT_FAILURE, 0));
}

static void on_sanitizer_death(void) {
    if (!is_watched()) return;
    write_abort_message();
    recorder->reported = true;
}

/* <lpcfuzz/heap.h> reports a bad free in AddressSanitizer's name, but can only end with abort. */
static bool ends_report_of_bad_free(const char *text) {
    return strstr(text, "SUMMARY: AddressSanitizer: double-free") ||
           strstr(text, "SUMMARY: AddressSanitizer: bad-free");
}

void __sanitizer_on_print(const char *text) {
    if (!is_watched()) return;
    drop_note();
    recorder_write(recorder, text);
    if (ends_report_of_bad_free(text)) recorder->reported = true;
}

static bool same_function(uintptr_t a, uintptr_t b) {
    return _Unwind_FindEnclosingFunction((char *)a + 1) ==
           _Unwind_FindEnclosingFunction((char *)b + 1);
}

/* A stuck run is sampled several times, and each sample may be in a different call that its loop
 * makes. The outer frames that all samples share end in the function with the loop. */
static void keep_shared_frames(Stack *kept, const Stack *other) {
    if (kept->count == MOST_FRAMES || other->count == MOST_FRAMES) return;
    size_t shared = 0;
    while (shared < MIN(kept->count, other->count) &&
           same_function(kept->frames[kept->count - 1 - shared],
                         other->frames[other->count - 1 - shared]))
        shared++;
    bytes_move(kept->frames, kept->frames + kept->count - shared, shared * sizeof(uintptr_t));
    kept->count = shared;
}

static void on_sample_request(int number, siginfo_t *info, void *context) {
    (void)number, (void)info, (void)context;
    if (!is_watched() || recorder->phase != PHASE_RUNNING) return;
    sanitizer_enter_engine();
    Stack stack = capture_stack();
    if (recorder->samples == 0) sampled = stack;
    keep_shared_frames(&sampled, &stack);
    recorder->text_size = 0;
    write_stack(&sampled);
    recorder->samples++;
    sanitizer_enter_target();
}

bool crash_handler_is_fatal(int number) {
    return number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL ||
           number == SIGABRT || number == SIGTRAP || number == SIGSYS;
}

bool crash_handler_is_ours(const struct sigaction *action) {
    return action->sa_sigaction == on_fatal_signal;
}

static void handle_if_free(int number, void (*handler)(int, siginfo_t *, void *)) {
    struct sigaction present,
        ours = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    if (sigaction(number, NULL, &present) == 0 && present.sa_handler == SIG_DFL)
        sigaction(number, &ours, NULL);
}

void crash_handler_install(Recorder *into, bool exit_is_failure) {
    recorder = into;
    listener = getpid();
    executable = path_of_program();
    /* The symbol is private, so a link to it would tie the target to one build of glibc. */
    abort_message = dlsym(RTLD_DEFAULT, "__abort_msg");
    capture_stack(); /* the unwinder's first call is not safe in a handler */

    /* An overflowed stack has no room for a handler. */
    static char signal_stack[SIGNAL_STACK_SIZE];
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && present.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);

    for (int number = 1; number < SIGRTMIN; number++)
        if (crash_handler_is_fatal(number)) handle_if_free(number, on_fatal_signal);
    handle_if_free(SIGNAL_SAMPLE_STACK, on_sample_request);
    if (exit_is_failure) atexit(on_exit_call);
    if (__sanitizer_set_death_callback) __sanitizer_set_death_callback(on_sanitizer_death);
}

void crash_handler_notify(void (*callback)(int status)) {
    death_callback = callback;
}

void crash_handler_die(const char *cause) {
    if (is_watched()) {
        if (cause) drop_note(), write_report(cause);
        recorder->reported = true;
        recorder->phase = PHASE_RUNNING; /* the run is to blame, and the engine's state is sound */
        if (death_callback) death_callback(W_EXITCODE(EXIT_FAILURE, 0));
    }
    _exit(EXIT_FAILURE);
}
