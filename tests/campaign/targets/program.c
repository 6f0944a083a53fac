/* A program with its own main. It reads the file that it is given, or else its standard input.
 * Some words make it fail; otherwise its status is the number of bytes read. */
#include <lpcfuzz.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *volatile block;

static void misbehave(const char *line) {
    if (strcmp(line, "crash") == 0) abort();
    if (strcmp(line, "hang") == 0) pause();
    if (strcmp(line, "guest") == 0) LPC_FINDING("the guest gave up");
    if (strcmp(line, "echo") == 0) dprintf(STDIN_FILENO, "left behind");
    if (strcmp(line, "overflow") == 0) {
        block = malloc(4);
        block[4] = 1;
        free(block);
    }
}

int main(int argc, char **argv) {
    char line[16] = "";
    FILE *file = argc > 1 ? fopen(argv[1], "r") : stdin;
    if (!file) abort();
    size_t size = fread(line, 1, sizeof line - 1, file);
    printf("read %zu\n", size);
    misbehave(line);
    return (int)size;
}
