/* How lpcfuzz hands a command to the engine inside a target. The arguments are the target's own,
 * so the command travels in the environment. */
#pragma once

#include "fuzzer/campaign/launch/options.h"

#define COMMAND_VARIABLE "LPCFUZZ_COMMAND"
#define OPTION_VARIABLE "LPCFUZZ_OPTION_%zu"

/* The marker shows that a program has the engine: every target contains these two texts, joined.
 * They are kept apart here so that lpcfuzz itself does not look like a target. */
#define MARKER_HEAD "lpcfuzz engine, "
#define MARKER_TAIL "protocol 1"

/* Makes the first operand the target, and checks that it has the engine. */
bool launch_take_target(Settings *settings, Error *error);

/* Turns --sandbox on, and says so, if the campaign folder or any input belongs to a campaign that
 * was made with it. */
bool launch_inherit_sandbox(Settings *settings, Error *error);

/* Replaces this process with the target, after launch_inherit_sandbox. Returns only on failure. */
bool launch(const char *command, Settings *settings, Error *error);

/* The same in a child, which starts in `directory` if that is not NULL. Only for a supervisor. */
bool launch_and_wait(const char *command, Settings *settings, const char *directory, Error *error);
