#include "fuzzer/campaign/launch/launch.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fuzzer/base/files.h"
#include "fuzzer/campaign/sandbox/marker.h"
#include "fuzzer/campaign/workers/children.h"

static const double poll_seconds = 0.05;

/* A name without a slash is a file in this folder or, failing that, a command. */
static Path find_program(const char *name) {
    const char *folders = getenv("PATH");
    if (strchr(name, '/') || path_exists(name) || !folders) return path_format("%s", name);
    for (size_t length; *folders; folders += length + (folders[length] == ':')) {
        length = strcspn(folders, ":");
        Path path = path_format("%.*s/%s", (int)length, folders, name);
        if (access(path.text, X_OK) == 0) return path;
    }
    return path_format("%s", name);
}

static bool has_marker(int file, size_t size) {
    const char *content = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (content == MAP_FAILED) return false;
    const char *at = content, *end = content + size;
    bool found = false;
    while (!found && (at = memmem(at, end - at, MARKER_HEAD, strlen(MARKER_HEAD)))) {
        at += strlen(MARKER_HEAD);
        found = end - at >= (ptrdiff_t)sizeof MARKER_TAIL &&
                memcmp(at, MARKER_TAIL, sizeof MARKER_TAIL) == 0;
    }
    munmap((void *)content, size);
    return found;
}

static bool check_target(const char *path, Error *error) {
    struct stat info;
    if (stat(path, &info) != 0)
        return fail(error, "cannot find the target %s: %m; build one with lpcfuzz-cc", path);
    if (!S_ISREG(info.st_mode) || access(path, X_OK) != 0)
        return fail(error, "the target %s is not a program; build one with lpcfuzz-cc", path);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return fail(error, "cannot read the target %s: %m", path);
    bool marked = has_marker(file, info.st_size);
    close(file);
    return marked ||
           fail(error, "%s is not instrumented; compile and link it with lpcfuzz-cc", path);
}

/* Reports print commands that should work from any folder. So unless this lpcfuzz is the one on the
 * PATH, they name it by its absolute path. */
static bool name_program(Settings *settings, Error *error) {
    Path self = path_of_program(), on_path;
    if (!*self.text) return true;
    bool is_on_path = !path_exists("lpcfuzz") &&
                      realpath(find_program("lpcfuzz").text, on_path.text) &&
                      strcmp(self.text, on_path.text) == 0;
    return is_on_path || option_set(settings, "program", self.text, error);
}

bool launch_take_target(Settings *settings, Error *error) {
    Words operands = settings->operands;
    Path path = find_program(operands.items[0]), here = path_of_current_folder();
    if (!check_target(path.text, error)) return false;
    if (path.text[0] != '/' && *here.text)
        path = path_format("%s/%s", here.text, path.text + (strncmp(path.text, "./", 2) ? 0 : 2));
    settings->operands = (Words){0};
    bool taken = option_set(settings, "target", path.text, error) && name_program(settings, error);
    for (size_t i = 1; taken && i < operands.count; i++)
        taken = option_set(settings, "operand", operands.items[i], error);
    free(operands.items);
    return taken;
}

/* The user's options follow ours, and so override them. Only symbolize and color are forced,
 * because the supervisor reads the raw addresses and adds the names itself. */
static void set_sanitizer_options(const char *variable, const char *ours) {
    const char *theirs = getenv(variable);
    setenv(variable, path_format("%s:%s:symbolize=0:color=never", ours, theirs ? theirs : "").text,
           true);
}

static bool find_marker(Words paths, Path *marker) {
    for (size_t i = 0; i < paths.count; i++)
        if (marker_find(paths.items[i], marker)) return true;
    return false;
}

bool launch_inherit_sandbox(Settings *settings, Error *error) {
    Path marker;
    if (settings->sandbox ||
        !((settings->out && marker_find_above(settings->out, &marker)) ||
          find_marker(settings->operands, &marker) || find_marker(settings->seeds, &marker)))
        return true;
    if (!settings->quiet) notice("using --sandbox, because of %s", marker.text);
    return option_set(settings, "sandbox", "", error);
}

bool launch(const char *command, Settings *settings, Error *error) {
    if (!launch_inherit_sandbox(settings, error)) return false;
    set_sanitizer_options("ASAN_OPTIONS", "quarantine_size_mb=16:print_legend=0");
    set_sanitizer_options("LSAN_OPTIONS", "");
    set_sanitizer_options("MSAN_OPTIONS", "");
    set_sanitizer_options("TSAN_OPTIONS", "halt_on_error=1:stack_trace_format=DEFAULT");
    set_sanitizer_options("UBSAN_OPTIONS", "halt_on_error=1:print_stacktrace=1");
    /* Else each child of a fork server would bind the C library's own calls again. */
    setenv("LD_BIND_NOW", "1", false);
    setenv(COMMAND_VARIABLE, command, true);
    for (size_t i = 0; i < settings->given.count; i++)
        setenv(path_format(OPTION_VARIABLE, i).text, settings->given.items[i], true);

    Words arguments = {0};
    words_add(&arguments, settings->target);
    for (size_t i = 0; i < settings->target_arguments.count; i++)
        words_add(&arguments, settings->target_arguments.items[i]);
    execv(settings->target, (char **)arguments.items);
    free(arguments.items);
    return fail(error, "cannot run %s: %m", settings->target);
}

bool launch_and_wait(const char *command, Settings *settings, const char *directory, Error *error) {
    int lifeline;
    pid_t child = children_fork(&lifeline);
    if (child == 0) {
        children_restore_signals();
        if (directory && chdir(directory) != 0)
            fail(error, "cannot enter %s: %m", directory);
        else
            launch(command, settings, error);
        _exit(error_report(error));
    }
    if (child < 0) return fail(error, "cannot start %s: %m", settings->target);
    while (!children_has_ended(child) && !children_interruptions()) children_wait(poll_seconds);
    int status = children_end(child, lifeline);
    if (children_interruptions()) return fail(error, "interrupted");
    return status == 0 || fail(error, "cannot replay the entries in %s", settings->target);
}
