/* The names that <lpcfuzz/heap.h> had in this folder, for adapters that were written with them. */
#pragma once

#include <lpcfuzz/heap.h>

#define heap_resize lpc_heap_resize_no_fault
#define heap_block_size lpc_heap_block_size
#define heap_block_id lpc_heap_block_id
#define heap_save lpc_heap_save
#define heap_restore lpc_heap_restore

#define HEAP_LIMIT LPC_HEAP_LIMIT
#define HEAP_IS_SANITIZED __has_feature(address_sanitizer)
#define HEAP_UNTRACED __attribute__((noinline, no_sanitize("coverage")))
