/* The parts of an outline that are worth cutting out or copying. Their brackets are balanced. */
#pragma once

#include "fuzzer/base/rng.h"
#include "fuzzer/engine/syntax/outline.h"

/* The lexemes from `first` up to `end`. An empty phrase is the place before `first`. */
typedef struct {
    const Outline *outline;
    size_t first, end;
} Phrase;

/* Chooses a phrase at or around lexeme `at`, which is from 1 to the outline's count plus 1. */
typedef Phrase PhraseChoice(const Outline *outline, size_t at, Rng *rng);

PhraseChoice nothing;         /* the place before the lexeme */
PhraseChoice one_lexeme;      /* not a bracket */
PhraseChoice some_lexemes;    /* a few, each bracket with all that it holds */
PhraseChoice element;         /* what lies between commas or breaks: an argument, say */
PhraseChoice element_end;     /* the place after that */
PhraseChoice element_tail;    /* from the lexeme, or the comma before it, to the element's end */
PhraseChoice operand;         /* a run with no space in it, such as `a.b[i](x, y)`, or its start */
PhraseChoice statements;      /* one or more, each with its break */
PhraseChoice one_statement;   /* the one that starts at the lexeme, if any, with its break */
PhraseChoice list_item;       /* the element that starts at the lexeme, if any, with one comma */
PhraseChoice statement_start; /* the place before one */

/* These need an outline whose keywords are known. */
PhraseChoice clause_body; /* what lies between keywords: a condition, or a loop's body */
PhraseChoice clause;      /* the same, with the keywords that lead it: `ORDER BY a` */
PhraseChoice clause_end;  /* the place after that */
PhraseChoice extension;   /* the keyword or operator at the lexeme, if any, with what it leads */

static inline bool phrase_is_empty(Phrase phrase) {
    return phrase.first == phrase.end;
}

static inline const Lexeme *phrase_lexeme(Phrase phrase, size_t index) {
    return &phrase.outline->lexemes[index];
}

static inline Span phrase_span(Phrase phrase) {
    uint32_t begin = phrase_lexeme(phrase, phrase.first)->begin;
    return (Span){begin,
                  phrase_is_empty(phrase) ? begin : phrase_lexeme(phrase, phrase.end - 1)->end};
}

static inline Bytes phrase_text(Phrase phrase) {
    Span span = phrase_span(phrase);
    return bytes_slice(phrase.outline->text, span.begin, span.end - span.begin);
}

/* The spaces between a lexeme and the one before it. In some languages they separate arguments. */
static inline Bytes space_before(const Outline *outline, size_t index) {
    uint32_t begin = outline->lexemes[index - 1].end;
    return bytes_slice(outline->text, begin, outline->lexemes[index].begin - begin);
}
