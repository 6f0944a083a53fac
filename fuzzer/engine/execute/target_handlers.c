/* Notes the stack before a fatal signal reaches the target's own handler. Such a handler often
 * restores the default action and raises the signal again, or exits, and then nothing else would.
 *
 * lpcfuzz-cc links with --wrap, which sends the target's calls of sigaction, signal and _exit here.
 */
#include <signal.h>
#include <stdlib.h>

#include "fuzzer/engine/execute/crash_handler.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
/* The wrappers are weak too, since a target may have its own. */
__attribute__((weak)) int __real_sigaction(int, const struct sigaction *, struct sigaction *);
__attribute__((weak)) sighandler_t __real_signal(int, sighandler_t);
__attribute__((weak)) sighandler_t __real___sysv_signal(int, sighandler_t);
__attribute__((weak)) _Noreturn void __real__exit(int);
__attribute__((weak)) int __wrap_sigaction(int number, const struct sigaction *action,
                                           struct sigaction *old);
__attribute__((weak)) _Noreturn void __wrap__exit(int status);
__attribute__((weak)) sighandler_t __wrap_signal(int number, sighandler_t handler);
__attribute__((weak)) sighandler_t __wrap___sysv_signal(int number, sighandler_t handler);
/* NOLINTEND(bugprone-reserved-identifier) */

static struct sigaction targets[NSIG];
static volatile sig_atomic_t last_signal;

static void note_exit(void) {
    if (last_signal) crash_handler_note_exit(last_signal);
}

void __wrap__exit(int status) {
    note_exit();
    __real__exit(status);
}

static void note_and_forward(int number, siginfo_t *info, void *context) {
    last_signal = number;
    crash_handler_note(number, info, context);
    if (targets[number].sa_flags & SA_SIGINFO)
        targets[number].sa_sigaction(number, info, context);
    else
        targets[number].sa_handler(number);
}

/* The target must get its own handler back as the old one, since it may call that. */
static void step_aside(int number) {
    struct sigaction present;
    if (crash_handler_is_fatal(number) && __real_sigaction(number, NULL, &present) == 0 &&
        present.sa_sigaction == note_and_forward)
        __real_sigaction(number, &targets[number], NULL);
}

static void step_in(int number) {
    struct sigaction action;
    if (!crash_handler_is_fatal(number) || __real_sigaction(number, NULL, &action) != 0 ||
        action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN ||
        crash_handler_is_ours(&action))
        return;
    static bool watches_exit;
    if (!watches_exit) watches_exit = atexit(note_exit) == 0;
    targets[number] = action;
    action.sa_sigaction = note_and_forward;
    action.sa_flags |= SA_SIGINFO;
    __real_sigaction(number, &action, NULL);
}

int __wrap_sigaction(int number, const struct sigaction *action, struct sigaction *old) {
    step_aside(number);
    int result = __real_sigaction(number, action, old);
    step_in(number);
    return result;
}

static sighandler_t set_by(sighandler_t (*set)(int, sighandler_t), int number,
                           sighandler_t handler) {
    step_aside(number);
    sighandler_t old = set(number, handler);
    step_in(number);
    return old;
}

sighandler_t __wrap_signal(int number, sighandler_t handler) {
    return set_by(__real_signal, number, handler);
}

/* This is what `signal` means under -std=c99 and the like. */
sighandler_t __wrap___sysv_signal(int number, sighandler_t handler) {
    return set_by(__real___sysv_signal, number, handler);
}
