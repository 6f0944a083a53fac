/* Chooses which lines of the host's source the page shows. All of it may be far too much, so files
 * are cut where each function starts, and the parts that tell the most go first. */
#pragma once

#include "fuzzer/tools/html/lines.h"

typedef struct {
    Range edges;
    Records lines;  /* none if the file cannot be read */
    bool *is_shown; /* for each of them */
    size_t shown;
} HostFile;

typedef ARRAY(HostFile) HostFiles;

/* The files that have an edge. `host` is from report_of_host. */
HostFiles excerpts_choose(const Report *host);

bool excerpts_show(const HostFiles *files, TextId file, uint32_t line);
