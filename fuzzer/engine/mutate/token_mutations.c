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
    return word.size > 1 && rng_one_in(edit->rng, 3) ? replace_word(edit, word)
                                                     : edit_write(edit, word);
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

/* A number may be written in any encoding, and off by one, since its comparison may be < or >. */
bool write_learned_token(const Edit *edit) {
    const Vocabulary *vocabulary = edit->vocabulary;
    Rng *rng = edit->rng;
    if (!vocabulary->learned_count) return false;
    const Token *token = &vocabulary->learned[rng_below(rng, vocabulary->learned_count)];
    if (!token->is_number) return write_word(edit, token_bytes(token));
    uint64_t value = integer_load(token->data, token->size, false);
    if (rng_one_in(rng, 4)) value += 2 * rng_below(rng, 2) - 1;
    Encoding encoding = rng_one_in(rng, 8) ? DECIMAL : rng_below(rng, DECIMAL);
    Spelling number = spell_number(value, token->size, encoding);
    return write_word(edit, spelling_bytes(&number));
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
    input_replace(edit->input, edit->at, 0, word);
    size_t gap = follows_word ? edit->at : MIN(edit->at + word.size, edit->input->size);
    input_replace(edit->input, gap, 0, (Bytes){&separator, 1});
    return true;
}
