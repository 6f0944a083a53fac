#include "fuzzer/engine/stages/cutter.h"

#include "fuzzer/engine/syntax/boundaries.h"
#include "fuzzer/engine/syntax/definitions.h"
#include "fuzzer/engine/syntax/lexeme.h"

/* How the statements that open in one way have fared. */
typedef struct {
    uint32_t seen, tried, finished;
} Opening;

/* A statement that compiled but failed, and what was put before it. */
typedef struct {
    Span statement;
    Needs needs;
} FailedPiece;

struct Cutter {
    StageContext *context;
    size_t longest_piece;

    /* What is known of the target and its language. */
    Table openings;
    Table name_votes;     /* for each word, the renamings that did no harm, less those that did */
    bool adds_semicolons; /* between statements; it is what worked last */
    bool knows_idle_steps, has_seen_steps;
    uint64_t idle_steps; /* of a program that does nothing */

    /* The current file. */
    Bytes text;
    size_t next_start;
    uint64_t statement_steps; /* of the last piece that was remembered */
    Definitions *definitions;
    Table renamed;
    ARRAY(FailedPiece) failed;
};

static const Needs no_needs;

Cutter *cutter_create(StageContext *context) {
    Cutter *cutter = ARENA_NEW(context->evaluator->arena, Cutter, 1);
    cutter->context = context;
    cutter->longest_piece = MIN(LONGEST_PIECE, settings_mutant_len(context->settings));
    cutter->definitions = definitions_create(context->evaluator->arena);
    return cutter;
}

void cutter_start(Cutter *cutter, Bytes text) {
    Table *renamed = &cutter->renamed;
    arena_free(cutter->context->evaluator->arena, renamed->cells, renamed->capacity * sizeof(Cell));
    *renamed = (Table){0};
    cutter->text = text;
    cutter->next_start = boundary_start(text, 0);
    cutter->failed.count = 0;
    definitions_start(cutter->definitions, text);
}

static uint64_t last_steps(const Cutter *cutter) {
    return cutter->context->evaluator->executor->map->run.steps;
}

/* Runs the draft without judging it. If the harness never says that a program does not compile, one
 * that takes no step is taken to be such. */
static Ending run_draft(Cutter *cutter) {
    Evaluator *evaluator = cutter->context->evaluator;
    const RunView *run =
        evaluator_execute(evaluator, input_bytes(&cutter->context->draft), LOG_NOTHING);
    cutter->has_seen_steps |= last_steps(cutter) > 0;
    if (run->verdict == VERDICT_REJECTED ||
        (!evaluator->channel->endings.rejected && cutter->has_seen_steps && !last_steps(cutter)))
        return ENDING_REJECTED;
    return run->has_error || run->verdict == VERDICT_GUEST_FAILED ? ENDING_ERROR : ENDING_FINISHED;
}

/* Like seeds, pieces find things at a pace that the throttle would take for noise. But the kind of
 * target is not guessed from seeds, so they count as such only once it is known. */
static void judge_run(Cutter *cutter) {
    Evaluator *evaluator = cutter->context->evaluator;
    evaluator->feedback->features->replaying = evaluator->policy->input == INPUT_PROGRAM;
    evaluator_judge(evaluator);
    evaluator->feedback->features->replaying = false;
    if (!evaluator->settings->domains) evaluator_keep_as_seed(evaluator);
}

/* Judges the run only if it ended at least this well. */
static Ending try_draft(Cutter *cutter, Ending least) {
    Ending ending = run_draft(cutter);
    ending >= least ? judge_run(cutter)
                    : executor_discard_run(cutter->context->evaluator->executor);
    return ending;
}

static void write_piece(Cutter *cutter, const Needs *needs, Span statement) {
    definitions_write(cutter->definitions, needs, statement, cutter->adds_semicolons,
                      &cutter->context->draft);
}

/* Statements that compile apart but not together may want the other separator. */
static Ending try_piece(Cutter *cutter, const Needs *needs, Span statement, Ending least) {
    for (int separators = 0; separators < 2 && !seeding_is_over(cutter->context); separators++) {
        write_piece(cutter, needs, statement);
        Ending ending = try_draft(cutter, least);
        if (ending != ENDING_REJECTED || !needs->count) return ending;
        cutter->adds_semicolons ^= true;
    }
    return ENDING_REJECTED;
}

