/* The engine's entry, inside a target. Started by lpcfuzz, or directly if it has a harness, the
 * process becomes the supervisor here. Any other goes on as if we were not there. */
#pragma once

/* A supervisor does not return, but each worker that it forks does. */
void take_over(int argc, char **argv);

/* The same for an interpreter that has loaded the engine as a library. It has no edges, and each
 * worker goes on to call LLVMFuzzerRunDriver. */
void take_over_interpreter(int argc, char **argv);
