#include "fuzzer/campaign/workers/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fuzzer/base/files.h"

typedef struct {
    char text[128];
} FileStart;

/* Empty if the process is gone. */
static FileStart read_start(pid_t pid, const char *name) {
    FileStart start = {""};
    Input content = {(uint8_t *)start.text, 0, sizeof start.text - 1};
    Error ignored;
    file_read(path_format("/proc/%d/%s", pid, name).text, &content, &ignored);
    return start;
}

/* Shared pages are not counted: they are the arena and the target's code, not its allocations. */
uint64_t private_memory(pid_t pid) {
    FileStart pages = read_start(pid, "statm");
    char *rest;
    strtoull(pages.text, &rest, 10);
    uint64_t resident = strtoull(rest, &rest, 10), shared = strtoull(rest, NULL, 10);
    return resident > shared ? (resident - shared) * getpagesize() : 0;
}

/* The state follows the program's name, which is in brackets and may hold brackets itself. */
bool process_is_stopped(pid_t pid) {
    FileStart status = read_start(pid, "stat");
    const char *name_end = strrchr(status.text, ')');
    return name_end && name_end[1] && (name_end[2] == 'T' || name_end[2] == 't');
}
