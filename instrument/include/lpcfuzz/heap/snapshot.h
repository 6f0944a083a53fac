/* Saves the heap, and puts it back.
 *
 * A run never reuses a chunk of the saved part. So all that it can do to that part's shadow is to
 * free a block, and the list of those is enough to undo it. */
#ifndef LPCFUZZ_HEAP_SNAPSHOT_H
#define LPCFUZZ_HEAP_SNAPSHOT_H

#include "globals.h"
#include "pages.h"
#include "region.h"

enum {
    LPC_HEAP_QUARANTINE_ = 16 << 20,
    /* Up to this size, copying everything costs no more than asking the kernel what is dirty. */
    LPC_HEAP_SMALL_ = 256 << 10
};

LPC_HEAP_INLINE_ void lpc_heap_forget_freed_(void) {
    lpc_heap_fill_((char *)&lpc_heap_.freed, 0, sizeof lpc_heap_.freed);
}

/* MemorySanitizer's shadow can change while the page does not, so there everything is copied. */
LPC_HEAP_INLINE_ const char *lpc_heap_make_copy_(void) {
    if (lpc_heap_.used > LPC_HEAP_SMALL_ && !lpc_msan_poison_) {
        const char *in_file = lpc_heap_save_pages_(&lpc_heap_.pages);
        if (in_file) return in_file;
    }
    /* The heap may be empty, but a mapping may not. */
    char *copy = (char *)lpc_heap_reserve_(NULL, lpc_heap_.used + 1);
    lpc_heap_copy_(copy, lpc_heap_.base, lpc_heap_.used);
    return copy;
}

LPC_HEAP_INLINE_ void lpc_heap_save_(size_t allowance) {
    if (lpc_heap_.copy) lpc_heap_die_("lpc_heap_save was called twice; call it once, at start-up");
    if (!lpc_heap_.base) lpc_heap_open_();
    lpc_heap_forget_freed_();
    lpc_heap_.copy = lpc_heap_make_copy_();
    lpc_heap_save_globals_();
    lpc_heap_.saved_used = lpc_heap_.used;
    lpc_heap_.saved_held = lpc_heap_.held;
    lpc_heap_.cap = lpc_heap_.held + allowance;
    /* Start-up has no quarantine, or its garbage would be saved too. */
    if (lpc_heap_.shadow) lpc_heap_.quarantine_limit = LPC_HEAP_QUARANTINE_;
}

LPC_HEAP_INLINE_ size_t lpc_heap_restore_(void) {
    if (!lpc_heap_.copy) lpc_heap_die_("lpc_heap_restore was called before lpc_heap_save");
    if (lpc_heap_.shadow)
        for (lpc_heap_header_ *header = lpc_heap_.freed.saved; header; header = header->next)
            lpc_heap_unpoison_(header + 1, header->size);
    lpc_heap_forget_freed_();
    lpc_heap_truncate_(lpc_heap_.saved_used);
    lpc_heap_.held = lpc_heap_.saved_held;
    lpc_heap_.stack_words[1] = 0;

    size_t globals = lpc_heap_restore_globals_();
    lpc_heap_pages_ *pages = &lpc_heap_.pages;
    if (lpc_heap_restore_pages_(pages)) return globals + pages->dirty_count * pages->size;
    lpc_heap_copy_(lpc_heap_.base, lpc_heap_.copy, lpc_heap_.saved_used);
    return globals + lpc_heap_.saved_used;
}

#endif
