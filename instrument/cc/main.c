/* lpcfuzz-cc and lpcfuzz-c++: clang, with coverage and annotations on and the engine linked in.
 *
 * The macros come from the build. INCLUDE_DIR, LIBRARY_DIR and PLUGIN_DIR are relative to this
 * program's own folder, so an installation can be moved. */
#include <err.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "about.h"
#include "afl.h"
#include "auto.h"
#include "gates.h"
#include "request.h"

enum { MOST_ADDED_ARGUMENTS = 96 };

typedef struct {
    const char **words;
    int count;
} Command;

static void add(Command *command, const char *word) {
    command->words[command->count++] = word;
}

static const char *installed(const char *relative) {
    if (*relative == '/') return relative;
    char *self = realpath("/proc/self/exe", NULL), *path;
    if (!self || asprintf(&path, "%s/%s", dirname(self), relative) < 0)
        err(2, "cannot find where lpcfuzz is installed");
    free(self);
    return path;
}

static void add_plugin(Command *command, const char *option) {
    if (!option) return;
    add(command, "-Xclang"); /* so that it does not reach the linker's LTO too */
    add(command, option);
}

/* These come first, so that the user's own -g or -fno-... wins. */
static void add_instrumentation(Command *command, Request request) {
    add(command, "--start-no-unused-arguments");
    add(command, "-DLPC_FUZZ");
    add(command, "-DLPC_CC_"); /* our headers tell us from AFL++'s compiler by this */
    add(command, "-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION");
    for (const char *const *option = afl_options; *option; option++) add(command, *option);
    add(command, "-fsanitize=fuzzer-no-link");
    add(command, "-fno-sanitize-coverage=stack-depth,indirect-calls");
    add(command, "-gline-tables-only");
    /* For the context of a fault point, and the stack at which a block was allocated. */
    add(command, "-fno-omit-frame-pointer");
    /* Else two calls of abort may become one, with no line, and two bugs one finding. */
    add(command, "-Xclang");
    add(command, "-mllvm");
    add(command, "-Xclang");
    add(command, "-enable-tail-merge=0");
    add(command, "-idirafter");
    add(command, installed(INCLUDE_DIR));
    if (request.wants_heap) {
        add(command, "-include");
        add(command, installed(INCLUDE_DIR "/lpcfuzz/heap/redirect.h"));
    }
    const char *compiler = command->words[0], *plugins = installed(PLUGIN_DIR);
    if (request.wants_auto) add_plugin(command, auto_plugin_option(compiler, plugins));
    add_plugin(command, gates_plugin_option(compiler, plugins));
    add(command, "--end-no-unused-arguments");
}

/* A build that was written for libFuzzer may count on what clang links along with it. */
static void add_libfuzzer_habits(Command *command) {
    add(command, "-Wl,-u,LLVMFuzzerTestOneInput"); /* the harness may be in an archive */
    add(command, "-Wl,--push-state,--as-needed");
    add(command, "-lstdc++"); /* clang turns this into the library that -stdlib names */
    add(command, "-lm");
    add(command, "-Wl,--pop-state");
}

static void add_linking(Command *command, Request request) {
    add(command, "-fno-sanitize=fuzzer"); /* it would link libFuzzer itself */
    /* Coverage alone would bring in UBSan's runtime, and its signal handlers. */
    if (!request.sanitized) add(command, "-fno-sanitize-link-runtime");
    /* Clang warns of this if no input follows it. */
    if (!request.uses_lld || !request.shared) add(command, "-xnone");
    if (request.uses_lld) add(command, "-T");
    add(command, installed(request.uses_lld ? LIBRARY_DIR "/lpcfuzz-layout.ld"
                                            : LIBRARY_DIR "/lpcfuzz-padding.o"));
    if (request.shared) {
        /* The callbacks are in the executable, so --no-undefined and -z defs cannot be had. */
        add(command, "-Wl,--unresolved-symbols=ignore-all");
        return;
    }
    add(command, "-Wl,-u,lpc_engine_marker");
    add(command, installed(LIBRARY_DIR "/liblpcfuzz.a"));
    add(command, "-Wl,-lpthread,-ldl,-lrt"); /* before glibc 2.34, these are not part of libc */
    if (request.wants_libfuzzer) add_libfuzzer_habits(command);
    /* fuzzer/engine/execute/target_handlers.c says why. */
    add(command, "-Wl,--wrap=sigaction,--wrap=signal,--wrap=__sysv_signal,--wrap=_exit");
    /* Its references to them are weak, so a static link must be asked for them by other names. */
    add(command, "-Wl,-u,__sigaction,-u,bsd_signal,-u,sysv_signal,-u,_Exit");
    add(command, "-Wl,--dynamic-list");
    add(command, "-Xlinker");
    add(command, installed(LIBRARY_DIR "/lpcfuzz-dynamic.list"));
    /* Under a fork server, lazy binding would be paid for again in every child. */
    add(command, "-Wl,-z,now");
}

int main(int argc, char **argv) {
    const char *only_word = argc == 2 ? argv[1] : "";
    if (strcmp(only_word, "--help") == 0 || strcmp(only_word, "-h") == 0) {
        about_print_help();
        return 0;
    }

    Command command = {calloc(argc + MOST_ADDED_ARGUMENTS, sizeof(char *)), 0};
    if (!command.words) err(2, "calloc");
    const char *chosen = getenv(COMPILER_VARIABLE);
    Request request = request_read(argv + 1);
    if (request.wants_auto || request.wants_heap) auto_pass_options(&request);
    if (request.wants_heap && request.shared && request.links)
        warnx("warning: " HEAP_OPTION " does not restore a shared library's global variables; "
              "link the interpreter into the harness statically");

    add(&command, chosen && *chosen ? chosen : COMPILER);
    if (request.has_input) add_instrumentation(&command, request);
    for (int i = 1; i < argc; i++) add(&command, argv[i]);
    if (request.links) add_linking(&command, request);

    int status;
    if (strcmp(only_word, "--version") != 0)
        execvp(command.words[0], (char **)command.words);
    else if (about_print_version((char **)command.words, &status))
        exit(status != 0);
    err(2, "cannot run %s (install clang, or name it in %s)", command.words[0], COMPILER_VARIABLE);
}
