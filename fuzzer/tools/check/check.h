/* lpcfuzz check, inside the target. Each returns the exit status. */
#pragma once

#include "fuzzer/engine/policy/settings.h"

int check_run(const Settings *settings);

/* What check_run starts the target again for. The operands are a folder and a SurveyKind. */
int check_survey(const Settings *settings);
