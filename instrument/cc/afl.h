/* The macros that AFL++'s compiler defines, for persistent mode, a deferred start and selective
 * coverage. */
#pragma once

/* Options for clang, ended by NULL. */
extern const char *const afl_options[];
