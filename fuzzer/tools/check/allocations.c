#include "fuzzer/tools/check/allocations.h"

#include <dlfcn.h>

#include "fuzzer/engine/execute/sanitizer.h"
#include "fuzzer/tools/check/imports.h"

/* The allocator passes no argument of ours. */
static uint64_t *total;
static const Recorder *watched;

static void count_call(void) {
    *total += watched->phase == PHASE_RUNNING;
}

/* The last is C++'s operator new. */
#define ALLOCATORS(X)                                                                              \
    X(malloc, (size_t size), (size))                                                               \
    X(calloc, (size_t count, size_t size), (count, size))                                          \
    X(realloc, (void *block, size_t size), (block, size))                                          \
    X(_Znwm, (size_t size), (size))

/* NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own */
#define AS_WRAPPER(name, parameters, arguments)                                                    \
    static void *(*real_##name)parameters;                                                         \
    static void *counted_##name parameters {                                                       \
        count_call();                                                                              \
        return real_##name arguments;                                                              \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
ALLOCATORS(AS_WRAPPER)

#define AS_REDIRECTION(name, ...)                                                                  \
    *(void **)&real_##name = dlsym(RTLD_NEXT, #name);                                              \
    if (real_##name) imports_redirect(#name, (void (*)(void))counted_##name);

static void on_malloc(const volatile void *block, size_t size) {
    (void)block, (void)size;
    count_call();
}

static void on_free(const volatile void *block) {
    (void)block;
}

void allocations_count(uint64_t *count, const Recorder *recorder) {
    if (total) return;
    total = count;
    watched = recorder;
    if (__sanitizer_install_malloc_and_free_hooks &&
        __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free))
        return;
    ALLOCATORS(AS_REDIRECTION)
}
