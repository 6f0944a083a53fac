/* Logs the stacks at which blocks are allocated and freed, for AddressSanitizer's reports.
 *
 * Appending to a log is cheaper than looking for an equal stack, and keeps the blocks small. There
 * are two logs, one for start-up and one for the present run. Each is a ring of words, in which a
 * stack is its return addresses and then a zero. A stack's id is its position, times two, plus the
 * number of its log. */
#ifndef LPCFUZZ_HEAP_STACKS_H
#define LPCFUZZ_HEAP_STACKS_H

#include "state.h"
#include "system.h"

enum {
    LPC_HEAP_FRAMES_ = 16,
    LPC_HEAP_RING_WORDS_ = 1 << 22,
    /* A stack that begins at the end of a ring runs on past it. */
    LPC_HEAP_LOG_WORDS_ = LPC_HEAP_RING_WORDS_ + LPC_HEAP_FRAMES_,
    /* The kernel maps nothing else this near the top of the main thread's stack. */
    LPC_HEAP_LARGEST_STACK_ = 64 << 20
};

typedef struct lpc_heap_frame_ {
    const struct lpc_heap_frame_ *caller;
    uintptr_t return_address;
} lpc_heap_frame_;

LPC_HEAP_INLINE_ void lpc_heap_open_stacks_(void) {
    lpc_heap_.stacks =
        (uintptr_t *)lpc_heap_reserve_(NULL, sizeof(uintptr_t) * 2 * LPC_HEAP_LOG_WORDS_);
    /* The kernel puts these bytes above the first frame. */
    lpc_heap_.main_stack_top = getauxval(AT_RANDOM) - sizeof(lpc_heap_frame_);
}

LPC_HEAP_INLINE_ uintptr_t *lpc_heap_stack_words_(uint32_t id) {
    return lpc_heap_.stacks + id % 2 * LPC_HEAP_LOG_WORDS_ + id / 2 % LPC_HEAP_RING_WORDS_;
}

/* Code that was built without frame pointers leaves any number in their place, so each is checked
 * to lie in the stack. The bounds of other threads' stacks are unknown, so they give one frame. */
LPC_HEAP_INLINE_ uint32_t lpc_heap_log_stack_(void) {
    if (!lpc_heap_.shadow) return 0;
    const lpc_heap_frame_ *frame = (const lpc_heap_frame_ *)__builtin_frame_address(0);
    uintptr_t top = lpc_heap_.main_stack_top;
    if (top - (uintptr_t)frame > LPC_HEAP_LARGEST_STACK_) top = 0;

    uint32_t log = lpc_heap_.copy != NULL, id = lpc_heap_.stack_words[log] * 2 + log, count = 0;
    uintptr_t *words = lpc_heap_stack_words_(id);
    for (;; frame = frame->caller) {
        words[count++] = frame->return_address;
        uintptr_t caller = (uintptr_t)frame->caller;
        if (count == LPC_HEAP_FRAMES_ || caller <= (uintptr_t)frame || caller >= top || caller % 8)
            break;
    }
    words[count] = 0;
    lpc_heap_.stack_words[log] += count + 1;
    return id;
}

/* NULL if the ring has overwritten it. */
LPC_HEAP_INLINE_ const uintptr_t *lpc_heap_logged_stack_(uint32_t id) {
    uint32_t age = (lpc_heap_.stack_words[id % 2] * 2 + id % 2 - id) / 2;
    return age <= LPC_HEAP_RING_WORDS_ ? lpc_heap_stack_words_(id) : NULL;
}

#endif
