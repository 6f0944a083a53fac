/* Guesses where the statements of a long text begin and end, from its brackets, semicolons, quotes
 * and indentation. A guess may be wrong: only the target can tell, by running it. */
#pragma once

#include "fuzzer/base/bytes.h"

enum { MOST_STATEMENT_ENDS = 8 };

/* The places where one statement may end, in the order in which to try them. */
typedef struct {
    size_t at[MOST_STATEMENT_ENDS];
    size_t count;
    /* The first is a guess at the whole statement, so the shorter ones are worth a try if it fails
     * in any way. Each of the others is worth one only if that before it did not compile. */
    bool first_is_longest;
} StatementEnds;

/* Where the first lexeme at or after `at` begins that can start a statement; or the text's size. */
size_t boundary_start(Bytes text, size_t at);

/* The next start after `begin`: past a line's end, a semicolon, an opening bracket or a quote. It
 * may lie inside the statement at `begin`, which is how a wrapper such as `test 1 { body }` is
 * entered. */
size_t boundary_next_start(Bytes text, size_t begin);

/* Each end is after `begin`, by at most `longest` bytes. There may be none. */
StatementEnds boundary_ends(Bytes text, size_t begin, size_t longest);

/* A hash of how the statement opens: its first lexeme, and the next too if that is a bracket. */
uint64_t boundary_opening(Bytes text, size_t begin);
