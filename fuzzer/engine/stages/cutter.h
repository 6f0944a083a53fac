/* Cuts one test file into small programs, by running the guesses at its statements.
 *
 * A statement that runs to its end, alone or after some earlier ones, is judged like a seed, and
 * the walk goes on after it. Any other is entered, since it may be a wrapper around the real test,
 * or a block in which only one line fails. */
#pragma once

#include "fuzzer/engine/stages/stage.h"

typedef struct Cutter Cutter;

/* It lives in the evaluator's arena, and keeps what it learns of the language from file to file. */
Cutter *cutter_create(StageContext *context);

/* Leaves any earlier file. The text must outlive the cutting. */
void cutter_start(Cutter *cutter, Bytes text);

/* Makes a few runs, for one statement. False when the file is done. If a run kills the worker, the
 * next call goes on from inside that statement. */
bool cutter_step(Cutter *cutter);

/* Runs the text uncut, and keeps it if it compiles and is new. Returns whether it ran to its end.
 */
bool cutter_try_whole(Cutter *cutter, Bytes text);
