#include "fuzzer/engine/syntax/definitions.h"

#include <string.h>
#include <xxhash.h>

#include "fuzzer/engine/policy/tuning.h"
#include "fuzzer/engine/syntax/lexeme.h"

typedef struct {
    ARRAY(uint32_t) mentions; /* statements */
    size_t definition;        /* the latest, as an index of `mentions` */
} Name;

typedef struct {
    Span span;
    uint32_t *needs, need_count;
    const Name *subject; /* the first name in it */
    bool is_dropped;
} Statement;

struct Definitions {
    Arena *arena;
    Bytes text;
    ARRAY(Statement) statements;
    Table names;
};

Definitions *definitions_create(Arena *arena) {
    Definitions *definitions = ARENA_NEW(arena, Definitions, 1);
    definitions->arena = arena;
    return definitions;
}

void definitions_start(Definitions *definitions, Bytes text) {
    Arena *arena = definitions->arena;
    Table *names = &definitions->names;
    for (size_t i = 0; i < names->capacity; i++) {
        Name *name = names->cells[i].item;
        if (name)
            arena_free(arena, name->mentions.items, name->mentions.capacity * sizeof(uint32_t));
        arena_free(arena, name, sizeof *name);
    }
    arena_free(arena, names->cells, names->capacity * sizeof(Cell));
    *names = (Table){0};
    while (definitions->statements.count) {
        Statement *statement = &definitions->statements.items[--definitions->statements.count];
        arena_free(arena, statement->needs, statement->need_count * sizeof(uint32_t));
    }
    definitions->text = text;
}

uint64_t definitions_key(Bytes word) {
    return XXH3_64bits(word.data, word.size);
}

bool definitions_know(const Definitions *definitions, uint64_t name) {
    return table_find(&definitions->names, name);
}

static Bytes text_of(const Definitions *definitions, Span span) {
    return bytes_slice(definitions->text, span.begin, span.end - span.begin);
}

static uint32_t definition_of(const Name *name) {
    return name->mentions.items[name->definition];
}

typedef struct {
    const Definitions *definitions;
    Reach reach;
    size_t room;
    Needs needs;
} Proposal;

/* A statement whose subject has been defined again would clash with the new definition. */
static bool insert(const Proposal *proposal, Needs *needs, uint32_t number) {
    const Statement *statement = &proposal->definitions->statements.items[number];
    size_t at = 0;
    while (at < needs->count && needs->items[at] < number) at++;
    if (at < needs->count && needs->items[at] == number) return true;
    needs->size += statement->span.end - statement->span.begin + LONGEST_SEPARATOR;
    if (statement->is_dropped || needs->count == MOST_NEEDS || needs->size > proposal->room ||
        (proposal->reach != REACH_HISTORY && definition_of(statement->subject) > number))
        return false;
    memmove(needs->items + at + 1, needs->items + at, (needs->count++ - at) * sizeof(uint32_t));
    needs->items[at] = number;
    return true;
}

/* Takes a statement with all that it needs, or nothing. */
static void take(Proposal *proposal, uint32_t number) {
    const Statement *statement = &proposal->definitions->statements.items[number];
    Needs needs = proposal->needs;
    bool fits = insert(proposal, &needs, number);
    for (size_t i = 0; fits && i < statement->need_count; i++)
        fits = insert(proposal, &needs, statement->needs[i]);
    if (fits) proposal->needs = needs;
}

/* Which of a name's mentions is its `rank`th best; past the last if there is no such one. */
static size_t ranked_mention(const Name *name, Reach reach, size_t rank) {
    if (reach != REACH_HISTORY || rank == 0) return name->definition + rank;
    return rank == 1 ? 0 : name->mentions.count + 1 - rank;
}

/* Every name gets its best mention before any gets its second best, since room may run out. */
Needs definitions_propose(const Definitions *definitions, Span statement, Reach reach,
                          size_t room) {
    const Name *names[MOST_STATEMENT_NAMES];
    size_t count = 0;
    Bytes text = text_of(definitions, statement);
    FOR_EACH_LEXEME (word, text) {
        if (word.kind != LEXEME_WORD || count == COUNT_OF(names)) continue;
        const Cell *cell =
            table_find(&definitions->names, definitions_key(lexeme_text(&word, text)));
        size_t at = 0;
        while (cell && at < count && names[at] != cell->item) at++;
        if (cell && at == count) names[count++] = cell->item;
    }
    Proposal proposal = {definitions, reach, room, .needs = {.count = 0}};
    for (size_t rank = 0; rank < (reach == REACH_DEFINITION ? 1 : MENTIONS_PER_NAME); rank++)
        for (size_t i = 0; i < count; i++) {
            size_t mention = ranked_mention(names[i], reach, rank);
            if (mention < names[i]->mentions.count)
                take(&proposal, names[i]->mentions.items[mention]);
        }
    return proposal.needs;
}

void definitions_write(const Definitions *definitions, const Needs *needs, Span statement,
                       bool adds_semicolons, Input *program) {
    program->size = 0;
    for (size_t i = 0; i <= needs->count; i++) {
        Span span =
            i < needs->count ? definitions->statements.items[needs->items[i]].span : statement;
        input_replace(program, program->size, 0, text_of(definitions, span));
        bool lacks_semicolon = i < needs->count && definitions->text.data[span.end - 1] != ';';
        input_replace(program, program->size, 0,
                      bytes_of_text(adds_semicolons && lacks_semicolon ? ";\n" : "\n"));
    }
}

void definitions_add(Definitions *definitions, Span span, const Needs *needs, const uint64_t *names,
                     size_t name_count, bool defines) {
    if (!name_count) return;
    Arena *arena = definitions->arena;
    uint32_t number = definitions->statements.count;
    Statement statement = {span, arena_copy(arena, needs->items, needs->count * sizeof(uint32_t)),
                           needs->count, .subject = NULL};
    for (size_t i = 0; i < name_count; i++) {
        Cell *cell = table_put(&definitions->names, arena, names[i]);
        if (!cell->item) cell->item = ARENA_NEW(arena, Name, 1);
        Name *name = cell->item;
        if (!statement.subject) statement.subject = name;
        if (name->mentions.count && name->mentions.items[name->mentions.count - 1] == number)
            continue;
        if (defines) name->definition = name->mentions.count;
        ARRAY_PUSH(arena, &name->mentions, number);
    }
    ARRAY_PUSH(arena, &definitions->statements, statement);
}

void definitions_drop_last(Definitions *definitions, const Needs *needs) {
    if (needs->count)
        definitions->statements.items[needs->items[needs->count - 1]].is_dropped = true;
}
