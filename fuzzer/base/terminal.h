/* A block of lines at the foot of the terminal on standard error, redrawn in place.
 *
 * The cursor rests at the block's first character. So whoever prints next need only erase what is
 * below it, however a resize has wrapped the lines, and a process that is killed leaves no mode
 * set. */
#pragma once

#include <stdbool.h>

typedef struct {
    unsigned columns, rows; /* 0 if there is no terminal that can be drawn on */
    bool has_colour;
} Terminal;

Terminal terminal_measure(void);

/* Cuts the block to fit. Its only control characters are newlines and colours. */
void terminal_draw(Terminal terminal, const char *block);

/* Does nothing if there is no terminal. */
void terminal_erase(void);
