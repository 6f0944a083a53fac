#include "gates.h"

#include <err.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A plugin that does not suit its clang fails the compilation, and the user has not asked for this
 * one. So it is given only to the very program that it was built for. */
static const struct {
    const char *clang;
    int version;
} plugins[] = {GATE_PLUGINS{NULL, 0}};

/* The file that execvp would run, with its links followed. */
static bool resolve_command(const char *name, char resolved[PATH_MAX]) {
    if (strchr(name, '/')) return realpath(name, resolved);
    for (const char *folder = getenv("PATH"); folder && *folder;) {
        int length = (int)strcspn(folder, ":");
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%.*s/%s", length ? length : 1, length ? folder : ".", name);
        if (access(path, X_OK) == 0) return realpath(path, resolved);
        folder += length + (folder[length] == ':');
    }
    return false;
}

const char *gates_plugin_option(const char *compiler, const char *folder) {
    static const char prefix[] = "-fpass-plugin=";
    char clang[PATH_MAX], *option;
    if (!resolve_command(compiler, clang)) return NULL;
    for (size_t i = 0; plugins[i].clang; i++) {
        if (strcmp(plugins[i].clang, clang) != 0) continue;
        if (asprintf(&option, "%s%s/lpcfuzz-gates-%d.so", prefix, folder, plugins[i].version) < 0)
            err(2, "asprintf");
        if (access(option + sizeof prefix - 1, R_OK) == 0) return option;
        free(option);
    }
    return NULL;
}
