/* What the edits of text share. Each proposes rewrites until one is chosen, and then writes it. */
#pragma once

#include "fuzzer/engine/mutate/mutations.h"

static inline bool edits_source(const Edit *edit) {
    return edit->corpus->policy->is_source;
}

/* Call when a turn begins, so that the edits of this text need not outline it again. */
void outline_parent(Syntax *syntax, Bytes text);

/* Outlines the input around the edit's place. */
const Outline *outline_input(const Edit *edit);

/* Outlines a part of another entry; the outline may be empty. */
const Outline *outline_donor(const Edit *edit);

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared */
#define FOR_EACH_PROPOSAL(failures, edit)                                                          \
    for (unsigned failures = 0;                                                                    \
         (failures) < (edits_source(edit) ? PROGRAM_PROPOSALS : DATA_PROPOSALS); (failures)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* A phrase of the input, which strays further from the edit's place as proposals fail. */
Phrase choose_near_focus(const Edit *edit, PhraseChoice *choice, unsigned failures);

Phrase choose_anywhere(const Edit *edit, PhraseChoice *choice, const Outline *outline);

/* A smaller phrase within `outer`; empty if the draw fails. */
Phrase choose_within(const Edit *edit, PhraseChoice *choice, Phrase outer);

/* A rewrite that renames the free variables of a replacement from another program. */
Rewrite rewrite_of(const Edit *edit, Phrase removed, Phrase replacement);

typedef enum {
    AIM_FINISH,  /* the program should still run to its end */
    AIM_EXPLORE, /* most such edits end in an error, and that is how the others are found */
} Aim;

/* Draws against the chance that these one or two rewrites, made together, are worth a run. If they
 * win, the caller must make them, since their outcome will be learned from. */
bool rewrites_are_chosen(const Edit *edit, const Rewrite *rewrites, size_t count, Aim aim);

/* Appends, with a space if two words would run together. */
void text_append(Input *text, Bytes more);

/* Appends the part of the replacement from lexeme `first` up to `end`, with its variables renamed.
 */
void text_append_replacement(Input *text, Rewrite rewrite, size_t first, size_t end);

/* Puts the text in that place of the input. False, with nothing changed, if either is too long. */
bool write_text(const Edit *edit, Span place, const Input *text);

/* Where an edit puts its text together. */
static inline Input empty_text(const Edit *edit, size_t capacity) {
    return (Input){edit->syntax->new_text, 0, MIN(capacity, sizeof edit->syntax->new_text)};
}
