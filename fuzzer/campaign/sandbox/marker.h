/* The file that marks a campaign folder as made with --sandbox. Its inputs may run commands or
 * delete files, so they must not be run without the sandbox by accident. */
#pragma once

#include "fuzzer/base/files.h"

bool marker_write(const char *campaign, Error *error);
bool marker_is_in(const char *campaign);

/* Whether `path` is a marked folder, or in one. If so, `marker` gets the path of the mark. */
bool marker_find_above(const char *path, Path *marker);

/* The same for a file or folder of inputs, which may also hold a marked folder or a link into one.
 */
bool marker_find(const char *path, Path *marker);
