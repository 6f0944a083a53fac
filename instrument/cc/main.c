/* lpcfuzz-cc and lpcfuzz-c++: clang, with coverage and annotations on and the engine linked in.
 *
 * COMPILER, COMPILER_VARIABLE, INCLUDE_DIR and LIBRARY_DIR come from the build. The folders are
 * relative to this program's own, so an installation can be moved. */
#include <err.h>
#include <libgen.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_ADDED_ARGUMENTS = 32 };

typedef struct {
    const char **words;
    int count;
} Command;

/* What the user's arguments ask of the compiler. */
typedef struct {
    bool has_input, stops_before_linking, shared, sanitized;
} Request;

static void add(Command *command, const char *word) {
    command->words[command->count++] = word;
}

static bool is_one_of(const char *word, const char *const *list) {
    while (*list && strcmp(word, *list) != 0) list++;
    return *list;
}

#define IS_ONE_OF(word, ...) is_one_of(word, (const char *const[]){__VA_ARGS__, NULL})

static const char *installed(const char *relative) {
    if (*relative == '/') return relative;
    char *self = realpath("/proc/self/exe", NULL), *path;
    if (!self || asprintf(&path, "%s/%s", dirname(self), relative) < 0)
        err(2, "cannot find where lpcfuzz is installed");
    free(self);
    return path;
}

/* Removes items from the comma-separated list in place. False if none is left. */
static bool filter_list(char *list, bool (*unwanted)(const char *item, const char *rest)) {
    char *copy = strdup(list), *rest = copy, *end = list;
    if (!copy) err(2, "strdup");
    *end = '\0';
    for (const char *item; (item = strsep(&rest, ","));)
        if (!unwanted(item, rest ? rest : ""))
            end += sprintf(end, end == list ? "%s" : ",%s", item);
    free(copy);
    return end != list;
}

/* -fsanitize=fuzzer would link libFuzzer itself. */
static bool names_fuzzer(const char *item, const char *rest) {
    (void)rest;
    return IS_ONE_OF(item, "fuzzer", "fuzzer-no-link");
}

/* A shared object leaves the callbacks undefined: the executable has them. */
static bool forbids_undefined(const char *item, const char *rest) {
    return IS_ONE_OF(item, "--no-undefined", "-no-undefined", "-zdefs", "defs") ||
           (strcmp(item, "-z") == 0 && strncmp(rest, "defs", 4) == 0);
}

static Request read_request(char **arguments) {
    Request request = {0};
    for (const char *word; (word = *arguments); arguments++) {
        request.has_input |= word[0] != '-' || !word[1];
        request.shared |= IS_ONE_OF(word, "-shared", "--shared");
        request.stops_before_linking |=
            IS_ONE_OF(word, "-c", "-S", "-E", "-M", "-MM", "-r", "-fsyntax-only", "--precompile");
    }
    return request;
}

static void add_user_arguments(Command *command, char **arguments, Request *request) {
    for (char *word; (word = *arguments); arguments++) {
        if (strncmp(word, "-fsanitize=", 11) == 0) {
            if (!filter_list(word + 11, names_fuzzer)) continue;
            request->sanitized = true;
        } else if (request->shared && strncmp(word, "-Wl,", 4) == 0) {
            if (!filter_list(word + 4, forbids_undefined)) continue;
        } else if (request->shared && arguments[1] && IS_ONE_OF(word, "-z", "-Xlinker") &&
                   forbids_undefined(arguments[1], "")) {
            arguments++;
            continue;
        }
        add(command, word);
    }
}

/* These come first, so that the user's own -g or -fno-... wins. */
static void add_instrumentation(Command *command) {
    add(command, "--start-no-unused-arguments");
    add(command, "-DLPC_FUZZ");
    add(command, "-fsanitize=fuzzer-no-link");
    add(command, "-fno-sanitize-coverage=stack-depth,indirect-calls");
    add(command, "-gline-tables-only");
    add(command, "-idirafter");
    add(command, installed(INCLUDE_DIR));
    add(command, "--end-no-unused-arguments");
}

static void add_linking(Command *command, Request request) {
    /* Coverage alone would bring in UBSan's runtime, and its signal handlers. */
    if (!request.sanitized) add(command, "-fno-sanitize-link-runtime");
    add(command, "-xnone");
    if (request.shared) {
        add(command, installed(LIBRARY_DIR "/lpcfuzz-padding.o"));
        return;
    }
    add(command, "-Wl,-u,lpc_engine_marker");
    add(command, installed(LIBRARY_DIR "/liblpcfuzz.a"));
    /* For libraries that are loaded later. */
    add(command, "-Wl,--export-dynamic-symbol=lpc_*,--export-dynamic-symbol=__sanitizer_cov_*,"
                 "--export-dynamic-symbol=__sancov_lowest_stack");
    /* Under a fork server, lazy binding would be paid for again in every child. */
    add(command, "-Wl,-z,now");
}

int main(int argc, char **argv) {
    Command command = {calloc(argc + MOST_ADDED_ARGUMENTS, sizeof(char *)), 0};
    if (!command.words) err(2, "calloc");
    const char *chosen = getenv(COMPILER_VARIABLE);
    Request request = read_request(argv + 1);

    add(&command, chosen && *chosen ? chosen : COMPILER);
    if (request.has_input) add_instrumentation(&command);
    add_user_arguments(&command, argv + 1, &request);
    if (request.has_input && !request.stops_before_linking) add_linking(&command, request);

    execvp(command.words[0], (char **)command.words);
    err(2, "cannot run %s (install clang, or name it in %s)", command.words[0], COMPILER_VARIABLE);
}
