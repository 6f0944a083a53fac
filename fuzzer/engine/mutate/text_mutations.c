/* Edits for any text. Most put a phrase from somewhere in the place of one of the input's. */
#include "fuzzer/engine/mutate/rewriting.h"

/* Chooses where a replacement comes from: the vocabulary, another entry, or the input itself. */
static const Outline *outline_source(const Edit *edit, unsigned word_odds) {
    Syntax *syntax = edit->syntax;
    const Outline *source = syntax->input;
    if (rng_one_in(edit->rng, word_odds)) {
        language_outline(&syntax->language, &syntax->word,
                         vocabulary_some_word(edit->vocabulary, edit->rng), 0);
        source = &syntax->word;
    } else if (!rng_one_in(edit->rng, 3)) {
        source = outline_donor(edit);
    }
    return source->count ? source : syntax->input;
}

static bool replace_phrase(const Edit *edit, PhraseChoice *choose_removed,
                           PhraseChoice *choose_replacement, unsigned word_odds) {
    const Outline *source = outline_input(edit);
    FOR_EACH_PROPOSAL (failures, edit) {
        if (choose_replacement != nothing && failures % PROPOSALS_PER_SOURCE == 0)
            source = outline_source(edit, word_odds);
        Phrase removed = choose_near_focus(edit, choose_removed, failures);
        Phrase replacement = choose_anywhere(edit, choose_replacement, source);
        Rewrite rewrite = rewrite_of(edit, removed, replacement);
        if ((phrase_is_empty(replacement) && choose_replacement != nothing) ||
            bytes_equal(phrase_text(removed), phrase_text(replacement)) ||
            !rewrites_are_chosen(edit, &rewrite, 1, AIM_FINISH))
            continue;
        Input text = empty_text(edit, LONGEST_PHRASE);
        text_append_replacement(&text, rewrite, replacement.first, replacement.end);
        if (write_text(edit, phrase_span(removed), &text)) return true;
    }
    return false;
}

#define REPLACE(name, removed, replacement, word_odds)                                             \
    bool name(const Edit *edit) {                                                                  \
        return replace_phrase(edit, removed, replacement, word_odds);                              \
    }

/*    name, removed, replacement, and the odds against taking the replacement from the vocabulary */
REPLACE(replace_lexeme, one_lexeme, one_lexeme, 3)
REPLACE(replace_lexemes, some_lexemes, some_lexemes, 8)
REPLACE(insert_lexemes, nothing, some_lexemes, 4)
REPLACE(erase_lexemes, some_lexemes, nothing, 1)
REPLACE(replace_element, element, element, 6)
REPLACE(extend_element, element_end, element_tail, 16)
REPLACE(replace_statements, statements, statements, 64)
REPLACE(insert_statements, statement_start, statements, 64)
REPLACE(erase_statements, statements, nothing, 1)
REPLACE(replace_operand, operand, operand, 8)
REPLACE(replace_clause_body, clause_body, clause_body, 64)
REPLACE(insert_clause, clause_end, clause, 16)

/* Returns the first lexeme of this kind from the focus on, wrapping at the end, or NULL. */
static const Lexeme *find_lexeme(const Outline *outline, LexemeKind kind) {
    for (size_t step = 0; step < outline->count; step++) {
        const Lexeme *lexeme = &outline->lexemes[1 + (outline->focus - 1 + step) % outline->count];
        if (lexeme->kind == kind) return lexeme;
    }
    return NULL;
}

bool change_number(const Edit *edit) {
    const Lexeme *number = find_lexeme(outline_input(edit), LEXEME_NUMBER);
    if (!number) return false;
    Edit narrowed = *edit;
    narrowed.at = number->begin;
    return change_decimal(&narrowed);
}

/* Strings hold languages of their own, such as patterns and formats. */
bool change_string(const Edit *edit) {
    static Mutation *const mutations[] = {
        insert_byte,         insert_byte,   set_byte,
        reuse_bytes,         erase_part,    copy_part,
        repeat_part,         splice_part,   write_dictionary_token,
        write_learned_token, change_decimal};
    const Lexeme *string = find_lexeme(outline_input(edit), LEXEME_STRING);
    if (!string || string->end - string->begin > LONGEST_PHRASE) return false;
    uint8_t buffer[LONGEST_PHRASE], quote = edit->input->data[string->begin];
    size_t size = string->end - string->begin - 2;
    Input content = {buffer, 0,
                     MIN(sizeof buffer, size + edit->input->capacity - edit->input->size)};
    input_assign(&content, bytes_slice(input_bytes(edit->input), string->begin + 1, size));

    Edit inner = *edit;
    inner.input = &content;
    inner.at = rng_below(edit->rng, size + 1);
    if (!mutations[rng_below(edit->rng, COUNT_OF(mutations))](&inner)) return false;
    for (size_t at = 0; at < content.size; at++)
        if (buffer[at] == '\n' || (buffer[at] == quote && !(at && buffer[at - 1] == '\\')))
            buffer[at] = ' ';
    input_replace(edit->input, string->begin + 1, size, input_bytes(&content));
    return true;
}
