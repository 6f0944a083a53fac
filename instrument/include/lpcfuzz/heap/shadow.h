/* Writes AddressSanitizer's shadow, which has one byte for each 8 of the program's.
 *
 * Its public functions are slower, and their poison would be reported as use-after-poison. With the
 * values that its malloc uses, reports say heap-buffer-overflow and heap-use-after-free. */
#ifndef LPCFUZZ_HEAP_SHADOW_H
#define LPCFUZZ_HEAP_SHADOW_H

#include "bytes.h"

enum { LPC_HEAP_SHADOW_RED_ZONE_ = 0xfa, LPC_HEAP_SHADOW_FREED_ = 0xfd };

LPC_HEAP_INLINE_ char *lpc_heap_shadow_of_(const void *address) {
    return lpc_heap_.shadow + lpc_heap_offset_(address) / 8;
}

LPC_HEAP_INLINE_ void lpc_heap_poison_(const void *start, size_t size, unsigned char poison) {
    lpc_heap_fill_(lpc_heap_shadow_of_(start), poison, (size + 7) / 8);
}

/* A shadow byte from 1 to 7 allows only so many of its 8 bytes. */
LPC_HEAP_INLINE_ void lpc_heap_unpoison_(const void *start, size_t size) {
    char *shadow = lpc_heap_shadow_of_(start);
    lpc_heap_fill_(shadow, 0, size / 8);
    if (size % 8) shadow[size / 8] = (char)(size % 8);
}

#endif
