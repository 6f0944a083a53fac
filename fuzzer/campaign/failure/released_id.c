#include "fuzzer/campaign/failure/released_id.h"

#include <regex.h>
#include <string.h>

#include "fuzzer/base/hash.h"
#include "fuzzer/campaign/failure/labels.h"
#include "instrument/mix.h"

enum { OVERFLOW_FRAMES = 100, CYCLE_REPEATS = 3 };

/* A function whose only job is to give up: the bug is where it was called. */
static bool is_panic_helper(const Frame *frame) {
    static regex_t pattern;
    static bool compiled;
    if (!compiled)
        compiled =
            regcomp(&pattern,
                    "(^|[_:])(panic|fatal|die|abort|bail|fail|failed|assert|unreachable)($|[_(<])",
                    REG_EXTENDED | REG_ICASE | REG_NOSUB) == 0;
    return compiled && regexec(&pattern, frame->function, 0, NULL, 0) == 0;
}

static const Frame *top_frame(const Stack *stack) {
    const Frame *first_own = NULL;
    for (const Frame *frame = stack->frames; frame < stack->frames + stack->count; frame++) {
        if (!frame->is_own) continue;
        if (!is_panic_helper(frame)) return frame;
        if (!first_own) first_own = frame;
    }
    return first_own;
}

/* Whether `top` called a helper whose only job is to abort. Such a helper is known by its name, or
 * by being in the target without being instrumented: SanitizerCoverage skips a function that never
 * returns. */
static bool called_helper(const Stack *stack, const Frame *top) {
    if (top == stack->frames) return false;
    const Frame *above = top - 1;
    return is_panic_helper(above) ||
           (above->line && above->module == top->module && strncmp(above->function, "__", 2) != 0);
}

/* Recursive calls are passed over, so that their depth does not matter. */
static uint64_t name_of_caller(const Stack *stack, const Frame *top) {
    for (const Frame *frame = top; frame < stack->frames + stack->count; frame++)
        if (frame->is_own && frame_name(frame) != frame_name(top)) return frame_name(frame);
    return 0;
}

static uint64_t key_of_frames(const Failure *failure, const Stack *stack, const Frame *top) {
    bool may_be_helper =
        failure->kind == FAILURE_LEAK || (failure->gave_up && !called_helper(stack, top));
    return mix3(frame_name(top), top->line, may_be_helper ? name_of_caller(stack, top) : 0);
}

/* A recursion can overflow the stack in any function of its cycle. To give it one id, this picks
 * the function with the lowest hash among those that repeat. */
static const Frame *member_of_cycle(const Stack *stack) {
    const Frame *chosen = NULL, *end = stack->frames + MIN(stack->count, OVERFLOW_FRAMES);
    for (const Frame *frame = stack->frames; frame < end; frame++) {
        size_t repeats = 0;
        for (const Frame *other = frame; other < end; other++)
            repeats += frame_name(other) == frame_name(frame);
        if (frame->is_own && repeats >= CYCLE_REPEATS &&
            (!chosen || frame_name(frame) < frame_name(chosen)))
            chosen = frame;
    }
    return chosen;
}

ReleasedPlace released_place(const Failure *failure, const Stack *stack) {
    if (failure->kind == FAILURE_GUEST) return (ReleasedPlace){.key = labels_place_key(failure)};
    const Frame *top = top_frame(stack), *member = NULL;
    if (strcmp(failure->cause, "stack-overflow") == 0) member = member_of_cycle(stack);
    if (member) return (ReleasedPlace){frame_name(member), member};

    bool sampled = failure_is_sampled(failure);
    while (sampled && top && top->inlined && top + 1 < stack->frames + stack->count) top++;
    const GuestStep *step = &failure->guest.steps[0];
    uint64_t cause = hash_text(failure->cause);
    if ((!top || !failure->has_edges) && failure->guest.count)
        return (ReleasedPlace){
            .key =
                sampled ? step->unit : mix3(step->unit, step->line ? step->line : step->pc, cause)};
    if (!top) return (ReleasedPlace){.key = sampled ? 0 : cause};
    return (ReleasedPlace){sampled ? frame_name(top) : key_of_frames(failure, stack, top), top};
}
