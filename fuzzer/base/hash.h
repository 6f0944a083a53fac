/* The hash of a text, which is the same in every process and every release. */
#pragma once

#include <string.h>
#include <xxhash.h>

static inline uint64_t hash_text(const char *text) {
    return XXH3_64bits(text, strlen(text));
}
