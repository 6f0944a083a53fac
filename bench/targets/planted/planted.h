/* BUG("name") chooses between a planted mistake and the correct code.
 *
 * In a measured build every bug is there, and the compiler removes the correct code. With
 * -DCHOOSE_BUGS, only the bugs named in the environment's BUGS, such as ",one,other,", are there.
 * That build shows which bug an input needs, without a look at any stack. */
#ifndef BENCH_TARGETS_PLANTED_H
#define BENCH_TARGETS_PLANTED_H

#ifdef CHOOSE_BUGS
#include <stdlib.h>
#include <string.h>
#define BUG(name) (strstr(getenv("BUGS"), "," name ",") != NULL)
#else
#define BUG(name) 1
#endif

#endif
