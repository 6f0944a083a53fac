/* The functions that SanitizerCoverage and the sanitizers' interceptors call. */
#pragma once

#include <stddef.h>
#include <stdint.h>

void __sanitizer_cov_8bit_counters_init(uint8_t *begin, uint8_t *end);
void __sanitizer_cov_pcs_init(const uintptr_t *begin, const uintptr_t *end);
void __sanitizer_cov_trace_pc_indir(uintptr_t callee);
void __sanitizer_cov_trace_switch(uint64_t value, const uint64_t *table);
void __sanitizer_cov_trace_div4(uint32_t divisor);
void __sanitizer_cov_trace_div8(uint64_t divisor);
void __sanitizer_cov_trace_gep(uintptr_t index);

#define COMPARISON_WIDTHS(WIDTH)                                                                   \
    WIDTH(1, uint8_t) WIDTH(2, uint16_t) WIDTH(4, uint32_t) WIDTH(8, uint64_t)

#define DECLARE_COMPARISONS(width, type)                                                           \
    void __sanitizer_cov_trace_cmp##width(type a, type b);                                         \
    void __sanitizer_cov_trace_const_cmp##width(type constant, type value);
COMPARISON_WIDTHS(DECLARE_COMPARISONS)

void __sanitizer_weak_hook_memcmp(void *pc, const void *a, const void *b, size_t n, int result);
void __sanitizer_weak_hook_strncmp(void *pc, const char *a, const char *b, size_t n, int result);
void __sanitizer_weak_hook_strncasecmp(void *pc, const char *a, const char *b, size_t n,
                                       int result);
void __sanitizer_weak_hook_strcmp(void *pc, const char *a, const char *b, int result);
void __sanitizer_weak_hook_strcasecmp(void *pc, const char *a, const char *b, int result);
void __sanitizer_weak_hook_strstr(void *pc, const char *text, const char *word, const char *result);
void __sanitizer_weak_hook_strcasestr(void *pc, const char *text, const char *word,
                                      const char *result);
void __sanitizer_weak_hook_memmem(void *pc, const void *text, size_t text_size, const void *word,
                                  size_t word_size, const void *result);
