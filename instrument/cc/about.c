#include "about.h"

#include <errno.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "man/help.h"

void about_print_help(void) {
    help_usage(stdout, PROGRAM " [clang's options] FILE...");
    help_paragraph(stdout, "Build a target for lpcfuzz: run " COMPILER " with coverage and "
                           "annotations on, and link the engine into programs.");
    help_paragraph(stdout, "It stands in for the compiler in configure, make, CMake and Meson. "
                           "The variable " COMPILER_VARIABLE " names another clang.");
    help_paragraph(
        stdout,
        "With -flpc-auto it finds an interpreter's dispatch with no annotation. "
        "-flpc-auto-exclude=NAME[,NAME] keeps its guesses out of these functions, and "
        "-flpc-auto-force=NAME[,NAME] says that they hold a dispatch. A NAME may be a glob.");
    help_paragraph(stdout, "With -flpc-heap, malloc is that of <lpcfuzz/heap.h>, which can fail on "
                           "purpose. Global variables are saved and restored with that heap.");
    help_heading(stdout, "Options");
    help_option(stdout, "help", NULL, "print the help; " COMPILER " --help has the other options");
    help_option(stdout, "version", NULL, "print clang's version, then ours on standard error");
    help_examples(stdout, PROGRAM,
                  "-O2 -g harness" SUFFIX " vm" SUFFIX " -o target\n"
                  "-O1 -g -fsanitize=address,undefined harness" SUFFIX " -o target\n"
                  "-O2 -c vm" SUFFIX);
}

/* Build systems tell a compiler by this answer, some by its first line with standard error mixed
 * in. So clang's is left as it is, and ours comes after it. */
bool about_print_version(char *const *question, int *status) {
    pid_t child;
    int failure = posix_spawnp(&child, question[0], NULL, NULL, question, environ);
    if (!failure && waitpid(child, status, 0) != child) failure = errno;
    help_version(stderr, PROGRAM);
    errno = failure;
    return !failure;
}
