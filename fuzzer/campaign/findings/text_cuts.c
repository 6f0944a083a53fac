#include "fuzzer/campaign/findings/text_cuts.h"

#include <string.h>
#include <xxhash.h>

#include "fuzzer/base/clock.h"
#include "fuzzer/base/table.h"
#include "fuzzer/engine/syntax/lexeme.h"

enum {
    EVERY_LENGTH_UP_TO = 8, /* a block of lines or a clause has to go whole, and is seldom longer */
    LONGEST_HEAD = 14,      /* lexemes, as in `for (i = 0; i < 9; i++) {` */
    LONGEST_TAIL = 8,       /* after the last bracket, as in `} catch (e) {}` */
    MOST_BLOCK_ENDS = 6,    /* words that are tried as the end of one block */
};

#define TOP UINT32_MAX /* as a group: the text outside all brackets */

/* What a group is divided into. */
typedef enum { STATEMENTS, ELEMENTS, LEXEMES } Grain;

/* A lexeme, and its place among the brackets. */
typedef struct {
    uint32_t begin, end;
    LexemeKind kind;
    uint32_t partner; /* a bracket's other half; otherwise itself */
    uint32_t group;   /* the opening bracket that it stands in, or TOP */
} Piece;

/* The pieces from `first` up to `end`. */
typedef struct {
    uint32_t first, end;
} Stretch;

typedef struct {
    Arena *arena;
    TextJudge *judge;
    void *context;
    double deadline;
    bool is_out_of_time;
    Table tried;
    Input *best, draft;
    Piece *pieces; /* of the best text, and an empty one at its end */
    uint32_t count;
    uint32_t *starts; /* of the parts of one group */
} Reducer;

static bool is_among(uint8_t byte, const char *bytes) {
    return byte && strchr(bytes, byte);
}

bool cut_keeps_layout(Bytes text, Span cut) {
    if (!cut.begin || cut.end == text.size) return true;
    uint8_t before = text.data[cut.begin - 1], after = text.data[cut.end];
    if (before == '\n' || after == '\n') return true;
    bool has_blank = false;
    for (size_t at = cut.begin; at < cut.end; at++) {
        if (text.data[at] == '\n') return false;
        has_blank |= is_among(text.data[at], " \t");
    }
    return !has_blank || is_among(before, " \t([{") || is_among(after, " \t)]},;");
}

static void split(Reducer *reducer) {
    Bytes text = input_bytes(reducer->best);
    Piece *pieces = reducer->pieces;
    uint32_t count = 0, group = TOP;
    FOR_EACH_LEXEME (lexeme, text) {
        pieces[count] = (Piece){lexeme.begin, lexeme.end, lexeme.kind, count, group};
        if (lexeme.kind == LEXEME_OPEN) group = count;
        if (lexeme.kind == LEXEME_CLOSE && group != TOP &&
            brackets_match(text.data[pieces[group].begin], text.data[lexeme.begin])) {
            pieces[count].partner = group;
            pieces[group].partner = count;
            pieces[count].group = group = pieces[group].group;
        }
        count++;
    }
    pieces[count] = (Piece){text.size, text.size, LEXEME_BREAK, count, TOP};
    reducer->count = count;
}

/* A long text may have millions of cuts that give what was tried before, and never reach the judge.
 */
static bool has_time(Reducer *reducer) {
    reducer->is_out_of_time |= clock_now() > reducer->deadline;
    return !reducer->is_out_of_time;
}

static bool try_draft(Reducer *reducer) {
    Bytes draft = input_bytes(&reducer->draft);
    if (!has_time(reducer) || draft.size >= reducer->best->size ||
        !table_add(&reducer->tried, reducer->arena, XXH3_64bits(draft.data, draft.size)))
        return false;
    TextVerdict verdict = reducer->judge(reducer->context, draft);
    reducer->is_out_of_time = verdict == TEXT_OUT_OF_TIME;
    if (verdict != TEXT_SHOWS_BUG) return false;
    input_assign(reducer->best, draft);
    split(reducer);
    return true;
}

