/* A check's result on standard output, for people or as JSON. */
#pragma once

#include "fuzzer/tools/check/diagnose.h"

void check_print_text(const Facts *facts, const Diagnoses *diagnoses);
void check_print_json(const Facts *facts, const Diagnoses *diagnoses);
