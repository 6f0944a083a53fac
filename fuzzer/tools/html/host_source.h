/* The host's source, coloured by whether the corpus reaches the edges that start on each line. */
#pragma once

#include "fuzzer/tools/html/excerpts.h"

void host_source_print(FILE *out, const Report *host, const HostFiles *files);
