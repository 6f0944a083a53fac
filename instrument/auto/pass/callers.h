/* Who calls a function, as far as this module shows. */
#pragma once

#include "module.h"

/* The direct calls that can run, and that agree with its type. */
List callers_calls(const Function *function);

/* Whether it calls itself, directly or by way of a few other functions or tables of them. */
bool callers_include_itself(const Function *function);

bool callers_include_loop(const Function *function);
