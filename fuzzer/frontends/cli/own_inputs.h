/* Keeps a command from writing its result over a file that it reads. Files are compared, and not
 * their names, so a link or another spelling makes no difference. Each returns false if `out` is
 * such a file. */
#pragma once

#include "fuzzer/base/error.h"
#include "fuzzer/engine/policy/settings.h"

/* `role` says what the input is to the command, such as "the target". */
bool output_spares(const char *out, const char *input, const char *role, Error *error);

/* For the target, and the files that its arguments name. `directory` is where it runs. */
bool output_spares_target(const char *out, const Settings *settings, const char *directory,
                          Error *error);

/* For all that a campaign has stored. */
bool output_spares_campaign(const char *out, const char *folder, Error *error);
