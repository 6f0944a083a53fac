/* Tells what AddressSanitizer cannot, since it does not know the blocks: where an address lies in
 * its block, and who allocated and freed that. The words and the format are AddressSanitizer's, so
 * that tools which read its reports can read these. */
#ifndef LPCFUZZ_HEAP_REPORT_H
#define LPCFUZZ_HEAP_REPORT_H

#include "bytes.h"
#include "layout.h"
#include "sanitizers.h"
#include "stacks.h"

enum { LPC_HEAP_LINE_ = 4096 };

#define LPC_HEAP_PRINT_(...)                                                                       \
    do {                                                                                           \
        char line_[LPC_HEAP_LINE_ + 64];                                                           \
        snprintf(line_, sizeof line_, __VA_ARGS__);                                                \
        lpc_sanitizer_print_line_(line_);                                                          \
    } while (0)

LPC_HEAP_FUNCTION_(void, lpc_heap_print_stack_, (const char *event, uint32_t id)) {
    const uintptr_t *word = lpc_heap_logged_stack_(id);
    LPC_HEAP_PRINT_("%s by thread T0 here:", event);
    if (!word) lpc_sanitizer_print_line_("    <too long ago to be remembered>");
    for (int number = 0; word && *word; word++) {
        /* An address in an inlined call gives several strings. An empty one follows the last. */
        char frames[LPC_HEAP_LINE_];
        lpc_heap_fill_(frames, 0, sizeof frames);
        lpc_sanitizer_symbolize_((void *)*word, "%p %F %L", frames, sizeof frames - 2);
        for (const char *frame = frames; *frame; frame += __builtin_strlen(frame) + 1)
            LPC_HEAP_PRINT_("    #%d %s", number++, frame);
    }
    lpc_sanitizer_print_line_("");
}

/* Between two blocks, the live one is the likelier to have been overrun, and else the nearer. */
LPC_HEAP_INLINE_ const char *lpc_heap_likelier_(const char *address, const char *left,
                                                const char *right) {
    const char *left_end = left + lpc_heap_header_of_(left)->size;
    int left_lives = lpc_heap_is_block_(left, LPC_HEAP_LIVE_);
    if (address < left_end) return left;
    if (left_lives != lpc_heap_is_block_(right, LPC_HEAP_LIVE_)) return left_lives ? left : right;
    return address - left_end < right - address ? left : right;
}

/* NULL if unchecked code has overwritten a chunk on the way. */
LPC_HEAP_INLINE_ const char *lpc_heap_block_near_(const char *address) {
    const char *left = NULL;
    for (const char *chunk = lpc_heap_.base; lpc_heap_holds_(chunk);) {
        unsigned size_class = ((const lpc_heap_history_ *)(uintptr_t)chunk)->size_class;
        if (!size_class || size_class >= LPC_HEAP_CLASSES_) return NULL;
        size_t room = lpc_heap_room_(size_class);
        const char *block = chunk + lpc_heap_block_start_(room);
        if (lpc_heap_class_(lpc_heap_header_of_(block)->size) != size_class) return NULL;
        if (address < block) return left ? lpc_heap_likelier_(address, left, block) : block;
        left = block;
        chunk += lpc_heap_chunk_size_(room);
    }
    return left;
}

LPC_HEAP_FUNCTION_(void, lpc_heap_describe_, (const char *address)) {
    if (lpc_heap_offset_(address) >= lpc_heap_.used + LPC_HEAP_LEAST_RED_ZONE_) {
        LPC_HEAP_PRINT_("%p is located past the last block. The pointer is far out of bounds, or "
                        "was kept from before lpc_heap_restore.\n",
                        (const void *)address);
        return;
    }
    const char *block = lpc_heap_block_near_(address);
    if (!block) return;
    const lpc_heap_header_ *header = lpc_heap_header_of_(block);
    const char *end = block + header->size;
    const char *side = address < block ? "before" : address < end ? "inside of" : "after";
    ptrdiff_t distance =
        address < block ? block - address : address - (address < end ? block : end);
    LPC_HEAP_PRINT_("%p is located %td bytes %s %u-byte region [%p,%p)", (const void *)address,
                    distance, side, header->size, (const void *)block, (const void *)end);

    const lpc_heap_history_ *history = lpc_heap_history_of_(header);
    int is_freed = lpc_heap_is_block_(block, LPC_HEAP_FREED_);
    if (is_freed) lpc_heap_print_stack_("freed", history->freed_by);
    lpc_heap_print_stack_(is_freed ? "previously allocated" : "allocated", history->allocated_by);
}

/* AddressSanitizer calls this at the end of its report, in which it has called the address a wild
 * pointer. By the first line here, lpcfuzz finds the description and moves it to that place. */
LPC_HEAP_FUNCTION_(void, lpc_heap_after_report_, (const char *report)) {
    const char *address = (const char *)lpc_asan_report_address_();
    (void)report;
    if (lpc_heap_offset_(address) >= lpc_heap_.poisoned) return;
    lpc_sanitizer_print_line_("The address belongs to lpcfuzz/heap.h:");
    lpc_heap_describe_(address);
}

LPC_HEAP_FUNCTION_(void, lpc_heap_report_bad_free_, (const void *block)) {
    int is_double = lpc_heap_is_block_(block, LPC_HEAP_FREED_);
    if (!lpc_heap_.shadow) lpc_heap_die_(is_double ? "double free" : "free of an invalid pointer");
    LPC_HEAP_PRINT_(
        "==%ld==ERROR: AddressSanitizer: attempting %s %p in thread T0:", lpc_syscall_(SYS_getpid),
        is_double ? "double-free on" : "free on address which was not malloc()-ed:", block);
    lpc_sanitizer_print_stack_();
    if (lpc_heap_offset_(block) < lpc_heap_.poisoned) lpc_heap_describe_((const char *)block);
    char place[LPC_HEAP_LINE_];
    lpc_sanitizer_symbolize_(__builtin_return_address(0), "%L %F", place, sizeof place);
    LPC_HEAP_PRINT_("SUMMARY: AddressSanitizer: %s %s", is_double ? "double-free" : "bad-free",
                    place);
    abort();
}

#endif
