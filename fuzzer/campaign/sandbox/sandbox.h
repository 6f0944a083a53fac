/* --sandbox: has the kernel keep a worker from starting programs, opening sockets, signalling other
 * processes, and changing files outside its scratch folder. Such a call fails with an ordinary
 * error. The supervisor runs no input and stays outside, where it writes and symbolizes. */
#pragma once

#include "fuzzer/base/files.h"
#include "fuzzer/engine/execute/channel.h"
#include "fuzzer/engine/execute/executor.h"

/* Fails with the cause if this kernel cannot make a sandbox. */
bool sandbox_check(Error *error);

/* Confines a worker that has just been forked, for good. Its scratch folder is made in `parent`.
 * After a failure the process must run no input. */
bool sandbox_enter(const char *parent, Channel *channel, Path *scratch, Error *error);

/* Call when the target has started, and after executor_start and fork_server_start. */
void sandbox_prepare_executor(Executor *executor);
