/* What differs between an adapter's two builds.
 *
 * When the input is the program, the interpreter is under test, so it has its assertions and its
 * fault points. With -DFIXED_GUEST a script is under test, and it has neither: the assertions would
 * only slow the search, and running out of memory is not the script's bug. */
#pragma once

#include <lpcfuzz.h>

/* Tells reports which line of the program is running. Each adapter defines it. */
void describe_fault(void);

/* A macro, so that the frames which make the fault's context are all the interpreter's. */
#ifdef FIXED_GUEST
#define FAULT(name) 0
#else
#define FAULT(name) (LPC_FAULT(name) && (describe_fault(), 1))
#endif
