/* The layout of every program's --help, in 80 columns. generate.py reads it back to make the man
 * pages, so a command or an option is described only in its program's table. */
#pragma once

#include <stdio.h>

/* These come in this order. Each but the first starts with an empty line. */
__attribute__((format(printf, 2, 3))) void help_usage(FILE *out, const char *format, ...);
void help_paragraph(FILE *out, const char *text);
void help_heading(FILE *out, const char *title);
/* `lines` are separated by newlines, and each is printed after a prompt and the program's name. */
void help_examples(FILE *out, const char *program, const char *lines);

/* The rows under a heading. `value` is NULL for a flag. */
void help_command(FILE *out, const char *name, const char *text);
void help_option(FILE *out, const char *name, const char *value, const char *text);
/* --help and --version. */
void help_standard_options(FILE *out);

void help_version(FILE *out, const char *program);
