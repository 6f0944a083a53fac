/* Reads only a file whose name ends in .lua, deletes it, and aborts if it started with 'X'. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    const char *path = argc > 1 ? strchr(argv[1], '=') + 1 : "", *suffix = strrchr(path, '.');
    if (!suffix || strcmp(suffix, ".lua") != 0) return 1;
    FILE *file = fopen(path, "r");
    if (!file) __builtin_trap();
    remove(path);
    if (getc(file) == 'X') abort();
    return fclose(file);
}
