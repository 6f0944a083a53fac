/* Fuzzes PCRE2 itself. The input's first line is a pattern, and the rest is its subject. */
#define PCRE2_CODE_UNIT_WIDTH 8

#include <err.h>
#include <lpcfuzz.h>
#include <pcre2.h>
#include <stdlib.h>
#include <string.h>

#include "faults.h"
#include "steps.h"

/* The steps are for each of the three uses, so that one's blow-up does not hide the others. */
enum { STEPS = 5000, MEMORY_KIB = 4096, DEPTH = 200, WORKSPACE_INTS = 300, OUTPUT_BYTES = 1024 };

static const char replacement[] = "<\\U$0\\E|${1:+\\l$1:none}|${name:-unset}|$*MARK>";

uint64_t match_steps_left;
static pcre2_match_context *limits;

/* A pattern has only one line. */
void describe_fault(void) {}

static void match(const pcre2_code *code, PCRE2_SPTR subject, size_t size,
                  pcre2_match_data *found) {
    match_steps_left = STEPS;
    if (pcre2_match(code, subject, size, 0, 0, found, limits) < PCRE2_ERROR_PARTIAL) LPC_ERROR();
}

static void match_by_automaton(const pcre2_code *code, PCRE2_SPTR subject, size_t size,
                               pcre2_match_data *found) {
    int workspace[WORKSPACE_INTS];
    match_steps_left = STEPS;
    pcre2_dfa_match(code, subject, size, 0, 0, found, limits, workspace, WORKSPACE_INTS);
}

static void substitute(const pcre2_code *code, PCRE2_SPTR subject, size_t size,
                       pcre2_match_data *found) {
    uint32_t options = PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_EXTENDED |
                       PCRE2_SUBSTITUTE_UNKNOWN_UNSET | PCRE2_SUBSTITUTE_UNSET_EMPTY;
    PCRE2_UCHAR output[OUTPUT_BYTES];
    PCRE2_SIZE room = sizeof output;
    match_steps_left = STEPS;
    pcre2_substitute(code, subject, size, 0, options, found, limits, (PCRE2_SPTR)replacement,
                     PCRE2_ZERO_TERMINATED, output, &room);
}

/* From a block of just its size, so that a sanitizer sees a read past the end. */
static pcre2_code *compile(const uint8_t *text, size_t size) {
    int error;
    PCRE2_SIZE offset;
    uint8_t *pattern = size ? malloc(size) : NULL;
    if (!pattern) return NULL;
    memcpy(pattern, text, size);
    /* \C may split a character, after which PCRE2's manual promises nothing. */
    pcre2_code *code = pcre2_compile(pattern, size, PCRE2_NEVER_BACKSLASH_C, &error, &offset, NULL);
    free(pattern);
    return code;
}

/* NOLINTNEXTLINE(misc-unused-parameters,readability-non-const-parameter) */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    if (!(limits = pcre2_match_context_create(NULL))) errx(2, "out of memory");
    pcre2_set_heap_limit(limits, MEMORY_KIB);
    pcre2_set_depth_limit(limits, DEPTH);
    describe_opcodes();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *end = data + size, *newline = memchr(data, '\n', size);
    const uint8_t *subject = newline ? newline + 1 : end;
    pcre2_code *code = compile(data, (newline ? newline : end) - data);
    if (!code) {
        LPC_REJECT();
        return 0;
    }
    pcre2_match_data *found = pcre2_match_data_create_from_pattern(code, NULL);
    if (found) {
        match(code, subject, end - subject, found);
        match_by_automaton(code, subject, end - subject, found);
        substitute(code, subject, end - subject, found);
    }
    pcre2_match_data_free(found);
    pcre2_code_free(code);
    return 0;
}
