/* The sanitizers' runtimes, whichever of them the target has. Without one, all this does nothing.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define FROM_SANITIZER __attribute__((weak))

FROM_SANITIZER void __lsan_ignore_object(const void *block);
FROM_SANITIZER void __lsan_disable(void);
FROM_SANITIZER void __lsan_enable(void);
FROM_SANITIZER int __lsan_do_recoverable_leak_check(void);
FROM_SANITIZER void __msan_unpoison(const volatile void *data, size_t size);
FROM_SANITIZER void __msan_unpoison_param(size_t count);
FROM_SANITIZER void __msan_scoped_disable_interceptor_checks(void);
FROM_SANITIZER void __msan_scoped_enable_interceptor_checks(void);
FROM_SANITIZER void __sanitizer_set_report_fd(void *descriptor);
FROM_SANITIZER void __sanitizer_set_death_callback(void (*callback)(void));
FROM_SANITIZER int
__sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void *, size_t),
                                          void (*on_free)(const volatile void *));

/* Ours: a sanitizer passes it everything that it prints. */
void __sanitizer_on_print(const char *text);

/* MSan does not see the engine's writes, so it must not judge the engine's calls. */
static inline void sanitizer_enter_engine(void) {
    if (__msan_scoped_disable_interceptor_checks) __msan_scoped_disable_interceptor_checks();
}

static inline void sanitizer_enter_target(void) {
    if (!__msan_scoped_enable_interceptor_checks || !__msan_unpoison_param) return;
    __msan_scoped_enable_interceptor_checks();
    __msan_unpoison_param(8);
}

static inline void sanitizer_mark_initialized(const void *data, size_t size) {
    if (__msan_unpoison) __msan_unpoison(data, size);
}
