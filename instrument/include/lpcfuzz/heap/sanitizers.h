/* The sanitizers' runtimes. Each function is NULL unless the program has that sanitizer.
 *
 * The heap asks at run time, so that translation units agree even if only some are sanitized. The
 * names are private, so as not to clash with the sanitizers' own headers. */
#ifndef LPCFUZZ_HEAP_SANITIZERS_H
#define LPCFUZZ_HEAP_SANITIZERS_H

#include <stddef.h>

#include "attributes.h"

#define LPC_HEAP_IMPORT_(declaration, symbol)                                                      \
    LPC_HEAP_EXTERN_ declaration __asm__(symbol) __attribute__((weak))

LPC_HEAP_IMPORT_(void lpc_asan_shadow_mapping_(size_t *scale, size_t *offset),
                 "__asan_get_shadow_mapping");
LPC_HEAP_IMPORT_(void lpc_asan_after_report_(void (*callback)(const char *report)),
                 "__asan_set_error_report_callback");
LPC_HEAP_IMPORT_(void *lpc_asan_report_address_(void), "__asan_get_report_address");

LPC_HEAP_IMPORT_(void lpc_lsan_add_root_(const void *start, size_t size),
                 "__lsan_register_root_region");
LPC_HEAP_IMPORT_(void lpc_lsan_remove_root_(const void *start, size_t size),
                 "__lsan_unregister_root_region");

LPC_HEAP_IMPORT_(void lpc_msan_allocated_(const volatile void *start, size_t size),
                 "__msan_allocated_memory");
LPC_HEAP_IMPORT_(void lpc_msan_poison_(const volatile void *start, size_t size), "__msan_poison");

/* It prints any line to where the sanitizer's reports go, which no other public function does. */
LPC_HEAP_IMPORT_(void lpc_sanitizer_print_line_(const char *line),
                 "__sanitizer_report_error_summary");
LPC_HEAP_IMPORT_(void lpc_sanitizer_print_stack_(void), "__sanitizer_print_stack_trace");
LPC_HEAP_IMPORT_(void lpc_sanitizer_symbolize_(void *pc, const char *format, char *text,
                                               size_t size),
                 "__sanitizer_symbolize_pc");

#endif
