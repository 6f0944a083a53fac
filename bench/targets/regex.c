/* A backtracking matcher with a fixed pattern for a line of a web server's log.
 * The bug is in what handles a match. */
#include <lpcfuzz.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static const char pattern[] =
    "[0-9]+\\.[0-9]+\\.[0-9]+\\.[0-9]+ - [a-z_]+ "
    "\\[[0-3][0-9]/[A-Z][a-z][a-z]/20[0-9][0-9]:[0-2][0-9]:[0-5][0-9] [+-][01][0-9]00\\] "
    "\"POST /api/v[1-3]/.*/upload\\?id=[0-9a-f]+ HTTP/1\\.[01]\" 50[0-4] [0-9]+ "
    "\"https?://[a-z.]+\\.org/\"";

/* A set of bytes, and how many of them in a row. */
struct term {
    bool accepts[256];
    size_t min, max;
};

static struct term terms[sizeof pattern];
static size_t term_count;

static const char *parse_class(const char *text, struct term *term) {
    while (*text != ']') {
        char first = *text++, last = first;
        if (text[0] == '-' && text[1] != ']') {
            last = text[1];
            text += 2;
        }
        memset(&term->accepts[(uint8_t)first], true, last - first + 1);
    }
    return text + 1;
}

static const char *parse_atom(const char *text, struct term *term) {
    switch (*text) {
    case '[': return parse_class(text + 1, term);
    case '.': memset(term->accepts, true, sizeof term->accepts); return text + 1;
    case '\\': term->accepts[(uint8_t)text[1]] = true; return text + 2;
    default: term->accepts[(uint8_t)*text] = true; return text + 1;
    }
}

__attribute__((constructor)) static void compile_pattern(void) {
    for (const char *text = pattern; *text;) {
        struct term *term = &terms[term_count++];
        text = parse_atom(text, term);
        term->min = *text == '*' || *text == '?' ? 0 : 1;
        term->max = *text == '*' || *text == '+' ? SIZE_MAX : 1;
        if (term->min != term->max) text++;
    }
}

static bool match(size_t index, const uint8_t *text, size_t size) {
    if (LPC_STEP(0, index, 0, 0)) return false;
    if (index == term_count) return true;

    const struct term *term = &terms[index];
    size_t longest = 0;
    while (longest < size && longest < term->max && term->accepts[text[longest]]) longest++;
    for (size_t taken = longest + 1; taken-- > term->min;)
        if (match(index + 1, text + taken, size - taken)) return true;
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (match(0, data, size)) abort();
    return 0;
}
