/* Finds what a guest wanted of a record, from the comparisons that it made while reading it.
 *
 * An adapter reports a look-up as a comparison of the key with each key of the table. So if the
 * input is `{"id":7}` and the guest compares "name" with "id", it has looked for a field `name`
 * beside `id`, and has found none. */
#pragma once

#include "fuzzer/engine/policy/tuning.h"
#include "fuzzer/engine/syntax/record.h"
#include "instrument/map.h"

typedef enum {
    CLUE_KEY,    /* the item has no neighbour with this key */
    CLUE_WORD,   /* its value was compared with this word */
    CLUE_NUMBER, /* its value was compared with this number */
    CLUE_SIZE,   /* the length of its string or its list was */
} ClueKind;

typedef struct {
    ClueKind kind;
    const Item *item;
    uint64_t id; /* the same in any input where the guest wants the same thing at the same place */
    int64_t number;
    Bytes word; /* within `spelling`, since the next run overwrites the log */
    uint8_t spelling[LONGEST_WORD];
} Clue;

typedef struct {
    size_t count;
    Clue items[MOST_CLUES]; /* the run's last first */
} Clues;

/* The log must be of a run of the record's text. */
void clues_collect(Clues *clues, const Record *record, const ComparisonLog *log);

bool clues_have(const Clues *clues, uint64_t id);

uint64_t word_hash(Bytes word);
