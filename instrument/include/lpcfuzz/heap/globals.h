/* Saves and restores the variables of the files that were compiled with -flpc-heap. They point into
 * the heap, so the two must go back together. redirect.h puts them in two sections, and the linker
 * names the ends of each. Without the flag, those names are NULL. */
#ifndef LPCFUZZ_HEAP_GLOBALS_H
#define LPCFUZZ_HEAP_GLOBALS_H

#include "bytes.h"
#include "sanitizers.h"
#include "system.h"

LPC_HEAP_IMPORT_(char lpc_heap_data_start_[], "__start_lpc_saved_data");
LPC_HEAP_IMPORT_(char lpc_heap_data_stop_[], "__stop_lpc_saved_data");
LPC_HEAP_IMPORT_(char lpc_heap_bss_start_[], "__start_lpc_saved_bss");
LPC_HEAP_IMPORT_(char lpc_heap_bss_stop_[], "__stop_lpc_saved_bss");

LPC_HEAP_INLINE_ void lpc_heap_save_section_(lpc_heap_section_ *section, char *start,
                                             const char *stop) {
    section->start = start;
    section->size = (uintptr_t)stop - (uintptr_t)start;
    if (!section->size) return;
    section->copy = (char *)lpc_heap_reserve_(NULL, section->size);
    lpc_heap_copy_(section->copy, start, section->size);
}

LPC_HEAP_INLINE_ size_t lpc_heap_restore_section_(const lpc_heap_section_ *section) {
    if (section->size) lpc_heap_copy_(section->start, section->copy, section->size);
    return section->size;
}

LPC_HEAP_INLINE_ void lpc_heap_save_globals_(void) {
    lpc_heap_save_section_(&lpc_heap_.data, lpc_heap_data_start_, lpc_heap_data_stop_);
    lpc_heap_save_section_(&lpc_heap_.bss, lpc_heap_bss_start_, lpc_heap_bss_stop_);
}

LPC_HEAP_INLINE_ size_t lpc_heap_restore_globals_(void) {
    return lpc_heap_restore_section_(&lpc_heap_.data) + lpc_heap_restore_section_(&lpc_heap_.bss);
}

#endif
