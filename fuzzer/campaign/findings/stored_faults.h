/* The faults that belong to a file. An input is a plain file, so they are kept beside it: in
 * finding.json for a finding's input, and in FILE.faults for any other. */
#pragma once

#include <jansson.h>

#include "fuzzer/base/error.h"
#include "fuzzer/engine/execute/guest_trace.h"
#include "fuzzer/engine/policy/settings.h"

json_t *stored_faults_to_json(const GuestTrace *guest);

/* `list` may be NULL. */
FaultPlan stored_faults_from_json(const json_t *list);

typedef struct {
    FaultPlan plan;
    bool continues_history; /* it needs the process that ran the files before it in history/ */
} FileFaults;

/* The faults to replay a file with: those that the settings pin, or else those of its own that they
 * allow. */
bool stored_faults_find(FileFaults *faults, const char *path, const Settings *settings,
                        Error *error);

/* Reads PATH.faults. Without that file the plan is empty. */
bool stored_faults_load(FaultPlan *plan, const char *path, Error *error);

/* Writes PATH.faults, or removes it if the plan is empty. */
bool stored_faults_save(const FaultPlan *plan, const char *path, const char *staging, Error *error);

/* Whether this file holds the faults of another, and so is no input. */
bool stored_faults_are_in(const char *path);
