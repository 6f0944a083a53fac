/* Filling, copying and comparing memory that AddressSanitizer's memset, memcpy and memcmp would
 * refuse to touch: red zones, freed blocks and its own shadow. */
#ifndef LPCFUZZ_HEAP_BYTES_H
#define LPCFUZZ_HEAP_BYTES_H

#include "state.h"

typedef uint64_t lpc_heap_16_bytes_ __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint64_t lpc_heap_8_bytes_ __attribute__((aligned(1), may_alias));
typedef uint32_t lpc_heap_4_bytes_ __attribute__((aligned(1), may_alias));

/* In a loop, this keeps the compiler from replacing it with a call to one of those functions. */
#define LPC_HEAP_KEEP_LOOP_() __asm__ __volatile__("" ::: "memory")

/* Most sizes are a few bytes of shadow, which two overlapping stores cover. */
LPC_HEAP_INLINE_ void lpc_heap_fill_(char *to, unsigned char byte, size_t size) {
    uint64_t word = byte * 0x0101010101010101U;
    if (size >= 16) {
        lpc_heap_16_bytes_ pair = {word, word};
        for (size_t at = 0; at + 16 < size; at += 16) {
            *(lpc_heap_16_bytes_ *)(to + at) = pair;
            LPC_HEAP_KEEP_LOOP_();
        }
        *(lpc_heap_16_bytes_ *)(to + size - 16) = pair;
    } else if (size >= 8) {
        *(lpc_heap_8_bytes_ *)to = *(lpc_heap_8_bytes_ *)(to + size - 8) = word;
    } else if (size >= 4) {
        *(lpc_heap_4_bytes_ *)to = *(lpc_heap_4_bytes_ *)(to + size - 4) = (uint32_t)word;
    } else if (size) {
        to[0] = to[size / 2] = to[size - 1] = (char)byte;
    }
}

/* Under MemorySanitizer, memcpy also copies which bytes are uninitialized. */
LPC_HEAP_FUNCTION_(void, lpc_heap_copy_, (char *to, const char *from, size_t size)) {
    if (!lpc_heap_.shadow) {
        __builtin_memcpy(to, from, size);
        return;
    }
#ifdef __x86_64__
    if (size >= 2048) {
        __asm__ __volatile__("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
        return;
    }
#endif
    size_t at = 0;
    for (; at + 16 <= size; at += 16) {
        *(lpc_heap_16_bytes_ *)(to + at) = *(const lpc_heap_16_bytes_ *)(from + at);
        LPC_HEAP_KEEP_LOOP_();
    }
    for (; at < size; at++) {
        to[at] = from[at];
        LPC_HEAP_KEEP_LOOP_();
    }
}

/* The size is a multiple of 8. */
LPC_HEAP_INLINE_ int lpc_heap_equal_(const char *a, const char *b, size_t size) {
    for (size_t at = 0; at < size; at += 8)
        if (*(const lpc_heap_8_bytes_ *)(a + at) != *(const lpc_heap_8_bytes_ *)(b + at)) return 0;
    return 1;
}

#endif
