/* Functions between these two marks get no coverage callbacks. The mutator is compiled into the
 * target, but it is not under test: its edges would be noise, and its comparisons a cost. */
#ifndef VM_MUTATOR_UNTRACED_H
#define VM_MUTATOR_UNTRACED_H

#ifdef __clang__
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define UNTRACED_BEGIN                                                                             \
    PRAGMA(clang attribute push(__attribute__((no_sanitize("coverage"))), apply_to = function))
#define UNTRACED_END PRAGMA(clang attribute pop)
#else
#define UNTRACED_BEGIN
#define UNTRACED_END
#endif

#endif
