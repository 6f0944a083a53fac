#include "fuzzer/findings/stack.h"

#include <stdlib.h>
#include <string.h>

#include "fuzzer/base/text.h"
#include "fuzzer/findings/symbolizer.h"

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
    const char *end = rest + strcspn(rest, "\n"), *open = memchr(rest, '(', end - rest);
    const char *plus = open ? memrchr(open, '+', end - open) : NULL;
    if (!plus || plus - open > PATH_MAX) return false;
    *(char *)mempcpy(frame->place.module.text, open + 1, plus - open - 1) = '\0';
    frame->place.offset = strtoull(plus + 1, NULL, 16);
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
}

static void print_frame(FILE *out, size_t number, const Frame *frame) {
    Path place = frame->line ? path_format("%s:%u", frame->file, frame->line)
                             : path_format("(%s+0x%lx)", frame->module, frame->offset);
    fprintf(out, "    #%zu ", number);
    text_print(out, frame->function);
    fputs(*frame->function ? " " : "", out);
    text_print(out, place.text);
    fputc('\n', out);
}

void stack_print_symbolized(FILE *out, const char *text) {
    enum { MOST_INLINED = 32 };
    look_up_all(text, false);
    FrameLine line;
    for (size_t number = 0; *text; text = next_line(text)) {
        if (!parse_frame(text, &line)) {
            text_print_lines(out, path_format("%.*s\n", (int)strcspn(text, "\n"), text).text);
            continue;
        }
        Frame frames[MOST_INLINED];
        size_t count = symbolizer_frames(&line.place, frames, MOST_INLINED);
        if (line.number == 0) number = 0;
        for (size_t i = 0; i < count; i++) print_frame(out, number++, &frames[i]);
    }
}
