/* A program for AFL++, in C and C++. $SOURCE says where it reads its input, $TURNS is its loop's
 * count, or absent for no loop, and each word below does something when it starts the input. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Other compilers, such as the linter's, lack the macros. */
#ifdef __AFL_COMPILER

#ifndef __AFL_FUZZ_TESTCASE_LEN
#error "a program would fall back to reading standard input once"
#endif
#ifndef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#error "a program would verify its checksums"
#endif

__AFL_FUZZ_INIT()
__AFL_COVERAGE()

static volatile int sink;
static void *volatile kept;
static int turn;

static int starts(const char *text, const char *word) {
    return strncmp(text, word, strlen(word)) == 0;
}

__attribute__((noinline)) static void branch_on(char byte) {
    if (byte & 1) sink = 1;
    if (byte & 2) sink = 2;
}

static void overflow_in_child(const char *text) {
    pid_t child = fork();
    if (child == 0) _exit(text[(size_t)(sink + 64)]);
    waitpid(child, NULL, 0);
}

__attribute__((noinline)) static void obey(const char *text) {
    if (starts(text, "boom!")) abort();
    if (!getenv("UNRULY")) return;
    if (starts(text, "say")) printf("turn %d: %s\n", turn, text), fflush(stdout);
    if (starts(text, "quit")) exit(3);
    if (starts(text, "leak")) kept = malloc(9), kept = NULL;
    if (starts(text, "over")) sink = (unsigned char)text[(size_t)(sink + 64)];
    if (starts(text, "child")) overflow_in_child(text);
    while (starts(text, "spin")) sink = 0;
}

static void select_coverage(const char *how, char byte) {
    if (starts(how, "off")) __AFL_COVERAGE_OFF();
    if (starts(how, "off and on")) __AFL_COVERAGE_ON();
    branch_on(byte);
    if (starts(how, "discard")) __AFL_COVERAGE_DISCARD();
    if (starts(how, "skip")) __AFL_COVERAGE_SKIP();
}

static size_t read_input(char *text, size_t most, const unsigned char *buffer, const char *path) {
    const char *source = getenv("SOURCE");
    if (!source) {
        size_t size = __AFL_FUZZ_TESTCASE_LEN;
        memcpy(text, buffer, size < most ? size : most);
        return size < most ? size : most;
    }
    if (starts(source, "read")) return (size_t)read(STDIN_FILENO, text, most);
    FILE *file = path ? fopen(path, "r") : stdin;
    size_t size = fread(text, 1, most, file);
    if (path) fclose(file);
    return size;
}

int main(int argc, char **argv) {
    char text[64];
    const char *turns = getenv("TURNS"), *selection = getenv("SELECT");
    if (argc > 2) return 0;
    puts("setting up");
#if defined(__AFL_HAVE_MANUAL_CONTROL) && !defined(NO_INIT)
    __AFL_INIT();
#endif
    kept = malloc(7), kept = NULL; /* no input is to blame for this leak */
    const unsigned char *buffer = __AFL_FUZZ_TESTCASE_BUF;
    while (turns ? __AFL_LOOP((unsigned)strtoul(turns, NULL, 10)) : !turn) {
        turn++;
        text[read_input(text, sizeof text - 1, buffer, argv[1])] = '\0';
        selection ? select_coverage(selection, text[0]) : obey(text);
    }
    return 0;
}

#endif
