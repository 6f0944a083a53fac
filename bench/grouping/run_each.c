/* Runs each file in a child of its own, with no fuzzer: PROGRAM FILE...
 *
 * After whatever a child printed comes a line, "run_each: passed" or "run_each: failed". */
#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_BYTES = 1 << 16, MOST_SECONDS = 20 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
__attribute__((weak)) int LLVMFuzzerInitialize(int *argc, char ***argv);

int main(int argc, char **argv) {
    static uint8_t data[MOST_BYTES];
    if (LLVMFuzzerInitialize) LLVMFuzzerInitialize(&(int){1}, &(char **){(char *[]){argv[0], 0}});
    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(argv[i], "rb");
        if (!file) err(2, "%s", argv[i]);
        size_t size = fread(data, 1, sizeof data, file);
        if (!feof(file)) errx(2, "cannot read all of %s", argv[i]);
        (void)fclose(file);

        int status;
        pid_t child = fork();
        if (child == 0) {
            alarm(MOST_SECONDS);
            LLVMFuzzerTestOneInput(data, size);
            return 0; /* LeakSanitizer checks at exit. */
        }
        if (child < 0 || waitpid(child, &status, 0) < 0) err(2, "cannot run %s", argv[i]);
        fprintf(stderr, "\nrun_each: %s\n", status ? "failed" : "passed");
    }
    return 0;
}
