#include "fuzzer/tools/check/sample_names.h"

#include <dlfcn.h>
#include <string.h>
#include <unwind.h>

#include "fuzzer/base/text.h"
#include "fuzzer/campaign/failure/symbolizer.h"
#include "instrument/mix.h"
#include "instrument/modules.h"

enum { MOST_INLINED = 32, LONGEST_NAME = 100 };

/* A sanitizer has a second name for each function of the C library that it replaces. */
static const char interceptor_prefix[] = "__interceptor_";

static uintptr_t function_start(uintptr_t address) {
    return (uintptr_t)_Unwind_FindEnclosingFunction((void *)(address + 1));
}

static bool is_instrumented(SampleNamer *namer, uintptr_t address) {
    uintptr_t start = function_start(address);
    bool is_new = table_add(&namer->is_instrumented, namer->arena, mix(start, 0));
    Cell *cell = table_find(&namer->is_instrumented, mix(start, 0));
    if (is_new) cell->value = modules_have_function(start);
    return cell->value;
}

/* Writes the addresses that get a name, outermost first, and returns their number. A stack with no
 * instrumented function, such as the fork server's, is named by its innermost frame. */
static size_t choose_frames(SampleNamer *namer, const Sample *sample, uintptr_t *chosen) {
    size_t count = 0;
    bool caller_is_instrumented = false;
    for (size_t i = MIN(sample->depth, MOST_SAMPLED_FRAMES); i--;) {
        bool instrumented = is_instrumented(namer, sample->frames[i]);
        if (instrumented || caller_is_instrumented || (!i && !count))
            chosen[count++] = sample->frames[i];
        caller_is_instrumented = instrumented;
    }
    return count;
}

void sample_names_request(SampleNamer *namer, const Sample *sample) {
    uintptr_t chosen[MOST_SAMPLED_FRAMES];
    for (size_t i = 0, count = choose_frames(namer, sample, chosen); i < count; i++) {
        if (!table_add(&namer->places, namer->arena, mix(chosen[i], 0))) continue;
        CodePlace place = {.address = chosen[i]};
        if (!code_place_locate(&place)) continue;
        (is_instrumented(namer, chosen[i]) ? symbolizer_request_own : symbolizer_request)(&place);
    }
}

static bool is_from_lpcfuzz(const Frame *frame) {
    return starts_with(frame->function, "lpc_") ||
           starts_with(frame->function, "__sanitizer_cov_") || frame_is_from(frame, "instrument") ||
           frame_is_from(frame, "fuzzer");
}

static bool is_from_sanitizer(const Frame *frame) {
    static const char *const prefixes[] = {"__asan",   "__msan",        "__lsan",
                                           "__tsan",   "__ubsan",       "__sanitizer",
                                           "__hwasan", "__interceptor", "___interceptor"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strstr(frame->function, prefixes[i])) return true;
    return dlsym(RTLD_DEFAULT, path_format("%s%s", interceptor_prefix, frame->function).text);
}

static const char *origin_of(const Frame *frame) {
    if (is_from_lpcfuzz(frame)) return "lpcfuzz";
    if (strcmp(frame->module, path_of_program().text) != 0) return basename(frame->module);
    return is_from_sanitizer(frame) ? "sanitizer" : "not instrumented";
}

/* The C library has a version of these for each kind of processor, and exports none by name. */
static const char *string_function_at(uintptr_t start) {
    static const char *const names[] = {"memcpy", "memmove", "memset", "memchr", "memcmp",
                                        "strlen", "strchr",  "strcmp", "strcpy", "strncmp"};
    for (size_t i = 0; start && i < COUNT_OF(names); i++)
        if ((uintptr_t)dlsym(RTLD_NEXT, names[i]) == start) return names[i];
    return "";
}

/* Without a symbol, all the places in one function are named by the offset of its start. */
static const char *name_of(SampleNamer *namer, const Frame *frame, uintptr_t address) {
    uintptr_t start = function_start(address);
    const char *symbol = *frame->function ? frame->function : string_function_at(start);
    if (starts_with(symbol, interceptor_prefix)) symbol += strlen(interceptor_prefix);
    Path name = *symbol ? path_format("%.*s", LONGEST_NAME, symbol)
                        : path_format("%s+0x%lx", basename(frame->module),
                                      frame->offset - (start ? address - start : 0));
    namer->lacks_names |= frame->is_own && !*symbol;
    return arena_strdup(namer->arena, name.text);
}

static CallChain name_place(SampleNamer *namer, uintptr_t address) {
    CallChain chain = {0};
    CodePlace place = {.address = address};
    if (!code_place_locate(&place)) {
        SampledFunction unknown = {"code loaded or generated later", "not instrumented"};
        ARRAY_PUSH(namer->arena, &chain, unknown);
        return chain;
    }
    Frame frames[MOST_INLINED];
    size_t count = symbolizer_frames(&place, frames, MOST_INLINED);
    for (size_t i = count; i--;) {
        const Frame *frame = &frames[i];
        SampledFunction function = {name_of(namer, frame, address),
                                    frame->is_own ? NULL : origin_of(frame)};
        ARRAY_PUSH(namer->arena, &chain, function);
        if (function.origin) break;
    }
    return chain;
}

CallChain sample_names(SampleNamer *namer, const Sample *sample) {
    CallChain chain = {0};
    uintptr_t chosen[MOST_SAMPLED_FRAMES];
    for (size_t i = 0, count = choose_frames(namer, sample, chosen); i < count; i++) {
        Cell *cell = table_put(&namer->places, namer->arena, mix(chosen[i], 0));
        if (!cell->item) {
            CallChain named = name_place(namer, chosen[i]);
            cell->item = arena_copy(namer->arena, &named, sizeof named);
        }
        const CallChain *place = cell->item;
        for (size_t j = 0; j < place->count; j++) ARRAY_PUSH(namer->arena, &chain, place->items[j]);
    }
    return chain;
}
