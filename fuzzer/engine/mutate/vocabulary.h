/* The words that the mutator knows. */
#pragma once

#include "fuzzer/base/arena.h"
#include "fuzzer/base/rng.h"
#include "instrument/map.h"

enum { LEARNED_TOKENS = 2048, TOKEN_SIZE = 62, TOKEN_FILTER = 1 << 16 };

typedef ARRAY(Bytes) TokenList;

typedef struct {
    uint8_t size;
    bool is_number; /* little-endian, and worth spelling in other ways too */
    uint8_t data[TOKEN_SIZE];
} Token;

typedef struct {
    TokenList *dictionary;   /* the user's and the harness's */
    TokenList strings;       /* from the target's read-only data */
    TokenList table_strings; /* those that its tables point to, in the tables' order */
    size_t learned_count;
    Token learned[LEARNED_TOKENS];
    uint32_t filter[TOKEN_FILTER]; /* hashes of what was learned */
} Vocabulary;

static inline Bytes token_bytes(const Token *token) {
    return (Bytes){token->data, token->size};
}

/* Copies the token into the dictionary, unless that is full or was given it before. */
void vocabulary_add(Vocabulary *vocabulary, Arena *arena, Bytes token);

/* Reads the comparison log of the run of `input` that just ended. */
void vocabulary_learn(Vocabulary *vocabulary, const ComparisonLog *log, Bytes input,
                      size_t most_comparisons, Rng *rng);

/* A token that is not a number; empty if the draw fails. */
Bytes vocabulary_some_word(const Vocabulary *vocabulary, Rng *rng);
