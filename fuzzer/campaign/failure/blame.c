#include "fuzzer/campaign/failure/blame.h"

#include "fuzzer/campaign/failure/frame_roles.h"

/* A check or two make up to six edges. An allocator may keep accounts or retry as well. */
enum { CHECK_EDGES = 6, ALLOCATOR_EDGES = 12 };

static const Frame *users_from(const Stack *stack, const Frame *frame) {
    while (frame < stack->frames + stack->count && !frame_is_users(frame)) frame++;
    return frame < stack->frames + stack->count ? frame : NULL;
}

static const Frame *caller_of(const Stack *stack, const Frame *frame) {
    return users_from(stack, frame + 1);
}

const Frame *blame_top(const Stack *stack) {
    return users_from(stack, stack->frames);
}

static bool is_wrapper(const Frame *frame, unsigned edges) {
    return frame_has_at_most(frame, edges) && frame_is_shared(frame);
}

static const Frame *past_wrappers(const Stack *stack, const Frame *frame, unsigned edges) {
    while (frame && caller_of(stack, frame) && is_wrapper(frame, edges))
        frame = caller_of(stack, frame);
    return frame;
}

/* A function that never returns and is called through a pointer may be an opcode's handler. But if
 * a helper calls it, it is the hook that an interpreter offers for fatal errors. */
static const Frame *past_panic_helpers(const Stack *stack, const Frame *top) {
    const Frame *blamed = top;
    for (const Frame *frame = top; frame && frame_never_returns(frame);
         frame = caller_of(stack, frame))
        if (caller_of(stack, frame) && frame_was_called_directly(frame) &&
            (!frame->inlined || frame_is_shared(frame)))
            blamed = caller_of(stack, frame);
    return blamed;
}

const Frame *blame_giving_up(const Stack *stack) {
    const Frame *blamed = blame_top(stack), *before;
    do {
        before = blamed;
        blamed = past_wrappers(stack, past_panic_helpers(stack, blamed), CHECK_EDGES);
    } while (blamed != before);
    return blamed;
}

/* An allocator's innermost function often has one caller, or is called through a pointer. */
const Frame *blame_allocating(const Stack *stack) {
    const Frame *top = blame_top(stack), *blamed = past_wrappers(stack, top, ALLOCATOR_EDGES);
    const Frame *caller = top ? caller_of(stack, top) : NULL;
    if (blamed != top || !caller || !frame_has_at_most(top, CHECK_EDGES)) return blamed;
    blamed = past_wrappers(stack, caller, ALLOCATOR_EDGES);
    return blamed == caller ? top : blamed;
}

const Frame *blame_instruction(const Stack *stack) {
    const Frame *top = blame_top(stack);
    for (const Frame *frame = top, *caller; frame; frame = caller) {
        if (frame_takes_steps(frame)) return frame;
        caller = caller_of(stack, frame);
        bool is_small = frame_never_returns(frame) || frame_has_at_most(frame, CHECK_EDGES);
        if (caller && frame_takes_steps(caller) && frame != top) return frame;
        if (!is_small || !frame_was_called_directly(frame)) break;
    }
    return NULL;
}

const Frame *blame_common_caller(const Stack *earlier, const Stack *later) {
    for (const Frame *frame = blame_top(later); frame; frame = caller_of(later, frame))
        for (size_t i = 0; i < earlier->count; i++)
            if (frame_name(&earlier->frames[i]) == frame_name(frame)) return frame;
    return NULL;
}
