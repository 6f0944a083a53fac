/* Edits that make one program from two, so that the values of one flow into the other. */
#include "fuzzer/engine/mutate/rewriting.h"

/* The place before the statement that holds this lexeme and is in no bracket. */
static Phrase outermost_statement_start(const Outline *outline, size_t at) {
    while (at > 1 &&
           (outline->lexemes[at - 1].kind != LEXEME_BREAK || outline->lexemes[at - 1].enclosure))
        at--;
    return (Phrase){outline, at, at};
}

static bool has_free_variable(Phrase phrase) {
    for (size_t at = phrase.first; at < phrase.end; at++)
        if (is_free_in(phrase, phrase_lexeme(phrase, at))) return true;
    return false;
}

/* Takes an operand from another program, and brings along the statements before it, which make
 * its values. They go just before the statement that now uses it. */
bool fuse_programs(const Edit *edit) {
    const Outline *input = outline_input(edit), *donor = NULL;
    FOR_EACH_PROPOSAL (failures, edit) {
        if (failures % PROPOSALS_PER_SOURCE == 0) donor = outline_donor(edit);
        Phrase removed = choose_near_focus(edit, operand, failures);
        Phrase value = choose_anywhere(edit, operand, donor);
        Phrase setup = {donor, 1, outermost_statement_start(donor, value.first).first};
        if (phrase_is_empty(removed) || phrase_is_empty(setup) || !has_free_variable(value))
            continue;
        Phrase start = outermost_statement_start(input, removed.first);
        if (!rewrites_are_chosen(edit, (Rewrite[]){{start, setup, 0}, {removed, value, 0}}, 2,
                                 AIM_FINISH))
            continue;
        Input text = empty_text(edit, OUTLINE_BYTES);
        text_append(&text, phrase_text(setup));
        text_append(&text, phrase_text((Phrase){input, start.first, removed.first}));
        text_append(&text, space_before(input, removed.first));
        text_append(&text, phrase_text(value));
        if (write_text(edit, (Span){phrase_span(start).begin, phrase_span(removed).end}, &text))
            return true;
    }
    return false;
}

/* Takes a construct from another program, and puts a phrase of the input in the place of one of
 * its parts: a statement becomes the body of a loop, or an operand the argument of a call. */
static bool wrap(const Edit *edit, PhraseChoice *choose_wrapped, PhraseChoice *choose_construct,
                 PhraseChoice *choose_part) {
    const Outline *donor = NULL;
    outline_input(edit);
    FOR_EACH_PROPOSAL (failures, edit) {
        if (failures % PROPOSALS_PER_SOURCE == 0) donor = outline_donor(edit);
        Phrase wrapped = choose_near_focus(edit, choose_wrapped, failures);
        Phrase construct = choose_anywhere(edit, choose_construct, donor);
        Phrase part = choose_within(edit, choose_part, construct);
        /* The construct has its own break after the part, if it needs one. */
        while (!phrase_is_empty(wrapped) &&
               phrase_lexeme(wrapped, wrapped.end - 1)->kind == LEXEME_BREAK)
            wrapped.end--;
        if (phrase_is_empty(wrapped) || phrase_is_empty(part)) continue;
        Rewrite rewrites[] = {rewrite_of(edit, wrapped, construct), {part, wrapped, 0}};
        if (!rewrites_are_chosen(edit, rewrites, 2, AIM_FINISH)) continue;
        Input text = empty_text(edit, OUTLINE_BYTES);
        text_append_replacement(&text, rewrites[0], construct.first, part.first);
        text_append(&text, space_before(donor, part.first));
        text_append(&text, phrase_text(wrapped));
        text_append(&text, space_before(donor, part.end));
        text_append_replacement(&text, rewrites[0], part.end, construct.end);
        if (write_text(edit, phrase_span(wrapped), &text)) return true;
    }
    return false;
}

bool wrap_operand(const Edit *edit) {
    return wrap(edit, operand, rng_one_in(edit->rng, 2) ? operand : element, operand);
}

bool wrap_statements(const Edit *edit) {
    return wrap(edit, statements, statements, clause_body);
}
