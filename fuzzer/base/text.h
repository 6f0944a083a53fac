/* Shows bytes from targets, inputs and file names so that they stay text. */
#pragma once

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "fuzzer/base/bytes.h"

/* In a variadic function: formats the arguments after `format` into an array of char. */
#define FORMAT_ARGUMENTS(array, format)                                                            \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vsnprintf(array, sizeof(array), format, arguments);                                        \
        va_end(arguments);                                                                         \
    } while (0)

static inline bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Passes printable UTF-8, except direction controls, and writes every other byte as \xHH. */
void text_print(FILE *out, const char *text);

/* The same, but passes newlines and tabs too. */
void text_print_lines(FILE *out, const char *text);

/* Prints a formatted line as text_print would, and a newline. It takes one write, since several
 * processes may share the stream. */
void text_print_line(FILE *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* What text_print writes, as a string for the caller to free. */
char *text_escaped(const char *text);

/* As a C string literal, cut short after `limit` bytes. */
void text_print_literal(FILE *out, Bytes bytes, size_t limit);

/* As one word of a shell command. */
void text_print_word(FILE *out, const char *word);

/* The position of `name` among `names`, or `otherwise` if it is not one of them. */
size_t text_index(const char *name, const char *const *names, size_t count, size_t otherwise);

typedef struct {
    char text[32];
} Label;

/* 1234567 becomes "1.2M". */
Label text_count(double count);

/* 3725 seconds become "1h 02m". */
Label text_duration(double seconds);
