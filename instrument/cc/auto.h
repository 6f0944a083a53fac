/* -flpc-auto: has clang load the pass in instrument/auto/pass. These end the program on failure. */
#pragma once

#include "request.h"

/* Sets the environment so that clang passes over our options, and the pass learns of them. */
void auto_pass_options(const Request *request);

/* The option that loads the plugin for this compiler's version from the folder. */
const char *auto_plugin_option(const char *compiler, const char *folder);
