/* Reports with lpc_auto_state where a decoder or a state machine stands, if its code does not show
 * that. */
#pragma once

#include "module.h"

/* A wider dispatch is an interpreter's. Its pc says more than a state would, and calls slow it. */
enum { MOST_STATE_MACHINE_WAYS = 32 };

/* A variable that is carried round a loop or down a recursion, and picks the row of a table:
 *
 *     state = transitions[state][byte];
 *     if (rules[i].value != byte) return false; */
void states_report_rows(const Function *function);

/* The variables that a small dispatch's handlers set to constants, all in one number:
 *
 *     case LOGIN: if (phase == GREETED) phase = READY; */
void states_report_modes(const Function *function);
