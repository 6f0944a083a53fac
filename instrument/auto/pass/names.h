/* Where an instruction stands in the source, and what the user has said of its function. Inlined
 * code answers to its own function's name and to those of the functions that it went into. */
#pragma once

#include "module.h"

/* "FILE:LINE: LPC_AUTO(KIND in FUNCTION)" */
const char *names_site(const Function *function, Value *instruction, const char *kind);

bool names_exclude(const Function *function, Value *instruction);
bool names_force(const Function *function, Value *instruction);
