/* A library with a branch for each of a few first letters, two of them fatal. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void read_letter(int letter) {
    if (letter == 'a') fflush(stdin);
    if (letter == 'b') fflush(stdout);
    if (letter == 'c') abort();
    if (letter == 'h') pause();
}
