/* The edit that discovers built-ins: it swaps a word for one that is listed near it. */
#include "fuzzer/engine/mutate/rewriting.h"

/* A word may stand in a string too, as an option's name does. */
static bool read_word(Phrase phrase, Lexeme *word) {
    const Lexeme *lexeme = phrase_lexeme(phrase, phrase.first);
    *word = *lexeme;
    if (lexeme->kind == LEXEME_STRING &&
        (!lexeme_read(word, phrase.outline->text, lexeme->begin + 1) ||
         word->end + 1 != lexeme->end))
        return false;
    return word->kind == LEXEME_WORD;
}

/* Words that no program has yet run with are preferred, since each may lead to new code. */
bool try_listed_word(const Edit *edit) {
    Syntax *syntax = edit->syntax;
    const Lexicon *lexicon = &syntax->language.lexicon;
    outline_input(edit);
    FOR_EACH_PROPOSAL (failures, edit) {
        Phrase removed = choose_near_focus(edit, one_lexeme, failures);
        Lexeme old;
        if (phrase_is_empty(removed) || !read_word(removed, &old) || old.definition) continue;
        const Word *known = lexicon_find(lexicon, &old);
        const Word *word = lexicon_neighbor(
            lexicon, rng_one_in(edit->rng, STRAY_WORD_ODDS) ? NULL : known, edit->rng);
        if (!word || word == known || (word->has_run && !rng_one_in(edit->rng, KNOWN_WORD_ODDS)))
            continue;
        language_outline(&syntax->language, &syntax->word, word->text, 0);
        Rewrite rewrite = {removed, {&syntax->word, 1, 2}, 0};
        Input text = empty_text(edit, LONGEST_PHRASE);
        text_append(&text, word->text);
        if (rewrites_are_chosen(edit, &rewrite, 1, AIM_EXPLORE) &&
            write_text(edit, (Span){old.begin, old.end}, &text))
            return true;
    }
    return false;
}
