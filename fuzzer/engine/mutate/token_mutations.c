/* Edits that write a word from the vocabulary. */
#include "fuzzer/engine/mutate/encoding.h"
#include "fuzzer/engine/mutate/mutations.h"

/* In text, a keyword counts only where it takes the place of a whole word. */
static bool replace_word(const Edit *edit, Bytes word) {
    const Input *input = edit->input;
    size_t begin = edit->at, end = edit->at;
    while (begin > 0 && is_word_byte(input->data[begin - 1])) begin--;
    while (end < input->size && is_word_byte(input->data[end])) end++;
    input_replace(edit->input, begin, end - begin, word);
    return true;
}

static bool write_word(const Edit *edit, Bytes word) {
    *edit->used = token_from_bytes(word);
    return word.size > 1 && rng_one_in(edit->rng, 3) ? replace_word(edit, word)
                                                     : edit_write(edit, word);
}

static Spelling spell_token(const Token *token, uint64_t offset, Encoding encoding) {
    return spell_number(integer_load(token->data, token->size, false) + offset, token->size,
                        encoding);
}

static Encoding some_encoding(Rng *rng) {
    return rng_one_in(rng, 8) ? DECIMAL : rng_below(rng, DECIMAL);
}

/* A comparison may be < or > as well as ==. */
static uint64_t some_offset(Rng *rng) {
    return rng_one_in(rng, 4) ? 2 * rng_below(rng, 2) - 1 : 0;
}

static bool write_token(const Edit *edit, const Token *tokens, size_t count) {
    if (!count) return false;
    const Token *token = &tokens[rng_below(edit->rng, count)];
    if (!token->is_number) return write_word(edit, token_bytes(token));
    Spelling number = spell_token(token, some_offset(edit->rng), some_encoding(edit->rng));
    return write_word(edit, spelling_bytes(&number));
}

static bool write_listed(const Edit *edit, const TokenList *list) {
    return list->count && write_word(edit, list->items[rng_below(edit->rng, list->count)]);
}

bool write_dictionary_token(const Edit *edit) {
    return write_listed(edit, edit->vocabulary->dictionary);
}

bool write_target_string(const Edit *edit) {
    return write_listed(edit, &edit->vocabulary->strings);
}

bool write_learned_token(const Edit *edit) {
    return write_token(edit, edit->vocabulary->learned, edit->vocabulary->learned_count);
}

/* A separator that the input already uses, or a common one. */
static uint8_t some_separator(const Edit *edit) {
    const Input *input = edit->input;
    for (int draw = 0; input->size && draw < 4; draw++) {
        uint8_t byte = input->data[rng_below(edit->rng, input->size)];
        if (!is_word_byte(byte)) return byte;
    }
    return "    \n\n,;"[rng_below(edit->rng, 8)];
}

/* In text, a word is seen only if something sets it off from its neighbour. */
bool add_word(const Edit *edit) {
    Bytes word = vocabulary_some_word(edit->vocabulary, edit->rng);
    if (!word.size || edit->at == edit->input->capacity) return false;
    uint8_t separator = some_separator(edit);
    bool follows_word = edit->at && is_word_byte(edit->input->data[edit->at - 1]);
    *edit->used = token_from_bytes(word);
    input_replace(edit->input, edit->at, 0, word);
    size_t gap = follows_word ? edit->at : MIN(edit->at + word.size, edit->input->size);
    input_replace(edit->input, gap, 0, (Bytes){&separator, 1});
    return true;
}

bool write_proven_token(const Edit *edit) {
    const Vocabulary *vocabulary = edit->vocabulary;
    return write_token(edit, vocabulary->proven, MIN(vocabulary->proven_count, PROVEN_TOKENS));
}

static bool substitute(const Edit *edit, Bytes seen, Bytes wanted) {
    Bytes text = input_bytes(edit->input);
    size_t at = bytes_find(text, edit->at - MIN(edit->at, seen.size), seen);
    if (at == SIZE_MAX) at = bytes_find(bytes_slice(text, 0, edit->at), 0, seen);
    if (at == SIZE_MAX) return write_word(edit, wanted);
    *edit->used = token_from_bytes(wanted);
    input_replace(edit->input, at, seen.size, wanted);
    return true;
}

bool follow_hint(const Edit *edit) {
    const Vocabulary *vocabulary = edit->vocabulary;
    if (!vocabulary->hint_count) return false;
    const Hint *hint = &vocabulary->hints[rng_below(edit->rng, vocabulary->hint_count)];
    if (!hint->seen.is_number)
        return substitute(edit, token_bytes(&hint->seen), token_bytes(&hint->wanted));
    Encoding encoding = some_encoding(edit->rng);
    Spelling seen = spell_token(&hint->seen, 0, encoding);
    Spelling wanted = spell_token(&hint->wanted, some_offset(edit->rng), encoding);
    return substitute(edit, spelling_bytes(&seen), spelling_bytes(&wanted));
}