bool cutter_try_whole(Cutter *cutter, Bytes text) {
    draft_from(cutter->context, text);
    return try_draft(cutter, ENDING_ERROR) == ENDING_FINISHED;
}

/* A word is the program's own, and not the language's, if the piece does the same with another word
 * in its place. */
static bool survives_renaming(Cutter *cutter, const Needs *needs, Span statement, Bytes word,
                              uint64_t steps) {
    Input *draft = &cutter->context->draft;
    if (seeding_is_over(cutter->context)) return false;
    write_piece(cutter, needs, statement);
    rename_word(draft, word);
    bool survives = run_draft(cutter) == ENDING_FINISHED && last_steps(cutter) >= steps;
    executor_discard_run(cutter->context->evaluator->executor);
    return survives;
}

/* A word is renamed once in each file, until the files agree on it. */
static bool is_name(Cutter *cutter, const Needs *needs, Span statement, Bytes word,
                    uint64_t steps) {
    Arena *arena = cutter->context->evaluator->arena;
    uint64_t key = definitions_key(word);
    if (definitions_know(cutter->definitions, key)) return true;
    Cell *cell = table_put(&cutter->name_votes, arena, key);
    int64_t votes = (int64_t)cell->value;
    if (llabs(votes) >= SURE_NAME_VOTES) return votes > 0;
    if (!table_add(&cutter->renamed, arena, key)) return false;
    bool survives = survives_renaming(cutter, needs, statement, word, steps);
    cell->value += survives ? 1 : -1;
    return survives;
}

static Bytes text_of(const Cutter *cutter, Span statement) {
    return bytes_slice(cutter->text, statement.begin, statement.end - statement.begin);
}

/* Call just after the statement has finished with these needs. */
static void remember(Cutter *cutter, const Needs *needs, Span statement, bool defines) {
    uint64_t steps = last_steps(cutter), names[MOST_STATEMENT_NAMES];
    size_t count = 0;
    Bytes text = text_of(cutter, statement);
    cutter->statement_steps = steps;
    FOR_EACH_LEXEME (word, text) {
        /* This is how a comment looks, and its words define nothing. */
        if (word.begin == 0 && word.kind == LEXEME_OPERATOR && steps <= cutter->idle_steps) return;
        if (word.kind == LEXEME_WORD && count < COUNT_OF(names) &&
            is_name(cutter, needs, statement, lexeme_text(&word, text), steps))
            names[count++] = definitions_key(lexeme_text(&word, text));
    }
    definitions_add(cutter->definitions, statement, needs, names, count, defines);
}

static Needs propose(const Cutter *cutter, Span statement, Reach reach) {
    size_t size = statement.end - statement.begin + 1;
    return definitions_propose(cutter->definitions, statement, reach, cutter->longest_piece - size);
}

static bool needs_equal(const Needs *a, const Needs *b) {
    return bytes_equal((Bytes){(const uint8_t *)a->items, a->count * sizeof *a->items},
                       (Bytes){(const uint8_t *)b->items, b->count * sizeof *b->items});
}

/* Tries a statement that fails alone after each choice of earlier ones. */
static Ending try_with_needs(Cutter *cutter, Span statement) {
    FailedPiece failed = {statement, no_needs};
    Needs previous = no_needs;
    for (Reach reach = 0; reach < REACHES; reach++) {
        Needs needs = propose(cutter, statement, reach);
        if (!needs.count || needs_equal(&needs, &previous)) continue;
        previous = needs;
        Ending ending = try_piece(cutter, &needs, statement, ENDING_FINISHED);
        if (ending == ENDING_FINISHED) {
            /* What only filled the names is left out, or each statement would need all before it.
             */
            if (reach == REACH_SETUP) needs = propose(cutter, statement, REACH_DEFINITION);
            remember(cutter, &needs, statement, false);
            return ending;
        }
        if (ending == ENDING_REJECTED && reach != REACH_HISTORY)
            definitions_drop_last(cutter->definitions, &needs);
        if (ending == ENDING_ERROR && !failed.needs.count) failed.needs = needs;
    }
    ARRAY_PUSH(cutter->context->evaluator->arena, &cutter->failed, failed);
    return ENDING_ERROR;
}

static bool hears_of_rejections(const Cutter *cutter) {
    return cutter->context->evaluator->channel->endings.rejected || cutter->has_seen_steps;
}

static bool hears_of_errors(const Cutter *cutter) {
    return cutter->context->evaluator->channel->endings.errors;
}