/* Cuts a stretch from the draft, with the spaces after it. The draft must not have changed before
 * the stretch's end. Words do not run together, and neither do lines. */
static void cut_stretch(Reducer *reducer, Stretch stretch) {
    const uint8_t *text = reducer->best->data;
    const Piece *first = &reducer->pieces[stretch.first], *next = &reducer->pieces[stretch.end];
    size_t begin = first->begin, end = next->begin;
    const char *gap = "";
    if (begin && end < reducer->best->size && text[begin - 1] != '\n') {
        bool starts_line = !stretch.first || text[first[-1].begin] == '\n';
        bool closes_up =
            next->kind == LEXEME_COMMA || (stretch.first && first[-1].partner == stretch.end);
        if (!starts_line && !closes_up && text[end] != '\n' &&
            memchr(text + begin, '\n', end - begin))
            gap = "\n";
        else if (is_word_byte(text[begin - 1]) && is_word_byte(text[end]))
            gap = " ";
    }
    input_replace(&reducer->draft, begin, end - begin, bytes_of_text(gap));
}

/* `head` comes before `tail`, and may be empty. */
static bool try_cuts(Reducer *reducer, Stretch head, Stretch tail) {
    if (reducer->is_out_of_time) return false;
    input_assign(&reducer->draft, input_bytes(reducer->best));
    cut_stretch(reducer, tail);
    if (head.first < head.end) cut_stretch(reducer, head);
    return try_draft(reducer);
}

static bool ends_part(const Reducer *reducer, const Piece *piece, Grain grain) {
    if (grain == ELEMENTS) return piece->kind == LEXEME_COMMA;
    return grain == LEXEMES || piece->kind == LEXEME_BREAK ||
           reducer->best->data[piece->begin] == '}';
}

/* Notes where each part of the group starts, and then where the last ends. Returns how many there
 * are. A pair of brackets is never parted. */
static uint32_t find_parts(Reducer *reducer, uint32_t group, Grain grain) {
    uint32_t at = group == TOP ? 0 : group + 1, count = 0;
    uint32_t end = group == TOP ? reducer->count : reducer->pieces[group].partner;
    for (bool starts = true; at < end; at++) {
        if (starts) reducer->starts[count++] = at;
        at = MAX(at, reducer->pieces[at].partner);
        starts = ends_part(reducer, &reducer->pieces[at], grain);
    }
    reducer->starts[count] = end;
    return count;
}

/* Tries to cut each run of this many parts, from the last to the first. */
static void cut_runs(Reducer *reducer, uint32_t group, Grain grain, uint32_t length,
                     uint32_t stride) {
    uint32_t count = find_parts(reducer, group, grain);
    for (uint32_t end = count; end >= length && !reducer->is_out_of_time;) {
        Stretch run = {reducer->starts[end - length], reducer->starts[end]};
        /* The last element has no comma after it, so the one before it goes. */
        run.first -= grain == ELEMENTS && end == count && end > length;
        if (!try_cuts(reducer, (Stretch){0}, run)) {
            end -= MIN(end, stride);
            continue;
        }
        /* What is left may pair its quotes or brackets in another way. */
        if (group != TOP && group >= reducer->count) return;
        count = find_parts(reducer, group, grain);
        end = MIN(end - length, count);
    }
}

/* By halves, or else by runs of every short length at every place, which takes many more runs. */
static void cut_group(Reducer *reducer, uint32_t group, Grain grain, bool by_halves) {
    uint32_t length = by_halves ? find_parts(reducer, group, grain) : EVERY_LENGTH_UP_TO;
    for (; length && (group == TOP || group < reducer->count);
         length = by_halves ? length / 2 : length - 1)
        cut_runs(reducer, group, grain, length, by_halves ? length : 1);
}

