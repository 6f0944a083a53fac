/* What lpcvm prints on standard output, as text or as JSON. */
#ifndef VM_CLI_REPORT_H
#define VM_CLI_REPORT_H

#include <stdio.h>

#include "vm/machine.h"

/* These return false if they could not print. */
bool report_verified(uint32_t max_depth, bool json);
bool report_refused_json(const Diagnostic *why);
bool report_run(const RunResult *result, const Storage *storage, bool json);

typedef struct {
    const Program *program;
    FILE *out;
} Trace;

/* Its context is a Trace. */
Tracer report_step;

#endif
