#include "fuzzer/engine/mutate/vocabulary.h"

#include <xxhash.h>

#include "fuzzer/base/limits.h"
#include "fuzzer/engine/execute/comparison.h"
#include "fuzzer/engine/mutate/encoding.h"

static Token token_from_bytes(Bytes bytes) {
    Token token = {.size = MIN(bytes.size, TOKEN_SIZE)};
    bytes_move(token.data, bytes.data, token.size);
    return token;
}

static Token token_from_number(uint64_t value, unsigned width) {
    Token token = {.size = width, .is_number = true};
    integer_store(token.data, width, false, value);
    return token;
}

static bool is_first_sight(Vocabulary *vocabulary, uint64_t hash) {
    uint32_t *slot = &vocabulary->filter[hash % TOKEN_FILTER], mark = hash >> 32 | 1;
    bool first = *slot != mark;
    *slot = mark;
    return first;
}

void vocabulary_add(Vocabulary *vocabulary, Arena *arena, Bytes token) {
    if (!token.size || token.size > LIMIT_TOKEN_BYTES ||
        vocabulary->dictionary->count >= LIMIT_DICTIONARY_TOKENS ||
        !is_first_sight(vocabulary, ~XXH3_64bits(token.data, token.size)))
        return;
    token.data = arena_copy(arena, token.data, token.size);
    ARRAY_PUSH(arena, vocabulary->dictionary, token);
}

static Token *room_to_learn(Vocabulary *vocabulary, Rng *rng) {
    bool full = vocabulary->learned_count == LEARNED_TOKENS;
    return &vocabulary
                ->learned[full ? rng_below(rng, LEARNED_TOKENS) : vocabulary->learned_count++];
}

static void learn_number(Vocabulary *vocabulary, uint64_t value, unsigned width, Rng *rng) {
    if (is_first_sight(vocabulary, mix(value, 0)))
        *room_to_learn(vocabulary, rng) = token_from_number(value, number_width(value, width));
}

/* Of two compared strings, the one that the input does not contain is the target's own. */
static void learn_string(Vocabulary *vocabulary, Bytes string, Bytes input, Rng *rng) {
    if (string.size && bytes_find(input, 0, string) == SIZE_MAX &&
        is_first_sight(vocabulary, XXH3_64bits(string.data, string.size)))
        *room_to_learn(vocabulary, rng) = token_from_bytes(string);
}

static void learn_from(Vocabulary *vocabulary, const ComparisonLog *log,
                       const Comparison *comparison, Bytes input, Rng *rng) {
    if (comparison->kind == COMPARE_CONSTANT) {
        learn_number(vocabulary, comparison->b, comparison->b_size, rng);
    } else if (comparison->kind == COMPARE_SWITCH) {
        if (!is_first_sight(vocabulary, mix(comparison->site, 1))) return;
        for (size_t i = 0; i < comparison->b_size; i++)
            learn_number(vocabulary, comparison_case(log, comparison, i), comparison->a_size, rng);
    } else if (comparison->kind == COMPARE_BYTES && !comparison->equal) {
        learn_string(vocabulary, comparison_a(log, comparison), input, rng);
        learn_string(vocabulary, comparison_b(log, comparison), input, rng);
    }
}

void vocabulary_learn(Vocabulary *vocabulary, const ComparisonLog *log, Bytes input,
                      size_t most_comparisons, Rng *rng) {
    uint32_t count = log_count(log), stride = count / most_comparisons + 1;
    for (uint32_t i = rng_below(rng, stride); i < count; i += stride)
        learn_from(vocabulary, log, &log->entries[i], input, rng);
}

Bytes vocabulary_some_word(const Vocabulary *vocabulary, Rng *rng) {
    enum { DRAWS = 8 };
    const TokenList *list = vocabulary->dictionary;
    if (list->count && rng_one_in(rng, 2)) return list->items[rng_below(rng, list->count)];
    for (int draw = 0; draw < DRAWS && !rng_one_in(rng, 4 * DRAWS); draw++) {
        const Token *token = &vocabulary->learned[rng_below(rng, vocabulary->learned_count)];
        if (token->size && !token->is_number) return token_bytes(token);
    }
    list = &vocabulary->strings;
    return list->count ? list->items[rng_below(rng, list->count)] : (Bytes){NULL, 0};
}
