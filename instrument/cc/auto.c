#include "auto.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "instrument/auto/pass/choices.h"

/* Clang edits its arguments as this variable says, and does so after it has read the response
 * files. The # keeps it quiet about that. */
#define EDITS_VARIABLE "CCC_OVERRIDE_OPTIONS"
#define ERASE_OUR_OPTIONS "#s/^" OUR_PREFIX ".*//"

static void set_variable(const char *name, const char *value) {
    if (setenv(name, value ? value : "", true) != 0) err(2, "cannot set %s", name);
}

void auto_pass_options(const Request *request) {
    if (request->misspelled)
        errx(2,
             "unknown option %s; there are " HEAP_OPTION ", " AUTO_OPTION ", " AUTO_OPTION
             "-exclude=NAME[,NAME] and " AUTO_OPTION "-force=NAME[,NAME]",
             request->misspelled);
    const char *others = getenv(EDITS_VARIABLE);
    char *edits;
    if (asprintf(&edits, ERASE_OUR_OPTIONS " %s", others ? others + (*others == '#') : "") < 0)
        err(2, "asprintf");
    set_variable(EDITS_VARIABLE, edits);
    free(edits);
    set_variable(EXCLUDE_VARIABLE, request->excluded);
    set_variable(FORCE_VARIABLE, request->forced);
}

static long major_version(const char *compiler) {
    int ends[2];
    pid_t child;
    posix_spawn_file_actions_t actions;
    if (pipe2(ends, O_CLOEXEC) != 0) err(2, "pipe");
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    char *question[] = {(char *)compiler, "-dumpversion", NULL}, answer[64] = "";
    errno = posix_spawnp(&child, compiler, &actions, NULL, question, environ);
    if (errno)
        err(2, "cannot run %s (install clang, or name it in %s)", compiler, COMPILER_VARIABLE);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    long version = read(ends[0], answer, sizeof answer - 1) > 0 ? strtol(answer, NULL, 10) : 0;
    waitpid(child, NULL, 0);
    close(ends[0]);
    if (!version)
        errx(2, AUTO_OPTION " needs clang, but %s -dumpversion gave no version", compiler);
    return version;
}

const char *auto_plugin_option(const char *compiler, const char *folder) {
    static const char prefix[] = "-fpass-plugin=";
    long version = major_version(compiler);
    char *option;
    if (asprintf(&option, "%s%s/lpcfuzz-auto-%ld.so", prefix, folder, version) < 0)
        err(2, "asprintf");
    if (access(option + sizeof prefix - 1, R_OK) != 0)
        errx(2,
             AUTO_OPTION " has no plugin for clang %ld. Install a C++ compiler and LLVM's headers "
                         "(llvm-%ld-dev in Debian), then configure and install lpcfuzz again.",
             version, version);
    return option;
}
