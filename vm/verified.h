/* The interpreters for verified code. They give the results of machine_run, but never check the
 * stack, call no tracer and tell the fuzzer nothing. */
#ifndef VM_VERIFIED_H
#define VM_VERIFIED_H

#include "vm/machine.h"
#include "vm/plan.h"

/* The plan must be for the run's program and its number of arguments. The result's stack lies in
 * the plan. */
typedef RunResult VerifiedInterpreter(Machine *machine, const Run *run, const Plan *plan);

RunResult verified_run_switch(Machine *machine, const Run *run, const Plan *plan);
RunResult verified_run_threaded(Machine *machine, const Run *run, const Plan *plan);

/* For a program that runs once: verifies, plans and runs it. Falls back on machine_run if it cannot
 * be verified or is traced. The result lasts as machine_run's does. */
RunResult verified_run_once(Machine *machine, const Run *run);

#endif
