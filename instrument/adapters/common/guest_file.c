#include "guest_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_GUEST = 16 << 20, EXIT_USAGE = 2 };

static const char *take_operand(int *argc, char **argv) {
    for (int i = 1; i < *argc; i++) {
        const char *word = argv[i];
        if (word[0] == '-') continue;
        memmove(argv + i, argv + i + 1, (*argc - i) * sizeof *argv);
        --*argc;
        return word;
    }
    return NULL;
}

_Noreturn static void refuse(const char *path, const char *cause) {
    fprintf(stderr, "cannot read %s: %s\n", path, cause);
    exit(EXIT_USAGE);
}

static char *read_whole(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    char *text = malloc(LARGEST_GUEST + 1);
    if (!file || !text) refuse(path, strerror(errno));
    *size = fread(text, 1, LARGEST_GUEST + 1, file);
    if (ferror(file)) refuse(path, strerror(errno));
    if (*size > LARGEST_GUEST) refuse(path, "a guest may have at most 16 MiB");
    fclose(file);
    text[*size] = '\0';
    return text;
}

char *guest_file_take(int *argc, char ***argv, const char *usage, const char **path, size_t *size) {
    if (!(*path = take_operand(argc, *argv))) {
        fprintf(stderr, "%s\n", usage);
        exit(EXIT_USAGE);
    }
    char *text = read_whole(*path, size);
    if (!strncmp(text, "\xff\xfe", 2) || !strncmp(text, "\xfe\xff", 2))
        refuse(*path, "it is UTF-16; save it as UTF-8");
    if (!strncmp(text, "\xef\xbb\xbf", 3)) {
        *size -= 3;
        memmove(text, text + 3, *size + 1);
    }
    return text;
}
