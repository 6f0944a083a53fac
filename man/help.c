#include "man/help.h"

#include <stdarg.h>
#include <string.h>

enum { WIDTH = 80, USAGE_INDENT = 11, COMMAND_COLUMN = 12, OPTION_COLUMN = 24, GUTTER = 2 };

/* Fills lines with the words of `text`. The cursor is at `column`, and later lines at `indent`. */
static void wrap(FILE *out, const char *text, int column, int indent) {
    for (const char *space = ""; *(text += strspn(text, " ")); space = " ") {
        int length = (int)strcspn(text, " ");
        if (*space && column + 1 + length > WIDTH) {
            fprintf(out, "\n%*s", indent, "");
            column = indent;
            space = "";
        }
        column += fprintf(out, "%s%.*s", space, length, text);
        text += length;
    }
    fputc('\n', out);
}

static void finish_row(FILE *out, int column, int indent, const char *text) {
    if (column + GUTTER > indent) {
        fputc('\n', out);
        column = 0;
    }
    fprintf(out, "%*s", indent - column, "");
    wrap(out, text, indent, indent);
}

void help_usage(FILE *out, const char *format, ...) {
    char synopsis[4 * WIDTH];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(synopsis, sizeof synopsis, format, arguments);
    va_end(arguments);
    wrap(out, synopsis, fprintf(out, "usage: "), USAGE_INDENT);
}

void help_paragraph(FILE *out, const char *text) {
    fputc('\n', out);
    wrap(out, text, 0, 0);
}

void help_heading(FILE *out, const char *title) {
    fprintf(out, "\n%s:\n", title);
}

void help_examples(FILE *out, const char *program, const char *lines) {
    help_heading(out, "Examples");
    for (int length; *lines; lines += length + (lines[length] == '\n')) {
        length = (int)strcspn(lines, "\n");
        fprintf(out, "  $ %s %.*s\n", program, length, lines);
    }
}

void help_command(FILE *out, const char *name, const char *text) {
    finish_row(out, fprintf(out, "  %s", name), COMMAND_COLUMN, text);
}

void help_option(FILE *out, const char *name, const char *value, const char *text) {
    int column = fprintf(out, "  --%s", name);
    if (value) column += fprintf(out, " %s", value);
    finish_row(out, column, OPTION_COLUMN, text);
}

void help_standard_options(FILE *out) {
    help_option(out, "help", NULL, "print the help, also after a command; -h for short");
    help_option(out, "version", NULL, "print the version");
}

void help_version(FILE *out, const char *program) {
    fprintf(out, "%s %s\n", program, LPCFUZZ_VERSION);
}