/* A group comes before those within it, which may go with it. */
static void cut_groups(Reducer *reducer, Grain grain, bool by_halves) {
    cut_group(reducer, TOP, grain, by_halves);
    for (uint32_t at = 0; at < reducer->count && !reducer->is_out_of_time; at++)
        if (reducer->pieces[at].partner > at) cut_group(reducer, at, grain, by_halves);
}

/* The head leaves these brackets open, so the tail must close them. It may begin with the word that
 * ends a block, as in `end)`, or with the later elements of a list. */
static bool unwrap_brackets(Reducer *reducer, Stretch head, uint32_t inner, uint32_t outer) {
    const Piece *pieces = reducer->pieces;
    uint32_t close = pieces[inner].partner, word = close - 1, comma = head.end;
    if (close <= head.end) return false;
    while (word > head.end && pieces[word].kind == LEXEME_BREAK) word--;
    while (comma < close && pieces[comma].kind != LEXEME_COMMA)
        comma = MAX(comma, pieces[comma].partner) + 1;
    uint32_t firsts[] = {close, pieces[word].kind == LEXEME_WORD ? word : close, MIN(comma, close)};
    uint32_t least = pieces[outer].partner + 1;
    for (uint32_t end = least; end <= MIN(least + LONGEST_TAIL, reducer->count);) {
        for (size_t i = 0; i < COUNT_OF(firsts); i++)
            if (try_cuts(reducer, head, (Stretch){firsts[i], end})) return true;
        if (pieces[end].kind == LEXEME_BREAK || pieces[end].partner < end) break;
        end = pieces[end].partner + 1;
    }
    return false;
}

/* In `while x do f() end`, nothing shows which word ends the block. But such a word is not followed
 * by an operator or by arguments. */
static bool unwrap_block(Reducer *reducer, Stretch head) {
    const Piece *pieces = reducer->pieces;
    size_t tries = 0;
    for (uint32_t at = head.end;
         at < reducer->count && pieces[at].partner >= at && tries < MOST_BLOCK_ENDS;
         at = pieces[at].partner + 1) {
        LexemeKind next = pieces[at + 1].kind;
        if (at == head.end || pieces[at].kind != LEXEME_WORD || next == LEXEME_OPERATOR ||
            next == LEXEME_OPEN || pieces[at - 1].kind == LEXEME_OPERATOR)
            continue;
        if (try_cuts(reducer, head, (Stretch){at, at + 1})) return true;
        tries++;
    }
    return false;
}

/* Replaces a construct that begins at `first` by what it holds, which takes two cuts at once: its
 * head, such as `pcall(function()`, and its tail, `end)`. */
static bool unwrap_at(Reducer *reducer, uint32_t first) {
    const Piece *pieces = reducer->pieces;
    if (pieces[first].kind != LEXEME_WORD && pieces[first].partner <= first) return false;
    for (uint32_t end = first + 1; end < MIN(first + LONGEST_HEAD + 1, reducer->count); end++) {
        const Piece *last = &pieces[end - 1];
        if (last->partner < first) break;
        if (last->kind == LEXEME_OPERATOR || last->kind == LEXEME_NUMBER ||
            last->kind == LEXEME_STRING)
            continue;
        uint32_t inner = TOP, outer = TOP;
        for (uint32_t at = first; at < end; at++)
            if (pieces[at].partner >= end) inner = at, outer = MIN(outer, at);
        Stretch head = {first, end};
        if (inner != TOP ? unwrap_brackets(reducer, head, inner, outer)
                         : pieces[first].kind == LEXEME_WORD && unwrap_block(reducer, head))
            return true;
    }
    return false;
}

static bool starts_statement(const Reducer *reducer, uint32_t at) {
    return !at || reducer->pieces[at - 1].kind == LEXEME_BREAK ||
           is_among(reducer->best->data[reducer->pieces[at - 1].begin], "{}");
}

static void unwrap(Reducer *reducer, Grain grain) {
    for (uint32_t at = 0; at < reducer->count && !reducer->is_out_of_time;)
        if ((grain == STATEMENTS && !starts_statement(reducer, at)) || !unwrap_at(reducer, at))
            at++;
}

