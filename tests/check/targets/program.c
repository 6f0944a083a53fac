/* Has its own main, and reads the file that is its argument. */
#include <stdio.h>

#include "machine.h"

int main(int argc, char **argv) {
    uint8_t code[16];
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!file) return 2;
    run_program(code, fread(code, 1, sizeof code, file));
    return fclose(file);
}
