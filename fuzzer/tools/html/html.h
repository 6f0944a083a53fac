/* Writes HTML safely: only format strings can hold markup, and every argument is escaped. */
#pragma once

#include <stdio.h>

#include "fuzzer/base/bytes.h"

/* Like fprintf, but what a %s stands for stays text, in an element or a quoted attribute. Bytes
 * that are not printable come out as \xHH. It knows %s, %%, %f, and %d, %u and %x with l or z. */
void html(FILE *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The same as a %s, for bytes that may include zeros. */
void html_bytes(FILE *out, Bytes bytes);

/* Bytes, or the start of a file, as a string literal that is cut short after `shown` bytes. */
void html_literal(FILE *out, Bytes bytes, size_t shown);
void html_file_literal(FILE *out, const char *path, size_t shown);
