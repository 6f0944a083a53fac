/* Nests the input very deeply, if a fixed guest recurses on some part of it.
 *
 * Mutation adds a level or two at a time, and a stack ends only after thousands. So this stage
 * looks for the bytes that open one level, such as `{"a":`. It knows them because a few more copies
 * make the guest's stack that much higher. Then it runs thousands of copies. Those runs can fail,
 * but are not judged: every level would be a feature, and the entry would be slow to mutate. */
#include <string.h>

#include "fuzzer/engine/stages/stage.h"
#include "instrument/mix.h"

typedef struct {
    Input text;
    Table nested; /* for each recursive place, how often it has been taken deep */
    uint64_t work;
} Nesting;

/* How a run used the guest's stack. */
typedef struct {
    uint64_t height;    /* the greatest */
    uint64_t recursion; /* the highest place that it passed at two heights, or 0 */
} Depth;

static Depth depth_of(const CoverageMap *map) {
    struct {
        uint64_t place, height;
    } seen[1024] = {{0}};
    Depth depth = {0};
    uint64_t recursion_height = 0;
    for (uint32_t i = 0; i < map_hit_count(map); i++) {
        const Mark *mark = map_mark(map, map_hit_index(map, i));
        if (mark->kind != MARK_STEP) continue;
        uint64_t place = mix(mark->unit, mark->pc);
        __auto_type cell = &seen[place % COUNT_OF(seen)];
        if (cell->place == place && cell->height < mark->value && mark->value > recursion_height) {
            depth.recursion = place;
            recursion_height = mark->value;
        }
        *cell = (__typeof__(*cell)){place, mark->value};
        depth.height = MAX(depth.height, mark->value);
    }
    return depth;
}

static Depth run_text(Nesting *nesting, StageContext *context) {
    Evaluator *evaluator = context->evaluator;
    const RunView *run =
        evaluator_execute(evaluator, input_bytes(&nesting->text), usual_logging(context));
    Depth depth = depth_of(run->map);
    nesting->work += run->work;
    executor_discard_run(evaluator->executor);
    return depth;
}

static void append(Input *text, Bytes bytes, size_t times) {
    while (times--) input_replace(text, text->size, 0, bytes);
}

/* The brackets that close those which the opening leaves open. */
static Bytes closing_of(Bytes opening, uint8_t buffer[LONGEST_OPENING]) {
    static const char openers[] = "([{", closers[] = ")]}";
    uint8_t *end = buffer + LONGEST_OPENING, *first = end;
    for (size_t at = 0; at < opening.size; at++) {
        const char *opener = memchr(openers, opening.data[at], sizeof openers - 1);
        if (opener)
            *--first = closers[opener - openers];
        else if (first < end && *first == opening.data[at])
            first++;
    }
    return (Bytes){first, end - first};
}

/* Adds as many of these levels as fit. A guest may check the brackets before it parses, so they are
 * closed where the input first has such a bracket, or else at its end. */
static void write_levels(Input *text, Bytes input, Span span, size_t levels) {
    uint8_t buffer[LONGEST_OPENING];
    Bytes opening = bytes_slice(input, span.begin, span.end - span.begin);
    Bytes closing = closing_of(opening, buffer);
    size_t close = closing.size ? bytes_find(input, span.end, closing) : SIZE_MAX;
    close = MIN(close, input.size);
    levels = MIN(levels, (text->capacity - input.size) / MAX(opening.size + closing.size, 1));
    input_assign(text, bytes_slice(input, 0, span.end));
    append(text, opening, levels);
    append(text, bytes_slice(input, span.end, close - span.end), 1);
    append(text, closing, levels);
    append(text, bytes_slice(input, close, input.size - close), 1);
}

static void nest_deeply(Nesting *nesting, StageContext *context, Bytes input, Span opening) {
    for (size_t levels = FIRST_DEEP_LEVELS; turn_goes_on(context); levels *= DEEP_LEVELS_FACTOR) {
        write_levels(&nesting->text, input, opening, levels);
        /* A guest that stops short of the levels has a limit, or has failed. */
        if (run_text(nesting, context).height < levels) return;
    }
}

/* Short openings go first, as more of them fit. */
static bool find_opening(Nesting *nesting, StageContext *context, Bytes input, Depth base,
                         Span *opening) {
    for (size_t size = 1; size <= MIN(input.size, LONGEST_OPENING); size++)
        for (size_t at = 0; at + size <= input.size && turn_goes_on(context); at++) {
            *opening = (Span){at, at + size};
            write_levels(&nesting->text, input, *opening, TRIAL_LEVELS);
            if (run_text(nesting, context).height >= base.height + TRIAL_LEVELS) return true;
        }
    return false;
}

static void run(void *state, StageContext *context, Entry *entry) {
    Nesting *nesting = state;
    Evaluator *evaluator = context->evaluator;
    if (context->policy->input != INPUT_DATA || !entry->own[QUEUE_HEIGHT] || entry->was_nested ||
        entry->input.size > LONGEST_NESTED_INPUT || !turn_goes_on(context) ||
        (double)nesting->work > NESTING_SHARE * (double)evaluator->work)
        return;
    entry->was_nested = true;
    Bytes input = input_bytes(draft_from(context, entry->input));
    input_assign(&nesting->text, input);
    Depth base = run_text(nesting, context);
    Span opening;
    const Cell *tries = table_find(&nesting->nested, base.recursion);
    if (!base.recursion || (tries && tries->value >= MOST_DEEP_TRIES) ||
        !find_opening(nesting, context, input, base, &opening))
        return;
    /* First, since the deep run may end the process. */
    table_put(table_bounded(&nesting->nested), evaluator->arena, base.recursion)->value++;
    nest_deeply(nesting, context, input, opening);
}

static void *create(StageContext *context) {
    Nesting *nesting = ARENA_NEW(context->evaluator->arena, Nesting, 1);
    nesting->text = arena_input(context->evaluator->arena, context->settings->max_len);
    return nesting;
}

const Stage nest_stage = {run, .create = create};
