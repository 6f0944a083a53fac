/* A custom mutator that gives the files of the folder $CORPUS, one after another, for ever. */
#include <err.h>
#include <glob.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_INPUT = 1 << 16 };

typedef struct {
    uint8_t *data;
    size_t size;
} Input;

static Input *inputs;
static size_t count, next;

static Input read_input(const char *path) {
    static uint8_t buffer[LARGEST_INPUT];
    FILE *file = fopen(path, "rb");
    if (!file) err(EXIT_FAILURE, "%s", path);
    size_t size = fread(buffer, 1, sizeof buffer, file);
    fclose(file);
    uint8_t *data = malloc(size + 1);
    if (!data) err(EXIT_FAILURE, "malloc");
    return (Input){memcpy(data, buffer, size), size};
}

static void read_corpus(void) {
    char pattern[4096];
    glob_t files;
    snprintf(pattern, sizeof pattern, "%s/*", getenv("CORPUS"));
    if (glob(pattern, 0, NULL, &files) || !files.gl_pathc)
        errx(EXIT_FAILURE, "no file is like %s", pattern);
    if (!(inputs = calloc(files.gl_pathc, sizeof *inputs))) err(EXIT_FAILURE, "calloc");
    for (; count < files.gl_pathc; count++) inputs[count] = read_input(files.gl_pathv[count]);
    globfree(&files);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    (void)seed;
    if (!inputs) read_corpus();
    Input input = inputs[next++ % count];
    if (!input.data) abort();
    size = input.size < max_size ? input.size : max_size;
    memcpy(data, input.data, size);
    return size;
}
