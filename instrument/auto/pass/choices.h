/* How lpcfuzz-cc tells the pass of the user's choices, since clang gives a plugin no options.
 * Each environment variable holds globs of function names, with commas between them. */
#pragma once

#define EXCLUDE_VARIABLE "LPCFUZZ_AUTO_EXCLUDE"
#define FORCE_VARIABLE "LPCFUZZ_AUTO_FORCE"
