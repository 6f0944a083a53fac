#include "fuzzer/campaign/failure/block_description.h"

#include <stdlib.h>
#include <string.h>

/* instrument/include/lpcfuzz/heap/report.h prints this. */
static const char heading[] = "The address belongs to lpcfuzz/heap.h:\n";

void block_description_move_up(char *report) {
    char *wild = strstr(report, " is a wild pointer");
    char *start = wild ? strstr(wild, heading) : NULL;
    char *copy = start ? strdup(report) : NULL;
    if (!copy) return;

    const char *middle = strchr(copy + (wild - report), '\n') + 1;
    const char *middle_end = copy + (start - report), *description = middle_end + strlen(heading);
    const char *last_line = strstr(description, "\n==");
    const char *rest = last_line ? last_line + 1 : description + strlen(description);
    while (wild > report && wild[-1] != '\n') wild--;
    char *end = mempcpy(wild, description, rest - description);
    if (middle < middle_end) end = mempcpy(end, middle, middle_end - middle);
    memcpy(end, rest, strlen(rest) + 1);
    free(copy);
}
