#include "fuzzer/engine/mutate/rewriting.h"

/* Most edits are of the parent itself, and most parents fit one outline. */
const Outline *outline_input(const Edit *edit) {
    Syntax *syntax = edit->syntax;
    KeptOutline *parent = &syntax->parent;
    Bytes text = input_bytes(edit->input);
    if (text.size && bytes_equal(text, parent->outline.text)) {
        outline_move_focus(&parent->outline, edit->at);
        return syntax->input = &parent->outline;
    }
    language_outline(&syntax->language, &syntax->scratch, text, edit->at);
    return syntax->input = &syntax->scratch;
}

static void keep_outline(Syntax *syntax, KeptOutline *kept, Bytes text, size_t around) {
    bytes_move(kept->text, text.data, text.size);
    language_outline(&syntax->language, &kept->outline, (Bytes){kept->text, text.size}, around);
}

void outline_parent(Syntax *syntax, Bytes text) {
    if (text.size > OUTLINE_LEXEMES) text.size = 0;
    keep_outline(syntax, &syntax->parent, text, 0);
}

/* Favored programs differ the most, and they finish, so their phrases are sound. */
static const Entry *choose_donor(const Edit *edit) {
    const Corpus *corpus = edit->corpus;
    if (!edits_source(edit) || !corpus->favored.count) return edit_donor(edit);
    size_t count = corpus->favored.count;
    return corpus->favored
        .items[rng_one_in(edit->rng, OLD_DONOR_ODDS) ? rng_log_below(edit->rng, count)
                                                     : rng_below(edit->rng, count)];
}

/* Outlining costs more than the rest of an edit, so a few donors are kept, and each serves several
 * edits before it gives way. */
const Outline *outline_donor(const Edit *edit) {
    Syntax *syntax = edit->syntax;
    KeptOutline *kept = &syntax->donors[rng_below(edit->rng, KEPT_DONORS)];
    if (kept->outline.count && !rng_one_in(edit->rng, USES_PER_DONOR)) return &kept->outline;
    const Entry *donor = choose_donor(edit);
    size_t size =
        donor->outcome.verdict == VERDICT_REJECTED ? 0 : MIN(donor->input.size, OUTLINE_BYTES);
    Bytes text =
        bytes_slice(donor->input, rng_below(edit->rng, donor->input.size - size + 1), size);
    keep_outline(syntax, kept, text, rng_below(edit->rng, size));
    return &kept->outline;
}

Phrase choose_near_focus(const Edit *edit, PhraseChoice *choice, unsigned failures) {
    const Outline *outline = edit->syntax->input;
    size_t reach = MIN(failures, TEXT_NEARBY_LEXEMES);
    size_t first = outline->focus - MIN(reach, outline->focus - 1);
    size_t last = MIN(outline->focus + reach, outline->count + 1);
    return choice(outline, first + rng_below(edit->rng, last - first + 1), edit->rng);
}

Phrase choose_anywhere(const Edit *edit, PhraseChoice *choice, const Outline *outline) {
    return choice(outline, 1 + rng_below(edit->rng, outline->count), edit->rng);
}

Phrase choose_within(const Edit *edit, PhraseChoice *choice, Phrase outer) {
    Phrase inner = choice(outer.outline,
                          outer.first + rng_below(edit->rng, outer.end - outer.first), edit->rng);
    bool is_within = inner.first >= outer.first && inner.end <= outer.end &&
                     inner.end - inner.first < outer.end - outer.first;
    return is_within ? inner : (Phrase){outer.outline, outer.first, outer.first};
}

Rewrite rewrite_of(const Edit *edit, Phrase removed, Phrase replacement) {
    bool renames = edits_source(edit) && replacement.outline != removed.outline;
    return (Rewrite){removed, replacement, renames ? rng_next(edit->rng) | 1 : 0};
}

/* Even an unlikely rewrite is chosen at times, so that a wrong estimate gets corrected. */
bool rewrites_are_chosen(const Edit *edit, const Rewrite *rewrites, size_t count, Aim aim) {
    Syntax *syntax = edit->syntax;
    Forecast *forecasts = syntax->forecasts;
    float needed = (float)rng_below(edit->rng, 1 << 16) / (1 << 16) - LEAST_APPEAL, appeal = 1;
    for (size_t i = 0; i < count; i++) {
        language_forecast_parsing(&syntax->language, rewrites[i], &forecasts[i]);
        appeal *= forecasts[i].parses * forecasts[i].parses;
        if (appeal < needed) return false;
    }
    for (size_t i = 0; i < count; i++) {
        language_forecast_running(&syntax->language, rewrites[i], &forecasts[i]);
        float finishes = forecasts[i].finishes;
        appeal *= forecasts[i].novelty *
                  (aim == AIM_FINISH ? finishes * finishes : MAX(finishes, EXPLORING_APPEAL));
        if (appeal < needed) return false;
    }
    syntax->forecast_count = count;
    return true;
}

void text_append(Input *text, Bytes more) {
    if (text->size && more.size && is_word_byte(text->data[text->size - 1]) &&
        is_word_byte(more.data[0]))
        input_replace(text, text->size, 0, bytes_of_text(" "));
    input_replace(text, text->size, 0, more);
}

void text_append_replacement(Input *text, Rewrite rewrite, size_t first, size_t end) {
    Phrase part = {rewrite.replacement.outline, first, end};
    Bytes source = part.outline->text;
    Span rest = phrase_span(part);
    for (size_t at = first; at < end && rewrite.salt; at++) {
        const Lexeme *lexeme = phrase_lexeme(part, at);
        const Lexeme *bound = is_free_in(rewrite.replacement, lexeme)
                                  ? names_bind(rewrite.removed, lexeme, rewrite.salt)
                                  : NULL;
        if (!bound) continue;
        text_append(text, bytes_slice(source, rest.begin, lexeme->begin - rest.begin));
        text_append(text, lexeme_text(bound, rewrite.removed.outline->text));
        rest.begin = lexeme->end;
    }
    text_append(text, bytes_slice(source, rest.begin, rest.end - rest.begin));
}

bool write_text(const Edit *edit, Span place, const Input *text) {
    Input *input = edit->input;
    Bytes old = bytes_slice(input_bytes(input), place.begin, place.end - place.begin);
    if (text->size == text->capacity || input->size - old.size + text->size + 2 > input->capacity ||
        bytes_equal(old, input_bytes(text)))
        return false;
    bool word_before = place.begin && is_word_byte(input->data[place.begin - 1]);
    bool word_after = place.end < input->size && is_word_byte(input->data[place.end]);
    bool lead = word_before && (text->size ? is_word_byte(text->data[0]) : word_after);
    bool trail = word_after && text->size && is_word_byte(text->data[text->size - 1]);
    input_replace(input, place.begin, old.size, (Bytes){(const uint8_t *)"  ", lead + trail});
    input_replace(input, place.begin + lead, 0, input_bytes(text));
    return true;
}
