#include "fuzzer/campaign/failure/identity.h"

#include <bsd/string.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "fuzzer/campaign/failure/fault_text.h"
#include "fuzzer/campaign/failure/stack.h"
#include "instrument/mix.h"

enum { OVERFLOW_FRAMES = 100, CYCLE_REPEATS = 3, SHOWN_CONDITION = 200 };

static uint64_t hash_text(const char *text) {
    return XXH3_64bits(text, strlen(text));
}

static uint64_t frame_name(const Frame *frame) {
    return *frame->function ? hash_text(frame->function) : frame->offset;
}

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

static const char *short_path(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void summarize(Identity *identity, const char *cause, const Frame *frame) {
    Path place =
        !frame ? path_format("%s", "")
        : frame->line
            ? path_format(" in %s at %s:%u", frame->function, short_path(frame->file), frame->line)
        : *frame->function ? path_format(" in %s", frame->function)
                           : path_format(" at %s+0x%lx", short_path(frame->module), frame->offset);
    snprintf(identity->summary, sizeof identity->summary, "%s%.1024s", cause, place.text);
}

/* If the stack holds no instrumented code, the guest's last step is what locates the bug. */
static uint64_t identify_by_step(Identity *identity, const Failure *failure, bool sampled) {
    const GuestStep *step = &failure->guest.steps[0];
    if (step->line)
        snprintf(identity->summary, sizeof identity->summary, "%s at %s:%u", failure->cause,
                 short_path(step->file), step->line);
    return sampled
               ? step->unit
               : mix3(step->unit, step->line ? step->line : step->pc, hash_text(failure->cause));
}

/* An interpreter may have an assertion handler of its own, which the C library knows nothing of. */
static bool has_assertion_handler(const Stack *stack) {
    for (const Frame *frame = stack->frames; frame < stack->frames + stack->count; frame++)
        if (strcasestr(frame->function, "assert")) return true;
    return false;
}

static uint64_t identify_by_stack(Identity *identity, const Failure *failure) {
    static Stack stack;
    stack_read(&stack, failure->text);
    const Frame *top = top_frame(&stack);
    if (strcmp(failure->cause, "stack-overflow") == 0 && member_of_cycle(&stack)) {
        summarize(identity, failure->cause, member_of_cycle(&stack));
        return frame_name(member_of_cycle(&stack));
    }
    /* A sample of a stuck run lands on any line, and in any inlined call. */
    bool sampled = failure->kind == FAILURE_TIMEOUT || failure->kind == FAILURE_OOM;
    while (sampled && top && top->inlined && top + 1 < stack.frames + stack.count) top++;
    summarize(identity, failure->cause, top);
    /* A target that gives up after a fault may do so in any number of places. */
    if (failure_is_abort_at_fault(failure) && !has_assertion_handler(&stack))
        return hash_text(failure_last_fault(failure));
    if ((!top || !failure->has_edges) && failure->guest.count)
        return identify_by_step(identity, failure, sampled);
    if (!top) return sampled ? 0 : hash_text(failure->cause);
    return sampled ? frame_name(top) : key_of_frames(failure, &stack, top);
}

static uint64_t identify_by_assertion(Identity *identity, const Failure *failure) {
    const Assertion *assertion = &failure->assertion;
    snprintf(identity->summary, sizeof identity->summary,
             "%s in %s at %s:%u: Assertion `%.*s%s' failed", failure->cause, assertion->function,
             assertion->file, assertion->line, SHOWN_CONDITION, assertion->condition,
             strlen(assertion->condition) > SHOWN_CONDITION ? "..." : "");
    return mix3(hash_text(assertion->file), assertion->line, hash_text(assertion->condition));
}

static void set_id(Identity *identity, FailureKind kind, uint64_t key) {
    snprintf(identity->id, sizeof identity->id, "%s-%012lx", failure_kind_names[kind],
             mix(key, kind) >> 16);
}

static void tell_faults(Identity *identity, const GuestTrace *guest) {
    for (uint32_t i = 0; i < MIN(guest->fault_count, MOST_FAULTS); i++) {
        strlcat(identity->summary, i ? ", and " : ", after ", sizeof identity->summary);
        strlcat(identity->summary, fault_in_words(&guest->faults[i]).text,
                sizeof identity->summary);
    }
}

Identity identify(const Failure *failure) {
    Identity identity = {0};
    uint64_t key = failure->guest.key;
    if (failure->kind == FAILURE_GUEST)
        snprintf(identity.summary, sizeof identity.summary, "%.*s", MAP_TEXT, failure->guest.text);
    else
        key = identify_by_stack(&identity, failure);
    set_id(&identity, failure->kind, key);
    if (*failure->assertion.condition) {
        memcpy(identity.id_by_stack, identity.id, sizeof identity.id);
        set_id(&identity, failure->kind, identify_by_assertion(&identity, failure));
    } else if (*failure->assertion.own_message) {
        strlcat(identity.summary, path_format(": %s", failure->assertion.own_message).text,
                sizeof identity.summary);
    }
    tell_faults(&identity, &failure->guest);
    return identity;
}

bool identity_matches(const Identity *saved, const Identity *hit) {
    /* One stack may end in several assertions, so the saved one's file and line must agree too. */
    const char *place = strrchr(saved->summary, ' ');
    return strcmp(saved->id, hit->id) == 0 ||
           (strcmp(saved->id, hit->id_by_stack) == 0 && place &&
            strstr(hit->summary, path_format("%s:", place).text));
}
