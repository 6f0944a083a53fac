/* Restores a large heap by copying only the pages that runs write to.
 *
 * The saved heap is a private mapping of a file in memory. The kernel replaces a page that is
 * written to with an anonymous one, and /proc/self/pagemap tells the two kinds apart. This needs
 * neither a signal handler nor soft-dirty bits, which many kernels lack.
 *
 * A page fault costs as much as dozens of copies, so a dirty page stays anonymous and is copied at
 * every restore. Now and then, those that a run left unchanged are given back to the file. */
#ifndef LPCFUZZ_HEAP_PAGES_H
#define LPCFUZZ_HEAP_PAGES_H

#include "bytes.h"
#include "system.h"

enum { LPC_HEAP_RESTORES_PER_CLEANING_ = 64, LPC_HEAP_PAGEMAP_BATCH_ = 512 };

LPC_HEAP_INLINE_ long lpc_heap_count_faults_(void) {
    struct rusage usage;
    if (lpc_syscall_(SYS_getrusage, (long)RUSAGE_SELF, &usage)) return -1;
    return usage.ru_minflt + usage.ru_majflt;
}

/* Bit 63 says that the page is present, 62 that it is swapped out, and 61 that it is a file's. */
LPC_HEAP_INLINE_ int lpc_heap_is_anonymous_(uint64_t entry) {
    return entry >> 62 && !(entry >> 61 & 1);
}

/* The file is opened each time, since a descriptor would still be the parent's after a fork. */
LPC_HEAP_FUNCTION_(int, lpc_heap_list_dirty_pages_, (lpc_heap_pages_ * pages)) {
    long file = lpc_syscall_(SYS_openat, 0L, "/proc/self/pagemap", (long)LPC_O_CLOEXEC_);
    if (file < 0) return 0;
    uint64_t entries[LPC_HEAP_PAGEMAP_BATCH_];
    size_t first = (uintptr_t)lpc_heap_.base / pages->size, page = 0;
    for (pages->dirty_count = 0; page < pages->count;) {
        size_t left = (pages->count - page) * sizeof *entries;
        long size =
            lpc_syscall_(SYS_pread64, file, entries, left < sizeof entries ? left : sizeof entries,
                         (first + page) * sizeof *entries);
        if (size < (long)sizeof *entries) break;
        for (size_t i = 0; i < (size_t)size / sizeof *entries; i++, page++)
            if (lpc_heap_is_anonymous_(entries[i]))
                pages->dirty[pages->dirty_count++] = (uint32_t)page;
    }
    lpc_syscall_(SYS_close, file);
    return page == pages->count;
}

/* No page turns anonymous without a fault. A forked process counts its faults from zero. */
LPC_HEAP_INLINE_ int lpc_heap_update_dirty_pages_(lpc_heap_pages_ *pages) {
    long process = lpc_syscall_(SYS_getpid), faults = lpc_heap_count_faults_();
    if (faults >= 0 && faults == pages->faults && process == pages->process) return 1;
    int is_listed = lpc_heap_list_dirty_pages_(pages);
    pages->process = process;
    pages->faults = is_listed ? faults : -1;
    return is_listed;
}

LPC_HEAP_INLINE_ int lpc_heap_is_page_unchanged_(const lpc_heap_pages_ *pages, size_t page) {
    size_t offset = page * pages->size;
    return lpc_heap_equal_(lpc_heap_.base + offset, lpc_heap_.copy + offset, pages->size);
}

/* Neighbours are given back in one call. Pages that the kernel refuses stay on the list. */
LPC_HEAP_FUNCTION_(void, lpc_heap_clean_pages_, (lpc_heap_pages_ * pages)) {
    size_t kept = 0;
    for (size_t i = 0; i < pages->dirty_count;) {
        size_t first = pages->dirty[i], count = 0;
        while (i + count < pages->dirty_count && pages->dirty[i + count] == first + count &&
               lpc_heap_is_page_unchanged_(pages, first + count))
            count++;
        if (count && !lpc_syscall_(SYS_madvise, lpc_heap_.base + first * pages->size,
                                   count * pages->size, (long)LPC_MADV_DONTNEED_))
            i += count;
        else
            for (size_t end = i + count + !count; i < end;)
                pages->dirty[kept++] = pages->dirty[i++];
    }
    pages->dirty_count = kept;
}

/* False if the kernel will not say which pages are dirty. Then nothing was copied. */
LPC_HEAP_INLINE_ int lpc_heap_restore_pages_(lpc_heap_pages_ *pages) {
    if (!pages->count || !lpc_heap_update_dirty_pages_(pages)) return 0;
    if (++pages->restores % LPC_HEAP_RESTORES_PER_CLEANING_ == 0) lpc_heap_clean_pages_(pages);
    for (size_t i = 0, count; i < pages->dirty_count; i += count) {
        size_t first = pages->dirty[i], offset = first * pages->size;
        for (count = 1; i + count < pages->dirty_count && pages->dirty[i + count] == first + count;)
            count++;
        lpc_heap_copy_(lpc_heap_.base + offset, lpc_heap_.copy + offset, count * pages->size);
    }
    return 1;
}

/* Gives a file with the first `size` bytes of the region, or -1. Writing past the limit on a file's
 * size would raise a signal. */
LPC_HEAP_INLINE_ long lpc_heap_write_file_(size_t size) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) || limit.rlim_cur < size) return -1;
    long file = lpc_syscall_(SYS_memfd_create, "lpcfuzz-heap", (long)LPC_MFD_CLOEXEC_);
    for (size_t done = 0; file >= 0 && done < size;) {
        long written = lpc_syscall_(SYS_write, file, lpc_heap_.base + done, size - done);
        if (written <= 0) {
            lpc_syscall_(SYS_close, file);
            return -1;
        }
        done += (size_t)written;
    }
    return file;
}

/* A kernel that emulates Linux may answer these calls without counting faults or marking pages. */
LPC_HEAP_INLINE_ int lpc_heap_sees_a_write_(lpc_heap_pages_ *pages) {
    volatile char *first = lpc_heap_.base;
    char byte = *first;
    long faults = lpc_heap_count_faults_();
    *first = byte;
    return lpc_heap_count_faults_() > faults && lpc_heap_list_dirty_pages_(pages) &&
           pages->dirty_count == 1;
}

/* Saves the heap in a file, and gives the copy, or NULL if the kernel refuses. */
LPC_HEAP_FUNCTION_(const char *, lpc_heap_save_pages_, (lpc_heap_pages_ * pages)) {
    pages->size = getauxval(AT_PAGESZ);
    size_t count = (lpc_heap_.used + pages->size - 1) / pages->size, size = count * pages->size;
    long file = lpc_heap_write_file_(size);
    if (file < 0) return NULL;
    long copy = lpc_syscall_(SYS_mmap, 0L, size, (long)PROT_READ, (long)MAP_SHARED, file, 0L);
    if (copy != -1 && lpc_syscall_(SYS_mmap, lpc_heap_.base, size, (long)(PROT_READ | PROT_WRITE),
                                   (long)(MAP_PRIVATE | MAP_FIXED), file, 0L) != -1) {
        pages->dirty = (uint32_t *)lpc_heap_reserve_(NULL, count * sizeof *pages->dirty);
        pages->count = count;
        if (!lpc_heap_sees_a_write_(pages)) pages->count = 0;
    }
    lpc_syscall_(SYS_close, file);
    return copy == -1 ? NULL : (const char *)copy;
}

#endif
