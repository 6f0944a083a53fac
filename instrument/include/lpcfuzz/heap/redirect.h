/* For -flpc-heap, lpcfuzz-cc puts this before each file. It sends the file's calls of the C
 * library's allocator to instrument/heap_hooks.c, and gathers its variables where globals.h finds
 * them. It declares nothing, so configure's tests and the file's feature macros work as before. */
#ifndef __ASSEMBLER__
#pragma GCC system_header
#define LPC_HEAP_REDIRECTED_

/* -flpc-auto knows the first three as allocators by the start of their names. */
#pragma redefine_extname malloc lpc_heap_malloc_hook
#pragma redefine_extname calloc lpc_heap_calloc_hook
#pragma redefine_extname realloc lpc_heap_resize_hook
#pragma redefine_extname reallocarray lpc_heap_reallocarray_hook
#pragma redefine_extname aligned_alloc lpc_heap_aligned_alloc_hook
#pragma redefine_extname memalign lpc_heap_aligned_alloc_hook
#pragma redefine_extname posix_memalign lpc_heap_posix_memalign_hook
#pragma redefine_extname free lpc_heap_free_hook
#pragma redefine_extname strdup lpc_heap_strdup_hook
#pragma redefine_extname strndup lpc_heap_strndup_hook
#pragma redefine_extname malloc_usable_size lpc_heap_usable_size_hook

/* A C++ variable may own a block from new, which a restore would not bring back. */
#ifndef __cplusplus
#pragma clang section data = "lpc_saved_data" bss = "lpc_saved_bss"
#endif
#endif
