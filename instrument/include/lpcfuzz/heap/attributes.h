/* Keeps coverage, comparison tracing and the sanitizers' checks out of the heap's own code. */
#ifndef LPCFUZZ_HEAP_ATTRIBUTES_H
#define LPCFUZZ_HEAP_ATTRIBUTES_H

#if defined(__clang__) && __clang_major__ >= 13
#define LPC_HEAP_UNCHECKED_ no_sanitize("address", "memory", "undefined", "coverage")
#elif defined(__clang__)
#define LPC_HEAP_UNCHECKED_ no_sanitize("address", "memory", "undefined")
#elif __GNUC__ >= 12
#define LPC_HEAP_UNCHECKED_ no_sanitize("address", "undefined"), no_sanitize_coverage
#else
#define LPC_HEAP_UNCHECKED_ no_sanitize("address", "undefined")
#endif

/* AFL++ 4 ignores those attributes, but spares functions that are named like its own. */
#if defined(LPC_AFL) || (defined(__AFL_COMPILER) && !defined(LPC_CC_))
#define LPC_HEAP_SYMBOL_(name) __asm__("__afl_" #name)
#else
#define LPC_HEAP_SYMBOL_(name)
#endif

/* Begins a function's definition. Inlined into the caller, it would be instrumented with it. */
#define LPC_HEAP_FUNCTION_(type, name, parameters)                                                 \
    static type name parameters LPC_HEAP_SYMBOL_(name);                                            \
    static __attribute__((noinline, unused, LPC_HEAP_UNCHECKED_)) type name parameters

/* For a part of such functions. */
#define LPC_HEAP_INLINE_ static inline __attribute__((always_inline, unused, LPC_HEAP_UNCHECKED_))

#ifdef __cplusplus
#define LPC_HEAP_EXTERN_ extern "C"
#else
#define LPC_HEAP_EXTERN_ extern
#endif

#endif
