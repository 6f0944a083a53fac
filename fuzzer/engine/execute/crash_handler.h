/* Writes the cause and the stack into the recorder when the target is about to die.
 *
 * A sanitizer's report is copied there. For any other death we write a report in the same form, so
 * that the supervisor has only one format to read. */
#pragma once

#include <signal.h>

#include "fuzzer/engine/execute/recorder.h"

/* The supervisor sends this, several times, to learn where a run is stuck. */
#define SIGNAL_SAMPLE_STACK (SIGRTMAX - 3)

/* What precedes a cause that the engine found itself. */
#define OWN_SUMMARY "SUMMARY: lpcfuzz: "
/* What precedes the C library's reason for aborting, and the address of a bad access. */
#define ABORT_MESSAGE "The C library says: "
#define BAD_ADDRESS "SEGV on unknown address "
#define CAUSE_INPUT_OVERWRITTEN "overwrites-const-input"

/* Takes only the signals that have no handler yet, and leaves the target free to take them back. */
void crash_handler_install(Recorder *into, bool exit_is_failure);

/* Whether that signal is a crash unless the target handles it. */
bool crash_handler_is_fatal(int number);

/* Writes the stack of a signal that the target is about to handle, in case it then dies. */
void crash_handler_note(int number, const siginfo_t *info, void *context);

/* For an exit after that. If it is from within the handler, the process dies of the signal. */
void crash_handler_note_exit(int number);

bool crash_handler_is_ours(const struct sigaction *action);

/* For a process that nobody supervises: `callback` gets the wait status that it is about to end
 * with, perhaps in a signal handler. It is not called when a sanitizer ends the process. */
void crash_handler_notify(void (*callback)(int status));

/* Ends the process, for a failure that the engine has noticed itself. */
_Noreturn void crash_handler_die(const char *cause);
