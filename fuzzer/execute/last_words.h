/* Writes the cause and the stack into the recorder when the target is about to die.
 *
 * A sanitizer's report is copied there; for any other death we write one in the same form, so that
 * findings/ has one format to read. */
#pragma once

#include <signal.h>

#include "fuzzer/execute/recorder.h"

/* The supervisor sends this, several times, to learn where a run is stuck. */
#define SIGNAL_SAMPLE_STACK (SIGRTMAX - 3)

/* Takes only the signals that have no handler yet, and leaves the target free to take them back. */
void last_words_listen(Recorder *into, bool exit_is_failure);

/* Ends the process, for a failure that the engine has noticed itself. */
_Noreturn void last_words_die(const char *cause);
