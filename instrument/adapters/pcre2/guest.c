/* Fuzzes the subject of the pattern in a file.
 *
 * It is a finding to reach a callout with a text, as in (?C"admin let in"), or to pass the match
 * limit, which the pattern can lower with (*LIMIT_MATCH=n). */
#define PCRE2_CODE_UNIT_WIDTH 8

#include <err.h>
#include <lpcfuzz.h>
#include <pcre2.h>
#include <stdlib.h>
#include <string.h>

#include "guest_file.h"
#include "steps.h"

#ifndef FIXED_GUEST
#error "compile this harness, and the interpreter for it, with -DFIXED_GUEST"
#endif

#ifdef LPC_FUZZ
#define STEPS UINT64_MAX /* --max-steps decides */
#else
#define STEPS 1000000
#endif

enum { MEMORY_KIB = 64 << 10 };

uint64_t match_steps_left;
static pcre2_code *guest;
static pcre2_match_context *context;

static int report_callout(pcre2_callout_block *callout, void *unused) {
    (void)unused;
    if (!callout->callout_string) return 0;
    LPC_FINDING((const char *)callout->callout_string);
    return PCRE2_ERROR_NOMATCH;
}

/* Turns CRLF into LF, and drops the line ends that close the text. Returns the new size. */
static size_t tidy_line_ends(char *text, size_t size) {
    size_t kept = 0;
    for (size_t i = 0; i < size; i++)
        if (text[i] != '\r' || text[i + 1] != '\n') text[kept++] = text[i];
    while (kept && text[kept - 1] == '\n') kept--;
    text[kept] = '\0';
    return kept;
}

static size_t shebang_size(const char *text) {
    const char *newline = strchr(text, '\n');
    return newline && !strncmp(text, "#!/", 3) ? newline + 1 - text : 0;
}

static pcre2_code *compile(const char *path, const char *text, size_t size) {
    int error, line = 1;
    PCRE2_SIZE start = shebang_size(text), offset;
    if (size == start) errx(2, "%s is empty; write a pattern in it", path);
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)text + start, size - start, 0, &error, &offset, NULL);
    if (code) return code;

    PCRE2_UCHAR message[256];
    pcre2_get_error_message(error, message, sizeof message);
    for (size_t i = 0; i < start + offset && i < size; i++) line += text[i] == '\n';
    errx(2, "%s:%d: %s", path, line, (const char *)message);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    const char *path;
    size_t size;
    char *text = guest_file_take(argc, argv, "usage: lpcfuzz-pcre2 PATTERN_FILE", &path, &size);
    guest = compile(path, text, tidy_line_ends(text, size));
    free(text);
    describe_opcodes();
    if (!(context = pcre2_match_context_create(NULL))) errx(2, "out of memory");
    pcre2_set_heap_limit(context, MEMORY_KIB);
    pcre2_set_callout(context, report_callout, NULL);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* New each time: it keeps the frames that it has grown, so a run would depend on the last. */
    pcre2_match_data *found = pcre2_match_data_create_from_pattern(guest, NULL);
    match_steps_left = STEPS;
    if (pcre2_match(guest, data, size, 0, 0, found, context) == PCRE2_ERROR_MATCHLIMIT)
        LPC_FINDING_AT(0, "the pattern backtracks past its match limit"); /* one, at any pc */
    pcre2_match_data_free(found);
    return 0;
}
