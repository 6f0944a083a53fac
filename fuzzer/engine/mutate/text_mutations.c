/* Edits for program text. Most put a phrase from somewhere in the place of one of the input's. */
#include "fuzzer/engine/mutate/mutations.h"
#include "fuzzer/engine/policy/tuning.h"

enum { LONGEST_PHRASE = 512 };

/* Outlining costs more than the rest of an edit, so each donor serves several. */
static const Outline *outline_donor(const Edit *edit) {
    Syntax *syntax = edit->syntax;
    if (syntax->donor_uses++ % USES_PER_DONOR) return &syntax->donor;
    const Entry *donor = edit_donor(edit);
    size_t size = donor->verdict == VERDICT_REJECTED ? 0 : MIN(donor->input.size, OUTLINE_BYTES);
    bytes_move(syntax->donor_text,
               donor->input.data + rng_below(edit->rng, donor->input.size - size + 1), size);
    outline_text(&syntax->donor, (Bytes){syntax->donor_text, size}, rng_below(edit->rng, size));
    return &syntax->donor;
}

/* Chooses where a replacement comes from: the vocabulary, another entry, or the input itself. */
static const Outline *outline_source(const Edit *edit, unsigned word_odds) {
    Syntax *syntax = edit->syntax;
    const Outline *source = &syntax->input;
    if (rng_one_in(edit->rng, word_odds)) {
        outline_text(&syntax->word, vocabulary_some_word(edit->vocabulary, edit->rng), 0);
        source = &syntax->word;
    } else if (!rng_one_in(edit->rng, 3)) {
        source = outline_donor(edit);
    }
    return source->count ? source : &syntax->input;
}

/* Strays further from the edit's place as proposals fail. */
static size_t near_focus(const Outline *outline, unsigned failures, Rng *rng) {
    size_t reach = MIN(failures, TEXT_NEARBY_LEXEMES);
    size_t first = outline->focus - MIN(reach, outline->focus - 1);
    return first + rng_below(rng, MIN(outline->focus + reach, outline->count + 1) - first + 1);
}

static void write_apart(const Edit *edit, Span place, Bytes text) {
    Input *input = edit->input;
    uint8_t spaced[LONGEST_PHRASE + 2];
    size_t size = 0;
    bool word_before = place.begin && is_word_byte(input->data[place.begin - 1]);
    bool word_after = place.end < input->size && is_word_byte(input->data[place.end]);
    if (word_before && (text.size ? is_word_byte(text.data[0]) : word_after)) spaced[size++] = ' ';
    bytes_move(spaced + size, text.data, text.size);
    size += text.size;
    if (word_after && text.size && is_word_byte(spaced[size - 1])) spaced[size++] = ' ';
    input_replace(input, place.begin, place.end - place.begin, (Bytes){spaced, size});
}

static bool fits(const Edit *edit, Phrase removed, Phrase replacement) {
    Bytes old = phrase_text(removed), new = phrase_text(replacement);
    return new.size <= LONGEST_PHRASE && !bytes_equal(old, new) &&
           edit->input->size - old.size + new.size + 2 <= edit->input->capacity;
}

/* Proposes edits until one is accepted by a draw against its chance of parsing. Even an unlikely
 * edit is tried at times, so a wrong estimate gets corrected. */
static bool replace_phrase(const Edit *edit, PhraseChoice *choose_removed,
                           PhraseChoice *choose_replacement, unsigned word_odds) {
    Syntax *syntax = edit->syntax;
    Rng *rng = edit->rng;
    outline_text(&syntax->input, input_bytes(edit->input), edit->at);
    const Outline *source =
        choose_replacement == nothing ? &syntax->input : outline_source(edit, word_odds);
    for (unsigned failures = 0; failures < TEXT_PROPOSALS; failures++) {
        Phrase removed =
            choose_removed(&syntax->input, near_focus(&syntax->input, failures, rng), rng);
        Phrase replacement = choose_replacement(source, 1 + rng_below(rng, source->count), rng);
        if ((phrase_is_empty(replacement) && choose_replacement != nothing) ||
            !fits(edit, removed, replacement))
            continue;
        Traits traits = survival_traits(&syntax->survival, removed, replacement);
        float chance = survival_chance(&syntax->survival, &traits);
        if ((float)rng_below(rng, 1024) > 1024 * chance * chance + 4) continue;
        syntax->last_edit = traits;
        write_apart(edit, phrase_span(removed), phrase_text(replacement));
        return true;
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

/* Returns the first lexeme of this kind from the focus on, wrapping at the end, or NULL. */
static const Lexeme *find_lexeme(const Outline *outline, LexemeKind kind) {
    for (size_t step = 0; step < outline->count; step++) {
        const Lexeme *lexeme = &outline->lexemes[1 + (outline->focus - 1 + step) % outline->count];
        if (lexeme->kind == kind) return lexeme;
    }
    return NULL;
}

static const Lexeme *find_in_input(const Edit *edit, LexemeKind kind) {
    outline_text(&edit->syntax->input, input_bytes(edit->input), edit->at);
    return find_lexeme(&edit->syntax->input, kind);
}

bool change_number(const Edit *edit) {
    const Lexeme *number = find_in_input(edit, LEXEME_NUMBER);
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
    const Lexeme *string = find_in_input(edit, LEXEME_STRING);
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
