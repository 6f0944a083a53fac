#include "fuzzer/engine/syntax/names.h"

enum { DEFINING_LEXEMES = 4 };

/* Numbers are told apart by their length, and words that nobody has defined are all alike. */
static uint32_t own_type(const Lexeme *lexeme, const Word *word) {
    if (lexeme->kind == LEXEME_NUMBER)
        return lexeme->kind + (MIN(lexeme->end - lexeme->begin, 4) << 4);
    bool is_distinct = lexeme->kind < LEXEME_WORD || (word && !word_is_variable(word));
    return is_distinct ? lexeme->hash : lexeme->kind;
}

/* It reads up to the first bracket or separator: `= new Proxy (`, or `= "text"`. */
static uint32_t defined_type(const Outline *outline, size_t definition) {
    uint32_t type = outline->lexemes[definition].enclosure;
    for (size_t i = definition + 1; i <= definition + DEFINING_LEXEMES; i++) {
        const Lexeme *lexeme = &outline->lexemes[i];
        if (lexeme->kind <= LEXEME_COMMA) break;
        type = type * 61 + (lexeme->kind == LEXEME_NUMBER ? lexeme->kind : lexeme->type);
        if (lexeme->kind != LEXEME_OPERATOR && (lexeme->kind != LEXEME_WORD || lexeme->definition))
            break;
    }
    return type;
}

void names_resolve(Outline *outline, const Lexicon *lexicon) {
    Lexeme *lexemes = outline->lexemes;
    uint8_t definitions[OUTLINE_LEXEMES];
    size_t count = 0;
    for (size_t i = 1; i <= outline->count; i++) {
        Lexeme *lexeme = &lexemes[i];
        const Word *word = lexeme->kind == LEXEME_WORD ? lexicon_find(lexicon, lexeme) : NULL;
        lexeme->type = own_type(lexeme, word);
        if (!word || !word_is_variable(word)) continue;
        size_t known = 0;
        while (known < count && lexemes[definitions[known]].hash != lexeme->hash) known++;
        if (known == count) definitions[count++] = i;
        lexeme->definition = definitions[known];
    }
    for (size_t i = 1; i <= outline->count; i++)
        if (lexemes[i].definition)
            lexemes[i].type = lexemes[i].definition == i ? defined_type(outline, i)
                                                         : lexemes[lexemes[i].definition].type;
}

const Lexeme *names_bind(Phrase place, const Lexeme *variable, uint64_t salt) {
    const Lexeme *best = NULL;
    uint64_t best_score = 0;
    for (size_t i = 1; i < place.first; i++) {
        const Lexeme *candidate = phrase_lexeme(place, i);
        if (candidate->definition != i) continue;
        uint64_t score = (uint64_t)(candidate->type == variable->type) << 32 |
                         (uint32_t)mix(salt + variable->hash, i);
        if (score < best_score) continue;
        best = candidate;
        best_score = score;
    }
    return best;
}

/* The first letter and the case stay if they can, since some languages give them a meaning. */
void rename_word(Input *text, Bytes word) {
    FOR_EACH_LEXEME (other, input_bytes(text)) {
        if (!bytes_equal(lexeme_text(&other, input_bytes(text)), word)) continue;
        uint8_t *last = &text->data[other.end - 1];
        *last = ((*last | 0x20) == 'q' ? 'j' : 'q') ^ (*last >= 'A' && *last <= 'Z' ? 0x20 : 0);
    }
}
