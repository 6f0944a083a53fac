/* A harness that does what an input such as "=%=abort" says. With MOOD in the environment, it does
 * that for any input that starts with "!". Words are hashed, so that fuzzing does not find them. */
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *volatile kept;
static volatile int sink;
static const char *mood;

static uint64_t hash(uint64_t value, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++) {
        value = (value ^ ((const uint8_t *)data)[i]) * 0x9e3779b97f4a7c15;
        value ^= value >> 29;
    }
    return value;
}

static uint64_t command(const char *word) {
    return hash(hash(0, "=%=", 3), word, strlen(word));
}

static void hog(void) {
    for (int i = 0; i < 30; i++) kept = memset(malloc(10 << 20), 1, 10 << 20);
    for (;;) pause();
}

static void act(uint64_t word, uint8_t *data, size_t size) {
#define IS(text) (word == command(text))
    if (IS("abort")) abort();
    if (IS("segv")) *(volatile int *)kept = 1;
    if (IS("trap")) __builtin_trap();
    if (IS("exit")) exit(0);
    if (IS("vanish")) _exit(0);
    if (IS("breakpoint")) raise(SIGTRAP);
    if (IS("overflow")) sink = data[size];
    if (IS("scribble")) data[size - 1] ^= 1;
    if (IS("leak")) kept = malloc(77), kept = NULL;
    if (IS("huge")) kept = malloc(300 << 20), free(kept);
    if (IS("hog")) hog();
    if (IS("speak")) puts("to stdout"), fputs("to stderr\n", stderr);
    if (IS("pid")) printf("pid %d\n", getpid());
    if (IS("linger")) fputs("lingering\n", stderr), pause();
    while (IS("hang")) usleep(1000);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the signature is libFuzzer's
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    mood = getenv("MOOD");
    fputs("initialized\n", stderr);
    for (int i = 1; i < *argc; i++)
        if (strcmp((*argv)[i], "--seven") == 0) (*argv)[i] = "-runs=7";
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (mood && size && data[0] == '!')
        act(command(mood), (uint8_t *)data, size);
    else
        act(hash(0, data, size), (uint8_t *)data, size);
    return 0;
}
