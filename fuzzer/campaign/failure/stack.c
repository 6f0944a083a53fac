#include "fuzzer/campaign/failure/stack.h"

#include <stdlib.h>
#include <string.h>

#include "fuzzer/base/hash.h"
#include "fuzzer/base/text.h"

enum { LONGEST_STEP_BACK = 4 };

typedef struct {
    unsigned long number;
    CodePlace place;
} FrameLine;

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

/* A frame reads "#3 0x55d1  (/path/to/module+0x1d1)", perhaps with more after it. */
static bool parse_frame(const char *line, FrameLine *frame) {
    char *rest;
    line += strspn(line, " ");
    if (*line != '#') return false;
    frame->number = strtoul(line + 1, &rest, 10);
    frame->place.address = strtoull(rest, &rest, 16);
    /* A sanitizer that gives names leaves the module out, but workers are forks of this process. */
    if (strncmp(rest, " in ", 4) == 0) return code_place_locate(&frame->place);
    const char *end = rest + strcspn(rest, "\n"), *open = memchr(rest, '(', end - rest);
    const char *plus = open ? memrchr(open, '+', end - open) : NULL;
    if (!plus || plus - open > PATH_MAX) return false;
    *(char *)mempcpy(frame->place.module.text, open + 1, plus - open - 1) = '\0';
    frame->place.offset = strtoull(plus + 1, NULL, 16);
    /* A worker does not know the program's path once a build has replaced the file. And
     * ThreadSanitizer gives the address after a call, but the offset of the call itself. */
    CodePlace here = {.address = frame->place.address};
    if (!code_place_locate(&here) || here.offset - frame->place.offset > LONGEST_STEP_BACK)
        return true;
    frame->place.address -= here.offset - frame->place.offset;
    frame->place.module = here.module;
    return true;
}

static void look_up_all(const char *text, bool first_stack_only) {
    FrameLine frame;
    for (size_t seen = 0; *text; text = next_line(text)) {
        if (!parse_frame(text, &frame)) continue;
        if (first_stack_only && frame.number == 0 && seen++) break;
        symbolizer_request(&frame.place);
    }
    symbolizer_run();
}

void stack_read(Stack *stack, const char *text) {
    look_up_all(text, true);
    FrameLine frame;
    for (stack->count = 0; *text; text = next_line(text)) {
        if (!parse_frame(text, &frame)) continue;
        if (frame.number == 0 && stack->count) break;
        stack->count += symbolizer_frames(&frame.place, stack->frames + stack->count,
                                          MOST_STACK_FRAMES - stack->count);
    }
    stack->frames[stack->count] = (Frame){.function = "", .file = "", .module = ""};
}

const char *stack_skip(const char *text) {
    FrameLine frame;
    while (*text && !parse_frame(text, &frame)) text = next_line(text);
    while (parse_frame(text, &frame)) text = next_line(text);
    return text;
}

uint64_t frame_name(const Frame *frame) {
    return *frame->function ? hash_text(frame->function) : frame->offset;
}

static void print_place(FILE *out, const Frame *frame) {
    Path place = frame->line ? path_format("%s:%u", frame->file, frame->line)
                             : path_format("(%s+0x%lx)", frame->module, frame->offset);
    text_print_line(out, "%s%s%s", frame->function, *frame->function ? " " : "", place.text);
}

typedef struct {
    FILE *out;
    bool as_sanitizer;
    size_t printed; /* frames of the present stack */
    bool cut;       /* it has reached the engine that called the target */
    Frame culprit;  /* the first of the target's own */
} Printer;

/* From engine_code.ld. An engine that an interpreter loads has neither. */
extern const char engine_code_begin[] __attribute__((weak)),
    engine_code_end[] __attribute__((weak));

/* Without llvm-symbolizer, or in a stripped target, a frame has no file to be known by. */
static bool is_nameless_engine_code(const Frame *frame) {
    return !*frame->file && frame->address >= (uintptr_t)engine_code_begin &&
           frame->address < (uintptr_t)engine_code_end;
}

static void print_frame(Printer *printer, const Frame *frame, uint64_t address) {
    bool is_engines = frame_is_from(frame, "fuzzer");
    printer->cut |= is_engines && printer->printed;
    if (printer->cut || is_engines || frame_is_from(frame, "instrument")) return;
    if (is_nameless_engine_code(frame)) return;
    if (frame->is_own && !printer->culprit.is_own) printer->culprit = *frame;
    fprintf(printer->out, "    #%zu ", printer->printed++);
    if (printer->as_sanitizer)
        fprintf(printer->out, "0x%lx %s", address, *frame->function ? "in " : " ");
    print_place(printer->out, frame);
}

static void print_frame_line(Printer *printer, const FrameLine *line) {
    enum { MOST_INLINED = 32 };
    Frame frames[MOST_INLINED];
    size_t count = symbolizer_frames(&line->place, frames, MOST_INLINED);
    if (line->number == 0) printer->printed = printer->cut = 0;
    for (size_t i = 0; i < count; i++) print_frame(printer, &frames[i], line->place.address);
}

/* A sanitizer's summary ends with a module and an offset. */
static void print_text_line(const Printer *printer, const char *text) {
    Path line = path_format("%.*s\n", (int)strcspn(text, "\n"), text);
    char *place = strncmp(text, "SUMMARY: ", 9) == 0 ? strstr(line.text, " (/") : NULL;
    bool replaced = place && printer->culprit.is_own;
    if (replaced) *place = '\0';
    text_print_lines(printer->out, line.text);
    if (!replaced) return;
    fputs(" in ", printer->out);
    print_place(printer->out, &printer->culprit);
}

static void print_text(Printer printer, const char *text) {
    look_up_all(text, false);
    for (FrameLine line; *text; text = next_line(text))
        if (parse_frame(text, &line))
            print_frame_line(&printer, &line);
        else
            print_text_line(&printer, text);
}

void stack_print_symbolized(FILE *out, const char *text) {
    print_text((Printer){.out = out}, text);
}

void stack_print_as_sanitizer(FILE *out, const char *text) {
    print_text((Printer){.out = out, .as_sanitizer = true}, text);
}
