#include "fuzzer/base/terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ERASE_LINE "\033[K"
#define ERASE_BELOW "\033[J"
/* A wide character takes two columns where we count one; with wrapping off, that does no harm. */
#define WRAP_OFF "\033[?7l"
#define WRAP_ON "\033[?7h"

enum { USUAL_COLUMNS = 80, USUAL_ROWS = 24 };

Terminal terminal_measure(void) {
    struct winsize size;
    const char *kind = getenv("TERM"), *no_colour = getenv("NO_COLOR");
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || (kind && strcmp(kind, "dumb") == 0))
        return (Terminal){0};
    /* A job in the background would draw over whatever the user is doing. */
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    if (foreground > 0 && foreground != getpgrp()) return (Terminal){0};
    return (Terminal){size.ws_col ? size.ws_col : USUAL_COLUMNS,
                      size.ws_row ? size.ws_row : USUAL_ROWS, !no_colour || !*no_colour};
}

/* Returns the line's end. */
static const char *draw_line(FILE *out, Terminal terminal, const char *line) {
    for (unsigned column = 0; *line && *line != '\n';) {
        bool is_colour = *line == '\033';
        size_t length = is_colour ? strcspn(line, "m") + 1 : 1;
        while (!is_colour && (line[length] & 0xc0) == 0x80) length++;
        if (is_colour ? terminal.has_colour : ++column < terminal.columns)
            fwrite(line, 1, length, out);
        line += length;
    }
    fputs(ERASE_LINE, out);
    return line;
}

void terminal_draw(Terminal terminal, const char *block) {
    char *frame;
    size_t size;
    FILE *out = open_memstream(&frame, &size);
    if (!out) abort();
    fputs("\r" WRAP_OFF, out);
    unsigned rows = 1;
    for (; *(block = draw_line(out, terminal, block)) && *++block && rows < terminal.rows; rows++)
        fputc('\n', out);
    fputs(ERASE_BELOW WRAP_ON "\r", out);
    if (rows > 1) fprintf(out, "\033[%uA", rows - 1);
    fclose(out);
    fwrite(frame, 1, size, stderr);
    free(frame);
}

void terminal_erase(void) {
    if (terminal_measure().columns) fputs("\r" ERASE_BELOW, stderr);
}