static Ending try_statement(Cutter *cutter, Span statement) {
    Ending ending = try_piece(cutter, &no_needs, statement, ENDING_FINISHED);
    if (ending == ENDING_ERROR) return try_with_needs(cutter, statement);
    if (ending == ENDING_REJECTED) return ending;
    /* Some languages read an unknown name as nil, so it may do more after earlier statements. */
    Needs needs = propose(cutter, statement, REACH_SETUP);
    if (hears_of_errors(cutter)) {
        remember(cutter, &no_needs, statement, true);
        if (needs.count) try_piece(cutter, &needs, statement, ENDING_FINISHED);
    } else if (!needs.count || try_piece(cutter, &needs, statement, ENDING_FINISHED) == ending) {
        needs = propose(cutter, statement, REACH_DEFINITION);
        remember(cutter, &needs, statement, false);
    }
    return ending;
}

/* Returns the end of the statement at `begin` if it finishes, or else 0. */
static size_t find_statement(Cutter *cutter, size_t begin) {
    StatementEnds ends = boundary_ends(cutter->text, begin, cutter->longest_piece - 1);
    for (size_t i = 0; i < ends.count; i++) {
        Ending ending = try_statement(cutter, (Span){begin, ends.at[i]});
        /* With no verdict at all, the second guess stands for a block that a keyword closes. */
        if (ending == ENDING_FINISHED && (hears_of_rejections(cutter) || i || ends.count == 1))
            return ends.at[i];
        if (ending == ENDING_ERROR && (i || !ends.first_is_longest)) break;
    }
    return 0;
}

/* Most lines of a suite may be in another language, or call a helper that is missing. The target
 * is spared those that open in a way that has hardly ever worked, but for a few, in case that was
 * bad luck. */
static bool is_worth_trying(Opening *opening) {
    return opening->tried < TRIES_PER_FINISH * ((uint64_t)opening->finished + 1) ||
           ++opening->seen % HOPELESS_OPENING_ODDS == 0;
}

/* A statement that finished may still hold tests that did not run. It may only have defined a
 * function, which shows in its taking fewer steps than it has lines. Or it may have failed, if the
 * harness keeps errors to itself. */
static bool may_hide_tests(const Cutter *cutter, Span statement) {
    uint64_t breaks = 0;
    for (size_t at = statement.begin; at < statement.end; at++)
        breaks += cutter->text.data[at] == '\n';
    return !hears_of_errors(cutter) ||
           (breaks > 1 && cutter->statement_steps <= cutter->idle_steps + STEPS_TO_DEFINE + breaks);
}

static void cut_next_statement(Cutter *cutter) {
    Arena *arena = cutter->context->evaluator->arena;
    size_t begin = cutter->next_start;
    cutter->next_start = boundary_next_start(cutter->text, begin);
    Cell *cell = table_put(&cutter->openings, arena, boundary_opening(cutter->text, begin));
    if (!cell->item) cell->item = ARENA_NEW(arena, Opening, 1);
    Opening *opening = cell->item;
    if (!is_worth_trying(opening)) return;
    opening->tried++;
    size_t end = find_statement(cutter, begin);
    opening->finished += end > 0;
    if (end && !may_hide_tests(cutter, (Span){begin, end}))
        cutter->next_start = boundary_start(cutter->text, end);
}

bool cutter_step(Cutter *cutter) {
    bool is_walked = cutter->next_start == cutter->text.size;
    if (!cutter->knows_idle_steps) {
        cutter->knows_idle_steps = true;
        cutter_try_whole(cutter, bytes_of_text("\n"));
        cutter->idle_steps = last_steps(cutter);
    } else if (cutter->failed.count >= (is_walked ? 1 : MOST_FAILED_PIECES)) {
        /* Tests of errors reach code too. They wait, so that pieces that finish are kept for what
         * both reach. */
        FailedPiece piece = cutter->failed.items[--cutter->failed.count];
        try_piece(cutter, &piece.needs, piece.statement, ENDING_ERROR);
    } else if (!is_walked) {
        bool was_blind = !hears_of_rejections(cutter);
        cut_next_statement(cutter);
        /* Until now, what did not compile may have been taken for statements. */
        if (was_blind && hears_of_rejections(cutter)) cutter_start(cutter, cutter->text);
    } else {
        return false;
    }
    return true;
}
