/* Reads the little that a stack's frames need from the target's machine code, for x86-64 and
 * AArch64. Every address must be in a module that this process has loaded. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A call is known by the address of its last byte, which is what a stack holds. This gives the
 * function that it calls, or 0 if there is no call there or it goes through a pointer. */
uintptr_t code_callee(uintptr_t call);

/* Finds direct calls of `callee` in the module that holds `near`. Returns how many it wrote. */
size_t code_find_calls(uintptr_t callee, uintptr_t near, uintptr_t *calls, size_t room);

/* Where the function that holds this address starts; 0 if that is not known. */
uintptr_t code_function_start(uintptr_t address);

/* False if the function that holds this address has no instruction that leaves it. */
bool code_may_return(uintptr_t address);
