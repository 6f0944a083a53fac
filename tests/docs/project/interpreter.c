/* A program in one file, which reads the file that its last argument names. */
#include <stdio.h>

#include "vm.c" // NOLINT(bugprone-suspicious-include)

int main(int argc, char **argv) {
    uint8_t input[64];
    FILE *file = fopen(argv[argc - 1], "rb");
    if (!file) return 1;
    vm_run(input, fread(input, 1, sizeof input, file));
    return fclose(file);
}
