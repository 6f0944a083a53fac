/* Which of a target's functions were entered, and why the others were not. A harness that calls
 * many functions appends what it learns to functions.jsonl in its scratch folder. Each line has a
 * `name`, a `status` and a `weight`, and may have a `reason` and a `message`. Of the lines for one
 * name, the heaviest holds, so it does not matter which worker wrote one, or how often it is read.
 */
#pragma once

#include "fuzzer/base/json.h"
#include "fuzzer/campaign/storage/writer.h"

#define FUNCTIONS_FILE "functions.json"

/* All zeros is an empty one. */
typedef struct {
    json_t *by_name;
    uint64_t logs_mark; /* of the logs' sizes and dates when they were last read */
} FunctionList;

/* Reads the workers' logs, and writes the campaign's FUNCTIONS_FILE if they have changed. */
bool function_list_save(FunctionList *list, const Writer *writer, Error *error);
