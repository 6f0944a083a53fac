#include <stdio.h>

int parse(const char *text);

int main(void) {
    char line[32] = "";
    return fgets(line, sizeof line, stdin) ? parse(line) : 1;
}
