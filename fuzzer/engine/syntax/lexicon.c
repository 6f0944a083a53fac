#include "fuzzer/engine/syntax/lexicon.h"

#include "fuzzer/engine/policy/tuning.h"
#include "instrument/mix.h"

Word *lexicon_add(Lexicon *lexicon, const Lexeme *lexeme, Bytes text) {
    Word *word = (Word *)lexicon_find(lexicon, lexeme);
    Bytes spelling = lexeme_text(lexeme, text);
    if (word || lexicon->words.count >= MOST_WORDS || spelling.size > LONGEST_WORD) return word;
    word = ARENA_NEW(lexicon->arena, Word, 1);
    word->text = (Bytes){arena_copy(lexicon->arena, spelling.data, spelling.size), spelling.size};
    return table_put(&lexicon->words, lexicon->arena, mix(lexeme->hash, 0))->item = word;
}

const Word *lexicon_find(const Lexicon *lexicon, const Lexeme *lexeme) {
    const Cell *cell = table_find(&lexicon->words, mix(lexeme->hash, 0));
    return cell ? cell->item : NULL;
}

void lexicon_list(Lexicon *lexicon, Bytes text) {
    FOR_EACH_LEXEME (lexeme, text) {
        Word *word = lexeme.kind == LEXEME_WORD ? lexicon_add(lexicon, &lexeme, text) : NULL;
        if (!word || lexicon->listed.count >= MOST_WORDS) continue;
        /* In a list such as `math.abs math.ceil`, the first part is worth one place. */
        bool is_repeated = word->places[1] && lexicon->listed.count - word->places[1] < 2;
        if (!is_repeated) ARRAY_PUSH(lexicon->arena, &lexicon->listed, word);
        word->places[1] = lexicon->listed.count;
        if (!word->places[0]) word->places[0] = word->places[1];
    }
}

const Word *lexicon_neighbor(const Lexicon *lexicon, const Word *word, Rng *rng) {
    size_t count = lexicon->listed.count, at = rng_below(rng, count);
    if (word && word->places[0]) {
        size_t place = word->places[rng_below(rng, 2)] - 1;
        size_t distance = 1 + rng_log_below(rng, FARTHEST_NEIGHBOR);
        at = rng_one_in(rng, 2) ? place + distance : place - distance;
    }
    return at < count ? lexicon->listed.items[at] : NULL;
}

/* Renaming does no harm to a built-in name in code that never runs, so a listed word is trusted to
 * be one. But any binary lists some very short words. */
bool word_is_variable(const Word *word) {
    return word->harmless_renamings && (!word->places[0] || word->text.size < SHORTEST_BUILT_IN);
}
