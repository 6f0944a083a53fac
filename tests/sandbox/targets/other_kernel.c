/* Preloaded, this makes the kernel seem to have the version of Landlock in LANDLOCK_VERSION. A
 * negative number is an error instead. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>

long syscall(long number, long a, long b, long c, long d, long e, long f) {
    long (*real)(long, ...) = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
    if (number != SYS_landlock_create_ruleset || a) return real(number, a, b, c, d, e, f);
    int version = atoi(getenv("LANDLOCK_VERSION"));
    errno = -version;
    return version < 0 ? -1 : version;
}
