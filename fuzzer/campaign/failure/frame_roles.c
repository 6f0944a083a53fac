#include "fuzzer/campaign/failure/frame_roles.h"

#include <string.h>

#include "fuzzer/base/text.h"
#include "fuzzer/campaign/failure/machine_code.h"
#include "fuzzer/campaign/failure/stack.h"
#include "instrument/map.h"
#include "instrument/mix.h"

#include "lpcfuzz.h"

enum { MOST_PLACES = 8192, MOST_CALLS = 1024, MOST_INLINED = 32, KEPT_ANSWERS = 4096 };

/* With more edges than this, a function is not small whatever it inlines. */
enum { MOST_EDGES_WITH_INLINED = 128 };

typedef struct {
    size_t count;
    uintptr_t addresses[MOST_PLACES];
} Places;

/* The frames at one address: the function that holds it, after those that are inlined there. */
typedef struct {
    size_t count;
    Frame frames[MOST_INLINED];
} Chain;

static Places places;

static void look_up_places(void) {
    for (size_t i = 0; i < places.count; i++) {
        CodePlace place = {.address = places.addresses[i]};
        if (code_place_locate(&place)) symbolizer_request(&place);
    }
    symbolizer_run();
}

static void read_chain(Chain *chain, uintptr_t address) {
    CodePlace place = {.address = address};
    chain->count =
        code_place_locate(&place) ? symbolizer_frames(&place, chain->frames, MOST_INLINED) : 0;
}

/* A target that crashes on most inputs brings the same questions thousands of times a second. */
static unsigned remembered(unsigned (*question)(const Frame *), const Frame *frame) {
    static struct {
        uint64_t key;
        unsigned answer;
    } kept[KEPT_ANSWERS];
    uint64_t key =
        mix(mix3((uintptr_t)question, frame->address, frame_name(frame)), frame[1].address);
    if (kept[key % KEPT_ANSWERS].key != key) kept[key % KEPT_ANSWERS].answer = question(frame);
    kept[key % KEPT_ANSWERS].key = key;
    return kept[key % KEPT_ANSWERS].answer;
}

static bool is_standard_library(const Frame *frame) {
    const char *file = frame->file, *rust = strstr(file, "/rustc");
    return strstr(file, "/include/c++/") || strstr(file, "/lib/clang/") ||
           strstr(file, "/include/lpcfuzz/") || strstr(file, "/compiler-rt/") ||
           (starts_with(file, "/usr/include/") && strstr(file, "/bits/")) ||
           (rust && strstr(rust, "/library/")) || strstr(file, "/lib/rustlib/") ||
           strstr(file, "/rust/deps/") || strstr(file, "/libfuzzer-sys");
}

/* SanitizerCoverage leaves out a function that does nothing but give up, so such a one counts too.
 */
bool frame_is_users(const Frame *frame) {
    if (is_standard_library(frame)) return false;
    return frame->is_own || (frame->line && frame_never_returns(frame) &&
                             !frame_is_from(frame, "fuzzer") && strncmp(frame->function, "__", 2));
}

/* A module's table has an address and flags for each edge, and a function's edges are together. */
static void list_edges(uintptr_t function) {
    enum { IS_ENTRY = 1 };
    places.count = 0;
    for (uint32_t i = 0; i < coverage_map.module_count && !places.count; i++) {
        const Module *module = &coverage_map.modules[i];
        bool is_inside = false;
        for (size_t edge = 0; module->pcs && edge < module->edges; edge++) {
            if (module->pcs[2 * edge + 1] & IS_ENTRY) is_inside = module->pcs[2 * edge] == function;
            if (is_inside && places.count < MOST_PLACES)
                places.addresses[places.count++] = module->pcs[2 * edge];
        }
    }
}

static bool is_same_line(const Frame *a, const Frame *b) {
    return frame_name(a) == frame_name(b) && a->line == b->line;
}

/* One function may be inlined many times in another, and only this copy counts. */
static bool edge_belongs_to(uintptr_t edge, const Frame *frame) {
    Chain chain;
    read_chain(&chain, edge);
    const Frame *inner = chain.frames, *end = chain.frames + chain.count;
    while (inner < end && is_standard_library(inner)) inner++;
    if (inner == end || frame_name(inner) != frame_name(frame)) return false;
    for (; inner->inlined && frame->inlined && inner + 1 < end; inner++, frame++)
        if (!is_same_line(inner + 1, frame + 1) || inner[1].column != frame[1].column) return false;
    return inner->inlined == frame->inlined;
}

static unsigned count_edges(const Frame *frame) {
    list_edges(code_function_start(frame->address));
    if (places.count <= 1 || (!frame->inlined && places.count > MOST_EDGES_WITH_INLINED))
        return places.count;
    look_up_places();
    unsigned count = 0;
    for (size_t i = 0; i < places.count; i++) count += edge_belongs_to(places.addresses[i], frame);
    return count;
}

bool frame_has_at_most(const Frame *frame, unsigned edges) {
    return frame->address && remembered(count_edges, frame) <= edges;
}

/* The frame that calls `frame`'s function in this chain; NULL if there is none. */
static const Frame *caller_in(const Chain *chain, const Frame *frame) {
    if (!frame->inlined) return chain->count ? chain->frames : NULL;
    for (size_t i = 0; i + 1 < chain->count; i++)
        if (frame_name(&chain->frames[i]) == frame_name(frame)) return &chain->frames[i + 1];
    return NULL;
}

/* The next frame's address is a call: of this function or, if it is inlined, from within it. Either
 * way, the other calls of the same function show who else uses this one. */
static unsigned has_other_caller(const Frame *frame) {
    const Frame *caller = frame + 1;
    uintptr_t callee = code_callee(caller->address);
    if (!callee) return false;
    places.count = code_find_calls(callee, caller->address, places.addresses, MOST_CALLS);
    if (places.count < 2) return false;
    look_up_places();
    for (size_t i = 0; i < places.count; i++) {
        Chain chain;
        read_chain(&chain, places.addresses[i]);
        const Frame *other = caller_in(&chain, frame);
        if (other && !is_same_line(other, caller)) return true;
    }
    return false;
}

bool frame_is_shared(const Frame *frame) {
    return frame[1].address && remembered(has_other_caller, frame);
}

bool frame_was_called_directly(const Frame *frame) {
    return frame->inlined || (frame[1].address && code_callee(frame[1].address));
}

static unsigned may_return(const Frame *frame) {
    return code_may_return(frame->address);
}

bool frame_never_returns(const Frame *frame) {
    return frame->address && !remembered(may_return, frame);
}

static unsigned calls_step(const Frame *frame) {
    places.count =
        code_find_calls((uintptr_t)lpc_step, frame->address, places.addresses, MOST_CALLS);
    look_up_places();
    for (size_t i = 0; i < places.count; i++) {
        Chain chain;
        read_chain(&chain, places.addresses[i]);
        for (const Frame *each = chain.frames; each < chain.frames + chain.count; each++)
            if (frame_name(each) == frame_name(frame)) return true;
    }
    return false;
}

bool frame_takes_steps(const Frame *frame) {
    return frame->address && remembered(calls_step, frame);
}
