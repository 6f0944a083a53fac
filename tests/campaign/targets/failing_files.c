/* For LD_PRELOAD: a file system on which calls fail. The function in FAILING_CALL fails in
 * FAILING_FOLDER with FAILING_ERRNO, FAILING_TIMES times in a row before each success. Pauses are
 * cut short. */
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses) */
#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

static int fails(const char *call, const char *path, int *count) {
    if (!strstr(path, getenv("FAILING_FOLDER")) || strcmp(getenv("FAILING_CALL"), call) != 0)
        return 0;
    if (++*count > atoi(getenv("FAILING_TIMES"))) return *count = 0;
    fprintf(stderr, "injected into %s\n", call);
    errno = atoi(getenv("FAILING_ERRNO"));
    return 1;
}

static const char *path_of(int file) {
    static char path[4096];
    char link[64];
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    int cause = errno;
    ssize_t length = readlink(link, path, sizeof path - 1);
    errno = cause;
    path[length < 0 ? 0 : length] = '\0';
    return path;
}

#define FAILING(type, name, parameters, arguments, path, failure)                                  \
    type name parameters {                                                                         \
        static int count;                                                                          \
        return fails(#name, path, &count) ? (failure) : REAL(name) arguments;                      \
    }

int open(const char *path, int flags, ...);
int open64(const char *path, int flags, int mode) {
    static int count;
    return fails("open64", path, &count) ? -1 : open(path, flags, mode);
}

/* clang-format off */
FAILING(FILE *, fopen64, (const char *path, const char *mode), (path, mode), path, NULL)
FAILING(int, mkdir, (const char *path, mode_t mode), (path, mode), path, -1)
FAILING(int, access, (const char *path, int mode), (path, mode), path, -1)
FAILING(int, rename, (const char *from, const char *to), (from, to), to, -1)
FAILING(int, lockf64, (int file, int how, off_t size), (file, how, size), path_of(file), -1)
/* clang-format on */

/* Half is written first, which a retry must not leave behind. */
ssize_t write(int file, const void *data, size_t size) {
    static int count;
    if (!fails("write", path_of(file), &count)) return REAL(write)(file, data, size);
    REAL(write)(file, data, size / 2);
    return -1;
}

int nanosleep(const struct timespec *time, struct timespec *left) {
    (void)time;
    return REAL(nanosleep)(&(struct timespec){0, 10000}, left);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses) */
