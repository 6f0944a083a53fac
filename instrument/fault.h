/* Faults: rare events, such as a failed allocation, that the engine makes happen in a target.
 *
 * A fault point is one evaluation of LPC_FAULT. Its context is a hash of its name, of the guest's
 * opcode and of the innermost host functions on the stack. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MOST_FAULTS = 4, FAULT_NAME_SIZE = 32 };

/* Whether a name may have this character at this position, as --faults must be able to list it. */
static inline bool fault_name_allows(char c, unsigned position) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           (c == '-' && position);
}

/* A fault happens the nth time, counted from 1, that a run reaches a point of this name. If it has
 * a context, only the points in that context count. So it stays in place while the input changes,
 * but a context holds only within one campaign, where addresses stay the same. */
typedef struct {
    char name[FAULT_NAME_SIZE];
    uint32_t nth;
    uint64_t context; /* 0 for any */
} Fault;

/* The faults for one run, in any order. Those that the run does not reach do not happen. */
typedef struct {
    uint32_t count;
    Fault faults[MOST_FAULTS];
} FaultPlan;

/* A fault that has happened, in both forms, and where the guest was. */
typedef struct {
    Fault by_name, by_context;
    uint64_t steps; /* that the guest had taken; if none, the next three mean nothing */
    uint64_t unit, pc;
    uint32_t opcode;
    uint32_t touched; /* how many slots the run had touched */
} InjectedFault;
