/* The engine's entry, inside a target. Started by lpcfuzz, or directly if it has a harness, the
 * process becomes the supervisor here. Any other goes on as if we were not there. */
#pragma once

/* A supervisor does not return, but each worker that it forks does. A constructor calls this, or an
 * interpreter that has loaded the engine as a library. */
void take_over(int argc, char **argv);
