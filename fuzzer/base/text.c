#include "fuzzer/base/text.h"

#include <bsd/libutil.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

/* Unicode's Bidi_Control characters reorder the text around them, so that a line reads as something
 * that it does not say. The C library calls them printable. */
static bool controls_direction(wchar_t character) {
    return character == 0x061c || character == 0x200e || character == 0x200f ||
           (character >= 0x202a && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

/* The length of the printable character at `text`, or 0. The target's locale is not ours to set. */
static size_t printable_length(const char *text) {
    if ((unsigned char)*text < 0x80) return *text >= ' ' && *text != 0x7f;
    static locale_t utf8;
    if (!utf8) utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t previous = uselocale(utf8);
    wchar_t character;
    size_t length = mbrtowc(&character, text, strnlen(text, 4), &(mbstate_t){0});
    bool printable = length <= 4 && iswprint(character) && !controls_direction(character);
    uselocale(previous);
    return printable ? length : 0;
}

static void print_escaped(FILE *out, const char *text, const char *passed, const char *quoted) {
    while (*text) {
        size_t length = strchr(passed, *text) ? 1 : printable_length(text);
        if (strchr(quoted, *text)) fputc('\\', out);
        if (length)
            fwrite(text, 1, length, out);
        else
            fprintf(out, "\\x%02x", (unsigned char)*text);
        text += MAX(length, 1);
    }
}

void text_print(FILE *out, const char *text) {
    print_escaped(out, text, "", "");
}

void text_print_lines(FILE *out, const char *text) {
    print_escaped(out, text, "\n\t", "");
}

char *text_escaped(const char *text) {
    char *escaped = NULL;
    size_t size;
    FILE *out = open_memstream(&escaped, &size);
    if (!out) abort();
    text_print(out, text);
    fclose(out);
    return escaped;
}

void text_print_line(FILE *out, const char *format, ...) {
    char line[4 * PATH_MAX];
    FORMAT_ARGUMENTS(line, format);
    char *escaped = text_escaped(line);
    fprintf(out, "%s\n", escaped);
    free(escaped);
}

void text_print_literal(FILE *out, Bytes bytes, size_t limit) {
    fputc('"', out);
    for (size_t i = 0; i < MIN(bytes.size, limit); i++) {
        uint8_t byte = bytes.data[i];
        if (byte == '"' || byte == '\\') fputc('\\', out);
        fprintf(out, byte >= ' ' && byte < 0x7f ? "%c" : "\\x%02x", byte);
    }
    fputs(bytes.size > limit ? "\"..." : "\"", out);
}

static bool all_printable(const char *text) {
    for (size_t length; *text; text += length)
        if (!(length = printable_length(text))) return false;
    return true;
}

void text_print_word(FILE *out, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=@%:,./";
    if (*word && !word[strspn(word, plain)]) {
        fputs(word, out);
    } else if (all_printable(word)) {
        fputc('\'', out);
        for (; *word; word++) *word == '\'' ? fputs("'\\''", out) : fputc(*word, out);
        fputc('\'', out);
    } else {
        fputs("$'", out);
        print_escaped(out, word, "", "\\'");
        fputc('\'', out);
    }
}

size_t text_index(const char *name, const char *const *names, size_t count, size_t otherwise) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0) return i;
    return otherwise;
}

Label text_count(double count) {
    Label label;
    humanize_number(label.text, sizeof "999k", (int64_t)count, "", HN_AUTOSCALE,
                    HN_DECIMAL | HN_NOSPACE | HN_DIVISOR_1000);
    return label;
}

Label text_duration(double seconds) {
    enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };
    Label label;
    uint64_t whole = (uint64_t)MAX(seconds, 0);
    if (whole < MINUTE)
        snprintf(label.text, sizeof label.text, "%lus", whole);
    else if (whole < HOUR)
        snprintf(label.text, sizeof label.text, "%lum %02lus", whole / MINUTE, whole % MINUTE);
    else if (whole < DAY)
        snprintf(label.text, sizeof label.text, "%luh %02lum", whole / HOUR, whole % HOUR / MINUTE);
    else
        snprintf(label.text, sizeof label.text, "%lud %02luh", whole / DAY, whole % DAY / HOUR);
    return label;
}
