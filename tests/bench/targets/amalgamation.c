/* A library in one file, marked as SQLite's is. Its parser is inlined into its run-time code. */
#include <stdio.h>

/************** Begin file parser.c ******************************************/
static void parse(void) {
    if (fflush(stdin)) perror("parse");
}

/************** Begin file machine.c *****************************************/
void read_letter(int letter) {
    if (letter == 'p') parse();
    if (letter == 'r' && fflush(stdout)) perror("run");
}
