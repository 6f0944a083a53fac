/* The single edits from which mutants are made. To add one, write it and list it here. */
#pragma once

#include "fuzzer/engine/corpus/corpus.h"
#include "fuzzer/engine/mutate/vocabulary.h"
#include "fuzzer/engine/policy/tuning.h"
#include "fuzzer/engine/syntax/language.h"

/* An outline with a copy of its text, since the entry that it is from may change. */
typedef struct {
    Outline outline;
    uint8_t text[OUTLINE_BYTES];
} KeptOutline;

/* What the edits for text work with. */
typedef struct {
    const Outline *input; /* that of the edit in hand: the parent's, or `scratch` */
    Outline scratch, word;
    KeptOutline parent, donors[KEPT_DONORS];
    uint8_t new_text[LONGEST_REPETITION];
    Language language;
    Forecast forecasts[2]; /* of the last edit's rewrites: to be learned from, once it has run */
    size_t forecast_count;
} Syntax;

typedef struct {
    Input *input;
    size_t at; /* where to edit: from 0 to the input's size */
    Rng *rng;
    const Vocabulary *vocabulary;
    const Corpus *corpus;
    Syntax *syntax;
} Edit;

/* Returns false, having changed nothing, if it does not apply. */
typedef bool Mutation(const Edit *edit);

/*       name       weight  part of */
#define BYTE_MUTATIONS(X)                                                                          \
    X(flip_bit, 6, ALWAYS)                                                                         \
    X(set_byte, 12, ALWAYS)                                                                        \
    X(add_to_integer, 6, ALWAYS)                                                                   \
    X(set_interesting, 5, ALWAYS)                                                                  \
    X(change_decimal, 3, ALWAYS)                                                                   \
    X(insert_byte, 10, ALWAYS)                                                                     \
    X(insert_random, 4, ALWAYS)                                                                    \
    X(insert_small_bytes, 5, ALWAYS)                                                               \
    X(insert_run, 3, ALWAYS)                                                                       \
    X(reuse_bytes, 6, ALWAYS)                                                                      \
    X(erase_part, 8, ALWAYS)                                                                       \
    X(cut_tail, 2, ALWAYS)                                                                         \
    X(copy_part, 8, ALWAYS)                                                                        \
    X(repeat_part, 4, ALWAYS)                                                                      \
    X(splice_part, 7, MECHANISM_SPLICE)                                                            \
    X(splice_discovery, 6, MECHANISM_SPLICE)                                                       \
    X(splice_tail, 3, MECHANISM_SPLICE)                                                            \
    X(write_dictionary_token, 10, ALWAYS)                                                          \
    X(write_learned_token, 8, MECHANISM_TOKENS)                                                    \
    X(add_word, 5, MECHANISM_TOKENS)                                                               \
    X(write_target_string, 3, MECHANISM_STRINGS)

/*       name, its weight in data and in a program, part of */
#define TEXT_MUTATIONS(X)                                                                          \
    X(replace_lexeme, 20, 10, ALWAYS)                                                              \
    X(replace_lexemes, 10, 6, ALWAYS)                                                              \
    X(insert_lexemes, 8, 5, ALWAYS)                                                                \
    X(erase_lexemes, 5, 3, ALWAYS)                                                                 \
    X(replace_element, 12, 10, ALWAYS)                                                             \
    X(extend_element, 6, 6, ALWAYS)                                                                \
    X(replace_statements, 3, 1, ALWAYS)                                                            \
    X(insert_statements, 6, 5, ALWAYS)                                                             \
    X(erase_statements, 5, 1, ALWAYS)                                                              \
    X(change_number, 5, 6, ALWAYS)                                                                 \
    X(change_string, 10, 10, ALWAYS)                                                               \
    X(replace_operand, 0, 10, ALWAYS)                                                              \
    X(replace_clause_body, 0, 4, ALWAYS)                                                           \
    X(insert_clause, 0, 4, ALWAYS)                                                                 \
    X(try_listed_word, 0, 12, MECHANISM_BUILT_INS)                                                 \
    X(fuse_programs, 0, 6, MECHANISM_FUSE)                                                         \
    X(wrap_operand, 0, 6, MECHANISM_WRAP)                                                          \
    X(wrap_statements, 0, 3, MECHANISM_WRAP)                                                       \
    X(repeat_phrase, 0, 0.4, MECHANISM_REPEAT)                                                     \
    X(nest_phrase, 0, 0.4, MECHANISM_REPEAT)

#define DECLARE_MUTATION(name, ...) Mutation name;
BYTE_MUTATIONS(DECLARE_MUTATION)
TEXT_MUTATIONS(DECLARE_MUTATION)

static inline const Entry *edit_donor(const Edit *edit) {
    return edit->corpus->entries.items[rng_below(edit->rng, edit->corpus->entries.count)];
}

/* Inserts the bytes or, as often, writes them over what is there. */
bool edit_write(const Edit *edit, Bytes bytes);
