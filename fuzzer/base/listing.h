/* The input files under the paths that a user names. */
#pragma once

#include "fuzzer/base/files.h"

typedef struct {
    const char *path;
    size_t size;
} ListedFile;

/* All zeros is an empty one. */
typedef struct {
    ARRAY(ListedFile) list;
    size_t bytes, largest;
} Listing;

/* Adds a file, or a folder's files at any depth, in order of name. What is not an input (a FIFO, a
 * link loop, a file past the size limit) is skipped with a notice. Of an lpcfuzz campaign it takes
 * the corpus, of a finding the input, and of an AFL++ output folder the queue. */
bool listing_add(Listing *listing, Arena *arena, const char *path, Error *error);

/* Smallest first, so that of inputs with the same features the smallest is kept. */
void listing_sort_by_size(Listing *listing);
