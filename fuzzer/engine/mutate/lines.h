/* Ways to put a line of one input into another. Each returns false, having changed nothing, if it
 * does not apply. The line must not point into the input. */
#pragma once

#include "fuzzer/base/bytes.h"

/* Without its end. */
Bytes line_around(Bytes text, size_t at);

/* The last line of a trimmed entry is the one that it was kept for. */
static inline Bytes last_line(Bytes text) {
    return text.size ? line_around(text, text.size - 1) : text;
}

/* Before the line that holds `at`; after the last one if `at` is the input's size. */
bool insert_line(Input *input, size_t at, Bytes line);

/* The line has a delimiter at `cut`. What it has before that, or after, goes on the same side of
 * the nearest such delimiter at or before `at`. */
bool merge_line(Input *input, size_t at, Bytes line, size_t cut, bool before);
