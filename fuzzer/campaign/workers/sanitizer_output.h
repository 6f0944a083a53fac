/* A sanitizer's report reaches the user through the recorder, with symbols, so what the sanitizer
 * would print itself is dropped. */
#pragma once

#include "fuzzer/engine/execute/recorder.h"

/* Call in a worker. In a program with its own main, a report that ends a process which the program
 * has forked fails the run too. */
void sanitizer_output_drop(Recorder *into);
