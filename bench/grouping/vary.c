/* Makes different failing inputs from one, with a harness's own mutator: PROGRAM FILE FOLDER COUNT
 *
 * Each is several mutations away from an earlier one, so they drift from the first. The seeds are
 * fixed and no fuzzer takes part, so the inputs depend only on the target. */
#include <err.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_BYTES = 4096, MOST_MUTATIONS = 6, TRIES_AN_INPUT = 1000, MOST_SECONDS = 2 };

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

typedef struct {
    size_t size;
    uint8_t data[MOST_BYTES];
} Input;

/* A hang does not count, since each would cost a campaign its whole time limit. */
static bool crashes(const Input *input) {
    int status;
    pid_t child = fork();
    if (child == 0) {
        close(STDERR_FILENO);
        alarm(MOST_SECONDS);
        LLVMFuzzerTestOneInput(input->data, input->size);
        _exit(0);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0) err(2, "cannot run an input");
    return status && !(WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM);
}

static bool is_among(const Input *input, const Input *others, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (others[i].size == input->size && !memcmp(others[i].data, input->data, input->size))
            return true;
    return false;
}

static void save(const Input *input, const char *folder, size_t number) {
    char *path;
    if (asprintf(&path, "%s/%03zu", folder, number) < 0) err(2, "cannot name an input");
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(input->data, 1, input->size, file) != input->size || fclose(file))
        err(2, "%s", path);
    free(path);
}

int main(int argc, char **argv) {
    if (argc != 4) errx(2, "usage: %s FILE FOLDER COUNT", argv[0]);
    size_t wanted = strtoul(argv[3], NULL, 10), count = 1;
    Input *inputs = calloc(wanted + 1, sizeof *inputs);
    FILE *first = fopen(argv[1], "rb");
    if (!inputs || !first) err(2, "%s", argv[1]);
    inputs[0].size = fread(inputs[0].data, 1, MOST_BYTES, first);
    (void)fclose(first);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    LLVMFuzzerInitialize(&(int){1}, &(char **){(char *[]){argv[0], 0}});

    unsigned short state[3] = {1};
    for (size_t tries = 0; count <= wanted && tries < wanted * TRIES_AN_INPUT; tries++) {
        Input next = inputs[nrand48(state) % count];
        for (long left = 2 + nrand48(state) % (MOST_MUTATIONS - 1); left > 0; left--)
            next.size = LLVMFuzzerCustomMutator(next.data, next.size, MOST_BYTES, nrand48(state));
        if (is_among(&next, inputs, count) || !crashes(&next)) continue;
        save(&next, argv[2], count);
        inputs[count++] = next;
    }
    free(inputs);
    if (count <= wanted) errx(2, "found only %zu of %zu failing inputs", count - 1, wanted);
    return 0;
}
