#include "fuzzer/campaign/failure/identity.h"

#include <bsd/string.h>
#include <stdlib.h>
#include <string.h>

#include "fuzzer/base/hash.h"
#include "fuzzer/campaign/failure/blame.h"
#include "fuzzer/campaign/failure/fault_text.h"
#include "fuzzer/campaign/failure/frame_roles.h"
#include "fuzzer/campaign/failure/released_id.h"
#include "instrument/mix.h"

enum { CYCLE_REPEATS = 3, SHOWN_CONDITION = 200 };

/* A failure, while its identity is worked out. */
typedef struct {
    const Failure *failure;
    const Stack *stack;
    ReleasedPlace released;
    Identity identity;
    uint64_t name; /* what the id is a hash of */
} Inquiry;

static const char *short_path(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static Path place_in_words(const Frame *frame) {
    if (!frame) return (Path){""};
    if (frame->line)
        return path_format(" in %.900s at %s:%u", frame->function, short_path(frame->file),
                           frame->line);
    return *frame->function ? path_format(" in %.900s", frame->function)
                            : path_format(" at %s+0x%lx", short_path(frame->module), frame->offset);
}

static void add_words(Inquiry *inquiry, const char *words) {
    strlcat(inquiry->identity.summary, words, sizeof inquiry->identity.summary);
}

static uint64_t place_key(const Frame *frame) {
    return frame ? mix(frame_name(frame), frame->line) : 0;
}

static uint64_t place_shape(const Frame *frame) {
    return frame ? mix(frame_name(frame), frame->column) : 0;
}

static void set_key(Inquiry *inquiry, uint64_t key, uint64_t shape) {
    Signature *signature = &inquiry->identity.signature;
    signature->keys[0] = inquiry->name = key;
    signature->key_count = 1;
    signature->shape = shape;
}

static void blame(Inquiry *inquiry, const Frame *frame) {
    set_key(inquiry, place_key(frame), place_shape(frame));
    if (frame == inquiry->released.frame) inquiry->name = inquiry->released.key;
    add_words(inquiry, place_in_words(frame).text);
}

static void identify_guest_error(Inquiry *inquiry) {
    const GuestTrace *guest = &inquiry->failure->guest;
    add_words(inquiry, guest->text);
    set_key(inquiry, labels_place_key(inquiry->failure), message_kind(guest->text));
    Signature *signature = &inquiry->identity.signature;
    uint64_t cause = labels_cause_key(inquiry->failure);
    if (cause) signature->keys[signature->key_count++] = cause;
    signature->variant = guest->variant;
}

/* An assertion names its own place, which no compiler can merge with another. */
static void identify_assertion(Inquiry *inquiry) {
    const Assertion *assertion = &inquiry->failure->assertion;
    add_words(inquiry,
              path_format(" in %s at %s:%u: Assertion `%.*s%s' failed", assertion->function,
                          assertion->file, assertion->line, SHOWN_CONDITION, assertion->condition,
                          strlen(assertion->condition) > SHOWN_CONDITION ? "..." : "")
                  .text);
    uint64_t condition = hash_text(assertion->condition);
    set_key(inquiry, mix3(hash_text(assertion->file), assertion->line, condition),
            mix(hash_text(assertion->function), condition));
}

/* So does a panic, unless it is in the standard library. The message is no part of the key, since
 * it often has values in it. */
static void identify_panic(Inquiry *inquiry) {
    const Panic *panic = &inquiry->failure->panic;
    const Frame *top = blame_top(inquiry->stack);
    add_words(inquiry, "panic");
    if (panic->line) {
        /* A function that is marked track_caller names its caller's line. */
        if (top && top->line == panic->line)
            add_words(inquiry, path_format(" in %.900s", top->function).text);
        add_words(inquiry, path_format(" at %s:%u", panic->file, panic->line).text);
        uint64_t file = hash_text(panic->file);
        set_key(inquiry, mix3(file, panic->line, panic->column),
                mix(file, message_kind(panic->message)));
    } else {
        blame(inquiry, top);
    }
    if (*panic->message) add_words(inquiry, path_format(": %s", panic->message).text);
}

static size_t count_calls(const Stack *stack, const Frame *frame) {
    size_t count = 0;
    for (size_t i = 0; i < stack->count; i++)
        count += frame_name(&stack->frames[i]) == frame_name(frame);
    return count;
}

/* A limit in any function of a cycle would end it, so cycles that share one are one bug. */
static bool identify_recursion(Inquiry *inquiry) {
    const Stack *stack = inquiry->stack;
    Signature *signature = &inquiry->identity.signature;
    const Frame *commonest = NULL;
    for (const Frame *frame = stack->frames; frame < stack->frames + stack->count; frame++) {
        size_t calls = count_calls(stack, frame), known = 0;
        while (known < signature->key_count && signature->keys[known] != frame_name(frame)) known++;
        if (calls < CYCLE_REPEATS || known < signature->key_count || known == MOST_KEYS ||
            !frame_is_users(frame))
            continue;
        signature->keys[signature->key_count++] = frame_name(frame);
        if (!commonest || calls > count_calls(stack, commonest)) commonest = frame;
    }
    if (!commonest) return false;
    add_words(inquiry, place_in_words(commonest).text);
    signature->shape = frame_name(commonest);
    inquiry->name = inquiry->released.key;
    return true;
}

/* Every use of a freed block is one bug. But a collector frees blocks for all bugs alike, and then
 * the function that was running at both the free and the use is the one that kept the pointer. */
static bool identify_free(Inquiry *inquiry) {
    static Stack freeing;
    const char *text = strstr(inquiry->failure->text, "\nfreed by ");
    if (!text) return false;
    stack_read(&freeing, text);
    const Frame *place = blame_top(&freeing), *culprit = blame_allocating(&freeing);
    if (!place) return false;
    const Frame *holder = blame_common_caller(&freeing, inquiry->stack);
    set_key(inquiry, mix(place_key(place), hash_text("free")), place_shape(place));
    inquiry->name = mix(inquiry->name, place_key(culprit));
    inquiry->identity.signature.variant = mix(place_key(culprit), holder ? frame_name(holder) : 0);
    add_words(inquiry, place_in_words(blame_top(inquiry->stack)).text);
    add_words(inquiry, path_format(", freed%s", place_in_words(culprit).text).text);
    return true;
}

/* Either access of a race may come first. */
static void identify_race(Inquiry *inquiry, const Frame *top) {
    static Stack earlier;
    stack_read(&earlier, stack_skip(inquiry->failure->text));
    const Frame *other = blame_top(&earlier);
    set_key(inquiry, place_key(top) + place_key(other), place_shape(top) + place_shape(other));
    add_words(inquiry, place_in_words(top).text);
    if (other)
        add_words(inquiry, path_format(", with an access%s", place_in_words(other).text).text);
}

/* A sample of a stuck run lands on any line, and in any inlined call. */
static void identify_sample(Inquiry *inquiry, const Frame *top) {
    while (top->inlined && top + 1 < inquiry->stack->frames + inquiry->stack->count) top++;
    /* Memory runs out wherever the run happens to be, but a loop stays in its function. */
    set_key(inquiry, frame_name(top), inquiry->failure->kind == FAILURE_OOM ? 0 : frame_name(top));
    add_words(inquiry, place_in_words(top).text);
}

/* If the stack holds no instrumented code, the guest's last step is what locates the bug. */
static void identify_by_step(Inquiry *inquiry) {
    const GuestTrace *guest = &inquiry->failure->guest;
    const GuestStep *step = &guest->steps[0];
    set_key(inquiry, inquiry->released.key, 0);
    if (guest->count && step->line)
        add_words(inquiry, path_format(" at %s:%u", short_path(step->file), step->line).text);
    else
        add_words(inquiry, place_in_words(blame_top(inquiry->stack)).text);
}

/* An interpreter may have an assertion handler of its own, which the C library knows nothing of. */
static bool has_assertion_handler(const Stack *stack) {
    for (const Frame *frame = stack->frames; frame < stack->frames + stack->count; frame++)
        if (strcasestr(frame->function, "assert")) return true;
    return false;
}

/* A check that the dispatch loop makes for all instructions is told apart by the opcode alone. So
 * is code that the compiler has made of several handlers, which has no line. */
static void consider_instruction(Inquiry *inquiry, const Frame *blamed) {
    const Failure *failure = inquiry->failure;
    if (!failure->guest.count || failure->guest.fault_count) return;
    const Frame *frame = blame_instruction(inquiry->stack);
    if (!frame || frame < blamed) return;
    uint64_t *variant = &inquiry->identity.signature.variant;
    const GuestStep *step = &failure->guest.steps[0];
    if (frame_takes_steps(frame) && (failure->gave_up || !frame->line)) {
        *variant = mix(step->opcode, 1);
        if (*step->opcode_name)
            add_words(inquiry, path_format(", during %s", step->opcode_name).text);
    } else if (frame > blamed) {
        *variant = place_key(frame);
        /* That the loop has called a handler goes without saying. */
        if (!frame_takes_steps(frame) || frame_is_shared(blamed))
            add_words(inquiry, path_format(", called%s", place_in_words(frame).text).text);
    }
}

static void identify_giving_up(Inquiry *inquiry) {
    const Failure *failure = inquiry->failure;
    const Frame *frame = blame_giving_up(inquiry->stack);
    blame(inquiry, frame);
    consider_instruction(inquiry, frame);
    /* A target that gives up after a fault may do so in any number of places. */
    if (failure_is_abort_at_fault(failure) && !has_assertion_handler(inquiry->stack))
        set_key(inquiry, hash_text(failure_last_fault(failure)), 0);
}

static void identify_host_failure(Inquiry *inquiry) {
    const Failure *failure = inquiry->failure;
    const Frame *top = blame_top(inquiry->stack);
    if (failure->panicked) return identify_panic(inquiry);
    add_words(inquiry, failure->cause);
    if (failure->is_gradual) {
        add_words(inquiry, ", gathered over many inputs");
        return set_key(inquiry, hash_text("gradual"), 0);
    }
    if (*failure->assertion.condition)
        return identify_assertion(inquiry), consider_instruction(inquiry, top);
    if (strcmp(failure->cause, "stack-overflow") == 0 && identify_recursion(inquiry)) return;
    if (!top || (!failure->has_edges && failure->guest.count)) return identify_by_step(inquiry);
    if (failure_is_sampled(failure)) return identify_sample(inquiry, top);
    if (failure->kind == FAILURE_LEAK) return blame(inquiry, blame_allocating(inquiry->stack));
    if (strcmp(failure->cause, "data race") == 0) return identify_race(inquiry, top);
    if (identify_free(inquiry)) return;
    if (failure->gave_up) return identify_giving_up(inquiry);
    blame(inquiry, top);
    consider_instruction(inquiry, top);
}

static void tell_faults(Inquiry *inquiry, const GuestTrace *guest) {
    for (uint32_t i = 0; i < MIN(guest->fault_count, MOST_FAULTS); i++) {
        add_words(inquiry, i ? ", and " : ", after ");
        add_words(inquiry, fault_in_words(&guest->faults[i]).text);
    }
}

static void format_id(char id[static 32], FailureKind kind, uint64_t key) {
    snprintf(id, 32, "%s-%012lx", failure_kind_names[kind], mix(key, kind) >> 16);
}

Identity identify(const Failure *failure) {
    static Stack stack;
    stack_read(&stack, failure->text);
    Inquiry inquiry = {failure, &stack, released_place(failure, &stack), .name = 0};
    Identity *identity = &inquiry.identity;
    failure->kind == FAILURE_GUEST ? identify_guest_error(&inquiry)
                                   : identify_host_failure(&inquiry);
    if (!failure->panicked && !*failure->assertion.condition && *failure->assertion.own_message)
        add_words(&inquiry, path_format(": %s", failure->assertion.own_message).text);
    tell_faults(&inquiry, &failure->guest);
    identity->rank = labels_rank(failure);

    Signature *signature = &identity->signature;
    for (size_t i = 0; i < signature->key_count; i++)
        signature->keys[i] = mix(signature->keys[i], failure->kind);
    uint64_t cause = failure_is_sampled(failure) ? 0 : message_kind(failure->cause);
    signature->shape = mix3(signature->shape, failure->kind, cause);
    format_id(identity->id, failure->kind, inquiry.name);
    format_id(identity->released_id, failure->kind, inquiry.released.key);
    snprintf(identity->released_summary, sizeof identity->released_summary, "%s%.380s",
             failure->cause, place_in_words(inquiry.released.frame).text);
    return *identity;
}

/* One stack may end in several assertions, so the saved one's file and line must agree too. */
static bool has_released_place(const Identity *saved, const Identity *hit) {
    const char *place = strrchr(saved->summary, ' ');
    return strcmp(saved->id, hit->released_id) == 0 &&
           (!strstr(hit->summary, ": Assertion `") ||
            (place && strstr(hit->summary, path_format("%s:", place).text)));
}

bool identity_same_place(const Identity *saved, const Identity *hit) {
    const Signature *ours = &saved->signature, *theirs = &hit->signature;
    if (!ours->key_count) return strcmp(saved->id, hit->id) == 0 || has_released_place(saved, hit);
    for (size_t i = 0; i < ours->key_count; i++)
        for (size_t j = 0; j < theirs->key_count; j++)
            if (ours->keys[i] == theirs->keys[j]) return true;
    return false;
}

bool identity_matches(const Identity *saved, const Identity *hit) {
    uint64_t ours = saved->signature.variant, theirs = hit->signature.variant;
    return identity_same_place(saved, hit) && (ours == theirs || !ours || !theirs);
}

/* Without a signature, only the summary is left: "CAUSE in FUNCTION at FILE:LINE". */
bool identity_may_have_moved(const Identity *saved, const Identity *hit) {
    if (saved->signature.key_count) return saved->signature.shape == hit->signature.shape;
    uint64_t kind = message_kind(saved->summary);
    return kind == message_kind(hit->released_summary) || kind == message_kind(hit->summary);
}

bool identity_resembles(const Identity *saved, const Identity *hit) {
    return identity_same_place(saved, hit) || identity_may_have_moved(saved, hit);
}

void identity_rename(Identity *identity) {
    char *digits = strchr(identity->id, '-') + 1;
    const Signature *signature = &identity->signature;
    uint64_t other = mix3(hash_text(digits), signature->keys[0], signature->variant);
    snprintf(digits, identity->id + sizeof identity->id - digits, "%012lx", other >> 16);
}