static Bytes piece_text(const Reducer *reducer, uint32_t index) {
    const Piece *piece = &reducer->pieces[index];
    return bytes_slice(input_bytes(reducer->best), piece->begin, piece->end - piece->begin);
}

static size_t count_uses(const Reducer *reducer, Bytes word) {
    size_t uses = 0;
    for (uint32_t i = 0; i < reducer->count; i++) uses += bytes_equal(piece_text(reducer, i), word);
    return uses;
}

/* A name has to change in all of its places at once. It becomes the first letter that is free. */
static void shorten_names(Reducer *reducer) {
    uint8_t letter = 'a';
    for (uint32_t at = 0; at < reducer->count && has_time(reducer); at++) {
        Bytes name = piece_text(reducer, at), short_name = {&letter, 1};
        if (reducer->pieces[at].kind != LEXEME_WORD || name.size == 1 ||
            count_uses(reducer, name) < 2)
            continue;
        while (letter <= 'z' && count_uses(reducer, short_name)) letter++;
        if (letter > 'z') return;
        input_assign(&reducer->draft, input_bytes(reducer->best));
        for (uint32_t i = reducer->count; i-- > 0;)
            if (bytes_equal(piece_text(reducer, i), name))
                input_replace(&reducer->draft, reducer->pieces[i].begin, name.size, short_name);
        try_draft(reducer);
    }
}

/* Drops indentation, empty lines and double spaces in one run, which spares a run for each. */
static void squeeze_spaces(Reducer *reducer) {
    Input *draft = &reducer->draft;
    draft->size = 0;
    for (uint32_t at = 0; at < reducer->count; at++) {
        Bytes piece = piece_text(reducer, at);
        bool starts_line = !draft->size || draft->data[draft->size - 1] == '\n';
        if (starts_line && *piece.data == '\n') continue;
        if (!starts_line && *piece.data != '\n' &&
            reducer->pieces[at - 1].end < reducer->pieces[at].begin)
            input_replace(draft, draft->size, 0, bytes_of_text(" "));
        input_replace(draft, draft->size, 0, piece);
    }
    try_draft(reducer);
}

static void cut_halves(Reducer *reducer) {
    cut_groups(reducer, STATEMENTS, true);
    cut_groups(reducer, ELEMENTS, true);
}

static void cut_blocks(Reducer *reducer) {
    cut_groups(reducer, STATEMENTS, false);
    squeeze_spaces(reducer);
}

static void cut_within_statements(Reducer *reducer) {
    cut_groups(reducer, LEXEMES, true);
}

static void unwrap_statements(Reducer *reducer) {
    unwrap(reducer, STATEMENTS);
}

static void cut_lexemes(Reducer *reducer) {
    shorten_names(reducer);
    cut_groups(reducer, LEXEMES, false);
}

static void unwrap_expressions(Reducer *reducer) {
    unwrap(reducer, LEXEMES);
}

/* Each pass costs more runs for a byte than the one before. So once a quarter of the text is gone,
 * the cheap ones get another turn. Returns whether it cut anything. */
static bool run_passes(Reducer *reducer) {
    static void (*const passes[])(Reducer *) = {
        cut_halves,        cut_blocks,  cut_within_statements,
        unwrap_statements, cut_lexemes, unwrap_expressions,
    };
    size_t size = reducer->best->size;
    for (size_t i = 0; i < COUNT_OF(passes) && reducer->best->size >= size - size / 4; i++)
        passes[i](reducer);
    return reducer->best->size < size;
}

void shorten_text(Arena *arena, Input *best, TextJudge *judge, void *context, double deadline) {
    Reducer reducer = {arena,
                       judge,
                       context,
                       deadline,
                       .best = best,
                       .draft = arena_input(arena, best->size),
                       .pieces = ARENA_NEW(arena, Piece, best->size + 1),
                       .starts = ARENA_NEW(arena, uint32_t, best->size + 1)};
    split(&reducer);
    while (run_passes(&reducer) && !reducer.is_out_of_time) continue;
}
