/* Proposes edits that may make a broken check hold again.
 *
 * A check is a comparison whose operands were equal in the solver's base input. One operand is
 * taken to be stored in the input, as a checksum or a length is, and the other to be computed. */
#pragma once

#include "fuzzer/engine/execute/comparison.h"
#include "fuzzer/engine/policy/tuning.h"

typedef struct {
    Span place;
    uint8_t method; /* tells apart the fixes that one place can have */
    uint8_t size, text[MAP_OPERAND_SIZE];
    uint32_t rank;       /* the lowest is the likeliest */
    uint64_t check, key; /* the comparison's check_id() and key */
} Fix;

/* What trying fixes has taught. */
typedef struct {
    struct {
        uint64_t check;
        uint32_t before, after; /* how many bytes of the input */
        uint8_t method;
    } right[REMEMBERED_FIXES];
    size_t wrong_count; /* for the present base */
    uint64_t wrong[MOST_WRONG_FIXES];
} FixHistory;

/* The draft in which checks are broken. */
typedef struct {
    Bytes input;
    Span edit;            /* what the solver wrote, which a fix must leave alone */
    int64_t growth;       /* since the base */
    bool is_partly_fixed; /* then the other broken checks get the benefit of the doubt */
} Damage;

typedef struct {
    size_t count;
    Fix best[MOST_PLACES];
} Fixes;

/* The same in every run that reaches the comparison. */
uint64_t check_id(const Comparison *comparison);

/* A hash of operand a or b. */
uint32_t check_operand(const ComparisonLog *log, const Comparison *comparison, bool second);

/* Adds to `fixes`, which keeps the likeliest. `held` is the check_operand() of the base. */
void fixes_propose(Fixes *fixes, const FixHistory *history, Damage damage, const ComparisonLog *log,
                   const Comparison *broken, uint32_t held);

/* `input_size` is from before the fix. */
void fix_was_right(FixHistory *history, const Fix *fix, size_t input_size);
void fix_was_wrong(FixHistory *history, const Fix *fix);
