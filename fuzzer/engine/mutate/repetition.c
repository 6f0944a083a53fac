/* Edits that repeat a piece of a program, to reach the limits of stacks, registers and tables. */
#include "fuzzer/engine/mutate/encoding.h"
#include "fuzzer/engine/mutate/rewriting.h"

/* Limits lie at all sizes, and most just past a round number. */
static size_t many_times(const Edit *edit, size_t bytes_each) {
    size_t room =
        MIN(edit->input->capacity - edit->input->size, LONGEST_REPETITION) / (bytes_each + 1);
    size_t times = 2 + rng_log_below(edit->rng, MOST_REPETITIONS);
    if (rng_one_in(edit->rng, 2))
        times = ((size_t)1 << bit_length(times)) + rng_below(edit->rng, 4);
    return MIN(times, room);
}

/* Each copy's literals and new variables end in its number, so that they fill the compiler's
 * tables. */
static void append_numbered(Input *text, Phrase phrase, size_t number) {
    Spelling digits = spell_number(number, 8, DECIMAL);
    Span rest = phrase_span(phrase);
    text_append(text, bytes_of_text(" "));
    for (size_t at = phrase.first; at < phrase.end && number; at++) {
        const Lexeme *lexeme = phrase_lexeme(phrase, at);
        if (lexeme->kind < LEXEME_NUMBER && lexeme->definition < phrase.first) continue;
        size_t end = lexeme->end - (lexeme->kind == LEXEME_STRING);
        input_replace(text, text->size, 0,
                      bytes_slice(phrase.outline->text, rest.begin, end - rest.begin));
        input_replace(text, text->size, 0, spelling_bytes(&digits));
        rest.begin = end;
    }
    input_replace(text, text->size, 0,
                  bytes_slice(phrase.outline->text, rest.begin, rest.end - rest.begin));
}

bool repeat_phrase(const Edit *edit) {
    static PhraseChoice *const choices[] = {statements, element_tail, element_tail, some_lexemes};
    outline_input(edit);
    FOR_EACH_PROPOSAL (failures, edit) {
        Phrase phrase =
            choose_near_focus(edit, choices[rng_below(edit->rng, COUNT_OF(choices))], failures);
        Rewrite rewrite = {{phrase.outline, phrase.end, phrase.end}, phrase, 0};
        if (phrase_is_empty(phrase) || !rewrites_are_chosen(edit, &rewrite, 1, AIM_FINISH))
            continue;
        Input text = empty_text(edit, LONGEST_REPETITION);
        bool numbers = rng_one_in(edit->rng, 2);
        size_t times =
            many_times(edit, phrase_text(phrase).size + numbers * (phrase.end - phrase.first + 2));
        for (size_t copy = 1; copy <= times; copy++) append_numbered(&text, phrase, numbers * copy);
        uint32_t end = phrase_span(phrase).end;
        if (write_text(edit, (Span){end, end}, &text)) return true;
    }
    return false;
}

/* Puts a phrase in the place of one of its own parts, again and again: f(f(f(x))). */
bool nest_phrase(const Edit *edit) {
    const Outline *input = outline_input(edit);
    FOR_EACH_PROPOSAL (failures, edit) {
        bool is_statement = rng_one_in(edit->rng, 3);
        Phrase outer = choose_near_focus(edit, is_statement ? statements : element, failures);
        Phrase inner = choose_within(edit, is_statement ? clause_body : operand, outer);
        if (phrase_is_empty(inner) ||
            !rewrites_are_chosen(edit, &(Rewrite){inner, outer, 0}, 1, AIM_FINISH))
            continue;
        Span whole = phrase_span(outer), part = phrase_span(inner);
        Bytes opening = bytes_slice(input->text, whole.begin, part.begin - whole.begin);
        Bytes closing = bytes_slice(input->text, part.end, whole.end - part.end);
        Input text = empty_text(edit, LONGEST_REPETITION);
        size_t times = many_times(edit, opening.size + closing.size + 1);
        for (size_t level = 0; level < times; level++) text_append(&text, opening);
        text_append(&text, phrase_text(inner));
        for (size_t level = 0; level < times; level++) text_append(&text, closing);
        if (write_text(edit, phrase_span(inner), &text)) return true;
    }
    return false;
}
