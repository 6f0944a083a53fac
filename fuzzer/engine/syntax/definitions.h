/* The statements of one file that have run to their end, by the names that they mention. It
 * proposes which of them a later statement needs before it.
 *
 * A statement *defines* a name if it is the first to mention it, or if it mentions it and runs with
 * nothing before it. So a second `CREATE TABLE t` takes the place of the first. */
#pragma once

#include "fuzzer/base/table.h"

enum { MOST_NEEDS = 32, LONGEST_SEPARATOR = 2 };

/* Some of the statements, by number, in the order of the file. */
typedef struct {
    uint32_t items[MOST_NEEDS];
    uint32_t count;
    uint32_t size; /* of their text, with a separator after each */
} Needs;

/* How much to take for each name. */
typedef enum {
    REACH_SETUP,      /* its definition, and the next few statements, which tend to fill it */
    REACH_DEFINITION, /* its definition alone */
    REACH_HISTORY,    /* its first definition too, and its latest mentions */
    REACHES,
} Reach;

typedef struct Definitions Definitions;

Definitions *definitions_create(Arena *arena);

/* Forgets all, and starts on this text, which must outlive the use of it. */
void definitions_start(Definitions *definitions, Bytes text);

/* The key of a word, in the calls below. */
uint64_t definitions_key(Bytes word);

bool definitions_know(const Definitions *definitions, uint64_t name);

/* What the statement may need, in at most `room` bytes. */
Needs definitions_propose(const Definitions *definitions, Span statement, Reach reach, size_t room);

/* Writes the needs and then the statement, each on its own lines. With `adds_semicolons`, a need
 * that does not end in one is given one. */
void definitions_write(const Definitions *definitions, const Needs *needs, Span statement,
                       bool adds_semicolons, Input *program);

/* Adds a statement that ran to its end after `needs`. `names` are the keys of its words that are
 * not the language's, in order. `defines` says whether it defines those that are already known. */
void definitions_add(Definitions *definitions, Span span, const Needs *needs, const uint64_t *names,
                     size_t name_count, bool defines);

/* Nothing could be put after these needs, so the last of them is never proposed again. It is
 * probably a statement that must end a block, such as `return`. */
void definitions_drop_last(Definitions *definitions, const Needs *needs);
