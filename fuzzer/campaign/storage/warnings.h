/* What a campaign has warned its user of, each thing once. */
#pragma once

#include "fuzzer/base/arena.h"
#include "fuzzer/base/json.h"

typedef ARRAY(const char *) Warnings;

/* Copies the text. Returns whether it is new. */
bool warnings_add(Warnings *warnings, Arena *arena, const char *text);

json_t *warnings_to_json(const Warnings *warnings);
void warnings_add_json(Warnings *warnings, Arena *arena, const json_t *array);
