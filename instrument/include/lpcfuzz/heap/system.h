/* What the heap needs of Linux, spelled out because a strict -std=c99 hides it. */
#ifndef LPCFUZZ_HEAP_SYSTEM_H
#define LPCFUZZ_HEAP_SYSTEM_H

#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "attributes.h"

enum {
    LPC_MAP_ANONYMOUS_ = 0x20,
    LPC_MAP_NORESERVE_ = 0x4000,
    LPC_MADV_DONTNEED_ = 4,
    LPC_MFD_CLOEXEC_ = 1,
    LPC_O_CLOEXEC_ = 02000000
};

/* Unlike the C library's wrappers, this is not intercepted. AddressSanitizer's write would refuse
 * the red zones, and its mmap would clear their poison. Every argument must be as wide as a long.
 */
LPC_HEAP_EXTERN_ long lpc_syscall_(long number, ...) __asm__("syscall");

LPC_HEAP_FUNCTION_(void, lpc_heap_die_, (const char *message)) {
    fprintf(stderr, "lpcfuzz/heap.h: %s\n", message);
    abort();
}

/* Pages take memory only once they are used. */
LPC_HEAP_FUNCTION_(void *, lpc_heap_reserve_, (void *hint, size_t size)) {
    void *pages = mmap(hint, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | LPC_MAP_ANONYMOUS_ | LPC_MAP_NORESERVE_, -1, 0);
    if (pages == MAP_FAILED) lpc_heap_die_("cannot reserve address space; raise ulimit -v");
    return pages;
}

#endif
