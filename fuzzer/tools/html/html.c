#include "fuzzer/tools/html/html.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "fuzzer/base/files.h"
#include "fuzzer/base/text.h"

static void put_text(FILE *out, const char *text) {
    char *printable;
    size_t size;
    FILE *stream = open_memstream(&printable, &size);
    if (!stream) abort();
    text_print_lines(stream, text);
    fclose(stream);
    for (const char *at = printable; *at; at++)
        strchr("<>&\"'", *at) ? fprintf(out, "&#%d;", *at) : fputc(*at, out);
    free(printable);
}

void html_bytes(FILE *out, Bytes bytes) {
    for (size_t at = 0; at < bytes.size; at++) {
        char *piece = strndup((const char *)bytes.data + at, bytes.size - at);
        if (!piece) abort();
        put_text(out, piece);
        at += strlen(piece);
        if (at < bytes.size) fputs("\\x00", out);
        free(piece);
    }
}

void html_literal(FILE *out, Bytes bytes, size_t shown) {
    char *literal;
    size_t size;
    FILE *stream = open_memstream(&literal, &size);
    if (!stream) abort();
    text_print_literal(stream, bytes, shown);
    fclose(stream);
    html(out, "<code>%s</code>", literal);
    free(literal);
}

void html_file_literal(FILE *out, const char *path, size_t shown) {
    uint8_t buffer[shown + 1];
    Input input = {buffer, 0, shown + 1};
    if (file_read(path, &input, &(Error){{0}})) html_literal(out, input_bytes(&input), shown);
}

/* The compiler has checked each conversion where html was called. */
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

/* Returns the length of the conversion that `format` starts with. */
static size_t convert(FILE *out, const char *format, va_list *arguments) {
    char conversion[16];
    int length = (int)strcspn(format + 1, "%sfdux") + 2;
    snprintf(conversion, sizeof conversion, "%.*s", length, format);
    char kind = format[length - 1];
    if (kind == '%')
        fputc('%', out);
    else if (kind == 's')
        put_text(out, va_arg(*arguments, const char *));
    else if (kind == 'f') /* NOLINTNEXTLINE(bugprone-branch-clone): the types differ */
        fprintf(out, conversion, va_arg(*arguments, double));
    else if (strpbrk(conversion, "lz"))
        fprintf(out, conversion, va_arg(*arguments, unsigned long));
    else
        fprintf(out, conversion, va_arg(*arguments, unsigned));
    return length;
}

void html(FILE *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    while (*format) {
        size_t plain = strcspn(format, "%");
        fwrite(format, 1, plain, out);
        format += plain;
        if (*format) format += convert(out, format, &arguments);
    }
    va_end(arguments);
}
