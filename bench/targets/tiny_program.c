/* tiny.c as a program that reads its standard input, so that each run is a new process. */
#include <stdint.h>
#include <unistd.h>

/* The build gives tiny.c's harness this name, or AFL++ would take the program for one. */
int check(const uint8_t *data, size_t size);

int main(void) {
    uint8_t input[4096];
    ssize_t size = read(STDIN_FILENO, input, sizeof input);
    return size < 0 ? 1 : check(input, size);
}
