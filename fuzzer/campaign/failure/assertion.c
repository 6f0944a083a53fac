#include "fuzzer/campaign/failure/assertion.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fuzzer/base/files.h"
#include "fuzzer/base/text.h"

/* Copies the word that ends at `end`, and starts after any of `stops`. */
static void copy_word_before(char *word, size_t size, const char *text, const char *end,
                             const char *stops) {
    const char *start = end;
    while (start > text && !strchr(stops, start[-1])) start--;
    snprintf(word, size, "%.*s", (int)(end - start), start);
}

/* In C++ a signature may be "int (anonymous namespace)::pop(int)". */
static void read_function(Assertion *assertion, const char *signature) {
    static const char unnamed[] = "(anonymous namespace)::";
    const char *end = signature + strcspn(signature, "(");
    for (; starts_with(end, unnamed); end = signature + strcspn(signature, "("))
        signature = end + strlen(unnamed);
    copy_word_before(assertion->function, sizeof assertion->function, signature, end, " *&");
}

static bool read_place(Assertion *assertion, const char *place) {
    for (const char *colon = place; (colon = strchr(colon, ':')); colon++) {
        size_t digits = strspn(colon + 1, "0123456789");
        const char *rest = colon + 1 + digits;
        if (!digits || (*rest && *rest != ':')) continue;
        assertion->line = strtoul(colon + 1, NULL, 10);
        copy_word_before(assertion->file, sizeof assertion->file, place, colon, " /");
        read_function(assertion, rest);
        return true;
    }
    return false;
}

bool assertion_read(Assertion *assertion, const char *message) {
    static const char opening[] = ": Assertion `";
    const char *start = strstr(message, opening);
    const char *end = start ? strstr(start, "' failed.\n") : NULL;
    if (!end || !read_place(assertion, path_format("%.*s", (int)(start - message), message).text))
        return false;
    start += strlen(opening);
    snprintf(assertion->condition, sizeof assertion->condition, "%.*s", (int)(end - start), start);
    return true;
}

void assertion_find_in_output(Assertion *assertion, const char *output) {
    const char *end = output + strlen(output);
    while (end > output && end[-1] == '\n') end--;
    char *message = assertion->own_message;
    copy_word_before(message, sizeof assertion->own_message, output, end, "\n");
    if (!strcasestr(message, "assert")) *message = '\0';
}
